//! How notebooks are found, searched, condensed and shown. The operations on them are in `operations`.

pub(crate) mod books;
pub(crate) mod cards;
pub(crate) mod concerns;
pub(crate) mod offers;
pub(crate) mod ranking;
pub(crate) mod recalling;
mod redacting;
pub(crate) mod standing;
pub(crate) mod waking;
