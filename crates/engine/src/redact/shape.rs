//! What a value looks like, whatever stands around it.

use crate::text::tokens::{count_piece, is_everyday_word};

/// Generated keys are at least this long.
const MIN_RANDOM_BYTES: usize = 16;
/// People put these signs in passwords, and not in names.
pub(super) const PASSWORD_SIGNS: [char; 10] = ['!', '@', '#', '$', '%', '^', '&', '*', '?', '+'];
const SEPARATORS: [char; 3] = ['-', '_', '.'];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    /// A long run of letters and digits that spells nothing.
    Random,
    /// Sixteen hexadecimal digits or more.
    Hex,
    /// A UUID, or as many hexadecimal digits as a commit has. Most of these refer to things, and a few are keys.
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
            return match value.matches(|c: char| c.is_ascii_digit()).count() {
                4..=12 if value.chars().all(|c| c.is_ascii_digit()) => Self::Digits,
                16.. if value.chars().all(|c| c.is_ascii_digit() || c == '-') => Self::Reference,
                _ => Self::Other,
            };
        }
        let digits = value.strip_prefix("0x").unwrap_or(value);
        if is_uuid(value) || (is_hex(digits) && digits.len() == 40) {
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

/// Tells a random value from a name that is built around a hash or a UUID, such as `Linux-node-e655547a1b93`.
fn of_random(value: &str) -> Shape {
    let runs = || value.split(|c: char| !c.is_ascii_alphanumeric());
    let is_generated = |run: &str| run.len() >= 8 && !is_wordlike(run);
    if runs().any(|run| is_generated(run) && !is_hex(run)) || !runs().any(is_generated) {
        return Shape::Random;
    }
    match runs()
        .filter(|run| is_wordlike(run) && !is_hex(run))
        .count()
    {
        0 if runs().any(|run| run.len() >= 32) => Shape::Hex,
        0 | 1 => Shape::Reference,
        _ => Shape::Other,
    }
}

/// The shape of letters that are mixed with digits or signs.
fn of_mixture(value: &str) -> Shape {
    let digits = value.matches(|c: char| c.is_ascii_digit()).count();
    let has_both_cases = value.contains(char::is_uppercase) && value.contains(char::is_lowercase);
    let word_count = parts(value)
        .into_iter()
        .filter(|part| is_wordlike(part))
        .count();
    let is_exclamation = digits == 0
        && value
            .strip_suffix(['!', '?', '*'])
            .is_some_and(|rest| of_letters(rest.trim_end_matches('!')) == Shape::Word);
    let is_package = value.split_once('@').is_some_and(|(_, version)| {
        version.contains('.') && version.chars().all(|c| c.is_ascii_digit() || c == '.')
    });
    let is_amount = value.starts_with(|c: char| c.is_ascii_digit())
        && is_everyday_word(
            value.trim_start_matches(|c: char| c.is_ascii_digit() || "-.+".contains(c)),
        );
    // A standard or a ticket is written as `AES-256`.
    let is_numbered = value.split_once('-').is_some_and(|(name, number)| {
        name.chars().all(|c| c.is_ascii_uppercase()) && number.chars().all(|c| c.is_ascii_digit())
    });
    let is_markup = ["**", "++", "---", "?.", ".*", "/", "\\"]
        .iter()
        .any(|markup| value.contains(markup));
    let is_shortcut = digits == 0 && value.chars().all(|c| c.is_ascii_alphabetic() || c == '+');
    if (4..6).contains(&value.len()) && parts(value).len() >= 3 && !value.contains(SEPARATORS) {
        return Shape::Digits;
    }
    if value.len() < 6
        || is_exclamation
        || is_amount
        || is_numbered
        || is_markup
        || is_shortcut
        || is_package
    {
        return Shape::Other;
    }
    if value.contains(PASSWORD_SIGNS) {
        let is_mention = value.starts_with(['@', '#', '&', '*', '!', '+'])
            && !value[1..].contains(PASSWORD_SIGNS);
        return if is_mention && !(digits > 0 && has_both_cases) {
            Shape::Other
        } else {
            Shape::Strong
        };
    }
    let is_strong = match value.matches(SEPARATORS).count() {
        // A word and a number is the commonest form of password: `rex2019`.
        0 if digits >= 4
            && matches!(parts(value).as_slice(), [word, _] if word.len() >= 3 && word.starts_with(char::is_alphabetic)) =>
        {
            true
        }
        _ if value.len() < 8 || is_hex(value) => false,
        0 => digits >= 2 || (has_both_cases && word_count < 3),
        1 | 2 => has_both_cases && digits >= 2,
        _ => false,
    };
    if is_strong {
        Shape::Strong
    } else {
        Shape::Weak
    }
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
        word.len() < 6 || is_everyday_word(&word) || stem.is_some_and(is_stem)
    };
    match parts(value).as_slice() {
        [word] if is_word(word) => Shape::Word,
        [_] => Shape::Weak,
        // Two joined words are an adjective, and more may be a passphrase.
        [_, _] if value.contains('-') => Shape::Word,
        _ => Shape::Name,
    }
}

