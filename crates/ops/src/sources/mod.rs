//! The files that TOMC reads and does not own: vaults, transcripts and documents.

pub(crate) mod histories;
pub(crate) mod transcripts;
pub(crate) mod vault;
