//! The assistants that we know, one row each: their names, limits, settings files and programs.

use std::path::PathBuf;

use serde_json::{Value, json};
use tomc_engine::CharCap;

use crate::{Places, System};

pub const DEFAULT_CAP: CharCap = CharCap::Json(20_000);
/// For a client that cuts by bytes, of which a Chinese character has three.
const BYTE_CAP: CharCap = CharCap::JsonBytes(20_000);
pub(crate) const PROMPT: &str = "{prompt}";
pub(crate) const BRIEF_FOLDER: &str = "{folder}";

#[derive(Debug)]
pub struct Client {
    pub id: &'static str,
    pub title: &'static str,
    /// How the names that it gives for itself begin.
    pub aliases: &'static [&'static str],
    /// The longest result that it passes to its model whole.
    pub cap: CharCap,
    pub(crate) program: Option<&'static str>,
    /// What starts it on a brief. Those that ask before reading outside the project are given the brief's folder.
    pub(crate) start: &'static [&'static str],
    pub settings: Option<Settings>,
    pub hooks: Option<Hooks>,
}

/// Where and how it lists its MCP servers.
#[derive(Debug)]
pub struct Settings {
    /// Each file that some release of it reads. Those whose folders exist are used, or else the first.
    files: fn(&Places) -> Vec<PathBuf>,
    /// Other files, of the user's and of a project's, in which a server or a plugin may be listed too.
    pub(crate) others: fn(&Places) -> Vec<PathBuf>,
    pub(crate) in_project: &'static [&'static str],
    pub(crate) root: &'static str,
    pub(crate) shape: Shape,
    /// How its install links begin.
    pub(crate) link: Option<&'static str>,
    /// Its entry for a server at a URL, if it can take the key from `TOMC_API_KEY`.
    pub remote: Option<fn(&str) -> Value>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    /// `command`, `args` and `env`, under the server's name.
    Standard,
    /// The same, with `"type": "stdio"`.
    Typed,
    /// The same, but it cuts `command` at a space.
    Unspaced,
    /// The program and its arguments in one `command` list, and `environment`.
    OpenCode,
    /// A list of standard entries, each with its `name`.
    List,
}

#[derive(Debug)]
pub struct Hooks {
    pub(crate) file: fn(&Places) -> PathBuf,
    /// The same file, seen from the folder of a settings file that the user names; empty for that file itself.
    pub(crate) beside: &'static str,
    pub(crate) events: &'static [&'static str],
    /// Its handlers stand directly under each event, in a file with a `version`.
    pub(crate) is_flat: bool,
    /// What the user must do before it runs them.
    pub trust: &'static str,
}

const fn client(id: &'static str, title: &'static str, aliases: &'static [&'static str]) -> Client {
    Client {
        id,
        title,
        aliases,
        cap: DEFAULT_CAP,
        program: None,
        start: &[],
        settings: None,
        hooks: None,
    }
}

const fn settings(
    files: fn(&Places) -> Vec<PathBuf>,
    in_project: &'static [&'static str],
) -> Settings {
    Settings {
        files,
        others: |_| Vec::new(),
        in_project,
        root: "mcpServers",
        shape: Shape::Standard,
        link: None,
        remote: None,
    }
}