/// Whether a value has the mixture that sites demand of a password, and that nothing else is given: `Summer2024!`.
pub(super) fn is_surely_a_password(value: &str) -> bool {
    let is_sign = |c: char| "!@#$&".contains(c);
    if !(8..=32).contains(&value.len())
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

pub(super) fn is_hex(value: &str) -> bool {
    value.chars().all(|c| c.is_ascii_hexdigit())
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
    // A name may be made of words that are in no dictionary, but its parts are still as long as words.
    let has_digit = value.contains(|c: char| c.is_ascii_digit());
    let is_camel_case = !has_digit && (2..=value.len() / 4).contains(&parts(value).len());
    let is_kebab_case = !value.contains(char::is_uppercase) && runs().all(|run| run.len() < 10);
    if is_camel_case || is_kebab_case {
        return false;
    }
    let (mut random_bytes, mut all_bytes) = (0, 0);
    for run in runs() {
        all_bytes += run.len();
        // A short run is an abbreviation or a version, and a run of digits is a date or a count.
        if run.len() > 3 && !run.chars().all(|c| c.is_ascii_digit()) {
            random_bytes += parts(run)
                .into_iter()
                .filter(|part| !is_wordlike(part))
                .map(str::len)
                .sum::<usize>();
        }
    }
    random_bytes >= 11 && random_bytes * 100 >= all_bytes * 55
}

/// Whether a value that is too short to be called random changes case too often to be a name: `sZZNLgNxWCqN`.
fn is_jumble(value: &str) -> bool {
    if value.len() < 10 || !value.chars().all(|c| c.is_ascii_alphanumeric()) || is_hex(value) {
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

/// The runs of letters and of digits in a value. A run of letters also ends where a capital starts a new word.
fn parts(value: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    for run in value
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|run| !run.is_empty())
    {
        let mut start = 0;
        for at in (1..run.len()).filter(|&at| starts_part(run.as_bytes(), at)) {
            parts.push(&run[start..at]);
            start = at;
        }
        parts.push(&run[start..]);
    }
    parts
}

/// Whether a part of a name starts at `at`, as `Key` does in `apiKey`, `APIKey`, `api_key` and `v3key`.
pub(super) fn starts_part(text: &[u8], at: usize) -> bool {
    let (Some(before), Some(here)) = (text[..at].last(), text.get(at)) else {
        return true;
    };
    if before.is_ascii_alphabetic() && here.is_ascii_alphabetic() {
        let lower_follows = text
            .get(at + 1..at + 3)
            .is_some_and(|next| next.iter().all(u8::is_ascii_lowercase));
        return here.is_ascii_uppercase() && (before.is_ascii_lowercase() || lower_follows);
    }
    !(before.is_ascii_digit() && here.is_ascii_digit())
}

/// Whether letters spell something. The vocabulary covers words with long tokens, and random letters with short ones.
fn is_wordlike(part: &str) -> bool {
    if !(3..=30).contains(&part.len()) || part.starts_with(|c: char| c.is_ascii_digit()) {
        return false;
    }
    let word = part.to_ascii_lowercase();
    let has_vowel = word.contains(['a', 'e', 'i', 'o', 'u', 'y']);
    has_vowel
        && (is_everyday_word(&word)
            || (word.len() > 5 && count_piece(word.as_bytes()) * 3 <= word.len()))
}

fn is_stand_in(value: &str) -> bool {
    // Git writes a range of commits as `a1b2c3d..HEAD`.
    let is_range = value
        .split_once("..")
        .is_some_and(|(first, _)| first.len() >= 7 && is_hex(first));
    is_variable(value) || is_mask(value) || is_place(value) || is_range
}

fn is_variable(value: &str) -> bool {
    let is_name = |name: &str| {
        name.chars()
            .all(|c| c.is_ascii_alphabetic() || "_:.-".contains(c))
    };
    let is_capitals = |name: &str| {
        name.chars()
            .all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_')
    };
    let is_enclosed = [('<', '>'), ('{', '}'), ('[', ']'), ('%', '%')]
        .iter()
        .any(|&(open, close)| value.starts_with(open) && value.ends_with(close));
    is_enclosed
        || ["${", "$(", "{{", "#{", "%("]
            .iter()
            .any(|opening| value.starts_with(opening))
        || value
            .strip_prefix('$')
            .is_some_and(|name| is_name(name) || is_capitals(name))
}

fn is_mask(value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    let is_addressed = parts(&lower).first().is_some_and(|&first| first == "your");
    is_addressed
        || value.starts_with("你的")
        || lower.chars().all(|c| "*x.•…".contains(c))
        || (value.len() < 80
            && ["xxxxx", "***", "...", "…", "redacted"]
                .iter()
                .any(|mask| lower.contains(mask)))
}

/// Whether a value is a path, a file, a host or an address.
fn is_place(value: &str) -> bool {
    let is_folder = |segment: &str| {
        let name = segment.trim_start_matches('.');
        name.len() >= 3
            && name
                .split(SEPARATORS)
                .all(|word| parts(word).len() == 1 && is_wordlike(word))
    };
    let has_folder = value.contains(['/', '\\'])
        && !value.contains(['!', '#', '$', '^', '&', '+'])
        && value.split(['/', '\\']).any(is_folder);
    // Encoded data of any length has a short word between two slashes somewhere.
    let is_path = (has_folder && value.len() < 200)
        || ["./", "../", "~/", "//"]
            .iter()
            .any(|start| value.starts_with(start));
    let has_extension = value.rsplit_once('.').is_some_and(|(_, ending)| {
        (2..=5).contains(&ending.len()) && ending.chars().all(|c| c.is_ascii_lowercase())
    });
    value.contains("://")
        || is_path
        || (has_extension && !value.contains(['!', '#', '$', '%', '^', '&']))
}
