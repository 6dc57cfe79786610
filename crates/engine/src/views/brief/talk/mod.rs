//! A transcript made ready for briefs: cut to a bounded size, redacted, and split into sentences.

mod bounds;
pub(crate) mod carried;
mod opening;
pub(crate) mod pointer;
pub(crate) mod retelling;
pub(crate) mod said;
pub(crate) mod sentences;
pub(crate) mod steps;
pub(crate) mod vocabulary;

use std::ops::Range;

use super::page::citation::Citation;
use crate::error::Error;
use crate::parallel::side_by_side;
use crate::redact::Redactor;
use crate::retrieve::analysis::Analysis;
use crate::source::history::History;
use crate::source::transcript::{Todo, Transcript};
use crate::source::work::WorkState;
use crate::text::script::Language;
use crate::text::terminal::printable;
use carried::CarriedBrief;
use said::{Occasion, Progress, Said, Saying};
use sentences::{Sentence, sentences_of};
use steps::{Ending, Steps};
use vocabulary::Vocabulary;

// A chat's language is told from the first line of the user's newest messages.
const LANGUAGE_SAMPLES: usize = 100;
const LANGUAGE_SAMPLE_CHARS: usize = 120;
/// A message of more characters and more lines than this is mostly pasted.
const MAX_TYPED_CHARS: usize = 1000;
const MAX_TYPED_LINES: usize = 8;

/// One message. Its place among the messages is also its place among the history's turns.
#[derive(Debug)]
pub(crate) struct Message {
    pub(crate) occasion: Occasion,
    /// Its places among the chat's sentences.
    pub(crate) sentences: Range<usize>,
    /// It is too long to have been typed.
    pub(crate) is_pasted: bool,
}

impl Message {
    pub(crate) fn kind(&self) -> Saying {
        self.occasion.kind
    }
}

/// Everything that a transcript says and shows.
#[derive(Debug)]
pub(crate) struct Talk {
    pub(crate) analysis: Analysis,
    pub(crate) messages: Vec<Message>,
    pub(crate) sentences: Vec<Sentence>,
    pub(crate) vocabulary: Vocabulary,
    pub(crate) language: Language,
    pub(crate) title: Option<String>,
    pub(crate) folder: Option<String>,
    pub(crate) user_turns: usize,
    /// All the work that the session did.
    pub(crate) progress: Progress,
    pub(crate) work: WorkState,
    /// The assistant's newest to-do list.
    pub(crate) todos: Option<Vec<Todo>>,
    pub(crate) ending: Ending,
    pub(crate) carried: CarriedBrief,
    pub(crate) is_abridged: bool,
    pub(crate) redactor: Redactor,
    /// The turn in which each event of the transcript began.
    event_turns: Vec<usize>,
}

impl Talk {
    /// Fails if the user said nothing in the transcript.
    pub(crate) fn new(transcript: &Transcript) -> Result<Self, Error> {
        let mut steps = Steps::of(transcript);
        let is_abridged = bounds::abridge(&mut steps.said) || transcript.is_abridged;
        // Replaying the calls takes about as long as redacting the messages.
        let carried = std::mem::take(&mut steps.carried);
        let (redactor, work) = side_by_side(
            || steps.redact(),
            || WorkState::of(transcript, &carried.runs()),
        );
        let carried = carried.redacted(&redactor);
        steps.said.retain(Said::is_visible);
        let texts: Vec<_> = steps.said.iter().map(Said::message).collect();
        let history = History::from_messages(&texts)?;
        if steps.turn == 0 && carried.bullets.is_empty() {
            return Err(Error::NoRequest);
        }
        let (analysis, (messages, sentences, vocabulary)) =
            Analysis::together_with(history, |history| {
                let (messages, sentences) = split_into_sentences(&steps.said, history);
                let vocabulary = vocabulary_of(&sentences, history);
                (messages, sentences, vocabulary)
            });
        let title = transcript.title.as_deref();
        Ok(Self {
            vocabulary,
            analysis,
            messages,
            sentences,
            language: language_of(&steps.said),
            title: title.map(|title| redactor.redact(&printable(title))),
            folder: transcript.folder.clone(),
            user_turns: steps.turn,
            progress: steps.progress,
            work,
            todos: steps.todos.map(<[Todo]>::to_vec),
            ending: steps.ending(),
            carried,
            is_abridged,
            redactor,
            event_turns: steps.event_turns,
        })
    }

