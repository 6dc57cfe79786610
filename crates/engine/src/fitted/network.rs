//! A small network: a weighted sum of some features, plus a hidden layer that combines them.

use serde::{Deserialize, Serialize};

/// How many units the hidden layer has.
pub const HIDDEN: usize = 64;

/// Turns the features of a passage or a sentence into a score.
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
    /// Reads a model that is built into the program.
    pub(crate) fn shipped(json: &str) -> Self {
        serde_json::from_str(json).expect("a shipped model is valid")
    }

    /// The features must come in the order of the inputs.
    pub fn score(&self, features: &[f32]) -> f32 {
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
