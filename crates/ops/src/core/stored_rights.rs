//! Where rights are stored: a key's in a file beside the key, and a grant's in the access file.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use tomc_messages::message;
use tomc_store::access::{AccessFile, Grant};

use crate::{App, Code, Error, Result, Right, Rights};

/// Release 0.1.0 gave these to every key. The key from the environment has them too.
pub(crate) fn rights_without_file() -> Rights {
    Rights {
        scopes: [Right::Read, Right::Write, Right::Delete].into(),
        notebooks: Vec::new(),
    }
}

pub(crate) fn rights_path(key_path: &Path) -> PathBuf {
    key_path.with_extension("rights")
}

/// A file that cannot be understood allows nothing.
pub(crate) fn rights_of_key(key_path: &Path) -> Rights {
    match fs::read(rights_path(key_path)) {
        Err(error) if error.kind() == ErrorKind::NotFound => rights_without_file(),
        json => serde_json::from_slice(&json.unwrap_or_default()).unwrap_or_default(),
    }
}

pub(crate) fn keys_folder(app: &App) -> PathBuf {
    tomc_store::beside(app.database(), "-keys")
}

pub(crate) fn write_key_rights(key_path: &Path, rights: &Rights) -> io::Result<()> {
    tomc_store::write_private(
        &rights_path(key_path),
        &serde_json::json!(rights).to_string(),
    )
}

/// Rights that cannot be understood allow nothing.
pub(crate) fn rights_of_grant(grant: &Grant) -> Rights {
    serde_json::from_str(&grant.rights).unwrap_or_default()
}

/// The file is opened for each use, so that a revocation holds at once.
pub(crate) fn with_access_file<T>(
    app: &App,
    work: impl FnOnce(&AccessFile) -> tomc_store::Result<T>,
) -> Result<T> {
    AccessFile::open(app.database())
        .and_then(|file| work(&file))
        .map_err(|error| {
            let path = AccessFile::path_beside(app.database());
            let cause = Error::store(&path, &error).message;
            Error::new(
                Code::Busy,
                message!(access.unusable, cause),
                message!(access.fix_unusable, path),
            )
        })
}

/// As [`with_access_file`], in one transaction.
pub(crate) fn change_access_file<T>(
    app: &App,
    change: impl FnOnce(&AccessFile) -> tomc_store::Result<T>,
) -> Result<T> {
    with_access_file(app, |file| file.alone(|| change(file)))
}

/// Lets `revise` change the rights of every key and grant. It is given the key's name or the grant's
/// id too.
pub(crate) fn revise_all(app: &App, mut revise: impl FnMut(&str, &mut Rights)) -> Result<()> {
    let mut revised = |holder: &str, before: Rights| {
        let mut after = before.clone();
        revise(holder, &mut after);
        (after != before).then_some(after)
    };
    for key in stored_key_paths(app) {
        let name = key.file_name().unwrap_or_default().to_string_lossy();
        if let Some(rights) = revised(&name, rights_of_key(&key)) {
            write_key_rights(&key, &rights)
                .map_err(|error| Error::file(key.display(), error.into()))?;
        }
    }
    if !AccessFile::path_beside(app.database()).exists() {
        return Ok(());
    }
    change_access_file(app, |file| {
        for grant in file.grants()? {
            if let Some(rights) = revised(&grant.id, rights_of_grant(&grant)) {
                file.set_rights(&grant, &serde_json::json!(rights).to_string())?;
            }
        }
        Ok(())
    })
}

/// The files of the keys, in the order of their names. No key's name has a dot.
fn stored_key_paths(app: &App) -> Vec<PathBuf> {
    let files = keys_folder(app).read_dir().into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = files.map(|file| file.path()).collect();
    paths.retain(|path| path.extension().is_none());
    paths.sort();
    paths
}
