//! `tomc setup` with no client named: its questions, `--yes`, and the skill.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::support::{Home, binary, files_under};

const CODEX: &str = ".codex/config.toml";
const ZED: &str = ".config/zed/settings.json";
const CODEX_SKILL: &str = ".codex/skills/tomc-memory/SKILL.md";

/// What a terminal shows when these answers are typed.
fn set_up_in_terminal(home: &Home, locale: &str, answers: &str) -> String {
    home.write("answers", answers);
    let line = format!("'{}' setup", binary("tomc").display());
    let mut terminal = home.command("script");
    terminal
        .args(["-qec", &line, "/dev/null"])
        .env("LANG", locale)
        .stdin(fs::File::open(home.path("answers")).unwrap());
    String::from_utf8(terminal.output().unwrap().stdout).unwrap()
}

#[test]
fn the_first_setup_offers_a_model_in_the_users_language_and_enter_declines() {
    let offers = [
        ("en_GB.UTF-8", "its model of 91 MB"),
        ("zh_CN.UTF-8", "模型（480 MB）"),
    ];
    for (locale, offer) in offers {
        let home = Home::new();
        home.write(CODEX, "");
        home.write(ZED, "{}");
        let first = set_up_in_terminal(&home, locale, "n\ny\n\n\n\n");
        assert!(first.contains(offer), "{first}");
        assert!(home.data(&["model"])["model"].is_null());
        let second = set_up_in_terminal(&home, locale, "y\n");
        assert!(second.contains("Codex") && !second.contains(offer));
    }
}

#[test]
fn it_asks_once_whether_past_sessions_may_be_searched_and_enter_declines() {
    for (answers, is_allowed) in [("n\n\n\n\n", false), ("n\ny\ny\n\n\n", true)] {
        let home = Home::new();
        home.write(CODEX, "");
        let question = "search all your past sessions";
        assert!(set_up_in_terminal(&home, "C", answers).contains(question));
        let settings = home.data(&["settings"]);
        for name in [
            "read_transcripts",
            "search_sessions",
            "keep_pruned_sessions",
        ] {
            assert_eq!(settings[name], is_allowed, "{name}");
        }
        assert!(!set_up_in_terminal(&home, "C", "n\n").contains(question));
    }
}

#[test]
fn it_asks_in_a_terminal_and_otherwise_prints_the_commands() {
    let home = Home::new();
    home.write(CODEX, "");
    home.write(ZED, "{}");
    assert_eq!(
        home.out(&["setup", "--write"]),
        "tomc setup --client codex --write --hooks --skill\ntomc setup --client zed --write\n"
    );
    let shown = set_up_in_terminal(&home, "C", "n\n\n\n\n\n");
    assert!(shown.contains("Connect Codex? [Y/n]"), "{shown}");
    assert!(home.read(CODEX).is_empty() && home.read(ZED).contains("tomc"));
}

#[test]
fn one_run_connects_adds_a_vault_and_checks_and_a_second_asks_nothing() {
    let home = Home::new();
    home.write(CODEX, "");
    home.write("My Notes/Boat.md", "The boat is moored at pier nine.");
    let first = set_up_in_terminal(&home, "C", "\n\n\n~/No Notes\n'~/My Notes'\n");
    assert!(first.contains("Everything works."), "{first}");
    let found = home.out(&["search", "boat", "--name", "My Notes"]);
    assert!(found.contains("pier nine"));

    let second = set_up_in_terminal(&home, "C", "");
    assert!(second.contains("Already set up: Codex."), "{second}");
    assert!(second.contains("Everything works.") && !second.contains('?'));
}

#[test]
fn yes_connects_everything_and_consents_to_nothing() {
    let home = Home::new();
    home.write(CODEX, "");
    home.write(ZED, "{}");
    // Codex has the server already, and lacks the hooks and the skill.
    home.out(&["setup", "--client", "codex", "--write"]);

    let first = home.data(&["setup", "--yes"]);
    assert_eq!(first["connected"], json!(["codex", "zed"]));
    assert_eq!(first["healthy"], true);
    assert!(home.read(".codex/hooks.json").contains("tomc"));
    assert!(home.read(CODEX_SKILL).contains("name: tomc-memory"));
    assert_eq!(home.data(&["settings"])["read_transcripts"], false);
    assert!(home.data(&["model"])["model"].is_null());

    let files = files_under(&home.path(".codex"));
    assert_eq!(home.data(&["setup", "--yes"])["connected"], json!([]));
    assert_eq!(files_under(&home.path(".codex")), files);

    home.out(&["setup", "--remove", "--write"]);
    assert!(home.read(CODEX).is_empty() && !home.path(".codex/skills").exists());
}

#[test]
fn yes_leaves_a_shared_server_and_an_edited_skill_alone() {
    let home = Home::new();
    home.write(".claude.json", "{}");
    let url = "http://127.0.0.1:8662/mcp";
    let shared = ["--client", "claude-code", "--mcp-url", url];
    home.out(&[&["setup", "--write"], &shared[..]].concat());
    home.out(&["setup", "--client", "codex", "--write", "--skill"]);
    let edited = home.read(CODEX_SKILL).replace("Never send", "Do not send");
    home.write(CODEX_SKILL, &edited);

    assert_eq!(
        home.data(&["setup", "--yes"])["connected"],
        json!(["codex"])
    );
    assert!(home.read(".claude.json").contains(url));
    home.out(&["setup", "--remove", "--write"]);
    assert_eq!(home.read(CODEX_SKILL), edited);
}

#[test]
fn yes_goes_on_past_a_client_that_cannot_be_changed_and_then_fails() {
    let home = Home::new();
    home.write(CODEX, "");
    fs::set_permissions(home.path(CODEX), PermissionsExt::from_mode(0o444)).unwrap();
    home.write(ZED, "{}");
    let output = home.run(&["setup", "--yes", "--json"]);
    let reply: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(reply["data"]["failed"], json!(["codex"]));
    assert_eq!(reply["data"]["connected"], json!(["zed"]));
    assert!(!home.path(CODEX_SKILL).exists());
}
