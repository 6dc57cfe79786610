//! BERT's layers on RTen's kernels. The texts of a batch lie end to end, with no padding.

use rten_gemm::{BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_tensor::NdTensorView;
use rten_vecmath::{Gelu, Normalize, NormalizeOptions, Softmax, Sum, SumSquareSub};

use crate::error::{Result, damaged};
use crate::models::WIDTH;
use crate::weights::Weights;

/// Both models split a vector into twelve attention heads of this width.
const HEAD_WIDTH: usize = 32;
/// The models were trained with this added to a variance, so that it is never zero.
const EPSILON: f32 = 1e-12;

type Gemm = GemmExecutor<f32>;

fn matrix(
    data: &[f32],
    shape: [usize; 2],
    strides: [usize; 2],
) -> Result<NdTensorView<'_, f32, 2>> {
    NdTensorView::from_slice_with_strides(shape, data, strides).map_err(damaged)
}

/// Writes `left` times `right` times `scale` to `product`.
fn multiply(
    gemm: &Gemm,
    product: &mut [f32],
    left: NdTensorView<'_, f32, 2>,
    right: NdTensorView<'_, f32, 2>,
    scale: f32,
) -> Result<()> {
    let options = GemmOptions {
        alpha: scale,
        ..GemmOptions::default()
    };
    gemm.gemm(
        product,
        GemmInputA::Unpacked(left),
        GemmInputB::Unpacked(right),
        options,
    )
    .map_err(damaged)
}

/// A fully connected layer.
struct Linear {
    weight: PackedBMatrix<f32>,
    bias: Vec<f32>,
    inputs: usize,
}

impl Linear {
    fn load(weights: &Weights, name: &str) -> Result<Self> {
        let weight = weights.tensor(&format!("{name}.weight"))?;
        let bias = weights.tensor(&format!("{name}.bias"))?;
        let inputs = weight.len() / bias.len();
        Ok(Self {
            weight: Gemm::new().prepack_b(matrix(&weight, [inputs, bias.len()], [1, inputs])?),
            bias,
            inputs,
        })
    }

    /// Adds the layer's result to what `output` holds, which is BERT's residual connection.
    fn add_to(&self, output: &mut [f32], input: &[f32]) -> Result<()> {
        let input = GemmInputA::Unpacked(matrix(
            input,
            [input.len() / self.inputs, self.inputs],
            [self.inputs, 1],
        )?);
        let options = GemmOptions {
            beta: 1.0,
            bias: Some(BiasVector::Row(&self.bias)),
            ..GemmOptions::default()
        };
        Gemm::new()
            .gemm(output, input, GemmInputB::Packed(&self.weight), options)
            .map_err(damaged)
    }

    fn apply(&self, input: &[f32]) -> Result<Vec<f32>> {
        let mut output = vec![0.0; input.len() / self.inputs * self.bias.len()];
        self.add_to(&mut output, input)?;
        Ok(output)
    }
}

struct LayerNorm {
    weight: Vec<f32>,
    bias: Vec<f32>,
}

impl LayerNorm {
    fn load(weights: &Weights, name: &str) -> Result<Self> {
        let read = |part: &str| weights.tensor(&format!("{name}.LayerNorm.{part}"));
        Ok(Self {
            weight: read("weight")?,
            bias: read("bias")?,
        })
    }

    fn apply(&self, tokens: &mut [f32]) {
        for token in tokens.chunks_mut(WIDTH) {
            let mean = Sum::new(token).dispatch() / WIDTH as f32;
            let variance = SumSquareSub::new(token, mean).dispatch() / WIDTH as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + EPSILON).sqrt().recip(),
                element_scale: Some(&self.weight),
                element_bias: Some(&self.bias),
                ..NormalizeOptions::default()
            };
            Normalize::new_mut(token, options).dispatch();
        }
    }
}

/// One transformer layer: attention, and then a feed-forward network.
struct Layer {
    query: Linear,
    key: Linear,
    value: Linear,
    attended: Linear,
    attended_norm: LayerNorm,
    widen: Linear,
    narrow: Linear,
    norm: LayerNorm,
}

