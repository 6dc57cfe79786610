//! Encrypted notebooks.

use std::io::Read;

use serde_json::json;

use crate::support::{Home, Server, binary, ids, text};

const KEY: &str = "00112233445566778899aabbccddeeff00112233445566778899aabbccddeeff";

fn fill(home: &Home) {
    home.out(&[
        "remember",
        "n",
        "port = zqxone",
        "--key",
        "zqxkey",
        "--category",
        "zqxkind",
        "--tags",
        "zqxtag",
        "--about",
        "zqxfile",
    ]);
    home.out(&[
        "remember",
        "n",
        r#"[{"role": "user", "name": "zqxname", "content": "鼹鼠 zqxtwo"}]"#,
    ]);
    home.out(&["summarize", "0-1", "zqxsummary", "--name", "n"]);
    home.out(&["recall", "n", "--task", "zqxtask", "--save"]);
    home.out(&["remember", "open", "zq is plain"]);
}

#[test]
fn nothing_stays_readable_and_everything_still_works_with_the_key() {
    let home = Home::new();
    fill(&home);
    let (before, backup) = (home.out(&["export", "n"]), home.out(&["backup"]));
    let keyed =
        |arguments: &[&str]| home.json_in("", &[("TOMC_KEY", KEY)], arguments)["data"].take();
    let mut server =
        Server::spawn(home.command(binary("tomc")).env("TOMC_KEY", KEY)).initialized("cursor");
    server.call("recall_memory", json!({"name": "n", "task": "port"}));
    assert_eq!(keyed(&["encrypt", "n"])["recovery_key"], json!(null));

    let mut unpacked = Vec::new();
    flate2::read::GzDecoder::new(std::fs::File::open(backup.trim()).unwrap())
        .read_to_end(&mut unpacked)
        .unwrap();
    assert!(!String::from_utf8_lossy(&unpacked).contains("zqx"));
    assert_eq!(text(&keyed(&["export", "n"])["text"]), before.trim_end());
    assert_eq!(
        ids(&server.call("search_memory", json!({"name": "n", "query": "鼹鼠"}))),
        [1]
    );
    assert_eq!(
        server.call(
            "remember_memory",
            json!({"name": "n", "key": "zqxkey", "content": "port = zqxthree"})
        )["supersedes"],
        0
    );
    keyed(&["remember", "n", "zqxfour"]);
    assert_eq!(
        ids(&server.call("search_memory", json!({"name": "n", "tags": "zqxtag"}))),
        [2]
    );
    assert_eq!(
        ids(&server.call("search_memory", json!({"name": "n", "query": "zqxfour"}))),
        [3]
    );
    let id = keyed(&["recall", "n", "--task", "zqxthree", "--save"])["context_record"]["id"].take();
    keyed(&["contexts", "rename", text(&id), "zqxtitle"]);
    assert_eq!(
        keyed(&["contexts", "list", "--search", "zqxfour"])["contexts"][0]["title"],
        "zqxtitle"
    );
    assert!(
        home.files_holding("zqx").is_empty()
            && home.files_holding("鼹").is_empty()
            && home.files_holding(KEY).is_empty()
    );

    keyed(&["decrypt", "n"]);
    assert_eq!(ids(&home.data(&["search", "zqxtwo", "--name", "n"])), [1]);
    assert!(
        home.out(&["contexts", "show", text(&id)])
            .contains("zqxthree")
            && home
                .out(&["wake", "n", "--lines", "2"])
                .contains("zqxsummary")
    );
}

#[test]
fn a_missing_or_wrong_key_is_a_clear_error_and_changes_nothing() {
    let home = Home::new();
    fill(&home);
    // On the other systems, a cleared environment does not put the keychain out of reach.
    #[cfg(target_os = "linux")]
    home.fails(
        &["encrypt", "n"],
        "key_unavailable",
        "Nothing was encrypted",
    );
    home.json_in("", &[("TOMC_KEY", KEY)], &["encrypt", "n"]);
    for (key, cause) in [
        ("", "keychain"),
        ("abc", "not 64 hex digits"),
        (&"ff".repeat(32), "another key"),
    ] {
        for arguments in [
            &["wake", "n"][..],
            &["remember", "n", "x"],
            &["decrypt", "n"],
            &["encrypt", "open"],
        ] {
            let error = home.json_in("", &[("TOMC_KEY", key)], arguments)["error"].take();
            assert!(
                error["code"] == "key_unavailable" && text(&error["message"]).contains(cause),
                "{error}"
            );
        }
    }
    let found = home.data(&["search", "zq", "--all"]);
    assert!(found["locked"] == json!(["n"]) && ids(&found) == [0]);
    assert_eq!(
        home.data(&["contexts", "list"])["contexts"][0]["title"],
        "(encrypted)"
    );
    assert_eq!(home.data(&["forget", "n", "--yes"])["entries"], 2);
}

