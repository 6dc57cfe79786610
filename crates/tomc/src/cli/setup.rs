//! `tomc setup`, which asks what it has not been told. The doc comments on the options are the
//! help text.

use std::io::{IsTerminal, Write, stderr, stdin};
use std::path::PathBuf;

use clap::Args;
use serde_json::{Map, json};
use tomc_ops::admin::models::{GetMeaning, InstallModel};
use tomc_ops::admin::settings::ChangeSettings;
use tomc_ops::input::SampleLanguage;
use tomc_ops::setup::connect::{ALL_CLIENTS, GetInstallLink, SetUpClient};
use tomc_ops::setup::doctor::{ClientState, ListClients};
use tomc_ops::{Caller, Error, ModelChoice, Response, Result};

use super::call;
use super::prepare::language_of_locale;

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
    let found = found_clients()?;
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
        let response = ask_about_each(&waiting);
        // The model is offered once, in the run that connects the first assistant.
        if found.iter().all(|client| !client.configured) && is_any_connected()? {
            offer_model()?;
        }
        return Ok(response);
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

fn found_clients() -> Result<Vec<ClientState>> {
    let listed = crate::app()?.perform(ListClients { folder: None }, &Caller::person("cli"))?;
    let mut clients = listed.data.clients;
    clients.retain(|client| client.found);
    Ok(clients)
}

fn is_any_connected() -> Result<bool> {
    Ok(found_clients()?.iter().any(|client| client.configured))
}

/// Offers the model that understands the user's language. Only a plain yes starts a download.
fn offer_model() -> Result<()> {
    let person = Caller::person("cli");
    let meaning = crate::app()?.perform(GetMeaning {}, &person)?.data;
    if meaning.model.is_some() {
        return Ok(());
    }
    let language = language_of_locale();
    let model = match language {
        SampleLanguage::En => ModelChoice::English,
        SampleLanguage::Zh => ModelChoice::Multilingual,
    };
    let size = model.download_megabytes();
    let question = match language {
        SampleLanguage::En => format!(
            "Search by meaning finds a note by other words than its own, and runs on this \
             computer.\nDownload its model of {size} MB from Hugging Face?"
        ),
        SampleLanguage::Zh => format!(
            "按语义搜索能用不同的说法找到笔记，只在本机运行。\n\
             要从 Hugging Face 下载它的模型（{size} MB）吗？"
        ),
    };
    _ = write!(stderr(), "\n{question} [y/N] ");
    if says_yes()? {
        let outcome = match call(InstallModel { model, from: None }) {
            Ok(installed) => installed.summary,
            Err(error) => error.to_string(),
        };
        _ = writeln!(stderr(), "{outcome}");
    }
    Ok(())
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
    // The empty answer agrees, as the prompt's capital Y says.
    if !answer()?.is_some_and(|answer| answer.is_empty() || is_yes(&answer)) {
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
    let search_sessions = says_yes()?;
    if search_sessions {
        _ = write!(
            stderr(),
            "Claude Code and Gemini CLI delete a session after 30 days. Keep such sessions searchable? [y/N] "
        );
    }
    call(ChangeSettings {
        search_sessions: Some(search_sessions),
        keep_pruned_sessions: Some(search_sessions && says_yes()?),
        ..ChangeSettings::default()
    })?;
    Ok(())
}

/// Enter alone declines, as the prompt's capital N says.
fn says_yes() -> Result<bool> {
    Ok(answer()?.is_some_and(|answer| is_yes(&answer)))
}

/// The next line that the user types, in lower case. Gives nothing at the end of the input.
fn answer() -> Result<Option<String>> {
    let mut line = String::new();
    let bytes = stdin().read_line(&mut line).map_err(Error::internal)?;
    Ok((bytes > 0).then(|| line.trim().to_lowercase()))
}

fn is_yes(answer: &str) -> bool {
    AGREEING_ANSWERS.contains(&answer)
}
