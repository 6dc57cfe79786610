//! Reads and replaces the list of who may use a file.
//!
//! A new file takes its folder's list. In a user's profile that is private already, but elsewhere on
//! a disk it lets every user in.

use std::ffi::c_void;
use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::AsRawHandle;
use std::path::Path;
use std::ptr;
use std::sync::LazyLock;

use windows_sys::Win32::Foundation::{ERROR_SUCCESS, LocalFree};
use windows_sys::Win32::Security::Authorization::{
    ConvertSidToStringSidW, ConvertStringSecurityDescriptorToSecurityDescriptorW,
    GetNamedSecurityInfoW, SDDL_REVISION_1, SE_FILE_OBJECT,
};
use windows_sys::Win32::Security::{
    ACCESS_ALLOWED_ACE, ACL, DACL_SECURITY_INFORMATION, GetAce, GetTokenInformation, PSID,
    SetFileSecurityW, TOKEN_QUERY, TOKEN_USER, TokenUser,
};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, OpenProcessToken};

use super::handle::owned;

const SYSTEM: &str = "S-1-5-18";
const ADMINISTRATORS: &str = "S-1-5-32-544";
/// These two stand for whoever owns the file.
const CREATOR_OWNER: &str = "S-1-3-0";
const OWNER_RIGHTS: &str = "S-1-3-4";
/// The type of an entry that gives rights, where others deny or audit them.
const ALLOWING_ENTRY: u8 = 0;

/// The security id of the user whom this process runs as.
static USER: LazyLock<Option<String>> = LazyLock::new(user_id);

/// Whether other users have any right to a file or folder. Like root on Unix, the system and the
/// administrators do not count.
pub fn gives_rights_to_others(path: &Path) -> bool {
    let (Some(user), Some(holders)) = (USER.as_deref(), holders_of_rights(path)) else {
        return false;
    };
    let trusted = [user, SYSTEM, ADMINISTRATORS, CREATOR_OWNER, OWNER_RIGHTS];
    match holders {
        Holders::Everyone => true,
        Holders::Listed(ids) => ids.iter().any(|id| !trusted.contains(&id.as_str())),
    }
}

/// Takes away whatever rights others have to a file, or to a folder and what is later put in it.
pub fn restrict_to_owner(path: &Path) {
    if gives_rights_to_others(path)
        && let Some(user) = USER.as_deref()
    {
        // `FA` gives all rights, and `OICI` passes them on to a folder's files and folders.
        let inheritance = if path.is_dir() { "OICI" } else { "" };
        let entries =
            [user, SYSTEM, ADMINISTRATORS].map(|id| format!("(A;{inheritance};FA;;;{id})"));
        // With `P`, the list takes nothing over from the folder above.
        replace_list(path, &format!("D:P{}", entries.concat()));
    }
}

/// Those whom a file's list gives any right.
enum Holders {
    /// The file has no list, as on a FAT disk.
    Everyone,
    Listed(Vec<String>),
}

fn holders_of_rights(path: &Path) -> Option<Holders> {
    let mut list: *mut ACL = ptr::null_mut();
    let mut descriptor = Allocation::empty();
    // SAFETY: the path ends in a zero, and each place for a result is either valid or null.
    let status = unsafe {
        GetNamedSecurityInfoW(
            wide(path).as_ptr(),
            SE_FILE_OBJECT,
            DACL_SECURITY_INFORMATION,
            ptr::null_mut(),
            ptr::null_mut(),
            &mut list,
            ptr::null_mut(),
            &mut descriptor.0,
        )
    };
    if status != ERROR_SUCCESS {
        return None;
    }
    if list.is_null() {
        return Some(Holders::Everyone);
    }
    let mut ids = Vec::new();
    // SAFETY: the list and its entries lie within `descriptor`, which outlives this block. Every
    // entry starts with a header, and an allowing entry's id starts at `SidStart`.
    unsafe {
        for index in 0..(*list).AceCount {
            let mut entry = ptr::null_mut();
            if GetAce(list, index.into(), &mut entry) == 0 {
                return None;
            }
            let entry = entry.cast::<ACCESS_ALLOWED_ACE>();
            if (*entry).Header.AceType == ALLOWING_ENTRY {
                ids.push(id_as_text((&raw mut (*entry).SidStart).cast())?);
            }
        }
    }
    Some(Holders::Listed(ids))
}

/// Gives a file the list that is written in SDDL. Not every file system has such lists, so a
/// failure is ignored.
fn replace_list(path: &Path, sddl: &str) {
    let mut descriptor = Allocation::empty();
    // SAFETY: both texts end in a zero, and the descriptor is used only once it has been made.
    unsafe {
        let is_parsed = ConvertStringSecurityDescriptorToSecurityDescriptorW(
            wide(sddl).as_ptr(),
            SDDL_REVISION_1,
            &mut descriptor.0,
            ptr::null_mut(),
        ) != 0;
        if is_parsed {
            SetFileSecurityW(wide(path).as_ptr(), DACL_SECURITY_INFORMATION, descriptor.0);
        }
    }
}

fn user_id() -> Option<String> {
    // An id takes at most 68 bytes. The words align the structure that comes before it.
    let mut buffer = [0_usize; 32];
    let mut token = ptr::null_mut();
    let mut length = 0;
    // SAFETY: the token is new, the size is the buffer's, and the buffer is read only once Windows
    // has filled it with a `TOKEN_USER`.
    unsafe {
        OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &mut token);
        let token = owned(token)?;
        let is_filled = GetTokenInformation(
            token.as_raw_handle(),
            TokenUser,
            buffer.as_mut_ptr().cast(),
            size_of_val(&buffer) as u32,
            &mut length,
        ) != 0;
        if !is_filled {
            return None;
        }
        id_as_text((*buffer.as_ptr().cast::<TOKEN_USER>()).User.Sid)
    }
}

/// A security id in the form `S-1-5-18`.
///
/// # Safety
///
/// `id` must point at a security id.
unsafe fn id_as_text(id: PSID) -> Option<String> {
    let mut text = ptr::null_mut();
    // SAFETY: on success, `text` points at characters that end in a zero, and is ours to free.
    unsafe {
        if ConvertSidToStringSidW(id, &mut text) == 0 {
            return None;
        }
        let _allocation = Allocation(text.cast());
        let length = (0..).take_while(|&index| *text.add(index) != 0).count();
        String::from_utf16(std::slice::from_raw_parts(text, length)).ok()
    }
}

/// Text as Windows takes it.
fn wide(text: impl AsRef<std::ffi::OsStr>) -> Vec<u16> {
    text.as_ref().encode_wide().chain([0]).collect()
}

/// Memory that Windows has allocated for a result.
struct Allocation(*mut c_void);

impl Allocation {
    fn empty() -> Self {
        Self(ptr::null_mut())
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        // SAFETY: the pointer is null, or came from a call whose result is to be freed in this way.
        unsafe { LocalFree(self.0) };
    }
}
