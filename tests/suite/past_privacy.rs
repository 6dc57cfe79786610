//! The index of past sessions needs consent, holds no secret, and forgets down to the bytes.

use serde_json::json;

use crate::past_sessions::{ERROR, mended_build, sessions_in};
use crate::support::{Chat, Home, Http, Server, binary};

/// Whether any of our own files has this word, as text or as a term of the index.
fn is_stored(home: &Home, word: &str) -> bool {
    let files = [word, &word.to_lowercase()].map(|form| home.files_holding(form));
    files
        .concat()
        .iter()
        .any(|file| file.starts_with(home.path(".tomc")))
}

/// The marker is in no title, since the list of sessions keeps those.
fn private_chat(home: &Home, project: &str) -> Chat {
    Chat::new(home, "private", project)
        .user("Plan the party")
        .assistant("The guest is Zqxmarker.")
}

fn home_with_private_chat() -> Home {
    let home = Home::new();
    home.repository("diary");
    private_chat(&home, "diary").save(&home);
    mended_build(&home, "build", "shop").save(&home);
    home.out(&["sessions", "index"]);
    assert!(is_stored(&home, "Zqxmarker"));
    home
}

fn listed(home: &Home) -> Vec<String> {
    let data = home.data(&["sessions", "search", "--all"]);
    sessions_in(&data).into_iter().map(str::to_owned).collect()
}

#[test]
fn nothing_is_indexed_or_searched_without_consent() {
    let home = Home::new();
    private_chat(&home, "diary").save(&home);
    home.out(&["settings", "--read-transcripts", "on"]);
    let mut server = Server::start(&home, "cursor");
    assert!(
        server
            .refusal("search_sessions", json!({"query": "guest"}))
            .contains("tomc sessions index")
    );
    assert!(
        server
            .refusal("read_session", json!({"session": "private"}))
            .contains("is off")
    );
    home.fails(&["catch-up"], "reading_disabled", "Search sessions");
    assert!(!is_stored(&home, "Zqxmarker"));
    assert!(home.data(&["doctor"]).to_string().contains("searching_off"));
}

#[test]
fn switching_off_or_erasing_leaves_no_byte() {
    let ways: [&[&str]; 3] = [
        &["settings", "--search-sessions", "off"],
        &["settings", "--read-transcripts", "off"],
        &["erase-all", "--yes"],
    ];
    for way in ways {
        let home = home_with_private_chat();
        home.out(way);
        assert!(!is_stored(&home, "Zqxmarker"), "{way:?}");
        home.fails(
            &["sessions", "search", "guest"],
            "reading_disabled",
            "Search sessions",
        );
    }
}

#[test]
fn a_forgotten_session_leaves_no_byte_and_stays_out_when_it_grows() {
    let home = home_with_private_chat();
    home.out(&["sessions", "forget", "private"]);
    assert!(!is_stored(&home, "Zqxmarker"));
    private_chat(&home, "diary")
        .user("And the cake?")
        .save(&home);
    home.out(&["erase-all", "--yes"]);
    home.out(&["sessions", "index"]);
    assert_eq!(listed(&home), ["build"]);
    assert!(!is_stored(&home, "Zqxmarker"));
}

#[test]
fn a_paused_session_or_an_excluded_project_is_out_until_that_is_undone() {
    for (out, back) in [
        (["pause", "private"], ["resume", "private"]),
        (["exclude", "diary"], ["include", "diary"]),
    ] {
        let home = home_with_private_chat();
        home.out(&["sessions", out[0], out[1]]);
        assert!(!is_stored(&home, "Zqxmarker"), "{out:?}");
        private_chat(&home, "diary")
            .user("And the cake?")
            .save(&home);
        assert_eq!(listed(&home), ["build"]);
        assert!(!is_stored(&home, "Zqxmarker"), "{out:?}");
        home.out(&["sessions", back[0], back[1]]);
        assert_eq!(listed(&home), ["private", "build"]);
    }
}

#[test]
fn a_session_that_is_kept_out_leaves_no_title_even_after_it_grows_or_a_restore() {
    let ways = [
        ["forget", "private"],
        ["exclude", "diary"],
        ["pause", "private"],
    ];
    for way in ways {
        let home = home_with_private_chat();
        assert!(home.out(&["sessions"]).contains("Plan the party"));
        std::fs::rename(home.out(&["backup"]).trim(), home.path("earlier.gz")).unwrap();
        home.out(&["sessions", way[0], way[1]]);
        assert!(!is_stored(&home, "Plan the party"), "{way:?}");

        private_chat(&home, "diary")
            .user("And the cake?")
            .save(&home);
        // The first listing reads the file, and the second has it stored.
        for _ in 0..2 {
            let has_title = home.out(&["sessions"]).contains("Plan the party");
            assert_eq!(has_title, way[0] == "pause", "{way:?}");
        }
        home.out(&["backup"]);
        assert!(!is_stored(&home, "Plan the party"), "{way:?}");
        home.out(&["restore", "earlier.gz"]);
        assert!(!is_stored(&home, "Plan the party"), "{way:?}");
    }
}

