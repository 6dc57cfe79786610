//! What the user wanted: the last request, the goal, and the rules and decisions in between.

use rustc_hash::FxHashSet;

use super::chat::{Chat, Exchange, Sentence};
use super::page::{Item, MIN_WORTH, Part, Voice};
use super::{Section, output};
use crate::read::intent::{
    Intent, complains, concludes, diagnoses, intent_of, is_general, is_narration, is_question,
    leans_on_question, substance,
};
use crate::read::rules::{Force, force_of};
use crate::text::terms::terms;

/// A message of more characters and lines than this is mostly pasted.
const TYPED_CHARS: usize = 1000;
const TYPED_LINES: usize = 8;
/// An answer is looked for among this many of a reply's first sentences.
const OPENING_SENTENCES: usize = 4;
const MAX_REPLY_CHARS: usize = 260;
/// In a chat this short, no message is too slight to keep.
const FEW_EXCHANGES: usize = 10;
/// A diagnosis from further back is of a fault that is past.
const DIAGNOSED_EXCHANGES: usize = 8;
const MAX_DIAGNOSED_REPLIES: usize = 100;
/// Of older exchanges, only the user's words are offered.
const EXCHANGES_WITH_REPLIES: usize = 150;

pub(super) fn quoted(voice: Voice, sentence: &Sentence<'_>, worth: f32) -> Part {
    Part {
        place: sentence.place,
        starts_line: sentence.starts_line,
        segment: Some(sentence.segment),
        ..Part::new(voice, sentence.text, worth)
    }
}

/// Whether a line reads as words, rather than as code, a log or a drawing.
pub(super) fn is_wordy(sentence: &Sentence<'_>) -> bool {
    let text = sentence.text;
    let odd = text
        .chars()
        .filter(|c| "{}[]<>=|\\$;@#│─━╭╰┌└·".contains(*c) || c.is_ascii_digit())
        .count();
    sentence.is_prose
        && odd * 6 <= text.chars().count()
        && !text.ends_with([';', '{'])
        && !text.starts_with(['>', '$'])
}

/// A user's message, sentence by sentence.
struct Reading {
    parts: Vec<Part>,
    /// The weightiest sentence, and what it does.
    best: usize,
    intent: Intent,
}

