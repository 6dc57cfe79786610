//! The commands on the embedding model. The doc comments are the help text.

use clap::Subcommand;
use tomc_ops::admin::models::{EmbedWaiting, GetMeaning, InstallModel, RemoveModel};
use tomc_ops::{ModelChoice, Response, Result};

use super::call;
use super::values::one_of;

#[derive(Subcommand)]
pub(super) enum Command {
    /// Download a model, and turn search by meaning on
    Install {
        /// english is 91 MB; multilingual, which has Chinese, is 480 MB
        #[arg(default_value = "english")]
        #[arg(value_parser = one_of::<ModelChoice>(&["english", "multilingual"]))]
        model: ModelChoice,
        /// A mirror of Hugging Face, or a folder that holds the model's files
        #[arg(long, value_name = "URL|FOLDER")]
        from: Option<String>,
    },
    /// Embed all that is waiting now, on every core
    Embed,
    /// Delete the model and the vectors; your notes stay
    Remove,
}

pub(super) fn execute(command: Option<Command>) -> Result<Response> {
    match command {
        None => call(GetMeaning {}),
        Some(Command::Install { model, from }) => call(InstallModel { model, from }),
        Some(Command::Embed) => call(EmbedWaiting {}),
        Some(Command::Remove) => call(RemoveModel {}),
    }
}
