//! Writes a person's handoff from a chat or from any history, with their edits.

use std::path::Path;
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use tomc_engine::{
    Analysis, Brief, BriefLine, Edits, Language, Limits, Prepared, Purpose, Request, count_tokens,
};
use tomc_files::transcripts::Pick;

use crate::core::app::lock;
use crate::core::clients::known_client;
use crate::core::held::{Held, Lifetime};
use crate::handoff::chats::{Opened, session_for_person};
use crate::handoff::drafts::draft_of;
use crate::handoff::operations::{DEFAULT_BRIEF_TOKENS, WriteHandoff};
use crate::handoff::preview_source::{Desk, places_of};
use crate::input::Source;
use crate::snapshots::prompt::{fenced, framed};
use crate::sources::transcripts::Catalogue;
use crate::{App, Code, Error, Result};

/// How the id of a brief's bullet begins, when it quotes no line.
pub(crate) const BULLET: &str = "bullet ";
/// After this long, the user is taken to have left a handoff that the window showed.
const SHOWN_STANDS_FOR: SignedDuration = SignedDuration::from_mins(10);

#[derive(Debug)]
pub(crate) enum Material {
    Chat(Arc<Opened>),
    History(Arc<Desk>),
}

/// The very text that the next assistant gets, and what it was made of.
#[derive(Debug)]
pub(crate) struct Composed {
    pub(crate) text: String,
    pub(crate) tokens: usize,
    pub(crate) makeup: Makeup,
}

#[derive(Debug)]
pub(crate) enum Makeup {
    Brief(Vec<BriefLine>),
    /// With its task, and where it starts in the text.
    Prepared(Prepared, String, usize),
}

/// A handoff with the order that it was written for.
#[derive(Debug)]
pub(crate) struct Written {
    order: WriteHandoff,
    at: Timestamp,
    pub(crate) material: Material,
    pub(crate) composed: Composed,
}

/// The handoff that the window showed last.
#[derive(Default)]
struct Shown(Option<Arc<Written>>);

impl Held for Shown {
    const LIFETIME: Lifetime = Lifetime::UntilDeletion;
}

impl Written {
    fn new(app: &App, material: Material, order: WriteHandoff) -> Result<Arc<Self>> {
        let composed = material.compose(app, &order)?;
        Ok(Arc::new(Self {
            order,
            at: app.now(),
            material,
            composed,
        }))
    }

    /// Writes a handoff for the window to show, and keeps it to be sent.
    pub(crate) fn to_show(app: &App, order: WriteHandoff) -> Result<Arc<Self>> {
        let shown = app.held::<Shown>();
        let written = Self::new(app, Material::open(app, &order.source)?, order)?;
        lock(&shown).0 = Some(Arc::clone(&written));
        Ok(written)
    }

    /// The very text that the window shows for this order, even if its file or its repository has changed since.
    ///
    /// An order with nothing but a source comes from a control that shows no text, such as the tray. It takes the
    /// source's draft, and whatever has been said in the chat since it was shown.
    pub(crate) fn to_send(app: &App, order: WriteHandoff) -> Result<Arc<Self>> {
        let is_bare = order == WriteHandoff::from(order.source.clone());
        let order = if is_bare {
            draft_of(app, &order.source).unwrap_or(order)
        } else {
            order
        };
        let shown = lock(&app.held::<Shown>())
            .0
            .clone()
            .filter(|shown| shown.order == order);
        if let Some(shown) = &shown
            && !is_bare
        {
            return Ok(Arc::clone(shown));
        }
        let material = Material::open(app, &order.source)?;
        let is_fresh = |shown: &Arc<Self>| {
            std::ptr::eq(shown.material.analysis(), material.analysis())
                && app.now().duration_since(shown.at) < SHOWN_STANDS_FOR
        };
        match shown.filter(is_fresh) {
            Some(shown) => Ok(shown),
            None => Self::new(app, material, order),
        }
    }
}

impl From<Brief> for Composed {
    fn from(
        Brief {
            text,
            tokens,
            lines,
            ..
        }: Brief,
    ) -> Self {
        Self {
            text,
            tokens,
            makeup: Makeup::Brief(lines),
        }
    }
}

