//! Finds the secrets that need no label, because their form gives them away.

use std::ops::Range;
use std::sync::LazyLock;

use redact_secret::{BuiltInRegistry, DefaultPolicy, DetectionSelection};

use super::around::{text_after, text_before};
use super::labels::{Labels, MAX_WHOLE_NAME_BYTES};
use super::nearby::is_labelled_harmless;
use super::parts::is_hex;
use super::shape::{SURE_PASSWORD_BYTES, Shape, is_generated_password, is_surely_a_password};
use super::values::{BYTES_AFTER_A_VALUE, padding_length, runs, values_in};
use crate::text::span_in;

/// No issued key is shorter.
const MIN_KEY_BYTES: usize = 16;
/// An issued key has an unbroken run of this length that is no word, and little other text does.
const MIN_UNBROKEN_BYTES: usize = 8;
/// A random value of such a length is taken for a key. Ids are shorter, and encoded files are
/// longer.
const UNLABELLED_KEY_BYTES: Range<usize> = 32..300;

/// The two halves of a pair of keys stand no further apart than this.
const PARTNER_REACH_BYTES: usize = 100;

/// The library knows each provider's exact format. These prefixes are of providers that it lacks,
/// or of keys so common that one which was cut short or mistyped must go too.
const PREFIXES: &str = "sk- sk_live_ sk_test_ rk_live_ rk_test_ xai- pplx- gsk_ hf_ ghp_ gho_ ghs_ \
    ghu_ ghr_ github_pat_ glpat- npm_ pypi- xoxa- xoxb- xoxe- xoxo- xoxp- xoxr- xoxs- xapp- whsec_ \
    dop_v1_ shpat_ shpss_ sbp_ lin_api_ tomc_ AKIA ASIA LTAI AKID AIza ya29. GOCSPX- SG. \
    AGE-SECRET-KEY- eyJ";

/// The library's rules. Its rule for any named value is left out, since the other modules do that
/// work.
static PROVIDERS: LazyLock<BuiltInRegistry> = LazyLock::new(|| {
    let all = BuiltInRegistry::with_built_in().expect("the library's own rules are valid");
    all.with_detection(&DetectionSelection::exclude(["generic-token"]))
        .expect("the library has this rule")
});

pub(super) fn find(text: &str, labels: &Labels) -> Vec<Range<usize>> {
    let mut secrets = Vec::new();
    for run in runs(text) {
        if could_hold_a_password(run) {
            secrets.extend(unlabelled_passwords(run).map(|password| span_in(text, password)));
        }
        if !could_hold_a_key(run) {
            continue;
        }
        // Most such runs are hashes and UUIDs, which are in no provider's format.
        let is_only_hex = |value: &str| value.split('-').all(is_hex);
        if values_in(run).any(|value| could_hold_a_key(value) && !is_only_hex(value)) {
            let start = span_in(text, run).start;
            let found = PROVIDERS.scan(run, &DefaultPolicy).unwrap_or_default();
            for finding in &found {
                let range = finding.range();
                secrets.push(start + range.start()..start + range.end());
            }
        }
        for value in values_in(run).filter(|value| could_hold_a_key(value)) {
            let mut span = span_in(text, value);
            span.end += padding_length(text_after(text, span.end, BYTES_AFTER_A_VALUE));
            if has_known_prefix(value)
                || (is_unlabelled_key(text, &span) && !is_labelled_harmless(text, labels, &span))
            {
                secrets.push(span);
            } else {
                // A key may also be a segment of a path.
                let segments = value
                    .split(['/', '@'])
                    .filter(|segment| has_known_prefix(segment));
                secrets.extend(segments.map(|segment| span_in(text, segment)));
            }
        }
    }
    secrets
}

/// Finds the random values that follow one of `keys` in its line. Many providers issue a pair, of
/// which only the first half has a form of its own.
pub(super) fn find_partners(
    text: &str,
    labels: &Labels,
    keys: &[Range<usize>],
) -> Vec<Range<usize>> {
    let mut partners = Vec::new();
    for key in keys {
        let after = text_after(text, key.end, PARTNER_REACH_BYTES);
        let line = after.lines().next().unwrap_or_default();
        for value in runs(line).flat_map(values_in) {
            let span = span_in(text, value);
            let is_whole = !text[span.end..].starts_with(|c: char| c.is_ascii_alphanumeric());
            if is_whole
                && Shape::of(value) == Shape::Random
                && !is_labelled_harmless(text, labels, &span)
            {
                partners.push(span);
            }
        }
    }
    partners
}

