//! Every key's current value, the values that it replaced, and the lines that cast doubt on it.

use rustc_hash::FxHashMap;

use super::phrases::{PhraseId, Phrases, atoms};
use super::{Record, RecordKind};
use crate::source::history::History;
use crate::text::script::fold;
use crate::text::terms::is_stop_word;

const UNKNOWN: &str = "<UNKNOWN>";
/// A record names only the latest doubts, and the ends of a long chain of copies.
const MAX_DOUBTS: usize = 2;
const MAX_SOURCES: usize = 4;
/// Bounds the work on a history in which thousands of keys end in the same word.
const MAX_KEYS_PER_ENDING: usize = 8;

pub(crate) type FactId = usize;

/// How a value was given.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    /// `key = value`, or a copy.
    Assigned,
    /// `key: value`
    Listed,
    Prose,
    /// Prose that may not give a value at all. It is never shown, but lets a later change find its key.
    Faint,
}

/// One key. Lines are given as the numbers of their segments.
#[derive(Debug)]
pub(crate) struct Fact {
    pub(crate) key: String,
    pub(crate) value: String,
    pub(crate) origin: Origin,
    /// The line that gave the value, then for a copy the lines behind it.
    pub(crate) sources: Vec<usize>,
    /// Later lines that may have changed the value.
    pub(crate) doubts: Vec<usize>,
    /// The line with the value before, if this one may not have replaced it.
    pub(crate) rival: Option<usize>,
    /// Every earlier statement, oldest first.
    pub(crate) past: Vec<(String, usize)>,
}

impl Fact {
    pub(crate) fn has_value(&self, value: &str) -> bool {
        let gist = |value: &str| {
            let marks = value.char_indices().filter(|&(at, c)| {
                "$€£¥￥₹%％<>".contains(c)
                    || ("-−".contains(c)
                        && at <= 1
                        && !value[..at].ends_with(char::is_alphanumeric))
            });
            (
                PhraseId::of(value.trim_start_matches("the ")),
                marks.map(|(_, c)| c).collect::<String>(),
            )
        };
        gist(&self.value) == gist(value)
    }

    /// The earlier statements that gave another value.
    pub(crate) fn replaced(&self) -> impl Iterator<Item = &(String, usize)> {
        self.past
            .iter()
            .filter(|(value, _)| !value.eq_ignore_ascii_case(&self.value))
    }

    /// Whether the value was put down as one, rather than read out of a sentence.
    pub(crate) fn is_typed(&self) -> bool {
        matches!(self.origin, Origin::Assigned | Origin::Listed)
    }

    pub(crate) fn is_certain(&self) -> bool {
        self.doubts.is_empty() && self.rival.is_none()
    }

