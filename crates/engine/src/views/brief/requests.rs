//! What the user wanted: the last request, the goal, and the rules and decisions in between.

use super::Section;
use super::chat::{Chat, Exchange};
use super::item::{Item, MIN_WORTH, Part, Voice};
use super::user_message::UserMessage;
use crate::read::intent::{Intent, is_general, substance};
use crate::read::rules::force_of;

/// A message of less substance, such as "go on", asks for nothing new.
pub(super) const MIN_REQUEST_SUBSTANCE: usize = 2;
/// A message of this much substance describes its work fully enough to be the goal.
const MIN_GOAL_SUBSTANCE: usize = 6;
/// In a chat this short, no message is too slight to keep.
const FEW_EXCHANGES: usize = 10;
/// This many of the last exchanges are worth more for being fresh.
const FRESH_EXCHANGES: usize = 4;
/// Of older exchanges, only the user's words are offered.
const EXCHANGES_WITH_REPLIES: usize = 150;
/// A message of more sentences than this is not essential from end to end.
const MAX_SHORT_MESSAGE_SENTENCES: usize = 12;

/// The turns that have a section to themselves, and whether the chat used no tool.
struct Landmarks {
    last: Option<usize>,
    /// The request that is being worked on. "Go on", like a word put in while the assistant works,
    /// is about whatever was asked before it.
    in_hand: Option<usize>,
    goals: Vec<usize>,
    is_all_talk: bool,
}

impl Landmarks {
    fn section_of(&self, turn: usize, intent: Intent) -> Section {
        if self.last == Some(turn) || self.in_hand == Some(turn) {
            return Section::LastRequest;
        }
        if self.goals.contains(&turn) {
            return Section::Goal;
        }
        match intent {
            Intent::Rule | Intent::Correction => Section::Rules,
            Intent::Decision | Intent::Request | Intent::Filler => Section::Decisions,
            Intent::Proposal | Intent::Statement | Intent::Question => Section::Discussion,
        }
    }
}

impl Chat {
    pub(super) fn request_items(&self) -> Vec<Item> {
        let landmarks = self.landmarks();
        let mut items = self.carried_items(landmarks.in_hand);
        items.extend(self.summary_item());
        for place in 0..self.exchanges.len() {
            items.extend(self.exchange_item(place, &landmarks));
        }
        items.extend(self.plan_item());
        items.extend(self.diagnosis_item());
        items.sort_by_key(|item| item.turn);
        items
    }

    fn landmarks(&self) -> Landmarks {
        let in_hand = self.exchanges[self.carried_after..]
            .iter()
            .rfind(|exchange| {
                self.says_at_least(exchange, MIN_REQUEST_SUBSTANCE) && !exchange.steers
            });
        Landmarks {
            last: self.exchanges.last().map(|exchange| exchange.turn),
            in_hand: in_hand.map(|exchange| exchange.turn),
            goals: self.goal_turns(),
            is_all_talk: self.is_all_talk(),
        }
    }

    fn says_at_least(&self, exchange: &Exchange, least_substance: usize) -> bool {
        substance(self.opening_of(exchange)) >= least_substance
    }

    /// The first real request, unless an earlier brief has given the goal. Chats drift, so a
    /// request that took far more work than the first is a goal too.
    fn goal_turns(&self) -> Vec<usize> {
        let mut exchanges = self.exchanges.iter();
        let Some(first) =
            exchanges.position(|exchange| self.says_at_least(exchange, MIN_REQUEST_SUBSTANCE))
        else {
            return Vec::new();
        };
        if self.has_carried_goal() && first >= self.carried_after {
            return Vec::new();
        }
        let first = &self.exchanges[first];
        let busiest = self
            .exchanges
            .iter()
            .filter(|exchange| self.says_at_least(exchange, MIN_GOAL_SUBSTANCE))
            .max_by_key(|exchange| exchange.calls);
        match busiest {
            Some(busiest) if busiest.calls > 2 * first.calls.max(5) => {
                vec![first.turn, busiest.turn]
            }
            _ => vec![first.turn],
        }
    }

