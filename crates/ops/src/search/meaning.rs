//! How near in meaning a notebook's entries are to a question.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde::Serialize;
use tomc_engine::Closeness;
use tomc_engine::notes::{Piece, Query, record};
use tomc_meaning::Encoder;
use tomc_messages::{Message, message};
use tomc_store::{NotebookHandle, Result};
use ts_rs::TS;

use crate::App;
use crate::core::app::lock;
use crate::core::kept::{KeptInMemory, KeptUntil};
use crate::core::models::ModelChoice;
use crate::core::settings::Settings;
use crate::jobs::embedding;

/// A model that has not been used for this long gives its memory back.
const UNLOADED_AFTER: Duration = Duration::from_mins(5);
const IDLE_CHECK_INTERVAL: Duration = Duration::from_mins(1);

/// The model that this process has loaded for questions, if any.
#[derive(Default)]
struct HeldModel(Option<LoadedModel>);

struct LoadedModel {
    encoder: Encoder,
    used_at: Instant,
}

impl KeptInMemory for HeldModel {
    const LIFETIME: KeptUntil = KeptUntil::Erased;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Ranking {
    Words,
    Meaning,
}

/// A question's vector, or why it has none.
#[derive(Debug, Default)]
pub(crate) enum QueryVector {
    /// No model is on, or the question is not one to ask it.
    #[default]
    Unused,
    /// The model could not be used.
    Failed(crate::Error),
    Ready {
        /// The vector, in the form in which an entry's piece is stored.
        record: Vec<u8>,
        choice: ModelChoice,
        /// How many entries of the notebooks compared so far have no vectors yet.
        unembedded: usize,
    },
}

/// How near one piece of an entry is to the question.
#[derive(Debug, Clone, Copy)]
pub(crate) struct PieceCloseness {
    /// The entry's position.
    pub(crate) position: usize,
    /// Where the piece ends in the entry's text.
    end: usize,
    /// Above 0 the piece has to do with the question, and at 1 it means the same.
    pub(crate) closeness: f32,
}

/// What a model makes of a query in one notebook. It is empty if none is on.
pub(crate) struct QueryMeaning {
    pub(crate) model: Option<ModelChoice>,
    /// The entries that are near the query in meaning, the closest first.
    pub(crate) near: Vec<PieceCloseness>,
}

impl QueryVector {
    /// Embeds a search's query. One that is a single name is looked for only as it is written.
    pub(crate) fn of_query(app: &App, settings: Settings, typed: &str, query: &Query) -> Self {
        if query.parts.is_empty() || query.is_one_name() {
            return Self::Unused;
        }
        Self::of(app, settings, typed)
    }

    /// Embeds a question. Words still work when the model does not, so this never fails.
    pub(crate) fn of(app: &App, settings: Settings, question: &str) -> Self {
        let Some(choice) = settings.model else {
            return Self::Unused;
        };
        match encode(app, choice, question) {
            Ok(record) => Self::Ready {
                record,
                choice,
                unembedded: 0,
            },
            Err(error) => Self::Failed(choice.failure(&error)),
        }
    }

    /// The model that has embedded the question.
    pub(crate) fn model(&self) -> Option<ModelChoice> {
        match self {
            Self::Ready { choice, .. } => Some(*choice),
            Self::Unused | Self::Failed(_) => None,
        }
    }

    pub(crate) fn piece(&self) -> Option<Piece<'_>> {
        match self {
            Self::Ready { record, .. } => Piece::all_in(record).next(),
            Self::Unused | Self::Failed(_) => None,
        }
    }

    /// What the question means for the ranking of one notebook's entries.
    pub(crate) fn meaning_in(&mut self, book: &NotebookHandle<'_>) -> Result<QueryMeaning> {
        Ok(QueryMeaning {
            near: closest(&self.compare(book)?),
            model: self.model(),
        })
    }

    /// Compares the question with every piece that has a vector, in the notebook's order.
    pub(crate) fn compare(&mut self, book: &NotebookHandle<'_>) -> Result<Vec<PieceCloseness>> {
        let (Some(choice), Some(question)) = (self.model(), self.piece()) else {
            return Ok(Vec::new());
        };
        let model = choice.model();
        let mut pieces = Vec::new();
        let mut embedded = 0;
        book.scan_vectors(|position, records| {
            embedded += 1;
            for piece in Piece::all_in(records) {
                pieces.push(PieceCloseness {
                    position,
                    end: piece.end(),
                    closeness: model.closeness(piece.cosine(question)),
                });
            }
        })?;
        if let Self::Ready { unembedded, .. } = self {
            *unembedded += book.notebook.entries.saturating_sub(embedded);
        }
        Ok(pieces)
    }

