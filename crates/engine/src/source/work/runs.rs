//! Follows which commands still fail, and which checks passed when they last ran.

use super::{Failure, Moment, PassingCheck};
use crate::source::output::{is_from_tests, is_misuse};
use crate::source::shell::invocation::{Check, CommandLine, Invocation};
use crate::source::transcript::Outcome;

/// Only this many of the newest failures, and of the newest passing checks, are followed.
const MAX_FOLLOWED: usize = 50;
/// A failed chore, unlike a failed check, is forgotten after this many of the user's messages, or
/// of later runs.
const CHORE_TURNS: usize = 2;
const CHORE_RUNS: usize = 10;
/// A longer command line is a script, of which only the check is worth running again.
const MAX_PASSING_BYTES: usize = 240;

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
    /// Whether a later run of `program` takes this failure's place, however that run ended.
    fn is_overtaken_by(&self, program: &Invocation) -> bool {
        self.is_misuse
            || self.suspects.iter().any(|suspect| {
                // A commit concludes a merge, and shows that the work went on after a conflict.
                let is_concluded = program.is_git("commit push")
                    && suspect.is_git(
                        "merge pull rebase cherry-pick revert am apply stash checkout switch",
                    );
                is_concluded || program.covers(suspect)
            })
    }

    /// Whether a passing check was narrowed to the very test or file that had failed.
    fn is_answered_by(&self, passed: &Invocation) -> bool {
        let is_of_same_kind = |suspect: &Invocation| suspect.check == passed.check;
        passed.check.is_some()
            && self.suspects.iter().any(is_of_same_kind)
            && passed.aims_at(&self.error)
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

    pub(super) fn take(&mut self, run: &Run<'_>) {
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
                self.overtake(program, run.outcome);
            }
        }
        match run.outcome {
            Outcome::Failed(error) => self.add_failure(run, error),
            Outcome::Succeeded => self.add_pass(run, &programs),
            Outcome::Unknown | Outcome::Hidden | Outcome::Declined => {}
        }
    }

    /// Forgets the earlier results that a run of `program` has outdated.
    fn overtake(&mut self, program: &Invocation, outcome: &Outcome) {
        let has_failed = matches!(outcome, Outcome::Failed(_));
        let is_outdated = |check: &Invocation| {
            check.is_like(program)
                || (has_failed && check.check == program.check && check.covers(program))
        };
        self.passes
            .retain(|pass| !pass.checks.iter().any(is_outdated));
        // A run that has not ended leaves a failure as it was.
        if *outcome != Outcome::Unknown {
            self.failures.retain(|failure| {
                let is_answered = !has_failed && failure.is_answered_by(program);
                !is_answered && !failure.is_overtaken_by(program)
            });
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
