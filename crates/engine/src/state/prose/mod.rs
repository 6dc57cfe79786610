//! Lets ordinary sentences set, change or cast doubt on the ledger's values.
//!
//! Only a clause that fits a known frame from end to end can give a value (`setting`). Anything else
//! that might bear on a key casts doubt on it (`doubts`). The `reader` takes the clauses in order,
//! and the `focus` remembers what an "it" would mean.

mod doubts;
mod focus;
mod reader;
mod reading;
mod setting;

pub(super) use reader::Reader;
pub(super) use reading::{Remark, Shape};
