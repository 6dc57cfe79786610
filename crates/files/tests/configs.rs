//! What setup writes on the systems that the other tests do not run on.

use base64::Engine;
use serde_json::{Value, json};
use tomc_files::configs::{HookChoice, Server, Target, apply_all};
use tomc_files::{Client, Places, System};

const PROGRAM: &str = r"C:\Users\测试 User (2)\tomc.exe";

fn server() -> Server {
    Server {
        program: PROGRAM.to_owned(),
        memory_path: None,
        url: None,
    }
}

#[test]
fn files_are_where_each_system_has_them() {
    let home = tempfile::tempdir().unwrap();
    let files = |system, client| {
        let files = Client::with_id(client).unwrap().files(&Places::new(
            system,
            home.path().to_owned(),
            |_| None,
        ));
        files
            .iter()
            .map(|file| {
                file.strip_prefix(home.path())
                    .unwrap()
                    .display()
                    .to_string()
                    .replace('\\', "/")
            })
            .collect::<Vec<_>>()
    };
    assert_eq!(
        files(System::MacOs, "vscode"),
        ["Library/Application Support/Code/User/mcp.json"]
    );
    assert_eq!(files(System::MacOs, "zed"), [".config/zed/settings.json"]);
    assert_eq!(
        files(System::Windows, "zed"),
        ["AppData/Roaming/Zed/settings.json"]
    );
    let both = [
        "AppData/Roaming/Claude",
        "AppData/Local/Packages/Claude_x1/LocalCache/Roaming/Claude",
    ];
    both.iter()
        .for_each(|folder| std::fs::create_dir_all(home.path().join(folder)).unwrap());
    assert_eq!(
        files(System::Windows, "claude-desktop"),
        both.map(|folder| format!("{folder}/claude_desktop_config.json"))
    );
}

#[test]
fn on_windows_a_path_with_spaces_stays_one_argument_and_is_known_again() {
    let home = tempfile::tempdir().unwrap();
    let places = Places::new(System::Windows, home.path().to_owned(), |_| None);
    let last_file = |client| {
        let target = Target::new(Client::with_id(client).unwrap(), &places, None);
        let edits = target.connecting(&server(), HookChoice::Add).unwrap();
        apply_all(&edits, "now").unwrap();
        assert!(
            target
                .connecting(&server(), HookChoice::Add)
                .unwrap()
                .is_empty()
        );
        assert!(
            target
                .disconnecting()
                .unwrap()
                .iter()
                .map(|edit| &edit.after)
                .eq(edits.iter().map(|_| &None))
        );
        serde_json::from_str::<Value>(edits.last().unwrap().after.as_ref().unwrap()).unwrap()
    };
    let hook = |client| last_file(client)["hooks"]["SessionStart"][0]["hooks"][0].take();
    assert_eq!(
        hook("claude-code"),
        json!({"type": "command", "command": PROGRAM, "args": ["hook", "--client", "claude-code"]})
    );
    assert_eq!(
        hook("codex")["command"],
        format!("cmd /d /c call \"{PROGRAM}\" hook --client codex")
    );
    assert_eq!(
        hook("gemini")["command"],
        format!("cmd /d /c call \"{PROGRAM}\" hook --client gemini 2>$null; exit 0")
    );
    assert_eq!(
        last_file("trae")["mcpServers"]["tomc"],
        json!({"command": "cmd", "args": ["/d", "/c", "call", PROGRAM, "mcp"]})
    );
}

#[test]
fn an_install_link_holds_the_entry() {
    let places = Places::new(System::Windows, "home".into(), |_| None);
    let link = Target::new(Client::with_id("cursor").unwrap(), &places, None)
        .link(&server())
        .unwrap();
    let (_, config) = url::Url::parse(&link)
        .unwrap()
        .query_pairs()
        .into_owned()
        .find(|(name, _)| name == "config")
        .unwrap();
    let entry: Value = serde_json::from_slice(
        &base64::engine::general_purpose::STANDARD
            .decode(config)
            .unwrap(),
    )
    .unwrap();
    assert_eq!(
        entry,
        json!({"type": "stdio", "command": PROGRAM, "args": ["mcp"]})
    );
}

#[test]
fn a_session_is_resumed_by_its_id_which_stays_one_argument() {
    let arguments = |client, id| Client::with_id(client).unwrap().resume_arguments(id);
    assert_eq!(arguments("codex", "a b; c").unwrap(), ["resume", "a b; c"]);
    assert_eq!(arguments("claude-code", "1").unwrap(), ["--resume", "1"]);
    assert_eq!(arguments("claude-code", "--help"), None);
    assert_eq!(arguments("zed", "1"), None);
}

#[test]
fn setup_follows_the_variables_that_move_a_clients_folder() {
    let home = tempfile::tempdir().unwrap();
    let moved = home.path().join("moved");
    for (client, variable, file) in [
        ("continue", "CONTINUE_GLOBAL_DIR", "config.yaml"),
        (
            "cline",
            "CLINE_DIR",
            "data/settings/cline_mcp_settings.json",
        ),
        (
            "cline",
            "CLINE_DATA_DIR",
            "settings/cline_mcp_settings.json",
        ),
    ] {
        let places = Places::new(System::Linux, home.path().to_owned(), |name| {
            (name == variable).then(|| moved.clone().into())
        });
        let files = Client::with_id(client).unwrap().files(&places);
        assert_eq!(files, [moved.join(file)], "{variable}");
    }
}
