//! Reads one of a vault's files as a page, or says why it is not read.

use std::path::Path;

use tomc_files::documents::{Extractor, Format, read_plain};
use tomc_files::read_text_file;
use tomc_files::vault::{About, BASE, Listed, Obstacle, Page, Section, read_markdown};

/// A file that is not read is still a page with no sections, at which a link can point.
pub(crate) fn read_page(root: &Path, file: &Listed, extractor: &Extractor) -> Page {
    let about = About {
        title: file.path.rsplit('/').next().unwrap_or_default().to_owned(),
        ..About::default()
    };
    let unread = |about| Page {
        about,
        sections: Vec::new(),
    };
    let failed = |why: &str| {
        unread(About {
            problem: Some(why.to_owned()),
            ..about.clone()
        })
    };
    let left_out = |why: &str| {
        unread(About {
            left_out: Some(why.to_owned()),
            ..about.clone()
        })
    };
    let place = root.join(&file.path);
    match (&file.obstacle, Format::of(&place)) {
        (Some(Obstacle::SymbolicLink), _) => left_out("TOMC follows no symbolic link."),
        (Some(Obstacle::CannotOpen), _) => failed("It cannot be opened."),
        (Some(Obstacle::NameNotUnicode), _) => failed("Its name is not UTF-8. Rename it."),
        (Some(Obstacle::UnreadableExclusions(cause)), _) => failed(&format!(
            "It {cause}. No page is read until that is corrected, since any may be excluded."
        )),
        (None, _) if is_generated(&file.path) => unread(about),
        (None, None) => match place.extension() {
            Some(ending) => left_out(&format!(
                "TOMC does not read .{} files.",
                ending.to_string_lossy().to_lowercase()
            )),
            None => left_out("TOMC does not read files that have no ending."),
        },
        (None, Some(Format::Image)) if extractor.tesseract.is_none() => {
            left_out("Pictures are read only if Tesseract is installed.")
        }
        (None, Some(format)) => read_as(format, &place, &file.path, about.clone(), extractor)
            .unwrap_or_else(|error| {
                let mut page = failed(&format!("It {error}."));
                page.about.may_pass = matches!(error, tomc_files::Error::Io(_));
                page
            }),
    }
}

fn read_as(
    format: Format,
    place: &Path,
    path: &str,
    about: About,
    extractor: &Extractor,
) -> tomc_files::Result<Page> {
    if format.needs_extracting() {
        let extracted = extractor.extract(place)?;
        return Ok(Page {
            about: About {
                problem: extracted.problem(),
                ..about
            },
            sections: extracted.sections,
        });
    }
    let text = read_text_file(place)?;
    if format != Format::Markdown {
        return Ok(Page {
            about,
            sections: read_plain(&text, format),
        });
    }
    let mut page = read_markdown(path, &text);
    if page.sections.is_empty() {
        page.sections.push(Section {
            heading: None,
            text: page.about.title.clone(),
        });
    }
    Ok(page)
}

/// What exomem writes about a knowledge base, rather than into it.
fn is_generated(path: &str) -> bool {
    let within = path.strip_prefix(BASE).unwrap_or_default();
    within == "/log.md"
        || within.ends_with("/index.md")
        || within.starts_with("/_Schema/")
        || within.starts_with("/_Governance/")
}
