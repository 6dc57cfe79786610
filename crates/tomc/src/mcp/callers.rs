//! What can be learned of an MCP client: its project, its chat, and how long a result it takes.

use std::env;
use std::sync::Arc;

use rmcp::RoleServer;
use rmcp::service::RequestContext;
use serde_json::Value;
use tomc_ops::{Caller, CharCap, Connection, mcp_cap};

pub(super) const CLAUDE_CODE: &str = "claude-code";

/// A user's own cap is raised to this, since a smaller result would have no room for any text.
const SMALLEST_CAP_CHARS: usize = 1200;

/// The client that started this process.
pub(super) fn local_caller(client: &str) -> Caller {
    let folder = claude_code_variable(client, "CLAUDE_PROJECT_DIR").or_else(working_folder);
    Caller {
        client: client.to_owned(),
        is_assistant: true,
        connection: Some(Arc::new(Connection::new(folder, jiff::Timestamp::now()))),
        session_hint: claude_code_variable(client, "CLAUDE_CODE_SESSION_ID"),
        cap: Some(cap_for(client, None)),
        ..Caller::default()
    }
}

/// Other clients inherit these variables when they are started from inside Claude Code, so the
/// variables count only for Claude Code itself.
fn claude_code_variable(client: &str, name: &str) -> Option<String> {
    if client != CLAUDE_CODE {
        return None;
    }
    env::var(name).ok()
}

fn working_folder() -> Option<String> {
    let folder = env::current_dir().ok()?;
    // Codex starts a plugin's server in the plugin's own folder, which is nobody's project.
    if folder.join(".codex-plugin").is_dir() && folder.join("server").is_dir() {
        return None;
    }
    Some(folder.display().to_string())
}

/// The size that a result must fit: the user's choice, or else what this client lets through.
pub(super) fn cap_for(client: &str, model: Option<&str>) -> CharCap {
    if let Ok(chosen) = env::var("TOMC_MCP_MAX_CHARS") {
        match chosen.trim().parse::<usize>() {
            Ok(max_chars) => return CharCap::Json(max_chars.max(SMALLEST_CAP_CHARS)),
            Err(_) => tracing::warn!("TOMC_MCP_MAX_CHARS is not a number, and is ignored"),
        }
    }
    mcp_cap(client, model)
}

/// What Codex says of itself in each call. Other clients leave these out.
pub(super) struct CodexMetadata {
    pub(super) thread_id: Option<String>,
    pub(super) workspace: Option<String>,
    pub(super) model: Option<String>,
}

impl CodexMetadata {
    pub(super) fn of(context: &RequestContext<RoleServer>) -> Self {
        let field = |name: &str| context.meta.get(name).unwrap_or(&Value::Null);
        let turn = field("x-codex-turn-metadata");
        let workspaces = turn["workspaces"].as_object();
        Self {
            thread_id: field("threadId").as_str().map(str::to_owned),
            workspace: workspaces.and_then(|by_folder| by_folder.keys().next().cloned()),
            model: turn["model"].as_str().map(str::to_owned),
        }
    }
}
