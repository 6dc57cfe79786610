//! Reads and writes the files that the product does not own. It never touches the database.
//!
//! Each folder is one kind of file: an assistant's settings (`configs`) or its `transcripts`, a
//! `bundle`, another memory tool's `notes`, a `vault`, `documents`, `tables`, and the marks of a
//! `project`. They share the loose modules. Only `documents`, `tables` and the skills in `configs`
//! import another folder.

mod bundle;
mod child;
mod clients;
pub mod configs;
mod dates;
pub mod documents;
mod error;
mod json;
mod launch;
mod limits;
pub mod notes;
mod paths;
mod places;
mod project;
mod repository;
mod resumption;
mod rounding;
mod sections;
mod service;
pub mod tables;
mod text;
pub mod transcripts;
pub mod vault;
mod yaml;

pub use bundle::{Bundle, BundleForm, Provenance};
pub use child::{hide_console, start_apart};
pub use clients::{CLIENTS, Client, DEFAULT_CAP};
pub use error::{Error, Result};
#[cfg(windows)]
pub use launch::console::{HOST_ASSISTANT, host_assistant};
pub use launch::{Assistant, Launch};
pub use limits::MAX_INPUT_BYTES;
pub use places::{Places, System};
pub use project::{
    Beginning, Project, ProjectKind, Surroundings, creation_stamp_of, origin_of, stamp_of,
};
pub use repository::{repository_at, root_commit, worktree_of};
pub use resumption::Resumption;
pub use service::Service;
pub use text::{read_text, read_text_file};
pub use tomc_atomic::{IfExists, WriteOptions, write_atomically};

tomc_messages::catalogue!(in "../messages" =>
    documents,
    files,
    imports,
    records,
);
