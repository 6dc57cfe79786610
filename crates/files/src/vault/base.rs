//! Changes the files within a vault's own folder. Every path goes through [`Base::checked_path`], and every
//! file appears whole.

use std::collections::HashSet;
use std::fs;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use jiff::Timestamp;
use sha2::{Digest, Sha256};
use tomc_atomic::{IfExists, Links, Permissions, Placement, StagedFile, WriteOptions};

use crate::error::{Error, Result};
use crate::text::{read_file, read_text_file, text_of};

/// The folder of a vault that is written, unless the user names another.
pub const DEFAULT_BASE: &str = "Knowledge Base";
/// A folder in the trash whose name ends with this holds no deleted page, but what an edit
/// replaced.
const EDITED_SUFFIX: &str = "-edited";
/// A version is this many bytes of a hash, which is short enough for an assistant to repeat.
const VERSION_BYTES: usize = 5;
const DIGEST_BUFFER_BYTES: usize = 64 << 10;

/// A short hash of a page's text, which tells whether the page has changed since it was read.
pub fn version_of(text: &str) -> String {
    hex::encode(&Sha256::digest(text)[..VERSION_BYTES])
}

/// The SHA-256 and the size of a file.
pub fn digest_of(path: &Path) -> Result<(String, u64)> {
    let mut file = fs::File::open(path)?;
    let mut hash = Sha256::new();
    let mut buffer = vec![0; DIGEST_BUFFER_BYTES];
    while let length @ 1.. = file.read(&mut buffer)? {
        hash.update(&buffer[..length]);
    }
    Ok((hex::encode(hash.finalize()), file.metadata()?.len()))
}

/// What a replacement does to the text that a file had.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Edit {
    /// The body is written anew, so the earlier file goes to the trash.
    Rewrite,
    /// Only a property or a line of the log changes.
    Amend,
}

/// The writable part of one vault. Its methods take paths from the vault's root.
#[derive(Debug)]
pub struct Base<'a> {
    pub root: &'a Path,
    /// The name of the folder that is written.
    pub name: &'a str,
    /// Why the change is made, on one line, for the log.
    pub reason: Option<String>,
    /// The time that goes into the log and into the names in the trash.
    pub now: Timestamp,
}

