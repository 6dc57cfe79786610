//! The files that TOMC reads and does not own: vaults, transcripts and documents.
//!
//! Each of the three implements [`source::Source`]. The folder of a shared notebook is no such
//! source, since it is written as well as read, and says something only as a whole.

pub(crate) mod documents;
pub(crate) mod histories;
pub(crate) mod media;
pub(crate) mod notebooks;
pub(crate) mod past;
pub(crate) mod recent_transcripts;
pub(crate) mod shared;
mod source;
pub(crate) mod transcripts;
pub(crate) mod vault;
