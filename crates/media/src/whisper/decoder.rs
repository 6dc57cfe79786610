//! The half of Whisper that writes, which takes one token at a time.
//!
//! candle's own decoder computes every earlier token again for each new one. This one keeps their
//! keys and values.

use candle_core::{IndexOp, Module, Result, Tensor};
use candle_nn::ops::softmax_last_dim;
use candle_nn::{LayerNorm, Linear, VarBuilder, layer_norm, linear, linear_no_bias};
use candle_transformers::models::whisper::Config;

/// The model was trained with these.
const NORM_EPSILON: f64 = 1e-5;
const FEED_FORWARD_WIDENING: usize = 4;

pub(super) struct Decoder {
    token_vectors: Tensor,
    position_vectors: Tensor,
    layers: Vec<Layer>,
    last_norm: LayerNorm,
}

/// What the decoder has worked out so far for one window of sound.
pub(super) struct Progress {
    position: usize,
    layers: Vec<LayerProgress>,
}

struct LayerProgress {
    sound: Attended,
    tokens: Option<Attended>,
}

impl Decoder {
    pub(super) fn load(weights: &VarBuilder, config: &Config) -> Result<Self> {
        let weights = weights.pp("model.decoder");
        let width = config.d_model;
        let layer_at = |index| Layer::load(&weights.pp("layers").pp(index), config);
        Ok(Self {
            token_vectors: weights.get((config.vocab_size, width), "embed_tokens.weight")?,
            position_vectors: weights.get(
                (config.max_target_positions, width),
                "embed_positions.weight",
            )?,
            layers: (0..config.decoder_layers)
                .map(layer_at)
                .collect::<Result<_>>()?,
            last_norm: layer_norm(width, NORM_EPSILON, weights.pp("layer_norm"))?,
        })
    }

    /// `sound` is the encoder's result, with a row for each moment.
    pub(super) fn begin(&self, sound: &Tensor) -> Result<Progress> {
        let begin_layer = |layer: &Layer| {
            Ok(LayerProgress {
                sound: layer.to_sound.attended(sound)?,
                tokens: None,
            })
        };
        Ok(Progress {
            position: 0,
            layers: self.layers.iter().map(begin_layer).collect::<Result<_>>()?,
        })
    }

    /// Takes in one more token, and gives the chance of each token to come next.
    pub(super) fn chances_after(&self, token: u32, progress: &mut Progress) -> Result<Vec<f32>> {
        let token = self.token_vectors.i(token as usize)?;
        let mut state = (token + self.position_vectors.i(progress.position)?)?.unsqueeze(0)?;
        progress.position += 1;
        for (layer, progress) in self.layers.iter().zip(&mut progress.layers) {
            state = layer.advance(state, progress)?;
        }
        let state = self.last_norm.forward(&state)?;
        let scores = state.matmul(&self.token_vectors.t()?)?;
        softmax_last_dim(&scores)?.flatten_all()?.to_vec1()
    }
}

struct Layer {
    to_tokens: Attention,
    to_sound: Attention,
    norm: LayerNorm,
    widen: Linear,
    narrow: Linear,
}

impl Layer {
    fn load(weights: &VarBuilder, config: &Config) -> Result<Self> {
        let (width, wide) = (config.d_model, config.d_model * FEED_FORWARD_WIDENING);
        Ok(Self {
            to_tokens: Attention::load(weights, "self_attn", config)?,
            to_sound: Attention::load(weights, "encoder_attn", config)?,
            norm: layer_norm(width, NORM_EPSILON, weights.pp("final_layer_norm"))?,
            widen: linear(width, wide, weights.pp("fc1"))?,
            narrow: linear(wide, width, weights.pp("fc2"))?,
        })
    }

    fn advance(&self, state: Tensor, progress: &mut LayerProgress) -> Result<Tensor> {
        let normed = self.to_tokens.norm.forward(&state)?;
        let newest = self.to_tokens.attended(&normed)?;
        let tokens = match progress.tokens.take() {
            Some(earlier) => earlier.followed_by(&newest)?,
            None => newest,
        };
        let state = (state + self.to_tokens.attend(&normed, &tokens)?)?;
        progress.tokens = Some(tokens);

        let normed = self.to_sound.norm.forward(&state)?;
        let state = (state + self.to_sound.attend(&normed, &progress.sound)?)?;

        let widened = self.widen.forward(&self.norm.forward(&state)?)?;
        state + self.narrow.forward(&widened.gelu_erf()?)?
    }
}

/// The keys and the values of some rows. Both are laid out by head, and then by row.
struct Attended {
    keys: Tensor,
    values: Tensor,
}

impl Attended {
    fn followed_by(&self, later: &Self) -> Result<Self> {
        Ok(Self {
            keys: Tensor::cat(&[&self.keys, &later.keys], 1)?,
            values: Tensor::cat(&[&self.values, &later.values], 1)?,
        })
    }
}

struct Attention {
    norm: LayerNorm,
    query: Linear,
    key: Linear,
    value: Linear,
    output: Linear,
    heads: usize,
}

impl Attention {
    fn load(layer: &VarBuilder, name: &str, config: &Config) -> Result<Self> {
        let (width, weights) = (config.d_model, layer.pp(name));
        Ok(Self {
            norm: layer_norm(width, NORM_EPSILON, layer.pp(format!("{name}_layer_norm")))?,
            query: linear(width, width, weights.pp("q_proj"))?,
            key: linear_no_bias(width, width, weights.pp("k_proj"))?,
            value: linear(width, width, weights.pp("v_proj"))?,
            output: linear(width, width, weights.pp("out_proj"))?,
            heads: config.decoder_attention_heads,
        })
    }

    fn attended(&self, rows: &Tensor) -> Result<Attended> {
        Ok(Attended {
            keys: self.by_head(&self.key.forward(rows)?)?,
            values: self.by_head(&self.value.forward(rows)?)?,
        })
    }

    /// `state` is one row. No mask is needed, since nothing that is attended to comes after it.
    fn attend(&self, state: &Tensor, attended: &Attended) -> Result<Tensor> {
        let query = self.by_head(&self.query.forward(state)?)?;
        let head_width = query.dim(2)? as f64;
        let scores = (query / head_width.sqrt())?.matmul(&attended.keys.t()?)?;
        let mixed = softmax_last_dim(&scores)?.matmul(&attended.values)?;
        self.output.forward(&mixed.reshape((1, ()))?)
    }

    fn by_head(&self, rows: &Tensor) -> Result<Tensor> {
        rows.reshape((rows.dim(0)?, self.heads, ()))?
            .transpose(0, 1)?
            .contiguous()
    }
}
