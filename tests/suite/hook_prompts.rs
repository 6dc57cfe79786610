//! Which prompts are the user's own, and so are offered notes.

use serde_json::json;

use crate::support::Home;

const NOTICE: &str = "<task-notification>\n<task-id>b1</task-id>\n<status>completed</status>\n\
    <summary>The ledger export job and its Kafka container have finished</summary>\n</task-notification>";
const QUESTION: &str = "Why does the ledger export job need the Kafka container?";

fn home_with_note() -> Home {
    let home = Home::new();
    home.git("shop", &["init"]);
    home.out(&["settings", "--prominence", "balanced"]);
    for note in [
        "Logos are SVG.",
        "Releases are cut on Tuesdays.",
        "The ledger export job needs the Kafka container.",
    ] {
        home.json_in("shop", &[], &["remember", note]);
    }
    home
}

fn is_offered_the_note(home: &Home, session: &str, prompt: &str) -> bool {
    let event = json!({"hook_event_name": "UserPromptSubmit", "session_id": session, "cwd": home.path("shop"), "prompt": prompt});
    let output = home.run_with_input(&["hook"], event.to_string().as_bytes());
    String::from_utf8(output.stdout).unwrap().contains("Kafka")
}

#[test]
fn a_prompt_that_a_client_made_gets_no_note_and_leaves_it_for_the_user() {
    let home = home_with_note();
    let place = home.path("ledger export job/Kafka container.log");
    for prompt in [
        NOTICE.to_owned(),
        format!("\r\n{}\r\n{NOTICE}", NOTICE.replace('\n', "\r\n")),
        format!("{NOTICE}\nThe output is at: {}", place.display()),
        format!("[AUTOMATIC MESSAGE - NOT FROM THE USER]\n{QUESTION}"),
        format!("<teammate-message from=\"builder\">\n{QUESTION}\n</teammate-message>"),
        format!("<bash-stdout>{QUESTION}</bash-stdout><bash-stderr></bash-stderr>"),
        format!(
            "<heartbeat>\n  <automation_id>7</automation_id>\n  <text>{QUESTION}</text>\n</heartbeat>"
        ),
        format!("<editor_selection>{QUESTION}</editor_selection>\nRename this variable"),
    ] {
        assert!(!is_offered_the_note(&home, "chat", &prompt), "{prompt}");
    }
    assert!(is_offered_the_note(&home, "chat", QUESTION));
}

#[test]
fn the_users_words_count_beside_markup() {
    let home = home_with_note();
    let prompts = [
        format!("<editor_file>main.rs</editor_file>{QUESTION}"),
        format!("{NOTICE}\n{QUESTION}"),
        format!("{QUESTION}\n<status-badge>red</status-badge>"),
        format!("<question>{QUESTION}</question>"),
        format!("<status-badge> {QUESTION}"),
        format!("[BUILD FAILED]\n{QUESTION}"),
    ];
    for (number, prompt) in prompts.iter().enumerate() {
        assert!(
            is_offered_the_note(&home, &format!("chat-{number}"), prompt),
            "{prompt}"
        );
    }
}
