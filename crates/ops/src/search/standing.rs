//! Finds out which entries have a value that a later note has changed.
//!
//! The engine replays the whole of a small notebook. Of a large one it replays the entries in hand,
//! together with the later entries that speak of their values.

use std::collections::{BTreeMap, HashSet};

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use tomc_engine::notes::{NoteValue, Standing, index_terms};
use tomc_engine::sentences;
use tomc_store::{Entry, EntryFilter, EntryState, NotebookHandle, Result, Sign};

use crate::search::threads::{LinkedEntry, MAX_LINKED_BYTES, NotebookThreads};

/// A notebook of up to this size is replayed whole, which takes a millisecond or two.
const MAX_BYTES_REPLAYED_WHOLE: usize = 48 << 10;
/// A longer entry is too slow to replay, so a list does not say whether it is out of date.
const MAX_ENTRY_BYTES: usize = 256 << 10;
/// Only this many entries are read closely, since that takes several look-ups for each value.
const MAX_CLOSELY_READ: usize = 12;
/// A new note is replayed with this many of the entries that it is linked to.
const MAX_REPLAYED_WITH_NOTE: usize = 5;
/// A less likely link from a new note is not checked from the other side for a label.
const MIN_CHANCE_TO_CHECK: f32 = 0.4;
/// A page's section of more sentences is an explanation, and its values are examples.
const MAX_SENTENCES_OF_PAGE_FACT: usize = 2;

// These limits bound the look-ups in a large notebook. The first two are for each close reading.
const VALUES_FOLLOWED_PER_ENTRY: usize = 40;
const VALUES_SEARCHED_FOR_PER_ENTRY: usize = 2;
const MAX_SETTINGS_OF_KEY: usize = 2;
const MAX_MENTIONS_OF_KEY: usize = 4;
const MAX_MENTIONS_OF_VALUE: usize = 2;

/// A later entry that has, or may have, changed what an earlier one says.
#[derive(Debug, Clone)]
pub(crate) struct LaterChange {
    /// The position of the later entry.
    pub(crate) position: usize,
    /// The key whose value changed. A rewording has none.
    pub(crate) key: Option<String>,
    pub(crate) is_sure: bool,
}

impl LaterChange {
    /// The later entry sets no key, and only seems to say the same thing otherwise.
    pub(crate) fn is_rewording(&self) -> bool {
        self.key.is_none()
    }
}

/// The current values among some entries, and the entries that those have overtaken.
#[derive(Debug, Clone, Default)]
pub(crate) struct ValueChanges {
    /// Each value names its notes by their positions in the notebook.
    pub(crate) values: Vec<NoteValue>,
    /// The change to each overtaken entry, by that entry's position.
    pub(crate) later: BTreeMap<usize, LaterChange>,
    /// The doubts that the replay has about entries, which count only once a thread bears them out.
    suspected: BTreeMap<usize, LaterChange>,
    /// The positions of the entries that were replayed, and of those whose threads were followed.
    replayed: HashSet<usize>,
    followed: HashSet<usize>,
}

impl ValueChanges {
    /// Finds the changes to one entry.
    pub(crate) fn for_entry(book: &NotebookHandle<'_>, entry: &Entry<'static>) -> Result<Self> {
        let mut changes = Self::default();
        changes.include(book, std::slice::from_ref(entry))?;
        Ok(changes)
    }

    /// Finds the changes that a note makes. `linked` has its links to earlier entries.
    pub(crate) fn made_by(
        book: &NotebookHandle<'_>,
        threads: &mut NotebookThreads<'_>,
        note: &Entry<'static>,
        linked: &[LinkedEntry],
    ) -> Result<Self> {
        let linked = &linked[..linked.len().min(MAX_REPLAYED_WITH_NOTE)];
        let mut entries = vec![note.clone()];
        entries.extend(linked.iter().map(|link| link.entry.clone()));
        // A note may change the one just before it without naming it.
        if let Some(previous) = note.position.checked_sub(1) {
            entries.extend(
                book.entry(previous)?
                    .filter(|entry| entry.text.len() <= MAX_LINKED_BYTES),
            );
        }
        let mut changes = Self::following(book, &entries, 1)?;
        let likely = linked
            .iter()
            .filter(|link| link.chance >= MIN_CHANCE_TO_CHECK);
        let mut to_check: Vec<usize> = likely.map(|link| link.entry.position).collect();
        for (&position, change) in &changes.suspected {
            if change.position == note.position {
                to_check.push(position);
            }
        }
        for position in to_check {
            if let Some(entry) = book.entry(position)? {
                changes.follow_thread(threads, &entry)?;
            }
        }
        Ok(changes)
    }

