//! Gets a bundle's files into and out of a folder or a zip. Nothing is ever unpacked to disk.

use std::fs::{self, File};
use std::io::{self, Cursor, Write};
use std::path::{Component, Path, PathBuf};

use tomc_atomic::{IfExists, WriteOptions, write_atomically};
use tomc_messages::message;
use zip::result::ZipError;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::error::{Error, Result};
use crate::limits::MAX_INPUT_BYTES;
use crate::text::{read_text, read_text_file};

pub(super) const FORMAT: &str = "tomc-context";
pub(super) const CONTEXT: &str = "CONTEXT.md";
pub(super) const START_HERE: &str = "START_HERE.md";
pub(super) const METADATA: &str = "metadata.json";

fn no_metadata() -> Error {
    Error::NotABundle(message!(files.bundle_no_metadata))
}

fn no_context() -> Error {
    Error::NotABundle(message!(files.bundle_no_context))
}

fn bad_zip() -> Error {
    Error::NotABundle(message!(files.bundle_bad_zip))
}

/// The two files of a bundle that are read.
pub(super) struct BundleTexts {
    pub(super) metadata: String,
    pub(super) context: String,
}

/// `path` is a bundle's folder, a file within that folder, or a zip.
pub(super) fn read(path: &Path) -> Result<BundleTexts> {
    if path.metadata()?.is_dir() {
        return read_folder(path);
    }
    let is_file_of_bundle = [METADATA, CONTEXT, START_HERE]
        .iter()
        .any(|name| path.ends_with(name));
    match path.parent() {
        Some(folder) if is_file_of_bundle => read_folder(folder),
        _ => read_zip(path),
    }
}

fn read_folder(folder: &Path) -> Result<BundleTexts> {
    let mut size = 0;
    for (name, if_absent) in [(METADATA, no_metadata()), (CONTEXT, no_context())] {
        let file = folder
            .join(name)
            .symlink_metadata()
            .map_err(|_| if_absent)?;
        if !file.is_file() {
            return Err(Error::Escapes);
        }
        size += file.len();
    }
    if size > MAX_INPUT_BYTES as u64 {
        return Err(Error::TooLarge);
    }
    Ok(BundleTexts {
        metadata: read_text_file(&folder.join(METADATA))?,
        context: read_text_file(&folder.join(CONTEXT))?,
    })
}

fn read_zip(path: &Path) -> Result<BundleTexts> {
    let file = File::open(path)?;
    if file.metadata()?.len() > MAX_INPUT_BYTES as u64 {
        return Err(Error::TooLarge);
    }
    let mut archive = ZipArchive::new(file).map_err(|_| bad_zip())?;
    let paths = checked_paths(&mut archive)?;

    // Zipping the folder by hand puts the files one level down.
    let candidates: Vec<usize> = (0..paths.len())
        .filter(|&index| paths[index].ends_with(METADATA))
        .collect();
    let metadata_index = match candidates[..] {
        [] => return Err(no_metadata()),
        [only] => only,
        _ => return Err(Error::NotABundle(message!(files.bundle_two_metadata))),
    };
    let context_path = paths[metadata_index].with_file_name(CONTEXT);
    let context_index = paths
        .iter()
        .position(|path| *path == context_path)
        .ok_or_else(no_context)?;
    Ok(BundleTexts {
        metadata: read_entry(&mut archive, metadata_index)?,
        context: read_entry(&mut archive, context_index)?,
    })
}

/// The path of each entry, unless one points outside the zip or together they are too large.
fn checked_paths(archive: &mut ZipArchive<File>) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    let mut size = 0_u64;
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).map_err(|_| bad_zip())?;
        let name = entry.name().map_err(|_| bad_zip())?.replace('\\', "/");
        let stays_inside = Path::new(&name)
            .components()
            .all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        let names_a_drive = name.get(1..2) == Some(":");
        if !stays_inside || names_a_drive || entry.is_symlink() {
            return Err(Error::Escapes);
        }
        size = size.saturating_add(entry.size());
        paths.push(PathBuf::from(name));
    }
    if size > MAX_INPUT_BYTES as u64 {
        return Err(Error::TooLarge);
    }
    Ok(paths)
}

/// An entry's size is only what the zip claims, so the reading is bounded as well.
fn read_entry(archive: &mut ZipArchive<File>, index: usize) -> Result<String> {
    let entry = archive.by_index(index).map_err(|_| bad_zip())?;
    match read_text(entry) {
        Err(Error::Io(_)) => Err(bad_zip()),
        text => text,
    }
}

/// Each of `files` is a name and a text.
pub(super) fn write_zip(path: &Path, files: &[(&str, &str)], if_exists: IfExists) -> Result<()> {
    let bytes = zipped(files).map_err(io::Error::from)?;
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    let options = WriteOptions::private(if_exists);
    Ok(write_atomically(path, &bytes, options)?)
}

pub(crate) fn zipped(files: &[(&str, &str)]) -> std::result::Result<Vec<u8>, ZipError> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(name, SimpleFileOptions::default().unix_permissions(0o600))?;
        zip.write_all(text.as_bytes())?;
    }
    Ok(zip.finish()?.into_inner())
}

/// Each of `files` is a name and a text. A file that is not part of a bundle is never replaced.
pub(super) fn write_folder(
    folder: &Path,
    files: &[(&'static str, &str)],
    if_exists: IfExists,
) -> Result<()> {
    let in_the_way = files
        .iter()
        .find(|(name, _)| folder.join(name).symlink_metadata().is_ok());
    if let Some((name, _)) = in_the_way {
        if !holds_bundle(folder) {
            return Err(Error::HasOwnFile(name));
        }
        if if_exists == IfExists::Refuse {
            return Err(Error::Exists);
        }
    }
    fs::create_dir_all(folder)?;
    write_git_attributes(folder)?;
    for (name, text) in files {
        let options = WriteOptions::private(IfExists::Replace);
        write_atomically(&folder.join(name), text.as_bytes(), options)?;
    }
    Ok(())
}

/// Keeps Git from changing the bytes that are hashed. A file that is already there is the user's.
fn write_git_attributes(folder: &Path) -> Result<()> {
    let rule = format!("/{CONTEXT} -text\n");
    let options = WriteOptions::private(IfExists::Refuse);
    match write_atomically(&folder.join(".gitattributes"), rule.as_bytes(), options) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
        outcome => Ok(outcome?),
    }
}

fn holds_bundle(folder: &Path) -> bool {
    let metadata = read_text_file(&folder.join(METADATA)).unwrap_or_default();
    serde_json::from_str::<serde_json::Value>(&metadata)
        .is_ok_and(|metadata| metadata["format"] == FORMAT)
}
