//! Which entries a later plain note has overtaken. The engine replays the whole of a small notebook, and
//! of a large one the entries in hand with every later word on their values.

use std::collections::{BTreeMap, HashMap};

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use tomc_engine::notes::{NoteValue, Standing, index_terms, rewordings};
use tomc_store::{Book, Entry, Result, Shelf, Wanted};

/// A notebook of up to this size replays in a millisecond or two.
const WHOLE_BYTES: usize = 48 << 10;
/// Of an entry that is longer, a list does not say whether it is out of date.
const MAX_ENTRY_BYTES: usize = 256 << 10;

#[derive(Debug, Clone)]
pub(crate) struct Later {
    pub(crate) position: usize,
    /// Nothing where it only seems to say otherwise.
    pub(crate) key: Option<String>,
    pub(crate) is_sure: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Verdicts {
    /// Notes are given by their positions.
    pub(crate) values: Vec<NoteValue>,
    /// For each entry whose value has or may have changed.
    pub(crate) later: HashMap<usize, Later>,
}

impl Verdicts {
    /// `entries` have the most important first.
    pub(crate) fn on(book: &Book<'_>, entries: &[Entry<'static>]) -> Result<Self> {
        Self::following(book, entries, usize::MAX)
    }

    /// Only the first `followed` of them are followed to what else has been said of their values.
    pub(crate) fn following(
        book: &Book<'_>,
        entries: &[Entry<'static>],
        followed: usize,
    ) -> Result<Self> {
        const CLOSELY_READ: usize = 12;
        let mut all = match book.notebook.bytes {
            ..=WHOLE_BYTES => book.entries()?,
            _ => {
                let mut readable = entries
                    .iter()
                    .filter(|entry| entry.text.len() <= MAX_ENTRY_BYTES)
                    .cloned();
                let mut all = with_later_words(
                    book,
                    readable.by_ref().take(followed).collect(),
                    CLOSELY_READ,
                )?;
                all.extend(readable);
                all.sort_by_key(|entry| entry.position);
                all.dedup_by_key(|entry| entry.position);
                all
            }
        };
        all.retain(|entry| entry.superseded_by.is_none());
        let mut verdicts = Self::of(&all);
        let mut close: Vec<&Entry<'_>> = entries
            .iter()
            .take(CLOSELY_READ * 4)
            .filter(|entry| entry.superseded_by.is_none())
            .collect();
        close.sort_by_key(|entry| entry.position);
        // Two keys, or two pages, name two things.
        let is_named = |at: usize| close[at].labels.key.is_some() || close[at].labels.is_of_page();
        for (old, new) in rewordings(&close.iter().map(|entry| &*entry.text).collect::<Vec<_>>()) {
            if !is_named(old) || !is_named(new) {
                verdicts.later.entry(close[old].position).or_insert(Later {
                    position: close[new].position,
                    key: None,
                    is_sure: false,
                });
            }
        }
        Ok(verdicts)
    }

    /// Replays exactly these, which are in order.
    pub(crate) fn of(entries: &[Entry<'_>]) -> Self {
        let mut verdicts = Self {
            values: values_in(entries),
            later: HashMap::new(),
        };
        let page_at = |position: usize| {
            entries[entries
                .binary_search_by_key(&position, |entry| entry.position)
                .ok()?]
            .labels
            .page()
        };
        for value in &mut verdicts.values {
            // The rest of its own page goes on about a value, and is no later word on it.
            value
                .doubts
                .retain(|&doubt| page_at(doubt).is_none() || page_at(doubt) != page_at(value.note));
            // Each page has a `Status:` of its own.
            if value.is_listed && page_at(value.note).is_some() {
                value
                    .replaced
                    .retain(|&(_, old)| page_at(old) == page_at(value.note));
            }
            let doubt = value.doubts.last().map(|&doubt| (value.note, doubt, false));
            let replaced = value
                .replaced
                .iter()
                .map(|&(_, old)| (old, value.note, value.is_settled));
            for (old, position, is_sure) in replaced.chain(doubt).filter(|(old, new, _)| old != new)
            {
                if verdicts.later.get(&old).is_none_or(|known| !known.is_sure) {
                    verdicts.later.insert(
                        old,
                        Later {
                            position,
                            key: Some(value.key.clone()),
                            is_sure,
                        },
                    );
                }
            }
        }
        verdicts
    }
}

/// An entry that came with an older date, as an imported one does, goes back to that day, and one from another notebook
/// to its own time. The others keep the order in which they were written, whatever the clock said.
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
        let is_backdated = entry.said_on.saturating_add(1.day())
            < TimeZone::UTC.to_datetime(entry.created_at).date();
        if is_backdated {
            dated.push(((entry.said_on, latest_time), entry));
        } else {
            latest_day = latest_day.max(entry.said_on);
            dated.push(((latest_day, latest_time), entry));
        }
    }
    dated.sort_by_key(|&(said_at, _)| said_at);
    dated.into_iter().map(|(_, entry)| entry).collect()
}

/// Returns the current values, with each note named by its entry's position.
fn values_in(entries: &[Entry<'_>]) -> Vec<NoteValue> {
    let entries = in_order_said(entries.iter());
    let notes: Vec<_> = entries.iter().copied().map(Entry::message).collect();
    let values = Standing::of(&notes).values.into_iter();
    values
        .map(|value| value.map_notes(|note| entries[note.get()].position))
        .collect()
}

/// Adds the newest entries that set the keys which these set; and for the first `closely_read` of them, those that
/// only speak of the key or its value, and the entry that follows. The result is in order, and none is superseded.
pub(crate) fn with_later_words(
    book: &Book<'_>,
    entries: Vec<Entry<'static>>,
    closely_read: usize,
) -> Result<Vec<Entry<'static>>> {
    let close: Vec<usize> = entries
        .iter()
        .take(closely_read)
        .map(|entry| entry.position)
        .collect();
    let by_position = entries
        .into_iter()
        .filter(|entry| entry.superseded_by.is_none())
        .map(|entry| (entry.position, entry));
    let mut all: BTreeMap<usize, Entry<'static>> = by_position.collect();
    let (mut wanted, mut close_readings) = (Vec::new(), 0..closely_read * 2);
    for value in values_in(&all.values().cloned().collect::<Vec<_>>())
        .iter()
        .rev()
        .take(closely_read * 40)
    {
        let current = Wanted {
            shelf: Shelf::Current,
            ..Wanted::default()
        };
        wanted.extend(book.positions(
            &Wanted {
                value_key: Some(&value.key),
                ..current.clone()
            },
            2,
        )?);
        if value
            .replaced
            .iter()
            .map(|(_, old)| old)
            .chain([&value.note])
            .any(|note| close.contains(note))
            && value.note + 1 < book.notebook.next_position
            && close_readings.next().is_some()
        {
            for (words, limit) in [(&value.key, 4), (&value.value, 2)] {
                let terms = index_terms([words.as_str()]);
                let later = Wanted {
                    terms: terms.iter().map(String::as_str).collect(),
                    positions: Some(value.note + 1..usize::MAX),
                    ..current.clone()
                };
                wanted.extend(
                    book.positions(&later, limit)?
                        .into_iter()
                        .filter(|_| !terms.is_empty()),
                );
            }
            wanted.push(value.note + 1);
        }
    }
    for position in wanted {
        if !all.contains_key(&position) {
            let entry = book.entry(position)?.filter(|entry| {
                entry.superseded_by.is_none() && entry.text.len() <= MAX_ENTRY_BYTES
            });
            all.extend(entry.map(|entry| (position, entry)));
        }
    }
    Ok(all.into_values().collect())
}
