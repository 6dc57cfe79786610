//! Writes a person's handoff from a chat or from any history, with their edits.

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use tomc_engine::pack::{Draft, Overflow, Room, Size, fit};
use tomc_engine::{
    Analysis, Brief, BriefLine, Edits, Language, Limits, Prepared, Purpose, Request,
};
use tomc_store::Snapshot;

use crate::core::app::lock;
use crate::core::kept::{KeptInMemory, KeptUntil};
use crate::handoff::analysed::HandoffInput;
use crate::handoff::drafts::draft_of;
use crate::handoff::redacted_history::RedactedHistory;
use crate::handoff::request::WriteHandoff;
use crate::handoff::source_lines::places_of;
use crate::handoff::{DEFAULT_BUDGET_TOKENS, checked_task};
use crate::input::Content;
use crate::input::chat::BriefOptions;
use crate::snapshots::prompt::{fenced, framed};
use crate::{App, Call, Error, Result};

/// A bullet of a brief that quotes no line has an id that starts with this, followed by its key.
pub(super) const BULLET_ID_PREFIX: &str = "bullet ";
/// After this long, the user is taken to have left a handoff that the window showed.
const PREVIEW_STANDS_FOR: SignedDuration = SignedDuration::from_mins(10);

/// A handoff, with what it was made of.
#[derive(Debug)]
pub(super) struct ComposedHandoff {
    pub(super) input: HandoffInput,
    pub(super) output: HandoffText,
}

/// The very text that the next assistant gets.
#[derive(Debug)]
pub(super) struct HandoffText {
    pub(super) text: String,
    pub(super) tokens: usize,
    pub(super) origins: LineOrigins,
}

/// What a preview needs to trace the lines of a handoff back to its source.
#[derive(Debug)]
pub(super) enum LineOrigins {
    Brief(Vec<BriefLine>),
    /// The prepared history, its task, and the offset in the handoff at which its text starts.
    Prepared(Prepared, String, usize),
}

impl From<Brief> for HandoffText {
    fn from(brief: Brief) -> Self {
        Self {
            text: brief.text,
            tokens: brief.tokens,
            origins: LineOrigins::Brief(brief.lines),
        }
    }
}

/// What a person's request leads to.
pub(super) enum HandoffToSend {
    Written(Arc<ComposedHandoff>),
    /// A snapshot is sent as it was saved, so nothing is composed of it.
    Snapshot(Box<Snapshot>),
}

/// The handoff that the window showed last, so that the very same text can be sent.
#[derive(Default)]
struct LastPreview(Option<Previewed>);

impl KeptInMemory for LastPreview {
    const LIFETIME: KeptUntil = KeptUntil::AnyDeletion;
}

#[derive(Clone)]
struct Previewed {
    request: WriteHandoff,
    at: Timestamp,
    handoff: Arc<ComposedHandoff>,
}

impl Previewed {
    /// Whether the preview is recent, and its source has not changed since.
    fn still_stands(&self, input: &HandoffInput, now: Timestamp) -> bool {
        // A source that has not changed is not analysed again.
        let is_unchanged = std::ptr::eq(self.handoff.input.analysis(), input.analysis());
        is_unchanged && now.duration_since(self.at) < PREVIEW_STANDS_FOR
    }
}

/// Composes a handoff for the window to show, and keeps it to be sent.
pub(super) fn handoff_to_show(
    app: &App,
    call: &Call,
    request: &WriteHandoff,
) -> Result<Arc<ComposedHandoff>> {
    let last_preview = app.kept::<LastPreview>();
    let input = HandoffInput::new(app, request.source.open(app, call)?)?;
    let handoff = compose(app, call, input, request)?;
    lock(&last_preview).0 = Some(Previewed {
        request: request.clone(),
        at: app.now(),
        handoff: Arc::clone(&handoff),
    });
    Ok(handoff)
}

