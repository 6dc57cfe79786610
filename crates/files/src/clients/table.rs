//! The assistants that we know, one row each: their names, limits, settings files and programs.

use std::path::PathBuf;

use serde_json::{Value, json};
use tomc_engine::CharCap;
use tomc_messages::message;

use super::client::{BRIEF_FOLDER, Client, HookLayout, Hooks, PROMPT, SESSION_ID, Settings, Shape};
use crate::paths::entries_of;
use crate::places::{Places, System};

/// The longest result for a client whose own limit we do not know.
pub const DEFAULT_CAP: CharCap = CharCap::Json(20_000);
/// The same for a client that cuts by bytes, of which a Chinese character has three.
const BYTE_CAP: CharCap = CharCap::JsonBytes(20_000);

/// A row with only names, which the table fills in.
const fn client(id: &'static str, title: &'static str, aliases: &'static [&'static str]) -> Client {
    Client {
        id,
        title,
        aliases,
        cap: DEFAULT_CAP,
        program: None,
        start: &[],
        resume: &[],
        settings: None,
        hooks: None,
        skills: None,
    }
}

/// The settings that most clients have, which the table amends.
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

/// Every client that we know. The last rows are only names, for chats and calls to be labelled
/// with.
pub const CLIENTS: &[Client] = &[
    Client {
        // It moves a result of over 50,000 characters to a file.
        cap: CharCap::Json(49_500),
        program: Some("claude"),
        // `--add-dir` takes a list, so it must follow the prompt.
        start: &[PROMPT, "--add-dir", BRIEF_FOLDER],
        resume: &["--resume", SESSION_ID],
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
                "PostToolUseFailure",
                "StopFailure",
                "SessionEnd",
            ],
            layout: HookLayout::Grouped,
            trust: || message!(files.trust_claude_code),
        }),
        skills: Some(|places| places.claude().join("skills")),
        ..client("claude-code", "Claude Code", &["claude-code"])
    },
    Client {
        cap: BYTE_CAP,
        program: Some("codex"),
        start: &[PROMPT],
        resume: &["resume", SESSION_ID],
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
            layout: HookLayout::Grouped,
            trust: || message!(files.trust_codex),
        }),
        skills: Some(|places| places.codex().join("skills")),
        ..client("codex", "Codex", &["codex"])
    },
    Client {
        program: Some("gemini"),
        start: &["--include-directories", BRIEF_FOLDER, "-i", PROMPT],
        resume: &["--resume", SESSION_ID],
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
            layout: HookLayout::Grouped,
            trust: || message!(files.trust_gemini),
        }),
        skills: Some(|places| places.gemini().join("skills")),
        ..client("gemini", "Gemini CLI", &["gemini"])
    },
    Client {
        cap: BYTE_CAP,
        program: Some("opencode"),
        start: &["--prompt", PROMPT],
        resume: &["-s", SESSION_ID],
        settings: Some(Settings {
            root: "mcp",
            shape: Shape::OpenCode,
            remote: Some(|url| {
                let headers = bearer("{env:TOMC_API_KEY}");
                json!({"type": "remote", "url": url, "oauth": false, "headers": headers})
            }),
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
            layout: HookLayout::Flat,
            trust: || message!(files.trust_cursor),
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
            others: copilot,
            ..settings(
                |places| vec![places.applications().join("Code/User/mcp.json")],
                &[".vscode/mcp.json", ".mcp.json"],
            )
        }),
        ..client(
            "vscode",
            "VS Code",
            &["vscode", "visual-studio-code", "copilot-chat"],
        )
    },
    Client {
        program: Some("copilot"),
        resume: &["--resume", SESSION_ID],
        settings: Some(Settings {
            shape: Shape::Copilot,
            ..settings(copilot, &[".github/mcp.json"])
        }),
        ..client("copilot", "Copilot CLI", &["copilot"])
    },
    Client {
        program: Some("traex"),
        resume: &["resume", SESSION_ID],
        ..client("trae-cli", "TRAE CLI", &["trae-cli", "traex"])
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
        program: Some("cline"),
        resume: &["--id", SESSION_ID],
        settings: Some(settings(cline, &[])),
        ..client("cline", "Cline", &["cline"])
    },
    Client {
        program: Some("cn"),
        // It can resume only its latest session, so any other goes on under a new id.
        resume: &["--fork", SESSION_ID],
        settings: Some(Settings {
            shape: Shape::List,
            ..settings(continue_dev, &[])
        }),
        ..client("continue", "Continue", &["continue"])
    },
    Client {
        settings: Some(Settings {
            root: "context_servers",
            ..settings(zed, &[".zed/settings.json"])
        }),
        ..client("zed", "Zed", &["zed"])
    },
    Client {
        program: Some("roo"),
        resume: &["--session-id", SESSION_ID],
        settings: Some(settings(roo, &[".roo/mcp.json"])),
        ..client("roo", "Roo Code", &["roo", "roo-code"])
    },
    Client {
        cap: BYTE_CAP,
        program: Some("kilo"),
        resume: &["-s", SESSION_ID],
        settings: Some(Settings {
            root: "mcp",
            shape: Shape::OpenCode,
            ..settings(
                |places| vec![places.xdg_config().join("kilo/kilo.jsonc")],
                &[],
            )
        }),
        ..client("kilo", "Kilo Code", &["kilo", "kilo-code"])
    },
    Client {
        program: Some("qwen"),
        resume: &["-r", SESSION_ID],
        settings: Some(settings(
            |places| vec![places.qwen().join("settings.json")],
            &[".qwen/settings.json"],
        )),
        ..client("qwen", "Qwen Code", &["qwen", "qwen-code"])
    },
    Client {
        program: Some("kimi"),
        resume: &["--session", SESSION_ID],
        settings: Some(settings(
            |places| {
                [places.kimi(), places.older_kimi()]
                    .map(|folder| folder.join("mcp.json"))
                    .into()
            },
            &[".kimi-code/mcp.json"],
        )),
        ..client("kimi", "Kimi Code", &["kimi", "kimi-code"])
    },
    Client {
        program: Some("codebuddy"),
        // Without `-c`, it loses what a hook adds at the start.
        resume: &["-c", "-r", SESSION_ID],
        settings: Some(settings(codebuddy, &[])),
        ..client("codebuddy", "CodeBuddy", &["codebuddy"])
    },
    Client {
        program: Some("goose"),
        resume: &["session", "--resume", "--session-id", SESSION_ID],
        settings: Some(Settings {
            root: "extensions",
            shape: Shape::Goose,
            ..settings(
                |places| {
                    vec![
                        places
                            .goose("config", &places.xdg_config())
                            .join("config.yaml"),
                    ]
                },
                &[],
            )
        }),
        ..client("goose", "Goose", &["goose"])
    },
    Client {
        program: Some("amp"),
        resume: &["threads", "continue", SESSION_ID],
        settings: Some(Settings {
            root: "amp.mcpServers",
            ..settings(
                |places| vec![places.home.join(".config/amp/settings.json")],
                &[".amp/settings.json"],
            )
        }),
        ..client("amp", "Amp", &["amp"])
    },
    Client {
        program: Some("droid"),
        resume: &["--resume", SESSION_ID],
        settings: Some(Settings {
            shape: Shape::Typed,
            ..settings(
                |places| vec![places.home.join(".factory/mcp.json")],
                &[".factory/mcp.json"],
            )
        }),
        ..client("droid", "Droid", &["droid"])
    },
    Client {
        program: Some("pi"),
        resume: &["--session", SESSION_ID],
        ..client("pi", "Pi", &["pi"])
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

/// The first file if it exists, and otherwise the second.
fn first_that_exists([first, second]: [PathBuf; 2]) -> PathBuf {
    if first.exists() { first } else { second }
}

fn zed(places: &Places) -> Vec<PathBuf> {
    let folder = if places.system == System::Windows {
        "Zed"
    } else {
        "zed"
    };
    vec![places.tools().join(folder).join("settings.json")]
}

fn opencode(places: &Places) -> [PathBuf; 2] {
    ["opencode.jsonc", "opencode.json"].map(|name| places.xdg_config().join("opencode").join(name))
}

/// The packaged app for Windows reads a copy of its own.
fn claude_desktop(places: &Places) -> Vec<PathBuf> {
    const FILE: &str = "Claude/claude_desktop_config.json";
    let mut files = vec![places.applications().join(FILE)];
    let packages = places
        .folder("LOCALAPPDATA", "AppData/Local")
        .join("Packages");
    for package in entries_of(&packages) {
        if package.file_name().to_string_lossy().starts_with("Claude_") {
            files.push(package.path().join("LocalCache/Roaming").join(FILE));
        }
    }
    files
}

fn cline(places: &Places) -> Vec<PathBuf> {
    const FILE: &str = "settings/cline_mcp_settings.json";
    if let Some(file) = places.variable("CLINE_MCP_SETTINGS_PATH") {
        return vec![file];
    }
    let extension = places
        .applications()
        .join("Code/User/globalStorage/saoudrizwan.claude-dev");
    vec![places.cline_data().join(FILE), extension.join(FILE)]
}

fn copilot(places: &Places) -> Vec<PathBuf> {
    vec![places.copilot().join("mcp-config.json")]
}

fn roo(places: &Places) -> Vec<PathBuf> {
    const FILE: &str = "globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json";
    places.editors().map(|editor| editor.join(FILE)).into()
}

/// CodeBuddy reads only the first of its files that exists, so a new one would hide a later one.
fn codebuddy(places: &Places) -> Vec<PathBuf> {
    let usual = places.codebuddy().join(".mcp.json");
    let files = [
        usual.clone(),
        places.codebuddy().join("mcp.json"),
        places.home.join(".codebuddy.json"),
    ];
    vec![
        files
            .into_iter()
            .find(|file| file.exists())
            .unwrap_or(usual),
    ]
}

/// A new `config.yaml` would hide the whole of an older `config.json`.
fn continue_dev(places: &Places) -> Vec<PathBuf> {
    let folder = places.continue_dev();
    let is_older = folder.join("config.json").exists() && !folder.join("config.yaml").exists();
    vec![folder.join(if is_older {
        "mcpServers/tomc.yaml"
    } else {
        "config.yaml"
    })]
}

impl Client {
    /// The row with this id.
    pub fn with_id(id: &str) -> Option<&'static Self> {
        CLIENTS.iter().find(|client| client.id == id)
    }
}
