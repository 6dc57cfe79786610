//! Follows which commands still fail, and which checks passed when they last ran.

use crate::source::call::Outcome;
use crate::source::output::{is_from_tests, is_misuse};
use crate::source::shell::invocation::{Check, CommandLine, Invocation};

/// Only this many of the newest failures, and of the newest passing checks, are followed.
const MAX_FOLLOWED: usize = 50;
/// A failed chore, unlike a failed check, is forgotten after this many of the user's messages, or
/// of later runs.
const CHORE_TURNS: usize = 2;
const CHORE_RUNS: usize = 10;
/// Each of these may stop at a conflict, which is settled by other commands than itself.
const MERGES: &str = "merge pull rebase cherry-pick revert am apply stash checkout switch";
/// A longer command line is a script, of which only the check is worth running again.
const MAX_PASSING_BYTES: usize = 240;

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
pub(super) struct Moment {
    pub(super) event: Option<usize>,
    pub(super) place: usize,
}

/// One command line that was run.
pub(super) struct Run<'a> {
    pub(super) event: Option<usize>,
    command: &'a str,
    pub(super) line: &'a CommandLine,
    pub(super) outcome: &'a Outcome,
    /// If it failed, these are the programs that may be to blame.
    pub(super) suspects: Vec<&'a Invocation>,
}

impl<'a> Run<'a> {
    pub(super) fn new(
        event: Option<usize>,
        command: &'a str,
        line: &'a CommandLine,
        outcome: &'a Outcome,
    ) -> Self {
        let suspects = match outcome {
            Outcome::Failed(error) => suspects(line, error),
            _ => Vec::new(),
        };
        Self {
            event,
            command,
            line,
            outcome,
            suspects,
        }
    }

    pub(super) fn moment(&self, place: usize) -> Moment {
        Moment {
            event: self.event,
            place,
        }
    }

    /// Whether a program says something of the project as it is. One that runs between
    /// `git stash` and `git stash pop` tries the code as it was.
    fn counts(&self, program: &Invocation) -> bool {
        let stashes = || {
            self.line
                .invocations
                .iter()
                .filter(|run| run.is_git("stash"))
        };
        let is_stashed = stashes().any(|stash| stash.place < program.place)
            && stashes().any(|stash| stash.place > program.place);
        !is_stashed && !program.is_experiment()
    }

    /// The programs that count, up to the last one that may have run.
    fn programs(&self) -> impl Iterator<Item = &'a Invocation> {
        let last = self.suspects.last().map_or(usize::MAX, |last| last.place);
        let programs = self.line.invocations.iter();
        programs.filter(move |program| program.place <= last && self.counts(program))
    }

    fn repeatable_command(&self, check: &Invocation) -> Option<String> {
        let is_short = |text: &str| text.len() <= MAX_PASSING_BYTES && !text.contains('\n');
        if is_short(self.command.trim()) {
            return Some(self.command.trim().to_owned());
        }
        let own = self.command[self.line.commands[check.place].span.clone()].trim();
        let command = match check.folder.as_str() {
            "" => own.to_owned(),
            folder => format!("cd \"{folder}\" && {own}"),
        };
        is_short(&command).then_some(command)
    }
}

/// The programs that may have printed `error`: the tests if it is theirs, or else the other checks,
/// or else the programs whose exit code the line could have had.
fn suspects<'a>(line: &'a CommandLine, error: &str) -> Vec<&'a Invocation> {
    let is_test = |check: &&Invocation| check.check == Some(Check::Test);
    let (tests, other_checks): (Vec<_>, Vec<_>) = line.checks().partition(is_test);
    if !tests.is_empty() && (other_checks.is_empty() || is_from_tests(error)) {
        return tests;
    }
    if !other_checks.is_empty() {
        return other_checks;
    }
    let chores = line.invocations.iter();
    chores
        .filter(|chore| line.shows_exit_of(chore.place))
        .collect()
}

struct OpenFailure {
    moment: Moment,
    command: String,
    error: String,
    suspects: Vec<Invocation>,
    /// The command was wrongly typed, which says nothing of the project.
    is_misuse: bool,
    turn: usize,
    run_number: usize,
}

impl OpenFailure {
    /// Whether a later run of `program`, which has ended, settles this failure or takes its place.
    /// `last_change` is when a file last changed before that run.
    fn is_outdated_by(&self, program: &Invocation, outcome: &Outcome, last_change: Moment) -> bool {
        let has_passed = *outcome == Outcome::Succeeded;
        let is_outdated = |suspect: &Invocation| {
            if suspect.is_git(MERGES) && has_passed {
                // Code with a conflict in it is neither committed nor passes a check.
                return program.is_git("commit push")
                    || program.check.is_some()
                    || program.covers(suspect);
            }
            // Once the code has changed, a run of a part of it puts the earlier result in doubt.
            let is_in_doubt = last_change > self.moment
                && *outcome != Outcome::Hidden
                && program.overlaps(suspect);
            let passes_what_failed = has_passed
                && program.check.is_some()
                && program.check == suspect.check
                && program.aims_at(&self.error);
            program.covers(suspect) || is_in_doubt || passes_what_failed
        };
        self.is_misuse || self.suspects.iter().any(is_outdated)
    }
}

