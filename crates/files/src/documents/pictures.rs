//! Has Tesseract read the words in a picture.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use tomc_messages::message;

use super::extracted::{Extracted, damaged};
use super::extractor::EXTRACTION_TIMEOUT;
use crate::child::{hide_console, output_within};
use crate::error::{Error, Result};
use crate::sections::sections_of;

/// How PNG, JPEG, TIFF in both byte orders, BMP, WebP and three kinds of Netpbm begin.
const PICTURE_STARTS: [&[u8]; 9] = [
    b"\x89PNG",
    b"\xff\xd8",
    b"II*\0",
    b"MM\0*",
    b"BM",
    b"RIFF",
    b"P4\n",
    b"P5\n",
    b"P6\n",
];
/// Tesseract's names for Simplified Chinese and English.
const LANGUAGES: [&str; 2] = ["chi_sim", "eng"];

pub(super) fn read(path: &Path, tesseract: Option<&Path>) -> Result<Extracted> {
    let words = recognise(tesseract, &std::fs::read(path)?)?;
    Ok(sections_of(None, &words).into())
}

/// The words in a picture, in English and in Chinese as far as their data is installed.
pub(super) fn recognise(tesseract: Option<&Path>, picture: &[u8]) -> Result<String> {
    let Some(tesseract) = tesseract else {
        return Err(Error::Unextracted(message!(
            documents.picture_without_tesseract
        )));
    };
    // Tesseract takes anything else for a list of files to open.
    if !PICTURE_STARTS
        .iter()
        .any(|start| picture.starts_with(start))
    {
        return Err(damaged());
    }
    let mut command = Command::new(tesseract);
    command
        .args(["stdin", "stdout", "-c", "preserve_interword_spaces=1"])
        .args(["-l", &installed_languages(tesseract)?.join("+")])
        .env("OMP_THREAD_LIMIT", "1");
    let mut child = hide_console(&mut command)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    if let Some(mut input) = child.stdin.take() {
        input.write_all(picture)?;
    }
    let output = child.wait_with_output()?;
    if !output.status.success() {
        return Err(damaged());
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

fn installed_languages(tesseract: &Path) -> Result<Vec<&'static str>> {
    let list = output_within(
        Command::new(tesseract).arg("--list-langs"),
        EXTRACTION_TIMEOUT,
    )?
    .unwrap_or_default();
    let is_installed = |language: &&str| list.lines().any(|line| line == *language);
    Ok(LANGUAGES.into_iter().filter(is_installed).collect())
}
