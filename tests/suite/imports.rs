//! Moving in from other tools, and out again.

use serde_json::{Value, json};

use crate::support::{Home, ids, text};

const EARLY: &str = "version: 1\n[9|]{id|category|key|content|file|tags|date}:
  0000000b|knowledge|setup|Unzip it.\n\nCopy to C:\\new | wc -l||ops;win|2026-03-02
  0000000a|decision|queue|任务走 Redis。|jobs.py:4||2026-03-01
  0000000c|bug|cut|Half a row

  summaries:
  src/a.py: Pool: retries twice.";
const RECENT: &str = "version: 1\nentries[3|]{id|category|key}:
  0000000c|decision|db-new|Postgres \\| pgbouncer\\nC:\\\\new||db|2026-03-02||0|supersedes:db-old|0.5|1||2||human|active||critical|
  0000000b|decision|db-old|It is MySQL.||db|2026-03-01||0|superseded_by:db-new|0.4|1||0||agent|obsolete|2026-03-02||
  0000000a|knowledge|host|The host was otter.|||2026-02-01||0||0.4|1||0||agent|obsolete|||\n";
const ARCHIVE: &str = "version: 1\narchived:\n\n[1|]{id}:\n  00000001|decision|queue|Jobs ran on cron.||jobs|2026-01-15\n";

fn exported(home: &Home, name: &str) -> Value {
    serde_json::from_str(&home.out(&["export", name])).unwrap()
}

fn column(notes: &Value, field: &str) -> Value {
    notes["entries"]
        .as_array()
        .unwrap()
        .iter()
        .map(|note| note[field].clone())
        .collect()
}

/// Imports twice, and gives the first report.
fn import(home: &Home, path: &str, name: &str) -> Value {
    let (first, second) = (
        home.data(&["import", path, "--name", name]),
        home.data(&["import", path, "--name", name]),
    );
    assert_eq!(
        [
            &second["added"],
            &second["added_summaries"],
            &second["already_here"]
        ],
        [&json!(0), &json!(0), &first["added"]]
    );
    first
}

#[test]
fn early_toon_memory_is_recovered_with_its_archive_into_its_own_project() {
    for line_end in ["\n", "\r\n"] {
        let home = Home::new();
        home.git("shop", &["init"]);
        home.write(
            "shop/.opencode/memory/data.toon",
            format!("\u{feff}{}", EARLY.replace('\n', line_end)),
        );
        home.write("shop/.opencode/memory/archive.toon", ARCHIVE);
        let report = home.data(&["import", "shop"]);
        assert!(
            report["name"] == "shop"
                && report["skipped"] == 1
                && text(&report["remarks"][0]).contains("Line 7 of data.toon"),
            "{report}"
        );
        let notes = exported(&home, "shop");
        assert_eq!(
            column(&notes, "text"),
            json!([
                "Jobs ran on cron.",
                "任务走 Redis。",
                "Unzip it.\n\nCopy to C:\\new | wc -l",
                "Pool: retries twice."
            ])
        );
        assert_eq!(
            column(&notes, "superseded_by"),
            json!([1, null, null, null])
        );
        assert_eq!(
            [&notes["entries"][2]["tags"], &notes["entries"][3]["key"]],
            [&json!(["ops", "win"]), &json!("src/a.py")]
        );
        assert_eq!(
            ids(&home.json_in("shop", &[], &["search", "cron"])["data"]),
            [1, 0]
        );
    }
}

#[test]
fn recent_toon_memory_keeps_status_pins_and_unknown_fields_and_never_overrides_a_newer_note() {
    let home = Home::new();
    home.write("data.toon", RECENT);
    import(&home, "data.toon", "n");
    let notes = exported(&home, "n");
    let states = ["archived", "superseded_by", "pinned"].map(|field| column(&notes, field));
    assert_eq!(
        states,
        [
            json!([true, false, false]),
            json!([null, 2, null]),
            json!([false, false, true])
        ]
    );
    assert_eq!(
        [
            &notes["entries"][2]["text"],
            &notes["entries"][2]["extra"]["importance"]
        ],
        ["Postgres | pgbouncer\nC:\\new", "critical"]
    );

    let row = json!({"id": "1", "category": "decision", "key": "db", "content": "It is MySQL.", "file": "", "tags": [], "date": "2020-01-01"});
    home.write(
        "export.json",
        json!({"project": "p", "exported_at": "2020-01-02T00:00:00Z", "entries": [row], "summaries": {}}).to_string(),
    );
    home.out(&["remember", "m", "It is SQLite.", "--key", "db"]);
    import(&home, "export.json", "m");
    assert_eq!(
        home.data(&["read", "db", "--name", "m"])["entry"]["text"],
        "It is SQLite."
    );
}

