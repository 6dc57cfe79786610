//! The formats of transcripts, each in a file of its own, and the table of them.
//!
//! To add a format, write a file with its signatures, a reader that fills a
//! [`TranscriptBuilder`](super::builder::TranscriptBuilder), and a function that finds its files.
//! Then give it a `mod` line here and a row in [`FORMATS`]. `droid.rs` is a short example. No
//! format is stable, so a reader skips whatever it does not know.

mod aider;
mod amp;
mod chatgpt;
mod claude_ai;
mod claude_code;
mod claude_code_export;
mod cline;
mod codebuddy;
mod codex;
mod continue_dev;
mod copilot_chat;
mod copilot_cli;
mod cursor;
mod cursor_editor;
mod droid;
mod gemini;
mod goose;
mod kimi;
mod opencode;
mod pi;
mod qwen;
mod specstory;
mod task_folders;
mod windsurf;
mod zed;

use std::path::{Path, PathBuf};

use rusqlite::Connection;
use tomc_engine::Transcript;

use super::database;
use super::records::Records;
use super::request::{Extent, Sink};
use super::signatures::{Signature, marks_of_records};
use crate::error::{Error, Result};
use crate::places::Places;
pub use claude_code::subagents_token_uses;

/// One way in which an assistant writes chats down.
pub(super) struct Format {
    /// How the format is recognised, and what reads it.
    storage: Storage,
    /// Finds the files that the assistant keeps on this computer, without opening any.
    files: fn(&Places) -> Vec<PathBuf>,
}

enum Storage {
    /// A file is one chat, with a JSON record for each thing that happened.
    Records {
        signatures: &'static [Signature],
        /// The path is given where the files around it may say more about the chat.
        read: fn(Records<'_>, Option<&Path>) -> Result<Transcript>,
    },
    /// A file is one chat, and no part of it can be read without the rest.
    Whole {
        signatures: &'static [Signature],
        read: fn(Records<'_>, Option<&Path>) -> Result<Transcript>,
    },
    /// No keys of a record show the format. It is tried when no signature fits.
    Unmarked {
        /// This is given the start of the text, and the path if there is one.
        is_own: fn(&str, Option<&Path>) -> bool,
        read: fn(Records<'_>, Option<&Path>, Sink<'_>) -> Result<()>,
    },
    /// Each chat is one JSON document, and a file may hold a list of them.
    Documents {
        signatures: &'static [Signature],
        read: fn(&str) -> Option<Transcript>,
    },
    /// The file says where the chats can be downloaded, and holds none.
    Manifest { signatures: &'static [Signature] },
    /// The chats are in an SQLite database that has all of these tables.
    Database {
        tables: &'static [&'static str],
        read: fn(&Connection, Extent<'_>, Sink<'_>) -> Result<()>,
    },
}

/// A file that fits several rows is read by the first.
const FORMATS: &[Format] = &[
    Format {
        storage: Storage::Records {
            signatures: codex::SIGNATURES,
            read: codex::read,
        },
        files: codex::files,
    },
    // The records of these two resemble Claude Code's.
    Format {
        storage: Storage::Records {
            signatures: qwen::SIGNATURES,
            read: qwen::read,
        },
        files: qwen::files,
    },
    Format {
        storage: Storage::Records {
            signatures: codebuddy::SIGNATURES,
            read: codebuddy::read,
        },
        files: codebuddy::files,
    },
    Format {
        storage: Storage::Records {
            signatures: claude_code::SIGNATURES,
            read: claude_code::read,
        },
        files: claude_code::files,
    },
    Format {
        storage: Storage::Records {
            signatures: gemini::SIGNATURES,
            read: gemini::read,
        },
        files: gemini::files,
    },
    Format {
        storage: Storage::Records {
            signatures: cursor::SIGNATURES,
            read: cursor::read,
        },
        files: cursor::files,
    },
    Format {
        storage: Storage::Records {
            signatures: copilot_cli::SIGNATURES,
            read: copilot_cli::read,
        },
        files: copilot_cli::files,
    },
    Format {
        storage: Storage::Records {
            signatures: droid::SIGNATURES,
            read: droid::read,
        },
        files: droid::files,
    },
    Format {
        storage: Storage::Records {
            signatures: pi::SIGNATURES,
            read: pi::read,
        },
        files: pi::files,
    },
    Format {
        storage: Storage::Records {
            signatures: kimi::SIGNATURES,
            read: kimi::read,
        },
        files: kimi::files,
    },
    Format {
        storage: Storage::Records {
            signatures: windsurf::SIGNATURES,
            read: windsurf::read,
        },
        files: windsurf::files,
    },
    Format {
        storage: Storage::Records {
            signatures: goose::SIGNATURES,
            read: goose::read_older_file,
        },
        files: only_when_named,
    },
    Format {
        storage: Storage::Whole {
            signatures: amp::SIGNATURES,
            read: amp::read,
        },
        files: amp::files,
    },
    Format {
        storage: Storage::Whole {
            signatures: cline::SIGNATURES,
            read: cline::read,
        },
        files: cline::files,
    },
    Format {
        storage: Storage::Whole {
            signatures: continue_dev::SIGNATURES,
            read: continue_dev::read,
        },
        files: continue_dev::files,
    },
    Format {
        storage: Storage::Whole {
            signatures: copilot_chat::SIGNATURES,
            read: copilot_chat::read,
        },
        files: copilot_chat::files,
    },
    Format {
        storage: Storage::Unmarked {
            is_own: task_folders::is_task,
            read: task_folders::read,
        },
        files: task_folders::files,
    },
    Format {
        storage: Storage::Unmarked {
            is_own: aider::is_history,
            read: aider::read,
        },
        files: aider::files,
    },
    Format {
        storage: Storage::Unmarked {
            is_own: windsurf::is_encrypted,
            read: windsurf::refuse,
        },
        files: windsurf::newest_encrypted_file,
    },
    Format {
        storage: Storage::Database {
            tables: cursor_editor::TABLES,
            read: cursor_editor::read,
        },
        files: cursor_editor::files,
    },
    Format {
        storage: Storage::Database {
            tables: opencode::version_2::TABLES,
            read: opencode::version_2::read_database,
        },
        files: opencode::files,
    },
    Format {
        storage: Storage::Database {
            tables: opencode::version_1::TABLES,
            read: opencode::version_1::read_database,
        },
        files: only_when_named,
    },
    Format {
        storage: Storage::Database {
            tables: goose::TABLES,
            read: goose::read_database,
        },
        files: goose::files,
    },
    Format {
        storage: Storage::Database {
            tables: zed::TABLES,
            read: zed::read,
        },
        files: zed::files,
    },
    Format {
        storage: Storage::Documents {
            signatures: opencode::version_1::EXPORT_SIGNATURES,
            read: opencode::version_1::read_export,
        },
        files: only_when_named,
    },
    Format {
        storage: Storage::Documents {
            signatures: chatgpt::SIGNATURES,
            read: chatgpt::read,
        },
        files: only_when_named,
    },
    Format {
        storage: Storage::Documents {
            signatures: claude_ai::SIGNATURES,
            read: claude_ai::read,
        },
        files: only_when_named,
    },
    Format {
        storage: Storage::Manifest {
            signatures: claude_ai::MANIFEST_SIGNATURES,
        },
        files: only_when_named,
    },
];

/// Reads a chat that was saved for people to read. Only a handoff needs its turns, and anything
/// else takes it as the text that it is.
pub(super) fn read_rendered(text: &str) -> Option<Transcript> {
    specstory::read(text).or_else(|| claude_code_export::read(text))
}

/// An export lies wherever the user has put it, so it is never looked for. Nor is a file that
/// another row finds.
fn only_when_named(_: &Places) -> Vec<PathBuf> {
    Vec::new()
}

/// The files of every format on this computer.
pub(super) fn all_files(places: &Places) -> impl Iterator<Item = PathBuf> {
    FORMATS.iter().flat_map(|format| (format.files)(places))
}

impl Format {
    /// The format of the text that starts with `head`, which may end anywhere. People rename files,
    /// so the path counts only where the text does not tell.
    pub(super) fn of_text(head: &str, path: Option<&Path>) -> Option<&'static Self> {
        let is_unmarked_own = |format: &&Self| match format.storage {
            Storage::Unmarked { is_own, .. } => is_own(head, path),
            _ => false,
        };
        Self::by_signature(head).or_else(|| FORMATS.iter().find(is_unmarked_own))
    }

    fn by_signature(head: &str) -> Option<&'static Self> {
        marks_of_records(head).find_map(|marks| {
            FORMATS.iter().find(|format| {
                format
                    .signatures()
                    .iter()
                    .any(|signature| marks.fit(signature))
            })
        })
    }

