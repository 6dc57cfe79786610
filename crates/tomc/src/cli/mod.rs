//! The command line. Each command only builds an operation's input and prints its output.

mod arguments;
mod backups;
mod calling;
mod doctor;
mod guided_setup;
mod handoff;
mod help;
mod jobs;
mod models;
mod naming;
mod notes;
mod open;
mod organising;
mod output;
mod prepare;
mod progress;
mod reference;
mod search;
mod serve;
mod sessions;
mod settings;
mod setup;
mod skills;
mod snapshots;
mod terminal;
mod typed_text;
mod upgrade;
mod usage;
mod values;
mod vaults;

use std::env;
use std::process::ExitCode;

use clap::Parser;
use clap_complete::Shell;
use tomc_messages::message;
use tomc_ops::admin::backups::{MakeSafetyCopy, RestoreBackup};
use tomc_ops::admin::erase::{ERASE_PHRASE, EraseAllMemory};
use tomc_ops::admin::status::GetStatus;
use tomc_ops::admin::usage::GetUsageStats;
use tomc_ops::notes::forget::ForgetMemory;
use tomc_ops::notes::list::{ListCategories, ListMemories};
use tomc_ops::setup::access::checking::CheckPublicUrl;
use tomc_ops::{Error, Response, Result, Target};

use crate::display;
use crate::language::locale;
use crate::mcp::ToolSet;
use arguments::{Cli, Command};
use calling::{call, show, unconfirmed};
use output::{Output, Style};

/// Runs the command that the process's arguments name.
pub(crate) fn run() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => {
            let has_json_option = env::args_os().any(|argument| argument == "--json");
            return usage::answer(&error, Style::from_json_option(has_json_option));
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
            message!(cli.no_command),
            message!(cli.no_command_fix),
        ))
    };
    output::print(outcome, style)
}

/// Most commands give a response that is printed as lines. The others return their own output.
fn execute(command: Command, style: Style, tool_set: ToolSet) -> Result<Output> {
    let response = match command {
        Command::Try { language } => return prepare::demonstrate(language),
        Command::Prepare { file, task, shape } => return prepare::prepare(file, task, &shape),
        Command::Recall(given) => return prepare::recall(given),
        Command::Handoff(given) => return handoff::execute(given),
        Command::Tui => return handoff::from_tui(),
        Command::Notes(command) => return notes::execute(command),
        Command::Backup(given) => return backups::execute(given, style),
        Command::SafetyCopy => call(MakeSafetyCopy {}),
        Command::Organise { command } => organising::execute(command),
        Command::Vault { command } => return vaults::execute(command),
        Command::Skills { command } => skills::execute(command),
        Command::Model { command } => models::execute(command),
        Command::Jobs { command } => return jobs::execute(command),
        Command::Serve(given) => return serve::execute(given),
        Command::Review(given) => return vaults::review(given),
        Command::Extract {
            file, cells: true, ..
        } => Ok(only_text(tomc_ops::extract_cells_here(&file))),
        Command::Extract {
            file, tesseract, ..
        } => Ok(only_text(tomc_ops::extract_here(
            &file,
            tesseract.as_deref(),
        ))),
        Command::Restore { file } => call(RestoreBackup { path: file }),
        Command::Setup(given) => setup::execute(given),
        Command::Upgrade(given) => upgrade::execute(given),
        Command::Doctor { public_url: None } => doctor::run_doctor(),
        Command::Doctor {
            public_url: Some(url),
        } => call(CheckPublicUrl { url }),
        Command::Auth { command } => serve::authorise(command),
        Command::List(notebook) => match Target::from(notebook) {
            Target { name: None } => {
                return show(ListMemories {}, |all| {
                    display::notes::notebooks(&all.memories)
                });
            }
            target => call(ListCategories { target }),
        },
        Command::Forget { yes: false, .. } => Err(unconfirmed(message!(cli.deletes_notebook))),
        Command::Forget { notebook, .. } => call(ForgetMemory {
            name: notebook.name(),
        }),
        Command::EraseAll { yes: false } => Err(unconfirmed(message!(cli.deletes_everything))),
        Command::EraseAll { yes: true } => call(EraseAllMemory {
            confirm: ERASE_PHRASE.to_owned(),
        }),
        Command::Status => return show(GetStatus::default(), display::status::with_settings),
        Command::Stats { period } => return show(GetUsageStats { period }, display::tables::usage),
        Command::Contexts { command } => return snapshots::execute(command),
        Command::Settings(given) => return settings::execute(given),
        Command::Sessions { command } => return sessions::execute(command),
        Command::CatchUp(given) => return sessions::catch_up(given),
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
            crate::clipboard::hold()?;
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
    let mut commands = help::described_commands(locale());
    clap_complete::generate(shell, &mut commands, "tomc", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}
