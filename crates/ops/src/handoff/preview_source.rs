//! The history that the window is working on: redacted and analysed once, then asked at every keystroke.

use std::sync::{Arc, OnceLock};

use tomc_engine::{Analysis, History, Language, Message, Redactor, parse_messages};
use tomc_files::documents::Format;
use tomc_files::transcripts::Located;
use xxhash_rust::xxh3::xxh3_64;

use crate::core::app::lock;
use crate::core::held::{Held, Lifetime};
use crate::core::limits;
use crate::core::notebooks::named;
use crate::input::Source;
use crate::input::sample::Sample;
use crate::search::recall::{as_history, messages_of};
use crate::sources::histories::{Read, read_history, transcript_in};
use crate::{App, Code, Error, Result};

/// How the version of a notebook begins.
const NOTEBOOK: &str = "notebook ";

#[derive(Debug)]
pub(crate) struct Desk {
    /// Changes whenever the source does.
    pub(crate) version: String,
    pub(crate) analysis: Analysis,
    pub(crate) redactor: Redactor,
    /// The task until one is typed.
    pub(crate) first_task: &'static str,
    /// The count of purges from before a notebook was read.
    pub(crate) purges: i64,
    /// For a notebook, the position of each message's entry.
    pub(crate) positions: OnceLock<Vec<usize>>,
    /// For a document, a sentence that names the parts that were not read.
    pub(crate) unread: OnceLock<String>,
}

/// The history that the window has open, if it is no notebook.
#[derive(Default)]
struct OpenHistory(Option<Arc<Desk>>);

impl Held for OpenHistory {
    const LIFETIME: Lifetime = Lifetime::UntilWindowCloses;
}

/// The notebook that the window has open.
#[derive(Default)]
struct OpenNotebook(Option<Arc<Desk>>);

impl Held for OpenNotebook {
    const LIFETIME: Lifetime = Lifetime::UntilDeletion;
}

impl Desk {
    pub(crate) fn paste(app: &App, text: &str) -> Result<Arc<Self>> {
        limits::check_size("The history", text)?;
        Self::lay_out(app, format!("{:x}", xxh3_64(text.as_bytes())), None, || {
            messages_in(text)
        })
    }

    pub(crate) fn open(app: &App, source: &Source) -> Result<Arc<Self>> {
        match source {
            Source::Pasted(id) => Self::lay_out(app, id.clone(), None, || {
                Err(Error::new(
                    Code::NotFound,
                    "The pasted history is no longer held.",
                    "Paste it again.",
                ))
            }),
            Source::File(path) => {
                let mut unread = None;
                let desk = Self::lay_out(
                    app,
                    format!("{path:?} {:?}", Located::at(path.clone())),
                    None,
                    || {
                        let read;
                        (read, unread) = read_history(app, path, Format::needs_extracting)?;
                        match read {
                            Read::Text(text) => messages_in(&text),
                            Read::Messages(messages) => Ok(messages),
                        }
                    },
                )?;
                if let Some(unread) = unread {
                    _ = desk.unread.set(unread);
                }
                Ok(desk)
            }
            Source::Notebook(Some(name)) => {
                let address = named(name)?;
                crate::sources::vault::syncing::freshen(app, &address)?;
                let (notebook, purges) = (
                    app.read_book(&address, |book| Ok(book.notebook.clone()))?,
                    app.store(|store| store.purges())?,
                );
                let mut positions = None;
                let version = format!("{NOTEBOOK}{} {} {purges}", notebook.id, notebook.revision);
                let desk = Self::lay_out(app, version, None, || {
                    let entries = app.read_book(&address, |book| Ok(book.entries()?))?;
                    positions = Some(
                        as_history(&entries)
                            .iter()
                            .map(|entry| entry.position)
                            .collect(),
                    );
                    Ok(messages_of(&entries)
                        .into_iter()
                        .map(|message| Message {
                            text: message.text.into_owned().into(),
                            ..message
                        })
                        .collect())
                })?;
                if let Some(positions) = positions {
                    _ = desk.positions.set(positions);
                }
                Ok(desk)
            }
            Source::Sample(language) => {
                let sample = Sample::new((*language).into());
                Self::lay_out(app, format!("{language:?}"), Some(sample.task), || {
                    Ok(sample.messages)
                })
            }
            _ => Err(Error::internal("that source cannot be previewed")),
        }
    }

    fn lay_out<'a>(
        app: &App,
        version: String,
        task: Option<&'static str>,
        read: impl FnOnce() -> Result<Vec<Message<'a>>>,
    ) -> Result<Arc<Self>> {
        let (history, notebook) = (app.held::<OpenHistory>(), app.held::<OpenNotebook>());
        let open = lock(&history)
            .0
            .clone()
            .or_else(|| lock(&notebook).0.clone());
        if let Some(desk) = open.filter(|desk| desk.version == version) {
            return Ok(desk);
        }
        let is_notebook = version.starts_with(NOTEBOOK);
        let purges = app.purges();
        let mut messages = read()?;
        let redactor = Redactor::studying_messages(&messages);
        if redactor.has_seen_a_secret() {
            messages
                .iter_mut()
                .for_each(|message| message.text = redactor.redact(&message.text).into());
        }
        let analysis = Analysis::new(History::from_messages(&messages)?);
        let summary =
            Language::of(analysis.history().text()).pick("Summarise this history", "总结这段历史");
        let desk = Arc::new(Self {
            version,
            analysis,
            redactor,
            first_task: task.unwrap_or(summary),
            purges,
            positions: OnceLock::new(),
            unread: OnceLock::new(),
        });
        lock(&history).0 = (!is_notebook).then(|| Arc::clone(&desk));
        lock(&notebook).0 = is_notebook.then(|| Arc::clone(&desk));
        Ok(desk)
    }
}

fn messages_in(text: &str) -> Result<Vec<Message<'static>>> {
    let messages =
        transcript_in(text)?.map_or_else(|| parse_messages(text), |messages| Ok(Some(messages)))?;
    Ok(messages.unwrap_or_else(|| {
        vec![Message {
            text: text.to_owned().into(),
            ..Message::note("")
        }]
    }))
}

/// Names a line so that an edit still finds it after lines have been added before it.
pub(crate) fn line_id(analysis: &Analysis, place: usize) -> String {
    format!(
        "{place}-{:x}",
        xxh3_64(analysis.line(place).text.as_bytes())
    )
}

/// The places of those lines that still exist.
pub(crate) fn places_of(analysis: &Analysis, ids: &[String]) -> Vec<usize> {
    let find = |id: &String| {
        let (place, hash) = id.split_once('-')?;
        let (place, hash) = (place.parse().ok()?, u64::from_str_radix(hash, 16).ok()?);
        let count = analysis.lines().len();
        [place]
            .into_iter()
            .chain(0..count)
            .find(|&at| at < count && xxh3_64(analysis.line(at).text.as_bytes()) == hash)
    };
    ids.iter().filter_map(find).collect()
}