struct PassedRun {
    moment: Moment,
    command: String,
    checks: Vec<Invocation>,
}

#[derive(Default)]
pub(super) struct Runs {
    failures: Vec<OpenFailure>,
    passes: Vec<PassedRun>,
    pub(super) last_pass: Moment,
    turn: usize,
    run_count: usize,
}

impl Runs {
    pub(super) fn begin_turn(&mut self) {
        self.turn += 1;
    }

    pub(super) fn take(&mut self, run: &Run<'_>, last_change: Moment) {
        let is_misuse = matches!(run.outcome, Outcome::Failed(error) if is_misuse(error));
        let programs: Vec<&Invocation> = run.programs().collect();
        if programs.is_empty() {
            return;
        }
        self.run_count += 1;
        for program in &programs {
            if is_misuse {
                self.failures.retain(|failure| !failure.is_misuse);
            } else {
                self.overtake(program, run.outcome, last_change);
            }
        }
        match run.outcome {
            Outcome::Failed(error) => self.add_failure(run, error),
            Outcome::Succeeded => self.add_pass(run, &programs),
            Outcome::Unknown | Outcome::Hidden | Outcome::Declined => {}
        }
    }

    /// Forgets the earlier results that a run of `program` has outdated.
    fn overtake(&mut self, program: &Invocation, outcome: &Outcome, last_change: Moment) {
        let has_failed = matches!(outcome, Outcome::Failed(_));
        let is_outdated = |check: &Invocation| {
            check.is_like(program)
                || (has_failed && check.check == program.check && check.covers(program))
        };
        self.passes
            .retain(|pass| !pass.checks.iter().any(is_outdated));
        // A run that has not ended leaves a failure as it was.
        if *outcome != Outcome::Unknown {
            self.failures
                .retain(|failure| !failure.is_outdated_by(program, outcome, last_change));
        }
    }

    fn add_failure(&mut self, run: &Run<'_>, error: &str) {
        let suspects = run.suspects.iter().filter(|suspect| run.counts(suspect));
        let suspects: Vec<Invocation> = suspects.copied().cloned().collect();
        let Some(first) = suspects.first() else {
            return;
        };
        self.failures.push(OpenFailure {
            moment: run.moment(first.place),
            command: run.command.to_owned(),
            error: error.to_owned(),
            suspects,
            is_misuse: is_misuse(error),
            turn: self.turn,
            run_number: self.run_count,
        });
        keep_newest(&mut self.failures);
    }

    fn add_pass(&mut self, run: &Run<'_>, programs: &[&Invocation]) {
        let checks = programs.iter().filter(|program| program.check.is_some());
        let checks: Vec<Invocation> = checks.copied().cloned().collect();
        let Some(last) = checks.last() else {
            return;
        };
        self.last_pass = run.moment(last.place);
        if let Some(command) = run.repeatable_command(last) {
            self.passes.push(PassedRun {
                moment: self.last_pass,
                command,
                checks,
            });
            keep_newest(&mut self.passes);
        }
    }

    pub(super) fn failures(&self, last_change: Moment) -> Vec<Failure> {
        let is_remembered = |failure: &&OpenFailure| {
            let is_recent = failure.turn + CHORE_TURNS > self.turn
                && failure.run_number + CHORE_RUNS > self.run_count;
            let is_of_check = failure.suspects.iter().any(|run| run.check.is_some());
            is_recent || (is_of_check && !failure.is_misuse)
        };
        let remembered = self.failures.iter().filter(is_remembered);
        remembered
            .map(|failure| Failure {
                event: failure.moment.event,
                command: failure.command.clone(),
                error: failure.error.clone(),
                is_changed_since: last_change > failure.moment,
            })
            .collect()
    }

    pub(super) fn passing(&self, last_change: Moment) -> Vec<PassingCheck> {
        let check_of = |pass: &PassedRun| PassingCheck {
            event: pass.moment.event,
            command: pass.command.clone(),
            is_changed_since: last_change > pass.moment,
        };
        self.passes.iter().map(check_of).collect()
    }
}

fn keep_newest<T>(items: &mut Vec<T>) {
    items.drain(..items.len().saturating_sub(MAX_FOLLOWED));
}
