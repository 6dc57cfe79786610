//! A secret that only its key or its neighbours give away stays out of every copy.

use serde_json::json;

use crate::support::{Chat, Home};

/// The values are joined from halves, so that scanners pass over this file.
const HEX: &str = concat!("9f2c41d0b7e85a63", "0c1d7e4b8a2f6953");
const UUID: &str = "0b1c2d3e-1111-4222-a333-4d445e5566f6";
const COMMIT: &str = "3f786850e387550fdab836ed7e6dc881de23001b";

/// The key of a note, its text, and the secret in that.
fn keyed_notes() -> [(&'static str, String, String); 7] {
    let whole = |key, secret: &str| (key, secret.to_owned(), secret.to_owned());
    [
        whole("api_token", &HEX.repeat(2)),
        whole("maps key", UUID),
        whole("wifi_password", "copper otter climbs slowly"),
        whole("door password", "Open the pod bay doors"),
        whole("nas_password", "Blue Horse 42"),
        whole("数据库密码", "woaini1314"),
        (
            "deploy_secret",
            format!("Paste {COMMIT} into the form, and press Save."),
            COMMIT.to_owned(),
        ),
    ]
}

#[test]
fn a_secret_under_a_key_is_in_no_snapshot_bundle_or_handoff() {
    for (key, note, secret) in keyed_notes() {
        let home = Home::new();
        home.out(&["remember", "n", &note, "--key", key]);
        home.out(&["remember", "n", "It is rotated in spring."]);
        assert!(
            home.out(&["recall", "n", "--task", key, "--save"])
                .contains(&secret)
        );
        let id: String = home
            .sql()
            .query_row("SELECT id FROM snapshot", [], |row| row.get(0))
            .unwrap();
        home.out(&["contexts", "export", &id, "bundle"]);
        for copy in [
            home.out(&["contexts", "show", &id]),
            home.out(&["handoff", &id]),
            home.read("bundle/CONTEXT.md"),
        ] {
            assert!(
                copy.contains("rotated in spring") && !copy.contains(&secret),
                "{copy}"
            );
        }
    }
}

#[test]
fn a_hook_offers_no_secret_that_a_key_or_the_note_before_gives_away() {
    let home = Home::new();
    home.git("shop", &["init"]);
    home.out(&["settings", "--prominence", "maximal"]);
    let remember =
        |arguments: &[&str]| home.json_in("shop", &[], &[&["remember"], arguments].concat());
    for (key, note, _) in keyed_notes() {
        remember(&[&note, "--key", key]);
    }
    remember(&[&format!("The courier portal accepts {UUID} until May.")]);
    remember(&["What is the password of the warehouse?"]);
    remember(&["Forklift: Foxglove_1987"]);

    let offer = |session: &str, name: &str, prompt: &str| {
        let event = json!({"hook_event_name": name, "session_id": session, "cwd": home.path("shop"), "prompt": prompt});
        String::from_utf8(
            home.run_with_input(&["hook"], event.to_string().as_bytes())
                .stdout,
        )
        .unwrap()
    };
    let at_start = offer("first", "SessionStart", "");
    for (key, _, secret) in keyed_notes() {
        assert!(
            at_start.contains(key) && !at_start.contains(&secret),
            "{at_start}"
        );
    }
    assert!(
        offer("second", "UserPromptSubmit", "courier portal")
            .contains("accepts [REDACTED] until May")
    );
    assert!(offer("third", "UserPromptSubmit", "forklift").contains("Forklift: [REDACTED]"));
}

#[test]
fn an_answer_to_a_question_for_a_secret_is_in_no_brief_or_snapshot() {
    for (question, secret) in [
        ("What's the key?", HEX),
        ("请问密码是多少？", "meow0312"),
        ("And the PIN?", "4821"),
    ] {
        let home = Home::new();
        let request = format!("Revert commit {COMMIT} and deploy.");
        let chat = Chat::new(&home, "chat", "shop")
            .user(&request)
            .assistant(question)
            .user(secret)
            .text();
        let brief = String::from_utf8(
            home.run_with_input(&["handoff", "-"], chat.as_bytes())
                .stdout,
        )
        .unwrap();
        let messages = json!([
            {"role": "user", "content": request},
            {"role": "assistant", "content": question},
            {"role": "user", "content": secret},
        ]);
        let id = home.snapshot(&messages.to_string(), &format!("Deploy with {secret}"));
        for copy in [brief, home.out(&["contexts", "show", &id])] {
            assert!(
                copy.contains(COMMIT) && copy.contains("[REDACTED]") && !copy.contains(secret),
                "{copy}"
            );
        }
        assert!(home.out(&["contexts"]).contains("Deploy with [REDACTED]"));
    }
}

#[test]
fn a_history_made_only_of_labels_and_signs_is_still_redacted() {
    let home = Home::new();
    let noise: String = ["password ", "key=", "://", "token: \"", "a1", "|pw"]
        .map(|piece| piece.repeat(20_000) + "\n")
        .concat();
    let id = home.snapshot(&format!("{noise}The courier key is {HEX}."), "courier");
    assert!(
        home.out(&["contexts", "show", &id])
            .contains("The courier key is [REDACTED].")
    );
}

#[test]
fn a_session_is_listed_without_the_secret_in_its_first_message() {
    let home = Home::new();
    let request = format!("Post to https://example.com/hook/{UUID} with {HEX} as the key");
    Chat::new(&home, "chat", "shop")
        .user(&request)
        .assistant("Done.")
        .save(&home);
    let listed = home.data(&["sessions"]).to_string();
    assert!(
        listed.contains("hook/[REDACTED] with [REDACTED]"),
        "{listed}"
    );
    assert!(
        home.files_holding(HEX)
            .iter()
            .all(|file| file.starts_with(home.path(".claude")))
    );
}

/// Remembers one note, and returns the reply and each kind of copy that is then made of it.
fn reply_and_copies(note_and_labels: &[&str]) -> (String, [String; 3]) {
    let home = Home::new();
    home.git("shop", &["init"]);
    home.out(&["settings", "--prominence", "maximal"]);
    let remember = |arguments: &[&str]| {
        let command = [&["remember"], arguments].concat();
        home.json_in("shop", &[], &command).to_string()
    };
    let reply = remember(note_and_labels);
    remember(&["It is rotated in spring."]);
    home.out(&["recall", "shop", "--task", "all", "--save"]);
    let id: String = home
        .sql()
        .query_row("SELECT id FROM snapshot", [], |row| row.get(0))
        .unwrap();
    let event =
        json!({"hook_event_name": "SessionStart", "session_id": "s", "cwd": home.path("shop")});
    let offer = home.run_with_input(&["hook"], event.to_string().as_bytes());
    let copies = [
        home.out(&["contexts", "show", &id]),
        home.out(&["handoff", &id]),
        String::from_utf8(offer.stdout).unwrap(),
    ];
    (reply, copies)
}

#[test]
fn a_secret_that_reads_like_code_or_like_a_word_is_in_no_copy() {
    let notes: [(&[&str], &str); 11] = [
        (&["POSTGRES_PASSWORD: super_secret"], "super_secret"),
        (&["POSTGRES_PASSWORD=dev_password"], "dev_password"),
        (&["export PGPASSWORD=hello.world"], "hello.world"),
        (
            &["admin / sunflower7", "--key", "router login"],
            "sunflower",
        ),
        (
            &["user bob, sunflower", "--key", "credentials"],
            "sunflower",
        ),
        (&["my_secret", "--key", "password"], "my_secret"),
        (&["hello.world", "--key", "password for the NAS"], "hello"),
        (
            &["user: bob\nsunflower", "--key", "mail login"],
            "sunflower",
        ),
        (&["sunflower77", "--category", "password"], "sunflower"),
        (&["sunflower", "--tags", "home,passwords"], "sunflower"),
        (
            &["Type sunflower7 at the door.", "--tags", "密码"],
            "sunflower",
        ),
    ];
    for (note, secret) in notes {
        let (reply, copies) = reply_and_copies(note);
        assert!(reply.contains(r#""has_secret":true"#), "{note:?}: {reply}");
        for copy in copies {
            assert!(copy.contains("[REDACTED]"), "{note:?}: {copy}");
            assert!(!copy.contains(secret), "{note:?}: {copy}");
        }
    }
}

#[test]
fn a_note_that_is_only_about_a_secret_stays_in_copies() {
    for note in [
        ["It is kept in the team's safe.", "--key", "password"],
        ["twelve characters", "--key", "password policy"],
        ["~/.config/shop/pass", "--key", "password"],
        ["marguerite", "--key", "username"],
        ["Fix redirect loop", "--tags", "login"],
    ] {
        let (_, copies) = reply_and_copies(&note);
        for copy in copies {
            assert!(copy.contains(note[0]), "{note:?}: {copy}");
        }
    }
}

#[test]
fn a_file_that_is_remembered_into_a_vault_gets_the_warning_and_links() {
    for category in ["source", "evidence", "decision"] {
        let home = Home::new();
        home.write("v/Mira.md", "# Mira\n\nMira looks after the queue workers.");
        home.out(&["vault", "add", "v", "--name", "v"]);
        let text = "Mira looks after the queue workers.\n\nDB_PASSWORD=sunflower7\n";
        home.write("meeting.md", text);
        let reply = home.data(&[
            "remember",
            "v",
            "--file",
            "meeting.md",
            "--category",
            category,
        ]);
        assert_eq!(reply["has_secret"], true, "{reply}");
        assert_eq!(reply["links"][0], "[[Mira]]", "{reply}");
    }
}

#[test]
fn a_password_of_everyday_words_stays_out_of_a_snapshot_and_talk_of_passwords_stays_in() {
    let home = Home::new();
    let snapshot_of = |line: &str| {
        let history = crate::support::long_history(line);
        let arguments = [
            "prepare",
            "-",
            "--task",
            "password or passphrase",
            "--budget",
            "80",
            "--save",
        ];
        assert!(
            home.run_with_input(&arguments, history.as_bytes())
                .status
                .success()
        );
        let id = home.data(&["contexts"])["contexts"][0]["id"].take();
        home.out(&["contexts", "show", id.as_str().unwrap()])
    };
    for (line, secret) in [
        ("The password is football.", "football"),
        ("The wifi password is chocolate", "chocolate"),
        ("POSTGRES_PASSWORD=secret", "secret"),
        ("password: example", "example"),
        (
            "What is the passphrase?\nmy dog eats purple socks",
            "purple",
        ),
        ("The passphrase is my dog eats purple socks.", "purple"),
        ("The password for the NAS is we ride at dawn", "dawn"),
        (
            "Disk passphrase: purple monkeys dance at midnight",
            "monkeys",
        ),
    ] {
        let snapshot = snapshot_of(line);
        assert!(
            snapshot.contains("[REDACTED]") && !snapshot.contains(secret),
            "{snapshot}"
        );
    }
    for line in [
        "The password is secret.",
        "The password is forgotten.",
        "The password is kept in the safe.",
        "The password is the same as before.",
        "The password is too short for this site.",
        "The password is a long random string.",
        "Invalid password: you have two tries left",
        "connect(password=secret)",
    ] {
        let id = home.snapshot(line, "task");
        assert!(
            home.out(&["contexts", "show", &id]).contains(line),
            "{line}"
        );
    }
}
