//! The ways in which a command is told its notebook. `--name` works on every one.

use clap::Args;
use tomc_messages::message;
use tomc_ops::{Error, Result, Target};

// For a command whose arguments are something else.
#[derive(Args)]
pub(super) struct NotebookOption {
    #[arg(long)]
    pub(super) name: Option<String>,
}

impl NotebookOption {
    /// The name that this option gives, or else the one that stood among the arguments.
    pub(super) fn or_argument(self, argument: Option<String>) -> Result<Option<String>> {
        match (self.name, argument) {
            (Some(_), Some(_)) => Err(Error::invalid(
                message!(cli.two_notebooks),
                message!(cli.give_one),
            )),
            (name, argument) => Ok(name.or(argument)),
        }
    }
}

impl From<NotebookOption> for Target {
    fn from(option: NotebookOption) -> Self {
        option.name.into()
    }
}

// The notebook as an argument, as an option, or left out.
#[derive(Args)]
pub(super) struct AnyNotebook {
    #[arg(value_name = "NAME")]
    notebook: Option<String>,
    #[arg(long = "name", value_name = "NAME", conflicts_with = "notebook")]
    same_notebook: Option<String>,
}

impl From<AnyNotebook> for Target {
    fn from(given: AnyNotebook) -> Self {
        given.notebook.or(given.same_notebook).into()
    }
}

// The notebook as an argument or as an option, for a command that must not guess it.
#[derive(Args)]
pub(super) struct OneNotebook {
    #[arg(value_name = "NAME", required_unless_present = "same_notebook")]
    notebook: Option<String>,
    #[arg(long = "name", value_name = "NAME", conflicts_with = "notebook")]
    same_notebook: Option<String>,
}

impl OneNotebook {
    pub(super) fn name(self) -> String {
        self.notebook.or(self.same_notebook).unwrap_or_default()
    }
}
