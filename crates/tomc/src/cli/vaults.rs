//! The commands on vaults, and the review. The doc comments are the help text.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use tomc_ops::notes::review::{ReviewMemory, Triage};
use tomc_ops::notes::vaults::{AddVault, ListTrash, RemoveVault, ScanVault};
use tomc_ops::{Response, Result};

use super::call;

#[derive(Subcommand)]
pub(super) enum Command {
    /// Report what a folder holds; stores and changes nothing
    Scan { folder: PathBuf },
    /// Index a folder in place, as a notebook
    Add {
        folder: PathBuf,
        /// The notebook's name [default: the folder's]
        #[arg(long)]
        name: Option<String>,
    },
    /// Drop a vault's index; its files stay
    Remove { name: String },
    /// List a vault's deleted pages
    Trash { name: String },
}

pub(super) fn execute(command: Command) -> Result<Response> {
    match command {
        Command::Scan { folder } => call(ScanVault { folder }),
        Command::Add { folder, name } => call(AddVault { folder, name }),
        Command::Remove { name } => call(RemoveVault { name }),
        Command::Trash { name } => call(ListTrash { name }),
    }
}

#[derive(Args)]
pub(super) struct Review {
    /// The notebook [default: all that are not encrypted]
    name: Option<String>,
    /// Leave an item out from now on
    #[arg(long, value_name = "ID", group = "triage")]
    dismiss: Option<String>,
    /// Leave an item out for 30 days
    #[arg(long, value_name = "ID", group = "triage")]
    snooze: Option<String>,
    /// Undo either
    #[arg(long, value_name = "ID", group = "triage")]
    reopen: Option<String>,
    /// Save a repeated instruction as a pinned note
    #[arg(long, value_name = "ID", group = "triage")]
    pin: Option<String>,
    /// Skip so many, for the next page
    #[arg(long, value_name = "N")]
    offset: Option<u32>,
}

pub(super) fn review(given: Review) -> Result<Response> {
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
    call(ReviewMemory {
        item,
        action,
        offset: given.offset,
        target: given.name.into(),
    })
}
