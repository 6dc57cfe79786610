//! Starting the next assistant on a handoff.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_engine::pointer_to;
use tomc_files::{Assistant, CLIENTS, Client, Launch};
use tomc_messages::{Message, message};
use ts_rs::TS;

use crate::core::clients::known_client;
use crate::core::handoff_files;
use crate::handoff::reply::Handoff;
use crate::handoff::request::WriteHandoff;
use crate::input::Source;
use crate::{App, Call, Code, Consent, Effect, Error, Operation, Reply, Result, Scope};

/// Starts an assistant on a handoff, in the project's folder.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct ContinueIn {
    pub handoff: WriteHandoff,
    pub client: String,
    /// Whether the assistant gets a terminal window of its own. If not, it runs in the caller's
    /// terminal, and the call returns when it ends.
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
        let client = startable_client(&self.client)?;
        let assistant = Assistant::find(app.places(), client)
            .ok_or_else(|| cannot_start(message!(handoffs.not_installed, client = client.title)))?;

        let command_folder = match &self.handoff.source {
            Source::Named { folder, .. } => Some(folder.clone()),
            _ => None,
        };
        let handoff = self.handoff.run(app, call)?.data;
        let project = session_folder(&handoff)
            .or(command_folder)
            .unwrap_or_else(|| app.places().home().to_owned());

        // Other users can read a command line, so it only points at the file with the handoff.
        let file = handoff_files::put(app, &handoff.prompt)?;
        let prompt = pointer_to(&handoff.prompt, &file.display().to_string());
        let launch = assistant.on(app.places(), &project, &file, &prompt);
        if self.in_new_window {
            start_in_new_window(app, client, &launch)?;
        } else {
            run_in_this_terminal(app, client, &launch)?;
        }
        let summary = message!(
            handoffs.handed,
            tokens = handoff.tokens,
            client = client.title
        );
        Ok(Reply::new(summary, handoff))
    }
}

fn startable_client(name: &str) -> Result<&'static Client> {
    match known_client(name) {
        Some(client) if client.can_be_started() => Ok(client),
        _ => Err(Error::invalid(
            message!(handoffs.cannot_be_started),
            message!(handoffs.fix_cannot_be_started),
        )),
    }
}

/// The folder of the session that is handed off, if it exists on this computer.
fn session_folder(handoff: &Handoff) -> Option<PathBuf> {
    let folder = handoff.session.as_ref()?.folder.as_ref();
    folder.map(PathBuf::from).filter(|folder| folder.is_dir())
}

/// The handoff's file stays if the assistant has started, since it has yet to read the file.
fn start_in_new_window(app: &App, client: &Client, launch: &Launch) -> Result<()> {
    if let Err(error) = launch.open(app.places(), &app.program()) {
        _ = std::fs::remove_dir_all(&launch.brief_folder);
        return Err(failed_to_start(client, &error));
    }
    Ok(())
}

fn run_in_this_terminal(app: &App, client: &Client, launch: &Launch) -> Result<()> {
    // The assistant may run for hours, and this process needs the database no more.
    app.close();
    let outcome = launch.run();
    _ = std::fs::remove_dir_all(&launch.brief_folder);
    match outcome {
        Ok(status) if status.success() => Ok(()),
        Ok(_) => Err(cannot_start(message!(
            handoffs.ended_with_error,
            client = client.title
        ))),
        Err(error) => Err(failed_to_start(client, &error)),
    }
}

fn failed_to_start(client: &Client, error: &std::io::Error) -> Error {
    cannot_start(message!(handoffs.not_started, client = client.title, error))
}

fn cannot_start(cause: Message) -> Error {
    Error::new(Code::CannotStart, cause, message!(handoffs.fix_not_started))
}

/// Lists the assistants that TOMC knows how to start.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct ListLaunchers {}

#[derive(Debug, Serialize, TS)]
pub struct Launchers {
    pub launchers: Vec<Launcher>,
}

/// An assistant that work can be continued in.
#[derive(Debug, Serialize, TS)]
pub struct Launcher {
    /// The client's id.
    pub host: String,
    /// The client's name for people.
    pub client: String,
    pub is_installed: bool,
}

impl Operation for ListLaunchers {
    const NAME: &str = "list_launchers";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Program;
    type Output = Launchers;

    fn run(self, app: &App, _: &Call) -> Result<Reply<Launchers>> {
        let launchers = CLIENTS
            .iter()
            .filter(|client| client.can_be_started())
            .map(|client| Launcher {
                host: client.id.to_owned(),
                client: client.title.to_owned(),
                is_installed: Assistant::find(app.places(), client).is_some(),
            })
            .collect();
        Ok(Reply::new(Message::default(), Launchers { launchers }))
    }
}
