//! What a value looks like, whatever stands around it.

use std::ops::RangeInclusive;

use super::parts::{SEPARATORS, is_hex, is_wordlike, parts};
use super::stand_ins::is_stand_in;
use crate::text::tokens::is_everyday_word;

/// Generated keys are at least this long.
const MIN_RANDOM_BYTES: usize = 16;
/// A value is random if this many of its bytes, and this share of them, spell nothing.
const MIN_SENSELESS_BYTES: usize = 11;
const MIN_SENSELESS_PERCENT: usize = 55;
/// A shorter run that spells nothing may be an abbreviation.
const MIN_GENERATED_RUN_BYTES: usize = 8;
/// A shorter value may change case often by chance.
const MIN_JUMBLE_BYTES: usize = 10;
/// A commit's hash has this many hexadecimal digits, and no hash in use has fewer than the next.
const COMMIT_DIGITS: usize = 40;
const MIN_HASH_DIGITS: usize = 32;
/// Sites demand at least this length of a password, and a strong one has the next.
const MIN_WEAK_BYTES: usize = 6;
const MIN_STRONG_BYTES: usize = 8;
/// A password that has no label is recognised only at such a length.
pub(super) const SURE_PASSWORD_BYTES: RangeInclusive<usize> = 8..=32;
/// People put these signs in passwords, and not in names.
pub(super) const PASSWORD_SIGNS: [char; 10] = ['!', '@', '#', '$', '%', '^', '&', '*', '?', '+'];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    /// A long run of letters and digits that spells nothing.
    Random,
    /// Sixteen hexadecimal digits or more.
    Hex,
    /// A UUID, or as many hexadecimal digits as a commit has. Most of these refer to things, and a
    /// few are keys.
    Reference,
    /// It mixes letters with digits or signs as passwords do: `Tr0ub4dor&3`.
    Strong,
    /// It is no word, but could be the name of a product or a version: `hunter2`, `argon2id`.
    Weak,
    /// A PIN, or a code as short as one.
    Digits,
    /// Words that are joined as they are in code: `userPassword`, `settings.api_key`.
    Name,
    Word,
    /// Several words with spaces between them. `phrases` finds these.
    Phrase,
    /// It stands for a value that is kept elsewhere: a variable, a mask, a path or an address.
    StandIn,
    Other,
}

impl Shape {
    pub(super) fn of(value: &str) -> Self {
        if is_stand_in(value) {
            return Self::StandIn;
        }
        if !value.chars().all(|c| c.is_ascii_graphic()) {
            return Self::Other;
        }
        if !value.contains(|c: char| c.is_ascii_alphabetic()) {
            return match count_digits(value) {
                4..=12 if value.chars().all(|c| c.is_ascii_digit()) => Self::Digits,
                MIN_HASH_DIGITS.. if is_digit_groups(value) => Self::Hex,
                16.. if value.chars().all(|c| c.is_ascii_digit() || c == '-') => Self::Reference,
                _ => Self::Other,
            };
        }
        let digits = value.strip_prefix("0x").unwrap_or(value);
        if is_uuid(value) || (is_hex(digits) && digits.len() == COMMIT_DIGITS) {
            Self::Reference
        } else if is_hex(digits) && digits.len() >= MIN_RANDOM_BYTES {
            Self::Hex
        } else if is_random(value) {
            of_random(value)
        } else if is_jumble(value) {
            Self::Strong
        } else if value.contains(|c: char| c.is_ascii_digit() || PASSWORD_SIGNS.contains(&c)) {
            of_mixture(value)
        } else {
            of_letters(value)
        }
    }

    /// Whether a program, and not a person, made the value up.
    pub(super) fn is_generated(self) -> bool {
        matches!(self, Self::Random | Self::Hex | Self::Reference)
    }
}

/// Tells a random value from a name that is built around a hash or a UUID, such as
/// `Linux-node-e655547a1b93`.
fn of_random(value: &str) -> Shape {
    let runs = || value.split(|c: char| !c.is_ascii_alphanumeric());
    let is_generated = |run: &str| run.len() >= MIN_GENERATED_RUN_BYTES && !is_wordlike(run);
    if runs().any(|run| is_generated(run) && !is_hex(run)) || !runs().any(is_generated) {
        return Shape::Random;
    }
    match runs()
        .filter(|run| is_wordlike(run) && !is_hex(run))
        .count()
    {
        0 if runs().any(|run| run.len() >= MIN_HASH_DIGITS) => Shape::Hex,
        0 | 1 => Shape::Reference,
        _ => Shape::Other,
    }
}

