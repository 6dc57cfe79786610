//! Looking after TOMC itself: settings, status, statistics, backups, models and erasing everything.

pub mod backups;
pub mod erase;
pub mod models;
pub mod settings;
pub mod status;
pub mod usage;
