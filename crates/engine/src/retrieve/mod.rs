//! Finds the passages and notes that answer a task or a query.

pub(crate) mod analysis;
pub(crate) mod index;
pub(crate) mod likeness;
pub(crate) mod query;
pub(crate) mod rank;
pub(crate) mod task;
pub(crate) mod traits;
pub(crate) mod vectors;
