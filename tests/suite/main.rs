//! Drives the real binaries, each time with a cleared environment and a home of its own.
//! `make test` builds them first; a bare `cargo test` does not.

#![expect(
    clippy::unwrap_used,
    reason = "in a test, a failed step is a failed test"
)]
#![cfg_attr(
    not(target_os = "linux"),
    allow(
        dead_code,
        unused_imports,
        reason = "some helpers serve only tests that need Linux"
    )
)]

mod backups;
mod bad_input;
mod boundaries;
mod brief_stories;
mod briefs;
mod bundles;
mod chat_exports;
mod chat_formats;
mod checkouts;
mod cli;
mod cli_arguments;
#[cfg(target_os = "linux")]
mod cli_terminal;
#[cfg(target_os = "linux")]
mod conformance;
#[cfg(target_os = "linux")]
mod crowd;
mod deleting;
#[cfg(target_os = "linux")]
mod disks;
mod documents;
mod documents_and_logs;
mod durability;
mod encodings;
mod encryption;
mod entries;
mod forgetting;
mod formats;
#[cfg(target_os = "linux")]
mod guided_setup;
mod handoffs;
#[cfg(target_os = "linux")]
mod hook_lines;
mod hook_prompts;
mod http;
mod import_readers;
mod imports;
mod index_file;
#[cfg(target_os = "linux")]
mod jobs;
mod leaks;
mod mcp;
mod mcp_batches;
mod mcp_process;
mod mcp_python;
mod mcp_results;
mod mcp_roots;
mod meaning;
#[cfg(target_os = "linux")]
mod media;
mod oauth;
mod organising;
mod past_privacy;
mod past_sessions;
mod pauses;
mod personal;
mod projects;
mod python;
#[cfg(target_os = "linux")]
mod real_clients;
#[cfg(target_os = "linux")]
mod real_sessions;
#[cfg(target_os = "linux")]
mod real_sign_in;
mod recall;
mod replacing;
mod restoring;
mod saving;
mod scopes;
mod search;
mod secrets;
mod sessions;
#[cfg(target_os = "linux")]
mod setup;
mod setup_safety;
mod sharing;
mod skills;
mod support;
mod tables;
mod threads;
mod transcripts;
#[cfg(target_os = "linux")]
mod tray;
#[cfg(target_os = "linux")]
mod tui;
mod vault_exclusions;
mod vault_links;
mod vault_pages;
mod vault_tending;
mod vault_writing;
mod vaults;
mod wake;
#[cfg(target_os = "linux")]
mod window;
#[cfg(target_os = "linux")]
mod window_handoffs;
#[cfg(target_os = "linux")]
mod window_notes;
#[cfg(target_os = "linux")]
mod window_past;
#[cfg(target_os = "linux")]
mod window_remedies;
#[cfg(target_os = "linux")]
mod window_steady;
#[cfg(target_os = "linux")]
mod window_system;
#[cfg(target_os = "linux")]
mod window_trust;
#[cfg(target_os = "linux")]
mod window_vaults;
#[cfg(windows)]
mod windows;
