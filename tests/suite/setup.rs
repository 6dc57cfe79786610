//! Connecting and disconnecting clients, and the doctor.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::{Value, json};

use crate::support::{Home, Server, binary, text, wait_until};

const FILES: [(&str, &str); 22] = [
    ("claude-code", ".claude.json"),
    ("codex", ".codex/config.toml"),
    ("gemini", ".gemini/settings.json"),
    ("opencode", ".config/opencode/opencode.json"),
    ("cursor", ".cursor/mcp.json"),
    (
        "claude-desktop",
        ".config/Claude/claude_desktop_config.json",
    ),
    ("vscode", ".config/Code/User/mcp.json"),
    ("trae", ".config/Trae/User/mcp.json"),
    ("workbuddy", ".workbuddy/mcp.json"),
    ("windsurf", ".config/devin/mcp_config.json"),
    ("cline", ".cline/data/settings/cline_mcp_settings.json"),
    ("continue", ".continue/config.yaml"),
    ("zed", ".config/zed/settings.json"),
    ("goose", ".config/goose/config.yaml"),
    ("copilot", ".copilot/mcp-config.json"),
    ("amp", ".config/amp/settings.json"),
    (
        "roo",
        ".config/Code/User/globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json",
    ),
    ("kilo", ".config/kilo/kilo.jsonc"),
    ("qwen", ".qwen/settings.json"),
    ("kimi", ".kimi-code/mcp.json"),
    ("codebuddy", ".codebuddy/.mcp.json"),
    ("droid", ".factory/mcp.json"),
];

fn program() -> String {
    binary("tomc").display().to_string()
}

fn connect(home: &Home, client: &str) -> Value {
    home.data(&["setup", "--client", client, "--write", "--hooks"])
}

fn state(home: &Home, client: &str) -> Value {
    let report: Value = serde_json::from_slice(&home.run(&["doctor", "--json"]).stdout).unwrap();
    report["data"]["clients"]
        .as_array()
        .unwrap()
        .iter()
        .find(|state| state["host"] == client)
        .unwrap()
        .clone()
}

fn problems(home: &Home, client: &str) -> Vec<String> {
    state(home, client)["problems"]
        .as_array()
        .unwrap()
        .iter()
        .map(|problem| text(&problem["kind"]).to_owned())
        .collect()
}

#[test]
fn every_client_is_shown_written_once_and_removed_without_a_trace() {
    let home = Home::new();
    for (client, file) in FILES {
        assert!(
            home.out(&["setup", "--client", client, "--hooks"])
                .contains(&program())
                && !home.path(file).exists()
        );
        connect(&home, client);
        assert!(home.read(file).contains(&program()), "{client}");
        assert_eq!(connect(&home, client)["changes"], json!([]));
        assert_eq!(
            (&state(&home, client)["configured"], problems(&home, client)),
            (&json!(true), vec![]),
            "{client}"
        );
    }
    let entry = |file: &str, root: &str| {
        serde_json::from_str::<Value>(&home.read(file)).unwrap()[root]["tomc"].take()
    };
    assert_eq!(
        entry(FILES[3].1, "mcp"),
        json!({"type": "local", "command": [program(), "mcp"]})
    );
    assert_eq!(
        entry(FILES[6].1, "servers"),
        json!({"type": "stdio", "command": program(), "args": ["mcp"]})
    );
    assert_eq!(
        entry(FILES[12].1, "context_servers"),
        json!({"command": program(), "args": ["mcp"]})
    );
    assert_eq!(
        entry(FILES[14].1, "mcpServers"),
        json!({"type": "local", "tools": ["*"], "command": program(), "args": ["mcp"]})
    );
    assert_eq!(entry(FILES[15].1, "amp.mcpServers")["command"], program());
    let goose = home.read(FILES[13].1);
    for field in [
        "name: tomc",
        "type: stdio",
        "enabled: true",
        "cmd: /",
        "timeout: 300",
    ] {
        assert!(goose.contains(field), "{goose}");
    }

    home.out(&["remember", "n", "Quokkamarker"]);
    home.out(&["setup", "--remove", "--write"]);
    assert_eq!(
        home.files_holding(program()),
        [""; 0].map(std::path::PathBuf::from)
    );
    assert!(
        FILES.iter().all(|(_, file)| !home.path(file).exists())
            && home.out(&["list"]).contains("1 entry")
    );
    assert!(
        home.out(&["setup", "--client", "aider"])
            .contains("/run tomc handoff")
    );
    assert!(
        home.out(&["setup", "--client", "trae-cli"])
            .contains("no MCP settings of TRAE CLI")
    );
    home.fails(
        &["setup", "--client", "notepad"],
        "invalid_argument",
        "no client",
    );
}

