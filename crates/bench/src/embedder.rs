//! Runs the English embedding model in this process, so that a cross-validated ranking can use it.

use std::collections::HashMap;
use std::path::Path;

use tomc_engine::{Analysis, Meaning};
use tomc_meaning::{ENGLISH, Encoder, WIDTH};

use crate::Result;

/// The model, with the vector of each text that it has read.
pub(crate) struct Embedder {
    encoder: Encoder,
    vectors: HashMap<String, [f32; WIDTH]>,
}

impl Embedder {
    pub(crate) fn load(folder: &Path) -> Result<Self> {
        Ok(Self {
            encoder: Encoder::load(&ENGLISH, folder)?,
            vectors: HashMap::new(),
        })
    }

    pub(crate) fn meaning_of(&mut self, analysis: &Analysis, task: &str) -> Result<Meaning> {
        Meaning::of_shortlist(analysis, task, |texts| {
            self.read(texts.iter().copied().chain([task]))?;
            let closeness = |&text: &&str| {
                let pairs = self.vectors[text].iter().zip(&self.vectors[task]);
                ENGLISH.closeness(pairs.map(|(a, b)| a * b).sum())
            };
            Ok(texts.iter().map(closeness).collect())
        })
    }

    fn read<'a>(&mut self, texts: impl Iterator<Item = &'a str>) -> Result<()> {
        let new_texts = texts.filter(|&text| !self.vectors.contains_key(text));
        let new_texts: Vec<String> = new_texts.map(str::to_owned).collect();
        let threads = std::thread::available_parallelism()?.get();
        let vectors = self.encoder.encode(&new_texts, threads)?;
        self.vectors.extend(new_texts.into_iter().zip(vectors));
        Ok(())
    }
}
