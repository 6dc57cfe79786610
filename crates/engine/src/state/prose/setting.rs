//! Gives a key the value of a clause that fits a frame, as surely as its wording allows.

use super::doubts::doubt_similar_keys;
use super::focus::Focus;
use super::reading::{Reading, Shape, overlaps};
use crate::read::prose::clause::{Act, Certainty, Frame, Look};
use crate::state::{Fact, FactId, Footing, Ledger, Origin};

/// A clause that fits a frame, and that its speaker stands behind.
pub(super) struct Setting<'a> {
    pub(super) reading: &'a Reading<'a>,
    pub(super) frame: &'a Frame<'a>,
    /// How far the sentence asserts the clause.
    pub(super) certainty: Certainty,
}

impl Setting<'_> {
    /// Applies the clause, and returns the fact that it was about.
    pub(super) fn apply(&self, focus: &Focus, ledger: &mut Ledger) -> Option<FactId> {
        let (topic, value) = self.reading.topic_and_value(self.frame, ledger);
        if let Some(id) = self.known_fact(topic.as_deref(), value, ledger) {
            self.change(id, value, self.certainty, ledger);
            return Some(id);
        }
        let Some(topic) = topic else {
            return self.apply_to(focus, ledger);
        };
        doubt_similar_keys(&topic, value, self.frame, self.reading, ledger);
        self.introduce(&topic, value, ledger)
    }

    /// The fact that the clause names by its key, or by its old value.
    fn known_fact(&self, topic: Option<&str>, value: &str, ledger: &Ledger) -> Option<FactId> {
        let first_with = |ids: &[FactId], value: &str| {
            let mut ids = ids.iter().copied();
            ids.find(|&id| ledger.facts[id].has_value(value))
        };
        let Some(topic) = topic else {
            return first_with(&self.reading.valued, self.frame.old?);
        };
        if let Some(id) = ledger.find(topic) {
            return Some(id);
        }
        if let Some(old) = self.frame.old {
            return first_with(&ledger.similar_to(topic), old);
        }
        // "We replaced Hopper with Turing" has the old value where a key would stand.
        if self.frame.act == Act::Changes && Shape::of(topic).is_like(Shape::of(value)) {
            return first_with(&self.reading.valued, topic);
        }
        None
    }

    /// "Make it Cedar" changes what was last spoken of.
    fn apply_to(&self, focus: &Focus, ledger: &mut Ledger) -> Option<FactId> {
        let reach = focus.reach_of(self.frame, self.reading)?;
        let value = self.frame.new;
        if let Some(key) = focus.new_key() {
            // The key is only a guess, so it takes the plainest of changes to give it a value.
            let is_plain = self.frame.act == Act::Changes
                && self.frame.look == Look::Distinct
                && self.frame.points_back
                && self.reading.is_brief();
            if reach < Certainty::Sure || !is_plain {
                return None;
            }
            doubt_similar_keys(key, value, self.frame, self.reading, ledger);
            return self.introduce(key, value, ledger);
        }
        let mut changed = None;
        for &id in &focus.facts {
            let is_like = Shape::of(&ledger.facts[id].value).is_like(Shape::of(value));
            if is_like || reach == Certainty::Sure {
                self.change(id, value, self.certainty.min(reach), ledger);
                changed = Some(id);
            }
        }
        changed
    }

    /// Gives a key its first value, if there is no doubt about it.
    fn introduce(&self, key: &str, value: &str, ledger: &mut Ledger) -> Option<FactId> {
        let is_a_value = match self.frame.look {
            Look::Distinct => true,
            Look::Ordinary => self.frame.act == Act::Changes && !value.contains(' '),
            Look::Judgement => false,
        };
        // An assistant describes many things in passing.
        let is_in_passing = !self.reading.remark.is_human && self.frame.act == Act::Describes;
        if !is_a_value
            || is_in_passing
            || self.frame.is_doubtful
            || self.certainty < Certainty::Sure
        {
            return None;
        }
        let segment = self.reading.remark.segment;
        ledger.set_footing(segment, self.footing());
        Some(ledger.set(key, value, Origin::Prose, segment))
    }

    /// Takes a value for a known key: outright, flagged, or only as a doubt on the current one.
    fn change(&self, id: FactId, value: &str, asserted: Certainty, ledger: &mut Ledger) {
        let fact = &ledger.facts[id];
        let Some(certainty) = self.trust_in(value, fact).min(Some(asserted)) else {
            return;
        };
        let settles_a_doubt = certainty == Certainty::Sure && !fact.is_certain();
        if fact.has_value(value) && !settles_a_doubt {
            return;
        }
        let segment = self.reading.remark.segment;
        match certainty {
            Certainty::Sure => ledger.replace(id, value, Origin::Prose, segment),
            // Only a certain reading displaces a value that was typed as one.
            Certainty::Likely if !fact.is_typed() => {
                ledger.contest(id, value, Origin::Prose, segment);
            }
            Certainty::Likely | Certainty::Possible => return ledger.doubt(id, segment),
        }
        ledger.set_footing(segment, self.footing());
    }

    /// How surely the wording makes `value` the fact's value, or `None` if it is a mere remark.
    fn trust_in(&self, value: &str, fact: &Fact) -> Option<Certainty> {
        let frame = self.frame;
        let only_describes = frame.act == Act::Describes && !self.reading.revises;
        let is_ordinary = frame.look == Look::Ordinary;
        // "The cache is warm" says nothing new where the cache is Redis. "The theme is dark" may.
        let is_a_remark =
            is_ordinary && only_describes && !fact.value.starts_with(char::is_lowercase);
        if frame.look == Look::Judgement || is_a_remark {
            return None;
        }
        let shape = Shape::of(value);
        let is_unclear = frame.is_doubtful
            || !shape.is_like(Shape::of(&fact.value))
            || (is_ordinary && (frame.act != Act::Changes || value.contains(' ')))
            || (only_describes && !self.reading.remark.is_human);
        if is_unclear {
            return Some(Certainty::Possible);
        }
        let may_be_a_place = frame.may_be_a_place
            && shape == Shape::Name
            && frame.old.is_none_or(|old| !overlaps(old, &fact.value));
        // "From Dublin to Frankfurt" says nothing of a database that is Postgres.
        if may_be_a_place && frame.old.is_some() {
            return Some(Certainty::Possible);
        }
        let is_only_wished = frame.is_tentative && !self.reading.revises;
        if (may_be_a_place || is_only_wished) && !fact.has_value(value) {
            return Some(Certainty::Likely);
        }
        Some(Certainty::Sure)
    }

    /// How firmly the clause gives its value.
    fn footing(&self) -> Footing {
        let changes = self.frame.act == Act::Changes || self.reading.revises;
        let is_report = self.reading.clause.is_report;
        if is_report && self.frame.old.is_some() {
            Footing::Confirmed
        } else if !changes || self.frame.topic.is_none() {
            Footing::Mentioned
        } else if is_report {
            Footing::Announced
        } else {
            Footing::Requested
        }
    }
}
