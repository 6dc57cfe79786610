//! Reads a Markdown page as Obsidian and exomem do.

use jiff::civil::Date;
use pulldown_cmark::{Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd};
use serde_json::Value;

use super::{About, Page, Section, sections_of};

const MAX_LISTED: usize = 1000;
const MAX_HEADING_CHARS: usize = 120;
/// An Observations section of more lines is kept without being compared with the page.
const MAX_OBSERVATIONS: usize = 100;
/// The fields that we read, or that we, exomem or Obsidian keep about a page. Any other is searched as its text is.
const BOOKKEEPING: &str = "title summary aliases alias tags tag type category source_type status pinned created date updated captured supersedes \
    superseded_by sources file id exomem_id project projects entity_type ingested_into evidence_file binary_sha256 binary_size original_filename cssclasses";

/// The frontmatter without its fences, if there is any, and what follows it.
pub(super) fn split_frontmatter(text: &str) -> (Option<&str>, &str) {
    let mut lines = text.split_inclusive('\n');
    let Some(start) = lines.next().filter(|first| first.trim_end() == "---").map(str::len) else { return (None, text) };
    let mut end = start;
    for line in lines {
        if matches!(line.trim_end(), "---" | "...") {
            return (Some(&text[start..end]), &text[end + line.len()..]);
        }
        end += line.len();
    }
    (None, text)
}

/// The page after its frontmatter and its title.
pub fn body_of(text: &str) -> &str {
    let body = split_frontmatter(text).1.trim_start_matches(['\r', '\n']);
    body.strip_prefix("# ")
        .map_or(body, |rest| rest.split_once('\n').unwrap_or_default().1.trim_start_matches(['\r', '\n']))
}

/// The fields, or the line at which the YAML goes wrong.
pub(super) fn fields_in(yaml: &str) -> Result<Value, u64> {
    let fields = serde_saphyr::from_str::<Option<Value>>(yaml)
        .map_err(|error| error.location().map_or(1, |place| place.line()))?;
    Some(fields.unwrap_or_default()).filter(|fields| fields.is_object() || fields.is_null()).ok_or(1)
}

/// What a link and a page's path are compared by.
pub fn link_key(link: &str) -> String {
    let target =
        link.trim().trim_start_matches("[[").trim_end_matches("]]").split(['#', '|']).next().unwrap_or_default();
    let target = target.trim().trim_end_matches('\\').trim_start_matches('/').to_lowercase();
    target.strip_suffix(".md").unwrap_or(&target).to_owned()
}

/// One value or a list of them. An unquoted `[[link]]` is a list within a list.
fn words_in(value: &Value) -> Vec<String> {
    match value {
        Value::Array(list) => list.iter().flat_map(words_in).collect(),
        Value::String(word) if !word.trim().is_empty() => vec![word.trim().to_owned()],
        Value::Number(number) => vec![number.to_string()],
        _ => Vec::new(),
    }
}

fn day_in(text: &str) -> Option<Date> {
    text.get(..10).filter(|day| day.as_bytes()[4] == b'-')?.parse().ok()
}

fn about_in(fields: &Value) -> About {
    let list = |names: &[&str]| names.iter().flat_map(|name| words_in(&fields[name])).collect::<Vec<_>>();
    let word = |name: &str| words_in(&fields[name]).into_iter().next();
    let link = |word: String| word.trim_start_matches("[[").trim_end_matches("]]").to_owned();
    let linked = fields
        .as_object()
        .into_iter()
        .flatten()
        .flat_map(|(_, value)| words_in(value))
        .filter(|word| word.starts_with("[["));
    About {
        title: word("title").unwrap_or_default(),
        aliases: list(&["aliases", "alias"]),
        tags: list(&["tags", "tag"])
            .iter()
            .flat_map(|tags| tags.split([',', ' ']))
            .map(|tag| tag.trim_start_matches('#').to_owned())
            .filter(|tag| !tag.is_empty())
            .collect(),
        kind: word("type"),
        category: word("category").or_else(|| word("source_type").filter(|kind| kind == "episode")),
        status: word("status").map(|status| status.to_lowercase()),
        is_pinned: fields["pinned"] == true,
        // Being superseded updates a page, and must not make what it says the newer.
        date: list(if word("superseded_by").is_some() {
            &["created", "date", "updated"]
        } else {
            &["updated", "date", "created", "captured"]
        })
        .iter()
        .find_map(|time| day_in(time)),
        links: linked.map(link).collect(),
        supersedes: list(&["supersedes"]).into_iter().map(link).collect(),
        superseded_by: list(&["superseded_by"]).into_iter().map(link).collect(),
        ..About::default()
    }
}

/// The fields that say something of the page's subject, other than its summary.
fn own_fields(fields: &Value) -> impl Iterator<Item = (&str, String)> {
    let own = fields
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(name, _)| !BOOKKEEPING.split(' ').any(|known| known == *name));
    own.map(|(name, value)| (name.as_str(), words_in(value).join(", "))).filter(|(_, words)| !words.is_empty())
}

/// What a reader of its body would miss, each as `name: words`.
pub fn properties_of(text: &str) -> Vec<String> {
    let fields = split_frontmatter(text).0.and_then(|yaml| fields_in(yaml).ok()).unwrap_or_default();
    let summary = fields["summary"].as_str().map(|words| ("summary", words.to_owned()));
    summary.into_iter().chain(own_fields(&fields)).map(|(name, words)| format!("{name}: {words}")).collect()
}

