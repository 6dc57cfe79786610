//! Makes the edits to one client's files: all of them, or none.
//!
//! Everything that can be refused or can need space is done first, in temporary files beside the real
//! ones. What remains is one rename for each file, and one more to take it back.

use std::fs::{self, Metadata};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::Fault;
use super::file::{BACKUP_MARK, Edit, text_at};
use crate::text::write_whole;
use crate::{Error, Result};

/// Linux follows no more links than this, so a longer chain is a loop.
const MAX_LINKS: usize = 40;

/// Returns each edit's backup, if it replaced a file. `time` goes into the backups' names.
pub fn apply_all(edits: &[Edit], time: &str) -> std::result::Result<Vec<Option<PathBuf>>, Fault> {
    let mut created = Created::default();
    let outcome = stage_and_commit(edits, time, &mut created);
    if outcome.is_err() {
        created.remove();
    }
    outcome
}

fn stage_and_commit(
    edits: &[Edit],
    time: &str,
    created: &mut Created,
) -> std::result::Result<Vec<Option<PathBuf>>, Fault> {
    let (mut staged, mut backups) = (Vec::new(), Vec::new());
    for edit in edits {
        let fault = |error| (edit.path.clone(), error);
        staged.push(Staged::new(edit, created).map_err(fault)?);
        let backup = back_up(edit, time).map_err(fault)?;
        created.backups.extend(backup.clone());
        backups.push(backup);
    }
    for place in 0..staged.len() {
        let Err(error) = staged[place].commit() else {
            continue;
        };
        let mut fault = (edits[place].path.clone(), error);
        for done in &mut staged[..place] {
            if let Err(error) = put_in_place(done.old.take(), &done.target) {
                // The backups are now the only copies of what was there.
                created.backups.clear();
                let cause = format!(
                    "it was changed, and after a later failure it could not be put back ({error})"
                );
                fault = (
                    done.edit.path.clone(),
                    Error::Io(std::io::Error::other(cause)),
                );
            }
        }
        return Err(fault);
    }
    Ok(backups)
}

/// What a failed attempt must not leave behind.
#[derive(Default)]
struct Created {
    backups: Vec<PathBuf>,
    /// Each folder comes after its parent.
    folders: Vec<PathBuf>,
}

impl Created {
    fn make_folder(&mut self, folder: &Path) -> Result<()> {
        let missing: Vec<&Path> = folder
            .ancestors()
            .take_while(|folder| !folder.exists())
            .collect();
        self.folders
            .extend(missing.into_iter().rev().map(Path::to_owned));
        Ok(fs::create_dir_all(folder)?)
    }

    fn remove(self) {
        for backup in self.backups {
            _ = fs::remove_file(backup);
        }
        for folder in self.folders.iter().rev() {
            _ = fs::remove_dir(folder);
        }
    }
}

/// An edit whose new and old texts both lie ready. A missing one stands for no file.
struct Staged<'a> {
    edit: &'a Edit,
    target: PathBuf,
    new: Option<NamedTempFile>,
    old: Option<NamedTempFile>,
}

impl<'a> Staged<'a> {
    fn new(edit: &'a Edit, created: &mut Created) -> Result<Self> {
        let target = link_target(&edit.path);
        let metadata = target.metadata().ok();
        if metadata
            .as_ref()
            .is_some_and(|metadata| is_read_only(&target, metadata))
        {
            return Err(Error::ReadOnly);
        }
        let folder = target.parent().unwrap_or(Path::new(""));
        created.make_folder(folder)?;
        let stage = |text: &Option<String>| {
            text.as_deref()
                .map(|text| temporary_copy(text, folder, metadata.as_ref()))
                .transpose()
        };
        let (new, old) = (stage(&edit.after)?, stage(&edit.before)?);
        Ok(Self {
            edit,
            target,
            new,
            old,
        })
    }

    fn commit(&mut self) -> Result<()> {
        // Some clients rewrite their settings all the time.
        if text_at(&self.edit.path)? != self.edit.before {
            return Err(Error::Changed);
        }
        Ok(put_in_place(self.new.take(), &self.target)?)
    }
}

/// A link stays a link, even one whose target is still to be made.
fn link_target(path: &Path) -> PathBuf {
    let links = std::iter::successors(Some(path.to_owned()), |path| {
        Some(path.parent()?.join(path.read_link().ok()?))
    });
    links
        .take(MAX_LINKS)
        .last()
        .unwrap_or_else(|| path.to_owned())
}

/// A rename would replace a file that the user may not write, such as one that an administrator manages.
fn is_read_only(path: &Path, metadata: &Metadata) -> bool {
    let is_refusal = |error: std::io::Error| {
        matches!(
            error.kind(),
            ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem
        )
    };
    metadata.permissions().readonly()
        || fs::File::options()
            .append(true)
            .open(path)
            .is_err_and(is_refusal)
}

fn temporary_copy(text: &str, folder: &Path, original: Option<&Metadata>) -> Result<NamedTempFile> {
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(text.as_bytes())?;
    if let Some(original) = original {
        #[cfg(unix)]
        {
            use std::os::unix::fs::MetadataExt;
            // Only root can give a file away, and only root needs to.
            _ = std::os::unix::fs::fchown(
                file.as_file(),
                Some(original.uid()),
                Some(original.gid()),
            );
        }
        file.as_file().set_permissions(original.permissions())?;
    }
    file.as_file().sync_all()?;
    Ok(file)
}

fn put_in_place(file: Option<NamedTempFile>, target: &Path) -> std::io::Result<()> {
    match file {
        Some(file) => file
            .persist(target)
            .map(drop)
            .map_err(|failure| failure.error),
        None => fs::remove_file(target),
    }
}

/// A file that is deleted held nothing but our entries, and needs no backup.
fn back_up(edit: &Edit, time: &str) -> Result<Option<PathBuf>> {
    let (Some(before), Some(_)) = (&edit.before, &edit.after) else {
        return Ok(None);
    };
    let first_name = format!("{}{BACKUP_MARK}{time}", edit.path.display());
    let later_names = (2_u32..).map(|number| format!("{first_name}-{number}"));
    let mut names = std::iter::once(first_name.clone())
        .chain(later_names)
        .map(PathBuf::from);
    let backup = names.find(|name| !name.exists()).unwrap_or_default();
    write_whole(&backup, before.as_bytes(), false)?;
    Ok(Some(backup))
}
