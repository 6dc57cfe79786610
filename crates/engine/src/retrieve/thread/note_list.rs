//! A notebook that is held in memory, for fitting the models and for testing them.

use std::convert::Infallible;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::source::NoteSource;
use crate::text::terms::index_terms;

/// Some notes in order, with an index of their terms.
pub struct NoteList<'a> {
    notes: &'a [String],
    /// For each note, how close in meaning each of the notes is to it. It may be empty.
    closeness: &'a [Vec<f32>],
    positions_by_term: FxHashMap<String, Vec<usize>>,
}

impl<'a> NoteList<'a> {
    pub fn new(notes: &'a [String], closeness: &'a [Vec<f32>]) -> Self {
        let mut positions_by_term = FxHashMap::<String, Vec<usize>>::default();
        for (position, note) in notes.iter().enumerate() {
            for term in index_terms([note.as_str()]) {
                positions_by_term.entry(term).or_default().push(position);
            }
        }
        Self {
            notes,
            closeness,
            positions_by_term,
        }
    }

    fn positions_with(&self, term: &str) -> &[usize] {
        self.positions_by_term.get(term).map_or(&[], Vec::as_slice)
    }
}

impl NoteSource for NoteList<'_> {
    type Error = Infallible;

    fn note_count(&self) -> usize {
        self.notes.len()
    }

    fn end(&self) -> usize {
        self.notes.len()
    }

    fn newest_with(
        &self,
        terms: &[&str],
        among: Range<usize>,
        limit: usize,
    ) -> Result<Vec<usize>, Infallible> {
        let has_all = |position: &usize| {
            let mut lists = terms.iter().map(|term| self.positions_with(term));
            lists.all(|positions| positions.binary_search(position).is_ok())
        };
        Ok(among.rev().filter(has_all).take(limit).collect())
    }

    fn text_of(&self, position: usize) -> Result<Option<String>, Infallible> {
        Ok(self.notes.get(position).cloned())
    }

    fn closeness(
        &self,
        position: usize,
        among: Range<usize>,
    ) -> Result<Vec<(usize, f32)>, Infallible> {
        Ok(match self.closeness.get(position) {
            Some(to_each) => among.map(|other| (other, to_each[other])).collect(),
            None => Vec::new(),
        })
    }
}
