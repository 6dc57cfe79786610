//! A transcript made ready for briefs: redacted, cut to a bounded size, grouped into exchanges, and
//! analysed.

use super::Section;
use super::carried::Bullets;
use super::item::Voice;
use super::runs::earlier_runs;
use super::steps::{Said, Saying, Steps, Work};
use super::values::assignment_in;
use crate::error::Error;
use crate::redact::Redactor;
use crate::retrieve::analysis::Analysis;
use crate::source::history::{History, Kind, Message};
use crate::source::transcript::Transcript;
use crate::source::work::WorkState;
use crate::text::script::Language;
use crate::text::sentences::sentences;

/// This much of a message's start is enough to tell what kind of message it is.
pub(super) const OPENING_BYTES: usize = 600;
// A chat's language is told from the first line of its newest requests, then of carried bullets.
const LANGUAGE_SAMPLES: usize = 100;
const LANGUAGE_SAMPLE_BULLETS: usize = 8;
const LANGUAGE_SAMPLE_CHARS: usize = 120;

/// A message of the user's, and what the assistant said until the next. Each message is given by
/// its place in the history.
#[derive(Debug)]
pub(super) struct Exchange {
    /// The number of the user's message, from 1.
    pub(super) turn: usize,
    pub(super) request: usize,
    /// The user stopped the assistant in order to say it.
    pub(super) breaks_in: bool,
    /// It was said while the assistant worked, and adjusts a request rather than replaces it.
    pub(super) steers: bool,
    pub(super) replies: Vec<usize>,
    /// How many tools the assistant called.
    pub(super) calls: usize,
}

/// A sentence, or a line of code, of one message.
#[derive(Debug, Clone)]
pub(super) struct Sentence<'a> {
    pub(super) text: &'a str,
    pub(super) segment: usize,
    /// Its number within the message, from 0.
    pub(super) place: usize,
    /// The number of its line within the message, from 0.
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
    pub(super) work: Vec<Work>,
    pub(super) state: WorkState,
    /// The turn in which each event of the transcript began.
    pub(super) event_turns: Vec<usize>,
    /// How much of `work` was done before the last message.
    pub(super) work_before_last_word: usize,
    /// The message that holds the last approved plan.
    pub(super) plan: Option<usize>,
    /// The message that sums up turns which the file no longer holds.
    pub(super) summary: Option<usize>,
    /// What an earlier brief said, if the chat was started with one.
    pub(super) carried: Bullets,
    /// How many exchanges had begun when the carried brief arrived.
    pub(super) carried_after: usize,
    pub(super) is_abridged: bool,
    pub(super) redactor: Redactor,
}

impl Chat {
    /// Fails if the user said nothing in the transcript.
    pub fn new(transcript: &Transcript) -> Result<Self, Error> {
        let mut steps = Steps::of(transcript);
        let is_abridged = steps.abridge() || transcript.is_abridged;
        let redactor = steps.redact();
        if !steps.carried.is_empty() {
            // The values of an earlier brief stand first, wherever it was pasted, so that they
            // replace nothing.
            steps.said.insert(0, recalled_values(&steps.carried));
        }
        let messages: Vec<Message> = steps.said.iter().map(Said::message).collect();
        let history = History::from_messages(&messages)?;

        let exchanges = exchanges_in(&steps);
        if exchanges.is_empty() && steps.carried.is_empty() {
            return Err(Error::NoRequest);
        }
        let carried_after = exchanges
            .iter()
            .filter(|exchange| exchange.turn <= steps.carried_after_turn)
            .count();
        Ok(Self {
            analysis: Analysis::new(history),
            language: language_of(&exchanges, &steps),
            title: transcript
                .title
                .as_deref()
                .map(|title| redactor.redact(title)),
            folder: transcript.folder.clone(),
            exchanges,
            turns: steps.said.iter().map(|said| said.turn).collect(),
            user_turns: steps.turn,
            state: WorkState::of(transcript, &earlier_runs(&steps.carried)),
            event_turns: steps.event_turns,
            work: steps.work,
            work_before_last_word: steps.work_before_last_word,
            plan: steps
                .said
                .iter()
                .rposition(|said| said.kind == Saying::Plan),
            summary: steps
                .said
                .iter()
                .position(|said| said.kind == Saying::Summary),
            carried: steps.carried,
            carried_after,
            is_abridged,
            redactor,
        })
    }

    /// The redacted messages, which a brief's quotations point into.
    pub fn analysis(&self) -> &Analysis {
        &self.analysis
    }

