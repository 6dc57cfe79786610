//! `tomc notebook`.

use std::path::PathBuf;

use clap::Subcommand;
use tomc_ops::notes::organise::{LinkNotebook, MergeNotebooks, RenameNotebook};
use tomc_ops::{Response, Result};

use super::call;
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
            let (name, folder) = match notebook.name {
                Some(name) => (name, linked.map(PathBuf::from)),
                None => (linked.unwrap_or_default(), folder),
            };
            call(LinkNotebook {
                name,
                folder: folder.unwrap_or(".".into()),
                create: Some(new),
            })
        }
    }
}

/// The parser lets exactly two of the three through.
fn two_names(given: [Option<String>; 3]) -> [String; 2] {
    let mut names = given.into_iter().flatten();
    [(); 2].map(|()| names.next().unwrap_or_default())
}
