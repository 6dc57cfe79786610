//! The files that systems and programs leave in folders unasked.

use std::ffi::OsStr;
use std::path::Path;

use crate::paths::entries_of;

/// The litter whose names do not start with a dot. Hidden files are left out anyway.
const LITTER: [&str; 12] = [
    "Thumbs.db",
    "ehthumbs.db",
    "desktop.ini",
    "$RECYCLE.BIN",
    "System Volume Information",
    "lost+found",
    "Icon\r",
    "__MACOSX",
    "Network Trash Folder",
    "Temporary Items",
    "@eaDir",
    "#recycle",
];
/// Office keeps a file so named beside each document that is open.
const OFFICE_LOCK_PREFIX: &[u8] = b"~$";
/// These hidden folders belong to a vault, so they show that it is there even when its last page
/// has been deleted.
const VAULT_MARKS: [&str; 3] = [".obsidian", ".git", ".exomem"];

pub(super) fn is_litter(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(OFFICE_LOCK_PREFIX)
        || LITTER
            .iter()
            .any(|litter| name.eq_ignore_ascii_case(litter))
}

/// Whether a folder holds nothing of the user's, as is the case for the mount point of a drive that
/// is away.
pub fn is_bare(folder: &Path) -> bool {
    entries_of(folder).all(|entry| {
        let name = entry.file_name();
        let name = name.to_string_lossy();
        is_litter(&entry.file_name()) || (name.starts_with('.') && !VAULT_MARKS.contains(&&*name))
    })
}
