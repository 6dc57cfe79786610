//! The real Claude Code, Codex, Gemini CLI and OpenCode, against a scripted model. `make test-clients` runs these.

use std::path::Path;

use serde_json::json;

use crate::support::clients::{API_KEY, Bench, project};
use crate::support::model::LAST_WORD;
use crate::support::{Http, Server, binary, text};

fn passes_our_largest_result_on_whole(client: &str) {
    let bench = Bench::connected(&[client]);
    let notes: String = (0..3000)
        .map(|number| format!("Parcel {number} waits at \"gate\" {}, 第 {number} 号包裹还停在仓库门口等待快递员前来领取并且送往收件人手中。\n", number * 7))
        .collect();
    bench
        .home
        .run_with_input(&["remember", "depot", "-"], notes.as_bytes());
    let question = json!({"name": "depot", "task": "parcel gate 包裹", "budget": 1_000_000});
    let sent = bench.turn(
        client,
        "Where are the parcels?",
        &[("recall_memory", question.clone())],
    );

    let state = bench.state(client);
    assert!(
        state["last_connected"].is_string() && state["problems"] == json!([]),
        "{state}"
    );
    let mut server = Server::start(&bench.home, client);
    for tool in server.request("tools/list", json!({}))["result"]["tools"]
        .as_array()
        .unwrap()
    {
        assert!(
            bench
                .model
                .tools()
                .iter()
                .any(|offered| offered.ends_with(text(&tool["name"]))),
            "{}",
            tool["name"]
        );
    }
    let call = json!({"name": "recall_memory", "arguments": question, "_meta": {"x-codex-turn-metadata": {"model": "mock"}}});
    let result = &server.request("tools/call", call)["result"]["structuredContent"];
    assert!(
        result["details"]["hit_char_cap"] == true,
        "{}",
        result["summary"]
    );
    assert!(
        sent.contains(text(&result["memory"])),
        "{:?}",
        sent.lines()
            .filter(|line| line.contains("truncated"))
            .collect::<Vec<_>>()
    );
    assert_eq!(
        [
            state["last_hook"].is_string(),
            sent.contains(&format!("tomc_host=\"{client}\""))
        ],
        [client != "opencode"; 2]
    );

    let brief = bench
        .home
        .command(binary("tomc"))
        .arg("handoff")
        .current_dir(bench.home.path("shop"))
        .output()
        .unwrap();
    let brief = String::from_utf8_lossy(&brief.stdout);
    assert!(
        brief.contains("Where are the parcels?") && brief.contains(LAST_WORD),
        "{brief}"
    );
}

#[test]
#[ignore = "needs the real client"]
fn claude_code() {
    passes_our_largest_result_on_whole("claude-code");
}

#[test]
#[ignore = "needs the real client"]
fn codex() {
    passes_our_largest_result_on_whole("codex");
}

#[test]
#[ignore = "needs the real client"]
fn gemini() {
    passes_our_largest_result_on_whole("gemini");
}

#[test]
#[ignore = "needs the real client"]
fn opencode() {
    passes_our_largest_result_on_whole("opencode");
}

#[test]
#[ignore = "needs the real clients"]
fn codex_saves_a_note_and_claude_code_recalls_it() {
    let bench = Bench::connected(&["claude-code", "codex"]);
    bench.turn(
        "codex",
        "Remember the codename",
        &[(
            "remember_memory",
            json!({"name": "shop", "content": "codename = Quokka"}),
        )],
    );
    assert!(
        bench
            .turn(
                "claude-code",
                "What is the codename?",
                &[("recall_memory", json!({"name": "shop", "task": "codename"}))]
            )
            .contains("codename = Quokka")
    );
}

#[test]
#[ignore = "needs the real clients"]
fn claude_code_finds_a_fix_that_was_made_in_codex_and_is_offered_it_when_the_error_returns() {
    let bench = Bench::connected(&["claude-code", "codex"]);
    bench.home.out(&["sessions", "index"]);
    let error = "error: the quokka cache is locked by another process";
    bench.home.write(
        "shop/build.sh",
        format!("test -e unlocked || {{ echo '{error}'; exit 1; }}"),
    );
    let run = |command: &str| ("exec_command", json!({"cmd": command}));
    bench.turn(
        "codex",
        "Mend the build",
        &[
            run("sh build.sh"),
            run("touch unlocked"),
            run("sh build.sh"),
        ],
    );

    let search = [("search_sessions", json!({"query": error}))];
    let sent = bench.turn("claude-code", "What fixed this last time?", &search);
    assert!(
        sent.contains("touch unlocked"),
        "{}",
        bench.home.out(&["sessions", "search", "--all", error])
    );

    bench.home.out(&["settings", "--prominence", "balanced"]);
    std::fs::remove_file(bench.home.path("shop/unlocked")).unwrap();
    let sent = bench.turn(
        "claude-code",
        "Build it",
        &[("Bash", json!({"command": "sh build.sh"}))],
    );
    assert!(sent.contains("an earlier session met this error") && sent.contains("touch unlocked"));
}

