//! What is particular to Windows: its paths, shells, consoles, handles and rights.

use std::fs;
use std::io::{IsTerminal, Write, stderr, stdin, stdout};
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::Stdio;

use serde_json::{Value, json};
use tomc_system::gives_rights_to_others;

use crate::support::{Chat, Home, Server, binary, files_under, text, wait_for, wait_until};

const CREATE_NEW_CONSOLE: u32 = 0x10;

fn shown(path: &Path) -> String {
    path.display().to_string()
}

fn settings(home: &Home, file: &str) -> Value {
    serde_json::from_str(&home.read(file)).unwrap()
}

#[test]
fn paths_are_shown_as_people_write_them() {
    let home = Home::new();
    home.repository("商店");
    home.write("笔记/a.md", "Heron");
    home.json_in("商店", &[], &["remember", "The port is 7002."]);
    let vault = home.data(&["vault", "add", "笔记"]);
    assert_eq!(vault["folder"], shown(&home.path("笔记")));
    let notebooks = home.data(&["list"]).to_string();
    let project = json!(home.path("商店/.git")).to_string();
    assert!(notebooks.contains(&project), "{notebooks}");
    assert!(home.out(&["doctor"]).contains(&shown(&home.database())));
    let setup = home.data(&["setup", "--client", "opencode"]);
    assert_eq!(
        setup["changes"][0]["path"],
        shown(&home.path(".config/opencode/opencode.json"))
    );
}

#[test]
fn cursors_spelling_of_a_folder_finds_its_project() {
    let home = Home::new();
    home.repository("shop");
    home.json_in("shop", &[], &["remember", "Refunds take five days."]);
    let mut root = format!("/{}", shown(&home.path("shop")).replace('\\', "/"));
    root[..2].make_ascii_lowercase();
    let event = json!({
        "hook_event_name": "sessionStart",
        "conversation_id": "c",
        "cursor_version": "3",
        "workspace_roots": [root],
    });
    let output = home.run_with_input(&["hook"], format!("\u{feff}{event}").as_bytes());
    let reply = String::from_utf8(output.stdout).unwrap();
    assert!(reply.contains("1 entry for this project"), "{reply}");
}

#[test]
fn data_outside_the_profile_is_private_to_its_owner() {
    let home = Home::new();
    home.write("shared/other.txt", "Anyone may read this.");
    let sharing = home
        .command("icacls")
        .args(["shared", "/grant", "*S-1-1-0:(OI)(CI)R"])
        .output();
    assert!(sharing.unwrap().status.success());
    let database = shown(&home.path("shared/memory.sqlite3"));
    let variables = [("TOMC_MEMORY_PATH", database.as_str())];
    let mut server =
        Server::spawn(home.command(binary("tomc")).envs(variables)).initialized("test");
    server.call("remember_memory", json!({"name": "n", "content": "Heron"}));
    let export = ["export", "n", "--output", "shared/n.json"];
    assert_eq!(home.json_in("", &variables, &export)["success"], true);

    for name in ["memory.sqlite3", "memory.sqlite3-wal", "n.json"] {
        let file = home.path("shared").join(name);
        assert!(file.exists() && !gives_rights_to_others(&file), "{name}");
    }
    assert!(gives_rights_to_others(&home.path("shared/other.txt")));
}

#[test]
fn every_client_is_set_up_found_healthy_and_removed() {
    let home = Home::new();
    for (client, file) in [
        ("claude-code", ".claude.json"),
        ("codex", ".codex/config.toml"),
        ("gemini", ".gemini/settings.json"),
        ("cursor", ".cursor/mcp.json"),
        ("continue", ".continue/config.yaml"),
        ("vscode", "AppData/Roaming/Code/User/mcp.json"),
        ("zed", "AppData/Roaming/Zed/settings.json"),
        ("goose", "AppData/Roaming/Block/goose/config/config.yaml"),
        ("trae", "AppData/Roaming/Trae/User/mcp.json"),
    ] {
        let connect = ["setup", "--client", client, "--write", "--hooks"];
        home.out(&connect);
        assert!(home.read(file).contains("tomc.exe"), "{client}");
        assert_eq!(home.data(&connect)["changes"], json!([]), "{client}");
    }
    let report = home.data(&["doctor"]);
    for client in report["clients"].as_array().unwrap() {
        assert_eq!(client["problems"], json!([]), "{client}");
    }
    home.out(&["setup", "--remove", "--write"]);
    assert!(home.files_holding("tomc.exe").is_empty());
}

