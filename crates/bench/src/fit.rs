//! Fits the ranking model. For each question, the softmax of the candidates' scores is pulled toward
//! the share of the evidence that each one holds.

use tomc_engine::Request;
use tomc_engine::fitting::{FEATURES, HIDDEN, Input, Model};

use crate::judge::squash;
use crate::sets::{Chat, Question, Set};

/// The model is the mean of this many small networks, which steadies it on so little data.
const NETWORKS: usize = 4;
const UNITS: usize = HIDDEN / NETWORKS;
const EPOCHS: usize = 16;
const LEARNING_RATE: f32 = 0.006;
const WEIGHT_DECAY: f32 = 0.3;
/// Large, so that a weight whose gradient is only rounding error stays where it is.
const EPSILON: f32 = 0.01;
/// Each step hides this share of the features, so that the model leans on no single one.
const DROPOUT: f32 = 0.1;
const BATCH: usize = 8;
/// How many of a question's other candidates one step looks at.
const NEGATIVES: usize = 300;

type Row = [f32; FEATURES];

/// One question's candidates.
pub(crate) struct Example {
    names: [&'static str; FEATURES],
    /// Those that hold evidence come first.
    rows: Vec<Row>,
    shares: Vec<f32>,
    weight: f32,
}

impl Example {
    /// `weight` is the question's in the loss. There is none if no candidate holds any evidence.
    pub(crate) fn new(set: Set, chat: &Chat, question: &Question, weight: f32) -> Option<Self> {
        let candidates = chat
            .analysis
            .candidates(&Request::new(&question.task, set.budget_tokens));
        let mut rows: Vec<(f32, Row)> = Vec::new();
        for candidate in &candidates {
            let evidence = question
                .evidence
                .iter()
                .find(|evidence| evidence.message_id == chat.messages[candidate.turn].id);
            let share = evidence.map_or(0.0, |evidence| {
                let text = squash(&chat.analysis.history().text()[candidate.span.clone()]);
                evidence
                    .sentences
                    .iter()
                    .filter(|sentence| text.contains(sentence.as_str()))
                    .count() as f32
                    / evidence.sentences.len() as f32
            });
            rows.push((
                share / question.evidence.len() as f32,
                candidate.features.map(|(_, value)| value),
            ));
        }
        rows.sort_by(|a, b| b.0.total_cmp(&a.0));
        let shares: Vec<f32> = rows
            .iter()
            .map(|&(share, _)| share)
            .take_while(|&share| share > 0.0)
            .collect();
        let names = candidates.first()?.features.map(|(name, _)| name);
        (!shares.is_empty()).then(|| Self {
            names,
            rows: rows.into_iter().map(|(_, row)| row).collect(),
            shares,
            weight,
        })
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

    /// The score, and the units' activations.
    fn forward(&self, row: &Row) -> (f32, [f32; UNITS]) {
        let mut units = self.hidden[FEATURES];
        for (weights, feature) in self.hidden.iter().zip(row) {
            units
                .iter_mut()
                .zip(weights)
                .for_each(|(unit, weight)| *unit += weight * feature);
        }
        let units = units.map(|unit| unit.max(0.0));
        let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
        (dot(&self.direct, row) + dot(&self.output, &units), units)
    }

    /// Adds one example's gradient, from its evidence and a sample of its other candidates.
    fn backward(
        &self,
        example: &Example,
        scale: &Scale,
        random: &mut fastrand::Rng,
        gradient: &mut Self,
    ) {
        let (positives, others) = (
            example.shares.len(),
            example.rows.len() - example.shares.len(),
        );
        let stride = others.div_ceil(NEGATIVES).max(1);
        let sample = (0..positives)
            .chain((positives + random.usize(..stride)..example.rows.len()).step_by(stride));
        let kept: Row = std::array::from_fn(|_| {
            if random.f32() < DROPOUT {
                0.0
            } else {
                1.0 / (1.0 - DROPOUT)
            }
        });
        let passes: Vec<(Row, f32, [f32; UNITS])> = sample
            .map(|at| {
                let mut row = scale.apply(&example.rows[at]);
                row.iter_mut()
                    .zip(kept)
                    .for_each(|(feature, factor)| *feature *= factor);
                let (score, units) = self.forward(&row);
                // A sampled candidate stands for those that were skipped.
                (
                    row,
                    score
                        + if at < positives {
                            0.0
                        } else {
                            (stride as f32).ln()
                        },
                    units,
                )
            })
            .collect();
        let top = passes.iter().map(|pass| pass.1).fold(f32::MIN, f32::max);
        let (sum, total_share) = (
            passes.iter().map(|pass| (pass.1 - top).exp()).sum::<f32>(),
            example.shares.iter().sum::<f32>(),
        );
        for (at, (row, score, units)) in passes.iter().enumerate() {
            let error = example.weight
                * (total_share * (score - top).exp() / sum
                    - example.shares.get(at).unwrap_or(&0.0));
            if error.abs() < 1e-5 {
                continue;
            }
            let unit_errors: [f32; UNITS] = std::array::from_fn(|unit| {
                if units[unit] > 0.0 {
                    error * self.output[unit]
                } else {
                    0.0
                }
            });
            for (weights, feature) in gradient.hidden.iter_mut().zip(row.iter().chain(&[1.0])) {
                weights
                    .iter_mut()
                    .zip(unit_errors)
                    .for_each(|(weight, error)| *weight += error * feature);
            }
            gradient
                .output
                .iter_mut()
                .zip(units)
                .for_each(|(weight, unit)| *weight += error * unit);
            gradient
                .direct
                .iter_mut()
                .zip(row)
                .for_each(|(weight, feature)| *weight += error * feature);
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
            .flat_map(|example| example.rows.iter().step_by(16))
            .collect();
        let average = |value: &dyn Fn(&Row) -> f32| {
            (rows.iter().map(|row| f64::from(value(row))).sum::<f64>() / rows.len() as f64) as f32
        };
        let mean: Row = std::array::from_fn(|at| average(&|row| row[at]));
        // The floor keeps a feature that is nearly always zero from becoming huge when it is not.
        Self {
            factor: std::array::from_fn(|at| {
                1.0 / average(&|row| (row[at] - mean[at]).powi(2)).sqrt().max(0.3)
            }),
            mean,
        }
    }

    fn apply(&self, row: &Row) -> Row {
        std::array::from_fn(|at| (row[at] - self.mean[at]) * self.factor[at])
    }
}

/// AdamW, with a rate that falls to zero.
fn train(examples: &[&Example], scale: &Scale, seed: u64) -> Network {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut network = Network::ZERO;
    network
        .hidden
        .as_flattened_mut()
        .iter_mut()
        .chain(&mut network.output)
        .for_each(|weight| *weight = (random.f32() - 0.5) * 0.2);
    let (mut momentum, mut energy) = (Network::ZERO, Network::ZERO);
    let mut order = examples.to_vec();
    let (mut step, steps) = (0_i32, EPOCHS * order.len().div_ceil(BATCH));
    for _ in 0..EPOCHS {
        random.shuffle(&mut order);
        for batch in order.chunks(BATCH) {
            let mut gradient = Network::ZERO;
            batch
                .iter()
                .for_each(|example| network.backward(example, scale, &mut random, &mut gradient));
            step += 1;
            let rate = LEARNING_RATE * (1.0 - step as f32 / steps as f32);
            let (momentum_bias, energy_bias) =
                (1.0 - 0.9_f32.powi(step), 1.0 - 0.999_f32.powi(step));
            for (((weight, slope), momentum), energy) in network
                .weights()
                .zip(gradient.weights())
                .zip(momentum.weights())
                .zip(energy.weights())
            {
                *momentum += 0.1 * (*slope - *momentum);
                *energy += 0.001 * (*slope * *slope - *energy);
                *weight -= rate
                    * (*momentum / momentum_bias / ((*energy / energy_bias).sqrt() + EPSILON)
                        + WEIGHT_DECAY * *weight);
            }
        }
    }
    network
}

/// The networks side by side as one model, with the scaling folded into its weights.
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
