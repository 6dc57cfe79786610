//! Work that takes too long for a call, and so goes on in the background.

pub(crate) mod embedding;
pub(crate) mod safety_copy;
