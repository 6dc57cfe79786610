//! Our hooks, in the data of a settings file.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::entries::words;
use super::{Server, container, is_our_program};
use crate::{Client, Error, Result, System};

/// No timeout is set, since the hook keeps to its own and the clients' units differ.
fn handler(client: &Client, server: &Server, system: System) -> Result<Value> {
    let mut arguments = vec!["hook", "--client", client.id];
    arguments.extend(server.memory_path.iter().flat_map(|path| ["--memory-path", path]));
    let line = [&*server.program].into_iter().chain(arguments.iter().copied());
    Ok(match system {
        // Its shell there may be Git Bash or PowerShell, and with `args` it uses neither.
        System::Windows if client.id == "claude-code" => json!({"command": server.program, "args": arguments}),
        // To PowerShell a line that starts with a quoted path is a string. This one is a command to it and to cmd.
        System::Windows => {
            let quoted =
                line.map(|word| if word.contains(['\\', '/']) { format!("\"{word}\"") } else { word.to_owned() });
            json!({"command": format!("cmd /d /c call {}", quoted.collect::<Vec<_>>().join(" "))})
        }
        _ => json!({"command": shlex::try_join(line).map_err(|error| Error::Io(std::io::Error::other(error)))?}),
    })
}

/// The program of a handler that runs `tomc hook` and nothing else.
fn program_of(handler: &Value) -> Option<String> {
    let split: Vec<String> = match words(handler)[..] {
        [line] => match line.strip_prefix("cmd /d /c call \"").and_then(|rest| rest.split_once("\" ")) {
            Some((program, rest)) => [program].into_iter().chain(rest.split(' ')).map(str::to_owned).collect(),
            None => shlex::split(line)
                .filter(|words| words.iter().all(|word| !["&&", "||", "|", ";"].contains(&word.as_str())))?,
        },
        ref words => words.iter().map(|&word| word.to_owned()).collect(),
    };
    (split.get(1)? == "hook" && is_our_program(&split[0])).then(|| split[0].clone())
}

/// Each of our hooks: its event and its program.
pub(super) fn find(data: &Value) -> impl Iterator<Item = (&str, PathBuf)> {
    data["hooks"].as_object().into_iter().flatten().flat_map(|(event, groups)| {
        let groups = groups.as_array().into_iter().flatten();
        let handlers =
            groups.flat_map(|group| group["hooks"].as_array().map_or(std::slice::from_ref(group), Vec::as_slice));
        handlers.filter_map(move |handler| Some((event.as_str(), program_of(handler)?.into())))
    })
}

pub(super) fn add(data: &mut Value, client: &Client, server: &Server, system: System) -> Result<()> {
    let Some(hooks) = &client.hooks else { return Ok(()) };
    if hooks.is_flat && data["version"].is_null() {
        data["version"] = json!(1);
    }
    let (events, fields) = (container(data, "hooks", json!({}))?, handler(client, server, system)?);
    for event in hooks.events {
        let Value::Array(groups) = container(events, event, json!([]))? else { continue };
        let has_ours = |group: &Value| {
            program_of(group).is_some()
                || group["hooks"].as_array().is_some_and(|all| all.iter().any(|one| program_of(one).is_some()))
        };
        let is_new = !groups.iter().any(has_ours);
        let group = match groups.iter().position(has_ours) {
            Some(place) => &mut groups[place],
            None => groups.push_mut(if hooks.is_flat { json!({}) } else { json!({"hooks": [{"type": "command"}]}) }),
        };
        let handlers = if group["hooks"].is_array() {
            group["hooks"].as_array_mut().map_or(&mut [][..], Vec::as_mut_slice)
        } else {
            std::slice::from_mut(group)
        };
        let ours = handlers.iter_mut().find(|handler| is_new || program_of(handler).is_some());
        if let Some(ours) = ours.and_then(Value::as_object_mut) {
            ours.retain(|key, _| key != "args" || fields.get("args").is_some());
            ours.extend(fields.as_object().cloned().unwrap_or_default());
        }
    }
    Ok(())
}

pub(super) fn remove(data: &mut Value) {
    let events =
        data.get_mut("hooks").and_then(Value::as_object_mut).into_iter().flat_map(|events| events.values_mut());
    for groups in events.filter_map(Value::as_array_mut) {
        groups.retain_mut(|group| match group.get_mut("hooks").and_then(Value::as_array_mut) {
            Some(handlers) => {
                handlers.extract_if(.., |handler| program_of(handler).is_some()).count() == 0 || !handlers.is_empty()
            }
            None => program_of(group).is_none(),
        });
    }
}
