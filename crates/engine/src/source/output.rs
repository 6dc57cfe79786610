//! Which lines of a failed command's output say why it failed, and what kind of failure it was.

use std::sync::LazyLock;

use regex::Regex;

use crate::text::terminal::without_colour;
use crate::text::{cue_pattern, start_of};

/// A brief has room for about this many lines of one failure.
const MAX_LINES: usize = 6;
/// Runners name a failed test several times over, and must leave room for the reason.
const MAX_NAMING_LINES: usize = 2;
const MAX_LINE_BYTES: usize = 220;
/// Where no line speaks of an error, this many of the last ones are quoted.
const LAST_LINES: usize = 2;
/// A line of Base64 that is this long may be a part of a private key.
const MIN_ENCODED_BYTES: usize = 40;
/// A line with one of these marks reports a pass, or is a frame of a stack trace.
const HARMLESS_MARKS: [&str; 10] = [
    "(pass)",
    "--- PASS",
    "=== RUN",
    "... ok",
    "PASSED",
    "✓",
    "✔",
    " 0 failed",
    "+0x",
    "({0x",
];

static NAMES_TEST: LazyLock<Regex> = LazyLock::new(|| {
    cue_pattern(
        r"^(?:--- )?FAIL(?:ED)?\b[: \t]+\S|^[×✗✘●] |^\(fail\) |\.\.\. FAILED$|^Test [Cc]ase .* failed",
    )
});
/// The forms in which tools give a reason.
static REASON: LazyLock<Regex> = LazyLock::new(|| {
    cue_pattern(concat!(
        r"^E {2,}|^(?:error|fatal|panic|ERROR)(?:\[E[0-9]+\])?: |panicked at ",
        r"|^[A-Za-z_.]*(?:Error|Exception)(?:: |$)|: error(?::| [A-Z]+[0-9])",
        r"|\.go:[0-9]+:[0-9]+: |\.go:[0-9]+: .*(?i:fail|error|expect|want|got|should|must)",
        r"|^(?:Expected|Received|left|right): |^assertion\b|^CONFLICT \(",
    ))
});
/// A line that starts with a place in a file. It may be a complaint, or only what a test logged.
static PLACED: LazyLock<Regex> =
    LazyLock::new(|| cue_pattern(r"^(?:\[[^\]]+\] )?[^ :]+\.[a-z]{1,5}:[0-9]+(?::[0-9]+)?: "));
/// Anything that speaks of an error.
static ERROR: LazyLock<Regex> = LazyLock::new(|| {
    cue_pattern(concat!(
        r"(?i)\b(?:error|fatal|panic(?:ked)?|fail(?:ed|ure)?|cannot|can't|unable to|not found",
        r"|no such|denied|refused|undefined|expected|conflict)\b|[a-z](?:error|exception)\b",
        r"|^E  |^ *[×✗✘●] |\.[a-z]{1,4}:[0-9]+:[0-9]+: |错误|失败|异常",
    ))
});

/// How shells and programs say that a command line was wrongly typed.
static MISUSE: LazyLock<Regex> = LazyLock::new(|| {
    cue_pattern(concat!(
        r"(?im)\b(?:unknown|unrecogni[sz]ed|unexpected|invalid|illegal) ",
        r"(?:shorthand flag|flag|option|argument|command|subcommand)s?\b",
        r"|^usage:|command not found|flag provided but not defined|missing script|no such command",
        r"|no rule to make target|no task .* found|^\(eval\):[0-9]+: |no matches found",
    ))
});

/// Whether these error lines say that the command was wrongly typed, so that it checked nothing.
pub(crate) fn is_misuse(error: &str) -> bool {
    !is_from_tests(error)
        && error
            .lines()
            .next()
            .is_some_and(|line| MISUSE.is_match(line))
}

/// Whether a line speaks of an error in any way.
pub(crate) fn looks_like_error(line: &str) -> bool {
    ERROR.is_match(line)
}

