//! The latest analyses, held so that another task on the same history is answered at once. They are
//! never written to disk.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use tomc_engine::{Analysis, History};

use crate::core::app::lock;
use crate::core::kept::{KeptInMemory, KeptUntil};
use crate::input::history::HistoryVersion;

/// A chat seldom goes back and forth between more histories than this.
const MAX_ANALYSES: usize = 4;
/// Older analyses go once their histories together pass this size. The newest always stays.
const MAX_ANALYSED_BYTES: usize = 8 << 20;

#[derive(Debug, Default)]
pub(super) struct AnalysisCache {
    /// The analysis that was used last is at the back.
    analyses: VecDeque<(HistoryVersion, Arc<Analysis>)>,
}

impl KeptInMemory for AnalysisCache {
    const LIFETIME: KeptUntil = KeptUntil::AnyDeletion;
}

impl AnalysisCache {
    /// Returns the analysis of this version, and counts it as the one that was used last.
    pub(super) fn get(&mut self, version: &HistoryVersion) -> Option<Arc<Analysis>> {
        let index = self.analyses.iter().position(|(held, _)| held == version)?;
        let (version, analysis) = self.analyses.remove(index)?;
        self.analyses.push_back((version, Arc::clone(&analysis)));
        Some(analysis)
    }

    /// Drops the oldest analyses until there is room for that of a history of `bytes`.
    fn make_room(&mut self, bytes: usize) {
        while !self.analyses.is_empty() && !self.has_room_for(bytes) {
            self.analyses.pop_front();
        }
    }

    fn has_room_for(&self, bytes: usize) -> bool {
        let held_bytes: usize = self
            .analyses
            .iter()
            .map(|(_, analysis)| analysis.history().text().len())
            .sum();
        self.analyses.len() < MAX_ANALYSES && held_bytes + bytes <= MAX_ANALYSED_BYTES
    }
}

/// Analyses a history and adds it to the cache, which is not locked during the analysis.
pub(super) fn analyse_and_keep(
    cache: &Mutex<AnalysisCache>,
    version: &HistoryVersion,
    history: History,
) -> Arc<Analysis> {
    let bytes = history.text().len();
    // Room is made first, so that the old analyses and the new one are never in memory together.
    lock(cache).make_room(bytes);
    let analysis = Arc::new(Analysis::new(history));

    let mut cache = lock(cache);
    // Another call may have filled the room in the meantime.
    cache.make_room(bytes);
    cache
        .analyses
        .push_back((version.clone(), Arc::clone(&analysis)));
    analysis
}
