//! Reads a PDF page by page. The picture of a scanned page goes through Tesseract.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::time::{Duration, Instant};

use pdf_extract::xobject::PdfImage;
use pdf_extract::{
    Dictionary, Document, ObjectId, PlainTextOutput, Stream, decode_text_string, output_doc_page,
};
use tomc_messages::{Message, message};

use super::extracted::{Extracted, damaged};
use super::pictures::recognise;
use crate::error::Result;

/// No scan is begun after this time, so that the pages read so far are handed over before the
/// process is ended.
const SCANNING_TIME: Duration = Duration::from_secs(90);
/// A scanned page may have this much text of its own, such as its number or the scanner's name.
const MAX_STAMP_CHARS: usize = 60;
/// A smaller picture beside such a stamp is not a page.
const MIN_SCAN_PIXELS: i64 = 500_000;
/// A page that gives no text, and draws with more bytes than this, is not blank.
const MAX_BLANK_PAGE_BYTES: usize = 500;

pub(super) fn read(path: &Path, tesseract: Option<&Path>) -> Result<Extracted> {
    let document = Document::load(path).map_err(|_| damaged())?;
    let scanner = Scanner {
        tesseract,
        deadline: Instant::now() + SCANNING_TIME,
    };
    let pages = document.get_pages();
    if pages.is_empty() || document.is_encrypted() {
        return Err(damaged());
    }
    let mut extracted = Extracted::default();
    for (number, page) in pages {
        let name = message!(documents.page, number);
        let PageText { text, failure } = read_page(&document, number, page, &scanner);
        if let Some(cause) = failure {
            extracted.note_unread(name.clone(), cause);
        }
        extracted.add(&name.to_string(), &text);
        extracted.add(
            &format!("{name}, comments and fields"),
            &annotations_on(&document, page),
        );
    }
    Ok(extracted)
}

/// What could be read of a page, and why the rest could not.
struct PageText {
    text: String,
    failure: Option<Message>,
}

fn read_page(document: &Document, number: u32, page: ObjectId, scanner: &Scanner<'_>) -> PageText {
    let mut text = String::new();
    let mut failure = None;
    // The library panics on a font that it does not know, which should cost only that page.
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        output_doc_page(document, &mut PlainTextOutput::new(&mut text), number)
    }));
    if !matches!(outcome, Ok(Ok(()))) {
        failure = Some(message!(documents.unreadable_font));
    }
    for scan in scans_on(document, page, &text) {
        match scanner.read(&scan) {
            Ok(words) => text.extend(["\n", &words]),
            Err(cause) => failure = Some(cause),
        }
    }
    if failure.is_none() && text.trim().is_empty() && !is_blank(document, page) {
        failure = Some(message!(documents.no_text));
    }
    PageText { text, failure }
}

/// Reads scanned pages for as long as there is time.
struct Scanner<'a> {
    tesseract: Option<&'a Path>,
    deadline: Instant,
}

impl Scanner<'_> {
    /// The words in a scan, or the cause to report for its page.
    fn read(&self, scan: &PdfImage<'_>) -> std::result::Result<String, Message> {
        if self.tesseract.is_none() {
            return Err(message!(documents.scan_without_tesseract));
        }
        if Instant::now() > self.deadline {
            return Err(message!(documents.scan_too_slow));
        }
        recognise(self.tesseract, &picture_of(scan).unwrap_or_default())
            .map_err(|_| message!(documents.scan_damaged))
    }
}

fn annotations_on(document: &Document, page: ObjectId) -> String {
    let annotations = document.get_page_annotations(page).unwrap_or_default();
    let lines: Vec<String> = annotations
        .into_iter()
        .filter_map(|annotation| words_of(document, annotation))
        .collect();
    lines.join("\n")
}

/// The pictures that may hold the words of a page, given the text that it has of its own.
fn scans_on<'a>(document: &'a Document, page: ObjectId, text: &str) -> Vec<PdfImage<'a>> {
    let min_pixels = match text.trim().chars().count() {
        0 => 0,
        1..=MAX_STAMP_CHARS => MIN_SCAN_PIXELS,
        _ => return Vec::new(),
    };
    let mut pictures = document.get_page_images(page).unwrap_or_default();
    pictures.retain(|picture| picture.width.saturating_mul(picture.height) >= min_pixels);
    pictures
}

fn is_blank(document: &Document, page: ObjectId) -> bool {
    let Ok(content) = document.get_page_content(page) else {
        return false;
    };
    // These operators draw a picture, a form or text.
    let draws = |word: &[u8]| {
        [b"Do", b"BI", b"Tj", b"TJ"]
            .iter()
            .any(|operator| word.ends_with(*operator))
    };
    let is_lost = document
        .get_page_contents(page)
        .iter()
        .any(|id| !document.has_object(*id));
    !is_lost
        && content.len() <= MAX_BLANK_PAGE_BYTES
        && !content.split(u8::is_ascii_whitespace).any(draws)
}

/// What a comment says, or what has been typed into a form's field.
fn words_of(document: &Document, annotation: &Dictionary) -> Option<String> {
    let text_at = |holder: &Dictionary, key: &[u8]| {
        let text = decode_text_string(holder.get_deref(key, document).ok()?).ok()?;
        Some(text.trim_start_matches('\u{feff}').trim().to_owned()).filter(|text| !text.is_empty())
    };
    let value_of = |field: &Dictionary| {
        Some(format!(
            "({}) {}",
            text_at(field, b"T").unwrap_or_default(),
            text_at(field, b"V")?
        ))
    };
    match annotation.get(b"Subtype").ok()?.as_name().ok()? {
        b"Widget" => value_of(annotation)
            .or_else(|| value_of(document.get_dict_in_dict(annotation, b"Parent").ok()?)),
        b"Link" | b"Popup" => None,
        _ => text_at(annotation, b"Contents"),
    }
}

/// A picture in a form that Tesseract takes: a JPEG as it is, or plain pixels under a Netpbm
/// header.
fn picture_of(image: &PdfImage<'_>) -> Option<Vec<u8>> {
    let filters = image.filters.as_deref().unwrap_or_default();
    let is_jpeg = !filters.is_empty() && filters.iter().all(|filter| filter == "DCTDecode");
    if is_jpeg {
        return Some(image.content.to_vec());
    }
    let stream = Stream::new(image.origin_dict.clone(), image.content.to_vec());
    let mut pixels = stream.get_plain_content().ok()?;
    let PdfImage { width, height, .. } = *image;
    let area = width.checked_mul(height).filter(|&area| area > 0)?;
    let whole_bytes_per_pixel = pixels.len() as i64 / area;
    let header = match whole_bytes_per_pixel {
        0 => {
            // A set bit is white in a PDF, and black in Netpbm.
            for bits in &mut pixels {
                *bits = !*bits;
            }
            format!("P4\n{width} {height}\n")
        }
        1 => format!("P5\n{width} {height}\n255\n"),
        _ => format!("P6\n{width} {height}\n255\n"),
    };
    Some([header.into_bytes(), pixels].concat())
}
