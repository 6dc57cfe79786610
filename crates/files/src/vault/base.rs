//! The only code that changes a vault. Every path goes through [`Base::place`], and every file appears whole.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};

use jiff::Timestamp;
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

use crate::text::{read_file, text_of};
use crate::{Error, Result, read_text_file};

pub const BASE: &str = "Knowledge Base";
const TRASH: &str = "Knowledge Base/.trash";
/// It ends the name of a folder in the trash that holds no deleted page, but what an edit replaced.
const EDITED: &str = "-edited";
const LOG: &str = "Knowledge Base/log.md";

/// Tells whether a page has changed since it was read.
pub fn version_of(text: &str) -> String {
    hex::encode(&Sha256::digest(text)[..5])
}

/// What a replacement does to the text that a file had.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Edit {
    /// The body is written anew, so the earlier file goes to the trash.
    Rewrite,
    /// Only a property or a line of the log changes.
    Amend,
}

#[derive(Debug)]
pub struct Base<'a> {
    pub root: &'a Path,
    pub now: Timestamp,
}

impl Base<'_> {
    /// The file at a path within the base, with its folders made. A link on the way could lead anywhere, and is refused.
    fn place(&self, path: &str) -> Result<PathBuf> {
        let is_plain = Path::new(path)
            .components()
            .all(|part| matches!(part, Component::Normal(_)));
        path.strip_prefix(BASE)
            .filter(|rest| rest.starts_with('/') && is_plain)
            .ok_or(Error::OutsideBase)?;
        self.root.read_dir()?;
        let mut place = self.root.to_owned();
        for part in Path::new(path) {
            if !place.is_dir() {
                fs::create_dir(&place)
                    .or_else(|error| if place.is_dir() { Ok(()) } else { Err(error) })?;
            }
            place.push(part);
            if place.is_symlink() {
                return Err(Error::OutsideBase);
            }
        }
        Ok(place)
    }

    fn written_beside(place: &Path, mut content: impl Read) -> Result<NamedTempFile> {
        #[cfg_attr(not(unix), expect(unused_mut))]
        let mut builder = tempfile::Builder::new();
        // As any editor's would be, less the umask.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let mut file = builder.tempfile_in(place.parent().unwrap_or(place))?;
        io::copy(&mut content, &mut file)?;
        file.flush()?;
        file.as_file().sync_all()?;
        Ok(file)
    }

    /// Adds a file under the first free name of `stem`, `stem-2` and so on, and returns its path.
    pub fn create(&self, stem: &str, ending: &str, content: impl Read) -> Result<String> {
        self.place(LOG)?;
        let mut file = Self::written_beside(&self.place(stem)?, content)?;
        for number in 1.. {
            let path = if number == 1 {
                format!("{stem}{ending}")
            } else {
                format!("{stem}-{number}{ending}")
            };
            let place = match self.place(&path) {
                Err(Error::OutsideBase) if self.root.join(&path).is_symlink() => continue,
                place => place?,
            };
            match file.persist_noclobber(place) {
                Ok(_) => return Ok(path),
                Err(failure) if failure.error.kind() == io::ErrorKind::AlreadyExists => {
                    file = failure.file
                }
                Err(failure) => return Err(failure.error.into()),
            }
        }
        Err(Error::Exists)
    }

    pub fn read(&self, path: &str) -> Result<String> {
        self.place(LOG)?;
        read_text_file(&self.place(path)?)
    }

    /// The SHA-256 and the size of a file in the base.
    pub fn digest(&self, path: &str) -> Result<(String, u64)> {
        let (mut file, mut hash, mut buffer) = (
            fs::File::open(self.place(path)?)?,
            Sha256::new(),
            vec![0; 1 << 16],
        );
        while let length @ 1.. = file.read(&mut buffer)? {
            hash.update(&buffer[..length]);
        }
        Ok((hex::encode(hash.finalize()), file.metadata()?.len()))
    }

    /// Replaces a file that still holds `before`. It becomes UTF-8, which can hold any text and is all that Obsidian reads.
    pub fn replace(&self, path: &str, before: &str, after: &str, edit: Edit) -> Result<()> {
        let place = self.place(path)?;
        if place.metadata()?.permissions().readonly() {
            return Err(Error::ReadOnly);
        }
        let earlier_bytes = read_file(&place)?;
        if text_of(&earlier_bytes)? != before {
            return Err(Error::Changed);
        }
        // Another encoding was a guess, so the bytes are kept in case it was wrong.
        if edit == Edit::Rewrite || str::from_utf8(&earlier_bytes).is_err() {
            let copy = self.create(&self.in_trash(path, EDITED), "", earlier_bytes.as_slice())?;
            self.guard_like(&copy, &place)?;
        }
        let file = Self::written_beside(&place, after.as_bytes())?;
        file.as_file()
            .set_permissions(place.metadata()?.permissions())?;
        // Syncing takes a while, in which an editor may have saved the page.
        if read_file(&place)? != earlier_bytes {
            return Err(Error::Changed);
        }
        Ok(file.persist(place).map(drop).map_err(io::Error::from)?)
    }

    fn in_trash(&self, path: &str, remark: &str) -> String {
        format!(
            "{TRASH}/{}{remark}{}",
            self.now.strftime("%Y%m%dT%H%M%S%.3fZ"),
            path.trim_start_matches(BASE)
        )
    }

    /// Lets nobody read a copy who could not read its original.
    pub fn guard_like(&self, path: &str, original: &Path) -> Result<()> {
        Ok(fs::set_permissions(
            self.place(path)?,
            original.metadata()?.permissions(),
        )?)
    }

    /// A change that could not be recorded should not be begun.
    pub fn check_log(&self) -> Result<()> {
        match read_text_file(&self.root.join(LOG)) {
            Err(error @ (Error::Binary | Error::UnknownEncoding | Error::TooLarge)) => Err(error),
            _ => Ok(()),
        }
    }

    pub fn trash(&self, path: &str) -> Result<()> {
        self.place(LOG)?;
        Ok(fs::rename(
            self.place(path)?,
            self.place(&self.in_trash(path, ""))?,
        )?)
    }

    /// The pages in the trash that nothing has taken the place of: where each was and where it is, the last deleted first.
    pub fn trashed(&self) -> Vec<(String, String)> {
        let trash = self.root.join(TRASH);
        let files = walkdir::WalkDir::new(&trash)
            .follow_root_links(false)
            .into_iter()
            .flatten()
            .filter(|file| file.file_type().is_file());
        let within = files.filter_map(|file| {
            Some(
                file.path()
                    .strip_prefix(&trash)
                    .ok()?
                    .to_str()?
                    .replace(std::path::MAIN_SEPARATOR, "/"),
            )
        });
        let mut pages: Vec<_> = within
            .filter_map(|kept| {
                Some((
                    format!(
                        "{BASE}/{}",
                        kept.split_once('/')
                            .filter(|(folder, _)| !folder.ends_with(EDITED))?
                            .1
                    ),
                    format!("{TRASH}/{kept}"),
                ))
            })
            .collect();
        pages.sort_by(|a, b| b.1.cmp(&a.1));
        let mut seen = std::collections::HashSet::new();
        pages.retain(|(path, _)| {
            self.root.join(path).symlink_metadata().is_err() && seen.insert(path.clone())
        });
        pages
    }

    pub fn restore(&self, (path, kept): &(String, String)) -> Result<()> {
        Ok(fs::rename(self.place(kept)?, self.place(path)?)?)
    }

    /// Adds a heading to the log, above the others.
    pub fn record(&self, operation: &str, path: &str) -> Result<()> {
        let line = format!(
            "## [{:.0}] {operation} | [[{}]]\n\n",
            self.now,
            path.trim_end_matches(".md")
        );
        match read_text_file(&self.place(LOG)?) {
            Err(Error::Missing) => self
                .create(LOG, "", format!("# Log\n\n{line}").as_bytes())
                .map(drop),
            log => {
                let log = log?;
                let at = if log.starts_with("## ") {
                    0
                } else {
                    log.find("\n## ").map_or(log.len(), |at| at + 1)
                };
                let gap = if at == 0 || log[..at].ends_with('\n') {
                    ""
                } else {
                    "\n\n"
                };
                self.replace(
                    LOG,
                    &log,
                    &[&log[..at], gap, &line, &log[at..]].concat(),
                    Edit::Amend,
                )
            }
        }
    }
}
