//! Writing to a vault: pages, evidence, the trash, and the bounds of the knowledge base.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Server, symlink, text};
use crate::vaults::{adopted, bytes_outside_the_base, files_found};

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
fn trashing_a_page_tells_of_the_snapshots_that_may_quote_it() {
    let home = adopted();
    home.out(&[
        "remember",
        "v",
        "The launch is called Zebra.",
        "--key",
        "Launch",
    ]);
    home.out(&["recall", "v", "--task", "launch", "--save"]);
    let trashed = home.data(&["forget-entry", "Launch", "--name", "v", "--yes"]);
    assert!(text(&trashed["summary"]).contains("quoted in 1 snapshot"));
}
