//! Reading a notebook: search, recall, wake, and what the hooks offer.

pub(crate) mod cards;
pub mod find;
mod hit;
pub(crate) mod index_matches;
pub(crate) mod meaning;
pub(crate) mod offers;
mod ordering;
pub(crate) mod ranking;
pub(crate) mod recall;
pub(crate) mod redacting;
pub(crate) mod shortlist;
pub(crate) mod standing;
mod text_query;
mod toon_table;
pub mod wake;
pub(crate) mod wake_layout;
