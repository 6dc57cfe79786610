//! How near in meaning a notebook's entries are to a question.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde::Serialize;
use tomc_engine::Closeness;
use tomc_engine::notes::{Piece, record};
use tomc_meaning::Encoder;
use tomc_store::{Book, Entry, Result};
use ts_rs::TS;

use crate::App;
use crate::core::app::lock;
use crate::core::held::{Held, Lifetime};
use crate::core::models::ModelChoice;
use crate::core::settings::Settings;
use crate::core::wording::counted;
use crate::jobs::embedding::start_if_needed;

/// A model that has not been asked for so long gives its memory back.
const KEPT_FOR: Duration = Duration::from_mins(5);

/// The model that this process has loaded, and when it was last asked.
#[derive(Default)]
struct Loaded(Option<(Encoder, Instant)>);

impl Held for Loaded {
    const LIFETIME: Lifetime = Lifetime::UntilErased;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Ranking {
    Words,
    Meaning,
}

/// A question's vector, if a model is on, and what has come of it. The default asks nothing.
#[derive(Debug, Default)]
pub(crate) struct Gist {
    vector: Option<(Vec<u8>, f32)>,
    fault: Option<crate::Error>,
    waiting: usize,
}

/// A piece of an entry.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Near {
    pub(crate) position: usize,
    end: usize,
    /// Above 0 it has to do with the question, and at 1 it means the same.
    pub(crate) closeness: f32,
}

impl Gist {
    /// Words still work when the model does not, so this never fails.
    pub(crate) fn of(app: &App, settings: Settings, question: &str) -> Self {
        let Some(choice) = settings.model else {
            return Self::default();
        };
        match encode(app, choice, question) {
            Ok(vector) => Self {
                vector: Some((vector, choice.model().unrelated_below)),
                ..Self::default()
            },
            Err(error) => Self {
                fault: Some(choice.failure(&error)),
                ..Self::default()
            },
        }
    }

    /// Every piece that has a vector, in order.
    pub(crate) fn compare(&mut self, book: &Book<'_>) -> Result<Vec<Near>> {
        let Some((vector, unrelated)) = &self.vector else {
            return Ok(Vec::new());
        };
        let (mut pieces, mut embedded) = (Vec::new(), 0);
        book.scan_vectors(|position, records| {
            embedded += 1;
            for (piece, asked) in
                Piece::all_in(records).zip(Piece::all_in(vector).flat_map(std::iter::repeat))
            {
                let closeness = (piece.cosine(asked) - unrelated) / (1.0 - unrelated);
                pieces.push(Near {
                    position,
                    end: piece.end(),
                    closeness,
                });
            }
        })?;
        self.waiting += book.notebook.entries.saturating_sub(embedded);
        Ok(pieces)
    }

    /// Which rankings ran, also as a sentence if a model is on. It has whatever was found waiting embedded.
    pub(crate) fn report(self, app: &App) -> (Vec<Ranking>, String) {
        match (self.vector, self.fault, self.waiting) {
            (None, fault, _) => (
                vec![Ranking::Words],
                fault
                    .map(|fault| format!(" Ranked by words alone. {fault}"))
                    .unwrap_or_default(),
            ),
            (Some(_), _, 0) => (
                vec![Ranking::Words, Ranking::Meaning],
                " Ranked by words and meaning.".to_owned(),
            ),
            (Some(_), _, waiting) => {
                start_if_needed(app);
                let remark = format!(
                    " Ranked by words and meaning, but for {} not yet embedded.",
                    counted(waiting, "entry")
                );
                (vec![Ranking::Words, Ranking::Meaning], remark)
            }
        }
    }
}

/// Each related entry by its best piece, the closest first.
pub(crate) fn closest(pieces: &[Near]) -> Vec<Near> {
    let entries = pieces.chunk_by(|a, b| a.position == b.position);
    let best = entries.filter_map(|own| {
        own.iter()
            .copied()
            .max_by(|a, b| a.closeness.total_cmp(&b.closeness))
    });
    let mut related: Vec<Near> = best.filter(|near| near.closeness > 0.0).collect();
    related.sort_by(|a, b| {
        b.closeness
            .total_cmp(&a.closeness)
            .then(b.position.cmp(&a.position))
    });
    related
}

/// For a history whose messages are these entries.
pub(crate) fn by_message(pieces: &[Near], entries: &[&Entry<'_>]) -> Vec<Closeness> {
    let of_entry = |(message, entry): (usize, &&Entry<'_>)| {
        let (position, first) = (
            entry.position,
            pieces.partition_point(|near| near.position < entry.position),
        );
        let own = pieces[first..]
            .iter()
            .take_while(move |near| near.position == position);
        own.map(move |near| Closeness {
            message,
            end: near.end,
            value: near.closeness,
        })
    };
    entries.iter().enumerate().flat_map(of_entry).collect()
}

fn encode(app: &App, choice: ModelChoice, question: &str) -> tomc_meaning::Result<Vec<u8>> {
    let held = app.held::<Loaded>();
    let Loaded(loaded) = &mut *lock(&held);
    let encoder = match loaded
        .take()
        .filter(|(encoder, _)| encoder.model == choice.model())
    {
        Some((encoder, _)) => encoder,
        None => {
            let encoder = Encoder::load(choice.model(), &choice.folder(app))?;
            drop_when_idle(Arc::clone(&held));
            encoder
        }
    };
    let vectors = loaded
        .insert((encoder, Instant::now()))
        .0
        .encode(&[question.to_owned()], 1)?;
    Ok(vectors
        .iter()
        .flat_map(|vector| record(0, vector))
        .collect())
}

fn drop_when_idle(held: Arc<Mutex<Loaded>>) {
    std::thread::spawn(move || {
        loop {
            std::thread::sleep(KEPT_FOR / 5);
            let Loaded(slot) = &mut *lock(&held);
            slot.take_if(|(_, asked)| asked.elapsed() > KEPT_FOR);
            if slot.is_none() {
                break;
            }
        }
    });
}
