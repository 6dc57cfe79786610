//! Reads a Markdown page as Obsidian and exomem do.

use std::ops::Range;

use indexmap::IndexSet;
use pulldown_cmark::{
    Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd, TextMergeWithOffset,
};
use serde_json::Value;
use tomc_messages::message;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::comments::without_comments;
use super::frontmatter::{about_in, fields_in, own_fields, split_frontmatter};
use super::links::{from_root, link_key, local_target};
use super::page::{PageMetadata, VaultPage};
use crate::dates::leading_date;
use crate::paths::stem_of;
use crate::sections::{PageSection, sections_of, sections_under};
use crate::text::with_unix_line_ends;

/// A page keeps at most this many tags, links, aliases and headings, so that a generated one stays
/// small in the index.
const MAX_LISTED: usize = 1000;
/// A longer heading is really a paragraph above a rule.
const MAX_HEADING_CHARS: usize = 120;
/// Observations of more lines than this are kept without being compared with the page.
const MAX_OBSERVATIONS: usize = 100;
/// A tag is cut to this, since a script without spaces can make one of a whole sentence.
const MAX_TAG_CHARS: usize = 80;

/// Reads a page into its sections and what it says about itself. `path` is from the vault's root.
pub fn read_markdown(path: &str, text: &str) -> VaultPage {
    let text = with_unix_line_ends(text);
    let text = without_comments(&text);
    let (yaml, mut body) = split_frontmatter(&text);
    let markdown_bytes = body.len();
    let parsed = yaml.map_or(Ok(Value::Null), fields_in);
    let fields = parsed.as_ref().unwrap_or(&Value::Null);
    let summary = fields["summary"].as_str().unwrap_or_default();
    let mut page = VaultPage {
        about: about_in(fields),
        sections: sections_of(None, summary),
    };
    if let Err(invalid) = &parsed {
        let line = invalid.line_in_page;
        page.about.problem = Some(message!(documents.bad_frontmatter, line).into());
        // The frontmatter is read as text, so that whatever it holds can still be found.
        body = &text;
    }
    BodyReader::read(body, body.len() - markdown_bytes, &mut page);
    let properties: String = own_fields(fields)
        .map(|(name, words)| format!("{name} · {words}\n"))
        .collect();
    page.sections
        .extend(sections_of(Some("Properties"), &properties));
    drop_repeated_observations(&mut page.sections);
    fill_in_from_name(&mut page.about, path);
    tidy_lists(&mut page.about, path);
    page
}

/// The sections of Markdown that is no page, and so has neither frontmatter nor Obsidian's comments.
pub(crate) fn sections_of_markdown(markdown: &str) -> Vec<PageSection> {
    let mut page = VaultPage::default();
    BodyReader::read(markdown, 0, &mut page);
    page.sections
}

/// A parser for Obsidian's kind of Markdown.
pub(super) fn parser_of(body: &str) -> Parser<'_> {
    let options = Options::ENABLE_WIKILINKS | Options::ENABLE_TABLES | Options::ENABLE_MATH;
    Parser::new_ext(body, options)
}

/// Adds the sections, headings, links and tags of a page's body to the page.
struct BodyReader<'a> {
    body: &'a str,
    page: &'a mut VaultPage,
    /// The heading of the section that is being read.
    heading: Option<String>,
    /// Where in the body that section starts.
    section_start: usize,
    /// The words so far of the heading that the parser is within.
    open_heading: Option<String>,
    is_in_code: bool,
}

impl<'a> BodyReader<'a> {
    /// What stands before `markdown_start` is plain text, with which the first section begins.
    fn read(body: &'a str, markdown_start: usize, page: &'a mut VaultPage) {
        let events = parser_of(&body[markdown_start..]).into_offset_iter();
        let mut reader = Self {
            body,
            page,
            heading: None,
            section_start: 0,
            open_heading: None,
            is_in_code: false,
        };
        for (event, span) in TextMergeWithOffset::new(events) {
            reader.take(
                event,
                markdown_start + span.start..markdown_start + span.end,
            );
        }
        reader.end_section(body.len());
    }

