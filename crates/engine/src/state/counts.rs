//! Answers "how many times…" by counting over the whole history.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use regex::Regex;
use rustc_hash::FxHashSet;

use super::graph::asks_for_a_chain;
use super::{Record, RecordKind};
use crate::read::words::{any_of, any_of_ignoring_case, listed};
use crate::source::history::{History, Role};
use crate::text::script::{fold, is_unspaced, is_word_char, simplified_in_place};
use crate::text::terms::is_stop_word;
use crate::text::{pattern, span_in};

/// One task gets at most this many counts, so that they leave room for quotations.
const MAX_TERMS: usize = 4;
/// A term is also counted with one of these endings, if it has more than two letters.
const ENDINGS: [&str; 5] = ["es", "s", "ed", "d", "ing"];

static ASKS_FOR_A_COUNT: LazyLock<Regex> =
    LazyLock::new(|| any_of_ignoring_case(|words| words.count_questions));
static ABOUT_A_PERSON: LazyLock<Regex> = LazyLock::new(|| any_of(|words| words.counts_of_deeds));
static ASKS_FOR_A_RATE: LazyLock<Regex> =
    LazyLock::new(|| any_of_ignoring_case(|words| words.rate_questions));
static ABOUT_WORDS: LazyLock<Regex> =
    LazyLock::new(|| any_of_ignoring_case(|words| words.counts_of_words));
static QUOTED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"["“「『`]([^"”」』`]{1,80})["”」』`]|(?:^|\s)['‘]([^'’]{1,80})['’]"#)
});
static ASKING: LazyLock<FxHashSet<&str>> = LazyLock::new(|| listed(|words| words.counting_words));
static ASKING_UNSPACED: LazyLock<Regex> =
    LazyLock::new(|| any_of(|words| words.unspaced_counting_words));

/// Returns a count for each term that `task` asks about, if it asks how often.
pub(crate) fn count_records(task: &str, history: &History) -> Vec<Record> {
    let simplified = simplified_in_place(task);
    let Some(asking) = ASKS_FOR_A_COUNT.find(&simplified) else {
        return Vec::new();
    };
    let mut records = Vec::new();
    for quotation in QUOTED.captures_iter(task).take(MAX_TERMS) {
        let (_, [term]) = quotation.extract();
        records.push(count(term, history));
    }
    if !records.is_empty() || asks_about_deeds(task, history) {
        return records;
    }
    let question = without_unspaced_asking(question_around(task, asking.range()));
    for phrase in phrases(&question, history).iter().take(MAX_TERMS) {
        records.extend(count_phrase(phrase, asking.as_str(), history));
    }
    // A zero answers a question about one term. Among several it marks a word that was not meant.
    if records.len() > 1 {
        records.retain(|record| !record.sources.is_empty());
    }
    records.truncate(MAX_TERMS);
    records
}

/// "How many times did Ana bake?" is about her life, and "how often do backups run?" about a
/// schedule. A count of words would mislead.
fn asks_about_deeds(task: &str, history: &History) -> bool {
    let is_named_person = |name: &String| Role::from_name(name).is_none() && task.contains(name);
    let simplified = simplified_in_place(task);
    let is_about_a_person =
        ABOUT_A_PERSON.is_match(&simplified) || history.speakers.iter().any(is_named_person);
    (is_about_a_person || ASKS_FOR_A_RATE.is_match(&simplified))
        && !ABOUT_WORDS.is_match(&simplified)
}

/// Returns the sentence of `task` that holds the words at `asking`.
fn question_around(task: &str, asking: Range<usize>) -> &str {
    let start = task[..asking.start]
        .rfind(". ")
        .map_or(0, |at| at + ". ".len());
    let end = task[asking.end..]
        .find(['?', '？', '\n'])
        .map_or(task.len(), |at| asking.end + at);
    &task[start..end]
}

/// Puts a comma in place of each word that belongs to the asking, in a script with no spaces.
fn without_unspaced_asking(question: &str) -> String {
    let simplified = simplified_in_place(question);
    let as_written = |part| &question[span_in(&simplified, part)];
    let parts: Vec<&str> = ASKING_UNSPACED.split(&simplified).map(as_written).collect();
    parts.join(",")
}

