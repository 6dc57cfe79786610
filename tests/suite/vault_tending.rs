//! Moving, adopting and planning in a vault, its log's reasons, its canvases and its comments.

use std::fs;

use serde_json::json;

use crate::support::{Home, Server, files_under, text};

fn vault_with(files: &[(&str, &str)]) -> Home {
    let home = Home::new();
    for (path, content) in files {
        home.write(&format!("v/{path}"), content);
    }
    home.out(&["vault", "add", "v"]);
    home
}

fn contents(home: &Home) -> Vec<(std::path::PathBuf, Vec<u8>)> {
    let mut files = files_under(&home.path("v"));
    files.sort();
    files
        .into_iter()
        .map(|file| (file.clone(), fs::read(file).unwrap()))
        .collect()
}

#[test]
fn a_move_rewrites_every_kind_of_link_and_nothing_else() {
    let linking = "---\r\nsee: \"[[Plan]]\"\r\n---\r\n[[plan#Costs|the plan]] ![[work/Plan]] [it](work/Plan.md#top) [r][1]\r\n\r\n\
        `[[Plan]]` [[Planet]]\r\n\r\n[1]: <work/Plan.md>\r\n";
    let home = vault_with(&[
        (
            "work/Plan.md",
            "See [the budget](./Budget.md) and [[Budget]].",
        ),
        ("work/Budget.md", "Back to [[./Plan]]."),
        ("Index.md", linking),
        (
            "Map.canvas",
            r#"{"nodes":[{"id":"1","type":"file","file":"work/Plan.md"}]}"#,
        ),
    ]);
    let before = contents(&home);
    let moving = ["vault", "move", "Plan", "old/计划 (v1)"];
    home.fails(&moving, "confirmation_required", "Index.md");
    assert_eq!(contents(&home), before);

    home.out(&[&moving[..], &["--yes", "--reason", "It is\n## done"]].concat());
    assert_eq!(
        home.read("v/Index.md"),
        "---\r\nsee: \"[[计划 (v1)]]\"\r\n---\r\n[[计划 (v1)#Costs|the plan]] ![[old/计划 (v1)]] \
         [it](old/计划%20%28v1%29.md#top) [r][1]\r\n\r\n`[[Plan]]` [[Planet]]\r\n\r\n[1]: <old/计划%20%28v1%29.md>\r\n"
    );
    assert_eq!(
        home.read("v/old/计划 (v1).md"),
        "See [the budget](../work/Budget.md) and [[Budget]]."
    );
    assert!(home.read("v/Map.canvas").contains("old/计划 (v1).md"));
    assert!(
        home.read("v/Knowledge Base/log.md")
            .contains("\nReason: It is ## done\n")
    );
    let review = home.out(&["review", "v"]);
    assert!(
        review.contains("Planet") && !review.contains("计划"),
        "{review}"
    );
}

#[test]
fn a_move_that_would_capture_another_pages_links_spells_those_out() {
    let home = vault_with(&[
        ("a/Notes.md", "One."),
        ("b/Draft.md", "Two."),
        ("Home.md", "[[Notes]]"),
    ]);
    home.out(&["vault", "move", "Draft", "/Notes", "--yes"]);
    assert_eq!(home.read("v/Home.md"), "[[a/Notes]]");
}

#[test]
fn a_move_that_cannot_be_whole_changes_nothing() {
    let home = vault_with(&[
        ("Plan.md", "A plan."),
        ("A.md", "[[Plan]]"),
        ("B.md", "[[Plan]]"),
    ]);
    let mut permissions = home.path("v/B.md").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(home.path("v/B.md"), permissions).unwrap();
    let before = contents(&home);
    for to in ["Scheme", "A", "../Plan", ".hidden/Plan"] {
        let output = home.run(&["vault", "move", "Plan", to, "--yes"]);
        assert!(!output.status.success(), "{to}");
        assert_eq!(contents(&home), before, "{to}");
    }
}

