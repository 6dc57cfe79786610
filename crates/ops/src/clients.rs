//! The assistants that we know by name.

const DEFAULT_MAX_CHARS: usize = 20_000;
const MAX_ID_CHARS: usize = 40;

struct Client {
    id: &'static str,
    title: &'static str,
    /// How the names that it gives for itself begin.
    aliases: &'static [&'static str],
    max_chars: usize,
}

const fn client(id: &'static str, title: &'static str, aliases: &'static [&'static str]) -> Client {
    Client { id, title, aliases, max_chars: DEFAULT_MAX_CHARS }
}

const CLIENTS: &[Client] = &[
    // Claude Code moves a result of over 50,000 characters to a file.
    Client { max_chars: 49_500, ..client("claude-code", "Claude Code", &["claude-code"]) },
    client("claude-desktop", "Claude Desktop", &["claude-desktop", "claude-ai"]),
    client("codex", "Codex", &["codex"]),
    client("cursor", "Cursor", &["cursor"]),
    client("gemini", "Gemini CLI", &["gemini"]),
    client("opencode", "OpenCode", &["opencode"]),
    client("vscode", "VS Code", &["vscode", "visual-studio-code"]),
    client("chatgpt", "ChatGPT", &[]),
    client("claude-ai", "claude.ai", &[]),
    client("cli", "Command line", &[]),
    client("desktop", "TOMC window", &[]),
];

/// Our id for a client that calls itself `name`.
pub fn client_id(name: &str) -> String {
    let plain = |c: char| if c.is_alphanumeric() || c == '.' { c } else { '-' };
    let name: String = name.trim().to_lowercase().chars().map(plain).take(MAX_ID_CHARS).collect();
    let known = CLIENTS.iter().find(|client| client.aliases.iter().any(|alias| name.starts_with(alias)));
    known.map_or(if name.is_empty() { "mcp" } else { &name }, |client| client.id).to_owned()
}

/// The assistant that a person or a model means by the whole of `word`.
pub(crate) fn known_client(word: &str) -> Option<&'static str> {
    let word = word.trim().to_lowercase().replace([' ', '_'], "-");
    let word = if word == "claude" { "claude-code" } else { word.trim_end_matches("-cli") };
    CLIENTS.iter().find(|client| client.id == word && !client.aliases.is_empty()).map(|client| client.id)
}

pub(crate) fn client_title(id: &str) -> String {
    CLIENTS.iter().find(|client| client.id == id).map_or(id, |client| client.title).to_owned()
}

/// The longest result that the client passes to its model whole.
pub fn mcp_max_chars(id: &str) -> usize {
    CLIENTS.iter().find(|client| client.id == id).map_or(DEFAULT_MAX_CHARS, |client| client.max_chars)
}
