//! Each client's format, as made-up records and the steps that they should give.

#![expect(
    clippy::unwrap_used,
    reason = "in a test, a failed step is a failed test"
)]

mod claude_code;
mod codex;
mod cursor;
mod exports;
mod gemini;
mod opencode;
mod support;
