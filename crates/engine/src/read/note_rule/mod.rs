//! Whether a saved note lays down a standing rule.
//!
//! The model that briefs use knows how a user instructs an assistant, but takes many a plain fact
//! for a rule. So a second model, which `tomc-bench fit-note-rules` fits on notebooks, joins it.

use crate::fitted::chance;
use crate::fitted::wording::{Wording, WordingModel};
use crate::read::intent;

const SHIPPED: WordingModel = WordingModel(include_bytes!("rule.weights"));
/// The log odds are a weighted mean of the two models', in which that of briefs has this share.
const SHARE_OF_BRIEFS: f32 = 0.3;
/// A rule is short, so only this much of a note is read.
const READ_BYTES: usize = 400;

/// How likely a note is to lay down a standing rule, from 0 to 1.
pub fn rule_chance(note: &str) -> f32 {
    rule_chance_with(SHIPPED, note)
}

/// As [`rule_chance`], with another model for notes than the shipped one.
pub fn rule_chance_with(model: WordingModel<'_>, note: &str) -> f32 {
    let wording = Wording::of(&note[..note.floor_char_boundary(READ_BYTES)]);
    let log_odds = SHARE_OF_BRIEFS * intent::RULE.log_odds(&wording)
        + (1.0 - SHARE_OF_BRIEFS) * model.log_odds(&wording);
    chance(log_odds)
}
