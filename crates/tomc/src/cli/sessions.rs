//! `tomc sessions` and `tomc catch-up`. The doc comments are the help text.

use std::io::{IsTerminal, stdin, stdout};
use std::num::NonZeroU32;
use std::path::PathBuf;

use clap::{Args, Subcommand};
use tomc_ops::past::{
    CatchUp, ExcludeProject, ForgetSession, IndexSessions, ReadSession, SearchSessions,
};
use tomc_ops::sessions::{ListSessions, PauseSession, ResumeSession};
use tomc_ops::{Error, Response, Result};

use super::call;
use super::values::positive;

#[derive(Subcommand)]
pub(super) enum Command {
    /// Turn the search of past sessions on, and wait until all of them are indexed
    Index,
    /// Search the past sessions of this project, or list the newest
    Search(Search),
    /// Show a past session around one of its turns
    Show {
        /// The session's id, or the start of it
        id: String,
        /// The number in brackets beside a passage [default: 1]
        #[arg(long, value_name = "N")]
        turn: Option<u32>,
        /// The most tokens to return [default: 2000]
        #[arg(long, value_name = "N", value_parser = positive)]
        budget: Option<NonZeroU32>,
    },
    /// Stop preparing, recalling and remembering for a session, and keep it out of searches
    Pause(Session),
    /// Undo a pause; or, if the session is not paused, continue it in its own assistant
    Resume(Session),
    /// Delete a session from the index of past sessions, and keep it out for good
    Forget {
        /// The session's id, or the start of it
        id: String,
    },
    /// Keep a project's sessions out of the index
    Exclude {
        /// The project, or a folder above several [default: the current folder]
        folder: Option<PathBuf>,
        /// Only list the excluded projects
        #[arg(long, conflicts_with = "folder")]
        list: bool,
    },
    /// Undo an exclusion
    Include {
        /// The excluded folder [default: the current folder]
        folder: Option<PathBuf>,
    },
}

#[derive(Args)]
pub(super) struct Session {
    /// The session's id, or the start of it
    id: String,
    /// Needed only when two clients use the same id
    #[arg(long)]
    client: Option<String>,
}

#[derive(Args)]
pub(super) struct Search {
    /// A question, some words or a pasted error
    query: Vec<String>,
    /// Only sessions that changed this file
    #[arg(long, value_name = "PATH")]
    file: Option<String>,
    /// Only sessions of this assistant
    #[arg(long)]
    client: Option<String>,
    /// The first day, included
    #[arg(long, value_name = "YYYY-MM-DD")]
    from: Option<String>,
    /// The last day, included
    #[arg(long, value_name = "YYYY-MM-DD")]
    to: Option<String>,
    /// Search every project
    #[arg(long)]
    all: bool,
    /// The most tokens to return [default: 2000]
    #[arg(long, value_name = "N", value_parser = positive)]
    budget: Option<NonZeroU32>,
    /// Skip so many sessions, for the next page
    #[arg(long, value_name = "N")]
    offset: Option<u32>,
}

#[derive(Args)]
pub(super) struct RecentWork {
    /// A span such as 36h or 2w, or a day as YYYY-MM-DD [default: 7d]
    #[arg(long)]
    since: Option<String>,
    /// Tell of every project
    #[arg(long)]
    all: bool,
    /// The most tokens to return [default: 3000]
    #[arg(long, value_name = "N", value_parser = positive)]
    budget: Option<NonZeroU32>,
}

pub(super) fn execute(command: Option<Command>) -> Result<Response> {
    let Some(command) = command else {
        return call(ListSessions {
            from_disk: Some(true),
        });
    };
    match command {
        Command::Index => call(IndexSessions {}),
        Command::Search(given) => search(given),
        Command::Show { id, turn, budget } => call(ReadSession {
            session: id,
            turn,
            budget: budget.map(NonZeroU32::get),
        }),
        Command::Pause(session) => call(PauseSession {
            id: session.id,
            host: session.client,
            paused: true,
        }),
        Command::Resume(session) => call(ResumeSession {
            id: session.id,
            host: session.client,
            in_this_terminal: stdin().is_terminal() && stdout().is_terminal(),
        }),
        Command::Forget { id } => call(ForgetSession { session: id }),
        Command::Exclude { list: true, .. } => call(ExcludeProject {
            folder: None,
            excluded: true,
        }),
        Command::Exclude { folder, .. } => exclude(folder, true),
        Command::Include { folder } => exclude(folder, false),
    }
}

fn search(given: Search) -> Result<Response> {
    call(SearchSessions {
        query: Some(given.query.join(" ")),
        file: given.file,
        client: given.client,
        from: given.from,
        to: given.to,
        all: Some(given.all),
        budget: given.budget.map(NonZeroU32::get),
        offset: given.offset,
    })
}

fn exclude(folder: Option<PathBuf>, excluded: bool) -> Result<Response> {
    let folder = std::path::absolute(folder.unwrap_or(".".into())).map_err(Error::internal)?;
    call(ExcludeProject {
        folder: Some(folder),
        excluded,
    })
}

pub(super) fn catch_up(given: RecentWork) -> Result<Response> {
    call(CatchUp {
        since: given.since,
        all: Some(given.all),
        budget: given.budget.map(NonZeroU32::get),
    })
}