/// Settings as people keep them. Each has the word "mine" in a comment or a value on every line that matters.
const KEPT: [(&str, &str, &str); 11] = [
    (
        "goose",
        FILES[13].1,
        "# mine\nextensions:\n  # mine\n  other:\n    cmd: mine # mine\n    args:\n    - mine\nGOOSE_MODEL: mine\n",
    ),
    (
        "goose",
        FILES[13].1,
        "GOOSE_MODEL: mine\nextensions:\n    other:\n        cmd: mine",
    ),
    (
        "zed",
        FILES[12].1,
        "// mine\n{\n\t\"theme\": \"mine\", // mine\n\t\"context_servers\": {\n\t\t/* mine */ \"other\": {\"command\": \"mine\"},\n\t},\n}",
    ),
    (
        "gemini",
        FILES[2].1,
        "\u{feff}{\r\n  \"mcpServers\": {},\r\n  \"hooks\": {\"SessionStart\": [{\"hooks\": [{\"command\": \"mine\"}]}]}\r\n}\r\n",
    ),
    (
        "claude-code",
        FILES[0].1,
        r#"{"z":1.50,"a":"mine \u00e9","big":12345678901234567890123}"#,
    ),
    ("cursor", FILES[4].1, ""),
    (
        "codex",
        FILES[1].1,
        "# mine\r\nmodel = 'mine'\r\n\r\n[mcp_servers.other] # mine\r\ncommand = \"mine\"\r\n\r\n[tui]\r\nx = 1979-05-27 # mine",
    ),
    (
        "codex",
        FILES[1].1,
        "mcp_servers = { other = { command = \"mine\" } } # mine\n",
    ),
    (
        "continue",
        FILES[11].1,
        "# mine\nname: mine\nmcpServers:\n    - name: other # mine\n      command: mine\n\nrules:\n- mine\n",
    ),
    (
        "continue",
        FILES[11].1,
        "name: mine\nmcpServers:\n- name: other\n  command: mine",
    ),
    (
        "continue",
        FILES[11].1,
        "name: mine # mine\nmcpServers: []\nmodels: [] # mine\n",
    ),
];

#[test]
fn everything_else_in_a_file_survives_setup_and_removal() {
    for (client, file, before) in KEPT {
        let home = Home::new();
        home.write(file, before);
        connect(&home, client);
        let after = home.read(file);
        assert_eq!(
            (after.matches("mine").count(), problems(&home, client)),
            (before.matches("mine").count(), vec![]),
            "{after}"
        );
        assert!(
            !before.contains('\r') || after.matches('\n').count() == after.matches("\r\n").count(),
            "{after:?}"
        );
        home.out(&["setup", "--client", client, "--remove", "--write"]);
        assert_eq!(home.read(file), before);

        // Once the user has edited it, there is no earlier text to go back to.
        connect(&home, client);
        home.write(file, home.read(file).replace("mine", "ours"));
        home.out(&["setup", "--client", client, "--remove", "--write"]);
        let left = home.read(file);
        assert!(
            !left.contains("tomc")
                && left.matches("ours").count() == before.matches("mine").count(),
            "{left}"
        );
        assert_eq!(problems(&home, client), [""; 0]);
    }
}

#[test]
fn gooses_own_layout_of_our_entry_is_brought_up_to_date() {
    let home = Home::new();
    home.write(
        FILES[13].1,
        "extensions:\n  tomc:\n    cmd: /old/tomc\n    args:\n    - mcp\n    timeout: 45\n  other: # mine\n    cmd: x\n",
    );
    assert_eq!(problems(&home, "goose"), ["missing_program"]);
    connect(&home, "goose");
    assert_eq!(problems(&home, "goose"), [""; 0]);
    let after = home.read(FILES[13].1);
    assert!(
        after.contains(": 45") && after.contains("# mine"),
        "{after}"
    );
}

#[test]
fn setup_changes_no_value_or_comment_of_the_users_in_yaml() {
    let goose = "extensions:\n  tomc:\n    # Mine\n    cmd: /old/tomc # moved\n    args:\n    - mcp\n    \
        envs: {FLAG: on, PIN: 0123}\n    description: 1.10\nCOUNTRY: NO\n";
    let continue_dev = "name: a\nmcpServers:\n  - name: tomc # mine\n    command: /old/tomc\n    \
        env:\n      PIN: 0123 # the door\nversion: 1.10\n";
    for (client, file, before) in [
        ("goose", FILES[13].1, goose),
        ("continue", FILES[11].1, continue_dev),
    ] {
        let home = Home::new();
        home.write(file, before);
        connect(&home, client);
        let after = home.read(file);
        let expected = before.replace("/old/tomc", &format!("\"{}\"", program()));
        for line in expected.lines() {
            assert!(after.lines().any(|kept| kept == line), "{line}\n{after}");
        }
        assert_eq!(problems(&home, client), [""; 0]);
    }

    for before in ["extensions: # mine\nA: b\n", "extensions: {} # mine\n"] {
        let home = Home::new();
        home.write(FILES[13].1, before);
        connect(&home, "goose");
        let after = home.read(FILES[13].1);
        assert!(
            after.contains("# mine") && after.contains(&program()),
            "{after}"
        );
    }
}