    pub(crate) fn record(&self, history: &History) -> Record {
        let label = |&segment: &usize| history.segments[segment].label;
        Record {
            later: self.doubts.iter().map(label).collect(),
            earlier: self.rival.as_ref().map(label),
            replaced: self
                .replaced()
                .map(|(value, segment)| (value.clone(), label(segment)))
                .collect(),
            ..Record::new(
                RecordKind::State,
                self.key.clone(),
                self.value.clone(),
                self.sources.iter().map(label).collect(),
            )
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Ledger {
    pub(crate) facts: Vec<Fact>,
    /// The segments that change something without naming it, in order.
    pub(crate) bare_changes: Vec<usize>,
    ids: FxHashMap<PhraseId, FactId>,
    /// The keys and the values that are distinctive enough to look for in prose.
    keys: Phrases,
    values: Phrases,
    /// The keys that end in a phrase: "staging port" is under "port".
    endings: FxHashMap<PhraseId, Vec<FactId>>,
}

impl Ledger {
    pub(crate) fn find(&self, key: &str) -> Option<FactId> {
        self.ids.get(&PhraseId::of_atoms(&key_atoms(key))).copied()
    }

    pub(crate) fn set(&mut self, key: &str, value: &str, origin: Origin, segment: usize) -> FactId {
        let id = self.find(key).unwrap_or_else(|| self.add(key));
        self.replace(id, value, origin, segment);
        id
    }

    pub(crate) fn replace(&mut self, id: FactId, value: &str, origin: Origin, segment: usize) {
        let fact = &mut self.facts[id];
        let before = std::mem::replace(&mut fact.value, value.to_owned());
        fact.past
            .extend(fact.sources.first().map(|&source| (before, source)));
        (fact.origin, fact.sources, fact.rival) = (origin, vec![segment], None);
        fact.doubts.clear();
        if origin != Origin::Faint
            && value.len() >= 3
            && !matches!(
                fold(value).as_str(),
                "true" | "false" | "yes" | "off" | "none"
            )
        {
            self.values.insert(&atoms(value), id);
        }
    }

    /// Takes a value that probably replaces the current one, and keeps the current one's line in view.
    pub(crate) fn contest(&mut self, id: FactId, value: &str, origin: Origin, segment: usize) {
        let fact = &self.facts[id];
        let rival = fact
            .sources
            .first()
            .copied()
            .filter(|&source| source != segment)
            .or(fact.rival)
            .or(fact.past.last().map(|&(_, source)| source));
        self.replace(id, value, origin, segment);
        self.facts[id].rival = rival;
    }

    pub(crate) fn copy(&mut self, target: &str, source: &str, segment: usize) {
        let source = self.find(source).map(|id| &self.facts[id]);
        let value = source.map_or(UNKNOWN, |fact| &fact.value).to_owned();
        let (mut behind, doubts, rival) = source
            .map(|fact| (fact.sources.clone(), fact.doubts.clone(), fact.rival))
            .unwrap_or_default();
        if behind.len() == MAX_SOURCES {
            behind.remove(MAX_SOURCES - 2);
        }
        let id = self.set(target, &value, Origin::Assigned, segment);
        let fact = &mut self.facts[id];
        fact.sources
            .extend(behind.into_iter().filter(|&source| source != segment));
        (fact.doubts, fact.rival) = (doubts, rival);
    }

    pub(crate) fn doubt(&mut self, id: FactId, segment: usize) {
        let fact = &mut self.facts[id];
        if fact.sources.first() != Some(&segment) && !fact.doubts.contains(&segment) {
            if fact.doubts.len() == MAX_DOUBTS {
                fact.doubts.remove(0);
            }
            fact.doubts.push(segment);
        }
    }

    /// Flags a change that `segment` may have taken back, even where that is the change's own line.
    pub(crate) fn retract(&mut self, id: FactId, segment: usize) {
        self.doubt(id, segment);
        let fact = &mut self.facts[id];
        fact.rival = fact.rival.or(fact
            .past
            .last()
            .map(|&(_, source)| source)
            .filter(|_| fact.sources[0] == segment));
    }

    /// Flags each value that comes later in the text than another but is dated before it, as in an
    /// export that puts the newest first.
    pub(crate) fn check_dates(&mut self, history: &History) {
        for fact in &mut self.facts {
            let day = |segment: usize| history.turn_of(segment).date;
            let newest = fact
                .replaced()
                .map(|&(_, segment)| segment)
                .max_by_key(|&segment| day(segment));
            fact.rival = fact.rival.or(newest.filter(|&segment| {
                day(fact.sources[0]).is_some_and(|own| Some(own) < day(segment))
            }));
        }
    }

    /// Flags each value that follows another under a different title, since two pages or keys may speak of two things.
    pub(crate) fn check_titles(&mut self, history: &History) {
        let title = |segment: usize| history.title_of(history.turn_of(segment));
        for fact in self
            .facts
            .iter_mut()
            .filter(|fact| !title(fact.sources[0]).is_empty())
        {
            let before = fact.replaced().last().map(|&(_, segment)| segment);
            fact.rival =
                fact.rival.or(before
                    .filter(|&segment| !["", title(fact.sources[0])].contains(&title(segment))));
        }
    }

    fn add(&mut self, key: &str) -> FactId {
        let id = self.facts.len();
        let atoms = key_atoms(key);
        self.ids.insert(PhraseId::of_atoms(&atoms), id);
        if key.len() > 1 && !is_stop_word(&fold(key)) {
            self.keys.insert(&atoms, id);
        }
        for start in ending_starts(key, &atoms) {
            let keys = self
                .endings
                .entry(PhraseId::of_atoms(&atoms[start..]))
                .or_default();
            if keys.len() == MAX_KEYS_PER_ENDING {
                keys.remove(0);
            }
            keys.push(id);
        }
        let (value, sources, doubts, past) = Default::default();
        self.facts.push(Fact {
            key: key.to_owned(),
            value,
            origin: Origin::Prose,
            sources,
            doubts,
            rival: None,
            past,
        });
        id
    }

    /// The segments that give a value which is, or may be, out of date, each with its fact; sorted.
    pub(crate) fn outdated(&self) -> Vec<(usize, FactId)> {
        let mut outdated = Vec::new();
        for (id, fact) in self.facts.iter().enumerate() {
            outdated.extend(fact.replaced().map(|&(_, segment)| (segment, id)));
            outdated.extend(
                fact.sources
                    .first()
                    .filter(|_| !fact.is_certain() && fact.is_typed())
                    .map(|&segment| (segment, id)),
            );
        }
        outdated.sort_unstable();
        outdated
    }

    /// The facts whose keys stand among `atoms`.
    pub(crate) fn named_in(&self, atoms: &[u64]) -> Vec<FactId> {
        self.keys.find(atoms)
    }

    /// The facts whose current values stand among `text_atoms`.
    pub(crate) fn valued_in(&self, text_atoms: &[u64]) -> Vec<FactId> {
        let mut found = self.values.find(text_atoms);
        found.retain(|&id| {
            let value = atoms(&self.facts[id].value);
            !value.is_empty()
                && text_atoms
                    .windows(value.len())
                    .any(|window| window == value)
        });
        found
    }

    /// The facts of which `key` may be a short name: "port" for "staging port".
    pub(crate) fn ending_in(&self, key: &str) -> &[FactId] {
        self.endings
            .get(&PhraseId::of_atoms(&key_atoms(key)))
            .map_or(&[], Vec::as_slice)
    }

    /// The fact of which `key` may be a fuller name: "production database" for "database".
    pub(crate) fn ending_of(&self, key: &str) -> Option<FactId> {
        let atoms = key_atoms(key);
        ending_starts(key, &atoms)
            .find_map(|start| self.ids.get(&PhraseId::of_atoms(&atoms[start..])).copied())
    }
}

/// Where a key's endings start. One Chinese character is too short to be a name.
fn ending_starts(key: &str, atoms: &[u64]) -> std::ops::Range<usize> {
    1..atoms
        .len()
        .saturating_sub(usize::from(!key.ends_with(|c: char| c.is_ascii())))
        .min(12)
}

/// "The port for the staging server" is the "staging server port".
fn key_atoms(key: &str) -> Vec<u64> {
    match [" of ", " for "]
        .iter()
        .find_map(|link| key.split_once(link))
    {
        Some((head, owner)) => [
            atoms(owner.trim_start_matches("the ").trim_start_matches("our ")),
            atoms(head),
        ]
        .concat(),
        None => atoms(key),
    }
}
