//! Gives a claim to the lines of the story that bear on the next task, as the engine ranks them for
//! any history.

use crate::pack::{CharCap, Limits, percent_of};
use crate::retrieve::reason::Reason;
use crate::state::RecordKind;
use crate::views::brief::page::ground::Ground;
use crate::views::brief::page::offers::{Offers, Part};
use crate::views::brief::page::section::Section;
use crate::views::brief::talk::Talk;
use crate::views::prepared::Request;

/// The tokens that the evidence is sized by when only characters are limited.
const MAX_EVIDENCE_TOKENS: usize = 100_000;
// A count or a link that was worked out for the task comes first, then the lines that match it, and
// then those that answer or stand beside a match.
const RECORD_URGENCY: f32 = 2.0;
const MATCH_URGENCY: f32 = 1.0;
const NEIGHBOUR_URGENCY: f32 = 0.0;

pub(crate) fn add_claims(talk: &Talk, task: &str, brief_limits: Limits, offers: &mut Offers<'_>) {
    let request = Request {
        limits: share_of(brief_limits),
        ..Request::new(task, 0)
    };
    let mut add_note = |text: String| {
        offers.add_note(
            Section::Evidence,
            Part::note(text, Ground::MatchesTask, RECORD_URGENCY),
        );
    };
    let prepared = match talk.analysis.select(&request) {
        Ok(prepared) if !prepared.nothing_matches => prepared,
        _ => {
            let nothing = talk.language.pick(
                "No message has the task's words.",
                "没有与任务用词相符的消息。",
            );
            return add_note(nothing.to_owned());
        }
    };
    // Values have a section of their own.
    for record in prepared
        .records
        .iter()
        .filter(|record| record.kind != RecordKind::State)
    {
        add_note(record.to_string());
    }
    for quote in prepared.quotes.iter().rev() {
        let urgency = match quote.reason {
            Reason::MatchesTask | Reason::SetsValue | Reason::MayChangeValue => MATCH_URGENCY,
            Reason::NearMatch | Reason::Linked => NEIGHBOUR_URGENCY,
            _ => continue,
        };
        // Of lines that are alike in this, the newer comes first.
        let recency = quote.segment as f32 / talk.analysis.lines().len() as f32;
        for sentence in talk.sentences_at(quote.segment) {
            offers.parts[sentence].claim(Ground::MatchesTask, urgency + recency);
        }
    }
}

/// The evidence's share of a brief's limits.
fn share_of(limits: Limits) -> Limits {
    let percent = Ground::MatchesTask.share_percent();
    Limits {
        budget_tokens: percent_of(limits.budget_tokens, percent).min(MAX_EVIDENCE_TOKENS),
        max_chars: limits
            .max_chars
            .map(|cap| CharCap::Plain(cap.share(percent).max())),
    }
}
