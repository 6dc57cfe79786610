//! Deleting: a purge takes the rows, a scrub takes the bytes, and the clock says what has expired.

mod clearing;
mod clock;
pub(crate) mod files;
pub(crate) mod purge;
pub(crate) mod scrub;
mod store_scrub;
