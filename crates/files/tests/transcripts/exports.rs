//! The exports of ChatGPT and claude.ai, and JSON that is no transcript.

use std::io::Write;

use serde_json::{Value, json};
use tomc_files::Error;
use tomc_files::transcripts::{ChatChoice, Content, read_chat, read_chat_from, read_history};

use crate::support::{check, write};

fn chatgpt(title: &str, time: u64) -> Value {
    let node = |parent: &str, role: &str, parts: Value| {
        json!({
            "parent": parent,
            "message": {"author": {"role": role}, "recipient": "all", "content": {"parts": parts}},
        })
    };
    let mut search = node("sqlite", "assistant", json!(["search(…)"]));
    search["message"]["recipient"] = json!("browser");
    json!({"title": title, "create_time": time, "current_node": "answer", "mapping": {
        "root": {"parent": null, "message": null},
        "mysql": node("root", "user", json!(["Use MySQL"])),
        "sqlite": node(
            "root",
            "user",
            json!([{"asset_pointer": "image"}, format!("Use SQLite for {title}")]),
        ),
        "search": search,
        "answer": node("search", "assistant", json!(["Fine.\u{e200}cite\u{e202}turn0\u{e201}"])),
    }})
}

#[test]
fn exports_follow_the_live_branch_in_json_in_a_zip_and_in_a_folder() {
    check(
        &[json!([chatgpt("cart", 1)])],
        &["user Use SQLite for cart", "assistant Fine."],
    );
    let message = |uuid: &str, parent: &str, sender: &str, text: &str| {
        json!({
            "uuid": uuid,
            "parent_message_uuid": parent,
            "sender": sender,
            "text": "thinking too",
            "content": [{"type": "thinking", "text": "hm"}, {"type": "text", "text": text}],
        })
    };
    let branches = [
        message("1", "root", "human", "Use MySQL"),
        message("2", "root", "human", "Use SQLite"),
        message("3", "2", "assistant", "Fine."),
    ];
    check(
        &[json!([{"uuid": "c", "name": "", "chat_messages": branches}])],
        &["user Use SQLite", "assistant Fine."],
    );

    let folder = tempfile::tempdir().unwrap();
    let mut zip =
        zip::ZipWriter::new(std::fs::File::create(folder.path().join("export.zip")).unwrap());
    for (name, chats) in [
        (
            "conversations-000.json",
            json!([chatgpt("new", 9), chatgpt("old", 1)]),
        ),
        ("conversations-001.json", json!([chatgpt("middle", 5)])),
    ] {
        zip.start_file(
            format!("export/{name}"),
            zip::write::SimpleFileOptions::default(),
        )
        .unwrap();
        zip.write_all(chats.to_string().as_bytes()).unwrap();
        write(folder.path(), name, chats.to_string());
    }
    zip.finish().unwrap();
    for path in [folder.path().join("export.zip"), folder.path().to_owned()] {
        let title = |pick| {
            read_chat(&path, pick)
                .map(|(chat, count)| format!("{} of {count}", chat.title.unwrap()))
                .unwrap()
        };
        assert_eq!(
            [ChatChoice::Newest, ChatChoice::Like("MIDD")].map(title),
            ["new of 3", "middle of 3"]
        );
        let Content::Chats(chats) = read_history(&path).unwrap() else {
            panic!("an export was taken for text")
        };
        assert_eq!(
            chats
                .iter()
                .map(|chat| chat.name().unwrap())
                .collect::<Vec<_>>(),
            ["old", "middle", "new"]
        );
    }
}

#[test]
fn other_json_is_no_transcript() {
    let folder = tempfile::tempdir().unwrap();
    for text in [
        r#"{"type":"user","message":"logged in"}"#,
        r#"[{"role":"user","content":"{\"parentUuid\":1,\"sessionId\":2}"}]"#,
        "[INFO] started",
    ] {
        let content = read_history(&write(folder.path(), "log", text)).unwrap();
        assert!(matches!(content, Content::Text(read) if read == text));
    }
}

#[test]
fn a_fault_in_an_export_is_told_by_its_cause() {
    let export = |text: &[u8], end: &str| {
        let start = br#"[{"chat_messages": [{"sender": "human", "text": ""#;
        read_chat_from(
            [start, text, end.as_bytes()].concat().as_slice(),
            ChatChoice::Newest,
        )
    };
    let end = r#""}]}]"#;
    assert!(matches!(
        export(b"caf\xe9", end),
        Err(Error::UnknownEncoding)
    ));
    assert!(matches!(
        export(b"cafe", r#""}}"#),
        Err(Error::Syntax { line: 1, .. })
    ));
    assert!(matches!(
        export(&"好".as_bytes()[..2], ""),
        Err(Error::Damaged(_))
    ));

    // This is long enough for some character to lie across the end of a buffer.
    let long = "好".repeat(400_000);
    let (chat, _) = export(long.as_bytes(), end).unwrap();
    assert_eq!(chat.events[0].step.said(), Some(long.as_str()));
}
