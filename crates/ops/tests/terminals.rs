//! "Continue in" from the window, with stand-ins for the terminal and the assistant.

#![cfg(target_os = "linux")]

mod common;

use std::fs;
use std::os::unix::fs::PermissionsExt;

use common::{call, config_in};
use serde_json::json;
use tomc_ops::{App, Code};

#[test]
fn continuing_fails_unless_the_terminal_runs_the_assistant() {
    let home = tempfile::tempdir().unwrap();
    let install = |name: &str, script: &str| {
        let program = home.path().join(".local/bin").join(name);
        fs::create_dir_all(program.parent().unwrap()).unwrap();
        fs::write(&program, format!("#!/bin/sh\n{script}\n")).unwrap();
        fs::set_permissions(program, PermissionsExt::from_mode(0o755)).unwrap();
    };
    install("codex", "exit 0");
    let app = App::new(config_in(home.path()));
    let saved = call(
        &app,
        "prepare",
        json!({"input": {"text": "a = 1"}, "task": "a", "save": true, "as_messages": false}),
    );
    let handoff = json!({"source": {"snapshot": saved.unwrap().data["context_record"]["id"]}});
    let continue_with = |terminal: &str| {
        install("xdg-terminal-exec", terminal);
        call(
            &app,
            "continue_in",
            json!({"handoff": handoff, "client": "codex", "in_new_window": true}),
        )
    };

    for terminal in ["exit 1", "kill -KILL $$", "exit 0"] {
        assert_eq!(
            continue_with(terminal).unwrap_err().code,
            Code::CannotStart,
            "{terminal}"
        );
        assert_eq!(home.path().join("handoffs").read_dir().unwrap().count(), 0);
    }
    // The second hands the command to another process and exits, as GNOME's terminal does.
    for terminal in [r#"exec "$@""#, r#""$@" & exit 0"#] {
        assert!(
            continue_with(terminal)
                .unwrap()
                .summary
                .to_string()
                .contains("Codex"),
            "{terminal}"
        );
    }
}
