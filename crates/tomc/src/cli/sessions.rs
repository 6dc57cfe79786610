//! `tomc sessions` and `tomc catch-up`.

use std::io::{IsTerminal, stdin, stdout};
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::slice;

use clap::{Args, Subcommand};
use tomc_ops::past::{
    CatchUp, ExcludeProject, ForgetSession, IndexSessions, ReadSession, SearchSessions,
};
use tomc_ops::sessions::{ListSessions, PauseSession, ResumeSession};
use tomc_ops::{Error, Query, Response, Result};

use super::calling::{call, show};
use super::output::Output;
use super::terminal;
use super::values::positive;
use crate::display::sessions;

#[derive(Subcommand)]
pub(super) enum Command {
    Index,
    Search(Search),
    Show {
        id: String,
        #[arg(long, value_name = "N")]
        turn: Option<u32>,
        #[arg(long, value_name = "N", value_parser = positive)]
        budget: Option<NonZeroU32>,
    },
    Pause(Session),
    Resume(Session),
    Forget {
        id: String,
    },
    Exclude {
        folder: Option<PathBuf>,
        #[arg(long, conflicts_with = "folder")]
        list: bool,
    },
    Include {
        folder: Option<PathBuf>,
    },
}

#[derive(Args)]
pub(super) struct Session {
    id: String,
    #[arg(long)]
    client: Option<String>,
}

#[derive(Args)]
pub(super) struct Search {
    query: Vec<String>,
    #[arg(long, value_name = "PATH")]
    file: Option<String>,
    #[arg(long)]
    client: Option<String>,
    #[arg(long, value_name = "YYYY-MM-DD")]
    from: Option<String>,
    #[arg(long, value_name = "YYYY-MM-DD")]
    to: Option<String>,
    #[arg(long)]
    all: bool,
    #[arg(long, value_name = "N", value_parser = positive)]
    budget: Option<NonZeroU32>,
    #[arg(long, value_name = "N")]
    offset: Option<u32>,
}

#[derive(Args)]
pub(super) struct RecentWork {
    #[arg(long)]
    since: Option<String>,
    #[arg(long)]
    all: bool,
    #[arg(long, value_name = "N", value_parser = positive)]
    budget: Option<NonZeroU32>,
}

pub(super) fn execute(command: Option<Command>) -> Result<Output> {
    let Some(command) = command else {
        let list = ListSessions {
            from_disk: Some(true),
        };
        let width = terminal::width;
        return show(list, |listed| sessions::table(&listed.sessions, width()));
    };
    let response = match command {
        Command::Index => call(IndexSessions {}),
        Command::Search(given) => return search(given),
        Command::Show { id, turn, budget } => {
            let read = ReadSession {
                session: id,
                turn,
                budget: budget.map(NonZeroU32::get),
            };
            return show(read, |hit| sessions::hits(slice::from_ref(hit), None));
        }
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
    };
    response.map(Output::Lines)
}

fn search(given: Search) -> Result<Output> {
    let typed = given.query.join(" ");
    let search = SearchSessions {
        query: Some(typed.clone()),
        file: given.file,
        client: given.client,
        from: given.from,
        to: given.to,
        all: Some(given.all),
        budget: given.budget.map(NonZeroU32::get),
        offset: given.offset,
    };
    show(search, |found| {
        sessions::hits(&found.results, Some(&Query::new(&typed)))
    })
}

fn exclude(folder: Option<PathBuf>, excluded: bool) -> Result<Response> {
    let folder = std::path::absolute(folder.unwrap_or(".".into())).map_err(Error::internal)?;
    call(ExcludeProject {
        folder: Some(folder),
        excluded,
    })
}

pub(super) fn catch_up(given: RecentWork) -> Result<Output> {
    let catch_up = CatchUp {
        since: given.since,
        all: Some(given.all),
        budget: given.budget.map(NonZeroU32::get),
    };
    show(catch_up, |recent| sessions::hits(&recent.sessions, None))
}
