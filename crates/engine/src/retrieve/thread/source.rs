//! Where the notes of a thread come from, and which of them are looked for.

use std::ops::Range;

/// The notes of one notebook, each known by its position.
pub trait NoteSource {
    type Error;

    fn note_count(&self) -> usize;

    /// The position that the next note will get.
    fn end(&self) -> usize;

    /// Up to `limit` of the notes `among` these that have all the terms, the newest first.
    fn newest_with(
        &self,
        terms: &[&str],
        among: Range<usize>,
        limit: usize,
    ) -> Result<Vec<usize>, Self::Error>;

    /// Gives nothing for a note that is gone, or that takes no part in any thread.
    fn text_of(&self, position: usize) -> Result<Option<String>, Self::Error>;

    /// How close in meaning the notes `among` these are to the one at `position`, up to 1. It is
    /// empty without a model.
    fn closeness(
        &self,
        position: usize,
        among: Range<usize>,
    ) -> Result<Vec<(usize, f32)>, Self::Error>;
}

/// Which neighbours of a note are wanted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Look {
    /// The earlier notes that it may change.
    Back,
    /// The later notes that may change it.
    Ahead,
    /// Only the later notes that repeat much of it. This reads the fewest notes, and gives the same
    /// links with a model as without.
    AheadForRepeats,
}
