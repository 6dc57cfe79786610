//! Opens pictures, and picks the frames of a video at which it shows something new.

use image::codecs::jpeg::JpegEncoder;
use image::imageops::{FilterType, overlay};
use image::{DynamicImage, ImageDecoder, ImageReader, RgbImage, Rgba, RgbaImage};
use tomc_meaning::media::{Answer, Fault, Kind, Media, Piece, Step, cosine};

use crate::ffmpeg::frame_at;
use crate::siglip::{Eyes, SIDE};
use crate::{Result, damaged_file};

/// A video is looked at this often, in seconds.
const FRAME_INTERVAL: f64 = 5.0;
/// A frame whose colours differ from the last one's by less than this, on average and out of 255, is
/// not even shown to the model.
const MIN_MEAN_CHANGE: usize = 2;
/// Above this cosine, a frame shows the same as the last one that was kept.
const SAME_SCENE: f32 = 0.93;
const THUMBNAIL_SIDE: u32 = 320;

/// Holds a video's last keyframe between one step and the next.
#[derive(Default)]
pub(crate) struct Viewer(Option<Keyframe>);

struct Keyframe {
    media: Media,
    square: RgbImage,
    vector: Vec<u8>,
}

impl Viewer {
    pub(crate) fn look(&mut self, eyes: &Eyes, media: &Media, at: f64) -> Answer {
        let Some(picture) = picture_at(media, at)? else {
            return Ok(Step::default());
        };
        let square = on_white(&picture.resize_exact(SIDE, SIDE, FilterType::Triangle));
        let mut step = Step {
            pieces: Vec::new(),
            next: (media.kind == Kind::Video).then_some(at + FRAME_INTERVAL),
        };
        let last = self
            .0
            .as_ref()
            .filter(|last| last.media == *media && at > 0.0);
        if last.is_some_and(|last| looks_alike(&last.square, &square)) {
            return Ok(step);
        }
        let vector = eyes.vector_of(&square)?;
        if last.is_none_or(|last| cosine(&last.vector, &vector) < SAME_SCENE) {
            step.pieces.push(Piece {
                at,
                text: String::new(),
                bytes: vector.clone(),
            });
            self.0 = Some(Keyframe {
                media: media.clone(),
                square,
                vector,
            });
        }
        Ok(step)
    }
}

fn looks_alike(one: &RgbImage, other: &RgbImage) -> bool {
    let changes = one
        .iter()
        .zip(other.iter())
        .map(|(a, b)| usize::from(a.abs_diff(*b)));
    changes.sum::<usize>() < MIN_MEAN_CHANGE * one.len()
}

pub(crate) fn thumbnail(media: &Media, at: f64) -> Result<Vec<u8>> {
    let picture = picture_at(media, at)?.ok_or(Fault::DamagedFile)?;
    let mut jpeg = Vec::new();
    let small = on_white(&picture.thumbnail(THUMBNAIL_SIDE, THUMBNAIL_SIDE));
    small
        .write_with_encoder(JpegEncoder::new(&mut jpeg))
        .map_err(damaged_file)?;
    Ok(jpeg)
}

/// A photo is turned the way that its camera was held.
fn picture_at(media: &Media, at: f64) -> Result<Option<DynamicImage>> {
    if media.kind == Kind::Video {
        return frame_at(media, at);
    }
    let read = || -> image::ImageResult<DynamicImage> {
        let mut decoder = ImageReader::open(&media.path)?
            .with_guessed_format()?
            .into_decoder()?;
        image::Limits::default().reserve(decoder.total_bytes())?;
        let orientation = decoder.orientation()?;
        let mut picture = DynamicImage::from_decoder(decoder)?;
        picture.apply_orientation(orientation);
        Ok(picture)
    };
    read().map(Some).map_err(damaged_file)
}

/// What is transparent would otherwise be black, like the lines of most drawings.
fn on_white(picture: &DynamicImage) -> RgbImage {
    let mut sheet = RgbaImage::from_pixel(picture.width(), picture.height(), Rgba([u8::MAX; 4]));
    overlay(&mut sheet, &picture.to_rgba8(), 0, 0);
    DynamicImage::from(sheet).into_rgb8()
}
