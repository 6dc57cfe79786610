//! The texts that a model is handed. Each view chooses what to offer, and renders it.

pub(crate) mod brief;
pub(crate) mod cover;
pub(crate) mod delta;
pub(crate) mod past;
pub(crate) mod prepared;
