//! A PDF, page by page. A page with no text is a scan, whose pictures go through Tesseract.

use std::path::Path;

use pdf_extract::xobject::PdfImage;
use pdf_extract::{Document, PlainTextOutput, Stream, output_doc_page};

use super::{damaged, recognise};
use crate::Result;
use crate::vault::{Section, sections_of};

pub(super) fn read(path: &Path, tesseract: Option<&Path>) -> Result<Vec<Section>> {
    let document = Document::load(path).map_err(damaged)?;
    let (mut sections, mut failure) = (Vec::new(), None);
    for (number, page) in document.get_pages() {
        let mut text = String::new();
        // The library panics on a font that it does not know, which should cost only that page.
        let read = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            output_doc_page(&document, &mut PlainTextOutput::new(&mut text), number).is_ok()
        }));
        failure = failure.or((!read.unwrap_or(false)).then(|| damaged(())));
        if text.trim().is_empty() {
            for image in document.get_page_images(page).unwrap_or_default() {
                match recognise(tesseract, &picture_of(&image).unwrap_or_default()) {
                    Ok(words) => text += &words,
                    Err(error) => failure = Some(error),
                }
            }
        }
        sections.extend(sections_of(Some(&format!("page {number}")), &text));
    }
    failure.filter(|_| sections.is_empty()).map_or(Ok(sections), Err)
}

/// A JPEG as it is, or plain pixels under a Netpbm header.
fn picture_of(image: &PdfImage<'_>) -> Option<Vec<u8>> {
    let filters = image.filters.as_deref().unwrap_or_default();
    if filters.iter().all(|filter| filter == "DCTDecode") && !filters.is_empty() {
        return Some(image.content.to_vec());
    }
    let pixels = Stream::new(image.origin_dict.clone(), image.content.to_vec()).get_plain_content().ok()?;
    let (width, height) = (image.width, image.height);
    Some(match pixels.len() as i64 / width.checked_mul(height).filter(|&area| area > 0)? {
        0 => format!("P4\n{width} {height}\n").bytes().chain(pixels.iter().map(|bits| !bits)).collect(),
        1 => [format!("P5\n{width} {height}\n255\n").into_bytes(), pixels].concat(),
        _ => [format!("P6\n{width} {height}\n255\n").into_bytes(), pixels].concat(),
    })
}
