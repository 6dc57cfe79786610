//! What the assistant said that gives the user's words their meaning: its questions, its answers,
//! its diagnosis and its plan.

use rustc_hash::FxHashSet;

use super::Section;
use super::chat::{Chat, Exchange, Sentence};
use super::item::{Item, Part, Voice};
use super::user_message::{UserMessage, is_wordy};
use crate::read::intent::{
    Intent, concludes, diagnoses, is_narration, is_question, leans_on_question, substance,
};
use crate::text::terms::terms;

/// An answer is looked for among this many of a reply's first sentences.
const OPENING_SENTENCES: usize = 4;
/// A question is looked for among this many of a reply's last sentences.
const CLOSING_SENTENCES: usize = 2;
/// A longer sentence of a reply costs more than it is likely to tell.
const MAX_REPLY_CHARS: usize = 260;
/// The worth of each further sentence of a reply. They are barely worth taking.
const REST_OF_REPLY_WORTHS: [f32; OPENING_SENTENCES] = [1.9, 1.8, 1.7, 1.6];
/// The answers to this many of the user's last messages are worth more.
const RECENT_TURNS: usize = 3;
/// A diagnosis from further back is of a fault that is past.
const DIAGNOSED_EXCHANGES: usize = 8;
const MAX_DIAGNOSED_REPLIES: usize = 100;
/// This many sentences of a plan or a summary are offered, and the first few are essential.
const OUTLINE_SENTENCES: usize = 8;
const ESSENTIAL_OUTLINE_SENTENCES: usize = 2;

impl Chat {
    /// Adds the assistant's closing question, if the message at `place` is an answer to it.
    pub(super) fn add_question_before(
        &self,
        place: usize,
        section: Section,
        message: &mut UserMessage,
    ) {
        let Some(question) = self.question_before(place) else {
            return;
        };
        let worth = (message.parts[message.best].worth * 0.95).max(3.6);
        message.parts.push(Part {
            is_essential: section == Section::LastRequest,
            needs: Some(message.best),
            ..Part::quoting(Voice::Asked, &question, worth)
        });
    }

