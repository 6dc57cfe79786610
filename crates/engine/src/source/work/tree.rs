//! Follows the working tree: its changed files, which of them are staged, its commits and its
//! branch.

use std::collections::BTreeMap;

use super::runs::{Moment, Run};
use crate::source::call::{FileChange, Outcome};
use crate::source::receipt::Receipt;
use crate::source::shell::effects::{Effect, WHOLE_TREE, effects_of};
use crate::source::shell::paths::{below, is_absolute, is_temporary, joined, relative_to};

/// The assistants keep their own plans and notes in these folders, and Git its own files.
const PRIVATE_FOLDERS: [&str; 8] = [
    "/.claude/plans/",
    "/.claude/projects/",
    "/.gemini/tmp/",
    "/.cursor/plans/",
    "/.opencode/plans/",
    "/opencode/plans/",
    "/.kimi-code/sessions/",
    "/.git/",
];
/// Tools fill these folders, so a command that empties one has changed nobody's work.
const GENERATED_FOLDERS: [&str; 9] = [
    "node_modules",
    "target",
    "dist",
    "build",
    "coverage",
    "__pycache__",
    ".venv",
    ".next",
    ".cache",
];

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

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Changed,
    Staged,
    /// A pattern or a variable may have staged, unstaged or restored the file.
    Unknown,
    Committed,
}

#[derive(Clone, Copy)]
struct FileState {
    changed: Moment,
    /// Its change was this one in the order of all changes.
    number: usize,
    is_deleted: bool,
    progress: Progress,
    /// How many commits the session had made once it last committed this file, or else 0.
    commit_count: usize,
}

#[derive(Default)]
pub(super) struct Tree<'a> {
    project: &'a str,
    files: BTreeMap<String, FileState>,
    change_count: usize,
    pub(super) last_change: Moment,
    pub(super) commits: Vec<Commit>,
    pub(super) branch: Option<String>,
}

impl<'a> Tree<'a> {
    pub(super) fn new(project: &'a str) -> Self {
        Self {
            project,
            ..Self::default()
        }
    }

    pub(super) fn take_changes(&mut self, event: usize, changes: &[FileChange]) {
        let moment = Moment {
            event: Some(event),
            place: 0,
        };
        for change in changes {
            let path = relative_to(self.project, &change.path);
            self.change(FileChange { path, ..*change }, moment);
        }
    }

    pub(super) fn take_branch(&mut self, receipts: &[Receipt]) {
        for receipt in receipts {
            if let Receipt::Branch(name) = receipt {
                self.branch = Some(name.clone());
            }
        }
    }

    pub(super) fn take_run(&mut self, run: &Run<'_>, receipts: &[Receipt]) {
        let mut printed_commits = receipts.iter().filter_map(|receipt| match receipt {
            Receipt::Commit { hash, subject } => Some(Commit {
                hash: Some(hash.clone()),
                subject: subject.clone(),
            }),
            _ => None,
        });
        let done_until = done_until(run, printed_commits.clone().next().is_some());
        for (place, command) in run.line.commands.iter().enumerate() {
            // What a check prints into a file is a log.
            let is_log = |check_place: usize| {
                (check_place..=check_place + run.line.filters_of(check_place).len())
                    .contains(&place)
            };
            if run.line.checks().any(|check| is_log(check.place)) {
                continue;
            }
            for effect in effects_of(command) {
                if let Effect::Commit { subject, amends } = effect {
                    let commit = printed_commits.next().or(quiet_commit(run, place, subject));
                    if let Some(commit) = commit.filter(|_| !is_temporary(&command.folder)) {
                        if amends {
                            self.commits.pop();
                        }
                        self.commit(commit, &command.folder);
                    }
                } else if place < done_until
                    || matches!(effect, Effect::Stage(_) | Effect::Obscure(_))
                {
                    self.apply(effect, &command.folder, run.moment(place));
                }
            }
        }
        let mut gits = run
            .line
            .commands
            .iter()
            .filter(|command| command.program() == "git");
        let folder = gits.next_back().map_or("", |git| &git.folder);
        if !is_temporary(folder) {
            // A cherry-pick or a revert prints its commit too.
            self.commits.extend(printed_commits);
        }
        if !is_absolute(folder) {
            self.take_branch(receipts);
            if receipts.contains(&Receipt::CleanTree) {
                self.advance(folder, Progress::Committed);
            }
        }
    }

    fn apply(&mut self, effect: Effect, folder: &str, moment: Moment) {
        let project = self.project;
        let resolved = |path: &str| match path {
            WHOLE_TREE => tree_around(folder).to_owned(),
            _ => relative_to(project, &joined(folder, path)),
        };
        match effect {
            Effect::Write(path) => {
                let change = FileChange {
                    path: resolved(&path),
                    is_deleted: false,
                };
                if !is_generated(&change.path) {
                    self.change(change, moment);
                }
            }
            Effect::Delete(path) => self.delete(resolved(&path), moment),
            Effect::Stage(path) => self.advance(&resolved(&path), Progress::Staged),
            Effect::Unstage(path) => self.advance(&resolved(&path), Progress::Changed),
            Effect::Obscure(path) => self.advance(&resolved(&path), Progress::Unknown),
            Effect::Restore(path) => self.restore(&resolved(&path)),
            Effect::Uncommit(count) if !is_temporary(folder) => self.uncommit(count),
            Effect::Uncommit(_) | Effect::Commit { .. } => {}
        }
    }

