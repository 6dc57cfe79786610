//! Changing notebooks and vaults: remembering, revising, forgetting, importing and reviewing.

pub mod encryption;
pub mod entries;
pub mod export;
pub mod forget;
pub(crate) mod forget_plan;
pub mod import;
mod key_limits;
pub mod list;
pub mod organise;
pub mod page_abilities;
pub mod recovery_key;
pub mod remember;
mod replacing;
pub mod review;
pub(crate) mod review_items;
pub mod revise;
pub mod sharing;
pub mod tables;
mod vault_adding;
pub mod vault_adopting;
pub mod vault_moving;
pub mod vault_planning;
mod vault_revising;
pub(crate) mod vault_writing;
pub mod vaults;
