//! Fits text to a budget of tokens and a cap on characters.

pub(crate) mod limits;
pub(crate) mod packer;
pub(crate) mod prepared;
pub(crate) mod render;
