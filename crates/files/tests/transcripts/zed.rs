//! The database of Zed's agent.

use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use serde_json::json;
use tomc_files::transcripts::{ChatChoice, read_chat};

use crate::support::{listed, outline, text, write};

#[test]
fn both_versions_are_read_and_an_unknown_one_says_so() {
    let call = |id, name, input| json!({"id": id, "name": name, "input": input});
    let newer = json!({"version": "0.3.0", "messages": [
        {"User": {"content": [{"Text": "Build it"}, {"Mention": {"content": "int a;"}}]}},
        {"Agent": {
            "content": [
                {"Thinking": {"text": "Hmm"}},
                {"Text": "On it."},
                {"ToolUse": call("1", "edit_file", json!({"path": "shop/a.c"}))},
                {"ToolUse": call("2", "terminal", json!({"command": "make"}))},
            ],
            "tool_results": {
                "1": {"is_error": false, "content": {"Text": "Edited"}},
                "2": {"is_error": false, "content": {"Text": "Command \"make\" failed with exit code 2.\n\nerror: no rule"}},
            },
        }},
        "Resume",
    ]});
    let older = json!({"version": "0.2.0", "messages": [
        {"role": "user", "segments": text("Look")},
        {"role": "user", "segments": text("Continue where you left off"), "is_hidden": true},
        {"role": "assistant", "segments": [{"type": "thinking", "text": "Hmm"}],
            "tool_uses": [call("1", "grep", json!({}))], "tool_results": [{"tool_use_id": "1", "content": "a"}]},
    ]});
    let unknown = json!({"version": "9.0.0", "turns": []});

    let home = tempfile::tempdir().unwrap();
    let path = write(home.path(), ".local/share/zed/threads/threads.db", "");
    let database = rusqlite::Connection::open(&path).unwrap();
    database
        .execute_batch(
            "CREATE TABLE threads (id, summary, updated_at, data_type, data, folder_paths)",
        )
        .unwrap();
    let packed = compress_to_vec(newer.to_string().as_bytes(), CompressionLevel::Fastest);
    for row in [
        ("new", "zstd", packed),
        ("old", "json", older.to_string().into()),
        ("next", "json", unknown.to_string().into()),
    ] {
        let insert =
            "INSERT INTO threads VALUES (?, 'Build', '2027-01-15T08:00:00Z', ?, ?, '/shop\n/blog')";
        database.execute(insert, row).unwrap();
    }
    let steps = |id| read_chat(&path, ChatChoice::Id(id)).map(|(chat, _)| outline(&chat));
    assert_eq!(
        steps("new").unwrap(),
        [
            "user Build it",
            "assistant On it.",
            "change a.c Succeeded",
            "run make: error: no rule"
        ]
    );
    assert_eq!(steps("old").unwrap(), ["user Look", "use grep Succeeded"]);
    assert!(
        steps("next")
            .unwrap_err()
            .to_string()
            .contains("version of its format")
    );
    assert_eq!(
        listed(home.path(), &[]),
        ["new", "old"].map(|id| format!("zed | {id} | Build | /shop | 1800000000"))
    );
}
