//! Finds where the product's code names messages, whichever system that code is compiled for.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};
use walkdir::WalkDir;

#[derive(Default)]
pub(crate) struct Code {
    pub(crate) calls: Vec<Call>,
    /// The files of the catalogue whose entries are found by a computed id.
    pub(crate) looked_up: BTreeSet<String>,
}

/// One use of `message!`.
pub(crate) struct Call {
    pub(crate) path: PathBuf,
    /// The entry, as `file.id`.
    pub(crate) name: String,
    pub(crate) arguments: BTreeSet<String>,
}

/// The repository. Cargo starts a test in its crate's folder.
pub(crate) fn root() -> PathBuf {
    let here = std::env::current_dir().expect("the folder exists");
    let root = here
        .ancestors()
        .find(|folder| folder.join("crates/messages").is_dir());
    root.expect("the test runs in the repository").to_owned()
}

pub(crate) fn read() -> Code {
    let root = root();
    let mut code = Code::default();
    for file in WalkDir::new(root.join("crates"))
        .into_iter()
        .chain(WalkDir::new(root.join("src-tauri/src")))
    {
        let file = file.expect("the folder is readable");
        let path = file.path().strip_prefix(&root).expect("it is in the root");
        let is_rust = path.extension().is_some_and(|ending| ending == "rs");
        if !is_rust || !path.iter().any(|part| part == "src") {
            continue;
        }
        let source = std::fs::read_to_string(file.path()).expect("the file is UTF-8");
        code.scan(path, source.parse().expect("the file is Rust"));
    }
    code
}

impl Code {
    fn scan(&mut self, path: &Path, stream: TokenStream) {
        let tokens: Vec<TokenTree> = stream.into_iter().collect();
        let words: Vec<String> = tokens.iter().map(word).collect();
        for (index, token) in tokens.iter().enumerate() {
            let TokenTree::Group(group) = token else {
                continue;
            };
            let before: Vec<&str> = words[index.saturating_sub(3)..index]
                .iter()
                .map(String::as_str)
                .collect();
            match before[..] {
                // The macro `text!` passes its own tokens on, and names no entry itself.
                [.., "message", "!"] if group.stream().to_string().starts_with('$') => {}
                [.., "message" | "text", "!"] => self.calls.push(Call::read(path, group.stream())),
                [file, ".", "look_up"] => _ = self.looked_up.insert(file.to_owned()),
                _ => {}
            }
            self.scan(path, group.stream());
        }
    }
}

impl Call {
    fn read(path: &Path, stream: TokenStream) -> Self {
        let words: Vec<String> = stream.into_iter().map(|token| word(&token)).collect();
        let mut parts = words.split(|word| word == ",");
        let name = parts.next().unwrap_or_default().concat();
        // A comma may also stand within a value, as it does in `a = f::<B, C>()`.
        let arguments = parts.filter_map(|part| match part {
            [name] => Some(name.clone()),
            [name, sign, ..] if sign == "=" => Some(name.clone()),
            _ => None,
        });
        Self {
            path: path.to_owned(),
            name,
            arguments: arguments.collect(),
        }
    }
}

/// A token as it is written. Brackets and what they hold count as an empty word.
fn word(token: &TokenTree) -> String {
    match token {
        TokenTree::Group(_) => String::new(),
        other => other.to_string(),
    }
}
