//! How closely the words between a label and a value tie the two together.

use std::ops::Range;

use super::around::{last_line, text_after, text_before};
use crate::source::history::Role;
use crate::text::script::{fold, is_han};
use crate::text::terms::is_stop_word;

/// A longer stretch between a label and a value makes no statement about the value.
const MAX_STATEMENT_BYTES: usize = 80;
/// A reply that only hands a value over has at most this many other words.
const MAX_REPLY_WORDS: usize = 6;
/// After more lines than this, the talk has moved on from the label.
const MAX_LINES_BETWEEN: usize = 2;
/// This much of a value's line is read on each side of it.
const LINE_BYTES: usize = 160;

/// The words with which a sentence gives something a value.
const ENGLISH_LINKS: [&str; 19] = [
    "is", "s", "was", "are", "be", "been", "has", "now", "still", "just", "as", "to", "from",
    "set", "changed", "reset", "use", "should", "value",
];
const CHINESE_LINKS: &str = "是为系改换设置成了从用就已经现在的新值即填应该还都也";
const SIGNS: [char; 10] = [':', '=', '：', '＝', '>', '→', '|', '—', '–', '\t'];

/// From the loosest to the tightest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Link {
    /// The value has a name of its own, in another line than the label.
    Named,
    /// They are in different sentences.
    Far,
    /// They are in one sentence: "the password form rejects X".
    Near,
    /// The sentence gives a value to something that has to do with the label: "password hashing is
    /// X".
    Stated,
    /// Nothing stands between them: "password X".
    Adjacent,
    /// The value is all that answers a line about the label.
    Answered,
    /// The sentence gives the value to the label: "the password for staging is X".
    Direct,
}

/// The link between a label that ends at `label_end` and a value that follows it.
pub(super) fn link_to_later_value(text: &str, label_end: usize, value: &Range<usize>) -> Link {
    let gap = &text[label_end..value.start];
    match last_sentence_start(gap) {
        Some(start) => link_across_sentences(
            &gap[..start],
            &gap[start..],
            text_after(text, value.end, LINE_BYTES),
        ),
        // Commas set off the value in "my PIN, 4821, is needed".
        None if gap == ", " && text[value.end..].starts_with(", ") => Link::Adjacent,
        None => link_within_sentence(gap),
    }
}

/// The link between a value and a label that follows it, as in "X is the key".
pub(super) fn link_to_earlier_value(
    text: &str,
    value: &Range<usize>,
    label_start: usize,
) -> Option<Link> {
    let gap = fold(&text[value.end..label_start]);
    if last_sentence_start(&gap).is_some() {
        // The next sentence or message may say what a value was, if that stood alone.
        let before = last_line(text_before(text, value.start, LINE_BYTES));
        let (after, later) = gap.split_once('\n')?;
        let is_alone = word_count(without_role(before)) + word_count(after) == 0;
        let is_a_remark = !later.trim().contains('\n') && word_count(later) > 1;
        return (is_alone && is_a_remark).then_some(Link::Stated);
    }
    let gap = gap.trim_start_matches(|c: char| c.is_whitespace() || "\"'`*”」".contains(c));
    let mut words = english_words(gap);
    let has_verb = words
        .next()
        .is_some_and(|word| gap.starts_with(word) && ["is", "was", "as"].contains(&word));
    // "X is the key" names the value, and "X is missing from the key" does not.
    let says_what_it_is = (has_verb && words.next().is_none_or(is_stop_word))
        || gap.starts_with("<-")
        || (gap.starts_with('(') && !gap.contains(')'))
        || gap.chars().take(4).any(|c| "是为成".contains(c));
    Some(if says_what_it_is && !gap.contains([',', ';']) {
        Link::Stated
    } else {
        Link::Near
    })
}

/// Returns the link that `gap` makes between a label and a value in the same sentence.
pub(super) fn link_within_sentence(gap: &str) -> Link {
    if gap.len() > MAX_STATEMENT_BYTES {
        return Link::Near;
    }
    let gap = fold(gap);
    let words: Vec<&str> = english_words(&gap).collect();
    let ending = gap.trim_end_matches(|c: char| c == ' ' || "\"'`*\\(“「『".contains(c));
    let ends_with_link = ending.ends_with(SIGNS)
        || ending.ends_with(" -")
        || ending.ends_with(|c: char| CHINESE_LINKS.contains(c))
        || words
            .last()
            .is_some_and(|word| ENGLISH_LINKS.contains(word) && ending.ends_with(word));
    let has_only_links =
        words.iter().all(|word| ENGLISH_LINKS.contains(word)) && has_only_chinese_links(&gap);
    // In "the password for staging is", the words after the label only say which one is meant.
    let narrows_the_label = gap.starts_with(" (")
        || (gap.starts_with(' ')
            && words
                .first()
                .is_some_and(|&word| is_stop_word(word) && word != "is"));
    // In 密码明明就是, an adverb stands before the verb. 加密用的是 has a subject of its own.
    let has_no_other_subject = ending
        .strip_suffix('是')
        .and_then(|before| before.matches(is_han).next_back())
        .is_some_and(|word| word != "的" && is_stop_word(word));
    let ends_with_to = words
        .last()
        .is_some_and(|word| ["to", "from"].contains(word));

    if !gap.contains(char::is_alphanumeric) && !ends_with_link {
        // A comma and a quote stand between the arguments of a call.
        let is_a_list = gap.contains([',', ';', '、']) && !gap.ends_with(['"', '\'']);
        if is_a_list {
            Link::Near
        } else {
            Link::Adjacent
        }
    } else if !ends_with_link {
        Link::Near
    } else if let Some((_, last_clause)) = gap.rsplit_once([',', ';']) {
        link_after_aside(last_clause)
    } else if has_only_links || has_no_other_subject || (narrows_the_label && !ends_with_to) {
        Link::Direct
    } else if ends_with_to {
        Link::Near
    } else {
        Link::Stated
    }
}

