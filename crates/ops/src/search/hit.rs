//! An entry that a search has found.

/// An entry that answers a query.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Hit {
    pub(crate) position: usize,
    /// The score is roughly the share of the query that the entry has.
    pub(crate) score: f32,
}
