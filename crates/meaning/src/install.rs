//! Puts a model's files in a folder. A file gets its name only once its hash is right, and until
//! then it can be resumed.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use sha2::{Digest, Sha256};
use tomc_atomic::StagedFile;
use ureq::http::StatusCode;

use crate::error::{Error, Result};
use crate::models::{ModelFiles, PinnedFile};
use crate::web;

/// Files are copied and hashed in blocks of this size, and progress is reported after each.
const BLOCK_BYTES: usize = 1 << 20;
/// A request that takes longer is resumed, so this only bounds how long a stall lasts.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(60);

/// Where a model's files are copied from.
#[derive(Debug, Clone, Copy)]
pub enum Source<'a> {
    /// Hugging Face's address, or a mirror's.
    Hub(&'a str),
    /// A folder that already holds the files.
    Folder(&'a Path),
}

impl PinnedFile {
    fn partial_path_in(&self, folder: &Path) -> PathBuf {
        folder.join(format!("{}.part", self.name))
    }

    fn is_in(&self, folder: &Path) -> bool {
        folder
            .join(self.name)
            .metadata()
            .is_ok_and(|file| file.len() == self.bytes)
    }

    fn matches_hash_of(&self, file: &mut File) -> io::Result<bool> {
        file.rewind()?;
        let mut hash = Sha256::new();
        let mut block = vec![0; BLOCK_BYTES];
        while let length @ 1.. = file.read(&mut block)? {
            hash.update(&block[..length]);
        }
        Ok(hex::encode(hash.finalize()) == self.sha256)
    }
}

impl ModelFiles {
    /// Whether `folder` holds each of the model's files at its full size.
    pub fn is_in(&self, folder: &Path) -> bool {
        self.files.iter().all(|file| file.is_in(folder))
    }

    /// Returns how many of the model's bytes have arrived in `folder`.
    pub fn bytes_in(&self, folder: &Path) -> u64 {
        let arrived = |file: &PinnedFile| {
            file.partial_path_in(folder)
                .metadata()
                .map_or(0, |part| part.len())
        };
        self.files
            .iter()
            .map(|file| {
                if file.is_in(folder) {
                    file.bytes
                } else {
                    arrived(file)
                }
            })
            .sum()
    }

    /// Copies the files that are missing or wrong into `folder`. `progress` is told how many bytes
    /// have arrived, and may break off. What has arrived is then kept for the next time.
    pub fn install(
        &self,
        source: Source<'_>,
        folder: &Path,
        progress: &dyn Fn(u64) -> ControlFlow<()>,
    ) -> Result<ControlFlow<()>> {
        for file in self.files {
            let path = folder.join(file.name);
            if file.is_in(folder) && file.matches_hash_of(&mut File::open(&path)?)? {
                continue;
            }
            _ = fs::remove_file(&path);
            let partial_path = file.partial_path_in(folder);
            let mut partial = open_locked(&partial_path)?;
            let flow = self.fetch_rest(file, source, &mut partial, &|| {
                progress(self.bytes_in(folder))
            })?;
            if flow.is_break() {
                return Ok(flow);
            }
            if !file.matches_hash_of(&mut partial)? {
                fs::remove_file(partial_path)?;
                return Err(Error::Corrupt(file.name));
            }
            StagedFile::adopt(partial, &partial_path, &path)?.commit()?;
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Appends what `partial` lacks. A broken transfer is resumed for as long as each attempt
    /// brings some bytes.
    fn fetch_rest(
        &self,
        file: &PinnedFile,
        source: Source<'_>,
        partial: &mut File,
        report_progress: &dyn Fn() -> ControlFlow<()>,
    ) -> Result<ControlFlow<()>> {
        let mut block = vec![0; BLOCK_BYTES];
        loop {
            let bytes_before = partial.metadata()?.len();
            if bytes_before >= file.bytes {
                return Ok(ControlFlow::Continue(()));
            }
            let mut input = self
                .open_at(file, source, bytes_before)?
                .take(file.bytes - bytes_before);
            let read_error = loop {
                match input.read(&mut block) {
                    Ok(0) => break None,
                    Ok(length) => partial.write_all(&block[..length])?,
                    Err(error) => break Some(error),
                }
                if report_progress().is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            };
            if partial.metadata()?.len() <= bytes_before {
                // A source that ended early has left a file that fails the check of its hash.
                return match read_error {
                    Some(error) => Err(network_error(error)),
                    None => Ok(ControlFlow::Continue(())),
                };
            }
        }
    }

    /// Opens one of the model's files at the source, for reading from `offset` on.
    fn open_at(&self, file: &PinnedFile, source: Source<'_>, offset: u64) -> Result<Box<dyn Read>> {
        match source {
            Source::Folder(folder) => {
                let mut input =
                    File::open(folder.join(file.name)).map_err(|_| Error::Missing(file.name))?;
                input.seek(io::SeekFrom::Start(offset))?;
                Ok(Box::new(input))
            }
            Source::Hub(hub) => {
                let address = format!(
                    "{}/{}/resolve/{}/{}",
                    hub.trim_end_matches('/'),
                    self.name,
                    self.revision,
                    file.name
                );
                let response = agent()
                    .get(address)
                    .header("Range", format!("bytes={offset}-"))
                    .call()
                    .map_err(network_error)?;
                // A mirror may ignore the range, and send the file from its start.
                let is_from_offset = response.status() == StatusCode::PARTIAL_CONTENT;
                let bytes_to_skip = if is_from_offset { 0 } else { offset };
                let mut body = response.into_body().into_reader();
                io::copy(&mut body.by_ref().take(bytes_to_skip), &mut io::sink())
                    .map_err(network_error)?;
                Ok(Box::new(body))
            }
        }
    }
}

fn agent() -> ureq::Agent {
    web::config()
        .timeout_global(Some(REQUEST_TIMEOUT))
        .build()
        .into()
}

/// Opens a partial file for appending. The lock keeps two processes from both adding to it.
fn open_locked(path: &Path) -> Result<File> {
    let file = File::options()
        .create(true)
        .read(true)
        .append(true)
        .open(path)?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(Error::Busy),
        Err(TryLockError::Error(error)) => Err(error.into()),
    }
}

fn network_error(error: impl ToString) -> Error {
    Error::Network(error.to_string())
}
