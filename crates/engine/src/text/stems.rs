//! Gives the stem of an English word.
//!
//! The stemmer is slow and words repeat, so each thread remembers what it did to the words that it
//! met last. It keeps only their hashes and how their ends change, and so holds nobody's text.

use std::cell::RefCell;

use rust_stemmers::{Algorithm, Stemmer};
use xxhash_rust::xxh3::xxh3_64;

/// A word's hash picks one of this many slots, and takes it from the word that had it.
const SLOTS: usize = 4096;

/// How one word becomes its stem.
#[derive(Clone, Copy, Default)]
struct Cut {
    word_hash: u64,
    kept_bytes: u8,
    /// This stands after what is kept, as the i of "retri" does.
    added: Option<char>,
}

thread_local! {
    static CUTS: RefCell<Vec<Cut>> = RefCell::new(vec![Cut::default(); SLOTS]);
}

/// `word` must be in lower case.
pub(super) fn stem_of(word: &str) -> String {
    let word_hash = xxh3_64(word.as_bytes());
    CUTS.with_borrow_mut(|cuts| {
        let cut = &mut cuts[word_hash as usize % SLOTS];
        if cut.word_hash == word_hash
            && let Some(kept) = word.get(..cut.kept_bytes.into())
        {
            let mut stem = String::with_capacity(kept.len() + 1);
            stem.push_str(kept);
            stem.extend(cut.added);
            return stem;
        }
        let stem = Stemmer::create(Algorithm::English).stem(word).into_owned();
        *cut = Cut::between(word, &stem, word_hash).unwrap_or(*cut);
        stem
    })
}

impl Cut {
    /// A few stems differ from their words by more than a last letter, and have no cut.
    fn between(word: &str, stem: &str, word_hash: u64) -> Option<Self> {
        let mut kept = stem.chars();
        let added = if word.starts_with(stem) {
            None
        } else {
            kept.next_back()
        };
        let kept = kept.as_str();
        word.starts_with(kept).then_some(Self {
            word_hash,
            kept_bytes: kept.len().try_into().ok()?,
            added,
        })
    }
}

#[test]
fn a_word_has_the_same_stem_each_time() {
    let stemmer = Stemmer::create(Algorithm::English);
    for word in [
        "retry",
        "hoping",
        "dying",
        "skies",
        "cafés",
        "possibility",
        "x",
        "stalled",
    ] {
        assert_eq!(
            [stem_of(word), stem_of(word)],
            [(); 2].map(|()| stemmer.stem(word))
        );
    }
}
