//! The real Claude Code, Codex, Gemini CLI and OpenCode, against a scripted model. `make test-clients` runs these.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::model::{LAST_WORD, Model};
use crate::support::{Home, Http, Server, binary, text};

const API_KEY: &str = "a-key-of-the-users-own";

fn project() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A home in which all four are pointed at the model, and kept from calling anything else.
struct Bench {
    home: Home,
    model: Model,
}

impl Bench {
    fn new() -> Self {
        let interfaces = std::fs::read_to_string("/proc/net/route").unwrap();
        assert!(
            interfaces.lines().count() <= 1,
            "these tests may only run with no network; use `make test-clients`"
        );
        let (home, model) = (Home::new(), Model::start());
        let (url, shop) = (&model.url, home.path("shop").display().to_string());
        home.write("shop/README", "");
        home.write(
            ".claude.json",
            json!({"projects": {&shop: {"hasTrustDialogAccepted": true}}}).to_string(),
        );
        home.write(
            ".codex/config.toml",
            format!(
                "model = 'mock'\nmodel_provider = 'mock'\ncheck_for_update_on_startup = false\nanalytics.enabled = false\n\n\
                 [model_providers.mock]\nname = 'mock'\nbase_url = '{url}/v1'\nwire_api = 'responses'\nrequest_max_retries = 0\n"
            ),
        );
        let gemini = json!({"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": false}, "general": {"enableAutoUpdate": false}});
        home.write(".gemini/settings.json", format!("{gemini:#}"));
        let provider = json!({"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": format!("{url}/v1")}, "models": {"m": {}}});
        home.write(
            ".config/opencode/opencode.json",
            format!(
                "{:#}",
                json!({"model": "mock/m", "provider": {"mock": provider}})
            ),
        );
        Self { home, model }
    }

    fn connected(clients: &[&str]) -> Self {
        let bench = Self::new();
        clients.iter().for_each(|client| {
            _ = bench
                .home
                .out(&["setup", "--client", client, "--write", "--hooks"])
        });
        bench
    }

    fn command(&self, program: &str) -> Command {
        let arch = if cfg!(target_arch = "aarch64") {
            "arm64"
        } else {
            "x64"
        };
        let program = match program {
            "claude" => format!("@anthropic-ai/claude-code-linux-{arch}/claude"),
            "opencode" => format!("opencode-linux-{arch}/bin/opencode"),
            script => format!(".bin/{script}"),
        };
        let node = PathBuf::from(std::env::var_os("TOMC_TEST_NODE").unwrap());
        let mut command = self.home.command("timeout");
        command
            .args(["--kill-after=5", "240"])
            .arg(project().join("tests/clients/node_modules").join(program));
        command
            .current_dir(self.home.path("shop"))
            .stdin(Stdio::null());
        command.env(
            "PATH",
            format!("{}:/usr/bin:/bin", node.parent().unwrap().display()),
        );
        command.envs(
            ["ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL"].map(|name| (name, &self.model.url)),
        );
        command.envs(["ANTHROPIC_API_KEY", "GEMINI_API_KEY"].map(|name| (name, "none")));
        let switches = [
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
            "DISABLE_AUTOUPDATER",
            "OPENCODE_DISABLE_AUTOUPDATE",
            "OPENCODE_DISABLE_DEFAULT_PLUGINS",
            "OPENCODE_DISABLE_LSP_DOWNLOAD",
            "OPENCODE_DISABLE_MODELS_FETCH",
        ];
        command.env("TOMC_API_KEY", API_KEY);
        command.envs(switches.map(|name| (name, "1")));
        // Claude Code would otherwise hold our tools back until its model searched for them.
        command.envs([
            ("ENABLE_TOOL_SEARCH", "false"),
            ("CLAUDE_CODE_MAX_RETRIES", "0"),
        ]);
        command.envs([
            ("GEMINI_CLI_TRUST_WORKSPACE", "true"),
            ("NO_GCE_CHECK", "true"),
            ("METADATA_SERVER_DETECTION", "none"),
        ]);
        command
    }

    /// What the program printed, on both streams.
    fn run(&self, program: &str, arguments: &[&str]) -> (bool, String) {
        let output = self.command(program).args(arguments).output().unwrap();
        (
            output.status.success(),
            String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned(),
        )
    }

    #[track_caller]
    fn must(&self, program: &str, arguments: &[&str]) -> String {
        let (has_succeeded, output) = self.run(program, arguments);
        assert!(has_succeeded, "{program} {arguments:?}: {output}");
        output
    }

    fn prompt(&self, client: &str, prompt: &str) -> String {
        let (program, arguments): (_, &[&str]) = match client {
            "claude-code" => (
                "claude",
                &[
                    "--allowedTools=mcp__tomc,mcp__plugin_tomc_tomc,Bash,Write",
                    "--permission-mode=default",
                    "-p",
                ],
            ),
            "codex" => (
                "codex",
                &[
                    "exec",
                    "--skip-git-repo-check",
                    "--dangerously-bypass-hook-trust",
                ],
            ),
            "gemini" => (
                "gemini",
                &["-m", "gemini-2.5-pro", "--approval-mode", "yolo", "-p"],
            ),
            _ => ("opencode", &["run"]),
        };
        self.run(program, &[arguments, &[prompt]].concat()).1
    }

    /// Runs a whole turn in which the model makes these calls, and returns all that the model was sent.
    #[track_caller]
    fn turn(&self, client: &str, prompt: &str, calls: &[(&str, Value)]) -> String {
        self.model.will(calls, false);
        let output = self.prompt(client, prompt);
        assert!(output.contains(LAST_WORD), "{output}");
        self.model.was_sent()
    }

    fn state(&self, client: &str) -> Value {
        self.home.data(&["doctor"])["clients"]
            .as_array()
            .unwrap()
            .iter()
            .find(|state| state["host"] == client)
            .unwrap()
            .clone()
    }
}

