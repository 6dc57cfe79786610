//! Adds a source's notes to a notebook, without those that it already has.

use std::collections::HashMap;

use jiff::civil::Date;
use tomc_engine::Role;
use tomc_engine::notes::is_block;
use tomc_files::notes::{Note, Notes, Summary};
use tomc_store::{Address, Book, Digest, Entry, Labels, MAX_POSITION, OutdatedValue, Wanted};

use crate::core::notebooks::Outcome;
use crate::core::notebooks::{BATCH_ENTRIES, BATCH_PAUSE};
use crate::core::wording::{figure, one_line};
use crate::notes::import::ImportReport;
use crate::sources::histories::hash_of;
use crate::{App, Call, Error, Result};

/// An entry is the same if its key, speaker and text are, and its date if the source has one.
fn fingerprint(key: Option<&str>, speaker: Option<&str>, text: &str, date: Option<Date>) -> u128 {
    hash_of(&(key.map(tomc_store::label_key), speaker, text.trim(), date))
}

/// The position of each note that the notebook already has, by its id.
pub(super) fn find_known(book: &Book<'_>, notes: &[Note]) -> Outcome<HashMap<usize, usize>> {
    let mut held = HashMap::<u128, Vec<usize>>::new();
    book.scan(
        &Default::default(),
        |Entry {
             position,
             labels,
             speaker,
             text,
             said_on,
             ..
         }| {
            for date in [Some(said_on), None] {
                held.entry(fingerprint(
                    labels.key.as_deref(),
                    speaker.as_deref(),
                    &text,
                    date,
                ))
                .or_default()
                .push(position);
            }
            std::ops::ControlFlow::Continue(())
        },
    )?;
    let known = |note: &Note| {
        Some((
            note.id,
            held.get_mut(&fingerprint(
                note.key.as_deref(),
                note.speaker.as_deref(),
                &note.text,
                note.date,
            ))?
            .pop()?,
        ))
    };
    Ok(notes.iter().filter_map(known).collect())
}

pub(super) fn take(
    app: &App,
    call: &Call,
    address: &Address,
    notes: Notes,
    report: &mut ImportReport,
    skipped: &mut Vec<String>,
) -> Result<()> {
    let Notes {
        entries: mut notes,
        summaries,
        ..
    } = notes;
    let mut places = app
        .read_book_if_any(address, |book| find_known(book, &notes))?
        .unwrap_or_default();
    report.already_here = places.len();
    // What a source has since replaced or archived is so here too.
    let retired: Vec<(usize, Option<usize>)> = notes
        .iter()
        .filter(|note| places.contains_key(&note.id) && note.superseded_by.is_some())
        .map(|note| (note.id, note.superseded_by))
        .collect();
    notes.retain(|note| !places.contains_key(&note.id));

    // A first import keeps the source's spacing, from where its summaries fall on blocks.
    let is_first = places.is_empty();
    let (count, alignment) = match notes.last().filter(|_| is_first) {
        Some(last) => (
            last.id + 1,
            summaries
                .iter()
                .filter_map(block_of)
                .map(|block| block.len())
                .filter(|&length| length <= last.id + 1)
                .max()
                .unwrap_or(1),
        ),
        None => (notes.len(), 1),
    };
    let mut joins_others = false;
    let (name, start, keeps_spacing) = app.change_book(address, true, |book| {
        joins_others = book.notebook.entries > places.len();
        let name = book.notebook.name.clone();
        Ok(match start_of_unfinished(book, &places, &notes)? {
            Some(start) => (name, start, true),
            None => (name, book.reserve(count, alignment)?, is_first),
        })
    })?;
    report.name = Some(name);
    places.extend(
        notes
            .iter()
            .enumerate()
            .map(|(at, note)| (note.id, start + if keeps_spacing { note.id } else { at })),
    );

    let (all, mut notes) = (notes.len(), notes.into_iter());
    while report.added < all {
        let batch: Vec<Entry<'_>> = notes
            .by_ref()
            .take(BATCH_ENTRIES)
            .map(|note| entry_of(note, &places, joins_others, app))
            .collect();
        let batch_length = batch.len();
        let digests = Digest::of(&batch);
        app.change_book(address, false, |book| {
            Ok(batch
                .into_iter()
                .zip(digests)
                .try_for_each(|(entry, digest)| book.take_in(entry, digest))?)
        })
        .map_err(|error| Error {
            message: format!(
                "Only {} of {} were imported. {}",
                figure(report.added),
                figure(all),
                error.message.trim_end_matches(" Nothing was changed.")
            ),
            fix: format!("{} Importing again adds the rest.", error.fix),
            ..error
        })?;
        report.added += batch_length;
        call.caller
            .progress
            .inspect(|progress| progress(report.added, all));
        std::thread::sleep(BATCH_PAUSE);
    }

    for batch in summaries.chunks(BATCH_ENTRIES * 10).chain([&[][..]]) {
        app.change_book(address, false, |book| {
            for summary in batch
                .iter()
                .filter(|summary| !summary.text.trim().is_empty())
            {
                match block_of(summary)
                    .and_then(|block| moved(&block, &places))
                    .filter(|block| block.end <= book.notebook.next_position)
                {
                    Some(block) if book.summary(&block)?.is_some() => {}
                    Some(block) => {
                        (
                            book.set_summary(&block, &one_line(&summary.text, 2000))?,
                            report.added_summaries += 1,
                        )
                            .1
                    }
                    None => skipped.push(format!(
                        "The summary of {}-{} covers entries that are not together here.",
                        summary.first, summary.last
                    )),
                }
            }
            for (id, successor) in retired.iter().filter(|_| batch.is_empty()) {
                if let Some(entry) = book
                    .entry(places[id])?
                    .filter(|entry| entry.superseded_by.is_none())
                {
                    book.update_state(&Entry {
                        superseded_by: successor.and_then(|id| places.get(&id).copied()),
                        ..entry
                    })?;
                }
            }
            Ok(())
        })?;
    }
    Ok(())
}

