//! Sorts a transcript's steps into what was said and what was done, and redacts what was said.

use std::borrow::Cow;

use super::carried::{CarriedBrief, without_brief};
use super::pointer::is_pointer;
use super::retelling::retell;
use super::said::{Occasion, Progress, Said, Saying, asks_for_something};
use crate::redact::Redactor;
use crate::source::call::{Action, Outcome};
use crate::source::receipt::Receipt;
use crate::source::transcript::{Event, Step, Todo, Transcript};
use crate::text::terminal::printable;
use crate::views::brief::page::citation::Citation;

/// Secrets are learned from only this many of the newest commands.
const MAX_STUDIED_COMMANDS: usize = 3000;
/// A shorter message, such as "yes", may start the next one by chance.
const MIN_RESENT_BYTES: usize = 21;

/// What happened after the last message.
#[derive(Debug, Default)]
pub(crate) struct Ending {
    pub(crate) last_call: Option<(Action, Outcome)>,
    /// The client's notice of the usage limit at which the chat stands.
    pub(crate) limit: Option<String>,
    pub(crate) was_interrupted: bool,
}

/// The steps of a transcript, sorted.
#[derive(Default)]
pub(super) struct Steps<'a> {
    /// How many messages the user has sent so far.
    pub(super) turn: usize,
    pub(super) said: Vec<Said<'a>>,
    pub(super) progress: Progress,
    /// The turn in which each event of the transcript began.
    pub(super) event_turns: Vec<usize>,
    /// The assistant's newest to-do list.
    pub(super) todos: Option<&'a [Todo]>,
    pub(super) carried: CarriedBrief,
    /// The commands, and the errors of those that failed.
    commands: Vec<[&'a str; 2]>,
    /// The calls and the notices that have come since the last message.
    last_steps: Vec<&'a Step>,
    /// The assistant has been interrupted since the user's last message.
    was_stopped: bool,
}

impl<'a> Steps<'a> {
    /// What an earlier brief told of is put first, since it happened before this chat began.
    pub(super) fn of(transcript: &'a Transcript) -> Self {
        let mut steps = Self::default();
        for event in &transcript.events {
            steps.add(event, transcript.folder.as_deref());
        }
        let mut earlier = retell(&steps.carried);
        earlier.append(&mut steps.said);
        steps.said = earlier;
        steps
    }

    fn add(&mut self, event: &'a Event, folder: Option<&str>) {
        self.event_turns.push(self.turn);
        let step = &event.step;
        match step {
            Step::User(text) | Step::Correction(text) | Step::Aside(text) => {
                let words = self.own_words(text, folder);
                self.add_request(step, words);
            }
            Step::Assistant(text) => self.say(Saying::Reply, text),
            Step::Plan(text) => self.say(Saying::Plan, text),
            Step::Proposal(text) => self.say(Saying::Proposal, text),
            Step::Report(text) => self.say(Saying::Report, text),
            Step::Summary(text) => {
                // Each summary takes in the one before it.
                self.said
                    .retain(|said| said.occasion.kind != Saying::Summary);
                self.say(Saying::Summary, text);
            }
            Step::Brief(text) => {
                if let (_, Some(brief)) = without_brief(text) {
                    self.carry(brief);
                }
            }
            Step::Call(action, outcome) => {
                self.add_call(action, outcome, &event.receipts);
                self.last_steps.push(step);
            }
            Step::Todos(list) => self.todos = Some(list),
            Step::Interrupted | Step::Limit(_) => {
                self.was_stopped |= *step == Step::Interrupted;
                self.last_steps.push(step);
            }
        }
    }

    fn add_call(&mut self, action: &'a Action, outcome: &'a Outcome, receipts: &[Receipt]) {
        let is_commit = |receipt: &Receipt| matches!(receipt, Receipt::Commit { .. });
        self.progress.calls += 1;
        self.progress.edits += usize::from(matches!(action, Action::Change(_)));
        self.progress.commits += usize::from(receipts.iter().any(is_commit));
        let mut error = "";
        if let Outcome::Failed(lines) = outcome {
            self.progress.calls_at_last_failure = self.progress.calls;
            error = lines;
        }
        if let Action::Run(command) = action {
            self.commands.push([command, error]);
        }
    }

    /// What a message says besides a brief. The brief is carried on if it is this chat's own.
    fn own_words(&mut self, message: &'a str, folder: Option<&str>) -> Cow<'a, str> {
        let (words, brief) = without_brief(message);
        let Some(brief) = brief else {
            return words;
        };
        // In mid-chat, the brief of another project is only being shown.
        let names_our_folder = folder.is_some_and(|folder| {
            message.contains(&format!(" {folder}.")) || message.contains(&format!(" {folder} "))
        });
        let has_begun = self.turn > 1 || self.progress.calls > 0;
        if names_our_folder || !has_begun {
            self.carry(brief);
        }
        words
    }

    /// What the user said in order to fetch a brief is no request, so the brief's own one stands.
    fn carry(&mut self, brief: CarriedBrief) {
        self.carried = brief;
        for said in self.said.iter_mut().filter(|said| said.is_users()) {
            said.occasion.kind = Saying::Nudge;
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
        let breaks_in = is_correction || (self.was_stopped && !is_resent);
        self.was_stopped = false;
        self.turn += 1;
        // Our own line that points at a brief is not quoted, but the replies to it are.
        if is_pointer(&words) {
            return;
        }
        let kind = if is_correction || is_answer || !asks_for_something(&words) {
            Saying::Nudge
        } else {
            Saying::Request
        };
        let occasion = Occasion {
            breaks_in,
            ..self.occasion(kind)
        };
        self.keep(Said {
            occasion,
            text: words,
        });
    }

    fn occasion(&self, kind: Saying) -> Occasion {
        Occasion {
            kind,
            citation: Citation::of_turn(self.turn),
            progress: self.progress,
            breaks_in: false,
            held_rule: false,
        }
    }

    fn say(&mut self, kind: Saying, text: &'a str) {
        self.keep(Said {
            occasion: self.occasion(kind),
            text: text.into(),
        });
    }

    fn keep(&mut self, said: Said<'a>) {
        if said.is_visible() {
            self.said.push(said);
            self.last_steps.clear();
        }
    }

    pub(super) fn ending(&self) -> Ending {
        let mut ending = Ending::default();
        for step in &self.last_steps {
            ending.was_interrupted = **step == Step::Interrupted;
            match step {
                Step::Limit(notice) => ending.limit = Some(notice.clone()),
                Step::Call(..) => ending.limit = None,
                _ => {}
            }
        }
        ending.last_call = self.last_steps.iter().rev().find_map(|step| match step {
            Step::Call(action, outcome) => Some((action.clone(), outcome.clone())),
            _ => None,
        });
        ending
    }

    /// Redacts the messages, and returns what has learned their secrets and those of the commands.
    pub(super) fn redact(&mut self) -> Redactor {
        let mut texts: Vec<&str> = self.said.iter().map(|said| &*said.text).collect();
        let skipped = self.commands.len().saturating_sub(MAX_STUDIED_COMMANDS);
        texts.extend(self.commands[skipped..].as_flattened());
        let redactor = Redactor::studying(&printable(&texts.join("\n\n")));
        for said in &mut self.said {
            said.text = redactor.redact(&printable(&said.text)).into();
        }
        redactor
    }
}
