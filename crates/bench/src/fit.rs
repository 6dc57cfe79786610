//! Fits the ranking model. For each question, the softmax of the candidates' scores is pulled
//! toward the share of the evidence that each one holds.

use tomc_engine::Request;
use tomc_engine::fitting::{Candidate, FEATURES, HIDDEN, Input, Model};

use crate::judge::squash;
use crate::sets::{Chat, Question, Set};

/// The model is the mean of this many small networks, which steadies it on so little data.
const NETWORKS: usize = 4;
const UNITS: usize = HIDDEN / NETWORKS;
const EPOCHS: usize = 16;
const LEARNING_RATE: f32 = 0.006;
const WEIGHT_DECAY: f32 = 0.3;
/// This is large, so that a weight whose gradient is only rounding error stays where it is.
const ADAM_EPSILON: f32 = 0.01;
/// Each step hides this share of the features, so that the model leans on no single one.
const DROPOUT: f32 = 0.1;
/// One step looks at this many questions.
const BATCH: usize = 8;
/// How many of a question's other candidates one step looks at.
const NEGATIVES: usize = 300;

/// A candidate with a smaller error is skipped, which saves most of the work.
const NEGLIGIBLE_ERROR: f32 = 1e-5;
/// The scale is measured on one candidate in this many.
const SCALE_SAMPLE_STRIDE: usize = 16;
/// This floor keeps a feature that is nearly always zero from becoming huge when it is not.
const MIN_DEVIATION: f32 = 0.3;
/// The first weights are spread evenly over a range of this width around zero.
const INITIAL_SPREAD: f32 = 0.2;

type Row = [f32; FEATURES];

/// One question's candidates.
pub(crate) struct Example {
    names: [&'static str; FEATURES],
    /// The candidates' features. The candidates that hold evidence come first.
    rows: Vec<Row>,
    /// The share of the evidence that each of those first candidates holds.
    shares: Vec<f32>,
    weight: f32,
}

impl Example {
    /// `weight` is the question's weight in the loss. A question gives no example if none of its
    /// candidates holds any evidence.
    pub(crate) fn new(set: Set, chat: &Chat, question: &Question, weight: f32) -> Option<Self> {
        let candidates = chat
            .analysis
            .candidates(&Request::new(&question.task, set.budget_tokens));
        let mut rows: Vec<(f32, Row)> = Vec::new();
        for candidate in &candidates {
            let share = share_of_evidence(chat, question, candidate);
            rows.push((share, candidate.features.map(|(_, value)| value)));
        }
        rows.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        let (mut shares, rows): (Vec<f32>, Vec<Row>) = rows.into_iter().unzip();
        shares.truncate(shares.iter().take_while(|&&share| share > 0.0).count());
        if shares.is_empty() {
            return None;
        }
        let names = candidates.first()?.features.map(|(name, _)| name);
        Some(Self {
            names,
            rows,
            shares,
            weight,
        })
    }
}

/// Returns the share of the question's evidence that the candidate holds.
fn share_of_evidence(chat: &Chat, question: &Question, candidate: &Candidate) -> f32 {
    let message_id = &chat.messages[candidate.turn].id;
    let Some(evidence) = question
        .evidence
        .iter()
        .find(|evidence| evidence.message_id == *message_id)
    else {
        return 0.0;
    };
    let text = squash(&chat.analysis.history().text()[candidate.span.clone()]);
    let held = evidence
        .sentences
        .iter()
        .filter(|sentence| text.contains(sentence.as_str()))
        .count();
    held as f32 / evidence.sentences.len() as f32 / question.evidence.len() as f32
}

/// One candidate's way through a network.
struct Pass {
    features: Row,
    activations: [f32; UNITS],
    score: f32,
}

/// Adds `factor` times each of `values` to the matching one of `sums`.
fn add_scaled(sums: &mut [f32], values: &[f32], factor: f32) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += factor * value;
    }
}

/// All the weights of one network, or their gradients.
#[derive(Clone)]
struct Network {
    /// For each feature and then for the bias: its weight in each unit.
    hidden: [[f32; UNITS]; FEATURES + 1],
    output: [f32; UNITS],
    direct: Row,
}

