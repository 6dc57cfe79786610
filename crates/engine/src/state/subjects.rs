//! Keeps apart the facts that have one key but different subjects, such as two tickets' owners.
//!
//! A note's subject is the sentence with which it opens. `key = value` is one fact whatever its
//! subject, and is only flagged when it follows a value under another title.

use rustc_hash::FxHashMap;

use super::{Fact, FactId, Footing, Ledger, Origin};
use crate::read::prose::{clauses, is_quantity};
use crate::read::statements::holds_statement;
use crate::source::history::{History, Kind};
use crate::text::script::is_han;
use crate::text::sentences::sentences;
use crate::text::terms::terms;

/// A longer opening is a sentence of the note, and not its title.
const MAX_TITLE_BYTES: usize = 60;
/// What has more words than this, or more Chinese characters, is a remark rather than a value.
const MAX_VALUE_WORDS: usize = 4;
const MAX_VALUE_GLYPHS: usize = 6;

/// The sentence with which a note opens, before it gives a value.
struct Subject<'a> {
    words: &'a str,
    terms: Vec<String>,
}

impl<'a> Subject<'a> {
    /// The subject of the note in which `segment` gives `value`. A chat's message has none, and a
    /// page or a keyed note has its title instead.
    fn of(segment: usize, value: &str, history: &'a History) -> Option<Self> {
        let turn = history.turn_of(segment);
        let first = history.message_starts[history.message_of(segment)];
        if turn.speaker.is_some()
            || !turn.title.is_empty()
            || history.segments[first].kind != Kind::Prose
        {
            return None;
        }
        let opening = sentences(history.body(first)).next()?;
        if (first == segment && opening.contains(value)) || holds_statement(opening) {
            return None;
        }
        let words = opening.trim_matches(['#', '*', ' ', '.', '。', ':', '：']);
        let terms = terms(words);
        (!terms.is_empty()).then_some(Self { words, terms })
    }

    /// Whether it names a thing, as "Login bug ticket" does. A sentence or a day does not.
    fn is_title(&self) -> bool {
        self.words.len() <= MAX_TITLE_BYTES
            && !is_quantity(self.words)
            && clauses(self.words).iter().all(|clause| clause.is_fragment)
    }

    /// Whether each of the two has a word that the other lacks.
    fn differs_from(&self, other: &Self) -> bool {
        let has_own_word =
            |one: &Self, another: &Self| one.terms.iter().any(|term| !another.terms.contains(term));
        has_own_word(self, other) && has_own_word(other, self)
    }
}

/// Gives each titled note's value a fact of its own. Where the subjects differ less clearly, the
/// last value is flagged, so that it does not pass for the replacement of the one before.
pub(super) fn separate_subjects(ledger: &mut Ledger, history: &History) {
    for id in 0..ledger.facts.len() {
        let fact = &ledger.facts[id];
        if fact.replaced().next().is_none() {
            continue;
        }
        match settings_by_title(fact, ledger, history) {
            Some(groups) => split(id, groups, ledger),
            None => flag_other_subject(id, ledger, history),
        }
    }
}

/// The values that the notes with one title give a key, oldest first, each with its line.
struct TitledSettings<'a> {
    title: &'a str,
    settings: Vec<(String, usize)>,
}

/// Groups a fact's values by their notes' titles. It gives `None` unless there are several titles,
/// every note has one, no note speaks of a change, and the last value is not assigned.
fn settings_by_title<'a>(
    fact: &Fact,
    ledger: &Ledger,
    history: &'a History,
) -> Option<Vec<TitledSettings<'a>>> {
    if fact.origin == Origin::Assigned {
        return None;
    }
    let current = (fact.value.clone(), fact.source());
    let mut groups: Vec<TitledSettings> = Vec::new();
    let mut places: FxHashMap<Vec<String>, usize> = FxHashMap::default();
    for (value, segment) in fact.past.iter().chain([&current]) {
        let subject = Subject::of(*segment, value, history).filter(Subject::is_title)?;
        if ledger.footing_at(*segment) != Footing::Mentioned {
            return None;
        }
        let place = *places.entry(subject.terms).or_insert(groups.len());
        if place == groups.len() {
            groups.push(TitledSettings {
                title: subject.words,
                settings: Vec::new(),
            });
        }
        groups[place].settings.push((value.clone(), *segment));
    }
    (groups.len() > 1).then_some(groups)
}

/// Replaces a fact by one for each title. The one with the latest value keeps the doubts.
fn split(id: FactId, groups: Vec<TitledSettings<'_>>, ledger: &mut Ledger) {
    let whole = &ledger.facts[id];
    let (key, origin, latest) = (whole.key.clone(), whole.origin, whole.source());
    for TitledSettings {
        title,
        mut settings,
    } in groups
    {
        let Some((value, segment)) = settings.pop() else {
            continue;
        };
        let mut part = Fact {
            value,
            origin,
            sources: vec![segment],
            past: settings,
            ..Fact::without_value(format!("{key} ({title})"))
        };
        if segment == latest {
            part.doubts = std::mem::take(&mut ledger.facts[id].doubts);
            ledger.facts[id] = part;
        } else {
            ledger.facts.push(part);
        }
    }
}

/// In "Wes: the app needs Android 8" the label may be a speaker's, whose next remark replaces nothing.
fn may_be_speech(fact: &Fact, value_before: &str) -> bool {
    let is_a_remark = |value: &str| {
        value.split_whitespace().count() > MAX_VALUE_WORDS
            || value.matches(is_han).count() > MAX_VALUE_GLYPHS
    };
    fact.origin == Origin::Listed
        && !fact.key.starts_with(char::is_lowercase)
        && (is_a_remark(&fact.value) || is_a_remark(value_before))
}

fn flag_other_subject(id: FactId, ledger: &mut Ledger, history: &History) {
    let fact = &ledger.facts[id];
    let Some((value_before, before)) = fact.replaced().last() else {
        return;
    };
    if fact.rival.is_some() || history.message_of(*before) == history.message_of(fact.source()) {
        return;
    }
    let is_a_change =
        fact.origin == Origin::Assigned || ledger.footing_at(fact.source()) != Footing::Mentioned;
    let own = Subject::of(fact.source(), &fact.value, history);
    let may_be_about_another = match (own, Subject::of(*before, value_before, history)) {
        (Some(own), Some(other)) => {
            own.differs_from(&other) && (!is_a_change || (own.is_title() && other.is_title()))
        }
        (Some(only), None) | (None, Some(only)) => !is_a_change && only.is_title(),
        (None, None) => false,
    };
    if may_be_about_another || may_be_speech(fact, value_before) {
        ledger.facts[id].rival = Some(*before);
    }
}