#[test]
fn a_hooks_line_runs_in_cmd_from_a_folder_with_spaces() {
    let home = Home::new();
    let program = home.path("My Programs/tomc.exe");
    home.write("My Programs/tomc.exe", fs::read(binary("tomc")).unwrap());
    let mut setup = home.command(&program);
    setup.args(["setup", "--client", "codex", "--write", "--hooks"]);
    assert!(setup.output().unwrap().status.success());
    let hooks = settings(&home, ".codex/hooks.json");
    let line = text(&hooks["hooks"]["SessionStart"][0]["hooks"][0]["command"]);

    let mut hook = home
        .command("cmd")
        .raw_arg(format!("/d /c {line}"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let event = json!({"hook_event_name": "SessionStart", "session_id": "abc"});
    write!(hook.stdin.take().unwrap(), "{event}").unwrap();
    let reply = String::from_utf8(hook.wait_with_output().unwrap().stdout).unwrap();
    assert!(reply.contains("abc"), "{reply}");
}

#[test]
fn a_brief_reaches_an_assistant_that_npm_has_installed() {
    let home = Home::new();
    let path = Chat::new(&home, "c", "my shop")
        .user("Rename the cart.")
        .save(&home);
    // Like npm, this puts a script for a Unix shell beside the batch file.
    home.write("AppData/Roaming/npm/codex", "#!/bin/sh\n");
    let keep_brief = "@xcopy /s /i /q \"%USERPROFILE%\\.tomc\\handoffs\" received >nul\r\n";
    home.write("AppData/Roaming/npm/codex.cmd", keep_brief);
    home.out(&["handoff", &path, "--to", "codex"]);
    let received = files_under(&home.path("my shop/received"));
    let brief = fs::read_to_string(&received[0]).unwrap();
    assert!(brief.contains("Rename the cart."), "{brief}");
    assert_eq!(home.path(".tomc/handoffs").read_dir().unwrap().count(), 0);
}

/// This is how the desktop app starts an assistant after `tomc open` has started the app.
#[test]
fn an_assistant_gets_the_new_console_though_our_streams_lead_nowhere() {
    let home = Home::new();
    home.write("brief/start.command", "");
    home.write("my shop/README.md", "");
    let mut host = home
        .command(binary("tomc"))
        .arg("host-assistant")
        .args([home.path("brief"), home.path("my shop")])
        .arg(std::env::current_exe().unwrap())
        .args(["--ignored", "--exact", "windows::as_an_assistant"])
        .creation_flags(CREATE_NEW_CONSOLE)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    assert!(wait_for("the assistant", || host.try_wait().unwrap()).success());
    assert!(home.path("my shop/started").exists() && !home.path("brief").exists());
}

#[test]
#[ignore = "another test starts it, in place of an assistant"]
fn as_an_assistant() {
    assert!(stdin().is_terminal() && stdout().is_terminal() && stderr().is_terminal());
    fs::write("started", "").unwrap();
}

#[test]
fn a_command_ends_while_its_worker_goes_on() {
    let home = Home::new();
    home.write("v/first.md", "The first page.");
    home.out(&["vault", "add", "v"]);
    // This Tesseract keeps the worker busy until the test lets it go on.
    let tesseract = "@echo off\r\n:wait\r\nif exist \"%USERPROFILE%\\stay\" (\r\n\
        ping -n 2 127.0.0.1 >nul\r\ngoto wait\r\n)\r\n";
    home.write(".local/bin/tesseract.cmd", tesseract);
    home.write("stay", "");
    for picture in ["v/a.png", "v/b.png"] {
        home.write(picture, b"\x89PNG\r\n\x1a\n");
    }
    // This reads the command's output to its end, which a worker that held the pipe would put off.
    home.out(&["search", "page", "--name", "v"]);
    assert_ne!(home.data(&["jobs"])["jobs"], json!([]));
    fs::remove_file(home.path("stay")).unwrap();
    wait_until("the worker", || home.data(&["jobs"])["jobs"] == json!([]));
}

#[test]
fn the_server_ends_with_its_parent_though_the_pipe_stays_open() {
    let home = Home::new();
    let mut shell = home.command("cmd");
    shell.args(["/d", "/c", "call"]).arg(binary("tomc"));
    let mut parent = Server::spawn(&mut shell).initialized("test");
    parent.call("list_memories", json!({}));
    let _open_pipe = parent.child.stdin.take();
    parent.child.kill().unwrap();
    // Windows deletes no database that a process has open.
    wait_until("the orphan to exit", || {
        fs::remove_file(home.database()).is_ok()
    });
}
