//! What `tomc` and the program `tomc-media` agree on. That program reads a [`Request`] from each line
//! of its input, and answers each with one line of [`Answer`].
//!
//! A request is one short step, so that the asker can stop, rest and keep its place between any two.

mod models;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub use models::{CONFIG, FILTERS, SIGLIP, WHISPER_BASE, WHISPER_SMALL, WHISPER_TINY};

pub const PROGRAM: &str = "tomc-media";

/// Times are in seconds, and `model` is the folder of a model's files.
#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    /// Transcribes up to half a minute.
    Listen {
        model: PathBuf,
        media: Media,
        from: f64,
    },
    /// Gives the vector of a picture, or of a video's frame.
    Look {
        model: PathBuf,
        media: Media,
        from: f64,
    },
    /// Gives two vectors: that of these words, and that of a description which says nothing.
    Imagine { model: PathBuf, words: String },
    /// Gives a small JPEG of a picture, or of a video's frame.
    Shrink { media: Media, at: f64 },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Media {
    pub path: PathBuf,
    pub kind: Kind,
    /// This decodes video, and the sound that `tomc-media` itself cannot.
    pub ffmpeg: Option<PathBuf>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    Sound,
    Video,
    Picture,
}

const ENDINGS: [(Kind, &[&str]); 3] = [
    (
        Kind::Sound,
        &[
            "mp3", "m4a", "wav", "flac", "ogg", "oga", "opus", "aac", "aif", "aiff", "caf", "wma",
            "amr",
        ],
    ),
    (
        Kind::Video,
        &[
            "mp4", "m4v", "mov", "mkv", "webm", "avi", "wmv", "flv", "mpg", "mpeg", "3gp", "ogv",
        ],
    ),
    (
        Kind::Picture,
        &["png", "jpg", "jpeg", "gif", "tif", "tiff", "bmp", "webp"],
    ),
];

impl Kind {
    /// The kind that the ending of a file's name stands for.
    pub fn of(path: impl AsRef<std::path::Path>) -> Option<Self> {
        let ending = path.as_ref().extension()?;
        let has_ending = |(_, endings): &&(Self, &[&str])| {
            endings.iter().any(|own| ending.eq_ignore_ascii_case(own))
        };
        ENDINGS.iter().find(has_ending).map(|&(kind, _)| kind)
    }
}

pub type Answer = Result<Step, Fault>;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Step {
    pub pieces: Vec<Piece>,
    /// Where the next step starts, unless the file has ended.
    pub next: Option<f64>,
}

/// Something that was said or shown.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Piece {
    pub at: f64,
    pub text: String,
    /// A vector as signed bytes, or a JPEG.
    pub bytes: Vec<u8>,
}

/// No fault quotes the file, as a library's own message might.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fault {
    DamagedFile,
    NeedsFfmpeg,
    DamagedModel,
}

/// The cosine of two vectors that are given as signed bytes.
pub fn cosine(one: &[u8], other: &[u8]) -> f32 {
    let product = |one: &[u8], other: &[u8]| {
        let pairs = one.iter().zip(other);
        pairs
            .map(|(a, b)| i32::from(a.cast_signed()) * i32::from(b.cast_signed()))
            .sum::<i32>() as f32
    };
    product(one, other) / (product(one, one) * product(other, other)).sqrt().max(1.0)
}
