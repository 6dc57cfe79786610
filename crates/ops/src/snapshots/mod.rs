//! Saved results, which users know as contexts, and the bundles that carry them to another computer.

pub mod browse;
pub mod bundles;
pub(crate) mod prompt;
pub(crate) mod record;
