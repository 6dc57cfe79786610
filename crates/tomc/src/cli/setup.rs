//! `tomc setup`, which asks what it has not been told. The doc comments on the options are the
//! help text.

use std::io::{IsTerminal, Write, stderr, stdin};
use std::path::PathBuf;

use clap::Args;
use serde_json::{Map, json};
use tomc_ops::admin::settings::ChangeSettings;
use tomc_ops::setup::connect::{ALL_CLIENTS, GetInstallLink, SetUpClient};
use tomc_ops::setup::doctor::{ClientState, ListClients};
use tomc_ops::{Caller, Error, Response, Result};

use super::call;

const AGREEING_ANSWERS: [&str; 4] = ["y", "yes", "是", "好"];

#[derive(Args)]
pub(super) struct Setup {
    /// claude-code, codex, gemini, opencode, cursor, claude-desktop, vscode, copilot, trae, workbuddy, windsurf, cline, continue, zed, roo, kilo, qwen, kimi, codebuddy, goose, amp, droid, aider, or all [default: ask about those that are found]
    #[arg(long)]
    client: Option<String>,
    /// Make the change, rather than only show it
    #[arg(long)]
    write: bool,
    /// Another settings file than the client's usual one
    #[arg(long, value_name = "FILE", requires = "client")]
    config: Option<PathBuf>,
    /// Also add the hooks that register sessions and usage limits
    #[arg(long)]
    hooks: bool,
    /// Take out what setup added, from one client or from all; your data stays
    #[arg(long)]
    remove: bool,
    /// Point the client at a `tomc serve`, with the key from its TOMC_API_KEY
    #[arg(long, value_name = "URL", requires = "client", conflicts_with_all = ["remove", "link"])]
    mcp_url: Option<String>,
    /// Print Cursor's or TRAE's install link
    #[arg(long, requires = "client", conflicts_with_all = ["write", "remove", "config", "hooks"])]
    link: bool,
}

pub(super) fn execute(given: Setup) -> Result<Response> {
    let client = match given.client {
        Some(client) => client,
        None if given.remove => ALL_CLIENTS.to_owned(),
        None => return offer_found_clients(),
    };
    if given.link {
        return call(GetInstallLink { client });
    }
    call(SetUpClient {
        client,
        write: given.write,
        hooks: given.hooks,
        remove: given.remove,
        config: given.config,
        mcp_url: given.mcp_url,
    })
}

/// Asks about each assistant that is not set up. Without a terminal, it prints the commands to run.
fn offer_found_clients() -> Result<Response> {
    let listed = crate::app()?.perform(ListClients { folder: None }, &Caller::person("cli"))?;
    let mut found = listed.data.clients;
    found.retain(|client| client.found);
    let waiting: Vec<&ClientState> = found
        .iter()
        .filter(|client| !client.configured || client.can_repair)
        .collect();

    let summary = if found.is_empty() {
        "No assistant was found. Name one with --client; `tomc setup --help` lists them.".to_owned()
    } else if waiting.is_empty() {
        let names: Vec<&str> = found.iter().map(|client| &*client.client).collect();
        format!("Already set up: {}.", names.join(", "))
    } else if stdin().is_terminal() && stderr().is_terminal() {
        return Ok(ask_about_each(&waiting));
    } else {
        "These assistants were found. Run a line to connect one.".to_owned()
    };
    let commands: Vec<String> = waiting.into_iter().map(connecting_command).collect();
    let mut data = Map::new();
    data.insert("commands".to_owned(), json!(commands));
    data.insert("clients".to_owned(), json!(found));
    Ok(Response {
        summary,
        data,
        body: commands.join("\n"),
    })
}

fn connecting_command(client: &ClientState) -> String {
    let hooks = if client.hooks.is_some() {
        " --hooks"
    } else {
        ""
    };
    format!("tomc setup --client {} --write{hooks}", client.host)
}

/// A failure with one assistant does not stop the questions about the others.
fn ask_about_each(clients: &[&ClientState]) -> Response {
    for client in clients {
        let outcome = match connect_if_wanted(client) {
            Ok(summary) => summary,
            Err(error) => format!("{}: {error}", client.client),
        };
        _ = writeln!(stderr(), "{outcome}");
    }
    if let Err(error) = offer_session_search() {
        _ = writeln!(stderr(), "{error}");
    }
    Response {
        summary: "\n`tomc doctor` shows which have connected.".to_owned(),
        ..Response::default()
    }
}

/// Shows the change, makes it if the user agrees, and says what was done.
fn connect_if_wanted(client: &ClientState) -> Result<String> {
    let set_up = || SetUpClient {
        client: client.host.clone(),
        hooks: client.hooks.is_some(),
        ..SetUpClient::default()
    };
    let preview = call(set_up())?.body;
    _ = write!(stderr(), "\n{preview}\nConnect {}? [Y/n] ", client.client);
    if !user_agrees(true)? {
        return Ok("Skipped.".to_owned());
    }
    let written = call(SetUpClient {
        write: true,
        ..set_up()
    })?;
    Ok(written.summary)
}

/// Asks for the consent to read and to index transcripts, unless the user has answered that before.
fn offer_session_search() -> Result<()> {
    if crate::app()?.has_chosen_about_session_search()? {
        return Ok(());
    }
    _ = write!(
        stderr(),
        "\nLet your assistants search all your past sessions, and fetch handoffs from them?\n\
         TOMC reads their transcripts, and keeps a copy of the talk on this computer, without secrets. [y/N] "
    );
    let search_sessions = user_agrees(false)?;
    if search_sessions {
        _ = write!(
            stderr(),
            "Claude Code and Gemini CLI delete a session after 30 days. Keep such sessions searchable? [y/N] "
        );
    }
    call(ChangeSettings {
        search_sessions: Some(search_sessions),
        keep_pruned_sessions: Some(search_sessions && user_agrees(false)?),
        ..ChangeSettings::default()
    })?;
    Ok(())
}

/// `by_default` is what Enter alone means, which the prompt shows by a capital letter.
fn user_agrees(by_default: bool) -> Result<bool> {
    let mut answer = String::new();
    stdin().read_line(&mut answer).map_err(Error::internal)?;
    // Enter gives a line end, and only the end of the input gives nothing at all.
    if answer.is_empty() {
        return Ok(false);
    }
    match answer.trim().to_lowercase().as_str() {
        "" => Ok(by_default),
        answer => Ok(AGREEING_ANSWERS.contains(&answer)),
    }
}
