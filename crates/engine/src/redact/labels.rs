//! Finds the words that say what a value is: a password, a key, or something harmless such as a
//! commit.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

use super::around::{last_line, text_after, text_before};
use super::parts::starts_part;
use super::shape::Shape;
use crate::read::words::listed;
use crate::text::tokens::is_everyday_word;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning {
    /// A secret that a person chooses, and that may therefore look like anything.
    Password,
    /// A secret that a program issues.
    Secret,
    /// A word such as "token", which often names a secret.
    Token,
    /// A word such as "key", which mostly names other things.
    Hint,
    /// An account, beside which its password may stand unnamed.
    Login,
    /// Something that looks like a key and is none.
    Harmless,
}

/// Words that change the meaning of a "key" or a "token" that follows. With no meaning, the pair is
/// no label.
const QUALIFIERS: [(Option<Meaning>, &str); 3] = [
    (
        Some(Meaning::Secret),
        "api,access,auth,secret,private,signing,encryption,master,license,licence,client,app,admin,\
         bot,refresh,root",
    ),
    (
        Some(Meaning::Harmless),
        "public,pub,publishable,host,authorized,idempotency,page,continuation",
    ),
    (
        None,
        "primary,foreign,unique,cache,sort,partition,object,row,design,input,output,max,total",
    ),
];

/// These words also count at the end of a longer one that is in no dictionary, such as `PGPASSWORD`
/// or `appid`.
const ENDINGS: [&str; 8] = [
    "password", "passwd", "pass", "pwd", "key", "token", "secret", "id",
];
/// A label's own word is judged by this much of the text on each side of it.
const MAX_NAME_BYTES: usize = 64;
/// The start of a variable's or a tag's name is looked for this far back.
pub(super) const MAX_WHOLE_NAME_BYTES: usize = 80;
/// With more letters and digits than this around it, a word may be a chance part of a random run.
const MAX_SURROUNDING_BYTES: usize = 10;

struct Vocabulary {
    searcher: AhoCorasick,
    words: Vec<(String, Meaning)>,
}

static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    let lists: [(Meaning, Vec<&str>); 6] = [
        (Meaning::Password, listed(|words| words.password_labels)),
        (Meaning::Secret, listed(|words| words.secret_labels)),
        (Meaning::Token, listed(|words| words.token_labels)),
        (Meaning::Hint, listed(|words| words.hint_labels)),
        (Meaning::Login, listed(|words| words.login_labels)),
        (Meaning::Harmless, listed(|words| words.harmless_labels)),
    ];
    let mut words = Vec::new();
    for (meaning, list) in lists {
        words.extend(list.into_iter().map(|word| (word.to_owned(), meaning)));
    }
    words.extend(slips_in("password").map(|word| (word, Meaning::Password)));
    let searcher = AhoCorasick::builder()
        .ascii_case_insensitive(true)
        .match_kind(MatchKind::LeftmostLongest)
        .build(words.iter().map(|(word, _)| word))
        .expect("the vocabulary is small");
    Vocabulary { searcher, words }
});

/// The ways to mistype a word by swapping two of its inner letters, or by dropping one.
fn slips_in(word: &str) -> impl Iterator<Item = String> {
    (1..word.len() - 1).flat_map(move |at| {
        let (before, rest) = word.split_at(at);
        let (letter, rest) = rest.split_at(1);
        let (next, rest) = rest.split_at(1);
        [
            [before, next, letter, rest].concat(),
            [before, next, rest].concat(),
        ]
    })
}

#[derive(Debug, Clone)]
pub(super) struct Label {
    pub(super) span: Range<usize>,
    pub(super) meaning: Meaning,
}

impl Label {
    pub(super) fn is_harmless(&self) -> bool {
        self.meaning == Meaning::Harmless
    }

    /// Whether the label is part of a note's key. A history writes such a note as `(key) text`.
    pub(super) fn is_in_title(&self, text: &str) -> bool {
        let before = last_line(text_before(text, self.span.start, MAX_NAME_BYTES));
        before.starts_with('(') && !before.contains(')')
    }
}

/// The labels of one text, in order.
pub(super) struct Labels(Vec<Label>);

impl Labels {
    pub(super) fn of(text: &str) -> Self {
        let found = VOCABULARY.searcher.find_iter(text).filter_map(|found| {
            let (ref word, meaning) = VOCABULARY.words[found.pattern()];
            if word.is_ascii() {
                english_label(text, found.range(), word, meaning)
            } else {
                Some(Label {
                    span: found.range(),
                    meaning,
                })
            }
        });
        Self(found.collect())
    }

    pub(super) fn of_secrets(&self) -> impl Iterator<Item = &Label> {
        self.0.iter().filter(|label| !label.is_harmless())
    }

