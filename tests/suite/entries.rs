//! Keys, revisions, the archive, and deleting one entry.

use serde_json::{Value, json};

use crate::support::{Home, Server, ids, text};

fn call(server: &mut Server, tool: &str, mut arguments: Value) -> Value {
    arguments["name"] = json!("shop");
    server.call(tool, arguments)
}

#[test]
fn a_reused_key_supersedes_and_keeps_its_history_and_labels() {
    let home = Home::new();
    let server = &mut Server::start(&home, "cursor");
    let first = json!({"key": "web-framework", "content": "We build on Flask.", "category": "Decision", "tags": "backend, web", "file": "app.py"});
    call(server, "remember_memory", first.clone());
    call(
        server,
        "remember_memory",
        json!({"key": "port", "content": "7002"}),
    );
    assert_eq!(
        call(server, "remember_memory", first)["status"],
        "already_saved"
    );
    let second = call(
        server,
        "remember_memory",
        json!({"key": "Web framework", "content": "We build on FastAPI."}),
    );
    assert_eq!([&second["id"], &second["supersedes"]], [2, 0]);

    let read = call(server, "read_memory", json!({"entry": "web-framework"}));
    assert_eq!(
        [
            &read["entry"]["text"],
            &read["entry"]["category"],
            &read["entry"]["file"]
        ],
        ["We build on FastAPI.", "decision", "app.py"]
    );
    assert_eq!(
        [&read["history"][0]["text"], &read["history"][0]["status"]],
        ["We build on Flask.", "superseded"]
    );
    assert_eq!(
        ids(&call(server, "search_memory", json!({"query": "Flask"}))),
        [2, 0]
    );
    assert_eq!(
        ids(&call(server, "search_memory", json!({"tags": ["WEB"]}))),
        [2]
    );
    let recalled = call(
        server,
        "recall_memory",
        json!({"task": "Which framework and port?"}),
    );
    let recalled = text(&recalled["memory"]);
    assert!(
        recalled.contains("(web-framework, app.py) We build on FastAPI.")
            && recalled.contains("port = 7002")
            && !recalled.contains("Flask")
    );
    assert!(
        server
            .refusal(
                "remember_memory",
                json!({"name": "shop", "key": "12", "content": "x"})
            )
            .contains("number")
    );
}

#[test]
fn a_change_of_mind_in_a_plain_note_is_noticed_among_few_notes_or_many() {
    let cases = [
        (
            "The staging port is 7001.",
            "We moved staging to port 7002.",
            "Should we try 7003 for the staging port?",
            "Which staging port?",
        ),
        (
            "测试端口是 7001。",
            "测试端口改成 7002 了。",
            "测试端口要不要试试 7003？",
            "测试端口是多少？",
        ),
    ];
    for (filler, (old, new, musing, question)) in [0, 12_000]
        .into_iter()
        .flat_map(|filler| cases.map(|case| (filler, case)))
    {
        let home = Home::new();
        let chatter = |round| {
            (0..filler / 2)
                .map(move |n| format!("Ticket {round}-{n} waits for a look at its wording"))
        };
        home.import("shop", [old.to_owned()].into_iter().chain(chatter(1)));
        let saved = home.data(&["remember", "shop", new]);
        assert_eq!(saved["replaces"][0]["id"], 0, "{saved}");
        assert!(
            text(&saved["summary"]).contains("seems to replace")
                && text(&saved["summary"]).contains("7001")
        );
        home.import("shop", chatter(2).chain([musing.to_owned()]));

        let found = home.data(&["search", question, "--name", "shop"]);
        let older = found["results"]
            .as_array()
            .unwrap()
            .iter()
            .find(|entry| entry["id"] == 0)
            .unwrap();
        assert!(
            found["results"][0]["text"] == new
                && older["status"] == "outdated"
                && older["replaced_by"] == saved["id"],
            "{found}"
        );
        let recalled = home.out(&["recall", "shop", "--task", question, "--budget", "45"]);
        assert!(
            filler == 0
                || (recalled.starts_with("[STATE")
                    && recalled.lines().next().unwrap().contains("= 7002")),
            "{recalled}"
        );
        let woken = home.out(&["wake", "shop", "--budget", "600"]);
        assert!(
            woken.contains("7002")
                && woken
                    .lines()
                    .all(|line| !line.contains("7001") || line.contains("replaced by")),
            "{woken}"
        );
    }
}

