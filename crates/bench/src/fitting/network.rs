//! Fits the engine's small network by gradient descent, for any loss over groups of candidates.

use tomc_engine::fitting::{HIDDEN, Input, Model};

use crate::Result;

/// The model is the mean of this many small networks, which steadies it on so little data.
const NETWORKS: usize = 4;
const UNITS: usize = HIDDEN / NETWORKS;
/// This is large, so that a weight whose gradient is only rounding error stays where it is.
const ADAM_EPSILON: f32 = 0.01;
/// A candidate with a smaller error is skipped, which saves most of the work.
const NEGLIGIBLE_ERROR: f32 = 1e-5;
/// The scale is measured on one candidate in this many.
const SCALE_SAMPLE_STRIDE: usize = 16;
/// This floor keeps a feature that is nearly always zero from becoming huge when it is not.
const MIN_DEVIATION: f32 = 0.3;
/// The first weights are spread evenly over a range of this width around zero.
const INITIAL_SPREAD: f32 = 0.2;

/// The features of one candidate.
pub(crate) type Row = Vec<f32>;

/// Candidates that compete with each other, as the passages for one question do.
pub(crate) trait Example {
    fn feature_names(&self) -> &[&'static str];

    fn rows(&self) -> &[Row];

    /// The places of the candidates that one step looks at.
    fn sample(&self, _random: &mut fastrand::Rng) -> Vec<usize> {
        (0..self.rows().len()).collect()
    }

    /// The slope of the loss at the score of each candidate that was sampled, at these places.
    fn errors(&self, places: &[usize], scores: &[f32], random: &mut fastrand::Rng) -> Vec<f32>;
}

/// How long and how boldly a model is trained.
#[derive(Clone, Copy)]
pub(crate) struct Schedule {
    pub(crate) epochs: usize,
    pub(crate) examples_per_step: usize,
    pub(crate) learning_rate: f32,
    pub(crate) weight_decay: f32,
    /// Each step hides this share of the features, so that the model leans on no single one.
    pub(crate) dropout: f32,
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
    hidden: Vec<[f32; UNITS]>,
    output: [f32; UNITS],
    direct: Row,
}

impl Network {
    fn zero(features: usize) -> Self {
        Self {
            hidden: vec![[0.0; UNITS]; features + 1],
            output: [0.0; UNITS],
            direct: vec![0.0; features],
        }
    }

    fn bias(&self) -> [f32; UNITS] {
        self.hidden[self.direct.len()]
    }

    fn weights(&mut self) -> impl Iterator<Item = &mut f32> {
        self.hidden
            .as_flattened_mut()
            .iter_mut()
            .chain(&mut self.output)
            .chain(&mut self.direct)
    }