impl Chat {
    pub(super) fn request_items(&self) -> Vec<Item> {
        let has_substance =
            |exchange: &Exchange| substance(start(self.text_of(exchange.request))) >= 2;
        let new = &self.exchanges[self.carried_after..];
        // "Go on", like a word put in while the assistant works, is about whatever was asked before it.
        let in_hand = new
            .iter()
            .rfind(|exchange| has_substance(exchange) && !exchange.steers)
            .map(|exchange| exchange.turn);
        let last = self.exchanges.last().map(|exchange| exchange.turn);
        let has_carried_goal = self
            .carried
            .iter()
            .any(|(section, _)| *section == Section::Goal);
        let opening = self
            .exchanges
            .iter()
            .find(|exchange| has_substance(exchange));
        let opening = opening.filter(|opening| {
            !has_carried_goal || new.first().is_none_or(|first| opening.turn < first.turn)
        });
        // Chats drift, and the request that took the most work is then more the goal than the first.
        let is_told_in_full =
            |exchange: &&Exchange| substance(start(self.text_of(exchange.request))) >= 6;
        let main = self
            .exchanges
            .iter()
            .filter(is_told_in_full)
            .max_by_key(|exchange| exchange.calls);
        let main = main
            .filter(|main| opening.is_some_and(|opening| main.calls > 2 * opening.calls.max(5)));

        let mut items = self.carried_items(in_hand.is_none());
        items.extend(self.preamble.map(|summary| self.outline(summary, 1)));
        let is_all_talk = self.is_all_talk();
        for (index, exchange) in self.exchanges.iter().enumerate() {
            let Reading {
                mut parts,
                best,
                intent,
            } = self.read(exchange);
            if parts.is_empty() {
                continue;
            }
            let is_goal = [opening, main]
                .iter()
                .flatten()
                .any(|goal| goal.turn == exchange.turn);
            let section = match intent {
                _ if [last, in_hand].contains(&Some(exchange.turn)) => Section::LastRequest,
                _ if is_goal => Section::Goal,
                Intent::Rule | Intent::Correction => Section::Rules,
                Intent::Decision | Intent::Request | Intent::Filler => Section::Decisions,
                Intent::Proposal | Intent::Statement | Intent::Question => Section::Discussion,
            };
            match section {
                Section::LastRequest => {
                    make_essential(&mut parts, 6.0);
                    // Pasted code and logs come last, but they come if there is room.
                    parts
                        .iter_mut()
                        .for_each(|part| part.worth = part.worth.max(MIN_WORTH));
                }
                Section::Goal => make_essential(&mut parts, 3.5),
                _ => {
                    let recency = 0.85 + 0.35 * (index as f32 + 1.0) / self.exchanges.len() as f32;
                    let is_fresh = index + 4 >= self.exchanges.len();
                    parts
                        .iter_mut()
                        .for_each(|part| part.worth *= recency + if is_fresh { 0.2 } else { 0.0 });
                }
            }
            if index + EXCHANGES_WITH_REPLIES >= self.exchanges.len() {
                let worth = parts[best].worth;
                let asked = index
                    .checked_sub(1)
                    .and_then(|before| self.question_before(&self.exchanges[before], exchange));
                let asked = asked.map(|question| Part {
                    is_essential: section == Section::LastRequest,
                    ..quoted(Voice::Asked, &question, (worth * 0.95).max(3.6))
                });
                let answer = (Some(exchange.turn) != last)
                    .then(|| self.answer(exchange, intent, worth))
                    .flatten();
                parts.extend(asked.into_iter().chain(answer).map(|part| Part {
                    needs: Some(best),
                    ..part
                }));
            }
            // A passing remark, or a question without its answer, tells the next assistant nothing.
            let is_answered = parts.iter().any(|part| {
                part.voice == Voice::Assistant
                    || section != Section::Discussion && part.voice == Voice::Asked
            });
            let words: usize = parts
                .iter()
                .filter(|part| part.voice == Voice::User && part.worth > 0.0)
                .map(|part| substance(&part.text))
                .sum();
            let is_idle = match section {
                Section::Discussion => {
                    words < if is_answered { 3 } else { 5 }
                        || (intent == Intent::Question && !is_answered)
                }
                Section::Decisions => words < 2 && !is_answered,
                _ => false,
            };
            if section == Section::Discussion {
                parts
                    .iter_mut()
                    .for_each(|part| part.worth *= 0.7 + 0.03 * words.min(10) as f32);
                if intent == Intent::Question && is_answered {
                    parts[best].needs = Some(parts.len() - 1);
                }
            }
            if is_all_talk && Some(exchange.turn) != last {
                parts[best].worth = parts[best].worth.max(2.0);
                self.add_rest_of_reply(exchange, best, &mut parts);
            }
            if !is_idle || self.exchanges.len() <= FEW_EXCHANGES {
                // When the rules do not all fit, those worded to last come before the newest.
                let lasts = |part: &Part| {
                    part.is_essential && (force_of(&part.text).is_some() || is_general(&part.text))
                };
                let seniority = if section == Section::Rules && parts.iter().any(lasts) {
                    self.user_turns
                } else {
                    0
                };
                items.push(Item {
                    urgency: exchange.turn + seniority,
                    ..Item::new(section, Some(exchange.turn), parts)
                });
            }
        }
        items.extend(self.plan.map(|plan| self.outline(plan, 0)));
        items.extend(self.diagnoses());
        items.sort_by_key(|item| item.turn);
        items
    }

    /// No tool was used, so what the assistant said is all the work that there is.
    pub(super) fn is_all_talk(&self) -> bool {
        self.exchanges.iter().all(|exchange| exchange.calls == 0)
    }

    /// Offers the opening of the reply, for whatever room is left at the end.
    fn add_rest_of_reply(&self, exchange: &Exchange, request: usize, parts: &mut Vec<Part>) {
        let Some(&reply) = exchange.replies.last() else {
            return;
        };
        let answer = parts.iter().position(|part| part.voice == Voice::Assistant);
        let after = answer.map_or(0, |answer| parts[answer].place + 1);
        let sentences = self.sentences_of(reply);
        let rest = sentences
            .iter()
            .skip(after)
            .filter(|sentence| is_upshot(sentence))
            .take(OPENING_SENTENCES);
        parts.extend(
            rest.zip([1.9, 1.8, 1.7, 1.6])
                .map(|(sentence, worth)| Part {
                    needs: Some(request),
                    ..quoted(Voice::Assistant, sentence, worth)
                }),
        );
    }

