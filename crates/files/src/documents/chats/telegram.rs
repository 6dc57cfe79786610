//! Reads the `messages.html` that Telegram Desktop exports.
//!
//! Each message is an element of the classes `message` and `default`. It holds a `date`, whose
//! title has the day, a `from_name` unless the same person wrote the one before, and a `text`.

use html2text::render::TrivialDecorator;
use html2text::{Element, Handle, RcDom};
use tomc_engine::{ATTACHMENT, ChatColumns, Message};

use crate::documents::html::LINE_WIDTH;

/// Only a page that has this is parsed.
const MESSAGE_MARK: &str = "class=\"message default";
/// Elements of these classes hold Telegram's own remarks, such as a file's size or "via @bot".
const REMARK_CLASSES: [&str; 2] = ["details", "description"];

pub(super) fn read(page: &str) -> Option<Vec<Message<'static>>> {
    if !page.contains(MESSAGE_MARK) {
        return None;
    }
    let dom = html2text::config::plain()
        .parse_html(page.as_bytes())
        .ok()?;
    let mut rows = Vec::new();
    let mut sender = String::new();
    for message in outermost(&dom.document, |node| has_class(node, "message")) {
        // The others are notices, and the dividers between days.
        if !has_class(&message, "default") {
            continue;
        }
        if let Some(name) = own_parts(&message, "from_name").first() {
            sender = text_without_remarks(name)?;
        }
        let time = attribute(own_parts(&message, "date").first()?, "title")?;
        rows.push(vec![time, sender.clone(), said_in(&message)?]);
    }
    ChatColumns::of(&["time", "sender", "text"])?.messages(&rows)
}

/// A message's words, its attachments and whatever it forwards.
fn said_in(message: &Handle) -> Option<String> {
    let mut lines = Vec::new();
    let is_forwarded = |node: &Handle| has_class(node, "forwarded") && has_class(node, "body");
    for forwarded in outermost(message, is_forwarded) {
        lines.push(match own_parts(&forwarded, "from_name").first() {
            Some(name) => format!("[forwarded from {}]", text_without_remarks(name)?),
            None => "[forwarded]".to_owned(),
        });
    }
    let is_content = |node: &Handle| has_class(node, "media_wrap") || has_class(node, "text");
    for part in outermost(message, is_content) {
        if has_class(&part, "text") {
            lines.push(text_with_links(&part)?);
        } else {
            let line = format!("{ATTACHMENT} {}", text_without_remarks(&part)?);
            lines.push(line.trim_end().to_owned());
        }
    }
    Some(lines.join("\n"))
}

/// The elements of a class in a message, without those of a message that it forwards.
fn own_parts(message: &Handle, class: &str) -> Vec<Handle> {
    let mut parts = outermost(message, |node| {
        has_class(node, class) || has_class(node, "forwarded")
    });
    parts.retain(|part| has_class(part, class));
    parts
}

/// An element's text, and after it each address that a link hides behind other words.
fn text_with_links(element: &Handle) -> Option<String> {
    let mut text = text_of(element)?;
    for link in outermost(element, |node| attribute(node, "href").is_some()) {
        let address = attribute(&link, "href")?;
        if address.starts_with("http") && !text.contains(&address) {
            text.extend([" (", &address, ")"]);
        }
    }
    Some(text)
}

/// Empties the remarks within an element, and returns the text that is left.
fn text_without_remarks(element: &Handle) -> Option<String> {
    let is_remark = |node: &Handle| REMARK_CLASSES.iter().any(|class| has_class(node, class));
    for remark in outermost(element, is_remark) {
        remark.children.borrow_mut().clear();
    }
    text_of(element)
}

fn text_of(element: &Handle) -> Option<String> {
    let fragment = RcDom {
        document: element.clone(),
        ..RcDom::default()
    };
    let converter =
        html2text::config::with_decorator(TrivialDecorator::new()).allow_width_overflow();
    let tree = converter.dom_to_render_tree(&fragment).ok()?;
    let text = converter.render_to_string(tree, LINE_WIDTH).ok()?;
    Some(text.trim().to_owned())
}

/// The wanted elements below `root` that lie within no other wanted one, in the page's order.
fn outermost(root: &Handle, is_wanted: impl Fn(&Handle) -> bool) -> Vec<Handle> {
    let mut found = Vec::new();
    let mut waiting: Vec<Handle> = root.children.borrow().iter().rev().cloned().collect();
    while let Some(node) = waiting.pop() {
        if is_wanted(&node) {
            found.push(node);
        } else {
            waiting.extend(node.children.borrow().iter().rev().cloned());
        }
    }
    found
}

fn has_class(node: &Handle, class: &str) -> bool {
    attribute(node, "class").is_some_and(|classes| classes.split(' ').any(|name| name == class))
}

fn attribute(node: &Handle, name: &str) -> Option<String> {
    let Element { attrs, .. } = &node.data else {
        return None;
    };
    let attributes = attrs.borrow();
    let found = attributes.iter().find(|found| &*found.name.local == name)?;
    Some(found.value.to_string())
}
