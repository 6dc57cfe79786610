//! Connecting assistants to TOMC, and checking that they are connected.

pub mod access;
mod advice;
pub mod connect;
pub mod doctor;
pub mod keys;
mod server;
pub mod service;
pub mod skills;

use tomc_files::configs::Fault;

use crate::Error;

/// The error for a client's settings file that cannot be read or changed.
fn settings_error((path, error): Fault) -> Error {
    Error::file(path.display(), error)
}
