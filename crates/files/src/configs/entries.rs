//! Adds, removes and finds our server's entry in the data of a settings file.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::command::{command_words, is_our_program, words};
use super::data::{container, is_empty};
use super::database::{self, MEMORY_PATH_VARIABLE, STORE_OPTION};
use crate::clients::{Settings, Shape};
use crate::error::Result;
use crate::json::{fields_of, items_of};
use crate::places::{Places, System};

/// Setup writes our entry under this name.
pub(super) const NAME: &str = "tomc";
/// These fields belong to an entry that starts a program.
const LOCAL_FIELDS: [&str; 5] = ["command", "args", "env", "environment", "cwd"];
/// These fields belong to an entry that reaches a server at a URL.
const REMOTE_FIELDS: [&str; 6] = [
    "url",
    "httpUrl",
    "serverUrl",
    "headers",
    "oauth",
    "bearer_token_env_var",
];
/// The clients list their servers under one of these keys.
const ROOTS: [&str; 7] = [
    "mcpServers",
    "mcp_servers",
    "servers",
    "mcp",
    "context_servers",
    "amp.mcpServers",
    "extensions",
];
/// Goose waits this long for a call, as it does for the servers that it adds itself.
const GOOSE_TIMEOUT_SECONDS: u32 = 300;

/// What a client should start.
#[derive(Debug, Clone)]
pub struct Server {
    pub program: String,
    /// The database, if it is not the default one.
    pub memory_path: Option<String>,
    /// A shared server, to be reached in place of starting one.
    pub url: Option<String>,
}

/// A place where TOMC is registered.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    pub name: String,
    /// The path of our program. There is none for a plugin, or for an entry that starts some other
    /// TOMC.
    pub program: Option<PathBuf>,
    /// The database that the entry names, by an option or by a variable.
    pub memory_path: Option<String>,
    /// The database that the entry names with `--store`.
    pub store: Option<String>,
    pub is_plugin: bool,
    pub is_remote: bool,
    pub is_disabled: bool,
}

/// The path of our program, if the entry starts it directly or through a launcher that we write.
fn program_of(entry: &Value) -> Option<&str> {
    let words = words(entry);
    let is_launcher = |word: &&str| ["/usr/bin/env", "cmd", "/d", "/c", "call"].contains(word);
    words
        .into_iter()
        .find(|word| !is_launcher(word))
        .filter(|word| is_our_program(word))
}

/// Whether the entry runs `python -m tomc`, under any launcher.
fn starts_python_tomc(entry: &Value) -> bool {
    let words = command_words(entry);
    let module = words.iter().skip_while(|word| word.text != "-m").nth(1);
    module.is_some_and(|module| module.text.split('.').next() == Some(NAME))
}

fn is_remote(entry: &Value) -> bool {
    REMOTE_FIELDS
        .iter()
        .any(|field| entry[field].to_string().contains("TOMC_API_KEY"))
}

fn is_ours(entry: &Value) -> bool {
    program_of(entry).is_some() || is_remote(entry)
}

/// The object `known` without these fields. Any other value gives an empty object.
fn without(known: &Value, names: &[&str]) -> Value {
    fields_of(known)
        .filter(|(name, _)| !names.contains(&name.as_str()))
        .map(|(name, value)| (name, value.clone()))
        .collect()
}

/// `known` with our command in it. Whatever else the user has put there stays.
/// A `store` is the database that the user already has, and outranks the server's.
pub(super) fn local_entry(
    known: &Value,
    shape: Shape,
    server: &Server,
    store: Option<&str>,
    system: System,
) -> Value {
    let mut command = launcher_for(&server.program, shape, system).to_vec();
    command.push(&server.program);
    command.extend(arguments_to_keep(known));
    if let Some(store) = store {
        command.extend([STORE_OPTION, store]);
    }

    let mut entry = without(known, &REMOTE_FIELDS);
    match shape {
        Shape::List => entry["name"] = json!(NAME),
        Shape::OpenCode => entry["type"] = json!("local"),
        Shape::Typed => entry["type"] = json!("stdio"),
        Shape::Copilot => {
            entry["type"] = json!("local");
            set_if_missing(&mut entry, "tools", json!(["*"]));
        }
        Shape::Goose => {
            entry["name"] = json!(NAME);
            entry["type"] = json!("stdio");
            set_if_missing(&mut entry, "enabled", json!(true));
            set_if_missing(&mut entry, "envs", json!({}));
            set_if_missing(&mut entry, "timeout", json!(GOOSE_TIMEOUT_SECONDS));
        }
        // These need no type, but one that is there may still say `http`.
        Shape::Standard | Shape::Unspaced => {
            if let Some(kind) = entry.get_mut("type") {
                *kind = json!("stdio");
            }
        }
    }
    let (program_key, variables_key) = match shape {
        Shape::OpenCode => ("command", "environment"),
        Shape::Goose => ("cmd", "envs"),
        _ => ("command", "env"),
    };
    if shape == Shape::OpenCode {
        entry[program_key] = json!(command);
    } else {
        entry[program_key] = json!(command[0]);
        entry["args"] = json!(command[1..]);
    }
    if store.is_none()
        && let Some(path) = &server.memory_path
    {
        if !entry[variables_key].is_object() {
            entry[variables_key] = json!({});
        }
        entry[variables_key][MEMORY_PATH_VARIABLE] = json!(path);
    }
    entry
}

