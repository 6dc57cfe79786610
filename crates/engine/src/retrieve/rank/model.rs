//! The fitted model: a weighted sum of the features, plus one small hidden layer for how they combine.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::features::FEATURES;

pub const HIDDEN: usize = 64;

/// Written by `tomc-bench fit`.
pub(crate) static SHIPPED: LazyLock<Model> = LazyLock::new(|| {
    serde_json::from_str(include_str!("model.json")).expect("the shipped model is valid")
});

/// Gives a passage a score whose exponential is proportional to its expected share of the evidence.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Model {
    /// In the order of the features.
    pub inputs: Vec<Input>,
    pub hidden_bias: Vec<f32>,
    pub hidden_weight: Vec<f32>,
}

/// One feature's weight in the score, and in each hidden unit.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Input {
    pub name: String,
    pub direct: f32,
    pub hidden: Vec<f32>,
}

impl Model {
    pub(super) fn score(&self, features: &[f32; FEATURES]) -> f32 {
        let mut hidden = [0.0; HIDDEN];
        let mut direct = 0.0;
        for (input, &feature) in self
            .inputs
            .iter()
            .zip(features)
            .filter(|&(_, &feature)| feature != 0.0)
        {
            direct += input.direct * feature;
            hidden
                .iter_mut()
                .zip(&input.hidden)
                .for_each(|(sum, weight)| *sum += weight * feature);
        }
        let units = hidden
            .iter()
            .zip(&self.hidden_bias)
            .zip(&self.hidden_weight);
        direct
            + units
                .map(|((sum, bias), weight)| (sum + bias).max(0.0) * weight)
                .sum::<f32>()
    }
}