    /// The assistant's latest word on what is wrong or how to cure it. Earlier ones are often mistaken.
    fn diagnoses(&self) -> impl Iterator<Item = Item> {
        let recent = self
            .exchanges
            .iter()
            .rev()
            .take(DIAGNOSED_EXCHANGES)
            .flat_map(|exchange| exchange.replies.iter().rev());
        let found = recent.take(MAX_DIAGNOSED_REPLIES).filter_map(|&reply| {
            let sentence = self.sentences_of(reply).into_iter().find(|sentence| {
                is_upshot(sentence) && substance(sentence.text) >= 6 && diagnoses(sentence.text)
            })?;
            Some(Item::new(
                Section::Decisions,
                Some(self.turns[reply]),
                vec![quoted(Voice::Assistant, &sentence, 7.0)],
            ))
        });
        found.take(1)
    }

    fn read(&self, exchange: &Exchange) -> Reading {
        let sentences = self.sentences_of(exchange.request);
        let last_line = sentences.last().map_or(0, |last| last.line);
        let is_paste = last_line >= TYPED_LINES
            && self
                .text_of(exchange.request)
                .chars()
                .nth(TYPED_CHARS)
                .is_some();
        let has_log = sentences
            .iter()
            .filter(|sentence| !is_wordy(sentence))
            .count()
            >= 2;
        let mut reading = Reading {
            parts: Vec::new(),
            best: 0,
            intent: Intent::Filler,
        };
        let is_complaint = complains(start(self.text_of(exchange.request)));
        let (mut errors, mut best_worth) = (0, 0.0);
        for sentence in &sentences {
            // People type before and after what they paste.
            let is_own = !(is_paste || has_log)
                || sentence.line == 0
                || (sentence.line == last_line && !is_paste);
            let is_error = !is_own
                || sentence.text.starts_with(['E', 'e', 'f', 'F']) && sentence.text.contains(": ");
            let is_error =
                is_error && (has_log || !is_paste) && output::looks_like_error(sentence.text);
            let (mut intent, mut worth) = match () {
                () if is_error && errors == 0 => {
                    (Intent::Statement, if is_paste { 3.0 } else { 7.0 })
                }
                () if is_wordy(sentence) || (sentence.line == 0 && sentence.is_prose) => {
                    intent_of(sentence.text)
                }
                () => (Intent::Filler, if is_paste || has_log { 0.0 } else { 3.0 }),
            };
            errors += usize::from(is_error);
            let is_standing =
                force_of(sentence.text) == Some(Force::Standing) && is_wordy(sentence);
            if !is_own && !is_error && !is_standing {
                (intent, worth) = (
                    intent.min(Intent::Statement),
                    worth * if is_paste { 0.3 } else { 0.45 },
                );
            }
            // "It doesn't work, I don't want that gap" is about one fault, and lapses with it.
            if is_complaint
                && intent >= Intent::Correction
                && force_of(sentence.text).is_none()
                && !is_general(sentence.text)
            {
                (intent, worth) = (
                    if exchange.calls > 0 {
                        Intent::Statement
                    } else {
                        Intent::Request
                    },
                    6.0,
                );
            }
            if exchange.breaks_in
                && is_own
                && intent > Intent::Filler
                && !is_question(sentence.text)
            {
                (intent, worth) = (intent.max(Intent::Correction), worth.max(6.5));
            }
            if worth > best_worth {
                (best_worth, reading.best, reading.intent) = (worth, reading.parts.len(), intent);
            }
            let is_essential = is_standing || (intent == Intent::Rule && !is_paste);
            reading.parts.push(Part {
                is_essential,
                ..quoted(Voice::User, sentence, worth)
            });
        }
        // The rest of a message gives its point a subject and a reason.
        for part in reading
            .parts
            .iter_mut()
            .filter(|part| part.worth > 0.0 && !is_paste && !has_log)
        {
            part.worth += 0.3 * (best_worth - part.worth);
        }
        if let Some(opening) = reading.parts.first_mut().filter(|_| is_paste) {
            // "Review comments:" comes with whichever of them is kept, and never alone.
            opening.worth = if opening.text.ends_with([':', '：']) {
                0.0
            } else {
                opening.worth.max(4.6)
            };
        }
        let best = reading.best;
        for (index, part) in reading.parts.iter_mut().enumerate() {
            part.needs =
                (index != best && !part.is_essential).then_some(if is_paste { 0 } else { best });
            part.needs = part.needs.filter(|&needed| needed != index);
        }
        reading
    }

