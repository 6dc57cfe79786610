//! The hook commands that setup and the plugin put in a client's settings.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::{Output, Stdio};

use serde_json::{Value, json};

use crate::support::{Home, binary, text};

/// Each client, the file of its hooks, and its event for a prompt.
const CLIENTS: [(&str, &str, &str); 4] = [
    ("claude-code", ".claude/settings.json", "UserPromptSubmit"),
    ("codex", ".codex/hooks.json", "UserPromptSubmit"),
    ("gemini", ".gemini/settings.json", "BeforeAgent"),
    ("cursor", ".cursor/hooks.json", "beforeSubmitPrompt"),
];

fn program() -> String {
    binary("tomc").display().to_string()
}

fn commands(settings: &str, event: &str) -> Vec<String> {
    let settings: Value = serde_json::from_str(settings).unwrap();
    let groups = settings["hooks"][event]
        .as_array()
        .cloned()
        .unwrap_or_default();
    let handlers = groups
        .into_iter()
        .flat_map(|group| group["hooks"].as_array().cloned().unwrap_or(vec![group]));
    handlers
        .map(|handler| text(&handler["command"]).to_owned())
        .collect()
}

fn connect(home: &Home, client: &str) -> Value {
    home.data(&["setup", "--client", client, "--hooks", "--write"])
}

fn replace_command(home: &Home, file: &str, old: &str, new: &str) {
    home.write(
        file,
        home.read(file)
            .replace(&json!(old).to_string(), &json!(new).to_string()),
    );
}

/// Runs the line as Cursor does, with the event in a here-document after it.
fn run_line(home: &Home, shell: &str, line: &str) -> Output {
    let event = json!({"hook_event_name": "SessionStart", "session_id": "abc"});
    let mut command = home.command(shell);
    command
        .env("CLAUDE_PLUGIN_ROOT", home.path("the plugin"))
        .stdin(Stdio::null());
    command
        .args(["-c", &format!("{line} <<'END'\n{event}\nEND")])
        .output()
        .unwrap()
}

#[test]
fn a_hook_line_succeeds_in_silence_whatever_has_become_of_tomc() {
    let home = Home::new();
    home.out(&["status"]);
    let installed = home.path("the plugin/server/tomc");
    let quoted = format!("'{}'", installed.display());
    let plugin = fs::read_to_string(
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("../installers/plugin-with-program/hooks/hooks.json"),
    );
    let mut lines = commands(&plugin.unwrap(), "UserPromptSubmit");
    for (client, file, event) in CLIENTS {
        connect(&home, client);
        lines.push(commands(&home.read(file), event)[0].replace(&program(), &quoted));
    }
    home.install("refusing", "echo 'usage: something else' >&2; exit 2");
    home.install("crashing", "kill -KILL $$");
    home.write("not executable", "");
    fs::create_dir_all(installed.parent().unwrap()).unwrap();

    for target in [
        "gone",
        ".local/bin/refusing",
        ".local/bin/crashing",
        "not executable",
        &program(),
    ] {
        _ = fs::remove_file(&installed);
        symlink(home.path(target), &installed).unwrap();
        for (shell, line) in ["sh", "bash"]
            .into_iter()
            .flat_map(|shell| lines.iter().map(move |line| (shell, line)))
        {
            let output = run_line(&home, shell, line);
            assert!(
                output.status.success() && output.stderr.is_empty(),
                "{target}, {shell}: {line}: {output:?}"
            );
            assert_eq!(
                String::from_utf8_lossy(&output.stdout).contains("abc"),
                target == program(),
                "{line}"
            );
        }
    }
}

#[test]
fn bad_arguments_and_input_never_fail_the_hook() {
    let home = Home::new();
    let event = br#"{"hook_event_name": "BeforeAgent", "session_id": "abc", "prompt": 7}"#;
    let arguments: [&[&str]; 4] = [
        &["hook"],
        &["hook", "--client"],
        &["hook", "-x", "y"],
        &["hook", "--memory-path", "/dev/null/db"],
    ];
    for arguments in arguments {
        for input in [
            &b""[..],
            b"[]",
            b"\xff\xfe\x00",
            b"{\"hook_event_name\": null}",
            event,
        ] {
            assert!(
                home.run_with_input(arguments, input).status.success(),
                "{arguments:?}"
            );
        }
    }
}

#[test]
fn setup_upgrades_the_lines_of_the_first_release() {
    for (client, file, event) in CLIENTS {
        let home = Home::new();
        connect(&home, client);
        let current = home.read(file);
        let old_line = format!("{} hook --client {client}", program());
        replace_command(&home, file, &commands(&current, event)[0], &old_line);
        assert!(home.out(&["doctor"]).contains("hooks are out of date"));

        home.out(&["setup", "--client", client, "--write"]);
        assert_eq!(home.read(file), current);
        assert!(!home.out(&["doctor"]).contains("hooks are out of date"));
    }
}

#[test]
fn a_hook_that_the_user_has_wrapped_is_kept_once_and_goes_at_removal() {
    let wrappers = [
        "timeout 5 LINE",
        "RUST_LOG=off LINE",
        "LINE 2>>/tmp/hook.log",
        "nice -n 5 LINE || true",
    ];
    for ((client, file, event), wrapper) in CLIENTS
        .into_iter()
        .flat_map(|row| wrappers.map(|wrapper| (row, wrapper)))
    {
        let home = Home::new();
        connect(&home, client);
        let ours = commands(&home.read(file), event).remove(0);
        let wrapped = wrapper.replace("LINE", &ours);
        replace_command(&home, file, &ours, &wrapped);
        assert_eq!(connect(&home, client)["changes"], json!([]), "{wrapped}");
        assert_eq!(commands(&home.read(file), event), [wrapped]);

        home.out(&["setup", "--client", client, "--remove", "--write"]);
        assert!(
            !fs::read_to_string(home.path(file))
                .unwrap_or_default()
                .contains("tomc"),
            "{wrapper}"
        );
    }
}

#[test]
fn an_old_line_that_the_user_has_wrapped_stops_blocking_gemini() {
    let (client, file, event) = CLIENTS[2];
    let home = Home::new();
    let line = "timeout 5 /old/place/tomc hook --client gemini";
    home.write(
        file,
        json!({"hooks": {event: [{"hooks": [{"type": "command", "command": line}]}]}}).to_string(),
    );
    connect(&home, client);
    let [line] = &commands(&home.read(file), event)[..] else {
        panic!("{}", home.read(file))
    };
    assert!(
        line.starts_with("timeout 5 ") && line.contains(&program()),
        "{line}"
    );
    assert!(
        run_line(&home, "bash", &line.replace(&program(), "/gone/tomc"))
            .status
            .success()
    );
    assert_eq!(connect(&home, client)["changes"], json!([]));
}

#[test]
fn a_line_that_also_runs_the_users_own_command_survives_setup_and_removal() {
    let (client, file, event) = CLIENTS[0];
    let program = program();
    for line in [
        format!("date >> prompts.log && {program} hook"),
        format!("bash -lc '{program} hook; say done'"),
    ] {
        let home = Home::new();
        home.write(
            file,
            json!({"hooks": {event: [{"hooks": [{"type": "command", "command": line}]}]}})
                .to_string(),
        );
        connect(&home, client);
        assert_eq!(commands(&home.read(file), event), [&*line]);
        let removal = home.data(&["setup", "--client", client, "--remove", "--write"]);
        assert!(text(&removal["summary"]).contains("by hand"));
        assert_eq!(commands(&home.read(file), event), [line]);
    }
}
