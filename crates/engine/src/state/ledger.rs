//! Every key's current value, the values that it replaced, and the lines that cast doubt on it.

use rustc_hash::FxHashMap;

use super::phrases::{PhraseId, Phrases, atoms};
use super::{Record, RecordKind};
use crate::source::history::History;
use crate::text::script::{composed, fold, is_unspaced, simplified};
use crate::text::terms::is_stop_word;

/// A copy of a key that was never set has this value.
const UNKNOWN: &str = "<UNKNOWN>";
/// A record names only the latest doubts, and the ends of a long chain of copies.
const MAX_DOUBTS: usize = 2;
const MAX_SOURCES: usize = 4;
/// This bounds the work on a history in which thousands of keys end in the same word.
const MAX_KEYS_PER_ENDING: usize = 8;

/// A key's endings are looked for among this many of its first atoms.
const MAX_ENDING_START: usize = 12;
/// A shorter value, or one of these, turns up in prose by chance, so it is not looked for there.
const MIN_DISTINCTIVE_BYTES: usize = 3;
const COMMON_VALUES: [&str; 5] = ["true", "false", "yes", "off", "none"];
const QUOTES: [char; 9] = ['"', '\'', '`', '“', '”', '‘', '’', '「', '」'];

/// A fact's place in the ledger.
pub(crate) type FactId = usize;

/// How a value was given.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    /// `key = value`, or a copy.
    Assigned,
    /// `key: value`
    Listed,
    /// An ordinary sentence, such as "we moved the port to 7002".
    Prose,
}

/// How firmly a line gives its value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Footing {
    /// It describes or chooses a value, or changes something that it does not name.
    Mentioned,
    /// It asks for a change, which may not have been made: "set the port to 7002".
    Requested,
    /// It reports a change, and names what has changed: "the port is now 7002".
    Announced,
    /// It reports a change from one value to another: "we moved it from 7001 to 7002".
    Confirmed,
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
    /// Every earlier statement's value and line, oldest first.
    pub(crate) past: Vec<(String, usize)>,
    /// A chat gave the value once and went on, so any reply may have overturned it.
    pub(super) is_talked_over: bool,
}

impl Fact {
    pub(super) fn without_value(key: String) -> Self {
        Self {
            key,
            value: String::new(),
            origin: Origin::Prose,
            sources: Vec::new(),
            doubts: Vec::new(),
            rival: None,
            past: Vec::new(),
            is_talked_over: false,
        }
    }

    /// Whether it may be given as a record.
    pub(crate) fn is_shown(&self) -> bool {
        !self.is_talked_over
    }

    /// Whether `value` is the current one.
    pub(super) fn has_value(&self, value: &str) -> bool {
        is_same_value(&self.value, value)
    }

    /// The line that gave the current value.
    pub(super) fn source(&self) -> usize {
        self.sources[0]
    }

    /// The line of the statement before the current one.
    fn previous_source(&self) -> Option<usize> {
        self.past.last().map(|&(_, segment)| segment)
    }

    /// The earlier statements that gave another value.
    pub(crate) fn replaced(&self) -> impl Iterator<Item = &(String, usize)> {
        self.past.iter().filter(|(value, _)| !self.has_value(value))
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

/// Every key that a history gives a value, in the order of their first mention.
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
    /// The keys that have a word among others: "launch date" is under "launch" and under "date".
    words: FxHashMap<PhraseId, Vec<FactId>>,
    /// The footing of each segment that does more than mention a value.
    footings: FxHashMap<usize, Footing>,
}

impl Ledger {
    pub(crate) fn find(&self, key: &str) -> Option<FactId> {
        self.ids.get(&PhraseId::of_atoms(&key_atoms(key))).copied()
    }

    pub(super) fn footing_at(&self, segment: usize) -> Footing {
        let footing = self.footings.get(&segment);
        footing.copied().unwrap_or(Footing::Mentioned)
    }

    pub(super) fn set_footing(&mut self, segment: usize, footing: Footing) {
        self.footings.insert(segment, footing);
    }