/// Counts a phrase as a whole or, if it never occurs, each of its words.
fn count_phrase(words: &[&str], asking: &str, history: &History) -> Vec<Record> {
    let phrase = words.join(" ");
    // "How many timeouts were there?" asks for "timeout".
    let term = match phrase.strip_suffix('s') {
        Some(singular) if asking.contains(&phrase) => singular,
        _ => &phrase,
    };
    let whole = count(term, history);
    if !whole.sources.is_empty() || words.len() == 1 {
        return vec![whole];
    }
    words
        .iter()
        .take(MAX_TERMS)
        .map(|word| count(word, history))
        .collect()
}

/// Whether the task may ask for a count or a chain, which no selection of lines can give.
pub fn needs_every_line(task: &str) -> bool {
    ASKS_FOR_A_COUNT.is_match(&simplified_in_place(task)) || asks_for_a_chain(task)
}

/// The runs of words in `question` that are neither grammar, nor the asking, nor a speaker.
fn phrases<'a>(question: &'a str, history: &History) -> Vec<Vec<&'a str>> {
    let is_part = |c: char| is_word_char(c) || is_unspaced(c) || " _-.+#".contains(c);
    let is_filler = |word: &&str| {
        let folded = fold(word);
        word.is_empty()
            || is_stop_word(&folded)
            || ASKING.contains(folded.as_str())
            || history.labels.contains(*word)
    };
    let mut found = Vec::new();
    for stretch in question.split(|c| !is_part(c)) {
        let words: Vec<&str> = stretch
            .split(' ')
            .map(|word| word.trim_matches(['.', '-']))
            .collect();
        found.extend(
            words
                .split(is_filler)
                .filter(|run| !run.is_empty())
                .map(<[_]>::to_vec),
        );
    }
    found
}

/// Whether `term` can take `ending`. "Cared" and "caring" are no forms of "car", which would double
/// its last letter, and "wind" is no form of "win".
fn is_ending_of(term: &str, ending: &str) -> bool {
    let is_vowel = |c: &u8| b"aeiouwxy".contains(c);
    match (ending, term.as_bytes()) {
        ("d", letters) => letters.ends_with(b"e"),
        ("es", letters) => b"sxzho".iter().any(|last| letters.last() == Some(last)),
        ("ed" | "ing", [first, vowel, last] | [_, first, vowel, last]) => {
            is_vowel(first) || !is_vowel(vowel) || is_vowel(last)
        }
        _ => true,
    }
}

/// Counts `term` as a whole word or with an ending such as -s or -ed, ignoring ASCII case.
/// Chinese is counted in both its scripts.
fn count(term: &str, history: &History) -> Record {
    let text = if term.contains(is_unspaced) {
        simplified_in_place(history.text())
    } else {
        history.text().into()
    };
    let finder = AhoCorasick::builder()
        .ascii_case_insensitive(true)
        .build([&*simplified_in_place(term)])
        .expect("one short pattern always builds");
    let mut lines = Vec::new();
    for found in finder.find_iter(&*text) {
        if is_inside_a_word(term, &text[..found.start()], &text[found.end()..]) {
            continue;
        }
        let place = history
            .segments
            .partition_point(|segment| segment.span.end <= found.start());
        // A match that starts before a segment's words is in a date or a speaker's name.
        if let Some(segment) = history.segments.get(place)
            && segment.body <= found.start()
        {
            lines.push(segment.label);
        }
    }
    let total = lines.len();
    lines.dedup_by_key(|label| label.line);
    Record::new(RecordKind::Count, term.to_owned(), total.to_string(), lines)
}

/// Whether `term`, between `before` and `after`, is only a part of a longer word.
fn is_inside_a_word(term: &str, before: &str, after: &str) -> bool {
    let continues_word = |c: char| is_word_char(c) || c == '_';
    let ending = ENDINGS
        .into_iter()
        .find(|ending| term.len() > 2 && after.starts_with(ending) && is_ending_of(term, ending));
    let after_ending = &after[ending.map_or(0, str::len)..];
    (term.starts_with(is_word_char) && before.ends_with(continues_word))
        || (term.ends_with(is_word_char) && after_ending.starts_with(continues_word))
}
