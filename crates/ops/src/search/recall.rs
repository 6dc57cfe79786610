//! Turns a notebook into a history for the engine: all of it, or of a very large notebook the part
//! that a task can need.

use std::cmp::Reverse;
use std::collections::HashSet;

use tomc_engine::notes::{Query, index_terms};
use tomc_engine::{Message, needs_every_line};
use tomc_store::{Entry, EntryFilter, EntryState, Notebook, NotebookHandle, Result};

use crate::search::index_matches::{FULL_DEPTH, IndexMatch, IndexMatches};
use crate::search::meaning::PieceCloseness;
use crate::search::standing::{in_order_said, with_later_words};

/// A recall that is given no budget has this one, however large the notebook is.
pub(crate) const DEFAULT_RECALL_TOKENS: usize = 4000;

/// Up to these sizes, analysing all of a notebook takes about a tenth of a second.
const MAX_BYTES_READ_WHOLE: usize = 2 << 20;
const MAX_ENTRIES_READ_WHOLE: usize = 10_000;
/// A budget with a token for every this many bytes holds so much that choosing a part saves little.
const NOTEBOOK_BYTES_PER_TOKEN: usize = 40;
/// At least this many matches are read, and more if the budget could hold more short entries.
const MIN_MATCHES: usize = 300;
const TOKENS_PER_SHORT_ENTRY: usize = 12;
/// A part has up to this many bytes, and some more for each token of the budget.
const BASE_PART_BYTES: usize = MAX_BYTES_READ_WHOLE / 2;
const PART_BYTES_PER_TOKEN: usize = 8;
/// Only this many entries come with their neighbours and with later mentions of their values.
const MAX_CLOSELY_READ: usize = 40;
/// A larger entry is a whole file. Such entries have an allowance of their own, so that one of them
/// cannot crowd out the notes.
const MAX_NOTE_BYTES: usize = 64 << 10;
/// This many of the best matches are followed: by so many of the next entries, and by the later
/// entries that share one of so many of their words.
const FOLLOWED_MATCHES: usize = 4;
const THREAD_ENTRIES: usize = 6;
const FOLLOWED_WORDS: usize = 6;
/// A word that more of the later entries have is not rare, and leads nowhere in particular.
const MAX_ENTRIES_WITH_RARE_WORD: usize = 24;
/// This many of the newest entries of each kind are read, whatever the task is.
const ALWAYS_READ: [(EntryState, usize); 3] = [
    (EntryState::Pinned, 50),
    (EntryState::Rules, 50),
    (EntryState::Current, 30),
];

/// Whether the engine is given all of the notebook, and not only [`part_for`] the task.
pub(crate) fn is_read_whole(notebook: &Notebook, task: &str, budget_tokens: usize) -> bool {
    let is_small =
        notebook.bytes <= MAX_BYTES_READ_WHOLE && notebook.entries <= MAX_ENTRIES_READ_WHOLE;
    is_small || budget_tokens > notebook.bytes / NOTEBOOK_BYTES_PER_TOKEN || needs_every_line(task)
}

/// The entries in the order in which they were said. A superseded entry is left out, since only its
/// label would tell it from a current one.
pub(crate) fn as_history<'a, 'e>(entries: &'a [Entry<'e>]) -> Vec<&'a Entry<'e>> {
    in_order_said(entries.iter().filter(|entry| entry.superseded_by.is_none()))
}