/// A store of three entries, as toon-memory seals it.
pub(crate) fn encrypted_toon_store(key: [u8; 32]) -> String {
    use aes_gcm::aead::{Aead, KeyInit, consts::U16};
    let sealed = aes_gcm::AesGcm::<aes_gcm::aes::Aes256, U16>::new(&key.into())
        .encrypt(&[1; 16].into(), RECENT.as_bytes())
        .unwrap();
    let (body, tag) = sealed.split_at(RECENT.len());
    [&[1; 16], tag, body].map(hex::encode).join(":")
}

#[test]
fn an_encrypted_toon_store_needs_its_key_and_is_not_made_plain_unasked() {
    let home = Home::new();
    home.write("data.toon", encrypted_toon_store([7; 32]));
    home.fails(&["import", "data.toon"], "key_unavailable", "encrypted");
    let (theirs, ours) = ("07".repeat(32), "08".repeat(32));
    let import = |options: &[&str]| {
        home.json_in(
            "",
            &[("TOON_MEMORY_KEY", &theirs), ("TOMC_KEY", &ours)],
            &[&["import", "data.toon"], options].concat(),
        )
    };
    assert_eq!(import(&[])["error"]["code"], "confirmation_required");
    assert_eq!(home.data(&["list"])["total"], 0);
    assert_eq!(import(&["--encrypt"])["data"]["added"], 3);
    assert_eq!(home.data(&["list"])["memories"][0]["encrypted"], true);
    assert_eq!(import(&[])["data"]["already_here"], 3);
    assert_eq!(import(&["--plain", "--name", "open"])["data"]["added"], 3);
}

#[test]
fn optmem_keeps_its_numbers_and_summaries_and_can_be_imported_again_once_it_has_grown() {
    let home = Home::new();
    let padded =
        |text: &str, bytes: usize| format!("{text}{}\n", " ".repeat(bytes - 1 - text.len()));
    let log = |count: usize| {
        (0..count)
            .map(|n| padded(&format!("#{n} 2026-03-0{} 笔记  {n}", n + 1), 320))
            .collect::<String>()
    };
    home.write(".optmem/memory/LOG.txt", log(5) + "#5 2026-03-06 cut sh");
    home.write(
        ".optmem/memory/TREE/2",
        padded("One and two.", 288) + &padded("Three and four.", 288),
    );
    assert_eq!(import(&home, ".optmem", "n")["skipped"], 1);
    assert_eq!(
        home.out(&["wake", "n", "--lines", "3"]),
        "#0-1 One and two.\n#2-3 Three and four.\n#4 2026-03-05 笔记  4"
    );
    home.write(".optmem/memory/LOG.txt", log(8));
    home.write(".optmem/memory/TREE/8", padded("All of it.", 288));
    assert_eq!(
        home.data(&["import", ".optmem/memory/LOG.txt", "--name", "n"])["added"],
        3
    );
    assert_eq!(home.out(&["wake", "n", "--lines", "1"]), "#0-7 All of it.");

    home.out(&["remember", "used", "Mine"]);
    assert_eq!(import(&home, ".optmem", "used")["added_summaries"], 3);
    assert!(
        home.out(&["wake", "used", "--lines", "2"])
            .ends_with("#8-15 All of it.")
    );
}

#[test]
fn the_memory_servers_graph_and_dated_lines_are_read_past_a_bad_line() {
    let home = Home::new();
    let lines = [
        json!({"type": "entity", "name": "Mira", "entityType": "person", "observations": ["Likes tea", "Likes tea"]})
            .to_string(),
        "{\"type\": \"entity\", cut".to_owned(),
        json!({"type": "relation", "from": "Mira", "to": "shop", "relationType": "maintains"}).to_string(),
    ];
    home.write("memory.jsonl", lines.join("\n"));
    assert_eq!(
        import(&home, "memory.jsonl", "g")["remarks"][0],
        "Line 2 is neither an entity nor a relation."
    );
    assert!(home.out(&["recall", "g", "--task", "Mira"]).ends_with(
        "#0 Mira = person\n#1 Mira: Likes tea\n#2 Mira: Likes tea\n#3 Mira -[maintains]-> shop"
    ));

    home.write(
        "log.txt",
        "2026-03-09 port = 2\n  and more\n\n2026-02-30 Never\n2026-03-01 port = 1\n",
    );
    assert_eq!(import(&home, "log.txt", "d")["skipped"], 1);
    assert_eq!(
        column(&exported(&home, "d"), "text"),
        json!(["port = 1", "port = 2\n  and more"])
    );
    home.write("essay.txt", "Just words.");
    home.fails(
        &["import", "essay.txt"],
        "file_unusable",
        "none of the stores",
    );
}

