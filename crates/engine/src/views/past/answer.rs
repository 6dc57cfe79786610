//! Chooses what a search of past sessions shows: the likeliest sessions, and their likeliest passages.

use rustc_hash::{FxHashMap, FxHashSet};

use super::page::{Heading, PastPage, write_page};
use crate::pack::Limits;
use crate::retrieve::past::{Findings, PastPassage};
use crate::source::chunk::{ChunkId, SessionNumber};

/// Below this chance of an answer, a search says that nothing fits.
const MIN_CHANCE_OF_ANSWER: f32 = 0.22;
/// Below this one, it says that nothing fits closely.
const MIN_CHANCE_OF_CLOSE_FIT: f32 = 0.6;
/// A session or a passage that is less likely than this to hold the answer is never shown.
const MIN_CHANCE_OF_SESSION: f32 = 0.001;
const MIN_CHANCE_OF_PASSAGE: f32 = 0.0005;
/// Besides its own bytes, a passage costs about this many for its label.
const BYTES_PER_PASSAGE: f32 = 60.0;

impl Findings {
    /// Whether an answer is likely enough that the reader need not be warned.
    pub fn fits_closely(&self) -> bool {
        self.chance_of_answer >= MIN_CHANCE_OF_CLOSE_FIT || !self.sure_sessions.is_empty()
    }

    /// The sessions that may hold the answer, the likeliest first, each by its best chunk. A
    /// session that has all the question's terms in one place is listed however unlikely it is,
    /// since a few keywords look little like the questions that the network was fitted on.
    pub fn sessions(&self) -> Vec<ChunkId> {
        let may_be_answered = self.chance_of_answer >= MIN_CHANCE_OF_ANSWER;
        let mut chances: FxHashMap<SessionNumber, f32> = FxHashMap::default();
        for (passage, chance) in &self.passages {
            *chances.entry(passage.chunk.session()).or_default() += chance;
        }
        let mut sessions: Vec<(SessionNumber, f32)> = chances.into_iter().collect();
        sessions.retain(|&(session, chance)| {
            self.sure_sessions.contains(&session)
                || (may_be_answered && chance >= MIN_CHANCE_OF_SESSION)
        });
        sessions.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        let best = sessions
            .iter()
            .filter_map(|&(session, _)| self.best_of(session));
        best.map(|passage| passage.chunk).collect()
    }

    /// Quotes those of [`Self::sessions`] that have a heading.
    pub fn answer(&self, headings: &[Heading], limits: Limits) -> PastPage {
        let is_shown = |passage: &PastPassage| {
            let mut sessions = headings.iter().map(|heading| heading.session);
            sessions.any(|session| session == passage.chunk.session())
        };
        let mut rest: Vec<&(PastPassage, f32)> = self.passages.iter().collect();
        rest.retain(|(passage, _)| is_shown(passage));
        let least = MIN_CHANCE_OF_PASSAGE * rest.iter().map(|(_, chance)| chance).sum::<f32>();
        rest.retain(|(_, chance)| *chance >= least);
        let worth = |(passage, chance): &(PastPassage, f32)| {
            chance / (passage.span.len() as f32 + BYTES_PER_PASSAGE)
        };
        rest.sort_by(|a, b| worth(b).total_cmp(&worth(a)));

        let best = headings
            .iter()
            .filter_map(|heading| self.best_of(heading.session));
        let mut offers: Vec<&PastPassage> = best.collect();
        let mut said: FxHashSet<&str> = offers
            .iter()
            .map(|best| self.chunks.text_of(best))
            .collect();
        let rest = rest.into_iter().map(|(passage, _)| passage);
        offers.extend(rest.filter(|passage| said.insert(self.chunks.text_of(passage))));
        write_page(&self.chunks, headings, offers, limits)
    }

    fn best_of(&self, session: SessionNumber) -> Option<&PastPassage> {
        let passages = self.passages.iter();
        let own = passages.filter(|(passage, _)| passage.chunk.session() == session);
        let (best, _) = own.max_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(best)
    }
}
