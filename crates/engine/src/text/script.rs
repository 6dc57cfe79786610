//! Tells scripts and languages apart.

/// A language in which the product writes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    English,
    Chinese,
}

impl Language {
    /// Chinese when Han characters are about as many as the text's Latin words, or more.
    pub fn of(text: &str) -> Self {
        let (mut han, mut latin) = (0, 0);
        for c in text.chars().take(20_000) {
            han += usize::from(is_han(c));
            latin += usize::from(c.is_ascii_alphabetic());
        }
        if han > 0 && han * 8 >= latin { Self::Chinese } else { Self::English }
    }

    /// Chooses between two wordings of the same thing.
    pub fn pick<T>(self, english: T, chinese: T) -> T {
        match self {
            Self::English => english,
            Self::Chinese => chinese,
        }
    }
}

pub(crate) fn is_han(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}')
}

/// Whether `c` belongs to a script whose words cannot be found by looking for spaces. Korean has
/// spaces, but glues particles to its nouns.
pub(crate) fn is_unspaced(c: char) -> bool {
    c >= '\u{e01}'
        && (is_han(c)
            || matches!(c, '\u{e01}'..='\u{e4e}' | '々' | '\u{3041}'..='\u{30fa}' | 'ー'
                | '\u{ac00}'..='\u{d7a3}' | '\u{ff66}'..='\u{ff9f}'))
}

/// Whether `c` is part of a word in a script with spaces.
pub(crate) fn is_word_char(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_alphanumeric();
    }
    !is_unspaced(c) && (c.is_alphanumeric() || matches!(c, '\u{300}'..='\u{36f}' | '\u{94d}'))
}

/// Lower case, with the full-width letters and digits of CJK keyboards as their ASCII twins.
pub(crate) fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let narrow = |c: char| match c {
        '！'..='～' => char::from((u32::from(c) - 0xfee0) as u8),
        '’' => '\'',
        _ => c,
    };
    text.chars().map(narrow).flat_map(char::to_lowercase).collect()
}
