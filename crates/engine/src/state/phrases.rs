//! Finds known names in text, whatever their case or script and whether spaces or underscores join
//! their words.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::text::script::{composed, is_unspaced, is_word_char, simplified};

/// Longer phrases are stored, but not looked for inside text.
const MAX_MENTION_ATOMS: usize = 12;

/// These are the constants of the FNV-1a hash, which can take a word one character at a time.
const FNV_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
const FNV_PRIME: u64 = 0x0100_0000_01b3;
/// Multiplying by this odd number, 2^64 over the golden ratio, spreads a hash over all its bits.
const SPREADING_FACTOR: u64 = 0x9e37_79b9_7f4a_7c15;

/// The hash of a phrase's atoms: its words, and the single characters of unspaced scripts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct PhraseId(u64);

impl PhraseId {
    pub(crate) fn of(phrase: &str) -> Self {
        Self::of_atoms(&atoms(phrase))
    }

    pub(crate) fn of_atoms(atoms: &[u64]) -> Self {
        atoms
            .iter()
            .fold(Self::default(), |id, &atom| id.then(atom))
    }

    /// Returns the id of this phrase with one more atom at its end.
    fn then(self, atom: u64) -> Self {
        Self((self.0.rotate_left(23) ^ atom).wrapping_mul(SPREADING_FACTOR))
    }
}

/// The hashes of the atoms of `text`. 的 is skipped, since 测试的端口 is 测试端口.
pub(crate) fn atoms(text: &str) -> Vec<u64> {
    let mix = |hash: u64, c: char| (hash ^ u64::from(c)).wrapping_mul(FNV_PRIME);
    let mut atoms = Vec::with_capacity(text.len() / 4);
    let mut word = None;
    for c in composed(text).chars() {
        if c.is_ascii_alphanumeric() || (word.is_some() && matches!(c, '+' | '#')) {
            word = Some(mix(word.unwrap_or(FNV_BASIS), c.to_ascii_lowercase()));
        } else if is_word_char(c) {
            word = Some(c.to_lowercase().fold(word.unwrap_or(FNV_BASIS), mix));
        } else {
            atoms.extend(word.take());
            if is_unspaced(c) && c != '的' {
                atoms.push(mix(FNV_BASIS, simplified(c)));
            }
        }
    }
    atoms.extend(word);
    atoms
}

/// Phrases, each with a number.
#[derive(Debug, Default)]
pub(crate) struct Phrases {
    numbers: FxHashMap<PhraseId, usize>,
    prefixes: FxHashSet<PhraseId>,
}

impl Phrases {
    pub(crate) fn insert(&mut self, atoms: &[u64], number: usize) {
        let mut id = PhraseId::default();
        for &atom in atoms.iter().take(MAX_MENTION_ATOMS) {
            id = id.then(atom);
            self.prefixes.insert(id);
        }
        self.numbers.insert(PhraseId::of_atoms(atoms), number);
    }

    /// Returns the numbers of the phrases among `atoms`, each once. Where two overlap, the longer
    /// one counts.
    pub(super) fn find(&self, atoms: &[u64]) -> Vec<usize> {
        let mut found = Vec::new();
        let mut start = 0;
        while start < atoms.len() {
            let Some((length, number)) = self.longest_at_start_of(&atoms[start..]) else {
                start += 1;
                continue;
            };
            if !found.contains(&number) {
                found.push(number);
            }
            start += length;
        }
        found
    }

    /// Returns the length and the number of the longest phrase with which `atoms` start.
    fn longest_at_start_of(&self, atoms: &[u64]) -> Option<(usize, usize)> {
        let mut id = PhraseId::default();
        let mut longest = None;
        for (length, &atom) in (1..).zip(atoms) {
            id = id.then(atom);
            if !self.prefixes.contains(&id) {
                break;
            }
            if let Some(&number) = self.numbers.get(&id) {
                longest = Some((length, number));
            }
        }
        longest
    }
}