/// The shape of letters that are mixed with digits or signs.
fn of_mixture(value: &str) -> Shape {
    if value.len() < MIN_WEAK_BYTES {
        // Letters and digits that alternate in so short a value, as in `7K2P`, make a code.
        let is_code = value.len() >= 4 && parts(value).len() >= 3 && !value.contains(SEPARATORS);
        return if is_code { Shape::Digits } else { Shape::Other };
    }
    if is_everyday_notation(value) {
        return Shape::Other;
    }
    if value.contains(PASSWORD_SIGNS) {
        let is_mention = value.starts_with(['@', '#', '&', '*', '!', '+'])
            && !value[1..].contains(PASSWORD_SIGNS);
        let is_well_mixed = count_digits(value) > 0 && has_both_cases(value);
        return if is_mention && !is_well_mixed {
            Shape::Other
        } else {
            Shape::Strong
        };
    }
    if is_strong_without_signs(value) || has_disguised_word(value) {
        Shape::Strong
    } else {
        Shape::Weak
    }
}

/// Whether a mixture is one that ordinary text is full of: `Thanks!`, `left-pad@1.3`, `30-minute`,
/// `AES-256`, `**bold**` or `Ctrl+C`.
fn is_everyday_notation(value: &str) -> bool {
    let is_exclamation = count_digits(value) == 0
        && value
            .strip_suffix(['!', '?', '*'])
            .is_some_and(|rest| of_letters(rest.trim_end_matches('!')) == Shape::Word);
    let is_package = value.split_once('@').is_some_and(|(_, version)| {
        version.contains('.') && version.chars().all(|c| c.is_ascii_digit() || c == '.')
    });
    let unit = value.trim_start_matches(|c: char| c.is_ascii_digit() || "-.+".contains(c));
    let is_amount = value.starts_with(|c: char| c.is_ascii_digit()) && is_everyday_word(unit);
    let is_standard_or_ticket = value.split_once('-').is_some_and(|(name, number)| {
        name.chars().all(|c| c.is_ascii_uppercase()) && number.chars().all(|c| c.is_ascii_digit())
    });
    let is_markup = ["**", "++", "---", "?.", ".*", "/", "\\"]
        .iter()
        .any(|markup| value.contains(markup));
    let is_shortcut = value.chars().all(|c| c.is_ascii_alphabetic() || c == '+');
    is_exclamation || is_package || is_amount || is_standard_or_ticket || is_markup || is_shortcut
}

/// Whether letters and digits alone are mixed as in a password, rather than as in a product's name.
fn is_strong_without_signs(value: &str) -> bool {
    let digits = count_digits(value);
    let separators = value.matches(SEPARATORS).count();
    let parts = parts(value);
    // A word and a number is the commonest form of password: `rex2019`.
    if let [word, _] = parts[..]
        && word.len() >= 3
        && word.starts_with(char::is_alphabetic)
        && digits >= 4
        && separators == 0
    {
        return true;
    }
    if value.len() < MIN_STRONG_BYTES || is_hex(value) {
        return false;
    }
    let word_count = parts.into_iter().filter(|part| is_wordlike(part)).count();
    match separators {
        0 => digits >= 2 || (has_both_cases(value) && word_count < 3),
        1 | 2 => digits >= 2 && has_both_cases(value),
        _ => false,
    }
}

/// Whether a value is written as a recovery key is, in groups of digits of one length.
fn is_digit_groups(value: &str) -> bool {
    let Some((first, rest)) = value.split_once('-') else {
        return false;
    };
    rest.split('-')
        .all(|group| group.len() == first.len() && count_digits(group) == group.len())
}

/// Whether digits stand for the letters that they resemble, as in `w3bmaster` and `0ctober`.
fn has_disguised_word(value: &str) -> bool {
    value.split(SEPARATORS).any(|run| {
        let run = run.trim_end_matches(|c: char| c.is_ascii_digit());
        if run.len() < MIN_WEAK_BYTES || count_digits(run) == 0 {
            return false;
        }
        let as_letter = |c: char| match c {
            '0' => 'o',
            '1' => 'i',
            '3' => 'e',
            '4' => 'a',
            '5' => 's',
            '7' => 't',
            _ => c.to_ascii_lowercase(),
        };
        is_everyday_word(&run.chars().map(as_letter).collect::<String>())
    })
}

fn count_digits(value: &str) -> usize {
    value.bytes().filter(u8::is_ascii_digit).count()
}

fn has_both_cases(value: &str) -> bool {
    value.contains(char::is_uppercase) && value.contains(char::is_lowercase)
}

