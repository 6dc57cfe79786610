//! Works out what goes with a deleted entry, and what must not become current in its place.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use tomc_engine::Message;
use tomc_engine::notes::{Look, NoteValue, Standing};
use tomc_store::{
    Entry, EntryFilter, EntryState, NotebookHandle, OutdatedValue, Result, label_key,
};

use crate::search::standing::ValueChanges;
use crate::search::threads::NotebookThreads;

/// Only this many of the newest entries that give a key a value are followed in a large notebook.
const MAX_VALUES_FOLLOWED: usize = 2000;

/// How much goes with the entry that is named.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    /// One note or one value of a key, with its earlier wordings.
    OneValue,
    WholeHistory,
}

/// What a deletion will do. Working it out changes nothing.
pub(crate) struct DeletionPlan {
    /// The positions of the entries that go.
    pub(crate) deleted: Vec<usize>,
    /// The positions of the entries in the named one's history that remain.
    pub(crate) kept: Vec<usize>,
    /// The older entries that a deleted one had changed, or may have. They are marked, so that none
    /// passes for current.
    pub(crate) outdated: Vec<Entry<'static>>,
}

/// Plans the deletion of `entry`.
pub(crate) fn plan_deletion(
    book: &NotebookHandle<'_>,
    entry: &Entry<'static>,
    reach: Reach,
) -> Result<DeletionPlan> {
    let history = book.history(entry)?;
    let deleted = match reach {
        Reach::OneValue => with_earlier_wordings(entry, &history),
        Reach::WholeHistory => without_other_notes(entry, &history),
    };
    let (going, kept): (Vec<_>, Vec<_>) = history
        .into_iter()
        .partition(|entry| deleted.contains(&entry.position));

    let mut outdated = BTreeMap::<usize, Entry<'static>>::new();
    for mut old in doubted_by(book, &going)? {
        old.labels.is_doubted = true;
        outdated.insert(old.position, old);
    }
    for value in values_given_by(book, going)? {
        if !value.is_settled {
            continue;
        }
        for (old_value, position) in &value.replaced {
            if !deleted.contains(position)
                && let Some(stored) = book.entry(*position)?
            {
                // One entry may lose several values, so its earlier marks are kept.
                let old = outdated.entry(*position).or_insert(stored);
                mark_outdated(old, &value, old_value);
            }
        }
    }
    outdated.retain(|position, _| !deleted.contains(position));
    Ok(DeletionPlan {
        deleted: deleted.into_iter().collect(),
        kept: kept.iter().map(|entry| entry.position).collect(),
        outdated: outdated.into_values().collect(),
    })
}

/// The entry's history, less the notes that are in it only because of `replaces`.
fn without_other_notes(entry: &Entry<'_>, history: &[Entry<'_>]) -> BTreeSet<usize> {
    if history.iter().all(|other| !other.labels.is_replaced) {
        return history.iter().map(|other| other.position).collect();
    }
    let key_of = |entry: &Entry<'_>| entry.labels.key.as_deref().map(label_key);
    let leads_to = |earlier: &Entry<'_>, later: &Entry<'_>| {
        earlier.superseded_by == Some(later.position) && !earlier.labels.is_replaced
    };
    let mut deleted = BTreeSet::from([entry.position]);
    let mut unfollowed = vec![entry];
    while let Some(known) = unfollowed.pop() {
        for other in history {
            let has_same_key = key_of(known).is_some() && key_of(known) == key_of(other);
            let is_joined = has_same_key || leads_to(known, other) || leads_to(other, known);
            if is_joined && deleted.insert(other.position) {
                unfollowed.push(other);
            }
        }
    }
    deleted
}

/// The entry, whatever it corrected, and any earlier copy of those, as a restore leaves one.
fn with_earlier_wordings(entry: &Entry<'_>, history: &[Entry<'_>]) -> BTreeSet<usize> {
    let mut deleted = BTreeSet::from([entry.position]);
    let mut unfollowed = vec![entry];
    while let Some(later) = unfollowed.pop() {
        for earlier in history
            .iter()
            .filter(|earlier| earlier.superseded_by.is_some())
        {
            let was_corrected =
                earlier.is_earlier_wording() && earlier.superseded_by == Some(later.position);
            let is_copy = earlier.position < later.position && earlier.text == later.text;
            if (was_corrected || is_copy) && deleted.insert(earlier.position) {
                unfollowed.push(earlier);
            }
        }
    }
    deleted
}

