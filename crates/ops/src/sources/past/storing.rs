//! Writes what has been read into the index of past sessions, and takes out what may not stay.
//!
//! The settings and the exclusions are read under the index's write lock. Whoever changes them takes
//! that lock afterwards, and so deletes whatever was written under the old ones.

use std::collections::HashSet;

use serde_json::json;
use tomc_store::{IndexWriter, IndexedFile, IndexedSession, SessionIndex};

use super::exclusions::Exclusions;
use super::reading::{ReadFile, ReadSession};
use crate::App;
use crate::core::notebooks::BookResult;
use crate::core::settings::Settings;

/// Only a file of this kind grows at its end, and can be read on from a bookmark.
const APPENDED_ENDING: &str = ".jsonl";

pub(crate) fn store_files(
    app: &App,
    index: &SessionIndex,
    files: Vec<ReadFile<'_>>,
) -> BookResult<()> {
    let writer = index.begin_write()?;
    if !app.store(|store| Settings::load(store))?.search_sessions {
        return Ok(());
    }
    let exclusions = Exclusions::load(app)?;
    for file in files {
        store_file(index, &writer, &exclusions, file)?;
    }
    Ok(writer.commit()?)
}

fn store_file(
    index: &SessionIndex,
    writer: &IndexWriter<'_>,
    exclusions: &Exclusions,
    read: ReadFile<'_>,
) -> tomc_store::Result<()> {
    let file = &read.waiting.file;
    let path = file.path.to_string_lossy();
    // Another process has stored this file meanwhile, and may have read more of it.
    if index.file(&path)? != read.waiting.stored {
        return Ok(());
    }
    let mut record = IndexedFile {
        size: file.size,
        modified_at: file.modified,
        bookmark: None,
        left_out_under: None,
        is_unreadable: read.sessions.is_none(),
    };
    // A file that cannot be read just now keeps the sessions that it had.
    let Some(sessions) = read.sessions else {
        return writer.put_file(&path, &record);
    };
    let can_be_read_on = sessions.len() == 1 && path.ends_with(APPENDED_ENDING);
    let mut earlier = index.sessions_in(&path)?;
    for mut session in sessions {
        let stored = earlier
            .iter()
            .position(|stored| stored.facts.id == session.facts.id);
        match stored {
            Some(place) => keep_known_facts(&mut session, &earlier[place], read.is_sequel),
            // The end of a session is of no use without its start, so the next search reads it all.
            None if read.is_sequel => return writer.drop_file(&path),
            None => {}
        }
        if exclusions.keep_out(&session.facts) {
            record.left_out_under = Some(exclusions.fingerprint());
            continue;
        }
        if let Some(place) = stored {
            earlier.swap_remove(place);
        }
        let number = writer.put_session(&path, &session.facts, &session.chunked)?;
        writer.put_token_uses(number, &session.token_uses, session.facts.last_active_at)?;
        let bookmark = session.chunked.bookmark.filter(|_| can_be_read_on);
        record.bookmark = bookmark.map(|bookmark| json!(bookmark).to_string());
    }
    for outdated in earlier {
        writer.delete_session(outdated.number)?;
    }
    writer.put_file(&path, &record)
}

/// The end of a file says less of its session than the whole did, and a folder may have gone.
fn keep_known_facts(session: &mut ReadSession, stored: &IndexedSession, is_sequel: bool) {
    let facts = &mut session.facts;
    if facts.project.is_none() && facts.folder == stored.facts.folder {
        facts.project.clone_from(&stored.facts.project);
    }
    if is_sequel {
        facts.started_at = stored.facts.started_at;
        facts.title = session
            .given_title
            .take()
            .unwrap_or(stored.facts.title.clone());
    }
}

/// What [`take_out`] has deleted.
#[derive(Debug, Default)]
pub(crate) struct TakenOut {
    pub(crate) sessions: usize,
    /// Some of their text remains, because a resumed chat has a copy of it.
    pub(crate) has_copies: bool,
}

/// Deletes the sessions that the exclusions keep out, and those of the files at the paths in `gone`.
/// Their bytes remain until the index is scrubbed.
pub(crate) fn take_out(
    app: &App,
    index: &SessionIndex,
    gone: &HashSet<String>,
) -> BookResult<TakenOut> {
    let writer = index.begin_write()?;
    let exclusions = Exclusions::load(app)?;
    let mut taken = TakenOut::default();
    for session in index.all_sessions()? {
        if !gone.contains(&session.path) && !exclusions.keep_out(&session.facts) {
            continue;
        }
        let copied_chunks = writer.delete_session(session.number)?;
        if session.facts.is_searched {
            taken.sessions += 1;
            taken.has_copies = copied_chunks > 0;
        }
        if let Some(file) = index.file(&session.path)? {
            let left_out = IndexedFile {
                bookmark: None,
                left_out_under: Some(exclusions.fingerprint()),
                ..file
            };
            writer.put_file(&session.path, &left_out)?;
        }
    }
    for path in gone {
        writer.drop_file(path)?;
    }
    writer.commit()?;
    Ok(taken)
}

/// Deletes at once, down to the bytes, whatever the user's choices no longer allow in the index.
pub(crate) fn apply_choices(app: &App) -> crate::Result<TakenOut> {
    app.delete_session_index_if_off()?;
    if !SessionIndex::exists(app.database()) {
        return Ok(TakenOut::default());
    }
    let keeps_pruned = app
        .store(|store| Settings::load(store))?
        .keep_pruned_sessions;
    app.session_index(|index| {
        let mut gone: HashSet<String> = index.files()?.into_keys().collect();
        gone.retain(|path| !keeps_pruned && !std::path::Path::new(path).exists());
        let taken = take_out(app, index, &gone)?;
        index.scrub()?;
        Ok(taken)
    })
}
