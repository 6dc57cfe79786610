//! What the screens are built of. Of these, only a dialog can reach the rest of the UI.

pub(crate) mod browser;
pub(crate) mod dialog;
pub(crate) mod field;
pub(crate) mod paint;
pub(crate) mod pane;
