//! Makes snapshots follow the notebook that they were made from: into a seal, a merge or a
//! deletion.

use tomc_engine::notes::index_terms;

use crate::encryption::seal::Seal;
use crate::notebooks::key_of;
use crate::snapshots::{delete_made_from, put, read_snapshot};
use crate::{Entry, EntryFilter, NotebookHandle, Result, Snapshot};

/// A shorter term may be in a snapshot by chance.
const MIN_TELLING_TERM_BYTES: usize = 4;

/// The snapshots of a notebook, of which the sealed ones are stored under `seal`. A sealed notebook
/// has plain ones too if it was renamed to the name that they came with.
fn made_from(book: &NotebookHandle<'_>, seal: &Seal) -> Result<Vec<Snapshot>> {
    let mut query = book
        .main()
        .prepare_cached("SELECT * FROM snapshot WHERE notebook_key = ?")?;
    query
        .query([key_of(book.main(), &book.notebook.name)?])?
        .and_then(|row| {
            if row.get("is_sealed")? {
                read_snapshot(row, seal)
            } else {
                read_snapshot(row, &Seal::default())
            }
        })
        .collect()
}

/// Writes a notebook's snapshots again under the seal that it has now, and counts them.
pub(crate) fn reseal(book: &NotebookHandle<'_>, old_seal: &Seal) -> Result<usize> {
    let snapshots = made_from(book, old_seal)?;
    delete_made_from(book.main(), &book.notebook.name)?;
    for snapshot in &snapshots {
        put(book.main(), snapshot, &book.seal)?;
    }
    Ok(snapshots.len())
}

/// Moves a notebook's snapshots to another, in which its entries now begin at `start`.
pub(crate) fn hand_over(
    from: &NotebookHandle<'_>,
    into: &NotebookHandle<'_>,
    start: usize,
) -> Result<usize> {
    let mut snapshots = made_from(from, &from.seal)?;
    delete_made_from(from.main(), &from.notebook.name)?;
    for snapshot in &mut snapshots {
        snapshot.header.notebook_name = Some(into.notebook.name.clone());
        for position in snapshot.drawn_from.iter_mut().flatten() {
            *position += start;
        }
        put(into.main(), snapshot, &into.seal)?;
    }
    Ok(snapshots.len())
}

/// Deletes the notebook's snapshots that drew on entries that have just gone.
pub(crate) fn delete_drawn_from(book: &NotebookHandle<'_>, entries: &[Entry<'_>]) -> Result<usize> {
    let mut deleted = 0;
    for snapshot in made_from(book, &book.seal)? {
        let drew_on_them = match &snapshot.drawn_from {
            Some(positions) => entries
                .iter()
                .any(|entry| positions.contains(&entry.position)),
            None => seems_drawn_from(book, &snapshot, entries)?,
        };
        if drew_on_them {
            deleted += book
                .main()
                .execute("DELETE FROM snapshot WHERE id = ?", [snapshot.header.id])?;
        }
    }
    Ok(deleted)
}

/// Judges a snapshot whose sources are unknown, such as an imported one. It drew on an entry if it
/// holds one of the entry's sentences, or a word that no remaining entry has.
fn seems_drawn_from(
    book: &NotebookHandle<'_>,
    snapshot: &Snapshot,
    entries: &[Entry<'_>],
) -> Result<bool> {
    let snapshot_terms = index_terms([&*snapshot.text, &*snapshot.header.task]);
    for entry in entries {
        if entry.created_at > snapshot.header.stored_at {
            continue;
        }
        let message = entry.message();
        let mut sentences = message.text.lines().flat_map(tomc_engine::sentences);
        if sentences.any(|sentence| holds_whole(&snapshot.text, sentence)) {
            return Ok(true);
        }
        let terms = index_terms([&*message.text, message.name.as_deref().unwrap_or_default()]);
        for term in snapshot_terms.intersection(&terms) {
            if term.len() >= MIN_TELLING_TERM_BYTES && !has_term(book, term)? {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

fn has_term(book: &NotebookHandle<'_>, term: &str) -> Result<bool> {
    let with_term = EntryFilter {
        terms: vec![term],
        ..EntryFilter::default()
    };
    Ok(!book.positions(&with_term, 1)?.is_empty())
}

/// Whether `text` holds `sentence`, and not as a part of a longer word.
fn holds_whole(text: &str, sentence: &str) -> bool {
    let is_in_word = |c: char| c.is_ascii_alphanumeric();
    sentence.contains(char::is_alphanumeric)
        && text.match_indices(sentence).any(|(at, _)| {
            !text[..at].ends_with(is_in_word)
                && !text[at + sentence.len()..].starts_with(is_in_word)
        })
}