#[test]
fn entries_are_corrected_pinned_archived_and_restored() {
    let home = Home::new();
    let revise = |arguments: &[&str]| {
        home.data(&[&["revise", "--name", "n"], arguments].concat())["id"].clone()
    };
    let listed = |more: &[&str]| ids(&home.data(&[&["search", "--name", "n"], more].concat()));
    home.import("n", ["Ask Mira about invoices", "Lunch was good"]);
    assert_eq!(revise(&["0", "pin"]), 0);
    assert_eq!(revise(&["#0", "correct", "Ask Noor about invoices"]), 2);
    assert_eq!(revise(&["2", "correct", "--category", "people"]), 2);
    assert_eq!(
        home.data(&["read", "2", "--name", "n"])["entry"]["pinned"],
        true
    );
    home.fails(
        &["revise", "0", "pin", "--name", "n"],
        "invalid_argument",
        "replaced by #2",
    );
    revise(&["1", "archive"]);
    assert_eq!(
        [
            listed(&[]),
            listed(&["--archived"]),
            listed(&["lunch"]),
            listed(&["--category", "people"])
        ],
        [vec![2], vec![1, 0], vec![1], vec![2]]
    );
    assert_eq!(
        [revise(&["1", "restore"]), revise(&["0", "restore"])],
        [1, 3]
    );
    assert_eq!(
        [listed(&[]), listed(&["invoices"])],
        [vec![3, 1], vec![3, 2, 0]]
    );
}

#[test]
fn untouched_entries_leave_the_list_but_values_and_pins_never_do() {
    let home = Home::new();
    home.import(
        "n",
        [
            "Lunch with the otters",
            "timeout = 30",
            "Never deploy on Friday.",
            "Ask around",
        ],
    );
    home.out(&["remember", "n", "Keep it simple", "--key", "motto"]);
    home.out(&["revise", "3", "pin", "--name", "n"]);
    home.sql()
        .execute(
            "UPDATE entry SET touched_at = touched_at - 31 * 86400000",
            [],
        )
        .unwrap();
    assert_eq!(ids(&home.data(&["search", "--name", "n"])), [4, 3, 2, 1]);
    assert_eq!(
        home.data(&["search", "otters", "--name", "n"])["results"][0]["status"],
        "archived"
    );
    assert!(
        home.out(&["recall", "n", "--task", "otters"])
            .contains("Lunch with the otters")
    );
}

#[test]
fn a_forgotten_entry_is_in_no_byte_and_brings_no_old_value_back() {
    let home = Home::new();
    home.import("shop", (0..6).map(|n| format!("Note {n} on the weather")));
    let server = &mut Server::start(&home, "cursor");
    home.out(&["recall", "shop", "--task", "weather", "--save"]);
    for content in ["Ask the ocelot", "Ask the zzyzxq 鼹鼠"] {
        call(
            server,
            "remember_memory",
            json!({"key": "owner", "content": format!("{content}.")}),
        );
    }
    for (range, summary) in [("0-3", "Weather."), ("4-7", "Weather, and the zzyzxq.")] {
        call(
            server,
            "summarize_memory",
            json!({"range": range, "summary": summary}),
        );
    }
    home.out(&["recall", "shop", "--task", "owner", "--save"]);
    call(server, "recall_memory", json!({"task": "owner"}));

    let deleted = home.data(&["forget-entry", "7", "--name", "shop", "--yes"]);
    assert!(
        text(&deleted["summary"]).contains("1 entry, 1 summary and 1 snapshot"),
        "{deleted}"
    );
    assert!(home.files_holding("zyzxq").is_empty() && home.files_holding("鼹").is_empty());
    let recalled = call(server, "recall_memory", json!({"task": "owner"})).to_string();
    assert!(!recalled.contains("zzyzxq") && !recalled.contains("ocelot"));
    assert_eq!(
        call(server, "remember_memory", json!({"content": "Later"}))["id"],
        8
    );
    assert_eq!(
        call(server, "forget_entry", json!({"entry": "owner"}))["entries"],
        1
    );
    assert!(home.files_holding("celot").is_empty() && home.data(&["status"])["contexts"] == 1);
}

