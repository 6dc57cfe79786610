//! A folder of Markdown as a notebook.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::support::{Home, Server, text};

const OLD: &str = "---\r\ntype: insight # mine\r\nstatus: superseded\r\ncreated: 2026-01-05\r\nsuperseded_by:\r\n  - \"[[Knowledge Base/Notes/new]]\"\r\n---\r\n# Queue\r\n\r\nThe queue is cron.\r\n";
const NEW: &str = "---\ntitle: Queue again\naliases: [Jobs]\ntags: ops\ncreated: 2026-02-05T10:00:00Z\nsupersedes: \"[[old]]\"\n---\nThe queue is Redis. #infra/redis\n\n## Limits\n\n每个任务最多重试三次。See [[Mira|her]] and [the plan](../../Plans/big%20plan.md).\n\n```\n# not a heading [[nor a link]]\n```\n";

fn vault() -> Home {
    let home = Home::new();
    let files = [
        ("Knowledge Base/Notes/old.md", OLD),
        ("Knowledge Base/Notes/new.md", NEW),
        ("Knowledge Base/index.md", "Generated zebra"),
        ("People/Mira.md", "Mira looks after the queue."),
        (
            "Plans/big plan.md",
            "---\ntitle: [unclosed\n---\nHeron plans. [[Nowhere]]",
        ),
        (
            ".obsidian/app.json",
            r#"{"userIgnoreFilters": ["Templates/"], "word": "zebra"}"#,
        ),
        (".gitignore", "secret/"),
        ("secret/a.md", "zebra"),
        ("Templates/a.md", "zebra"),
    ];
    files
        .iter()
        .for_each(|(path, text)| home.write(&format!("v/{path}"), text));
    home.write("outside/a.md", "zebra");
    symlink(home.path("outside"), home.path("v/linked")).unwrap();
    symlink(home.path("outside/a.md"), home.path("v/linked.md")).unwrap();
    home
}

fn adopted() -> Home {
    let home = vault();
    home.out(&["vault", "add", "v"]);
    home
}

