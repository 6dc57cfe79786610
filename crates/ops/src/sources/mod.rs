//! The files that TOMC reads and does not own: vaults, transcripts and documents.
//!
//! Each of the three implements [`source::Source`].

pub(crate) mod documents;
pub(crate) mod histories;
pub(crate) mod notebooks;
pub(crate) mod past;
mod source;
pub(crate) mod transcripts;
pub(crate) mod vault;
