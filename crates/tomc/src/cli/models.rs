//! The commands on the models.

use clap::Subcommand;
use serde::Deserialize;
use tomc_ops::admin::media_models::{GetMediaModels, InstallMediaModel, RemoveMediaModel};
use tomc_ops::admin::models::{EmbedWaiting, GetMeaning, InstallModel, RemoveModel};
use tomc_ops::{MediaModel, ModelChoice, Response, Result};

use super::calling::{call, perform};
use super::values::one_of;

#[derive(Subcommand)]
pub(super) enum Command {
    Install {
        #[arg(default_value = "english")]
        #[arg(value_parser = one_of::<AnyModel>(&[
            "english", "multilingual", "speech", "speech-tiny", "speech-small", "pictures",
        ]))]
        model: AnyModel,
        #[arg(long, value_name = "URL|FOLDER")]
        from: Option<String>,
    },
    Embed,
    Remove {
        #[arg(value_parser = one_of::<MediaModel>(&["speech", "pictures"]))]
        model: Option<MediaModel>,
    },
}

#[derive(Clone, Deserialize)]
#[serde(untagged)]
pub(super) enum AnyModel {
    Embedding(ModelChoice),
    Media(MediaModel),
}

pub(super) fn execute(command: Option<Command>) -> Result<Response> {
    match command {
        None => state_of_all(),
        Some(Command::Install { model, from }) => match model {
            AnyModel::Embedding(model) => call(InstallModel { model, from }),
            AnyModel::Media(model) => call(InstallMediaModel { model, from }),
        },
        Some(Command::Embed) => call(EmbedWaiting {}),
        Some(Command::Remove { model: None }) => call(RemoveModel {}),
        Some(Command::Remove { model: Some(model) }) => call(RemoveMediaModel { model }),
    }
}

fn state_of_all() -> Result<Response> {
    let mut response = call(GetMeaning {})?;
    let media = perform(GetMediaModels {})?;
    response.summary += media.summary;
    response
        .data
        .insert("media".to_owned(), serde_json::json!(media.data.installed));
    Ok(response)
}