    /// Gives a key a value, and adds the key if it is new.
    pub(crate) fn set(&mut self, key: &str, value: &str, origin: Origin, segment: usize) -> FactId {
        let id = self.find(key).unwrap_or_else(|| self.add(key));
        self.replace(id, value, origin, segment);
        id
    }

    /// Gives a known key a value that is certain, and moves the one before into its past.
    pub(super) fn replace(&mut self, id: FactId, value: &str, origin: Origin, segment: usize) {
        let fact = &mut self.facts[id];
        let old_value = std::mem::replace(&mut fact.value, value.to_owned());
        // A key that was only just added has no source yet, and no value to remember.
        if let Some(&old_source) = fact.sources.first() {
            fact.past.push((old_value, old_source));
        }
        fact.origin = origin;
        fact.sources = vec![segment];
        fact.rival = None;
        fact.doubts.clear();
        if is_distinctive(value) {
            self.values.insert(&atoms(value), id);
        }
    }

    /// Takes a value that probably replaces the current one, and keeps the current one's line in
    /// view.
    pub(crate) fn contest(&mut self, id: FactId, value: &str, origin: Origin, segment: usize) {
        let fact = &self.facts[id];
        let rival = if fact.source() == segment {
            fact.rival.or(fact.previous_source())
        } else {
            Some(fact.source())
        };
        self.replace(id, value, origin, segment);
        self.facts[id].rival = rival;
    }

    /// Gives `target` the value that `source` has now, with the lines behind it and its doubts.
    pub(crate) fn copy(&mut self, target: &str, source: &str, segment: usize) {
        let Some(source) = self.find(source) else {
            self.set(target, UNKNOWN, Origin::Assigned, segment);
            return;
        };
        let original = &self.facts[source];
        let value = original.value.clone();
        let doubts = original.doubts.clone();
        let rival = original.rival;
        let mut lines_behind = original.sources.clone();
        if lines_behind.len() == MAX_SOURCES {
            // The last line is the one that first gave the value, so the copy before it goes.
            lines_behind.remove(MAX_SOURCES - 2);
        }
        lines_behind.retain(|&line| line != segment);

        let id = self.set(target, &value, Origin::Assigned, segment);
        let fact = &mut self.facts[id];
        fact.sources.extend(lines_behind);
        fact.doubts = doubts;
        fact.rival = rival;
    }

    /// Notes that `segment` may have changed the fact's value.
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
        if fact.rival.is_none() && fact.source() == segment {
            fact.rival = fact.previous_source();
        }
    }

    /// Flags each value that comes later in the text than another but is dated before it, as in an
    /// export that puts the newest first.
    pub(super) fn check_dates(&mut self, history: &History) {
        let day_of = |segment: usize| history.turn_of(segment).date;
        for fact in self.facts.iter_mut().filter(|fact| fact.rival.is_none()) {
            let Some(own_day) = day_of(fact.source()) else {
                continue;
            };
            let replaced_lines = fact.replaced().map(|&(_, segment)| segment);
            if let Some(newest) = replaced_lines.max_by_key(|&segment| day_of(segment))
                && day_of(newest) > Some(own_day)
            {
                fact.rival = Some(newest);
            }
        }
    }

    /// Flags each value that follows another under a different title, since two pages or keys may
    /// speak of two things.
    pub(super) fn check_titles(&mut self, history: &History) {
        let title_of = |segment: usize| history.title_of(history.turn_of(segment));
        for fact in self.facts.iter_mut().filter(|fact| fact.rival.is_none()) {
            let Some(&(_, before)) = fact.replaced().last() else {
                continue;
            };
            let own_title = title_of(fact.source());
            let title_before = title_of(before);
            if !own_title.is_empty() && !title_before.is_empty() && own_title != title_before {
                fact.rival = Some(before);
            }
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
            let ending = PhraseId::of_atoms(&atoms[start..]);
            file_under(self.endings.entry(ending).or_default(), id);
        }
        for word in words_of_key(key) {
            file_under(self.words.entry(word).or_default(), id);
        }
        self.facts.push(Fact::without_value(key.to_owned()));
        id
    }

