//! Prints results to stdout and everything else to stderr, and picks the exit code.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::process::ExitCode;

use tomc_ops::{Code, Error, Response, Result, figure};

use crate::envelope;

const USAGE_ERROR: u8 = 2;
/// TOMC is paused and did nothing, which a script must not take for an empty result.
const PAUSED: u8 = 3;

pub(super) enum Output {
    Nothing,
    Lines(Response),
    /// Text whose size is promised, so that a pipe gets it without an added line end.
    Exact(Response),
    WithAdvice(Response, String),
}

pub(super) fn print(outcome: Result<Output>, as_json: bool) -> ExitCode {
    let (response, is_exact, advice) = match outcome {
        Ok(Output::Nothing) => return ExitCode::SUCCESS,
        Ok(Output::Lines(response)) => (response, false, None),
        Ok(Output::Exact(response)) => (response, true, None),
        Ok(Output::WithAdvice(response, advice)) => (response, false, Some(advice)),
        Err(error) if error.code == Code::Paused => return fail(&error, as_json, PAUSED.into()),
        Err(error) => return fail(&error, as_json, ExitCode::FAILURE),
    };
    let done = if response
        .data
        .get("healthy")
        .is_some_and(|healthy| healthy == false)
    {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    };
    if as_json {
        return finish(&format!("{}\n", envelope(Ok(&response))), done);
    }

    let mut body = response.body;
    let is_terminal = io::stdout().is_terminal();
    if is_terminal {
        // Stored text must not be able to drive the terminal.
        body = body.replace(
            |c: char| c.is_control() && c != '\n' && c != '\t',
            "\u{fffd}",
        );
    }
    if !body.is_empty() && !body.ends_with('\n') && (is_terminal || !is_exact) {
        body.push('\n');
    }
    let is_paused = response
        .data
        .get("status")
        .is_some_and(|status| status == "paused");
    // A reader sees the summary best at the end; in a pipe it goes first, so that it joins no unended line.
    let summarise = |gap: &str| {
        (!response.summary.is_empty()).then(|| writeln!(io::stderr(), "{gap}{}", response.summary))
    };
    (!is_terminal).then(|| summarise(""));
    let code = finish(&body, if is_paused { PAUSED.into() } else { done });
    is_terminal.then(|| {
        summarise(if body.lines().nth(1).is_some() {
            "\n"
        } else {
            ""
        })
    });
    advice.map(|advice| writeln!(io::stderr(), "\n{advice}"));
    code
}

/// On a terminal, a line that is written over and then cleared.
pub(super) fn progress(done: usize, all: usize) {
    if io::stderr().is_terminal() {
        let line = if done < all {
            format!("{} of {}", figure(done), figure(all))
        } else {
            String::new()
        };
        _ = write!(io::stderr(), "{line:<32}\r");
    }
}

pub(super) fn usage_error(error: &clap::Error, as_json: bool) -> ExitCode {
    if !as_json || !error.use_stderr() {
        _ = error.print();
        return match error.kind() {
            // A client that drops a hook's arguments would take 2 for an order to block the prompt.
            clap::error::ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => ExitCode::FAILURE,
            _ if error.use_stderr() => USAGE_ERROR.into(),
            _ => ExitCode::SUCCESS,
        };
    }
    let text = error.to_string();
    let cause: Vec<&str> = text
        .trim_start_matches("error: ")
        .lines()
        .take_while(|line| !line.is_empty())
        .map(str::trim)
        .collect();
    fail(
        &Error::invalid(cause.join(" "), "Run the command with --help."),
        true,
        USAGE_ERROR.into(),
    )
}

fn fail(error: &Error, as_json: bool, code: ExitCode) -> ExitCode {
    if as_json {
        return finish(&format!("{}\n", envelope(Err(error))), code);
    }
    _ = writeln!(io::stderr(), "error: {}\n{}", error.message, error.fix);
    code
}

/// A reader that has seen enough, such as `head`, is no failure.
fn finish(text: &str, code: ExitCode) -> ExitCode {
    let mut stdout = io::stdout().lock();
    match stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush())
    {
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
