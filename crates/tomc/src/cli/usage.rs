//! Answers a command line that runs no command: it asks for help or the version, or has a mistake.

use std::env;
use std::error::Error as _;
use std::io::{stderr, stdout};
use std::process::ExitCode;

use clap::Command;
use clap::error::{ContextKind, ContextValue, ErrorKind};
use tomc_messages::{Message, message};
use tomc_ops::{Error, Response, VERSION};

use super::help::{described_commands, listed_commands, page_of, short_overview, usage_of};
use super::output::{self, Output, Style};
use super::terminal;
use crate::display::{Line, Tone, markup, wrap_all};
use crate::language::locale;

const USAGE_ERROR: u8 = 2;

pub(super) fn answer(error: &clap::Error, style: Style) -> ExitCode {
    if error.kind() == ErrorKind::DisplayVersion {
        return print_version(style);
    }
    if error.use_stderr() && style == Style::Json {
        let error = Error::invalid(first_paragraph(error), message!(cli.run_with_help));
        return output::fail(&error, style, USAGE_ERROR.into());
    }
    let mut root = described_commands(locale());
    root.build();
    let command = named_command(&root);
    let (lines, code) = match error.kind() {
        ErrorKind::DisplayHelp => (page_of(command), ExitCode::SUCCESS),
        // A client that drops a hook's arguments would take 2 for an order to block the prompt.
        ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand if std::ptr::eq(command, &root) => {
            (short_overview(&root), ExitCode::FAILURE)
        }
        ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            (page_of(command), ExitCode::FAILURE)
        }
        _ => (mistake(error, command), USAGE_ERROR.into()),
    };
    let lines = wrap_all(&lines, terminal::width());
    _ = if error.use_stderr() {
        terminal::write(stderr(), &lines)
    } else {
        terminal::write(stdout(), &lines)
    };
    code
}

fn print_version(style: Style) -> ExitCode {
    let name = format!("tomc {VERSION}");
    let mut response = Response::default();
    response.data.insert("version".to_owned(), VERSION.into());
    match style {
        Style::Json => response.summary = Message::verbatim(name),
        Style::Text => response.body = name,
    }
    output::print(Ok(Output::Lines(response)), style)
}

/// The command that the process's arguments get as far as.
fn named_command(root: &Command) -> &Command {
    let words = env::args_os().skip(1).filter(|word| word != "help");
    words.fold(root, |command, word| {
        command.find_subcommand(word).unwrap_or(command)
    })
}

fn mistake(error: &clap::Error, command: &Command) -> Vec<Line> {
    let cause = cause_of(error) + suggestion_for(error, command);
    let name = command.get_bin_name().unwrap_or(command.get_name());
    let mut lines = output::error_lines(&cause);
    lines.extend(usage_of(command));
    lines.extend(markup::message(&text!(cli.see_help, name), Tone::Plain));
    lines
}

/// The words that clap gives for one part of an error.
fn part_of(error: &clap::Error, part: ContextKind) -> Message {
    match error.get(part) {
        Some(ContextValue::String(word)) => Message::verbatim(word),
        Some(ContextValue::Strings(words)) => Message::names(words),
        _ => Message::default(),
    }
}

fn cause_of(error: &clap::Error) -> Message {
    let argument = part_of(error, ContextKind::InvalidArg);
    let value = part_of(error, ContextKind::InvalidValue);
    let other = part_of(error, ContextKind::PriorArg);
    match error.kind() {
        ErrorKind::InvalidSubcommand => {
            let name = part_of(error, ContextKind::InvalidSubcommand);
            message!(cli.unknown_command, name)
        }
        ErrorKind::UnknownArgument => message!(cli.unknown_argument, argument),
        ErrorKind::MissingRequiredArgument => message!(cli.missing_argument, argument),
        ErrorKind::ArgumentConflict if argument == other => message!(cli.given_twice, argument),
        ErrorKind::ArgumentConflict if !argument.is_empty() && !other.is_empty() => {
            message!(cli.conflicting_arguments, argument, other)
        }
        ErrorKind::InvalidValue if value.is_empty() => message!(cli.missing_value, argument),
        ErrorKind::InvalidValue => {
            let choices = part_of(error, ContextKind::ValidValue);
            message!(cli.not_a_choice, argument, value, choices)
        }
        ErrorKind::ValueValidation if let Some(source) = error.source() => {
            let own = source.downcast_ref::<Message>().cloned();
            let cause = own.unwrap_or_else(|| Message::verbatim(source));
            message!(cli.bad_value, argument, value, cause)
        }
        _ => message!(cli.other_mistake, cause = first_paragraph(error)),
    }
}

/// The listed commands that clap finds like a mistyped one, the likeliest first.
fn similar_commands(error: &clap::Error, parent: &Command) -> Message {
    let Some(ContextValue::Strings(names)) = error.get(ContextKind::SuggestedSubcommand) else {
        return Message::default();
    };
    let is_listed = |name: &&String| listed_commands(parent).any(|own| own.get_name() == *name);
    Message::names(names.iter().rev().filter(is_listed))
}

fn suggestion_for(error: &clap::Error, command: &Command) -> Message {
    let mut suggestions = [
        similar_commands(error, command),
        part_of(error, ContextKind::SuggestedArg),
        part_of(error, ContextKind::SuggestedValue),
    ]
    .into_iter();
    match suggestions.find(|words| !words.is_empty()) {
        Some(words) => message!(cli.did_you_mean, words),
        None => Message::default(),
    }
}

/// The cause that clap gives, on one line and without the usage that follows it.
fn first_paragraph(error: &clap::Error) -> Message {
    let text = error.to_string();
    let lines: Vec<&str> = text
        .trim_start_matches("error: ")
        .lines()
        .take_while(|line| !line.is_empty())
        .map(str::trim)
        .collect();
    Message::verbatim(lines.join(" "))
}
