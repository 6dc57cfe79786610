//! The commands that a chat ran: those that still fail, and the checks that worked.

use crate::source::work::Failure;
use crate::text::start_of;
use crate::text::terminal::printable;
use crate::views::brief::page::ground::Ground;
use crate::views::brief::page::offers::{Bullet, Offers, Part, Voice};
use crate::views::brief::page::section::Section;
use crate::views::brief::talk::Talk;

/// A longer command is a script, and only its start is shown.
const MAX_COMMAND_BYTES: usize = 200;
/// Only this many of the newest failures, and of the newest checks that worked, are offered.
const MAX_FAILURES: usize = 6;
const MAX_CHECKS: usize = 5;

/// A command on one line, redacted before it is cut so that no part of a secret is left.
pub(super) fn as_code(talk: &Talk, command: &str) -> String {
    let command = talk.redactor.redact(printable(command).trim());
    let first_line = command.lines().next().unwrap_or_default();
    let shown = start_of(first_line, MAX_COMMAND_BYTES);
    let has_more_lines = first_line.len() < command.len();
    if has_more_lines && !shown.ends_with('…') {
        format!("`{shown} …`")
    } else {
        format!("`{shown}`")
    }
}

pub(super) fn offer_failures(talk: &Talk, offers: &mut Offers<'_>) {
    let failures = &talk.work.failures;
    let newest = &failures[failures.len().saturating_sub(MAX_FAILURES)..];
    for (place, failure) in newest.iter().enumerate() {
        offer_failure(talk, failure, place as f32, offers);
    }
}

/// Each further line of a failure's output is as much less urgent as the failure before it is.
fn offer_failure(talk: &Talk, failure: &Failure, urgency: f32, offers: &mut Offers<'_>) {
    let outcome = if failure.is_changed_since {
        talk.language.pick(
            " failed, and has not been run since files changed:",
            " 失败，此后文件有改动但未重跑：",
        )
    } else {
        talk.language.pick(" failed:", " 失败：")
    };
    let command = offers.parts.len();
    let mut parts = vec![Part::note(
        as_code(talk, &failure.command) + outcome,
        Ground::Failure,
        urgency,
    )];
    for (number, line) in talk.redactor.redact(&failure.error).lines().enumerate() {
        parts.push(Part {
            starts_line: true,
            needs: Some(command),
            ..Part::note(line.trim(), Ground::Failure, urgency - number as f32)
        });
    }
    let citation = talk.citation_of_event(failure.event);
    offers.add(
        Bullet::new(Section::Failing, Some(citation), Voice::Plain),
        parts,
    );
}

pub(super) fn offer_checks(talk: &Talk, offers: &mut Offers<'_>) {
    let checks = &talk.work.passing;
    let newest = &checks[checks.len().saturating_sub(MAX_CHECKS)..];
    for (place, check) in newest.iter().enumerate() {
        let citation = talk.citation_of_event(check.event);
        let part = Part::note(as_code(talk, &check.command), Ground::Check, place as f32);
        offers.add(
            Bullet::new(Section::Checks, Some(citation), Voice::Plain),
            [part],
        );
    }
}
