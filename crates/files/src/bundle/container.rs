//! Gets a bundle's files into and out of a folder or a zip. Nothing is ever unpacked to disk.

use std::fs::{self, File};
use std::io::{self, Cursor, Write};
use std::path::{Component, Path, PathBuf};

use zip::result::ZipError;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::{CONTEXT, FORMAT, METADATA, START_HERE};
use crate::text::write_whole;
use crate::{Error, MAX_INPUT_BYTES, Result, read_text, read_text_file};

const NO_METADATA: Error = Error::NotABundle("it has no metadata.json");
const NO_CONTEXT: Error = Error::NotABundle("it has no CONTEXT.md");
const BAD_ZIP: Error = Error::NotABundle("it is neither a folder nor a readable zip file");

/// The text of `metadata.json` and of `CONTEXT.md`.
pub(super) fn read(path: &Path) -> Result<(String, String)> {
    if path.metadata()?.is_dir() {
        return read_folder(path);
    }
    match path.parent().filter(|_| {
        [METADATA, CONTEXT, START_HERE]
            .iter()
            .any(|name| path.ends_with(name))
    }) {
        Some(folder) => read_folder(folder),
        None => read_zip(path),
    }
}

fn read_folder(folder: &Path) -> Result<(String, String)> {
    let mut size = 0;
    for (name, absent) in [(METADATA, NO_METADATA), (CONTEXT, NO_CONTEXT)] {
        let found = folder.join(name).symlink_metadata().map_err(|_| absent)?;
        size += if found.is_file() {
            found.len()
        } else {
            return Err(Error::Escapes);
        };
    }
    if size > MAX_INPUT_BYTES as u64 {
        return Err(Error::TooLarge);
    }
    Ok((
        read_text_file(&folder.join(METADATA))?,
        read_text_file(&folder.join(CONTEXT))?,
    ))
}

fn read_zip(path: &Path) -> Result<(String, String)> {
    let file = File::open(path)?;
    if file.metadata()?.len() > MAX_INPUT_BYTES as u64 {
        return Err(Error::TooLarge);
    }
    let mut archive = ZipArchive::new(file).map_err(|_| BAD_ZIP)?;
    let (mut paths, mut size) = (Vec::new(), 0_u64);
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).map_err(|_| BAD_ZIP)?;
        let name = entry.name().map_err(|_| BAD_ZIP)?.replace('\\', "/");
        let stays_inside = Path::new(&name)
            .components()
            .all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        if !stays_inside || name.get(1..2) == Some(":") || entry.is_symlink() {
            return Err(Error::Escapes);
        }
        size = size.saturating_add(entry.size());
        paths.push(PathBuf::from(name));
    }
    if size > MAX_INPUT_BYTES as u64 {
        return Err(Error::TooLarge);
    }

    // Zipping the folder by hand puts the files one level down.
    let candidates: Vec<usize> = (0..paths.len())
        .filter(|&index| paths[index].ends_with(METADATA))
        .collect();
    let metadata = match candidates[..] {
        [] => return Err(NO_METADATA),
        [only] => only,
        _ => return Err(Error::NotABundle("it holds more than one metadata.json")),
    };
    let context = paths
        .iter()
        .position(|path| *path == paths[metadata].with_file_name(CONTEXT))
        .ok_or(NO_CONTEXT)?;
    // The sizes above are only what the zip claims, so reading is bounded as well.
    let mut read = |index| {
        read_text(archive.by_index(index).map_err(|_| BAD_ZIP)?).map_err(|error| {
            if matches!(error, Error::Io(_)) {
                BAD_ZIP
            } else {
                error
            }
        })
    };
    Ok((read(metadata)?, read(context)?))
}

pub(super) fn write_zip(path: &Path, files: &[(&str, &str)], replace: bool) -> Result<()> {
    let pack = || -> std::result::Result<Vec<u8>, ZipError> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, text) in files {
            zip.start_file(name, SimpleFileOptions::default().unix_permissions(0o600))?;
            zip.write_all(text.as_bytes())?;
        }
        Ok(zip.finish()?.into_inner())
    };
    let bytes = pack().map_err(io::Error::from)?;
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    write_whole(path, &bytes, replace)
}

pub(super) fn write_folder(
    folder: &Path,
    files: &[(&'static str, &str)],
    replace: bool,
) -> Result<()> {
    if let Some((name, _)) = files
        .iter()
        .find(|(name, _)| folder.join(name).symlink_metadata().is_ok())
    {
        if !holds_bundle(folder) {
            return Err(Error::HasOwnFile(name));
        }
        if !replace {
            return Err(Error::Exists);
        }
    }
    fs::create_dir_all(folder)?;
    // This keeps Git from changing the bytes that are hashed. One that is already there is the user's.
    match write_whole(
        &folder.join(".gitattributes"),
        format!("/{CONTEXT} -text\n").as_bytes(),
        false,
    ) {
        Ok(()) | Err(Error::Exists) => {}
        Err(error) => return Err(error),
    }
    files
        .iter()
        .try_for_each(|(name, text)| write_whole(&folder.join(name), text.as_bytes(), true))
}

fn holds_bundle(folder: &Path) -> bool {
    let metadata = read_text_file(&folder.join(METADATA)).unwrap_or_default();
    serde_json::from_str::<serde_json::Value>(&metadata)
        .is_ok_and(|metadata| metadata["format"] == FORMAT)
}
