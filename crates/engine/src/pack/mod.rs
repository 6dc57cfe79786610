//! Fits text to a budget of tokens and a cap on characters. It knows nothing of what the text says.
//!
//! Whatever must stay within [`Limits`] does so in up to two steps:
//!
//! 1. It takes pieces into a [`Room`] for as long as they fit. The sizes of pieces do not add up
//!    exactly, because tokens merge where two pieces meet, so this is an estimate.
//! 2. It hands itself to [`fit`] as a [`Draft`]. That renders it, counts the text exactly, and has
//!    it give something back until the text fits.
//!
//! A single text that is too long is cut with [`fitting_start`].

mod draft;
mod limits;
mod room;
mod size;

pub(crate) use draft::give_back_newest;
pub use draft::{Draft, Fitted, Overflow, fit};
pub(crate) use limits::percent_of;
pub use limits::{CharCap, Limits, default_budget, fitting_start};
pub use room::Room;
pub(crate) use room::{LINE_BREAK_CHARS, take_until_full};
pub use size::Size;
