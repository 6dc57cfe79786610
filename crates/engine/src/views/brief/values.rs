//! Adds each fact's current value to a brief, and marks the quotations that give an old one.

use std::cell::OnceCell;

use super::Section;
use super::chat::Chat;
use super::frame::Phrase;
use super::item::{Item, Part};
use super::standings::Standing;
use crate::text::script::fold;
use crate::text::start_of;
use crate::text::terms::terms;

/// How the remark begins that gives a value's predecessor.
const WAS: Phrase = Phrase {
    english: " (was ",
    chinese: "（原为 ",
};
/// How the remark begins that points at a line which may have changed a value.
const DOUBTED: Phrase = Phrase {
    english: " (uncertain; see ",
    chinese: "（不确定，见 ",
};
/// Only this much of such a line is quoted.
const MAX_DOUBT_BYTES: usize = 300;
/// Quotations are searched for only this many of a fact's latest old values.
const MAX_OLD_VALUES: usize = 8;
/// A quotation with an old value keeps only this much of its worth.
const OUTDATED_WEIGHT: f32 = 0.2;

/// The `key = value` of a bullet that we wrote, unless it was in doubt.
pub(super) fn assignment_in(bullet: &str) -> Option<&str> {
    if DOUBTED.both().any(|doubted| bullet.contains(doubted)) {
        return None;
    }
    let remark = WAS.both().find_map(|was| bullet.rfind(was));
    Some(&bullet[..remark.unwrap_or(bullet.len())])
}

/// Whether `words` stand in `text` on their own, not within a longer word.
pub(super) fn holds_words(text: &str, words: &str) -> bool {
    let is_in_word = |c: char| c.is_ascii_alphanumeric();
    let stand_alone = |(at, _)| {
        !text[..at].ends_with(is_in_word) && !text[at + words.len()..].starts_with(is_in_word)
    };
    // Most texts lack the words, and `contains` is the quicker way to learn that.
    text.contains(words) && text.match_indices(words).any(stand_alone)
}

/// A fact that has changed, folded for comparing.
struct Change {
    key_terms: Vec<String>,
    value: String,
    /// The old values, each with the line that gave it.
    old_values: Vec<(String, usize)>,
    /// What is written after a quotation that has an old value.
    remark: String,
}

impl Change {
    /// Whether a part has an old value and not the current one. The part's terms are slow to find
    /// and rarely needed, so they are found at most once.
    fn outdates(&self, part: &Part, folded: &str, part_terms: &OnceCell<Vec<String>>) -> bool {
        let names_key = || {
            let part_terms = part_terms.get_or_init(|| terms(&part.text));
            part_terms.iter().any(|term| self.key_terms.contains(term))
        };
        let has_old_value = self.old_values.iter().any(|(old, line)| {
            holds_words(folded, old) && (part.segment == Some(*line) || names_key())
        });
        has_old_value && !holds_words(folded, &self.value)
    }
}

impl Chat {
    /// Adds the current values, and marks each quotation that gives an old one.
    pub(super) fn add_values(&self, items: &mut Vec<Item>, removed: &[usize]) {
        let standings = self.standings();
        let changes: Vec<Change> = standings
            .iter()
            .filter(|standing| !standing.replaced.is_empty())
            .map(|standing| self.change(standing, removed))
            .collect();
        mark_outdated(items, &changes);

        // A value that an earlier brief doubted was not replayed, so it is repeated as it stood.
        for bullet in self.carried_in(Section::Values) {
            let is_restated =
                |known: &Standing| bullet.starts_with(&format!("{} = ", known.fact.key));
            if assignment_in(bullet).is_none() && !standings.iter().any(is_restated) {
                items.push(Item::note(Section::Values, Some(0), bullet));
            }
        }
        for standing in standings.iter().rev() {
            items.push(self.value_item(standing, removed));
        }
    }

    fn value_item(&self, standing: &Standing<'_>, removed: &[usize]) -> Item {
        let current = standing.current;
        let mut text = format!("{} = {}", standing.fact.key, current.value);
        if let Some(remark) = self.remark_on_value(standing, removed) {
            text.extend([remark.as_str(), self.language.pick(")", "）")]);
        }
        let mut item = Item::note(Section::Values, Some(self.turn_at(current.segment)), text);
        item.parts[0].segment = Some(current.segment);
        item
    }

    /// What casts doubt on a value, or else what it was before. A removed line is never quoted.
    fn remark_on_value(&self, standing: &Standing<'_>, removed: &[usize]) -> Option<String> {
        if let Some(line) = self.doubting_line(standing) {
            let mut remark = format!(
                "{}[{}]",
                DOUBTED.in_language(self.language),
                self.turn_at(line)
            );
            if !removed.contains(&line) {
                remark.extend([
                    " ",
                    &start_of(self.analysis.history.body(line), MAX_DOUBT_BYTES),
                ]);
            }
            return Some(remark);
        }
        let mut replaced = standing.replaced.iter();
        let previous = replaced.rfind(|old| old.segment < standing.current.segment)?;
        if removed.contains(&previous.segment) {
            return None;
        }
        Some(format!(
            "{}{}",
            WAS.in_language(self.language),
            previous.value
        ))
    }

    /// The last line that may have changed the value, if the user said it or it names the key.
    fn doubting_line(&self, standing: &Standing<'_>) -> Option<usize> {
        let fact = standing.fact;
        // The ledger's doubts are about its own latest value, which a brief may have passed over.
        if standing.current.segment != fact.sources[0] {
            return None;
        }
        let history = &self.analysis.history;
        let is_telling = |&line: &usize| {
            history.turn_of(line).is_human() || fold(history.body(line)).contains(&fold(&fact.key))
        };
        fact.doubts.iter().copied().rfind(is_telling).or(fact.rival)
    }

    fn change(&self, standing: &Standing<'_>, removed: &[usize]) -> Change {
        let key = &standing.fact.key;
        let value = standing.current.value;
        let remark = if removed.contains(&standing.current.segment) {
            self.language
                .pick(" (since changed)", "（后已更改）")
                .to_owned()
        } else {
            self.language.pick(
                format!(" ({key} is now {value})"),
                format!("（{key}现为 {value}）"),
            )
        };
        let latest_old = standing.replaced.iter().rev().take(MAX_OLD_VALUES);
        Change {
            key_terms: terms(key),
            value: fold(value),
            old_values: latest_old
                .map(|old| (fold(old.value), old.segment))
                .collect(),
            remark,
        }
    }
}

/// Gives each quotation with an old value a remark, and lowers its worth. A command's output is
/// left as it was printed.
fn mark_outdated(items: &mut [Item], changes: &[Change]) {
    if changes.is_empty() {
        return;
    }
    for item in items {
        if item.turn.is_none() || item.section == Section::Failing {
            continue;
        }
        for part in item.parts.iter_mut().filter(|part| part.remark.is_empty()) {
            let folded = fold(&part.text);
            let part_terms = OnceCell::new();
            if let Some(change) = changes
                .iter()
                .find(|change| change.outdates(part, &folded, &part_terms))
            {
                part.remark = change.remark.clone();
                part.worth *= OUTDATED_WEIGHT;
            }
        }
    }
}
