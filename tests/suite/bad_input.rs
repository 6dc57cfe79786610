//! Bad input gets a message that names the cause, and changes nothing.

use serde_json::json;

use crate::support::{Home, Server, long_history};

const LIMIT: usize = 64 << 20;

#[test]
fn a_bad_file_is_refused_by_prepare_and_by_remember() {
    let home = Home::new();
    home.write("photo.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR");
    home.write("program", b"\x7fELF\x02\x01\x01\0\0\0");
    home.write("half.txt", &"端口是七千零一".as_bytes()[..20]);
    home.write(
        "cut.json",
        r#"[{"role": "user", "content": "private words"}, {"role": "#,
    );
    home.write(
        "no-role.json",
        r#"[{"role": "user", "content": "a"}, {"content": "b"}]"#,
    );
    home.write("blank.txt", "\u{feff} \n\n");
    home.write("folder/file", "");
    std::fs::File::create(home.path("huge.txt"))
        .unwrap()
        .set_len(LIMIT as u64 + 1)
        .unwrap();
    // Tesseract is installed only for the tests on Linux.
    let picture_fault = if cfg!(target_os = "linux") {
        "damaged"
    } else {
        "no text"
    };
    for (file, code, cause) in [
        ("missing.txt", "not_found", "missing.txt does not exist"),
        ("folder", "file_unusable", "is a folder"),
        ("photo.png", "file_unusable", picture_fault),
        ("program", "not_text", "binary"),
        ("half.txt", "not_text", "encoding"),
        ("cut.json", "malformed_history", "cut off at line 1"),
        (
            "no-role.json",
            "malformed_history",
            "Message 2 has no \"role\"",
        ),
        ("blank.txt", "invalid_argument", "empty"),
        ("huge.txt", "too_large", "64 MiB"),
    ] {
        home.fails(
            &["prepare", file, "--task", "anything", "--save"],
            code,
            cause,
        );
        home.fails(&["remember", "notes", "--file", file], code, cause);
    }
    let status = home.data(&["status"]);
    assert_eq!(
        [
            &status["notebooks"],
            &status["contexts"],
            &status["last_preparation"]
        ],
        [&json!(0), &json!(0), &json!(null)]
    );
}

#[test]
fn bad_arguments_are_refused() {
    let home = Home::new();
    home.write("chat.txt", long_history("port = 7002"));
    home.fails(
        &["prepare", "chat.txt", "--task", " "],
        "invalid_argument",
        "task is empty",
    );
    home.fails(
        &["prepare", "chat.txt", "--task", &"长".repeat(20_001)],
        "too_large",
        "20,000",
    );
    home.fails(
        &["prepare", "chat.txt", "--task", "port", "--budget", "-5"],
        "invalid_argument",
        "positive integer",
    );
    home.fails(
        &["prepare", "chat.txt", "--task", "port", "--budget", "2"],
        "budget_too_small",
        "No evidence fits",
    );
    home.fails(
        &["remember", &"n".repeat(121), "x"],
        "invalid_argument",
        "1 to 120",
    );
    home.fails(
        &["recall", "nothing", "--task", "port"],
        "not_found",
        "no notebook named",
    );
    home.fails(
        &["forget", "nothing", "--yes"],
        "not_found",
        "no notebook named",
    );
    home.fails(&["forget", "notes"], "confirmation_required", "for good");
    home.fails(&["erase-all"], "confirmation_required", "for good");
    #[cfg(target_os = "linux")]
    home.fails(&["open"], "not_found", "no display");
}

#[test]
fn a_history_past_the_limit_is_refused_and_the_server_goes_on() {
    let home = Home::new();
    let output = home.run_with_input(&["prepare", "-", "--task", "x"], &vec![b'x'; LIMIT + 1]);
    assert!(String::from_utf8_lossy(&output.stderr).contains("64 MiB"));

    let mut server = Server::start(&home, "test");
    for size in [LIMIT + 1, LIMIT + (1 << 20)] {
        let history = "x".repeat(size);
        server.send_line(&format!(r#"{{"method":"tools/call","params":{{"name":"prepare_context","arguments":{{"history":"{history}","task":"x"}}}},"jsonrpc":"2.0","id":"big"}}"#));
        let reply = server.receive();
        assert_eq!(
            (
                &reply["id"],
                &reply["result"]["structuredContent"]["error"]["code"]
            ),
            (&json!("big"), &json!("too_large"))
        );
    }
    assert_eq!(server.call("get_usage_stats", json!({}))["preparations"], 0);
}

#[cfg(target_os = "linux")]
#[test]
fn awkward_shapes_end_cleanly_under_a_cap_on_memory() {
    let home = Home::new();
    let shapes = [
        "x",
        "ab\n",
        "[",
        r#"[{"role":"user","content":"#,
        "> - [[*(",
        "-----BEGIN PRIVATE KEY-----\n",
        "curl x --token=abcd1 ",
    ];
    for (number, shape) in shapes.iter().enumerate() {
        home.write("notes/in.md", shape.repeat(300_000 / shape.len()));
        let name = format!("n{number}");
        for command in [
            &["prepare", "notes/in.md", "--task", "x", "--save"][..],
            &["remember", &name, "--file", "notes/in.md"],
            &["import", "notes/in.md"],
            &["handoff", "notes/in.md"],
            &["vault", "scan", "notes"],
        ] {
            let output = home
                .command("prlimit")
                .arg("--data=500000000")
                .arg(crate::support::binary("tomc"))
                .args(command)
                .output()
                .unwrap();
            assert!(
                matches!(output.status.code(), Some(0 | 1)),
                "{shape}, {command:?}: {}",
                String::from_utf8_lossy(&output.stderr)
            );
        }
    }
}
