//! Takes a subagent's final report out of what its client has put around it.

use serde_json::Value;
use tomc_engine::start_of;

use super::fields::{parse, within};

/// A report opens with its findings and closes with its conclusion, so this much of each end of a
/// long one is kept.
const BYTES_AT_EACH_END: usize = 4 << 10;
/// A result that starts like this says only that the subagent has begun, or could not.
const NO_REPORT_STARTS: [&str; 4] = [
    "Async agent launched",
    "Spawned successfully",
    "API Error",
    "(Subagent completed",
];
/// The client's own lines after a report start like this.
const TRAILER_STARTS: [&str; 3] = ["\nagentId: ", "\n<usage>", "\n<task_metadata>"];

/// The report in the result of a call that started a subagent. It is empty if there is none.
pub(super) fn report_in(output: &str) -> &str {
    if NO_REPORT_STARTS
        .iter()
        .any(|start| output.starts_with(start))
    {
        return "";
    }
    if let Some(report) = within(output, "task_result") {
        return report;
    }
    // Gemini CLI first says why the subagent stopped.
    let report = match output.split_once("\nResult:\n") {
        Some((preamble, report)) if preamble.contains("Termination Reason: ") => report,
        _ => output,
    };
    let trailers = TRAILER_STARTS
        .iter()
        .filter_map(|start| report.rfind(start));
    &report[..trailers.min().unwrap_or(report.len())]
}

/// The reports in Codex's JSON about its subagents, where each is the value of a key `completed`.
pub(super) fn reports_in_statuses(json: &str) -> Vec<String> {
    let document: Value = parse(json).unwrap_or_default();
    let status = &document["status"];
    let of_each_agent = status
        .as_object()
        .into_iter()
        .flat_map(|agents| agents.values());
    let statuses = std::iter::once(status).chain(of_each_agent);
    statuses
        .filter_map(|status| Some(status["completed"].as_str()?.to_owned()))
        .collect()
}

/// The report without its middle, if it is long. Only whole paragraphs of its end are kept.
pub(super) fn bounded(report: &str) -> String {
    if report.len() <= 2 * BYTES_AT_EACH_END {
        return report.to_owned();
    }
    let end = &report[report.ceil_char_boundary(report.len() - BYTES_AT_EACH_END)..];
    // A paragraph is the unit, so that no part of a key on several lines is left without its start.
    let whole_paragraphs = end.split_once("\n\n").map_or("", |(_, rest)| rest);
    format!(
        "{}\n\n{whole_paragraphs}",
        start_of(report, BYTES_AT_EACH_END)
    )
}