/// The entries of [`as_history`], as the engine's messages.
pub(crate) fn messages_of<'a>(entries: &'a [Entry<'_>]) -> Vec<Message<'a>> {
    as_history(entries)
        .into_iter()
        .map(Entry::message)
        .collect()
}

/// Reads the best matches and their threads, what is pinned, the rules, the latest entries, and
/// every later word on their values.
pub(crate) fn part_for(
    book: &NotebookHandle<'_>,
    task: &str,
    near: &[PieceCloseness],
    budget_tokens: usize,
) -> Result<Vec<Entry<'static>>> {
    let limit = MIN_MATCHES.max(budget_tokens / TOKENS_PER_SHORT_ENTRY);
    let depth = FULL_DEPTH.max(limit);
    let matches = IndexMatches::look_up(book, &Query::new(task), &EntryFilter::default(), depth)?;
    let mut positions = best_with_neighbours(&matches.found, near, limit);
    for matched in matches.found.iter().take(FOLLOWED_MATCHES) {
        positions.extend(thread_after(book, matched.position, task)?);
    }
    for (entry_state, count) in ALWAYS_READ {
        let wanted = EntryFilter {
            entry_state,
            ..EntryFilter::default()
        };
        positions.extend(book.positions(&wanted, count)?);
    }
    // A task that matches little is given an even spread of the whole notebook as well.
    let end = book.notebook.next_position;
    let step = end.div_ceil(limit).max(1);
    let missing = limit.saturating_sub(matches.found.len());
    positions.extend((0..end).step_by(step).take(missing));

    let max_bytes = BASE_PART_BYTES + budget_tokens * PART_BYTES_PER_TOKEN;
    let entries = read_within(book, positions, max_bytes)?;
    with_later_words(book, entries, MAX_CLOSELY_READ)
}

/// Reads each of the entries once, until the notes have `max_bytes`. The files may have as many.
fn read_within(
    book: &NotebookHandle<'_>,
    mut positions: Vec<usize>,
    max_bytes: usize,
) -> Result<Vec<Entry<'static>>> {
    let mut seen = HashSet::new();
    positions.retain(|&position| seen.insert(position));
    let mut entries = Vec::new();
    let mut note_bytes = 0;
    let mut file_bytes = 0;
    for position in positions {
        if note_bytes >= max_bytes {
            break;
        }
        let Some(entry) = book.entry(position)? else {
            continue;
        };
        let bytes_of_its_kind = if entry.text.len() <= MAX_NOTE_BYTES {
            &mut note_bytes
        } else {
            &mut file_bytes
        };
        if *bytes_of_its_kind < max_bytes {
            *bytes_of_its_kind += entry.text.len();
            entries.push(entry);
        }
    }
    Ok(entries)
}

/// The positions of the entries just after a match, and of the later ones that share a rare word
/// with it. The engine would find these in a small notebook, so a large one must offer them too.
fn thread_after(book: &NotebookHandle<'_>, position: usize, task: &str) -> Result<Vec<usize>> {
    let next = position + 1;
    let mut thread: Vec<usize> = (next..next + THREAD_ENTRIES).collect();
    let entry = book.entry(position)?;
    let Some(note) = entry.filter(|entry| entry.text.len() <= MAX_NOTE_BYTES) else {
        return Ok(thread);
    };
    let own_words = index_terms([&*note.text]);
    let asked_words = index_terms([task]);
    let mut words: Vec<&String> = own_words.difference(&asked_words).collect();
    // A longer word is more often a rare one.
    words.sort_by_key(|&word| (Reverse(word.len()), word));
    for word in words.into_iter().take(FOLLOWED_WORDS) {
        let later_with_word = EntryFilter {
            terms: vec![word],
            positions: Some(next..usize::MAX),
            entry_state: EntryState::Current,
            ..EntryFilter::default()
        };
        let holders = book.positions(&later_with_word, MAX_ENTRIES_WITH_RARE_WORD + 1)?;
        if holders.len() <= MAX_ENTRIES_WITH_RARE_WORD {
            thread.extend(holders);
        }
    }
    Ok(thread)
}

/// The positions of the best entries by words and by meaning, and then of the first ones'
/// neighbours.
fn best_with_neighbours(
    by_words: &[IndexMatch],
    by_meaning: &[PieceCloseness],
    limit: usize,
) -> Vec<usize> {
    // The first positions are read most closely, so words and meaning each get half of those.
    let half = MAX_CLOSELY_READ / 2;
    let by_words = by_words.iter().take(limit).map(|matched| matched.position);
    let by_meaning = by_meaning.iter().map(|near| near.position);
    let mut positions: Vec<usize> = by_words.clone().take(half).collect();
    positions.extend(by_meaning.clone().take(half));
    positions.extend(by_words.skip(half));
    positions.extend(by_meaning.skip(half).take(limit / 2));

    let neighbours: Vec<usize> = positions
        .iter()
        .take(MAX_CLOSELY_READ)
        .flat_map(|&position| [position.saturating_sub(1), position + 1])
        .collect();
    positions.extend(neighbours);
    positions
}
