//! How results look on a terminal, for the command line and the terminal UI alike.
//!
//! Each function here turns an operation's data into [`Line`]s. A line holds no control character,
//! so stored text cannot drive the terminal.

mod layout;
mod line;
pub(crate) mod markup;
pub(crate) mod notes;
pub(crate) mod review;
pub(crate) mod sessions;
pub(crate) mod status;
pub(crate) mod tables;
mod time;

pub(crate) use layout::{columns, wrap_all};
pub(crate) use line::{Line, Tone, inert};
pub(crate) use time::ago;
