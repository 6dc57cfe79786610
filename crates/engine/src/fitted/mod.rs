//! The two kinds of model that are fitted on labelled cases. `tomc-bench` fits them, and the
//! weights of each model lie beside the code that uses it.

pub(crate) mod network;
pub(crate) mod wording;

/// The inputs of a network, each under the name that the model's file gives it.
pub(crate) type Features = Vec<(&'static str, f32)>;

/// The logarithm of one more than a count, so that none gives 0. A network is given counts in this
/// form, since one more matters less among many.
pub(crate) fn log(count: impl TryInto<u64>) -> f32 {
    (count.try_into().unwrap_or(u64::MAX) as f32).ln_1p()
}

/// The chance, from 0 to 1, that has these log odds.
pub(crate) fn chance(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}
