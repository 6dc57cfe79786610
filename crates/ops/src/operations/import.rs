//! Importing other tools' notes and our own.

use std::collections::HashMap;
use std::path::PathBuf;

use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_engine::Role;
use tomc_engine::notes::is_block;
use tomc_files::notes::{self, Note, Notes, Summary};
use tomc_store::{Address, Book, Digest, Entry, Labels, MAX_POSITION, Wanted};
use ts_rs::TS;

use super::bundles::ImportContext;
use super::remember::{BATCH_ENTRIES, BATCH_PAUSE};
use crate::histories::hash_of;
use crate::memory::books::{Outcome, address_of, named, project_at};
use crate::vault::refuse_vault;
use crate::wording::{counted, figure, one_line};
use crate::{App, Caller, Effect, Error, Operation, Reply, Result, Target};

const MAX_REMARKS: usize = 20;

#[derive(Debug, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct ImportNotes {
    pub path: PathBuf,
    /// Opens an encrypted toon-memory store.
    pub toon_key: Option<String>,
    /// By default: the project that the store lies in, the name that it gives itself, this project, or the file's name.
    #[serde(flatten)]
    pub target: Target,
}

#[derive(Debug, Default, Serialize, TS)]
pub struct ImportReport {
    pub format: String,
    /// Nothing for a bundle, which is a snapshot.
    pub name: Option<String>,
    pub added: usize,
    pub added_summaries: usize,
    pub already_here: usize,
    pub skipped: usize,
    /// What was skipped and why, and what is uncertain.
    pub remarks: Vec<String>,
}

impl Operation for ImportNotes {
    const NAME: &str = "import_notes";
    const EFFECT: Effect = Effect::Write;
    type Output = ImportReport;

    fn run(self, app: &App, caller: &Caller) -> Result<Reply<ImportReport>> {
        let identity = self.target.identity(app, caller)?;
        identity.refuse_if_paused()?;
        if self.path.join("metadata.json").is_file()
            || self.path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip"))
        {
            let Reply { summary, data, body } = ImportContext { path: self.path }.run(app, caller)?;
            let (added, already_here) = (usize::from(data.imported), usize::from(!data.imported));
            return Ok(Reply {
                summary,
                body,
                data: ImportReport { format: "bundle".to_owned(), added, already_here, ..ImportReport::default() },
            });
        }
        let mut found = notes::read(&self.path, self.toon_key.as_deref())
            .map_err(|error| Error::file(self.path.display(), error))?;
        let fitted = |name: &str| named(&one_line(name, 120)).ok();
        let address = match self.target.name.as_deref() {
            Some(name) => named(name)?,
            None => (found.folder.as_deref().and_then(|folder| project_at(app, folder)))
                .or_else(|| fitted(found.notes.name.as_deref()?))
                .or_else(|| address_of(app, None, identity.folder.as_deref()).ok())
                .or_else(|| fitted(&self.path.file_stem()?.to_string_lossy()))
                .map_or_else(|| address_of(app, None, None), Ok)?,
        };

        refuse_vault(app, &address, "imported into")?;
        let mut last_id = None;
        found.notes.entries.retain(|note| {
            let is_sound = !note.text.trim().is_empty()
                && !note.text.contains('\0')
                && Some(note.id) > last_id
                && note.id < MAX_POSITION / 4;
            if is_sound {
                last_id = Some(note.id)
            } else {
                found.skipped.push(format!("Entry {} is empty, binary or out of order.", note.id))
            }
            is_sound
        });
        let mut report = ImportReport { format: found.format.to_owned(), ..ImportReport::default() };
        if found.notes.entries.is_empty() && found.skipped.is_empty() {
            return Ok(Reply::new(format!("That {} store is empty.", found.format), report));
        }
        take(app, caller, &address, found.notes, &mut report, &mut found.skipped)?;
        report.skipped = found.skipped.len();
        report.remarks =
            found.skipped.into_iter().take(MAX_REMARKS).chain(found.remarks.into_iter().take(MAX_REMARKS)).collect();
        let summary = format!(
            "Imported {} and {} from {} into \"{}\"; {} already there, {} skipped.",
            counted(report.added, "entry"),
            counted(report.added_summaries, "summary"),
            report.format,
            report.name.as_deref().unwrap_or_default(),
            figure(report.already_here),
            figure(report.skipped)
        );
        let body = report.remarks.join("\n");
        Ok(Reply::new(summary, report).with_body(body))
    }
}

/// An entry is the same if its key, speaker and text are, and its date if the source has one.
fn fingerprint(key: Option<&str>, speaker: Option<&str>, text: &str, date: Option<Date>) -> u128 {
    hash_of(&(key.map(tomc_store::label_key), speaker, text.trim(), date))
}

/// The position of each note that the notebook already has, by its id.
fn find_known(book: &Book<'_>, notes: &[Note]) -> Outcome<HashMap<usize, usize>> {
    let mut held = HashMap::<u128, Vec<usize>>::new();
    book.scan(&Default::default(), |Entry { position, labels, speaker, text, said_on, .. }| {
        for date in [Some(said_on), None] {
            held.entry(fingerprint(labels.key.as_deref(), speaker.as_deref(), &text, date)).or_default().push(position);
        }
        std::ops::ControlFlow::Continue(())
    })?;
    let known = |note: &Note| {
        Some((
            note.id,
            held.get_mut(&fingerprint(note.key.as_deref(), note.speaker.as_deref(), &note.text, note.date))?.pop()?,
        ))
    };
    Ok(notes.iter().filter_map(known).collect())
}

