//! Decides what the clauses of an ordinary sentence mean for the ledger. It knows no language.
//!
//! Only a clause that fits a known frame from end to end can set a value for certain. Anything else
//! that might bear on a key casts doubt on it.

mod reader;
mod reading;

pub(super) use reader::Reader;
pub(super) use reading::Remark;

/// In a longer sentence, a key and a value may have nothing to do with each other, unless a frame
/// ties them.
const MAX_GUESSED_BYTES: usize = 120;
