//! A settings file as text and as data, and the edits that change it or undo a change.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{is_empty, json, toml, yaml};
use crate::{Error, MAX_INPUT_BYTES, Result};

pub(super) const BACKUP_MARK: &str = ".tomc-backup-";
/// What we write into a new file only because its client requires it.
const BOILERPLATE: [&str; 3] = ["name", "version", "schema"];

/// Reads a format, and rewrites a text whose data is the first value so that it is the second.
struct Format {
    parse: fn(&str) -> Result<Value>,
    rewrite: fn(&str, &Value, &Value) -> Result<String>,
}

#[derive(Debug)]
pub struct SettingsFile {
    path: PathBuf,
    /// Missing if the file is.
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

pub(super) fn text_at(path: &Path) -> Result<Option<String>> {
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Ok(metadata) if metadata.len() > MAX_INPUT_BYTES as u64 => Err(Error::TooLarge),
        _ => Ok(Some(
            String::from_utf8(fs::read(path)?).map_err(|_| Error::NotUtf8)?,
        )),
    }
}

impl SettingsFile {
    pub fn read(path: &Path) -> Result<Self> {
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
            _ => return Err(Error::Misshapen("its top level")),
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

    fn body(&self) -> &str {
        self.text
            .as_deref()
            .unwrap_or_default()
            .trim_start_matches('\u{feff}')
    }

    /// The text with `data` in it, and all else as it was.
    pub(super) fn text_with(&self, data: &Value) -> Result<String> {
        let body = self.body();
        let is_crlf =
            body.contains("\r\n") && body.matches('\n').count() == body.matches("\r\n").count();
        let rewritten = (self.format().rewrite)(
            &if is_crlf {
                body.replace("\r\n", "\n")
            } else {
                body.to_owned()
            },
            &self.data,
            data,
        )?;
        let mark = self
            .text
            .as_deref()
            .map_or("", |text| &text[..text.len() - body.len()]);
        let text = format!(
            "{mark}{}",
            if is_crlf {
                rewritten.replace('\n', "\r\n")
            } else {
                rewritten
            }
        );
        // A key that is there twice, or an anchor, can make an edit mean something else.
        let reread = Self::of(&self.path, Some(text.clone())).map_err(|_| Error::Unsafe)?;
        if pruned(&reread.data, &Value::Null) == pruned(data, &Value::Null) {
            Ok(text)
        } else {
            Err(Error::Unsafe)
        }
    }

    pub(super) fn edit(&self, data: &Value) -> Result<Option<Edit>> {
        let edit = |after| Edit {
            path: self.path.clone(),
            before: self.text.clone(),
            after: Some(after),
        };
        (*data != self.data)
            .then(|| self.text_with(data).map(edit))
            .transpose()
    }

    /// The edit that leaves `data`, which lacks things that we added. If nothing else has changed
    /// since, it gives back the very text from before, or no file if there was none.
    pub(super) fn undo(&self, data: &Value) -> Result<Option<Edit>> {
        if *data == self.data {
            return Ok(None);
        }
        let rest = |data: &Value, earlier: &Self| {
            let mut rest = pruned(data, &Value::Null);
            rest.as_object_mut().into_iter().for_each(|fields| {
                fields
                    .retain(|key, _| !BOILERPLATE.contains(&&**key) || !earlier.data[key].is_null())
            });
            rest
        };
        let backups = self
            .backups()
            .into_iter()
            .filter_map(|backup| text_at(&backup).ok()?)
            .map(Some);
        let mut earlier = backups
            .chain([None])
            .filter_map(|text| Self::of(&self.path, text).ok());
        let origin = earlier.find(|earlier| {
            rest(&earlier.data, earlier) == rest(data, earlier)
                && earlier.text_with(&self.data).ok() == self.text
        });
        match origin {
            Some(origin) => Ok(Some(Edit {
                path: self.path.clone(),
                before: self.text.clone(),
                after: origin.text,
            })),
            None => self.edit(&pruned(data, &self.data)),
        }
    }

    /// Newest first.
    fn backups(&self) -> Vec<PathBuf> {
        let start = format!("{}{BACKUP_MARK}", self.path.display());
        let beside = self
            .path
            .parent()
            .and_then(|folder| folder.read_dir().ok())
            .into_iter()
            .flatten()
            .flatten();
        let mut backups: Vec<PathBuf> = beside
            .map(|entry| entry.path())
            .filter(|path| path.to_string_lossy().starts_with(&start))
            .collect();
        backups.sort_by(|a, b| b.cmp(a));
        backups
    }
}

/// `data` without the empty objects and lists that are not so in `before`.
fn pruned(data: &Value, before: &Value) -> Value {
    let Value::Object(fields) = data else {
        return data.clone();
    };
    let fields = fields
        .iter()
        .map(|(key, value)| (key.clone(), pruned(value, &before[key])));
    Value::Object(
        fields
            .filter(|(key, value)| {
                !(is_empty(value) || value.is_null()) || before.get(key) == Some(value)
            })
            .collect(),
    )
}
