//! A transcript made ready for briefs: redacted, cut to a bounded size, grouped into exchanges, and analysed.

use std::borrow::Cow;

use super::Section;
use super::carried::{Bullets, is_pointer, without_brief};
use crate::source::history::Kind;
use crate::text::sentences::sentences;
use crate::text::start_of;
use crate::{
    Action, Analysis, Error, History, Language, Message, Outcome, Redactor, Role, Step, Transcript,
};

/// Of the user's messages, and again of the assistant's, no more than this is analysed.
const MAX_SIDE_BYTES: usize = 512 << 10;
const MAX_MESSAGE_BYTES: usize = 256 << 10;
const MIN_MESSAGE_BYTES: usize = 300;
/// Only the newest calls are kept, and the newest changes among the older ones.
const MAX_CALLS: usize = 3000;

/// A message of the user's, and what the assistant said until the next.
#[derive(Debug)]
pub(super) struct Exchange {
    /// From 1.
    pub(super) turn: usize,
    /// Messages are given by their place in the history.
    pub(super) request: usize,
    /// The user stopped the assistant in order to say it.
    pub(super) breaks_in: bool,
    /// It was said while the assistant worked, and adjusts a request rather than replaces it.
    pub(super) steers: bool,
    pub(super) replies: Vec<usize>,
    pub(super) calls: usize,
}

/// A sentence, or a line of code, of one message.
#[derive(Debug, Clone)]
pub(super) struct Sentence<'a> {
    pub(super) text: &'a str,
    pub(super) segment: usize,
    /// Its number within the message, and that of its line.
    pub(super) place: usize,
    pub(super) line: usize,
    pub(super) starts_line: bool,
    pub(super) is_prose: bool,
    pub(super) is_heading: bool,
}

/// Everything about a transcript that does not depend on a brief's task or size.
#[derive(Debug)]
pub struct Chat {
    pub(super) analysis: Analysis,
    pub(super) language: Language,
    pub(super) title: Option<String>,
    pub(super) folder: Option<String>,
    pub(super) exchanges: Vec<Exchange>,
    /// The turn of each message of the history.
    pub(super) turns: Vec<usize>,
    pub(super) user_turns: usize,
    /// The steps that are not messages, each with its turn.
    pub(super) work: Vec<(usize, Step)>,
    /// How much of `work` was done before the last message.
    pub(super) work_before_last_word: usize,
    /// The last approved plan, and a summary of turns that the file no longer holds.
    pub(super) plan: Option<usize>,
    pub(super) preamble: Option<usize>,
    pub(super) carried: Bullets,
    /// How many exchanges had begun when the carried brief arrived.
    pub(super) carried_after: usize,
    pub(super) is_abridged: bool,
    pub(super) redactor: Redactor,
}

impl Chat {
    pub fn new(transcript: &Transcript) -> Result<Self, Error> {
        let mut draft = Draft::of(transcript);
        let is_abridged = draft.abridge() || transcript.is_abridged;
        let redactor = draft.redact();

        // The values of an earlier brief stand first, wherever it was pasted, so that they replace nothing.
        let values = draft
            .carried
            .iter()
            .filter(|(section, _)| *section == Section::Values);
        let values: Vec<&str> = values
            .filter_map(|(_, bullet)| super::values::assignment_in(bullet))
            .filter(|value| !value.trim().is_empty())
            .collect();
        let recalled = if values.is_empty() {
            "…".to_owned()
        } else {
            values.join("\n")
        };
        let mut said = draft.said;
        if !draft.carried.is_empty() {
            said.insert(
                0,
                Said {
                    turn: 0,
                    kind: Saying::Recalled,
                    text: recalled.into(),
                },
            );
        }
        let messages: Vec<Message> = said.iter().map(Said::message).collect();
        let history = History::from_messages(&messages)?;

        let mut exchanges: Vec<Exchange> = Vec::new();
        for (message, said) in said.iter().enumerate() {
            match (said.kind, exchanges.last_mut()) {
                (Saying::Request { breaks_in, steers }, _) => {
                    let calls = draft.calls.get(said.turn).copied().unwrap_or_default();
                    exchanges.push(Exchange {
                        turn: said.turn,
                        request: message,
                        breaks_in,
                        steers,
                        replies: Vec::new(),
                        calls,
                    });
                }
                (Saying::Reply, Some(exchange)) => exchange.replies.push(message),
                _ => {}
            }
        }
        if exchanges.is_empty() && draft.carried.is_empty() {
            return Err(Error::NoRequest);
        }
        // Pasted logs and code are in English whatever the chat's language is, so only openings count.
        let openings = exchanges
            .iter()
            .rev()
            .map(|exchange| &*said[exchange.request].text);
        let openings = openings.chain(
            draft
                .carried
                .iter()
                .map(|(_, bullet)| bullet.as_str())
                .take(8),
        );
        let openings: String = openings
            .take(100)
            .flat_map(|text| text.lines().next().unwrap_or_default().chars().take(120))
            .collect();
        Ok(Self {
            analysis: Analysis::new(history),
            language: Language::of(&openings),
            title: transcript
                .title
                .as_deref()
                .map(|title| redactor.redact(title)),
            folder: transcript.folder.clone(),
            carried_after: exchanges
                .iter()
                .filter(|exchange| exchange.turn <= draft.carried_after)
                .count(),
            exchanges,
            turns: said.iter().map(|said| said.turn).collect(),
            user_turns: draft.turn,
            work_before_last_word: draft.work_before_last_word,
            work: draft.work,
            plan: said.iter().rposition(|said| said.kind == Saying::Plan),
            preamble: said.iter().position(|said| said.kind == Saying::Summary),
            carried: draft.carried,
            is_abridged,
            redactor,
        })
    }

