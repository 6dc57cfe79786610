//! What the tray and the window share: the product, and the clipboard.

use std::sync::{Mutex, PoisonError};

use arboard::Clipboard;
use tomc_ops::handoff::WriteHandoff;
use tomc_ops::{App, Caller, Code, Error, Operation, Result};

pub(crate) struct Desktop {
    pub(crate) app: App,
    /// On Linux the copied text lives in this process, and goes when the `Clipboard` does.
    clipboard: Mutex<Option<Copied>>,
}

struct Copied {
    clipboard: Clipboard,
    text: String,
}

pub(crate) fn caller() -> Caller {
    Caller::person("desktop")
}

impl Desktop {
    pub(crate) fn new(app: App) -> Self {
        Self {
            app,
            clipboard: Mutex::default(),
        }
    }

    pub(crate) fn run<O: Operation>(&self, operation: O) -> Result<O::Output> {
        Ok(self.app.perform(operation, &caller())?.data)
    }

    /// Puts a handoff on the clipboard, and returns its size in tokens.
    pub(crate) fn copy_handoff(&self, order: WriteHandoff) -> Result<usize> {
        let source = order.source.clone();
        let handoff = self.run(order)?;
        let mut copied = self
            .clipboard
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let mut copy = || {
            let mut clipboard = copied
                .take()
                .map_or_else(Clipboard::new, |copied| Ok(copied.clipboard))?;
            clipboard.set_text(&handoff.prompt)?;
            Ok::<_, arboard::Error>(clipboard)
        };
        let clipboard = copy().map_err(|error| {
            Error::new(
                Code::ClipboardUnavailable,
                format!("The clipboard did not take the handoff: {error}"),
                "Save it to a file instead.",
            )
        })?;
        *copied = Some(Copied {
            clipboard,
            text: handoff.prompt,
        });
        crate::alerts::note_handed_off(&source);
        Ok(handoff.tokens)
    }

    /// Empties the clipboard if it still holds our handoff.
    pub(crate) fn take_back_handoff(&self) {
        let copied = self
            .clipboard
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .take();
        if let Some(Copied {
            mut clipboard,
            text,
        }) = copied
            && clipboard.get_text().is_ok_and(|held| held == text)
        {
            _ = clipboard.clear();
        }
    }
}
