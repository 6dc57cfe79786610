//! An inverted index of a history's passages.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::read::cues::{CUES, Cue, cues_of};
use crate::source::history::History;
use crate::source::passage::Passage;
use crate::text::terms::{for_each_word, terms_of_word};

const MIN_WORD_BYTES: usize = 4;
const MAX_VARIANTS: usize = 16;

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
    /// How often each passage has each class of cue word.
    cues: Vec<[u8; CUES]>,
    /// For each term, whether it is always written with a capital.
    is_name: Vec<bool>,
    is_number: Vec<bool>,
    /// The longer terms in alphabetical order.
    alphabet: Vec<(Box<str>, TermId)>,
}

impl Index {
    pub(crate) fn new(history: &History, passages: &[Passage]) -> Self {
        let mut index = Self {
            term_starts: vec![0],
            ..Self::default()
        };
        // Stemming is slow and words repeat, so each spelling is analysed once.
        let mut spellings: FxHashMap<&str, (Range<u32>, u16)> = FxHashMap::default();
        let mut spelling_terms: Vec<TermId> = Vec::new();
        for passage in passages {
            let mut cues = [0_u8; CUES];
            let texts = [
                history.title_of(history.turn_of(passage.segments.start)),
                history.body_of(&passage.segments),
            ];
            texts.into_iter().for_each(|text| {
                for_each_word(text, |word| {
                    let (found, bits) = spellings.entry(word).or_insert_with(|| {
                        let start = spelling_terms.len() as u32;
                        let bits = cues_of(word);
                        for term in terms_of_word(word) {
                            let next = index.ids.len() as TermId;
                            let is_number = term.starts_with(char::is_numeric);
                            let id = *index.ids.entry(term.into()).or_insert(next);
                            index.is_number.resize(index.ids.len(), is_number);
                            index.is_name.resize(index.ids.len(), true);
                            index.is_name[id as usize] &= bits >> Cue::Capital as u16 & 1 == 1;
                            spelling_terms.push(id);
                        }
                        (start..spelling_terms.len() as u32, bits)
                    });
                    index.terms.extend_from_slice(
                        &spelling_terms[found.start as usize..found.end as usize],
                    );
                    if *bits != 0 {
                        (0..).zip(&mut cues).for_each(|(cue, count)| {
                            *count = count.saturating_add((*bits >> cue & 1) as u8)
                        });
                    }
                })
            });
            index.cues.push(cues);
            index.term_starts.push(index.terms.len());
        }
        index.invert();
        index.alphabet = index
            .ids
            .iter()
            .filter(|(term, _)| is_long_word(term))
            .map(|(term, &id)| (term.clone(), id))
            .collect();
        index.alphabet.sort_unstable();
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
                *posting = Posting {
                    passage: passage as u32,
                    count: posting.count + 1,
                };
            }
        }
        (self.postings, self.posting_starts) = (postings, starts);
    }

    pub(crate) fn id(&self, term: &str) -> Option<TermId> {
        self.ids.get(term).copied()
    }

    /// The terms that differ from `term` by a short ending, as "injury" does from "injured"; and if
    /// the history lacks `term` itself, those that differ by a slip of the finger.
    pub(crate) fn variants(&self, term: &str) -> Vec<TermId> {
        if !is_long_word(term) {
            return Vec::new();
        }
        let family = |prefix_length: usize| {
            let prefix = &term[..prefix_length];
            let from = self
                .alphabet
                .partition_point(|(other, _)| **other < *prefix);
            self.alphabet[from..]
                .iter()
                .take_while(move |(other, _)| other.starts_with(prefix))
                .filter(|(other, _)| **other != *term)
        };
        let shared = |other: &str| {
            other
                .bytes()
                .zip(term.bytes())
                .take_while(|(a, b)| a == b)
                .count()
        };
        let ends_differently = |other: &str| {
            other.len() <= shared(other) + 4
                && (shared(other) > MIN_WORD_BYTES || shared(other) == term.len().min(other.len()))
        };
        let is_slip = |other: &str| {
            let (a, b) = (
                &term.as_bytes()[shared(other)..],
                &other.as_bytes()[shared(other)..],
            );
            let is_swap =
                a.len() > 1 && b.len() > 1 && [a[0], a[1]] == [b[1], b[0]] && a[2..] == b[2..];
            is_swap
                || a.get(1..) == Some(b)
                || b.get(1..) == Some(a)
                || (term.len() > 6 && a.get(1..) == b.get(1..))
        };
        let endings = family(MIN_WORD_BYTES.max(term.len() - 2))
            .take(MAX_VARIANTS)
            .filter(|(other, _)| ends_differently(other));
        let may_be_a_slip = term.len() > 5 && self.id(term).is_none();
        let slips = family(2)
            .take_while(|_| may_be_a_slip)
            .filter(|(other, _)| is_slip(other))
            .take(MAX_VARIANTS);
        let mut ids: Vec<TermId> = endings.chain(slips).map(|&(_, id)| id).collect();
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    pub(crate) fn term_count(&self) -> usize {
        self.ids.len()
    }

    pub(crate) fn is_name(&self, term: TermId) -> bool {
        self.is_name[term as usize]
    }

    pub(crate) fn is_number(&self, term: TermId) -> bool {
        self.is_number[term as usize]
    }

    pub(crate) fn cues_of(&self, passage: usize) -> [u8; CUES] {
        self.cues[passage]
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

fn is_long_word(term: &str) -> bool {
    term.len() >= MIN_WORD_BYTES && term.bytes().all(|byte| byte.is_ascii_lowercase())
}
