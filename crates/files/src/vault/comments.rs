//! Finds Obsidian's comments, which stand between `%%` and `%%` and are for the writer's eyes only.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag};

const MARK: &str = "%%";

/// Where the comments are, with their marks. One that opens a line and is never closed runs to the
/// end. In code the marks are only text.
pub(super) fn comments_in(page: &str) -> Vec<Range<usize>> {
    let mut comments = Vec::new();
    if !page.contains(MARK) {
        return comments;
    }
    let code: Vec<Range<usize>> = Parser::new(page)
        .into_offset_iter()
        .filter(|(event, _)| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_))))
        .map(|(_, span)| span)
        .collect();
    let is_in_code = |place: usize| {
        let next = code.get(code.partition_point(|span| span.end <= place));
        next.is_some_and(|span| span.contains(&place))
    };
    let mut marks = page.match_indices(MARK).map(|(place, _)| place);
    while let Some(start) = marks.find(|&place| !is_in_code(place)) {
        let opens_line = start == 0 || page[..start].ends_with('\n');
        match marks.next() {
            Some(end) => comments.push(start..end + MARK.len()),
            None if opens_line => comments.push(start..page.len()),
            None => {}
        }
    }
    comments
}

pub fn without_comments(page: &str) -> Cow<'_, str> {
    let comments = comments_in(page);
    if comments.is_empty() {
        return page.into();
    }
    let mut shown = String::new();
    let mut shown_to = 0;
    for comment in comments {
        shown += &page[shown_to..comment.start];
        shown_to = comment.end;
    }
    (shown + &page[shown_to..]).into()
}
