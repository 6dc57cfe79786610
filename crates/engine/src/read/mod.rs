//! What one sentence says.

pub(crate) mod intent;
pub(crate) mod prose;
pub(crate) mod rules;
pub(crate) mod statements;