    /// The assistant's closing question, if the user's message is an answer to it.
    fn question_before(&self, before: &Exchange, exchange: &Exchange) -> Option<Sentence<'_>> {
        if !leans_on_question(start(self.text_of(exchange.request))) {
            return None;
        }
        let sentences = self.sentences_of(*before.replies.last()?);
        let offers = |sentence: &Sentence| {
            is_question(sentence.text) || sentence.text.starts_with("If you want")
        };
        let closing = sentences.into_iter().rev().take(2).find(offers);
        closing.filter(|question| {
            substance(question.text) >= 2 && question.text.len() <= MAX_REPLY_CHARS
        })
    }

    /// The sentence that best gives the upshot of the assistant's first or last reply.
    fn answer(&self, exchange: &Exchange, intent: Intent, request_worth: f32) -> Option<Part> {
        let asked: FxHashSet<String> = terms(start(self.text_of(exchange.request)))
            .into_iter()
            .collect();
        let ends = [exchange.replies.first()?, exchange.replies.last()?];
        let openings = ends
            .into_iter()
            .flat_map(|&reply| self.sentences_of(reply).into_iter().take(OPENING_SENTENCES));
        let scored = openings.filter(is_upshot).map(|sentence| {
            let shared = terms(sentence.text)
                .iter()
                .filter(|term| asked.contains(*term))
                .count()
                .min(3);
            let score = 0.5 * shared as f32 + 1.5 * f32::from(concludes(sentence.text))
                - 0.4 * sentence.place as f32;
            (score, sentence)
        });
        let (score, sentence) = scored
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .filter(|(score, _)| *score > 0.0)?;
        let worth = match intent {
            // A question means little without its answer.
            Intent::Question | Intent::Proposal => request_worth * 0.6 + 0.5 * score,
            Intent::Filler => 2.2 + score,
            _ => 1.8 + 0.7 * score,
        };
        Some(quoted(
            Voice::Assistant,
            &sentence,
            worth + 1.5 * f32::from(exchange.turn + 3 > self.user_turns),
        ))
    }

    /// The first words of an approved plan, or of a summary that stands for turns which are gone.
    fn outline(&self, message: usize, skipped_lines: usize) -> Item {
        let sentences = self.sentences_of(message);
        let wordy = sentences
            .iter()
            .filter(|sentence| sentence.line >= skipped_lines && is_wordy(sentence));
        let telling =
            wordy.filter(|sentence| substance(sentence.text) >= 3 && !is_narration(sentence.text));
        let parts = telling.take(8).zip(0_u8..).map(|(sentence, number)| Part {
            is_essential: number < 2,
            ..quoted(
                Voice::Plain,
                sentence,
                5.0 / (1.0 + f32::from(number) * 0.6),
            )
        });
        let lead = if Some(message) == self.plan {
            self.language.pick("Approved plan: ", "已批准的计划：")
        } else {
            self.language
                .pick("Summary of earlier turns: ", "更早对话的摘要：")
        };
        Item {
            lead: lead.to_owned(),
            ..Item::new(Section::Goal, Some(self.turns[message]), parts.collect())
        }
    }
}

fn is_upshot(sentence: &Sentence<'_>) -> bool {
    let text = sentence.text;
    let is_short = text.chars().nth(MAX_REPLY_CHARS).is_none();
    let is_whole = !sentence.is_heading
        && text
            .trim_end_matches(['*', ')', '"'])
            .ends_with(['.', '!', '。', '！']);
    sentence.is_prose
        && is_whole
        && is_short
        && substance(text) >= 4
        && !is_narration(text)
        && !is_question(text)
}

/// Keeps a message from its start for as long as its share lasts, and the best of the rest after that.
fn make_essential(parts: &mut [Part], least_worth: f32) {
    let is_long = parts.len() > 12;
    for (index, part) in parts.iter_mut().enumerate() {
        let is_wanted = part.worth > 0.0 || index == 0;
        part.is_essential = is_wanted || !is_long;
        part.needs = (index > 0).then_some(0);
        if is_wanted {
            // In a long paste, the short lines are its headings and the instructions are its point.
            let weight = if is_long {
                (0.55 + 0.12 * part.worth).min(1.0)
            } else {
                1.0
            };
            part.worth = part.worth.max(least_worth * weight);
        }
    }
}

/// As much of a message as is needed to tell what kind it is.
fn start(message: &str) -> &str {
    &message[..message.floor_char_boundary(600)]
}