/// Where an import that was cut short began, if the room that it set aside for `rest` is still free.
fn start_of_unfinished(
    book: &Book<'_>,
    places: &HashMap<usize, usize>,
    rest: &[Note],
) -> Outcome<Option<usize>> {
    let start = places
        .iter()
        .next()
        .and_then(|(id, position)| position.checked_sub(*id));
    let start = start.filter(|start| places.iter().all(|(id, position)| start + id == *position));
    let Some(((start, first), last)) = start.zip(rest.first()).zip(rest.last()) else {
        return Ok(None);
    };
    let room = Wanted {
        positions: Some(start + first.id..start + last.id + 1),
        ..Wanted::default()
    };
    Ok(Some(start)
        .filter(|_| start + last.id < book.notebook.next_position)
        .filter(|_| book.positions(&room, 1).is_ok_and(|held| held.is_empty())))
}

fn block_of(summary: &Summary) -> Option<std::ops::Range<usize>> {
    Some(summary.first..summary.last.checked_add(1)?)
        .filter(|block| is_block(block) && block.len() > 1 && block.end <= MAX_POSITION)
}

/// Where a source's block lies here, if its first and last entries have moved alike and it is still a block.
fn moved(
    block: &std::ops::Range<usize>,
    places: &HashMap<usize, usize>,
) -> Option<std::ops::Range<usize>> {
    let start_by = |id: usize| places.get(&id)?.checked_sub(id - block.start);
    let (first, last) = (
        block.clone().take(places.len()).find_map(start_by)?,
        block.clone().rev().take(places.len()).find_map(start_by)?,
    );
    Some(first..last + block.len()).filter(|moved| first == last && is_block(moved))
}

/// `joins_others` says that the notebook has entries from elsewhere, among which this one must find its time.
fn entry_of(
    note: Note,
    places: &HashMap<usize, usize>,
    joins_others: bool,
    app: &App,
) -> Entry<'static> {
    let (position, now) = (places[&note.id], app.now());
    let line = |label: Option<String>| {
        label
            .map(|label| one_line(&label, 400))
            .filter(|label| !label.is_empty())
    };
    let has_expired = note
        .extra
        .get("expires")
        .and_then(|day| day.as_str()?.parse::<Date>().ok())
        .is_some_and(|day| day <= app.today());
    Entry {
        position,
        text: note.text.into(),
        role: note.role.and_then(|role| Role::from_name(&role)),
        speaker: note.speaker,
        said_on: note.date.unwrap_or_else(|| app.today()),
        category: line(note.category).map(|category| category.to_lowercase()),
        labels: Labels {
            key: line(note.key),
            tags: note
                .tags
                .into_iter()
                .filter_map(|tag| line(Some(tag)))
                .collect(),
            file: line(note.file),
            is_doubted: note.doubted,
            outdated: (note.outdated.into_iter())
                .map(|value| OutdatedValue {
                    key: value.key,
                    bytes: value.start..value.end,
                })
                .collect(),
            extra: note.extra,
            ..Labels::default()
        },
        created_at: note.created.unwrap_or(now),
        touched_at: note.touched.unwrap_or(now),
        is_pinned: note.pinned,
        is_archived: note.archived || has_expired,
        // Its successor may have been deleted before the export.
        superseded_by: note.superseded_by.map(|id| {
            places
                .get(&id)
                .copied()
                .unwrap_or((position + id.min(MAX_POSITION / 4)).saturating_sub(note.id))
        }),
        is_corrected: note.corrected,
        is_moved_in: note.moved_in || (joins_others && note.created.is_some()),
        is_lasting: false,
    }
}
