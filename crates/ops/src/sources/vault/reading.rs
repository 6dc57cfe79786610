//! Reads one of a vault's files as a page, or says why it is not read.

use std::path::Path;

use tomc_files::documents::{Extracted, Format, read_plain};
use tomc_files::read_text_file;
use tomc_files::vault::{
    ListedFile, Obstacle, PageMetadata, PageSection, VaultPage, read_canvas, read_markdown,
};
use tomc_messages::{Message, message};

use crate::sources::documents::Documents;
use crate::sources::media::is_recording;
use crate::sources::source::{START, Source};

/// Reads a file that is no document. One that is not read is still a page with no sections, at
/// which a link can point.
pub(crate) fn read_page(root: &Path, base: &str, file: &ListedFile) -> VaultPage {
    if let Some(page) = page_without_reading(file) {
        return page;
    }
    if is_generated(&file.path, base) {
        return empty_page(file);
    }
    let full_path = root.join(&file.path);
    let Some(format) = Format::of(&full_path) else {
        return left_out_page(file, why_format_is_unread(&full_path));
    };
    read_text(&full_path, file, format).unwrap_or_else(|error| unreadable_page(file, &error))
}

/// Reads one of a vault's documents as a page.
pub(super) fn read_document(documents: &Documents, file: &ListedFile) -> VaultPage {
    if let Some(page) = page_without_reading(file) {
        return page;
    }
    if documents.lacks_reader_for(file) {
        return left_out_page(file, message!(vaults.needs_tesseract));
    }
    match documents.read(file, START) {
        Ok(extracted) => extracted_page(file, extracted),
        Err(error) => unreadable_page(file, &error),
    }
}

/// The page of a file that must not be opened, whatever its format.
fn page_without_reading(file: &ListedFile) -> Option<VaultPage> {
    let obstacle = file.obstacle.as_ref()?;
    Some(obstructed_page(file, obstacle))
}

fn extracted_page(file: &ListedFile, extracted: Extracted) -> VaultPage {
    let mut page = empty_page(file);
    page.about.problem = extracted.problem().map(Into::into);
    page.sections = extracted.sections;
    page
}

fn unreadable_page(file: &ListedFile, error: &tomc_files::Error) -> VaultPage {
    let mut page = failed_page(
        file,
        message!(vaults.unreadable_file, cause = error.message()),
    );
    page.about.may_pass = matches!(error, tomc_files::Error::Io(_));
    page
}

fn read_text(full_path: &Path, file: &ListedFile, format: Format) -> tomc_files::Result<VaultPage> {
    let text = read_text_file(full_path)?;
    if format == Format::Canvas {
        return read_canvas(&file.path, &text);
    }
    if format != Format::Markdown {
        return Ok(VaultPage {
            sections: read_plain(&text, format),
            ..empty_page(file)
        });
    }
    let mut page = read_markdown(&file.path, &text);
    // A search finds only sections, and should find an empty page by its title.
    if page.sections.is_empty() {
        page.sections.push(PageSection {
            heading: None,
            text: page.about.title.clone(),
        });
    }
    Ok(page)
}

fn obstructed_page(file: &ListedFile, obstacle: &Obstacle) -> VaultPage {
    match obstacle {
        Obstacle::SymbolicLink => left_out_page(file, message!(vaults.symbolic_link)),
        Obstacle::CannotOpen => failed_page(file, message!(vaults.cannot_be_opened)),
        Obstacle::NameNotUnicode => failed_page(file, message!(vaults.name_not_utf8)),
        Obstacle::UnreadableExclusions(cause) => {
            let problem = message!(vaults.exclusions_withhold, cause);
            failed_page(file, problem)
        }
    }
}

fn why_format_is_unread(path: &Path) -> Message {
    if is_recording(path) {
        return message!(media.not_transcribed);
    }
    let Some(ending) = path.extension() else {
        return message!(vaults.no_ending);
    };
    let ending = ending.to_string_lossy().to_lowercase();
    message!(vaults.unread_ending, ending)
}

/// A page with no sections, whose title is the file's name.
fn empty_page(file: &ListedFile) -> VaultPage {
    let file_name = file.path.rsplit('/').next().unwrap_or_default();
    VaultPage {
        about: PageMetadata {
            title: file_name.to_owned(),
            ..PageMetadata::default()
        },
        sections: Vec::new(),
    }
}

/// The page of a file that should have been read, and could not be.
fn failed_page(file: &ListedFile, problem: Message) -> VaultPage {
    let mut page = empty_page(file);
    page.about.problem = Some(problem.into());
    page
}

/// The page of a file of a kind that TOMC does not read.
fn left_out_page(file: &ListedFile, reason: Message) -> VaultPage {
    let mut page = empty_page(file);
    page.about.left_out = Some(reason.into());
    page
}

/// Whether exomem wrote this file about a knowledge base, rather than into it.
pub(crate) fn is_generated(path: &str, base: &str) -> bool {
    let within = path.strip_prefix(base).unwrap_or_default();
    within == "/log.md"
        || within.ends_with("/index.md")
        || within.starts_with("/_Schema/")
        || within.starts_with("/_Governance/")
}
