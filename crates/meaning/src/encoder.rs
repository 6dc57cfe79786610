//! Turns texts into vectors of length one: the mean of their tokens, as sentence-transformers takes
//! it.

use std::path::Path;

use rayon::prelude::*;
use tokenizers::{EncodeOptions, Override, Tokenizer, TruncationParams};

use crate::bert::Bert;
use crate::error::{Result, damaged};
use crate::models::{Model, TOKENIZER, WEIGHTS, WIDTH};
use crate::weights::Weights;

/// One thread runs this many texts together, which bounds the memory that it needs.
const TEXTS_AT_ONCE: usize = 8;

/// A model that is loaded and ready to run.
pub struct Encoder {
    pub model: &'static Model,
    tokenizer: Tokenizer,
    bert: Bert,
}

impl Encoder {
    /// Loads `model` from the folder in which it was installed.
    pub fn load(model: &'static Model, folder: &Path) -> Result<Self> {
        let tokenizer = tokenizers::from_file(folder.join(TOKENIZER)).map_err(damaged)?;
        Ok(Self {
            model,
            tokenizer,
            bert: Bert::load(Weights::open(&folder.join(WEIGHTS))?, model.layers)?,
        })
    }

    /// Returns a vector for each text, and keeps at most `threads` cores busy.
    pub fn encode(&self, texts: &[String], threads: usize) -> Result<Vec<[f32; WIDTH]>> {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .map_err(std::io::Error::other)?;
        let batches: Result<Vec<_>> = pool.install(|| {
            texts
                .par_chunks(TEXTS_AT_ONCE)
                .map(|batch| self.encode_batch(batch))
                .collect()
        });
        Ok(batches?.concat())
    }

    fn encode_batch(&self, texts: &[String]) -> Result<Vec<[f32; WIDTH]>> {
        let token_ids = self.tokenize(texts)?;
        let rows = self.bert.run(&token_ids)?;
        let mut rows = rows.chunks(WIDTH);
        let mut vectors = Vec::with_capacity(texts.len());
        for ids in &token_ids {
            vectors.push(mean_direction(rows.by_ref().take(ids.len())));
        }
        Ok(vectors)
    }

    fn tokenize(&self, texts: &[String]) -> Result<Vec<Vec<u32>>> {
        let mut truncation = TruncationParams::default();
        truncation.max_length = self.model.max_tokens;
        let mut options = EncodeOptions::default();
        options.padding = Override::Off;
        options.truncation = truncation.into();
        let encodings = self
            .tokenizer
            .encode(texts.to_vec(), &options)
            .wait()
            .map_err(damaged)?;
        Ok(encodings
            .iter()
            .map(|encoding| encoding.ids().to_vec())
            .collect())
    }
}

impl std::fmt::Debug for Encoder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.model.files.name)
    }
}

/// Returns the mean of the rows, scaled to a length of one.
fn mean_direction<'a>(rows: impl Iterator<Item = &'a [f32]>) -> [f32; WIDTH] {
    let mut sums = [0.0; WIDTH];
    for row in rows {
        for (sum, value) in sums.iter_mut().zip(row) {
            *sum += value;
        }
    }
    let length = sums.iter().map(|sum| sum * sum).sum::<f32>().sqrt();
    sums.map(|sum| sum / length)
}
