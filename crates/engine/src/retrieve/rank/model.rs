//! The fitted model: a weighted sum of the features, plus a small hidden layer that combines them.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::features::FEATURES;

/// How many units the hidden layer has.
pub const HIDDEN: usize = 64;

/// The model that the product uses. `tomc-bench fit` writes it.
pub(crate) static SHIPPED: LazyLock<Model> = LazyLock::new(|| {
    serde_json::from_str(include_str!("model.json")).expect("the shipped model is valid")
});

/// Gives a passage a score whose exponential is proportional to its expected share of the evidence.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Model {
    /// There is one input for each feature, in their order.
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
        for (input, &feature) in self.inputs.iter().zip(features) {
            // Most features of most passages are zero.
            if feature == 0.0 {
                continue;
            }
            direct += input.direct * feature;
            for (sum, weight) in hidden.iter_mut().zip(&input.hidden) {
                *sum += weight * feature;
            }
        }
        let mut combined = 0.0;
        for ((sum, bias), weight) in hidden
            .iter()
            .zip(&self.hidden_bias)
            .zip(&self.hidden_weight)
        {
            combined += (sum + bias).max(0.0) * weight;
        }
        direct + combined
    }
}
