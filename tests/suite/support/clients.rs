//! Runs the real Claude Code, Codex, Gemini CLI and OpenCode against a scripted model.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use super::Home;
use super::model::{LAST_WORD, Model};

pub(crate) const API_KEY: &str = "a-key-of-the-users-own";

pub(crate) fn project() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A home in which all four are pointed at the model, and kept from calling anything else.
pub(crate) struct Bench {
    pub(crate) home: Home,
    pub(crate) model: Model,
}

impl Bench {
    pub(crate) fn new() -> Self {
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
        let gemini = json!({"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": false}, "general": {"enableAutoUpdate": false}, "tools": {"shell": {"inactivityTimeout": 3}}});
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

    pub(crate) fn connected(clients: &[&str]) -> Self {
        let bench = Self::new();
        clients.iter().for_each(|client| {
            _ = bench
                .home
                .out(&["setup", "--client", client, "--write", "--hooks"])
        });
        bench
    }

    pub(crate) fn command(&self, program: &str) -> Command {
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
            format!(
                "{}:{}:/usr/bin:/bin",
                self.home.path(".local/bin").display(),
                node.parent().unwrap().display()
            ),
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

    /// As [`Self::command`], but the program has a terminal, whose keys and screen are piped.
    pub(crate) fn command_in_terminal(&self, program: &str, arguments: &[&str]) -> Command {
        let plain = self.command(program);
        let mut words: Vec<_> = plain
            .get_args()
            .map(|word| word.to_str().unwrap())
            .collect();
        let path = words.pop().unwrap();
        let line = format!(
            "stty cols 160 rows 50; exec '{path}' '{}'",
            arguments.join("' '")
        );
        let mut command = self.home.command(plain.get_program());
        command
            .args(words)
            .args(["script", "-qfec", &line, "/dev/null"]);
        command.envs(
            plain
                .get_envs()
                .filter_map(|(name, value)| Some((name, value?))),
        );
        command
            .env("TERM", "xterm-256color")
            .current_dir(self.home.path("shop"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        command
    }

    /// What the program printed, on both streams.
    pub(crate) fn run(&self, program: &str, arguments: &[&str]) -> (bool, String) {
        let output = self.command(program).args(arguments).output().unwrap();
        (
            output.status.success(),
            String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned(),
        )
    }

    #[track_caller]
    pub(crate) fn must(&self, program: &str, arguments: &[&str]) -> String {
        let (has_succeeded, output) = self.run(program, arguments);
        assert!(has_succeeded, "{program} {arguments:?}: {output}");
        output
    }

    pub(crate) fn prompt(&self, client: &str, prompt: &str) -> String {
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
                    "--sandbox=danger-full-access",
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
    pub(crate) fn turn(&self, client: &str, prompt: &str, calls: &[(&str, Value)]) -> String {
        self.model.will(calls, false);
        let output = self.prompt(client, prompt);
        assert!(output.contains(LAST_WORD), "{output}");
        self.model.was_sent()
    }

    pub(crate) fn state(&self, client: &str) -> Value {
        self.home.data(&["doctor"])["clients"]
            .as_array()
            .unwrap()
            .iter()
            .find(|state| state["host"] == client)
            .unwrap()
            .clone()
    }
}
