//! Has an installed ffmpeg decode what our libraries cannot.

use std::ffi::OsString;
use std::process::{Command, Stdio};

use image::DynamicImage;
use tomc_meaning::media::{Fault, Media};

use crate::{Result, damaged_file};

/// ffmpeg goes by a file's content, and a playlist would make it open other files or addresses.
const FORMATS: &str = "mov,matroska,avi,asf,flv,mpeg,mpegts,ogg,mp3,wav,w64,flac,aac,aiff,caf,amr";

/// The command that decodes a file from this time on. The caller adds what it is to print.
pub(crate) fn decoding(media: &Media, from: f64) -> Result<Command> {
    let mut input = OsString::from("file:");
    input.push(&media.path);
    let mut command = Command::new(media.ffmpeg.as_ref().ok_or(Fault::NeedsFfmpeg)?);
    command
        .args([
            "-nostdin",
            "-threads",
            "1",
            "-protocol_whitelist",
            "file",
            "-format_whitelist",
            FORMATS,
        ])
        .args(["-ss", &from.to_string(), "-i"])
        .arg(input)
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    Ok(command)
}

/// A video's frame at this time. There is none after its end, or if it has only sound.
pub(crate) fn frame_at(media: &Media, at: f64) -> Result<Option<DynamicImage>> {
    let mut command = decoding(media, at)?;
    command.args([
        "-frames:v",
        "1",
        "-vf",
        "scale=448:-1",
        "-c:v",
        "bmp",
        "-f",
        "image2pipe",
        "-",
    ]);
    let output = command.output().map_err(|_| Fault::NeedsFfmpeg)?;
    let frame = (!output.stdout.is_empty()).then(|| image::load_from_memory(&output.stdout));
    frame.transpose().map_err(damaged_file)
}
