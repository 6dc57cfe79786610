//! Reads the assistants' transcripts and exports, in place, into the engine's one transcript type.
//!
//! To add a format, see `formats`. Around the formats, `locate` finds files, `reading` opens one
//! and hands it to its format, and `chats` has what callers ask for.

mod archive;
mod blocks;
mod branches;
mod builder;
mod chats;
mod database;
mod dialogs;
mod endings;
mod export_parts;
mod fields;
mod file;
mod folders;
mod formats;
mod locate;
mod plans;
mod reading;
mod records;
mod reports;
mod request;
mod side_files;
mod signatures;
mod stream;
mod todos;
mod token_uses;
mod tools;
mod unpack;

pub use chats::{
    ChatChoice, Content, chats_in, read_chat, read_chat_from, read_chats, read_history, skim,
};
pub use file::TranscriptFile;
pub use formats::subagents_token_uses;
pub use locate::locate;
