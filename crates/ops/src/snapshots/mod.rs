//! Saved results, which users know as contexts, and the bundles that carry them elsewhere.

pub mod browse;
pub mod bundles;
pub mod card;
pub(crate) mod lookup;
pub(crate) mod prompt;
pub(crate) mod record;