    /// Scores one candidate.
    fn forward(&self, features: Row) -> Pass {
        let mut sums = self.bias();
        for (weights, &feature) in self.hidden.iter().zip(&features) {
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

    /// Scores a sample of an example's candidates, with some features hidden.
    fn forward_sample(
        &self,
        example: &impl Example,
        sample: &[usize],
        scale: &Scale,
        dropout: f32,
        random: &mut fastrand::Rng,
    ) -> Vec<Pass> {
        let mut dropout_factors = vec![1.0 / (1.0 - dropout); self.direct.len()];
        for factor in &mut dropout_factors {
            if random.f32() < dropout {
                *factor = 0.0;
            }
        }
        let mut passes = Vec::new();
        for &at in sample {
            let mut features = scale.apply(&example.rows()[at]);
            for (feature, factor) in features.iter_mut().zip(&dropout_factors) {
                *feature *= factor;
            }
            passes.push(self.forward(features));
        }
        passes
    }

    /// Adds one example's gradient to `gradient`.
    fn backward(
        &self,
        example: &impl Example,
        scale: &Scale,
        dropout: f32,
        random: &mut fastrand::Rng,
        gradient: &mut Self,
    ) {
        let sample = example.sample(random);
        let passes = self.forward_sample(example, &sample, scale, dropout, random);
        let scores: Vec<f32> = passes.iter().map(|pass| pass.score).collect();
        for (pass, error) in passes.iter().zip(example.errors(&sample, &scores, random)) {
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
    fn new(examples: &[&impl Example]) -> Self {
        let rows: Vec<&Row> = examples
            .iter()
            .flat_map(|example| example.rows().iter().step_by(SCALE_SAMPLE_STRIDE))
            .collect();
        let average = |value: &dyn Fn(&Row) -> f32| {
            (rows.iter().map(|row| f64::from(value(row))).sum::<f64>() / rows.len() as f64) as f32
        };
        let features = 0..examples[0].feature_names().len();
        let mean: Row = features.clone().map(|at| average(&|row| row[at])).collect();
        let deviations = features.map(|at| average(&|row| (row[at] - mean[at]).powi(2)).sqrt());
        let factor = deviations
            .map(|deviation| 1.0 / deviation.max(MIN_DEVIATION))
            .collect();
        Self { mean, factor }
    }

    fn apply(&self, row: &[f32]) -> Row {
        let columns = row.iter().zip(&self.mean).zip(&self.factor);
        columns
            .map(|((value, mean), factor)| (value - mean) * factor)
            .collect()
    }
}

/// Trains one network by AdamW, with a rate that falls to zero.
fn train(examples: &[&impl Example], schedule: Schedule, scale: &Scale, seed: u64) -> Network {
    let features = scale.mean.len();
    let mut random = fastrand::Rng::with_seed(seed);
    let mut network = Network::zero(features);
    let hidden_weights = network.hidden.as_flattened_mut().iter_mut();
    for weight in hidden_weights.chain(&mut network.output) {
        *weight = (random.f32() - 0.5) * INITIAL_SPREAD;
    }
    let mut optimiser = AdamW {
        momentum: Network::zero(features),
        energy: Network::zero(features),
        schedule,
        step: 0,
        total_steps: schedule.epochs * examples.len().div_ceil(schedule.examples_per_step),
    };
    let mut order = examples.to_vec();
    for _ in 0..schedule.epochs {
        random.shuffle(&mut order);
        for batch in order.chunks(schedule.examples_per_step) {
            let mut gradient = Network::zero(features);
            for example in batch {
                network.backward(
                    *example,
                    scale,
                    schedule.dropout,
                    &mut random,
                    &mut gradient,
                );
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
    schedule: Schedule,
    step: i32,
    total_steps: usize,
}

impl AdamW {
    /// Takes one step. The averages decay at Adam's usual rates, 0.9 and 0.999.
    fn update(&mut self, network: &mut Network, mut gradient: Network) {
        self.step += 1;
        let rate = self.schedule.learning_rate * (1.0 - self.step as f32 / self.total_steps as f32);
        let momentum_bias = 1.0 - 0.9_f32.powi(self.step);
        let energy_bias = 1.0 - 0.999_f32.powi(self.step);
        let slopes = network.weights().zip(gradient.weights());
        let averages = self.momentum.weights().zip(self.energy.weights());
        for ((weight, slope), (momentum, energy)) in slopes.zip(averages) {
            *momentum += 0.1 * (*slope - *momentum);
            *energy += 0.001 * (*slope * *slope - *energy);
            let usual_slope = (*energy / energy_bias).sqrt() + ADAM_EPSILON;
            *weight -= rate
                * (*momentum / momentum_bias / usual_slope + self.schedule.weight_decay * *weight);
        }
    }
}

/// Trains the networks and sets them side by side as one model, with the scaling folded into its
/// weights.
pub(crate) fn fit(examples: &[&impl Example], schedule: Schedule) -> Model {
    let names = examples[0].feature_names();
    let scale = Scale::new(examples);
    let networks: Vec<Network> = (0..NETWORKS as u64)
        .map(|seed| train(examples, schedule, &scale, seed))
        .collect();
    let round = |weight: f32| (weight * 1000.0).round() / 1000.0;
    let each_unit = |value: &dyn Fn(&Network, usize) -> f32| {
        networks
            .iter()
            .flat_map(|network| (0..UNITS).map(move |unit| round(value(network, unit))))
            .collect()
    };
    let input = |at: usize| Input {
        name: names[at].to_owned(),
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
        (0..names.len())
            .map(|at| network.hidden[at][unit] * scale.factor[at] * scale.mean[at])
            .sum::<f32>()
    };
    Model {
        inputs: (0..names.len()).map(input).collect(),
        hidden_bias: each_unit(&|network, unit| network.bias()[unit] - shift(network, unit)),
        hidden_weight: each_unit(&|network, unit| network.output[unit] / NETWORKS as f32),
    }
}

/// A model as the engine reads it. Each feature gets a line of its own, so that a new fit gives a
/// readable diff.
pub(crate) fn as_json(model: &Model) -> Result<String> {
    let json = serde_json::to_string(model)?;
    Ok(json
        .replace("{\"name\"", "\n{\"name\"")
        .replace("\"hidden_", "\n\"hidden_")
        + "\n")
}
