//! Drives the real binaries, each time with a cleared environment and a home of its own.
//! `make test` builds them first; a bare `cargo test` does not.

#![expect(clippy::unwrap_used, reason = "in a test, a failed step is a failed test")]

mod backups;
mod bad_input;
mod boundaries;
mod briefs;
mod bundles;
mod chat_exports;
mod cli;
#[cfg(target_os = "linux")]
mod conformance;
#[cfg(target_os = "linux")]
mod crowd;
#[cfg(target_os = "linux")]
mod disks;
#[cfg(target_os = "linux")]
mod documents;
mod documents_and_logs;
mod durability;
mod encryption;
mod entries;
mod forgetting;
mod formats;
mod handoffs;
mod http;
mod imports;
#[cfg(target_os = "linux")]
mod leaks;
mod mcp;
mod mcp_process;
mod mcp_results;
mod meaning;
mod projects;
mod python;
#[cfg(target_os = "linux")]
mod real_clients;
mod search;
mod sessions;
#[cfg(target_os = "linux")]
mod setup;
mod support;
#[cfg(target_os = "linux")]
mod tray;
#[cfg(target_os = "linux")]
mod vaults;
mod wake;
#[cfg(target_os = "linux")]
mod window;
