//! Brings the later entries that may have changed the best hits into the first results.
//!
//! This asserts nothing. The reader gets both entries, the later first, and judges. So a modest
//! chance is enough, far below that at which an entry is labelled.

use tomc_engine::notes::{LABELLED_CHANCE, Look};
use tomc_store::{Entry, EntryFilter, NotebookHandle, Result};

use crate::search::hit::Hit;
use crate::search::ordering::passes_filter;
use crate::search::threads::NotebookThreads;

/// A later entry's merit is its chance of changing a hit. If it matches the query as well as the
/// best hit does, its merit is higher by this many times that chance.
const MATCH_FACTOR: f32 = 4.0;
/// A later entry goes before the best hit from this merit on.
const LEADING_MERIT: f32 = 0.08;
/// Each further step pushes the hit itself down, so it needs more merit.
const FURTHER_MERIT: f32 = 0.3;
/// From this merit on, a later entry competes with the other hits for the first few places.
const TRAILING_MERIT: f32 = 0.04;
const FIRST_PLACES: usize = 3;
/// In that competition, a hit that is as good as the best has this merit.
const MERIT_OF_HIT: f32 = 0.35;
/// A hit's merit, and that of its thread, falls by this power of its share of the best score.
const SHARE_POWER: i32 = 3;

/// How surely the query picks out its best hit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Aim {
    /// It asks about a subject.
    Subject,
    /// It is a key or a name, so only a change that is nearly certain may go first.
    Name,
}

/// Follows threads for one search.
pub(super) struct Follower<'a, 'b> {
    pub(super) book: &'a NotebookHandle<'a>,
    pub(super) threads: &'b mut NotebookThreads<'a>,
    pub(super) filter: &'b EntryFilter<'b>,
    /// Every entry that was scored by its words, even one that is too weak to be a hit.
    pub(super) by_words: &'b [Hit],
}

/// An entry that may take one of the first places.
#[derive(Clone, Copy)]
struct Contender {
    hit: Hit,
    merit: f32,
}

impl Follower<'_, '_> {
    /// Reorders `hits`, which have the best first, and adds to them.
    pub(super) fn put_later_first(&mut self, hits: &mut Vec<Hit>, aim: Aim) -> Result<()> {
        let Some(&best) = hits.first() else {
            return Ok(());
        };
        let later = self.later_than(best, aim, hits)?;
        let mut first = vec![best];
        if let Some(leader) = later.first()
            && leader.merit >= LEADING_MERIT
        {
            first.insert(0, leader.hit);
            if let Some(further) = self.later_than(leader.hit, aim, hits)?.first()
                && further.merit >= FURTHER_MERIT
            {
                first.insert(0, further.hit);
            }
        }
        if first.len() < FIRST_PLACES {
            for contender in self.contenders(later, aim, hits)? {
                let mut placed = first.iter().map(|hit| hit.position);
                if first.len() < FIRST_PLACES && placed.all(|at| at != contender.hit.position) {
                    first.push(contender.hit);
                }
            }
        }
        hits.retain(|hit| first.iter().all(|placed| placed.position != hit.position));
        hits.splice(..0, first);
        Ok(())
    }

    /// The next hits and the threads of the best two, by merit. `later` is the best hit's thread.
    fn contenders(
        &mut self,
        mut later: Vec<Contender>,
        aim: Aim,
        hits: &[Hit],
    ) -> Result<Vec<Contender>> {
        let weight_of = |hit: Hit| (hit.score / hits[0].score).powi(SHARE_POWER);
        if let Some(&second) = hits.get(1)
            && self.threads.is_changeable(second.position)?
        {
            for mut contender in self.later_than(second, aim, hits)? {
                contender.merit *= weight_of(second);
                later.push(contender);
            }
        }
        later.retain(|contender| contender.merit >= TRAILING_MERIT);

        let mut contenders = Vec::new();
        for &hit in hits.iter().take(FIRST_PLACES) {
            let merit = MERIT_OF_HIT * weight_of(hit);
            contenders.push(Contender { hit, merit });
        }
        for Contender { hit, merit } in later {
            let mut known = contenders.iter_mut();
            if let Some(known) = known.find(|known| known.hit.position == hit.position) {
                known.merit += merit;
                continue;
            }
            // A low score keeps so weak a guess out of what a hook offers.
            let guess = Hit {
                score: hit.score * merit.min(1.0),
                ..hit
            };
            let own = hits.iter().find(|own| own.position == hit.position);
            let hit = own.copied().unwrap_or(guess);
            contenders.push(Contender { hit, merit });
        }
        contenders.sort_by(|a, b| b.merit.total_cmp(&a.merit));
        Ok(contenders)
    }

    /// The later entries that may change a hit and that the search allows, by merit. Each has the
    /// hit's score.
    fn later_than(&mut self, hit: Hit, aim: Aim, hits: &[Hit]) -> Result<Vec<Contender>> {
        let mut later = Vec::new();
        let Some(entry) = self.book.entry(hit.position)? else {
            return Ok(later);
        };
        let min_chance = min_chance_for(&entry, aim);
        for link in self.threads.linked(&entry, Look::Ahead, min_chance)? {
            let position = link.entry.position;
            if link.entry.is_archived || !passes_filter(self.book, position, self.filter)? {
                continue;
            }
            let mut scored = hits.iter().chain(self.by_words);
            let own = scored.find(|own| own.position == position);
            let share_of_best = own.map_or(0.0, |own| own.score / hits[0].score);
            later.push(Contender {
                hit: Hit { position, ..hit },
                merit: link.chance * (1.0 + MATCH_FACTOR * share_of_best),
            });
        }
        later.sort_by(|a, b| b.merit.total_cmp(&a.merit));
        Ok(later)
    }
}

/// The least chance at which a later entry is considered at all.
fn min_chance_for(entry: &Entry<'_>, aim: Aim) -> f32 {
    match aim {
        Aim::Name => LABELLED_CHANCE,
        // Whoever gave a key or a pin is likely to keep that entry up to date.
        Aim::Subject if entry.labels.key.is_some() || entry.is_pinned => FURTHER_MERIT,
        Aim::Subject => TRAILING_MERIT / (1.0 + MATCH_FACTOR),
    }
}
