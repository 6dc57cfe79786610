//! What a notebook needs beyond preparing: matching a query, telling which notes are out of date, and
//! the tree by which old notes are condensed.

mod cover;
mod likeness;
mod query;
mod rewording;
mod standing;
mod vectors;

pub use cover::{cover, is_block};
pub use likeness::near_duplicates;
pub use query::{Part, Pattern, Query, index_terms};
pub use rewording::rewordings;
pub use standing::{NoteValue, Standing};
pub use vectors::{Piece, paraphrases, pieces, record};