fn set_if_missing(entry: &mut Value, key: &str, default: Value) {
    if entry[key].is_null() {
        entry[key] = default;
    }
}

/// A client that cuts its command at a space gets a launcher, to which our path is an argument.
fn launcher_for(program: &str, shape: Shape, system: System) -> &'static [&'static str] {
    if shape != Shape::Unspaced || !program.contains(' ') {
        return &[];
    }
    match system {
        System::Windows => &["cmd", "/d", "/c", "call"],
        System::Linux | System::MacOs => &["/usr/bin/env"],
    }
}

/// The arguments that the entry gives our program, if they start the server, and otherwise just
/// `mcp`.
fn arguments_to_keep(known: &Value) -> Vec<&str> {
    let program = program_of(known);
    let from_program = words(known)
        .into_iter()
        .skip_while(|word| Some(*word) != program);
    let given: Vec<&str> = from_program.skip(1).collect();
    let given = database::without_store_option(&given);
    let starts_server = given
        .iter()
        .any(|word| word.trim_start_matches("--") == "mcp");
    if starts_server { given } else { vec!["mcp"] }
}

/// `known` with the fields of a server at a URL, in place of those that start a program.
fn remote_entry(known: &Value, remote_fields: Map<String, Value>) -> Value {
    let mut dropped = LOCAL_FIELDS.to_vec();
    if !remote_fields.contains_key("type") {
        dropped.push("type");
    }
    let mut entry = without(known, &dropped);
    for (name, value) in remote_fields {
        entry[name] = value;
    }
    entry
}

/// Adds our entry, or brings it up to date. A new entry takes `inherited_store`, the database of
/// another registration that the client has.
pub(super) fn add(
    data: &mut Value,
    settings: &Settings,
    server: &Server,
    inherited_store: Option<&str>,
    places: &Places,
) -> Result<()> {
    let entry = slot_of_our_entry(data, settings)?;
    if let Some(url) = &server.url
        && let Some(remote_fields) = settings.remote
        && let Value::Object(fields) = remote_fields(url)
    {
        *entry = remote_entry(entry, fields);
        return Ok(());
    }
    let store = match entry {
        Value::Null => inherited_store.map(str::to_owned),
        _ => database::named_by_option(entry, &places.home),
    };
    *entry = local_entry(
        entry,
        settings.shape,
        server,
        store.as_deref(),
        places.system,
    );
    Ok(())
}

/// Our entry within `data`, which is null if it has only just been made.
fn slot_of_our_entry<'a>(data: &'a mut Value, settings: &Settings) -> Result<&'a mut Value> {
    let is_list = settings.shape == Shape::List;
    if is_list && is_empty(data) {
        // Continue refuses a file without these.
        *data = json!({"name": "Local", "version": "1.0.0", "schema": "v1"});
    }
    let empty = if is_list { json!([]) } else { json!({}) };
    Ok(match container(data, settings.root, empty)? {
        Value::Array(list) => match list.iter().position(|entry| entry["name"] == NAME) {
            Some(index) => &mut list[index],
            None => list.push_mut(Value::Null),
        },
        servers => &mut servers[NAME],
    })
}

/// Takes out the entry under our name, unless it starts something else.
pub(super) fn remove(data: &mut Value, settings: &Settings) {
    match data.get_mut(settings.root) {
        Some(Value::Array(list)) => list.retain(|entry| entry["name"] != NAME || !is_ours(entry)),
        Some(Value::Object(servers)) => {
            servers.retain(|name, entry| name != NAME || !is_ours(entry))
        }
        _ => {}
    }
}

/// Every registration of TOMC that applies in `project`, under whatever name.
pub(super) fn find(data: &Value, project: Option<&Path>, home: &Path) -> Vec<Entry> {
    let mut scopes = vec![data];
    // Claude Code keeps each project's own servers in the user's file.
    if let Some(project) = project.and_then(Path::to_str) {
        scopes.extend(data["projects"].get(project));
    }
    let mut found = Vec::new();
    for (name, entry) in scopes.into_iter().flat_map(servers_in) {
        if name.starts_with(NAME) || program_of(entry).is_some() || starts_python_tomc(entry) {
            found.push(Entry::read(name, entry, home));
        }
    }
    for (name, plugin) in fields_of(&data["enabledPlugins"]).chain(fields_of(&data["plugins"])) {
        let is_disabled = *plugin == false || plugin["enabled"] == false;
        if name.starts_with("tomc@") && !is_disabled {
            found.push(Entry::read(name, plugin, home));
        }
    }
    found
}

/// Each server's name and entry, whether the servers stand in an object or in a list.
fn servers_in(scope: &Value) -> Vec<(&str, &Value)> {
    let mut servers = Vec::new();
    for root in ROOTS {
        for (name, entry) in fields_of(&scope[root]) {
            servers.push((name.as_str(), entry));
        }
        for entry in items_of(&scope[root]) {
            servers.push((entry["name"].as_str().unwrap_or_default(), entry));
        }
    }
    servers
}

impl Entry {
    fn read(name: &str, entry: &Value, home: &Path) -> Self {
        let store = database::named_by_option(entry, home);
        Self {
            name: name.to_owned(),
            program: program_of(entry).map(PathBuf::from),
            memory_path: store
                .clone()
                .or_else(|| database::named_by_variable(entry, home)),
            store,
            is_plugin: name.contains('@'),
            is_remote: is_remote(entry),
            is_disabled: entry["enabled"] == false || entry["disabled"] == true,
        }
    }
}