    fn change(&mut self, FileChange { path, is_deleted }: FileChange, moment: Moment) {
        let enclosed = format!("/{path}");
        let is_private = PRIVATE_FOLDERS
            .iter()
            .any(|folder| enclosed.contains(folder));
        // Without the project's folder, a path in a temporary folder may be the project's own.
        if path.is_empty() || is_private || (is_temporary(&path) && !self.project.is_empty()) {
            return;
        }
        self.last_change = moment;
        self.change_count += 1;
        let state = FileState {
            changed: moment,
            number: self.change_count,
            is_deleted,
            progress: Progress::Changed,
            commit_count: self.files.get(&path).map_or(0, |known| known.commit_count),
        };
        self.files.insert(path, state);
    }

    /// A deleted folder stands for the files that were in it.
    fn delete(&mut self, path: String, moment: Moment) {
        self.files
            .retain(|known, _| below(&path, known).is_none_or(str::is_empty));
        if !is_generated(&path) {
            let is_deleted = true;
            self.change(FileChange { path, is_deleted }, moment);
        }
    }

    fn files_in(&mut self, path: &str) -> impl Iterator<Item = &mut FileState> {
        let from_path = self.files.range_mut(path.to_owned()..);
        from_path
            .take_while(move |(known, _)| known.starts_with(path))
            .filter(move |(known, _)| below(path, known).is_some())
            .map(|(_, file)| file)
    }

    /// Moves on the files whose last change is not yet committed.
    fn advance(&mut self, path: &str, to: Progress) {
        for file in self.files_in(path) {
            if file.progress != Progress::Committed {
                file.progress = to;
            }
        }
    }

    fn commit(&mut self, commit: Commit, folder: &str) {
        self.commits.push(commit);
        let commit_count = self.commits.len();
        for file in self.files_in(tree_around(folder)) {
            if file.progress == Progress::Staged {
                file.progress = Progress::Committed;
                file.commit_count = commit_count;
            }
        }
    }

    fn uncommit(&mut self, count: usize) {
        let kept = self.commits.len().saturating_sub(count);
        self.commits.truncate(kept);
        for file in self
            .files
            .values_mut()
            .filter(|file| file.commit_count > kept)
        {
            file.progress = Progress::Staged;
            file.commit_count = 0;
        }
    }

    /// A file goes back to the session's last commit of it, or else is no longer a changed one.
    fn restore(&mut self, path: &str) {
        self.files.retain(|known, file| {
            if below(path, known).is_none() || file.progress == Progress::Committed {
                return true;
            }
            file.progress = Progress::Committed;
            file.is_deleted = false;
            file.commit_count > 0
        });
    }

    pub(super) fn files(&self, last_pass: Moment) -> Vec<ChangedFile> {
        let mut files = Vec::from_iter(&self.files);
        files.sort_by_key(|(_, file)| file.number);
        files
            .into_iter()
            .map(|(path, file)| ChangedFile {
                path: path.clone(),
                is_deleted: file.is_deleted,
                is_committed: file.progress == Progress::Committed,
                is_commit_unknown: file.progress == Progress::Unknown,
                is_checked: last_pass > file.changed,
            })
            .collect()
    }
}

/// The place of the first simple command that may not have done its work.
fn done_until(run: &Run<'_>, has_committed: bool) -> usize {
    let line = run.line;
    if !matches!(run.outcome, Outcome::Failed(_)) {
        return line.commands.len();
    }
    let commit = line
        .invocations
        .iter()
        .find(|program| has_committed && program.is_git("commit"));
    match commit.or(run.suspects.first().copied()) {
        Some(program) => program.place,
        None => (0..line.commands.len())
            .find(|&place| line.shows_exit_of(place))
            .unwrap_or(0),
    }
}

/// A commit that printed nothing is known from its message, if its exit code was seen.
fn quiet_commit(run: &Run<'_>, place: usize, subject: Option<String>) -> Option<Commit> {
    if *run.outcome != Outcome::Succeeded || !run.line.shows_exit_of(place) {
        return None;
    }
    Some(Commit {
        hash: None,
        subject: subject?,
    })
}

/// The working tree that a folder is taken to be in: the project, or else the folder itself.
fn tree_around(folder: &str) -> &str {
    if is_absolute(folder) { folder } else { "" }
}

fn is_generated(path: &str) -> bool {
    path.split('/')
        .any(|part| GENERATED_FOLDERS.contains(&part))
}