/// The older entries that one of these may have changed, without that being certain.
fn doubted_by(
    book: &NotebookHandle<'_>,
    entries: &[Entry<'static>],
) -> Result<Vec<Entry<'static>>> {
    let mut doubted = Vec::new();
    let mut threads = NotebookThreads::of(book);
    for entry in entries.iter().filter(|entry| entry.superseded_by.is_none()) {
        let linked = threads.linked(entry, Look::Back, 0.0)?;
        let changes = ValueChanges::made_by(book, &mut threads, entry, &linked)?;
        for (&position, change) in &changes.later {
            if change.position == entry.position && !change.is_sure {
                doubted.extend(book.entry(position)?);
            }
        }
    }
    Ok(doubted)
}

/// The current values that come from these entries alone, each with all that it replaced.
fn values_given_by(
    book: &NotebookHandle<'_>,
    mut entries: Vec<Entry<'static>>,
) -> Result<Vec<NoteValue>> {
    entries.retain(|entry| entry.superseded_by.is_none());
    entries.sort_by_key(|entry| entry.position);
    let positions: Vec<usize> = entries.iter().map(|entry| entry.position).collect();
    let is_theirs = |value: &NoteValue| positions.contains(&value.note) && !value.is_restated;

    // In a large notebook, all the other entries that set those keys have to be fetched first.
    let values_in_hand = ValueChanges::following(book, &entries, usize::MAX)?.values;
    for value in values_in_hand.into_iter().filter(is_theirs) {
        let wanted = EntryFilter {
            value_key: Some(&value.key),
            entry_state: EntryState::Current,
            ..EntryFilter::default()
        };
        entries.extend(book.newest(&wanted, MAX_VALUES_FOLLOWED, usize::MAX)?);
    }
    let mut values = ValueChanges::following(book, &entries, positions.len())?.values;
    values.retain(is_theirs);
    Ok(values)
}

/// An entry that says nothing else is superseded. In any other, only the value is marked.
fn mark_outdated(old: &mut Entry<'_>, value: &NoteValue, old_value: &str) {
    let sentences: Vec<&str> = old.text.lines().flat_map(tomc_engine::sentences).collect();
    let says_more = sentences.len() > 1 || Standing::of(&[old.message()]).values.len() > 1;
    let place = place_of_value(old, &sentences, &value.key, old_value);
    match place.filter(|_| says_more) {
        Some(bytes) => {
            old.labels.outdated.push(OutdatedValue {
                key: value.key.clone(),
                bytes,
            });
            old.labels
                .outdated
                .sort_by_key(|outdated| outdated.bytes.start);
        }
        None => old.superseded_by = Some(value.note),
    }
}

/// The bytes of a value within an entry, of whose text `sentences` are slices. The same characters
/// may stand elsewhere in the entry, so a sentence that sets the key is tried first.
fn place_of_value(
    entry: &Entry<'_>,
    sentences: &[&str],
    key: &str,
    value: &str,
) -> Option<Range<usize>> {
    let setting_sentences = sentences.iter().filter(|sentence| sets_key(sentence, key));
    for sentence in setting_sentences.chain(sentences) {
        let Some(offset) = offset_of_value(sentence, key, value) else {
            continue;
        };
        let sentence_start = sentence.as_ptr().addr() - entry.text.as_ptr().addr();
        let start = sentence_start + offset;
        let bytes = start..start + value.len();
        if !overlaps_marked_value(entry, &bytes) {
            return Some(bytes);
        }
    }
    None
}

fn sets_key(sentence: &str, key: &str) -> bool {
    let values = Standing::of(&[Message::note(sentence)]).values;
    values.iter().any(|value| value.key == key)
}

/// Where the value stands after its key, or else where it first stands.
fn offset_of_value(sentence: &str, key: &str, value: &str) -> Option<usize> {
    let key_end = sentence.find(key).map_or(0, |start| start + key.len());
    match sentence[key_end..].find(value) {
        Some(offset) => Some(key_end + offset),
        None => sentence.find(value),
    }
}

fn overlaps_marked_value(entry: &Entry<'_>, bytes: &Range<usize>) -> bool {
    let marked_values = &entry.labels.outdated;
    marked_values
        .iter()
        .any(|marked| marked.bytes.start < bytes.end && bytes.start < marked.bytes.end)
}
