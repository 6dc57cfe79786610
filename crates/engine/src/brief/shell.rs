//! What a shell command is for, and which lines of its output say why it failed.

use std::sync::LazyLock;

use regex::Regex;

use crate::text::{cue_pattern, start_of};

const MAX_ERROR_LINES: usize = 4;
const MAX_LINE_BYTES: usize = 220;
/// A verdict is looked for in this much of an output's end.
const VERDICT_BYTES: usize = 1024;

/// Programs that only look around, or set the scene for the next one. Their failure breaks nothing.
const INCIDENTAL: &str = "[ [[ awk basename cat cd cut date diff dirname do done du echo else env exit export false fd fi file \
    find for get-childitem get-content grep head if jq kill less ls lsof nl pgrep pkill popd printf ps pushd pwd read readlink realpath rg \
    sed select-string set sleep sort source stat tail tee test then tr tree true type uniq wc which while xargs";
/// Words that stand before the program that matters.
const LAUNCHERS: &str = "sudo time timeout npx bunx uvx uv poetry pipenv bundle exec run python python3 -m";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Check {
    Test,
    Lint,
    Types,
    Build,
}

#[rustfmt::skip]
const CHECKS: [(Check, &str); 4] = [
    (Check::Test, "test tests pytest unittest jest vitest mocha rspec phpunit nextest ctest tox playwright e2e"),
    (Check::Lint, "lint clippy eslint ruff flake8 biome rubocop vet golangci knip shellcheck"),
    (Check::Types, "typecheck tsc mypy pyright"),
    (Check::Build, "build compile check make verify ci xcodebuild gradlew mvn"),
];

fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}

/// One program's run within a command line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Invocation<'a> {
    /// The program and its subcommand: `cargo test`, `npm lint`.
    pub(crate) name: (&'a str, &'a str),
    pub(crate) check: Option<Check>,
    /// What it was narrowed to: files, packages, test names.
    targets: Vec<&'a str>,
}

impl Invocation<'_> {
    /// Whether this run, had it passed, would show that `failed` no longer fails.
    pub(crate) fn covers(&self, failed: &Self) -> bool {
        let is_within = |wide: &&str| {
            let wide = wide.trim_start_matches("./").trim_end_matches(['.', '/']);
            failed.targets.iter().any(|narrow| narrow.trim_start_matches("./").starts_with(wide))
        };
        match failed.check {
            None => self.name == failed.name,
            // Another runner of the same kind stands in only where it runs everything that the first could.
            Some(_) if self.name != failed.name => {
                self.check == failed.check && self.targets.is_empty() && is_listed(TASK_RUNNERS, self.name.0)
            }
            Some(_) => self.targets.iter().all(is_within),
        }
    }
}

const TASK_RUNNERS: &str = "make just mise task npm pnpm yarn bun rake";

/// The programs that a command line runs for their effect.
pub(crate) fn invocations(command: &str) -> Vec<Invocation<'_>> {
    // What follows `<<` is a document, and what stands in quotes is an argument.
    let command = command.split("<<").next().unwrap_or_default();
    let mut quote = None;
    let parts = command.split(|c: char| {
        match quote {
            None if c == '"' || c == '\'' => quote = Some(c),
            Some(open) if c == open => quote = None,
            _ => {}
        }
        quote.is_none() && matches!(c, '&' | ';' | '|' | '\n')
    });
    parts.filter_map(invocation).collect()
}

fn invocation(part: &str) -> Option<Invocation<'_>> {
    let is_prelude = |word: &&str| {
        word.contains('=') || is_listed(LAUNCHERS, word) || word.starts_with(|c: char| c.is_ascii_digit() || c == '-')
    };
    let mut words = part.split_whitespace().map(|word| word.trim_matches(['(', ')', '"', '\''])).skip_while(is_prelude);
    let program = words.next()?.rsplit(['/', '\\']).next()?;
    if !program.starts_with(char::is_alphabetic) || is_listed(INCIDENTAL, program) {
        return None;
    }
    let is_target = |word: &&str| {
        !word.starts_with('-') && !word.contains(['>', '<']) && !matches!(*word, "" | "run" | "exec" | "." | "./...")
    };
    let mut targets: Vec<&str> = words.filter(is_target).collect();
    let check_of = |word: &str| {
        let names = |(_, names): &&(Check, &str)| word.split([':', '-', '_', '.']).any(|part| is_listed(names, part));
        CHECKS.iter().find(names).map(|&(check, _)| check)
    };
    let is_word = |word: &&str| word.chars().all(|c| c.is_ascii_alphanumeric() || ":-_".contains(c));
    let takes_subcommand = check_of(program).is_none_or(|check| check == Check::Build);
    let subcommand = if takes_subcommand && targets.first().is_some_and(is_word) { targets.remove(0) } else { "" };
    let is_chore = matches!(program, "git" | "gh" | "mkdir" | "rm" | "cp" | "mv" | "touch" | "chmod");
    let check = check_of(subcommand).or(check_of(program)).filter(|_| !is_chore);
    Some(Invocation { name: (program, subcommand), check, targets })
}

