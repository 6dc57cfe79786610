//! Word and PowerPoint files: zips of XML, with their words in `t` elements within paragraphs.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use roxmltree::{Document, Node};
use zip::ZipArchive;

use super::damaged;
use crate::vault::{Section, sections_of};
use crate::{Result, read_text};

fn part(zip: &mut ZipArchive<File>, name: &str) -> Result<String> {
    read_text(zip.by_name(name).map_err(damaged)?.by_ref())
}

fn named<'a, 'x>(node: Node<'a, 'x>, name: &'static str) -> impl Iterator<Item = Node<'a, 'x>> {
    node.descendants().filter(move |node| node.tag_name().name() == name)
}

fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.attributes().rfind(|attribute| attribute.name() == name).map(|attribute| attribute.value())
}

/// A paragraph as a line, or a table's row as a row of Markdown.
fn line_of(node: Node<'_, '_>) -> String {
    let words = |node: Node<'_, '_>| -> String {
        let piece = |node: Node<'_, '_>| match node.tag_name().name() {
            "t" => node.text().unwrap_or_default().to_owned(),
            "noBreakHyphen" => "-".to_owned(),
            "p" | "br" | "tab" => " ".to_owned(),
            _ => String::new(),
        };
        node.descendants().map(piece).collect::<String>().trim().to_owned()
    };
    if node.tag_name().name() == "tr" { super::tables::row_of(named(node, "tc").map(words)) } else { words(node) }
}

fn blocks<'a, 'x>(document: &'a Document<'x>) -> impl Iterator<Item = Node<'a, 'x>> {
    let is_block = |node: &Node<'_, '_>| matches!(node.tag_name().name(), "p" | "tr");
    document.descendants().filter(move |node| is_block(node) && !node.ancestors().skip(1).any(|outer| is_block(&outer)))
}

/// A Word file has no fixed pages, so it is cited by its headings.
pub(super) fn read_word(path: &Path) -> Result<Vec<Section>> {
    let mut zip = ZipArchive::new(File::open(path)?).map_err(damaged)?;
    let (xml, styles) = (part(&mut zip, "word/document.xml")?, part(&mut zip, "word/styles.xml").unwrap_or_default());
    // A style's id is in the user's language, and its name is not.
    let (document, styles) = (Document::parse(&xml).map_err(damaged)?, Document::parse(&styles).ok());
    let is_heading = |word: &str| word.to_lowercase().starts_with("heading") || word.eq_ignore_ascii_case("title");
    let heading_styles = styles
        .iter()
        .flat_map(|styles| named(styles.root(), "style"))
        .filter(|style| named(*style, "name").any(|name| attribute(name, "val").is_some_and(is_heading)));
    let heading_styles: Vec<&str> = heading_styles.filter_map(|style| attribute(style, "styleId")).collect();

    let (mut sections, mut heading, mut text) = (Vec::new(), None::<String>, String::new());
    for block in blocks(&document) {
        if named(block, "pStyle")
            .filter_map(|style| attribute(style, "val"))
            .any(|style| is_heading(style) || heading_styles.contains(&style))
        {
            sections.extend(sections_of(heading.replace(line_of(block)).as_deref(), &std::mem::take(&mut text)));
        } else {
            text.extend([&line_of(block), "\n"]);
        }
    }
    sections.extend(sections_of(heading.as_deref(), &text));
    Ok(sections)
}

pub(super) fn read_slides(path: &Path) -> Result<Vec<Section>> {
    let mut zip = ZipArchive::new(File::open(path)?).map_err(damaged)?;
    let (order, places) = (part(&mut zip, "ppt/presentation.xml")?, part(&mut zip, "ppt/_rels/presentation.xml.rels")?);
    let (order, places) = (Document::parse(&order).map_err(damaged)?, Document::parse(&places).map_err(damaged)?);
    let place_of = |slide: Node<'_, '_>| {
        let id =
            slide.attributes().find(|attribute| attribute.name() == "id" && attribute.namespace().is_some())?.value();
        places.descendants().find(|place| place.attribute("Id") == Some(id))?.attribute("Target")
    };
    let mut sections = Vec::new();
    for (number, place) in (1..).zip(named(order.root(), "sldId").filter_map(place_of)) {
        let xml = part(&mut zip, &format!("ppt/{}", place.trim_start_matches("/ppt/")))?;
        let lines: Vec<String> = blocks(&Document::parse(&xml).map_err(damaged)?).map(line_of).collect();
        sections.extend(sections_of(Some(&format!("slide {number}")), &lines.join("\n")));
    }
    Ok(sections)
}