impl Base<'_> {
    /// Whether a path from the vault's root lies within the base.
    pub fn holds(&self, path: &str) -> bool {
        let rest = path.strip_prefix(self.name);
        rest.is_some_and(|rest| rest.starts_with('/'))
    }

    pub fn log_path(&self) -> String {
        format!("{}/log.md", self.name)
    }

    fn trash_path(&self) -> String {
        format!("{}/.trash", self.name)
    }

    /// The file at a path within the base, with its folders made. A link on the way could lead
    /// anywhere, and is refused.
    fn checked_path(&self, path: &str) -> Result<PathBuf> {
        if !self.holds(path) {
            return Err(Error::OutsideBase);
        }
        self.checked_path_in_vault(path)
    }

    /// As [`Self::checked_path`], for a change that the user has allowed outside the base.
    pub(super) fn checked_path_in_vault(&self, path: &str) -> Result<PathBuf> {
        let mut parts = Path::new(path).components();
        if !parts.all(|part| matches!(part, Component::Normal(_))) {
            return Err(Error::OutsideBase);
        }
        // A vault that is away must not be made anew.
        self.root.read_dir()?;
        let mut file = self.root.to_owned();
        for name in Path::new(path) {
            ensure_folder(&file)?;
            file.push(name);
            if file.is_symlink() {
                return Err(Error::OutsideBase);
            }
        }
        Ok(file)
    }

    /// Every change goes into the log, so none is begun while the log lies behind a link.
    fn check_log_path(&self) -> Result<()> {
        self.checked_path(&self.log_path())?;
        Ok(())
    }

    /// Adds a file under the first free name of `stem`, `stem-2` and so on, and returns its path.
    pub fn create(&self, stem: &str, ending: &str, content: impl Read) -> Result<String> {
        self.check_log_path()?;
        let options = WriteOptions {
            if_exists: IfExists::Refuse,
            permissions: Permissions::Ordinary,
            links: Links::DoNotFollow,
        };
        let mut staged = StagedFile::new(&self.checked_path(stem)?, content, options)?;
        for number in 1.. {
            let path = if number == 1 {
                format!("{stem}{ending}")
            } else {
                format!("{stem}-{number}{ending}")
            };
            let file = match self.checked_path(&path) {
                Err(Error::OutsideBase) if self.root.join(&path).is_symlink() => continue,
                file => file?,
            };
            match staged.commit_if_free(&file)? {
                Placement::Placed => return Ok(path),
                Placement::NameTaken(still_staged) => staged = still_staged,
            }
        }
        Err(Error::Exists)
    }

    /// Reads a page that is about to be changed.
    pub fn read(&self, path: &str) -> Result<String> {
        self.check_log_path()?;
        read_text_file(&self.checked_path(path)?)
    }

    /// The SHA-256 and the size of a file in the base.
    pub fn digest(&self, path: &str) -> Result<(String, u64)> {
        digest_of(&self.checked_path(path)?)
    }

    /// Replaces a file that still holds `before`. It becomes UTF-8, which can hold any text and is
    /// all that Obsidian reads.
    pub fn replace(&self, path: &str, before: &str, after: &str, edit: Edit) -> Result<()> {
        let file = self.checked_path(path)?;
        if file.metadata()?.permissions().readonly() {
            return Err(Error::ReadOnly);
        }
        let earlier_bytes = read_file(&file)?;
        if text_of(&earlier_bytes)? != before {
            return Err(Error::Changed);
        }
        // Another encoding was a guess, so the bytes are kept in case it was wrong.
        if edit == Edit::Rewrite || str::from_utf8(&earlier_bytes).is_err() {
            let copy = self.create(
                &self.in_trash(path, EDITED_SUFFIX),
                "",
                earlier_bytes.as_slice(),
            )?;
            self.guard_like(&copy, &file)?;
        }
        let metadata = file.metadata()?;
        let options = WriteOptions {
            if_exists: IfExists::Replace,
            permissions: Permissions::Like(&metadata),
            links: Links::DoNotFollow,
        };
        let staged = StagedFile::new(&file, after.as_bytes(), options)?;
        // Syncing takes a while, in which an editor may have saved the page.
        if read_file(&file)? != earlier_bytes {
            return Err(Error::Changed);
        }
        Ok(staged.commit()?)
    }

    /// Where a page goes in the trash: under its own path, in a folder named for the time.
    fn in_trash(&self, path: &str, folder_suffix: &str) -> String {
        let time = self.now.strftime("%Y%m%dT%H%M%S%.3fZ");
        let within_base = path.strip_prefix(self.name).unwrap_or(path);
        format!("{}/{time}{folder_suffix}{within_base}", self.trash_path())
    }

    /// Lets nobody read a copy who could not read its original.
    pub fn guard_like(&self, path: &str, original: &Path) -> Result<()> {
        let copy = self.checked_path(path)?;
        Ok(fs::set_permissions(
            copy,
            original.metadata()?.permissions(),
        )?)
    }

    /// Fails if the log is not text, since a change that could not be recorded should not be begun.
    pub fn check_log(&self) -> Result<()> {
        match read_text_file(&self.root.join(self.log_path())) {
            Err(error @ (Error::Binary | Error::UnknownEncoding | Error::TooLarge)) => Err(error),
            _ => Ok(()),
        }
    }

    /// Moves a page to the trash.
    pub fn trash(&self, path: &str) -> Result<()> {
        self.check_log_path()?;
        self.rename(path, &self.in_trash(path, ""))
    }

    /// The deleted pages whose paths are still free, the last deleted first. Each is given as the
    /// path that it had and its path in the trash.
    pub fn trashed(&self) -> Vec<(String, String)> {
        let mut kept_files = files_within(&self.root.join(self.trash_path()));
        kept_files.sort_by(|a, b| b.cmp(a));
        let mut seen = HashSet::new();
        let mut pages = Vec::new();
        for kept in kept_files {
            let Some((folder, within_base)) = kept.split_once('/') else {
                continue;
            };
            if folder.ends_with(EDITED_SUFFIX) {
                continue;
            }
            let path = format!("{}/{within_base}", self.name);
            let is_free = self.root.join(&path).symlink_metadata().is_err();
            if is_free && seen.insert(path.clone()) {
                pages.push((path, format!("{}/{kept}", self.trash_path())));
            }
        }
        pages
    }

    /// Moves back a page that [`Self::trashed`] has listed.
    pub fn restore(&self, (path, path_in_trash): &(String, String)) -> Result<()> {
        self.rename(path_in_trash, path)
    }

    fn rename(&self, from: &str, to: &str) -> Result<()> {
        Ok(fs::rename(
            self.checked_path(from)?,
            self.checked_path(to)?,
        )?)
    }

    /// Adds a heading for a change to the log, above the others.
    pub fn record(&self, operation: &str, path: &str) -> Result<()> {
        let page = path.trim_end_matches(".md");
        let mut heading = format!("## [{:.0}] {operation} | [[{page}]]\n\n", self.now);
        if let Some(reason) = &self.reason {
            heading += &format!("Reason: {reason}\n\n");
        }
        let log_path = self.log_path();
        match read_text_file(&self.checked_path(&log_path)?) {
            Ok(log) => {
                let longer = with_heading_first(&log, &heading);
                self.replace(&log_path, &log, &longer, Edit::Amend)
            }
            Err(Error::Missing) => {
                self.create(&log_path, "", format!("# Log\n\n{heading}").as_bytes())?;
                Ok(())
            }
            Err(error) => Err(error),
        }
    }
}

/// Makes a folder, unless it is there or another process makes it first.
fn ensure_folder(folder: &Path) -> Result<()> {
    if folder.is_dir() {
        return Ok(());
    }
    match fs::create_dir(folder) {
        Err(error) if !folder.is_dir() => Err(error.into()),
        _ => Ok(()),
    }
}

/// The path from `folder` of each file below it. No link is followed.
fn files_within(folder: &Path) -> Vec<String> {
    let mut paths = Vec::new();
    for entry in walkdir::WalkDir::new(folder)
        .follow_root_links(false)
        .into_iter()
        .flatten()
    {
        if entry.file_type().is_file()
            && let Ok(path) = entry.path().strip_prefix(folder)
            && let Some(path) = path.to_str()
        {
            paths.push(path.replace(std::path::MAIN_SEPARATOR, "/"));
        }
    }
    paths
}

/// Puts `heading` above the log's first heading of the same level, or else at its end.
fn with_heading_first(log: &str, heading: &str) -> String {
    let position = if log.starts_with("## ") {
        0
    } else {
        log.find("\n## ").map_or(log.len(), |line_end| line_end + 1)
    };
    let (above, below) = log.split_at(position);
    let gap = if above.is_empty() || above.ends_with('\n') {
        ""
    } else {
        "\n\n"
    };
    [above, gap, heading, below].concat()
}
