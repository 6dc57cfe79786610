//! Makes the edits to clients' files: all of them, or none.
//!
//! Everything that can be refused or can need space is done first, in temporary files beside the
//! real ones. What remains is one rename for each file, and one more to take it back.

use std::fs::{self, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use tomc_atomic::{IfExists, Links, Permissions, StagedFile, WriteOptions, write_atomically};
use tomc_messages::message;

use super::file::{BACKUP_MARK, Edit, Fault, text_at};
use crate::error::{Error, Result};

/// People link their settings into a repository of dotfiles, where the file may not exist yet.
const LINKS: Links = Links::FollowEvenIfDangling;

/// Makes the edits, and returns each one's backup if it replaced a file. `time` goes into the
/// backups' names.
pub fn apply_all(edits: &[Edit], time: &str) -> std::result::Result<Vec<Option<PathBuf>>, Fault> {
    let mut leftovers = Leftovers::default();
    let outcome = stage_and_commit(edits, time, &mut leftovers);
    if outcome.is_err() {
        leftovers.remove();
    }
    outcome
}

fn stage_and_commit(
    edits: &[Edit],
    time: &str,
    leftovers: &mut Leftovers,
) -> std::result::Result<Vec<Option<PathBuf>>, Fault> {
    let mut staged = Vec::new();
    let mut backups = Vec::new();
    for edit in edits {
        let fault = |error| (edit.path.clone(), error);
        staged.push(StagedEdit::new(edit, leftovers).map_err(fault)?);
        let backup = back_up(edit, time).map_err(fault)?;
        leftovers.backups.extend(backup.clone());
        backups.push(backup);
    }
    let mut undos = Vec::new();
    for StagedEdit {
        edit,
        forward,
        undo,
    } in staged
    {
        if let Err(error) = commit(edit, forward) {
            let worse_fault = roll_back(undos, leftovers);
            return Err(worse_fault.unwrap_or((edit.path.clone(), error)));
        }
        undos.push((edit, undo));
    }
    Ok(backups)
}

fn commit(edit: &Edit, change: Change) -> Result<()> {
    // Some clients rewrite their settings all the time.
    if text_at(&edit.path)? != edit.before {
        return Err(Error::Changed);
    }
    Ok(change.make()?)
}

/// Takes back the edits that were made. It returns the fault of the last one that could not be.
fn roll_back(undos: Vec<(&Edit, Change)>, leftovers: &mut Leftovers) -> Option<Fault> {
    let mut fault = None;
    for (edit, undo) in undos {
        if let Err(error) = undo.make() {
            // The backups are now the only copies of what was there.
            leftovers.backups.clear();
            let cause = message!(files.not_put_back, error);
            fault = Some((edit.path.clone(), Error::Io(io::Error::other(cause))));
        }
    }
    fault
}

/// What a failed attempt must not leave behind.
#[derive(Default)]
struct Leftovers {
    backups: Vec<PathBuf>,
    /// Each folder comes after its parent.
    folders: Vec<PathBuf>,
}

impl Leftovers {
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

/// A change to one file that needs no more space on the disk.
enum Change {
    Write(StagedFile),
    Delete(PathBuf),
}

impl Change {
    fn make(self) -> io::Result<()> {
        match self {
            Self::Write(file) => file.commit(),
            Self::Delete(path) => fs::remove_file(path),
        }
    }
}

/// An edit whose new and old texts both lie ready.
struct StagedEdit<'a> {
    edit: &'a Edit,
    forward: Change,
    undo: Change,
}

impl<'a> StagedEdit<'a> {
    fn new(edit: &'a Edit, leftovers: &mut Leftovers) -> Result<Self> {
        let target = LINKS.target_of(&edit.path)?;
        let original = target.metadata().ok();
        let permissions = match &original {
            Some(original) if is_read_only(&target, original) => return Err(Error::ReadOnly),
            Some(original) => Permissions::LikeWithOwner(original),
            None => Permissions::OwnerOnly,
        };
        leftovers.make_folder(target.parent().unwrap_or(Path::new("")))?;
        let options = WriteOptions {
            if_exists: IfExists::Replace,
            permissions,
            links: LINKS,
        };
        let change_to = |text: &Option<String>| match text {
            Some(text) => StagedFile::new(&edit.path, text.as_bytes(), options).map(Change::Write),
            None => Ok(Change::Delete(target.clone())),
        };
        Ok(Self {
            edit,
            forward: change_to(&edit.after)?,
            undo: change_to(&edit.before)?,
        })
    }
}

/// A rename would replace a file that the user may not write, such as one that an administrator
/// manages.
fn is_read_only(path: &Path, metadata: &Metadata) -> bool {
    let is_refusal = |error: io::Error| {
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

/// Keeps the earlier text beside the file. A file that is deleted held nothing but our entries, and
/// needs no backup.
fn back_up(edit: &Edit, time: &str) -> Result<Option<PathBuf>> {
    let (Some(before), Some(_)) = (&edit.before, &edit.after) else {
        return Ok(None);
    };
    let first_name = format!("{}{BACKUP_MARK}{time}", edit.path.display());
    let mut backup = PathBuf::from(&first_name);
    let mut number = 1;
    while backup.exists() {
        number += 1;
        backup = format!("{first_name}-{number}").into();
    }
    write_atomically(
        &backup,
        before.as_bytes(),
        WriteOptions::private(IfExists::Refuse),
    )?;
    Ok(Some(backup))
}