    /// Returns each segment that gives a value which is, or may be, out of date, with its fact.
    /// They are sorted.
    pub(crate) fn outdated(&self) -> Vec<(usize, FactId)> {
        let mut outdated = Vec::new();
        for (id, fact) in self.facts.iter().enumerate() {
            outdated.extend(fact.replaced().map(|&(_, segment)| (segment, id)));
            if fact.is_typed() && !fact.is_certain() {
                outdated.push((fact.source(), id));
            }
        }
        outdated.sort_unstable();
        outdated
    }

    /// The facts whose keys stand among `atoms`.
    pub(crate) fn named_in(&self, atoms: &[u64]) -> Vec<FactId> {
        self.keys.find(atoms)
    }

    /// The facts of whose keys one word stands among `atoms`.
    pub(super) fn partly_named_in(&self, atoms: &[u64]) -> Vec<FactId> {
        let words = atoms.chunks(1).chain(atoms.windows(2));
        let keys = words.filter_map(|word| self.words.get(&PhraseId::of_atoms(word)));
        let mut found: Vec<FactId> = keys.flatten().copied().collect();
        found.sort_unstable();
        found.dedup();
        found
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

    /// The facts of which `key` may be a shorter or a fuller name: "port" for "staging port", and
    /// "production database" for "database".
    pub(super) fn similar_to(&self, key: &str) -> Vec<FactId> {
        let atoms = key_atoms(key);
        let longer = self.endings.get(&PhraseId::of_atoms(&atoms));
        let shorter = ending_starts(key, &atoms)
            .find_map(|start| self.ids.get(&PhraseId::of_atoms(&atoms[start..])));
        longer
            .into_iter()
            .flatten()
            .chain(shorter)
            .copied()
            .collect()
    }
}

/// Adds a key to the list of those with some word or ending, which keeps only the latest.
fn file_under(keys: &mut Vec<FactId>, id: FactId) {
    if keys.len() == MAX_KEYS_PER_ENDING {
        keys.remove(0);
    }
    keys.push(id);
}

/// Returns the words of a key that has several. In Chinese, any two neighbours may be a word.
fn words_of_key(key: &str) -> Vec<PhraseId> {
    let mut words = Vec::new();
    for part in key.split([' ', '_']) {
        if part.contains(is_unspaced) {
            words.extend(atoms(part).windows(2).map(PhraseId::of_atoms));
        } else if part.len() >= MIN_DISTINCTIVE_BYTES && !is_stop_word(&fold(part)) {
            words.push(PhraseId::of(part));
        }
    }
    words.retain(|&word| word != PhraseId::of(key));
    words
}

/// Returns the atoms at which a key's endings start. One Chinese character is too short to be a
/// name.
fn ending_starts(key: &str, atoms: &[u64]) -> std::ops::Range<usize> {
    let end = if key.ends_with(|c: char| c.is_ascii()) {
        atoms.len()
    } else {
        atoms.len().saturating_sub(1)
    };
    1..end.min(MAX_ENDING_START)
}

fn is_distinctive(value: &str) -> bool {
    value.len() >= MIN_DISTINCTIVE_BYTES && !COMMON_VALUES.contains(&fold(value).as_str())
}

/// Whether two values differ at most in case, script, white space, enclosing quotes and a leading
/// "the". Any other sign counts, since `user-events` is not `user_events`.
pub(crate) fn is_same_value(one: &str, other: &str) -> bool {
    fn telling_chars(value: &str) -> impl Iterator<Item = char> {
        let bare = value.trim_start_matches("the ").trim_matches(QUOTES);
        let visible = bare.chars().filter(|c| !c.is_whitespace());
        visible.map(simplified).flat_map(char::to_lowercase)
    }
    telling_chars(&composed(one)).eq(telling_chars(&composed(other)))
}

/// Returns the atoms of a key, such that "port for the staging server" is "staging server port".
fn key_atoms(key: &str) -> Vec<u64> {
    let Some((head, owner)) = key.split_once(" of ").or_else(|| key.split_once(" for ")) else {
        return atoms(key);
    };
    let owner = owner.trim_start_matches("the ").trim_start_matches("our ");
    [atoms(owner), atoms(head)].concat()
}
