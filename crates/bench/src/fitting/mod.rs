//! Fits the engine's models. `network` and `wording` are the two ways of fitting, and each other
//! module holds the cases and the loss of one model.

pub(crate) mod briefs;
pub(crate) mod intents;
mod lexicon;
pub(crate) mod network;
pub(crate) mod note_rules;
pub(crate) mod ranking;
pub(crate) mod sessions;
pub(crate) mod threads;
mod wording;

/// Cross-validation parts the cases into this many groups, and fits a model without each.
pub(crate) const FOLDS: usize = 4;

/// Calls `fit_without` for each fold, side by side.
pub(crate) fn for_each_fold<T: Send>(fit_without: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let fit_without = &fit_without;
    std::thread::scope(|scope| {
        let threads: Vec<_> = (0..FOLDS)
            .map(|fold| scope.spawn(move || fit_without(fold)))
            .collect();
        let results = threads.into_iter().map(|thread| thread.join());
        results
            .map(|result| result.expect("fitting does not panic"))
            .collect()
    })
}

fn sigmoid(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

/// The cases of a fold, and all the others.
fn split<T>(cases: &[T], fold: usize) -> (Vec<&T>, Vec<&T>) {
    let mut own = Vec::new();
    let mut others = Vec::new();
    for (place, case) in cases.iter().enumerate() {
        if place % FOLDS == fold {
            own.push(case);
        } else {
            others.push(case);
        }
    }
    (own, others)
}
