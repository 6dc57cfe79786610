//! A pause holds for every read, with or without hooks.

use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::support::{Chat, Home, Server, binary};

fn is_paused(server: &mut Server) -> bool {
    server.call("remember_memory", json!({"name": "n", "content": "x"}))["status"] == "paused"
}

fn server_in(home: &Home, folder: &str) -> Server {
    Server::spawn(home.command(binary("tomc")).current_dir(home.path(folder)))
        .initialized("claude-code")
}

#[test]
fn no_tool_reads_anything_while_tomc_is_paused() {
    let home = Home::new();
    home.out(&["remember", "Quokkamarker", "Quokkamarker"]);
    let id = home.snapshot("Quokkamarker", "Quokkamarker");
    home.out(&["settings", "--enabled", "off"]);
    let mut server = Server::start(&home, "cursor");
    let name = "quokkamarker";
    for (tool, arguments) in [
        ("get_context", json!({"context_id": id})),
        ("make_handoff", json!({"context_id": id})),
        ("list_contexts", json!({})),
        ("list_memories", json!({})),
        ("search_memory", json!({"all": true})),
        ("read_memory", json!({"name": name, "entry": "0"})),
        ("wake_memory", json!({"name": name})),
        ("review_memory", json!({})),
        ("recall_memory", json!({"name": name, "task": "all"})),
    ] {
        let result = server.result(tool, arguments).to_string();
        assert!(
            result.contains("paused") && !result.contains("Quokkamarker"),
            "{tool}: {result}"
        );
    }
}

#[test]
fn a_person_can_list_delete_and_back_up_while_tomc_is_paused_but_reads_no_text() {
    let home = Home::new();
    home.out(&["remember", "n", "Quokkamarker"]);
    let id = home.snapshot("Quokkamarker", "task");
    home.out(&["settings", "--enabled", "off"]);
    let reads: [&[&str]; 4] = [
        &["contexts", "show", &id],
        &["contexts", "export", &id, "bundle"],
        &["export", "n"],
        &["read", "0", "--name", "n"],
    ];
    for read in reads {
        home.fails(read, "paused", "paused");
    }
    assert!(home.out(&["contexts", "list"]).contains(&id));
    assert!(home.out(&["list"]).contains("1 entry"));
    home.out(&["backup"]);
    home.out(&["contexts", "delete", &id]);
}

#[test]
fn a_chat_that_was_paused_after_a_long_silence_stays_paused_without_hooks() {
    let home = Home::new();
    let chat = Chat::new(&home, "private", "shop")
        .user("Draft my will")
        .assistant("Drafted.");
    let transcript = std::fs::File::options()
        .write(true)
        .open(chat.save(&home))
        .unwrap();
    transcript
        .set_modified(SystemTime::now() - Duration::from_hours(13))
        .unwrap();
    home.out(&["sessions", "pause", "private"]);

    let mut command = home.command(binary("tomc"));
    assert!(is_paused(
        &mut Server::spawn(command.env("CLAUDE_CODE_SESSION_ID", "private"))
            .initialized("claude-code")
    ));
    // A client that gives no id is known by the transcript that it has just written.
    chat.user("Go on").save(&home);
    assert!(is_paused(&mut server_in(&home, "shop")));
    Chat::new(&home, "public", "shop")
        .user("Fix the uploads")
        .assistant("Fixed.")
        .save(&home);
    assert!(!is_paused(&mut server_in(&home, "shop")));
}

#[test]
fn a_call_that_leaves_out_its_id_does_not_get_round_the_pause_of_its_projects_chat() {
    let home = Home::new();
    home.out(&["list"]);
    for (id, folder) in [("private", "shop"), ("public", "blog")] {
        home.repository(folder);
        let event =
            json!({"hook_event_name": "SessionStart", "session_id": id, "cwd": home.path(folder)});
        home.run_with_input(&["hook"], event.to_string().as_bytes());
    }
    home.out(&["sessions", "pause", "private"]);
    assert!(is_paused(&mut server_in(&home, "shop")) && !is_paused(&mut server_in(&home, "blog")));
}
