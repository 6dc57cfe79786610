//! Walks the list of operations, and holds each to what it declares.

#![expect(
    clippy::unwrap_used,
    reason = "in a test, a failed step is a failed test"
)]

mod common;

use std::path::Path;

use common::{call, config_in};
use serde_json::{Map, Value, json};
use tomc_ops::{App, Caller, Code, Declaration, Effect, OPERATIONS, Scope};

fn assistant() -> Caller {
    Caller {
        is_assistant: true,
        ..Caller::person("cursor")
    }
}

/// Arguments that fit the operation, made from the names and types of those that it requires.
fn arguments_for(operation: &Declaration, folder: &Path) -> Value {
    let schema = (operation.input_schema)();
    let source = json!({"notebook": "n"});
    let required = schema
        .get("required")
        .and_then(Value::as_array)
        .into_iter()
        .flatten();
    let arguments = required.map(|name| {
        let name = name.as_str().unwrap();
        let value = match (name, schema["properties"][name]["type"].as_str()) {
            ("handoff", _) => json!({"source": source}),
            ("source" | "input", _) => source.clone(),
            ("path" | "folder", _) => json!(folder.join("given")),
            ("model", _) if operation.name.contains("media") => json!("speech"),
            ("model", _) => json!("english"),
            ("language", _) => json!("en"),
            (_, Some("boolean")) => json!(false),
            (_, Some("integer")) => json!(1),
            _ => json!("n"),
        };
        (name.to_owned(), value)
    });
    arguments.collect::<Map<_, _>>().into()
}

fn is_stopped(app: &App, operation: &Declaration, caller: &Caller, folder: &Path) -> bool {
    match (operation.invoke)(app, caller, arguments_for(operation, folder)) {
        Ok(reply) => reply
            .data
            .get("status")
            .is_some_and(|status| status == "paused"),
        Err(error) => error.code == Code::Paused,
    }
}

#[test]
fn a_pause_stops_every_operation_of_the_scopes_that_it_covers() {
    let folder = tempfile::tempdir().unwrap();
    let app = App::new(config_in(folder.path()));
    let person = Caller::person("cli");
    call(&app, "change_settings", json!({"enabled": false})).unwrap();
    for operation in OPERATIONS {
        let (stops_person, stops_assistant) = match operation.scope {
            Scope::Program | Scope::Housekeeping => continue,
            Scope::Browsing => (false, true),
            Scope::Memory | Scope::GivenText => (true, true),
        };
        assert_eq!(
            is_stopped(&app, operation, &person, folder.path()),
            stops_person,
            "{}",
            operation.name
        );
        if operation.tool.is_some() {
            assert_eq!(
                is_stopped(&app, operation, &assistant(), folder.path()),
                stops_assistant,
                "{}",
                operation.name
            );
        }
    }
}

#[test]
fn the_tools_that_no_pause_stops_only_delete_or_give_figures() {
    let is_unpaused =
        |operation: &&Declaration| matches!(operation.scope, Scope::Program | Scope::Housekeeping);
    let tools = OPERATIONS
        .iter()
        .filter(|operation| operation.tool.is_some())
        .filter(is_unpaused);
    let others: Vec<&str> = tools
        .filter(|tool| tool.effect != Effect::Destroy)
        .map(|tool| tool.name)
        .collect();
    assert_eq!(others, ["try_tomc", "get_status", "get_usage_stats"]);
}

#[test]
fn an_assistant_can_run_nothing_but_the_tools() {
    let folder = tempfile::tempdir().unwrap();
    let app = App::new(config_in(folder.path()));
    for operation in OPERATIONS
        .iter()
        .filter(|operation| operation.tool.is_none())
    {
        let refusal =
            (operation.invoke)(&app, &assistant(), arguments_for(operation, folder.path()))
                .unwrap_err();
        assert_eq!(refusal.code, Code::Forbidden, "{}", operation.name);
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}
