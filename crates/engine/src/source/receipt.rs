//! What the output of a call proves about the repository. Nothing else of a successful call's
//! output is kept.

use std::sync::LazyLock;

use regex::Regex;

use super::call::Action;
use super::shell::invocation::CommandLine;
use crate::text::{cue_pattern, start_of};

/// A longer subject is a whole message on one line.
const MAX_SUBJECT_BYTES: usize = 200;

/// Something that Git, a forge or the client has confirmed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Receipt {
    /// The session is on this branch from here on.
    Branch(String),
    Commit {
        hash: String,
        subject: String,
    },
    /// The address of a pull request that was opened.
    PullRequest(String),
    /// Git has said that there is nothing to commit.
    CleanTree,
}

/// As in `[main (root-commit) 1a2b3c4] Begin`. The words in the middle may be in any language.
static COMMIT: LazyLock<Regex> =
    LazyLock::new(|| cue_pattern(r"(?m)^\[([^ \]\n]+)( [^\]\n]*)? ([0-9a-f]{7,40})\] (.*)$"));
static BRANCH: LazyLock<Regex> = LazyLock::new(|| {
    cue_pattern(r"(?m)^(?:Switched to [a-z ]*branch '|Already on '|On branch )([^' \r\n]+)")
});
static PULL_REQUEST: LazyLock<Regex> = LazyLock::new(|| {
    cue_pattern(r"https://[A-Za-z0-9._/-]+/(?:pull|merge_requests|pull-requests)/[0-9]+")
});

impl Receipt {
    /// Whether a tool other than the shell opens a pull request, so that its output is wanted.
    pub fn is_given_by(tool: &str) -> bool {
        tool.ends_with("create_pull_request") || tool.ends_with("create_merge_request")
    }

    /// Reads a finished call's output. A line counts only if the call could have caused it, since
    /// a file or a log that is printed may hold such lines too.
    pub fn all_in(action: &Action, output: &str) -> Vec<Self> {
        let may_ask_git = |command: &str| {
            ["git", "gh ", "glab "]
                .iter()
                .any(|name| command.contains(name))
        };
        match action {
            Action::Use(tool) if Self::is_given_by(tool) => Vec::from_iter(pull_request_in(output)),
            Action::Run(command) if may_ask_git(command) => {
                of_command_line(&CommandLine::parse(command, ""), output)
            }
            _ => Vec::new(),
        }
    }
}

fn of_command_line(line: &CommandLine, output: &str) -> Vec<Receipt> {
    let runs_git = |subcommands| line.invocations.iter().any(|run| run.is_git(subcommands));
    let asks_status = line
        .commands
        .iter()
        .any(|command| command.program() == "git" && command.has_word("status"));
    let mut receipts = Vec::new();
    if (asks_status || runs_git("checkout switch"))
        && let Some(found) = BRANCH.captures_iter(output).last()
    {
        receipts.push(Receipt::Branch(found[1].to_owned()));
    }
    if runs_git("commit cherry-pick revert merge") {
        for found in COMMIT.captures_iter(output) {
            let is_detached = found
                .get(2)
                .is_some_and(|words| !words.as_str().contains('('));
            if !is_detached {
                receipts.push(Receipt::Branch(found[1].to_owned()));
            }
            receipts.push(Receipt::Commit {
                hash: found[3].to_owned(),
                subject: start_of(found[4].trim(), MAX_SUBJECT_BYTES).into_owned(),
            });
        }
    }
    let says_clean = output.contains("nothing to commit, working tree clean");
    if says_clean && (asks_status || runs_git("commit")) && !runs_git("stash") {
        receipts.push(Receipt::CleanTree);
    }
    let opens_request = line.invocations.iter().any(|run| {
        let command = &line.commands[run.place];
        run.subcommand == "create" && (command.has_word("pr") || command.has_word("mr"))
    });
    if opens_request {
        receipts.extend(pull_request_in(output));
    }
    receipts
}

fn pull_request_in(output: &str) -> Option<Receipt> {
    let address = PULL_REQUEST.find(output)?;
    Some(Receipt::PullRequest(address.as_str().to_owned()))
}
