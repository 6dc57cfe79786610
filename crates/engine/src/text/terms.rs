//! Turns text into search terms: stems for scripts with spaces, and single characters and pairs of
//! them for Chinese, Japanese and Korean. All the ways of writing a word give the same terms.

use std::borrow::Cow;
use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::script::{composed, continues_glyph, fold, is_unspaced, is_word_char};
use super::stems::stem_of;
use super::word_set;

/// Longer runs are hashes and encoded data, which only ever match exactly.
const MAX_STEMMED_BYTES: usize = 40;

/// A longer term is encoded data, and is indexed by its start.
const MAX_TERM_BYTES: usize = 64;
/// An identifier with more parts than this is generated, and its parts mean nothing.
const MAX_IDENTIFIER_PARTS: usize = 6;

/// The words of grammar in English, Chinese, Japanese and Korean, which give no term.
static STOP_WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    word_set(
        "a about after again all also am an and any are aren as at be because been before being \
         between both but by can could couldn d did didn do does doesn doing don during each for \
         from had hadn has hasn have haven having he her here hers herself him himself his how i \
         if in into is isn it its itself just ll m me might mine more most much must my myself no \
         nor not of on once only or other our ours re s she should shouldn so some such t than \
         that the their theirs them themselves then there these they this those through to too \
         until us ve very was wasn we were weren what when where which while who whom whose why \
         will with would wouldn you your yours yourself \
         的 了 是 在 我 你 他 她 它 们 这 那 有 和 与 及 就 也 都 还 把 被 给 对 从 吗 呢 吧 啊 \
         呀 哦 么 什 哪 怎 个 些 不 很 得 着 过 请 \
         の は が を に で と も へ か す ま し た て い る な 은 는 이 가 을 를 에 의 도 다",
    )
});

/// Forms that a suffix stripper cannot bring together, each group led by its base form.
static IRREGULAR: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
    "become became, begin began begun, break broke broken, bring brought, build built, \
     buy bought, catch caught, child children kid kids, choose chose chosen, come came, \
     draw drew drawn, drink drank, drive drove driven, eat ate eaten, fall fell fallen, feed fed, \
     feel felt, fight fought, find found, fly flew flown, foot feet, forget forgot forgotten, \
     get got gotten, give gave given, go went gone goes, grow grew grown, hear heard, \
     hide hid hidden, hold held, keep kept, know knew known, lead led, learn learnt, lend lent, \
     lose lost, make made, man men, mean meant, meet met, pay paid, person people, \
     ride rode ridden, run ran, say said, see saw seen, sell sold, send sent, shoot shot, \
     sing sang sung, sit sat, sleep slept, speak spoke spoken, spend spent, stand stood, \
     steal stole stolen, swim swam, take took taken, teach taught, tell told, think thought, \
     throw threw thrown, tooth teeth, understand understood, wake woke, wear wore worn, win won, \
     woman women, write wrote written"
        .split(", ")
        .flat_map(|group| {
            let (base, forms) = group.split_once(' ').unwrap_or_default();
            forms.split(' ').map(move |form| (form, base))
        })
        .collect()
});

/// Whether a folded word is one of grammar.
pub(crate) fn is_stop_word(folded: &str) -> bool {
    STOP_WORDS.contains(folded)
}

/// Calls `visit` with each word of `text` as it is written, and with each character and each pair
/// of characters of an unspaced script.
pub(crate) fn for_each_word<'a>(text: &'a str, mut visit: impl FnMut(&'a str)) {
    let mut previous_glyph = None;
    let mut end = 0;
    while let Some(first) = text[end..].chars().next() {
        let start = end;
        end += first.len_utf8();
        if is_word_char(first) {
            end += length_of_word_rest(&text[end..]);
            visit(&text[start..end + language_suffix(&text[start..end], &text[end..])]);
            previous_glyph = None;
        } else if is_unspaced(first) {
            end = text.len() - text[end..].trim_start_matches(continues_glyph).len();
            if let Some(pair_start) = previous_glyph.replace(start) {
                visit(&text[pair_start..end]);
            }
            visit(&text[start..end]);
        } else {
            previous_glyph = None;
        }
    }
}

/// How much of the start of `text` goes on with a word. Most words need no decoding for that.
#[inline]
fn length_of_word_rest(text: &str) -> usize {
    let plain = text.bytes().take_while(u8::is_ascii_alphanumeric).count();
    if text.as_bytes().get(plain).is_none_or(u8::is_ascii) {
        return plain;
    }
    text.len() - text[plain..].trim_start_matches(is_word_char).len()
}

/// The length of the marks that make a letter the name of a language, as in C++ and F#.
fn language_suffix(word: &str, after: &str) -> usize {
    match after.as_bytes() {
        [b'+', b'+', ..] if word.len() == 1 => 2,
        [b'#', ..] if word.len() == 1 => 1,
        _ => 0,
    }
}

