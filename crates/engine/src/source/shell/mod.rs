//! Reads a shell command line without running it: its commands, what each is for, and what each
//! does to files.

pub(crate) mod effects;
pub(crate) mod invocation;
pub(crate) mod paths;
pub(crate) mod syntax;

/// Whether `word` is one of the words of `list`, in any case.
fn is_listed(list: &str, word: &str) -> bool {
    // The words are short, and splitting bytes spares a search for each of them.
    let mut words = list.as_bytes().split(|&byte| byte == b' ');
    words.any(|listed| listed.eq_ignore_ascii_case(word.as_bytes()))
}
