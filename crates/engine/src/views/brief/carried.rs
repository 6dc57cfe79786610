//! Reads back a brief of ours that a chat was started with, so that handing off again nests nothing.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::chat::Chat;
use super::page::{Item, Part, Voice};
use super::{LEFT_OUT, OPENINGS, Section};
use crate::Language;
use crate::read::intent::{Intent, intent_of, substance};
use crate::text::sentences::sentences;

/// How the name of a file that holds a brief begins, by which a later transcript shows that one was read.
pub const BRIEF_FILE_PREFIX: &str = "tomc-handoff-";
/// Each chat that does nothing adds a line on where work stopped, and the first ones matter.
const MAX_STOPS: usize = 4;
const POINTERS: [(&str, &str); 2] = [
    (
        "Read the handoff in ",
        " and continue the work from where it stopped.",
    ),
    ("请阅读 ", " 中的交接内容，并从中断处继续。"),
];

/// The prompt that starts an assistant on `brief`, which is in the file at `path`.
pub fn pointer_to(brief: &str, path: &str) -> String {
    let language = if brief.starts_with(OPENINGS[1]) {
        Language::Chinese
    } else {
        Language::English
    };
    let (before, after) = language.pick(POINTERS[0], POINTERS[1]);
    format!("{before}{path}{after}")
}

pub(crate) fn is_pointer(message: &str) -> bool {
    // OpenCode puts quotation marks around a prompt.
    let message = message.trim().trim_matches('"');
    POINTERS
        .iter()
        .any(|(before, after)| message.starts_with(before) && message.ends_with(after))
}

/// The bullets of an earlier brief, without their citations, from the oldest.
pub(crate) type Bullets = Vec<(Section, String)>;

/// What a message says besides a brief, and the bullets of that brief if it holds one.
pub(crate) fn without_brief(message: &str) -> (Cow<'_, str>, Option<Bullets>) {
    let Some(start) = OPENINGS
        .iter()
        .filter_map(|opening| message.find(opening))
        .min()
    else {
        return (message.into(), None);
    };
    // It may have been indented, or pasted as a quotation.
    let margin = message[..start]
        .rsplit('\n')
        .next()
        .filter(|margin| margin.trim_matches([' ', '\t', '>']).is_empty());
    let (margin, mut bullets) = (margin.unwrap_or_default(), Vec::new());
    let (mut section, mut end) = (None, start);
    for line in message[start..].split_inclusive('\n') {
        let text = line
            .strip_prefix(margin)
            .unwrap_or(line.trim_start_matches('>'))
            .trim_end();
        if let Some(heading) = text.strip_prefix("## ") {
            section = Section::with_heading(heading);
        } else if let (Some(section), Some(bullet)) = (section, text.strip_prefix("- ")) {
            let (order, bullet) = uncited(bullet);
            bullets.push((order, section, bullet.to_owned()));
        } else if let Some((.., bullet)) = bullets.last_mut().filter(|_| text.starts_with("  ")) {
            bullet.extend(["\n", text]);
        } else if LEFT_OUT.iter().any(|closing| text.starts_with(closing)) {
            end += line.len();
            break;
        } else if !text.is_empty() && !bullets.is_empty() {
            // The brief was pasted without its last line, and these are the user's own words.
            break;
        }
        end += line.len();
    }
    if bullets.is_empty() {
        return (message.into(), None);
    }
    bullets.sort_by_key(|&(order, ..)| order);
    let words = [
        message[..start - margin.len()].trim(),
        message[end..].trim(),
    ]
    .join("\n");
    (
        words.trim().to_owned().into(),
        Some(
            bullets
                .into_iter()
                .map(|(_, section, text)| (section, text))
                .collect(),
        ),
    )
}

