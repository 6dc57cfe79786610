//! Takes into a notebook what other computers have written to its folder.
//!
//! A file that is missing deletes nothing, since it may be on its way, or on another branch.

use std::collections::HashMap;
use std::ops::Range;

use jiff::Timestamp;
use tomc_engine::Role;
use tomc_files::vault::shared::{Contents, SharedEntry, SharedSummary, is_same_text};
use tomc_store::{Address, Entry, EntryTerms, NotebookHandle};

use super::known::{Agreed, Known};
use crate::core::notebooks::{BATCH_ENTRIES, BookResult};
use crate::{App, Result};

/// A new entry keeps the number that it has on its own computer, unless that skips more than these.
const MAX_SKIPPED_NUMBERS: usize = 100_000;

/// Says how many entries are new.
pub(super) fn receive(app: &App, address: &Address, contents: &Contents) -> Result<usize> {
    let known = app.read_book(address, |book| Ok(Known::load(book)?))?;
    let deleted = contents.deleted.iter();
    let deleted: Vec<usize> = deleted.filter_map(|id| known.shared_position(id)).collect();
    if !deleted.is_empty() {
        app.purge(|store| store.forget_entries(address, &deleted, &[], app.now()))?;
        crate::core::handoff_files::empty(app);
    }

    let mut new: Vec<&SharedEntry> = contents.entries.iter().collect();
    new.retain(|shared| !known.positions.contains_key(&shared.id));
    if !new.is_empty() {
        new = app.change_book(address, false, |book| without_own(book, &known, new))?;
    }
    for batch in new.chunks(BATCH_ENTRIES) {
        let mut entries: Vec<Entry<'_>> = batch.iter().map(|shared| entry_of(shared)).collect();
        let terms = EntryTerms::of(&entries);
        app.change_book(address, false, |book| {
            add(book, batch, &mut entries, &terms)
        })?;
    }
    app.change_book(address, false, |book| {
        let known = Known::load(book)?;
        for shared in &contents.entries {
            update(book, &known, shared)?;
        }
        for summary in &contents.summaries {
            if let Some(block) = block_of(summary, &known) {
                book.set_summary(&block, &summary.text)?;
            }
        }
        Ok(())
    })?;
    Ok(new.len())
}

/// Some files that are not known may hold the notebook's own entries: it was shared there before, or
/// a process was killed just after it wrote them. This records those, and gives the others.
fn without_own<'a>(
    book: &NotebookHandle<'_>,
    known: &Known,
    mut new: Vec<&'a SharedEntry>,
) -> BookResult<Vec<&'a SharedEntry>> {
    let mut unshared = HashMap::<(Timestamp, String), Vec<usize>>::new();
    for entry in book.entries()?.into_iter().rev() {
        if !known.ids.contains_key(&entry.position) {
            let alike = unshared.entry((entry.created_at, entry.text.into_owned()));
            alike.or_default().push(entry.position);
        }
    }
    let mut rows = Vec::new();
    new.retain(|shared| {
        let alike = unshared.get_mut(&(shared.created, shared.text.clone()));
        let own = alike.and_then(Vec::pop);
        // With no marks agreed, whatever either side has set is passed to the other.
        rows.extend(own.map(|position| Agreed::default().row(position, &shared.id)));
        own.is_none()
    });
    for row in &rows {
        book.put_shared_row(row)?;
    }
    Ok(new)
}

fn entry_of(shared: &SharedEntry) -> Entry<'_> {
    let mut entry = Entry {
        text: shared.text.as_str().into(),
        role: shared.role.as_deref().and_then(Role::from_name),
        speaker: shared.speaker.clone(),
        said_on: shared.day,
        created_at: shared.created,
        touched_at: shared.created,
        is_moved_in: true,
        ..Entry::default()
    };
    entry.labels.key.clone_from(&shared.key);
    Known::default().apply(shared.marks.clone(), &mut entry);
    entry
}

fn add(
    book: &mut NotebookHandle<'_>,
    batch: &[&SharedEntry],
    entries: &mut [Entry<'_>],
    terms: &[EntryTerms],
) -> BookResult<()> {
    for (shared, entry) in batch.iter().zip(entries.iter_mut()) {
        let skipped = shared.number.saturating_sub(book.notebook.next_position);
        let skipped = if skipped > MAX_SKIPPED_NUMBERS {
            0
        } else {
            skipped
        };
        entry.position = book.reserve(skipped + 1, 1)? + skipped;
        // Its successor gets a position only later.
        entry.superseded_by = entry.superseded_by.map(|_| entry.position);
    }
    book.insert(entries, terms)?;
    for (shared, entry) in batch.iter().zip(entries) {
        book.put_shared_row(&agreed_from(shared).row(entry.position, &shared.id))?;
    }
    Ok(())
}

fn agreed_from(shared: &SharedEntry) -> Agreed {
    Agreed {
        marks: shared.marks.clone(),
        changed: shared.changed,
    }
}

/// Gives an entry the words and the marks that have changed in the folder. A mark that has changed
/// only here stays, and is sent afterwards.
fn update(book: &mut NotebookHandle<'_>, known: &Known, shared: &SharedEntry) -> BookResult<()> {
    let Some(position) = known.shared_position(&shared.id) else {
        return Ok(());
    };
    let Some(mut entry) = book.entry(position)? else {
        return Ok(());
    };
    if !is_same_text(&entry.text, &shared.text) {
        book.reword(&mut entry, &shared.text)?;
    }
    let agreed = &known.agreed[&position];
    // The folder lacks a change that it has had, as it does when Git is on an older branch.
    if shared.changed < agreed.changed {
        return Ok(());
    }
    let awaits_successor = entry.superseded_by == Some(position);
    if shared.marks == agreed.marks && !awaits_successor {
        return Ok(());
    }
    let changes = shared.marks.changes_from(&agreed.marks);
    let mut marked = entry.clone();
    known.apply(known.marks_of(&entry).with(&changes), &mut marked);
    if marked != entry {
        book.relabel(&marked)?;
    }
    Ok(book.put_shared_row(&agreed_from(shared).row(position, &shared.id))?)
}

/// The block that holds a summary's entries here, and no other entry of the folder. There is none
/// where two computers have numbered their entries differently.
fn block_of(summary: &SharedSummary, known: &Known) -> Option<Range<usize>> {
    let length = summary.length;
    if length < 2 || !length.is_power_of_two() {
        return None;
    }
    let start = known.shared_position(summary.entries.first()?)? / length * length;
    let block = start..start.checked_add(length)?;
    let is_within = |id: &String| {
        known
            .shared_position(id)
            .is_some_and(|at| block.contains(&at))
    };
    let within = known
        .agreed
        .keys()
        .filter(|position| block.contains(position));
    (summary.entries.iter().all(is_within) && within.count() == summary.entries.len())
        .then_some(block)
}
