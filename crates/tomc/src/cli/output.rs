//! Prints results to stdout and everything else to stderr, and picks the exit code.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::process::ExitCode;

use tomc_messages::message;
use tomc_ops::{Code, Error, Response, Result, VERSION, figure};

use crate::envelope;
use crate::language::locale;

const USAGE_ERROR: u8 = 2;
/// TOMC is paused and did nothing, which a script must not take for an empty result.
const PAUSED: u8 = 3;
/// The progress line is padded to this width, so that it covers the one before it.
const PROGRESS_COLUMNS: usize = 32;

/// Whether the output is for a person or, with `--json`, for a program.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    Text,
    Json,
}

impl Style {
    pub(super) fn from_json_option(is_given: bool) -> Self {
        if is_given { Self::Json } else { Self::Text }
    }
}

/// What a command has to print.
pub(super) enum Output {
    /// The command has used stdout in its own way.
    Nothing,
    /// The body is printed with a line end after it.
    Lines(Response),
    /// The body's size is promised, so a pipe gets it without an added line end.
    Exact(Response),
    /// The lines are followed by a word on what to run next.
    WithAdvice(Response, &'static str),
}

/// Prints a command's outcome, and returns the exit code that goes with it.
pub(super) fn print(outcome: Result<Output>, style: Style) -> ExitCode {
    let output = match outcome {
        Ok(output) => output,
        Err(error) if error.code == Code::Paused => return fail(&error, style, PAUSED.into()),
        Err(error) => return fail(&error, style, ExitCode::FAILURE),
    };
    let is_exact = matches!(output, Output::Exact(_));
    let (mut response, advice) = match output {
        Output::Nothing => return ExitCode::SUCCESS,
        Output::Lines(response) | Output::Exact(response) => (response, None),
        Output::WithAdvice(response, advice) => (response, Some(advice)),
    };
    let code = exit_code(&response, style);
    if style == Style::Json {
        return write_stdout(&format!("{}\n", envelope(Ok(&response))), code);
    }
    let code = if io::stdout().is_terminal() {
        print_to_terminal(&response, code)
    } else {
        if !is_exact {
            end_last_line(&mut response.body);
        }
        print_to_pipe(&response, code)
    };
    if let Some(advice) = advice {
        _ = writeln!(io::stderr(), "\n{advice}");
    }
    code
}

fn exit_code(response: &Response, style: Style) -> ExitCode {
    let is_paused = response
        .data
        .get("status")
        .is_some_and(|status| status == "paused");
    let is_unhealthy = response
        .data
        .get("healthy")
        .is_some_and(|healthy| healthy == false);
    // A program that reads JSON sees the pause in the status.
    if is_paused && style == Style::Text {
        PAUSED.into()
    } else if is_unhealthy {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    }
}

/// The summary goes last, where a reader sees it best.
fn print_to_terminal(response: &Response, code: ExitCode) -> ExitCode {
    // Stored text must not be able to drive the terminal.
    let is_unsafe = |c: char| c.is_control() && c != '\n' && c != '\t';
    let mut body = response.body.replace(is_unsafe, "\u{fffd}");
    end_last_line(&mut body);
    let code = write_stdout(&body, code);
    if !response.summary.is_empty() {
        let has_several_lines = body.lines().nth(1).is_some();
        let gap = if has_several_lines { "\n" } else { "" };
        _ = writeln!(io::stderr(), "{gap}{}", response.summary.text(locale()));
    }
    code
}

/// The summary goes first, so that it does not join a last line that has no end.
fn print_to_pipe(response: &Response, code: ExitCode) -> ExitCode {
    if !response.summary.is_empty() {
        _ = writeln!(io::stderr(), "{}", response.summary.text(locale()));
    }
    write_stdout(&response.body, code)
}

fn end_last_line(text: &mut String) {
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
}

/// Shows progress on a terminal, in one line that is written over and at last cleared.
pub(super) fn progress(done: usize, all: usize) {
    if !io::stderr().is_terminal() {
        return;
    }
    let line = if done < all {
        format!("{} of {}", figure(done), figure(all))
    } else {
        String::new()
    };
    _ = write!(io::stderr(), "{line:<PROGRESS_COLUMNS$}\r");
}

/// Prints what clap has to say in place of a command: a mistake, the help or the version.
pub(super) fn usage_error(error: &clap::Error, style: Style) -> ExitCode {
    let is_mistake = error.use_stderr();
    if is_mistake && style == Style::Json {
        let error = Error::invalid(first_paragraph(error), "Run the command with --help.");
        return fail(&error, style, USAGE_ERROR.into());
    }
    if error.kind() == clap::error::ErrorKind::DisplayVersion && style == Style::Json {
        let mut response = Response {
            summary: format!("tomc {VERSION}"),
            ..Response::default()
        };
        response.data.insert("version".to_owned(), VERSION.into());
        return print(Ok(Output::Lines(response)), style);
    }
    _ = error.print();
    if error.kind() == clap::error::ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand {
        // A client that drops a hook's arguments would take 2 for an order to block the prompt.
        ExitCode::FAILURE
    } else if is_mistake {
        USAGE_ERROR.into()
    } else {
        ExitCode::SUCCESS
    }
}

/// The cause that clap gives, on one line and without the usage that follows it.
fn first_paragraph(error: &clap::Error) -> String {
    let text = error.to_string();
    let lines: Vec<&str> = text
        .trim_start_matches("error: ")
        .lines()
        .take_while(|line| !line.is_empty())
        .map(str::trim)
        .collect();
    lines.join(" ")
}

fn fail(error: &Error, style: Style, code: ExitCode) -> ExitCode {
    if style == Style::Json {
        return write_stdout(&format!("{}\n", envelope(Err(error))), code);
    }
    let report = message!(doors.failure, message = error.message, fix = error.fix);
    _ = writeln!(io::stderr(), "{}", report.text(locale()));
    code
}

/// Returns `code`, unless the write fails. A reader that has seen enough, such as `head`, is no
/// failure.
fn write_stdout(text: &str, code: ExitCode) -> ExitCode {
    let mut stdout = io::stdout().lock();
    let written = stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush());
    match written {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            _ = writeln!(
                io::stderr(),
                "error: The output could not be written: {error}."
            );
            ExitCode::FAILURE
        }
        _ => code,
    }
}
