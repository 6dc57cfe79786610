//! What the engine is given: histories, chat exports, transcripts, logs and shell commands.

pub(crate) mod history;
pub(crate) mod logs;
pub(crate) mod output;
pub(crate) mod passage;
pub(crate) mod shell;
pub(crate) mod transcript;