    /// The number of the user's message that a line belongs to or answers.
    pub fn turn_at(&self, segment: usize) -> usize {
        self.turns[self.message_at(segment)]
    }

    /// The message that holds a line. Each message is one turn of the history.
    pub(super) fn message_at(&self, segment: usize) -> usize {
        self.analysis.history.segments[segment].turn
    }

    pub(super) fn voice_of(&self, message: usize) -> Voice {
        if self.analysis.history.turns[message].is_human() {
            Voice::User
        } else {
            Voice::Assistant
        }
    }

    /// Whether no tool was used, so that what the assistant said is all the work that there is.
    pub(super) fn is_all_talk(&self) -> bool {
        self.exchanges.iter().all(|exchange| exchange.calls == 0)
    }

    /// The replies of the last so many exchanges, newest first.
    pub(super) fn latest_replies(&self, exchanges: usize) -> impl Iterator<Item = usize> {
        let latest = self.exchanges.iter().rev().take(exchanges);
        latest.flat_map(|exchange| exchange.replies.iter().rev().copied())
    }

    /// The bullets that an earlier brief had in one section.
    pub(super) fn carried_in(&self, section: Section) -> impl Iterator<Item = &str> {
        let bullets = self.carried.iter();
        bullets
            .filter(move |bullet| bullet.section == section)
            .map(|bullet| bullet.text.as_str())
    }

    pub(super) fn text_of(&self, message: usize) -> &str {
        let history = &self.analysis.history;
        history.body_of(&history.turns[message].segments)
    }

    /// As much of the user's message as is needed to tell what kind it is.
    pub(super) fn opening_of(&self, exchange: &Exchange) -> &str {
        let request = self.text_of(exchange.request);
        &request[..request.floor_char_boundary(OPENING_BYTES)]
    }

    /// What can be quoted of a message. Fences and rules of dashes cannot.
    pub(super) fn sentences_of(&self, message: usize) -> Vec<Sentence<'_>> {
        let history = &self.analysis.history;
        let segments = history.turns[message].segments.clone();
        let first_line = history.segments[segments.start].label.line;
        let mut found = Vec::new();
        for index in segments {
            let segment = &history.segments[index];
            let body = history.body(index);
            let says_something = match segment.kind {
                Kind::Fence => false,
                Kind::Code => true,
                _ => body.contains(char::is_alphanumeric),
            };
            if !says_something {
                continue;
            }
            let is_prose = segment.kind == Kind::Prose;
            let texts: Vec<&str> = if is_prose {
                sentences(body.trim_start_matches(['#', ' '])).collect()
            } else {
                vec![body]
            };
            for (number, text) in texts.into_iter().enumerate() {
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

/// A message that states the values of an earlier brief, so that they are replayed with the rest.
fn recalled_values(carried: &Bullets) -> Said<'static> {
    let values: Vec<&str> = carried
        .iter()
        .filter(|bullet| bullet.section == Section::Values)
        .filter_map(|bullet| assignment_in(&bullet.text))
        .filter(|assignment| !assignment.trim().is_empty())
        .collect();
    let text = if values.is_empty() {
        Said::NOTHING.to_owned()
    } else {
        values.join("\n")
    };
    Said {
        turn: 0,
        kind: Saying::Recalled,
        text: text.into(),
    }
}

fn exchanges_in(steps: &Steps<'_>) -> Vec<Exchange> {
    let mut exchanges: Vec<Exchange> = Vec::new();
    for (message, said) in steps.said.iter().enumerate() {
        match (said.kind, exchanges.last_mut()) {
            (Saying::Request { breaks_in, steers }, _) => exchanges.push(Exchange {
                turn: said.turn,
                request: message,
                breaks_in,
                steers,
                replies: Vec::new(),
                calls: steps.calls[said.turn],
            }),
            (Saying::Reply, Some(exchange)) => exchange.replies.push(message),
            _ => {}
        }
    }
    exchanges
}

/// Pasted logs and code are in English whatever the chat's language is, so only first lines count.
fn language_of(exchanges: &[Exchange], steps: &Steps<'_>) -> Language {
    let requests = exchanges
        .iter()
        .rev()
        .map(|exchange| &*steps.said[exchange.request].text);
    let bullets = steps.carried.iter().map(|bullet| bullet.text.as_str());
    let mut sample = String::new();
    for text in requests
        .chain(bullets.take(LANGUAGE_SAMPLE_BULLETS))
        .take(LANGUAGE_SAMPLES)
    {
        let first_line = text.lines().next().unwrap_or_default();
        sample.extend(first_line.chars().take(LANGUAGE_SAMPLE_CHARS));
    }
    Language::of(&sample)
}
