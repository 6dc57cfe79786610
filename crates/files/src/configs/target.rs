//! Connects one client, disconnects it, or looks at what of ours its files hold.

use std::path::{Path, PathBuf};

use base64::Engine;
use serde_json::{Value, json};

use super::command::words;
use super::database::{STORE_OPTION, has_client_variable, with_home};
use super::diff;
use super::entries::{self, Entry, Server};
use super::file::{Edit, Fault, SettingsFile};
use super::hook_command::Authorship;
use super::hooks::{self, Hook, WantedHooks};
use crate::clients::{Client, Settings};
use crate::paths::with_native_slashes;
use crate::places::Places;

/// One client's files: the usual ones, or a settings file that the user named.
#[derive(Debug)]
pub struct Target<'a> {
    client: &'static Client,
    places: &'a Places,
    /// The files that list the client's servers.
    pub settings: Vec<PathBuf>,
    /// The file that lists the client's hooks, which may be one of `settings`.
    pub hooks: Option<PathBuf>,
}

/// What of ours a client's files hold.
#[derive(Debug, Default)]
pub struct SetupInspection {
    /// Each registration, with the file that has it.
    pub entries: Vec<(PathBuf, Entry)>,
    pub hooks: Vec<Hook>,
    /// The events for which setup writes a hook, and which have none.
    pub unhooked_events: Vec<&'static str>,
    pub faults: Vec<Fault>,
}

/// What connecting does about a client's hooks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum HookChoice {
    Add,
    /// The hooks are brought in step with the server only if the client has some of ours.
    KeepIfPresent,
}

impl<'a> Target<'a> {
    /// `named` is a settings file to use in place of the client's usual ones.
    pub fn new(client: &'static Client, places: &'a Places, named: Option<&Path>) -> Self {
        let settings = match named {
            Some(named) => vec![named.to_owned()],
            None => client.files(places),
        };
        let hooks = client.hooks.as_ref().map(|hooks| match named {
            Some(named) if hooks.beside.is_empty() => named.to_owned(),
            Some(named) => named.with_file_name(hooks.beside),
            None => (hooks.file)(places),
        });
        Self {
            client,
            places,
            settings: settings.into_iter().map(with_native_slashes).collect(),
            hooks: hooks.map(with_native_slashes),
        }
    }

    /// The files that setup edits, with the hooks' file last.
    fn own_files(&self) -> Vec<PathBuf> {
        let mut files = self.settings.clone();
        files.extend(self.hooks.clone());
        files.dedup();
        files
    }

    fn is_hooks_file(&self, path: &Path) -> bool {
        self.hooks.as_deref() == Some(path)
    }

    /// The edits that connect the client.
    pub fn connecting(&self, server: &Server, hook_choice: HookChoice) -> Result<Vec<Edit>, Fault> {
        let known = self.inspect(None);
        let inherited_store = self.store_for_new_entry(&known, server);
        // With a shared server, the hooks stay on the local database that the client had.
        let mut hook_database = server
            .memory_path
            .clone()
            .or_else(|| self.known_database(&known));
        let adds_hooks = hook_choice == HookChoice::Add;
        // The settings come before the hooks' file, so the hooks follow the entry as it will be.
        self.edit_each_file(|path| {
            let lists_servers = self.settings.contains(path);
            let file = match SettingsFile::read(path) {
                // A file of hooks that the user has not asked for does not stand in the way.
                Err(_) if !lists_servers && !adds_hooks => return Ok(None),
                file => file?,
            };
            let mut data = file.data.clone();
            if lists_servers && let Some(settings) = &self.client.settings {
                entries::add(
                    &mut data,
                    settings,
                    server,
                    inherited_store.as_deref(),
                    self.places,
                )?;
                let entries = entries::find(&data, None, &self.places.home);
                if let Some(entry) = entries.iter().find(|entry| is_local(entry)) {
                    hook_database = database_for_hooks(entry);
                }
            }
            if self.is_hooks_file(path) && (adds_hooks || !hooks::find(&data).is_empty()) {
                let wanted = self.wanted_hooks(hook_database.as_deref());
                hooks::add(&mut data, &server.program, wanted)?;
            }
            file.edit(&data)
        })
    }

    /// The hooks follow the entry, so a client's first entry takes the database that they name.
    fn store_for_new_entry(&self, known: &SetupInspection, server: &Server) -> Option<String> {
        let is_first_entry = self.own_entries(known).next().is_none();
        if is_first_entry && server.memory_path.is_none() {
            let path = with_home(&self.known_database(known)?, &self.places.home);
            return (!has_client_variable(&path)).then_some(path);
        }
        self.own_entries(known)
            .find_map(|entry| entry.store.clone())
    }

    /// The database that the client's entries name, or else its hooks.
    fn known_database(&self, known: &SetupInspection) -> Option<String> {
        let of_entries = self.own_entries(known).find_map(database_for_hooks);
        of_entries.or_else(|| {
            known
                .hooks
                .iter()
                .find_map(|hook| hook.command.memory_path.clone())
        })
    }

