//! The history that the window has open. It is redacted and analysed once, and then prepared again
//! at every keystroke.

use std::sync::{Arc, Mutex};

use tomc_engine::{Analysis, History, Language, Meaning, Redactor};
use tomc_messages::Message;
use tomc_store::Address;

use crate::core::app::lock;
use crate::core::kept::{KeptInMemory, KeptUntil};
use crate::core::settings::Settings;
use crate::input::history::{HistoryMessages, HistoryReader, HistoryVersion};
use crate::input::notebook::OpenNotebook;
use crate::search::meaning::{QueryVector, by_message};
use crate::search::shortlist::meaning_of_history;
use crate::{App, Result};

/// A history that was redacted before its analysis, so that the preview shows what will be sent.
#[derive(Debug)]
pub(super) struct RedactedHistory {
    pub(super) version: HistoryVersion,
    pub(super) analysis: Analysis,
    /// The redactor knows the history's secrets, and so can take them out of a task too.
    pub(super) redactor: Redactor,
    /// The history is prepared for this task until the person types one.
    pub(super) default_task: &'static str,
    /// For a notebook, the position of each message's entry.
    pub(super) entry_positions: Option<Vec<usize>>,
    /// A sentence on what was not read: parts of a document, or files of a vault.
    pub(super) unread_parts: Option<Message>,
}

impl RedactedHistory {
    pub(super) fn of_history(app: &App, reader: HistoryReader<'_>) -> Result<Arc<Self>> {
        let slots = Slots::fetch(app);
        if let Some(held) = slots.get(&reader.version) {
            return Ok(held);
        }
        let history = Self::new(reader.version.clone(), reader.read()?)?;
        Ok(slots.replace(history))
    }

    pub(super) fn of_notebook(app: &App, notebook: &OpenNotebook) -> Result<Arc<Self>> {
        let slots = Slots::fetch(app);
        let remark = &notebook.freshness_remark;
        let unread_parts = (!remark.is_empty()).then(|| remark.clone());
        if let Some(held) = slots.get(&notebook.version)
            && held.unread_parts == unread_parts
        {
            return Ok(held);
        }
        let entries = notebook.all_entries(app)?;
        let messages = HistoryMessages {
            unread_parts,
            ..HistoryMessages::of_entries(&entries)
        };
        let history = Self::new(notebook.version.clone(), messages)?;
        Ok(slots.replace(history))
    }

    /// How close in meaning its passages are to the task. A notebook has stored vectors, and of any
    /// other history the best passages are embedded now.
    pub(super) fn meaning_for(
        &self,
        app: &App,
        settings: Settings,
        task: &str,
    ) -> Result<Option<Meaning>> {
        let (HistoryVersion::Notebook { name, .. }, Some(positions)) =
            (&self.version, &self.entry_positions)
        else {
            // If the model fails, words still work, and the settings say what is wrong with it.
            return Ok(meaning_of_history(app, settings, &self.analysis, task).unwrap_or_default());
        };
        let mut vector = QueryVector::of(app, settings, task);
        let address = Address::Name(name.clone());
        let pieces = app.read_book(&address, |book| Ok(vector.compare(book)?))?;
        Ok(Some(Meaning::of_pieces(
            &self.analysis,
            &by_message(&pieces, positions),
        )))
    }

    fn new(version: HistoryVersion, read: HistoryMessages<'_>) -> Result<Self> {
        let mut messages = read.messages;
        let redactor = Redactor::studying_messages(&messages, &read.filed_secrets);
        if redactor.has_seen_a_secret() {
            for message in &mut messages {
                message.text = redactor.redact(&message.text).into();
            }
        }
        let analysis = Analysis::new(History::from_messages(&messages)?);
        let language = Language::of(analysis.history().text());
        let general_task = language.pick("Summarise this history", "总结这段历史");
        Ok(Self {
            version,
            analysis,
            redactor,
            default_task: read.suggested_task.unwrap_or(general_task),
            entry_positions: read.entry_positions,
            unread_parts: read.unread_parts,
        })
    }
}

/// Holds the open history if it is a notebook, which must go as soon as anything is deleted.
#[derive(Default)]
struct NotebookSlot(Option<Arc<RedactedHistory>>);

impl KeptInMemory for NotebookSlot {
    const LIFETIME: KeptUntil = KeptUntil::AnyDeletion;
}

/// Holds any other history. It outlasts a deletion, since a pasted text cannot be read again.
#[derive(Default)]
struct HistorySlot(Option<Arc<RedactedHistory>>);

impl KeptInMemory for HistorySlot {
    const LIFETIME: KeptUntil = KeptUntil::WindowCloses;
}

/// The window has one history open, so at most one of the two slots is filled.
struct Slots {
    notebook: Arc<Mutex<NotebookSlot>>,
    history: Arc<Mutex<HistorySlot>>,
}

impl Slots {
    fn fetch(app: &App) -> Self {
        Self {
            notebook: app.kept(),
            history: app.kept(),
        }
    }

    fn get(&self, version: &HistoryVersion) -> Option<Arc<RedactedHistory>> {
        let held = match version {
            HistoryVersion::Notebook { .. } => lock(&self.notebook).0.clone(),
            _ => lock(&self.history).0.clone(),
        };
        held.filter(|held| held.version == *version)
    }

    fn replace(&self, history: RedactedHistory) -> Arc<RedactedHistory> {
        let history = Arc::new(history);
        if matches!(history.version, HistoryVersion::Notebook { .. }) {
            lock(&self.history).0 = None;
            lock(&self.notebook).0 = Some(Arc::clone(&history));
        } else {
            lock(&self.history).0 = Some(Arc::clone(&history));
            lock(&self.notebook).0 = None;
        }
        history
    }
}
