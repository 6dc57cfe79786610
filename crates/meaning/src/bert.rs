//! BERT's layers on RTen's kernels. The texts of a batch lie end to end, with no padding.

use rten_gemm::{BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_tensor::NdTensorView;
use rten_vecmath::{Gelu, Normalize, NormalizeOptions, Softmax, Sum, SumSquareSub};

use crate::weights::Weights;
use crate::{Result, WIDTH, damaged};

const HEAD_WIDTH: usize = 32;
const EPSILON: f32 = 1e-12;

type Gemm = GemmExecutor<f32>;

fn matrix(
    data: &[f32],
    shape: [usize; 2],
    strides: [usize; 2],
) -> Result<NdTensorView<'_, f32, 2>> {
    NdTensorView::from_slice_with_strides(shape, data, strides).map_err(damaged)
}

struct Linear {
    weight: PackedBMatrix<f32>,
    bias: Vec<f32>,
    inputs: usize,
}

impl Linear {
    fn load(weights: &Weights, name: &str) -> Result<Self> {
        let (weight, bias) = (
            weights.tensor(&format!("{name}.weight"))?,
            weights.tensor(&format!("{name}.bias"))?,
        );
        let inputs = weight.len() / bias.len();
        Ok(Self {
            weight: Gemm::new().prepack_b(matrix(&weight, [inputs, bias.len()], [1, inputs])?),
            bias,
            inputs,
        })
    }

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
        self.add_to(&mut output, input).map(|()| output)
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

    fn attend(&self, tokens: &[f32], texts: &[Vec<u32>]) -> Result<Vec<f32>> {
        let (queries, keys, values) = (
            self.query.apply(tokens)?,
            self.key.apply(tokens)?,
            self.value.apply(tokens)?,
        );
        let (gemm, mut output, mut start) = (Gemm::new(), vec![0.0; tokens.len()], 0);
        let multiply = |product: &mut [f32],
                        a: NdTensorView<'_, f32, 2>,
                        b: NdTensorView<'_, f32, 2>,
                        alpha: f32| {
            let options = GemmOptions {
                alpha,
                ..GemmOptions::default()
            };
            gemm.gemm(
                product,
                GemmInputA::Unpacked(a),
                GemmInputB::Unpacked(b),
                options,
            )
            .map_err(damaged)
        };
        for length in texts.iter().map(Vec::len) {
            let (mut scores, mut mixed) =
                (vec![0.0; length * length], vec![0.0; length * HEAD_WIDTH]);
            for head in (start..start + WIDTH).step_by(HEAD_WIDTH) {
                let of = |all| matrix(all, [length, HEAD_WIDTH], [WIDTH, 1]);
                let scale = (HEAD_WIDTH as f32).sqrt().recip();
                multiply(
                    &mut scores,
                    of(&queries[head..])?,
                    of(&keys[head..])?.transposed(),
                    scale,
                )?;
                scores
                    .chunks_mut(length)
                    .for_each(|row| _ = Softmax::new_mut(row).dispatch());
                multiply(
                    &mut mixed,
                    matrix(&scores, [length, length], [length, 1])?,
                    of(&values[head..])?,
                    1.0,
                )?;
                for (token, part) in output[head..]
                    .chunks_mut(WIDTH)
                    .zip(mixed.chunks(HEAD_WIDTH))
                {
                    token[..HEAD_WIDTH].copy_from_slice(part);
                }
            }
            start += length * WIDTH;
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

    /// A row for each token of each text.
    pub(crate) fn run(&self, texts: &[Vec<u32>]) -> Result<Vec<f32>> {
        let mut tokens = Vec::new();
        for (&id, position) in texts
            .iter()
            .flat_map(|ids| ids.iter().zip(self.positions.chunks(WIDTH)))
        {
            let word = self
                .weights
                .row("embeddings.word_embeddings.weight", id as usize)?;
            tokens.extend((0..WIDTH).map(|at| word[at] + position[at] + self.token_type[at]));
        }
        self.norm.apply(&mut tokens);
        self.layers
            .iter()
            .try_for_each(|layer| layer.apply(&mut tokens, texts))?;
        Ok(tokens)
    }
}
