//! Finds the instructions and preferences in a history that hold for every later task.

use crate::read::rules::{Force, force_of};
use crate::source::history::{History, Kind, Role};
use crate::text::sentences::sentences;

/// A segment that gives an instruction.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Rule {
    pub(crate) segment: usize,
    pub(crate) force: Force,
}

/// Returns the rules that people and short system messages give, in order.
pub(crate) fn standing_rules(history: &History) -> Vec<Rule> {
    let mut rules = Vec::new();
    for turn in history.turns.iter().filter(|turn| turn.is_human()) {
        let is_system_prompt = turn.role == Some(Role::System) && turn.is_short;
        for segment in turn.segments.clone() {
            if history.segments[segment].kind != Kind::Prose {
                continue;
            }
            let force = if is_system_prompt {
                Some(Force::Standing)
            } else {
                sentences(history.body(segment)).filter_map(force_of).max()
            };
            if let Some(force) = force {
                rules.push(Rule { segment, force });
            }
        }
    }
    rules
}
