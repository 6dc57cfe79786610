//! Answers "how many times…" by counting over the whole history.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use regex::Regex;
use rustc_hash::FxHashSet;

use super::{Record, RecordKind};
use crate::source::history::{History, Role};
use crate::text::script::{fold, is_unspaced, is_word_char};
use crate::text::terms::is_stop_word;
use crate::text::{pattern, word_set};

const MAX_TERMS: usize = 4;

static ASKS_FOR_A_COUNT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)how many (?:times|occurrences|mentions)|how often|number of (?:times|occurrences|mentions)|\bcount (?:the|of|all|how)\b|^count\b|how many \w+ (?:were there|are there|occurred|happened)|几次|多少次|次数|几遍",
    )
});
static ABOUT_A_PERSON: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?:times|often) (?:did|do|does|has|have|had) (?:I|he|she|they|[A-Z][a-z]+ [a-z]+ [a-z]+) |^[我他她][^们]",
    )
});
static ABOUT_WORDS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)mention|appear|occur| say | said | word|提到|提及|出现|说[了过]")
});
static QUOTED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"["“「『`]([^"”」』`]{1,80})["”」』`]|(?:^|\s)['‘]([^'’]{1,80})['’]"#)
});
/// The words that ask for a count, as opposed to what is counted.
static ASKING: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    word_set(
        "many times often number count occurrences mentions mention mentioned appear appears appeared occur occurs \
         occurred happen happens happened come comes came up show shows showed say said see seen saw get got hit used \
         word words term terms phrase history log logs chat conversation text notes total altogether overall far \
         please tell talk talked discuss discussed",
    )
});
static ASKING_IN_CHINESE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        "几次|多少次?|次数|几遍|一共|总共|到底|请问|统计|一下|出现|发生|提到|提及|遇到|这个词|一词|历史|记录|日志|对话|聊天|我们|[了过的是有在被和与里中我共]",
    )
});

/// A count for each term that `task` asks about, if it asks how often.
pub(crate) fn count_records(task: &str, history: &History) -> Vec<Record> {
    let Some(asking) = ASKS_FOR_A_COUNT.find(task) else {
        return Vec::new();
    };
    let quoted = QUOTED
        .captures_iter(task)
        .map(|found| found.extract::<1>().1[0]);
    let quoted: Vec<Record> = quoted
        .take(MAX_TERMS)
        .map(|term| count(term, history))
        .collect();
    if !quoted.is_empty() {
        return quoted;
    }
    // "How many times did Ana bake?" is about her life, and a count of words would mislead.
    let is_about_a_person = ABOUT_A_PERSON.is_match(task)
        || history
            .speakers
            .iter()
            .any(|name| Role::from_name(name).is_none() && task.contains(name));
    if is_about_a_person && !ABOUT_WORDS.is_match(task) {
        return Vec::new();
    }
    let question_end = task[asking.end()..]
        .find(['?', '？', '\n'])
        .map_or(task.len(), |at| asking.end() + at);
    let question_start = task[..asking.start()].rfind(". ").map_or(0, |at| at + 2);
    let question = ASKING_IN_CHINESE.replace_all(&task[question_start..question_end], ",");
    let mut records = Vec::new();
    for phrase in phrases(&question, history).iter().take(MAX_TERMS) {
        let words = phrase.join(" ");
        let asks_in_the_plural = asking.as_str().contains(&words);
        let whole = count(
            words
                .strip_suffix('s')
                .filter(|_| asks_in_the_plural)
                .unwrap_or(&words),
            history,
        );
        if whole.sources.is_empty() && phrase.len() > 1 {
            records.extend(
                phrase
                    .iter()
                    .take(MAX_TERMS)
                    .map(|word| count(word, history)),
            );
        } else {
            records.push(whole);
        }
    }
    // A zero answers a question about one term. Among several it marks a word that was not meant.
    if records.len() > 1 {
        records.retain(|record| !record.sources.is_empty());
    }
    records.truncate(MAX_TERMS);
    records
}

/// Whether the task may ask for a count or a chain, which no selection of lines can give.
pub fn needs_every_line(task: &str) -> bool {
    ASKS_FOR_A_COUNT.is_match(task) || task.contains("relation:")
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

/// "cared" and "caring" are not of "car", which would double its last letter, and "wind" is not of "win".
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
fn count(term: &str, history: &History) -> Record {
    let text = history.text();
    let finder = AhoCorasick::builder()
        .ascii_case_insensitive(true)
        .build([term])
        .expect("one short pattern always builds");
    let joins = |edge: Option<char>, outside: Option<char>| {
        edge.is_some_and(is_word_char) && outside.is_some_and(|c| is_word_char(c) || c == '_')
    };
    let (mut total, mut lines) = (0, Vec::new());
    for found in finder.find_iter(text) {
        let after = &text[found.end()..];
        let is_inside_a_word = joins(
            term.chars().next(),
            text[..found.start()].chars().next_back(),
        ) || joins(
            term.chars().next_back(),
            ["es", "s", "ed", "d", "ing"]
                .iter()
                .filter(|ending| is_ending_of(term, ending))
                .find_map(|ending| after.strip_prefix(ending).filter(|_| term.len() > 2))
                .unwrap_or(after)
                .chars()
                .next(),
        );
        let segment = history.segments.get(
            history
                .segments
                .partition_point(|segment| segment.span.end <= found.start()),
        );
        if let Some(segment) =
            segment.filter(|segment| !is_inside_a_word && segment.body <= found.start())
        {
            total += 1;
            lines.push(segment.label);
        }
    }
    lines.dedup_by_key(|label| label.line);
    Record::new(RecordKind::Count, term.to_owned(), total.to_string(), lines)
}
