//! Gets the text of documents. Their parsers meet any file at all, so they run in a child process
//! with limits: `extractor` starts that process, and `worker` is what runs in it.
//!
//! To add a format, give it a row in `format` and a reader. The compiler then asks for its arm in
//! `worker::read`.

mod chats;
mod extracted;
mod extractor;
mod format;
pub(crate) mod grid;
mod html;
mod markup;
mod office;
mod package;
mod pdf;
mod pictures;
mod plain;
mod sheets;
mod tables;
mod worker;

pub use chats::chat_in_document;
pub use extracted::Extracted;
pub use extractor::Extractor;
pub use format::Format;
pub use plain::read_plain;
pub use tables::row_of;
pub use worker::{extract_cells_here, extract_here};
