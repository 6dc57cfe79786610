//! The lines of a chat that bear on the next task, as the engine selects them for any history.

use super::Section;
use super::chat::Chat;
use super::item::{Item, Part, Voice};
use crate::pack::{CharCap, Limits, percent_of};
use crate::read::intent::{is_narration, substance};
use crate::retrieve::reason::Reason;
use crate::state::RecordKind;
use crate::views::prepared::{Quote, Request};

/// The tokens that the evidence is sized by when only characters are limited.
const MAX_EVIDENCE_TOKENS: usize = 100_000;

impl Chat {
    /// The evidence for a task, with one item for each message that it comes from.
    pub(super) fn evidence_items(&self, task: &str, brief_limits: Limits) -> Vec<Item> {
        let request = Request {
            limits: share_of(brief_limits),
            ..Request::new(task, 0)
        };
        let mut prepared = match self.analysis.select(&request) {
            Ok(prepared) if !prepared.nothing_matches => prepared,
            _ => {
                let nothing = self.language.pick(
                    "No message has the task's words.",
                    "没有与任务用词相符的消息。",
                );
                return vec![Item::note(Section::Evidence, None, nothing)];
            }
        };
        // Values and rules have sections of their own.
        prepared
            .records
            .retain(|record| record.kind != RecordKind::State);
        prepared.quotes.retain(|quote| quote.reason != Reason::Rule);

        let mut items = Vec::new();
        for record in &prepared.records {
            items.push(Item::note(Section::Evidence, None, record.to_string()));
        }
        let share_message =
            |a: &Quote, b: &Quote| self.message_at(a.segment) == self.message_at(b.segment);
        for quotes in prepared.quotes.chunk_by(share_message) {
            items.push(self.evidence_from_message(quotes));
        }
        items
    }

    fn evidence_from_message(&self, quotes: &[Quote]) -> Item {
        let message = self.message_at(quotes[0].segment);
        let voice = self.voice_of(message);
        // The selection fills its room with neighbours, which here yield to the rest of the brief.
        let is_match = quotes
            .iter()
            .any(|quote| quote.reason <= Reason::MatchesTask);
        let least_substance = if is_match { 1 } else { 4 };
        let worth = if is_match { 7.0 } else { 3.5 };

        let mut parts = Vec::new();
        for sentence in self.sentences_of(message) {
            if quotes.iter().all(|quote| quote.segment != sentence.segment) {
                continue;
            }
            let says_too_little = sentence.is_prose
                && (substance(sentence.text) < least_substance
                    || (voice != Voice::User && is_narration(sentence.text)));
            if !says_too_little {
                parts.push(Part {
                    is_essential: is_match || quotes[0].reason == Reason::NearMatch,
                    ..Part::quoting(voice, &sentence, worth)
                });
            }
        }
        let mut item = Item::new(Section::Evidence, Some(self.turns[message]), parts);
        // Any match comes before the newest of the neighbours.
        if is_match {
            item.urgency += self.user_turns;
        }
        item
    }
}

/// The evidence's share of a brief's limits.
fn share_of(limits: Limits) -> Limits {
    let percent = Section::Evidence.share_percent();
    Limits {
        budget_tokens: percent_of(limits.budget_tokens, percent).min(MAX_EVIDENCE_TOKENS),
        max_chars: limits
            .max_chars
            .map(|cap| CharCap::Plain(cap.share(percent).max())),
    }
}