impl Network {
    const ZERO: Self = Self {
        hidden: [[0.0; UNITS]; FEATURES + 1],
        output: [0.0; UNITS],
        direct: [0.0; FEATURES],
    };

    fn weights(&mut self) -> impl Iterator<Item = &mut f32> {
        self.hidden
            .as_flattened_mut()
            .iter_mut()
            .chain(&mut self.output)
            .chain(&mut self.direct)
    }

    /// Scores one candidate.
    fn forward(&self, features: Row) -> Pass {
        let mut sums = self.hidden[FEATURES];
        for (weights, feature) in self.hidden.iter().zip(features) {
            add_scaled(&mut sums, weights, feature);
        }
        let activations = sums.map(|sum| sum.max(0.0));
        let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
        let score = dot(&self.direct, &features) + dot(&self.output, &activations);
        Pass {
            features,
            activations,
            score,
        }
    }

    /// Scores an example's evidence and a sample of its other candidates, with some features
    /// hidden.
    fn forward_sample(
        &self,
        example: &Example,
        scale: &Scale,
        random: &mut fastrand::Rng,
    ) -> Vec<Pass> {
        let positives = example.shares.len();
        let stride = (example.rows.len() - positives).div_ceil(NEGATIVES).max(1);
        let negatives = (positives + random.usize(..stride)..example.rows.len()).step_by(stride);
        let dropout_factors: Row = std::array::from_fn(|_| {
            if random.f32() < DROPOUT {
                0.0
            } else {
                1.0 / (1.0 - DROPOUT)
            }
        });
        let mut passes = Vec::new();
        for at in (0..positives).chain(negatives) {
            let mut features = scale.apply(&example.rows[at]);
            for (feature, factor) in features.iter_mut().zip(dropout_factors) {
                *feature *= factor;
            }
            let mut pass = self.forward(features);
            if at >= positives {
                // A sampled candidate stands for those that were skipped.
                pass.score += (stride as f32).ln();
            }
            passes.push(pass);
        }
        passes
    }

    /// Adds one example's gradient to `gradient`.
    fn backward(
        &self,
        example: &Example,
        scale: &Scale,
        random: &mut fastrand::Rng,
        gradient: &mut Self,
    ) {
        let passes = self.forward_sample(example, scale, random);
        let top_score = passes
            .iter()
            .map(|pass| pass.score)
            .fold(f32::MIN, f32::max);
        let odds = |pass: &Pass| (pass.score - top_score).exp();
        let total_odds: f32 = passes.iter().map(odds).sum();
        let total_share: f32 = example.shares.iter().sum();
        for (at, pass) in passes.iter().enumerate() {
            let predicted_share = total_share * odds(pass) / total_odds;
            let true_share = example.shares.get(at).unwrap_or(&0.0);
            let error = example.weight * (predicted_share - true_share);
            if error.abs() < NEGLIGIBLE_ERROR {
                continue;
            }
            let unit_errors: [f32; UNITS] = std::array::from_fn(|unit| {
                if pass.activations[unit] > 0.0 {
                    error * self.output[unit]
                } else {
                    0.0
                }
            });
            let features_and_bias = pass.features.iter().chain(&[1.0]);
            for (weights, &feature) in gradient.hidden.iter_mut().zip(features_and_bias) {
                add_scaled(weights, &unit_errors, feature);
            }
            add_scaled(&mut gradient.output, &pass.activations, error);
            add_scaled(&mut gradient.direct, &pass.features, error);
        }
    }
}

/// Centres the features, and brings them to like sizes.
struct Scale {
    mean: Row,
    factor: Row,
}

impl Scale {
    fn new(examples: &[&Example]) -> Self {
        let rows: Vec<&Row> = examples
            .iter()
            .flat_map(|example| example.rows.iter().step_by(SCALE_SAMPLE_STRIDE))
            .collect();
        let average = |value: &dyn Fn(&Row) -> f32| {
            (rows.iter().map(|row| f64::from(value(row))).sum::<f64>() / rows.len() as f64) as f32
        };
        let mean: Row = std::array::from_fn(|at| average(&|row| row[at]));
        let factor = std::array::from_fn(|at| {
            let deviation = average(&|row| (row[at] - mean[at]).powi(2)).sqrt();
            1.0 / deviation.max(MIN_DEVIATION)
        });
        Self { mean, factor }
    }

