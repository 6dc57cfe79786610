//! Turns pictures and descriptions into vectors that lie close together when they fit, with SigLIP.
//! Each of its two halves is loaded apart, since a search needs only the one for words.

use std::collections::HashMap;
use std::path::Path;

use candle_core::{DType, Device, Module, Tensor, Var};
use candle_transformers::models::siglip::{Config, TextModel, VisionModel};
use image::RgbImage;
use tokenizers::Tokenizer;
use tomc_meaning::media::CONFIG;
use tomc_meaning::{TOKENIZER, WEIGHTS, Weights};

use crate::weights::{json_in, weights_in};
use crate::{Result, damaged_model};

/// The model sees a picture squeezed into a square with sides of this many pixels.
pub(crate) const SIDE: u32 = 224;
const WORD_TABLE: &str = "text_model.embeddings.token_embedding.weight";

fn config_in(folder: &Path) -> Result<Config> {
    serde_json::from_value(json_in(folder, CONFIG)?).map_err(damaged_model)
}

/// A vector's direction, as signed bytes.
fn bytes_of(vector: &Tensor) -> candle_core::Result<Vec<u8>> {
    let numbers: Vec<f32> = vector.flatten_all()?.to_vec1()?;
    let largest = numbers.iter().fold(f32::MIN_POSITIVE, |largest, number| {
        largest.max(number.abs())
    });
    let byte_of =
        |number: &f32| ((number / largest * f32::from(i8::MAX)).round() as i8).cast_unsigned();
    Ok(numbers.iter().map(byte_of).collect())
}

pub(crate) struct Eyes(VisionModel);

impl Eyes {
    pub(crate) fn load(folder: &Path) -> Result<Self> {
        let weights = weights_in(folder, HashMap::new())?;
        let network = VisionModel::new(
            &config_in(folder)?.vision_config,
            true,
            weights.pp("vision_model"),
        );
        network.map(Self).map_err(damaged_model)
    }

    pub(crate) fn vector_of(&self, square: &RgbImage) -> Result<Vec<u8>> {
        let run = || {
            let pixels = Tensor::from_slice(
                square.as_raw(),
                (1, SIDE as usize, SIDE as usize, 3),
                &Device::Cpu,
            )?;
            let from_minus_one_to_one = pixels
                .permute((0, 3, 1, 2))?
                .to_dtype(DType::F32)?
                .affine(2.0 / 255.0, -1.0)?;
            bytes_of(&self.0.forward(&from_minus_one_to_one)?)
        };
        run().map_err(damaged_model)
    }
}

/// The table of words is half of the model's file. The network is given a table with just one row for
/// each place in a text, which is filled from the file for each description.
pub(crate) struct Describer {
    network: TextModel,
    tokenizer: Tokenizer,
    file: Weights,
    rows: Var,
    /// The vector of a description that says nothing, once it is known.
    vague: Option<Vec<u8>>,
}

impl Describer {
    pub(crate) fn load(folder: &Path) -> Result<Self> {
        let mut config = config_in(folder)?.text_config;
        config.vocab_size = config.max_position_embeddings;
        let rows = Var::zeros(
            (config.vocab_size, config.hidden_size),
            DType::F32,
            &Device::Cpu,
        )
        .map_err(damaged_model)?;
        let weights = weights_in(folder, [(WORD_TABLE, rows.as_detached_tensor())].into())?;
        std::thread::scope(|scope| {
            let tokenizer = scope.spawn(|| Tokenizer::from_file(folder.join(TOKENIZER)).ok());
            Ok(Self {
                network: TextModel::new(&config, weights.pp("text_model"))
                    .map_err(damaged_model)?,
                tokenizer: tokenizer
                    .join()
                    .ok()
                    .flatten()
                    .ok_or(())
                    .map_err(damaged_model)?,
                file: Weights::open(&folder.join(WEIGHTS)).map_err(damaged_model)?,
                rows,
                vague: None,
            })
        })
    }

    /// The vectors of these words, and of a description that says nothing.
    pub(crate) fn vectors_of(&mut self, words: &str) -> Result<[Vec<u8>; 2]> {
        let vague = self
            .vague
            .take()
            .map_or_else(|| self.vector_of("something"), Ok)?;
        self.vague = Some(vague.clone());
        Ok([self.vector_of(words)?, vague])
    }

    fn vector_of(&self, words: &str) -> Result<Vec<u8>> {
        // The model was trained on captions in lower case. Its tokenizer pads them to the full length.
        let caption = format!("a photo of {}.", words.to_lowercase());
        let encoding = self
            .tokenizer
            .encode(caption, true)
            .map_err(damaged_model)?;
        let places = self.rows.dims()[0];
        let mut rows = Vec::new();
        for &token in encoding.get_ids().iter().take(places) {
            rows.extend(
                self.file
                    .row(WORD_TABLE, token as usize)
                    .map_err(damaged_model)?,
            );
        }
        let run = || {
            self.rows
                .set(&Tensor::from_vec(rows, self.rows.shape(), &Device::Cpu)?)?;
            let in_order = Tensor::arange(0, places as u32, &Device::Cpu)?.unsqueeze(0)?;
            bytes_of(&self.network.forward(&in_order)?)
        };
        run().map_err(damaged_model)
    }
}