#[test]
fn an_export_comes_back_whole_as_json_or_toon_and_a_bundle_as_a_snapshot() {
    let home = Home::new();
    home.write("data.toon", RECENT);
    home.out(&["import", "data.toon", "--name", "n"]);
    home.out(&["remember", "n", r#"[{"role": "user", "name": "Mira", "content": "true"}, {"role": "assistant", "content": " 007, \"a\"\t\n# b "}]"#]);
    home.out(&["forget-entry", "0", "--name", "n", "--yes"]);
    home.out(&["summarize", "0-3", "Databases.", "--name", "n"]);
    for file in ["n.json", "n.toon"] {
        let other = Home::new();
        home.out(&[
            "export",
            "n",
            "--output",
            other.path(file).to_str().unwrap(),
        ]);
        other.out(&["import", file]);
        assert_eq!(exported(&other, "n"), exported(&home, "n"));
        assert_eq!(
            home.data(&["import", other.path(file).to_str().unwrap()])["added"],
            0
        );
    }
    assert!(
        home.out(&["export", "n", "--format", "markdown"])
            .contains("db-old\n\n(decision, replaced by #2, #db)\n\n> It is MySQL.\n")
    );

    let other = Home::new();
    home.out(&[
        "contexts",
        "export",
        &home.snapshot("port = 1", "port"),
        other.path("b.zip").to_str().unwrap(),
    ]);
    assert_eq!(import(&other, "b.zip", "unused")["format"], "bundle");
}

#[test]
fn an_export_from_earlier_in_the_day_does_not_override_a_key() {
    let home = Home::new();
    home.out(&["remember", "laptop", "7001", "--key", "port"]);
    home.out(&["export", "laptop", "--output", "laptop.json"]);
    home.out(&["remember", "desk", "7002", "--key", "port"]);
    home.out(&["import", "laptop.json", "--name", "desk"]);
    assert_eq!(
        home.data(&["read", "port", "--name", "desk"])["entry"]["text"],
        "7002"
    );
}

#[test]
fn all_the_dated_lines_decide_the_order_of_day_month_and_year() {
    let home = Home::new();
    for (name, lines, days) in [
        (
            "year",
            "25/03/14 买了服务器\n25/03/30 部署\n25/04/16 上线\n",
            ["2025-03-14", "2025-03-30", "2025-04-16"],
        ),
        (
            "day",
            "14/03/25 Bought\n\x1b[32m15/03/25 Deployed\x1b[0m\n16/03/25 Live\n",
            ["2025-03-14", "2025-03-15", "2025-03-16"],
        ),
        (
            "sequence",
            "11/01/2026 Bought\n12/01/2026 Deployed\n01/02/2026 Live\n",
            ["2026-01-11", "2026-01-12", "2026-02-01"],
        ),
    ] {
        home.write("diary.txt", lines);
        import(&home, "diary.txt", name);
        assert_eq!(column(&exported(&home, name), "date"), json!(days));
    }
    home.write("diary.txt", "02/03/2026 Tea\n02/04/2026 Cake\n");
    home.fails(
        &["import", "diary.txt"],
        "invalid_argument",
        "line 1 that could be either of two days",
    );
}

#[test]
fn a_retyped_field_of_an_export_is_named_and_its_value_is_not() {
    let home = Home::new();
    home.out(&["remember", "n", "Tea"]);
    home.out(&["remember", "n", "Cake"]);
    for (pointer, value, cause) in [
        (
            "/entries/1/date",
            json!("14.03.2025"),
            "`entries[1].date` is not a date written as YYYY-MM-DD.",
        ),
        (
            "/entries/0/id",
            json!("0"),
            "`entries[0].id` is not a whole number without quotation marks.",
        ),
        (
            "/entries/0/text",
            json!(4821),
            "`entries[0].text` is not text in quotation marks.",
        ),
        (
            "/entries/1/tags",
            json!("private"),
            "`entries[1].tags` is not a list.",
        ),
        (
            "/format_version",
            json!("1"),
            "`format_version` is not a whole number",
        ),
    ] {
        let mut export = exported(&home, "n");
        *export.pointer_mut(pointer).unwrap() = value;
        home.write("n.json", export.to_string());
        home.fails(&["import", "n.json"], "malformed_history", cause);
    }
}

#[cfg(unix)]
#[test]
fn all_of_a_pipe_is_imported() {
    let home = Home::new();
    let dated: String = (0..400)
        .map(|n| format!("2026-03-01 Shelf {n} holds the spare parts of machine {n}.\n"))
        .collect();
    for (name, content, count) in [("dated", dated.as_str(), 400), ("toon", ARCHIVE, 1)] {
        let arguments = ["import", "/dev/stdin", "--name", name, "--json"];
        let output = home.run_with_input(&arguments, content.as_bytes());
        let reply: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(reply["data"]["added"], count, "{reply}");
    }
}

#[test]
fn a_retyped_mark_of_an_export_is_said_to_be_true_or_false() {
    let home = Home::new();
    home.out(&["remember", "n", "Tea"]);
    for mark in ["pinned", "corrected", "replaced"] {
        let mut export = exported(&home, "n");
        export["entries"][0][mark] = json!("yes");
        home.write("n.json", export.to_string());
        let cause = format!("`entries[0].{mark}` is not true or false");
        home.fails(&["import", "n.json"], "malformed_history", &cause);
    }
}
