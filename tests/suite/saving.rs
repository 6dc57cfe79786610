//! A note is stored as it was given, once, and a slip on the command line is never stored.

use serde_json::{Value, json};

use crate::support::{Home, binary, wait_until};

fn texts(home: &Home, name: &str) -> Vec<Value> {
    let export: Value = serde_json::from_str(&home.out(&["export", name])).unwrap();
    export["entries"]
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| entry["text"].clone())
        .collect()
}

#[test]
fn json_data_that_has_roles_is_stored_whole() {
    let home = Home::new();
    let notes = [
        r#"[{"role":"admin","perms":["purge"]},{"role":"viewer","content":"read only","quota":512}]"#,
        r#"[{"role":"user","content":"May read.","quota":5}]"#,
        r#"[{"role":"user","content":"May read."},{"content":"No role."}]"#,
    ];
    notes
        .iter()
        .for_each(|note| _ = home.out(&["remember", "n", note]));
    assert_eq!(texts(&home, "n"), notes);
    home.write("roles.json", notes[0]);
    home.out(&["remember", "file", "--file", "roles.json"]);
    assert_eq!(texts(&home, "file"), notes[..1]);
    let chat = r#"[{"role":"user","content":"Hi.","model":"m"},{"role":"assistant","content":"Hello.","model":"m"}]"#;
    home.run_with_input(&["remember", "chat", "--file", "-"], chat.as_bytes());
    assert_eq!(texts(&home, "chat"), ["Hi.", "Hello."]);
}

#[test]
fn an_unknown_option_is_never_taken_for_text() {
    let home = Home::new();
    let slips: [&[&str]; 5] = [
        &["remember", "Deploys go out on Mondays", "--pin"],
        &["remember", "n", "--note=two words"],
        &["remember", "-p", "Deploys go out on Mondays"],
        &["remember", "n", "—pin"],
        &["prepare", "-", "--task", "--save"],
    ];
    for arguments in slips {
        assert_eq!(home.run(arguments).status.code(), Some(2), "{arguments:?}");
    }
    assert_eq!(home.data(&["list"])["total"], 0);
    home.out(&["remember", "n", "- a list item"]);
    home.out(&["remember", "n", "--force is never allowed"]);
    home.out(&["remember", "n", "--", "--pin"]);
    assert_eq!(
        texts(&home, "n"),
        ["- a list item", "--force is never allowed", "--pin"]
    );
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs a Unix shell")]
fn a_name_before_a_pipe_is_not_saved_as_the_note() {
    let home = Home::new();
    home.repository("site");
    home.out(&["remember", "my shop", "First."]);
    for name in ["shop", "my shop", "商店"] {
        let script = r#"cd site; echo "Refunds take five days." | "$0" remember "$1""#;
        let output = home
            .command("sh")
            .args(["-c", script])
            .arg(binary("tomc"))
            .arg(name)
            .output()
            .unwrap();
        assert!(
            String::from_utf8_lossy(&output.stderr).contains("remember NAME -"),
            "{name}"
        );
    }
    assert_eq!(home.data(&["list"])["total"], 1);
    assert_eq!(
        home.json_in("site", &[], &["remember", "Oneword"])["data"]["name"],
        "site"
    );
}

#[test]
fn a_file_that_was_cut_short_is_finished_by_running_it_again() {
    const MESSAGES: usize = 12_000;
    let home = Home::new();
    home.out(&["remember", "n", "Hello."]);
    let chat: Vec<Value> = (0..MESSAGES)
        .map(|n| json!({"role": "user", "content": format!("message {n}")}))
        .collect();
    home.write("chat.json", json!(chat).to_string());
    let arguments = ["remember", "n", "--file", "chat.json"];
    let mut first_run = home
        .command(binary("tomc"))
        .args(arguments)
        .stderr(std::process::Stdio::null())
        .spawn()
        .unwrap();
    let count = || {
        home.sql()
            .query_row("SELECT entries FROM notebook", [], |row| {
                row.get::<_, usize>(0)
            })
            .unwrap_or(0)
    };
    wait_until("the first batch", || count() > 1);
    first_run.kill().unwrap();
    first_run.wait().unwrap();

    home.out(&arguments);
    let expected: Vec<Value> = chat
        .iter()
        .map(|message| message["content"].clone())
        .collect();
    assert!(texts(&home, "n")[1..] == expected);
}

#[test]
fn a_bundle_never_replaces_a_folders_own_file() {
    let home = Home::new();
    let id = home.snapshot("port = 7001", "port");
    for name in ["CONTEXT.md", "metadata.json"] {
        let folder = name.to_lowercase();
        home.write(&format!("{folder}/{name}"), "Ours.");
        home.fails(
            &["contexts", "export", &id, &folder, "--force"],
            "folder_in_use",
            name,
        );
        assert_eq!(home.read(&format!("{folder}/{name}")), "Ours.");
    }
}

#[test]
fn a_file_with_a_single_foreign_sign_or_name_is_read_as_its_likeliest_author_saved_it() {
    let home = Home::new();
    let files: [(&[u8], &str); 3] = [
        (b"item,price\nrent,\xa3500\nfood,\xa3120\n", "rent,£500"),
        (
            b"\xb8\xba\xd4\xf0\xc8\xcb\xa3\xba\xcd\xf5\xc0\xda",
            "负责人：王磊",
        ),
        (b"Il est tr\xe8s tard.\n", "très"),
    ];
    for (bytes, words) in files {
        home.write("notes.txt", bytes);
        let read = home.out(&["prepare", "notes.txt", "--task", "all"]);
        assert!(read.contains(words), "{read}");
    }
}