fn passes_our_largest_result_on_whole(client: &str) {
    let bench = Bench::connected(&[client]);
    let notes: String = (0..3000)
        .map(|number| format!("Parcel {number} waits at \"gate\" {}, 第 {number} 号包裹还停在仓库门口等待快递员前来领取并且送往收件人手中。\n", number * 7))
        .collect();
    bench
        .home
        .run_with_input(&["remember", "depot", "-"], notes.as_bytes());
    let question = json!({"name": "depot", "task": "parcel gate 包裹"});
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
fn the_plugin_installs_into_claude_code_and_codex() {
    let bench = Bench::new();
    assert!(
        bench
            .home
            .command(project().join("installers/plugins.sh"))
            .arg(binary("tomc"))
            .arg("built here")
            .status()
            .unwrap()
            .success()
    );
    let marketplace = bench
        .home
        .path("built here/tomc-plugins")
        .display()
        .to_string();
    bench.must("claude", &["plugin", "validate", "--strict", &marketplace]);
    bench.must(
        "claude",
        &[
            "plugin",
            "validate",
            "--strict",
            &format!("{marketplace}/plugins/tomc"),
        ],
    );
    for (client, program, install) in [
        ("claude-code", "claude", "install"),
        ("codex", "codex", "add"),
    ] {
        bench.must(program, &["plugin", "marketplace", "add", &marketplace]);
        bench.must(program, &["plugin", install, "tomc@tomc"]);
        let sent = bench.turn(client, "Try TOMC", &[("try_tomc", json!({}))]);
        for sign in [
            "[STATE] database = Postgres",
            "tomc:tomc-memory",
            &format!("tomc_host=\"{client}\""),
        ] {
            assert!(sent.contains(sign), "{client}: {sign}");
        }
        assert!(
            bench.state(client)["has_plugin"] == true
                && bench.state(client)["problems"] == json!([])
        );
    }
    assert!(
        bench
            .turn("claude-code", "/tomc:try", &[])
            .contains("Show the tokens before and after")
    );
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
