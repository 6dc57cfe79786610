//! Moves through a recording half a minute at a time, and passes over what is silent.

use candle_transformers::models::whisper::N_SAMPLES;
use tomc_meaning::media::{Answer, Fault, Kind, Media, Piece, Step};

use crate::ffmpeg::frame_at;
use crate::sound::{SAMPLE_RATE, Sound};
use crate::whisper::{Heard, Whisper};

/// Loudness is measured over a tenth of a second.
const FRAME_SAMPLES: usize = SAMPLE_RATE / 10;
/// This is 60 decibels below full scale.
const SILENCE: f32 = 0.001;
/// A window starts this long before its first sound.
const LEAD_SAMPLES: usize = 2 * FRAME_SAMPLES;
const LONG_PAUSE_FRAMES: usize = 50;
/// A click is not worth transcribing.
const MIN_SOUNDING_FRAMES: usize = 3;

/// Holds the open file between one step and the next.
#[derive(Default)]
pub(crate) struct Listener(Option<Open>);

struct Open {
    media: Media,
    sound: Sound,
    next: f64,
}

impl Listener {
    pub(crate) fn listen(&mut self, whisper: &mut Whisper, media: &Media, from: f64) -> Answer {
        let goes_on = |open: &Open| open.media == *media && sample_at(open.next) == sample_at(from);
        let mut sound = match self.0.take().filter(goes_on) {
            Some(open) => open.sound,
            None => Sound::open(media)?,
        };
        match step(whisper, &mut sound, sample_at(from)) {
            Ok(step) => {
                let media = media.clone();
                self.0 = step.next.map(|next| Open { media, sound, next });
                Ok(step)
            }
            // A screen recording often has no sound at all.
            Err(Fault::DamagedFile)
                if media.kind == Kind::Video && from == 0.0 && frame_at(media, 0.0)?.is_some() =>
            {
                Ok(Step::default())
            }
            Err(fault) => Err(fault),
        }
    }
}

fn sample_at(seconds: f64) -> usize {
    (seconds * SAMPLE_RATE as f64).round() as usize
}

fn seconds_at(sample: usize) -> f64 {
    sample as f64 / SAMPLE_RATE as f64
}

fn step(whisper: &mut Whisper, sound: &mut Sound, from: usize) -> Answer {
    let ahead = sound.window(from, N_SAMPLES)?;
    let Some(first_frame) = sounding_frames(ahead).next() else {
        let next = (ahead.len() == N_SAMPLES).then(|| seconds_at(from + N_SAMPLES - LEAD_SAMPLES));
        return Ok(Step {
            pieces: Vec::new(),
            next,
        });
    };
    let start = from + (first_frame * FRAME_SAMPLES).saturating_sub(LEAD_SAMPLES);
    let samples = before_long_pause(sound.window(start, N_SAMPLES)?);
    let heard = if sounding_frames(samples).count() < MIN_SOUNDING_FRAMES {
        Heard::default()
    } else {
        whisper.transcribe(samples)?
    };
    // A sentence that the window has cut off is heard again whole. A step always gets on by a second.
    let leaves_something =
        |&used: &usize| samples.len() == N_SAMPLES || used + SAMPLE_RATE < samples.len();
    let used = heard
        .used
        .map(sample_at)
        .filter(leaves_something)
        .unwrap_or(samples.len())
        .max(SAMPLE_RATE);
    let piece_of = |(at, text)| Piece {
        at: seconds_at(start) + at,
        text,
        bytes: Vec::new(),
    };
    Ok(Step {
        pieces: heard.sentences.into_iter().map(piece_of).collect(),
        next: Some(seconds_at(start + used)),
    })
}

/// Whisper loses track of the time in a long silence.
fn before_long_pause(samples: &[f32]) -> &[f32] {
    let frames: Vec<usize> = sounding_frames(samples)
        .chain([samples.len() / FRAME_SAMPLES])
        .collect();
    match frames
        .windows(2)
        .find(|pair| pair[1].saturating_sub(pair[0]) > LONG_PAUSE_FRAMES)
    {
        Some(pair) => &samples[..pair[0] * FRAME_SAMPLES + FRAME_SAMPLES + LEAD_SAMPLES],
        None => samples,
    }
}

fn sounding_frames(samples: &[f32]) -> impl Iterator<Item = usize> {
    let has_sound = |frame: &[f32]| {
        frame.iter().map(|sample| sample * sample).sum::<f32>()
            > SILENCE * SILENCE * frame.len() as f32
    };
    let frames = samples.chunks(FRAME_SAMPLES).enumerate();
    frames
        .filter(move |(_, frame)| has_sound(frame))
        .map(|(index, _)| index)
}
