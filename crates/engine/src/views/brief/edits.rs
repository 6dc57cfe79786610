//! Applies what a person has pinned or removed to the things that a brief could say.

use super::Section;
use super::chat::Chat;
use super::page::{Item, Part, Voice};
use super::requests::quoted;

impl Chat {
    /// Pins each line where the brief would have it, or else under a heading of its own.
    pub(super) fn add_pins(&self, items: &mut Vec<Item>, pinned: &[usize]) {
        let history = &self.analysis.history;
        let mut pinned = pinned.to_vec();
        pinned.sort_unstable();
        for segment in pinned {
            let message = history.segments[segment].turn;
            let voice = if history.turns[message].is_human() {
                Voice::User
            } else {
                Voice::Assistant
            };
            let mut missing = Vec::new();
            for sentence in self
                .sentences_of(message)
                .iter()
                .filter(|sentence| sentence.segment == segment)
            {
                let mut offered = items.iter_mut().flat_map(|item| &mut item.parts);
                match offered
                    .find(|part| part.segment == Some(segment) && part.text == sentence.text)
                {
                    Some(part) => part.is_pinned = true,
                    None => missing.push(Part {
                        is_pinned: true,
                        ..quoted(voice, sentence, 10.0)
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

pub(super) fn remove(items: &mut Vec<Item>, removed: &[usize], hidden: &[String]) {
    let is_kept = |part: &Part| {
        part.segment
            .is_none_or(|segment| !removed.contains(&segment))
    };
    for item in items
        .iter_mut()
        .filter(|item| !item.parts.iter().all(is_kept))
    {
        // A part's need is an index, which moves as others go.
        let places: Vec<usize> = (0..item.parts.len())
            .filter(|&at| is_kept(&item.parts[at]))
            .collect();
        item.parts.retain(is_kept);
        item.parts.iter_mut().for_each(|part| {
            part.needs = part
                .needs
                .and_then(|needed| places.binary_search(&needed).ok())
        });
    }
    items.retain(|item| {
        !item.parts.is_empty() && (hidden.is_empty() || !hidden.contains(&item.key()))
    });
}
