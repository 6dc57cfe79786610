//! Changing notebooks and vaults: remembering, revising, forgetting, importing and reviewing.

pub mod encryption;
pub mod entries;
pub mod export;
pub mod forget;
pub(crate) mod forget_plan;
pub mod import;
pub(crate) mod json_data;
pub mod list;
pub mod organise;
pub mod remember;
pub mod review;
pub(crate) mod review_items;
pub(crate) mod vault_writing;
pub mod vaults;