fn files_found(home: &Home, query: &str) -> Vec<String> {
    let found = home.data(&["search", query, "--name", "v"]);
    found["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| text(&entry["file"]).rsplit('/').next().unwrap().to_owned())
        .collect()
}

fn bytes_outside_the_base(home: &Home) -> BTreeMap<String, Vec<u8>> {
    let files = home
        .files_holding("")
        .into_iter()
        .map(|path| (path.display().to_string(), fs::read(path).unwrap()));
    files
        .filter(|(path, _)| !path.contains("/.tomc/") && !path.contains("/v/Knowledge Base/"))
        .collect()
}

#[test]
fn a_vault_is_scanned_indexed_searched_read_and_removed_without_a_change() {
    let home = vault();
    let before = bytes_outside_the_base(&home);
    let scan = home.data(&["vault", "scan", "v"]);
    assert!(
        scan["notes"] == 5
            && scan["symbolic_links"] == 2
            && text(&scan["problems"][0]).contains("big plan.md")
            && !home.database().exists(),
        "{scan}"
    );
    assert_eq!(home.data(&["vault", "add", "v"])["problems"], 1);

    assert_eq!(files_found(&home, "queue"), ["new.md", "old.md", "Mira.md"]);
    assert!(
        home.out(&["search", "queue", "--name", "v"])
            .contains("(old: replaced by #")
    );
    assert_eq!(
        [files_found(&home, "jobs"), files_found(&home, "heron")].concat(),
        ["new.md", "big plan.md"]
    );
    assert!(files_found(&home, "zebra").is_empty());
    assert!(
        home.out(&["search", "重试", "--name", "v", "--tags", "infra/redis,ops"])
            .contains("Knowledge Base/Notes/new.md#Limits: 每个任务")
    );
    let recalled = home.out(&["recall", "v", "--task", "任务重试几次"]);
    assert!(
        recalled.contains("(Knowledge Base/Notes/new.md#Limits) 每个任务")
            && !recalled.contains("cron"),
        "{recalled}"
    );

    let page = home.data(&["read", "Jobs", "--name", "v"])["page"].take();
    assert_eq!(
        [&page["outline"], &page["links"]],
        [
            &json!(["## Limits"]),
            &json!(["old", "Mira", "Plans/big plan.md"])
        ]
    );
    assert_eq!(
        home.data(&["read", "mira", "--name", "v"])["page"]["backlinks"],
        json!(["Knowledge Base/Notes/new.md"])
    );

    assert!(text(&home.data(&["vault", "remove", "v"])["summary"]).contains("files"));
    assert!(home.files_holding("Heron").len() == 1 && bytes_outside_the_base(&home) == before);
    home.out(&["vault", "add", "v"]);
    home.out(&["erase-all", "--yes"]);
    assert!(
        bytes_outside_the_base(&home) == before
            && home.read("v/Knowledge Base/Notes/old.md") == OLD
    );
}

fn edits_show_at_once(home: &Home) {
    let mut server = Server::start(home, "cursor");
    let mut finds = |word: &str| {
        server.call("search_memory", json!({"name": "v", "query": word}))["results"]
            .as_array()
            .unwrap()
            .len()
    };
    for round in 0..12 {
        let (word, folder) = (
            format!("word{}x", ["one", "two", "six"][round % 3]),
            format!("v/new{}", round / 2),
        );
        home.write(&format!("{folder}/a.md"), &word);
        assert_eq!([finds(&word), finds("wordonex wordtwox wordsixx")], [1, 1]);
        if round % 2 == 1 {
            fs::remove_dir_all(home.path(&folder)).unwrap();
            assert_eq!(finds(&word), 0);
        }
        std::thread::sleep(std::time::Duration::from_millis(round as u64 * 90));
    }
}

#[test]
fn an_edit_made_elsewhere_shows_in_the_next_search_with_or_without_the_tray() {
    let home = adopted();
    edits_show_at_once(&home);
    let mut desktop = crate::support::desktop::Desktop::with_tray(&home);
    desktop.start(crate::support::binary("tomc-desktop"), &["--hidden"]);
    home.write("v/tray.md", "Unasked");
    crate::support::wait_until("the tray to index", || {
        home.index_sql()
            .query_row("SELECT 1 FROM page WHERE path = 'tray.md'", [], |_| Ok(()))
            .is_ok()
    });
    edits_show_at_once(&home);
}

#[test]
fn a_folder_that_is_gone_or_bare_is_offline_and_not_emptied() {
    let home = adopted();
    fs::rename(home.path("v"), home.path("away")).unwrap();
    for _ in ["gone", "bare"] {
        let found = home.data(&["search", "heron", "--name", "v"]);
        assert!(
            text(&found["summary"]).contains("cannot be reached")
                && found["results"][0].is_object()
        );
        home.fails(
            &["remember", "v", "x"],
            "file_unusable",
            "cannot be reached",
        );
        _ = fs::create_dir(home.path("v"));
    }
    assert_eq!(home.path("v").read_dir().unwrap().count(), 0);
}

#[test]
fn one_search_finds_a_note_a_keyed_entry_and_a_page() {
    let home = adopted();
    let mut server = Server::start(&home, "cursor");
    for (name, key) in [("plain", ""), ("keyed", "mascot"), ("v", "")] {
        server.call(
            "remember_memory",
            json!({"name": name, "key": key, "content": "The pangolin is on the box."}),
        );
    }
    let found = server.call("search_memory", json!({"all": true, "query": "pangolin"}));
    let mut notebooks: Vec<&str> = found["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| text(&entry["notebook"]))
        .collect();
    notebooks.sort_unstable();
    assert_eq!(notebooks, ["keyed", "plain", "v"]);
}

#[test]
fn pages_are_written_edited_superseded_trashed_and_restored() {
    let home = adopted();
    let server = &mut Server::start(&home, "cursor");
    let mut call = |tool: &str, mut arguments: Value| {
        arguments["name"] = json!("v");
        server.result(tool, arguments)["structuredContent"].take()
    };
    let source = call(
        "remember_memory",
        json!({"key": "Stand-up", "category": "source", "content": "Mira: keep three workers"}),
    )["path"]
        .take();
    assert!(text(&source).starts_with("Knowledge Base/Sources/Other/20"));
    let note = json!({"key": "Workers: \"how many\"", "content": "Mira looks after 3 workers on the queue, per [[Stand-up]].", "tags": ["ops"]});
    let saved = call("remember_memory", note.clone());
    let path = text(&saved["path"]);
    assert!(
        path == "Knowledge Base/Notes/Insights/workers-how-many.md"
            && saved["links"][0] == "[[People/Mira]]",
        "{saved}"
    );
    assert_eq!(call("remember_memory", note)["status"], "already_saved");
    assert!(home.read(&format!("v/{path}")).contains(&format!(
        "sources: [\"[[{}]]\"]",
        text(&source).trim_end_matches(".md")
    )));

    let stale = call("read_memory", json!({"entry": path}))["page"]["version"].take();
    home.write(
        &format!("v/{path}"),
        home.read(&format!("v/{path}"))
            .replace("type: insight", "type: insight # by hand"),
    );
    for version in [stale, Value::Null] {
        assert_eq!(
            call(
                "revise_memory",
                json!({"entry": path, "content": "Lost", "version": version})
            )["error"]["code"],
            "page_changed"
        );
    }
    let mut revise = |action: &str, content: &str| {
        let version = call("read_memory", json!({"entry": path}))["page"]["version"].take();
        call(
            "revise_memory",
            json!({"entry": path, "action": action, "content": content, "version": version}),
        )["path"]
            .take()
    };
    revise("correct", "Four workers.");
    let successor = revise("supersede", "Five workers.");
    let old = home.read(&format!("v/{path}"));
    assert!(
        [
            "# by hand\n",
            "status: superseded\n",
            "how many\"\n\nFour workers.\n"
        ]
        .iter()
        .all(|part| old.contains(part)),
        "{old}"
    );
    assert_eq!(
        files_found(&home, "how many workers")[..2],
        ["workers-how-many-2.md", "workers-how-many.md"]
    );

    call("forget_entry", json!({"entry": successor}));
    assert!(
        files_found(&home, "five").is_empty()
            && home.data(&["vault", "trash", "v"])["paths"] == json!([successor])
    );
    call(
        "revise_memory",
        json!({"entry": successor, "action": "restore"}),
    );
    assert_eq!(files_found(&home, "five"), ["workers-how-many-2.md"]);
    let log = home.read("v/Knowledge Base/log.md");
    let operations: Vec<&str> = log
        .lines()
        .filter_map(|line| line.strip_prefix("## ")?.split(' ').nth(1))
        .collect();
    assert_eq!(
        operations,
        [
            "restore",
            "delete",
            "supersede",
            "add",
            "edit",
            "add",
            "add"
        ]
    );
}

#[test]
fn evidence_is_kept_byte_for_byte_with_its_hash_and_never_changed() {
    use sha2::Digest;
    let home = adopted();
    home.write("load test.bin", b"\0\xff\r\n");
    let paths = [0, 1].map(|_| {
        text(
            &home.data(&[
                "remember",
                "v",
                "--file",
                "load test.bin",
                "--category",
                "evidence",
            ])["path"],
        )
        .to_owned()
    });
    assert!(
        paths[0] != paths[1] && fs::read(home.path("v").join(&paths[0])).unwrap() == b"\0\xff\r\n"
    );
    assert!(
        home.read(&format!("v/{}.md", paths[0]))
            .contains(&hex::encode(sha2::Sha256::digest(b"\0\xff\r\n")))
    );
    home.fails(
        &[
            "forget-entry",
            &format!("{}.md", paths[0]),
            "--name",
            "v",
            "--yes",
        ],
        "invalid_argument",
        "evidence",
    );
}

#[test]
fn no_byte_outside_the_knowledge_base_changes_whatever_the_title_or_path() {
    let home = adopted();
    fs::hard_link(
        home.path("v/People/Mira.md"),
        home.path("v/Knowledge Base/Notes/twin.md"),
    )
    .unwrap();
    symlink(home.path("outside"), home.path("v/Knowledge Base/Entities")).unwrap();
    let before = bytes_outside_the_base(&home);
    let absolute = home.path("outside/a.md").display().to_string();
    let long = "界".repeat(250);
    let words = [
        "../../../People/Mira",
        "..\\..\\x",
        "/",
        ".",
        "..",
        "CON",
        "log",
        "a: b\" #c",
        &absolute,
        &long,
        "People/Mira.md",
        "Mira",
        "twin",
        "linked.md",
        "Knowledge Base/../People/Mira.md",
        "Knowledge Base/Entities/a.md",
    ];
    let mut server = Server::start(&home, "cursor");
    let mut changes = 0;
    for word in words {
        let mut call = |tool: &str, mut arguments: Value| {
            arguments["name"] = json!("v");
            let result = server.result(tool, arguments);
            changes += usize::from(result["isError"] == false);
            result["structuredContent"]["page"]["version"].clone()
        };
        for action in ["correct", "supersede", "pin", "archive", "restore"] {
            let version = call("read_memory", json!({"entry": word}));
            call(
                "revise_memory",
                json!({"entry": word, "action": action, "content": (["correct", "supersede"].contains(&action)).then_some("Changed."), "version": version}),
            );
        }
        call("forget_entry", json!({"entry": word}));
        for category in [word, "person", "evidence", "source"] {
            call(
                "remember_memory",
                json!({"key": word, "category": category, "content": word, "file": word}),
            );
        }
    }
    assert!(changes > 60 && bytes_outside_the_base(&home) == before);
    assert!(
        !home
            .out(&["review", "v"])
            .contains("Knowledge Base/Notes/Insights/log.md")
    );

    fs::remove_file(home.path("v/Knowledge Base/log.md")).unwrap();
    symlink(
        home.path("outside/a.md"),
        home.path("v/Knowledge Base/log.md"),
    )
    .unwrap();
    home.fails(&["remember", "v", "x"], "invalid_argument", "symbolic link");
    assert!(bytes_outside_the_base(&home) == before);
}

#[test]
fn a_review_lists_each_kind_of_concern_until_it_is_put_aside() {
    let home = adopted();
    let pages = [
        ("a", "---\nsupersedes: '[[Mira]]'\n---\nretries = 3"),
        ("b", "retries = 5"),
        (
            "2020-01-01 diary",
            "The heron nests by the old mill pond each spring.",
        ),
        ("copy", "The heron nests by the old mill pond each spring!"),
        ("raw", "---\ntype: source\n---\nUnread."),
    ];
    pages
        .iter()
        .for_each(|(name, text)| home.write(&format!("v/{name}.md"), text));
    let kinds = |name: &str| {
        home.data(&["review", name])["items"]
            .as_array()
            .unwrap()
            .iter()
            .map(|item| text(&item["kind"]).to_owned())
            .collect::<Vec<_>>()
    };
    let listed = kinds("v");
    assert!(
        [
            "unreadable",
            "broken_supersession",
            "conflict",
            "broken_link",
            "near_duplicate",
            "uncited_source",
            "stale"
        ]
        .iter()
        .all(|kind| listed.contains(&kind.to_string())),
        "{listed:?}"
    );
    let ids = [0, 1].map(|at| text(&home.data(&["review"])["items"][at]["id"]).to_owned());
    home.out(&["review", "--dismiss", &ids[0]]);
    home.out(&["review", "v", "--snooze", &ids[1]]);
    assert_eq!(kinds("v"), listed[2..]);
    home.sql()
        .execute("UPDATE dismissal SET until = until - 31 * 86400000", [])
        .unwrap();
    assert_eq!(kinds("v"), listed[1..]);

    home.import(
        "n",
        [
            "port = 1",
            "Not sure the port is right, see [[ports]]",
            "Lunch is at the old mill",
            "Lunch is at the old mill.",
        ],
    );
    home.out(&["remember", "n", "Maybe the port changed to 2"]);
    assert!(kinds("n").ends_with(&["broken_link".to_owned(), "near_duplicate".to_owned()]));
}

#[test]
fn a_name_reaches_only_the_page_that_it_means() {
    let home = adopted();
    let remember = |title: &str, category: &str| {
        home.data(&[
            "remember",
            "v",
            &format!("About {category}."),
            "--key",
            title,
            "--category",
            category,
        ])["path"]
            .take()
    };
    let [plain, sharp, person, _] = [
        ("C", "pattern"),
        ("C# style", "pattern"),
        ("Mercury", "person"),
        ("Mercury", "library"),
    ]
    .map(|(title, category)| remember(title, category));
    assert!(
        !home
            .read(&format!("v/{}", text(&person)))
            .contains("superseded")
    );
    home.fails(
        &["forget-entry", "Mercury", "--name", "v", "--yes"],
        "invalid_argument",
        "Several pages",
    );
    home.out(&["forget-entry", "C# style", "--name", "v", "--yes"]);
    assert_eq!(
        [&plain, &sharp].map(|path| home.path("v").join(text(path)).exists()),
        [true, false]
    );

    let version = home.data(&["read", "C", "--name", "v"])["page"]["version"].take();
    home.out(&[
        "revise",
        "C",
        "correct",
        "# Never on Friday\nUse the script.",
        "--if-version",
        text(&version),
        "--name",
        "v",
    ]);
    assert!(
        home.read(&format!("v/{}", text(&plain)))
            .contains("# Never on Friday")
    );
    home.write("v/Knowledge Base/log.md", b"\0\x01");
    home.fails(
        &["forget-entry", "C", "--name", "v", "--yes"],
        "not_text",
        "log.md",
    );
    assert!(home.path("v").join(text(&plain)).exists());
}

#[test]
fn properties_bare_headings_and_text_above_a_rule_are_found() {
    let home = adopted();
    home.write(
        "v/odd.md",
        format!(
            "---\nowner: Zelda\n---\n# Odd\n\n## Aardvark\n\n## Next\n\n{} ocelot\n---\nEnd.\n",
            "word ".repeat(40)
        ),
    );
    ["Zelda", "aardvark", "ocelot"]
        .iter()
        .for_each(|word| assert_eq!(files_found(&home, word), ["odd.md"], "{word}"));
}

#[test]
fn a_page_is_read_with_its_properties_and_casts_no_doubt_on_itself_or_its_neighbours() {
    let home = Home::new();
    home.write(
        "v/Mira.md",
        "---\ndate: 2026-01-05\n---\nMaintains the shop API.",
    );
    home.write(
        "v/move.md",
        "---\ndate: 2026-02-05\nsummary: Moved the shop API to FastAPI.\nowner: Mira\n---\n## Decided\n\n- Use FastAPI\n\n## Open\n\n- Port the admin routes\n",
    );
    home.out(&["vault", "add", "v"]);
    let found = home.out(&["search", "shop API", "--name", "v"]);
    assert!(
        found.contains("Maintains")
            && found.contains("Moved")
            && !found.contains("may have changed"),
        "{found}"
    );
    assert!(
        home.out(&["read", "move", "--name", "v"])
            .contains("summary: Moved the shop API to FastAPI.; owner: Mira")
    );
}

#[test]
fn a_title_names_the_current_page_also_in_the_trash() {
    let home = adopted();
    for title in ["Retry", "重试"] {
        home.out(&["remember", "v", "Back off.", "--key", title]);
        home.out(&["remember", "v", "Linear.", "--key", title]);
        assert!(
            text(&home.data(&["forget-entry", title, "--name", "v", "--yes"])["summary"])
                .contains("-2.md")
        );
        assert!(
            text(&home.data(&["revise", title, "restore", "--name", "v"])["summary"])
                .contains("-2.md from the trash")
        );
        assert!(
            text(&home.data(&["revise", title, "restore", "--name", "v"])["summary"])
                .contains("Nothing was changed")
        );
        assert!(
            home.out(&["read", title, "--name", "v"])
                .contains("Linear.")
        );
    }
}

#[test]
fn each_page_has_a_status_of_its_own() {
    let home = Home::new();
    home.write("v/A.md", "# A\nStatus: done\nOwner: Alice\n");
    home.write("v/B.md", "# B\nStatus: draft\nOwner: Bob\n");
    home.out(&["vault", "add", "v"]);
    let found = home.out(&["search", "owner", "--name", "v"]);
    assert!(
        found.contains("Alice") && found.contains("Bob") && !found.contains("changed"),
        "{found}"
    );
    assert_eq!(home.out(&["review", "v"]), "");
}
