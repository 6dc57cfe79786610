//! Takes a compaction's summary out of the instructions that the client has put around it.

use crate::transcripts::fields::within;

const OPENING: &str = "This session is being continued";
/// The client's paragraphs after a summary start like this.
const CLOSINGS: [&str; 6] = [
    "If you need specific details from before",
    "Please continue the conversation from",
    "Continue the conversation from",
    "Recent messages are preserved",
    "Note: the earliest part of the conversation",
    "Your REPL VM state",
];

pub(super) fn own_text(message: &str) -> &str {
    let mut text = message.trim();
    if text.starts_with(OPENING) {
        text = text
            .split_once('\n')
            .map_or(text, |(_, rest)| rest.trim_start());
    }
    // Older releases keep the notes that the model made before it wrote the summary.
    if text.starts_with("Analysis:") || text.starts_with("<analysis>") {
        let after_notes = text.split_once("\nSummary:").map(|(_, summary)| summary);
        text = after_notes.or(within(text, "summary")).unwrap_or(text);
    }
    let closings = CLOSINGS
        .iter()
        .filter_map(|start| text.rfind(&format!("\n{start}")));
    text[..closings.min().unwrap_or(text.len())].trim_start_matches("Summary:")
}
