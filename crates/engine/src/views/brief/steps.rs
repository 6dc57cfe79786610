//! Sorts a transcript's steps into what was said and what was done, bounds them, and redacts them.

use std::borrow::Cow;

use super::carried::{Bullets, is_pointer, without_brief};
use crate::redact::Redactor;
use crate::source::history::{Message, Role};
use crate::source::transcript::{Action, Outcome, Step, Transcript};
use crate::text::start_of;

/// Of the user's messages, and again of the assistant's, no more than this is analysed.
const MAX_SIDE_BYTES: usize = 512 << 10;
/// No one message may take more than half of that.
const MAX_MESSAGE_BYTES: usize = 256 << 10;
/// However many messages the user wrote, each one that is kept keeps this much.
const MIN_MESSAGE_BYTES: usize = 300;
/// Only this many of the newest calls are kept, and the changes to files among the older ones.
const MAX_CALLS: usize = 3000;
/// A shorter message, such as "yes", may start the next one by chance.
const MIN_RESENT_BYTES: usize = 21;

/// What kind of message something is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Saying {
    /// A message of the user's. `Exchange` explains the two fields.
    Request {
        breaks_in: bool,
        steers: bool,
    },
    Reply,
    Plan,
    Summary,
    /// The values that an earlier brief stated.
    Recalled,
}

/// One message.
pub(super) struct Said<'a> {
    pub(super) turn: usize,
    pub(super) kind: Saying,
    pub(super) text: Cow<'a, str>,
}

impl Said<'_> {
    /// This holds the place of a message that has nothing to quote.
    pub(super) const NOTHING: &'static str = "…";

    fn is_users(&self) -> bool {
        matches!(self.kind, Saying::Request { .. } | Saying::Recalled)
    }

    pub(super) fn message(&self) -> Message<'_> {
        let role = if self.is_users() {
            Role::User
        } else {
            Role::Assistant
        };
        Message {
            role: Some(role),
            ..Message::note(&self.text)
        }
    }
}

/// A step that is not a message.
#[derive(Debug)]
pub(super) struct Work {
    pub(super) turn: usize,
    pub(super) step: Step,
}

/// The steps of a transcript, sorted.
#[derive(Default)]
pub(super) struct Steps<'a> {
    /// How many messages the user has sent so far.
    pub(super) turn: usize,
    pub(super) said: Vec<Said<'a>>,
    pub(super) work: Vec<Work>,
    /// How much of `work` was done before the last message.
    pub(super) work_before_last_word: usize,
    /// The number of calls in each turn, from the one before the user's first message.
    pub(super) calls: Vec<usize>,
    /// The turn in which each event of the transcript began.
    pub(super) event_turns: Vec<usize>,
    pub(super) carried: Bullets,
    pub(super) carried_after_turn: usize,
    /// The assistant has been interrupted since the user's last message.
    was_stopped: bool,
}

impl<'a> Steps<'a> {
    pub(super) fn of(transcript: &'a Transcript) -> Self {
        let mut sorted = Self {
            calls: vec![0],
            ..Self::default()
        };
        let steps = || transcript.events.iter().map(|event| &event.step);
        let mut calls_to_come = steps()
            .filter(|step| matches!(step, Step::Call(..)))
            .count();
        for step in steps() {
            sorted.event_turns.push(sorted.turn);
            match step {
                Step::User(text) | Step::Correction(text) | Step::Aside(text) => {
                    let words = sorted.own_words(text, transcript.folder.as_deref());
                    sorted.add_request(step, words);
                }
                Step::Assistant(text) => sorted.say(Saying::Reply, text.into()),
                Step::Plan(text) | Step::Proposal(text) => sorted.say(Saying::Plan, text.into()),
                Step::Summary(text) if sorted.turn == 0 => sorted.say(Saying::Summary, text.into()),
                // The turns that a later summary stands for are in the transcript themselves.
                Step::Summary(_) | Step::Report(_) => {}
                Step::Brief(text) => {
                    let (_, bullets) = without_brief(text);
                    sorted.carry(bullets);
                }
                Step::Call(action, _) => {
                    sorted.calls[sorted.turn] += 1;
                    calls_to_come -= 1;
                    if calls_to_come < MAX_CALLS || matches!(action, Action::Change(_)) {
                        sorted.add_work(step);
                    }
                }
                Step::Interrupted => {
                    sorted.was_stopped = true;
                    sorted.add_work(step);
                }
                Step::Todos(_) | Step::Limit(_) => sorted.add_work(step),
            }
        }
        sorted
    }

