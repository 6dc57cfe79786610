//! Connecting an assistant to TOMC, and disconnecting it.

use std::collections::HashSet;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_files::configs::{Edit, HookChoice, Skill, Target, apply_all};
use tomc_files::{CLIENTS, Client};
use tomc_messages::{Message, message};
use ts_rs::TS;

use crate::core::clients::known_client;
use crate::setup::advice::{HooksWanted, notes_on_connecting, notes_on_removal};
use crate::setup::server::{checked_server_url, local_server};
use crate::setup::settings_error;
use crate::{App, Call, Effect, Error, Operation, Reply, Result, Scope};

/// The word that stands for every client that is found on this computer.
pub const ALL_CLIENTS: &str = "all";

/// The name of a backup holds the time at which it was made, in this form.
pub(super) const BACKUP_TIME_FORMAT: &str = "%Y%m%dT%H%M%SZ";

/// Adds TOMC to a client's settings, or takes it out.
#[derive(Debug, Default, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct SetUpClient {
    /// A client's id, or `all` for each one that is found.
    pub client: String,
    /// Unless this is set, the changes are only shown.
    pub write: bool,
    /// Whether to add the hooks as well as the server.
    pub hooks: bool,
    /// Whether to add the skills, which tell the assistant when and how to use TOMC.
    pub skill: Option<bool>,
    /// Whether to take TOMC out, rather than add it.
    pub remove: bool,
    /// Another settings file than the client's usual one.
    pub config: Option<PathBuf>,
    /// The address of a `tomc serve`, for the client to use in place of starting its own server.
    pub mcp_url: Option<String>,
}

/// The changes that were made to the clients' settings, or that would be.
#[derive(Debug, Default, Serialize, TS)]
pub struct Setup {
    pub written: bool,
    pub changes: Vec<SettingsChange>,
    /// What the user still has to do.
    #[ts(as = "Vec<String>")]
    pub notes: Vec<Message>,
}

/// The change to one file.
#[derive(Debug, Serialize, TS)]
pub struct SettingsChange {
    pub host: String,
    pub path: String,
    /// The diff hides every value that is the user's own, since it may be a key.
    pub diff: String,
    pub backup: Option<String>,
}

impl Operation for SetUpClient {
    const NAME: &str = "set_up_client";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Program;
    type Output = Setup;

    fn run(self, app: &App, _: &Call) -> Result<Reply<Setup>> {
        let clients = self.chosen_clients(app)?;
        if let [only] = clients[..]
            && only.settings.is_none()
        {
            return Ok(reply_without_settings(only));
        }

        let mut setup = Setup {
            written: self.write,
            ..Setup::default()
        };
        let edits = self.plan_all(app, &clients, &mut setup)?;
        if self.write {
            let time = app.now().strftime(BACKUP_TIME_FORMAT).to_string();
            let backups = apply_all(&edits, &time)
                .map_err(|fault| for_all_clients(settings_error(fault), &clients))?;
            for (change, backup) in setup.changes.iter_mut().zip(backups) {
                change.backup = backup.map(|backup| backup.display().to_string());
            }
            if self.remove {
                for skill in clients
                    .iter()
                    .flat_map(|client| self.skills_of(app, client))
                {
                    skill.remove_empty_folders();
                }
            }
        }

        let mut lines = vec![self.headline(&clients, &setup)];
        if self.names_either_claude()
            && let [only] = clients[..]
        {
            setup
                .notes
                .push(message!(setup.which_claude, client = only.title));
        }
        for change in &setup.changes {
            if let Some(backup) = &change.backup {
                lines.push(message!(setup.backup, backup));
            }
        }
        lines.extend(setup.notes.iter().cloned());
        let diffs = setup.changes.iter().map(|change| &*change.diff).collect();
        Ok(Reply::new(Message::lines(lines), setup).with_body(diffs))
    }
}

