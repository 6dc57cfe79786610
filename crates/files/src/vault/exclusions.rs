//! What the user has excluded from a vault, in the ways that the walker does not know by itself.

use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use regress::Regex;
use serde::Deserialize;
use tomc_messages::{Message, message};
use unicode_normalization::UnicodeNormalization;

use super::links::name_key;
use crate::error::Error;
use crate::paths::with_forward_slashes;
use crate::text::{read_file, read_text_file, text_of};

pub(super) const OWN_IGNORE_FILE: &str = ".tomcignore";
/// The files that hold ignore rules. A later one overrules an earlier one.
const IGNORE_FILES: [&str; 3] = [".gitignore", ".ignore", OWN_IGNORE_FILE];
const OBSIDIAN_FOLDER: &str = ".obsidian";

/// A list of exclusions that cannot be applied. Any file may be meant, so none may be read.
#[derive(Debug)]
pub(super) struct UnreadableList {
    pub(super) file: PathBuf,
    /// The rest of a sentence that starts with the file's name.
    pub(super) cause: Message,
}

#[derive(Debug)]
enum Filter {
    /// The key of a path's start.
    Start(String),
    Pattern(Regex),
}

/// Obsidian's "Excluded files", for the vault in one folder.
#[derive(Debug)]
pub(super) struct ExcludedFiles {
    folder: PathBuf,
    filters: Vec<Filter>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ObsidianSettings {
    user_ignore_filters: Option<Vec<String>>,
}

/// The Obsidian vault of which `folder` is only a part, if there is one.
pub fn enclosing_vault(folder: &Path) -> Option<&Path> {
    folder
        .ancestors()
        .find(|outer| outer.join(OBSIDIAN_FOLDER).is_dir())
        .filter(|outer| *outer != folder)
}

impl ExcludedFiles {
    /// Gives nothing for a folder that has no Obsidian settings.
    pub(super) fn of(folder: &Path) -> Result<Option<Self>, UnreadableList> {
        let file = folder.join(OBSIDIAN_FOLDER).join("app.json");
        let unreadable = |cause: Message| UnreadableList {
            file: file.clone(),
            cause,
        };
        let text = match read_text_file(&file) {
            Ok(text) if text.trim().is_empty() => return Ok(None),
            Ok(text) => text,
            Err(Error::Missing) => return Ok(None),
            // It is the folder that cannot be opened, which the walk reports.
            Err(_) if !folder.join(OBSIDIAN_FOLDER).is_dir() => return Ok(None),
            Err(error) => return Err(unreadable(error.message())),
        };
        let settings: ObsidianSettings = serde_json::from_str(&text)
            .map_err(|error| unreadable(Error::json_syntax(error).message()))?;
        let mut filters = Vec::new();
        for (number, written) in (1..).zip(settings.user_ignore_filters.unwrap_or_default()) {
            if !written.trim().is_empty() {
                let invalid = |_| unreadable(message!(documents.bad_exclusion, number));
                filters.push(Filter::new(written.trim()).map_err(invalid)?);
            }
        }
        Ok(Some(Self {
            folder: folder.to_owned(),
            filters,
        }))
    }

    pub(super) fn excludes(&self, file: &Path) -> bool {
        if self.filters.is_empty() {
            return false;
        }
        let Ok(within) = file.strip_prefix(&self.folder) else {
            return false;
        };
        let path: String = with_forward_slashes(within).nfc().collect();
        let key = name_key(&path);
        self.filters.iter().any(|filter| match filter {
            Filter::Start(start) => key.starts_with(start),
            Filter::Pattern(pattern) => pattern.find(&path).is_some(),
        })
    }
}

impl Filter {
    /// Obsidian takes what stands between slashes for a JavaScript pattern, and ignores case in
    /// both kinds.
    fn new(written: &str) -> Result<Self, regress::Error> {
        match written
            .strip_prefix('/')
            .and_then(|rest| rest.strip_suffix('/'))
        {
            None | Some("") => Ok(Self::Start(name_key(written))),
            Some(pattern) => {
                Regex::with_flags(&pattern.nfc().collect::<String>(), "i").map(Self::Pattern)
            }
        }
    }
}

/// The rules of the folder's ignore files that are not UTF-8, as when PowerShell has written one.
/// The walker passes over such a file without a word.
pub(super) fn rules_in_other_encodings(folder: &Path) -> Result<Gitignore, UnreadableList> {
    let mut rules = GitignoreBuilder::new(folder);
    for file in IGNORE_FILES.map(|name| folder.join(name)) {
        let text = match read_file(&file) {
            Err(Error::Missing | Error::IsFolder) => continue,
            Ok(bytes) if str::from_utf8(&bytes).is_ok() => continue,
            bytes => bytes.and_then(|bytes| text_of(&bytes)),
        };
        let text = text.map_err(|error| UnreadableList {
            file,
            cause: error.message(),
        })?;
        for line in text.lines() {
            // Git too passes over a line that is no pattern.
            _ = rules.add_line(None, line);
        }
    }
    rules.build().map_err(|_| UnreadableList {
        file: folder.to_owned(),
        cause: message!(documents.too_many_rules),
    })
}
