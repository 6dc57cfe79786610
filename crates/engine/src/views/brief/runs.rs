//! The commands that a chat ran: those that still fail, and the checks that worked.

use super::Section;
use super::carried::Bullets;
use super::chat::Chat;
use super::item::{Item, Part, Voice};
use crate::source::work::{EarlierRun, Failure};
use crate::text::start_of;

/// A longer command is a script, and only its start is shown.
const MAX_COMMAND_BYTES: usize = 240;
/// Only this many of the newest failures, and of the newest checks that worked, are offered.
const MAX_FAILURES: usize = 6;
const MAX_COMMANDS: usize = 5;
/// This many of those checks, and this many lines of each failure's output, are essential.
const ESSENTIAL_COMMANDS: usize = 2;
const ESSENTIAL_ERROR_LINES: usize = 3;

/// The commands that an earlier brief named.
pub(super) fn earlier_runs(carried: &Bullets) -> Vec<EarlierRun<'_>> {
    let mut runs = Vec::new();
    for bullet in carried {
        match (bullet.section, command_and_output(&bullet.text)) {
            (Section::Commands, Some((command, _))) => runs.push(EarlierRun {
                command,
                error: None,
            }),
            (Section::Failing, Some((command, error))) => runs.push(EarlierRun {
                command,
                error: Some(error),
            }),
            _ => {}
        }
    }
    runs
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

    fn turn_of(&self, event: Option<usize>) -> usize {
        event.map_or(0, |event| self.event_turns[event])
    }

    /// The failures that no later run has settled, oldest first.
    pub(super) fn failure_items(&self) -> Vec<Item> {
        let newest = self.state.failures.iter().rev().take(MAX_FAILURES);
        let items = newest.enumerate().map(|(newer, failure)| Item {
            urgency: MAX_FAILURES - newer,
            ..self.failure_item(failure)
        });
        items.rev().collect()
    }

    fn failure_item(&self, failure: &Failure) -> Item {
        let command = self.as_code(&failure.command) + self.language.pick(" failed:", " 失败：");
        let mut parts = vec![Part::new(Voice::Plain, command, 9.0).essential()];
        for line in self.redactor.redact(&failure.error).lines() {
            let place = parts.len();
            parts.push(Part {
                place,
                starts_line: true,
                needs: Some(0),
                is_essential: place <= ESSENTIAL_ERROR_LINES,
                ..Part::new(Voice::Plain, line.trim(), 6.0)
            });
        }
        Item::new(Section::Failing, Some(self.turn_of(failure.event)), parts)
    }

    /// The checks that passed when they last ran, oldest first.
    pub(super) fn command_items(&self) -> Vec<Item> {
        let newest = self.state.passing.iter().rev().take(MAX_COMMANDS);
        let items = newest.enumerate().map(|(newer, check)| {
            let worth = 4.5 - 0.5 * newer as f32;
            let part = Part {
                is_essential: newer < ESSENTIAL_COMMANDS,
                ..Part::new(Voice::Plain, self.as_code(&check.command), worth)
            };
            Item::new(
                Section::Commands,
                Some(self.turn_of(check.event)),
                vec![part],
            )
        });
        items.rev().collect()
    }
}
