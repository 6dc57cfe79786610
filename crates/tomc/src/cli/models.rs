//! The commands on the embedding model.

use clap::Subcommand;
use tomc_ops::admin::models::{EmbedWaiting, GetMeaning, InstallModel, RemoveModel};
use tomc_ops::{ModelChoice, Response, Result};

use super::call;
use super::values::one_of;

#[derive(Subcommand)]
pub(super) enum Command {
    Install {
        #[arg(default_value = "english")]
        #[arg(value_parser = one_of::<ModelChoice>(&["english", "multilingual"]))]
        model: ModelChoice,
        #[arg(long, value_name = "URL|FOLDER")]
        from: Option<String>,
    },
    Embed,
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
