//! Reads the forms that state a fact outright: `key = value`, `key: value`, `B copies A` and
//! `x -[relation]-> y`. A line that fits none of them is prose, never an error.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;

use super::prose::{is_assertion, states_a_value};
use super::speech::{is_personal, is_talk, split_label};
use super::words::{alternatives, any_of, listed};
use crate::text::pattern;
use crate::text::script::{fold, is_unspaced, simplified_in_place};
use crate::text::terms::is_stop_word;

/// A longer key or value is a stretch of prose that happens to hold a sign.
const MAX_KEY_CHARS: usize = 80;
const MAX_KEY_WORDS: usize = 4;
const MAX_VALUE_CHARS: usize = 240;
/// After a label in lower case, more words than this are a remark and no value.
const MAX_LISTED_WORDS: usize = 12;
/// This many labels may stand before a statement, as in `FYI: update: port = 7002`.
const MAX_LABELS: usize = 2;
/// An introduction of more Chinese characters than this is a clause, and no mere label.
const MAX_LABEL_GLYPHS: usize = 5;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Statement<'a> {
    /// `key = value`
    Assign { key: &'a str, value: &'a str },
    /// `key: value`, which prose also uses for other things.
    List { key: &'a str, value: &'a str },
    /// `B copies A`
    Copy { target: &'a str, source: &'a str },
    /// `x -[relation]-> y`
    Edge {
        from: &'a str,
        relation: &'a str,
        to: &'a str,
    },
}

static ANNOUNCING: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| listed(|words| words.announcing_labels));
static DISCLAIMING: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| listed(|words| words.disclaiming_labels));
static STRUCTURING: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| listed(|words| words.structuring_labels));
static CLOSING_ENDINGS: LazyLock<Vec<&str>> =
    LazyLock::new(|| listed(|words| words.closing_label_endings));
static ENVIRONMENTS: LazyLock<Vec<&str>> = LazyLock::new(|| listed(|words| words.environments));
static CODE_WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| listed(|words| words.code_words));
static KEY_LINKS: LazyLock<Vec<&str>> = LazyLock::new(|| listed(|words| words.key_links));

static BULLET: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:[-*+•·]\s+(?:\[[xX]\]\s+)?|[0-9]{1,3}(?:[.)]\s+|、))"));
static KEY_LEAD: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!("^(?:{})+", alternatives(|words| words.key_leads))));
static CLAUSE_MARK: LazyLock<Regex> = LazyLock::new(|| any_of(|words| words.clause_marks));
static EDGE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\s*-\[([^\[\]]{1,80})\]->\s*"));
static COPY: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(.{1,80}?)(?: copies | ?复制[自了]? ?)(.{1,80}?)(?: ?的值)?$"));

fn first_word(label: &str) -> String {
    fold(label.split(' ').next().unwrap_or(label))
}

/// Whether `label:` introduces what follows, and so is neither a speaker nor a key.
pub(crate) fn is_discourse_label(label: &str) -> bool {
    let first = first_word(label);
    let is_alone_or_numbered = label
        .split(' ')
        .skip(1)
        .all(|word| word.len() <= 1 || word.starts_with(char::is_numeric));
    let folded = fold(label);
    let closes_a_choice = CLOSING_ENDINGS
        .iter()
        .any(|ending| folded.ends_with(ending));
    let is_listed = [&ANNOUNCING, &DISCLAIMING, &STRUCTURING]
        .iter()
        .any(|labels| labels.contains(first.as_str()));
    closes_a_choice || (is_alone_or_numbered && is_listed)
}

/// Whether what follows `introduction` and a colon is an example, a proposal, a memory or an error
/// message.
pub(crate) fn disclaims(introduction: &str) -> bool {
    if introduction.ends_with("Error") || introduction.ends_with("Exception") {
        return true;
    }
    if is_discourse_label(introduction) && DISCLAIMING.contains(first_word(introduction).as_str()) {
        return true;
    }
    let is_clause =
        introduction.contains(' ') || introduction.matches(is_unspaced).count() > MAX_LABEL_GLYPHS;
    is_clause && !is_assertion(introduction)
}

/// Whether `label:` names a place in which the keys after it have values of their own.
pub(crate) fn is_environment(label: &str) -> bool {
    ENVIRONMENTS.contains(&fold(label).trim_end_matches("环境"))
}

/// The key with which a sentence opens, if a sign of assignment follows it.
pub(crate) fn attempted_key(sentence: &str) -> Option<&str> {
    let sentence = sentence.trim_start_matches(['>', '-', '*', ' ']);
    let head = &sentence[..sentence.floor_char_boundary(MAX_KEY_CHARS)];
    let at = head.find(['=', '＝', ':', '：'])?;
    let after_sign = sentence[at..].chars().nth(1)?;
    // These make the sign a part of `==`, `=>`, `::` or `://`.
    if "=>:/".contains(after_sign) {
        return None;
    }
    key_of(&head[..at])
}

