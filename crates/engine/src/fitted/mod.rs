//! The two kinds of model that are fitted on labelled cases. `tomc-bench` fits them, and the
//! weights of each model lie beside the code that uses it.

pub(crate) mod network;
pub(crate) mod wording;
