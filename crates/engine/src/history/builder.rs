//! Lays messages out as one text, and finds its turns, blocks, lines and sentences.

use std::borrow::Cow;
use std::ops::Range;

use jiff::civil::Date;
use rustc_hash::{FxHashMap, FxHashSet};

use super::speakers::{find_speakers, split_label};
use super::{History, Kind, Label, Message, Role, SHORT_TURN_CHARS, Segment, Turn, normalised};
use crate::Error;
use crate::text::dates::leading_date;
use crate::text::offset_in;
use crate::text::sentences::{is_finished, sentences};

/// A line of more bytes than this is split into sentences.
const LONG_LINE_BYTES: usize = 240;
/// Code is split only when a line is too long to be anything but generated.
const LONG_CODE_LINE_BYTES: usize = 1200;
const MAX_NAME_CHARS: usize = 60;
const MAX_FRONT_MATTER_LINES: usize = 60;

pub(super) fn build(messages: &[Message<'_>]) -> Result<History, Error> {
    let texts: Vec<Cow<str>> = messages.iter().map(|message| normalised(&message.text)).collect();
    let typed = messages
        .iter()
        .zip(&texts)
        .filter(|(message, _)| message.role.map_or(message.name.is_none(), |role| role == Role::User));
    let mut builder = Builder {
        history: History {
            text: String::with_capacity(texts.iter().map(|text| text.len() + 24).sum()),
            ..History::default()
        },
        labels: find_speakers(typed.map(|(_, text)| text.as_ref())),
        speaker_ids: FxHashMap::default(),
        written_date: None,
        line: 0,
    };
    for (message, text) in messages.iter().zip(&texts) {
        builder.history.message_starts.push(builder.history.segments.len());
        builder.add(message, text);
    }
    let mut history = builder.history;
    history.labels = builder.labels.into_iter().map(str::to_owned).chain(builder.speaker_ids.into_keys()).collect();
    if history.segments.is_empty() {
        return Err(Error::EmptyHistory);
    }
    for turn in 0..history.turns.len() {
        let text = history.body_of(&history.turns[turn].segments);
        history.turns[turn].is_short = text.len() <= SHORT_TURN_CHARS || text.chars().nth(SHORT_TURN_CHARS).is_none();
    }
    Ok(history)
}

struct Builder<'a> {
    history: History,
    /// The prefixes that open a turn in text with no roles.
    labels: FxHashSet<&'a str>,
    speaker_ids: FxHashMap<String, usize>,
    written_date: Option<Date>,
    line: u32,
}

/// Who is speaking, and when.
#[derive(Clone, Copy)]
struct Voice {
    role: Option<Role>,
    speaker: Option<usize>,
    date: Option<Date>,
}

impl Builder<'_> {
    fn add(&mut self, message: &Message<'_>, text: &str) {
        let is_one_turn = message.role.is_some() || message.name.is_some();
        let text = if is_one_turn { text.trim() } else { text };
        if text.trim().is_empty() {
            return;
        }
        let mut voice = Voice { role: message.role, speaker: None, date: message.date };
        let label_start = self.write_heading(message, &mut voice);
        let base = self.history.text.len();
        let title = if is_one_turn && message.role.is_none() { label_start as u32..base as u32 - 1 } else { 0..0 };
        self.history.text.push_str(text);

        let mut blocks = Blocks::new(text);
        let mut previous: Option<&str> = None;
        for line in text.lines().map(str::trim_end).filter(|line| !line.is_empty()) {
            let mut body = line;
            let mut opens_turn = previous.is_none();
            if !is_one_turn && !blocks.is_fenced() {
                opens_turn |= self.read_label(&mut body, &mut voice);
            }
            let is_heading = body.is_empty() && voice.speaker.is_none();
            let (kind, opens_block) = if is_heading {
                (Kind::DateHeading, false)
            } else {
                blocks.classify(body, text[..offset_in(text, line)].ends_with("\n\n"))
            };
            if !is_one_turn && voice.role.is_none() && voice.speaker.is_none() {
                opens_turn |=
                    opens_block || (matches!(kind, Kind::Prose) && !previous.is_some_and(|before| wraps(before, line)));
            }
            if opens_turn {
                let Voice { role, speaker, date } = voice;
                let next = self.history.segments.len();
                self.history.turns.push(Turn {
                    role,
                    speaker,
                    date,
                    segments: next..next,
                    is_short: true,
                    title: title.clone(),
                });
            }
            let start = if previous.is_none() && is_one_turn { label_start } else { base + offset_in(text, line) };
            let body_start = base + offset_in(text, line) + line.len() - body.len();
            self.push_line(start..body_start, body, kind, opens_block);
            previous = Some(line);
        }
    }

    /// Writes the date, if it is new, and the speaker or title. Returns where that label starts.
    fn write_heading(&mut self, message: &Message<'_>, voice: &mut Voice) -> usize {
        if !self.history.text.is_empty() && !self.history.text.ends_with('\n') {
            self.history.text.push('\n');
        }
        if let Some(date) = message.date.filter(|&date| Some(date) != self.written_date) {
            self.history.text.push_str(&format!("{date}\n"));
            self.written_date = Some(date);
        }
        let start = self.history.text.len();
        if let Some(role) = message.role {
            let words: Vec<&str> = message.name.iter().flat_map(|name| name.split_whitespace()).collect();
            let name: String = words.join(" ").chars().take(MAX_NAME_CHARS).collect();
            let name = if name.is_empty() { role.as_str() } else { &name };
            voice.speaker = Some(self.speaker_id(name));
            self.history.text.push_str(name);
            self.history.text.push_str(": ");
        } else if let Some(title) = &message.name {
            self.history.text.extend(["(", &title.split_whitespace().collect::<Vec<_>>().join(" "), ") "]);
        }
        start
    }

    /// Takes a time stamp and a speaker off the front of a line, and says whether there was either.
    fn read_label(&mut self, body: &mut &str, voice: &mut Voice) -> bool {
        let length = body.len();
        if let Some((date, stamp)) = leading_date(body) {
            *voice = Voice { role: None, speaker: None, date: Some(date) };
            *body = &body[stamp..];
        }
        if let Some((label, said)) = split_label(body).filter(|(label, _)| self.labels.contains(label)) {
            voice.role = Role::from_name(label);
            voice.speaker = Some(self.speaker_id(label));
            *body = said;
        }
        body.len() < length
    }

    fn speaker_id(&mut self, name: &str) -> usize {
        if let Some(&id) = self.speaker_ids.get(name) {
            return id;
        }
        let id = self.history.speakers.len();
        self.history.speakers.push(name.to_owned());
        self.speaker_ids.insert(name.to_owned(), id);
        id
    }

    /// Adds a line whose `body` follows the label at `prefix`.
    fn push_line(&mut self, prefix: Range<usize>, body: &str, kind: Kind, opens_block: bool) {
        let History { segments, turns, .. } = &mut self.history;
        let block = match kind {
            Kind::Prose | Kind::DateHeading => None,
            _ if opens_block => Some(segments.len() as u32),
            _ => segments.last().and_then(|last| last.block),
        };
        let long = if block.is_some() { LONG_CODE_LINE_BYTES } else { LONG_LINE_BYTES };
        let parts: Vec<&str> = if body.len() > long { sentences(body).collect() } else { vec![body] };
        for (index, part) in parts.iter().enumerate() {
            let part_start = prefix.end + offset_in(body, part);
            let (start, body_start) = if index == 0 { (prefix.start, prefix.end) } else { (part_start, part_start) };
            let sentence = if parts.len() == 1 { 0 } else { index as u32 + 1 };
            segments.push(Segment {
                span: start..part_start + part.len(),
                body: body_start,
                label: Label { line: self.line, sentence },
                turn: turns.len() - 1,
                kind,
                block,
            });
        }
        if let Some(turn) = turns.last_mut() {
            turn.segments.end = segments.len();
        }
        self.line += 1;
    }
}