impl Layer {
    fn load(weights: &Weights, number: usize) -> Result<Self> {
        let linear = |name: &str| Linear::load(weights, &format!("encoder.layer.{number}.{name}"));
        let norm = |name: &str| LayerNorm::load(weights, &format!("encoder.layer.{number}.{name}"));
        Ok(Self {
            query: linear("attention.self.query")?,
            key: linear("attention.self.key")?,
            value: linear("attention.self.value")?,
            attended: linear("attention.output.dense")?,
            attended_norm: norm("attention.output")?,
            widen: linear("intermediate.dense")?,
            narrow: linear("output.dense")?,
            norm: norm("output")?,
        })
    }

    fn apply(&self, tokens: &mut [f32], texts: &[Vec<u32>]) -> Result<()> {
        self.attended.add_to(tokens, &self.attend(tokens, texts)?)?;
        self.attended_norm.apply(tokens);
        let mut wide = self.widen.apply(tokens)?;
        Gelu {}.map_mut(&mut wide);
        self.narrow.add_to(tokens, &wide)?;
        self.norm.apply(tokens);
        Ok(())
    }

    /// Lets each token attend to the tokens of its own text, one head at a time.
    fn attend(&self, tokens: &[f32], texts: &[Vec<u32>]) -> Result<Vec<f32>> {
        let queries = self.query.apply(tokens)?;
        let keys = self.key.apply(tokens)?;
        let values = self.value.apply(tokens)?;
        let gemm = Gemm::new();
        let scale = (HEAD_WIDTH as f32).sqrt().recip();
        let mut output = vec![0.0; tokens.len()];
        let mut text_start = 0;
        for length in texts.iter().map(Vec::len) {
            let mut scores = vec![0.0; length * length];
            let mut mixed = vec![0.0; length * HEAD_WIDTH];
            let head_of = |all| matrix(all, [length, HEAD_WIDTH], [WIDTH, 1]);
            for head in (text_start..text_start + WIDTH).step_by(HEAD_WIDTH) {
                let head_keys = head_of(&keys[head..])?.transposed();
                multiply(
                    &gemm,
                    &mut scores,
                    head_of(&queries[head..])?,
                    head_keys,
                    scale,
                )?;
                for row in scores.chunks_mut(length) {
                    Softmax::new_mut(row).dispatch();
                }
                let attention = matrix(&scores, [length, length], [length, 1])?;
                multiply(&gemm, &mut mixed, attention, head_of(&values[head..])?, 1.0)?;
                let output_rows = output[head..].chunks_mut(WIDTH);
                for (token, part) in output_rows.zip(mixed.chunks(HEAD_WIDTH)) {
                    token[..HEAD_WIDTH].copy_from_slice(part);
                }
            }
            text_start += length * WIDTH;
        }
        Ok(output)
    }
}

pub(crate) struct Bert {
    weights: Weights,
    positions: Vec<f32>,
    token_type: Vec<f32>,
    norm: LayerNorm,
    layers: Vec<Layer>,
}

impl Bert {
    pub(crate) fn load(weights: Weights, layers: usize) -> Result<Self> {
        Ok(Self {
            positions: weights.tensor("embeddings.position_embeddings.weight")?,
            token_type: weights.row("embeddings.token_type_embeddings.weight", 0)?,
            norm: LayerNorm::load(&weights, "embeddings")?,
            layers: (0..layers)
                .map(|number| Layer::load(&weights, number))
                .collect::<Result<_>>()?,
            weights,
        })
    }

    /// Returns a row of `WIDTH` numbers for each token of each text.
    pub(crate) fn run(&self, texts: &[Vec<u32>]) -> Result<Vec<f32>> {
        let mut tokens = Vec::new();
        for ids in texts {
            for (&id, position) in ids.iter().zip(self.positions.chunks(WIDTH)) {
                let word = self
                    .weights
                    .row("embeddings.word_embeddings.weight", id as usize)?;
                tokens.extend((0..WIDTH).map(|at| word[at] + position[at] + self.token_type[at]));
            }
        }
        self.norm.apply(&mut tokens);
        for layer in &self.layers {
            layer.apply(&mut tokens, texts)?;
        }
        Ok(tokens)
    }
}
