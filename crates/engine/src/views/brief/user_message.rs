//! Weighs the sentences of one message of the user's, telling what was typed from what was pasted.

use super::chat::{Chat, Exchange, Sentence};
use super::item::{Part, Voice};
use crate::read::intent::{Intent, complains, intent_of, is_general, is_question};
use crate::read::rules::{Force, force_of};
use crate::source::output::looks_like_error;

/// A message of more characters and more lines than this is mostly pasted.
const MAX_TYPED_CHARS: usize = 1000;
const MAX_TYPED_LINES: usize = 8;
/// A message with this many lines that are not words holds a log or some code.
const MIN_LOG_LINES: usize = 2;
/// These signs, and digits, are at most one in every so many characters of ordinary words.
const ODD_SIGNS: &str = "{}[]<>=|\\$;@#│─━╭╰┌└·";
const CHARS_PER_ODD_SIGN: usize = 6;

/// A user's message, sentence by sentence.
pub(super) struct UserMessage {
    pub(super) parts: Vec<Part>,
    /// The place of the weightiest sentence.
    pub(super) best: usize,
    /// What that sentence does.
    pub(super) intent: Intent,
}

/// Whether a line reads as words, rather than as code, a log or a drawing.
pub(super) fn is_wordy(sentence: &Sentence<'_>) -> bool {
    let text = sentence.text;
    let odd_signs = text
        .chars()
        .filter(|&c| ODD_SIGNS.contains(c) || c.is_ascii_digit())
        .count();
    sentence.is_prose
        && odd_signs * CHARS_PER_ODD_SIGN <= text.chars().count()
        && !text.ends_with([';', '{'])
        && !text.starts_with(['>', '$'])
}

impl Chat {
    pub(super) fn read_user_message(&self, exchange: &Exchange) -> UserMessage {
        let sentences = self.sentences_of(exchange.request);
        let last_line = sentences.last().map_or(0, |last| last.line);
        let text = self.text_of(exchange.request);
        let unwordy_lines = sentences.iter().filter(|sentence| !is_wordy(sentence));
        let mut weigher = Weigher {
            exchange,
            last_line,
            is_paste: last_line >= MAX_TYPED_LINES && text.chars().nth(MAX_TYPED_CHARS).is_some(),
            has_log: unwordy_lines.count() >= MIN_LOG_LINES,
            is_complaint: complains(self.opening_of(exchange)),
            has_seen_error: false,
        };

        let mut message = UserMessage {
            parts: Vec::new(),
            best: 0,
            intent: Intent::Filler,
        };
        let mut best_worth = 0.0;
        for sentence in &sentences {
            let (intent, part) = weigher.weigh(sentence);
            if part.worth > best_worth {
                best_worth = part.worth;
                message.best = message.parts.len();
                message.intent = intent;
            }
            message.parts.push(part);
        }
        weigher.tie_together(&mut message, best_worth);
        message
    }
}

/// What is known of a whole message while its sentences are weighed in order.
struct Weigher<'a> {
    exchange: &'a Exchange,
    last_line: usize,
    is_paste: bool,
    has_log: bool,
    is_complaint: bool,
    has_seen_error: bool,
}

impl Weigher<'_> {
    fn is_all_typed(&self) -> bool {
        !self.is_paste && !self.has_log
    }

    /// People type before and after what they paste.
    fn is_typed(&self, sentence: &Sentence<'_>) -> bool {
        self.is_all_typed()
            || sentence.line == 0
            || (sentence.line == self.last_line && !self.is_paste)
    }

    /// Whether the sentence is an error that a program printed.
    fn is_error(&self, sentence: &Sentence<'_>) -> bool {
        let text = sentence.text;
        let starts_like_error = text.starts_with(['E', 'e', 'f', 'F']) && text.contains(": ");
        let may_be_output = !self.is_typed(sentence) || starts_like_error;
        // A pasted document that holds no log may well speak of errors.
        let is_in_document = self.is_paste && !self.has_log;
        may_be_output && !is_in_document && looks_like_error(text)
    }

    /// What a sentence does, and the part that quotes it.
    fn weigh(&mut self, sentence: &Sentence<'_>) -> (Intent, Part) {
        let text = sentence.text;
        let is_typed = self.is_typed(sentence);
        let is_error = self.is_error(sentence);
        let (mut intent, mut worth) = if is_error && !self.has_seen_error {
            (Intent::Statement, if self.is_paste { 3.0 } else { 7.0 })
        } else if is_wordy(sentence) || (sentence.line == 0 && sentence.is_prose) {
            intent_of(text)
        } else {
            (Intent::Filler, if self.is_all_typed() { 3.0 } else { 0.0 })
        };
        self.has_seen_error |= is_error;

        let force = force_of(text);
        let is_standing_rule = force == Some(Force::Standing) && is_wordy(sentence);
        if !is_typed && !is_error && !is_standing_rule {
            intent = intent.min(Intent::Statement);
            worth *= if self.is_paste { 0.3 } else { 0.45 };
        }
        // "It doesn't work, I don't want that gap" is about one fault, and lapses with it.
        if self.is_complaint && intent >= Intent::Correction && force.is_none() && !is_general(text)
        {
            let was_worked_on = self.exchange.calls > 0;
            intent = if was_worked_on {
                Intent::Statement
            } else {
                Intent::Request
            };
            worth = 6.0;
        }
        if self.exchange.breaks_in && is_typed && intent > Intent::Filler && !is_question(text) {
            intent = intent.max(Intent::Correction);
            worth = worth.max(6.5);
        }
        let part = Part {
            is_essential: is_standing_rule || (intent == Intent::Rule && !self.is_paste),
            ..Part::quoting(Voice::User, sentence, worth)
        };
        (intent, part)
    }

    /// Makes the other sentences depend on the message's point, or on the line that opens a paste.
    fn tie_together(&self, message: &mut UserMessage, best_worth: f32) {
        if self.is_all_typed() {
            // The rest of a message gives its point a subject and a reason.
            for part in message.parts.iter_mut().filter(|part| part.worth > 0.0) {
                part.worth += 0.3 * (best_worth - part.worth);
            }
        }
        if self.is_paste
            && let Some(opening) = message.parts.first_mut()
        {
            // "Review comments:" comes with whichever of them is kept, and never alone.
            if opening.text.ends_with([':', '：']) {
                opening.worth = 0.0;
            } else {
                opening.worth = opening.worth.max(4.6);
            }
        }
        let anchor = if self.is_paste { 0 } else { message.best };
        for (index, part) in message.parts.iter_mut().enumerate() {
            if index != anchor && index != message.best && !part.is_essential {
                part.needs = Some(anchor);
            }
        }
    }
}