pub const CLIENTS: &[Client] = &[
    Client {
        // It moves a result of over 50,000 characters to a file.
        cap: CharCap::Json(49_500),
        program: Some("claude"),
        // `--add-dir` takes a list, so it must follow the prompt.
        start: &[PROMPT, "--add-dir", BRIEF_FOLDER],
        settings: Some(Settings {
            shape: Shape::Typed,
            remote: Some(
                |url| json!({"type": "http", "url": url, "headers": bearer("${TOMC_API_KEY}")}),
            ),
            others: |places| vec![places.claude().join("settings.json")],
            ..settings(
                |places| vec![places.folder("CLAUDE_CONFIG_DIR", "").join(".claude.json")],
                &[".mcp.json"],
            )
        }),
        hooks: Some(Hooks {
            file: |places| places.claude().join("settings.json"),
            beside: ".claude/settings.json",
            events: &[
                "SessionStart",
                "UserPromptSubmit",
                "StopFailure",
                "SessionEnd",
            ],
            is_flat: false,
            trust: "Claude Code runs hooks only in folders that you have trusted.",
        }),
        ..client("claude-code", "Claude Code", &["claude-code"])
    },
    Client {
        cap: BYTE_CAP,
        program: Some("codex"),
        start: &[PROMPT],
        settings: Some(Settings {
            root: "mcp_servers",
            remote: Some(|url| json!({"url": url, "bearer_token_env_var": "TOMC_API_KEY"})),
            ..settings(
                |places| vec![places.codex().join("config.toml")],
                &[".codex/config.toml"],
            )
        }),
        hooks: Some(Hooks {
            file: |places| places.codex().join("hooks.json"),
            beside: "hooks.json",
            events: &["SessionStart", "UserPromptSubmit", "SessionEnd"],
            is_flat: false,
            trust: "In Codex, type /hooks and approve TOMC's hooks. It skips them silently until then, and again after any change to them.",
        }),
        ..client("codex", "Codex", &["codex"])
    },
    Client {
        program: Some("gemini"),
        start: &["--include-directories", BRIEF_FOLDER, "-i", PROMPT],
        settings: Some(Settings {
            remote: Some(|url| json!({"httpUrl": url, "headers": bearer("${TOMC_API_KEY}")})),
            ..settings(
                |places| vec![places.gemini().join("settings.json")],
                &[".gemini/settings.json"],
            )
        }),
        hooks: Some(Hooks {
            file: |places| places.gemini().join("settings.json"),
            beside: "",
            events: &["SessionStart", "BeforeAgent", "SessionEnd"],
            is_flat: false,
            trust: "Gemini CLI runs servers and hooks only in folders that you have trusted.",
        }),
        ..client("gemini", "Gemini CLI", &["gemini"])
    },
    Client {
        cap: BYTE_CAP,
        program: Some("opencode"),
        start: &["--prompt", PROMPT],
        settings: Some(Settings {
            root: "mcp",
            shape: Shape::OpenCode,
            remote: Some(
                |url| json!({"type": "remote", "url": url, "oauth": false, "headers": bearer("{env:TOMC_API_KEY}")}),
            ),
            others: |places| {
                opencode(places)
                    .into_iter()
                    .chain(places.variable("OPENCODE_CONFIG"))
                    .collect()
            },
            ..settings(
                |places| vec![first_that_exists(opencode(places))],
                &["opencode.json", "opencode.jsonc", ".opencode/opencode.json"],
            )
        }),
        ..client("opencode", "OpenCode", &["opencode"])
    },
    Client {
        program: Some("cursor"),
        settings: Some(Settings {
            shape: Shape::Typed,
            remote: Some(|url| json!({"url": url, "headers": bearer("${env:TOMC_API_KEY}")})),
            link: Some("cursor://anysphere.cursor-deeplink/mcp/install?name=tomc&config="),
            ..settings(
                |places| vec![places.home.join(".cursor/mcp.json")],
                &[".cursor/mcp.json"],
            )
        }),
        hooks: Some(Hooks {
            file: |places| places.home.join(".cursor/hooks.json"),
            beside: "hooks.json",
            events: &["sessionStart", "beforeSubmitPrompt", "sessionEnd"],
            is_flat: true,
            trust: "Cursor lists its hooks under Settings, Hooks; a project's hooks run only in a trusted workspace.",
        }),
        ..client("cursor", "Cursor", &["cursor"])
    },
    Client {
        settings: Some(settings(claude_desktop, &[])),
        ..client(
            "claude-desktop",
            "Claude Desktop",
            &["claude-desktop", "claude-ai"],
        )
    },
    Client {
        program: Some("code"),
        settings: Some(Settings {
            root: "servers",
            remote: Some(
                |url| json!({"type": "http", "url": url, "headers": bearer("${env:TOMC_API_KEY}")}),
            ),
            shape: Shape::Typed,
            others: |places| {
                vec![
                    places
                        .folder("COPILOT_HOME", ".copilot")
                        .join("mcp-config.json"),
                ]
            },
            ..settings(
                |places| vec![places.applications().join("Code/User/mcp.json")],
                &[".vscode/mcp.json", ".mcp.json"],
            )
        }),
        ..client("vscode", "VS Code", &["vscode", "visual-studio-code"])
    },
    Client {
        settings: Some(Settings {
            shape: Shape::Unspaced,
            link: Some("trae-cn://trae.ai-ide/mcp-import?type=stdio&name=tomc&config="),
            ..settings(
                |places| {
                    ["Trae", "Trae CN"]
                        .map(|name| places.applications().join(name).join("User/mcp.json"))
                        .into()
                },
                &[".trae/mcp.json"],
            )
        }),
        ..client("trae", "TRAE", &["trae"])
    },
    Client {
        settings: Some(settings(
            |places| vec![places.home.join(".workbuddy/mcp.json")],
            &[],
        )),
        ..client("workbuddy", "WorkBuddy", &["workbuddy"])
    },
    Client {
        settings: Some(Settings {
            remote: Some(|url| json!({"serverUrl": url, "headers": bearer("${env:TOMC_API_KEY}")})),
            ..settings(
                |places| {
                    vec![
                        places.tools().join("devin/mcp_config.json"),
                        places.home.join(".codeium/windsurf/mcp_config.json"),
                    ]
                },
                &[".devin/mcp_config.json"],
            )
        }),
        ..client("windsurf", "Windsurf", &["windsurf", "devin"])
    },
    Client {
        settings: Some(settings(cline, &[])),
        ..client("cline", "Cline", &["cline"])
    },
    Client {
        settings: Some(Settings {
            shape: Shape::List,
            ..settings(continue_dev, &[])
        }),
        ..client("continue", "Continue", &["continue"])
    },
    Client {
        settings: Some(Settings {
            root: "context_servers",
            ..settings(
                |places| {
                    vec![
                        places
                            .tools()
                            .join(if places.system == System::Windows {
                                "Zed"
                            } else {
                                "zed"
                            })
                            .join("settings.json"),
                    ]
                },
                &[".zed/settings.json"],
            )
        }),
        ..client("zed", "Zed", &["zed"])
    },
    Client {
        program: Some("aider"),
        ..client("aider", "Aider", &["aider"])
    },
    client("chatgpt", "ChatGPT", &[]),
    client("claude-ai", "claude.ai", &[]),
    client("cli", "Command line", &[]),
    client("http", "HTTP API", &[]),
    client("desktop", "TOMC window", &[]),
];

