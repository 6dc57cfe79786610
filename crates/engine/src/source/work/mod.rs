//! How a session's work stands, as its tool calls show it.
//!
//! Each claim here is our own, so each is made only where the calls leave no doubt. Nothing here is
//! redacted. `tree` follows the files and the commits, and `runs` the checks and the failures.

mod runs;
mod tree;

use super::call::{Action, Outcome};
use super::receipt::Receipt;
use super::shell::invocation::CommandLine;
use super::shell::paths::joined;
use super::transcript::{Step, Transcript};
use runs::{Run, Runs};
use tree::Tree;

/// Each list has its oldest item first. A run's `event` is its index in [`Transcript::events`],
/// or is missing if the run comes from an earlier brief.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct WorkState {
    /// The branch that the session was last known to be on.
    pub branch: Option<String>,
    pub commits: Vec<Commit>,
    /// The addresses of the pull requests that the session opened.
    pub pull_requests: Vec<String>,
    /// These are in the order of their last changes.
    pub files: Vec<ChangedFile>,
    /// The commands that failed, and that no later run has settled or put in doubt.
    pub failures: Vec<Failure>,
    /// The checks that passed when they last ran.
    pub passing: Vec<PassingCheck>,
}

/// A command that an earlier brief listed, with its lines of output if it was failing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct EarlierRun<'a> {
    pub command: &'a str,
    pub error: Option<&'a str>,
}

/// A commit that the session made, and has not amended or taken back.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Commit {
    /// The short hash, unless Git printed none.
    pub hash: Option<String>,
    pub subject: String,
}

/// A file as its last change left it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ChangedFile {
    /// It has forward slashes, and is relative if the file lies in the session's folder.
    pub path: String,
    pub is_deleted: bool,
    /// The session shows its last change being committed. The user may have committed the others.
    pub is_committed: bool,
    /// Git was given a pattern or a variable that may stand for it, so it may be committed or not.
    pub is_commit_unknown: bool,
    /// A check passed after its last change.
    pub is_checked: bool,
}

/// A command line that failed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Failure {
    pub event: Option<usize>,
    pub command: String,
    /// The few lines of its output that say why.
    pub error: String,
    /// A file has changed since it ran, so it may have been mended.
    pub is_changed_since: bool,
}

/// A command line whose checks passed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PassingCheck {
    pub event: Option<usize>,
    /// It is on one line. Of a long script, it is the check alone.
    pub command: String,
    /// A file has changed since it ran.
    pub is_changed_since: bool,
}

/// Where something happened: in which event, and at which simple command of its command line.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Moment {
    event: Option<usize>,
    place: usize,
}

impl WorkState {
    /// Replays a transcript's calls after the runs that an earlier brief listed.
    pub fn of(transcript: &Transcript, earlier: &[EarlierRun<'_>]) -> Self {
        let project = joined("", transcript.folder.as_deref().unwrap_or_default());
        let mut tree = Tree::new(&project);
        let mut runs = Runs::default();
        let mut pull_requests: Vec<String> = Vec::new();
        take_earlier_runs(&mut runs, earlier, &project);
        for (index, event) in transcript.events.iter().enumerate() {
            match &event.step {
                Step::Call(Action::Run(command), outcome) if *outcome != Outcome::Declined => {
                    let line = CommandLine::parse(command, &project);
                    let run = Run::new(Some(index), command, &line, outcome);
                    tree.take_run(&run, &event.receipts);
                    runs.take(&run, tree.last_change);
                }
                step => {
                    if let Step::Call(
                        Action::Change(files),
                        Outcome::Succeeded | Outcome::Unknown,
                    ) = step
                    {
                        tree.take_changes(index, files);
                    } else if matches!(step, Step::User(_)) {
                        runs.begin_turn();
                    }
                    tree.take_branch(&event.receipts);
                }
            }
            for receipt in &event.receipts {
                if let Receipt::PullRequest(url) = receipt
                    && !pull_requests.contains(url)
                {
                    pull_requests.push(url.clone());
                }
            }
        }
        Self {
            pull_requests,
            files: tree.files(runs.last_pass),
            failures: runs.failures(tree.last_change),
            passing: runs.passing(tree.last_change),
            branch: tree.branch.or_else(|| transcript.branch.clone()),
            commits: tree.commits,
        }
    }
}

/// The failures go last, so that no other command of the same brief settles them.
fn take_earlier_runs(runs: &mut Runs, earlier: &[EarlierRun<'_>], project: &str) {
    let mut earlier = earlier.to_vec();
    earlier.sort_by_key(|run| run.error.is_some());
    for EarlierRun { command, error } in earlier {
        let outcome = error.map_or(Outcome::Succeeded, |error| Outcome::Failed(error.into()));
        let line = CommandLine::parse(command, project);
        runs.take(&Run::new(None, command, &line, &outcome), Moment::default());
    }
}
