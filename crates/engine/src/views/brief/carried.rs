//! Reads back the brief that a chat was started with, so that handing off again nests nothing.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::Section;
use super::chat::Chat;
use super::frame::{LEFT_OUT, OPENING, Phrase};
use super::item::{Item, MOST_URGENT, Part, Voice};
use super::offers::is_binding;
use crate::read::intent::substance;
use crate::text::script::Language;
use crate::text::sentences::sentences;

/// How the name of a file that holds a brief begins. By it, a later transcript shows that one was
/// read.
pub const BRIEF_FILE_PREFIX: &str = "tomc-handoff-";
/// Each chat that does nothing adds a line on where work stopped, and only the first few matter.
const MAX_STOPS: usize = 4;
/// A reply of this much substance shows that the new chat has done some work of its own.
const MIN_PROGRESS_SUBSTANCE: usize = 8;
/// A carried bullet of at least this worth is essential.
const ESSENTIAL_WORTH: f32 = 8.0;
/// The words before and after the path, in the prompt that points at a brief.
const POINTER_START: Phrase = Phrase {
    english: "Read the handoff in ",
    chinese: "请阅读 ",
};
const POINTER_END: Phrase = Phrase {
    english: " and continue the work from where it stopped.",
    chinese: " 中的交接内容，并从中断处继续。",
};

/// The prompt that starts an assistant on `brief`, which is in the file at `path`.
pub fn pointer_to(brief: &str, path: &str) -> String {
    let language = if brief.starts_with(OPENING.chinese) {
        Language::Chinese
    } else {
        Language::English
    };
    let start = POINTER_START.in_language(language);
    let end = POINTER_END.in_language(language);
    format!("{start}{path}{end}")
}

/// Whether a message is the prompt that [`pointer_to`] writes.
pub(super) fn is_pointer(message: &str) -> bool {
    // OpenCode puts quotation marks around a prompt.
    let message = message.trim().trim_matches('"');
    let mut pointers = POINTER_START.both().zip(POINTER_END.both());
    pointers.any(|(start, end)| message.starts_with(start) && message.ends_with(end))
}

/// When a bullet was said. `[12]` is a turn, and `[0.3]` the third thing from the chats before.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Citation {
    turn: usize,
    earlier_place: usize,
}

impl Citation {
    /// A bullet that cites nothing tells of how the chat ended.
    const END: Self = Self {
        turn: usize::MAX,
        earlier_place: 0,
    };

    /// The citation that opens `bullet`, and the text after it.
    fn split_off(bullet: &str) -> Option<(Self, &str)> {
        let (label, rest) = bullet.strip_prefix('[')?.split_once("] ")?;
        let (turn, earlier_place) = label.split_once('.').unwrap_or((label, "0"));
        let citation = Self {
            turn: turn.parse().ok()?,
            earlier_place: earlier_place.parse().ok()?,
        };
        Some((citation, rest))
    }
}

/// One bullet of an earlier brief.
#[derive(Debug)]
pub(super) struct Bullet {
    pub(super) section: Section,
    /// Its text, without its citation.
    pub(super) text: String,
    citation: Citation,
}

/// The bullets of an earlier brief, from the oldest.
pub(super) type Bullets = Vec<Bullet>;

/// What a message says besides a brief, and the bullets of that brief if it holds one.
pub(super) fn without_brief(message: &str) -> (Cow<'_, str>, Option<Bullets>) {
    let Some(start) = OPENING
        .both()
        .filter_map(|opening| message.find(opening))
        .min()
    else {
        return (message.into(), None);
    };
    let margin = margin_before(&message[..start]);
    let (mut bullets, length) = read_brief(&message[start..], margin);
    if bullets.is_empty() {
        return (message.into(), None);
    }
    bullets.sort_by_key(|bullet| bullet.citation);
    let before = message[..start - margin.len()].trim();
    let after = message[start + length..].trim();
    let words = format!("{before}\n{after}").trim().to_owned();
    (words.into(), Some(bullets))
}

/// What stands before each line of a brief that was indented, or pasted as a quotation.
fn margin_before(text_before_brief: &str) -> &str {
    let line_start = text_before_brief.rsplit('\n').next().unwrap_or_default();
    if line_start.trim_matches([' ', '\t', '>']).is_empty() {
        line_start
    } else {
        ""
    }
}

