//! `tomc notebook`. The doc comments are the help text.

use std::path::PathBuf;

use clap::Subcommand;
use tomc_ops::notes::organise::{LinkNotebook, MergeNotebooks, RenameNotebook};
use tomc_ops::{Response, Result};

use super::call;

#[derive(Subcommand)]
pub(super) enum Command {
    /// Give a notebook a new name; it keeps its project and its snapshots
    Rename { old: String, new: String },
    /// Move everything from one notebook into another, and delete the first
    Merge { from: String, into: String },
    /// Make a notebook the one that a project uses
    Link {
        /// The notebook
        name: String,
        /// The project's folder
        #[arg(default_value = ".")]
        folder: PathBuf,
        /// Make the notebook, to part this project from one whose notes it shares
        #[arg(long)]
        new: bool,
    },
}

pub(super) fn execute(command: Command) -> Result<Response> {
    match command {
        Command::Rename { old, new } => call(RenameNotebook {
            name: old,
            new_name: new,
        }),
        Command::Merge { from, into } => call(MergeNotebooks { from, into }),
        Command::Link { name, folder, new } => call(LinkNotebook {
            name,
            folder,
            create: Some(new),
        }),
    }
}
