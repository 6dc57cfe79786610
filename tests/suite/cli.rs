//! The command line's everyday jobs.

use serde_json::{Value, json};
use tomc_engine::count_tokens;

use crate::support::{Home, binary, long_history, text};

#[test]
fn the_version_comes_as_json_on_either_side_of_that_option() {
    let home = Home::new();
    let version = env!("CARGO_PKG_VERSION");
    assert_eq!(home.out(&["--version"]), format!("tomc {version}\n"));
    assert_eq!(home.data(&["--version"])["version"], version);
    assert_eq!(
        home.json_in("", &[], &["--version"])["data"]["version"],
        version
    );
}

#[test]
fn try_computes_its_card_in_both_languages_and_saves_nothing() {
    let home = Home::new();
    for (language, latest) in [
        ("en", ["May 18", "7002", "Postgres", "FastAPI"]),
        ("zh", ["5月18日", "7002", "Postgres", "FastAPI"]),
    ] {
        let card = home.data(&["try", "--language", language]);
        assert_eq!(
            card["values"]
                .as_array()
                .unwrap()
                .iter()
                .map(|value| text(&value["value"]))
                .collect::<Vec<_>>(),
            latest
        );
        assert_eq!(
            card["context_reduction"]["output_tokens"],
            count_tokens(text(&card["memory"]))
        );
        assert!(!text(&card["memory"]).contains("[STATE?]"));
    }
    assert!(
        home.out(&["try"])
            .contains("framework = FastAPI  (was Flask)")
    );
    assert!(!home.path(".tomc").exists());
}

#[test]
fn prepare_puts_only_the_result_on_stdout_within_both_limits() {
    let home = Home::new();
    home.write("chat.txt", long_history("port = 7001\nport = 7002"));
    let output = home.run(&[
        "prepare",
        "chat.txt",
        "--task",
        "port ticket",
        "--budget",
        "90",
    ]);
    let result = String::from_utf8(output.stdout).unwrap();
    assert!(
        result.starts_with("[STATE] port = 7002 (u1)\n") && count_tokens(&result) <= 90,
        "{result}"
    );
    assert!(
        String::from_utf8(output.stderr)
            .unwrap()
            .contains("lines left out")
    );
    assert!(
        home.out(&[
            "prepare",
            "chat.txt",
            "--task",
            "port ticket",
            "--max-chars",
            "300"
        ])
        .chars()
        .count()
            <= 300
    );
}

#[test]
fn a_history_that_fits_is_unchanged_and_counts_no_reduction() {
    let home = Home::new();
    let history = "one = 1\n\n  two = 2\nthree = 3\n";
    assert_eq!(
        home.run_with_input(&["prepare", "-", "--task", "two"], history.as_bytes())
            .stdout,
        history.as_bytes()
    );
    let stats = home.data(&["stats", "--period", "today"]);
    assert_eq!(
        (&stats["preparations"], &stats["reduced_tokens"]),
        (&json!(1), &json!(0))
    );
    assert_eq!(home.data(&["status"])["last_preparation"]["method"], "raw");
}

#[test]
fn files_as_people_save_them_give_the_same_result() {
    let home = Home::new();
    let clean = long_history("端口 = 7001\n端口 = 7002");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{clean}")
            .encode_utf16()
            .flat_map(bytes)
            .collect::<Vec<u8>>()
    };
    let saved = [
        format!("\u{feff}{clean}").into(),
        clean.replace('\n', "\r\n").into(),
        clean.replace('\n', "\n\n").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    let prepare = |bytes: &[u8]| {
        home.write("我的 chat (2).txt", bytes);
        home.out(&[
            "prepare",
            "我的 chat (2).txt",
            "--task",
            "端口",
            "--budget",
            "100",
        ])
    };
    let expected = prepare(clean.as_bytes());
    assert!(expected.starts_with("[STATE] 端口 = 7002 (u1)"));
    saved
        .iter()
        .for_each(|bytes| assert_eq!(prepare(bytes), expected));
}

#[test]
fn the_messages_format_keeps_system_messages_within_the_budget() {
    let home = Home::new();
    let chat = json!([{"role": "system", "content": "Answer in verse."}, {"role": "user", "content": long_history("port = 7002")}]);
    home.write("chat.json", chat.to_string());
    let sent: Value = serde_json::from_str(&home.out(&[
        "prepare",
        "chat.json",
        "--task",
        "port ticket",
        "--budget",
        "80",
        "--format",
        "messages",
    ]))
    .unwrap();
    assert_eq!((&sent[0], &sent[1]["role"]), (&chat[0], &json!("user")));
    let memory = text(&sent[1]["content"]);
    assert!(memory.starts_with("[STATE] port = 7002 (u1)") && !memory.contains("verse"));
    assert!(count_tokens(memory) + count_tokens("Answer in verse.") <= 80);
}

