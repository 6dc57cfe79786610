//! One clause against the ledger: what it mentions, what value it offers, and how surely that is
//! taken.

use rustc_hash::FxHashSet;

use super::MAX_GUESSED_BYTES;
use crate::read::prose::clause::{Act, Certainty, Clause, Frame, Look};
use crate::read::prose::{is_quantity, look_of};
use crate::state::phrases::atoms;
use crate::state::{FactId, Ledger, Origin};
use crate::text::script::is_han;

/// One sentence that holds no explicit statement.
pub(crate) struct Remark<'a> {
    pub(crate) sentence: &'a str,
    pub(crate) segment: usize,
    pub(crate) turn: usize,
    pub(crate) is_human: bool,
    /// It stands in an assistant's long reply.
    pub(crate) is_advice: bool,
    /// The speaker, where several people talk.
    pub(crate) name: Option<&'a str>,
    /// Everyone who talks, since "thanks, Ana" offers no value.
    pub(crate) people: &'a FxHashSet<String>,
}

/// A new value is usually of the old one's kind.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    Name,
    /// Digits alone.
    Number,
    /// An amount, a date or a version.
    Quantity,
}

impl Shape {
    pub(super) fn of(value: &str) -> Self {
        if value.bytes().all(|byte| byte.is_ascii_digit()) {
            Self::Number
        } else if is_quantity(value) {
            Self::Quantity
        } else {
            Self::Name
        }
    }

    pub(super) fn is_like(self, other: Self) -> bool {
        (self == Self::Name) == (other == Self::Name)
    }
}

pub(super) struct Reading<'a> {
    pub(super) remark: &'a Remark<'a>,
    pub(super) clause: &'a Clause<'a>,
    /// The facts whose keys the clause mentions, and those whose values it did when its sentence
    /// began.
    pub(super) named: Vec<FactId>,
    pub(super) valued: Vec<FactId>,
    /// Whether the sentence revises something.
    pub(super) revises: bool,
}

impl<'a> Reading<'a> {
    pub(super) fn new(remark: &'a Remark<'a>, clause: &'a Clause<'a>, ledger: &Ledger) -> Self {
        let atoms = atoms(clause.text);
        Self {
            remark,
            clause,
            named: ledger.named_in(&atoms),
            valued: ledger.valued_in(&atoms),
            revises: false,
        }
    }

    /// Whether the clause mentions the value that the fact has now.
    pub(super) fn holds_value_of(&self, id: FactId, ledger: &Ledger) -> bool {
        overlaps(self.clause.text, &ledger.facts[id].value)
    }

    /// A faint key becomes a fact by a guess only where the sentence changes something, or is too
    /// short to wander.
    pub(super) fn may_confirm(&self, id: FactId, ledger: &Ledger) -> bool {
        let changes = self.revises || (self.clause.signals_change && self.clause.is_report);
        ledger.facts[id].origin != Origin::Faint
            || changes
            || self.remark.sentence.len() <= MAX_GUESSED_BYTES / 2
    }

