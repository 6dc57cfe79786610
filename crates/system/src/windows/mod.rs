//! The calls of Windows.

mod console;
mod handle;
mod identity;
mod job;
mod parent;
mod rights;
mod strain;

pub use console::{Console, keep_streams_from_children};
pub use identity::lasting_id;
pub(crate) use job::set_limits;
pub use parent::Parent;
pub use rights::{gives_rights_to_others, restrict_to_owner};
pub(crate) use strain::is_on_battery;
pub use strain::lower_priority;
