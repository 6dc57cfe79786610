//! Opens the source of a preparation and analyses it, or only a part of a very large notebook.

use std::sync::{Arc, Mutex};

use tomc_engine::{Analysis, History, Meaning};
use tomc_messages::{Message, message};
use tomc_store::Entry;

use crate::core::app::lock;
use crate::input::Content;
use crate::input::history::{HistoryReader, HistoryVersion};
use crate::input::notebook::{OpenNotebook, entry_positions};
use crate::prepare::cache::{AnalysisCache, analyse_and_keep};
use crate::prepare::message_list::MessageList;
use crate::prepare::request::{PreparationRequest, ResultForm};
use crate::search::meaning::{QueryVector, Ranking, by_message, closest, words_alone};
use crate::search::recall::{DEFAULT_RECALL_TOKENS, is_read_whole, messages_of, part_for};
use crate::search::redacting::secrets_filed_in;
use crate::search::shortlist::meaning_of_history;
use crate::{App, Call, Code, Error, Result};

/// A cap in characters is turned into tokens at this rate, to judge how much of a notebook to read.
const CHARS_PER_TOKEN: usize = 3;

/// A source that is ready for the engine to choose from.
pub(super) struct AnalysedSource {
    pub(super) version: HistoryVersion,
    pub(super) analysis: Arc<Analysis>,
    pub(super) extent: Extent,
    /// The list of messages that was given, if the result is wanted as such a list too.
    pub(super) given_list: Option<MessageList>,
    /// For a notebook whose result is to be saved, the position of each message's entry.
    pub(super) entry_positions: Option<Vec<usize>>,
    /// For such a notebook, the secrets that only the labels of its entries give away.
    pub(super) filed_secrets: Vec<String>,
    /// If a model is on, how close each passage is to the task in meaning.
    pub(super) meaning: Option<Meaning>,
    pub(super) rankings: Vec<Ranking>,
    /// Sentences about the source for the end of the summary. Each starts with a space.
    pub(super) remark: Message,
}

impl AnalysedSource {
    fn new(version: HistoryVersion, analysis: Arc<Analysis>) -> Self {
        Self {
            version,
            analysis,
            extent: Extent::Whole,
            given_list: None,
            entry_positions: None,
            filed_secrets: Vec::new(),
            meaning: None,
            rankings: vec![Ranking::Words],
            remark: Message::default(),
        }
    }

    /// Weighs a history by meaning too, if a model is on. Words still work when the model does not.
    pub(super) fn weigh_by_meaning(&mut self, app: &App, call: &Call, task: &str) {
        match meaning_of_history(app, call.settings, &self.analysis, task) {
            Ok(None) => {}
            Ok(meaning) => {
                self.meaning = meaning;
                self.rankings.push(Ranking::Meaning);
            }
            Err(error) => self.remark += words_alone(&error),
        }
    }
}

/// How much of the source was analysed.
#[derive(Debug, Clone, Copy)]
pub(super) enum Extent {
    Whole,
    /// The whole source is `scale` times as large as the part.
    Part {
        scale: f64,
    },
}

impl Extent {
    /// Estimates a count for the whole source from the count in what was analysed.
    pub(super) fn scale_up(self, count: usize) -> usize {
        match self {
            Self::Whole => count,
            Self::Part { scale } => (count as f64 * scale) as usize,
        }
    }
}

pub(super) fn analyse(
    app: &App,
    call: &Call,
    request: &PreparationRequest<'_>,
) -> Result<AnalysedSource> {
    let cache = app.kept::<AnalysisCache>();
    match request.source.open(app, call)? {
        Content::History(reader) => analyse_history(&cache, reader, request.form),
        Content::Notebook(notebook) => analyse_notebook(app, call, &cache, &notebook, request),
        Content::Chat(_) | Content::Snapshot(_) => Err(Error::invalid(
            message!(prepare.is_handed_off),
            message!(prepare.fix_is_handed_off),
        )),
    }
}

