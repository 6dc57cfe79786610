//! Looking after TOMC itself: settings, status, statistics, backups, models, erasing everything,
//! and the demonstration of a vault.

pub mod backups;
pub mod erase;
pub mod media_models;
pub mod models;
pub mod settings;
pub mod status;
pub mod usage;
pub mod vault_demo;
