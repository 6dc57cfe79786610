//! Reads a shell command line without running it: its commands, what each is for, and what each
//! does to files.

pub(crate) mod effects;
pub(crate) mod invocation;
pub(crate) mod paths;
pub(crate) mod syntax;

/// Whether `word`, in any case, is one of the words of `list`, which is in lower case.
fn is_listed(list: &str, word: &str) -> bool {
    if word.bytes().any(|byte| byte.is_ascii_uppercase()) {
        return is_listed(list, &word.to_ascii_lowercase());
    }
    // Most words are not listed, and the first test says so many times as quickly.
    list.contains(word) && list.split(' ').any(|listed| listed == word)
}