fn take(
    app: &App,
    caller: &Caller,
    address: &Address,
    notes: Notes,
    report: &mut ImportReport,
    skipped: &mut Vec<String>,
) -> Result<()> {
    let Notes { entries: mut notes, summaries, .. } = notes;
    let _turn = app.take_turn("import", std::time::Duration::MAX)?;
    let mut places = app.read_book_if_any(address, |book| find_known(book, &notes))?.unwrap_or_default();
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
    let (name, start, keeps_spacing) = app.change_book(address, true, |book| {
        let name = book.notebook.name.clone();
        Ok(match start_of_unfinished(book, &places, &notes)? {
            Some(start) => (name, start, true),
            None => (name, book.reserve(count, alignment)?, is_first),
        })
    })?;
    report.name = Some(name);
    places
        .extend(notes.iter().enumerate().map(|(at, note)| (note.id, start + if keeps_spacing { note.id } else { at })));

    let (all, mut notes) = (notes.len(), notes.into_iter());
    while report.added < all {
        let mut batch: Vec<Entry<'_>> =
            notes.by_ref().take(BATCH_ENTRIES).map(|note| entry_of(note, &places, app)).collect();
        let digests = Digest::of(&batch);
        app.change_book(address, false, |book| {
            batch.iter_mut().zip(digests).try_for_each(|(entry, digest)| add(book, entry, digest))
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
        report.added += batch.len();
        caller.progress.inspect(|progress| progress(report.added, all));
        std::thread::sleep(BATCH_PAUSE);
    }

    for batch in summaries.chunks(BATCH_ENTRIES * 10).chain([&[][..]]) {
        app.change_book(address, false, |book| {
            for summary in batch.iter().filter(|summary| !summary.text.trim().is_empty()) {
                match block_of(summary)
                    .and_then(|block| moved(&block, &places))
                    .filter(|block| block.end <= book.notebook.next_position)
                {
                    Some(block) if book.summary(&block)?.is_some() => {}
                    Some(block) => {
                        (book.set_summary(&block, &one_line(&summary.text, 2000))?, report.added_summaries += 1).1
                    }
                    None => skipped.push(format!(
                        "The summary of {}-{} covers entries that are not together here.",
                        summary.first, summary.last
                    )),
                }
            }
            for (id, successor) in retired.iter().filter(|_| batch.is_empty()) {
                if let Some(entry) = book.entry(places[id])?.filter(|entry| entry.superseded_by.is_none()) {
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
fn start_of_unfinished(book: &Book<'_>, places: &HashMap<usize, usize>, rest: &[Note]) -> Outcome<Option<usize>> {
    let start = places.iter().next().and_then(|(id, position)| position.checked_sub(*id));
    let start = start.filter(|start| places.iter().all(|(id, position)| start + id == *position));
    let Some(((start, first), last)) = start.zip(rest.first()).zip(rest.last()) else { return Ok(None) };
    let room = Wanted { positions: Some(start + first.id..start + last.id + 1), ..Wanted::default() };
    Ok(Some(start)
        .filter(|_| start + last.id < book.notebook.next_position)
        .filter(|_| book.positions(&room, 1).is_ok_and(|held| held.is_empty())))
}

fn block_of(summary: &Summary) -> Option<std::ops::Range<usize>> {
    Some(summary.first..summary.last.checked_add(1)?)
        .filter(|block| is_block(block) && block.len() > 1 && block.end <= MAX_POSITION)
}

/// Where a source's block lies here, if its first and last entries have moved alike and it is still a block.
fn moved(block: &std::ops::Range<usize>, places: &HashMap<usize, usize>) -> Option<std::ops::Range<usize>> {
    let start_by = |id: usize| places.get(&id)?.checked_sub(id - block.start);
    let (first, last) = (
        block.clone().take(places.len()).find_map(start_by)?,
        block.clone().rev().take(places.len()).find_map(start_by)?,
    );
    Some(first..last + block.len()).filter(|moved| first == last && is_block(moved))
}

fn entry_of(note: Note, places: &HashMap<usize, usize>, app: &App) -> Entry<'static> {
    let (position, now) = (places[&note.id], app.now());
    let line = |label: Option<String>| label.map(|label| one_line(&label, 400)).filter(|label| !label.is_empty());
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
            tags: note.tags.into_iter().filter_map(|tag| line(Some(tag))).collect(),
            file: line(note.file),
            extra: note.extra,
            ..Labels::default()
        },
        created_at: note.created.unwrap_or(now),
        touched_at: note.touched.unwrap_or(now),
        is_pinned: note.pinned,
        is_archived: note.archived || has_expired,
        // Its successor may have been deleted before the export.
        superseded_by: note.superseded_by.map(|id| {
            places.get(&id).copied().unwrap_or((position + id.min(MAX_POSITION / 4)).saturating_sub(note.id))
        }),
        is_lasting: false,
    }
}

/// Of two entries with one key, the one with the later date, or on one day the later time, is current.
fn add(book: &mut Book<'_>, entry: &mut Entry<'_>, digest: Digest) -> Outcome<()> {
    let key = entry.labels.key.as_deref().filter(|_| entry.superseded_by.is_none());
    match key.map(|key| book.keyed(key)).transpose()?.flatten().filter(|rival| rival.superseded_by.is_none()) {
        Some(rival)
            if (rival.said_on, rival.created_at) > (entry.said_on, entry.created_at)
                || (entry.is_archived && !rival.is_archived) =>
        {
            entry.superseded_by = Some(rival.position)
        }
        Some(rival) => book.update_state(&Entry { superseded_by: Some(entry.position), ..rival })?,
        None => {}
    }
    Ok(book.insert(std::slice::from_ref(entry), &[digest])?)
}
