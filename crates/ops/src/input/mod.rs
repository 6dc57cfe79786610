//! What a preparation or a handoff is made from, and how each kind of input is read.
//!
//! A [`Source`] names an input, and `Source::open` turns it into its `Content`. To add a kind of
//! input, add a variant to `Source` and an arm to `open`.

pub(crate) mod chat;
pub(crate) mod history;
pub(crate) mod notebook;
pub(crate) mod sample;
pub(crate) mod session_lookup;
mod source;

pub use sample::SampleLanguage;
pub(crate) use source::Content;
pub use source::Source;
