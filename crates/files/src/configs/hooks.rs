//! Adds, updates, removes and finds our hooks in the data of a settings file.

use serde_json::{Value, json};

use super::data::container;
use super::hook_command::{self, Authorship, HookCommand};
use crate::clients::{Client, HookLayout};
use crate::error::Result;
use crate::json::{fields_of, items_of};
use crate::places::System;

/// One of our hooks, as a client's settings have it.
#[derive(Debug, Clone)]
pub struct Hook {
    pub event: String,
    pub command: HookCommand,
    /// Whether the hook can block a prompt when our program is gone, or uses another database than
    /// the server.
    pub is_outdated: bool,
}

/// What our hooks should run for one client.
#[derive(Debug, Clone, Copy)]
pub(super) struct WantedHooks<'a> {
    pub(super) client: &'a Client,
    pub(super) system: System,
    pub(super) memory_path: Option<&'a str>,
}

impl WantedHooks<'_> {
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

/// A handler that runs our hook.
pub(super) struct OurHandler<'a> {
    event: &'a str,
    pub(super) fields: &'a Value,
    pub(super) command: HookCommand,
}

impl OurHandler<'_> {
    fn is_outdated(&self, wanted: WantedHooks<'_>) -> bool {
        if self.command.authorship != Authorship::Ours {
            return self.command.can_block(wanted.client, wanted.system);
        }
        let Ok(fresh) = wanted.fields(&self.command.program) else {
            return false;
        };
        fresh["command"] != self.fields["command"] || fresh["args"] != self.fields["args"]
    }
}

pub(super) fn find(data: &Value) -> Vec<OurHandler<'_>> {
    let mut found = Vec::new();
    for (event, groups) in fields_of(&data["hooks"]) {
        for fields in items_of(groups).iter().flat_map(handlers_of) {
            if let Some(command) = HookCommand::read(fields) {
                found.push(OurHandler {
                    event,
                    fields,
                    command,
                });
            }
        }
    }
    found
}

pub(super) fn inspect(data: &Value, wanted: WantedHooks<'_>) -> Vec<Hook> {
    let mut hooks = Vec::new();
    for handler in find(data) {
        hooks.push(Hook {
            event: handler.event.to_owned(),
            is_outdated: handler.is_outdated(wanted),
            command: handler.command,
        });
    }
    hooks
}

/// Brings the hooks that are there up to date, and adds one for each event that has none.
pub(super) fn add(data: &mut Value, program: &str, wanted: WantedHooks<'_>) -> Result<()> {
    let Some(hooks) = &wanted.client.hooks else {
        return Ok(());
    };
    if hooks.layout == HookLayout::Flat && data["version"].is_null() {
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
        let is_hooked = groups
            .iter()
            .flat_map(handlers_of)
            .any(|handler| HookCommand::read(handler).is_some());
        if !is_hooked {
            groups.push(new_group(hooks.layout, wanted.fields(program)?));
        }
    }
    Ok(())
}

fn new_group(layout: HookLayout, command_fields: Value) -> Value {
    match layout {
        HookLayout::Flat => command_fields,
        HookLayout::Grouped => {
            let mut handler = json!({"type": "command"});
            set_command(&mut handler, command_fields);
            json!({"hooks": [handler]})
        }
    }
}

/// Rewrites a handler of ours. In a line that the user has edited, it changes only what must
/// change.
fn update(handler: &mut Value, program: &str, wanted: WantedHooks<'_>) -> Result<()> {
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
    if command.can_block(wanted.client, wanted.system)
        && let Some(guarded) = command.guarded(&line)
    {
        line = guarded;
    }
    if let Some(repointed) = command.repointed(&line, program, wanted.system)? {
        line = repointed;
    }
    handler["command"] = json!(line);
    Ok(())
}

/// The handler's other fields, such as a timeout, are the user's and stay.
fn set_command(handler: &mut Value, fields: Value) {
    if let (Value::Object(handler), Value::Object(fields)) = (handler, fields) {
        handler.retain(|key, _| key != "args" || fields.contains_key("args"));
        handler.extend(fields);
    }
}

/// Where the user's edited hook runs at every occurrence of an event, a plain one beside it would
/// run twice.
fn drop_copies_of_edited_hook(groups: &mut Vec<Value>) {
    let mut always_run = groups
        .iter()
        .filter(|group| group["matcher"].is_null())
        .flat_map(handlers_of);
    let is_edited = |handler: &Value| {
        matches!(
            authorship_of(handler),
            Some(Authorship::Wrapped | Authorship::Shared)
        )
    };
    if always_run.any(is_edited) {
        remove_up_to(groups, Authorship::Ours);
    }
}

/// Takes out our hooks, except from a line that also runs a command of the user's.
pub(super) fn remove(data: &mut Value) {
    for groups in group_lists_mut(data) {
        remove_up_to(groups, Authorship::Wrapped);
    }
}

/// Takes out our handlers that are edited no more than `most_edited`, and the groups that this
/// empties.
fn remove_up_to(groups: &mut Vec<Value>, most_edited: Authorship) {
    let must_go = |handler: &Value| {
        authorship_of(handler).is_some_and(|authorship| authorship <= most_edited)
    };
    groups.retain_mut(|group| {
        let Some(Value::Array(handlers)) = group.get_mut("hooks") else {
            return !must_go(group);
        };
        let was_empty = handlers.is_empty();
        handlers.retain(|handler| !must_go(handler));
        was_empty || !handlers.is_empty()
    });
}