#[test]
fn an_assistant_moves_pages_only_within_the_base_that_the_user_named() {
    let home = Home::new();
    home.write("v/Mine.md", "My own page.");
    home.out(&["vault", "add", "v", "--base", "记忆"]);
    let mut server = Server::start(&home, "test");
    let note = json!({"name": "v", "key": "Retries", "content": "Jobs are retried.", "reason": "Asked for"});
    let path = text(&server.call("remember_memory", note)["path"]).to_owned();
    assert!(path.starts_with("记忆/") && home.read("v/记忆/log.md").contains("Reason: Asked for"));

    let moving = |entry, to| json!({"name": "v", "entry": entry, "action": "move", "to": to});
    let moved = server.call("revise_memory", moving("Retries", "记忆/Queue"));
    assert_eq!(moved["path"], "记忆/Queue.md");
    home.write("v/Mine.md", "See [[Queue]].");
    for (entry, to) in [("Mine", "Yours"), ("Queue", "/Queue"), ("Queue", "Jobs")] {
        assert!(
            server
                .refusal("revise_memory", moving(entry, to))
                .contains("tomc vault move")
        );
    }
    assert!(!home.path("v/Knowledge Base").exists());
}

#[test]
fn adopting_reports_and_then_copies_only_what_is_chosen_once() {
    let home = vault_with(&[("Home.md", "A page.")]);
    home.write("old/papers/Queues.md", "Queues need back-pressure.");
    home.write("old/papers/rates.csv", "a,b\n1,2\n");
    home.write("old/Diary.md", "Dear diary.");
    let report = home.data(&["vault", "adopt", "old"]);
    assert_eq!(
        report["files"],
        json!(["Diary.md", "papers/Queues.md", "papers/rates.csv"])
    );
    assert!(!home.path("v/Knowledge Base").exists() && !home.path("old/Knowledge Base").exists());

    let copying = ["vault", "adopt", "old", "--name", "v", "--copy", "papers"];
    let copied = home.data(&copying)["copied"].take();
    let source = home.read(&format!("v/{}", text(&copied[0])));
    assert!(text(&copied[1]).contains("/Sources/"), "{copied}");
    assert!(source.contains("back-pressure") && source.contains("papers/Queues.md"));
    assert_eq!(home.data(&copying)["already_there"], 2);
    home.fails(
        &["vault", "adopt", "old", "--name", "v", "--copy", "../v"],
        "not_found",
        "no file",
    );
}

#[test]
fn a_plan_cites_its_sources_and_finds_a_drafts_links_and_duplicates() {
    let home = vault_with(&[
        (
            "Retries.md",
            "A failed job is retried three times, with a growing delay between the tries.",
        ),
        (
            "Alerts.md",
            "An alert goes out when a job has failed for good.",
        ),
        (
            "Paper.md",
            "# Paper\n\n## Method\n\nWe measured the delay of each failed job.",
        ),
    ]);
    let before = contents(&home);
    let plan = home.data(&["vault", "plan", "Paper"]);
    assert!(text(&plan["outline"]).contains("[[Paper]]"));
    assert_eq!(plan["sources"][0]["headings"], json!(["Method"]));
    let draft = "A failed job is retried three times, with a growing delay between tries.";
    let plan = Server::start(&home, "test").call("plan_note", json!({"draft": draft}));
    assert_eq!(plan["duplicates"], json!(["[[Retries]]"]));
    assert!(plan["links"].to_string().contains("[[Alerts]]"), "{plan}");
    assert_eq!(contents(&home), before);
}

