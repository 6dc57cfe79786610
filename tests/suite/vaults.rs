//! A folder of Markdown as a notebook: adding it, searching it, and following its changes.

use std::collections::BTreeMap;
use std::fs;

use serde_json::json;

use crate::support::{Home, Server, symlink, text};

const OLD: &str = "---\r\ntype: insight # mine\r\nstatus: superseded\r\ncreated: 2026-01-05\r\nsuperseded_by:\r\n  - \"[[Knowledge Base/Notes/new]]\"\r\n---\r\n# Queue\r\n\r\nThe queue is cron.\r\n";
const NEW: &str = "---\ntitle: Queue again\naliases: [Jobs]\ntags: ops\ncreated: 2026-02-05T10:00:00Z\nsupersedes: \"[[old]]\"\n---\nThe queue is Redis. #infra/redis\n\n## Limits\n\n每个任务最多重试三次。See [[Mira|her]] and [the plan](../../Plans/big%20plan.md).\n\n```\n# not a heading [[nor a link]]\n```\n";

pub(crate) fn vault() -> Home {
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

pub(crate) fn adopted() -> Home {
    let home = vault();
    home.out(&["vault", "add", "v"]);
    home
}

pub(crate) fn files_found(home: &Home, query: &str) -> Vec<String> {
    let found = home.data(&["search", query, "--name", "v"]);
    found["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| text(&entry["file"]).rsplit('/').next().unwrap().to_owned())
        .collect()
}

pub(crate) fn bytes_outside_the_base(home: &Home) -> BTreeMap<String, Vec<u8>> {
    let files = home.files_holding("").into_iter().map(|path| {
        (
            path.display().to_string().replace('\\', "/"),
            fs::read(path).unwrap(),
        )
    });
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
fn an_edit_made_elsewhere_shows_in_the_next_search() {
    edits_show_at_once(&adopted());
}

#[cfg(target_os = "linux")]
#[test]
fn the_tray_indexes_an_edit_unasked_and_a_search_still_shows_the_next_at_once() {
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