/// The bullets of the brief that opens `text`, and how many bytes that brief takes.
fn read_brief(text: &str, margin: &str) -> (Bullets, usize) {
    let mut bullets = Bullets::new();
    let mut section = None;
    let mut length = 0;
    for whole_line in text.split_inclusive('\n') {
        let line = whole_line
            .strip_prefix(margin)
            .unwrap_or(whole_line.trim_start_matches('>'))
            .trim_end();
        if let Some(heading) = line.strip_prefix("## ") {
            section = Section::with_heading(heading);
        } else if let Some(section) = section
            && let Some(bullet) = line.strip_prefix("- ")
        {
            let (citation, text) = Citation::split_off(bullet).unwrap_or((Citation::END, bullet));
            bullets.push(Bullet {
                section,
                text: text.to_owned(),
                citation,
            });
        } else if line.starts_with("  ")
            && let Some(bullet) = bullets.last_mut()
        {
            bullet.text.extend(["\n", line]);
        } else if LEFT_OUT.both().any(|closing| line.starts_with(closing)) {
            length += whole_line.len();
            break;
        } else if !line.is_empty() && !bullets.is_empty() {
            // The brief was pasted without its last line, and these are the user's own words.
            break;
        }
        length += whole_line.len();
    }
    (bullets, length)
}

impl Chat {
    /// What an earlier brief said of the user's wishes. Its last request stands until this chat has
    /// one of its own, whose turn is `request_in_hand`.
    pub(super) fn carried_items(&self, request_in_hand: Option<usize>) -> Vec<Item> {
        let has_goal = self.has_carried_goal();
        let has_moved_on = self.has_done_work();
        let mut stops = FxHashSet::default();
        let mut items = Vec::new();
        for Bullet { section, text, .. } in &self.carried {
            let mut parts = parts_of(text);
            if *section == Section::Stopped {
                let is_wanted = !has_moved_on && stops.insert(text) && stops.len() <= MAX_STOPS;
                // That it had no reply, or hit its limit, was true of the earlier assistant only.
                let quotes_reply_or_command = text.contains(['→', '`']);
                if !is_wanted || !quotes_reply_or_command {
                    continue;
                }
            }
            let (section, worth) = match section {
                Section::LastRequest if substance(text) == 0 => continue,
                Section::LastRequest | Section::Stopped if request_in_hand.is_none() => {
                    (*section, 8.0)
                }
                Section::LastRequest if !has_goal => (Section::Goal, 8.0),
                Section::LastRequest if parts.iter().any(is_binding) => (Section::Rules, 8.0),
                Section::LastRequest | Section::Decisions => (Section::Decisions, 5.5),
                Section::Goal | Section::Rules | Section::Pinned => (*section, 10.0),
                Section::Discussion => (*section, 2.5),
                _ => continue,
            };
            weigh_parts(&mut parts, worth);
            items.push(Item {
                urgency: if section == Section::Goal {
                    MOST_URGENT
                } else {
                    0
                },
                earlier_place: items.len() + 1,
                ..Item::new(section, Some(0), parts)
            });
        }
        items
    }

    pub(super) fn has_carried_goal(&self) -> bool {
        self.carried_in(Section::Goal).next().is_some()
    }

    /// Whether this chat has done more than read the brief, which takes one call.
    fn has_done_work(&self) -> bool {
        let calls: usize = self.exchanges.iter().map(|exchange| exchange.calls).sum();
        let mut replies = self.exchanges.iter().flat_map(|exchange| &exchange.replies);
        calls > 1 || replies.any(|&reply| substance(self.text_of(reply)) >= MIN_PROGRESS_SUBSTANCE)
    }
}

/// Gives the user's words of a bullet its `worth`, and the assistant's answer half of that.
fn weigh_parts(parts: &mut [Part], worth: f32) {
    for (index, part) in parts.iter_mut().enumerate() {
        if index > 0 && part.voice != Voice::User {
            part.worth = worth * 0.5;
        } else {
            part.worth = worth;
            part.is_essential = worth >= ESSENTIAL_WORTH;
        }
        if index > 0 && !is_binding(part) {
            part.needs = Some(0);
        }
    }
}

/// Takes apart a bullet of the form `“the user's words” remark → the answer`. The user's words come
/// sentence by sentence, and any other bullet is one part.
fn parts_of(bullet: &str) -> Vec<Part> {
    // The answer may hold quotation marks too, so the closing one is looked for before it.
    let before_answer = match bullet.find("” → ") {
        Some(mark) => &bullet[..mark + '”'.len_utf8()],
        None => bullet,
    };
    let quotation = before_answer
        .strip_prefix('“')
        .and_then(|rest| rest.rsplit_once('”'));
    let Some((words, _)) = quotation else {
        return vec![Part::new(Voice::Plain, bullet, 0.0)];
    };
    let rest = &bullet["“”".len() + words.len()..];
    let (remark, answer) = rest.split_once(" → ").unwrap_or((rest, ""));

    let mut parts = Vec::new();
    for line in words.lines() {
        for (number, sentence) in sentences(line.trim()).enumerate() {
            parts.push(Part {
                place: parts.len(),
                starts_line: number == 0,
                ..Part::new(Voice::User, sentence, 0.0)
            });
        }
    }
    if let Some(first) = parts.first_mut() {
        first.remark = remark.to_owned();
    }
    if !answer.is_empty() {
        parts.push(Part::new(Voice::Assistant, answer, 0.0));
    }
    parts
}