    /// As [`Self::of_text`], for bytes that may start with a byte order mark.
    pub(super) fn of_bytes(head: &[u8], path: Option<&Path>) -> Option<&'static Self> {
        let (text, ..) = encoding_rs::UTF_8.decode(head);
        Self::of_text(&text, path)
    }

    /// Whether the two ends of a file can be read without its middle.
    pub(super) fn can_be_skimmed(&self) -> bool {
        matches!(self.storage, Storage::Records { .. })
    }

    fn signatures(&self) -> &'static [Signature] {
        match self.storage {
            Storage::Records { signatures, .. }
            | Storage::Whole { signatures, .. }
            | Storage::Documents { signatures, .. }
            | Storage::Manifest { signatures } => signatures,
            Storage::Unmarked { .. } | Storage::Database { .. } => &[],
        }
    }

    /// Reads a text that has been recognised as this format.
    pub(super) fn read(
        &self,
        records: Records<'_>,
        path: Option<&Path>,
        sink: Sink<'_>,
    ) -> Result<()> {
        match self.storage {
            Storage::Records { read, .. } | Storage::Whole { read, .. } => {
                sink(read(records, path)?)
            }
            Storage::Unmarked { read, .. } => read(records, path, sink),
            Storage::Documents { read, .. } => records.each_document(|json| match read(json) {
                Some(chat) => sink(chat),
                None => Ok(()),
            }),
            Storage::Manifest { .. } => Err(Error::ExportManifest),
            Storage::Database { .. } => Err(Error::NotATranscript),
        }
    }
}

/// Reads an SQLite file as the first format whose tables it has.
pub(super) fn read_database(path: &Path, extent: Extent<'_>, sink: Sink<'_>) -> Result<()> {
    let mut connection = database::open(path)?;
    // Within one transaction, every query sees the same state of a database that is in use.
    let connection = connection.transaction()?;
    for format in FORMATS {
        if let Storage::Database { tables, read } = format.storage
            && database::has_tables(&connection, tables)?
        {
            return read(&connection, extent, sink);
        }
    }
    Err(Error::NotATranscript)
}
