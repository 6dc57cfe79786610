//! The calls of Linux and macOS.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::parent_id;
use std::path::Path;

use rustix::process::{Resource, Rlimit, setrlimit};

use crate::Limits;

/// The bits of a mode that give rights to the group and to other users.
const RIGHTS_OF_OTHERS: u32 = 0o077;

/// Whether other users have any right to a file or folder.
pub fn gives_rights_to_others(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|metadata| metadata.mode() & RIGHTS_OF_OTHERS != 0)
}

/// Takes away whatever rights others have to a file or folder.
pub fn restrict_to_owner(path: &Path) {
    if let Ok(metadata) = fs::metadata(path)
        && metadata.mode() & RIGHTS_OF_OTHERS != 0
    {
        // Not every file system has modes, and then there is nothing to take away.
        _ = fs::set_permissions(path, fs::Permissions::from_mode(metadata.mode() & 0o700));
    }
}

/// There is none, since a disk gives a deleted folder's inode number to a later one.
pub fn lasting_id(_: &Path) -> Option<String> {
    None
}

/// Also forbids a core dump, which would hold the text that was being read.
pub(crate) fn set_limits(limits: Limits) {
    for (resource, most) in [
        (Resource::Data, limits.memory_bytes),
        (Resource::Cpu, limits.processor_time.as_secs()),
        (Resource::Core, 0),
    ] {
        let limit = Rlimit {
            current: Some(most),
            maximum: Some(most),
        };
        _ = setrlimit(resource, limit);
    }
}

/// Does nothing, since a child that is given other streams has no copy of ours.
pub fn keep_streams_from_children() {}

/// The process that started this one.
#[derive(Debug)]
pub struct Parent(u32);

impl Parent {
    pub fn find() -> Option<Self> {
        Some(Self(parent_id()))
    }

    /// An orphan gets a new parent, so the first lives for as long as the id stays the same.
    pub fn is_alive(&self) -> bool {
        parent_id() == self.0
    }
}

/// Lets every other program go first. Only the threads that start afterwards follow.
pub fn lower_priority() {
    const LOWEST: i32 = 19;
    _ = rustix::process::setpriority_process(None, LOWEST);
}