impl Material {
    pub(crate) fn open(app: &App, source: &Source) -> Result<Self> {
        match source {
            Source::Session { .. } | Source::Transcript { .. } | Source::Named { .. } => {
                open_chat(app, source).map(Self::Chat)
            }
            _ => Desk::open(app, source).map(Self::History),
        }
    }

    pub(crate) fn analysis(&self) -> &Analysis {
        match self {
            Self::Chat(opened) => opened.chat.analysis(),
            Self::History(desk) => &desk.analysis,
        }
    }

    fn compose(&self, app: &App, order: &WriteHandoff) -> Result<Composed> {
        let [pinned_ids, removed_ids] =
            [&order.pinned, &order.removed].map(|ids| ids.as_deref().unwrap_or_default());
        let [pinned, removed] =
            [pinned_ids, removed_ids].map(|ids| places_of(self.analysis(), ids));
        let (edits, limits) = (
            Edits {
                pinned: &pinned,
                removed: &removed,
            },
            order.limits(DEFAULT_BRIEF_TOKENS),
        );
        match self {
            Self::Chat(opened) => {
                let hidden: Vec<String> = removed_ids
                    .iter()
                    .filter_map(|id| Some(id.strip_prefix(BULLET)?.to_owned()))
                    .collect();
                Ok(opened
                    .brief(
                        app,
                        Purpose::Handoff,
                        order.task()?,
                        limits,
                        (edits, &hidden),
                    )?
                    .into())
            }
            Self::History(desk) => frame(
                app,
                desk,
                desk.redactor
                    .redact(order.task()?.unwrap_or(desk.first_task)),
                limits,
                edits,
            ),
        }
    }
}

/// Prepares the history within what the prompt around it leaves of the limits.
fn frame(
    app: &App,
    desk: &Desk,
    task: String,
    limits: Limits,
    edits: Edits<'_>,
) -> Result<Composed> {
    let (language, today) = (Language::of(&task), app.today().to_string());
    let around = |text: &str| framed(language, &today, &task, &fenced(text, text));
    let empty = around("");
    let mut room = Limits {
        budget_tokens: limits
            .budget_tokens
            .saturating_sub(count_tokens(&empty) + 2),
        max_chars: limits.max_chars.map(|cap| cap.less(cap.width(&empty))),
    };
    loop {
        let prepared = desk.analysis.prepare(&Request {
            limits: room,
            edits,
            ..Request::new(&task, 0)
        })?;
        let text = around(&prepared.text);
        if limits.admit(&text) {
            let start = text.rfind(&prepared.text).unwrap_or_default();
            return Ok(Composed {
                tokens: count_tokens(&text),
                text,
                makeup: Makeup::Prepared(prepared, task, start),
            });
        }
        // The fence is longer around a text that holds one.
        room = Limits {
            budget_tokens: room.budget_tokens.saturating_sub(8),
            max_chars: room.max_chars.map(|cap| cap.less(8)),
        };
    }
}

fn open_chat(app: &App, source: &Source) -> Result<Arc<Opened>> {
    fn pick(chat: &Option<String>) -> Pick<'_> {
        chat.as_deref().map_or(Pick::Newest, Pick::Like)
    }
    match source {
        Source::Transcript { text, chat } => Opened::of_text(app, text, pick(chat)),
        Source::Named {
            name: Some(name),
            folder,
            chat,
        } if is_file_name(name, folder) => Opened::read(app, &folder.join(name), pick(chat), None),
        Source::Named { name, folder, .. } => {
            let session = session_for_person(app, name.as_deref(), folder).map_err(|error| Error {
                message: error.message.replace(
                    "no session with that id",
                    "no snapshot, session or file of that name",
                ),
                ..error
            });
            Opened::listed(app, &session?)
        }
        Source::Session { host, id } => {
            let listed = Catalogue::load(app)?
                .chats
                .into_iter()
                .find(|chat| (&chat.client, &chat.id) == (host, id));
            let gone = Error::new(
                Code::NotFound,
                "That session has no transcript on disk.",
                "Choose another.",
            );
            Opened::listed(app, &listed.ok_or(gone)?)
        }
        _ => Err(Error::internal("that source has no transcript")),
    }
}

/// A project may well have a folder named `codex` or `latest`.
fn is_file_name(name: &str, folder: &Path) -> bool {
    name.contains(['/', '\\', '.'])
        || folder.join(name).is_file()
        || (folder.join(name).is_dir() && name != "latest" && known_client(name).is_none())
}
