//! Points the links of a page at other targets, and leaves every other byte as it is.

use std::ops::Range;
use std::path::Path;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use pulldown_cmark::{Event, LinkType, Tag};
use serde::Serialize;
use serde_json::ser::PrettyFormatter;

use super::canvas;
use super::frontmatter::{has_sound_frontmatter, single_quoted_values, split_frontmatter};
use super::links::{from_root, local_target};
use super::markdown::parser_of;
use crate::documents::Format;
use crate::error::{Error, Result};

/// These would end or break the address of a Markdown link.
const ESCAPED: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'(')
    .add(b')')
    .add(b'%')
    .add(b'<')
    .add(b'>');

/// How a link names its target.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LinkForm {
    /// `[[target]]`, which may leave out the folders and `.md`.
    Wiki,
    /// `[label](target)`, which starts from the page's folder.
    Markdown,
    /// A canvas's card, which has the whole path.
    WholePath,
}

/// Is given a link's target from the vault's root, as it is written, and its form. It answers with
/// the target to write in its place, if that is to change.
type NewTarget<'a> = dyn Fn(&str, &str, LinkForm) -> Option<String> + 'a;

/// The text of the Markdown page or the canvas at `path` with its new targets, and how many links
/// have changed. It refuses a target that would make the page's properties unreadable.
pub fn with_new_targets(
    path: &str,
    text: &str,
    new_target: &NewTarget<'_>,
) -> Result<(String, usize)> {
    let (mark, text) = text.split_at(text.len() - text.trim_start_matches('\u{feff}').len());
    let (relinked, links) = if Format::of(Path::new(path)) == Some(Format::Canvas) {
        relink_canvas(path, text, new_target)?
    } else {
        relink_markdown(path, text, new_target)
    };
    if has_sound_frontmatter(text) && !has_sound_frontmatter(&relinked) {
        return Err(Error::Unsafe);
    }
    Ok((format!("{mark}{relinked}"), links))
}

/// The way from the folder of the page at `from` to the file at `to`.
pub fn relative_path(from: &str, to: &str) -> String {
    let mut folders: Vec<&str> = from.split('/').collect();
    folders.pop();
    let names: Vec<&str> = to.split('/').collect();
    let pairs = folders.iter().zip(&names);
    let shared = pairs.take_while(|(folder, name)| folder == name).count();
    "../".repeat(folders.len() - shared) + &names[shared..].join("/")
}

fn relink_markdown(path: &str, page: &str, new_target: &NewTarget<'_>) -> (String, usize) {
    let mut relinked = String::new();
    let mut copied_to = 0;
    let mut links = 0;
    let single_quoted = single_quoted_values(page);
    for (span, form) in targets_in(page) {
        // Within YAML's single quotes, an apostrophe is written twice.
        let is_single_quoted = single_quoted
            .iter()
            .any(|value| value.contains(&span.start));
        let written = match form {
            LinkForm::Markdown => local_target(&page[span.clone()]),
            _ if is_single_quoted => Some(page[span.clone()].replace("''", "'")),
            _ => Some(page[span.clone()].to_owned()),
        };
        let new =
            written.and_then(|written| new_target(&from_root(&written, path), &written, form));
        let Some(new) = new.filter(|_| span.start >= copied_to) else {
            continue;
        };
        relinked += &page[copied_to..span.start];
        match form {
            LinkForm::Markdown => relinked += &escaped(&new),
            _ if is_single_quoted => relinked += &new.replace('\'', "''"),
            _ => relinked += &new,
        }
        copied_to = span.end;
        links += 1;
    }
    (relinked + &page[copied_to..], links)
}

/// Letters of any script stay as they are, as Obsidian leaves them.
fn escaped(address: &str) -> String {
    let escape = |c: char| match c.is_ascii() {
        true => utf8_percent_encode(&c.to_string(), ESCAPED).to_string(),
        false => c.to_string(),
    };
    address.chars().map(escape).collect()
}

/// Where each link's target stands, without its heading or label, in the order of the page.
fn targets_in(page: &str) -> Vec<(Range<usize>, LinkForm)> {
    let body_start = page.len() - split_frontmatter(page).1.len();
    let body = &page[body_start..];
    let mut targets = Vec::new();
    for (start, _) in page[..body_start].match_indices("[[") {
        targets.push((wiki_target(page, start), LinkForm::Wiki));
    }
    let address_in = |span: &Range<usize>, opening: &str| {
        let start = body_start + span.start + body[span.clone()].rfind(opening)? + opening.len();
        Some((
            markdown_target(page, start..body_start + span.end),
            LinkForm::Markdown,
        ))
    };
    let mut events = parser_of(body).into_offset_iter();
    for (event, span) in events.by_ref() {
        let (Event::Start(Tag::Link { link_type, .. })
        | Event::Start(Tag::Image { link_type, .. })) = event
        else {
            continue;
        };
        match link_type {
            LinkType::WikiLink { .. } => {
                let start = body[span.start..]
                    .find("[[")
                    .map(|at| body_start + span.start + at);
                targets.extend(start.map(|start| (wiki_target(page, start), LinkForm::Wiki)));
            }
            LinkType::Inline => targets.extend(address_in(&span, "](")),
            _ => {}
        }
    }
    for (_, definition) in events.reference_definitions().iter() {
        targets.extend(address_in(&definition.span, "]:"));
    }
    targets.retain(|(span, _)| !span.is_empty());
    targets.sort_by_key(|(span, _)| span.start);
    targets
}

/// The target of the link whose `[[` stands at `start`. In a table, the bar after it is escaped.
fn wiki_target(page: &str, start: usize) -> Range<usize> {
    let start = start + "[[".len();
    let length = page[start..].find([']', '#', '|', '\\', '\n']);
    start..start + length.unwrap_or_default()
}

/// The address at the start of `rest`, which runs to the end of its link.
fn markdown_target(page: &str, rest: Range<usize>) -> Range<usize> {
    let text = page[rest.clone()].trim_start();
    let start = rest.end - text.len();
    if let Some(bracketed) = text.strip_prefix('<') {
        return start + 1..start + 1 + bracketed.find(['>', '#']).unwrap_or_default();
    }
    let without_bracket = text.strip_suffix(')').unwrap_or(text);
    let length = without_bracket.find(|c: char| c.is_ascii_whitespace() || c == '#');
    start..start + length.unwrap_or(without_bracket.len())
}

fn relink_canvas(path: &str, json: &str, new_target: &NewTarget<'_>) -> Result<(String, usize)> {
    let mut canvas = canvas::parse(json)?;
    let mut links = 0;
    let nodes = canvas
        .get_mut("nodes")
        .and_then(|nodes| nodes.as_array_mut());
    for node in nodes.into_iter().flatten() {
        if let Some(file) = node["file"].as_str()
            && let Some(new) = new_target(&format!("/{file}"), file, LinkForm::WholePath)
        {
            node["file"] = new.into();
            links += 1;
        }
        if let Some(text) = node["text"].as_str() {
            let (text, changed) = relink_markdown(path, text, new_target);
            node["text"] = text.into();
            links += changed;
        }
    }
    // Obsidian indents with tabs.
    let mut bytes = Vec::new();
    let formatter = PrettyFormatter::with_indent(b"\t");
    let mut writer = serde_json::Serializer::with_formatter(&mut bytes, formatter);
    canvas.serialize(&mut writer).map_err(Error::json_syntax)?;
    Ok((String::from_utf8_lossy(&bytes).into_owned(), links))
}
