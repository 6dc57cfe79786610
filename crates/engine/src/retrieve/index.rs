//! An inverted index of a history's passages.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::TermId;
use super::variants::Alphabet;
use crate::read::cues::{CUES, Cue, cues_of};
use crate::source::history::History;
use crate::source::passage::Passage;
use crate::text::terms::{for_each_word, terms_of_word};
use crate::text::word_key::WordKey;

/// This marks a term that has not been seen in any passage yet.
const NO_PASSAGE: usize = usize::MAX;

/// How often a term stands in one passage.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Posting {
    pub(crate) passage: u32,
    pub(crate) count: u32,
}

/// The terms of each passage, and the passages of each term.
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
    alphabet: Alphabet,
}

/// The words that have been met, as they were written. Stemming is slow and words repeat, so each
/// spelling is analysed once.
#[derive(Default)]
struct Spellings<'a> {
    known: FxHashMap<WordKey<'a>, Spelling>,
    /// Every spelling's terms, one spelling after another.
    terms: Vec<TermId>,
}

struct Spelling {
    /// Where its terms stand in [`Spellings::terms`].
    terms: Range<u32>,
    /// A bit for each class of cue word that it belongs to.
    cue_bits: u16,
}

impl Index {
    pub(crate) fn new(history: &History, passages: &[Passage]) -> Self {
        Self::of_titled_texts(passages.iter().map(|passage| {
            let title = history.title_of(history.turn_of(passage.segments.start));
            [title, history.body_of(&passage.segments)]
        }))
    }

    /// Indexes each text as a passage of its own.
    pub(crate) fn of_texts<'a>(texts: impl Iterator<Item = &'a str>) -> Self {
        Self::of_titled_texts(texts.map(|text| ["", text]))
    }

    fn of_titled_texts<'a>(passages: impl Iterator<Item = [&'a str; 2]>) -> Self {
        let mut index = Self {
            term_starts: vec![0],
            ..Self::default()
        };
        let mut spellings = Spellings::default();
        for title_and_text in passages {
            let mut cue_counts = [0; CUES];
            for text in title_and_text {
                for_each_word(text, |word| {
                    index.add_word(word, &mut spellings, &mut cue_counts)
                });
            }
            index.cues.push(cue_counts);
            index.term_starts.push(index.terms.len());
        }
        index.posting_starts = index.count_postings();
        index.postings = index.fill_postings();
        index.alphabet = Alphabet::new(&index.ids);
        index
    }

    /// Adds a word to the passage that is being read.
    fn add_word<'a>(
        &mut self,
        word: &'a str,
        spellings: &mut Spellings<'a>,
        cue_counts: &mut [u8; CUES],
    ) {
        let spelling = spellings
            .known
            .entry(WordKey::of(word))
            .or_insert_with(|| self.learn_spelling(word, &mut spellings.terms));
        let Range { start, end } = spelling.terms;
        self.terms
            .extend_from_slice(&spellings.terms[start as usize..end as usize]);
        if spelling.cue_bits != 0 {
            for (cue, count) in cue_counts.iter_mut().enumerate() {
                *count = count.saturating_add(u8::from(has_bit(spelling.cue_bits, cue)));
            }
        }
    }

    /// Gives a new spelling's terms their ids, and appends those to `spelling_terms`.
    fn learn_spelling(&mut self, word: &str, spelling_terms: &mut Vec<TermId>) -> Spelling {
        let start = spelling_terms.len() as u32;
        let cue_bits = cues_of(word);
        for term in terms_of_word(word) {
            let next_id = self.ids.len() as TermId;
            let is_number = term.starts_with(char::is_numeric);
            let id = *self.ids.entry(term.into()).or_insert(next_id);
            if id == next_id {
                self.is_number.push(is_number);
                self.is_name.push(true);
            }
            self.is_name[id as usize] &= has_bit(cue_bits, Cue::Capital as usize);
            spelling_terms.push(id);
        }
        Spelling {
            terms: start..spelling_terms.len() as u32,
            cue_bits,
        }
    }

    fn passage_count(&self) -> usize {
        self.term_starts.len() - 1
    }

    /// Where each term's postings will start, and at the end how many there are in all.
    fn count_postings(&self) -> Vec<usize> {
        let mut last_passage = vec![NO_PASSAGE; self.term_count()];
        let mut starts = vec![0; self.term_count() + 1];
        for passage in 0..self.passage_count() {
            for &term in self.terms_of(passage) {
                let term = term as usize;
                starts[term + 1] += usize::from(last_passage[term] != passage);
                last_passage[term] = passage;
            }
        }
        for term in 1..starts.len() {
            starts[term] += starts[term - 1];
        }
        starts
    }

    fn fill_postings(&self) -> Vec<Posting> {
        let mut postings = vec![Posting::default(); self.posting_starts[self.term_count()]];
        let mut last_passage = vec![NO_PASSAGE; self.term_count()];
        let mut ends = self.posting_starts.clone();
        for passage in 0..self.passage_count() {
            for &term in self.terms_of(passage) {
                let term = term as usize;
                ends[term] += usize::from(last_passage[term] != passage);
                last_passage[term] = passage;
                let posting = &mut postings[ends[term] - 1];
                posting.passage = passage as u32;
                posting.count += 1;
            }
        }
        postings
    }

    pub(crate) fn id(&self, term: &str) -> Option<TermId> {
        self.ids.get(term).copied()
    }

    /// The terms that differ from `term` by a short ending; and if the history lacks `term` itself,
    /// those that differ by a slip of the finger.
    pub(crate) fn variants(&self, term: &str) -> Vec<TermId> {
        let mut ids = self.alphabet.with_other_ending(term);
        if self.id(term).is_none() {
            ids.extend(self.alphabet.with_a_slip(term));
        }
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

    /// How often the passage has a word of this class.
    pub(crate) fn cue_count(&self, passage: usize, cue: Cue) -> u8 {
        self.cues[passage][cue as usize]
    }

    pub(crate) fn terms_of(&self, passage: usize) -> &[TermId] {
        &self.terms[self.term_starts[passage]..self.term_starts[passage + 1]]
    }

    pub(crate) fn postings(&self, term: TermId) -> &[Posting] {
        &self.postings[self.posting_starts[term as usize]..self.posting_starts[term as usize + 1]]
    }

    /// About how many terms a passage has.
    pub(crate) fn mean_length(&self) -> f32 {
        (self.terms.len() as f32 / self.term_starts.len() as f32).max(1.0)
    }
}

fn has_bit(bits: u16, bit: usize) -> bool {
    (bits >> bit) & 1 == 1
}
