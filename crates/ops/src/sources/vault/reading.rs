//! Reads one of a vault's files as a page, or says why it is not read.

use std::path::Path;

use tomc_files::documents::{Extractor, Format, read_plain};
use tomc_files::read_text_file;
use tomc_files::vault::{
    BASE, ListedFile, Obstacle, PageMetadata, PageSection, VaultPage, read_markdown,
};

/// Reads a file. One that is not read is still a page with no sections, at which a link can point.
pub(crate) fn read_page(root: &Path, file: &ListedFile, extractor: &Extractor) -> VaultPage {
    if let Some(obstacle) = &file.obstacle {
        return obstructed_page(file, obstacle);
    }
    if is_generated(&file.path) {
        return empty_page(file);
    }
    let full_path = root.join(&file.path);
    let Some(format) = Format::of(&full_path) else {
        return left_out_page(file, &why_format_is_unread(&full_path));
    };
    if format == Format::Image && extractor.tesseract.is_none() {
        return left_out_page(file, "Pictures are read only if Tesseract is installed.");
    }
    let outcome = if format.needs_extracting() {
        read_document(&full_path, file, extractor)
    } else {
        read_text(&full_path, file, format)
    };
    outcome.unwrap_or_else(|error| {
        let mut page = failed_page(file, &format!("It {error}."));
        page.about.may_pass = matches!(error, tomc_files::Error::Io(_));
        page
    })
}

fn read_document(
    full_path: &Path,
    file: &ListedFile,
    extractor: &Extractor,
) -> tomc_files::Result<VaultPage> {
    let extracted = extractor.extract(full_path)?;
    let mut page = empty_page(file);
    page.about.problem = extracted.problem();
    page.sections = extracted.sections;
    Ok(page)
}

fn read_text(full_path: &Path, file: &ListedFile, format: Format) -> tomc_files::Result<VaultPage> {
    let text = read_text_file(full_path)?;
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
        Obstacle::SymbolicLink => left_out_page(file, "TOMC follows no symbolic link."),
        Obstacle::CannotOpen => failed_page(file, "It cannot be opened."),
        Obstacle::NameNotUnicode => failed_page(file, "Its name is not UTF-8. Rename it."),
        Obstacle::UnreadableExclusions(cause) => {
            let problem = format!(
                "It {cause}. No page is read until that is corrected, since any may be excluded."
            );
            failed_page(file, &problem)
        }
    }
}

fn why_format_is_unread(path: &Path) -> String {
    let Some(ending) = path.extension() else {
        return "TOMC does not read files that have no ending.".to_owned();
    };
    let ending = ending.to_string_lossy().to_lowercase();
    format!("TOMC does not read .{ending} files.")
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
fn failed_page(file: &ListedFile, problem: &str) -> VaultPage {
    let mut page = empty_page(file);
    page.about.problem = Some(problem.to_owned());
    page
}

/// The page of a file of a kind that TOMC does not read.
fn left_out_page(file: &ListedFile, reason: &str) -> VaultPage {
    let mut page = empty_page(file);
    page.about.left_out = Some(reason.to_owned());
    page
}

/// Whether exomem wrote this file about a knowledge base, rather than into it.
fn is_generated(path: &str) -> bool {
    let within = path.strip_prefix(BASE).unwrap_or_default();
    within == "/log.md"
        || within.ends_with("/index.md")
        || within.starts_with("/_Schema/")
        || within.starts_with("/_Governance/")
}
