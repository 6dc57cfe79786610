//! Tells the user's own words from what a client sends through the same hook.
//!
//! A background task's notification, a teammate's message and an editor's open file all arrive as
//! prompts. Clients put each in an envelope: an element such as `<task-notification>`, which starts
//! a line. Its name, or that of its first field, has several words, unlike the names of HTML.

/// A shorter line in capitals, such as `[BUILD FAILED]`, may start a log that the user has pasted.
const MIN_BANNER_WORDS: usize = 4;

/// The prompt without its envelopes, and without what the client writes around them.
pub(super) fn typed_words(prompt: &str) -> String {
    if prompt.trim_start().lines().next().is_some_and(is_banner) {
        return String::new();
    }
    let mut lines = Vec::new();
    let mut follows_envelope = false;
    let mut rest = prompt.trim_start();
    while !rest.is_empty() {
        if let Some(name) = envelope_name(rest) {
            let Some((_, after)) = rest.split_once(&format!("</{name}>")) else {
                // An element that never closes is no envelope, so the user may have typed it.
                lines.push(rest);
                break;
            };
            follows_envelope = true;
            rest = after.trim_start();
            continue;
        }
        let (line, after) = rest.split_once('\n').unwrap_or((rest, ""));
        if !(follows_envelope && points_to_file(line)) {
            lines.push(line);
        }
        follows_envelope = false;
        rest = after.trim_start();
    }
    lines.join("\n")
}

/// The name of the envelope that `text` starts with.
fn envelope_name(text: &str) -> Option<&str> {
    let name = element_name(text)?;
    let first_field = text
        .split_once('>')
        .and_then(|(_, content)| element_name(content.trim_start()));
    if has_several_words(name) || first_field.is_some_and(has_several_words) {
        Some(name)
    } else {
        None
    }
}

fn has_several_words(element_name: &str) -> bool {
    element_name.contains(['-', '_'])
}

/// The name in the opening tag that `text` starts with.
fn element_name(text: &str) -> Option<&str> {
    let tag = text.strip_prefix('<')?;
    let length = tag.find(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_')?;
    let (name, after) = tag.split_at(length);
    (name.starts_with(char::is_alphabetic) && after.starts_with(['>', ' ', '\n'])).then_some(name)
}

/// A line in capitals and brackets, with which a client tells its model that the user is not
/// speaking.
fn is_banner(line: &str) -> bool {
    let Some(words) = line
        .trim_end()
        .strip_prefix('[')
        .and_then(|line| line.strip_suffix(']'))
    else {
        return false;
    };
    let capital_words = words
        .split_whitespace()
        .filter(|word| word.chars().all(char::is_uppercase));
    !words.contains(char::is_lowercase) && capital_words.count() >= MIN_BANNER_WORDS
}

/// A line of the form `label: /path`, which says where the rest of a notification is.
fn points_to_file(line: &str) -> bool {
    line.split_once(": ")
        .is_some_and(|(_, place)| std::path::Path::new(place.trim()).is_absolute())
}
