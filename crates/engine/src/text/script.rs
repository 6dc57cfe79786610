//! Tells scripts and languages apart, and brings together the ways of writing one word.

use std::borrow::Cow;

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
    if text.is_ascii() || is_nfkc_quick(text.chars()) == IsNormalized::Yes {
        return text.into();
    }
    text.nfkc().collect::<String>().into()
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
