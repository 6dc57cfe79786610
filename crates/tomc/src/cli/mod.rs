//! The command line. Each command only builds an operation's input and prints its output.

mod arguments;
mod clipboard;
mod jobs;
mod models;
mod notebooks;
mod open;
mod organising;
mod output;
mod reference;
mod serve;
mod setup;
mod typed_text;
mod vaults;

use std::env;
use std::io::stdin;
use std::num::NonZeroU32;
use std::process::ExitCode;
use std::time::Duration;

use clap::{CommandFactory, Parser};
use tomc_ops::admin::backups::{BackUp, ListBackups, MakeSafetyCopy, RestoreBackup};
use tomc_ops::admin::erase::{ERASE_PHRASE, EraseAllMemory};
use tomc_ops::admin::settings::{ChangeSettings, GetSettings};
use tomc_ops::admin::status::GetStatus;
use tomc_ops::admin::usage::GetUsageStats;
use tomc_ops::handoff::{ContinueIn, WriteHandoff};
use tomc_ops::input::{SampleLanguage, Source};
use tomc_ops::notes::forget::ForgetMemory;
use tomc_ops::notes::list::{ListCategories, ListMemories};
use tomc_ops::prepare::{Prepare, TryTomc};
use tomc_ops::sessions::{ListSessions, PauseSession};
use tomc_ops::setup::doctor::RunDoctor;
use tomc_ops::snapshots::browse::{DeleteContext, FindContexts, GetContext, RenameContext};
use tomc_ops::snapshots::bundles::{ExportContext, ImportContext};
use tomc_ops::{Caller, Code, Error, Operation, Response, Result, read_input};

use arguments::{Cli, Command, Contexts, Format, Handoff, Question, Sessions, Settings};
use output::Output;

pub(crate) fn run() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => {
            return output::usage_error(
                &error,
                env::args_os().any(|argument| argument == "--json"),
            );
        }
    };
    if let Some(path) = cli.store {
        crate::environment::use_database(path);
    }
    let command = if cli.mcp {
        Some(Command::Mcp)
    } else {
        cli.command
    };
    let outcome = command.map_or_else(
        || {
            Err(Error::invalid(
                "No command was given.",
                "Run `tomc --help`.",
            ))
        },
        |command| execute(command, cli.json, cli.tools.as_deref() == Some("core")),
    );
    output::print(outcome, cli.json)
}

fn call(operation: impl Operation) -> Result<Response> {
    let folder = env::current_dir()
        .ok()
        .map(|folder| folder.display().to_string());
    let caller = Caller {
        folder,
        progress: Some(output::progress),
        ..Caller::person("cli")
    };
    crate::app()?.perform(operation, &caller)?.into_response()
}

fn unconfirmed(what: &str) -> Error {
    Error::new(
        Code::ConfirmationRequired,
        format!("This deletes {what} for good."),
        "Run it again with --yes.",
    )
}

fn execute(command: Command, as_json: bool, only_core_tools: bool) -> Result<Output> {
    let response = match command {
        Command::Try { language } => return try_it(language),
        Command::Prepare { file, question } if file.as_os_str() == "-" => {
            return prepare(Source::Text(read_input(stdin())?), question);
        }
        Command::Prepare { file, question } => return prepare(Source::File(file), question),
        Command::Recall { name, question } => return prepare(Source::Notebook(name), question),
        Command::Handoff(given) => return handoff(given),
        Command::HoldClipboard => return clipboard::hold().map(|()| Output::Nothing),
        Command::Notebook(command) => return notebooks::execute(command),
        Command::Backup { list: true, .. } => call(ListBackups {}),
        Command::Backup {
            watch: Some(minutes),
            keep,
            ..
        } => return keep_backing_up(minutes, keep, as_json),
        Command::Backup { keep, .. } => call(BackUp { keep }),
        Command::SafetyCopy => call(MakeSafetyCopy {}),
        Command::Organise { command } => organising::execute(command),
        Command::Vault { command } => vaults::execute(command),
        Command::Model { command } => models::execute(command),
        Command::Jobs { command } => jobs::execute(command),
        Command::Serve(given) => return serve::execute(given),
        Command::Review(given) => vaults::review(given),
        Command::Extract { file, tesseract } => Ok(Response {
            body: tomc_ops::extract_here(&file, tesseract.as_deref()),
            ..Response::default()
        }),
        Command::Restore { file } => call(RestoreBackup { path: file }),
        Command::Setup(given) => setup::setup(given),
        Command::Doctor => call(RunDoctor {
            folder: env::current_dir().ok(),
        }),
        Command::List { name: None } => call(ListMemories {}),
        Command::List { name } => call(ListCategories {
            target: name.into(),
        }),
        Command::Forget { yes: false, .. } => Err(unconfirmed("the notebook and its snapshots")),
        Command::Forget { name, .. } => call(ForgetMemory { name }),
        Command::EraseAll { yes: false } => Err(unconfirmed(
            "every notebook, snapshot, session, statistic and backup",
        )),
        Command::EraseAll { .. } => call(EraseAllMemory {
            confirm: ERASE_PHRASE.to_owned(),
        }),
        Command::Status => call(GetStatus::default()),
        Command::Stats { period } => call(GetUsageStats { period }),
        Command::Contexts { command } => {
            contexts(command.unwrap_or(Contexts::List { search: None }))
        }
        Command::Settings(changes) => settings(changes),
        Command::Sessions { command: None } => call(ListSessions {
            from_disk: Some(true),
        }),
        Command::Sessions {
            command: Some(Sessions::Pause(session)),
        } => call(PauseSession {
            id: session.id,
            host: session.client,
            paused: true,
        }),
        Command::Sessions {
            command: Some(Sessions::Resume(session)),
        } => call(PauseSession {
            id: session.id,
            host: session.client,
            paused: false,
        }),
        Command::Reference => Ok(Response {
            body: reference::page(),
            ..Response::default()
        }),
        Command::Open => open::open(),
        Command::Mcp => {
            return crate::mcp::serve(crate::app()?, only_core_tools).map(|()| Output::Nothing);
        }
        Command::Hook { .. } => {
            crate::hook::run();
            return Ok(Output::Nothing);
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "tomc", &mut script);
            Ok(Response {
                body: String::from_utf8_lossy(&script).into_owned(),
                ..Response::default()
            })
        }
    };
    response.map(Output::Lines)
}

