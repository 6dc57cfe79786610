//! How notebooks are found, searched, condensed and shown. The operations on them are in `operations`.

pub(crate) mod books;
pub(crate) mod cards;
pub(crate) mod concerns;
pub(crate) mod data_notes;
pub(crate) mod forgetting;
pub(crate) mod offers;
pub(crate) mod projects;
pub(crate) mod ranking;
pub(crate) mod recalling;
pub(crate) mod standing;
pub(crate) mod waking;