    fn question_before(&self, place: usize) -> Option<Sentence<'_>> {
        let before = self.exchanges[..place].last()?;
        if !leans_on_question(self.opening_of(&self.exchanges[place])) {
            return None;
        }
        let sentences = self.sentences_of(*before.replies.last()?);
        let question = sentences
            .into_iter()
            .rev()
            .take(CLOSING_SENTENCES)
            .find(|sentence| {
                is_question(sentence.text) || sentence.text.starts_with("If you want")
            })?;
        let is_worth_quoting =
            substance(question.text) >= 2 && question.text.len() <= MAX_REPLY_CHARS;
        is_worth_quoting.then_some(question)
    }

    /// Adds the sentence that best gives the upshot of the assistant's reply.
    pub(super) fn add_answer(&self, exchange: &Exchange, message: &mut UserMessage) {
        let Some((answer, score)) = self.best_answer(exchange) else {
            return;
        };
        let mut worth = match message.intent {
            // A question means little without its answer.
            Intent::Question | Intent::Proposal => {
                message.parts[message.best].worth * 0.6 + 0.5 * score
            }
            Intent::Filler => 2.2 + score,
            _ => 1.8 + 0.7 * score,
        };
        if exchange.turn + RECENT_TURNS > self.user_turns {
            worth += 1.5;
        }
        message.parts.push(Part {
            needs: Some(message.best),
            ..Part::quoting(Voice::Assistant, &answer, worth)
        });
    }

    /// The best of the opening sentences of the first and the last reply, with its score. A
    /// sentence scores for sharing the request's words, for concluding, and for coming early.
    fn best_answer(&self, exchange: &Exchange) -> Option<(Sentence<'_>, f32)> {
        let replies = [*exchange.replies.first()?, *exchange.replies.last()?];
        let asked: FxHashSet<String> = terms(self.opening_of(exchange)).into_iter().collect();
        let mut best = None;
        let mut best_score = f32::MIN_POSITIVE;
        for reply in replies {
            let opening = self.sentences_of(reply).into_iter().take(OPENING_SENTENCES);
            for sentence in opening.filter(is_upshot) {
                let words = terms(sentence.text);
                let shared = words.iter().filter(|term| asked.contains(*term)).count();
                let score = 0.5 * shared.min(3) as f32 + 1.5 * f32::from(concludes(sentence.text))
                    - 0.4 * sentence.place as f32;
                if score >= best_score {
                    best_score = score;
                    best = Some((sentence, score));
                }
            }
        }
        best
    }

    /// Adds how the last reply goes on after its answer, for whatever room is left at the end.
    pub(super) fn add_rest_of_reply(&self, exchange: &Exchange, message: &mut UserMessage) {
        let Some(&reply) = exchange.replies.last() else {
            return;
        };
        let answer = message
            .parts
            .iter()
            .find(|part| part.voice == Voice::Assistant);
        let after_answer = answer.map_or(0, |answer| answer.place + 1);
        let sentences = self.sentences_of(reply).into_iter().skip(after_answer);
        for (worth, sentence) in REST_OF_REPLY_WORTHS
            .into_iter()
            .zip(sentences.filter(is_upshot))
        {
            message.parts.push(Part {
                needs: Some(message.best),
                ..Part::quoting(Voice::Assistant, &sentence, worth)
            });
        }
    }

    /// The assistant's latest word on what is wrong or how to cure it. Earlier ones are often
    /// mistaken.
    pub(super) fn diagnosis_item(&self) -> Option<Item> {
        for reply in self
            .latest_replies(DIAGNOSED_EXCHANGES)
            .take(MAX_DIAGNOSED_REPLIES)
        {
            for sentence in self.sentences_of(reply) {
                if is_upshot(&sentence) && substance(sentence.text) >= 6 && diagnoses(sentence.text)
                {
                    let part = Part::quoting(Voice::Assistant, &sentence, 7.0);
                    return Some(Item::new(
                        Section::Decisions,
                        Some(self.turns[reply]),
                        vec![part],
                    ));
                }
            }
        }
        None
    }

    /// The first words of the last plan that the user approved.
    pub(super) fn plan_item(&self) -> Option<Item> {
        let lead = self.language.pick("Approved plan: ", "已批准的计划：");
        Some(self.outline(self.plan?, 0, lead))
    }

    /// The first words of a summary that stands for turns which are gone.
    pub(super) fn summary_item(&self) -> Option<Item> {
        let lead = self
            .language
            .pick("Summary of earlier turns: ", "更早对话的摘要：");
        // Its first line is the client's own introduction.
        Some(self.outline(self.summary?, 1, lead))
    }

    fn outline(&self, message: usize, first_line: usize, lead: &str) -> Item {
        let sentences = self.sentences_of(message);
        let telling = sentences
            .iter()
            .filter(|sentence| sentence.line >= first_line && is_wordy(sentence))
            .filter(|sentence| substance(sentence.text) >= 3 && !is_narration(sentence.text));
        let mut parts = Vec::new();
        for (number, sentence) in telling.take(OUTLINE_SENTENCES).enumerate() {
            parts.push(Part {
                is_essential: number < ESSENTIAL_OUTLINE_SENTENCES,
                ..Part::quoting(Voice::Plain, sentence, 5.0 / (1.0 + number as f32 * 0.6))
            });
        }
        Item {
            lead: lead.to_owned(),
            ..Item::new(Section::Goal, Some(self.turns[message]), parts)
        }
    }
}

/// Whether a sentence of a reply is a short, whole statement that can stand alone.
fn is_upshot(sentence: &Sentence<'_>) -> bool {
    let text = sentence.text;
    let is_short = text.chars().nth(MAX_REPLY_CHARS).is_none();
    let is_finished = text
        .trim_end_matches(['*', ')', '"'])
        .ends_with(['.', '!', '。', '！']);
    sentence.is_prose
        && !sentence.is_heading
        && is_finished
        && is_short
        && substance(text) >= 4
        && !is_narration(text)
        && !is_question(text)
}
