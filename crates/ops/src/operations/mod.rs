//! Each operation: its input, its output and its rules. To add one, implement
//! [`crate::Operation`] and add a row to [`crate::OPERATIONS`].

pub mod backups;
pub mod bundles;
pub mod contexts;
pub mod deleting;
pub mod doctor;
pub mod drafts;
pub mod encryption;
pub mod entries;
pub mod export;
pub mod handoff;
pub mod hook;
pub mod import;
pub mod keys;
pub mod launching;
pub mod models;
pub mod notebooks;
pub mod organising;
pub mod prepare;
pub mod preview;
pub mod remember;
pub mod review;
pub mod sample;
pub mod search;
pub mod sessions;
pub mod settings;
pub mod setup;
pub mod status;
pub mod usage;
pub mod vaults;
pub mod wake;
