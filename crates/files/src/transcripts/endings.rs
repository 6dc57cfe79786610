//! Tells how a call ended from its output, for the clients that have no field for an exit code.

use super::builder::{Ending, TranscriptBuilder};

/// A client's line about an exit code starts with one of these, in upper or lower case.
const EXIT_LINE_STARTS: [&str; 5] = [
    "exit code",
    "command ",
    "[process ",
    "<exited ",
    "<shellid: ",
];
/// In such a line, the code follows the last of these.
const EXIT_CODE_LEADS: [&str; 2] = ["exit code", "exited with code"];
/// A client's own line is among this many at either end. One further in was printed by the command.
const LINES_AT_EACH_END: usize = 3;
/// An error with one of these in its first line means that the call did not run.
const REFUSAL_SIGNS: [&str; 8] = [
    "user denied",
    "denied by user",
    "user rejected",
    "rejected by the user",
    "cancelled by user",
    "user has declined",
    "blocked by hook",
    "permission to run tool denied",
];
/// An error whose last line starts with one of these means that the command was stopped.
const STOPPED_STARTS: [&str; 3] = [
    "command timed out",
    "command aborted",
    "command killed by timeout",
];

/// Settles a call of a client that reports success whenever a command has run, whatever it exited
/// with. Such a command has no outcome unless its output gives one.
pub(super) fn settle_by_output(
    chat: &mut TranscriptBuilder,
    id: &str,
    is_error: bool,
    output: &str,
) {
    let is_command = chat.is_command(id);
    let ending = match exit_code_in(output).filter(|_| is_command) {
        Some(code) => Ending::of_exit_code(code),
        None if is_error => ending_of_error(output),
        None if is_command => Ending::UNRECORDED,
        None => Ending::DONE,
    };
    chat.settle(id, ending, output);
}

/// Settles a call of a client that reports an error whenever a command has failed.
pub(super) fn settle_by_flag(chat: &mut TranscriptBuilder, id: &str, is_error: bool, output: &str) {
    if is_error {
        settle_by_output(chat, id, true, output);
    } else {
        chat.settle(id, Ending::DONE, output);
    }
}

fn ending_of_error(output: &str) -> Ending {
    let lines = || output.trim().lines();
    let first = lines().next().unwrap_or_default().to_lowercase();
    let last = lines().next_back().unwrap_or_default().to_lowercase();
    if REFUSAL_SIGNS.iter().any(|sign| first.contains(sign)) {
        Ending::Declined
    } else if STOPPED_STARTS.iter().any(|start| last.starts_with(start)) {
        Ending::Unfinished
    } else {
        Ending::FAILED
    }
}

fn exit_code_in(output: &str) -> Option<i64> {
    let lines = || output.trim().lines();
    let last_lines = lines().rev().take(LINES_AT_EACH_END);
    last_lines
        .chain(lines().take(LINES_AT_EACH_END))
        .find_map(exit_code_on)
}

fn exit_code_on(line: &str) -> Option<i64> {
    let line = line.trim().to_lowercase();
    if !EXIT_LINE_STARTS.iter().any(|start| line.starts_with(start)) {
        return None;
    }
    let (_, rest) = EXIT_CODE_LEADS
        .iter()
        .find_map(|lead| line.rsplit_once(lead))?;
    rest.trim_matches([':', ' ', '.', ')', ']', '>'])
        .parse()
        .ok()
}
