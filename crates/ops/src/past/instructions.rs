//! The instructions that the user keeps repeating in the sessions of a notebook's project.

use std::collections::HashMap;
use std::path::Path;

use tomc_engine::past::{ReadChunks, RepeatedInstruction, repeated_instructions};
use tomc_store::Notebook;

use super::library::{Freshness, may_search, project_of, with_library};
use crate::core::projects::{Access, notebook_at};
use crate::{App, Call, Result};

/// Only this many of a project's newest sessions are looked through.
const MAX_SESSIONS: usize = 200;

pub(crate) fn repeated_in_project_of(
    app: &App,
    call: &Call,
    notebook: &Notebook,
) -> Result<Vec<RepeatedInstruction>> {
    if notebook.folder.is_some() || !may_search(app, call) {
        return Ok(Vec::new());
    }
    with_library(app, call, Freshness::AsIndexed, |library| {
        let mut verdicts: HashMap<String, bool> = HashMap::new();
        let own = library.sessions.iter().filter(|session| {
            project_of(session).is_some_and(|project| {
                let verdict = verdicts.entry(project.folder);
                *verdict.or_insert_with_key(|folder| uses_notebook(app, folder, notebook))
            })
        });
        let mut chunks = ReadChunks::default();
        for session in own.take(MAX_SESSIONS) {
            library.index.read_requests(session.number, &mut chunks)?;
        }
        Ok(repeated_instructions(&chunks))
    })
}

fn uses_notebook(app: &App, folder: &str, notebook: &Notebook) -> bool {
    let Ok(Some(used)) = notebook_at(app, Path::new(folder), Access::Offer) else {
        return false;
    };
    app.notebook(&used.address)
        .is_ok_and(|used| used.id == notebook.id)
}