    /// What in the clause could be a new value for the fact.
    pub(super) fn candidates(&self, id: FactId, ledger: &Ledger) -> Vec<&'a str> {
        let fact = &ledger.facts[id];
        let shape = Shape::of(&fact.value);
        // Where the value is a lower-case name such as "pnpm", any word that is not an everyday one
        // may be.
        let is_lower_case = fact.value.starts_with(|c: char| c.is_ascii_lowercase());
        let words = self
            .clause
            .words
            .iter()
            .filter(|word| is_lower_case && look_of(word) == Look::Distinct);
        let was_replaced = |value: &str| {
            fact.sources[0] == self.remark.segment
                && fact
                    .past
                    .last()
                    .is_some_and(|(old, _)| overlaps(old, value))
        };
        let is_new = |value: &&str| {
            !self.remark.people.contains(*value)
                && !overlaps(&fact.value, value)
                && !overlaps(&fact.key, value)
                && !was_replaced(value)
        };
        let fits = |value: &&str| {
            if self.named.contains(&id) {
                Shape::of(value).is_like(shape)
            } else {
                Shape::of(value) == shape
            }
        };
        self.clause
            .values
            .iter()
            .chain(words)
            .copied()
            .filter(is_new)
            .filter(fits)
            .collect()
    }

    pub(super) fn only_candidate(&self, id: FactId, ledger: &Ledger) -> Option<&'a str> {
        <[_; 1]>::try_from(self.candidates(id, ledger))
            .ok()
            .map(|[value]| value)
    }

    /// The key that a frame names, and the value for it.
    pub(super) fn topic_and_value<'f>(
        &self,
        frame: &Frame<'f>,
        ledger: &Ledger,
    ) -> (Option<String>, &'f str) {
        let topic = frame.topic.map(|topic| match self.remark.name {
            Some(name) if frame.is_personal => format!("{name}'s {topic}"),
            _ => topic.to_owned(),
        });
        let is_known = |key: &str| ledger.find(key).is_some();
        match (topic, frame.noun_and_number) {
            (Some(topic), Some((noun, number))) if topic.ends_with(noun) => (Some(topic), number),
            (Some(topic), Some((noun, number))) => {
                let fuller = format!(
                    "{topic}{}{noun}",
                    if noun.starts_with(is_han) { "" } else { " " }
                );
                if is_known(&topic) && !is_known(&fuller) {
                    (Some(topic), frame.new)
                } else {
                    (Some(fuller), number)
                }
            }
            (None, Some((noun, number)))
                if is_known(noun) || !ledger.ending_in(noun).is_empty() =>
            {
                (Some(noun.to_owned()), number)
            }
            // "小周是值班人" names the value first.
            (Some(topic), None)
                if frame.act == Act::Describes
                    && topic.contains(is_han)
                    && topic.chars().count() <= 4
                    && !topic.contains('个')
                    && is_known(frame.new)
                    && !is_known(&topic) =>
            {
                (Some(frame.new.to_owned()), frame.topic.unwrap_or_default())
            }
            (topic, _) => (topic, frame.new),
        }
    }

    /// Gives a key its first value. A doubtful one is kept faint: it is never shown, but makes the
    /// key known.
    pub(super) fn introduce(
        &self,
        key: &str,
        value: &str,
        certainty: Certainty,
        frame: &Frame<'_>,
        ledger: &mut Ledger,
    ) -> Option<FactId> {
        if let Some(id) = ledger.find(key) {
            return self.commit(id, value, certainty, frame, ledger);
        }
        if frame.look == Look::Judgement || frame.needs_known_key {
            return None;
        }
        let is_value =
            frame.look == Look::Distinct || (frame.act == Act::Changes && !value.contains(' '));
        let is_clear = certainty == Certainty::Sure && is_value && !frame.is_scoped;
        Some(ledger.set(
            key,
            value,
            if is_clear {
                Origin::Prose
            } else {
                Origin::Faint
            },
            self.remark.segment,
        ))
    }

    /// Gives a known key a value, as surely as the wording allows.
    pub(super) fn commit(
        &self,
        id: FactId,
        value: &str,
        certainty: Certainty,
        frame: &Frame<'_>,
        ledger: &mut Ledger,
    ) -> Option<FactId> {
        let fact = &ledger.facts[id];
        let is_mere_description = frame.act == Act::Describes && !self.revises;
        let is_like_current = Shape::of(value).is_like(Shape::of(&fact.value));
        let allowed = match frame.look {
            Look::Judgement => return Some(id),
            _ if fact.origin == Origin::Faint
                && ((frame.look != Look::Distinct && frame.act != Act::Changes)
                    || frame.needs_known_key) =>
            {
                return Some(id);
            }
            Look::Distinct if fact.has_value(value) => Certainty::Sure,
            // "The cache is warm" says nothing new where the cache is Redis, and "the theme is
            // dark" may.
            Look::Ordinary
                if is_mere_description && !fact.value.starts_with(char::is_lowercase) =>
            {
                return Some(id);
            }
            Look::Ordinary if is_mere_description || !is_like_current => Certainty::Possible,
            Look::Ordinary if frame.act != Act::Changes || value.contains(' ') => Certainty::Likely,
            _ if is_mere_description && (!is_like_current || !self.remark.is_human) => {
                Certainty::Possible
            }
            _ if frame.needs_known_key
                && !self.revises
                && !(frame.act == Act::Chooses && frame.is_tentative) =>
            {
                Certainty::Possible
            }
            _ if frame.is_scoped && self.remark.sentence.len() > MAX_GUESSED_BYTES => {
                Certainty::Possible
            }
            _ if frame.is_scoped || !is_like_current || (frame.is_tentative && !self.revises) => {
                Certainty::Likely
            }
            _ => Certainty::Sure,
        };
        let certainty = certainty.min(allowed);
        if certainty == Certainty::Sure || frame.act == Act::Changes || self.may_confirm(id, ledger)
        {
            ledger.weigh(id, value, certainty, self.remark.segment);
        }
        Some(id)
    }
}

impl Ledger {
    /// Takes a value from prose: outright, flagged, or only as a doubt on the current one.
    pub(super) fn weigh(&mut self, id: FactId, value: &str, certainty: Certainty, segment: usize) {
        let fact = &self.facts[id];
        let (is_same, is_typed) = (fact.has_value(value), fact.is_typed());
        match certainty {
            _ if is_same
                && (certainty < Certainty::Sure
                    || (fact.is_certain() && fact.origin != Origin::Faint)) => {}
            // Doubtful readings add up to a fact only where they agree on its kind, under a key
            // that is no mere word.
            Certainty::Possible if fact.origin == Origin::Faint => {}
            Certainty::Likely
                if fact.origin == Origin::Faint
                    && !(is_specific(&fact.key)
                        && Shape::of(value).is_like(Shape::of(&fact.value))) => {}
            Certainty::Sure => self.replace(id, value, Origin::Prose, segment),
            // Only a certain reading displaces a value that was typed as one.
            Certainty::Likely if !is_typed => self.contest(id, value, Origin::Prose, segment),
            Certainty::Likely | Certainty::Possible => self.doubt(id, segment),
        }
    }
}

pub(super) fn is_specific(key: &str) -> bool {
    key.contains(' ') || key.matches(is_han).count() > 2
}

/// Whether one of two phrases holds the other.
fn overlaps(a: &str, b: &str) -> bool {
    let (a, b) = (atoms(a), atoms(b));
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    short.is_empty() || long.windows(short.len()).any(|window| window == short)
}
