//! Tells scripts and languages apart, and brings together the ways of writing one word.

use std::borrow::Cow;
use std::ops::Range;

use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfkc_quick};

/// A text's language is judged by this many of its first characters.
const JUDGED_CHARS: usize = 20_000;
/// Chinese text is full of Latin names, so one Han character outweighs this many Latin letters.
const LETTERS_PER_HAN_CHARACTER: usize = 8;

/// Each Traditional Chinese character with its Simplified form, in order. The build script writes
/// the table.
static SIMPLIFIED_FORMS: &[(char, char)] =
    include!(concat!(env!("OUT_DIR"), "/simplified_forms.rs"));

/// A language in which the product writes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    English,
    Chinese,
}

impl Language {
    /// Returns Chinese if the text has about as many Han characters as Latin words, or more.
    pub fn of(text: &str) -> Self {
        let mut han = 0;
        let mut latin = 0;
        for c in text.chars().take(JUDGED_CHARS) {
            han += usize::from(is_han(c));
            latin += usize::from(c.is_ascii_alphabetic());
        }
        if han > 0 && han * LETTERS_PER_HAN_CHARACTER >= latin {
            Self::Chinese
        } else {
            Self::English
        }
    }

    /// Chooses between two wordings of the same thing.
    pub fn pick<T>(self, english: T, chinese: T) -> T {
        match self {
            Self::English => english,
            Self::Chinese => chinese,
        }
    }
}

/// Whether `c` is a Chinese character.
pub(crate) fn is_han(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}')
}

/// Whether `c` belongs to a script whose words cannot be found by looking for spaces. Korean has
/// spaces, but glues particles to its nouns. Text from a PDF often has radicals in place of Han
/// characters.
pub(crate) fn is_unspaced(c: char) -> bool {
    // Thai is the first such script in Unicode, so this settles most characters at once.
    if c < '\u{e01}' {
        return false;
    }
    let is_thai = matches!(c, '\u{e01}'..='\u{e4e}');
    let is_japanese = matches!(c, '々' | 'ー' | '\u{3041}'..='\u{30fa}' | '\u{ff66}'..='\u{ff9f}');
    let is_korean = matches!(c, '\u{1100}'..='\u{11ff}' | '\u{ac00}'..='\u{d7a3}');
    let is_radical = matches!(c, '\u{2f00}'..='\u{2fd5}');
    is_han(c) || is_thai || is_japanese || is_korean || is_radical
}

/// Whether `c` is a part of the character before it: the vowel or the last consonant of a
/// decomposed Korean syllable, or the voicing mark of a decomposed or half-width kana.
pub(crate) fn continues_glyph(c: char) -> bool {
    matches!(
        c,
        '\u{1160}'..='\u{11ff}' | '\u{3099}' | '\u{309a}' | '\u{ff9e}' | '\u{ff9f}'
    )
}

/// Whether `c` is part of a word in a script with spaces.
#[inline]
pub(crate) fn is_word_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || (!c.is_ascii() && is_word_char_beyond_ascii(c))
}

fn is_word_char_beyond_ascii(c: char) -> bool {
    // Combining accents and Devanagari's virama are no letters, but they stand inside words.
    let is_mark = matches!(c, '\u{300}'..='\u{36f}' | '\u{94d}');
    !is_unspaced(c) && (c.is_alphanumeric() || is_mark)
}

/// `text` in Unicode's form NFKC: accents are composed, and full-width and half-width characters
/// have their usual width.
pub(crate) fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    // Normalising is slow, and most texts need it only for a few marks, such as ， or ….
    let mut changed = String::new();
    let mut copied_until = 0;
    for run in runs_that_may_change(text) {
        let chars = || text[run.clone()].chars();
        if is_nfkc_quick(chars()) != IsNormalized::Yes {
            changed.push_str(&text[copied_until..run.start]);
            changed.extend(chars().nfkc());
            copied_until = run.end;
        }
    }
    if copied_until == 0 {
        return text.into();
    }
    changed.push_str(&text[copied_until..]);
    changed.into()
}

