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
pub use runs::Failure;
use runs::{Moment, PassingCheck, Run, Runs};
pub(crate) use tree::ChangedFile;
pub use tree::Commit;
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
