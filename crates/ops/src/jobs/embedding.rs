//! The job that makes the vectors of the entries which have none, the newest first.

use std::collections::HashSet;
use std::num::NonZero;
use std::sync::atomic::Ordering;
use std::time::Instant;

use tomc_engine::notes::{pieces, record};
use tomc_meaning::Encoder;
use tomc_store::{Address, Entry, JobKind, JobTask, Notebook, NotebookHandle};

use crate::core::models::ModelChoice;
use crate::core::settings::{Resources, Settings};
use crate::jobs::pace::rest_after;
use crate::jobs::run::{Ending, Run, ShowProgress};
use crate::{App, Code, Result};

/// One job embeds the entries of all notebooks.
pub(crate) const EMBEDDING: JobTask = JobTask {
    kind: JobKind::Embedding,
    notebook_id: None,
};

/// A round takes at most this many entries of each notebook, so that a large one holds up no other.
const MAX_ENTRIES_IN_ROUND: usize = 4096;
/// About this many pieces are embedded between two writes, which takes about a second.
const PIECES_IN_BATCH: usize = 128;

/// Queues the job, if a model is on. A failure is only logged, since the next search asks again.
pub(crate) fn request_if_model_is_on(app: &App) {
    let outcome = app.store(|store| {
        if Settings::load(store)?.model.is_some() {
            store.request_job(EMBEDDING, app.now())?;
        }
        Ok(())
    });
    if let Err(error) = outcome {
        tracing::warn!("embedding could not be queued: {error}");
    }
}

/// Queues the job if this process has changed a notebook since it last did so.
pub(crate) fn request_after_change(app: &App) {
    if app.has_changed_notebook.swap(false, Ordering::Relaxed) {
        request_if_model_is_on(app);
    }
}

/// Embeds all that is waiting in this process, on every core.
pub(crate) fn embed_now(app: &App, progress: ShowProgress) -> Result<()> {
    Run::in_command(app, EMBEDDING, progress, |run| {
        Embedder::default().work(run)
    })?;
    Ok(())
}

/// What a process keeps from one run of the job to the next.
#[derive(Default)]
pub(super) struct Embedder {
    encoder: Option<Encoder>,
    /// The ids of the encrypted notebooks whose key could not be had. It is not asked for twice.
    locked_notebooks: HashSet<i64>,
}

/// An entry that is about to be embedded.
struct Unembedded {
    entry: Entry<'static>,
    pieces: Vec<PieceText>,
}

/// What the model reads for a piece of an entry.
struct PieceText {
    /// Where the piece ends in the entry's text.
    end: usize,
    text: String,
}

impl Embedder {
    /// Whether the model that is on is loaded, so that another run would start at once.
    pub(super) fn holds_chosen_model(&self, app: &App) -> Result<bool> {
        let Some(encoder) = &self.encoder else {
            return Ok(false);
        };
        let chosen = app.store(|store| Settings::load(store))?.model;
        Ok(chosen.is_some_and(|choice| choice.model() == encoder.model))
    }

    /// Takes rounds of all notebooks, the one written last first, until a round finds nothing.
    pub(super) fn work(&mut self, run: &Run<'_>) -> Result<Ending<()>> {
        loop {
            let mut has_found_work = false;
            for notebook in run.app.store(|store| store.notebooks())? {
                let positions = self.positions_without_vectors(run.app, &notebook)?;
                if positions.is_empty() {
                    continue;
                }
                has_found_work = true;
                let address = Address::Name(notebook.name);
                if let Some(ending) = self.embed_round(run, &address, positions)? {
                    return Ok(ending);
                }
            }
            if !has_found_work {
                return Ok(Ending::Finished(()));
            }
        }
    }

    fn positions_without_vectors(&mut self, app: &App, notebook: &Notebook) -> Result<Vec<usize>> {
        if self.locked_notebooks.contains(&notebook.id) {
            return Ok(Vec::new());
        }
        let address = Address::Name(notebook.name.clone());
        let look = |book: &NotebookHandle<'_>| Ok(book.without_vectors(MAX_ENTRIES_IN_ROUND)?);
        match app.read_book_if_any(&address, look) {
            Err(error) if error.code == Code::KeyUnavailable => {
                self.locked_notebooks.insert(notebook.id);
                Ok(Vec::new())
            }
            outcome => Ok(outcome?.unwrap_or_default()),
        }
    }

