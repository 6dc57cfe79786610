//! Fits a logistic regression on the wording of sentences.

use tomc_engine::fitting::{SLOTS, Wording, WordingModel};

use super::sigmoid;

const EPOCHS: usize = 20;
const FIRST_RATE: f32 = 0.8;
/// Every sentence moves the bias, so it takes smaller steps.
const BIAS_RATE_SHARE: f32 = 0.02;
/// A slot that is as common on either side still counts this much, beside 1 for one that is e times
/// as common on one.
const MIN_EMPHASIS: f32 = 0.3;

/// One labelled sentence.
pub(super) struct Case<'a> {
    pub(super) wording: &'a Wording,
    pub(super) is_positive: bool,
    pub(super) weight: f32,
}

/// Returns the weights as the engine stores them. The larger `penalty` is, the smaller they stay.
pub(super) fn fit(cases: &[Case<'_>], penalty: f32) -> Box<[u8; SLOTS]> {
    let emphasis = emphasis_of_slots(cases);
    let mut weights = vec![0.0_f32; SLOTS];
    let mut bias = 0.0;
    let mut order: Vec<&Case> = cases.iter().collect();
    let mut random = fastrand::Rng::with_seed(0);
    for epoch in 0..EPOCHS {
        let rate = FIRST_RATE * (1.0 - epoch as f32 / EPOCHS as f32).powi(2);
        for weight in &mut weights {
            *weight /= 1.0 + rate * penalty;
        }
        random.shuffle(&mut order);
        for Case {
            wording,
            is_positive,
            weight,
        } in &order
        {
            let sum: f32 = wording.slots().map(|slot| weights[slot]).sum();
            let error = sigmoid(bias + wording.scale() * sum) - f32::from(*is_positive);
            let step = rate * weight * error;
            bias -= BIAS_RATE_SHARE * step;
            for slot in wording.slots() {
                weights[slot] -= step * wording.scale() * emphasis[slot];
            }
        }
    }
    weights[0] = bias;
    let mut stored = Box::new([0; SLOTS]);
    for (byte, &weight) in stored.iter_mut().zip(&weights) {
        *byte = WordingModel::stored(weight);
    }
    stored
}

/// A slot may move further the more one-sided it is, which helps most where cases are few.
fn emphasis_of_slots(cases: &[Case<'_>]) -> Vec<f32> {
    let mut positives = vec![0.0_f32; SLOTS];
    let mut negatives = vec![0.0_f32; SLOTS];
    for case in cases {
        let counts = if case.is_positive {
            &mut positives
        } else {
            &mut negatives
        };
        for slot in case.wording.slots() {
            counts[slot] += case.weight;
        }
    }
    let usual_odds = positives.iter().sum::<f32>() / negatives.iter().sum::<f32>();
    // Each slot starts with two cases that are split as all the cases are.
    let prior = 2.0 * usual_odds / (1.0 + usual_odds);
    let emphasis = |(positives, negatives): (&f32, &f32)| {
        let odds = (positives + prior) / (negatives + 2.0 - prior);
        (MIN_EMPHASIS + (odds / usual_odds).ln().abs()).powi(2)
    };
    positives.iter().zip(&negatives).map(emphasis).collect()
}
