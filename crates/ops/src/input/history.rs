//! Reads a text, a file or the sample chat as messages.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use tomc_engine::{Message, parse_messages};
use tomc_files::documents::{Format, chat_in_document};
use tomc_files::transcripts::TranscriptFile;
use tomc_messages::message;
use xxhash_rust::xxh3::xxh3_128;

use crate::core::limits::check_size;
use crate::input::sample::{Sample, SampleLanguage};
use crate::sources::histories::{Read, read_history, transcript_in};
use crate::{App, Code, Error, Result};

/// Tells one state of a history from every other, so that its analysis can be used again.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum HistoryVersion {
    Text {
        hash: u128,
    },
    File {
        path: PathBuf,
        /// The file's size and time. A pipe has none.
        state: Option<TranscriptFile>,
    },
    Notebook {
        id: i64,
        name: String,
        revision: i64,
        /// The count of purges from before the notebook was read.
        purges: i64,
    },
    Sample(SampleLanguage),
}

impl HistoryVersion {
    pub(crate) fn notebook_name(&self) -> Option<&str> {
        match self {
            Self::Notebook { name, .. } => Some(name),
            _ => None,
        }
    }
}

/// The id by which `Source::Pasted` names a text.
pub(crate) fn pasted_id(text: &str) -> String {
    format!("{:x}", xxh3_128(text.as_bytes()))
}

/// A history that is read only if the caller asks for it.
pub(crate) struct HistoryReader<'a> {
    pub(crate) version: HistoryVersion,
    read: Box<dyn FnOnce() -> Result<HistoryMessages<'a>> + 'a>,
}

impl<'a> HistoryReader<'a> {
    pub(super) fn of_text(text: &'a str) -> Self {
        let hash = xxh3_128(text.as_bytes());
        Self {
            version: HistoryVersion::Text { hash },
            read: Box::new(|| HistoryMessages::of_text(Cow::Borrowed(text))),
        }
    }

    /// Only the analysis of a pasted text is held, so the text itself cannot be read again.
    pub(super) fn of_pasted_text(id: &str) -> Result<Self> {
        let hash = u128::from_str_radix(id, 16).map_err(|_| no_longer_held())?;
        Ok(Self {
            version: HistoryVersion::Text { hash },
            read: Box::new(|| Err(no_longer_held())),
        })
    }

    pub(super) fn of_file(app: &'a App, path: &'a Path) -> Self {
        Self {
            version: HistoryVersion::File {
                path: path.to_owned(),
                state: TranscriptFile::at(path.to_owned()),
            },
            read: Box::new(|| HistoryMessages::of_file(app, path)),
        }
    }

    pub(super) fn of_sample(language: SampleLanguage) -> Self {
        Self {
            version: HistoryVersion::Sample(language),
            read: Box::new(move || Ok(HistoryMessages::of_sample(language))),
        }
    }

    pub(crate) fn read(self) -> Result<HistoryMessages<'a>> {
        (self.read)()
    }
}

fn no_longer_held() -> Error {
    Error::new(
        Code::NotFound,
        message!(handoffs.pasted_is_gone),
        message!(handoffs.fix_pasted_is_gone),
    )
}

/// The messages of a history, and whatever else was learned in reading it.
#[derive(Debug, Default)]
pub(crate) struct HistoryMessages<'a> {
    pub(crate) messages: Vec<Message<'a>>,
    /// The JSON that was given, if it is a list of messages such as a model's API takes.
    pub(crate) message_list_json: Option<Cow<'a, str>>,
    /// For a document, a sentence that names the parts that were not read.
    pub(crate) unread_parts: Option<tomc_messages::Message>,
    /// For the sample, the task that it was written for.
    pub(crate) suggested_task: Option<&'static str>,
    /// For a notebook, the position of each message's entry.
    pub(crate) entry_positions: Option<Vec<usize>>,
    /// For a notebook, the secrets that only the labels of its entries give away.
    pub(crate) filed_secrets: Vec<String>,
}

impl<'a> HistoryMessages<'a> {
    pub(super) fn new(messages: Vec<Message<'a>>) -> Self {
        Self {
            messages,
            ..Self::default()
        }
    }

    /// Tries the text as a transcript or a chat export, and then as a list of messages. Any other
    /// text is one message with no role.
    fn of_text(text: Cow<'a, str>) -> Result<Self> {
        check_size(message!(handoffs.the_history), &text)?;
        if let Some(messages) = transcript_in(&text)? {
            return Ok(Self::new(messages));
        }
        if let Some(messages) = parse_messages(&text)? {
            return Ok(Self {
                message_list_json: Some(text),
                ..Self::new(messages)
            });
        }
        if let Some(messages) = chat_in_document(&text) {
            return Ok(Self::new(messages));
        }
        let plain_text = Message {
            text,
            ..Message::note("")
        };
        Ok(Self::new(vec![plain_text]))
    }

    fn of_file(app: &App, path: &Path) -> Result<Self> {
        let (content, unread_parts) = read_history(app, path, Format::needs_extracting)?;
        let history = match content {
            Read::Text(text) => Self::of_text(Cow::Owned(text))?,
            Read::Messages(messages) => Self::new(messages),
        };
        Ok(Self {
            unread_parts,
            ..history
        })
    }

    fn of_sample(language: SampleLanguage) -> Self {
        let sample = Sample::new(language.into());
        Self {
            suggested_task: Some(sample.task),
            ..Self::new(sample.messages)
        }
    }
}