/// The shape of a value that has no digit and no sign of a password.
fn of_letters(value: &str) -> Shape {
    if !value
        .chars()
        .all(|c| c.is_ascii_alphabetic() || SEPARATORS.contains(&c))
    {
        return Shape::Other;
    }
    let is_word = |word: &str| {
        let word = word.to_ascii_lowercase();
        let is_stem = |stem: &str| {
            is_everyday_word(stem)
                || is_everyday_word(&format!("{stem}e"))
                || is_everyday_word(&stem[..stem.len() - 1])
        };
        let stem = ["ed", "ing", "ly", "able"]
            .iter()
            .find_map(|ending| word.strip_suffix(ending));
        word.len() < MIN_WEAK_BYTES || is_everyday_word(&word) || stem.is_some_and(is_stem)
    };
    match parts(value).as_slice() {
        [word] if is_word(word) => Shape::Word,
        [_] => Shape::Weak,
        // Two joined words are an adjective, and more may be a passphrase.
        [_, _] if value.contains('-') => Shape::Word,
        _ => Shape::Name,
    }
}

/// Whether a value has the mixture that sites demand of a password, and that nothing else is given:
/// `Summer2024!`.
pub(super) fn is_surely_a_password(value: &str) -> bool {
    let is_sign = |c: char| "!@#$&".contains(c);
    if !SURE_PASSWORD_BYTES.contains(&value.len())
        || !value
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || is_sign(c))
    {
        return false;
    }
    let has = |is_kind: fn(char) -> bool| value.contains(is_kind);
    // `Issue#1234` refers to a ticket, `Button@2x` to a picture, and `Outer$1` to a class.
    let is_reference = value
        .split_once(['#', '$', '@'])
        .is_some_and(|(name, number)| {
            let is_short_or_numbered =
                number.len() <= 2 || (value.contains('#') && number.parse::<u32>().is_ok());
            name.chars().all(|c| c.is_ascii_alphabetic()) && is_short_or_numbered
        });
    let has_capital_or_bang = has(char::is_uppercase) || value.ends_with('!');
    value.contains(is_sign)
        && has(char::is_numeric)
        && has(char::is_lowercase)
        && has_capital_or_bang
        && !is_reference
        && value.starts_with(char::is_alphanumeric)
}

/// Whether a value is such as a password manager makes: a jumble with digits and signs in it.
pub(super) fn is_generated_password(value: &str) -> bool {
    let is_sign = |c: char| "!@#$&^*".contains(c);
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || is_sign(c) || c == '%';
    SURE_PASSWORD_BYTES.contains(&value.len())
        && value.chars().all(is_allowed)
        && value.trim_matches(is_sign).contains(is_sign)
        && count_digits(value) > 0
        && has_both_cases(value)
        && is_jumble(&value.replace(|c: char| !c.is_ascii_alphanumeric(), ""))
}

fn is_uuid(value: &str) -> bool {
    value.split('-').map(str::len).eq([8, 4, 4, 4, 12]) && value.split('-').all(is_hex)
}

/// Whether most of a long value is neither words nor numbers.
fn is_random(value: &str) -> bool {
    if value.len() < MIN_RANDOM_BYTES
        || !value
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "+/=_.~%-".contains(c))
    {
        return false;
    }
    let runs = || value.split(|c: char| !c.is_ascii_alphanumeric());
    // A name may be made of words that are in no dictionary, but its parts are still as long as
    // words.
    let has_digit = value.contains(|c: char| c.is_ascii_digit());
    let is_camel_case = !has_digit && (2..=value.len() / 4).contains(&parts(value).len());
    let is_kebab_case = !value.contains(char::is_uppercase) && runs().all(|run| run.len() < 10);
    if is_camel_case || is_kebab_case {
        return false;
    }
    let mut senseless_bytes = 0;
    let mut all_bytes = 0;
    for run in runs() {
        all_bytes += run.len();
        // A short run is an abbreviation or a version, and a run of digits is a date or a count.
        if run.len() > 3 && !run.chars().all(|c| c.is_ascii_digit()) {
            senseless_bytes += parts(run)
                .into_iter()
                .filter(|part| !is_wordlike(part))
                .map(str::len)
                .sum::<usize>();
        }
    }
    senseless_bytes >= MIN_SENSELESS_BYTES
        && senseless_bytes * 100 >= all_bytes * MIN_SENSELESS_PERCENT
}

/// Whether a value that is too short to be called random changes case too often to be a name:
/// `sZZNLgNxWCqN`.
fn is_jumble(value: &str) -> bool {
    if value.len() < MIN_JUMBLE_BYTES
        || !value.chars().all(|c| c.is_ascii_alphanumeric())
        || is_hex(value)
    {
        return false;
    }
    let parts = parts(value);
    let word_bytes: usize = parts
        .iter()
        .filter(|part| is_wordlike(part))
        .map(|part| part.len())
        .sum();
    parts.len() * 3 >= value.len() && word_bytes * 3 <= value.len()
}