/// Writes the statement that gives exactly this key a value. "New version" would be read as
/// "version", so such a key stands between backticks.
pub fn assignment_to(key: &str, value: &str) -> String {
    if KEY_LEAD.is_match(&simplified_in_place(key)) {
        format!("`{key}` = {value}")
    } else {
        format!("{key} = {value}")
    }
}

/// Whether the sentence states any fact outright.
pub(crate) fn holds_statement(sentence: &str) -> bool {
    !statements(sentence).is_empty()
}

/// Returns the statements of one sentence.
pub(crate) fn statements(sentence: &str) -> Vec<Statement<'_>> {
    let may_hold_one = sentence.contains(['=', '＝', ':', '：'])
        || ["copies ", "]->", "复制"]
            .iter()
            .any(|mark| sentence.contains(mark));
    if !may_hold_one || sentence.ends_with(['?', '？']) {
        return Vec::new();
    }
    let sentence = sentence.trim();
    let sentence = &sentence[BULLET.find(sentence).map_or(0, |bullet| bullet.end())..];
    let mut found = Vec::new();
    for part in parts(sentence) {
        let read = read_part(part, MAX_LABELS);
        // "For example: a = 1; b = 2" disclaims both.
        if read.is_empty() && disclaims(part.split([':', '：']).next().unwrap_or(part)) {
            break;
        }
        found.extend(read);
    }
    found
}

/// Cuts at semicolons, and at commas between assignments, outside quotes and brackets.
fn parts(sentence: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut open_brackets = 0_usize;
    let mut is_quoted = false;
    let mut equals_signs = 0;
    for (at, c) in sentence.char_indices() {
        match c {
            '"' => is_quoted = !is_quoted,
            '(' | '[' | '{' => open_brackets += 1,
            ')' | ']' | '}' => open_brackets = open_brackets.saturating_sub(1),
            '=' | '＝' => equals_signs += 1,
            _ => {}
        }
        if open_brackets > 0 || is_quoted {
            continue;
        }
        let rest = &sentence[at + c.len_utf8()..];
        let is_between_assignments = || {
            equals_signs == 1
                && split_assignment(&rest[..rest.floor_char_boundary(MAX_KEY_CHARS)]).is_some()
        };
        let ends_part = match c {
            '；' => true,
            ';' => rest.is_empty() || rest.starts_with(' ') || is_between_assignments(),
            ',' | '，' => is_between_assignments(),
            _ => false,
        };
        if ends_part {
            parts.push(&sentence[start..at]);
            start = at + c.len_utf8();
            equals_signs = 0;
        }
    }
    parts.push(&sentence[start..]);
    parts
}

/// Reads one part of a sentence, passing over at most `labels_left` labels before its statement.
fn read_part(part: &str, labels_left: usize) -> Vec<Statement<'_>> {
    let part = unwrap_code(without_closing_marks(part.trim()));
    if let Some(statement) = assignment(part).or_else(|| copy(part)) {
        return vec![statement];
    }
    if let Some(edges) = edges(part) {
        return edges;
    }
    if let Some((introduction, rest)) = part.split_once(": ").or_else(|| part.split_once('：')) {
        if disclaims(introduction.trim_matches('*')) {
            return Vec::new();
        }
        if labels_left > 0 {
            let announced = read_part(rest.trim_start_matches('*'), labels_left - 1);
            if !announced.is_empty() {
                return announced;
            }
        }
    }
    listing(part).into_iter().collect()
}

/// `part` without the marks that end its sentence. The dots of `../..` and the last sign of
/// `Summer2024!` belong to a value, and stay.
fn without_closing_marks(part: &str) -> &str {
    let bare = part.trim_end_matches(['.', '。', '!', '！']);
    let marks = &part[bare.len()..];
    if bare.ends_with(['/', '\\']) && marks.starts_with("..") {
        return part.trim_end_matches(['。', '!', '！']);
    }
    let last_word = bare
        .rsplit(|c: char| !c.is_ascii_graphic() || "=:".contains(c))
        .next();
    let is_mixed = last_word
        .is_some_and(|word| word.contains(char::is_alphabetic) && word.contains(char::is_numeric));
    if is_mixed && marks.starts_with('!') {
        return part.trim_end_matches(['.', '。', '！']);
    }
    bare
}

fn unwrap_code(text: &str) -> &str {
    text.strip_prefix('`')
        .and_then(|rest| rest.strip_suffix('`'))
        .filter(|inner| !inner.contains('`'))
        .unwrap_or(text)
}

fn split_assignment(part: &str) -> Option<(&str, &str)> {
    let (key, value) = part.split_once(['=', '＝'])?;
    // `-=` and `/=` end in characters that a key may hold; the other operators do not.
    if key.ends_with(['-', '/']) || value.starts_with(['=', '>', '~']) {
        return None;
    }
    Some((key_of(key)?, value))
}

fn assignment(part: &str) -> Option<Statement<'_>> {
    let (key, value) = split_assignment(part)?;
    let value = value_of(value)?;
    let is_prose = !value.starts_with(['"', '\'', '`'])
        && is_talk(value)
        && (key.contains(' ') || !is_assertion(value));
    (!is_prose).then_some(Statement::Assign { key, value })
}