#[test]
fn a_long_entry_is_read_in_pages_that_add_up_to_it() {
    let home = Home::new();
    let note = "第一行 \"quoted\" line\n".repeat(4000);
    let server = &mut Server::start(&home, "codex-mcp-client");
    call(server, "remember_memory", json!({"content": note}));
    let (mut read, mut offset) = (String::new(), json!(0));
    while !offset.is_null() {
        let page = call(server, "read_memory", json!({"entry": 0, "offset": offset}));
        assert!(page.to_string().len() <= 20_000);
        read += text(&page["entry"]["text"]);
        offset = page["next_offset"].clone();
    }
    assert_eq!(read, note);
}

#[test]
fn neither_a_correction_nor_an_import_brings_an_old_value_back() {
    let home = Home::new();
    ["port = 8080, chosen by Alcie", "port = 9090"]
        .iter()
        .for_each(|note| _ = home.out(&["remember", "n", note]));
    home.fails(
        &[
            "revise",
            "0",
            "correct",
            "port = 8080, chosen by Alice",
            "--name",
            "n",
        ],
        "invalid_argument",
        "#1 has since",
    );
    home.write(
        "old.txt",
        format!(
            "# My log\n2020-01-01 port = 7070\n2020-02-30 Skipped\nwith this line\n2020-03-01 {}",
            crate::support::long_history("")
        ),
    );
    assert_eq!(
        home.data(&["import", "old.txt", "--name", "n"])["skipped"],
        2
    );
    assert_eq!(
        home.data(&["search", "port", "--name", "n"])["results"][0]["text"],
        "port = 9090"
    );
    assert!(
        home.out(&["recall", "n", "--task", "port", "--budget", "100"])
            .starts_with("[STATE] port = 9090")
    );
    assert!(!home.out(&["export", "n"]).contains("this line"));
}

#[test]
fn a_changed_rate_is_noticed_and_forgetting_the_change_says_what_remains() {
    let home = Home::new();
    home.out(&["remember", "n", "The upload quota is 20 per day."]);
    let saved = home.data(&[
        "remember",
        "n",
        "We raised the upload quota to 50 files per day.",
    ]);
    assert_eq!(
        saved["replaces"],
        json!([{"id": 0, "said": "upload quota = 20 per day"}])
    );
    let deleted = home.data(&["forget-entry", "1", "--name", "n", "--yes"]);
    assert!(
        deleted["summary"]
            .as_str()
            .unwrap()
            .contains("An older value remains in #0"),
        "{deleted}"
    );
}

#[test]
fn a_chinese_note_on_a_keys_belonging_casts_no_doubt_and_a_light_verb_is_no_match() {
    let home = Home::new();
    for note in ["缓存用 Redis。", "缓存的文档在 wiki 上。", "支付走微信。"] {
        home.out(&["remember", "n", note]);
    }
    assert!(!home.out(&["wake", "n"]).contains("may have changed"));
    assert_eq!(
        home.out(&["search", "我们用什么支付", "--name", "n"])
            .lines()
            .count(),
        1
    );
}

#[test]
fn a_tag_that_is_given_twice_is_stored_once() {
    let home = Home::new();
    home.out(&["remember", "shop", "Lunch is at noon.", "--tags", "a,b,A"]);
    let read = home.data(&["read", "0", "--name", "shop"]);
    assert_eq!(read["entry"]["tags"], json!(["a", "b"]));
}
