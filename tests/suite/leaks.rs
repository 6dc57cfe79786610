//! Markers and made-up secrets go in through every door, and are looked for in every byte of the home.

use serde_json::json;

use crate::support::{Chat, Home, Http, Server, binary, long_history, model_folder};

/// In lower case and with no ending, so that the search index would hold it as it is.
const MARKER: &str = "zqxmark";
/// In halves, so that scanners pass over this file.
const SECRETS: [[&str; 3]; 6] = [
    ["Use ", "sk-", "proj-Zx81kLmQ02nVb7RtY5cWd3"],
    ["Use ", "ghp_", "A1b2C3d4E5f6G7h8I9j0K1l2M3n4O5p6Q7r8"],
    ["Use ", "AKIA", "QWERTYUIOP123456"],
    ["DB_PASSWORD=", "sword", "fish77"],
    ["密码是 ", "Hunt", "er2026"],
    ["Authorization: Bearer ", "a81Xk", "29fQzL0pp"],
];

fn history() -> String {
    let secrets: String = SECRETS
        .iter()
        .map(|parts| format!("Deploy step: {} now.\n", parts.concat()))
        .collect();
    long_history(&format!("deploy host = {MARKER}\n{secrets}"))
}

#[test]
fn with_default_settings_a_prepared_history_reaches_no_file_or_log() {
    let (home, history, task) = (Home::new(), history(), format!("deploy {MARKER}"));
    let log = || {
        std::fs::File::options()
            .create(true)
            .append(true)
            .open(home.path("log"))
            .unwrap()
    };
    let mut server = Server::spawn(home.command(binary("tomc")).stderr(log())).initialized("test");
    let http = Http::start(&home, &[], &[]);
    let cut = format!(r#"[{{"role": "user", "content": "{MARKER}"}}, {{"role": "#);
    for history in [&history, &cut] {
        let arguments = json!({"history": history, "task": task, "budget": 300});
        let replies = [
            server.result("prepare_context", arguments.clone()),
            http.api(&http.key, "prepare_context", &arguments).1,
            http.tool(
                &http.key,
                &http.open_session(&http.key),
                "prepare_context",
                &arguments,
            )
            .1,
            json!(
                String::from_utf8(
                    home.run_with_input(
                        &["prepare", "-", "--task", &task, "--json"],
                        history.as_bytes()
                    )
                    .stdout
                )
                .unwrap()
            ),
        ];
        assert!(
            replies
                .iter()
                .all(|reply| reply.to_string().contains(MARKER) == (*history != cut)),
            "{replies:?}"
        );
    }
    let chat = Chat::new(&home, "chat", "shop")
        .user(&history)
        .assistant("Done.")
        .text();
    assert!(
        String::from_utf8(
            home.run_with_input(&["handoff", "-"], chat.as_bytes())
                .stdout
        )
        .unwrap()
        .contains(MARKER)
    );
    let event =
        json!({"hook_event_name": "UserPromptSubmit", "session_id": "chat", "prompt": history});
    for event in [event.to_string(), cut] {
        home.run_with_input(&["hook", "--client", "codex"], event.as_bytes());
    }
    assert_eq!(
        home.files_holding(MARKER),
        [""; 0].map(std::path::PathBuf::from)
    );
    assert!(
        SECRETS
            .iter()
            .all(|[_, _, end]| home.files_holding(end).is_empty())
    );
}

#[test]
fn no_copy_holds_a_secret() {
    let home = Home::new();
    home.out(&["settings", "--save-mcp-results", "on"]);
    let (arguments, http) = (
        json!({"history": history(), "task": "deploy step", "budget": 400}),
        Http::start(&home, &[], &[]),
    );
    Server::start(&home, "test").call("prepare_context", arguments.clone());
    http.api(&http.key, "prepare_context", &arguments);
    let id = home.snapshot(&history(), "deploy step");
    home.out(&["contexts", "export", &id, "bundle"]);
    home.write("handoff", home.out(&["handoff", &id]));
    let chat = Chat::new(&home, "chat", "shop")
        .user(&history())
        .assistant("Done.")
        .text();
    home.write(
        "brief",
        home.run_with_input(&["handoff", "-", "--task", "deploy step"], chat.as_bytes())
            .stdout,
    );
    assert_eq!(home.data(&["status"])["contexts"], 3);
    assert!(
        ["bundle/CONTEXT.md", "handoff", "brief"]
            .iter()
            .all(|copy| home.read(copy).matches("[REDACTED]").count() >= SECRETS.len())
    );
    assert!(
        SECRETS
            .iter()
            .all(|[_, _, end]| home.files_holding(end).is_empty())
    );
}

#[test]
fn after_erasing_no_byte_holds_a_marker_though_others_were_reading() {
    let home = Home::new();
    home.out(&[
        "settings",
        "--save-mcp-results",
        "on",
        "--read-transcripts",
        "on",
    ]);
    let (mut server, http) = (Server::start(&home, MARKER), Http::start(&home, &[], &[]));
    let note = json!({"name": MARKER, "content": history(), "key": MARKER, "tags": [MARKER], "category": MARKER, "file": MARKER});
    server.call("remember_memory", note);
    http.api(
        &http.key,
        "remember_memory",
        &json!({"name": MARKER, "content": MARKER, "tomc_session_id": MARKER}),
    );
    server.call(
        "summarize_memory",
        json!({"name": MARKER, "range": "0-1", "summary": MARKER}),
    );
    server.call("recall_memory", json!({"name": MARKER, "task": MARKER}));
    home.import("imported", [MARKER]);
    home.write("notes/page.md", format!("# {MARKER}\n\n[[{MARKER}]]"));
    home.out(&["vault", "add", "notes", "--name", "vault"]);
    let transcript = Chat::new(&home, "chat", MARKER)
        .user(&format!("Fix {MARKER}."))
        .assistant("Done.")
        .save(&home);
    let event = json!({"hook_event_name": "SessionStart", "session_id": MARKER, "cwd": home.path(MARKER), "transcript_path": transcript});
    home.run_with_input(
        &["hook", "--client", "claude-code"],
        event.to_string().as_bytes(),
    );
    home.out(&["sessions"]);
    home.out(&["backup"]);

    std::thread::scope(|scope| {
        let erasing = scope.spawn(|| home.data(&["erase-all", "--yes"]));
        while !erasing.is_finished() {
            assert_eq!(
                http.api(
                    &http.key,
                    "search_memory",
                    &json!({"all": true, "query": MARKER})
                )
                .0,
                200
            );
        }
        assert_eq!(erasing.join().unwrap()["bytes_remain"], false);
    });
    let mut remaining = home.files_holding(MARKER);
    remaining.sort();
    assert_eq!(remaining, [transcript.into(), home.path("notes/page.md")]);
    assert!(
        !home
            .path(".tomc/memory.sqlite3-backups")
            .read_dir()
            .unwrap()
            .any(|_| true)
    );
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs strace")]
fn no_command_opens_a_socket_unasked() {
    let home = Home::new();
    home.write("chat.txt", history());
    home.write(
        "notes/page.md",
        "# Page\n\n![picture](https://example.com/a.png)",
    );
    home.write(
        "notes/page.html",
        r#"<link href="https://example.com/a.css"><p>Text <img src="https://example.com/a.png">"#,
    );
    let transcript = Chat::new(&home, "chat", "shop")
        .user("Fix the cart.")
        .assistant("Done.")
        .save(&home);
    let commands = format!(
        "set -e; tomc try; tomc setup --client codex --write --hooks; tomc doctor; tomc prepare chat.txt --task deploy --save
        tomc remember n first --key k; tomc remember n second; tomc recall n --task k; tomc search first --all; tomc wake n
        tomc read 0 --name n; tomc revise 0 pin --name n; tomc summarize 0-1 both --name n; tomc export n > n.json
        tomc import n.json --name m; tomc vault scan notes; tomc vault add notes; tomc review; tomc list; tomc status; tomc stats
        tomc contexts; tomc sessions; tomc handoff '{transcript}'; tomc settings; tomc restore \"$(tomc backup)\"; tomc serve keys
        tomc model install --from '{}'; tomc model embed; tomc search first --name n; tomc model remove; tomc completions bash
        tomc encrypt n; tomc decrypt n; tomc hook; tomc mcp; tomc forget-entry 0 --name n --yes; tomc forget n --yes; tomc erase-all --yes",
        model_folder("english")
    );
    let mut traced = home.command("strace");
    traced.args([
        "--follow-forks",
        "--seccomp-bpf",
        "--trace=socket,execve",
        "--output=calls",
        "sh",
        "-c",
        &commands,
    ]);
    traced
        .env(
            "PATH",
            format!(
                "{}:/usr/bin:/bin",
                binary("tomc").parent().unwrap().display()
            ),
        )
        .env("TOMC_KEY", "ab".repeat(32));
    let output = traced.output().unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let calls = home.read("calls");
    assert!(
        calls.matches("execve(").count() > 35 && !calls.contains("socket("),
        "{calls}"
    );
}