/// Returns the very text that the window shows for this request, even if its file or its repository
/// has changed since. If the window shows no such text, it is composed now.
///
/// A request with nothing but a source comes from a control that shows no text, such as the tray.
/// It takes the source's draft, and whatever has been said in the chat since the preview.
pub(super) fn handoff_to_send(
    app: &App,
    call: &Call,
    given: &WriteHandoff,
) -> Result<HandoffToSend> {
    let draft = if given.has_only_source() {
        draft_of(app, &given.source)
    } else {
        None
    };
    let request = draft.as_ref().unwrap_or(given);
    let last_preview = lock(&app.kept::<LastPreview>()).0.clone();
    let preview = last_preview.filter(|preview| preview.request == *request);
    if let Some(preview) = &preview
        && !given.has_only_source()
    {
        return Ok(HandoffToSend::Written(Arc::clone(&preview.handoff)));
    }

    let input = match request.source.open(app, call)? {
        Content::Snapshot(snapshot) => return Ok(HandoffToSend::Snapshot(snapshot)),
        content => HandoffInput::new(app, content)?,
    };
    let handoff = match preview {
        Some(preview) if preview.still_stands(&input, app.now()) => preview.handoff,
        _ => compose(app, call, input, request)?,
    };
    Ok(HandoffToSend::Written(handoff))
}

fn compose(
    app: &App,
    call: &Call,
    input: HandoffInput,
    request: &WriteHandoff,
) -> Result<Arc<ComposedHandoff>> {
    let task = checked_task(&request.task)?;
    let limits = request.limits(DEFAULT_BUDGET_TOKENS);
    let edits = Edits {
        pinned: &places_of(input.analysis(), request.pinned_ids()),
        removed: &places_of(input.analysis(), request.removed_ids()),
    };
    let output = match &input {
        HandoffInput::Chat(chat) => {
            let options = BriefOptions {
                purpose: Purpose::Handoff,
                task,
                limits,
                edits,
                hidden_bullets: &bullet_keys(request.removed_ids()),
            };
            chat.brief(app, &options)?.into()
        }
        HandoffInput::History(history) => {
            let task = history
                .redactor
                .redact(task.unwrap_or(history.default_task));
            frame(app, call, history, task, limits, edits)?
        }
    };
    Ok(Arc::new(ComposedHandoff { input, output }))
}

/// The keys of the bullets among these ids. The other ids name lines.
fn bullet_keys(ids: &[String]) -> Vec<String> {
    let keys = ids
        .iter()
        .filter_map(|id| id.strip_prefix(BULLET_ID_PREFIX));
    keys.map(str::to_owned).collect()
}

/// Prepares the history within what the prompt around it leaves of the limits.
fn frame(
    app: &App,
    call: &Call,
    history: &RedactedHistory,
    task: String,
    limits: Limits,
    edits: Edits<'_>,
) -> Result<HandoffText> {
    let mut meaning = None;
    if !history.analysis.fits(limits) {
        meaning = history.meaning_for(app, call.settings, &task)?;
    }
    let mut draft = FramedHistory {
        analysis: &history.analysis,
        request: Request {
            limits,
            edits,
            meaning: meaning.as_ref(),
            ..Request::new(&task, 0)
        },
        today: app.today().to_string(),
    };
    let room = Room::new(limits);
    let frame_size = room.size_of(&draft.around("")) + FramedHistory::SEAMS;
    draft.request.limits = limits.less(frame_size);
    let fitted = fit(&mut draft, room)?;
    let prepared = fitted.details;
    let start = fitted.text.rfind(&prepared.text).unwrap_or_default();
    Ok(HandoffText {
        tokens: fitted.size.tokens,
        text: fitted.text,
        origins: LineOrigins::Prepared(prepared, task, start),
    })
}

/// A prepared history inside the prompt that hands it over.
struct FramedHistory<'a> {
    analysis: &'a Analysis,
    /// Its limits are those of the history alone.
    request: Request<'a>,
    today: String,
}

impl FramedHistory<'_> {
    /// The history may cost a token more at each end, where it meets the prompt.
    const SEAMS: Size = Size {
        tokens: 2,
        chars: 0,
    };
    /// The fence is longer around a text that holds one, so each further try leaves it this much.
    const LONGER_FENCE: Size = Size {
        tokens: 8,
        chars: 8,
    };

    fn around(&self, text: &str) -> String {
        let task = self.request.task;
        framed(Language::of(task), &self.today, task, &fenced(text, text))
    }
}

impl Draft for FramedHistory<'_> {
    type Details = Prepared;
    type Error = Error;

    fn render(&mut self) -> Result<(String, Prepared)> {
        let prepared = self.analysis.prepare(&self.request)?;
        Ok((self.around(&prepared.text), prepared))
    }

    fn give_back(&mut self, _: Overflow) -> Result<()> {
        self.request.limits = self.request.limits.less(Self::LONGER_FENCE);
        Ok(())
    }
}
