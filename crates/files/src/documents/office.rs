//! Reads Word and PowerPoint files, and what any Office file has beside its main text.

use std::path::Path;

use roxmltree::Node;
use tomc_messages::{Message, message};

use super::extracted::Extracted;
use super::markup::{attribute, blocks, line_of, lines_of, named};
use super::package::{Package, RelatedPart, relationship_id};
use crate::error::Result;
use crate::sections::{PageSection, sections_under};

/// The kinds of related part that hold words, and what each is called in a citation.
fn side_text_label(kind: &str) -> Option<Message> {
    Some(match kind {
        "footnotes" => message!(documents.footnotes),
        "endnotes" => message!(documents.endnotes),
        "comments" => message!(documents.comments),
        "header" => message!(documents.header),
        "footer" => message!(documents.footer),
        "notesSlide" => message!(documents.speaker_notes),
        "drawing" => message!(documents.text_boxes),
        "chart" => message!(documents.chart),
        "diagramData" => message!(documents.diagram),
        _ => return None,
    })
}

/// The kinds of related part that are whole files of some other format.
const EMBEDDED_FILES: [&str; 4] = ["oleObject", "package", "aFChunk", "subDocument"];

/// Reads the notes, comments, charts and so on that belong to `part`. `owner` is its slide or
/// sheet.
pub(super) fn read_side_texts(
    package: &mut Package,
    part: &str,
    owner: Option<&Message>,
    extracted: &mut Extracted,
) {
    let cited = |label: Message| match owner {
        Some(owner) => message!(documents.part_of, owner, label),
        None => label,
    };
    let Ok(related) = package.related_to(part) else {
        extracted.note_unread(
            cited(message!(documents.notes_and_comments)),
            message!(documents.damaged),
        );
        return;
    };
    for RelatedPart { kind, part, .. } in related {
        if EMBEDDED_FILES.contains(&kind.as_str()) {
            extracted.note_unread(
                cited(message!(documents.embedded_file)),
                message!(documents.save_separately),
            );
        }
        let Some(label) = side_text_label(&kind) else {
            continue;
        };
        match package.words_of(&part) {
            Ok(words) => extracted.add_once(&cited(label).to_string(), &words),
            Err(_) => extracted.note_unread(cited(label), message!(documents.damaged)),
        }
        // A sheet's charts belong to its drawing.
        if kind == "drawing" {
            read_side_texts(package, &part, owner, extracted);
        }
    }
}

/// A Word file has no fixed pages, so it is cited by its headings.
pub(super) fn read_word(path: &Path) -> Result<Extracted> {
    let mut package = Package::open(path)?;
    let main = package.main_part("word/document.xml");
    let heading_styles = package
        .read("word/styles.xml", heading_styles_in)
        .unwrap_or_default();
    let (sections, has_pictures) = package.read(&main, |root| {
        (word_sections(root, &heading_styles), has_pictures(root))
    })?;
    let mut extracted = Extracted::from(sections);
    if extracted.sections.is_empty() && has_pictures {
        extracted.note_unread(message!(documents.body), message!(documents.only_pictures));
    }
    read_side_texts(&mut package, &main, None, &mut extracted);
    Ok(extracted)
}

fn has_pictures(root: Node<'_, '_>) -> bool {
    named(root, "blip")
        .chain(named(root, "imagedata"))
        .next()
        .is_some()
}

fn names_a_heading(style: &str) -> bool {
    style.to_lowercase().starts_with("heading") || style.eq_ignore_ascii_case("title")
}

/// The ids of the styles that make a heading. A style's id is in the user's language, and its name
/// is not.
fn heading_styles_in(styles: Node<'_, '_>) -> Vec<String> {
    named(styles, "style")
        .filter(|style| {
            named(*style, "name").any(|name| attribute(name, "val").is_some_and(names_a_heading))
        })
        .filter_map(|style| Some(attribute(style, "styleId")?.to_owned()))
        .collect()
}

/// Only the paragraph's own style counts, and not that of a cell, a text box or a tracked change
/// within it.
fn is_heading(block: Node<'_, '_>, heading_styles: &[String]) -> bool {
    let is_own = |style: &Node<'_, '_>| {
        style.parent().and_then(|properties| properties.parent()) == Some(block)
    };
    let own_style = named(block, "pStyle").find(is_own);
    let Some(style) = own_style.and_then(|style| attribute(style, "val")) else {
        return false;
    };
    names_a_heading(style) || heading_styles.iter().any(|known| known == style)
}

fn word_sections(root: Node<'_, '_>, heading_styles: &[String]) -> Vec<PageSection> {
    let mut sections = Vec::new();
    let mut heading: Option<String> = None;
    let mut text = String::new();
    for block in blocks(root) {
        let line = line_of(block);
        if is_heading(block, heading_styles) && !line.is_empty() {
            sections.extend(sections_under(heading.as_deref(), &text));
            heading = Some(line);
            text.clear();
        } else {
            text.extend([&line, "\n"]);
        }
    }
    sections.extend(sections_under(heading.as_deref(), &text));
    sections
}

/// Reads the slides in the order in which they are shown, each with its notes and comments.
pub(super) fn read_slides(path: &Path) -> Result<Extracted> {
    let mut package = Package::open(path)?;
    let main = package.main_part("ppt/presentation.xml");
    let ids: Vec<String> = package.read(&main, |root| {
        named(root, "sldId").filter_map(relationship_id).collect()
    })?;
    let related = package.related_to(&main)?;
    let mut extracted = Extracted::default();
    for (number, id) in (1..).zip(ids) {
        let name = message!(documents.slide, number);
        let Some(slide) = related.iter().find(|related| related.id == id) else {
            extracted.note_unread(name, message!(documents.missing));
            continue;
        };
        match package.read(&slide.part, |root| (lines_of(root), has_pictures(root))) {
            Ok((words, true)) if words.is_empty() => {
                extracted.note_unread(name.clone(), message!(documents.only_pictures))
            }
            Ok((words, _)) => extracted.add(&name.to_string(), &words),
            Err(_) => extracted.note_unread(name.clone(), message!(documents.damaged)),
        }
        read_side_texts(&mut package, &slide.part, Some(&name), &mut extracted);
    }
    Ok(extracted)
}
