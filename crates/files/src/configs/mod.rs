//! Puts our server and hooks into an assistant's settings, finds them there, and takes them out.
//!
//! `entries` and `hooks` say what a file's data should become. `file` then has the format's module
//! make the least change to the text, and checks that the text reads back as that data. `diff`
//! shows the edits to the user, and `writing` makes them.

mod database;
mod diff;
mod entries;
mod file;
mod hook_command;
mod hooks;
mod json;
mod shell;
mod toml;
mod writing;
mod yaml;

use std::path::{Path, PathBuf};

use base64::Engine;
pub use database::has_client_variable;
pub use entries::{Entry, Server};
pub use file::{Edit, SettingsFile};
pub use hook_command::{Authorship, HookCommand};
pub use hooks::Hook;
use serde_json::Value;
pub use writing::apply_all;

use crate::{Client, Error, Places};

/// A fault, and the file that has it.
pub type Fault = (PathBuf, Error);

/// One client's files: the usual ones, or a settings file that the user named.
#[derive(Debug)]
pub struct Target<'a> {
    client: &'static Client,
    places: &'a Places,
    pub settings: Vec<PathBuf>,
    pub hooks: Option<PathBuf>,
}

/// What of ours a client's files hold.
#[derive(Debug, Default)]
pub struct Found {
    pub entries: Vec<(PathBuf, Entry)>,
    pub hooks: Vec<Hook>,
    pub unhooked_events: Vec<&'static str>,
    pub faults: Vec<Fault>,
}

impl<'a> Target<'a> {
    pub fn new(client: &'static Client, places: &'a Places, named: Option<&Path>) -> Self {
        let hooks = client.hooks.as_ref().map(|hooks| match named {
            Some(named) if hooks.beside.is_empty() => named.to_owned(),
            Some(named) => named.with_file_name(hooks.beside),
            None => (hooks.file)(places),
        });
        Self {
            client,
            places,
            hooks,
            settings: named.map_or_else(|| client.files(places), |named| vec![named.to_owned()]),
        }
    }

    fn files(&self) -> Vec<&PathBuf> {
        let mut files: Vec<&PathBuf> = self.settings.iter().chain(&self.hooks).collect();
        files.dedup();
        files
    }

    /// The edits that connect the client. Hooks that are already there are kept in step with the server.
    pub fn connecting(&self, server: &Server, with_hooks: bool) -> Result<Vec<Edit>, Fault> {
        let known = self.inspect(None);
        let inherited_store = self
            .own_entries(&known)
            .find_map(|entry| entry.store.as_deref());
        // With a shared server, the hooks stay on the local database that the client had.
        let mut hook_database = [
            server.memory_path.clone(),
            self.own_entries(&known).find_map(database_for_hooks),
            known
                .hooks
                .iter()
                .find_map(|hook| hook.command.memory_path.clone()),
        ]
        .into_iter()
        .flatten()
        .next();
        // The settings come before the hooks' file, so the hooks follow the entry as it will be.
        self.edits(|path| {
            let is_settings = self.settings.contains(path);
            let file = match SettingsFile::read(path) {
                Err(_) if !is_settings && !with_hooks => return Ok(None),
                file => file?,
            };
            let mut data = file.data.clone();
            if let Some(settings) = self.client.settings.as_ref().filter(|_| is_settings) {
                entries::add(&mut data, settings, server, inherited_store, self.places)?;
                if let Some(entry) = entries::find(&data, None, &self.places.home)
                    .iter()
                    .find(|entry| is_local(entry))
                {
                    hook_database = database_for_hooks(entry);
                }
            }
            if self.hooks.as_ref() == Some(path) && (with_hooks || !hooks::find(&data).is_empty()) {
                hooks::add(
                    &mut data,
                    &server.program,
                    self.wanted_hooks(hook_database.as_deref()),
                )?;
            }
            file.edit(&data)
        })
    }