/// The terms of one word from [`for_each_word`]: none for a stop word, and for an identifier such
/// as `retryCount` or `250ms` the whole and then its parts.
pub(crate) fn terms_of_word(word: &str) -> Vec<String> {
    if word.starts_with(is_unspaced) {
        let folded = fold(word);
        let is_grammar = folded
            .char_indices()
            .all(|(at, c)| is_stop_word(&folded[at..at + c.len_utf8()]));
        return if is_grammar { Vec::new() } else { vec![folded] };
    }
    // Most words are plain ones, which have no parts.
    if word.len() <= MAX_STEMMED_BYTES
        && let [first, rest @ ..] = word.as_bytes()
        && first.is_ascii_alphabetic()
        && rest.iter().all(u8::is_ascii_lowercase)
    {
        return Vec::from_iter(stem(word));
    }
    let mut word = composed(word);
    if let Cow::Owned(changed) = &mut word {
        // A sign such as ⑴ becomes "(1)", and a term may hold no punctuation.
        changed.retain(|c| is_word_char(c) || matches!(c, '+' | '#'));
    }
    let word = word.as_ref();
    if word.len() > MAX_STEMMED_BYTES {
        return vec![fold(word)];
    }
    let mut terms = Vec::from_iter(stem(word));
    let parts = identifier_parts(word);
    if (2..=MAX_IDENTIFIER_PARTS).contains(&parts.len()) {
        terms.extend(parts.into_iter().filter_map(stem));
    }
    terms
}

fn stem(word: &str) -> Option<String> {
    let folded = fold(word);
    if folded.is_empty() || is_stop_word(&folded) {
        return None;
    }
    Some(stem_of(base_form(&folded)))
}

/// The base form of a folded word that is irregular, as "go" is of "went". Any other is its own.
pub(crate) fn base_form(folded: &str) -> &str {
    IRREGULAR.get(folded).copied().unwrap_or(folded)
}

/// Splits a word where digits meet letters, and where a capital starts a new word.
fn identifier_parts(word: &str) -> Vec<&str> {
    let chars: Vec<(usize, char)> = word.char_indices().collect();
    let mut parts = Vec::new();
    let mut start = 0;
    for (i, pair) in chars.windows(2).enumerate() {
        let (_, before) = pair[0];
        let (at, c) = pair[1];
        // The S of `HTTPServer` starts a word, and the L of `URLs` does not.
        let lower_case_follows = matches!(chars[i + 2..], [(_, next), (_, after), ..] if next.is_lowercase() && after.is_lowercase());
        let starts_word = c.is_uppercase() && (before.is_lowercase() || lower_case_follows);
        if starts_word || before.is_numeric() != c.is_numeric() {
            parts.push(&word[start..at]);
            start = at;
        }
    }
    parts.push(&word[start..]);
    parts
}

/// All the terms of `text`, in order.
pub fn terms(text: &str) -> Vec<String> {
    let mut found = Vec::new();
    for_each_word(text, |word| found.extend(terms_of_word(word)));
    found
}

/// Whether a term is one character of an unspaced script, which says less than a pair does.
pub(crate) fn is_glyph(term: &str) -> bool {
    let mut chars = term.chars();
    chars.next().is_some_and(is_unspaced) && chars.next().is_none()
}

/// Returns the distinct terms under which the texts are found in a notebook's index.
pub fn index_terms<'a>(texts: impl IntoIterator<Item = &'a str>) -> FxHashSet<String> {
    let mut words = FxHashSet::default();
    for text in texts {
        for_each_word(text, |word| {
            words.insert(word);
        });
    }
    words
        .into_iter()
        .flat_map(terms_of_word)
        .map(shortened)
        .collect()
}

/// Cuts a term to the length at which it is indexed.
pub(crate) fn shortened(mut term: String) -> String {
    term.truncate(term.floor_char_boundary(MAX_TERM_BYTES));
    term
}

#[test]
fn terms_cover_stems_identifiers_and_unspaced_scripts() {
    assert_eq!(
        terms("The uploads stalled; we bought C++"),
        ["upload", "stall", "buy", "c++"]
    );
    assert_eq!(
        terms("src/HTTPServer.ts retry_count"),
        [
            "src",
            "httpserver",
            "http",
            "server",
            "ts",
            "retri",
            "count"
        ]
    );
    assert_eq!(terms("用Ｒedis缓存"), ["用", "redi", "缓", "缓存", "存"]);
}

#[test]
fn a_word_of_grammar_is_one_in_either_script() {
    assert!(terms("什么 什麼 怎麼").is_empty());
    for word in STOP_WORDS.iter() {
        assert_eq!(fold(word), *word);
    }
}