    fn take(&mut self, event: Event<'_>, span: Range<usize>) {
        match event {
            Event::Start(Tag::Heading { .. }) => self.start_heading(span),
            Event::End(TagEnd::Heading(level)) => self.end_heading(level),
            Event::Start(Tag::CodeBlock(_)) => self.is_in_code = true,
            Event::End(TagEnd::CodeBlock) => self.is_in_code = false,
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
                self.page
                    .about
                    .links
                    .extend(link_target(link_type, &dest_url));
            }
            Event::Code(words) => self.add_to_heading(&words),
            Event::Text(words) if !self.is_in_code => {
                self.add_to_heading(&words);
                let tags = words.split_whitespace().filter_map(tag_in);
                self.page.about.tags.extend(tags);
            }
            _ => {}
        }
    }

    fn start_heading(&mut self, span: Range<usize>) {
        self.end_section(span.start.max(self.section_start));
        // A paragraph above a rule reads as a heading, and must stay text too.
        let is_long = self.body[span.clone()].chars().count() > MAX_HEADING_CHARS;
        self.section_start = if is_long { span.start } else { span.end };
        self.open_heading = Some(String::new());
    }

    fn add_to_heading(&mut self, words: &str) {
        if let Some(heading) = &mut self.open_heading {
            heading.push_str(words);
        }
    }

    fn end_heading(&mut self, level: HeadingLevel) {
        let words = self.open_heading.take().unwrap_or_default();
        let heading: String = words.chars().take(MAX_HEADING_CHARS).collect();
        let about = &mut self.page.about;
        about
            .outline
            .push(format!("{} {heading}", "#".repeat(level as usize)));
        if level == HeadingLevel::H1 && about.title.is_empty() {
            about.title = heading.clone();
        }
        self.heading = Some(heading);
    }

    fn end_section(&mut self, end: usize) {
        let text = &self.body[self.section_start..end];
        let heading = self.heading.as_deref();
        // Every section is found by the page's title, which therefore needs no section of its own.
        let sections = if heading == Some(&self.page.about.title) {
            sections_of(heading, text)
        } else {
            sections_under(heading, text)
        };
        self.page.sections.extend(sections);
    }
}

/// The page or file that a link names, unless it leads out of the vault.
fn link_target(link_type: LinkType, address: &str) -> Option<String> {
    match link_type {
        // In a table, the bar before an alias is escaped.
        LinkType::WikiLink { .. } => Some(address.trim_end_matches('\\').to_owned()),
        LinkType::Email => None,
        _ => local_target(address),
    }
}

/// exomem repeats a note's claim as an observation, which would then be found twice.
fn drop_repeated_observations(sections: &mut Vec<PageSection>) {
    let is_observations =
        |section: &PageSection| section.heading.as_deref() == Some("Observations");
    let mut said_elsewhere = String::new();
    let mut observation_lines = 0;
    for section in sections.iter() {
        if is_observations(section) {
            observation_lines += section.text.lines().count();
        } else {
            said_elsewhere.push_str(&section.text);
        }
    }
    if observation_lines > MAX_OBSERVATIONS {
        return;
    }
    let is_new = |line: &str| {
        // An observation looks like `- [category] claim`.
        let claim = line.split_once("] ").map_or(line, |(_, claim)| claim);
        !said_elsewhere.contains(claim)
    };
    sections.retain(|section| !is_observations(section) || section.text.lines().any(is_new));
}

/// A page that gives no title or no date takes it from its file's name.
fn fill_in_from_name(about: &mut PageMetadata, path: &str) {
    let stem = stem_of(path);
    if about.date.is_none() {
        about.date = leading_date(stem).and_then(|date| date.day());
    }
    if about.title.is_empty() {
        about.title = stem.to_owned();
    }
}

/// Makes links start from the vault's root, and rids the lists of repeats and of excess.
fn tidy_lists(about: &mut PageMetadata, path: &str) {
    for links in [
        &mut about.links,
        &mut about.supersedes,
        &mut about.superseded_by,
    ] {
        for link in links {
            *link = from_root(link, path);
        }
    }
    for tag in &mut about.tags {
        *tag = tag.nfc().collect();
    }
    about.links.retain(|link| !link_key(link).is_empty());
    for list in [&mut about.tags, &mut about.links, &mut about.aliases] {
        let distinct: IndexSet<String> = list.drain(..).collect();
        list.extend(distinct.into_iter().take(MAX_LISTED));
    }
    about.outline.truncate(MAX_LISTED);
}

/// The tag that a word such as `#project/alpha` spells. A number such as `#12` is no tag.
fn tag_in(word: &str) -> Option<String> {
    let belongs =
        |&c: &char| c.is_alphanumeric() || is_combining_mark(c) || is_emoji(c) || "_-/".contains(c);
    let tag: String = word
        .strip_prefix('#')?
        .chars()
        .take_while(belongs)
        .take(MAX_TAG_CHARS)
        .collect();
    let is_more_than_number = tag.contains(|c: char| c.is_alphabetic() || is_emoji(c));
    is_more_than_number.then_some(tag)
}

fn is_emoji(c: char) -> bool {
    matches!(c, '\u{2600}'..='\u{27bf}' | '\u{2b00}'..='\u{2bff}' | '\u{1f000}'..='\u{1faff}')
}
