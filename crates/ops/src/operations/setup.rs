//! Connecting an assistant to TOMC, and disconnecting it.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_engine::Redactor;
use tomc_files::configs::{Fault, Server, Target};
use tomc_files::{CLIENTS, Client};
use ts_rs::TS;
use url::Url;

use crate::clients::known_client;
use crate::{App, Caller, Code, Effect, Error, Operation, Reply, Result};

pub const ALL_CLIENTS: &str = "all";

const KEY_NOTE: &str = "No key is written. Set TOMC_API_KEY to one in the environment from which the assistant starts.";

const WITHOUT_MCP: &str = "Aider has no MCP client. Inside it, run TOMC and add the output to the chat:

  /run tomc handoff
  /run tomc recall NOTEBOOK --task \"what you are doing\"

Or start it on a brief:

  tomc handoff > handoff.md && aider --read handoff.md";

#[derive(Debug, Default, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct SetUpClient {
    /// A client's id, or `all` for each one that is found.
    pub client: String,
    /// Without it, nothing is changed.
    pub write: bool,
    pub hooks: bool,
    pub remove: bool,
    /// Another settings file than the client's usual one.
    pub config: Option<PathBuf>,
    /// The address of a `tomc serve`, for the client to use in place of starting its own server.
    pub mcp_url: Option<String>,
}

#[derive(Debug, Default, Serialize, TS)]
pub struct Setup {
    pub written: bool,
    pub changes: Vec<SettingsChange>,
    /// What the user still has to do.
    pub notes: Vec<String>,
}

#[derive(Debug, Serialize, TS)]
pub struct SettingsChange {
    pub host: String,
    pub path: String,
    /// Redacted, since the lines around ours may hold another server's key.
    pub diff: String,
    pub backup: Option<String>,
}

pub(crate) fn client_named(name: &str) -> Result<&'static Client> {
    known_client(name).ok_or_else(|| {
        let ids: Vec<&str> =
            CLIENTS.iter().filter(|client| !client.aliases.is_empty()).map(|client| client.id).collect();
        Error::invalid("TOMC knows no client of that name.", format!("Name one of {}.", ids.join(", ")))
    })
}

pub(crate) fn server(app: &App) -> Result<Server> {
    let text = |path: &std::path::Path| {
        path.to_str().map(str::to_owned).ok_or_else(|| Error::file(path.display(), tomc_files::Error::NotUtf8))
    };
    let is_default = app.database() == app.places().home().join(crate::DEFAULT_DATABASE);
    Ok(Server {
        program: text(&app.program())?,
        memory_path: (!is_default).then(|| text(app.database())).transpose()?,
        url: None,
    })
}

fn shared_url(given: &str, client: &Client) -> Result<String> {
    if client.settings.as_ref().is_none_or(|settings| settings.remote.is_none()) {
        let message = format!("TOMC knows no way to have {} take a key from the environment.", client.title);
        return Err(Error::invalid(
            message,
            "Add the URL and the header Authorization: Bearer KEY in its own settings.",
        ));
    }
    let is_plain = |url: &Url| {
        ["http", "https"].contains(&url.scheme()) && !url.authority().contains('@') && url.query().is_none()
    };
    let mut url = Url::parse(given.trim()).ok().filter(is_plain).ok_or_else(|| {
        Error::invalid(
            "That is not an HTTP address, or it holds a password or a query.",
            "Give one such as http://127.0.0.1:8662/mcp.",
        )
    })?;
    if url.path() == "/" {
        url.set_path("/mcp");
    }
    Ok(url.into())
}

pub(crate) fn refusal((path, error): Fault) -> Error {
    Error::file(path.display(), error)
}

impl Operation for SetUpClient {
    const NAME: &str = "set_up_client";
    const EFFECT: Effect = Effect::Write;
    type Output = Setup;

