//! The commands that a chat ran: those that still fail, and the checks that worked.

use rustc_hash::FxHashSet;

use super::Section;
use super::chat::Chat;
use super::item::{Item, Part, Voice};
use crate::source::output::is_from_tests;
use crate::source::shell::{Check, Invocation, invocations};
use crate::source::transcript::{Action, Outcome, Step};
use crate::text::start_of;

/// A longer command is a script, and only its start is shown.
const MAX_COMMAND_BYTES: usize = 240;
/// Only this many of the newest failures, and of the newest checks that worked, are offered.
const MAX_FAILURES: usize = 6;
const MAX_COMMANDS: usize = 5;
/// This many of those checks, and this many lines of each failure's output, are essential.
const ESSENTIAL_COMMANDS: usize = 2;
const ESSENTIAL_ERROR_LINES: usize = 3;
/// A failed chore, unlike a failed check, is forgotten after this many of the user's messages, or
/// of later runs.
const CHORE_TURNS: usize = 2;
const CHORE_RUNS: usize = 10;

/// One command line whose outcome is known.
pub(super) struct Run<'a> {
    turn: usize,
    command: &'a str,
    programs: Vec<Invocation<'a>>,
    /// What it printed, if it failed.
    error: Option<&'a str>,
}

impl<'a> Run<'a> {
    fn new(turn: usize, command: &'a str, error: Option<&'a str>) -> Self {
        Self {
            turn,
            command,
            programs: invocations(command),
            error,
        }
    }

    /// The first program that tests, lints or builds. A run with none is a chore.
    fn first_check(&self) -> Option<&Invocation<'a>> {
        self.programs.iter().find(|program| program.check.is_some())
    }

    /// The programs that may have printed `error`: the tests if it is theirs, or else the checks,
    /// or else all.
    fn suspects(&self, error: &str) -> Vec<&Invocation<'a>> {
        let mut suspects: Vec<&Invocation> = self.programs.iter().collect();
        let is_test = |program: &&Invocation| program.check == Some(Check::Test);
        if suspects.iter().any(is_test) && is_from_tests(error) {
            suspects.retain(is_test);
        } else if self.first_check().is_some() {
            suspects.retain(|program| program.check.is_some());
        }
        suspects
    }
}

/// The command in a bullet of an earlier brief, and the lines of output below it.
fn command_and_output(bullet: &str) -> Option<(&str, &str)> {
    let (line, output) = bullet.split_once('\n').unwrap_or((bullet, ""));
    let (_, after_backtick) = line.split_once('`')?;
    let (command, _) = after_backtick.rsplit_once('`')?;
    Some((command, output))
}

impl Chat {
    /// A command on one line, redacted before it is cut so that no part of a secret is left.
    pub(super) fn as_code(&self, command: &str) -> String {
        let command = self.redactor.redact(command.trim());
        let first_line = command.lines().next().unwrap_or_default();
        let shown = start_of(first_line, MAX_COMMAND_BYTES);
        let has_more_lines = first_line.len() < command.len();
        if has_more_lines && !shown.ends_with('…') {
            format!("`{shown} …`")
        } else {
            format!("`{shown}`")
        }
    }

    /// The commands that ran, oldest first. Those that an earlier brief named stand before the
    /// rest, with its failures last so that none of its other commands settles them.
    pub(super) fn runs(&self) -> Vec<Run<'_>> {
        let mut runs = Vec::new();
        for (command, _) in self
            .carried_in(Section::Commands)
            .filter_map(command_and_output)
        {
            runs.push(Run::new(0, command, None));
        }
        for (command, error) in self
            .carried_in(Section::Failing)
            .filter_map(command_and_output)
        {
            runs.push(Run::new(0, command, Some(error)));
        }
        for work in &self.work {
            let Step::Call(Action::Run(command), outcome) = &work.step else {
                continue;
            };
            match outcome {
                Outcome::Succeeded => runs.push(Run::new(work.turn, command, None)),
                Outcome::Failed(error) => runs.push(Run::new(work.turn, command, Some(error))),
                Outcome::Unknown | Outcome::Declined => {}
            }
        }
        runs.retain(|run| !run.programs.is_empty());
        runs
    }

    /// The failures that no later run has settled, oldest first.
    pub(super) fn failure_items(&self, runs: &[Run<'_>]) -> Vec<Item> {
        let mut items = Vec::new();
        // A later pass settles a failure, and a later failure stands for it.
        let mut later_programs: Vec<&Invocation> = Vec::new();
        for (later_runs, run) in runs.iter().rev().enumerate() {
            let is_recent = run.turn + CHORE_TURNS > self.user_turns && later_runs < CHORE_RUNS;
            if let Some(error) = run.error
                && (is_recent || run.first_check().is_some())
            {
                let is_settled = run
                    .suspects(error)
                    .iter()
                    .all(|failed| later_programs.iter().any(|later| later.covers(failed)));
                if !is_settled {
                    items.push(Item {
                        urgency: MAX_FAILURES - items.len(),
                        ..self.failure_item(run, error)
                    });
                }
            }
            if items.len() == MAX_FAILURES {
                break;
            }
            for program in &run.programs {
                if !later_programs.contains(&program) {
                    later_programs.push(program);
                }
            }
        }
        items.reverse();
        items
    }

    fn failure_item(&self, run: &Run<'_>, error: &str) -> Item {
        let command = self.as_code(run.command) + self.language.pick(" failed:", " 失败：");
        let mut parts = vec![Part::new(Voice::Plain, command, 9.0).essential()];
        for line in self.redactor.redact(error).lines() {
            let place = parts.len();
            parts.push(Part {
                place,
                starts_line: true,
                needs: Some(0),
                is_essential: place <= ESSENTIAL_ERROR_LINES,
                ..Part::new(Voice::Plain, line.trim(), 6.0)
            });
        }
        Item::new(Section::Failing, Some(run.turn), parts)
    }

    /// The checks that passed when they last ran, oldest first.
    pub(super) fn command_items(&self, runs: &[Run<'_>]) -> Vec<Item> {
        let mut seen = FxHashSet::default();
        let mut items = Vec::new();
        for run in runs.iter().rev() {
            let Some(check) = run.first_check() else {
                continue;
            };
            if run.command.len() > MAX_COMMAND_BYTES || run.command.trim().contains('\n') {
                continue;
            }
            // The newest run of a check decides, so that one which now fails is not listed.
            let is_newest_run = seen.insert(check.name);
            if is_newest_run && run.error.is_none() {
                let newer_commands = items.len();
                let worth = 4.5 - 0.5 * newer_commands as f32;
                let part = Part {
                    is_essential: newer_commands < ESSENTIAL_COMMANDS,
                    ..Part::new(Voice::Plain, self.as_code(run.command), worth)
                };
                items.push(Item::new(Section::Commands, Some(run.turn), vec![part]));
            }
        }
        items.truncate(MAX_COMMANDS);
        items.reverse();
        items
    }
}
