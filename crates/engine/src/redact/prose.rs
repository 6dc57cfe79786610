//! Finds the passwords that a sentence gives in ordinary words, where only the grammar around them
//! shows what they are.

use std::ops::{Range, RangeInclusive};

use super::around::{last_line, text_after, text_before};
use super::assigned::{QUOTES, chinese_password, is_no_value};
use super::labels::{Label, Labels, Meaning};
use super::shape::Shape;
use crate::text::script::{fold, is_han};
use crate::text::span_in;
use crate::text::terms::is_stop_word;
use crate::text::tokens::{count_piece, is_everyday_word};

/// This much is read on each side of a label.
const CLAUSE_BYTES: usize = 100;
/// A password has at least the length of a PIN, and a longer stretch is a clause.
const PASSWORD_CHARS: RangeInclusive<usize> = 4..=12;
/// These words turn what stands before them into the password: `"…" as the password`.
const NAMING_WORDS: [&str; 9] = ["as", "is", "was", "当", "当作", "作为", "做", "是", "就是"];

pub(super) fn find(text: &str, labels: &Labels) -> Vec<Range<usize>> {
    let mut secrets = Vec::new();
    for label in labels.of_secrets() {
        if label.meaning == Meaning::Password {
            let found = [quoted_before(text, label), after_chinese_label(text, label)];
            secrets.extend(
                found
                    .into_iter()
                    .flatten()
                    .map(|value| span_in(text, value)),
            );
        }
    }
    secrets
}

/// The value in `Use "open sesame" as the password`.
fn quoted_before<'t>(text: &'t str, label: &Label) -> Option<&'t str> {
    let goes_on = text[label.span.end..]
        .strip_prefix([' ', '_', '-'])
        .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_alphabetic()));
    let before = last_line(text_before(text, label.span.start, CLAUSE_BYTES));
    QUOTES.iter().find_map(|&(open, close)| {
        let (earlier, gap) = before.rsplit_once(close)?;
        let (_, value) = earlier.rsplit_once(open)?;
        let gap = fold(gap);
        let words: Vec<&str> = gap.split_whitespace().collect();
        let is_named = match words[..] {
            [verb] => !verb.is_ascii() && NAMING_WORDS.contains(&verb),
            // In `"x" is the password field`, the label only describes another word.
            [verb, "the" | "my" | "our", ..] if words.len() <= 4 => {
                NAMING_WORDS.contains(&verb) && (verb == "as" || !goes_on)
            }
            _ => false,
        };
        let only_names_one = Labels::of(value).of_secrets().next().is_some();
        let is_value = !is_no_value(value) && Shape::of(value) != Shape::StandIn;
        (is_named && is_value && !only_names_one).then_some(value)
    })
}

/// The value in 密码是芝麻开门 or 提取码abcd. It must end its clause.
fn after_chinese_label<'t>(text: &'t str, label: &Label) -> Option<&'t str> {
    if !text[label.span.clone()].ends_with(is_han) {
        return None;
    }
    let after = text_after(text, label.span.end, CLAUSE_BYTES);
    let after_verb = after.strip_prefix('是');
    let rest = after_verb.unwrap_or(after).trim_start_matches(' ');
    let value = if rest.starts_with(is_han) {
        // 是否 asks whether something holds.
        if after_verb.is_none() || rest.starts_with('否') {
            return None;
        }
        let value = chinese_password(rest)?;
        if is_made_of_common_words(value) {
            return None;
        }
        value
    } else {
        rest.split(|c: char| !c.is_ascii_alphabetic()).next()?
    };
    let ending = &rest[value.len()..];
    let ends_statement = ending.is_empty() || ending.starts_with(['\n', '，', '。', '；', ',']);
    let has_its_length = PASSWORD_CHARS.contains(&value.chars().count());
    (ends_statement && has_its_length && !is_no_value(value)).then_some(value)
}

/// Whether Chinese text is all common words, as the description 随机生成 is. The vocabulary has one
/// token for each such word, which has two characters or more.
fn is_made_of_common_words(text: &str) -> bool {
    count_piece(text.as_bytes()) * 2 <= text.chars().count()
}

/// Whether a lower-case word could say what a password is like or what has happened to it, as
/// "insecure" and "forgotten" do. Only a word's forms tell, since we have no dictionary.
pub(super) fn could_describe(word: &str) -> bool {
    const NEGATIONS: [&str; 3] = ["in", "un", "non"];
    const ENDINGS: [&str; 15] = [
        "ed", "ing", "ly", "ble", "ive", "ous", "ory", "ant", "ent", "al", "ic", "less", "ful",
        "where", "side",
    ];
    let has_form = |stem: &str, ending: &str| is_everyday_word(&format!("{stem}{ending}"));
    let is_adjective = |word: &str| {
        ["ly", "ness", "est"]
            .iter()
            .any(|ending| has_form(word, ending))
    };
    let has_changed_stem = match word.strip_suffix('y') {
        Some(stem) => has_form(stem, "ily") || has_form(stem, "ier"),
        None => word
            .strip_suffix("le")
            .is_some_and(|stem| has_form(stem, "ly")),
    };
    // "Forgotten" and "known" have no plural, unlike "garden" and "clown".
    let is_participle = (word.ends_with("en") || word.ends_with("wn")) && !has_form(word, "s");
    is_stop_word(word)
        || is_participle
        || NEGATIONS.iter().any(|start| word.starts_with(start))
        || ENDINGS.iter().any(|ending| word.ends_with(ending))
        || is_adjective(word)
        || has_changed_stem
        || word.strip_suffix("er").is_some_and(is_adjective)
}

/// Whether a word has a plural and none of a verb's forms, unlike "fine" and "reset".
pub(super) fn is_only_a_noun(word: &str) -> bool {
    let has_form = |ending: &str| is_everyday_word(&format!("{word}{ending}"));
    let last_letter = &word[word.len() - 1..];
    let is_verb = ["d", "ed", &format!("{last_letter}ing")]
        .into_iter()
        .any(has_form);
    has_form("s") && !is_verb
}