    fn run(self, app: &App, _: &Caller) -> Result<Reply<Setup>> {
        let is_all = self.client == ALL_CLIENTS;
        let clients = match () {
            () if is_all && self.config.is_some() => {
                return Err(Error::invalid("A settings file belongs to one client.", "Name it with --client."));
            }
            () if is_all => {
                CLIENTS.iter().filter(|client| client.settings.is_some() && client.is_found(app.places())).collect()
            }
            () => vec![client_named(&self.client)?],
        };
        if let [Client { settings: None, .. }] = clients[..] {
            return Ok(Reply::new(
                "Nothing was changed.",
                Setup { notes: vec![WITHOUT_MCP.to_owned()], ..Setup::default() },
            )
            .with_body(WITHOUT_MCP.to_owned()));
        }

        let mut setup = Setup { written: self.write, ..Setup::default() };
        // One client's broken file must not keep the others from being done.
        let failures: Vec<Error> =
            clients.iter().filter_map(|client| self.set_up(app, client, &mut setup).err()).collect();
        let titles = |has_changed: bool| {
            let titles = clients
                .iter()
                .filter(|client| setup.changes.iter().any(|change| change.host == client.id) == has_changed);
            titles.map(|client| client.title).collect::<Vec<_>>().join(", ")
        };
        if let Some(first) = failures.first() {
            let done = if self.write && !setup.changes.is_empty() {
                format!(" Done for {}.", titles(true))
            } else {
                String::new()
            };
            let messages: Vec<&str> = failures.iter().map(|failure| &*failure.message).collect();
            return Err(Error { message: format!("{}{done}", messages.join(" ")), ..first.clone() });
        }
        let summary = match (setup.changes.is_empty(), self.write, self.remove) {
            _ if clients.is_empty() => "No assistant was found. Name one with --client.".to_owned(),
            (true, _, true) => "There was nothing of TOMC's to remove.".to_owned(),
            (true, _, false) => format!("Already set up: {}.", titles(false)),
            (false, false, _) => "Nothing has been changed. Add --write to make this change.".to_owned(),
            (false, true, true) => {
                format!("Removed from {}. Your notes and snapshots stay; `tomc erase-all` deletes them.", titles(true))
            }
            (false, true, false) => format!("Set up {}. Restart it, then ask it to \"try TOMC\".", titles(true)),
        };
        let backups = setup.changes.iter().filter_map(|change| Some(format!("Backup: {}", change.backup.as_ref()?)));
        let summary =
            [summary].into_iter().chain(backups).chain(setup.notes.iter().cloned()).collect::<Vec<_>>().join("\n");
        let body = setup.changes.iter().map(|change| &*change.diff).collect();
        Ok(Reply::new(summary, setup).with_body(body))
    }
}

impl SetUpClient {
    fn set_up(&self, app: &App, client: &'static Client, setup: &mut Setup) -> Result<()> {
        let named = self
            .config
            .as_deref()
            .map(std::path::absolute)
            .transpose()
            .map_err(|error| Error::file("That path", error.into()))?;
        let target = Target::new(client, app.places(), named.as_deref());
        let url = self.mcp_url.as_deref().map(|url| shared_url(url, client)).transpose()?;
        if url.is_some() && setup.notes.iter().all(|note| note != KEY_NOTE) {
            setup.notes.push(KEY_NOTE.to_owned());
        }
        let edits = if self.remove {
            target.disconnecting()
        } else {
            target.connecting(&Server { url, ..server(app)? }, self.hooks)
        };
        let time = app.now().strftime("%Y%m%dT%H%M%SZ").to_string();
        for edit in edits.map_err(refusal)? {
            let backup = self
                .write
                .then(|| edit.apply(&time))
                .transpose()
                .map_err(|error| Error::file(edit.path.display(), error))?;
            setup.changes.push(SettingsChange {
                host: client.id.to_owned(),
                path: edit.path.display().to_string(),
                diff: Redactor::default().redact(&edit.diff()),
                backup: backup.flatten().map(|backup| backup.display().to_string()),
            });
        }
        if target.inspect(None).entries.iter().any(|(_, entry)| entry.is_plugin) {
            let title = client.title;
            setup.notes.push(match self.remove {
                true => format!("{title} also has TOMC's plugin. Remove that with its own plugin command."),
                false => format!("{title} already has TOMC's plugin, so with this it has TOMC twice. Keep only one."),
            });
        }
        match &client.hooks {
            Some(hooks) if self.hooks && !self.remove => setup.notes.push(hooks.trust.to_owned()),
            None if self.hooks && self.client != ALL_CLIENTS => {
                setup.notes.push(format!("{} has no hooks that TOMC can use.", client.title))
            }
            _ => {}
        }
        Ok(())
    }
}

#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct GetInstallLink {
    pub client: String,
}

#[derive(Debug, Serialize, TS)]
pub struct InstallLink {
    pub link: String,
}

impl Operation for GetInstallLink {
    const NAME: &str = "get_install_link";
    const EFFECT: Effect = Effect::Read;
    type Output = InstallLink;

    fn run(self, app: &App, _: &Caller) -> Result<Reply<InstallLink>> {
        let client = client_named(&self.client)?;
        let link = Target::new(client, app.places(), None).link(&server(app)?).ok_or_else(|| {
            Error::new(
                Code::InvalidArgument,
                format!("{} has no install links; only Cursor and TRAE do.", client.title),
                "Use --write instead.",
            )
        })?;
        Ok(Reply::new(
            format!("Open this link, and {} asks to install TOMC.", client.title),
            InstallLink { link: link.clone() },
        )
        .with_body(link))
    }
}
