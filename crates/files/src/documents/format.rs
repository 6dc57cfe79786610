//! The kinds of file that have text, and the endings by which each is known.

use std::path::Path;

/// A kind of file that has text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Markdown,
    /// An Obsidian canvas.
    Canvas,
    Text,
    /// JSON, YAML and the like.
    Data,
    Table,
    Html,
    Pdf,
    Word,
    Slides,
    Sheets,
    Image,
}

/// What it takes to get a format's text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Reading {
    /// The file's own text is used.
    AsItIs,
    /// The file is text, but needs a parser.
    ParsedText,
    ParsedBinary,
}

/// Each format with its endings, in lower case.
const FORMATS: [(Format, Reading, &[&str]); 11] = [
    (Format::Markdown, Reading::AsItIs, &["md", "markdown"]),
    (Format::Canvas, Reading::AsItIs, &["canvas"]),
    (
        Format::Text,
        Reading::AsItIs,
        &["txt", "text", "log", "rst", "org", "adoc"],
    ),
    (
        Format::Data,
        Reading::AsItIs,
        &["json", "jsonl", "yaml", "yml", "toml", "ini", "xml"],
    ),
    (Format::Table, Reading::ParsedText, &["csv", "tsv"]),
    (Format::Html, Reading::ParsedText, &["html", "htm"]),
    (Format::Pdf, Reading::ParsedBinary, &["pdf"]),
    (Format::Word, Reading::ParsedBinary, &["docx", "docm"]),
    (
        Format::Slides,
        Reading::ParsedBinary,
        &["pptx", "pptm", "ppsx"],
    ),
    (
        Format::Sheets,
        Reading::ParsedBinary,
        &["xlsx", "xlsm", "xlsb", "xls", "ods"],
    ),
    (
        Format::Image,
        Reading::ParsedBinary,
        &["png", "jpg", "jpeg", "tif", "tiff", "bmp", "webp"],
    ),
];

impl Format {
    /// The format that the ending of a file's name stands for.
    pub fn of(path: &Path) -> Option<Self> {
        let ending = path.extension()?.to_str()?;
        let is_ending = |known: &&str| known.eq_ignore_ascii_case(ending);
        let (format, ..) = FORMATS
            .iter()
            .find(|(_, _, endings)| endings.iter().any(is_ending))?;
        Some(*format)
    }

    /// Whether the text must be got through an [`Extractor`](super::Extractor).
    pub fn needs_extracting(self) -> bool {
        !self.has_reading(Reading::AsItIs)
    }

    /// Whether the file itself is not text.
    pub fn is_binary(self) -> bool {
        self.has_reading(Reading::ParsedBinary)
    }

    fn has_reading(self, wanted: Reading) -> bool {
        FORMATS
            .iter()
            .any(|&(format, reading, _)| format == self && reading == wanted)
    }
}