    /// The redacted messages, which a brief's quotations point into.
    pub fn analysis(&self) -> &Analysis {
        &self.analysis
    }

    pub(super) fn text_of(&self, message: usize) -> &str {
        let history = &self.analysis.history;
        history.body_of(&history.turns[message].segments)
    }

    pub(super) fn sentences_of(&self, message: usize) -> Vec<Sentence<'_>> {
        let history = &self.analysis.history;
        let segments = history.turns[message].segments.clone();
        let first_line = history.segments[segments.start].label.line;
        let mut found = Vec::new();
        for index in segments {
            let (segment, body) = (&history.segments[index], history.body(index));
            if segment.kind == Kind::Fence
                || !body.contains(char::is_alphanumeric) && segment.kind != Kind::Code
            {
                continue;
            }
            let is_prose = segment.kind == Kind::Prose;
            let parts: Vec<&str> = if is_prose {
                sentences(body.trim_start_matches(['#', ' '])).collect()
            } else {
                vec![body]
            };
            for (number, text) in parts.into_iter().enumerate() {
                found.push(Sentence {
                    text,
                    segment: index,
                    place: found.len(),
                    line: (segment.label.line - first_line) as usize,
                    starts_line: number == 0 && segment.label.sentence <= 1,
                    is_prose,
                    is_heading: is_prose && body.starts_with('#'),
                });
            }
        }
        found
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Saying {
    Request { breaks_in: bool, steers: bool },
    Reply,
    Plan,
    Summary,
    Recalled,
}

struct Said<'a> {
    turn: usize,
    kind: Saying,
    text: Cow<'a, str>,
}

impl Said<'_> {
    fn is_users(&self) -> bool {
        matches!(self.kind, Saying::Request { .. } | Saying::Recalled)
    }

    fn message(&self) -> Message<'_> {
        Message {
            role: Some(if self.is_users() {
                Role::User
            } else {
                Role::Assistant
            }),
            ..Message::note(&self.text)
        }
    }
}

/// A transcript's steps, sorted into what was said and what was done.
#[derive(Default)]
struct Draft<'a> {
    turn: usize,
    said: Vec<Said<'a>>,
    work: Vec<(usize, Step)>,
    work_before_last_word: usize,
    /// The number of calls in each turn.
    calls: Vec<usize>,
    carried: Bullets,
    carried_after: usize,
}

