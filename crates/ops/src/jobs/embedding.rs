//! Embeds the entries that are waiting. One process does so at a time: `tomc model embed`, which others start.

use std::collections::HashSet;

use std::num::NonZero;
use std::process::Command;
use std::time::{Duration, Instant};

use tomc_engine::notes::{pieces, record};
use tomc_meaning::Encoder;
use tomc_store::{Address, Entry};

use crate::core::models::ModelChoice;
use crate::core::settings::{Resources, Settings};
use crate::{App, Code, Result};

/// So many positions are looked up at once, and about so many pieces are embedded between two writes.
const ROUND: usize = 4096;
const BATCH: usize = 128;
/// The background process waits this long for more, so that a run of notes loads the model once.
const LINGER: Duration = Duration::from_secs(20);
const POLL: Duration = Duration::from_millis(250);
/// When quiet, it rests so many times as long as it has worked.
const REST: u32 = 3;

const JOB: &str = "embedding";

pub(crate) fn is_running(app: &App) -> bool {
    app.take_turn(JOB, Duration::ZERO)
        .is_ok_and(|turn| turn.is_none())
}

/// Starts the background process, if a model is on and none is running.
pub(crate) fn start_if_needed(app: &App) {
    let is_on = app
        .store(|store| Settings::load(store))
        .is_ok_and(|settings| settings.enabled && settings.model.is_some());
    if is_on && !is_running(app) {
        let mut command = Command::new(app.program());
        command
            .args(["model", "embed", "--background"])
            .env("TOMC_MEMORY_PATH", app.database());
        if let Err(error) = tomc_files::start_apart(&mut command) {
            tracing::warn!("embedding could not be started: {error}");
        }
    }
}

pub(crate) struct Embedder<'a> {
    app: &'a App,
    is_background: bool,
    progress: Option<fn(usize, usize)>,
    encoder: Option<Encoder>,
    /// The encrypted notebooks whose key could not be had. It is not asked for twice.
    locked: HashSet<i64>,
}

impl<'a> Embedder<'a> {
    pub(crate) fn new(
        app: &'a App,
        is_background: bool,
        progress: Option<fn(usize, usize)>,
    ) -> Self {
        Self {
            app,
            is_background,
            progress,
            encoder: None,
            locked: HashSet::new(),
        }
    }

    /// Returns when nothing is waiting, and in the background only once nothing has been for a while.
    pub(crate) fn run(mut self) -> Result<()> {
        // Whoever only looks holds the turn for a moment too.
        let _turn = loop {
            if let Some(turn) = self.app.take_turn(JOB, POLL)? {
                break turn;
            }
            let (entries, embedded) = self.report()?;
            if self.is_background || embedded >= entries {
                return Ok(());
            }
        };
        let (mut worked_at, mut seen) = (Instant::now(), None);
        // Asking the database would make it again, after the user has deleted it.
        while self.app.database().exists() && self.choice()?.is_some() {
            let revision = Some(self.app.revision()?);
            if revision != seen && self.embed_some()? {
                worked_at = Instant::now();
            } else if self.is_background && worked_at.elapsed() < LINGER {
                seen = revision;
                std::thread::sleep(POLL);
            } else {
                break;
            }
        }
        Ok(())
    }

    fn choice(&self) -> Result<Option<(ModelChoice, Resources)>> {
        let settings = self.app.store(|store| Settings::load(store))?;
        let resources = if self.is_background {
            settings.resources
        } else {
            Resources::Performance
        };
        Ok(settings
            .model
            .filter(|_| settings.enabled)
            .map(|model| (model, resources)))
    }

    fn report(&self) -> Result<(usize, usize)> {
        let (entries, embedded) = self.app.store(|store| store.vector_counts())?;
        self.progress
            .inspect(|progress| progress(embedded, entries));
        Ok((entries, embedded))
    }

    /// Takes a round of each notebook, the latest first, and says whether there was anything.
    fn embed_some(&mut self) -> Result<bool> {
        let mut has_worked = false;
        for notebook in self.app.store(|store| store.notebooks())? {
            let address = Address::Name(notebook.name);
            let waiting = (!self.locked.contains(&notebook.id)).then(|| {
                self.app
                    .read_book_if_any(&address, |book| Ok(book.without_vectors(ROUND)?))
            });
            let mut waiting = match waiting.transpose() {
                Err(error) if error.code == Code::KeyUnavailable => {
                    self.locked.insert(notebook.id);
                    continue;
                }
                waiting => waiting?.flatten().unwrap_or_default().into_iter(),
            };
            while waiting.len() > 0 && self.app.database().exists() {
                let Some((choice, resources)) = self.choice()? else {
                    return Ok(false);
                };
                let batch = self.app.read_book_if_any(&address, |book| {
                    let (mut batch, mut count) = (Vec::new(), 0);
                    while count < BATCH
                        && let Some(position) = waiting.next()
                    {
                        let Some(entry) = book.entry(position)? else {
                            continue;
                        };
                        count += batch.push_mut((texts_of(&entry), entry)).0.len().max(1);
                    }
                    Ok(batch)
                })?;
                let Some(batch) = batch else { break };
                self.embed(&address, choice, resources, batch)?;
                has_worked = true;
            }
        }
        Ok(has_worked)
    }

    fn embed(
        &mut self,
        address: &Address,
        choice: ModelChoice,
        resources: Resources,
        batch: Vec<(Texts, Entry<'_>)>,
    ) -> Result<()> {
        let encoder = match self
            .encoder
            .take()
            .filter(|encoder| encoder.model == choice.model())
        {
            Some(encoder) => encoder,
            None => Encoder::load(choice.model(), &choice.folder(self.app))
                .map_err(|error| choice.failure(&error))?,
        };
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        let threads = match resources {
            Resources::Quiet => 1,
            Resources::Normal => cores.div_ceil(2),
            Resources::Performance => cores,
        };
        let texts: Vec<String> = batch
            .iter()
            .flat_map(|(texts, _)| texts)
            .map(|(_, text)| text.clone())
            .collect();
        let started = Instant::now();
        let vectors = self
            .encoder
            .insert(encoder)
            .encode(&texts, threads)
            .map_err(|error| choice.failure(&error))?;
        let (worked, mut vectors) = (started.elapsed(), vectors.iter());
        let records = batch.into_iter().map(|(texts, entry)| {
            (
                entry,
                texts
                    .iter()
                    .zip(&mut vectors)
                    .flat_map(|((end, _), vector)| record(*end, vector))
                    .collect(),
            )
        });
        let records: Vec<_> = records.collect();
        if self.app.database().exists() {
            self.app
                .store(|store| store.keep_vectors(address, Some(choice.id()), &records))?;
        }
        if self.progress.is_some() && !self.is_background {
            self.report()?;
        }
        (resources == Resources::Quiet).then(|| std::thread::sleep(worked * REST));
        Ok(())
    }
}

/// Each piece's end, and what the model reads for it.
type Texts = Vec<(usize, String)>;

/// A piece is read under its entry's key, or its page's title and heading.
fn texts_of(entry: &Entry<'_>) -> Texts {
    let labels = &entry.labels;
    let titles = [
        labels.key.as_ref(),
        labels.names.first(),
        labels.heading.as_ref(),
    ];
    let title: String = titles
        .into_iter()
        .flatten()
        .map(|title| format!("{}: ", title.replace(['-', '_'], " ")))
        .collect();
    pieces(entry.text.trim())
        .into_iter()
        .map(|(end, piece)| (end, format!("{title}{piece}")))
        .collect()
}