fn listing(part: &str) -> Option<Statement<'_>> {
    let (label, value) = split_label(part)?;
    let key = key_of(label)?;
    let value = value_of(value)?;
    // A label in lower case is seldom a person, so its value may be a phrase.
    let is_remark = if key.starts_with(char::is_lowercase) && !key.contains(' ') {
        is_personal(value) || value.split(' ').count() > MAX_LISTED_WORDS
    } else {
        is_talk(value)
    };
    let is_numbered = key.rsplit_once(' ').is_some_and(|(_, last)| {
        last.starts_with(char::is_numeric) && key.starts_with(char::is_uppercase)
    });
    let is_heading = is_numbered || value.ends_with([':', '：']) || value.contains(": ");
    if is_discourse_label(label) || is_remark || is_heading || states_a_value(value) {
        return None;
    }
    Some(Statement::List { key, value })
}

fn copy(part: &str) -> Option<Statement<'_>> {
    if !part.contains(" copies ") && !part.contains("复制") {
        return None;
    }
    let (_, [target, source]) = COPY.captures(part)?.extract();
    Some(Statement::Copy {
        target: key_of(target)?,
        source: key_of(source)?,
    })
}

fn edges(part: &str) -> Option<Vec<Statement<'_>>> {
    if !part.contains("]->") {
        return None;
    }
    let nodes: Vec<&str> = EDGE.split(part).map(key_of).collect::<Option<_>>()?;
    let mut edges = Vec::new();
    for (ends, arrow) in nodes.windows(2).zip(EDGE.captures_iter(part)) {
        let (_, [relation]) = arrow.extract();
        edges.push(Statement::Edge {
            from: ends[0],
            relation: relation.trim(),
            to: ends[1],
        });
    }
    Some(edges)
}

/// Returns the key in `text`, without the markup and the words that lead up to it, if it can be
/// one.
fn key_of(text: &str) -> Option<&str> {
    // Between backticks, every word belongs to the key.
    let is_exact = unwrap_code(text.trim()) != text.trim();
    let text = text.trim_matches([' ', '\t', '*', '`', '\u{a0}', '\u{3000}']);
    // A Chinese character takes three bytes. This test spares a long text the slower ones.
    if text.len() > MAX_KEY_CHARS * 3 || !text.chars().all(may_stand_in_a_key) {
        return None;
    }
    let simplified = simplified_in_place(text);
    let lead = KEY_LEAD.find(&simplified).filter(|_| !is_exact);
    let start = lead.map_or(0, |lead| lead.end());
    let key = &text[start..];
    let words: Vec<String> = key.split_whitespace().map(fold).collect();
    let is_field_in_code = key.starts_with("self.") || key.starts_with("this.");
    let is_key = key.starts_with(|c: char| c.is_alphanumeric() || c == '_')
        && key.contains(char::is_alphabetic)
        && words.len() <= MAX_KEY_WORDS
        && key.chars().count() <= MAX_KEY_CHARS
        && !is_phrase(&words)
        && !is_field_in_code
        && !CLAUSE_MARK.is_match(&simplified[start..]);
    is_key.then_some(key)
}

fn may_stand_in_a_key(c: char) -> bool {
    // This range holds the combining accents, and the marks of the scripts from Greek to Thai.
    let may_be_a_mark = ('\u{300}'..'\u{e50}').contains(&c);
    c.is_alphanumeric() || " _.-/@".contains(c) || may_be_a_mark
}

/// Whether folded words make a part of a sentence or of a program, rather than a name.
fn is_phrase(words: &[String]) -> bool {
    // A single letter is a name, as in "plan a", unless it is "I".
    let is_grammar = |word: &String| {
        (word.len() > 1 || word == "i") && is_stop_word(word) && !KEY_LINKS.contains(&word.as_str())
    };
    words.len() > 1 && (words.iter().any(is_grammar) || CODE_WORDS.contains(words[0].as_str()))
}

/// Returns the value in `text`, without its markup and any comment after it, if it can be one.
fn value_of(text: &str) -> Option<&str> {
    let mut uncommented = text;
    for comment_mark in [" # ", " // ", " because ", "，因为"] {
        if let Some((before, _)) = uncommented.split_once(comment_mark) {
            uncommented = before;
        }
    }
    let value = unwrap_code(uncommented.trim().trim_end_matches([',', '，']));
    let value = value
        .strip_prefix("**")
        .unwrap_or(value)
        .trim_end_matches("**")
        .trim();
    let is_call = value
        .match_indices('(')
        .any(|(at, _)| value[..at].ends_with(|c: char| c.is_ascii_alphanumeric()));
    let is_code = is_call || value.ends_with(['{', '(', '[']) || value.contains("=>");
    let is_sum = value.contains(" = ") || value.contains("\\frac") || value.ends_with(r"\)");
    let is_blank_to_fill = value.starts_with(['[', '<'])
        && value.ends_with([']', '>'])
        && value.contains(' ')
        && !value.contains(',');
    if value.is_empty() || is_code || is_sum || is_blank_to_fill {
        return None;
    }
    (value.chars().count() <= MAX_VALUE_CHARS).then_some(value)
}
