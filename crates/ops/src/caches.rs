//! What a process remembers between calls. It is bounded, never written to disk, and dropped whole
//! when anything is forgotten.

use std::collections::VecDeque;
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use tomc_engine::{Analysis, Delivered};

use crate::briefing::Opened;
use crate::composing::Written;

const MAX_ANALYSES: usize = 4;
/// Older analyses go once the histories together pass this size. The newest always stays.
const MAX_ANALYSED_BYTES: usize = 8 << 20;
const MAX_DELIVERIES: usize = 32;
const DELIVERY_LIFE: SignedDuration = SignedDuration::from_hours(2);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum SourceKey {
    /// The hash of the history.
    History(u128),
    Notebook {
        id: i64,
        revision: i64,
    },
}

#[derive(Debug, Clone)]
pub(crate) struct Delivery {
    pub(crate) id: String,
    /// The session that received it.
    pub(crate) session: Option<String>,
    pub(crate) source: SourceKey,
    pub(crate) at: Timestamp,
    pub(crate) delivered: Arc<Delivered>,
}

#[derive(Debug, Default)]
pub(crate) struct Caches {
    purges: i64,
    /// Both have the newest at the back.
    analyses: VecDeque<(SourceKey, Arc<Analysis>)>,
    deliveries: VecDeque<Delivery>,
    /// The last transcript that was read, by its file and state.
    chat: Option<(String, Arc<Opened>)>,
    /// The handoff that the window showed last.
    shown: Option<Arc<Written>>,
}

impl Caches {
    pub(crate) fn drop_if_older_than(&mut self, purges: i64) {
        if self.purges != purges {
            *self = Self { purges, ..Self::default() };
        }
    }

    pub(crate) fn analysis(&mut self, key: SourceKey) -> Option<Arc<Analysis>> {
        let found = self.analyses.remove(self.analyses.iter().position(|(known, _)| *known == key)?)?;
        self.analyses.push_back(found.clone());
        Some(found.1)
    }

    /// Frees what a history of `bytes` will displace, before its analysis is built.
    pub(crate) fn make_room(&mut self, bytes: usize) {
        let held = |analyses: &VecDeque<(_, Arc<Analysis>)>| {
            analyses.iter().map(|(_, analysis)| analysis.history().text().len()).sum::<usize>()
        };
        while self.analyses.len() >= MAX_ANALYSES
            || (!self.analyses.is_empty() && held(&self.analyses) + bytes > MAX_ANALYSED_BYTES)
        {
            self.analyses.pop_front();
        }
    }

    /// `purges` is the count from before the source was read.
    pub(crate) fn keep_analysis(&mut self, key: SourceKey, analysis: Arc<Analysis>, purges: i64) {
        if purges == self.purges {
            self.make_room(analysis.history().text().len());
            self.analyses.push_back((key, analysis));
        }
    }

    /// Any other chat is dropped, to make room for the one that is wanted.
    pub(crate) fn chat(&mut self, key: &str) -> Option<Arc<Opened>> {
        self.chat.take_if(|(known, _)| known != key);
        self.chat.as_ref().map(|(_, chat)| Arc::clone(chat))
    }

    pub(crate) fn keep_chat(&mut self, key: String, chat: Arc<Opened>, purges: i64) {
        self.chat = Some((key, chat)).filter(|_| purges == self.purges);
    }

    pub(crate) fn shown(&self) -> Option<Arc<Written>> {
        self.shown.clone()
    }

    pub(crate) fn keep_shown(&mut self, shown: Arc<Written>, purges: i64) {
        self.shown = (purges == self.purges).then_some(shown);
    }

    pub(crate) fn delivery(&self, id: &str, now: Timestamp) -> Option<Delivery> {
        self.deliveries
            .iter()
            .find(|delivery| delivery.id == id && now.duration_since(delivery.at) < DELIVERY_LIFE)
            .cloned()
    }

    pub(crate) fn keep_delivery(&mut self, delivery: Delivery, purges: i64) {
        if purges == self.purges {
            self.deliveries.push_back(delivery);
            self.deliveries.drain(..self.deliveries.len().saturating_sub(MAX_DELIVERIES));
        }
    }
}