    /// What a message says besides a brief. The brief is carried on if it is this chat's own.
    fn own_words(&mut self, message: &'a str, folder: Option<&str>) -> Cow<'a, str> {
        let (words, bullets) = without_brief(message);
        if bullets.is_none() {
            return words;
        }
        // In mid-chat, the brief of another project is only being shown.
        let names_our_folder = folder.is_some_and(|folder| {
            message.contains(&format!(" {folder}.")) || message.contains(&format!(" {folder} "))
        });
        let has_begun = self.turn > 1 || self.calls.iter().any(|&calls| calls > 0);
        if names_our_folder || !has_begun {
            self.carry(bullets);
        }
        words
    }

    fn carry(&mut self, bullets: Option<Bullets>) {
        if let Some(bullets) = bullets {
            self.carried = bullets;
            self.carried_after_turn = self.turn;
        }
    }

    /// Starts a new turn with the `words` of a step that the user gave.
    fn add_request(&mut self, step: &Step, words: Cow<'a, str>) {
        // A message that was stopped and sent again with more added is one message.
        let is_resent = self.said.last().is_some_and(|last| {
            last.is_users() && last.text.len() >= MIN_RESENT_BYTES && words.starts_with(&*last.text)
        });
        if is_resent {
            self.said.pop();
        }
        let is_correction = matches!(step, Step::Correction(_));
        let is_answer = matches!(step, Step::Aside(text) if !text.starts_with('/'));
        let kind = Saying::Request {
            breaks_in: is_correction || (self.was_stopped && !is_resent),
            steers: is_correction || is_answer,
        };
        self.was_stopped = false;
        self.turn += 1;
        self.calls.push(0);
        // A bare brief, or our own line that points at one, is not quoted, but its replies are.
        if is_pointer(&words) || words.trim().is_empty() {
            self.say(kind, Said::NOTHING.into());
        } else {
            self.say(kind, words);
        }
    }

    fn add_work(&mut self, step: &Step) {
        self.work.push(Work {
            turn: self.turn,
            step: step.clone(),
        });
    }

    fn say(&mut self, kind: Saying, text: Cow<'a, str>) {
        let is_visible = |c: char| !c.is_whitespace() && !c.is_control() && c != '\u{feff}';
        if text.contains(is_visible) {
            self.said.push(Said {
                turn: self.turn,
                kind,
                text,
            });
            self.work_before_last_word = self.work.len();
        }
    }

    /// Cuts long messages and drops old ones until each side is within its bound. Says whether it
    /// had to.
    pub(super) fn abridge(&mut self) -> bool {
        let max_request_bytes = self.max_request_bytes();
        let mut users_bytes_left = MAX_SIDE_BYTES;
        let mut assistants_bytes_left = MAX_SIDE_BYTES;
        let mut is_abridged = false;
        let mut kept = Vec::with_capacity(self.said.len());
        while let Some(mut said) = self.said.pop() {
            // The user's first and last messages are always kept, and count against nothing.
            let is_first_or_last = said.is_users() && (said.turn == 1 || said.turn == self.turn);
            let max_bytes = if said.is_users() && !is_first_or_last {
                max_request_bytes
            } else {
                MAX_MESSAGE_BYTES
            };
            if said.text.len() > max_bytes {
                said.text = start_of(&said.text, max_bytes).into_owned().into();
                is_abridged = true;
            }
            let bytes_left = if said.is_users() {
                &mut users_bytes_left
            } else {
                &mut assistants_bytes_left
            };
            if is_first_or_last {
                kept.push(said);
            } else if *bytes_left > 0 {
                *bytes_left = bytes_left.saturating_sub(said.text.len());
                kept.push(said);
            } else {
                is_abridged = true;
            }
        }
        kept.reverse();
        self.said = kept;
        is_abridged
    }

    /// If the user wrote too much, each of their messages gets an equal share of the bound.
    fn max_request_bytes(&self) -> usize {
        let requests = || self.said.iter().filter(|said| said.is_users());
        let total_bytes: usize = requests().map(|said| said.text.len()).sum();
        if total_bytes <= MAX_SIDE_BYTES {
            return MAX_MESSAGE_BYTES;
        }
        (MAX_SIDE_BYTES / requests().count()).clamp(MIN_MESSAGE_BYTES, MAX_MESSAGE_BYTES)
    }

    /// Redacts the messages, and returns what has learned their secrets and those of the commands.
    pub(super) fn redact(&mut self) -> Redactor {
        let is_unprintable = |c: char| c.is_control() && !matches!(c, '\n' | '\r' | '\t');
        for said in &mut self.said {
            said.text = said.text.replace(is_unprintable, "").into();
        }
        let mut texts: Vec<&str> = self.said.iter().map(|said| &*said.text).collect();
        for work in &self.work {
            let (command, error) = match &work.step {
                Step::Call(Action::Run(command), Outcome::Failed(error)) => {
                    (command.as_str(), error.as_str())
                }
                Step::Call(Action::Run(command), _) => (command.as_str(), ""),
                _ => ("", ""),
            };
            texts.extend([command, error]);
        }
        let redactor = Redactor::studying(&texts.join("\n\n"));
        for said in &mut self.said {
            said.text = redactor.redact(&said.text).into();
        }
        for bullet in &mut self.carried {
            bullet.text = redactor.redact(&bullet.text);
        }
        redactor
    }
}
