//! Transcribes half a minute of sound with Whisper, and leaves out what Whisper has only made up.

mod choosing;
mod spectrum;

use std::collections::HashMap;
use std::path::Path;

use candle_core::{Device, IndexOp, Tensor};
use candle_transformers::models::whisper::{Config, model};
use tokenizers::Tokenizer;
use tomc_meaning::TOKENIZER;
use tomc_meaning::media::{CONFIG, FILTERS};

use crate::sound::SAMPLE_RATE;
use crate::weights::{json_in, weights_in};
use crate::{Result, damaged_model};
use choosing::{END, NO_SPEECH, START, TRANSCRIBE, is_stuck, language_of, next_token, time_of};

/// Nobody says more in half a minute.
const MAX_TOKENS: usize = 224;
/// Above this chance Whisper doubts that a window has speech, which it also does for a flat voice.
const MAX_NO_SPEECH_CHANCE: f32 = 0.6;
/// What it makes up is short or goes round in circles, so such a window counts if it has this much text.
const MIN_TOKENS_IN_DOUBT: usize = 20;
/// Whisper's makers distrust words whose chances have a mean logarithm below this.
const MIN_MEAN_LOG_CHANCE: f32 = -1.0;

pub(crate) struct Whisper {
    network: model::Whisper,
    tokenizer: Tokenizer,
    filters: Tensor,
}

/// Times are in seconds from the window's start.
#[derive(Debug, Default)]
pub(crate) struct Heard {
    pub(crate) sentences: Vec<(f64, String)>,
    /// Where the last whole sentence ends, if there is one.
    pub(crate) used: Option<f64>,
}

/// Whisper's tokens for one window.
#[derive(Default)]
struct Decoded {
    tokens: Vec<u32>,
    /// The logarithm of each token's chance.
    log_chances: Vec<f32>,
    is_stuck: bool,
}

impl Whisper {
    pub(crate) fn load(folder: &Path) -> Result<Self> {
        let config: Config =
            serde_json::from_value(json_in(folder, CONFIG)?).map_err(damaged_model)?;
        let filters: Vec<Vec<f32>> =
            serde_json::from_value(json_in(folder, FILTERS)?["mel_filters"].take())
                .map_err(damaged_model)?;
        Ok(Self {
            network: model::Whisper::load(&weights_in(folder, HashMap::new())?, config)
                .map_err(damaged_model)?,
            tokenizer: Tokenizer::from_file(folder.join(TOKENIZER)).map_err(damaged_model)?,
            filters: Tensor::new(filters, &Device::Cpu).map_err(damaged_model)?,
        })
    }

    pub(crate) fn transcribe(&mut self, samples: &[f32]) -> Result<Heard> {
        let decoded = self.decode(samples).map_err(damaged_model)?;
        let length = samples.len() as f64 / SAMPLE_RATE as f64;
        let tokens = &decoded.tokens;
        let marks: Vec<usize> = (0..tokens.len())
            .filter(|&index| tokens[index] > END)
            .collect();
        let mut heard = Heard::default();
        for sentence in marks.chunks(2) {
            let (opening, closing) = (sentence[0], sentence.get(1).copied());
            // The next window has the whole of a sentence that this one has cut off.
            if closing.is_none() && (heard.used.is_some() || decoded.is_stuck) {
                break;
            }
            heard.used = closing.and_then(|closing| time_of(tokens[closing]));
            let words = opening + 1..closing.unwrap_or(tokens.len());
            let mean_log_chance =
                decoded.log_chances[words.clone()].iter().sum::<f32>() / words.len() as f32;
            let text = self
                .tokenizer
                .decode(&tokens[words], true)
                .map_err(damaged_model)?;
            let text = text.replace('\u{fffd}', "").trim().to_owned();
            let at = time_of(tokens[opening]).unwrap_or_default();
            let is_repeated = heard
                .sentences
                .last()
                .is_some_and(|(_, last)| *last == text);
            if at < length
                && mean_log_chance >= MIN_MEAN_LOG_CHANCE
                && is_spoken(&text)
                && !is_repeated
            {
                heard.sentences.push((at, text));
            }
        }
        Ok(heard)
    }

    fn decode(&mut self, samples: &[f32]) -> candle_core::Result<Decoded> {
        let spectrum = spectrum::spectrum_of(samples, &self.filters)?;
        let sound = self.network.encoder.forward(&spectrum, true)?;
        let first_chances = self.chances_after(&[START], &sound)?;
        let mut decoded = Decoded::default();
        let language = language_of(&first_chances);
        while decoded.tokens.len() < MAX_TOKENS && !decoded.is_stuck {
            let so_far = [&[START, language, TRANSCRIBE][..], &decoded.tokens].concat();
            let chances = self.chances_after(&so_far, &sound)?;
            let token = next_token(&chances, &decoded.tokens);
            if token == END {
                break;
            }
            decoded.tokens.push(token);
            decoded.log_chances.push(chances[token as usize].ln());
            decoded.is_stuck = is_stuck(&decoded.tokens);
        }
        let words = decoded.tokens.iter().filter(|&&token| token < END).count();
        let is_doubtful = first_chances[NO_SPEECH as usize] > MAX_NO_SPEECH_CHANCE;
        if is_doubtful && (decoded.is_stuck || words < MIN_TOKENS_IN_DOUBT) {
            return Ok(Decoded::default());
        }
        Ok(decoded)
    }

    /// The chance of each token to come next. The first call for a window is the one with one token.
    fn chances_after(&mut self, tokens: &[u32], sound: &Tensor) -> candle_core::Result<Vec<f32>> {
        let decoder = &mut self.network.decoder;
        let input = Tensor::new(tokens, &Device::Cpu)?.unsqueeze(0)?;
        let states = decoder.forward(&input, sound, tokens.len() == 1)?;
        let scores = decoder.final_linear(&states.i((.., tokens.len() - 1..))?)?;
        candle_nn::ops::softmax_last_dim(&scores)?
            .flatten_all()?
            .to_vec1()
    }
}

/// Whisper describes other sounds as subtitles do, in brackets or between notes.
fn is_spoken(text: &str) -> bool {
    !text.starts_with(['[', '(', '（', '【', '*', '♪', '♫', '🎵', '🎶'])
        && text.contains(char::is_alphanumeric)
}
