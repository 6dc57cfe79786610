//! One clause against the ledger: the facts that it mentions, and the values that it offers.

use rustc_hash::FxHashSet;

use crate::read::prose::clause::{Act, Clause, Frame, Look, Mood};
use crate::read::prose::{is_quantity, look_of};
use crate::state::phrases::atoms;
use crate::state::{FactId, Ledger};
use crate::text::script::is_han;

/// A sentence this short has no room to be about anything of its own.
const BRIEF_BYTES: usize = 44;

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
pub(crate) enum Shape {
    Name,
    /// Digits alone.
    Number,
    /// An amount, a date or a version.
    Quantity,
}

impl Shape {
    pub(crate) fn of(value: &str) -> Self {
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

    pub(super) fn is_brief(&self) -> bool {
        self.remark.sentence.len() <= BRIEF_BYTES
    }

    /// Whether the clause has a "now" or an "actually", or gives up or denies a value.
    pub(super) fn is_a_revision(&self) -> bool {
        let denies_a_value = self.clause.mood == Mood::Negated && !self.valued.is_empty();
        self.clause.is_fresh || self.clause.drops || denies_a_value
    }

    /// An assistant decides nothing. It counts when it tells what it did, or states a fact briefly.
    pub(super) fn speaker_counts(&self) -> bool {
        let frame = self.clause.frame;
        let describes = frame.is_some_and(|frame| frame.act == Act::Describes);
        self.remark.is_human || self.clause.is_report || (describes && !self.remark.is_advice)
    }

    /// Whether anything in the clause could be a new value for the fact.
    pub(super) fn offers_a_value_for(&self, id: FactId, ledger: &Ledger) -> bool {
        let fact = &ledger.facts[id];
        let mut offered = self.clause.values.clone();
        // Beside a lower-case name such as "pnpm", any word that is not an everyday one may be one.
        if fact.value.starts_with(|c: char| c.is_ascii_lowercase()) {
            let words = self.clause.words.iter();
            offered.extend(words.filter(|word| look_of(word) == Look::Distinct));
        }
        let was_just_replaced = |value: &str| {
            let old = fact.past.last();
            fact.source() == self.remark.segment && old.is_some_and(|(old, _)| overlaps(old, value))
        };
        let is_new = |value: &str| {
            !self.remark.people.contains(value)
                && !overlaps(&fact.value, value)
                && !overlaps(&fact.key, value)
                && !was_just_replaced(value)
        };
        let shape = Shape::of(&fact.value);
        let fits = |value: &str| {
            if self.named.contains(&id) {
                Shape::of(value).is_like(shape)
            } else {
                Shape::of(value) == shape
            }
        };
        offered
            .into_iter()
            .any(|value| fits(value) && is_new(value))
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
                if is_known(noun) || !ledger.similar_to(noun).is_empty() =>
            {
                (Some(noun.to_owned()), number)
            }
            (topic, _) => (topic, frame.new),
        }
    }
}

/// Whether one of two phrases holds the other.
pub(super) fn overlaps(a: &str, b: &str) -> bool {
    let (a, b) = (atoms(a), atoms(b));
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    short.is_empty() || long.windows(short.len()).any(|window| window == short)
}
