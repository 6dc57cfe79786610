//! `tomc notebook`.

use std::path::PathBuf;

use clap::builder::BoolishValueParser;
use clap::{ArgAction, Subcommand};
use tomc_messages::message;
use tomc_ops::notes::organise::{LinkNotebook, MergeNotebooks, OfferPersonal, RenameNotebook};
use tomc_ops::notes::sharing::{ShareNotebook, StopSharing};
use tomc_ops::{Error, Response, Result};

use super::calling::call;
use super::naming::NotebookOption;

// With `--name`, the second argument takes the place of the first.
#[derive(Subcommand)]
pub(super) enum Command {
    #[command(override_usage = "tomc notebook rename <OLD> <NEW>")]
    Rename {
        #[arg(required = true)]
        old: Option<String>,
        #[arg(required_unless_present = "name", conflicts_with = "name")]
        new: Option<String>,
        #[command(flatten)]
        notebook: NotebookOption,
    },
    #[command(override_usage = "tomc notebook merge <FROM> <INTO>")]
    Merge {
        #[arg(required = true)]
        from: Option<String>,
        #[arg(required_unless_present = "name", conflicts_with = "name")]
        into: Option<String>,
        #[command(flatten)]
        notebook: NotebookOption,
    },
    #[command(override_usage = "tomc notebook link [OPTIONS] <NAME> [FOLDER]")]
    Link {
        #[arg(value_name = "NAME", required_unless_present = "name")]
        linked: Option<String>,
        #[arg(conflicts_with = "name")]
        folder: Option<PathBuf>,
        #[command(flatten)]
        notebook: NotebookOption,
        #[arg(long)]
        new: bool,
    },
    #[command(override_usage = "tomc notebook share [OPTIONS] <NAME> <FOLDER>")]
    Share {
        #[arg(value_name = "NAME", required_unless_present = "name")]
        shared: Option<String>,
        #[arg(required_unless_present_any = ["name", "stop"], conflicts_with_all = ["name", "stop"])]
        folder: Option<PathBuf>,
        #[command(flatten)]
        notebook: NotebookOption,
        #[arg(long)]
        stop: bool,
    },
    Personal {
        #[arg(value_name = "on|off", hide_possible_values = true, action = ArgAction::Set)]
        #[arg(value_parser = BoolishValueParser::new())]
        is_on: bool,
    },
}

pub(super) fn execute(command: Command) -> Result<Response> {
    match command {
        Command::Rename { old, new, notebook } => {
            let [name, new_name] = two_names([notebook.name, old, new]);
            call(RenameNotebook { name, new_name })
        }
        Command::Merge {
            from,
            into,
            notebook,
        } => {
            let [from, into] = two_names([notebook.name, from, into]);
            call(MergeNotebooks { from, into })
        }
        Command::Link {
            linked,
            folder,
            notebook,
            new,
        } => {
            let (name, folder) = name_and_folder(notebook, linked, folder);
            call(LinkNotebook {
                name,
                folder: folder.unwrap_or(".".into()),
                create: Some(new),
            })
        }
        Command::Share {
            shared,
            folder,
            notebook,
            stop,
        } => match name_and_folder(notebook, shared, folder) {
            (name, _) if stop => call(StopSharing { name }),
            (name, Some(folder)) => call(ShareNotebook { name, folder }),
            (_, None) => Err(Error::invalid(
                message!(cli.no_folder),
                message!(cli.no_folder_fix),
            )),
        },
        Command::Personal { is_on } => call(OfferPersonal { is_on }),
    }
}

/// With `--name`, the first argument is the folder.
fn name_and_folder(
    notebook: NotebookOption,
    first: Option<String>,
    second: Option<PathBuf>,
) -> (String, Option<PathBuf>) {
    match notebook.name {
        Some(name) => (name, first.map(PathBuf::from)),
        None => (first.unwrap_or_default(), second),
    }
}

/// The parser lets exactly two of the three through.
fn two_names(given: [Option<String>; 3]) -> [String; 2] {
    let mut names = given.into_iter().flatten();
    [(); 2].map(|()| names.next().unwrap_or_default())
}
