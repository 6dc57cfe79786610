//! Applies what a person has pinned or removed to the things that a brief could say.

use super::Section;
use super::chat::Chat;
use super::item::{Item, Part};

/// Nothing is worth more than a line that a person has pinned.
const PINNED_WORTH: f32 = 10.0;

impl Chat {
    /// Pins each line where the brief would have it, or else under a heading of its own.
    pub(super) fn add_pins(&self, items: &mut Vec<Item>, pinned: &[usize]) {
        let mut pinned = pinned.to_vec();
        pinned.sort_unstable();
        for segment in pinned {
            let message = self.message_at(segment);
            let mut missing = Vec::new();
            for sentence in self.sentences_of(message) {
                if sentence.segment != segment {
                    continue;
                }
                let offered = items
                    .iter_mut()
                    .flat_map(|item| &mut item.parts)
                    .find(|part| part.segment == Some(segment) && part.text == sentence.text);
                match offered {
                    Some(part) => part.is_pinned = true,
                    None => missing.push(Part {
                        is_pinned: true,
                        ..Part::quoting(self.voice_of(message), &sentence, PINNED_WORTH)
                    }),
                }
            }
            items.push(Item::new(
                Section::Pinned,
                Some(self.turns[message]),
                missing,
            ));
        }
    }
}

/// Drops the parts that quote a `removed` line, the items with a `hidden` key, and empty items.
pub(super) fn remove(items: &mut Vec<Item>, removed: &[usize], hidden: &[String]) {
    for item in items.iter_mut() {
        remove_parts(&mut item.parts, removed);
    }
    items.retain(|item| !item.parts.is_empty());
    if !hidden.is_empty() {
        items.retain(|item| !hidden.contains(&item.key()));
    }
}

fn remove_parts(parts: &mut Vec<Part>, removed: &[usize]) {
    let is_kept = |part: &Part| {
        part.segment
            .is_none_or(|segment| !removed.contains(&segment))
    };
    if parts.iter().all(is_kept) {
        return;
    }
    // A part's need is an index, which moves as others go.
    let old_places: Vec<usize> = (0..parts.len()).filter(|&at| is_kept(&parts[at])).collect();
    parts.retain(is_kept);
    for part in parts {
        part.needs = part
            .needs
            .and_then(|needed| old_places.binary_search(&needed).ok());
    }
}
