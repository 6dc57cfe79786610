//! Finding the right session, and getting its brief to the next assistant.

use serde_json::{Value, json};

use crate::support::{Chat, Home, Server, binary, save_codex, text};

fn brief_in(home: &Home, folder: &str, arguments: &[&str]) -> String {
    let output = home
        .command(binary("tomc"))
        .current_dir(home.path(folder))
        .arg("handoff")
        .args(arguments)
        .output()
        .unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

fn titles(home: &Home) -> Vec<String> {
    let list = home.data(&["sessions"]);
    list["sessions"]
        .as_array()
        .unwrap()
        .iter()
        .filter_map(|session| Some(session["title"].as_str()?.to_owned()))
        .collect()
}

#[test]
fn each_worktree_hands_off_its_own_latest_real_session() {
    let home = Home::new();
    [
        "red/api/.git/HEAD",
        "red/api/src/main.rs",
        "red/api/trees/cart/.git",
        "blue/api/.git/HEAD",
    ]
    .iter()
    .for_each(|file| home.write(file, ""));
    save_codex(&home, "older", "red/api/src", "Speed up the search");
    Chat::new(&home, "main", "red/api")
        .user("Fix the uploads")
        .save(&home);
    Chat::new(&home, "tree", "red/api/trees/cart")
        .user("Build the cart")
        .save(&home);
    Chat::new(&home, "empty", "red/api")
        .user("<command-name>/exit</command-name>")
        .save(&home);
    Chat::new(&home, "refused", "red/api")
        .user("continue")
        .limit()
        .save(&home);
    home.write(".claude/projects/p/just-opened.jsonl", "");

    assert!(brief_in(&home, "red/api/src", &[]).contains("Fix the uploads"));
    assert!(brief_in(&home, "red/api/trees/cart", &[]).contains("Build the cart"));
    assert!(brief_in(&home, "red/api", &["codex"]).contains("Speed up the search"));
    assert!(brief_in(&home, "blue/api", &[]).contains("No earlier session was found"));
    assert!(brief_in(&home, "blue/api", &["olde"]).contains("Speed up the search"));
    assert_eq!(home.files_holding("Fix the uploads").len(), 1);
}

#[test]
fn listing_reads_a_file_once_and_a_bad_one_hides_nothing() {
    let home = Home::new();
    let path = Chat::new(&home, "a", "shop")
        .user("Fix the uploads")
        .save(&home);
    home.write(
        ".codex/sessions/rollout-bad.jsonl.zst",
        b"\x28\xb5\x2f\xfd cut short",
    );
    save_codex(&home, "b", "shop", "Build the cart");
    assert_eq!(home.data(&["status"])["sessions"], 0);
    home.out(&["settings", "--read-transcripts", "on"]);
    let mut found = titles(&home);
    found.sort();
    assert_eq!(found, ["Build the cart", "Fix the uploads"]);
    assert!(
        text(&home.data(&["sessions"])["unreadable"][0]["path"]).ends_with("rollout-bad.jsonl.zst")
    );

    // With its size and time as they were, a file that was read again would give the new words.
    let modified = std::fs::metadata(&path).unwrap().modified().unwrap();
    std::fs::write(
        &path,
        std::fs::read_to_string(&path)
            .unwrap()
            .replace("uploads", "refunds"),
    )
    .unwrap();
    std::fs::File::options()
        .write(true)
        .open(&path)
        .unwrap()
        .set_modified(modified)
        .unwrap();
    assert!(titles(&home).contains(&"Fix the uploads".to_owned()));
    home.out(&["settings", "--read-transcripts", "off"]);
    assert!(
        home.files_holding("Fix the uploads").is_empty()
            && home.files_holding("rollout-b.jsonl").is_empty()
    );
    assert!(titles(&home).contains(&"Fix the refunds".to_owned()));
    std::fs::remove_file(&path).unwrap();
    assert_eq!(titles(&home), ["Build the cart"]);
    home.out(&["erase-all", "--yes"]);
    assert_eq!(home.files_holding("Build the cart").len(), 1);
}

#[test]
fn every_clients_sessions_are_found_with_their_folders() {
    let home = Home::new();
    let shop = home.path("my_shop.v2");
    std::fs::create_dir(&shop).unwrap();
    let slug = shop
        .display()
        .to_string()
        .replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let cursor =
        json!({"role": "user", "message": {"content": "<user_query>Ask Cursor</user_query>"}});
    home.write(
        &format!(
            ".cursor/projects/{}/agent-transcripts/c/c.jsonl",
            slug.trim_start_matches('-')
        ),
        cursor.to_string(),
    );
    home.write(
        ".gemini/projects.json",
        json!({"projects": {shop.display().to_string(): "shop"}}).to_string(),
    );
    let gemini = json!({"sessionId": "g", "projectHash": "h", "messages": [{"id": "1", "type": "user", "content": "Ask Gemini"}]});
    home.write(
        ".gemini/tmp/shop/chats/session-1.json",
        format!("{gemini:#}"),
    );
    home.write(".local/share/opencode/opencode.db", "");
    let opencode =
        rusqlite::Connection::open(home.path(".local/share/opencode/opencode.db")).unwrap();
    opencode
        .execute_batch(&format!(
            r#"CREATE TABLE session AS SELECT 'o' AS id, '{}' AS directory, 'Ask OpenCode' AS title;
        CREATE TABLE message AS SELECT 'm' AS id, 'o' AS session_id, 1 AS time_created, '{{"role":"user"}}' AS data;
        CREATE TABLE part AS SELECT 'p' AS id, 'm' AS message_id, '{{"type":"text","text":"Fix the cart"}}' AS data"#,
            shop.display()
        ))
        .unwrap();

    let list = home.data(&["sessions"]);
    let line = |session: &Value| {
        format!(
            "{} {} {}",
            text(&session["host"]),
            text(&session["project"]),
            text(&session["title"])
        )
    };
    let mut lines: Vec<String> = list["sessions"]
        .as_array()
        .unwrap()
        .iter()
        .map(line)
        .collect();
    lines.sort();
    assert_eq!(
        lines,
        [
            "cursor my_shop.v2 Ask Cursor",
            "gemini my_shop.v2 Ask Gemini",
            "opencode my_shop.v2 Ask OpenCode"
        ]
    );
    assert!(brief_in(&home, "my_shop.v2", &["opencode"]).contains("Fix the cart"));
}

#[test]
fn a_new_chat_gets_the_previous_session_only_with_the_switch_on() {
    let home = Home::new();
    Chat::new(&home, "elsewhere", "blog")
        .user("Write the post")
        .save(&home);
    save_codex(&home, "before", "shop", "Fix the uploads");
    std::fs::create_dir_all(home.path("shop")).unwrap();
    let mut claude = Server::spawn(home.command(binary("tomc")).current_dir(home.path("shop")))
        .initialized("claude-code");
    assert!(
        claude
            .refusal("make_handoff", json!({"session": "latest"}))
            .contains("--read-transcripts on")
    );
    assert!(
        claude
            .refusal("make_handoff", json!({}))
            .contains("session = \"latest\"")
    );

    home.out(&["settings", "--read-transcripts", "on"]);
    let own = Chat::new(&home, "own", "shop")
        .user("Continue what Codex was doing")
        .save(&home);
    for session in ["latest", "Codex", "before"] {
        let reply = claude.call(
            "make_handoff",
            json!({"session": session, "task": "uploads"}),
        );
        assert!(
            text(&reply["prompt"]).contains("Fix the uploads")
                && reply["session"]["id"] == "before",
            "{reply}"
        );
    }
    assert!(
        claude
            .refusal("make_handoff", json!({"session": own}))
            .contains("no session with that id")
    );

    let call = json!({"name": "make_handoff", "arguments": {"session": "latest"}, "_meta": {"threadId": "before"}});
    let reply = Server::start(&home, "codex").request("tools/call", call);
    assert_eq!(reply["result"]["structuredContent"]["session"]["id"], "own");

    home.out(&["sessions", "pause", "before"]);
    assert!(
        claude
            .refusal("make_handoff", json!({"session": "latest"}))
            .contains("paused")
    );
    home.out(&["settings", "--enabled", "off"]);
    assert_eq!(home.run(&["handoff", "own"]).status.code(), Some(3));
}

#[cfg(unix)]
#[test]
fn a_long_brief_reaches_each_assistant_through_a_private_file_that_goes_afterwards() {
    let home = Home::new();
    let request: String = (0..4400)
        .map(|n| format!("Rename \"item {n}\" to 'thing {n}'; $(touch pwned) `x`.\n"))
        .collect();
    let path = Chat::new(&home, "c", "my shop").user(&request).save(&home);
    let arguments = ["handoff", &path, "--budget", "200000"];
    let brief = home.out(&arguments);
    assert!(brief.len() > 200_000, "{}", brief.len());
    home.fails(
        &["handoff", &path, "--to", "gemini"],
        "cannot_start",
        "Gemini CLI is not installed",
    );
    home.fails(
        &["handoff", &path, "--to", "notepad"],
        "invalid_argument",
        "cannot start",
    );

    for (client, program) in [
        ("claude-code", "claude"),
        ("codex", "codex"),
        ("gemini", "gemini"),
        ("opencode", "opencode"),
    ] {
        home.install_assistant(program);
        home.out(&[&arguments[..], &["--to", client]].concat());
        let started = home.read("my shop/started");
        assert!(
            started.len() < 600
                && started.contains("/brief.md and continue")
                && started.ends_with("700\n600\n"),
            "{started}"
        );
        assert_eq!(home.read("my shop/received"), brief);
        assert_eq!(home.path(".tomc/handoffs").read_dir().unwrap().count(), 0);
    }

    home.write(".tomc/handoffs/tomc-handoff-old/brief.md", "");
    home.write(".tomc/handoffs/tomc-handoff-new/brief.md", "");
    let long_ago = std::time::SystemTime::now() - std::time::Duration::from_secs(4000);
    std::fs::File::open(home.path(".tomc/handoffs/tomc-handoff-old"))
        .unwrap()
        .set_modified(long_ago)
        .unwrap();
    home.out(&["status"]);
    assert_eq!(home.path(".tomc/handoffs").read_dir().unwrap().count(), 1);
    home.out(&["erase-all", "--yes"]);
    assert_eq!(home.path(".tomc/handoffs").read_dir().unwrap().count(), 0);
}

#[test]
fn a_snapshots_handoff_takes_a_task_and_a_budget() {
    let home = Home::new();
    let id = home.snapshot(
        &crate::support::long_history("port = 7002"),
        "Check the port",
    );
    let prompt = home.out(&[
        "handoff",
        &id,
        "--task",
        "Open the firewall",
        "--budget",
        "300",
    ]);
    assert!(tomc_engine::count_tokens(&prompt) <= 300, "{prompt}");
    assert!(
        ["Open the firewall", "port = 7002", "its end is missing"]
            .iter()
            .all(|words| prompt.contains(words)),
        "{prompt}"
    );
}
