//! Opening the main file, bringing its schema up to date, and keeping every file private.

pub(crate) mod connection;
mod migrations;
mod open;
pub(crate) mod private;
