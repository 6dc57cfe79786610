//! A file that may hold chats, as it is known without being opened.

use std::path::PathBuf;

use jiff::Timestamp;

use super::database::log_of;

/// A file that may hold chats. Its size and time change whenever they do.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TranscriptFile {
    pub path: PathBuf,
    pub size: u64,
    pub modified: Timestamp,
}

impl TranscriptFile {
    /// The regular file at `path`, if there is one. A database is counted together with its log.
    pub fn at(path: PathBuf) -> Option<Self> {
        let mut file = Self::alone(path)?;
        let is_database = file
            .path
            .extension()
            .is_some_and(|ending| ending == "db" || ending == "vscdb");
        if is_database && let Some(log) = Self::alone(log_of(&file.path)) {
            file.size += log.size;
            file.modified = file.modified.max(log.modified);
        }
        Some(file)
    }

    fn alone(path: PathBuf) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        if !metadata.is_file() {
            return None;
        }
        let exact_time = Timestamp::try_from(metadata.modified().ok()?).ok()?;
        // The time is compared with a stored one, which has only milliseconds.
        let modified = Timestamp::from_millisecond(exact_time.as_millisecond()).ok()?;
        Some(Self {
            path,
            size: metadata.len(),
            modified,
        })
    }
}
