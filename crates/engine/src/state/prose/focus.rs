//! Remembers what the talk is about, so that "make it Cedar" has something to change.

use super::reading::Reading;
use crate::read::prose::clause::{Act, Certainty, Frame, Look};
use crate::state::FactId;
use crate::text::script::is_han;

/// A change that names nothing may refer this many sentences back.
const MAX_REACH: usize = 8;

#[derive(Debug, Default)]
pub(super) struct Focus {
    pub(super) facts: Vec<FactId>,
    /// This is a topic that has no value yet.
    topic: Option<String>,
    /// It was brought up, rather than just given a value.
    pub(super) is_open: bool,
    /// People have said this many sentences since.
    pub(super) age: usize,
}

impl Focus {
    /// The focus once a fact has been given a value.
    pub(super) fn on(fact: FactId) -> Self {
        Self {
            facts: vec![fact],
            ..Self::default()
        }
    }

    /// The focus after a clause that gave no value, if that clause brings anything up.
    pub(super) fn brought_up_by(reading: &Reading<'_>) -> Option<Self> {
        let clause = reading.clause;
        let topic = match clause.frame {
            Some(frame) => frame.topic,
            None if reading.remark.is_human && reading.valued.is_empty() => clause.subject,
            None => None,
        };
        let mut focus = Self {
            is_open: true,
            ..Self::default()
        };
        if !reading.named.is_empty() {
            focus.facts.clone_from(&reading.named);
        } else if let Some(topic) = topic {
            focus.topic = Some(topic.to_owned());
        } else if !reading.valued.is_empty() {
            focus.facts.clone_from(&reading.valued);
        } else {
            return None;
        }
        Some(focus)
    }

    /// The facts that this sentence or the one before was about.
    pub(super) fn fresh_facts(&self) -> &[FactId] {
        if self.age <= 1 { &self.facts } else { &[] }
    }

    /// How surely a frame with no topic is about the focus, or `None` if it is not.
    pub(super) fn reach_of(&self, frame: &Frame<'_>, reading: &Reading<'_>) -> Option<Certainty> {
        let is_tied = frame.points_back || reading.revises || reading.is_brief();
        // "Switched to decaf" is about something that it need not name, and "thanks, Ana" about Ana.
        if (frame.look != Look::Distinct && !is_tied) || reading.remark.people.contains(frame.new) {
            return None;
        }
        let changes = frame.act == Act::Changes || reading.revises;
        let is_fresh = self.age <= 1;
        // "It's Turing" is sure only straight after what it corrects: "no longer Hopper, it's Turing".
        let has_a_telling_verb =
            frame.act != Act::Describes || (self.age == 0 && !reading.clause.is_fragment);
        if changes && has_a_telling_verb && is_fresh && is_tied && self.facts.len() <= 1 {
            return Some(Certainty::Sure);
        }
        let may_refer_back = match frame.act {
            _ if changes => self.age <= MAX_REACH,
            Act::Describes => is_fresh && reading.is_brief(),
            Act::Chooses | Act::Changes => is_fresh,
        };
        may_refer_back.then_some(Certainty::Possible)
    }

    /// The topic that was just brought up, if it is specific enough to become a key.
    pub(super) fn new_key(&self) -> Option<&str> {
        let is_specific = |topic: &&str| topic.contains(' ') || topic.matches(is_han).count() > 2;
        self.topic.as_deref().filter(is_specific)
    }
}
