//! Prints results to stdout and everything else to stderr, and picks the exit code.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::process::ExitCode;

use tomc_messages::{Message, message};
use tomc_ops::{Code, Error, Response, Result};

use super::terminal;
use crate::display::{Line, Tone, markup, wrap_all};
use crate::envelope;
use crate::language::locale;

/// TOMC is paused and did nothing, which a script must not take for an empty result.
const PAUSED: u8 = 3;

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
    WithAdvice(Response, String),
    /// A terminal gets these lines in place of the body.
    LaidOut(Response, Vec<Line>),
}

/// Prints a command's outcome, and returns the exit code that goes with it.
pub(super) fn print(outcome: Result<Output>, style: Style) -> ExitCode {
    let output = match outcome {
        Ok(output) => output,
        Err(error) if error.code == Code::Paused => return fail(&error, style, PAUSED.into()),
        Err(error) => return fail(&error, style, ExitCode::FAILURE),
    };
    let is_exact = matches!(output, Output::Exact(_));
    let (mut response, advice, laid_out) = match output {
        Output::Nothing => return ExitCode::SUCCESS,
        Output::Lines(response) | Output::Exact(response) => (response, None, None),
        Output::WithAdvice(response, advice) => (response, Some(advice), None),
        Output::LaidOut(response, lines) => (response, None, Some(lines)),
    };
    let code = exit_code(&response, style);
    if style == Style::Json {
        return print_json(Ok(&response), code);
    }
    let code = if io::stdout().is_terminal() {
        // A text is left for the terminal to wrap, so that it can be copied as it is.
        let lines = match laid_out {
            Some(lines) => wrap_all(&lines, terminal::width()),
            None => markup::lines_of(&response.body),
        };
        print_to_terminal(&response, &lines, code)
    } else {
        if !is_exact {
            end_last_line(&mut response.body);
        }
        print_to_pipe(&response, code)
    };
    if let Some(advice) = advice {
        print_remark(&format!("\n{advice}"));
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
fn print_to_terminal(response: &Response, lines: &[Line], code: ExitCode) -> ExitCode {
    let code = after_writing(terminal::write(io::stdout(), lines), code);
    if !response.summary.is_empty() {
        let gap = if lines.len() > 1 { "\n" } else { "" };
        print_remark(&format!("{gap}{}", response.summary.text(locale())));
    }
    code
}

/// The summary goes first, so that it does not join a last line that has no end.
fn print_to_pipe(response: &Response, code: ExitCode) -> ExitCode {
    if !response.summary.is_empty() {
        print_remark(&response.summary.text(locale()));
    }
    write_stdout(&response.body, code)
}

/// Writes to stderr. A summary may quote a note or a name, so it too is made inert.
pub(super) fn print_remark(text: &str) {
    _ = terminal::write(io::stderr(), &markup::message(text, Tone::Plain));
}

fn end_last_line(text: &mut String) {
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
}

pub(super) fn fail(error: &Error, style: Style, code: ExitCode) -> ExitCode {
    if style == Style::Json {
        return print_json(Err(error), code);
    }
    let cause_and_fix = Message::lines([error.message.clone(), error.fix.clone()]);
    _ = terminal::write(io::stderr(), &error_lines(&cause_and_fix));
    code
}

/// The lines of a message, the first of which starts with the word for an error.
pub(super) fn error_lines(message: &Message) -> Vec<Line> {
    let mut lines = markup::message(&message.text(locale()), Tone::Plain);
    if let Some(first) = lines.first_mut() {
        *first = Line::new(text!(cli.error_prefix), Tone::Bad).then(first.clone());
    }
    lines
}

fn print_json(outcome: std::result::Result<&Response, &Error>, code: ExitCode) -> ExitCode {
    let json = envelope(outcome).to_string();
    if !io::stdout().is_terminal() {
        return write_stdout(&format!("{json}\n"), code);
    }
    // JSON need not escape the control characters above ASCII, which a terminal may obey.
    let escaped = |c: char| match c.is_control() {
        true => format!("\\u{:04x}", u32::from(c)),
        false => c.to_string(),
    };
    write_stdout(
        &(json.chars().map(escaped).collect::<String>() + "\n"),
        code,
    )
}

fn write_stdout(text: &str, code: ExitCode) -> ExitCode {
    let mut stdout = io::stdout().lock();
    let written = stdout.write_all(text.as_bytes());
    after_writing(written.and_then(|()| stdout.flush()), code)
}

/// Returns `code`, unless the write has failed. A reader that has seen enough, such as `head`, is
/// no failure.
fn after_writing(written: io::Result<()>, code: ExitCode) -> ExitCode {
    match written {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            let failure = message!(cli.output_failed, error);
            _ = terminal::write(io::stderr(), &error_lines(&failure));
            ExitCode::FAILURE
        }
        _ => code,
    }
}
