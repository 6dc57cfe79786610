//! Decodes a file's sound to one channel at Whisper's rate, a little at a time.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::process::Child;

pub(crate) use candle_transformers::models::whisper::SAMPLE_RATE;
use rubato::{FftFixedIn, Resampler};
use symphonia::core::audio::SampleBuffer;
use symphonia::core::codecs::{Decoder, DecoderOptions};
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatOptions, FormatReader};
use symphonia::core::io::{MediaSourceStream, MediaSourceStreamOptions};
use symphonia::core::meta::MetadataOptions;
use symphonia::core::probe::Hint;
use tomc_meaning::media::{Fault, Media};

use crate::{Result, damaged_file, ffmpeg};

/// Sound is resampled, and read from ffmpeg, this many samples at a time.
const BLOCK_SAMPLES: usize = 4096;
/// No recording has a rate outside these, and a header that claims one could ask for any memory.
const RATES: std::ops::RangeInclusive<u32> = 4000..=384_000;

/// A window that moves forward through a file's sound.
pub(crate) struct Sound {
    source: Source,
    samples: Vec<f32>,
    /// How many of the file's samples lie before `samples`.
    start: usize,
    has_ended: bool,
}

enum Source {
    Library(Box<Decoding>),
    Ffmpeg(Child),
}

impl Sound {
    pub(crate) fn open(media: &Media) -> Result<Self> {
        let source = match Decoding::open(media) {
            Some(decoding) => Source::Library(decoding.into()),
            None => {
                let mut command = ffmpeg::decoding(media, 0.0)?;
                command.args([
                    "-vn",
                    "-ac",
                    "1",
                    "-ar",
                    &SAMPLE_RATE.to_string(),
                    "-f",
                    "f32le",
                    "-",
                ]);
                Source::Ffmpeg(command.spawn().map_err(|_| Fault::NeedsFfmpeg)?)
            }
        };
        Ok(Self {
            source,
            samples: Vec::new(),
            start: 0,
            has_ended: false,
        })
    }

    /// Up to `length` samples from `start` on. What lies before is let go of, and cannot be had again.
    pub(crate) fn window(&mut self, start: usize, length: usize) -> Result<&[f32]> {
        loop {
            let passed = start.saturating_sub(self.start).min(self.samples.len());
            self.samples.drain(..passed);
            self.start += passed;
            if self.has_ended || self.samples.len() >= length {
                return Ok(&self.samples[..length.min(self.samples.len())]);
            }
            let block = match &mut self.source {
                Source::Library(decoding) => decoding.next_block()?,
                Source::Ffmpeg(child) => next_block_from(child)?,
            };
            self.has_ended = block.is_none();
            // A file of floating-point samples can hold anything.
            let samples = block.into_iter().flatten();
            self.samples
                .extend(samples.map(|sample| if sample.is_finite() { sample } else { 0.0 }));
        }
    }
}

impl Drop for Source {
    fn drop(&mut self) {
        if let Self::Ffmpeg(child) = self {
            _ = child.kill();
            _ = child.wait();
        }
    }
}

fn next_block_from(ffmpeg: &mut Child) -> Result<Option<Vec<f32>>> {
    let mut bytes = Vec::new();
    let output = ffmpeg.stdout.as_mut().ok_or(Fault::NeedsFfmpeg)?;
    output
        .take((BLOCK_SAMPLES * size_of::<f32>()) as u64)
        .read_to_end(&mut bytes)
        .map_err(damaged_file)?;
    if bytes.is_empty() {
        let has_succeeded = ffmpeg.wait().is_ok_and(|status| status.success());
        return if has_succeeded {
            Ok(None)
        } else {
            Err(Fault::DamagedFile)
        };
    }
    Ok(Some(
        bytes
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(f32::from_le_bytes)
            .collect(),
    ))
}

struct Decoding {
    reader: Box<dyn FormatReader>,
    decoder: Box<dyn Decoder>,
    track: u32,
    /// The rate is known once something has been decoded.
    rate: u32,
    /// Decoded samples that wait for the resampler.
    waiting: Vec<f32>,
    resampler: Option<FftFixedIn<f32>>,
}

impl Decoding {
    /// There is none for a file that the library cannot decode.
    fn open(media: &Media) -> Option<Self> {
        let stream = MediaSourceStream::new(
            Box::new(File::open(&media.path).ok()?),
            MediaSourceStreamOptions::default(),
        );
        let probed = symphonia::default::get_probe().format(
            &Hint::new(),
            stream,
            &FormatOptions::default(),
            &MetadataOptions::default(),
        );
        let reader = probed.ok()?.format;
        let (track, decoder) = reader.tracks().iter().find_map(|track| {
            let decoder = symphonia::default::get_codecs()
                .make(&track.codec_params, &DecoderOptions::default());
            Some((track.id, decoder.ok()?))
        })?;
        let mut decoding = Self {
            reader,
            decoder,
            track,
            rate: 0,
            waiting: Vec::new(),
            resampler: None,
        };
        decoding.fill().ok()?;
        if !RATES.contains(&decoding.rate) {
            return None;
        }
        decoding.resampler =
            FftFixedIn::new(decoding.rate as usize, SAMPLE_RATE, BLOCK_SAMPLES, 1, 1).ok();
        Some(decoding)
    }

    /// Decodes until a block is waiting, or the file has ended.
    fn fill(&mut self) -> Result<()> {
        while self.waiting.len() < BLOCK_SAMPLES {
            let packet = match self.reader.next_packet() {
                Ok(packet) if packet.track_id() == self.track => packet,
                Ok(_) => continue,
                Err(Error::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => break,
                Err(_) => return Err(Fault::DamagedFile),
            };
            // One bad packet is a click, and no reason to give up on the rest.
            let Ok(decoded) = self.decoder.decode(&packet) else {
                continue;
            };
            let (rate, channels) = (decoded.spec().rate, decoded.spec().channels.count().max(1));
            let mut buffer = SampleBuffer::<f32>::new(decoded.capacity() as u64, *decoded.spec());
            buffer.copy_interleaved_ref(decoded);
            let frames = buffer.samples().chunks(channels);
            self.waiting
                .extend(frames.map(|frame| frame.iter().sum::<f32>() / channels as f32));
            self.rate = rate;
        }
        Ok(())
    }

    fn next_block(&mut self) -> Result<Option<Vec<f32>>> {
        self.fill()?;
        if self.waiting.is_empty() {
            return Ok(None);
        }
        let block: Vec<f32> = self
            .waiting
            .drain(..BLOCK_SAMPLES.min(self.waiting.len()))
            .collect();
        let resampler = self.resampler.as_mut().ok_or(Fault::DamagedFile)?;
        Ok(resampler
            .process_partial(Some(&[block]), None)
            .map_err(damaged_file)?
            .pop())
    }
}