/// A password stands alone or in quotes, or after a name and a colon or a slash. Code may hold the
/// same signs elsewhere.
fn unlabelled_passwords(run: &str) -> impl Iterator<Item = &str> {
    run.split(['"', '\'', '`']).filter_map(|piece| {
        let last = piece
            .trim_end_matches(['.', ',', ';'])
            .rsplit([':', '/'])
            .next()?;
        let value = last.strip_prefix("-p").unwrap_or(last);
        (is_surely_a_password(value) || is_generated_password(value)).then_some(value)
    })
}

/// This quick test spares most runs the search for a password. An address is left to `syntax`.
fn could_hold_a_password(run: &str) -> bool {
    let is_sign = |byte: u8| matches!(byte, b'!' | b'@' | b'#' | b'$' | b'&' | b'^' | b'*');
    run.len() >= *SURE_PASSWORD_BYTES.start() && run.bytes().any(is_sign) && !run.contains("://")
}

/// This quick test spares nearly all text the slower ones.
fn could_hold_a_key(run: &str) -> bool {
    let is_long_and_mixed = |part: &[u8]| {
        let count = |is_kind: fn(&u8) -> bool| part.iter().filter(|byte| is_kind(byte)).count();
        let has_some_digits = || (1..part.len()).contains(&count(u8::is_ascii_digit));
        let has_many_capitals =
            || part.len() >= MIN_KEY_BYTES && count(u8::is_ascii_uppercase) * 4 > part.len();
        let is_longer_than_a_word = part.len() >= UNLABELLED_KEY_BYTES.start;
        part.len() >= MIN_UNBROKEN_BYTES
            && (has_some_digits() || has_many_capitals() || is_longer_than_a_word)
    };
    run.len() >= MIN_KEY_BYTES
        && run
            .as_bytes()
            .split(|byte| !byte.is_ascii_alphanumeric())
            .any(is_long_and_mixed)
}

fn has_known_prefix(value: &str) -> bool {
    let is_generated =
        |rest: &str| Shape::of(rest).is_generated() || Shape::of(value).is_generated();
    let rest = PREFIXES
        .split(' ')
        .find_map(|prefix| value.strip_prefix(prefix));
    rest.is_some_and(|rest| value.len() >= MIN_KEY_BYTES && is_generated(rest))
}

fn is_unlabelled_key(text: &str, span: &Range<usize>) -> bool {
    let value = &text[span.clone()];
    let before = text_before(text, span.start, MAX_WHOLE_NAME_BYTES);
    // An id often starts with the kind of thing that it refers to, as in `msg_…`.
    let kinds = value
        .split_inclusive('_')
        .take_while(|word| is_kind_of_thing(word));
    let own_length = value.len() - kinds.map(str::len).sum::<usize>();
    let uses_whole_alphabet =
        value.contains(char::is_uppercase) && value.contains(char::is_lowercase);
    match Shape::of(value) {
        Shape::Random if uses_whole_alphabet && UNLABELLED_KEY_BYTES.contains(&own_length) => {
            !before.ends_with("base64,")
        }
        Shape::Random | Shape::Hex => is_environment_variable(before),
        _ => false,
    }
}

fn is_kind_of_thing(word: &str) -> bool {
    word.strip_suffix('_')
        .is_some_and(|word| word.chars().all(|c| c.is_ascii_lowercase()))
}

/// Whether `before` ends as `MAPS = "` does. Programs are given their keys in such variables, under
/// any name.
fn is_environment_variable(before: &str) -> bool {
    let Some(name) = before
        .trim_end_matches([' ', '"', '\''])
        .strip_suffix(['=', ':'])
    else {
        return false;
    };
    let name = name.trim_end_matches([' ', '"', '\'']);
    let name = name
        .rsplit(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .next()
        .unwrap_or_default();
    name.len() >= 3 && name.starts_with(char::is_uppercase) && !name.contains(char::is_lowercase)
}