/// Runs until it is stopped. A failure is printed, and tried again at the next turn.
fn keep_backing_up(minutes: NonZeroU32, keep: Option<NonZeroU32>, as_json: bool) -> Result<Output> {
    let (app, mut backed_up) = (crate::app()?, None);
    loop {
        let revision = app.revision().ok();
        if revision.is_none() || revision != backed_up {
            let outcome = app
                .perform(BackUp { keep }, &Caller::person("cli"))
                .and_then(tomc_ops::Reply::into_response);
            backed_up = revision.filter(|_| outcome.is_ok());
            output::print(outcome.map(Output::Lines), as_json);
        }
        std::thread::sleep(Duration::from_mins(minutes.get().into()));
    }
}

fn try_it(language: Option<SampleLanguage>) -> Result<Output> {
    let locale = ["LC_ALL", "LC_MESSAGES", "LANG"]
        .iter()
        .find_map(|name| env::var(name).ok().filter(|locale| !locale.is_empty()));
    let is_chinese = language.map_or(
        locale.is_some_and(|locale| locale.starts_with("zh")),
        |language| matches!(language, SampleLanguage::Zh),
    );
    let response = call(TryTomc {
        language: is_chinese.then_some(SampleLanguage::Zh),
    })?;
    let advice = if is_chinese {
        "连接助手：tomc setup"
    } else {
        "To connect an assistant: tomc setup"
    };
    Ok(Output::WithAdvice(response, advice.to_owned()))
}

fn prepare(
    input: Source,
    Question {
        task,
        budget,
        max_chars,
        save,
        format,
    }: Question,
) -> Result<Output> {
    let response = call(Prepare {
        input,
        task,
        budget,
        max_chars,
        save,
        as_messages: format == Format::Messages,
    })?;
    Ok(match response.data.get("messages") {
        Some(messages) => Output::Lines(Response {
            body: format!("{messages:#}"),
            ..response
        }),
        None => Output::Exact(response),
    })
}

fn handoff(
    Handoff {
        source,
        task,
        budget,
        max_chars,
        chat,
        to,
        copy,
    }: Handoff,
) -> Result<Output> {
    let source = match source.as_deref() {
        Some("-") => Source::Transcript {
            text: read_input(stdin())?,
            chat,
        },
        _ => Source::Named {
            name: source,
            folder: env::current_dir().unwrap_or_default(),
            chat,
        },
    };
    let handoff = WriteHandoff {
        task,
        budget,
        max_chars,
        ..source.into()
    };
    if let Some(client) = to {
        return call(ContinueIn {
            handoff,
            client,
            in_new_window: false,
        })
        .map(Output::Lines);
    }
    let response = call(handoff)?;
    if !copy {
        return Ok(Output::Exact(response));
    }
    clipboard::copy(&response.body)?;
    Ok(Output::Lines(Response {
        summary: format!("Copied. {}", response.summary),
        body: String::new(),
        ..response
    }))
}

fn contexts(command: Contexts) -> Result<Response> {
    match command {
        Contexts::List { search } => call(FindContexts {
            query: search.unwrap_or_default(),
        }),
        Contexts::Show { id } => call(GetContext {
            context_id: id,
            offset: None,
        }),
        Contexts::Rename { id, title } => call(RenameContext {
            context_id: id,
            title,
        }),
        Contexts::Delete { id } => call(DeleteContext { context_id: id }),
        Contexts::Export { id, path, force } => call(ExportContext {
            context_id: id,
            path,
            replace: force,
        }),
        Contexts::Import { path } => call(ImportContext { path }),
    }
}

fn settings(given: Settings) -> Result<Response> {
    let changes: ChangeSettings =
        serde_json::from_value(serde_json::json!(given)).map_err(Error::internal)?;
    if changes == ChangeSettings::default() {
        call(GetSettings {})
    } else {
        call(changes)
    }
}
