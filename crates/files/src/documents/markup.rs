//! Finds the words in Office's XML, whose formats all put them in `t` elements, within paragraphs
//! and table rows.

use roxmltree::Node;

use super::tables::row_of;

fn name<'a>(node: Node<'a, '_>) -> &'a str {
    node.tag_name().name()
}

/// Every element with this name within `node`, in any namespace.
pub(super) fn named<'a, 'x>(
    node: Node<'a, 'x>,
    wanted: &'static str,
) -> impl Iterator<Item = Node<'a, 'x>> {
    node.descendants().filter(move |node| name(*node) == wanted)
}

/// An attribute in any namespace.
pub(super) fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.attributes()
        .rfind(|attribute| attribute.name() == name)
        .map(|attribute| attribute.value())
}

/// Whether an element holds what a reader does not see, or sees elsewhere: a text box's copy for
/// older programs, the place from which text was moved, a reading aid above a word, tab stops, or a
/// slide's number.
fn is_unseen(node: Node<'_, '_>) -> bool {
    matches!(name(node), "Fallback" | "moveFrom" | "rt" | "rPh" | "pPr")
        || node.attribute("type") == Some("slidenum")
}

/// The outermost elements within `node` that have one of these names.
fn outermost<'a, 'x>(node: Node<'a, 'x>, names: &[&str]) -> Vec<Node<'a, 'x>> {
    let mut found = Vec::new();
    for child in node.children().filter(|child| !is_unseen(*child)) {
        if names.contains(&name(child)) {
            found.push(child);
        } else {
            found.extend(outermost(child, names));
        }
    }
    found
}

/// The paragraphs, table rows, series of a chart and texts of comments.
pub(super) fn blocks<'a, 'x>(node: Node<'a, 'x>) -> Vec<Node<'a, 'x>> {
    outermost(node, &["p", "tr", "ser", "text"])
}

/// The text within `node`, with a line for each block that is not empty.
pub(super) fn lines_of(node: Node<'_, '_>) -> String {
    let lines: Vec<String> = blocks(node)
        .into_iter()
        .map(line_of)
        .filter(|line| !line.is_empty())
        .collect();
    lines.join("\n")
}

/// A paragraph as a line. A table's row and a chart's series become rows of Markdown.
pub(super) fn line_of(block: Node<'_, '_>) -> String {
    match name(block) {
        "tr" => row_of(outermost(block, &["tc"]).into_iter().map(words_of)),
        "ser" => rows_of_series(block),
        "text" if block.first_element_child().is_none() => own_text(block),
        _ => words_of(block),
    }
}

/// A chart's series has its name, its labels and its numbers each in a list of `v` elements.
fn rows_of_series(series: Node<'_, '_>) -> String {
    let mut rows = Vec::new();
    for list in series.children() {
        if named(list, "v").next().is_some() {
            rows.push(row_of(named(list, "v").map(own_text)));
        }
    }
    rows.join("\n")
}

fn own_text(node: Node<'_, '_>) -> String {
    node.text().unwrap_or_default().to_owned()
}

fn words_of(node: Node<'_, '_>) -> String {
    let mut words = String::new();
    append_words(node, &mut words);
    words.trim().to_owned()
}

fn append_words(node: Node<'_, '_>, words: &mut String) {
    for child in node.children().filter(|child| !is_unseen(*child)) {
        match name(child) {
            "t" => words.push_str(child.text().unwrap_or_default()),
            "noBreakHyphen" => words.push('-'),
            "br" | "cr" | "tab" | "ptab" => words.push(' '),
            // A paragraph within a paragraph is that of a text box.
            "p" => words.extend([" ", &words_of(child), " "]),
            _ => append_words(child, words),
        }
    }
}
