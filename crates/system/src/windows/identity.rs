//! The id by which a disk knows a folder.

use std::fs::File;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::AsRawHandle;
use std::path::{Component, Path, Prefix};
use std::ptr;

use windows_sys::Win32::Storage::FileSystem::{
    FILE_FLAG_BACKUP_SEMANTICS, FILE_ID_INFO, FileIdInfo, GetFileInformationByHandleEx,
    GetVolumeInformationByHandleW,
};

/// These keep a folder's id when it moves, and give no later folder the same one.
const FILE_SYSTEMS_WITH_LASTING_IDS: [&str; 2] = ["NTFS", "ReFS"];

/// An id that the folder keeps when it moves, and that no other folder ever gets.
///
/// A network share has none, since a server may claim to be NTFS and yet reuse its ids.
pub fn lasting_id(folder: &Path) -> Option<String> {
    let Component::Prefix(prefix) = folder.components().next()? else {
        return None;
    };
    if !matches!(prefix.kind(), Prefix::Disk(_) | Prefix::VerbatimDisk(_)) {
        return None;
    }
    // A folder opens only with this flag.
    let folder = File::options()
        .access_mode(0)
        .custom_flags(FILE_FLAG_BACKUP_SEMANTICS)
        .open(folder)
        .ok()?;
    if !FILE_SYSTEMS_WITH_LASTING_IDS.contains(&file_system_of(&folder)?.as_str()) {
        return None;
    }
    let mut ids = FILE_ID_INFO::default();
    // SAFETY: the handle is open, and the pointer and the size are those of the structure that this
    // class of information takes.
    let is_filled = unsafe {
        GetFileInformationByHandleEx(
            folder.as_raw_handle(),
            FileIdInfo,
            ptr::from_mut(&mut ids).cast(),
            size_of::<FILE_ID_INFO>() as u32,
        )
    } != 0;
    let file_id = u128::from_le_bytes(ids.FileId.Identifier);
    is_filled.then(|| format!("{:x}:{file_id:x}", ids.VolumeSerialNumber))
}

fn file_system_of(file: &File) -> Option<String> {
    let mut name = [0_u16; 64];
    // SAFETY: the handle is open, the length is the buffer's, and the other results are not wanted.
    let is_filled = unsafe {
        GetVolumeInformationByHandleW(
            file.as_raw_handle(),
            ptr::null_mut(),
            0,
            ptr::null_mut(),
            ptr::null_mut(),
            ptr::null_mut(),
            name.as_mut_ptr(),
            name.len() as u32,
        )
    } != 0;
    let length = name.iter().position(|&unit| unit == 0)?;
    is_filled.then(|| String::from_utf16_lossy(&name[..length]))
}
