//! Connecting an assistant to TOMC, and disconnecting it.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_files::configs::{
    Authorship, Fault, HookChoice, Server, Target, apply_all, has_client_variable,
};
use tomc_files::{CLIENTS, Client};
use ts_rs::TS;
use url::Url;

use crate::core::clients::known_client;
use crate::{App, Call, Code, Effect, Error, Operation, Reply, Result, Scope};

pub const ALL_CLIENTS: &str = "all";

const KEY_NOTE: &str = "No key is written. Set TOMC_API_KEY to one in the environment from which the assistant starts.";

const WITHOUT_MCP: &str =
    "Aider has no MCP client. Inside it, run TOMC and add the output to the chat:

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
    /// Only what changes. Every value that is the user's own is hidden, since it may be a key.
    pub diff: String,
    pub backup: Option<String>,
}

fn client_named(name: &str) -> Result<&'static Client> {
    known_client(name).ok_or_else(|| {
        let ids: Vec<&str> = CLIENTS
            .iter()
            .filter(|client| !client.aliases.is_empty())
            .map(|client| client.id)
            .collect();
        Error::invalid(
            "TOMC knows no client of that name.",
            format!("Name one of {}.", ids.join(", ")),
        )
    })
}

pub(crate) fn server(app: &App) -> Result<Server> {
    let text = |path: &Path| {
        path.to_str()
            .map(str::to_owned)
            .ok_or_else(|| Error::file(path.display(), tomc_files::Error::NotUtf8))
    };
    let is_default = app.database() == app.places().home().join(crate::DEFAULT_DATABASE);
    Ok(Server {
        program: text(&app.program())?,
        memory_path: (!is_default).then(|| text(app.database())).transpose()?,
        url: None,
    })
}