#[test]
fn codebuddy_is_set_up_in_the_one_file_that_it_reads() {
    let home = Home::new();
    home.write(".codebuddy.json", "{}");
    connect(&home, "codebuddy");
    assert!(home.read(".codebuddy.json").contains(&program()));
    assert!(!home.path(".codebuddy/.mcp.json").exists());
}

#[test]
fn an_entry_of_ours_keeps_the_users_own_options() {
    let home = Home::new();
    let others = "# Servers\n[mcp_servers]\nother = { command = \"x\" }\n";
    home.write(FILES[1].1, format!("{others}tomc = {{ command = \"/old/tomc\", args = [\"--mcp\", \"--tools\", \"core\"], tool_timeout_sec = 90 }} # slow disk\n"));
    assert_eq!(problems(&home, "codex"), ["missing_program"]);
    let before = home.read(FILES[1].1);
    connect(&home, "codex");
    assert_eq!(
        home.read(FILES[1].1),
        before.replace("/old/tomc", &program())
    );
    home.out(&["setup", "--remove", "--write"]);
    assert_eq!(home.read(FILES[1].1), others);
}

#[test]
fn a_link_and_its_mode_stay_and_the_backup_is_private() {
    let home = Home::new();
    let before =
        json!({"mcpServers": {"other": {"env": {"API_KEY": "9f2c41d0b7e85a63"}}}}).to_string();
    home.write("dotfiles/mcp.json", &before);
    fs::set_permissions(
        home.path("dotfiles/mcp.json"),
        PermissionsExt::from_mode(0o664),
    )
    .unwrap();
    symlink("dotfiles/mcp.json", home.path("named.json")).unwrap();
    let reply = home.data(&[
        "setup",
        "--client",
        "workbuddy",
        "--config",
        "named.json",
        "--write",
    ]);
    let backup = text(&reply["changes"][0]["backup"]);
    let mode = |path: &str| home.path(path).metadata().unwrap().permissions().mode() & 0o777;
    assert!(
        backup.contains("named.json.tomc-backup-20")
            && home.read(backup) == before
            && !reply.to_string().contains("9f2c41d0")
    );
    assert!(
        home.path("named.json").is_symlink() && home.read("dotfiles/mcp.json").contains(&program())
    );
    assert_eq!([mode("dotfiles/mcp.json"), mode(backup)], [0o664, 0o600]);
}

#[test]
fn a_file_that_cannot_be_edited_safely_is_left_byte_for_byte() {
    let cases: [(usize, &[u8], &str); 7] = [
        (
            4,
            b"{\n\"mcpServers\": {\"a\": {",
            "not valid JSON, at line 2",
        ),
        (4, b"{\"mcpServers\": []}", "wrong kind at mcpServers"),
        (4, b"[]", "wrong kind"),
        (
            4,
            b"{\"mcpServers\": {}, \"mcpServers\": {\"a\": {}}}",
            "without changing something else",
        ),
        (4, b"{\"a\": \"caf\xe9\"}", "not UTF-8"),
        (1, b"a = 1\n[mcp_servers\n", "not valid TOML, at line 2"),
        (11, b"a: [1\nb: 2\n", "not valid YAML"),
    ];
    for (row, content, cause) in cases {
        let (home, (client, file)) = (Home::new(), FILES[row]);
        home.write(file, content);
        home.fails(
            &["setup", "--client", client, "--write", "--hooks"],
            "invalid_settings",
            cause,
        );
        assert_eq!(fs::read(home.path(file)).unwrap(), content);
        assert_eq!(
            home.path(file)
                .parent()
                .unwrap()
                .read_dir()
                .unwrap()
                .count(),
            1
        );
    }
    let home = Home::new();
    home.write(FILES[4].1, "{");
    home.write(FILES[1].1, "");
    home.fails(
        &["setup", "--client", "all", "--write"],
        "invalid_settings",
        "mcp.json",
    );
    assert_eq!(home.read(FILES[1].1), "");
    assert_eq!(problems(&home, "cursor"), ["unreadable_settings"]);
}