    fn apply(&self, row: &Row) -> Row {
        std::array::from_fn(|at| (row[at] - self.mean[at]) * self.factor[at])
    }
}

/// Trains one network by AdamW, with a rate that falls to zero.
fn train(examples: &[&Example], scale: &Scale, seed: u64) -> Network {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut network = Network::ZERO;
    let hidden_weights = network.hidden.as_flattened_mut().iter_mut();
    for weight in hidden_weights.chain(&mut network.output) {
        *weight = (random.f32() - 0.5) * INITIAL_SPREAD;
    }
    let mut optimiser = AdamW {
        momentum: Network::ZERO,
        energy: Network::ZERO,
        step: 0,
        total_steps: EPOCHS * examples.len().div_ceil(BATCH),
    };
    let mut order = examples.to_vec();
    for _ in 0..EPOCHS {
        random.shuffle(&mut order);
        for batch in order.chunks(BATCH) {
            let mut gradient = Network::ZERO;
            for example in batch {
                network.backward(example, scale, &mut random, &mut gradient);
            }
            optimiser.update(&mut network, gradient);
        }
    }
    network
}

struct AdamW {
    /// The moving average of each weight's slope.
    momentum: Network,
    /// The moving average of the square of each weight's slope.
    energy: Network,
    step: i32,
    total_steps: usize,
}

impl AdamW {
    /// Takes one step. The averages decay at Adam's usual rates, 0.9 and 0.999.
    fn update(&mut self, network: &mut Network, mut gradient: Network) {
        self.step += 1;
        let rate = LEARNING_RATE * (1.0 - self.step as f32 / self.total_steps as f32);
        let momentum_bias = 1.0 - 0.9_f32.powi(self.step);
        let energy_bias = 1.0 - 0.999_f32.powi(self.step);
        let slopes = network.weights().zip(gradient.weights());
        let averages = self.momentum.weights().zip(self.energy.weights());
        for ((weight, slope), (momentum, energy)) in slopes.zip(averages) {
            *momentum += 0.1 * (*slope - *momentum);
            *energy += 0.001 * (*slope * *slope - *energy);
            let usual_slope = (*energy / energy_bias).sqrt() + ADAM_EPSILON;
            *weight -= rate * (*momentum / momentum_bias / usual_slope + WEIGHT_DECAY * *weight);
        }
    }
}

/// Trains the networks and sets them side by side as one model, with the scaling folded into its
/// weights.
pub(crate) fn fit(examples: &[&Example]) -> Model {
    let scale = Scale::new(examples);
    let networks: Vec<Network> = (0..NETWORKS as u64)
        .map(|seed| train(examples, &scale, seed))
        .collect();
    let round = |weight: f32| (weight * 1000.0).round() / 1000.0;
    let each_unit = |value: &dyn Fn(&Network, usize) -> f32| {
        networks
            .iter()
            .flat_map(|network| (0..UNITS).map(move |unit| round(value(network, unit))))
            .collect()
    };
    let input = |at: usize| Input {
        name: examples[0].names[at].to_owned(),
        direct: round(
            networks
                .iter()
                .map(|network| network.direct[at])
                .sum::<f32>()
                * scale.factor[at]
                / NETWORKS as f32,
        ),
        hidden: each_unit(&|network, unit| network.hidden[at][unit] * scale.factor[at]),
    };
    let shift = |network: &Network, unit: usize| {
        (0..FEATURES)
            .map(|at| network.hidden[at][unit] * scale.factor[at] * scale.mean[at])
            .sum::<f32>()
    };
    Model {
        inputs: (0..FEATURES).map(input).collect(),
        hidden_bias: each_unit(&|network, unit| {
            network.hidden[FEATURES][unit] - shift(network, unit)
        }),
        hidden_weight: each_unit(&|network, unit| network.output[unit] / NETWORKS as f32),
    }
}
