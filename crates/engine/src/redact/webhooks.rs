//! Finds the secret part of an address that works for anyone who knows it.

use std::ops::Range;

use super::around::{last_line, text_before};
use super::labels::Labels;
use super::shape::Shape;
use crate::text::span_in;

/// A label this near before an address says that the address is secret.
const LABEL_REACH_BYTES: usize = 40;
/// An address with one of these words in its host or its path makes something happen when it is
/// called.
const TRIGGERS: [&str; 10] = [
    "hook", "bot", "send", "push", "ping", "trigger", "notify", "invite", "reset", "verify",
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Address {
    /// Any generated segment of its path is a key.
    Webhook,
    /// A generated segment is mostly an id, and is a key only in certain places.
    Other,
}

pub(super) fn find(text: &str, labels: &Labels) -> Vec<Range<usize>> {
    let mut secrets = Vec::new();
    let mut done = 0;
    for (at, _) in text.match_indices("://") {
        if at < done {
            continue;
        }
        let ends_address = |c: char| !c.is_ascii_graphic() || "\"'`<>()[]?#,;\\|".contains(c);
        let address = text[at + "://".len()..]
            .split(ends_address)
            .next()
            .unwrap_or_default();
        done = span_in(text, address).end;
        let words_before = last_line(text_before(text, at, LABEL_REACH_BYTES));
        let nearest_label = labels.within(span_in(text, words_before)).last();
        let is_named = nearest_label
            .is_some_and(|label| text[label.span.clone()].eq_ignore_ascii_case("webhook"));
        let (host, path) = address.split_once('/').unwrap_or_default();
        let mut words = host.split(['.', '-']).chain(path.split(['/', '.']));
        let kind = if is_named || words.any(is_trigger) {
            Address::Webhook
        } else {
            Address::Other
        };
        for segment in secret_segments(path, kind) {
            secrets.push(span_in(text, segment));
        }
    }
    secrets
}

fn is_trigger(word: &str) -> bool {
    TRIGGERS.contains(&word.trim_start_matches("web").trim_end_matches(['s', '2']))
}

/// Returns the generated segments of a path that are keys.
fn secret_segments(path: &str, address: Address) -> Vec<&str> {
    let is_webhook = address == Address::Webhook;
    let mut secrets = Vec::new();
    let mut previous = "";
    for segment in path.split(['/', '.', ':', '@']) {
        // After an API's version comes the name of a collection. A generated value in that place is
        // a key.
        let follows_version = previous
            .strip_prefix('v')
            .is_some_and(|number| number.parse::<u8>().is_ok());
        let shape = Shape::of(segment);
        // A commit is linked to as `…/commit/HASH` or `…/blob/HASH`, whatever its repository and
        // files are called.
        let is_commit =
            shape == Shape::Reference && !segment.contains('-') && !is_trigger(previous);
        let follows_action = previous.split('-').any(is_trigger);
        if shape.is_generated() && !is_commit && (is_webhook || follows_action || follows_version) {
            secrets.push(segment);
        }
        previous = segment;
    }
    secrets
}