/// Whether `line` carries on a sentence that was wrapped at the end of `before`.
pub(crate) fn wraps(before: &str, line: &str) -> bool {
    let is_wrapped_prose = |text: &str| !text.contains(['=', ':']) && text.starts_with(char::is_alphabetic);
    (55..=120).contains(&before.len())
        && !is_finished(before)
        && is_wrapped_prose(before)
        && is_wrapped_prose(line)
        && line.starts_with(char::is_lowercase)
}

/// Follows Markdown's code fences and tables, and front matter, through one message.
struct Blocks {
    /// The mark and the length of the open fence.
    fence: Option<(char, usize)>,
    expects_front_matter: bool,
    previous: Kind,
    /// The line before was neither indented nor a list item, so indentation now means code.
    follows_margin: bool,
}

impl Blocks {
    fn new(text: &str) -> Self {
        let mut lines = text.trim_start().lines().map(str::trim_end).take(MAX_FRONT_MATTER_LINES);
        let expects_front_matter =
            lines.next().is_some_and(|first| matches!(first, "---" | "+++") && lines.any(|line| line == first));
        Self { fence: None, expects_front_matter, previous: Kind::Prose, follows_margin: false }
    }

    fn is_fenced(&self) -> bool {
        self.fence.is_some()
    }

    /// The kind of the next non-empty line, and whether it opens a block.
    fn classify(&mut self, line: &str, follows_blank: bool) -> (Kind, bool) {
        let is_indented = line.starts_with("    ") || line.starts_with('\t');
        let is_item = line.trim_start().starts_with(|c: char| "-*+".contains(c) || c.is_ascii_digit());
        let is_indented_code =
            is_indented && (self.previous == Kind::Code || (follows_blank && self.follows_margin && !is_item));
        self.follows_margin = !line.starts_with([' ', '\t']) && !is_item;
        let line = line.trim_start();
        let mark = line.chars().next().unwrap_or(' ');
        let rest = line.trim_start_matches(mark);
        let run = line.len() - rest.len();
        let opens_fence = matches!(mark, '`' | '~') && run >= 3 && !rest.contains(mark);
        let (kind, opens) = match self.fence {
            Some((open, length)) if mark == open && run >= length && rest.is_empty() => {
                self.fence = None;
                (Kind::Fence, false)
            }
            Some(_) => (Kind::Code, false),
            None if is_indented_code && !opens_fence => (Kind::Code, false),
            None if opens_fence || std::mem::take(&mut self.expects_front_matter) => {
                self.fence = Some((mark, run));
                (Kind::Fence, true)
            }
            None if mark == '|' && rest.ends_with('|') => (Kind::Table, self.previous != Kind::Table),
            // People type "here it is: ```python" and start the code on the next line.
            None if ends_with_opening_fence(line) => {
                self.fence = Some(('`', 3));
                (Kind::Prose, false)
            }
            None => (Kind::Prose, false),
        };
        let opens = opens || (kind != Kind::Prose && self.previous == Kind::Prose);
        self.previous = kind;
        (kind, opens)
    }
}

fn ends_with_opening_fence(line: &str) -> bool {
    line.split_once("```").is_some_and(|(_, language)| language.chars().all(|c| c.is_ascii_alphanumeric()))
}
