//! Keeps the tree of a session's records, to tell which of them the user has rewound past.

use rustc_hash::{FxHashMap, FxHashSet};

use super::record::Record;
use crate::transcripts::builder::{Fingerprint, TranscriptBuilder};

/// A node's place in [`Tree::nodes`]. It is small, because a session may have millions.
#[derive(Clone, Copy)]
struct NodeId(u32);

impl NodeId {
    fn index(self) -> usize {
        self.0 as usize
    }
}

/// A record of the tree. Its events run from `first_event` to that of the next node.
struct Node {
    parent: Option<NodeId>,
    first_event: u32,
    is_prompt: bool,
    /// The assistant's message that the record is a part of.
    reply: Option<Fingerprint>,
}

#[derive(Default)]
pub(super) struct Tree {
    /// Each node comes after its parent.
    nodes: Vec<Node>,
    by_uuid: FxHashMap<Fingerprint, NodeId>,
    newest_message: Option<NodeId>,
}

impl Tree {
    pub(super) fn has(&self, uuid: Fingerprint) -> bool {
        self.by_uuid.contains_key(&uuid)
    }

    /// Adds a record whose events will start at the position `first_event`.
    pub(super) fn add(&mut self, record: &Record<'_>, first_event: usize) {
        let id = NodeId(self.nodes.len() as u32);
        let parent = self.parent_of(record);
        if let Some(uuid) = record.uuid {
            self.by_uuid.insert(Fingerprint::of(uuid), id);
        }
        if record.is_message() {
            self.newest_message = Some(id);
        }
        let reply = match record.kind {
            "assistant" => record.message.id.or(record.uuid).map(Fingerprint::of),
            _ => None,
        };
        self.nodes.push(Node {
            parent,
            first_event: first_event as u32,
            is_prompt: false,
            reply,
        });
    }

    fn parent_of(&self, record: &Record<'_>) -> Option<NodeId> {
        let previous = (self.nodes.len() as u32).checked_sub(1).map(NodeId);
        if let Some(uuid) = record.parent_uuid.or(record.logical_parent_uuid) {
            // Real files name parents that were never written.
            return self
                .by_uuid
                .get(&Fingerprint::of(uuid))
                .copied()
                .or(previous);
        }
        // The user went back to before their first message.
        let starts_anew = record.kind == "user"
            && record.uuid.is_some()
            && record.is_compact_summary != Some(true);
        if starts_anew { None } else { previous }
    }

    /// Notes that the latest record holds something that the user said.
    pub(super) fn mark_prompt(&mut self) {
        if let Some(node) = self.nodes.last_mut() {
            node.is_prompt = true;
        }
    }

    /// Takes back the events of every record that is not live.
    pub(super) fn retract_dead_branches(&self, chat: &mut TranscriptBuilder) {
        for (index, is_live) in self.liveness().into_iter().enumerate() {
            if !is_live {
                let start = self.nodes[index].first_event as usize;
                let end = match self.nodes.get(index + 1) {
                    Some(next) => next.first_event as usize,
                    None => chat.end(),
                };
                chat.retract(start..end);
            }
        }
    }

    /// Says of each node whether it is live. The branch to the newest message is. Parallel calls
    /// and their results lie beside that, so a side branch is dead only from a prompt or another
    /// reply on.
    fn liveness(&self) -> Vec<bool> {
        let mut is_live = vec![false; self.nodes.len()];
        let mut live_replies = FxHashSet::default();
        let mut next = self.newest_message;
        while let Some(id) = next {
            let node = &self.nodes[id.index()];
            is_live[id.index()] = true;
            live_replies.extend(node.reply);
            next = node.parent;
        }
        for (index, node) in self.nodes.iter().enumerate() {
            let has_live_parent = node.parent.is_none_or(|parent| is_live[parent.index()]);
            let is_another_reply = node
                .reply
                .is_some_and(|reply| !live_replies.contains(&reply));
            if has_live_parent && !node.is_prompt && !is_another_reply {
                is_live[index] = true;
            }
        }
        is_live
    }
}
