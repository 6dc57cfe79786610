//! `tomc setup` and its options. The doc comments on the options are the help text.

use std::path::PathBuf;

use clap::Args;
use tomc_ops::setup::connect::{ALL_CLIENTS, GetInstallLink, SetUpClient};
use tomc_ops::{Code, Error, Response, Result};

use super::{call, guided_setup};
use crate::installation::{Installation, this_program};

#[derive(Args)]
pub(super) struct Setup {
    /// claude-code, codex, gemini, opencode, cursor, claude-desktop, vscode, copilot, trae, workbuddy, windsurf, cline, continue, zed, roo, kilo, qwen, kimi, codebuddy, goose, amp, droid, aider, or all [default: ask about those that are found]
    #[arg(long)]
    client: Option<String>,
    /// Ask nothing: connect every assistant that is found, with its hooks and skill
    #[arg(long, short, conflicts_with_all = ["client", "remove"])]
    yes: bool,
    /// Make the change, rather than only show it
    #[arg(long)]
    write: bool,
    /// Another settings file than the client's usual one
    #[arg(long, value_name = "FILE", requires = "client")]
    config: Option<PathBuf>,
    /// Also add the hooks that register sessions and usage limits
    #[arg(long)]
    hooks: bool,
    /// Also add the skill that tells the assistant when to use TOMC
    #[arg(long, conflicts_with = "config")]
    skill: bool,
    /// Take out what setup added, from one client or from all; your data stays
    #[arg(long)]
    remove: bool,
    /// Point the client at a `tomc serve`, with the key from its TOMC_API_KEY
    #[arg(long, value_name = "URL", requires = "client", conflicts_with_all = ["remove", "link"])]
    mcp_url: Option<String>,
    /// Print Cursor's or TRAE's install link
    #[arg(long, requires = "client", conflicts_with_all = ["write", "remove", "config", "hooks", "skill"])]
    link: bool,
}

pub(super) fn execute(given: Setup) -> Result<Response> {
    if !given.remove {
        refuse_cached_program()?;
    }
    let client = match given.client {
        Some(client) => client,
        None if given.remove => ALL_CLIENTS.to_owned(),
        None if given.yes => return guided_setup::without_asking(),
        None => return guided_setup::asking(),
    };
    if given.link {
        return call(GetInstallLink { client });
    }
    call(SetUpClient {
        client,
        write: given.write,
        hooks: given.hooks,
        skill: Some(given.skill),
        remove: given.remove,
        config: given.config,
        mcp_url: given.mcp_url,
    })
}

/// An assistant that was pointed into the cache of `npx` or `uvx` would stop working with the next
/// cleaning of that cache.
fn refuse_cached_program() -> Result<()> {
    let Installation::Cached { install } = Installation::of(&this_program()) else {
        return Ok(());
    };
    Err(Error::new(
        Code::Forbidden,
        "This TOMC runs from a temporary cache, where assistants would lose it.",
        format!("Run `{install}`, and then `tomc setup`."),
    ))
}