    /// Embeds these entries of one notebook. It gives an ending if the whole run ends early.
    fn embed_round(
        &mut self,
        run: &Run<'_>,
        address: &Address,
        positions: Vec<usize>,
    ) -> Result<Option<Ending<()>>> {
        let app = run.app;
        let (total, mut done) = app.store(|store| store.vector_counts())?;
        run.report(done, total)?;
        let mut positions = positions.into_iter();
        while positions.len() > 0 {
            let settings = app.store(|store| Settings::load(store))?;
            let Some(choice) = settings.model else {
                return Ok(Some(Ending::Finished(())));
            };
            if !settings.enabled || run.must_stop()? {
                return Ok(Some(Ending::Interrupted));
            }
            let resources = run.resources(settings);
            let read = |book: &NotebookHandle<'_>| Ok(next_batch(book, &mut positions)?);
            let Some(batch) = app.read_book_if_any(address, read)? else {
                break;
            };
            done += batch.len();
            self.embed_batch(app, address, choice, resources, batch)?;
            run.report(done.min(total), total)?;
        }
        Ok(None)
    }

    fn embed_batch(
        &mut self,
        app: &App,
        address: &Address,
        choice: ModelChoice,
        resources: Resources,
        batch: Vec<Unembedded>,
    ) -> Result<()> {
        let encoder = self.encoder_for(app, choice)?;
        let all_pieces = batch.iter().flat_map(|unembedded| &unembedded.pieces);
        let texts: Vec<String> = all_pieces.map(|piece| piece.text.clone()).collect();
        let started = Instant::now();
        let vectors = encoder
            .encode(&texts, threads_for(resources))
            .map_err(|error| choice.failure(&error))?;
        let time_worked = started.elapsed();

        let mut vectors = vectors.iter();
        let mut embedded = Vec::new();
        for Unembedded { entry, pieces } in batch {
            let mut records = Vec::new();
            for (piece, vector) in pieces.iter().zip(&mut vectors) {
                records.extend(record(piece.end, vector));
            }
            embedded.push((entry, records));
        }
        app.store(|store| store.keep_vectors(address, Some(choice.id()), &embedded))?;
        rest_after(time_worked, resources);
        Ok(())
    }

    /// The chosen model, which is loaded unless it is the one that was used last.
    fn encoder_for(&mut self, app: &App, choice: ModelChoice) -> Result<&mut Encoder> {
        self.encoder
            .take_if(|encoder| encoder.model != choice.model());
        let encoder = match self.encoder.take() {
            Some(encoder) => encoder,
            None => Encoder::load(choice.model(), &choice.folder(app))
                .map_err(|error| choice.failure(&error))?,
        };
        Ok(self.encoder.insert(encoder))
    }
}

pub(crate) fn threads_for(resources: Resources) -> usize {
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    match resources {
        Resources::Quiet => 1,
        Resources::Normal => cores.div_ceil(2),
        Resources::Performance => cores,
    }
}

/// Reads entries from the start of `positions` until they fill a batch.
fn next_batch(
    book: &NotebookHandle<'_>,
    positions: &mut impl Iterator<Item = usize>,
) -> tomc_store::Result<Vec<Unembedded>> {
    let mut batch = Vec::new();
    let mut piece_count = 0;
    while piece_count < PIECES_IN_BATCH
        && let Some(position) = positions.next()
    {
        if let Some(entry) = book.entry(position)? {
            let pieces = piece_texts(&entry);
            piece_count += pieces.len().max(1);
            batch.push(Unembedded { entry, pieces });
        }
    }
    Ok(batch)
}

/// The model reads each piece under its entry's key, or under its page's title and heading.
fn piece_texts(entry: &Entry<'_>) -> Vec<PieceText> {
    let labels = &entry.labels;
    let titles = [
        labels.key.as_ref(),
        labels.names.first(),
        labels.heading.as_ref(),
    ];
    let prefix: String = titles
        .into_iter()
        .flatten()
        .map(|title| format!("{}: ", title.replace(['-', '_'], " ")))
        .collect();
    pieces(entry.text.trim())
        .into_iter()
        .map(|(end, piece)| PieceText {
            end,
            text: format!("{prefix}{piece}"),
        })
        .collect()
}
