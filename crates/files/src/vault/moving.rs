//! Moves a page and rewrites the files that link to it, all or nothing.
//!
//! Every new text is first staged beside its file. A journal then lists the renames that remain. If
//! one of them fails, those before it are undone. If the process is killed, the next use of the vault
//! finishes them.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::json;
use tomc_atomic::{IfExists, Links, Permissions, StagedFile, WriteOptions, write_atomically};

use super::base::{Base, version_of};
use super::links::name_key;
use crate::error::{Error, Result};
use crate::text::read_file;

/// A page's move. Paths are from the vault's root.
#[derive(Debug)]
pub struct Move {
    pub from: String,
    pub to: String,
    /// The page's own, if it has one, is under its old path.
    pub rewrites: Vec<Rewrite>,
}

/// A file whose links change.
#[derive(Debug)]
pub struct Rewrite {
    pub path: String,
    pub before: String,
    pub after: String,
}

#[derive(Serialize, Deserialize)]
struct Journal {
    from: PathBuf,
    to: PathBuf,
    steps: Vec<Step>,
}

/// A staged text that is to replace a file, if that still has this version.
#[derive(Serialize, Deserialize)]
struct Step {
    staged: PathBuf,
    file: PathBuf,
    version: String,
}

/// An error with the path of the file that it is about.
type Fault = (String, Error);

impl Base<'_> {
    /// The exact text of a file anywhere in the vault. Only UTF-8 can be edited without a guess.
    pub fn read_exactly(&self, path: &str) -> Result<String> {
        exact_text(&self.checked_path_in_vault(path)?)
    }

    /// Makes a move, wherever in the vault its files are.
    pub fn make_move(&self, moving: &Move, journal_path: &Path) -> std::result::Result<(), Fault> {
        let about = |path: &str| {
            let path = path.to_owned();
            move |error: Error| (path, error)
        };
        let from = self
            .checked_path_in_vault(&moving.from)
            .map_err(about(&moving.from))?;
        let mut staged = Vec::new();
        for rewrite in &moving.rewrites {
            staged.push(
                self.stage(rewrite, &rewrite.after)
                    .map_err(about(&rewrite.path))?,
            );
        }
        let to = self.free_place(moving).map_err(about(&moving.to))?;

        let step = |(rewrite, staged): (&Rewrite, &StagedFile)| Step {
            staged: staged.temporary_path().to_owned(),
            file: self.root.join(&rewrite.path),
            version: version_of(&rewrite.before),
        };
        let steps = moving.rewrites.iter().zip(&staged).map(step).collect();
        let journal = Journal { from, to, steps };
        let options = WriteOptions::private(IfExists::Replace);
        write_atomically(journal_path, json!(journal).to_string().as_bytes(), options)
            .map_err(|error| (moving.from.clone(), error.into()))?;

        let mut done = 0;
        let take_steps = || {
            for (rewrite, staged) in moving.rewrites.iter().zip(staged) {
                self.commit(rewrite, staged).map_err(about(&rewrite.path))?;
                done += 1;
            }
            let renamed = fs::rename(&journal.from, &journal.to);
            renamed.map_err(|error| (moving.from.clone(), error.into()))
        };
        let outcome = take_steps();
        _ = fs::remove_file(journal_path);
        if outcome.is_err() {
            for rewrite in &moving.rewrites[..done] {
                _ = self.stage(rewrite, &rewrite.before).map(StagedFile::commit);
            }
        }
        outcome
    }

    /// Takes the steps that a journal still lists, if there is one. A file that has been edited since
    /// is left as it is.
    pub fn finish_move(&self, journal_path: &Path) -> Result<()> {
        let Ok(json) = fs::read(journal_path) else {
            return Ok(());
        };
        // A vault that is away is finished when it is back.
        self.root.read_dir()?;
        let journal: Journal = serde_json::from_slice(&json).map_err(Error::json_syntax)?;
        for step in journal.steps.iter().filter(|step| step.staged.exists()) {
            if exact_text(&step.file).is_ok_and(|text| version_of(&text) == step.version) {
                fs::rename(&step.staged, &step.file)?;
            } else {
                fs::remove_file(&step.staged)?;
            }
        }
        if journal.from.exists() && !journal.to.exists() {
            fs::rename(&journal.from, &journal.to)?;
        }
        Ok(fs::remove_file(journal_path)?)
    }

    /// On most disks of macOS and Windows, a name that differs only in case is the page's own.
    fn free_place(&self, moving: &Move) -> Result<PathBuf> {
        let to = self.checked_path_in_vault(&moving.to)?;
        let mut siblings = to.parent().into_iter().flat_map(crate::paths::entries_of);
        let is_taken = if name_key(&moving.from) == name_key(&moving.to) {
            siblings.any(|sibling| sibling.path() == to)
        } else {
            to.exists()
        };
        if is_taken { Err(Error::Exists) } else { Ok(to) }
    }

    fn stage(&self, rewrite: &Rewrite, text: &str) -> Result<StagedFile> {
        let file = self.checked_path_in_vault(&rewrite.path)?;
        let metadata = file.metadata()?;
        if metadata.permissions().readonly() {
            return Err(Error::ReadOnly);
        }
        let options = WriteOptions {
            if_exists: IfExists::Replace,
            permissions: Permissions::Like(&metadata),
            links: Links::DoNotFollow,
        };
        Ok(StagedFile::new(&file, text.as_bytes(), options)?)
    }

    /// Staging takes a while, in which an editor may have saved the file.
    fn commit(&self, rewrite: &Rewrite, staged: StagedFile) -> Result<()> {
        if self.read_exactly(&rewrite.path)? != rewrite.before {
            return Err(Error::Changed);
        }
        Ok(staged.commit()?)
    }
}

fn exact_text(file: &Path) -> Result<String> {
    String::from_utf8(read_file(file)?).map_err(|_| Error::NotUtf8)
}