    /// The registrations in the files that setup edits.
    pub fn own_entries<'f>(&self, found: &'f SetupInspection) -> impl Iterator<Item = &'f Entry> {
        found
            .entries
            .iter()
            .filter(|(file, _)| self.settings.contains(file))
            .map(|(_, entry)| entry)
    }

    fn wanted_hooks<'w>(&self, memory_path: Option<&'w str>) -> WantedHooks<'w> {
        WantedHooks {
            client: self.client,
            system: self.places.system,
            memory_path,
        }
    }

    /// The edit as a unified diff, which holds no value but those that setup writes.
    pub fn diff(&self, edit: &Edit, server: &Server) -> Result<String, Fault> {
        let fault = |error| (edit.path.clone(), error);
        let shown = self.values_of_ours(edit, server).map_err(fault)?;
        diff::unified(edit, &shown).map_err(fault)
    }

    /// What setup writes into an empty file, and the programs, databases and hook lines of ours in
    /// the edited one.
    fn values_of_ours(&self, edit: &Edit, server: &Server) -> crate::error::Result<Vec<Value>> {
        let mut fresh = json!({});
        if let Some(settings) = &self.client.settings {
            entries::add(&mut fresh, settings, server, None, self.places)?;
        }
        hooks::add(&mut fresh, &server.program, self.wanted_hooks(None))?;
        let mut values = diff::leaves(&fresh);
        values.push(STORE_OPTION.into());
        for text in [&edit.before, &edit.after] {
            let data = SettingsFile::of(&edit.path, text.clone())?.data;
            for entry in entries::find(&data, None, &self.places.home) {
                if let Some(program) = entry.program {
                    values.push(program.display().to_string().into());
                }
                values.extend(entry.memory_path.map(Value::from));
            }
            for hook in hooks::find(&data) {
                if hook.command.authorship == Authorship::Ours {
                    values.extend(words(hook.fields).into_iter().map(Value::from));
                }
            }
        }
        Ok(values)
    }

    /// The edits that take out our server and our hooks.
    pub fn disconnecting(&self) -> Result<Vec<Edit>, Fault> {
        self.edit_each_file(|path| {
            let file = SettingsFile::read(path)?;
            let mut data = file.data.clone();
            if let Some(settings) = &self.client.settings {
                entries::remove(&mut data, settings);
            }
            hooks::remove(&mut data);
            file.undo(&data)
        })
    }

    fn edit_each_file(
        &self,
        mut edit_of: impl FnMut(&PathBuf) -> crate::error::Result<Option<Edit>>,
    ) -> Result<Vec<Edit>, Fault> {
        let mut edits = Vec::new();
        for path in self.own_files() {
            let edit = edit_of(&path).map_err(|error| (path, error))?;
            edits.extend(edit);
        }
        Ok(edits)
    }

    /// Looks in the files that setup edits, and in the others that the client reads in `project`.
    pub fn inspect(&self, project: Option<&Path>) -> SetupInspection {
        let mut found = SetupInspection::default();
        let Some(settings) = &self.client.settings else {
            return found;
        };
        for path in self.files_read_by_client(settings, project) {
            match SettingsFile::read(&path) {
                Ok(file) => {
                    self.inspect_entries(&path, &file.data, project, &mut found);
                    if self.is_hooks_file(&path) {
                        self.inspect_hooks(&file.data, &mut found);
                    }
                }
                Err(error) if self.own_files().contains(&path) => found.faults.push((path, error)),
                // A fault in a file that setup never edits is not ours to report.
                Err(_) => {}
            }
        }
        found
    }

    fn files_read_by_client(&self, settings: &Settings, project: Option<&Path>) -> Vec<PathBuf> {
        let mut others = (settings.others)(self.places);
        if let Some(project) = project {
            others.extend(settings.in_project.iter().map(|name| project.join(name)));
        }
        let mut files = self.own_files();
        for other in others {
            if !files.contains(&other) {
                files.push(other);
            }
        }
        files
    }

    fn inspect_entries(
        &self,
        path: &PathBuf,
        data: &Value,
        project: Option<&Path>,
        found: &mut SetupInspection,
    ) {
        // Claude Code takes plugins from its settings.json, but no servers.
        let lists_servers = self.settings.contains(path) || !self.is_hooks_file(path);
        for entry in entries::find(data, project, &self.places.home) {
            if lists_servers || entry.is_plugin {
                found.entries.push((path.clone(), entry));
            }
        }
    }

    /// The hooks are compared with the server's entry, which `found` must already hold.
    fn inspect_hooks(&self, data: &Value, found: &mut SetupInspection) {
        let Some(client_hooks) = &self.client.hooks else {
            return;
        };
        let database = match self.own_entries(found).find(|entry| is_local(entry)) {
            Some(entry) => database_for_hooks(entry),
            None => hooks::find(data)
                .into_iter()
                .find_map(|hook| hook.command.memory_path),
        };
        found.hooks = hooks::inspect(data, self.wanted_hooks(database.as_deref()));
        for &event in client_hooks.events {
            if !found.hooks.iter().any(|hook| hook.event == event) {
                found.unhooked_events.push(event);
            }
        }
    }

    /// The link that has the client ask to install the server, if it has such links.
    pub fn link(&self, server: &Server) -> Option<String> {
        let settings = self.client.settings.as_ref()?;
        let mut link = settings.link?.to_owned();
        let entry = entries::local_entry(
            &Value::Null,
            settings.shape,
            server,
            None,
            self.places.system,
        );
        let encoded = base64::engine::general_purpose::STANDARD.encode(entry.to_string());
        link.extend(url::form_urlencoded::byte_serialize(encoded.as_bytes()));
        Some(link)
    }
}

/// Whether this is the entry that setup writes, and it starts a server on this computer.
fn is_local(entry: &Entry) -> bool {
    entry.name == entries::NAME && !entry.is_remote
}

/// The entry's database, unless a hook could not make sense of its path.
fn database_for_hooks(entry: &Entry) -> Option<String> {
    entry
        .memory_path
        .clone()
        .filter(|path| !has_client_variable(path))
}