impl SetUpClient {
    fn chosen_clients(&self, app: &App) -> Result<Vec<&'static Client>> {
        if self.names_either_claude() {
            return Ok(vec![client_named(self.likelier_claude(app))?]);
        }
        if self.client != ALL_CLIENTS {
            return Ok(vec![client_named(&self.client)?]);
        }
        if self.config.is_some() {
            return Err(Error::invalid(
                message!(setup.file_of_one_client),
                message!(setup.fix_file_of_one_client),
            ));
        }
        let found = CLIENTS
            .iter()
            .filter(|client| client.settings.is_some() && client.is_found(app.places()));
        Ok(found.collect())
    }

    fn names_either_claude(&self) -> bool {
        self.client.trim().eq_ignore_ascii_case("claude")
    }

    /// To the Python TOMC, "claude" is Claude Desktop. It is also the name of Claude Code's
    /// program, so it means Claude Code when only that is installed, or when the user wants hooks,
    /// which Claude Desktop does not have.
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

    /// Works out the edits for every client, in the order of `setup.changes`. The error tells of
    /// every client that stands in the way.
    fn plan_all(
        &self,
        app: &App,
        clients: &[&'static Client],
        setup: &mut Setup,
    ) -> Result<Vec<Edit>> {
        let mut edits = Vec::new();
        let mut failure: Option<Error> = None;
        for client in clients {
            match (self.plan(app, client, setup), &mut failure) {
                (Ok(own_edits), _) => edits.extend(own_edits),
                (Err(next), Some(first)) => first.message += next.message,
                (Err(first), None) => failure = Some(first),
            }
        }
        match failure.or_else(|| shared_file_error(&edits)) {
            Some(failure) => Err(for_all_clients(failure, clients)),
            None => Ok(edits),
        }
    }

    /// Works out the edits for one client, and describes them in `setup`.
    fn plan(&self, app: &App, client: &'static Client, setup: &mut Setup) -> Result<Vec<Edit>> {
        let target = Target::new(client, app.places(), self.named_file()?.as_deref());
        let mut url = None;
        if let Some(given) = &self.mcp_url {
            url = Some(checked_server_url(given, client)?);
        }
        // The note on the key is given once, ahead of the notes of the first client.
        if url.is_some() && setup.notes.is_empty() {
            setup.notes.push(message!(setup.no_key_written));
        }
        let mut server = local_server(app)?;
        server.url = url;

        let mut edits = if self.remove {
            target.disconnecting().map_err(settings_error)?
        } else {
            let hooks = if self.hooks {
                HookChoice::Add
            } else {
                HookChoice::KeepIfPresent
            };
            target.connecting(&server, hooks).map_err(settings_error)?
        };
        let mut changes = Vec::new();
        for edit in &edits {
            changes.push(SettingsChange {
                host: client.id.to_owned(),
                path: edit.path.display().to_string(),
                diff: target.diff(edit, &server).map_err(settings_error)?,
                backup: None,
            });
        }
        let notes = if self.remove {
            notes_on_removal(client, &target)
        } else {
            let hooks_wanted = match (self.hooks, self.client.as_str()) {
                (false, _) => HooksWanted::No,
                (true, ALL_CLIENTS) => HooksWanted::WhereverPossible,
                (true, _) => HooksWanted::ForThisClient,
            };
            notes_on_connecting(app, hooks_wanted, client, &target, &edits)
        };
        let skills = self.skills_of(app, client);
        for (edit, change) in skills
            .iter()
            .filter_map(|skill| self.plan_skill(client, skill))
        {
            edits.push(edit);
            changes.push(change);
        }

        setup.changes.extend(changes);
        setup.notes.extend(notes);
        Ok(edits)
    }

    /// The skills serve every project, so a setup of one named settings file leaves them alone.
    fn skills_of(&self, app: &App, client: &Client) -> Vec<Skill> {
        if self.config.is_some() {
            return Vec::new();
        }
        Skill::all_of(client, app.places())
    }

    /// A skill's text is long and is no setting, so its diff only names the file.
    fn plan_skill(&self, client: &Client, skill: &Skill) -> Option<(Edit, SettingsChange)> {
        let (edit, sign) = if self.remove {
            (skill.removing()?, "---")
        } else if self.skill == Some(true) {
            (skill.installing()?, "+++")
        } else {
            return None;
        };
        let path = edit.path.display().to_string();
        let change = SettingsChange {
            host: client.id.to_owned(),
            diff: format!("{sign} {path}\n"),
            path,
            backup: None,
        };
        Some((edit, change))
    }

    /// The settings file that the user named, as an absolute path.
    fn named_file(&self) -> Result<Option<PathBuf>> {
        let Some(path) = &self.config else {
            return Ok(None);
        };
        match std::path::absolute(path) {
            Ok(path) => Ok(Some(path)),
            Err(error) => Err(Error::file(message!(setup.that_path), error.into())),
        }
    }

    /// The first line of the summary.
    fn headline(&self, clients: &[&Client], setup: &Setup) -> Message {
        if clients.is_empty() {
            return message!(setup.none_found);
        }
        if setup.changes.is_empty() {
            return if !self.remove {
                let titles: Vec<&str> = clients.iter().map(|client| client.title).collect();
                message!(setup.already_set_up, clients = Message::names(titles))
            } else if setup.notes.is_empty() {
                message!(setup.nothing_to_remove)
            } else {
                message!(setup.nothing_removed)
            };
        }
        let changed = titles_of_changed(clients, setup);
        if !self.write {
            message!(setup.preview)
        } else if self.remove {
            message!(setup.removed, clients = changed)
        } else {
            message!(setup.done, clients = changed)
        }
    }
}

