//! The command line. Each command only builds an operation's input and prints its output.

mod arguments;
mod backups;
mod clipboard;
mod guided_setup;
mod handoff;
mod jobs;
mod models;
mod notes;
mod open;
mod organising;
mod output;
mod prepare;
mod reference;
mod search;
mod serve;
mod sessions;
mod settings;
mod setup;
mod snapshots;
mod typed_text;
mod upgrade;
mod values;
mod vaults;

use std::env;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use clap_complete::Shell;
use tomc_ops::admin::backups::{MakeSafetyCopy, RestoreBackup};
use tomc_ops::admin::erase::{ERASE_PHRASE, EraseAllMemory};
use tomc_ops::admin::status::GetStatus;
use tomc_ops::admin::usage::GetUsageStats;
use tomc_ops::notes::forget::ForgetMemory;
use tomc_ops::notes::list::{ListCategories, ListMemories};
use tomc_ops::setup::doctor::RunDoctor;
use tomc_ops::{Caller, Code, Error, Operation, Response, Result};

use crate::mcp::ToolSet;
use arguments::{Cli, Command};
use output::{Output, Style};

/// Runs the command that the process's arguments name.
pub(crate) fn run() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => {
            let has_json_option = env::args_os().any(|argument| argument == "--json");
            return output::usage_error(&error, Style::from_json_option(has_json_option));
        }
    };
    if let Some(path) = cli.store {
        crate::environment::use_database(path);
    }
    let style = Style::from_json_option(cli.json);
    let tool_set = cli.tools.unwrap_or(ToolSet::All);
    let outcome = if cli.mcp {
        execute(Command::Mcp, style, tool_set)
    } else if let Some(command) = cli.command {
        execute(command, style, tool_set)
    } else {
        Err(Error::invalid(
            "No command was given.",
            "Run `tomc --help`.",
        ))
    };
    output::print(outcome, style)
}

/// Runs an operation for the person at the terminal, in the current folder.
fn call(operation: impl Operation) -> Result<Response> {
    let folder = env::current_dir().ok();
    let caller = Caller {
        folder: folder.map(|folder| folder.display().to_string()),
        progress: Some(output::progress),
        ..Caller::person("cli")
    };
    crate::app()?.perform(operation, &caller)?.into_response()
}

/// The refusal to delete `what` without `--yes`.
fn unconfirmed(what: &str) -> Error {
    Error::new(
        Code::ConfirmationRequired,
        format!("This deletes {what} for good."),
        "Run it again with --yes.",
    )
}

/// Most commands give a response that is printed as lines. The others return their own output.
fn execute(command: Command, style: Style, tool_set: ToolSet) -> Result<Output> {
    let response = match command {
        Command::Try { language } => return prepare::demonstrate(language),
        Command::Prepare { file, question } => return prepare::prepare(file, question),
        Command::Recall { name, question } => return prepare::recall(name, question),
        Command::Handoff(given) => return handoff::execute(given),
        Command::Notes(command) => return notes::execute(command),
        Command::Backup(given) => return backups::execute(given, style),
        Command::SafetyCopy => call(MakeSafetyCopy {}),
        Command::Organise { command } => organising::execute(command),
        Command::Vault { command } => vaults::execute(command),
        Command::Model { command } => models::execute(command),
        Command::Jobs { command } => jobs::execute(command),
        Command::Serve(given) => return serve::execute(given),
        Command::Review(given) => vaults::review(given),
        Command::Extract { file, tesseract } => Ok(only_text(tomc_ops::extract_here(
            &file,
            tesseract.as_deref(),
        ))),
        Command::Restore { file } => call(RestoreBackup { path: file }),
        Command::Setup(given) => setup::execute(given),
        Command::Upgrade(given) => upgrade::execute(given),
        Command::Doctor => call(RunDoctor {
            folder: env::current_dir().ok(),
        }),
        Command::List { name: None } => call(ListMemories {}),
        Command::List { name } => call(ListCategories {
            target: name.into(),
        }),
        Command::Forget { yes: false, .. } => Err(unconfirmed("the notebook and its snapshots")),
        Command::Forget { name, yes: true } => call(ForgetMemory { name }),
        Command::EraseAll { yes: false } => Err(unconfirmed(
            "every notebook, snapshot, session, statistic and backup",
        )),
        Command::EraseAll { yes: true } => call(EraseAllMemory {
            confirm: ERASE_PHRASE.to_owned(),
        }),
        Command::Status => call(GetStatus::default()),
        Command::Stats { period } => call(GetUsageStats { period }),
        Command::Contexts { command } => snapshots::execute(command),
        Command::Settings(given) => settings::execute(given),
        Command::Sessions { command } => sessions::execute(command),
        Command::CatchUp(given) => sessions::catch_up(given),
        Command::Reference => Ok(only_text(reference::page())),
        Command::Completions { shell } => Ok(only_text(completion_script(shell))),
        Command::Open => open::open(),
        Command::Mcp => {
            crate::mcp::serve(crate::app()?, tool_set)?;
            return Ok(Output::Nothing);
        }
        Command::Hook { .. } => {
            crate::hook::run();
            return Ok(Output::Nothing);
        }
        Command::HoldClipboard => {
            clipboard::hold()?;
            return Ok(Output::Nothing);
        }
    };
    response.map(Output::Lines)
}

fn only_text(body: String) -> Response {
    Response {
        body,
        ..Response::default()
    }
}

fn completion_script(shell: Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "tomc", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}