    /// Whether a value itself holds a secret's label, as "Enter your password" and `OPENAI_API_KEY`
    /// do.
    pub(super) fn name_a_secret_within(&self, span: Range<usize>) -> bool {
        self.within(span).iter().any(|label| !label.is_harmless())
    }

    /// The labels that lie wholly within `span`.
    pub(super) fn within(&self, span: Range<usize>) -> &[Label] {
        let first = self
            .0
            .partition_point(|label| label.span.start < span.start);
        let later = &self.0[first..];
        &later[..later.partition_point(|label| label.span.end <= span.end)]
    }
}

/// The label that `word` makes at `span`, unless it is only some letters of another word.
fn english_label(
    text: &str,
    mut span: Range<usize>,
    word: &str,
    meaning: Meaning,
) -> Option<Label> {
    let bytes = text.as_bytes();
    let is_plural =
        matches!(bytes.get(span.end), Some(b's' | b'S')) && starts_part(bytes, span.end + 1);
    if is_plural {
        span.end += 1;
    } else if !starts_part(bytes, span.end) {
        return None;
    }
    let before = text_before(text, span.start, MAX_NAME_BYTES);
    let after = text_after(text, span.end, MAX_NAME_BYTES);
    if !starts_part(bytes, span.start) {
        let whole_word = format!("{}{word}", last_word(before));
        if !ENDINGS.contains(&word) || is_everyday_word(&whole_word) {
            return None;
        }
    }
    if is_within_random_run(text, &span, before, after) || is_within_path(before, after) {
        return None;
    }
    let meaning = match word {
        "key" | "token" => qualified(meaning, before)?,
        "pass" | "pin" | "pwd" if is_ordinary_word(&text[span.clone()], before, after) => {
            return None;
        }
        // "Tests pass: …" and "pass: …" look alike, so the word counts in full only where a field's
        // name would stand.
        "pass" if before.ends_with(' ') && !could_start_field(before) => Meaning::Login,
        _ => meaning,
    };
    Some(Label { span, meaning })
}

/// Whether the word at `span` is only some letters of a generated value.
fn is_within_random_run(text: &str, span: &Range<usize>, before: &str, after: &str) -> bool {
    let is_in_run = |c: char| c.is_ascii_alphanumeric();
    let bytes_before = before.len() - before.trim_end_matches(is_in_run).len();
    let bytes_after = after.len() - after.trim_start_matches(is_in_run).len();
    let run = &text[span.start - bytes_before..span.end + bytes_after];
    bytes_before + bytes_after > MAX_SURROUNDING_BYTES && Shape::of(run) == Shape::Random
}

/// Whether the word is in the middle of a path or a branch's name, such as `fix/token-usage`.
fn is_within_path(before: &str, after: &str) -> bool {
    let is_in_path = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    let goes_on = after
        .strip_prefix(['-', '/'])
        .is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    goes_on && before.trim_end_matches(is_in_path).ends_with('/')
}

/// The last part of the name or the sentence that `before` ends with, in lower case.
fn last_word(before: &str) -> String {
    if !before.ends_with(|c: char| c.is_ascii_alphabetic()) {
        return String::new();
    }
    let start = (0..before.len())
        .rev()
        .find(|&at| starts_part(before.as_bytes(), at))
        .unwrap_or_default();
    before[start..].to_ascii_lowercase()
}

/// Returns the meaning of a "key" or a "token" once the word before it is taken into account.
fn qualified(meaning: Meaning, before: &str) -> Option<Meaning> {
    let qualifier = last_word(before.strip_suffix([' ', '_', '-']).unwrap_or(before));
    match QUALIFIERS
        .iter()
        .find(|(_, words)| words.split(',').any(|word| word == qualifier))
    {
        Some(&(changed, _)) => changed,
        None => Some(meaning),
    }
}

/// Whether "pass", "pin" or "pwd" is a verb, a test's verdict or the shell's folder.
fn is_ordinary_word(written: &str, before: &str, after: &str) -> bool {
    let ends_a_name = before.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '_');
    let next = after.trim_start_matches([' ', '"', '\'', '`', '|']);
    let is_given_a_value = next.starts_with([':', '=', '：', '是', '为', '為'])
        || next.starts_with("is ")
        || next.starts_with("s ")
        || next.starts_with(|c: char| c.is_ascii_digit())
        || Shape::of(next.split_whitespace().next().unwrap_or_default()) == Shape::Strong;
    match written {
        "PASS" => !ends_a_name && !next.starts_with('='),
        "PIN" => false,
        "pass" if last_line(before).contains("user") => false,
        "pwd" => !next.starts_with(|c: char| c.is_alphanumeric() || ":=：".contains(c)),
        _ => !ends_a_name && !is_given_a_value,
    }
}

/// Whether `before` ends with the start of a line, or in a line that has already named a user.
fn could_start_field(before: &str) -> bool {
    let line = last_line(before);
    !line.contains(char::is_alphabetic) || line.to_ascii_lowercase().contains("user")
}
