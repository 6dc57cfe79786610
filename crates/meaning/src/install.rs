//! Puts a model's files in a folder. A file gets its name only once its hash is right, and until then it can be resumed.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use sha2::{Digest, Sha256};
use ureq::tls::{RootCerts, TlsConfig};

use crate::models::Pinned;
use crate::{Error, Model, Result};

/// For one request. A slower one is resumed, so this only bounds how long a stall lasts.
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Debug, Clone, Copy)]
pub enum Source<'a> {
    /// Hugging Face's address, or a mirror's.
    Hub(&'a str),
    Folder(&'a Path),
}

impl Pinned {
    fn part_in(&self, folder: &Path) -> PathBuf {
        folder.join(format!("{}.part", self.name))
    }

    fn is_in(&self, folder: &Path) -> bool {
        folder
            .join(self.name)
            .metadata()
            .is_ok_and(|file| file.len() == self.bytes)
    }

    fn is_held_by(&self, file: &mut File) -> io::Result<bool> {
        file.rewind()?;
        let mut hash = Sha256::new();
        in_blocks(file, |block| {
            hash.update(block);
            Ok(())
        })?;
        Ok(hex::encode(hash.finalize()) == self.sha256)
    }
}

impl Model {
    pub fn is_in(&self, folder: &Path) -> bool {
        self.files.iter().all(|file| file.is_in(folder))
    }

    /// How much of it has arrived.
    pub fn bytes_in(&self, folder: &Path) -> u64 {
        let arrived = |file: &Pinned| file.part_in(folder).metadata().map_or(0, |part| part.len());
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

    /// Files that are already right are left alone. `progress` is told the bytes so far.
    pub fn install(&self, source: Source<'_>, folder: &Path, progress: &dyn Fn(u64)) -> Result<()> {
        for file in &self.files {
            let path = folder.join(file.name);
            if file.is_in(folder) && file.is_held_by(&mut File::open(&path)?)? {
                continue;
            }
            _ = fs::remove_file(&path);
            let mut part = File::options()
                .create(true)
                .read(true)
                .append(true)
                .open(file.part_in(folder))?;
            part.try_lock().map_err(|error| {
                if let TryLockError::Error(error) = error {
                    error.into()
                } else {
                    Error::Busy
                }
            })?;
            while let have = part.metadata()?.len()
                && have < file.bytes
            {
                let input = self.rest_of(file, source, have)?.take(file.bytes - have);
                let mut written = Ok(());
                let read = in_blocks(input, |block| {
                    written = part.write_all(block);
                    progress(self.bytes_in(folder));
                    written
                        .as_ref()
                        .copied()
                        .map_err(|error| error.kind().into())
                });
                written?;
                match read {
                    _ if part.metadata()?.len() > have => {}
                    Err(error) => return Err(Error::Network(error.to_string())),
                    Ok(()) => break,
                }
            }
            if !file.is_held_by(&mut part)? {
                fs::remove_file(file.part_in(folder))?;
                return Err(Error::Corrupt(file.name));
            }
            part.sync_all()?;
            fs::rename(file.part_in(folder), path)?;
        }
        Ok(())
    }

    fn rest_of(&self, file: &Pinned, source: Source<'_>, offset: u64) -> Result<Box<dyn Read>> {
        let network = |error: &dyn ToString| Error::Network(error.to_string());
        match source {
            Source::Folder(folder) => {
                let mut input =
                    File::open(folder.join(file.name)).map_err(|_| Error::Missing(file.name))?;
                input.seek(io::SeekFrom::Start(offset))?;
                Ok(Box::new(input))
            }
            Source::Hub(hub) => {
                let (hub, Self { name, revision, .. }) = (hub.trim_end_matches('/'), self);
                let request = agent().get(format!(
                    "{hub}/sentence-transformers/{name}/resolve/{revision}/{}",
                    file.name
                ));
                let response = request
                    .header("Range", format!("bytes={offset}-"))
                    .call()
                    .map_err(|error| network(&error))?;
                // A mirror may ignore the range.
                let known = if response.status() == 206 { 0 } else { offset };
                let mut body = response.into_body().into_reader();
                io::copy(&mut body.by_ref().take(known), &mut io::sink())
                    .map_err(|error| network(&error))?;
                Ok(Box::new(body))
            }
        }
    }
}

#[expect(
    deprecated,
    reason = "the files are public and pinned, and the other provider takes minutes to build"
)]
fn agent() -> ureq::Agent {
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    ureq::Agent::config_builder()
        .tls_config(tls.build())
        .timeout_global(Some(PATIENCE))
        .build()
        .into()
}

fn in_blocks(
    mut input: impl Read,
    mut take: impl FnMut(&[u8]) -> io::Result<()>,
) -> io::Result<()> {
    let mut block = vec![0; 1 << 20];
    while let length @ 1.. = input.read(&mut block)? {
        take(&block[..length])?;
    }
    Ok(())
}
