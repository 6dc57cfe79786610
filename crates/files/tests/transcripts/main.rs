//! Each client's format, as made-up records and the steps that they should give.

#![expect(
    clippy::unwrap_used,
    reason = "in a test, a failed step is a failed test"
)]

mod aider;
mod amp;
mod borrowed_formats;
mod claude_code;
mod claude_code_results;
mod cline;
mod codebuddy;
mod codex;
mod codex_modes;
mod continue_dev;
mod copilot;
mod cursor;
mod droid;
mod exports;
mod gemini;
mod goose;
mod kimi;
mod opencode;
mod pi;
mod qwen;
mod rendered;
mod support;
mod task_folders;
mod token_uses;
mod windsurf;
mod zed;
