//! Finds notes that say nearly the same, without comparing every pair.
//!
//! The method is MinHash: two sets of terms that are alike tend to share their smallest hashes. So
//! each note is put into a few buckets by those, and is compared only with others in its buckets.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::parallel::for_each_on_two_threads;
use crate::text::terms::index_terms;

/// A note of fewer terms is too easily like another.
const MIN_TERMS: usize = 3;
/// Two notes are alike if they share this much of all their terms.
const MIN_SHARED_PERCENT: usize = 80;
/// Each note goes into this many buckets, and each bucket is named by this many smallest hashes.
const BANDS: u64 = 8;
const HASHES_PER_BAND: u64 = 3;
/// A bucket keeps only its first few notes, so that many copies of one note stay quick to check.
const MAX_BUCKET_NOTES: usize = 4;
/// Two threads take turns to split so many notes into terms.
const NOTES_PER_BATCH: usize = 256;

/// As much of a note's sections as is worth comparing with another note.
pub fn compared_start<'a>(sections: impl Iterator<Item = &'a str>) -> String {
    /// This bounds the time that a comparison takes.
    const MAX_COMPARED_CHARS: usize = 2000;
    let characters = sections.flat_map(|text| text.chars().chain(['\n']));
    characters.take(MAX_COMPARED_CHARS).collect()
}

/// The places of an earlier note and of a later one, for each note that nearly repeats another.
pub fn near_duplicates(notes: &[impl AsRef<str> + Sync]) -> Vec<(usize, usize)> {
    let mut term_sets: Vec<Vec<u64>> = Vec::new();
    for_each_on_two_threads(
        notes.chunks(NOTES_PER_BATCH),
        |batch| Vec::from_iter(batch.iter().map(|note| sorted_term_hashes(note.as_ref()))),
        |batch| term_sets.extend(batch),
    );
    let mut buckets: FxHashMap<u64, Vec<u32>> = FxHashMap::default();
    let mut pairs = Vec::new();
    for (place, terms) in term_sets.iter().enumerate() {
        if terms.len() < MIN_TERMS {
            continue;
        }
        let mut twin = None;
        for band in 0..BANDS {
            let bucket = buckets.entry(bucket_key(terms, band)).or_default();
            if twin.is_none() {
                let mut others = bucket.iter().map(|&other| other as usize);
                twin = others.find(|&other| are_alike(terms, &term_sets[other]));
            }
            if bucket.len() < MAX_BUCKET_NOTES {
                bucket.push(place as u32);
            }
        }
        if let Some(twin) = twin {
            pairs.push((twin, place));
        }
    }
    pairs
}

fn sorted_term_hashes(note: &str) -> Vec<u64> {
    let terms = index_terms([note]);
    let mut hashes: Vec<u64> = terms.iter().map(|term| xxh3_64(term.as_bytes())).collect();
    hashes.sort_unstable();
    hashes
}

fn bucket_key(terms: &[u64], band: u64) -> u64 {
    let mut key = band;
    for row in 0..HASHES_PER_BAND {
        let seed = band * HASHES_PER_BAND + row;
        let smallest = terms.iter().map(|&term| rehash(term, seed)).min();
        key = key.rotate_left(u64::BITS / HASHES_PER_BAND as u32) ^ smallest.unwrap_or_default();
    }
    key
}

/// Another hash of a term for each seed. The factors are large odd numbers that mix bits well.
fn rehash(term: u64, seed: u64) -> u64 {
    (term ^ seed.wrapping_mul(0x9e37_79b9_7f4a_7c15)).wrapping_mul(0xd6e8_feb8_6659_fd93)
}

fn are_alike(sorted: &[u64], other: &[u64]) -> bool {
    let shared = other
        .iter()
        .filter(|term| sorted.binary_search(term).is_ok())
        .count();
    let all = sorted.len() + other.len() - shared;
    shared * 100 >= all * MIN_SHARED_PERCENT
}
