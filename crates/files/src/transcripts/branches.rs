//! Finds the live branch of records that each name their parent: the one that leads to the last.

use rustc_hash::FxHashMap;

use super::builder::{Fingerprint, TranscriptBuilder};

/// A record. Its events run from `first_event` to that of the next one.
struct Node {
    /// The parent's place among the nodes.
    parent: Option<usize>,
    first_event: usize,
}

#[derive(Default)]
pub(super) struct Branches {
    nodes: Vec<Node>,
    place_by_id: FxHashMap<Fingerprint, usize>,
}

impl Branches {
    /// Adds a record whose events `chat` is about to get. One with no id follows the record before
    /// it, and one whose id has been seen is a further part of that record.
    pub(super) fn add(&mut self, chat: &TranscriptBuilder, id: Option<&str>, parent: Option<&str>) {
        let previous = self.latest();
        let place_of = |id: &str| self.place_by_id.get(&Fingerprint::of(id)).copied();
        let parent = match id {
            None => previous,
            // A parent is missing when the middle of the file has been skipped.
            Some(id) => place_of(id).or_else(|| place_of(parent?).or(previous)),
        };
        if let Some(id) = id {
            self.place_by_id
                .insert(Fingerprint::of(id), self.nodes.len());
        }
        self.nodes.push(Node {
            parent,
            first_event: chat.end(),
        });
    }

    /// The place of the record that was added last.
    pub(super) fn latest(&self) -> Option<usize> {
        self.nodes.len().checked_sub(1)
    }

    /// Takes back the events of every record that is not live, and says for each place whether its
    /// record is.
    pub(super) fn keep_live(&self, chat: &mut TranscriptBuilder) -> Vec<bool> {
        let mut is_live = vec![false; self.nodes.len()];
        let mut next_live = self.latest();
        let mut end = chat.end();
        for (place, node) in self.nodes.iter().enumerate().rev() {
            if next_live == Some(place) {
                is_live[place] = true;
                next_live = node.parent;
            } else {
                chat.retract(node.first_event..end);
            }
            end = node.first_event;
        }
        is_live
    }
}
