//! What each operating system has to be asked in its own way: a file's real path and its rights, a
//! process's limits, whether its parent lives, and whether the computer is under strain.
//!
//! The `unix` and `windows` modules offer the same functions. No other crate calls Windows directly.

mod limits;
mod paths;
mod strain;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
#[expect(unsafe_code, reason = "these calls of Windows have no safe wrappers")]
mod windows;

#[cfg(unix)]
use unix as native;
#[cfg(windows)]
use windows as native;

pub use limits::{Limits, limit_this_process};
pub use native::{
    Parent, gives_rights_to_others, keep_streams_from_children, lasting_id, lower_priority,
    restrict_to_owner,
};
pub use paths::real_path;
pub use strain::is_strained;
#[cfg(windows)]
pub use windows::Console;
