//! A settings file as text and as data, and the edits that change it or undo a change.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tomc_messages::message;

use super::data::is_empty;
use super::{json, toml, yaml};
use crate::error::{Error, Result};
use crate::limits::MAX_INPUT_BYTES;
use crate::paths::entries_of;

/// An error, and the file that has it.
pub type Fault = (PathBuf, Error);

/// A backup's name is that of its file, this, and the time.
pub(super) const BACKUP_MARK: &str = ".tomc-backup-";
/// What we write into a new file only because its client requires it.
const BOILERPLATE: [&str; 3] = ["name", "version", "schema"];

/// How one language of settings files is read and changed.
struct Format {
    parse: fn(text: &str) -> Result<Value>,
    /// Changes a text whose data is `old` so that its data is `new`.
    rewrite: fn(text: &str, old: &Value, new: &Value) -> Result<String>,
}

/// A settings file as it was read. One that does not exist has empty data.
#[derive(Debug)]
pub(super) struct SettingsFile {
    path: PathBuf,
    /// There is no text if there is no file.
    text: Option<String>,
    pub(super) data: Value,
}

/// A change to one file. A missing text is a missing file.
#[derive(Debug)]
pub struct Edit {
    pub path: PathBuf,
    pub before: Option<String>,
    pub after: Option<String>,
}

/// The text of a file, exactly as it is, or nothing if there is no file.
pub(super) fn text_at(path: &Path) -> Result<Option<String>> {
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        Ok(metadata) if metadata.len() > MAX_INPUT_BYTES as u64 => return Err(Error::TooLarge),
        _ => {}
    }
    let text = String::from_utf8(fs::read(path)?).map_err(|_| Error::NotUtf8)?;
    Ok(Some(text))
}

impl SettingsFile {
    /// Reads JSON, TOML or YAML, as the file's ending says.
    pub(super) fn read(path: &Path) -> Result<Self> {
        Self::of(path, text_at(path)?)
    }

    pub(super) fn of(path: &Path, text: Option<String>) -> Result<Self> {
        let mut file = Self {
            path: path.to_owned(),
            text,
            data: json!({}),
        };
        match (file.format().parse)(file.body())? {
            Value::Null => {}
            data @ Value::Object(_) => file.data = data,
            _ => return Err(Error::Misshapen(message!(files.top_level))),
        }
        Ok(file)
    }

    fn format(&self) -> Format {
        match self
            .path
            .extension()
            .and_then(|extension| extension.to_str())
        {
            Some("toml") => Format {
                parse: toml::parse,
                rewrite: toml::rewrite,
            },
            Some("yaml" | "yml") => Format {
                parse: yaml::parse,
                rewrite: yaml::rewrite,
            },
            _ => Format {
                parse: json::parse,
                rewrite: json::rewrite,
            },
        }
    }

    /// The text without its byte order mark.
    fn body(&self) -> &str {
        self.text
            .as_deref()
            .unwrap_or_default()
            .trim_start_matches('\u{feff}')
    }

    /// The text with `data` in it, and all else as it was.
    pub(super) fn text_with(&self, data: &Value) -> Result<String> {
        let body = self.body();
        let rewrite = |text: &str| (self.format().rewrite)(text, &self.data, data);
        let rewritten = if has_only_windows_line_ends(body) {
            rewrite(&body.replace("\r\n", "\n"))?.replace('\n', "\r\n")
        } else {
            rewrite(body)?
        };
        let whole = self.text.as_deref().unwrap_or_default();
        let byte_order_mark = &whole[..whole.len() - body.len()];
        let text = format!("{byte_order_mark}{rewritten}");
        // A key that is there twice, or an anchor, can make an edit mean something else.
        let reread = Self::of(&self.path, Some(text.clone())).map_err(|_| Error::Unsafe)?;
        if without_empty_values(&reread.data) != without_empty_values(data) {
            return Err(Error::Unsafe);
        }
        Ok(text)
    }

    /// The edit that leaves `data` in the file, unless that is there already.
    pub(super) fn edit(&self, data: &Value) -> Result<Option<Edit>> {
        if *data == self.data {
            return Ok(None);
        }
        let text = self.text_with(data)?;
        Ok(Some(self.replaced_by(Some(text))))
    }

    fn replaced_by(&self, after: Option<String>) -> Edit {
        Edit {
            path: self.path.clone(),
            before: self.text.clone(),
            after,
        }
    }

    /// The edit that leaves `data`, which lacks things that we added. If nothing else has changed
    /// since, it gives back the very text from before, or no file if there was none.
    pub(super) fn undo(&self, data: &Value) -> Result<Option<Edit>> {
        if *data == self.data {
            return Ok(None);
        }
        match self
            .earlier_states()
            .find(|earlier| self.came_from(earlier, data))
        {
            Some(origin) => Ok(Some(self.replaced_by(origin.text))),
            None => self.edit(&without_newly_empty_values(data, &self.data)),
        }
    }

    /// The file as each of its backups has it, newest first, and last of all no file.
    fn earlier_states(&self) -> impl Iterator<Item = Self> {
        let backup_texts = self
            .backups()
            .into_iter()
            .filter_map(|backup| text_at(&backup).ok().flatten());
        let texts = backup_texts.map(Some).chain([None]);
        texts.filter_map(|text| Self::of(&self.path, text).ok())
    }

    /// Whether this file is exactly what setup makes of `earlier`, given its data without our
    /// additions.
    fn came_from(&self, earlier: &Self, without_ours: &Value) -> bool {
        let users_part = |data: &Value| {
            let mut part = without_empty_values(data);
            if let Value::Object(fields) = &mut part {
                let is_our_boilerplate =
                    |key: &str| BOILERPLATE.contains(&key) && earlier.data[key].is_null();
                fields.retain(|key, _| !is_our_boilerplate(key));
            }
            part
        };
        users_part(&earlier.data) == users_part(without_ours)
            && earlier.text_with(&self.data).ok() == self.text
    }

    /// The file's backups, newest first.
    fn backups(&self) -> Vec<PathBuf> {
        let Some(folder) = self.path.parent() else {
            return Vec::new();
        };
        let start = format!("{}{BACKUP_MARK}", self.path.display());
        let mut backups: Vec<PathBuf> = entries_of(folder)
            .map(|entry| entry.path())
            .filter(|path| path.to_string_lossy().starts_with(&start))
            .collect();
        backups.sort_by(|a, b| b.cmp(a));
        backups
    }
}

/// `data` without the empty objects and lists that are not so in `before`.
fn has_only_windows_line_ends(text: &str) -> bool {
    text.contains("\r\n") && text.matches('\n').count() == text.matches("\r\n").count()
}

/// `data` without the fields that are null, or an empty object or list.
fn without_empty_values(data: &Value) -> Value {
    without_newly_empty_values(data, &Value::Null)
}

/// As [`without_empty_values`], but a field that is just the same in `before` stays.
fn without_newly_empty_values(data: &Value, before: &Value) -> Value {
    let Value::Object(fields) = data else {
        return data.clone();
    };
    let mut kept = serde_json::Map::new();
    for (key, value) in fields {
        let value = without_newly_empty_values(value, &before[key]);
        let says_nothing = is_empty(&value) || value.is_null();
        if !says_nothing || before.get(key) == Some(&value) {
            kept.insert(key.clone(), value);
        }
    }
    Value::Object(kept)
}