impl<'a> Draft<'a> {
    fn of(transcript: &'a Transcript) -> Self {
        let mut draft = Self {
            calls: vec![0],
            ..Self::default()
        };
        let steps = || transcript.events.iter().map(|event| &event.step);
        let mut calls_to_come = steps()
            .filter(|step| matches!(step, Step::Call(..)))
            .count();
        let mut was_stopped = false;
        for step in steps() {
            match step {
                Step::User(text) | Step::Correction(text) | Step::Aside(text) => {
                    // In mid-chat, the brief of another project is only being shown.
                    let is_ours = transcript.folder.as_ref().is_some_and(|folder| {
                        text.contains(&format!(" {folder}."))
                            || text.contains(&format!(" {folder} "))
                    });
                    let has_begun = draft.turn > 1 || draft.calls.iter().sum::<usize>() > 0;
                    let words = if is_ours || !has_begun {
                        draft.carry(text)
                    } else {
                        without_brief(text).0
                    };
                    // A message that was stopped and sent again with more added is one message.
                    let is_resent = |said: &mut Said| {
                        said.is_users() && said.text.len() > 20 && words.starts_with(&*said.text)
                    };
                    was_stopped &= draft.said.pop_if(is_resent).is_none();
                    draft.turn += 1;
                    draft.calls.push(0);
                    let breaks_in =
                        std::mem::take(&mut was_stopped) || matches!(step, Step::Correction(_));
                    let steers = matches!(step, Step::Correction(_))
                        || matches!(step, Step::Aside(text) if !text.starts_with('/'));
                    // A bare brief, or our own line that points at one, is not quoted, but its replies are.
                    let is_bare = is_pointer(&words) || words.trim().is_empty();
                    draft.say(
                        Saying::Request { breaks_in, steers },
                        if is_bare { "…".into() } else { words },
                    );
                }
                Step::Assistant(text) => draft.say(Saying::Reply, text.into()),
                Step::Plan(text) => draft.say(Saying::Plan, text.into()),
                Step::Summary(text) if draft.turn == 0 => draft.say(Saying::Summary, text.into()),
                Step::Summary(_) => {}
                Step::Brief(text) => _ = draft.carry(text),
                Step::Call(action, _) => {
                    draft.calls[draft.turn] += 1;
                    calls_to_come -= 1;
                    if calls_to_come < MAX_CALLS || matches!(action, Action::Change(_)) {
                        draft.work.push((draft.turn, step.clone()));
                    }
                }
                Step::Todos(_) | Step::Limit(_) | Step::Interrupted => {
                    was_stopped |= *step == Step::Interrupted;
                    draft.work.push((draft.turn, step.clone()));
                }
            }
        }
        draft
    }

    /// Takes in the brief that `text` may hold, and returns the rest of it.
    fn carry(&mut self, text: &'a str) -> Cow<'a, str> {
        let (words, bullets) = without_brief(text);
        if let Some(bullets) = bullets {
            (self.carried, self.carried_after) = (bullets, self.turn);
        }
        words
    }

    fn say(&mut self, kind: Saying, text: Cow<'a, str>) {
        if text.contains(|c: char| !c.is_whitespace() && !c.is_control() && c != '\u{feff}') {
            self.said.push(Said {
                turn: self.turn,
                kind,
                text,
            });
            self.work_before_last_word = self.work.len();
        }
    }

    /// Cuts long messages and drops old ones until each side is within its bound. Says whether it had to.
    fn abridge(&mut self) -> bool {
        let requests = self.said.iter().filter(|said| said.is_users()).count();
        let asked: usize = self
            .said
            .iter()
            .filter(|said| said.is_users())
            .map(|said| said.text.len())
            .sum();
        let each = if asked > MAX_SIDE_BYTES {
            (MAX_SIDE_BYTES / requests).max(MIN_MESSAGE_BYTES)
        } else {
            MAX_MESSAGE_BYTES
        };
        let (first, last) = (1, self.turn);
        let (mut room, mut is_abridged) = ([MAX_SIDE_BYTES; 2], false);
        self.said.reverse();
        self.said.retain_mut(|said| {
            let is_end = said.is_users() && (said.turn == first || said.turn == last);
            let most = if said.is_users() && !is_end {
                each.min(MAX_MESSAGE_BYTES)
            } else {
                MAX_MESSAGE_BYTES
            };
            if said.text.len() > most {
                (said.text, is_abridged) = (start_of(&said.text, most).into_owned().into(), true);
            }
            let room = &mut room[usize::from(said.is_users())];
            let is_kept = is_end || *room > 0;
            *room = room.saturating_sub(if is_end { 0 } else { said.text.len() });
            is_abridged |= !is_kept;
            is_kept
        });
        self.said.reverse();
        is_abridged
    }

    /// Redacts the messages, and returns what has learned their secrets and those of the commands.
    fn redact(&mut self) -> Redactor {
        let is_unprintable = |c: char| c.is_control() && !matches!(c, '\n' | '\r' | '\t');
        self.said
            .iter_mut()
            .for_each(|said| said.text = said.text.replace(is_unprintable, "").into());
        let commands = self.work.iter().flat_map(|(_, step)| match step {
            Step::Call(Action::Run(command), Outcome::Failed(error)) => {
                [command, error].map(String::as_str)
            }
            Step::Call(Action::Run(command), _) => [command.as_str(), ""],
            _ => ["", ""],
        });
        let everything: Vec<&str> = self
            .said
            .iter()
            .map(|said| &*said.text)
            .chain(commands)
            .collect();
        let redactor = Redactor::studying(&everything.join("\n\n"));
        self.said
            .iter_mut()
            .for_each(|said| said.text = redactor.redact(&said.text).into());
        self.carried
            .iter_mut()
            .for_each(|(_, bullet)| *bullet = redactor.redact(bullet));
        redactor
    }
}
