//! Judges a finished command line by its exit code, or by its output where the code is hidden.

use std::sync::LazyLock;

use regex::Regex;

use super::call::{Action, Outcome};
use super::output::{error_lines, is_harmless, looks_like_error};
use super::shell::invocation::{Check, CommandLine, Invocation};
use super::shell::syntax::{Joint, SimpleCommand};
use crate::text::cue_pattern;
use crate::text::terminal::without_colour;

/// A verdict is looked for in this much of an output's end.
const VERDICT_BYTES: usize = 4096;
/// Without an argument, `head` prints this many lines.
const DEFAULT_HEAD_LINES: usize = 10;
/// These exit with a failure when they find nothing, which may be good news.
const SEARCHES: [&str; 4] = ["grep", "egrep", "rg", "pgrep"];

/// What the client recorded of a call's exit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Success,
    /// It succeeded in the background, and its output went to a file.
    SuccessWithoutOutput,
    Failure,
    /// Only its output is known, and that may not be whole.
    Unrecorded,
}

/// A test runner's, a compiler's or a task runner's own word that it failed.
const FAILED: &str = concat!(
    r"(?m)^ *(?:--- )?FAIL(?:ED)?\b|^test result: FAILED|^\(fail\) |^panic: ",
    r"|(?:^ *|[,:;|=] +|Tests +|Files +|Found )[1-9][0-9]* (?:fail(?:ed|ing|ures?)?|errors?)\b",
    r"|^[1-9][0-9]* issues?:|^error(?:\[E[0-9]+\])?: |: error(?::| TS[0-9])",
    r"|^[^ :\n]+\.go:[0-9]+:[0-9]+: |^(?:\*\* )?(?:BUILD|TEST) FAIL|ERROR task failed",
    r"|^make(?:\[[0-9]+\])?: \*\*\*|^npm (?:ERR!|error) |ELIFECYCLE",
);
/// A runner's closing count, which would name the failures too if there were any.
const COUNTED_PASS: &str = concat!(
    r"(?m)\b[1-9][0-9]* (?:passed|passing)\b|\b0 (?:fail|issues)",
    r"|(?:BUILD|TEST) SUCCE|^All checks passed",
);
/// A line that tells of a pass if it ends the output, though earlier it may tell of only a part.
const CLOSING_PASS: &str = r"(?m)^(?:ok|OK|PASS)\b|^ *Finished ";

/// Which of the three patterns above an output has.
#[derive(Debug, Clone, Copy, Default)]
struct Signs {
    failed: bool,
    counted_pass: bool,
    closing_pass: bool,
}

impl Signs {
    /// The signs mostly come last, so the text before the first of them is read only once.
    fn of(ending: &str) -> Self {
        static ANY_SIGN: LazyLock<Regex> =
            LazyLock::new(|| cue_pattern(&[FAILED, COUNTED_PASS, CLOSING_PASS].join("|")));
        static EACH_SIGN: LazyLock<[Regex; 3]> =
            LazyLock::new(|| [FAILED, COUNTED_PASS, CLOSING_PASS].map(cue_pattern));
        let Some(end_of_first) = ANY_SIGN.shortest_match(ending) else {
            return Self::default();
        };
        // No sign spans two lines.
        let line_start = ending[..end_of_first].rfind('\n').map_or(0, |at| at + 1);
        let [failed, counted_pass, closing_pass] = EACH_SIGN
            .each_ref()
            .map(|sign| sign.is_match(&ending[line_start..]));
        Self {
            failed,
            counted_pass,
            closing_pass,
        }
    }
}

impl Outcome {
    /// Judges a finished call, and keeps no more of its output than a brief could quote.
    pub fn of(action: &Action, exit: Exit, output: &str) -> Self {
        match (action, exit) {
            (Action::Run(command), _) => of_command(command, exit, output),
            (_, Exit::Failure) => Self::Failed(error_lines(output)),
            (_, Exit::Success | Exit::SuccessWithoutOutput) => Self::Succeeded,
            (_, Exit::Unrecorded) => Self::Unknown,
        }
    }
}

