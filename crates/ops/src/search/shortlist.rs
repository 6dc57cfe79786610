//! Weighs a history by meaning. A history has no stored vectors, so only the passages on the
//! engine's shortlist are embedded, and their vectors stay in memory for the next task.

use std::collections::HashMap;

use tomc_engine::notes::Piece;
use tomc_engine::{Analysis, Meaning};

use crate::core::app::lock;
use crate::core::kept::{KeptInMemory, KeptUntil};
use crate::core::models::ModelChoice;
use crate::core::settings::Settings;
use crate::jobs::embedding::threads_for;
use crate::search::meaning::encode_all;
use crate::{App, Result};

/// Once this many vectors are held, which take about 5 MB with their texts, all are dropped.
const MAX_HELD_VECTORS: usize = 8000;

/// The vectors that one model has made, each as its record.
#[derive(Default)]
struct HeldVectors {
    model: Option<ModelChoice>,
    by_text: HashMap<String, Vec<u8>>,
}

impl KeptInMemory for HeldVectors {
    const LIFETIME: KeptUntil = KeptUntil::AnyDeletion;
}

/// Returns how near the history's passages are to the task, or `None` if no model is on.
pub(crate) fn meaning_of_history(
    app: &App,
    settings: Settings,
    analysis: &Analysis,
    task: &str,
) -> Result<Option<Meaning>> {
    let Some(choice) = settings.model else {
        return Ok(None);
    };
    let threads = threads_for(settings.resources);
    let compare = |texts: &[&str]| closeness_of(app, choice, task, texts, threads);
    match Meaning::of_shortlist(analysis, task, compare) {
        Ok(meaning) => Ok(Some(meaning)),
        Err(error) => Err(choice.failure(&error)),
    }
}

fn closeness_of(
    app: &App,
    choice: ModelChoice,
    task: &str,
    texts: &[&str],
    threads: usize,
) -> tomc_meaning::Result<Vec<f32>> {
    let held = app.kept::<HeldVectors>();
    let held = &mut *lock(&held);
    if held.model.replace(choice) != Some(choice) || held.by_text.len() > MAX_HELD_VECTORS {
        held.by_text.clear();
    }
    let wanted = texts.iter().copied().chain([task]);
    let mut missing: Vec<String> = wanted
        .filter(|&text| !held.by_text.contains_key(text))
        .map(str::to_owned)
        .collect();
    missing.sort_unstable();
    missing.dedup();
    let records = encode_all(app, choice, &missing, threads)?;
    held.by_text.extend(missing.into_iter().zip(records));

    let vector_of = |text: &str| Piece::all_in(&held.by_text[text]).next();
    let closeness = |&text: &&str| match vector_of(text).zip(vector_of(task)) {
        Some((passage, task)) => choice.model().closeness(passage.cosine(task)),
        None => 0.0,
    };
    Ok(texts.iter().map(closeness).collect())
}
