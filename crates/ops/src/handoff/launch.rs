//! Starting the next assistant on a handoff.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_engine::pointer_to;
use tomc_files::{Assistant, CLIENTS, Client};
use ts_rs::TS;

use crate::core::clients::known_client;
use crate::core::handoff_files;
use crate::core::wording::figure;
use crate::handoff::operations::{Handoff, WriteHandoff};
use crate::input::Source;
use crate::{App, Call, Code, Consent, Effect, Error, Operation, Reply, Result, Scope};

/// Starts an assistant on a handoff, in the project's folder.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct ContinueIn {
    pub handoff: WriteHandoff,
    pub client: String,
    /// In a terminal window of its own, rather than in the caller's terminal until it ends.
    pub in_new_window: bool,
}

impl Operation for ContinueIn {
    const NAME: &str = "continue_in";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::GivenText;
    type Output = Handoff;

    fn scope(&self, app: &App) -> Scope {
        self.handoff.scope(app)
    }

    fn consent(&self) -> Option<Consent> {
        self.handoff.consent()
    }

    fn run(self, app: &App, call: &Call) -> Result<Reply<Handoff>> {
        let client = known_client(&self.client).filter(|client| client.can_be_started());
        let client = client.ok_or_else(|| {
            Error::invalid(
                "TOMC cannot start that assistant.",
                "Name claude-code, codex, gemini or opencode.",
            )
        })?;
        let title = client.title;
        let cannot_start = |cause: &str| {
            Error::new(
                Code::CannotStart,
                format!("{title} {cause}."),
                "Copy the handoff instead, and paste it there.",
            )
        };
        let assistant = Assistant::find(app.places(), client)
            .ok_or_else(|| cannot_start("is not installed, or not on the PATH"))?;

        let here = match &self.handoff.source {
            Source::Named { folder, .. } => Some(folder.clone()),
            _ => None,
        };
        let handoff = self.handoff.run(app, call)?.data;
        let project = handoff
            .session
            .as_ref()
            .and_then(|session| session.folder.as_deref())
            .map(PathBuf::from);
        let project = project
            .filter(|folder| folder.is_dir())
            .or(here)
            .unwrap_or_else(|| app.places().home().to_owned());
        let brief = handoff_files::put(app, &handoff.prompt)?;
        let prompt = pointer_to(&handoff.prompt, &brief.display().to_string());
        let launch = assistant.on(app.places(), &project, &brief, &prompt);
        let outcome = if self.in_new_window {
            launch.open(app.places()).map(|()| true)
        } else {
            app.close();
            launch.run().map(|status| status.success())
        };
        if !self.in_new_window || outcome.is_err() {
            _ = std::fs::remove_dir_all(&launch.brief_folder);
        }
        match outcome {
            Ok(true) => Ok(Reply::new(
                format!("Handed {} tokens to {title}.", figure(handoff.tokens)),
                handoff,
            )),
            Ok(false) => Err(cannot_start("ended with an error")),
            Err(error) => Err(cannot_start(&format!("could not be started: {error}"))),
        }
    }
}

#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct ListLaunchers {}

#[derive(Debug, Serialize, TS)]
pub struct Launchers {
    pub launchers: Vec<Launcher>,
}

/// An assistant that work can be continued in.
#[derive(Debug, Serialize, TS)]
pub struct Launcher {
    pub host: String,
    pub client: String,
    pub is_installed: bool,
}

impl Operation for ListLaunchers {
    const NAME: &str = "list_launchers";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Program;
    type Output = Launchers;

    fn run(self, app: &App, _: &Call) -> Result<Reply<Launchers>> {
        let launcher = |client: &Client| Launcher {
            host: client.id.to_owned(),
            client: client.title.to_owned(),
            is_installed: Assistant::find(app.places(), client).is_some(),
        };
        Ok(Reply::new(
            "",
            Launchers {
                launchers: CLIENTS
                    .iter()
                    .filter(|client| client.can_be_started())
                    .map(launcher)
                    .collect(),
            },
        ))
    }
}
