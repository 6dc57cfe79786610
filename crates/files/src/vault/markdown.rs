//! Reads a Markdown page as Obsidian and exomem do.

use pulldown_cmark::{
    Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd, TextMergeWithOffset,
};
use serde_json::Value;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::frontmatter::{about_in, fields_in, own_fields, split_frontmatter};
use super::links::{from_root, link_key, local_target};
use super::{Page, Section, sections_of, sections_under};
use crate::dates::leading_date;
use crate::text::with_unix_line_ends;

const MAX_LISTED: usize = 1000;
const MAX_HEADING_CHARS: usize = 120;
/// An Observations section of more lines is kept without being compared with the page.
const MAX_OBSERVATIONS: usize = 100;
const MAX_TAG_CHARS: usize = 80;

/// `path` is from the vault's root.
pub fn read_markdown(path: &str, text: &str) -> Page {
    let text = with_unix_line_ends(text);
    let (yaml, mut body) = split_frontmatter(&text);
    let parsed = yaml.map_or(Ok(Value::Null), fields_in);
    let mut about = about_in(parsed.as_ref().unwrap_or(&Value::Null));
    let fields: String = parsed
        .iter()
        .flat_map(own_fields)
        .map(|(name, words)| format!("{name} · {words}\n"))
        .collect();
    let summary = parsed
        .as_ref()
        .ok()
        .and_then(|fields| fields["summary"].as_str());
    let mut sections = sections_of(None, summary.unwrap_or_default());
    if let Err(line) = parsed {
        // Whatever it holds can still be found.
        (about.problem, body) = (
            Some(format!(
                "Its frontmatter is not valid YAML, at line {}.",
                line + 1
            )),
            &text,
        );
    }

    let (mut heading, mut start, mut reading, mut is_code) =
        (None::<String>, 0, None::<String>, false);
    let options = Options::ENABLE_WIKILINKS
        | Options::ENABLE_TABLES
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS
        | Options::ENABLE_MATH;
    for (event, span) in TextMergeWithOffset::new(Parser::new_ext(body, options).into_offset_iter())
    {
        match event {
            Event::Start(Tag::Heading { .. }) => {
                sections.extend(under(
                    heading.as_deref(),
                    &body[start..span.start.max(start)],
                    &about.title,
                ));
                // A paragraph above a rule reads as a heading, and must stay text too.
                let is_long = body[span.clone()].chars().nth(MAX_HEADING_CHARS).is_some();
                (start, reading) = (
                    if is_long { span.start } else { span.end },
                    Some(String::new()),
                );
            }
            Event::End(TagEnd::Heading(level)) => {
                heading = reading
                    .take()
                    .map(|words| words.chars().take(MAX_HEADING_CHARS).collect());
                about.outline.extend(
                    heading
                        .iter()
                        .map(|words| format!("{} {words}", "#".repeat(level as usize))),
                );
                if level == HeadingLevel::H1 && about.title.is_empty() {
                    about.title = heading.clone().unwrap_or_default();
                }
            }
            Event::Start(Tag::CodeBlock(_) | Tag::MetadataBlock(_)) => is_code = true,
            Event::End(TagEnd::CodeBlock | TagEnd::MetadataBlock(_)) => is_code = false,
            Event::Start(
                Tag::Link {
                    link_type,
                    dest_url,
                    ..
                }
                | Tag::Image {
                    link_type,
                    dest_url,
                    ..
                },
            ) => {
                about
                    .links
                    .extend(if matches!(link_type, LinkType::WikiLink { .. }) {
                        // In a table, the bar before an alias is escaped.
                        Some(dest_url.trim_end_matches('\\').to_owned())
                    } else {
                        local_target(&dest_url).filter(|_| link_type != LinkType::Email)
                    });
            }
            Event::Code(words) => reading
                .iter_mut()
                .for_each(|reading| reading.push_str(&words)),
            Event::Text(words) if !is_code => {
                reading
                    .iter_mut()
                    .for_each(|reading| reading.push_str(&words));
                about
                    .tags
                    .extend(words.split_whitespace().filter_map(tag_in));
            }
            _ => {}
        }
    }
    sections.extend(under(heading.as_deref(), &body[start..], &about.title));
    sections.extend(sections_of(Some("Properties"), &fields));
    // exomem repeats a note's claim as an observation.
    let said: String = sections
        .iter()
        .filter(|section| section.heading.as_deref() != Some("Observations"))
        .map(|section| section.text.as_str())
        .collect();
    let observations = sections
        .iter()
        .filter(|section| section.heading.as_deref() == Some("Observations"));
    let are_many = observations
        .flat_map(|section| section.text.lines())
        .nth(MAX_OBSERVATIONS)
        .is_some();
    sections.retain(|section| {
        are_many
            || section.heading.as_deref() != Some("Observations")
            || section
                .text
                .lines()
                .any(|line| !said.contains(line.split_once("] ").map_or(line, |(_, claim)| claim)))
    });

    let name = path.rsplit('/').next().unwrap_or_default();
    about.date = about.date.or_else(|| leading_date(name)?.day());
    if about.title.is_empty() {
        about.title = name
            .rsplit_once('.')
            .map_or(name, |(stem, _)| stem)
            .to_owned();
    }
    for link in about
        .links
        .iter_mut()
        .chain(&mut about.supersedes)
        .chain(&mut about.superseded_by)
    {
        *link = from_root(link, path);
    }
    for tag in &mut about.tags {
        *tag = tag.nfc().collect();
    }
    about.links.retain(|link| !link_key(link).is_empty());
    for list in [&mut about.tags, &mut about.links, &mut about.aliases] {
        *list = std::mem::take(list)
            .into_iter()
            .collect::<indexmap::IndexSet<_>>()
            .into_iter()
            .take(MAX_LISTED)
            .collect();
    }
    about.outline.truncate(MAX_LISTED);
    Page { about, sections }
}

/// Every section is found by the page's title, which therefore needs no section of its own.
fn under(heading: Option<&str>, text: &str, title: &str) -> Vec<Section> {
    if heading == Some(title) {
        sections_of(heading, text)
    } else {
        sections_under(heading, text)
    }
}

fn tag_in(word: &str) -> Option<String> {
    let is_emoji = |c: char| matches!(c, '\u{2600}'..='\u{27bf}' | '\u{2b00}'..='\u{2bff}' | '\u{1f000}'..='\u{1faff}');
    let belongs = |c: &char| {
        c.is_alphanumeric() || is_combining_mark(*c) || is_emoji(*c) || "_-/".contains(*c)
    };
    let tag: String = word
        .strip_prefix('#')?
        .chars()
        .take_while(belongs)
        .take(MAX_TAG_CHARS)
        .collect();
    tag.contains(|c: char| c.is_alphabetic() || is_emoji(c))
        .then_some(tag)
}