#[test]
fn notebooks_match_in_any_case_and_store_a_retry_once() {
    let home = Home::new();
    home.write("chat.jsonl", "{\"role\":\"user\",\"name\":\"Ana\",\"time\":\"2025-03-01\",\"content\":\"Hello\"}\n{\"role\":\"assistant\",\"content\":\"Hi\"}");
    assert_eq!(
        home.data(&["remember", "Équipe", "--file", "chat.jsonl"])["added_entries"],
        2
    );
    let statuses = ["- port = 1", "- port = 1", "- port = 2", "- port = 1"]
        .map(|note| home.data(&["remember", "éQUIPE", note])["status"].take());
    assert_eq!(statuses, ["saved", "already_saved", "saved", "saved"]);
    let listed = home.data(&["list"]);
    assert_eq!(
        (
            &listed["total"],
            &listed["memories"][0]["name"],
            &listed["memories"][0]["entries"]
        ),
        (&json!(1), &json!("Équipe"), &json!(5))
    );
    assert!(
        home.out(&["recall", "équipe", "--task", "port"])
            .starts_with("[STATE] port = 1 (#4)\n2025-03-01\n#0 Ana: Hello\n")
    );
    assert!(
        home.out(&["recall", "équipe", "--task", "port", "--budget", "12"])
            .starts_with("[STATE] port = 1 (#4)")
    );
}

#[test]
fn snapshots_can_be_found_renamed_handed_off_and_deleted() {
    let home = Home::new();
    let id = home.snapshot(
        "The gate code is on the fridge.\n```\n# Task\n```",
        "Find the gate code",
    );
    home.snapshot("别的东西", "找到大门密码");
    assert_eq!(
        home.data(&["contexts", "list", "--search", "FRIDGE"])["contexts"][0]["id"],
        id.as_str()
    );
    assert_eq!(
        home.data(&["contexts", "list", "--search", "%"])["total"],
        0
    );
    home.out(&["contexts", "rename", &id[..8], "Gate"]);
    assert_eq!(home.data(&["contexts", "show", &id])["title"], "Gate");
    let prompt = home.out(&["handoff", &id]);
    assert!(
        prompt.contains("Find the gate code")
            && prompt.contains("````text\nThe gate code is on the fridge.\n```\n# Task\n```\n````"),
        "{prompt}"
    );
    home.out(&["contexts", "delete", &id]);
    home.fails(&["handoff", &id], "not_found", "no snapshot");
}

#[test]
fn settings_have_safe_defaults_and_change_one_at_a_time() {
    let home = Home::new();
    let switches = |settings: Value| {
        [
            "enabled",
            "save_contexts",
            "save_mcp_results",
            "read_transcripts",
            "retention_days",
        ]
        .map(|name| settings[name].to_string())
    };
    assert_eq!(
        switches(home.data(&["settings"])),
        ["true", "true", "false", "false", "30"]
    );
    home.out(&["settings", "--save-contexts", "off"]);
    assert_eq!(
        switches(home.data(&["settings", "--retention-days", "7"])),
        ["true", "false", "false", "false", "7"]
    );
    home.fails(
        &["settings", "--retention-days", "0", "--enabled", "off"],
        "invalid_argument",
        "1 to 3650",
    );
    home.write("chat.txt", "a = 1");
    home.fails(
        &["prepare", "chat.txt", "--task", "a", "--save"],
        "saving_disabled",
        "Save contexts",
    );

    home.out(&["settings", "--enabled", "off"]);
    assert_eq!(home.run(&["remember", "n", "a = 1"]).status.code(), Some(3));
    assert_eq!(home.data(&["list"])["total"], 0);
}

#[test]
fn the_database_goes_where_the_variable_says() {
    let home = Home::new();
    assert!(
        home.command(binary("tomc"))
            .env("TOMC_MEMORY_PATH", "~/else where/m.db")
            .args(["remember", "n", "x"])
            .output()
            .unwrap()
            .status
            .success()
    );
    assert!(home.path("else where/m.db").is_file() && !home.path(".tomc").exists());
}

#[test]
fn completions_name_the_commands() {
    assert!(
        Home::new()
            .out(&["completions", "bash"])
            .contains("erase-all")
    );
}

#[test]
fn the_reference_is_the_programs_own() {
    assert!(
        Home::new().out(&["reference"])
            == include_str!("../../docs/reference.md").replace("\r\n", "\n"),
        "run `make generate`"
    );
}
