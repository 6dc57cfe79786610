//! What a user's sentence does, as two fitted models judge it from its wording.
//!
//! `tomc-bench fit-intents` writes the weights.

use crate::fitted::chance;
use crate::fitted::wording::{Wording, WordingModel};

pub(super) const RULE: WordingModel = WordingModel(include_bytes!("rule.weights"));
const CORRECTION: WordingModel = WordingModel(include_bytes!("correction.weights"));

/// How likely a sentence is to do each thing, from 0 to 1.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Intent {
    /// It lays down something that still binds the assistant once the step in hand is done.
    pub(crate) rule: f32,
    /// It says that something was wrong, or takes back what was said earlier.
    pub(crate) correction: f32,
}

impl Intent {
    pub(crate) fn of(wording: &Wording) -> Self {
        Self {
            rule: chance(RULE.log_odds(wording)),
            correction: chance(CORRECTION.log_odds(wording)),
        }
    }
}