/// `path` is from the vault's root.
pub fn read_markdown(path: &str, text: &str) -> Page {
    let text = text.replace("\r\n", "\n");
    let (yaml, mut body) = split_frontmatter(&text);
    let parsed = yaml.map_or(Ok(Value::Null), fields_in);
    let mut about = about_in(parsed.as_ref().unwrap_or(&Value::Null));
    let fields: String =
        parsed.iter().flat_map(own_fields).map(|(name, words)| format!("{name} · {words}\n")).collect();
    let summary = parsed.as_ref().ok().and_then(|fields| fields["summary"].as_str());
    let mut sections = sections_of(None, summary.unwrap_or_default());
    if let Err(line) = parsed {
        // Whatever it holds can still be found.
        (about.problem, body) = (Some(format!("Its frontmatter is not valid YAML, at line {}.", line + 1)), &text);
    }

    let (mut heading, mut start, mut reading, mut is_code) = (None::<String>, 0, None::<String>, false);
    let options = Options::ENABLE_WIKILINKS
        | Options::ENABLE_TABLES
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS
        | Options::ENABLE_MATH;
    for (event, span) in Parser::new_ext(body, options).into_offset_iter() {
        match event {
            Event::Start(Tag::Heading { .. }) => {
                sections.extend(under(heading.as_deref(), &body[start..span.start.max(start)], &about.title));
                // A paragraph above a rule reads as a heading, and must stay text too.
                let is_long = body[span.clone()].chars().nth(MAX_HEADING_CHARS).is_some();
                (start, reading) = (if is_long { span.start } else { span.end }, Some(String::new()));
            }
            Event::End(TagEnd::Heading(level)) => {
                heading = reading.take().map(|words| words.chars().take(MAX_HEADING_CHARS).collect());
                about.outline.extend(heading.iter().map(|words| format!("{} {words}", "#".repeat(level as usize))));
                if level == HeadingLevel::H1 && about.title.is_empty() {
                    about.title = heading.clone().unwrap_or_default();
                }
            }
            Event::Start(Tag::CodeBlock(_) | Tag::MetadataBlock(_)) => is_code = true,
            Event::End(TagEnd::CodeBlock | TagEnd::MetadataBlock(_)) => is_code = false,
            Event::Start(Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. }) => {
                about.links.extend(if matches!(link_type, LinkType::WikiLink { .. }) {
                    // In a table, the bar before an alias is escaped.
                    Some(dest_url.trim_end_matches('\\').to_owned())
                } else {
                    local_target(path, &dest_url).filter(|_| link_type != LinkType::Email)
                });
            }
            Event::Code(words) => reading.iter_mut().for_each(|reading| reading.push_str(&words)),
            Event::Text(words) if !is_code => {
                reading.iter_mut().for_each(|reading| reading.push_str(&words));
                about.tags.extend(words.split_whitespace().filter_map(tag_in));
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
    let observations = sections.iter().filter(|section| section.heading.as_deref() == Some("Observations"));
    let are_many = observations.flat_map(|section| section.text.lines()).nth(MAX_OBSERVATIONS).is_some();
    sections.retain(|section| {
        are_many
            || section.heading.as_deref() != Some("Observations")
            || section.text.lines().any(|line| !said.contains(line.split_once("] ").map_or(line, |(_, claim)| claim)))
    });

    let name = path.rsplit('/').next().unwrap_or_default();
    about.date = about.date.or_else(|| day_in(name));
    if about.title.is_empty() {
        about.title = name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_owned();
    }
    about.links.retain(|link| !link_key(link).is_empty());
    for list in [&mut about.tags, &mut about.links, &mut about.aliases] {
        *list =
            std::mem::take(list).into_iter().collect::<indexmap::IndexSet<_>>().into_iter().take(MAX_LISTED).collect();
    }
    about.outline.truncate(MAX_LISTED);
    Page { about, sections }
}

/// A heading with nothing under it is its own text, unless it is the title, by which every section is found.
fn under(heading: Option<&str>, text: &str, title: &str) -> Vec<Section> {
    sections_of(heading, heading.filter(|heading| text.trim().is_empty() && *heading != title).unwrap_or(text))
}

fn tag_in(word: &str) -> Option<String> {
    let tag: String =
        word.strip_prefix('#')?.chars().take_while(|&c| c.is_alphanumeric() || "_-/".contains(c)).take(80).collect();
    tag.contains(char::is_alphabetic).then_some(tag)
}

/// Where an ordinary link leads within the vault. One with no folder in it is looked for anywhere, as a wikilink is.
fn local_target(page: &str, link: &str) -> Option<String> {
    let mut base = url::Url::parse("vault:///").ok()?;
    base.path_segments_mut().ok()?.pop_if_empty().extend(page.split('/').filter(|_| link.starts_with('.')));
    let target =
        base.join(link).ok().filter(|target| target.scheme() == "vault" && !link.starts_with(['#', '/', '\\']))?;
    Some(percent_encoding::percent_decode_str(target.path().strip_prefix('/')?).decode_utf8().ok()?.into_owned())
}
