//! The limit on the size of what is read.

/// The most that a history, a note or an unpacked bundle may hold.
pub const MAX_INPUT_BYTES: usize = 64 << 20;
