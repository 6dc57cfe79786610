//! The one path from a chat on disk to its brief: choose it, read it, look at its repository, write.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use jiff::{SignedDuration, Timestamp};
use tomc_engine::{Brief, BriefRequest, Chat, Edits, Limits, Purpose, Repository, Transcript};
use tomc_files::transcripts::{Located, Pick, read_chat, read_chat_from};
use tomc_store::Heading;

use crate::core::app::lock;
use crate::core::clients::{client_title, known_client};
use crate::core::held::{Held, Lifetime};
use crate::core::roster::Roster;
use crate::core::wording::counted;
use crate::sources::transcripts::{Catalogue, is_in_project, last_active};
use crate::{App, Call, Code, Error, Result};

const LATEST: &str = "latest";
/// A preview asks at every keystroke, and Git can be slow.
const REPOSITORY_LIFE: SignedDuration = SignedDuration::from_secs(3);
const MIN_PREFIX_CHARS: usize = 4;

/// A chat that has been read, and can give briefs of any size.
#[derive(Debug)]
pub(crate) struct Opened {
    pub(crate) chat: Chat,
    pub(crate) client: &'static str,
    pub(crate) id: Option<String>,
    pub(crate) folder: Option<String>,
    pub(crate) source: String,
    pub(crate) last_active: Timestamp,
    /// Of the user and of the assistant.
    pub(crate) turns: (usize, usize),
    /// How many chats its file holds.
    pub(crate) among: usize,
    repository: Mutex<Option<(Timestamp, Option<Repository>)>>,
}

/// The transcript that was read last, with its file and the state of that.
#[derive(Default)]
struct LastRead(Option<(String, Arc<Opened>)>);

impl Held for LastRead {
    const LIFETIME: Lifetime = Lifetime::UntilDeletion;
}

impl Opened {
    pub(crate) fn listed(app: &App, heading: &Heading) -> Result<Arc<Self>> {
        Self::read(
            app,
            Path::new(&heading.path),
            Pick::Id(&heading.id),
            heading.folder.as_deref(),
        )
    }

    /// `folder` stands in where the file does not say.
    pub(crate) fn read(
        app: &App,
        path: &Path,
        pick: Pick<'_>,
        folder: Option<&str>,
    ) -> Result<Arc<Self>> {
        let failed = |error| Error::file(path.display(), error);
        let path = std::path::absolute(path).map_err(|error| failed(error.into()))?;
        let file = Located::at(path.clone());
        let key = format!("{file:?} {pick:?}");
        let last_read = app.held::<LastRead>();
        // Any other chat is dropped, to make room for the one that is wanted.
        let mut slot = lock(&last_read);
        slot.0.take_if(|(known, _)| *known != key);
        if let Some((_, opened)) = &slot.0 {
            return Ok(Arc::clone(opened));
        }
        drop(slot);
        std::thread::spawn(Chat::warm_up);
        let (mut transcript, among) = read_chat(&path, pick).map_err(failed)?;
        transcript.folder = transcript.folder.or(folder.map(str::to_owned));
        let time = file
            .as_ref()
            .map_or(transcript.last_active().unwrap_or(app.now()), |file| {
                last_active(file, &transcript)
            });
        let opened = Arc::new(Self::new(
            transcript,
            path.display().to_string(),
            time,
            among,
        )?);
        if file.is_some() {
            lock(&last_read).0 = Some((key, Arc::clone(&opened)));
        }
        Ok(opened)
    }

    pub(crate) fn of_text(app: &App, text: &str, pick: Pick<'_>) -> Result<Arc<Self>> {
        let (transcript, among) = read_chat_from(text.as_bytes(), pick)
            .map_err(|error| Error::file("The input", error))?;
        let time = transcript
            .last_active()
            .map_or(app.now(), |time| time.min(app.now()));
        Ok(Arc::new(Self::new(
            transcript,
            "stdin".to_owned(),
            time,
            among,
        )?))
    }

    fn new(
        transcript: Transcript,
        source: String,
        last_active: Timestamp,
        among: usize,
    ) -> Result<Self> {
        let (chat, turns) = (Chat::new(&transcript)?, transcript.turns());
        let Transcript {
            client, id, folder, ..
        } = transcript;
        Ok(Self {
            chat,
            client,
            id,
            folder,
            source,
            last_active,
            turns,
            among,
            repository: Mutex::default(),
        })
    }

