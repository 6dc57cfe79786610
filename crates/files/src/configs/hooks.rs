//! Our hooks, in the data of a settings file.

use serde_json::{Value, json};

use super::container;
use super::hook_command::{self, Authorship, HookCommand};
use crate::{Client, Result, System};

/// One of our hooks, as a client's settings have it.
#[derive(Debug, Clone)]
pub struct Hook {
    pub event: String,
    pub command: HookCommand,
    /// It can block a prompt when our program is gone, or it uses another database than the server.
    pub is_outdated: bool,
}

/// What our hooks should run for one client.
#[derive(Debug, Clone, Copy)]
pub(super) struct Wanted<'a> {
    pub(super) client: &'a Client,
    pub(super) system: System,
    pub(super) memory_path: Option<&'a str>,
}

impl Wanted<'_> {
    fn fields(&self, program: &str) -> Result<Value> {
        hook_command::write(self.client, program, self.memory_path, self.system)
    }
}

/// A group holds a list of handlers. In Cursor's file it is a handler itself.
fn handlers_of(group: &Value) -> &[Value] {
    group["hooks"]
        .as_array()
        .map_or(std::slice::from_ref(group), Vec::as_slice)
}

fn handlers_of_mut(group: &mut Value) -> &mut [Value] {
    if !group["hooks"].is_array() {
        return std::slice::from_mut(group);
    }
    group["hooks"]
        .as_array_mut()
        .map_or(&mut [], Vec::as_mut_slice)
}

/// Each event's list of groups.
fn group_lists_mut(data: &mut Value) -> impl Iterator<Item = &mut Vec<Value>> {
    let events = data.get_mut("hooks").and_then(Value::as_object_mut);
    events
        .into_iter()
        .flat_map(|events| events.values_mut())
        .filter_map(Value::as_array_mut)
}

fn authorship_of(handler: &Value) -> Option<Authorship> {
    HookCommand::read(handler).map(|command| command.authorship)
}

/// Each handler that runs our hook, with its event and its command.
pub(super) fn find(data: &Value) -> Vec<(&str, &Value, HookCommand)> {
    let mut found = Vec::new();
    for (event, groups) in data["hooks"].as_object().into_iter().flatten() {
        for handler in groups
            .as_array()
            .into_iter()
            .flatten()
            .flat_map(handlers_of)
        {
            found.extend(
                HookCommand::read(handler).map(|command| (event.as_str(), handler, command)),
            );
        }
    }
    found
}

pub(super) fn inspect(data: &Value, wanted: Wanted<'_>) -> Vec<Hook> {
    let hook = |(event, handler, command): (&str, &Value, HookCommand)| {
        let is_outdated = match command.authorship {
            Authorship::Ours => wanted.fields(&command.program).is_ok_and(|fields| {
                ["command", "args"]
                    .into_iter()
                    .any(|key| fields[key] != handler[key])
            }),
            Authorship::Wrapped | Authorship::Shared => {
                command.can_block(wanted.client, wanted.system)
            }
        };
        Hook {
            event: event.to_owned(),
            command,
            is_outdated,
        }
    };
    find(data).into_iter().map(hook).collect()
}

/// Brings the hooks that are there up to date, and adds one for each event that has none.
pub(super) fn add(data: &mut Value, program: &str, wanted: Wanted<'_>) -> Result<()> {
    let Some(hooks) = &wanted.client.hooks else {
        return Ok(());
    };
    if hooks.is_flat && data["version"].is_null() {
        data["version"] = json!(1);
    }
    for groups in group_lists_mut(data) {
        drop_copies_of_edited_hook(groups);
        for handler in groups.iter_mut().flat_map(handlers_of_mut) {
            update(handler, program, wanted)?;
        }
    }
    let events = container(data, "hooks", json!({}))?;
    for event in hooks.events {
        let Value::Array(groups) = container(events, event, json!([]))? else {
            continue;
        };
        if groups
            .iter()
            .flat_map(handlers_of)
            .any(|handler| HookCommand::read(handler).is_some())
        {
            continue;
        }
        let mut handler = if hooks.is_flat {
            json!({})
        } else {
            json!({"type": "command"})
        };
        set_command(&mut handler, wanted.fields(program)?);
        groups.push(if hooks.is_flat {
            handler
        } else {
            json!({"hooks": [handler]})
        });
    }
    Ok(())
}

fn update(handler: &mut Value, program: &str, wanted: Wanted<'_>) -> Result<()> {
    let Some(command) = HookCommand::read(handler) else {
        return Ok(());
    };
    if command.authorship == Authorship::Ours {
        set_command(handler, wanted.fields(program)?);
        return Ok(());
    }
    let Some(mut line) = handler["command"].as_str().map(str::to_owned) else {
        return Ok(());
    };
    if command.can_block(wanted.client, wanted.system) {
        line = command.guarded(&line).unwrap_or(line);
    }
    handler["command"] = json!(
        command
            .repointed(&line, program, wanted.system)?
            .unwrap_or(line)
    );
    Ok(())
}

/// The handler's other fields, such as a timeout, are the user's and stay.
fn set_command(handler: &mut Value, fields: Value) {
    if let (Value::Object(handler), Value::Object(fields)) = (handler, fields) {
        handler.retain(|key, _| key != "args" || fields.contains_key("args"));
        handler.extend(fields);
    }
}

/// Where the user's edited hook runs at every occurrence of an event, a plain one beside it would run twice.
fn drop_copies_of_edited_hook(groups: &mut Vec<Value>) {
    let mut always_run = groups
        .iter()
        .filter(|group| group["matcher"].is_null())
        .flat_map(handlers_of);
    if always_run.any(|handler| {
        authorship_of(handler).is_some_and(|authorship| authorship != Authorship::Ours)
    }) {
        remove_up_to(groups, Authorship::Ours);
    }
}

/// Takes out our hooks, except from a line that also runs a command of the user's.
pub(super) fn remove(data: &mut Value) {
    for groups in group_lists_mut(data) {
        remove_up_to(groups, Authorship::Wrapped);
    }
}

fn remove_up_to(groups: &mut Vec<Value>, most_edited: Authorship) {
    let goes = |handler: &Value| {
        authorship_of(handler).is_some_and(|authorship| authorship <= most_edited)
    };
    groups.retain_mut(
        |group| match group.get_mut("hooks").and_then(Value::as_array_mut) {
            Some(handlers) if handlers.iter().any(goes) => {
                handlers.retain(|handler| !goes(handler));
                !handlers.is_empty()
            }
            Some(_) => true,
            None => !goes(group),
        },
    );
}
