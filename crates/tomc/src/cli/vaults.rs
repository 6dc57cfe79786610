//! The commands on vaults, and the review.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use tomc_ops::admin::vault_demo::TryVault;
use tomc_ops::notes::review::{ReviewMemory, Triage};
use tomc_ops::notes::tables::{DateOrder, QueryTable};
use tomc_ops::notes::vault_adopting::AdoptFolder;
use tomc_ops::notes::vault_moving::MovePage;
use tomc_ops::notes::vault_planning::PlanNote;
use tomc_ops::notes::vaults::{AddVault, ListTrash, RemoveVault, ScanVault};
use tomc_ops::{Response, Result};

use super::calling::{call, perform, show};
use super::naming::{AnyNotebook, OneNotebook};
use super::output::Output;
use super::prepare::sample_language;
use super::typed_text::or_stdin;
use super::values::one_of;
use crate::display;

#[derive(Subcommand)]
pub(super) enum Command {
    Scan {
        folder: PathBuf,
    },
    Add {
        folder: PathBuf,
        #[arg(long)]
        name: Option<String>,
        #[arg(long, value_name = "FOLDER")]
        base: Option<String>,
    },
    Remove(OneNotebook),
    Trash(OneNotebook),
    Move {
        page: String,
        to: String,
        #[arg(long)]
        yes: bool,
        #[arg(long, value_name = "TEXT")]
        reason: Option<String>,
        #[arg(long)]
        name: Option<String>,
    },
    Adopt {
        folder: PathBuf,
        #[arg(long, value_name = "PATH", num_args = 1..)]
        copy: Option<Vec<PathBuf>>,
        #[arg(long, value_name = "TEXT")]
        reason: Option<String>,
        #[arg(long)]
        name: Option<String>,
    },
    Plan {
        #[arg(value_name = "SOURCE", required_unless_present = "draft")]
        sources: Option<Vec<String>>,
        #[arg(long, value_name = "TEXT")]
        draft: Option<String>,
        #[arg(long)]
        name: Option<String>,
    },
    Query(Query),
    Demo {
        #[arg(long)]
        keep: bool,
    },
}

#[derive(Args)]
pub(super) struct Query {
    table: String,
    #[arg(long = "where", value_name = "CONDITION")]
    filters: Option<Vec<String>>,
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    columns: Option<Vec<String>>,
    #[arg(long, value_name = "FIGURE")]
    aggregate: Option<Vec<String>>,
    #[arg(long, value_name = "COLUMN")]
    group_by: Option<Vec<String>>,
    #[arg(long, value_name = "COLUMN", allow_hyphen_values = true)]
    order: Option<Vec<String>>,
    #[arg(long, value_parser = one_of::<DateOrder>(&["dmy", "mdy", "ymd"]))]
    dates: Option<DateOrder>,
    #[arg(long, value_name = "N")]
    limit: Option<u32>,
    #[arg(long, value_name = "N")]
    offset: Option<u32>,
    #[arg(long)]
    name: Option<String>,
}

pub(super) fn execute(command: Command) -> Result<Output> {
    let response = match command {
        Command::Scan { folder } => call(ScanVault { folder }),
        Command::Add { folder, name, base } => call(AddVault { folder, name, base }),
        Command::Remove(vault) => call(RemoveVault { name: vault.name() }),
        Command::Trash(vault) => call(ListTrash { name: vault.name() }),
        Command::Move {
            page,
            to,
            yes,
            reason,
            name,
        } => call(MovePage {
            page,
            to,
            outside: Some(yes),
            reason,
            name,
        }),
        Command::Adopt {
            folder,
            copy,
            reason,
            name,
        } => call(AdoptFolder {
            folder,
            copy,
            name,
            reason,
        }),
        Command::Plan {
            sources,
            draft,
            name,
        } => {
            let draft = draft.map(or_stdin).transpose()?;
            call(PlanNote {
                sources,
                draft,
                name,
            })
        }
        Command::Query(given) => return query(given),
        Command::Demo { keep } => demonstrate(keep),
    };
    response.map(Output::Lines)
}

fn query(given: Query) -> Result<Output> {
    let query = QueryTable {
        table: given.table,
        filters: given.filters,
        columns: given.columns,
        aggregate: given.aggregate,
        group_by: given.group_by,
        order: given.order,
        dates: given.dates,
        limit: given.limit,
        offset: given.offset,
        name: given.name,
    };
    show(query, display::tables::records)
}

fn demonstrate(keep: bool) -> Result<Response> {
    let (language, locale) = sample_language(None);
    let mut reply = perform(TryVault { language, keep })?;
    for (number, step) in (1..).zip(&reply.data.steps) {
        let (title, summary) = (step.title.text(locale), step.summary.text(locale));
        let block = format!(
            "{number}. {title}\n$ {}\n{summary}\n{}",
            step.command, step.body
        );
        reply.body += &format!("\n{}\n", block.trim_end());
    }
    reply.into_response()
}

#[derive(Args)]
pub(super) struct Review {
    #[command(flatten)]
    notebook: AnyNotebook,
    #[arg(long, value_name = "ID", group = "triage")]
    dismiss: Option<String>,
    #[arg(long, value_name = "ID", group = "triage")]
    snooze: Option<String>,
    #[arg(long, value_name = "ID", group = "triage")]
    reopen: Option<String>,
    #[arg(long, value_name = "ID", group = "triage")]
    pin: Option<String>,
    #[arg(long, value_name = "N")]
    offset: Option<u32>,
}

pub(super) fn review(given: Review) -> Result<Output> {
    // The parser lets at most one of these through.
    let (item, action) = if given.dismiss.is_some() {
        (given.dismiss, Some(Triage::Dismiss))
    } else if given.snooze.is_some() {
        (given.snooze, Some(Triage::Snooze))
    } else if given.reopen.is_some() {
        (given.reopen, Some(Triage::Reopen))
    } else if given.pin.is_some() {
        (given.pin, Some(Triage::Pin))
    } else {
        (None, None)
    };
    let review = ReviewMemory {
        item,
        action,
        offset: given.offset,
        target: given.notebook.into(),
    };
    show(review, |review| display::review::items(&review.items))
}