fn bearer(variable: &str) -> Value {
    json!({"Authorization": format!("Bearer {variable}")})
}

fn first_that_exists(files: [PathBuf; 2]) -> PathBuf {
    let [first, second] = files;
    if first.exists() { first } else { second }
}

fn opencode(places: &Places) -> [PathBuf; 2] {
    ["opencode.jsonc", "opencode.json"].map(|name| places.xdg_config().join("opencode").join(name))
}

/// The packaged app for Windows reads a copy of its own.
fn claude_desktop(places: &Places) -> Vec<PathBuf> {
    let packages = places
        .folder("LOCALAPPDATA", "AppData/Local")
        .join("Packages")
        .read_dir()
        .into_iter()
        .flatten()
        .flatten();
    let packaged =
        packages.filter(|package| package.file_name().to_string_lossy().starts_with("Claude_"));
    let folders = [places.applications()]
        .into_iter()
        .chain(packaged.map(|package| package.path().join("LocalCache/Roaming")));
    folders
        .map(|folder| folder.join("Claude/claude_desktop_config.json"))
        .collect()
}

fn cline(places: &Places) -> Vec<PathBuf> {
    let folders = [
        places.home.join(".cline/data"),
        places
            .applications()
            .join("Code/User/globalStorage/saoudrizwan.claude-dev"),
    ];
    let usual = || {
        folders
            .map(|folder| folder.join("settings/cline_mcp_settings.json"))
            .into()
    };
    places
        .variable("CLINE_MCP_SETTINGS_PATH")
        .map_or_else(usual, |file| vec![file])
}

/// A new `config.yaml` would hide the whole of an older `config.json`.
fn continue_dev(places: &Places) -> Vec<PathBuf> {
    let folder = places.home.join(".continue");
    let is_older = folder.join("config.json").exists() && !folder.join("config.yaml").exists();
    vec![folder.join(if is_older {
        "mcpServers/tomc.yaml"
    } else {
        "config.yaml"
    })]
}

impl Client {
    pub fn with_id(id: &str) -> Option<&'static Self> {
        CLIENTS.iter().find(|client| client.id == id)
    }

    pub fn can_be_started(&self) -> bool {
        !self.start.is_empty()
    }

    /// The files that its servers go in.
    pub fn files(&self, places: &Places) -> Vec<PathBuf> {
        let known = self
            .settings
            .as_ref()
            .map_or_else(Vec::new, |settings| (settings.files)(places));
        let in_use: Vec<PathBuf> = known
            .iter()
            .filter(|file| file.parent().is_some_and(|folder| folder.is_dir()))
            .cloned()
            .collect();
        if in_use.is_empty() {
            known.into_iter().take(1).collect()
        } else {
            in_use
        }
    }

    /// Whether there is a sign of it on this computer.
    pub fn is_found(&self, places: &Places) -> bool {
        let mut files = self
            .files(places)
            .into_iter()
            .chain(self.hooks.as_ref().map(|hooks| (hooks.file)(places)));
        files.any(|file| {
            file.exists()
                || file
                    .parent()
                    .is_some_and(|folder| folder != places.home && folder.is_dir())
        }) || self
            .program
            .is_some_and(|program| places.program(program).is_some())
    }
}
