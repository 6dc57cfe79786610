//! Our server's entry, in the data of a settings file.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::database::{self, MEMORY_PATH_VARIABLE, STORE_OPTION};
use super::{container, is_our_program};
use crate::clients::{Settings, Shape};
use crate::{Places, Result, System};

pub(super) const NAME: &str = "tomc";
const LOCAL_FIELDS: [&str; 5] = ["command", "args", "env", "environment", "cwd"];
const REMOTE_FIELDS: [&str; 6] = [
    "url",
    "httpUrl",
    "serverUrl",
    "headers",
    "oauth",
    "bearer_token_env_var",
];
const ROOTS: [&str; 5] = [
    "mcpServers",
    "mcp_servers",
    "servers",
    "mcp",
    "context_servers",
];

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
    /// Missing for a plugin, and for an entry that starts some other TOMC.
    pub program: Option<PathBuf>,
    /// The database that it names, in either way.
    pub memory_path: Option<String>,
    /// The database that it names with `--store`.
    pub store: Option<String>,
    pub is_plugin: bool,
    pub is_remote: bool,
    pub is_disabled: bool,
}

/// The program and its arguments, however they are divided between `command` and `args`.
pub(super) fn words(entry: &Value) -> Vec<&str> {
    let parts = [&entry["command"], &entry["args"]].into_iter();
    parts
        .flat_map(|part| {
            part.as_array()
                .map_or(std::slice::from_ref(part), Vec::as_slice)
        })
        .filter_map(Value::as_str)
        .collect()
}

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
    let words = database::command_words(entry);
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

fn without(known: &Value, fields: &[&str]) -> Value {
    known
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(name, _)| !fields.contains(&name.as_str()))
        .map(|(name, value)| (name, value.clone()))
        .collect()
}

/// `known` with our command in it. Whatever else the user has put there stays.
/// A `store` is the database that the user already has, and outranks the server's.
pub(super) fn merged(
    known: &Value,
    shape: Shape,
    server: &Server,
    store: Option<&str>,
    system: System,
) -> Value {
    let mut entry = without(known, &REMOTE_FIELDS);
    let mut command: Vec<&str> = match (shape, system) {
        (Shape::Unspaced, System::Windows) if server.program.contains(' ') => {
            vec!["cmd", "/d", "/c", "call"]
        }
        (Shape::Unspaced, _) if server.program.contains(' ') => vec!["/usr/bin/env"],
        _ => Vec::new(),
    };
    command.push(&server.program);
    let given: Vec<&str> = words(known)
        .into_iter()
        .skip_while(|word| Some(*word) != program_of(known))
        .skip(1)
        .collect();
    let given = database::without_store_option(&given);
    command.extend(
        if given
            .iter()
            .any(|word| word.trim_start_matches("--") == "mcp")
        {
            given
        } else {
            vec!["mcp"]
        },
    );
    if let Some(store) = store {
        command.extend([STORE_OPTION, store]);
    }

    match shape {
        Shape::List => entry["name"] = json!(NAME),
        Shape::OpenCode => entry["type"] = json!("local"),
        Shape::Typed => entry["type"] = json!("stdio"),
        Shape::Standard | Shape::Unspaced => {
            _ = entry.get_mut("type").map(|kind| *kind = json!("stdio"))
        }
    }
    if shape == Shape::OpenCode {
        entry["command"] = json!(command);
    } else {
        (entry["command"], entry["args"]) = (json!(command[0]), json!(command[1..]));
    }
    if let (Some(path), None) = (&server.memory_path, store) {
        let variables = &mut entry[if shape == Shape::OpenCode {
            "environment"
        } else {
            "env"
        }];
        *variables = if variables.is_object() {
            variables.take()
        } else {
            json!({})
        };
        variables[MEMORY_PATH_VARIABLE] = json!(path);
    }
    entry
}

/// A new entry takes `inherited_store`, the database of another registration that the client has.
pub(super) fn add(
    data: &mut Value,
    settings: &Settings,
    server: &Server,
    inherited_store: Option<&str>,
    places: &Places,
) -> Result<()> {
    if settings.shape == Shape::List && super::is_empty(data) {
        *data = json!({"name": "Local", "version": "1.0.0", "schema": "v1"});
    }
    let entry = match container(
        data,
        settings.root,
        if settings.shape == Shape::List {
            json!([])
        } else {
            json!({})
        },
    )? {
        Value::Array(list) => match list.iter().position(|entry| entry["name"] == NAME) {
            Some(place) => &mut list[place],
            None => list.push_mut(Value::Null),
        },
        servers => &mut servers[NAME],
    };
    let Some(Value::Object(remote)) = settings
        .remote
        .zip(server.url.as_deref())
        .map(|(remote, url)| remote(url))
    else {
        let store = match entry {
            Value::Null => inherited_store.map(str::to_owned),
            _ => database::named_by_option(entry, &places.home),
        };
        *entry = merged(
            entry,
            settings.shape,
            server,
            store.as_deref(),
            places.system,
        );
        return Ok(());
    };
    *entry = without(
        entry,
        &[
            &LOCAL_FIELDS[..],
            if remote.contains_key("type") {
                &[]
            } else {
                &["type"]
            },
        ]
        .concat(),
    );
    remote
        .into_iter()
        .for_each(|(name, value)| entry[name] = value);
    Ok(())
}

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
    let local = project.and_then(|project| data["projects"].get(project.to_str()?));
    let roots = [data]
        .into_iter()
        .chain(local)
        .flat_map(|scope| ROOTS.map(|root| &scope[root]));
    let servers = roots.flat_map(|root| {
        let listed = root
            .as_array()
            .into_iter()
            .flatten()
            .map(|entry| (entry["name"].as_str().unwrap_or_default(), entry));
        root.as_object()
            .into_iter()
            .flatten()
            .map(|(name, entry)| (name.as_str(), entry))
            .chain(listed)
    });
    let plugins = ["enabledPlugins", "plugins"]
        .into_iter()
        .filter_map(|root| data[root].as_object())
        .flatten();
    let plugins = plugins
        .map(|(name, plugin)| (name.as_str(), plugin))
        .filter(|(name, plugin)| {
            name.starts_with("tomc@") && **plugin != false && plugin["enabled"] != false
        });
    let ours = servers
        .filter(|(name, entry)| {
            name.starts_with(NAME) || program_of(entry).is_some() || starts_python_tomc(entry)
        })
        .chain(plugins);
    let entry = |(name, entry): (&str, &Value)| Entry {
        name: name.to_owned(),
        program: program_of(entry).map(PathBuf::from),
        memory_path: database::named_by_option(entry, home)
            .or_else(|| database::named_by_variable(entry, home)),
        store: database::named_by_option(entry, home),
        is_plugin: name.contains('@'),
        is_remote: is_remote(entry),
        is_disabled: entry["enabled"] == false || entry["disabled"] == true,
    };
    ours.map(entry).collect()
}