fn analyse_history(
    cache: &Mutex<AnalysisCache>,
    reader: HistoryReader<'_>,
    form: ResultForm,
) -> Result<AnalysedSource> {
    let version = reader.version.clone();
    // The cache has only the analysis. That is not enough for a list of messages, which repeats the
    // given ones, or for a document, whose reply names the parts that were not read.
    let needs_only_analysis =
        form == ResultForm::Text && matches!(version, HistoryVersion::Text { .. });
    if needs_only_analysis && let Some(analysis) = lock(cache).get(&version) {
        return Ok(AnalysedSource::new(version, analysis));
    }

    let mut read = reader.read()?;
    let given_list = match (form, read.message_list_json.take()) {
        (ResultForm::MessageList, Some(json)) => {
            Some(MessageList::new(json.into_owned(), &read.messages))
        }
        _ => None,
    };
    let remark = read.unread_parts.take().unwrap_or_default();
    let history = History::from_messages(&read.messages)?;
    // The history has its own copy of the text, and the analysis needs the memory.
    drop(read);
    let analysis = analyse_and_keep(cache, &version, history);
    Ok(AnalysedSource {
        given_list,
        remark,
        ..AnalysedSource::new(version, analysis)
    })
}

fn analyse_notebook(
    app: &App,
    call: &Call,
    cache: &Mutex<AnalysisCache>,
    open: &OpenNotebook,
    request: &PreparationRequest<'_>,
) -> Result<AnalysedSource> {
    let mut task_meaning = QueryVector::of(app, call.settings, request.task);
    let compared = app.read_book(&open.address, |book| Ok(task_meaning.compare(book)?))?;
    let max_tokens = max_result_tokens(request);

    let mut entries = Vec::new();
    let mut source;
    if is_read_whole(&open.notebook, request.task, max_tokens) {
        // The analysis does not know its entries, which the vectors and a snapshot refer to.
        if !compared.is_empty() || request.saves_snapshot {
            entries = open.all_entries(app)?;
        }
        source = analyse_whole_notebook(app, cache, open, &entries)?;
    } else {
        entries = app.read_book(&open.address, |book| {
            Ok(part_for(
                book,
                request.task,
                &closest(&compared),
                max_tokens,
            )?)
        })?;
        source = analyse_part_of_notebook(open, &entries)?;
    }

    let positions = entry_positions(&entries);
    let pieces = by_message(&compared, &positions);
    source.meaning = Some(Meaning::of_pieces(&source.analysis, &pieces));
    let (rankings, meaning_remark) = task_meaning.report(app);
    source.rankings = rankings;
    source.remark = meaning_remark + open.freshness_remark.clone();
    if request.saves_snapshot {
        source.filed_secrets = secrets_filed_in(&entries);
    }
    // The entries are those that were analysed only if nobody has written in the meantime.
    if request.saves_snapshot && app.notebook(&open.address)?.revision == open.notebook.revision {
        source.entry_positions = Some(positions);
    }
    Ok(source)
}

/// The most tokens that the result can have, by its budget and by its cap.
fn max_result_tokens(request: &PreparationRequest<'_>) -> usize {
    let budget_tokens = request.budget_tokens.unwrap_or(DEFAULT_RECALL_TOKENS);
    match request.cap {
        Some(cap) => budget_tokens.min(cap.on_text.max() / CHARS_PER_TOKEN),
        None => budget_tokens,
    }
}

/// `entries` are all of the notebook's, or none if the caller has had no need to read them.
fn analyse_whole_notebook(
    app: &App,
    cache: &Mutex<AnalysisCache>,
    open: &OpenNotebook,
    entries: &[Entry<'_>],
) -> Result<AnalysedSource> {
    if let Some(analysis) = lock(cache).get(&open.version) {
        return Ok(AnalysedSource::new(open.version.clone(), analysis));
    }
    let history = if entries.is_empty() {
        history_of(open, &open.all_entries(app)?)?
    } else {
        history_of(open, entries)?
    };
    let analysis = analyse_and_keep(cache, &open.version, history);
    Ok(AnalysedSource::new(open.version.clone(), analysis))
}

/// A part is not cached, since it was chosen for one task.
fn analyse_part_of_notebook(open: &OpenNotebook, part: &[Entry<'_>]) -> Result<AnalysedSource> {
    let analysis = Arc::new(Analysis::new(history_of(open, part)?));
    let part_bytes: usize = part.iter().map(|entry| entry.text.len()).sum();
    let scale = (open.notebook.bytes as f64 / part_bytes as f64).max(1.0);
    Ok(AnalysedSource {
        extent: Extent::Part { scale },
        ..AnalysedSource::new(open.version.clone(), analysis)
    })
}

fn history_of(open: &OpenNotebook, entries: &[Entry<'_>]) -> Result<History> {
    let history = History::from_messages(&messages_of(entries)).map_err(|_| {
        Error::new(
            Code::NotFound,
            message!(prepare.notebook_is_empty, name = open.notebook.name),
            message!(prepare.fix_notebook_is_empty),
        )
    })?;
    Ok(history.with_entry_numbers(&entry_positions(entries)))
}
