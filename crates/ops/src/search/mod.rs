//! Reading a notebook: search, recall, wake, and what the hooks offer.

pub mod cards;
mod exact_matches;
pub mod find;
mod following;
mod hit;
pub(crate) mod index_matches;
pub(crate) mod meaning;
pub(crate) mod offers;
mod ordering;
mod overruling;
pub mod pictures;
pub(crate) mod ranking;
pub(crate) mod recall;
pub(crate) mod redacting;
mod searched;
pub(crate) mod shortlist;
pub(crate) mod standing;
mod text_query;
pub(crate) mod threads;
mod toon_table;
pub mod wake;
pub(crate) mod wake_layout;
