//! Collects the tokens of a chat's replies, so that a reply which is recorded again counts once.

use std::collections::hash_map::Entry;

use jiff::Timestamp;
use rustc_hash::FxHashMap;
use serde_json::Value;
use tomc_engine::{TokenCounts, TokenUse};
use xxhash_rust::xxh3::xxh3_64;

/// No reply has this many tokens, so a larger count is damage.
const MAX_COUNT: u64 = u32::MAX as u64;
/// No model has a longer name.
const MAX_MODEL_BYTES: usize = 100;

#[derive(Default)]
pub(super) struct TokenUses {
    uses: Vec<TokenUse>,
    places: FxHashMap<u64, usize>,
}

impl TokenUses {
    /// Records a reply's tokens. `reply` must tell it from every other reply of any chat, and be
    /// the same in a resumed chat that repeats it.
    pub(super) fn record(
        &mut self,
        reply: &str,
        at: Option<Timestamp>,
        model: Option<&str>,
        counts: TokenCounts,
    ) {
        if !(1..=MAX_COUNT).contains(&counts.total()) {
            return;
        }
        let fingerprint = xxh3_64(reply.as_bytes());
        match self.places.entry(fingerprint) {
            Entry::Occupied(place) => {
                let known = &mut self.uses[*place.get()];
                known.counts = known.counts.max(counts);
            }
            Entry::Vacant(place) => {
                place.insert(self.uses.len());
                let model = model.filter(|name| (1..=MAX_MODEL_BYTES).contains(&name.len()));
                self.uses.push(TokenUse {
                    fingerprint,
                    at,
                    model: model.map(str::to_owned),
                    counts,
                });
            }
        }
    }

    /// Records the tokens of a reply whose id a resumed chat does not keep, or that has none. Its
    /// time and its counts tell it from the others.
    pub(super) fn record_by_time(
        &mut self,
        at: Option<Timestamp>,
        model: Option<&str>,
        counts: TokenCounts,
    ) {
        let millisecond = at.map(Timestamp::as_millisecond).unwrap_or_default();
        let reply = format!("{millisecond} {} {}", counts.total(), counts.output);
        self.record(&reply, at, model, counts);
    }

    pub(super) fn into_list(self) -> Vec<TokenUse> {
        self.uses
    }
}

/// The sum of the counts under these names. A count that is missing is 0.
pub(super) fn sum_of(counts: &Value, names: &[&str]) -> u64 {
    let present = names.iter().filter_map(|name| counts[name].as_u64());
    present.fold(0, u64::saturating_add)
}

/// The counts of a client whose `input` includes what was read from the cache.
pub(super) fn with_cache_in_input(input: u64, cached: u64, output: u64) -> TokenCounts {
    TokenCounts {
        input: input.saturating_sub(cached),
        cached,
        output,
    }
}
