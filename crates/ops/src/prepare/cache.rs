//! What a process remembers of its preparations. It is bounded, and never written to disk.

use std::collections::VecDeque;
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use tomc_engine::{Analysis, Delivered};

use crate::core::held::{Held, Lifetime};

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
pub(crate) struct Cache {
    /// Both lists have the newest at the back.
    analyses: VecDeque<(SourceKey, Arc<Analysis>)>,
    deliveries: VecDeque<Delivery>,
}

impl Held for Cache {
    const LIFETIME: Lifetime = Lifetime::UntilDeletion;
}

impl Cache {
    pub(crate) fn analysis(&mut self, key: SourceKey) -> Option<Arc<Analysis>> {
        let found = self
            .analyses
            .remove(self.analyses.iter().position(|(known, _)| *known == key)?)?;
        self.analyses.push_back(found.clone());
        Some(found.1)
    }

    /// Frees what a history of `bytes` will displace, before its analysis is built.
    pub(crate) fn make_room(&mut self, bytes: usize) {
        let held = |analyses: &VecDeque<(_, Arc<Analysis>)>| {
            analyses
                .iter()
                .map(|(_, analysis)| analysis.history().text().len())
                .sum::<usize>()
        };
        while self.analyses.len() >= MAX_ANALYSES
            || (!self.analyses.is_empty() && held(&self.analyses) + bytes > MAX_ANALYSED_BYTES)
        {
            self.analyses.pop_front();
        }
    }

    pub(crate) fn keep_analysis(&mut self, key: SourceKey, analysis: Arc<Analysis>) {
        self.make_room(analysis.history().text().len());
        self.analyses.push_back((key, analysis));
    }

    pub(crate) fn delivery(&self, id: &str, now: Timestamp) -> Option<Delivery> {
        self.deliveries
            .iter()
            .find(|delivery| delivery.id == id && now.duration_since(delivery.at) < DELIVERY_LIFE)
            .cloned()
    }

    pub(crate) fn keep_delivery(&mut self, delivery: Delivery) {
        self.deliveries.push_back(delivery);
        self.deliveries
            .drain(..self.deliveries.len().saturating_sub(MAX_DELIVERIES));
    }
}
