//! What a preparation or a handoff is made from.

pub(crate) mod sample;
mod source;

pub use sample::SampleLanguage;
pub use source::Source;