fn of_command(command: &str, exit: Exit, output: &str) -> Outcome {
    let line = CommandLine::parse(command, "");
    let is_hidden =
        |check: &&Invocation| exit == Exit::Unrecorded || !line.shows_exit_of(check.place);
    let hidden: Vec<&Invocation> = line.checks().filter(is_hidden).collect();
    let ending = &output[output.floor_char_boundary(output.len().saturating_sub(VERDICT_BYTES))..];
    if exit == Exit::Failure && !is_only_a_search_that_failed(&line, ending) {
        return Outcome::Failed(error_lines(output));
    }
    if hidden.is_empty() {
        return match exit {
            Exit::Unrecorded => Outcome::Unknown,
            _ => Outcome::Succeeded,
        };
    }
    let ending = without_colour(ending);
    let signs = Signs::of(&ending);
    if signs.failed {
        Outcome::Failed(error_lines(output))
    } else if exit == Exit::Unrecorded && signs.counted_pass {
        Outcome::Succeeded
    } else if exit == Exit::Unrecorded || hidden.iter().any(|check| is_in_background(&line, check))
    {
        Outcome::Unknown
    } else if exit == Exit::SuccessWithoutOutput {
        Outcome::Hidden
    } else if hidden
        .iter()
        .all(|check| shows_pass(&line, check, output, &ending, signs))
    {
        Outcome::Succeeded
    } else {
        Outcome::Hidden
    }
}

/// Whether the failing exit code is that of a closing search, and of no program that matters.
fn is_only_a_search_that_failed(line: &CommandLine, ending: &str) -> bool {
    let is_search = |command: &SimpleCommand| SEARCHES.contains(&command.program());
    let mut programs = line.invocations.iter();
    let may_be_anothers = programs.any(|program| line.shows_exit_of(program.place));
    let is_silent = error_lines(ending).is_empty();
    line.commands.last().is_some_and(is_search)
        && (is_silent || (!may_be_anothers && line.checks().next().is_some()))
}

fn is_in_background(line: &CommandLine, check: &Invocation) -> bool {
    let last_of_pipe = line.filters_of(check.place).last();
    last_of_pipe.unwrap_or(&line.commands[check.place]).joint == Joint::Background
}

/// Whether an output that tells of no failure is enough to show that `check` passed.
fn shows_pass(
    line: &CommandLine,
    check: &Invocation,
    output: &str,
    ending: &str,
    signs: Signs,
) -> bool {
    let keeps_the_end = |filter: &SimpleCommand| match filter.program() {
        "tail" | "tee" | "cat" => true,
        "head" if !counts_bytes(filter) => output.lines().count() < lines_kept_by(filter),
        _ => false,
    };
    let is_end_shown = line.commands[check.place].outputs.is_empty()
        && line.filters_of(check.place).iter().all(keeps_the_end);
    if check.check == Some(Check::Test) {
        return signs.counted_pass || (is_end_shown && signs.closing_pass);
    }
    // A compiler or a linter may pass in silence.
    let has_complaint = || {
        ending
            .lines()
            .any(|text| looks_like_error(text) && !is_harmless(text))
    };
    let says_so = signs.counted_pass || signs.closing_pass;
    is_end_shown && (says_so || !has_complaint())
}

fn counts_bytes(head: &SimpleCommand) -> bool {
    let mut words = head.words.iter();
    words.any(|word| word.text.starts_with("-c") || word.text.starts_with("--bytes"))
}

fn lines_kept_by(head: &SimpleCommand) -> usize {
    let mut arguments = head
        .words
        .iter()
        .map(|word| word.text.trim_start_matches(['-', 'n']));
    arguments
        .find_map(|count| count.parse().ok())
        .unwrap_or(DEFAULT_HEAD_LINES)
}
