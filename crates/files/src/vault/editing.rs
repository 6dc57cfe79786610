//! Changes the properties or the body of a page, without touching the rest of it.

use serde_json::{Map, Value};

use super::comments::comments_in;
use super::frontmatter::{body_of, field_line, fields_in, split_frontmatter};
use crate::error::{Error, Result};

fn line_end_of(page: &str) -> &'static str {
    if page.contains("\r\n") { "\r\n" } else { "\n" }
}

/// Sets frontmatter fields, or with null takes them out. It refuses unless the result reads back as
/// just that change.
pub fn with_fields(page: &str, changes: &[(&str, Value)]) -> Result<String> {
    let (yaml, body) = split_frontmatter(page);
    let yaml = yaml.unwrap_or_default();
    let line_end = line_end_of(page);
    let mut wanted = parse_fields(yaml)?;
    let mut edited = without_fields(yaml, changes);
    for (name, value) in changes {
        wanted.remove(*name);
        if !value.is_null() {
            wanted.insert((*name).to_owned(), value.clone());
            edited += &field_line(name, value, line_end);
        }
    }
    if parse_fields(&edited).ok() != Some(wanted) {
        return Err(Error::Unsafe);
    }
    Ok(format!("---{line_end}{edited}---{line_end}{body}"))
}

fn parse_fields(yaml: &str) -> Result<Map<String, Value>> {
    match fields_in(yaml) {
        Ok(Value::Object(fields)) => Ok(fields),
        Ok(_) => Ok(Map::new()),
        Err(invalid) => Err(Error::Unparsed {
            format: "YAML",
            line: invalid.line_in_page,
        }),
    }
}

/// The frontmatter without the lines of the fields that are to change.
fn without_fields(yaml: &str, changes: &[(&str, Value)]) -> String {
    let mut kept = String::new();
    let mut is_in_changed_field = false;
    for line in yaml.split_inclusive('\n') {
        let starts_field = !line.starts_with([' ', '\t', '-']);
        if starts_field {
            let name = line.split(':').next();
            is_in_changed_field = changes.iter().any(|(changed, _)| name == Some(changed));
        }
        if !is_in_changed_field {
            kept.push_str(line);
        }
    }
    kept
}

/// Replaces what follows the frontmatter and the title. If `body` has frontmatter, that is left out, and
/// if it starts with a title, that replaces the page's. The old body's comments go to the end, since
/// whoever wrote the new one was not shown them.
pub fn with_body(page: &str, body: &str) -> String {
    let mut head = page[..page.len() - body_of(page).len()]
        .trim_end()
        .to_owned();
    let line_end = line_end_of(page);
    let mut body = split_frontmatter(body).1.trim_start_matches(['\r', '\n']);
    if let (Some(old_title), Some(new_title)) = (heading_of(page), heading_of(body)) {
        head = format!(
            "{}{new_title}",
            head.strip_suffix(old_title).unwrap_or(&head)
        );
        body = body_of(body);
        // A property outranks the heading, so it has to follow.
        let fields = parse_fields(split_frontmatter(page).0.unwrap_or_default());
        if new_title != old_title && fields.is_ok_and(|fields| fields.contains_key("title")) {
            head = with_fields(&head, &[("title", new_title.into())]).unwrap_or(head);
        }
    }
    let mut lines: Vec<&str> = body.trim_end().lines().collect();
    let old_body = body_of(page);
    for comment in comments_in(old_body) {
        if !body.contains(&old_body[comment.clone()]) {
            lines.push("");
            lines.extend(old_body[comment].lines());
        }
    }
    let gap = if head.is_empty() {
        String::new()
    } else {
        line_end.repeat(2)
    };
    format!("{head}{gap}{}{line_end}", lines.join(line_end))
}

/// The title with which a page's text starts.
fn heading_of(page: &str) -> Option<&str> {
    let text = split_frontmatter(page).1.trim_start_matches(['\r', '\n']);
    Some(text.lines().next()?.strip_prefix("# ")?.trim_end())
}
