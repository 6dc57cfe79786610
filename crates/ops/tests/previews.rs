//! The handoffs that the window previews, from each kind of history.

#![expect(
    clippy::unwrap_used,
    reason = "in a test, a failed step is a failed test"
)]

mod common;

use std::fs;

use common::{call, config_in};
use serde_json::{Value, json};
use tomc_ops::{App, Code};

const HISTORY: &str = "The staging port is 7001.\nLunch was late.\nWe deploy on Fridays.";

fn data(app: &App, name: &str, input: Value) -> Value {
    call(app, name, input).unwrap().data.into()
}

/// The text of a handoff, put together from the rows of its preview.
fn previewed(app: &App, handoff: &Value) -> String {
    let preview = data(app, "preview_handoff", json!({"handoff": handoff}));
    let rows = preview["rows"].as_array().unwrap();
    let texts: Vec<&str> = rows
        .iter()
        .map(|row| row["text"].as_str().unwrap())
        .collect();
    texts.join("\n")
}

fn sent(app: &App, handoff: &Value) -> String {
    call(app, "write_handoff", handoff.clone()).unwrap().body
}

fn paste(app: &App, text: &str) -> Value {
    data(app, "paste_history", json!({"text": text}))["source"].clone()
}

#[test]
fn every_kind_of_history_is_sent_as_it_was_previewed_and_without_its_removed_line() {
    let home = tempfile::tempdir().unwrap();
    let app = App::new(config_in(home.path()));
    let file = home.path().join("history.txt");
    fs::write(&file, HISTORY).unwrap();
    data(
        &app,
        "remember_memory",
        json!({"name": "n", "content": HISTORY}),
    );

    // The pasted text comes first, since opening any other history replaces it.
    let sources = [
        paste(&app, HISTORY),
        json!({"file": file}),
        json!({"notebook": "n"}),
        json!({"text": HISTORY}),
    ];
    for source in sources {
        let whole = json!({"source": source, "task": "port"});
        assert!(previewed(&app, &whole).contains("Lunch"), "{source}");

        let page = json!({"source": source, "offset": 0, "limit": 10});
        let listed = data(&app, "read_source", page);
        let mut lines = listed["lines"].as_array().unwrap().iter();
        let lunch = lines
            .find(|line| line["text"] == "Lunch was late.")
            .unwrap();
        let edited = json!({"source": source, "task": "port", "removed": [lunch["id"]]});
        let text = previewed(&app, &edited);
        assert!(text.contains("7001") && !text.contains("Lunch"), "{text}");
        assert_eq!(sent(&app, &edited), text);
    }
}

#[test]
fn a_file_that_changes_is_sent_as_it_was_shown_unless_no_text_was_in_view() {
    let home = tempfile::tempdir().unwrap();
    let app = App::new(config_in(home.path()));
    let file = home.path().join("history.txt");
    fs::write(&file, HISTORY).unwrap();
    let handoff = json!({"source": {"file": file}, "task": "which port is it"});
    data(&app, "keep_draft", json!({"handoff": handoff}));
    let shown = previewed(&app, &handoff);

    fs::write(&file, "The staging port is 7002.").unwrap();
    assert_eq!(sent(&app, &handoff), shown);
    let from_tray = sent(&app, &json!({"source": {"file": file}}));
    assert!(from_tray.contains("7002") && from_tray.contains("which port is it"));
}

#[test]
fn forgetting_a_notebook_takes_its_preview_and_its_snapshot_but_not_a_pasted_text() {
    let home = tempfile::tempdir().unwrap();
    let app = App::new(config_in(home.path()));
    for name in ["n", "other"] {
        data(
            &app,
            "remember_memory",
            json!({"name": name, "content": HISTORY}),
        );
    }
    let handoff = json!({"source": {"notebook": "n"}, "task": "port"});
    previewed(&app, &handoff);
    let card = data(&app, "save_snapshot", json!({"handoff": handoff}));
    assert_eq!(card["notebook_name"], "n");
    let snapshot = json!({"source": {"snapshot": card["id"]}});
    assert!(sent(&app, &snapshot).contains("7001"));

    data(&app, "forget_memory", json!({"name": "n"}));
    for gone in [handoff, snapshot] {
        let error = call(&app, "write_handoff", gone).unwrap_err();
        assert_eq!(error.code, Code::NotFound);
    }

    let pasted = json!({"source": paste(&app, HISTORY)});
    data(&app, "forget_memory", json!({"name": "other"}));
    assert!(previewed(&app, &pasted).contains("7001"));
    app.drop_histories();
    let error = call(&app, "write_handoff", pasted).unwrap_err();
    assert_eq!(error.code, Code::NotFound);
}

#[test]
fn the_sample_is_prepared_for_its_own_task_until_another_is_typed() {
    let home = tempfile::tempdir().unwrap();
    let app = App::new(config_in(home.path()));
    for language in ["en", "zh"] {
        let demonstration = data(&app, "try_tomc", json!({"language": language}));
        let handoff = json!({"source": {"sample": language}});
        let preview = data(&app, "preview_handoff", json!({"handoff": handoff}));
        assert_eq!(preview["task"], demonstration["task"]);
    }
}

#[test]
fn a_notebook_is_previewed_by_meaning_once_a_model_is_on() {
    let home = tempfile::tempdir().unwrap();
    let app = App::new(config_in(home.path()));
    let things = "lamp kettle sofa violin tent camera ladder blanket clock mirror printer hammer \
        guitar pillow sedan basket candle jacket toaster shovel piano carpet laptop wallet teapot \
        curtain scarf drill vase easel";
    for thing in things.split(' ') {
        let content = format!("I bought a used {thing} last spring, and it was not expensive.");
        let note = json!({"name": "n", "content": content});
        data(&app, "remember_memory", note);
    }
    let handoff =
        json!({"source": {"notebook": "n"}, "task": "Which car did I buy?", "budget": 200});
    assert!(!previewed(&app, &handoff).contains("sedan"));

    let from = concat!(env!("CARGO_MANIFEST_DIR"), "/../../target/models/english");
    let model = json!({"model": "english", "from": from});
    data(&app, "install_model", model);
    data(&app, "embed_waiting", json!({}));
    assert!(previewed(&app, &handoff).contains("sedan"));
}
