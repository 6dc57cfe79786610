//! What a person can choose about the index of past sessions: to have one, and what stays out of it.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tomc_messages::{Message, message};
use ts_rs::TS;

use super::library::{Freshness, with_library};
use crate::jobs::session_indexing::index_now;
use crate::sources::past::exclusions::{ChosenExclusions, Exclusions};
use crate::sources::past::listed_chats::drop_outdated_listings;
use crate::sources::past::project::ProjectMarks;
use crate::sources::past::storing::{TakenOut, apply_choices};
use crate::{App, Call, Code, Consent, Effect, Error, Operation, Reply, Result, Scope};

/// Turns the search of past sessions on, and returns when its index is whole.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct IndexSessions {}

#[derive(Debug, Serialize, TS)]
pub struct IndexSize {
    pub sessions: usize,
    /// How many transcripts could not be read.
    pub unreadable: usize,
}

impl Operation for IndexSessions {
    const NAME: &str = "index_sessions";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Memory;
    type Output = IndexSize;

    fn run(self, app: &App, call: &Call) -> Result<Reply<IndexSize>> {
        let consent =
            ["read_transcripts", "search_sessions"].map(|name| (name.to_owned(), json!(true)));
        app.store(|store| store.change_settings(&consent.into_iter().collect()))?;
        let is_whole = index_now(app, call.caller.progress)?;
        let size = app.session_index(|index| {
            Ok(IndexSize {
                sessions: index.sessions()?.len(),
                unreadable: index.count_unreadable_files()?,
            })
        })?;
        let mut summary = message!(past.indexed, sessions = size.sessions);
        if !is_whole {
            summary += message!(past.indexing_cancelled);
        }
        if size.unreadable > 0 {
            summary += message!(past.some_unreadable, files = size.unreadable);
        }
        if !call.settings.search_sessions {
            summary += message!(past.turned_on);
        }
        if !call.settings.search_sessions && !call.settings.keep_pruned_sessions {
            summary += message!(past.pruning);
        }
        Ok(Reply::new(summary, size))
    }
}

/// What stays out of the index.
#[derive(Debug, Serialize, TS)]
pub struct LeftOut {
    /// How many sessions this call has deleted from the index.
    pub deleted: usize,
    /// A resumed chat still has some of their turns.
    pub has_copies: bool,
    /// The folders of the excluded projects.
    pub excluded: Vec<String>,
}

/// Deletes what the exclusions no longer allow, from the list of chats and from the index.
fn apply_exclusions(app: &App) -> Result<TakenOut> {
    app.purge(|store| drop_outdated_listings(app, store))?;
    apply_choices(app)
}

/// Words what a change of the exclusions has deleted, and what remains.
fn reply_on(app: &App, opening: Message, taken: &TakenOut) -> Result<Reply<LeftOut>> {
    let mut summary = opening;
    if taken.sessions > 0 {
        summary += message!(past.taken_out, sessions = taken.sessions);
        if taken.has_copies {
            summary += message!(past.copies_remain);
        }
        summary += message!(past.transcripts_remain);
    }
    let excluded = Exclusions::load(app)?.chosen.excluded_projects.into_iter();
    let left_out = LeftOut {
        deleted: taken.sessions,
        has_copies: taken.has_copies,
        excluded: excluded.map(|project| project.folder).collect(),
    };
    Ok(Reply::new(summary, left_out))
}

/// Deletes a session from the index, and keeps it out for good.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct ForgetSession {
    /// The session's id, or enough of its start to tell it from the others.
    pub session: String,
}

impl Operation for ForgetSession {
    const NAME: &str = "forget_session";
    const EFFECT: Effect = Effect::Destroy;
    const SCOPE: Scope = Scope::Housekeeping;
    type Output = LeftOut;

    fn consent(&self) -> Option<Consent> {
        Some(Consent::SearchSessions)
    }

    fn run(self, app: &App, call: &Call) -> Result<Reply<LeftOut>> {
        let name = with_library(app, call, Freshness::unless_paused(call), |library| {
            let facts = &library.session_with_id(&self.session)?.facts;
            Ok((facts.client.clone(), facts.id.clone()))
        })?;
        ChosenExclusions::change(app, |chosen| _ = chosen.forgotten_sessions.insert(name))?;
        reply_on(app, message!(past.forgotten), &apply_exclusions(app)?)
    }
}

/// Keeps a project's sessions out of the index, or lets them in again. With no folder, it only lists.
#[derive(Debug, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct ExcludeProject {
    /// An absolute path. Everything below it is meant too.
    pub folder: Option<PathBuf>,
    pub excluded: bool,
}

impl Operation for ExcludeProject {
    const NAME: &str = "exclude_project";
    const EFFECT: Effect = Effect::Destroy;
    const SCOPE: Scope = Scope::Housekeeping;
    type Output = LeftOut;

    fn run(self, app: &App, _: &Call) -> Result<Reply<LeftOut>> {
        let Some(folder) = self.folder else {
            let reply = reply_on(app, Message::default(), &TakenOut::default())?;
            let summary = message!(past.excluded_count, projects = reply.data.excluded.len());
            let body = reply.data.excluded.join("\n");
            return Ok(Reply::new(summary, reply.data).with_body(body));
        };
        if !folder.is_absolute() {
            return Err(Error::invalid(
                message!(past.relative_path),
                message!(past.fix_relative_path),
            ));
        }
        let folder = folder.display().to_string();
        let project =
            ProjectMarks::around(app, &folder).unwrap_or(ProjectMarks::of_bare_folder(&folder));
        let mut was_excluded = false;
        ChosenExclusions::change(app, |chosen| {
            let is_same = |other: &ProjectMarks| {
                other.folder == project.folder
                    || (other.includes(&project) && project.includes(other))
            };
            was_excluded = chosen.excluded_projects.iter().any(is_same);
            chosen.excluded_projects.retain(|other| !is_same(other));
            if self.excluded {
                chosen.excluded_projects.push(project.clone());
            }
        })?;
        if !self.excluded && !was_excluded {
            return Err(Error::new(
                Code::NotFound,
                message!(past.not_excluded, folder = project.folder),
                message!(past.fix_not_excluded),
            ));
        }
        let opening = if self.excluded {
            message!(past.excluded, folder = project.folder)
        } else {
            message!(past.included, folder = project.folder)
        };
        reply_on(app, opening, &apply_exclusions(app)?)
    }
}