/// A test runner's or a compiler's own verdict.
static VERDICT: LazyLock<Regex> = LazyLock::new(|| {
    cue_pattern(
        r"(?m)^(?:--- )?FAIL(?:ED)?\b|^test result: FAILED|\b[1-9][0-9]* (?:failed|failing)\b|^error(?:\[E[0-9]+\])?: |: error TS[0-9]|^BUILD FAIL",
    )
});
static ERROR: LazyLock<Regex> = LazyLock::new(|| {
    cue_pattern(
        r"(?i)\b(?:error|fatal|panic(?:ked)?|fail(?:ed|ure)?|cannot|can't|unable to|not found|no such|denied|refused|undefined|expected|conflict)\b|[a-z](?:error|exception)\b|^E  |^ *[×✗✘●] |\.[a-z]{1,4}:[0-9]+:[0-9]+: |错误|失败|异常",
    )
});
static COLOUR: LazyLock<Regex> = LazyLock::new(|| cue_pattern(r"\x1b\[[0-9;?]*[A-Za-z]"));

/// Whether a check whose exit code was lost in a pipe or a list says that it failed.
pub(crate) fn hides_failure(command: &str, output: &str) -> bool {
    let ending = &output[output.floor_char_boundary(output.len().saturating_sub(VERDICT_BYTES))..];
    command.contains(['|', ';'])
        && VERDICT.is_match(ending)
        && invocations(command).iter().any(|run| run.check.is_some())
}

pub(crate) fn looks_like_error(line: &str) -> bool {
    ERROR.is_match(line)
}

/// The first few distinct lines that report an error or, if none does, the last ones.
pub(crate) fn error_lines(output: &str) -> String {
    let output = COLOUR.replace_all(output, "");
    // One line of a private key cannot be told for a secret once it is parted from the rest.
    let is_blob = |line: &str| line.len() >= 40 && line.chars().all(|c| c.is_ascii_alphanumeric() || "+/=".contains(c));
    let lines = || {
        let lines = output.split(['\n', '\r']).map(str::trim);
        lines.filter(|line| line.contains(char::is_alphanumeric) && !is_blob(line) && !line.starts_with("Exit code "))
    };
    let has_passed = |line: &str| {
        ["(pass)", "--- PASS", "=== RUN", "... ok", "PASSED", "✓", "✔", " 0 failed"]
            .iter()
            .any(|mark| line.contains(mark))
    };
    let is_frame = |line: &str| line.starts_with("at ") || line.contains("+0x") || line.contains("({0x");
    let mut chosen: Vec<&str> = Vec::new();
    let mut rest = lines().peekable();
    while let Some(line) = rest.next().filter(|_| chosen.len() < MAX_ERROR_LINES) {
        if ERROR.is_match(line) && !has_passed(line) && !is_frame(line) && !chosen.contains(&line) {
            chosen.push(line);
            // The cause follows a line that only announces it.
            chosen.extend(rest.next_if(|next| line.ends_with(':') || next.starts_with("--> ")));
        }
    }
    if chosen.is_empty() {
        chosen.extend(lines().rev().take(2));
        chosen.reverse();
    }
    chosen.iter().map(|line| start_of(line, MAX_LINE_BYTES)).collect::<Vec<_>>().join("\n")
}

#[test]
fn a_later_run_covers_a_failure_only_if_it_is_as_wide() {
    let covers = |passed, failed| invocations(passed)[0].covers(&invocations(failed)[0]);
    assert!(covers("cargo test", "cd api && cargo test retry 2>&1 | tail -5"));
    assert!(covers("go test ./store/...", "go test -v ./store/cache/... -run TestEvict"));
    assert!(covers("make test", "python -m pytest tests/test_a.py"));
    assert!(covers("git commit -m 'a; b'", "git commit -m \"test it\""));
    assert!(!covers("cargo test upload", "cargo test retry"));
    assert!(!covers("pytest tests/test_a.py", "pytest"));
    assert!(!covers("npm run lint", "npm run test"));
    assert!(!covers("cargo test", "pytest"));
    assert!(invocations("cd x && grep -rn 'a|b' . | head").is_empty());
}