    pub(crate) fn text_of(&self, sentence: usize) -> &str {
        &self.analysis.history.text()[self.sentences[sentence].span.clone()]
    }

    /// All that a message says.
    pub(crate) fn words_of(&self, message: usize) -> &str {
        let history = &self.analysis.history;
        history.body_of(&history.turns[message].segments)
    }

    pub(crate) fn message_of(&self, sentence: usize) -> &Message {
        &self.messages[self.sentences[sentence].message]
    }

    /// The sentences that quote a line of the analysis.
    pub(crate) fn sentences_at(&self, segment: usize) -> Range<usize> {
        let sentences = &self.sentences;
        let start = sentences.partition_point(|sentence| sentence.segments.end <= segment);
        let end = sentences.partition_point(|sentence| sentence.segments.start <= segment);
        start..end
    }

    /// How a brief cites a line of the analysis.
    pub(crate) fn citation_at(&self, segment: usize) -> Citation {
        let message = self.analysis.history.segments[segment].turn;
        self.messages[message].occasion.citation
    }

    /// How a brief cites an event of the transcript, or with no event, the brief before it.
    pub(crate) fn citation_of_event(&self, event: Option<usize>) -> Citation {
        Citation::of_turn(event.map_or(0, |event| self.event_turns[event]))
    }

    /// The user's newest message that has something to quote.
    pub(crate) fn last_users_message(&self) -> Option<usize> {
        let mut messages = self.messages.iter();
        messages.rposition(|message| message.kind().is_users() && !message.sentences.is_empty())
    }

    /// The request that is being worked on. "Go on", like a word put in while the assistant works,
    /// is about whatever was asked before it.
    pub(crate) fn request_in_hand(&self) -> Option<usize> {
        let mut messages = self.messages.iter();
        messages
            .rposition(|message| message.kind() == Saying::Request && !message.sentences.is_empty())
            .or(self.last_users_message())
    }

    /// Whether the user typed a sentence. People type before and after what they paste.
    pub(crate) fn is_typed(&self, sentence: usize) -> bool {
        let message = self.message_of(sentence);
        let line = self.sentences[sentence].line;
        let is_at_edge = [message.sentences.start, message.sentences.end - 1]
            .iter()
            .any(|&edge| self.sentences[edge].line == line);
        message.kind().is_users() && (!message.is_pasted || is_at_edge)
    }
}

fn split_into_sentences(said: &[Said<'_>], history: &History) -> (Vec<Message>, Vec<Sentence>) {
    let mut messages = Vec::new();
    let mut sentences = Vec::new();
    for (place, Said { occasion, text }) in said.iter().enumerate() {
        let start = sentences.len();
        if occasion.kind != Saying::Recalled {
            sentences.extend(sentences_of(history, place));
        }
        messages.push(Message {
            occasion: *occasion,
            sentences: start..sentences.len(),
            is_pasted: text.chars().nth(MAX_TYPED_CHARS).is_some()
                && text.lines().nth(MAX_TYPED_LINES).is_some(),
        });
    }
    (messages, sentences)
}

fn vocabulary_of(sentences: &[Sentence], history: &History) -> Vocabulary {
    let texts: Vec<&str> = sentences
        .iter()
        .map(|sentence| &history.text()[sentence.span.clone()])
        .collect();
    Vocabulary::new(&texts)
}

/// Pasted logs and code are in English whatever the chat's language is, so only first lines count.
fn language_of(said: &[Said<'_>]) -> Language {
    let mut sample = String::new();
    for said in said
        .iter()
        .rev()
        .filter(|said| said.is_users())
        .take(LANGUAGE_SAMPLES)
    {
        let first_line = said.text.lines().next().unwrap_or_default();
        sample.extend(first_line.chars().take(LANGUAGE_SAMPLE_CHARS));
    }
    Language::of(&sample)
}