#[test]
fn an_encrypted_notebook_works_under_the_name_of_an_imported_snapshots_notebook() {
    let home = Home::new();
    home.out(&["remember", "shop", "port = 7002"]);
    let saved = home.data(&["recall", "shop", "--task", "port", "--save"]);
    home.out(&[
        "contexts",
        "export",
        text(&saved["context_record"]["id"]),
        "bundle",
    ]);
    home.out(&["forget", "shop", "--yes"]);
    home.out(&["contexts", "import", "bundle"]);
    home.out(&["remember", "work", "Lunch is at noon."]);
    let commands: [&[&str]; 4] = [
        &["encrypt", "work"],
        &["notebook", "rename", "work", "shop"],
        &["forget-entry", "0", "--name", "shop", "--yes"],
        &["decrypt", "shop"],
    ];
    for command in commands {
        let reply = home.json_in("", &[("TOMC_KEY", KEY)], command);
        assert_eq!(reply["success"], true, "{reply}");
    }
}

#[test]
fn encrypting_drops_the_dismissals_and_says_so() {
    let home = Home::new();
    home.out(&["remember", "n", "See [[Nowhere]]."]);
    let item = home.data(&["review", "n"])["items"][0]["id"].take();
    home.out(&["review", "n", "--dismiss", text(&item)]);
    let reply = home.json_in("", &[("TOMC_KEY", KEY)], &["encrypt", "n"]);
    assert!(
        text(&reply["data"]["summary"]).contains("dismissed"),
        "{reply}"
    );
    assert!(home.files_holding(text(&item)).is_empty());
}

#[test]
fn a_running_server_finds_an_encrypted_entry_by_its_new_tags_only() {
    let home = Home::new();
    home.out(&["remember", "n", "Lunch is at noon.", "--tags", "old"]);
    home.json_in("", &[("TOMC_KEY", KEY)], &["encrypt", "n"]);
    let mut server =
        Server::spawn(home.command(binary("tomc")).env("TOMC_KEY", KEY)).initialized("cursor");
    let tagged = |server: &mut Server, tag: &str| {
        ids(&server.call("search_memory", json!({"name": "n", "tags": tag})))
    };
    assert_eq!(tagged(&mut server, "old"), [0]);
    server.call(
        "revise_memory",
        json!({"name": "n", "entry": "0", "tags": "new"}),
    );
    assert_eq!(tagged(&mut server, "new"), [0]);
    assert!(tagged(&mut server, "old").is_empty());
}

#[cfg(target_os = "linux")]
#[test]
fn the_key_goes_into_the_keychain_and_is_shown_once() {
    let home = Home::new();
    fill(&home);
    let mut desktop = crate::support::desktop::Desktop::without_tray(&home);
    desktop.start_keychain();
    let run = |arguments: &[&str]| {
        home.json_in(
            "",
            &[("DBUS_SESSION_BUS_ADDRESS", desktop.bus())],
            arguments,
        )["data"]
            .take()
    };
    let recovery_key = crate::support::wait_for("the keychain", || {
        run(&["encrypt", "n"])["recovery_key"]
            .as_str()
            .map(str::to_owned)
    });
    assert!(
        run(&["encrypt", "open"])["recovery_key"].is_null()
            && home.files_holding(&recovery_key).is_empty()
    );
    assert_eq!(run(&["wake", "n"])["entries"], 2);
    assert_eq!(
        home.json_in("", &[("TOMC_KEY", &recovery_key)], &["decrypt", "n"])["data"]["encrypted"],
        false
    );
}