/// Whether these error lines come from tests, rather than from another check on the same command
/// line.
pub(crate) fn is_from_tests(error: &str) -> bool {
    error.lines().any(|line| NAMES_TEST.is_match(line.trim()))
}

/// Returns the first lines that name a failed test or give a reason. Failing those, it returns the
/// ones that speak of an error, or else the last ones.
pub(crate) fn error_lines(output: &str) -> String {
    let output = without_colour(output);
    let mut chosen = first_lines_where(&output, |line| {
        REASON.is_match(line) && !NAMES_TEST.is_match(line)
    });
    let mut names = first_lines_where(&output, |line| NAMES_TEST.is_match(line));
    names.truncate(MAX_NAMING_LINES);
    chosen.retain(|line| !names.contains(line));
    chosen.truncate(MAX_LINES - names.len());
    chosen.append(&mut names);
    // The lines are parts of one string, so their addresses give their order.
    chosen.sort_by_key(|line| line.as_ptr());
    for weaker_sign in [&MISUSE, &PLACED, &ERROR] {
        if chosen.is_empty() {
            chosen = first_lines_where(&output, |line| {
                weaker_sign.is_match(line) && !is_harmless(line)
            });
        }
    }
    if chosen.is_empty() {
        chosen.extend(quotable_lines(&output).rev().take(LAST_LINES));
        chosen.reverse();
    }
    let shortened: Vec<_> = chosen
        .iter()
        .map(|line| start_of(line, MAX_LINE_BYTES))
        .collect();
    shortened.join("\n")
}

fn quotable_lines(output: &str) -> impl DoubleEndedIterator<Item = &str> {
    // One line of a private key cannot be told for a secret once it is parted from the rest.
    let is_encoded = |line: &str| {
        line.len() >= MIN_ENCODED_BYTES
            && line
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "+/=".contains(c))
    };
    let lines = output.split(['\n', '\r']).map(str::trim);
    lines.filter(move |line| {
        let is_about_the_run = line.starts_with("Exit code ") || line.starts_with("hint: ");
        line.contains(char::is_alphanumeric) && !is_encoded(line) && !is_about_the_run
    })
}

/// Returns the first distinct lines that are wanted, each with the line that completes it.
fn first_lines_where(output: &str, mut is_wanted: impl FnMut(&str) -> bool) -> Vec<&str> {
    let mut chosen = Vec::new();
    let mut lines = quotable_lines(output).peekable();
    while chosen.len() < MAX_LINES
        && let Some(line) = lines.next()
    {
        if !chosen.contains(&line) && is_wanted(line) {
            chosen.push(line);
            // The cause follows a line that only announces it.
            chosen.extend(lines.next_if(|next| line.ends_with(':') || next.starts_with("--> ")));
        }
    }
    chosen
}

pub(super) fn is_harmless(line: &str) -> bool {
    HARMLESS_MARKS.iter().any(|mark| line.contains(mark))
        || line.starts_with("at ")
        || line.starts_with("warning")
        || line.contains(": warning: ")
}

#[test]
fn the_reason_is_quoted_rather_than_whatever_mentions_an_error() {
    let cases = [
        (
            "\"\"\"Raises an error if expected.\"\"\"\nE   assert 3 == 4\nFAILED t.py::test_a",
            "E   assert 3 == 4\nFAILED t.py::test_a",
        ),
        (
            "warning: unused: error\nerror[E0308]: mismatched types\n --> a.rs:1:2",
            "error[E0308]: mismatched types\n--> a.rs:1:2",
        ),
        (
            "--- FAIL: A\n--- FAIL: B\n--- FAIL: C\n  a_test.go:4: got 3",
            "--- FAIL: A\n--- FAIL: B\na_test.go:4: got 3",
        ),
        ("starting\nsh: yq: not found\ndone", "sh: yq: not found"),
        ("one\ntwo\nthree", "two\nthree"),
    ];
    assert_eq!(
        cases.map(|(output, _)| error_lines(output)),
        cases.map(|(_, lines)| lines)
    );
}
