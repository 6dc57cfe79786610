//! Turns sound into Whisper's input, the logarithm of its power in bands of pitch.
//!
//! candle has a function for this too, which takes about as long as the smallest model itself.

use std::f32::consts::PI;

use candle_core::{Device, Result, Tensor};
use candle_transformers::models::whisper::{HOP_LENGTH, N_FFT, N_FRAMES, N_SAMPLES};
use realfft::RealFftPlanner;

/// Whatever lies more than this many powers of ten below the loudest is cut off.
const RANGE: f64 = 8.0;

/// `filters` has a row for each band. Sound that is shorter than a window is followed by silence.
pub(super) fn spectrum_of(samples: &[f32], filters: &Tensor) -> Result<Tensor> {
    let mut padded = vec![0.0; N_FFT + N_SAMPLES];
    padded[N_FFT / 2..][..samples.len()].copy_from_slice(samples);
    let taper: Vec<f32> = (0..N_FFT)
        .map(|index| (PI * index as f32 / N_FFT as f32).sin().powi(2))
        .collect();
    let fft = RealFftPlanner::<f32>::new().plan_fft_forward(N_FFT);
    let mut waves = fft.make_output_vec();
    let mut powers = Vec::new();
    for frame in padded.windows(N_FFT).step_by(HOP_LENGTH).take(N_FRAMES) {
        let mut tapered: Vec<f32> = frame
            .iter()
            .zip(&taper)
            .map(|(sample, share)| sample * share)
            .collect();
        fft.process(&mut tapered, &mut waves)
            .map_err(candle_core::Error::wrap)?;
        powers.extend(waves.iter().map(|wave| wave.norm_sqr()));
    }
    let powers = Tensor::from_vec(powers, (N_FRAMES, waves.len()), &Device::Cpu)?;
    let levels = (filters.matmul(&powers.t()?)?.maximum(1e-10)?.log()? / std::f64::consts::LN_10)?;
    let loudest = f64::from(levels.max_all()?.to_scalar::<f32>()?);
    // The model was trained on this scale.
    levels
        .maximum(loudest - RANGE)?
        .affine(0.25, 1.0)?
        .unsqueeze(0)
}