#[test]
fn only_a_person_gets_the_handoff_of_a_forgotten_or_excluded_session() {
    for way in [["forget", "private"], ["exclude", "diary"]] {
        let home = home_with_private_chat();
        home.out(&["sessions", way[0], way[1]]);
        let mut command = home.command(binary("tomc"));
        let mut server =
            Server::spawn(command.current_dir(home.path("diary"))).initialized("cursor");
        for session in ["private", "latest"] {
            let refusal = server.refusal("make_handoff", json!({"session": session}));
            assert!(refusal.contains("was forgotten"), "{way:?}: {refusal}");
        }
        server.call("make_handoff", json!({"session": "build"}));
        assert!(home.out(&["handoff", "private"]).contains("Plan the party"));
    }
}

#[test]
fn an_excluded_project_stays_out_after_a_move() {
    let home = home_with_private_chat();
    home.out(&["sessions", "exclude", "diary"]);
    std::fs::rename(home.path("diary"), home.path("journal")).unwrap();
    private_chat(&home, "journal").save(&home);
    assert_eq!(listed(&home), ["build"]);
}

#[test]
fn the_index_follows_a_deleted_transcript_unless_the_user_keeps_such_sessions() {
    let home = home_with_private_chat();
    home.out(&["settings", "--keep-pruned-sessions", "on"]);
    std::fs::remove_file(home.path(".claude/projects/p/private.jsonl")).unwrap();
    home.out(&["sessions", "index"]);
    assert!(
        home.out(&["sessions", "show", "private"])
            .contains("Zqxmarker")
    );
    home.out(&["settings", "--keep-pruned-sessions", "off"]);
    assert!(!is_stored(&home, "Zqxmarker"));

    std::fs::remove_file(home.path(".claude/projects/p/build.jsonl")).unwrap();
    assert!(listed(&home).is_empty());
    crate::support::wait_until("the worker to take it out", || {
        !is_stored(&home, "vendored")
    });
}

#[test]
fn a_secret_is_stored_nowhere_even_if_it_is_named_only_later() {
    const SECRET: &str = "zq7x9wk2mv4tr8pb";
    let home = Home::new();
    let chat = Chat::new(&home, "keys", "shop")
        .user("Connect to the database")
        .assistant(&format!("I tried {SECRET} and it worked."))
        .run(
            "PGPASSWORD=hunter2zqx psql",
            true,
            "Exit code 1\nerror: hunter2zqx was refused",
        );
    chat.save(&home);
    home.out(&["sessions", "index"]);
    assert!(!is_stored(&home, "hunter2zqx") && is_stored(&home, SECRET));
    chat.user(&format!("By the way, the password is {SECRET}"))
        .save(&home);
    home.out(&["sessions", "index"]);
    assert!(!is_stored(&home, SECRET));
    assert!(
        home.out(&["sessions", "show", "keys"])
            .contains("I tried [REDACTED]")
    );
}

#[test]
fn the_http_door_serves_no_session() {
    let home = home_with_private_chat();
    home.out(&["remember", "n", "A note about the linker."]);
    let http = Http::start(&home, &[], &[]);
    for (tool, arguments) in [
        ("search_sessions", json!({"query": ERROR, "all": true})),
        ("read_session", json!({"session": "build"})),
        ("make_handoff", json!({"session": "static build"})),
    ] {
        let (_, reply) = http.api(&http.key, tool, &arguments);
        assert_eq!(reply["error"]["code"], "forbidden", "{tool}");
    }
    let (_, notes) = http.api(
        &http.key,
        "search_memory",
        &json!({"name": "n", "query": ERROR}),
    );
    assert!(!notes.to_string().contains("static build"));
}

#[cfg(unix)]
#[test]
fn the_doctor_names_a_database_beside_the_main_one_that_others_can_read() {
    use std::os::unix::fs::PermissionsExt;

    let home = Home::new();
    home.out(&["auth", "pair"]);
    let access_file = home.path(".tomc/memory.sqlite3-access");
    std::fs::set_permissions(&access_file, std::fs::Permissions::from_mode(0o644)).unwrap();
    let diagnosis = home.json_in("", &[], &["doctor"]).to_string();
    assert!(
        diagnosis.contains(&format!("chmod 600 {}", access_file.display())),
        "{diagnosis}"
    );
}
