//! Reading a notebook: search, recall, wake, and what the hooks offer.

pub(crate) mod cards;
pub mod find;
pub(crate) mod meaning;
pub(crate) mod offers;
pub(crate) mod ranking;
pub(crate) mod recall;
pub(crate) mod redacting;
pub(crate) mod standing;
pub mod wake;
pub(crate) mod wake_layout;