/// Says what to do with a client that has no settings for MCP, or none that we know.
fn reply_without_settings(client: &Client) -> Reply<Setup> {
    let note = match client.id {
        "aider" => message!(setup.aider),
        _ => message!(setup.no_settings, client = client.title, id = client.id),
    };
    let setup = Setup {
        notes: vec![note.clone()],
        ..Setup::default()
    };
    Reply::new(message!(errors.nothing_changed), setup).with_body(note.to_string())
}

/// Each edit starts from the file as it is now, so two that reach one file would undo each other.
fn shared_file_error(edits: &[Edit]) -> Option<Error> {
    let mut files = HashSet::new();
    let is_repeated = |edit: &&Edit| {
        edit.path
            .canonicalize()
            .is_ok_and(|file| !files.insert(file))
    };
    let path = edits.iter().find(is_repeated)?.path.display();
    Some(Error::invalid(
        message!(setup.shared_file, path),
        message!(setup.fix_shared_file),
    ))
}

/// Where several clients were to be done, the error says how to do the others all the same.
fn for_all_clients(mut error: Error, clients: &[&Client]) -> Error {
    if clients.len() > 1 {
        error.fix += message!(setup.all_or_none);
    }
    error
}

fn titles_of_changed(clients: &[&Client], setup: &Setup) -> Message {
    let titles: Vec<&str> = clients
        .iter()
        .filter(|client| setup.changes.iter().any(|change| change.host == client.id))
        .map(|client| client.title)
        .collect();
    Message::names(titles)
}

fn client_named(name: &str) -> Result<&'static Client> {
    known_client(name).ok_or_else(|| {
        let ids: Vec<&str> = CLIENTS
            .iter()
            .filter(|client| !client.aliases.is_empty())
            .map(|client| client.id)
            .collect();
        Error::invalid(
            message!(setup.no_such_client),
            message!(setup.fix_no_such_client, clients = Message::names(ids)),
        )
    })
}

/// Gets a link with which a client installs TOMC itself.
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
        let title = client.title;
        let target = Target::new(client, app.places(), None);
        let Some(link) = target.link(&local_server(app)?) else {
            return Err(Error::invalid(
                message!(setup.no_link, client = title),
                message!(setup.fix_no_link),
            ));
        };
        let summary = message!(setup.link, client = title);
        Ok(Reply::new(summary, InstallLink { link: link.clone() }).with_body(link))
    }
}