#[test]
fn all_clients_are_set_up_together_or_not_at_all() {
    let home = Home::new();
    let (codex, cursor, workbuddy) = (FILES[1].1, FILES[4].1, ".workbuddy/mcp.json");
    home.write(codex, "");
    home.write(cursor, "{}");
    fs::create_dir(home.path(".workbuddy")).unwrap();
    let set_mode = |mode| {
        let permissions = std::os::unix::fs::PermissionsExt::from_mode(mode);
        fs::set_permissions(home.path(cursor), permissions).unwrap();
    };
    let set_up_all = ["setup", "--client", "all", "--write"];
    set_mode(0o400);
    home.fails(&set_up_all, "file_unusable", "read-only");
    assert_eq!(home.read(codex), "");
    assert_eq!(home.path(".codex").read_dir().unwrap().count(), 1);

    set_mode(0o600);
    symlink(home.path(cursor), home.path(workbuddy)).unwrap();
    home.fails(&set_up_all, "invalid_argument", "linked");
    assert_eq!(home.read(codex), "");

    fs::remove_file(home.path(workbuddy)).unwrap();
    home.out(&set_up_all);
    assert!(
        [codex, cursor, workbuddy]
            .iter()
            .all(|file| home.read(file).contains("tomc"))
    );
}

#[test]
fn a_stable_link_outlives_an_upgrade_and_odd_paths_reach_the_server_and_the_hooks() {
    let home = Home::new();
    let (stable, database) = (
        home.path("测试 User's (2)/current/tomc"),
        home.path("my $data/m.db"),
    );
    let release = |version: &str| {
        home.write(&format!("测试 User's (2)/{version}/tomc"), "");
        fs::copy(
            binary("tomc"),
            home.path(&format!("测试 User's (2)/{version}/tomc")),
        )
        .unwrap();
        _ = fs::remove_file(stable.parent().unwrap());
        symlink(version, stable.parent().unwrap()).unwrap();
    };
    release("1.0");
    for client in ["claude-code", "trae"] {
        // A new file cannot be run while another test's child still has it open.
        let set_up = || {
            home.command(&stable)
                .env("TOMC_MEMORY_PATH", &database)
                .args(["setup", "--client", client, "--write", "--hooks"])
                .output()
        };
        wait_until("setup", || {
            set_up().is_ok_and(|output| output.status.success())
        });
    }
    release("1.1");
    fs::remove_dir_all(home.path("测试 User's (2)/1.0")).unwrap();

    let read = |file: &str| serde_json::from_str::<Value>(&home.read(file)).unwrap();
    let trae = &read(FILES[7].1)["mcpServers"]["tomc"];
    assert_eq!(
        trae,
        &json!({"command": "/usr/bin/env", "args": [stable, "mcp"], "env": {"TOMC_MEMORY_PATH": database}})
    );
    home.write(
        "event",
        json!({"hook_event_name": "SessionStart", "session_id": "abc"}).to_string(),
    );
    let hook =
        text(&read(".claude/settings.json")["hooks"]["SessionStart"][0]["hooks"][0]["command"])
            .to_owned();
    wait_until("the hook", || {
        let output = home
            .command("sh")
            .args(["-c", &hook])
            .stdin(fs::File::open(home.path("event")).unwrap())
            .output()
            .unwrap();
        String::from_utf8_lossy(&output.stdout).contains("abc")
    });
    assert!(database.exists() && !home.database().exists());

    fs::remove_dir_all(home.path("测试 User's (2)")).unwrap();
    assert_eq!(problems(&home, "claude-code"), ["missing_program"; 2]);
    let report = home.run(&["doctor"]);
    assert!(
        !report.status.success()
            && String::from_utf8_lossy(&report.stdout)
                .contains("tomc setup --client claude-code --write")
    );
    home.out(&["setup", "--client", "claude-code", "--write"]);
    assert_eq!(problems(&home, "claude-code"), ["other_database"]);
}

#[test]
fn the_doctor_tells_configured_from_connected_and_finds_a_second_registration() {
    let home = Home::new();
    let report = home.data(&["doctor"]);
    assert!(
        report["healthy"] == true
            && text(&report["checks"][2]["message"]).contains("recalls a note"),
        "{report}"
    );
    assert_eq!(home.data(&["status"])["notebooks"], 0);
    connect(&home, "claude-code");
    assert_eq!(state(&home, "claude-code")["last_connected"], Value::Null);
    let _server = Server::start(&home, "claude-code");
    wait_until("the connection", || {
        state(&home, "claude-code")["last_connected"].is_string()
    });

    home.write(
        ".mcp.json",
        json!({"mcpServers": {"memory": {"command": program(), "args": ["mcp"]}}}).to_string(),
    );
    assert_eq!(problems(&home, "claude-code"), ["twice"]);
    fs::remove_file(home.path(".mcp.json")).unwrap();
    home.write(
        ".claude/settings.json",
        json!({"enabledPlugins": {"tomc@tomc": true}}).to_string(),
    );
    assert_eq!(problems(&home, "claude-code"), ["twice"]);
    home.write(".tomc/memory.sqlite3", "damaged ".repeat(100));
    assert!(
        String::from_utf8_lossy(&home.run(&["doctor"]).stdout)
            .contains("FAILED   The database is damaged")
    );
}