fn shared_url(given: &str, client: &Client) -> Result<String> {
    if client
        .settings
        .as_ref()
        .is_none_or(|settings| settings.remote.is_none())
    {
        let message = format!(
            "TOMC knows no way to have {} take a key from the environment.",
            client.title
        );
        return Err(Error::invalid(
            message,
            "Add the URL and the header Authorization: Bearer KEY in its own settings.",
        ));
    }
    let is_plain = |url: &Url| {
        ["http", "https"].contains(&url.scheme())
            && !url.authority().contains('@')
            && url.query().is_none()
    };
    let mut url = Url::parse(given.trim())
        .ok()
        .filter(is_plain)
        .ok_or_else(|| {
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
    const SCOPE: Scope = Scope::Program;
    type Output = Setup;

    fn run(self, app: &App, _: &Call) -> Result<Reply<Setup>> {
        let is_all = self.client == ALL_CLIENTS;
        let means_either_claude = self.client.trim().eq_ignore_ascii_case("claude");
        let clients = match () {
            () if is_all && self.config.is_some() => {
                return Err(Error::invalid(
                    "A settings file belongs to one client.",
                    "Name it with --client.",
                ));
            }
            () if is_all => CLIENTS
                .iter()
                .filter(|client| client.settings.is_some() && client.is_found(app.places()))
                .collect(),
            () if means_either_claude => vec![client_named(self.likelier_claude(app))?],
            () => vec![client_named(&self.client)?],
        };
        if let [Client { settings: None, .. }] = clients[..] {
            return Ok(Reply::new(
                "Nothing was changed.",
                Setup {
                    notes: vec![WITHOUT_MCP.to_owned()],
                    ..Setup::default()
                },
            )
            .with_body(WITHOUT_MCP.to_owned()));
        }

        let mut setup = Setup {
            written: self.write,
            ..Setup::default()
        };
        // One client's broken file must not keep the others from being done.
        let failures: Vec<Error> = clients
            .iter()
            .filter_map(|client| self.set_up(app, client, &mut setup).err())
            .collect();
        let titles = |has_changed: bool| {
            let titles = clients.iter().filter(|client| {
                setup.changes.iter().any(|change| change.host == client.id) == has_changed
            });
            titles
                .map(|client| client.title)
                .collect::<Vec<_>>()
                .join(", ")
        };
        if let Some(first) = failures.first() {
            let done = if self.write && !setup.changes.is_empty() {
                format!(" Done for {}.", titles(true))
            } else {
                String::new()
            };
            let messages: Vec<&str> = failures.iter().map(|failure| &*failure.message).collect();
            return Err(Error {
                message: format!("{}{done}", messages.join(" ")),
                ..first.clone()
            });
        }
        let summary = match (setup.changes.is_empty(), self.write, self.remove) {
            _ if clients.is_empty() => "No assistant was found. Name one with --client.".to_owned(),
            (true, _, true) if !setup.notes.is_empty() => "Nothing was removed.".to_owned(),
            (true, _, true) => "There was nothing of TOMC's to remove.".to_owned(),
            (true, _, false) => format!("Already set up: {}.", titles(false)),
            (false, false, _) => {
                "Nothing has been changed. Add --write to make this change.".to_owned()
            }
            (false, true, true) => {
                format!(
                    "Removed from {}. Your notes and snapshots stay; `tomc erase-all` deletes them.",
                    titles(true)
                )
            }
            (false, true, false) => format!(
                "Set up {}. Restart it, then ask it to \"try TOMC\".",
                titles(true)
            ),
        };
        if let (true, [client]) = (means_either_claude, &clients[..]) {
            let title = client.title;
            setup
                .notes
                .push(format!("\"claude\" was taken to mean {title}. To choose, name claude-code or claude-desktop."));
        }
        let backups = setup
            .changes
            .iter()
            .filter_map(|change| Some(format!("Backup: {}", change.backup.as_ref()?)));
        let summary = [summary]
            .into_iter()
            .chain(backups)
            .chain(setup.notes.iter().cloned())
            .collect::<Vec<_>>()
            .join("\n");
        let body = setup.changes.iter().map(|change| &*change.diff).collect();
        Ok(Reply::new(summary, setup).with_body(body))
    }
}

impl SetUpClient {
    /// To the Python TOMC, "claude" is Claude Desktop. It is also the name of Claude Code's program, so it
    /// means that when only Claude Code is installed, or when the user wants hooks, which only it has.
    fn likelier_claude(&self, app: &App) -> &'static str {
        let is_found =
            |id: &str| Client::with_id(id).is_some_and(|client| client.is_found(app.places()));
        let has_only_code = is_found("claude-code") && !is_found("claude-desktop");
        if self.hooks || (has_only_code && self.config.is_none()) {
            "claude-code"
        } else {
            "claude-desktop"
        }
    }

    fn set_up(&self, app: &App, client: &'static Client, setup: &mut Setup) -> Result<()> {
        let named = self
            .config
            .as_deref()
            .map(std::path::absolute)
            .transpose()
            .map_err(|error| Error::file("That path", error.into()))?;
        let target = Target::new(client, app.places(), named.as_deref());
        let url = self
            .mcp_url
            .as_deref()
            .map(|url| shared_url(url, client))
            .transpose()?;
        if url.is_some() && setup.notes.iter().all(|note| note != KEY_NOTE) {
            setup.notes.push(KEY_NOTE.to_owned());
        }
        let server = Server {
            url,
            ..server(app)?
        };
        let edits = if self.remove {
            target.disconnecting()
        } else {
            let hooks = if self.hooks {
                HookChoice::Add
            } else {
                HookChoice::KeepIfPresent
            };
            target.connecting(&server, hooks)
        };
        let edits = edits.map_err(refusal)?;
        let diffs: Vec<String> = edits
            .iter()
            .map(|edit| target.diff(edit, &server).map_err(refusal))
            .collect::<Result<_>>()?;
        let changes_hooks = edits
            .iter()
            .any(|edit| target.hooks.as_ref() == Some(&edit.path));
        let notes = if self.remove {
            notes_on_removal(client, &target)
        } else {
            self.notes_on_setup(app, client, &target, changes_hooks)
        };
        let backups = if self.write {
            apply_all(&edits, &app.now().strftime("%Y%m%dT%H%M%SZ").to_string()).map_err(refusal)?
        } else {
            vec![None; edits.len()]
        };
        for ((edit, diff), backup) in edits.iter().zip(diffs).zip(backups) {
            setup.changes.push(SettingsChange {
                host: client.id.to_owned(),
                path: edit.path.display().to_string(),
                diff,
                backup: backup.map(|backup| backup.display().to_string()),
            });
        }
        setup.notes.extend(notes);
        Ok(())
    }

    /// What the user should know about the client's settings as they are before the change.
    fn notes_on_setup(
        &self,
        app: &App,
        client: &Client,
        target: &Target<'_>,
        changes_hooks: bool,
    ) -> Vec<String> {
        let (found, title, mut notes) = (target.inspect(None), client.title, Vec::new());
        let has_hooks = client.hooks.is_some() && (self.hooks || !found.hooks.is_empty());
        if found.entries.iter().any(|(_, entry)| entry.is_plugin) {
            notes.push(format!(
                "{title} already has TOMC's plugin, so with this it has TOMC twice. Keep only one."
            ));
        }
        for entry in target.own_entries(&found).filter(|entry| !entry.is_plugin) {
            if entry.name != "tomc" {
                notes.push(format!(
                    "{title} also has TOMC under the name \"{}\". Delete that entry.",
                    entry.name
                ));
            }
            if let Some(store) = &entry.store
                && Path::new(store) != app.database()
            {
                notes.push(format!(
                    "The entry \"{}\" keeps its notes in {store}. For commands to use them, set TOMC_MEMORY_PATH to that.",
                    entry.name
                ));
            }
            if has_hooks
                && entry
                    .memory_path
                    .as_deref()
                    .is_some_and(has_client_variable)
            {
                notes.push(format!(
                    "A hook cannot expand the variable in the path of {title}'s database. Write the path out, and run setup again."
                ));
            }
        }
        for hook in found
            .hooks
            .iter()
            .filter(|hook| hook.command.authorship != Authorship::Ours)
        {
            notes.push(format!(
                "You have edited {title}'s {} hook, and your edit is kept.",
                hook.event
            ));
        }
        match &client.hooks {
            // Codex skips a hook that has changed until the user approves it again.
            Some(hooks) if self.hooks || (has_hooks && changes_hooks) => {
                notes.push(hooks.trust.to_owned())
            }
            None if self.hooks && self.client != ALL_CLIENTS => {
                notes.push(format!("{title} has no hooks that TOMC can use."));
            }
            _ => {}
        }
        notes
    }
}

/// What of TOMC's stays in the client's settings, for the user to take out.
fn notes_on_removal(client: &Client, target: &Target<'_>) -> Vec<String> {
    let (found, mut notes) = (target.inspect(None), Vec::new());
    if found.entries.iter().any(|(_, entry)| entry.is_plugin) {
        notes.push(format!(
            "{} also has TOMC's plugin. Remove that with its own plugin command.",
            client.title
        ));
    }
    let Some(file) = &target.hooks else {
        return notes;
    };
    for hook in found
        .hooks
        .iter()
        .filter(|hook| hook.command.authorship == Authorship::Shared)
    {
        notes.push(format!(
            "A {} hook in {} runs `tomc hook` and a command of your own, so it stays. Take `tomc hook` out of it by hand.",
            hook.event,
            file.display()
        ));
    }
    notes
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
    const SCOPE: Scope = Scope::Program;
    type Output = InstallLink;

    fn run(self, app: &App, _: &Call) -> Result<Reply<InstallLink>> {
        let client = client_named(&self.client)?;
        let link = Target::new(client, app.places(), None)
            .link(&server(app)?)
            .ok_or_else(|| {
                Error::new(
                    Code::InvalidArgument,
                    format!(
                        "{} has no install links; only Cursor and TRAE do.",
                        client.title
                    ),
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
