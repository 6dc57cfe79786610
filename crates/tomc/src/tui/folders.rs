//! Completes the path of a folder as a shell would.

use std::path::{MAIN_SEPARATOR, Path, is_separator};

use crate::environment::typed_folder;

/// The text as far as it is certain to go on, and the names that it could still be the start of.
pub(crate) fn complete(typed: &str) -> (String, Vec<String>) {
    let (parent, start) = typed.split_at(typed.rfind(is_separator).map_or(0, |at| at + 1));
    let folder = Path::new(".").join(typed_folder(parent));
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut names: Vec<String> = entries
        .filter(|entry| entry.path().is_dir())
        .filter_map(|entry| entry.file_name().into_string().ok())
        .filter(|name| name.starts_with(start) && name.starts_with('.') == start.starts_with('.'))
        .collect();
    names.sort();
    match &names[..] {
        [] => (typed.to_owned(), names),
        [only] => (format!("{parent}{only}{MAIN_SEPARATOR}"), Vec::new()),
        [first, .., last] => {
            let pairs = first.chars().zip(last.chars());
            let shared: String = pairs.map_while(|(a, b)| (a == b).then_some(a)).collect();
            (format!("{parent}{shared}"), names)
        }
    }
}
