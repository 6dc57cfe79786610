//! A notebook as a history for the engine: all of it, or of a very large one the part that a task can need.

use tomc_engine::notes::Query;
use tomc_engine::{Message, needs_every_line};
use tomc_store::{Book, Entry, Notebook, Result, Shelf, Wanted};

use crate::search::meaning::Near;
use crate::search::ranking::{DEPTH, Matches};
use crate::search::standing::{in_order_said, with_later_words};

/// Up to these sizes, analysing all of a notebook takes about a tenth of a second.
const WHOLE_BYTES: usize = 2 << 20;
const WHOLE_ENTRIES: usize = 10_000;
const MIN_MATCHES: usize = 300;
const CLOSELY_READ: usize = 40;

/// `tokens` is the most that the result can have.
pub(crate) fn is_read_whole(notebook: &Notebook, task: &str, tokens: usize) -> bool {
    (notebook.bytes <= WHOLE_BYTES && notebook.entries <= WHOLE_ENTRIES)
        || tokens > notebook.bytes / 40
        || needs_every_line(task)
}

/// A superseded entry is left out, since only its label would tell it from a current one.
pub(crate) fn as_history<'a, 'e>(entries: &'a [Entry<'e>]) -> Vec<&'a Entry<'e>> {
    in_order_said(entries.iter().filter(|entry| entry.superseded_by.is_none()))
}

pub(crate) fn messages_of<'a>(entries: &'a [Entry<'_>]) -> Vec<Message<'a>> {
    as_history(entries)
        .into_iter()
        .map(Entry::message)
        .collect()
}

/// The best matches and their neighbours, what is pinned, the rules, the latest entries, and every later word on their values.
pub(crate) fn part_for(
    book: &Book<'_>,
    task: &str,
    near: &[Near],
    tokens: usize,
) -> Result<Vec<Entry<'static>>> {
    let limit = MIN_MATCHES.max(tokens / 12);
    let matches = Matches::of(
        book,
        &Query::new(task),
        &Wanted::default(),
        DEPTH.max(limit),
    )?;
    let mut positions: Vec<usize> = matches
        .found
        .iter()
        .take(limit)
        .map(|&(position, _)| position)
        .collect();
    // The first are read most closely, and half of those should be the nearest in meaning.
    let middle = positions.len().min(CLOSELY_READ / 2);
    let (nearest, further) = near.split_at(near.len().min(CLOSELY_READ / 2));
    positions.splice(middle..middle, nearest.iter().map(|near| near.position));
    positions.extend(further.iter().take(limit / 2).map(|near| near.position));
    let neighbours: Vec<usize> = positions
        .iter()
        .take(CLOSELY_READ)
        .flat_map(|&at| [at.saturating_sub(1), at + 1])
        .collect();
    positions.extend(neighbours);
    for (shelf, limit) in [
        (Shelf::Pinned, 50),
        (Shelf::Rules, 50),
        (Shelf::Current, 30),
    ] {
        positions.extend(book.positions(
            &Wanted {
                shelf,
                ..Wanted::default()
            },
            limit,
        )?);
    }
    // A task that points at nothing gets a spread of the whole.
    let count = book.notebook.next_position;
    positions.extend(
        (0..count)
            .step_by(count.div_ceil(limit).max(1))
            .take(limit.saturating_sub(matches.found.len())),
    );

    let (mut entries, mut bytes) = (Vec::new(), 0);
    for position in positions {
        let entry = book
            .entry(position)?
            .filter(|_| bytes < WHOLE_BYTES / 2 + tokens * 8);
        bytes += entry.as_ref().map_or(0, |entry| entry.text.len());
        entries.extend(entry);
    }
    with_later_words(book, entries, CLOSELY_READ)
}