    /// The bullet for the exchange at `place`, unless it would tell the next assistant nothing.
    fn exchange_item(&self, place: usize, landmarks: &Landmarks) -> Option<Item> {
        let exchange = &self.exchanges[place];
        let mut message = self.read_user_message(exchange);
        if message.parts.is_empty() {
            return None;
        }
        let section = landmarks.section_of(exchange.turn, message.intent);
        let is_last = landmarks.last == Some(exchange.turn);
        self.weigh_for_section(&mut message.parts, section, place);
        if place + EXCHANGES_WITH_REPLIES >= self.exchanges.len() {
            self.add_question_before(place, section, &mut message);
            if !is_last {
                self.add_answer(exchange, &mut message);
            }
        }

        let content = Content::of(&message, section);
        if content.is_idle(section) && self.exchanges.len() > FEW_EXCHANGES {
            return None;
        }
        if section == Section::Discussion {
            content.weigh_as_discussion(&mut message);
        }
        if landmarks.is_all_talk && !is_last {
            let best = &mut message.parts[message.best];
            best.worth = best.worth.max(2.0);
            self.add_rest_of_reply(exchange, &mut message);
        }

        // When the rules do not all fit, those worded to last come before the newest.
        let mut urgency = exchange.turn;
        if section == Section::Rules && message.parts.iter().any(is_worded_to_last) {
            urgency += self.user_turns;
        }
        Some(Item {
            urgency,
            ..Item::new(section, Some(exchange.turn), message.parts)
        })
    }

    fn weigh_for_section(&self, parts: &mut [Part], section: Section, place: usize) {
        match section {
            Section::LastRequest => {
                make_essential(parts, 6.0);
                // Pasted code and logs come last, but they come if there is room.
                for part in parts {
                    part.worth = part.worth.max(MIN_WORTH);
                }
            }
            Section::Goal => make_essential(parts, 3.5),
            _ => {
                let mut recency = 0.85 + 0.35 * (place as f32 + 1.0) / self.exchanges.len() as f32;
                if place + FRESH_EXCHANGES >= self.exchanges.len() {
                    recency += 0.2;
                }
                for part in parts {
                    part.worth *= recency;
                }
            }
        }
    }
}

/// How much an exchange says.
struct Content {
    /// The substance of the user's words that are worth anything.
    substance: usize,
    is_question: bool,
    /// The item has the assistant's side too.
    is_answered: bool,
}

impl Content {
    fn of(message: &UserMessage, section: Section) -> Self {
        let has_voice = |voice| message.parts.iter().any(|part| part.voice == voice);
        Self {
            substance: message
                .parts
                .iter()
                .filter(|part| part.voice == Voice::User && part.worth > 0.0)
                .map(|part| substance(&part.text))
                .sum(),
            is_question: message.intent == Intent::Question,
            is_answered: has_voice(Voice::Assistant)
                || (section != Section::Discussion && has_voice(Voice::Asked)),
        }
    }

    /// A passing remark, or a question without its answer, tells the next assistant nothing.
    fn is_idle(&self, section: Section) -> bool {
        match section {
            Section::Discussion if self.is_answered => self.substance < 3,
            Section::Discussion => self.substance < 5 || self.is_question,
            Section::Decisions => self.substance < 2 && !self.is_answered,
            _ => false,
        }
    }

    /// Talk is worth more the more it says, and a question is never given without its answer.
    fn weigh_as_discussion(&self, message: &mut UserMessage) {
        for part in &mut message.parts {
            part.worth *= 0.7 + 0.03 * self.substance.min(10) as f32;
        }
        if self.is_question && self.is_answered {
            let answer = message.parts.len() - 1;
            message.parts[message.best].needs = Some(answer);
        }
    }
}

fn is_worded_to_last(part: &Part) -> bool {
    part.is_essential && (force_of(&part.text).is_some() || is_general(&part.text))
}

/// Keeps a message from its start for as long as its share lasts, and the best of the rest after
/// that.
fn make_essential(parts: &mut [Part], least_worth: f32) {
    let is_long = parts.len() > MAX_SHORT_MESSAGE_SENTENCES;
    for (index, part) in parts.iter_mut().enumerate() {
        let is_wanted = part.worth > 0.0 || index == 0;
        part.is_essential = is_wanted || !is_long;
        part.needs = if index > 0 { Some(0) } else { None };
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