/// In "the key, if you need it, is X" the sentence comes back to the label. In "the key broke, and
/// HEAD is X" it has moved on to another subject.
fn link_after_aside(last_clause: &str) -> Link {
    let refers_back = |word: &str| is_stop_word(word) || ["one", "old", "new"].contains(&word);
    let has_no_subject = english_words(last_clause)
        .all(|word| refers_back(word) || ENGLISH_LINKS.contains(&word))
        && has_only_chinese_links(last_clause);
    if has_no_subject && !last_clause.trim_end().ends_with("to") {
        Link::Direct
    } else if last_clause.trim_end_matches([' ', '`']).ends_with(':') {
        Link::Stated
    } else {
        Link::Near
    }
}

/// A question in one message and a bare value in the next are as good as one sentence. `earlier`
/// runs from the label to the value's sentence, and `before` and `after` stand around the value.
fn link_across_sentences(earlier: &str, before: &str, after: &str) -> Link {
    let lines_between = earlier
        .trim_end()
        .lines()
        .skip(1)
        .filter(|line| line.contains(char::is_alphabetic))
        .count();
    let asks = earlier
        .trim_end_matches(|c: char| c.is_whitespace() || "`*".contains(c))
        .ends_with(['?', '？', ':', '：']);
    let is_asked_for = asks && lines_between == 0;
    let before = without_role(before);
    // In "token count: 5", the label has had its value.
    let own_value = earlier
        .lines()
        .next()
        .and_then(|line| line.split_once([':', '=']));
    let counts_something = own_value.is_some_and(|(_, value)| value.trim().parse::<u64>().is_ok());
    if counts_something || (has_own_name(before) && !is_asked_for) {
        return Link::Named;
    }
    let rest_of_clause = after
        .split(['\n', '。', '，', ',', '.'])
        .next()
        .unwrap_or_default();
    let other_words = word_count(before) + word_count(rest_of_clause);
    let is_presented = before
        .trim_end_matches([' ', '`', '"'])
        .ends_with([':', '：']);
    let says_nothing_else = word_count(rest_of_clause) == 0
        && link_within_sentence(before) >= Link::Stated
        && !is_presented;
    match other_words {
        _ if lines_between > MAX_LINES_BETWEEN => Link::Far,
        0 if is_asked_for => Link::Answered,
        1..=2 if is_asked_for => Link::Adjacent,
        0 if lines_between == 0 => Link::Adjacent,
        1..=MAX_REPLY_WORDS if lines_between == 0 && says_nothing_else => Link::Adjacent,
        0..=MAX_REPLY_WORDS if asks || is_presented => Link::Stated,
        0..=MAX_REPLY_WORDS => Link::Near,
        _ if is_asked_for => Link::Near,
        _ => Link::Far,
    }
}

/// Where the last sentence or line of `gap` starts, if it has more than one.
fn last_sentence_start(gap: &str) -> Option<usize> {
    let ends = ["\n", "\\n", ". ", "? ", "! ", "。", "？", "！"];
    ends.iter()
        .filter_map(|end| Some(gap.rfind(end)? + end.len()))
        .max()
}

/// Whether `before` ends as `timeout = ` or `"zone": "` does in a file of settings.
fn has_own_name(before: &str) -> bool {
    let assignment = before.trim_end_matches([' ', '"', '\'', '\\']);
    match assignment.strip_suffix(':') {
        Some(name) => name.starts_with([' ', '\t']) || name.contains(['"', '_', '-']),
        None => assignment.ends_with('='),
    }
}

/// Strips the role that a history writes before each message.
pub(super) fn without_role(line: &str) -> &str {
    match line.split_once(": ") {
        Some((role, said)) if Role::from_name(role).is_some() => said,
        _ => line,
    }
}

fn english_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
}

/// Counts words. Two Chinese characters count as one.
fn word_count(text: &str) -> usize {
    english_words(text).count() + text.matches(is_han).count().div_ceil(2)
}

/// Whether every Chinese character of `text` is one that links. This holds if it has none.
fn has_only_chinese_links(text: &str) -> bool {
    text.chars()
        .all(|c| !is_han(c) || CHINESE_LINKS.contains(c))
}
