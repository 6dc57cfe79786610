//! A settings file as text and as data, and how a change to it is made and undone.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{is_empty, json, toml, yaml};
use crate::text::write_whole;
use crate::{Error, MAX_INPUT_BYTES, Result};

const BACKUP: &str = ".tomc-backup-";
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

fn text_at(path: &Path) -> Result<Option<String>> {
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Ok(metadata) if metadata.len() > MAX_INPUT_BYTES as u64 => Err(Error::TooLarge),
        _ => Ok(Some(String::from_utf8(fs::read(path)?).map_err(|_| Error::NotUtf8)?)),
    }
}

impl SettingsFile {
    pub fn read(path: &Path) -> Result<Self> {
        Self::of(path, text_at(path)?)
    }

    fn of(path: &Path, text: Option<String>) -> Result<Self> {
        let mut file = Self { path: path.to_owned(), text, data: json!({}) };
        match (file.format().parse)(file.body())? {
            Value::Null => {}
            data @ Value::Object(_) => file.data = data,
            _ => return Err(Error::Misshapen("its top level")),
        }
        Ok(file)
    }

    fn format(&self) -> Format {
        match self.path.extension().and_then(|extension| extension.to_str()) {
            Some("toml") => Format { parse: toml::parse, rewrite: toml::rewrite },
            Some("yaml" | "yml") => Format { parse: yaml::parse, rewrite: yaml::rewrite },
            _ => Format { parse: json::parse, rewrite: json::rewrite },
        }
    }

    fn body(&self) -> &str {
        self.text.as_deref().unwrap_or_default().trim_start_matches('\u{feff}')
    }

    /// The text with `data` in it, and all else as it was.
    fn text_with(&self, data: &Value) -> Result<String> {
        let body = self.body();
        let is_crlf = body.contains("\r\n") && body.matches('\n').count() == body.matches("\r\n").count();
        let rewritten = (self.format().rewrite)(
            &if is_crlf { body.replace("\r\n", "\n") } else { body.to_owned() },
            &self.data,
            data,
        )?;
        let mark = self.text.as_deref().map_or("", |text| &text[..text.len() - body.len()]);
        let text = format!("{mark}{}", if is_crlf { rewritten.replace('\n', "\r\n") } else { rewritten });
        // A key that is there twice, or an anchor, can make an edit mean something else.
        let reread = Self::of(&self.path, Some(text.clone())).map_err(|_| Error::Unsafe)?;
        if pruned(&reread.data, &Value::Null) == pruned(data, &Value::Null) { Ok(text) } else { Err(Error::Unsafe) }
    }

    pub(super) fn edit(&self, data: &Value) -> Result<Option<Edit>> {
        let edit = |after| Edit { path: self.path.clone(), before: self.text.clone(), after: Some(after) };
        (*data != self.data).then(|| self.text_with(data).map(edit)).transpose()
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
                fields.retain(|key, _| !BOILERPLATE.contains(&&**key) || !earlier.data[key].is_null())
            });
            rest
        };
        let backups = self.backups().into_iter().filter_map(|backup| text_at(&backup).ok()?).map(Some);
        let mut earlier = backups.chain([None]).filter_map(|text| Self::of(&self.path, text).ok());
        let origin = earlier.find(|earlier| {
            rest(&earlier.data, earlier) == rest(data, earlier) && earlier.text_with(&self.data).ok() == self.text
        });
        match origin {
            Some(origin) => Ok(Some(Edit { path: self.path.clone(), before: self.text.clone(), after: origin.text })),
            None => self.edit(&pruned(data, &self.data)),
        }
    }

    /// Newest first.
    fn backups(&self) -> Vec<PathBuf> {
        let start = format!("{}{BACKUP}", self.path.display());
        let beside = self.path.parent().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
        let mut backups: Vec<PathBuf> =
            beside.map(|entry| entry.path()).filter(|path| path.to_string_lossy().starts_with(&start)).collect();
        backups.sort_by(|a, b| b.cmp(a));
        backups
    }
}

/// `data` without the empty objects and lists that are not so in `before`.
fn pruned(data: &Value, before: &Value) -> Value {
    let Value::Object(fields) = data else { return data.clone() };
    let fields = fields.iter().map(|(key, value)| (key.clone(), pruned(value, &before[key])));
    Value::Object(
        fields.filter(|(key, value)| !(is_empty(value) || value.is_null()) || before.get(key) == Some(value)).collect(),
    )
}

impl Edit {
    /// Makes the change, and returns the backup if there was a file to keep. `time` goes in its name.
    pub fn apply(&self, time: &str) -> Result<Option<PathBuf>> {
        // A link stays a link, even one whose target is still to be made.
        let links =
            std::iter::successors(Some(self.path.clone()), |path| Some(path.parent()?.join(path.read_link().ok()?)));
        let target = links.take(40).last().unwrap_or_else(|| self.path.clone());
        let metadata = target.metadata().ok();
        if metadata.as_ref().is_some_and(|metadata| metadata.permissions().readonly()) {
            return Err(Error::ReadOnly);
        }
        let Some(after) = &self.after else { return Ok(fs::remove_file(&target).map(|()| None)?) };

        let folder = target.parent().unwrap_or(Path::new(""));
        fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(after.as_bytes())?;
        if let Some(metadata) = metadata {
            #[cfg(unix)]
            {
                use std::os::unix::fs::MetadataExt;
                // Only root can give a file away, and only root needs to.
                _ = std::os::unix::fs::fchown(file.as_file(), Some(metadata.uid()), Some(metadata.gid()));
            }
            file.as_file().set_permissions(metadata.permissions())?;
        }
        file.as_file().sync_all()?;
        let backup = self.before.as_ref().map(|before| self.back_up(before, time)).transpose()?;
        // Some clients rewrite their settings all the time.
        if text_at(&self.path)? != self.before {
            return Err(Error::Changed);
        }
        file.persist(&target).map_err(|failure| failure.error)?;
        Ok(backup)
    }

    fn back_up(&self, text: &str, time: &str) -> Result<PathBuf> {
        let name = |number: u32| {
            PathBuf::from(format!(
                "{}{BACKUP}{time}{}",
                self.path.display(),
                if number > 1 { format!("-{number}") } else { String::new() }
            ))
        };
        let backup = (1..).map(name).find(|backup| !backup.exists()).unwrap_or_default();
        write_whole(&backup, text.as_bytes(), false).map(|()| backup)
    }

    /// The change as a unified diff.
    pub fn diff(&self) -> String {
        let [before, after] =
            [&self.before, &self.after].map(|text| text.as_deref().unwrap_or_default().replace("\r\n", "\n"));
        let name = |text: &Option<String>| {
            if text.is_some() { self.path.display().to_string() } else { "/dev/null".to_owned() }
        };
        let diff = similar::TextDiff::from_lines(&before, &after);
        diff.unified_diff()
            .context_radius(1)
            .missing_newline_hint(false)
            .header(&name(&self.before), &name(&self.after))
            .to_string()
    }
}