#[test]
fn a_canvas_is_read_and_a_comment_is_neither_read_nor_lost() {
    let page = "Knowledge Base/Notes/Offer.md";
    let home = vault_with(&[
        (
            "Map.canvas",
            r#"{"nodes":[{"id":"1","type":"text","text":"Migrate the walrus"}],"edges":[{"label":"blocks"}]}"#,
        ),
        (
            page,
            "We offer ten. %%Go up to fifteen, zebra%%\n\n`%%code%%`\n",
        ),
    ]);
    assert!(
        home.out(&["search", "walrus", "--name", "v"])
            .contains("Map.canvas")
    );
    assert!(
        !home
            .out(&["search", "zebra", "--name", "v"])
            .contains("Offer")
    );
    let read = home.data(&["read", "Offer", "--name", "v"]).to_string();
    assert!(
        !read.contains("zebra") && read.contains("%%code%%"),
        "{read}"
    );
    let version = version_of_offer(&home);
    home.out(&[
        "revise",
        "Offer",
        "correct",
        "We offer twelve.",
        "--name",
        "v",
        "--if-version",
        &version,
    ]);
    assert!(
        home.read(&format!("v/{page}"))
            .contains("%%Go up to fifteen, zebra%%")
    );
}

fn version_of_offer(home: &Home) -> String {
    text(&home.data(&["read", "Offer", "--name", "v"])["page"]["version"]).to_owned()
}

#[test]
fn the_demonstration_touches_nothing_of_the_users() {
    let home = Home::new();
    let shown = home.out(&["vault", "demo"]);
    for result in [
        "Blight.md",
        "| tools | 1049 |",
        "nearly the same as [[Watering]]",
        "3 links in 3 files",
        "Seed list",
    ] {
        assert!(shown.contains(result), "{result}: {shown}");
    }
    assert!(!home.database().exists());
    let kept = home.data(&["vault", "demo", "--keep"]);
    let folder = std::path::Path::new(text(&kept["folder"]));
    assert!(folder.join("Watering routine.md").exists());
    fs::remove_dir_all(folder.parent().unwrap()).unwrap();
}

#[test]
fn a_correction_that_starts_with_a_heading_retitles_the_page() {
    let home = vault_with(&[("Home.md", "A page.")]);
    home.out(&["remember", "v", "We offer ten.", "--key", "Offer"]);
    let version = version_of_offer(&home);
    home.out(&[
        "revise",
        "Offer",
        "correct",
        "# The bid\n\nWe offer ten.",
        "--name",
        "v",
        "--if-version",
        &version,
    ]);
    let page = &home.data(&["read", "The bid", "--name", "v"])["page"];
    assert_eq!(
        (&page["title"], &page["outline"]),
        (&json!("The bid"), &json!(["# The bid"]))
    );
}

#[test]
fn a_move_keeps_the_properties_of_a_linking_page_readable() {
    let linking = "---\n城市: 上海\nrelated: '[[Old]]'\nsee: \"[[Old]]\"\n---\nIt's [[Old]].\n";
    let home = vault_with(&[("Old.md", "A page."), ("Q.md", linking)]);
    home.out(&["vault", "move", "Old.md", "Bob's page.md", "--yes"]);
    assert_eq!(
        home.read("v/Q.md"),
        "---\n城市: 上海\nrelated: '[[Bob''s page]]'\nsee: \"[[Bob's page]]\"\n---\nIt's [[Bob's page]].\n"
    );
    home.out(&["vault", "move", "Bob's page.md", "Old.md", "--yes"]);
    assert_eq!(home.read("v/Q.md"), linking);
}

#[test]
fn a_link_between_two_rules_is_indexed_and_rewritten() {
    let linking = "Intro\n\n---\nSee [[Old]]\n\nmore\n\n---\n";
    let home = vault_with(&[("Old.md", "A page."), ("Q.md", linking)]);
    let page = &home.data(&["read", "Old.md", "--name", "v"])["page"];
    assert_eq!(page["backlinks"], json!(["Q.md"]));
    home.out(&["vault", "move", "Old.md", "New.md", "--yes"]);
    assert_eq!(home.read("v/Q.md"), linking.replace("Old", "New"));
}