#[test]
#[ignore = "needs the real clients"]
fn work_goes_from_claude_codes_limit_to_codex_and_from_its_limit_back() {
    let bench = Bench::connected(&["claude-code", "codex"]);
    bench.home.out(&["settings", "--read-transcripts", "on"]);
    let limited = || {
        let sessions = bench.home.data(&["sessions"])["sessions"].take();
        sessions
            .as_array()
            .unwrap()
            .iter()
            .filter(|session| session["state"] == "limited")
            .map(|session| text(&session["host"]).to_owned())
            .collect::<Vec<_>>()
    };
    bench
        .home
        .write("shop/test.sh", "echo 'error: the cart is empty'; exit 1");
    let work = [
        (
            "Write",
            json!({"file_path": bench.home.path("shop/cart.rs"), "content": "fn main() {}"}),
        ),
        ("Bash", json!({"command": "sh test.sh"})),
    ];
    bench.model.will(&work, true);
    bench.prompt(
        "claude-code",
        "Build the cart. Never touch the vendor folder.",
    );
    assert_eq!(limited(), ["claude-code"]);

    let fetch = [("make_handoff", json!({"session": "latest"}))];
    let facts = [
        "“Build the cart. Never touch the vendor folder.”",
        "error: the cart is empty",
        "cart.rs",
    ];
    bench.model.will(&fetch, true);
    bench.prompt("codex", "continue");
    let sent = bench.model.was_sent();
    assert!(
        facts
            .iter()
            .chain(&["# Handoff from Claude Code", "Stopped by a usage limit"])
            .all(|fact| sent.contains(fact)),
        "{}",
        bench.home.out(&["sessions"])
    );
    assert!(limited().contains(&"codex".to_owned()));

    let sent = bench.turn("claude-code", "continue", &fetch);
    assert!(
        facts
            .iter()
            .chain(&["# Handoff from Codex"])
            .all(|fact| sent.contains(fact)),
        "{}",
        bench.home.out(&["sessions"])
    );
}

#[test]
#[ignore = "needs the real clients"]
fn the_plugin_with_its_own_program_installs_from_a_folder() {
    let bench = Bench::new();
    let mut lay_out = bench.home.command(project().join("installers/plugins.sh"));
    lay_out.arg(binary("tomc")).arg("built here");
    assert!(lay_out.status().unwrap().success());
    let folder = bench.home.path("built here/tomc-plugins");
    validate_plugin(&bench, &folder, "plugins/tomc");
    check_plugin(&bench, &folder.display().to_string());
}

#[test]
#[ignore = "needs the real clients"]
fn the_plugin_installs_from_the_git_url_of_the_repository() {
    let bench = Bench::new();
    validate_plugin(&bench, project(), "installers/plugin");
    let bin = bench.home.path(".local/bin");
    std::fs::create_dir_all(&bin).unwrap();
    std::os::unix::fs::symlink(binary("tomc"), bin.join("tomc")).unwrap();
    // Claude Code takes no file:// address, so Git is told where this one leads.
    let url = "https://localhost/tomc.git";
    let checkout = project().display();
    bench.home.write(
        ".gitconfig",
        format!("[url \"file://{checkout}\"]\ninsteadOf = {url}\n[safe]\ndirectory = *\n"),
    );
    check_plugin(&bench, url);
}

fn validate_plugin(bench: &Bench, marketplace: &Path, plugin: &str) {
    for folder in [marketplace, &marketplace.join(plugin)] {
        let folder = folder.display().to_string();
        bench.must("claude", &["plugin", "validate", "--strict", &folder]);
    }
}

/// Claude Code and Codex install the plugin, and then have its server, its skills and its hooks.
fn check_plugin(bench: &Bench, marketplace: &str) {
    for (client, program, install) in [
        ("claude-code", "claude", "install"),
        ("codex", "codex", "add"),
    ] {
        bench.must(program, &["plugin", "marketplace", "add", marketplace]);
        bench.must(program, &["plugin", install, "tomc@tomc"]);
        let sent = bench.turn(client, "Try TOMC", &[("try_tomc", json!({}))]);
        for sign in [
            "[STATE] database = Postgres",
            "tomc:tomc-memory",
            &format!("tomc_host=\"{client}\""),
        ] {
            assert!(sent.contains(sign), "{client}: {sign}");
        }
        let state = bench.state(client);
        assert!(state["has_plugin"] == true && state["problems"] == json!([]));
    }
    let sent = bench.turn("claude-code", "/tomc:try", &[]);
    assert!(sent.contains("Show the tokens before and after"));
}

#[test]
#[ignore = "needs the real clients"]
fn one_setup_gives_each_client_the_skill() {
    let bench = Bench::new();
    bench.home.out(&["setup", "--yes"]);
    for client in ["claude-code", "codex", "gemini"] {
        let sent = bench.turn(client, "Hello", &[]);
        assert!(sent.contains("tomc-memory"), "{client}");
    }
}

#[test]
#[ignore = "needs the real clients"]
fn each_client_reaches_a_shared_server_with_the_key_from_its_environment() {
    let bench = Bench::new();
    let http = Http::start(&bench.home, &[("TOMC_API_KEY", API_KEY)], &[]);
    for client in ["claude-code", "codex", "gemini", "opencode"] {
        bench.home.out(&[
            "setup",
            "--client",
            client,
            "--write",
            "--mcp-url",
            &format!("http://{}", http.address),
        ]);
        let sent = bench.turn(
            client,
            "Remember this",
            &[("remember_memory", json!({"name": client, "content": "x"}))],
        );
        assert!(sent.contains("Saved 1 entry"), "{client}");
    }
    assert_eq!(bench.home.data(&["status"])["notebooks"], 4);
}

#[test]
#[ignore = "needs the MCP Inspector"]
fn the_inspectors_strict_check_passes() {
    let listed = Bench::new().must(
        "mcp-inspector",
        &[
            "--cli",
            binary("tomc").to_str().unwrap(),
            "mcp",
            "--method",
            "tools/list",
            "--strict",
        ],
    );
    assert!(listed.contains("make_handoff"), "{listed}");
}