    /// The registrations in the files that setup edits.
    pub fn own_entries<'f>(&self, found: &'f Found) -> impl Iterator<Item = &'f Entry> {
        found
            .entries
            .iter()
            .filter(|(file, _)| self.settings.contains(file))
            .map(|(_, entry)| entry)
    }

    fn wanted_hooks<'w>(&self, memory_path: Option<&'w str>) -> hooks::Wanted<'w> {
        hooks::Wanted {
            client: self.client,
            system: self.places.system,
            memory_path,
        }
    }

    /// The edit as a unified diff, which holds no value but those that setup writes.
    pub fn diff(&self, edit: &Edit, server: &Server) -> Result<String, Fault> {
        let shown = self.values_of_ours(edit, server);
        shown
            .and_then(|shown| diff::unified(edit, &shown))
            .map_err(|error| (edit.path.clone(), error))
    }

    /// What setup writes into an empty file, and the programs, databases and hook lines of ours in the edited one.
    fn values_of_ours(&self, edit: &Edit, server: &Server) -> crate::Result<Vec<Value>> {
        let mut fresh = Value::Object(Default::default());
        if let Some(settings) = &self.client.settings {
            entries::add(&mut fresh, settings, server, None, self.places)?;
        }
        hooks::add(&mut fresh, &server.program, self.wanted_hooks(None))?;
        let mut values = diff::leaves(&fresh);
        values.push(database::STORE_OPTION.into());
        for text in [&edit.before, &edit.after] {
            let data = SettingsFile::of(&edit.path, text.clone())?.data;
            for entry in entries::find(&data, None, &self.places.home) {
                values.extend(
                    entry
                        .program
                        .map(|program| Value::from(program.display().to_string())),
                );
                values.extend(entry.memory_path.map(Value::from));
            }
            for (_, handler, command) in hooks::find(&data) {
                if command.authorship == Authorship::Ours {
                    values.extend(entries::words(handler).into_iter().map(Value::from));
                }
            }
        }
        Ok(values)
    }

    pub fn disconnecting(&self) -> Result<Vec<Edit>, Fault> {
        self.edits(|path| {
            let file = SettingsFile::read(path)?;
            let mut data = file.data.clone();
            self.client
                .settings
                .iter()
                .for_each(|settings| entries::remove(&mut data, settings));
            hooks::remove(&mut data);
            file.undo(&data)
        })
    }

    fn edits(
        &self,
        mut edit: impl FnMut(&PathBuf) -> crate::Result<Option<Edit>>,
    ) -> Result<Vec<Edit>, Fault> {
        self.files()
            .into_iter()
            .filter_map(|path| {
                edit(path)
                    .map_err(|error| (path.clone(), error))
                    .transpose()
            })
            .collect()
    }

    /// Looks in its own files, and in the others that it reads in `project`.
    pub fn inspect(&self, project: Option<&Path>) -> Found {
        let (mut found, own) = (Found::default(), self.files());
        let Some(settings) = &self.client.settings else {
            return found;
        };
        let in_project = settings
            .in_project
            .iter()
            .filter_map(|name| Some(project?.join(name)));
        let mut files: Vec<PathBuf> = own.iter().copied().cloned().collect();
        for other in (settings.others)(self.places).into_iter().chain(in_project) {
            files.extend(Some(other).filter(|other| !files.contains(other)));
        }
        for path in files {
            let data = match SettingsFile::read(&path) {
                Ok(file) => file.data,
                Err(error) => {
                    found
                        .faults
                        .extend(own.contains(&&path).then_some((path, error)));
                    continue;
                }
            };
            // Claude Code takes plugins from its settings.json, but no servers.
            let lists_servers = self.settings.contains(&path) || self.hooks.as_ref() != Some(&path);
            let entries = entries::find(&data, project, &self.places.home)
                .into_iter()
                .filter(|entry| lists_servers || entry.is_plugin);
            found
                .entries
                .extend(entries.map(|entry| (path.clone(), entry)));
            if let Some(hooks) = self
                .client
                .hooks
                .as_ref()
                .filter(|_| self.hooks.as_ref() == Some(&path))
            {
                let database = match self.own_entries(&found).find(|entry| is_local(entry)) {
                    Some(entry) => database_for_hooks(entry),
                    None => hooks::find(&data)
                        .into_iter()
                        .find_map(|(_, _, command)| command.memory_path),
                };
                found.hooks = hooks::inspect(&data, self.wanted_hooks(database.as_deref()));
                let is_unhooked =
                    |event: &&str| found.hooks.iter().all(|hook| hook.event != *event);
                found.unhooked_events = hooks.events.iter().copied().filter(is_unhooked).collect();
            }
        }
        found
    }

    /// The link that has the client ask to install the server, if it has such links.
    pub fn link(&self, server: &Server) -> Option<String> {
        let settings = self.client.settings.as_ref()?;
        let entry = entries::merged(
            &Value::Null,
            settings.shape,
            server,
            None,
            self.places.system,
        );
        let encoded = base64::engine::general_purpose::STANDARD.encode(entry.to_string());
        Some(
            settings
                .link?
                .chars()
                .chain(
                    url::form_urlencoded::byte_serialize(encoded.as_bytes()).flat_map(str::chars),
                )
                .collect(),
        )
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

/// Whether `word` is the path of one of our two programs, on any system.
fn is_our_program(word: &str) -> bool {
    let name = word
        .rsplit(['/', '\\'])
        .next()
        .unwrap_or_default()
        .to_lowercase();
    matches!(name.trim_end_matches(".exe"), "tomc" | "tomc-desktop")
}

/// The object or list under `key`, which is made like `empty` if it is missing.
fn container<'a>(
    parent: &'a mut Value,
    key: &'static str,
    empty: Value,
) -> crate::Result<&'a mut Value> {
    let slot = &mut parent[key];
    if slot.is_null() {
        *slot = empty;
    } else if std::mem::discriminant(slot) != std::mem::discriminant(&empty) {
        return Err(Error::Misshapen(key));
    }
    Ok(slot)
}

fn is_empty(value: &Value) -> bool {
    value.as_object().is_some_and(|fields| fields.is_empty())
        || value.as_array().is_some_and(Vec::is_empty)
}
