//! An inverted index of a history's passages.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::history::History;
use crate::passage::Passage;
use crate::text::terms::{for_each_word, terms_of_word};

/// A term's number within one index.
pub(crate) type TermId = u32;

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Posting {
    pub(crate) passage: u32,
    pub(crate) count: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Index {
    ids: FxHashMap<Box<str>, TermId>,
    /// Every passage's terms, in the order of the text, one passage after another.
    terms: Vec<TermId>,
    term_starts: Vec<usize>,
    /// Every term's postings, in the order of the passages, one term after another.
    postings: Vec<Posting>,
    posting_starts: Vec<usize>,
}

impl Index {
    pub(crate) fn new(history: &History, passages: &[Passage]) -> Self {
        let mut index = Self { term_starts: vec![0], ..Self::default() };
        // Stemming is slow and words repeat, so each spelling is analysed once.
        let mut spellings: FxHashMap<&str, Range<u32>> = FxHashMap::default();
        let mut spelling_terms: Vec<TermId> = Vec::new();
        for passage in passages {
            for_each_word(history.body_of(&passage.segments), |word| {
                let found = spellings.entry(word).or_insert_with(|| {
                    let start = spelling_terms.len() as u32;
                    for term in terms_of_word(word) {
                        let next = index.ids.len() as TermId;
                        spelling_terms.push(*index.ids.entry(term.into()).or_insert(next));
                    }
                    start..spelling_terms.len() as u32
                });
                index.terms.extend_from_slice(&spelling_terms[found.start as usize..found.end as usize]);
            });
            index.term_starts.push(index.terms.len());
        }
        index.invert();
        index
    }

    fn invert(&mut self) {
        let passages = self.term_starts.len() - 1;
        let mut last_seen = vec![usize::MAX; self.ids.len()];
        let mut starts = vec![0; self.ids.len() + 1];
        for passage in 0..passages {
            for &term in self.terms_of(passage) {
                starts[term as usize + 1] += usize::from(last_seen[term as usize] != passage);
                last_seen[term as usize] = passage;
            }
        }
        for term in 1..starts.len() {
            starts[term] += starts[term - 1];
        }
        let mut postings = vec![Posting::default(); starts[self.ids.len()]];
        let mut ends = starts.clone();
        last_seen.fill(usize::MAX);
        for passage in 0..passages {
            for term in self.terms_of(passage).iter().map(|&term| term as usize) {
                ends[term] += usize::from(last_seen[term] != passage);
                last_seen[term] = passage;
                let posting = &mut postings[ends[term] - 1];
                *posting = Posting { passage: passage as u32, count: posting.count + 1 };
            }
        }
        (self.postings, self.posting_starts) = (postings, starts);
    }

    pub(crate) fn id(&self, term: &str) -> Option<TermId> {
        self.ids.get(term).copied()
    }

    pub(crate) fn terms_of(&self, passage: usize) -> &[TermId] {
        &self.terms[self.term_starts[passage]..self.term_starts[passage + 1]]
    }

    pub(crate) fn postings(&self, term: TermId) -> &[Posting] {
        &self.postings[self.posting_starts[term as usize]..self.posting_starts[term as usize + 1]]
    }

    pub(crate) fn mean_length(&self) -> f32 {
        (self.terms.len() as f32 / self.term_starts.len() as f32).max(1.0)
    }
}