    pub(crate) fn brief(
        &self,
        app: &App,
        purpose: Purpose,
        task: Option<&str>,
        limits: Limits,
        edits: (Edits<'_>, &[String]),
    ) -> Result<Brief> {
        let mut looked = lock(&self.repository);
        looked.take_if(|(at, _)| app.now().duration_since(*at).abs() > REPOSITORY_LIFE);
        let look = || {
            (
                app.now(),
                self.folder
                    .as_deref()
                    .and_then(|folder| tomc_files::repository_at(Path::new(folder))),
            )
        };
        let repository = looked.get_or_insert_with(look).1.clone();
        Ok(self.chat.brief(&BriefRequest {
            purpose,
            task,
            limits,
            client: &client_title(self.client),
            file: &self.source,
            last_active: self.last_active,
            now: app.now(),
            repository: repository.as_ref(),
            edits: edits.0,
            hidden: edits.1,
        })?)
    }
}

/// What was asked for by a word: `latest`, a client's name, or a session's id.
enum Wish<'a> {
    Latest(Option<&'static str>),
    Id(&'a str),
}

impl<'a> Wish<'a> {
    fn of(word: &'a str) -> Self {
        match (word.trim(), known_client(word)) {
            (word, _) if word.eq_ignore_ascii_case(LATEST) => Self::Latest(None),
            (_, Some(client)) => Self::Latest(Some(client.id)),
            (id, None) => Self::Id(id),
        }
    }
}

/// The session that a person names in a command, or the latest in `folder`. Giving the command is
/// their consent to look, but not to remember what was seen.
pub(crate) fn session_for_person(app: &App, word: Option<&str>, folder: &Path) -> Result<Heading> {
    match Wish::of(word.unwrap_or(LATEST)) {
        Wish::Id(id) => with_id(Catalogue::back_to(app, |chat| chat.id == id), id),
        Wish::Latest(client) => {
            let is_here = is_in_project(folder);
            let is_wanted =
                |chat: &Heading| client.is_none_or(|client| chat.client == client) && is_here(chat);
            newest(Catalogue::back_to(app, is_wanted), is_wanted, Some(folder))
        }
    }
}

/// The session that an assistant names. Its own chat is never the latest, and a paused one is not its to read.
pub(crate) fn session_for_assistant(app: &App, call: &Call, word: &str) -> Result<Heading> {
    let (catalogue, roster) = (Catalogue::load(app)?, Roster::load(app)?);
    let registered = |client: &str, id: &str| {
        roster
            .sessions
            .iter()
            .find(|session| session.client == client && session.id == id)
    };
    let heading = match Wish::of(word) {
        Wish::Id(id) => with_id(catalogue, id)?,
        Wish::Latest(client) => {
            let known_id = call.chat_id.as_deref().or(call
                .caller
                .session_hint
                .as_deref()
                .filter(|_| call.caller.client == "codex"));
            let own_folder = known_id.and_then(|id| {
                let listed = || {
                    catalogue
                        .chats
                        .iter()
                        .find(|chat| chat.id == id)?
                        .folder
                        .clone()
                };
                registered(&call.client, id)
                    .and_then(|session| session.folder.clone())
                    .or_else(listed)
            });
            // A desktop app starts its servers in the root folder, and has no project.
            let folder = own_folder
                .or(call.folder.clone())
                .map(PathBuf::from)
                .filter(|folder| folder.parent().is_some());
            let is_here = folder.as_deref().map(is_in_project);
            let is_here = |chat: &Heading| is_here.as_ref().is_none_or(|is_here| is_here(chat));
            // Its call has just been written to its transcript, which is therefore its client's newest.
            let is_callers = |chat: &&Heading| {
                call.caller.session_hint.as_ref() == Some(&chat.id)
                    || call
                        .caller
                        .connection
                        .as_ref()
                        .is_some_and(|connection| chat.last_active_at >= connection.opened_at)
            };
            let guessed = catalogue
                .chats
                .iter()
                .find(|chat| chat.client == call.client && is_here(chat))
                .filter(is_callers);
            let own = known_id
                .or(guessed.map(|chat| chat.id.as_str()))
                .map(str::to_owned);
            let is_wanted = |chat: &Heading| {
                own.as_ref() != Some(&chat.id)
                    && client.is_none_or(|client| chat.client == client)
                    && is_here(chat)
            };
            newest(catalogue, is_wanted, folder.as_deref())?
        }
    };
    if registered(&heading.client, &heading.id).is_some_and(|session| session.paused) {
        return Err(Error::new(
            Code::Paused,
            "That session is paused, so it was not read.",
            "The user can resume it in the window, or copy its handoff there.",
        ));
    }
    Ok(heading)
}

fn newest(
    catalogue: Catalogue,
    is_wanted: impl Fn(&Heading) -> bool,
    folder: Option<&Path>,
) -> Result<Heading> {
    let place = folder.map_or(String::new(), |folder| {
        format!(" for {}", tomc_files::worktree_of(folder).display())
    });
    let none = no_session(&catalogue, &format!("No earlier session was found{place}."));
    catalogue.chats.into_iter().find(is_wanted).ok_or(none)
}

fn with_id(mut catalogue: Catalogue, id: &str) -> Result<Heading> {
    let is_whole = id.len() < MIN_PREFIX_CHARS || catalogue.chats.iter().any(|chat| chat.id == id);
    catalogue.chats.retain(|chat| {
        if is_whole {
            chat.id == id
        } else {
            chat.id.starts_with(id)
        }
    });
    match &catalogue.chats[..] {
        [] => Err(no_session(&catalogue, "There is no session with that id.")),
        [first, rest @ ..] if is_whole || rest.is_empty() => Ok(first.clone()),
        _ => Err(Error::invalid(
            "Several sessions match that id.",
            "Give more of it.",
        )),
    }
}

fn no_session(catalogue: &Catalogue, message: &str) -> Error {
    let unread = match catalogue.unreadable.len() {
        0 => String::new(),
        count => format!(" {} could not be read.", counted(count, "file")),
    };
    Error::new(
        Code::NotFound,
        format!("{message}{unread}"),
        "`tomc sessions` lists them with their ids, and `tomc handoff FILE` takes a transcript.",
    )
}
