//! Tells the tray at little cost whether a recent chat has gone on, or another has begun beside it.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::App;
use crate::sources::transcripts::ChatList;

/// Few people have more chats open at once.
const MAX_WATCHED_CHATS: usize = 8;

/// The newest chats' files and their folders, each with the time of its last change.
#[derive(Debug, Default)]
pub struct RecentTranscripts {
    /// How many chats there are, recent or not.
    pub in_all: u32,
    times: Vec<(PathBuf, Option<SystemTime>)>,
}

impl RecentTranscripts {
    /// Nothing is listed unless the user allows transcripts to be read.
    pub fn as_last_listed(app: &App) -> Self {
        let chats = ChatList::as_stored(app).unwrap_or_default().chats;
        let files = chats
            .iter()
            .take(MAX_WATCHED_CHATS)
            .map(|chat| Path::new(&chat.path));
        let paths = files.flat_map(|file| file.ancestors().take(2));
        Self {
            in_all: chats.len().try_into().unwrap_or(u32::MAX),
            times: paths
                .map(|path| (path.to_owned(), changed_at(path)))
                .collect(),
        }
    }

    pub fn have_changed(&self) -> bool {
        self.times
            .iter()
            .any(|(path, time)| changed_at(path) != *time)
    }
}

fn changed_at(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}
