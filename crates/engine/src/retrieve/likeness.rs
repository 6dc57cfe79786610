//! Finds notes that say nearly the same, without comparing every pair: alike sets of terms tend to share their smallest hashes.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::text::terms::index_terms;

const MIN_TERMS: usize = 3;
/// In percent of the terms of both.
const MIN_SHARED: usize = 80;
const BANDS: u64 = 8;
const MAX_BUCKET: usize = 4;

/// Each note that is nearly the same as an earlier one, after that one.
pub fn near_duplicates<'a>(notes: impl Iterator<Item = &'a str>) -> Vec<(usize, usize)> {
    let (mut sets, mut buckets, mut pairs) = (
        Vec::<Vec<u64>>::new(),
        FxHashMap::<u64, Vec<u32>>::default(),
        Vec::new(),
    );
    for (at, note) in notes.enumerate() {
        let mut terms: Vec<u64> = index_terms([note])
            .iter()
            .map(|term| xxh3_64(term.as_bytes()))
            .collect();
        terms.sort_unstable();
        let smallest = |seed: u64| {
            terms
                .iter()
                .map(|term| {
                    (term ^ seed.wrapping_mul(0x9e37_79b9_7f4a_7c15))
                        .wrapping_mul(0xd6e8_feb8_6659_fd93)
                })
                .min()
                .unwrap_or_default()
        };
        let is_alike = |other: &[u64]| {
            let shared = other
                .iter()
                .filter(|term| terms.binary_search(term).is_ok())
                .count();
            shared * 100 >= (terms.len() + other.len() - shared) * MIN_SHARED
        };
        let mut twin = None;
        for band in (0..BANDS).filter(|_| terms.len() >= MIN_TERMS) {
            let bucket = buckets
                .entry((0..3).fold(band, |key: u64, row| {
                    key.rotate_left(21) ^ smallest(band * 3 + row)
                }))
                .or_default();
            twin = twin.or_else(|| {
                bucket
                    .iter()
                    .map(|&other| other as usize)
                    .find(|&other| is_alike(&sets[other]))
            });
            bucket.extend((bucket.len() < MAX_BUCKET).then_some(at as u32));
        }
        pairs.extend(twin.map(|twin| (twin, at)));
        sets.push(terms);
    }
    pairs
}
