//! What the engine is given: histories, chat exports, transcripts, logs and shell commands, and
//! how the work in a transcript stands.

pub(crate) mod call;
pub(crate) mod chunk;
pub(crate) mod history;
pub(crate) mod logs;
pub(crate) mod output;
pub(crate) mod passage;
pub(crate) mod receipt;
pub(crate) mod shell;
pub(crate) mod token_use;
pub(crate) mod transcript;
pub(crate) mod verdict;
pub(crate) mod work;
