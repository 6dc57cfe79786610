//! What is shown of past sessions: the answer to a search, the turns around one, and a week's work.
//!
//! `chunking` makes what the index keeps. Each other view offers passages in its own order, and
//! `page` takes those that fit and writes them.

mod answer;
mod chunking;
mod digest;
mod instructions;
mod page;
mod reading;
mod repeated_error;

pub use chunking::{Bookmark, Chunked};
pub use digest::digest;
pub use instructions::{RepeatedInstruction, repeated_instructions};
pub use page::{Heading, PastPage, Quotation};
pub use reading::turns_around;
pub use repeated_error::error_in;
