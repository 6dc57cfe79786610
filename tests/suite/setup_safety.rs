//! Setup makes all of a change or none, shows nothing of the user's, and keeps the Python TOMC's database.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::{Home, binary, files_under, text};

const SERVERS: &str = ".cursor/mcp.json";
const HOOKS: &str = ".cursor/hooks.json";
const DESKTOP: &str = if cfg!(windows) {
    "AppData/Roaming/Claude/claude_desktop_config.json"
} else if cfg!(target_os = "macos") {
    "Library/Application Support/Claude/claude_desktop_config.json"
} else {
    ".config/Claude/claude_desktop_config.json"
};

fn cursor_files(home: &Home) -> Vec<(PathBuf, Vec<u8>)> {
    let mut files = files_under(&home.path(".cursor"));
    files.sort();
    files
        .into_iter()
        .map(|file| (file.clone(), fs::read(file).unwrap()))
        .collect()
}

fn set_read_only(home: &Home, file: &str, is_read_only: bool) {
    let mut permissions = home.path(file).metadata().unwrap().permissions();
    permissions.set_readonly(is_read_only);
    fs::set_permissions(home.path(file), permissions).unwrap();
}

#[test]
fn one_read_only_file_leaves_all_of_a_clients_files_as_they_were() {
    for read_only in [SERVERS, HOOKS] {
        let home = Home::new();
        home.write(SERVERS, r#"{"mcpServers": {"other": {"command": "x"}}}"#);
        home.write(HOOKS, r#"{"version": 1, "hooks": {}}"#);
        for change in ["--hooks", "--remove"] {
            let arguments = ["setup", "--client", "cursor", "--write", change];
            let before = cursor_files(&home);
            set_read_only(&home, read_only, true);
            home.fails(&arguments, "file_unusable", "read-only");
            assert_eq!(cursor_files(&home), before, "{change}");

            set_read_only(&home, read_only, false);
            assert_eq!(
                home.data(&arguments)["changes"].as_array().unwrap().len(),
                2
            );
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_hooks_file_that_cannot_be_made_leaves_no_server_entry() {
    let home = Home::new();
    fs::create_dir_all(home.path(".cursor")).unwrap();
    std::os::unix::fs::symlink("/proc/no-such-folder/hooks.json", home.path(HOOKS)).unwrap();
    assert!(
        !home
            .run(&["setup", "--client", "cursor", "--write", "--hooks"])
            .status
            .success()
    );
    assert_eq!(cursor_files(&home), []);
}

#[test]
fn the_diff_shows_nothing_of_the_users() {
    let cases = [
        (
            "cursor",
            SERVERS,
            r#"{"mcpServers":{"other":{"args":["--key","walrus"],"env":{"A":"walrus"}}}}"#,
        ),
        (
            "cursor",
            SERVERS,
            "{\"mcpServers\": {\n\"other\": {\"url\": \"https://a.example/walrus\"} // walrus\n}}",
        ),
        (
            "cursor",
            SERVERS,
            r#"{"mcpServers":{"tomc":{"command":"/old/tomc","args":["mcp"],"env":{"A":"walrus"}}}}"#,
        ),
        (
            "cursor",
            SERVERS,
            r#"{"mcpServers":{"tomc":{"url":"https://walrus.example","headers":{"X":"walrus"}}}}"#,
        ),
        (
            "cursor",
            HOOKS,
            r#"{"version":1,"hooks":{"sessionStart":[{"command":"notify walrus"}]}}"#,
        ),
        (
            "cursor",
            HOOKS,
            r#"{"version":1,"hooks":{"sessionStart":[{"command":"A=walrus /old/tomc hook"}]}}"#,
        ),
        (
            "gemini",
            ".gemini/settings.json",
            r#"{"hooks":{"BeforeAgent":[{"hooks":[{"command":"walrus"}]}]}}"#,
        ),
        (
            "codex",
            ".codex/config.toml",
            "[mcp_servers.other]\nenv = { MAPS = \"walrus\" } # walrus",
        ),
        (
            "codex",
            ".codex/config.toml",
            "mcp_servers = { other = { command = \"walrus\" } }\n",
        ),
        (
            "continue",
            ".continue/config.yaml",
            "name: a\nmcpServers:\n- name: other\n  env:\n    A: walrus",
        ),
        (
            "continue",
            ".continue/config.yaml",
            "name: a\nmcpServers:\n  - name: tomc\n    command: python\n    args:\n      - -m\n      - tomc\n  - name: walrus\n",
        ),
        (
            "continue",
            ".continue/config.yaml",
            "name: a\nmcpServers:\n- name: other\n- name: tomc\n  env:\n    A: walrus\nrules: []\n",
        ),
        (
            "continue",
            ".continue/config.yaml",
            "name: a\nmodels:\n- apiKey: walrus\n",
        ),
    ];
    // Each format escapes the backslashes of a path in its own way.
    let program = binary("tomc").display().to_string().replace('\\', "");
    for (client, file, settings) in cases {
        let home = Home::new();
        home.write(file, settings);
        for options in [
            &["--hooks"][..],
            &["--hooks", "--write", "--json"],
            &["--remove"],
            &["--remove", "--write"],
        ] {
            let output = home.run(&[&["setup", "--client", client], options].concat());
            let shown = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
            assert!(
                shown.replace('\\', "").contains(&program) && !shown.contains("walrus"),
                "{settings}\n{options:?}\n{shown}"
            );
        }
    }
}

#[test]
fn the_database_of_the_python_tomc_stays_in_use() {
    let home = Home::new();
    let store = home.path("my notes/memory.sqlite3").display().to_string();
    let entries = [
        json!({"command": "python", "args": ["-m", "tomc", "mcp", "--store", store]}),
        json!({"command": "uv", "args": ["run", "python", "-m", "tomc", "mcp", format!("--store={store}")]}),
        json!({"command": "/venv/bin/tomc", "args": ["mcp", "--store", "~/my notes/memory.sqlite3"]}),
        json!({"command": "python", "args": ["-m", "tomc", "mcp", "--store", "memory.sqlite3"], "cwd": home.path("my notes")}),
    ];
    for entry in entries {
        home.write(SERVERS, json!({"mcpServers": {"tomc": entry}}).to_string());
        home.write(HOOKS, "{}");
        let arguments = ["setup", "--client", "cursor", "--write", "--hooks"];
        assert!(text(&home.data(&arguments)["summary"]).contains(&store));
        let written =
            &serde_json::from_str::<Value>(&home.read(SERVERS)).unwrap()["mcpServers"]["tomc"];
        assert_eq!(
            (&written["command"], &written["args"]),
            (&json!(binary("tomc")), &json!(["mcp", "--store", store]))
        );
        assert!(home.read(HOOKS).contains(&store.replace('\\', "\\\\")));
        assert_eq!(home.data(&arguments)["changes"], json!([]));
    }
}

#[test]
fn the_database_that_a_hook_names_stays_in_use() {
    let home = Home::new();
    let command = "tomc hook --client cursor --store ~/work.sqlite3";
    let hooks = json!({"version": 1, "hooks": {"sessionStart": [{"command": command}]}});
    home.write(HOOKS, hooks.to_string());
    let arguments = ["setup", "--client", "cursor", "--write"];
    home.out(&arguments);
    for file in [SERVERS, HOOKS] {
        let written = home.read(file);
        assert!(written.contains("work.sqlite3"), "{written}");
    }
    assert_eq!(home.data(&arguments)["changes"], json!([]));
}

#[test]
fn claude_means_claude_desktop_unless_only_claude_code_fits() {
    let cases: [(&[&str], &[&str], &str); 5] = [
        (&[], &[], "claude-desktop"),
        (&[DESKTOP], &[], "claude-desktop"),
        (&[DESKTOP, ".claude.json"], &[], "claude-desktop"),
        (&[DESKTOP, ".claude.json"], &["--hooks"], "claude-code"),
        (&[".claude.json"], &[], "claude-code"),
    ];
    for (files, options, meant) in cases {
        let home = Home::new();
        for file in files {
            home.write(file, "{}");
        }
        // An installed `claude` on the PATH would count as Claude Code.
        let reply = home.json_in(
            "",
            &[("PATH", "")],
            &[&["setup", "--client", "claude", "--write"], options].concat(),
        );
        assert_eq!(
            reply["data"]["changes"][0]["host"], meant,
            "{files:?} {options:?}"
        );
    }
}