/// `[12]` is a turn, and `[0.3]` the third thing from the chats before. What has neither is of the end.
fn uncited(bullet: &str) -> ((usize, usize), &str) {
    let cited = bullet
        .strip_prefix('[')
        .and_then(|rest| rest.split_once("] "))
        .and_then(|(label, rest)| {
            let (turn, place) = label.split_once('.').unwrap_or((label, "0"));
            Some(((turn.parse().ok()?, place.parse().ok()?), rest))
        });
    cited.unwrap_or(((usize::MAX, 0), bullet))
}

impl Chat {
    /// What an earlier brief said of the user's wishes. Its last request stands until there is a new one.
    pub(super) fn carried_items(&self, is_still_in_hand: bool) -> Vec<Item> {
        let has_goal = self
            .carried
            .iter()
            .any(|(section, _)| *section == Section::Goal);
        let replies = || self.exchanges.iter().flat_map(|exchange| &exchange.replies);
        let has_moved_on = self
            .exchanges
            .iter()
            .map(|exchange| exchange.calls)
            .sum::<usize>()
            > 1
            || replies().any(|&reply| substance(self.text_of(reply)) >= 8);
        let (mut stops, mut items) = (FxHashSet::default(), Vec::new());
        for (section, bullet) in &self.carried {
            let mut parts = parts_of(bullet);
            let is_binding = |part: &Part| {
                part.voice == Voice::User && intent_of(&part.text).0 >= Intent::Correction
            };
            let (section, worth) = match section {
                Section::LastRequest if substance(bullet) == 0 => continue,
                Section::Stopped
                    if has_moved_on || !stops.insert(bullet) || stops.len() > MAX_STOPS =>
                {
                    continue;
                }
                // That it had no reply, or hit its limit, was true of the earlier assistant only.
                Section::Stopped if !bullet.contains(['→', '`']) => continue,
                Section::LastRequest | Section::Stopped if is_still_in_hand => (*section, 8.0),
                Section::LastRequest if !has_goal => (Section::Goal, 8.0),
                Section::LastRequest if parts.iter().any(is_binding) => (Section::Rules, 8.0),
                Section::LastRequest | Section::Decisions => (Section::Decisions, 5.5),
                Section::Goal | Section::Rules | Section::Pinned => (*section, 10.0),
                Section::Discussion => (*section, 2.5),
                _ => continue,
            };
            for (index, part) in parts.iter_mut().enumerate() {
                let is_aside = index > 0 && part.voice != Voice::User;
                (part.worth, part.is_essential) = if is_aside {
                    (worth * 0.5, false)
                } else {
                    (worth, worth >= 8.0)
                };
                part.needs = (index > 0 && !is_binding(part)).then_some(0);
            }
            let urgency = if section == Section::Goal {
                usize::MAX
            } else {
                0
            };
            items.push(Item {
                urgency,
                earlier_place: items.len() + 1,
                ..Item::new(section, Some(0), parts)
            });
        }
        items
    }
}

/// A bullet's quotation by sentence, with its remark, and then whatever follows it.
fn parts_of(bullet: &str) -> Vec<Part> {
    let (quoted, rest) = bullet
        .split_once("” → ")
        .map_or((bullet, ""), |(start, _)| {
            bullet.split_at(start.len() + '”'.len_utf8())
        });
    let (quoted, rest) = match quoted
        .strip_prefix('“')
        .and_then(|quoted| quoted.rsplit_once('”'))
    {
        Some((words, after)) => (words, format!("{after}{rest}")),
        None => return vec![Part::new(Voice::Plain, bullet, 0.0)],
    };
    let lines = quoted
        .lines()
        .flat_map(|line| sentences(line.trim()).zip(0..));
    let mut parts: Vec<Part> = lines
        .zip(0..)
        .map(|((text, number), place)| Part {
            place,
            starts_line: number == 0,
            ..Part::new(Voice::User, text, 0.0)
        })
        .collect();
    let (remark, answer) = rest.split_once(" → ").unwrap_or((&rest, ""));
    if let Some(first) = parts.first_mut() {
        first.remark = remark.to_owned();
    }
    parts.extend((!answer.is_empty()).then(|| Part::new(Voice::Assistant, answer, 0.0)));
    parts
}
