//! Recognises what stands for a value that is kept elsewhere: a variable, a mask, a path or an
//! address.

use super::parts::{SEPARATORS, is_hex, is_wordlike, parts};

/// Git shortens a commit's hash to no fewer digits than this.
const MIN_COMMIT_DIGITS: usize = 7;
/// A longer value may hold a mask's signs by chance.
const MAX_MASK_BYTES: usize = 79;
/// Longer encoded data has a short word between two slashes somewhere, and is still no path.
const MAX_PATH_BYTES: usize = 199;

pub(super) fn is_stand_in(value: &str) -> bool {
    points_elsewhere(value) || could_be_a_file_or_host(value)
}

/// Whether a value is surely a stand-in. A dotted name such as `hello.world` may be a password too.
pub(super) fn points_elsewhere(value: &str) -> bool {
    // Git writes a range of commits as `a1b2c3d..HEAD`.
    let is_range = value
        .split_once("..")
        .is_some_and(|(first, _)| first.len() >= MIN_COMMIT_DIGITS && is_hex(first));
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
        || (value.len() <= MAX_MASK_BYTES
            && ["xxxxx", "***", "...", "…", "redacted"]
                .iter()
                .any(|mask| lower.contains(mask)))
}

/// Whether a value is a path or an address.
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
    let is_path = (has_folder && value.len() <= MAX_PATH_BYTES)
        || ["./", "../", "~/", "//"]
            .iter()
            .any(|start| value.starts_with(start));
    value.contains("://") || is_path
}

fn could_be_a_file_or_host(value: &str) -> bool {
    let has_extension = value.rsplit_once('.').is_some_and(|(_, ending)| {
        (2..=5).contains(&ending.len()) && ending.chars().all(|c| c.is_ascii_lowercase())
    });
    has_extension && !value.contains(['!', '#', '$', '%', '^', '&'])
}