    /// Finds whatever is not yet known of these entries, so that their cards can be made.
    pub(crate) fn include(
        &mut self,
        book: &NotebookHandle<'_>,
        entries: &[Entry<'static>],
    ) -> Result<()> {
        let is_new = |entry: &&Entry<'_>| !self.replayed.contains(&entry.position);
        let new: Vec<Entry<'static>> = entries.iter().filter(is_new).cloned().collect();
        if !new.is_empty() {
            let found = Self::following(book, &new, usize::MAX)?;
            self.values.extend(found.values);
            self.replayed.extend(found.replayed);
            for (position, change) in found.later {
                self.later.entry(position).or_insert(change);
            }
            self.suspected.extend(found.suspected);
        }
        let mut threads = NotebookThreads::of(book);
        for entry in entries {
            self.follow_thread(&mut threads, entry)?;
        }
        Ok(())
    }

    /// Looks for a later entry that is likely to change this one, unless a new value already tells.
    pub(crate) fn follow_thread(
        &mut self,
        threads: &mut NotebookThreads<'_>,
        entry: &Entry<'_>,
    ) -> Result<()> {
        if self.later.contains_key(&entry.position) || !self.followed.insert(entry.position) {
            return Ok(());
        }
        if let Some(change) = self.suspected.get(&entry.position)
            && threads.bears_out_doubt(entry, change.position)?
        {
            self.later.insert(entry.position, change.clone());
        } else if let Some(position) = threads.likely_change(entry)? {
            let change = LaterChange {
                position,
                key: None,
                is_sure: false,
            };
            self.later.insert(entry.position, change);
        }
        Ok(())
    }

    /// Finds the changes to the values of these entries, which have the most important first. Later
    /// words are looked up for only the first `followed`.
    pub(crate) fn following(
        book: &NotebookHandle<'_>,
        entries: &[Entry<'static>],
        followed: usize,
    ) -> Result<Self> {
        if entries.is_empty() {
            return Ok(Self::default());
        }
        let is_replayed_whole = book.notebook.bytes <= MAX_BYTES_REPLAYED_WHOLE;
        let mut replayed = if is_replayed_whole {
            book.entries()?
        } else {
            part_to_replay(book, entries, followed)?
        };
        replayed.retain(|entry| entry.superseded_by.is_none());
        let mut changes = Self::replaying(&replayed);
        let known = if is_replayed_whole {
            &replayed
        } else {
            entries
        };
        changes.replayed = known.iter().map(|entry| entry.position).collect();
        Ok(changes)
    }

    /// Replays exactly these entries, which must be in order of position.
    pub(crate) fn replaying(entries: &[Entry<'_>]) -> Self {
        let mut values = values_in(entries);
        let mut changes = Self::default();
        for value in &mut values {
            apply_page_bounds(value, entries);
            changes.record(value);
        }
        changes.values = values;
        changes
    }

    /// Notes that a value has overtaken those before it, and may itself have been overtaken.
    fn record(&mut self, value: &NoteValue) {
        let mut record = |old: usize, new: usize, is_sure: bool| {
            let change = LaterChange {
                position: new,
                key: Some(value.key.clone()),
                is_sure,
            };
            if old != new && is_sure {
                self.later.entry(old).or_insert(change);
            } else if old != new {
                self.suspected.insert(old, change);
            }
        };
        for &(_, old) in &value.replaced {
            record(old, value.note, value.is_settled);
        }
        if let Some(&doubt) = value.doubts.last() {
            record(value.note, doubt, false);
        }
    }
}

/// What is replayed of a large notebook, in order of position.
fn part_to_replay(
    book: &NotebookHandle<'_>,
    entries: &[Entry<'static>],
    followed: usize,
) -> Result<Vec<Entry<'static>>> {
    let mut short_entries = entries
        .iter()
        .filter(|entry| entry.text.len() <= MAX_ENTRY_BYTES)
        .cloned();
    let followed_entries = short_entries.by_ref().take(followed).collect();
    let mut part = with_later_words(book, followed_entries, MAX_CLOSELY_READ)?;
    part.extend(short_entries);
    part.sort_by_key(|entry| entry.position);
    part.dedup_by_key(|entry| entry.position);
    Ok(part)
}

/// Drops the changes that the engine saw only because it does not know where a vault's pages end.
fn apply_page_bounds(value: &mut NoteValue, entries: &[Entry<'_>]) {
    let page_at = |position: usize| {
        let index = entries
            .binary_search_by_key(&position, |entry| entry.position)
            .ok()?;
        entries[index].labels.page()
    };
    let Some(own_page) = page_at(value.note) else {
        return;
    };
    // The rest of a value's own page goes on about it, and casts no doubt on it.
    value
        .doubts
        .retain(|&doubt| page_at(doubt) != Some(own_page));
    // Each page has a `Status:` of its own, so a listed value replaces none on another page.
    if value.is_listed {
        value
            .replaced
            .retain(|&(_, old)| page_at(old) == Some(own_page));
    }
}

/// Sorts entries by when they were said.
///
/// An entry that came with an older date, as an imported one does, goes back to that day, and one
/// from another notebook goes back to its own time. The others keep the order in which they were
/// written, whatever the clock said.
pub(crate) fn in_order_said<'a, 'e>(
    entries: impl Iterator<Item = &'a Entry<'e>>,
) -> Vec<&'a Entry<'e>> {
    let mut latest_day = Date::MIN;
    let mut latest_time = Timestamp::MIN;
    let mut dated = Vec::new();
    for entry in entries {
        if entry.is_moved_in {
            dated.push(((entry.said_on, entry.created_at), entry));
            continue;
        }
        latest_time = latest_time.max(entry.created_at);
        if is_backdated(entry) {
            dated.push(((entry.said_on, latest_time), entry));
        } else {
            latest_day = latest_day.max(entry.said_on);
            dated.push(((latest_day, latest_time), entry));
        }
    }
    dated.sort_by_key(|&(said_at, _)| said_at);
    dated.into_iter().map(|(_, entry)| entry).collect()
}

/// An entry's day is local and its time of creation is in UTC, so one day's gap means nothing.
fn is_backdated(entry: &Entry<'_>) -> bool {
    let created_on = TimeZone::UTC.to_datetime(entry.created_at).date();
    entry.said_on.saturating_add(1.day()) < created_on
}

/// Whether an entry is running text on a vault's page. A page that was filed under a category, as
/// every saved note is, states facts however long it is.
fn is_explanation(entry: &Entry<'_>) -> bool {
    let lines = entry.text.lines().filter(|line| !line.starts_with('#'));
    entry.labels.is_of_page()
        && entry.category.is_none()
        && lines
            .flat_map(sentences)
            .nth(MAX_SENTENCES_OF_PAGE_FACT)
            .is_some()
}

/// Returns the current values, with each note named by its entry's position.
fn values_in(entries: &[Entry<'_>]) -> Vec<NoteValue> {
    let entries = in_order_said(entries.iter().filter(|entry| !is_explanation(entry)));
    let notes: Vec<_> = entries.iter().copied().map(Entry::message).collect();
    let values = Standing::of(&notes).values.into_iter();
    values
        .map(|value| value.map_notes(|note| entries[note.get()].position))
        .collect()
}

/// Adds the newest entries that set the keys which these entries set. For the first `closely_read`
/// entries it also adds those that only speak of such a key or its value. The result is in order of
/// position, and has no superseded entry.
pub(crate) fn with_later_words(
    book: &NotebookHandle<'_>,
    entries: Vec<Entry<'static>>,
    closely_read: usize,
) -> Result<Vec<Entry<'static>>> {
    let close_positions: Vec<usize> = entries
        .iter()
        .take(closely_read)
        .map(|entry| entry.position)
        .collect();
    let mut by_position: BTreeMap<usize, Entry<'static>> = entries
        .into_iter()
        .filter(|entry| entry.superseded_by.is_none())
        .map(|entry| (entry.position, entry))
        .collect();
    // The store knows which entries give a value, and reading the others takes most of the time.
    let lasting = by_position.values().filter(|entry| entry.is_lasting);
    let values = values_in(&lasting.cloned().collect::<Vec<_>>());

    let mut later_positions = Vec::new();
    let mut searches_left = closely_read * VALUES_SEARCHED_FOR_PER_ENTRY;
    for value in values
        .iter()
        .rev()
        .take(closely_read * VALUES_FOLLOWED_PER_ENTRY)
    {
        let sets_key = EntryFilter {
            value_key: Some(&value.key),
            entry_state: EntryState::Current,
            ..EntryFilter::default()
        };
        later_positions.extend(book.positions(&sets_key, MAX_SETTINGS_OF_KEY)?);

        let is_closely_read = close_positions.contains(&value.note)
            || value
                .replaced
                .iter()
                .any(|(_, old)| close_positions.contains(old));
        let next = value.note + 1;
        if is_closely_read && next < book.notebook.next_position && searches_left > 0 {
            searches_left -= 1;
            later_positions.extend(mentions(book, &value.key, next, MAX_MENTIONS_OF_KEY)?);
            later_positions.extend(mentions(book, &value.value, next, MAX_MENTIONS_OF_VALUE)?);
            // The very next entry may change the value without naming it.
            later_positions.push(next);
        }
    }

    for position in later_positions {
        if !by_position.contains_key(&position)
            && let Some(entry) = book.entry(position)?
            && entry.superseded_by.is_none()
            && entry.text.len() <= MAX_ENTRY_BYTES
        {
            by_position.insert(position, entry);
        }
    }
    Ok(by_position.into_values().collect())
}

/// The positions of the newest current entries, from position `from` on, that have all of `words`.
/// Mere mentions must not hide a change, so as many more are taken that tell of one.
fn mentions(
    book: &NotebookHandle<'_>,
    words: &str,
    from: usize,
    limit: usize,
) -> Result<Vec<usize>> {
    let terms = index_terms([words]);
    if terms.is_empty() {
        return Ok(Vec::new());
    }
    let wanted = EntryFilter {
        terms: terms.iter().map(String::as_str).collect(),
        positions: Some(from..usize::MAX),
        entry_state: EntryState::Current,
        ..EntryFilter::default()
    };
    let mut positions = book.positions(&wanted, limit)?;
    if let Some(&oldest_seen) = positions.get(limit - 1) {
        let changes = EntryFilter {
            sign: Some(Sign::Change),
            positions: Some(from..oldest_seen),
            ..wanted
        };
        positions.extend(book.positions(&changes, limit)?);
    }
    Ok(positions)
}