/// The runs of characters that are neither ASCII nor common Chinese ones, each with the character
/// before it, which an accent would join. NFKC changes nothing outside them.
fn runs_that_may_change(text: &str) -> impl Iterator<Item = Range<usize>> {
    let is_settled = |c: char| c.is_ascii() || matches!(c, '\u{4e00}'..='\u{9fff}');
    let mut end = 0;
    std::iter::from_fn(move || {
        let first = end + text[end..].find(|c| !is_settled(c))?;
        let start = text.floor_char_boundary(first.saturating_sub(1));
        end = text[first..]
            .find(is_settled)
            .map_or(text.len(), |length| first + length);
        Some(start..end)
    })
}

/// The Simplified form of a Traditional Chinese character. Any other character is returned as it
/// is.
pub(crate) fn simplified(c: char) -> char {
    if !is_han(c) {
        return c;
    }
    match SIMPLIFIED_FORMS.binary_search_by_key(&c, |&(traditional, _)| traditional) {
        Ok(place) => SIMPLIFIED_FORMS[place].1,
        Err(_) => c,
    }
}

/// `text` in Simplified Chinese, in which cue words are written. Every character keeps its offset,
/// so what a cue matches here can be cut out of `text`.
pub(crate) fn simplified_in_place(text: &str) -> Cow<'_, str> {
    let mut copy = Cow::Borrowed(text);
    if text.is_ascii() {
        return copy;
    }
    for (at, c) in text.char_indices() {
        let form = simplified(c);
        if form != c && form.len_utf8() == c.len_utf8() {
            let place = at..at + c.len_utf8();
            copy.to_mut()
                .replace_range(place, form.encode_utf8(&mut [0; 4]));
        }
    }
    copy
}

/// `text` with composed accents and in Simplified Chinese. Unlike [`fold`], this keeps case and
/// full-width signs, which mean something in a regular expression.
pub fn one_spelling(text: &str) -> String {
    text.nfc().map(simplified).collect()
}

/// The form in which texts are compared: composed, in lower case and in Simplified Chinese. It is
/// never shown.
pub(crate) fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let mut folded = String::with_capacity(text.len());
    for c in composed(text).chars() {
        match c {
            _ if c.is_ascii() => folded.push(c.to_ascii_lowercase()),
            '’' => folded.push('\''),
            _ if is_han(c) => folded.push(simplified(c)),
            _ => folded.extend(c.to_lowercase()),
        }
    }
    folded
}

#[test]
fn a_simplified_form_has_no_simpler_one() {
    for &(traditional, form) in SIMPLIFIED_FORMS {
        assert_eq!(simplified(form), form, "{traditional}");
    }
}

#[test]
fn composing_by_runs_gives_what_composing_the_whole_text_does() {
    let alphabet: Vec<char> = "ae< 缓存，…ｶﾞ\u{301}\u{323}\u{338}é\u{1100}\u{1161}\u{f900}①"
        .chars()
        .collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let length = random.usize(..8);
        let text: String = (0..length)
            .map(|_| alphabet[random.usize(..alphabet.len())])
            .collect();
        assert_eq!(composed(&text), text.nfkc().collect::<String>(), "{text:?}");
    }
}

#[test]
fn simplifying_in_place_keeps_offsets_and_copies_only_what_changes() {
    assert_eq!(simplified_in_place("為什麼 v2"), "为什么 v2");
    assert!(matches!(simplified_in_place("为什么 v2"), Cow::Borrowed(_)));
    let every_form: String = SIMPLIFIED_FORMS.iter().map(|&(form, _)| form).collect();
    let offsets = |text: &str| Vec::from_iter(text.char_indices().map(|(at, _)| at));
    assert_eq!(
        offsets(&simplified_in_place(&every_form)),
        offsets(&every_form)
    );
}
