//! Turns texts into vectors of length one: the mean of their tokens, as sentence-transformers takes it.

use std::path::Path;

use rayon::prelude::*;
use tokenizers::{EncodeOptions, Override, Tokenizer, TruncationParams};

use crate::bert::Bert;
use crate::models::{TOKENIZER, WEIGHTS};
use crate::weights::Weights;
use crate::{Model, Result, WIDTH, damaged};

const TEXTS_AT_ONCE: usize = 8;

pub struct Encoder {
    pub model: &'static Model,
    tokenizer: Tokenizer,
    bert: Bert,
}

impl Encoder {
    pub fn load(model: &'static Model, folder: &Path) -> Result<Self> {
        let tokenizer = tokenizers::from_file(folder.join(TOKENIZER)).map_err(damaged)?;
        Ok(Self {
            model,
            tokenizer,
            bert: Bert::load(Weights::open(&folder.join(WEIGHTS))?, model.layers)?,
        })
    }

    /// Keeps at most `threads` cores busy.
    pub fn encode(&self, texts: &[String], threads: usize) -> Result<Vec<[f32; WIDTH]>> {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .map_err(std::io::Error::other)?;
        let batches: Result<Vec<_>> = pool.install(|| {
            texts
                .par_chunks(TEXTS_AT_ONCE)
                .map(|batch| self.batch(batch))
                .collect()
        });
        Ok(batches?.concat())
    }

    fn batch(&self, texts: &[String]) -> Result<Vec<[f32; WIDTH]>> {
        let (mut options, mut truncation) = (EncodeOptions::default(), TruncationParams::default());
        truncation.max_length = self.model.max_tokens;
        (options.padding, options.truncation) = (Override::Off, truncation.into());
        let encodings = self
            .tokenizer
            .encode(texts.to_vec(), &options)
            .wait()
            .map_err(damaged)?;
        let texts: Vec<Vec<u32>> = encodings
            .iter()
            .map(|encoding| encoding.ids().to_vec())
            .collect();
        let tokens = self.bert.run(&texts)?;
        let mut tokens = tokens.chunks(WIDTH);
        let pooled = |ids: &Vec<u32>| {
            let mut sum = [0.0; WIDTH];
            for token in tokens.by_ref().take(ids.len()) {
                sum.iter_mut()
                    .zip(token)
                    .for_each(|(sum, value)| *sum += value);
            }
            let length = sum.iter().map(|value| value * value).sum::<f32>().sqrt();
            sum.map(|value| value / length)
        };
        Ok(texts.iter().map(pooled).collect())
    }
}

impl std::fmt::Debug for Encoder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.model.name)
    }
}
