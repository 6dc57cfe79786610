//! Puts our server and hooks into an assistant's settings, finds them there, and takes them out.
//!
//! `entries` and `hooks` say what a file's data should become. `file` then has the format's module
//! make the least change to the text, and checks that the text reads back as that data.

mod entries;
mod file;
mod hooks;
mod json;
mod toml;
mod yaml;

use std::path::{Path, PathBuf};

use base64::Engine;
pub use entries::{Entry, Server};
pub use file::{Edit, SettingsFile};
use serde_json::Value;

use crate::{Client, Error, Places};

/// A fault, and the file that has it.
pub type Fault = (PathBuf, Error);

/// One client's files: the usual ones, or a settings file that the user named.
#[derive(Debug)]
pub struct Target<'a> {
    client: &'static Client,
    places: &'a Places,
    pub settings: Vec<PathBuf>,
    hooks: Option<PathBuf>,
}

/// What of ours a client's files hold.
#[derive(Debug, Default)]
pub struct Found {
    pub entries: Vec<(PathBuf, Entry)>,
    /// The program of each hook, and the events that have none.
    pub hook_programs: Vec<PathBuf>,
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
        let edit = |path: &PathBuf| {
            let is_settings = self.settings.contains(path);
            let file = match SettingsFile::read(path) {
                Err(_) if !is_settings && !with_hooks => return Ok(None),
                file => file?,
            };
            let mut data = file.data.clone();
            if let Some(settings) = self.client.settings.as_ref().filter(|_| is_settings) {
                entries::add(&mut data, settings, server, self.places.system)?;
            }
            if self.hooks.as_ref() == Some(path) && (with_hooks || hooks::find(&data).next().is_some()) {
                hooks::add(&mut data, self.client, server, self.places.system)?;
            }
            file.edit(&data)
        };
        self.edits(edit)
    }

    pub fn disconnecting(&self) -> Result<Vec<Edit>, Fault> {
        self.edits(|path| {
            let file = SettingsFile::read(path)?;
            let mut data = file.data.clone();
            self.client.settings.iter().for_each(|settings| entries::remove(&mut data, settings));
            hooks::remove(&mut data);
            file.undo(&data)
        })
    }

    fn edits(&self, edit: impl Fn(&PathBuf) -> crate::Result<Option<Edit>>) -> Result<Vec<Edit>, Fault> {
        self.files()
            .into_iter()
            .filter_map(|path| edit(path).map_err(|error| (path.clone(), error)).transpose())
            .collect()
    }

    /// Looks in its own files, and in the others that it reads in `project`.
    pub fn inspect(&self, project: Option<&Path>) -> Found {
        let (mut found, own) = (Found::default(), self.files());
        let Some(settings) = &self.client.settings else { return found };
        let in_project = settings.in_project.iter().filter_map(|name| Some(project?.join(name)));
        let mut files: Vec<PathBuf> = own.iter().copied().cloned().collect();
        for other in (settings.others)(self.places).into_iter().chain(in_project) {
            files.extend(Some(other).filter(|other| !files.contains(other)));
        }
        for path in files {
            let data = match SettingsFile::read(&path) {
                Ok(file) => file.data,
                Err(error) => {
                    found.faults.extend(own.contains(&&path).then_some((path, error)));
                    continue;
                }
            };
            // Claude Code takes plugins from its settings.json, but no servers.
            let lists_servers = self.settings.contains(&path) || self.hooks.as_ref() != Some(&path);
            let entries = entries::find(&data, project).into_iter().filter(|entry| lists_servers || entry.is_plugin);
            found.entries.extend(entries.map(|entry| (path.clone(), entry)));
            if let Some(hooks) = self.client.hooks.as_ref().filter(|_| self.hooks.as_ref() == Some(&path)) {
                let ours: Vec<(&str, PathBuf)> = hooks::find(&data).collect();
                found.unhooked_events = hooks
                    .events
                    .iter()
                    .copied()
                    .filter(|event| ours.iter().all(|(hooked, _)| hooked != event))
                    .collect();
                found.hook_programs = ours.into_iter().map(|(_, program)| program).collect();
            }
        }
        found
    }

    /// The link that has the client ask to install the server, if it has such links.
    pub fn link(&self, server: &Server) -> Option<String> {
        let settings = self.client.settings.as_ref()?;
        let entry = entries::merged(&Value::Null, settings.shape, server, self.places.system);
        let encoded = base64::engine::general_purpose::STANDARD.encode(entry.to_string());
        Some(
            settings
                .link?
                .chars()
                .chain(url::form_urlencoded::byte_serialize(encoded.as_bytes()).flat_map(str::chars))
                .collect(),
        )
    }
}

/// Whether `word` is the path of one of our two programs, on any system.
fn is_our_program(word: &str) -> bool {
    let name = word.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase();
    matches!(name.trim_end_matches(".exe"), "tomc" | "tomc-desktop")
}

/// The object or list under `key`, which is made like `empty` if it is missing.
fn container<'a>(parent: &'a mut Value, key: &'static str, empty: Value) -> crate::Result<&'a mut Value> {
    let slot = &mut parent[key];
    if slot.is_null() {
        *slot = empty;
    } else if std::mem::discriminant(slot) != std::mem::discriminant(&empty) {
        return Err(Error::Misshapen(key));
    }
    Ok(slot)
}

fn is_empty(value: &Value) -> bool {
    value.as_object().is_some_and(|fields| fields.is_empty()) || value.as_array().is_some_and(Vec::is_empty)
}
