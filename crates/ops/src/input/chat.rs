//! Reads one chat of a transcript, and holds it so that briefs of any size can be written of it.

use std::path::Path;
use std::sync::{Arc, Mutex};

use jiff::{SignedDuration, Timestamp};
use tomc_engine::{Brief, BriefRequest, Chat, Edits, Limits, Purpose, Repository, Transcript};
use tomc_files::transcripts::{ChatChoice, TranscriptFile, read_chat, read_chat_from};
use tomc_messages::message;
use tomc_store::ListedChat;

use crate::core::app::lock;
use crate::core::clients::client_title;
use crate::core::kept::{KeptInMemory, KeptUntil};
use crate::sources::transcripts::last_active;
use crate::{App, Error, Result};

/// The state of a repository is used again for this long, since a preview asks for a brief at
/// every keystroke and Git can be slow.
const REPOSITORY_REUSED_FOR: SignedDuration = SignedDuration::from_secs(3);

/// A chat that has been read and analysed.
#[derive(Debug)]
pub(crate) struct OpenChat {
    pub(crate) chat: Chat,
    pub(crate) client: &'static str,
    pub(crate) id: Option<String>,
    pub(crate) folder: Option<String>,
    pub(crate) last_active: Timestamp,
    pub(crate) user_turns: usize,
    pub(crate) assistant_turns: usize,
    pub(crate) chats_in_file: usize,
    /// What a brief calls the file that the chat is in.
    file_name: String,
    last_seen_repository: Mutex<Option<SeenRepository>>,
}

#[derive(Debug)]
struct SeenRepository {
    at: Timestamp,
    /// The chat's folder may be in no repository.
    repository: Option<Repository>,
}

/// The part of a request for a brief that the chat cannot supply itself.
pub(crate) struct BriefOptions<'a> {
    pub(crate) purpose: Purpose,
    pub(crate) task: Option<&'a str>,
    pub(crate) limits: Limits,
    pub(crate) edits: Edits<'a>,
    /// The keys of the bullets to leave out.
    pub(crate) hidden_bullets: &'a [String],
}

impl BriefOptions<'_> {
    /// Asks for a brief with no task and no edits.
    pub(crate) fn new(purpose: Purpose, limits: Limits) -> Self {
        Self {
            purpose,
            task: None,
            limits,
            edits: Edits::default(),
            hidden_bullets: &[],
        }
    }
}

impl OpenChat {
    /// Reads the transcript of a session that has been found on disk.
    pub(crate) fn of_session(app: &App, session: &ListedChat) -> Result<Arc<Self>> {
        let path = Path::new(&session.path);
        Self::of_file(
            app,
            path,
            ChatChoice::Id(&session.id),
            session.folder.as_deref(),
        )
    }

    /// Reads a chat from a file, unless it is the chat that was read last and the file is
    /// unchanged. A transcript that names no folder gets `default_folder`.
    pub(crate) fn of_file(
        app: &App,
        path: &Path,
        pick: ChatChoice<'_>,
        default_folder: Option<&str>,
    ) -> Result<Arc<Self>> {
        let file_error = |error| Error::file(path.display(), error);
        let path = std::path::absolute(path).map_err(|error| file_error(error.into()))?;
        let file = TranscriptFile::at(path.clone());
        let key = format!("{file:?} {pick:?}");
        let last_read = app.kept::<LastReadChat>();
        if let Some(chat) = lock(&last_read).reuse_or_drop(&key) {
            return Ok(chat);
        }

        // The engine builds its tables on another thread while this one reads the file.
        std::thread::spawn(Chat::warm_up);
        let (mut transcript, chats_in_file) = read_chat(&path, pick).map_err(file_error)?;
        if transcript.folder.is_none() {
            transcript.folder = default_folder.map(str::to_owned);
        }
        let active_at = match &file {
            Some(file) => last_active(file, &transcript),
            None => transcript.last_active().unwrap_or(app.now()),
        };
        let file_name = path.display().to_string();
        let chat = Self::new(transcript, file_name, active_at, chats_in_file)?;
        // A pipe has no size or time by which to tell that it is unchanged.
        if file.is_some() {
            *lock(&last_read) = LastReadChat {
                key,
                chat: Some(Arc::clone(&chat)),
            };
        }
        Ok(chat)
    }

    /// Reads a chat from a transcript that was given on standard input.
    pub(super) fn of_text(app: &App, text: &str, pick: ChatChoice<'_>) -> Result<Arc<Self>> {
        let (transcript, chats_in_file) = read_chat_from(text.as_bytes(), pick)
            .map_err(|error| Error::file(message!(arguments.the_input), error))?;
        let now = app.now();
        let active_at = transcript.last_active().unwrap_or(now).min(now);
        Self::new(transcript, "stdin".to_owned(), active_at, chats_in_file)
    }

    fn new(
        transcript: Transcript,
        file_name: String,
        last_active: Timestamp,
        chats_in_file: usize,
    ) -> Result<Arc<Self>> {
        let (user_turns, assistant_turns) = transcript.turns();
        Ok(Arc::new(Self {
            chat: Chat::new(&transcript)?,
            client: transcript.client,
            id: transcript.id,
            folder: transcript.folder,
            last_active,
            user_turns,
            assistant_turns,
            chats_in_file,
            file_name,
            last_seen_repository: Mutex::default(),
        }))
    }

    /// Writes a brief of the chat, which also tells how its repository stands now.
    pub(crate) fn brief(&self, app: &App, options: &BriefOptions<'_>) -> Result<Brief> {
        let repository = self.repository(app);
        Ok(self.chat.brief(&BriefRequest {
            purpose: options.purpose,
            task: options.task,
            limits: options.limits,
            client: &client_title(self.client),
            file: &self.file_name,
            last_active: self.last_active,
            now: app.now(),
            repository: repository.as_ref(),
            edits: options.edits,
            hidden: options.hidden_bullets,
        })?)
    }

    fn repository(&self, app: &App) -> Option<Repository> {
        let folder = Path::new(self.folder.as_deref()?);
        let mut last_seen = lock(&self.last_seen_repository);
        let now = app.now();
        if let Some(seen) = &*last_seen
            && now.duration_since(seen.at).abs() <= REPOSITORY_REUSED_FOR
        {
            return seen.repository.clone();
        }
        let repository = tomc_files::repository_at(folder);
        *last_seen = Some(SeenRepository {
            at: now,
            repository: repository.clone(),
        });
        repository
    }
}

/// The chat that was read last, which the window asks for again at every keystroke.
#[derive(Default)]
struct LastReadChat {
    /// Describes the file, its size and time, and which of its chats was picked.
    key: String,
    chat: Option<Arc<OpenChat>>,
}

impl KeptInMemory for LastReadChat {
    const LIFETIME: KeptUntil = KeptUntil::AnyDeletion;
}

impl LastReadChat {
    /// Returns the chat if it has this key. Any other is dropped, to make room for the next.
    fn reuse_or_drop(&mut self, key: &str) -> Option<Arc<OpenChat>> {
        if self.key != key {
            self.chat = None;
        }
        self.chat.clone()
    }
}
