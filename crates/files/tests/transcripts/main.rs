//! Each client's format, as made-up records and the steps that they should give.

#![expect(
    clippy::unwrap_used,
    reason = "in a test, a failed step is a failed test"
)]

mod claude_code;
mod claude_code_results;
mod codex;
mod codex_modes;
mod cursor;
mod exports;
mod gemini;
mod opencode;
mod rendered;
mod support;