    /// Says which rankings ran, as a list and, if a model is on, as a sentence. If entries were
    /// found without vectors, it also queues the job that makes them.
    pub(crate) fn report(self, app: &App) -> (Vec<Ranking>, Message) {
        let unembedded = match self {
            Self::Unused => return (vec![Ranking::Words], Message::default()),
            Self::Failed(error) => return (vec![Ranking::Words], words_alone(&error)),
            Self::Ready { unembedded, .. } => unembedded,
        };
        let remark = if unembedded == 0 {
            message!(search.by_meaning)
        } else {
            embedding::request_if_model_is_on(app);
            message!(search.partly_by_meaning, entries = unembedded)
        };
        (vec![Ranking::Words, Ranking::Meaning], remark)
    }
}

/// The sentence that tells why the model was not used.
pub(crate) fn words_alone(error: &crate::Error) -> Message {
    message!(search.by_words_alone) + error.with_fix()
}

/// The best piece of each entry that has to do with the question, the closest first.
pub(crate) fn closest(pieces: &[PieceCloseness]) -> Vec<PieceCloseness> {
    let by_closeness = |a: &PieceCloseness, b: &PieceCloseness| a.closeness.total_cmp(&b.closeness);
    let mut related = Vec::new();
    for pieces_of_entry in pieces.chunk_by(|a, b| a.position == b.position) {
        if let Some(best) = pieces_of_entry.iter().copied().max_by(by_closeness)
            && best.closeness > 0.0
        {
            related.push(best);
        }
    }
    related.sort_by(|a, b| by_closeness(b, a).then(b.position.cmp(&a.position)));
    related
}

/// The closeness of the pieces as the engine takes it, for a history whose messages are the entries
/// at these positions.
pub(crate) fn by_message(pieces: &[PieceCloseness], positions: &[usize]) -> Vec<Closeness> {
    let mut closeness = Vec::new();
    for (message, &position) in positions.iter().enumerate() {
        let first = pieces.partition_point(|piece| piece.position < position);
        let pieces_of_entry = pieces[first..]
            .iter()
            .take_while(|piece| piece.position == position);
        closeness.extend(pieces_of_entry.map(|piece| Closeness {
            message,
            end: piece.end,
            value: piece.closeness,
        }));
    }
    closeness
}

fn encode(app: &App, choice: ModelChoice, question: &str) -> tomc_meaning::Result<Vec<u8>> {
    Ok(encode_all(app, choice, &[question.to_owned()], 1)?.concat())
}

/// Returns the record of each text's vector, and loads the model first if this process does not
/// hold it.
pub(crate) fn encode_all(
    app: &App,
    choice: ModelChoice,
    texts: &[String],
    threads: usize,
) -> tomc_meaning::Result<Vec<Vec<u8>>> {
    let held = app.kept::<HeldModel>();
    let HeldModel(slot) = &mut *lock(&held);
    slot.take_if(|loaded| loaded.encoder.model != choice.model());
    let encoder = match slot.take() {
        Some(loaded) => loaded.encoder,
        None => {
            let encoder = Encoder::load(choice.model(), &choice.folder(app))?;
            unload_when_idle(Arc::clone(&held));
            encoder
        }
    };
    let loaded = slot.insert(LoadedModel {
        encoder,
        used_at: Instant::now(),
    });
    let vectors = loaded.encoder.encode(texts, threads)?;
    Ok(vectors.iter().map(|vector| record(0, vector)).collect())
}

fn unload_when_idle(held: Arc<Mutex<HeldModel>>) {
    std::thread::spawn(move || {
        loop {
            std::thread::sleep(IDLE_CHECK_INTERVAL);
            let HeldModel(slot) = &mut *lock(&held);
            slot.take_if(|loaded| loaded.used_at.elapsed() > UNLOADED_AFTER);
            if slot.is_none() {
                break;
            }
        }
    });
}
