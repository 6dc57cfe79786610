//! What the tray and the window share: the product, and the clipboard.

use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Mutex, MutexGuard, PoisonError};

use arboard::Clipboard;
use tomc_messages::message;
use tomc_ops::handoff::WriteHandoff;
use tomc_ops::{App, Caller, Code, Error, Operation, Result};

pub(crate) struct Desktop {
    pub(crate) app: App,
    /// On Linux the copied text lives in this process, and goes when the `Clipboard` does.
    copied: Mutex<Option<Copied>>,
    data_alarm: SyncSender<()>,
    /// This has the vaults looked at soon.
    pub(crate) vault_alarm: SyncSender<()>,
}

/// What the watching threads wait for. Alarms that come while one is waiting count as that one.
pub(crate) struct Alarms {
    pub(crate) of_data: Receiver<()>,
    pub(crate) of_vaults: Receiver<()>,
}

/// The handoff that we last put on the clipboard.
struct Copied {
    clipboard: Clipboard,
    text: String,
}

pub(crate) fn caller() -> Caller {
    Caller::person("desktop")
}

impl Desktop {
    pub(crate) fn new(app: App) -> (Self, Alarms) {
        let (data_alarm, of_data) = sync_channel(1);
        let (vault_alarm, of_vaults) = sync_channel(1);
        let desktop = Self {
            app,
            copied: Mutex::default(),
            data_alarm,
            vault_alarm,
        };
        (desktop, Alarms { of_data, of_vaults })
    }

    /// Has the tray and the window follow a change that this process has made.
    pub(crate) fn announce_change(&self) {
        _ = self.data_alarm.try_send(());
    }

    /// Runs an operation for the person at the desktop.
    pub(crate) fn run<O: Operation>(&self, operation: O) -> Result<O::Output> {
        Ok(self.app.perform(operation, &caller())?.data)
    }

    /// Puts a handoff on the clipboard, and returns its size in tokens.
    pub(crate) fn copy_handoff(&self, order: WriteHandoff) -> Result<usize> {
        let source = order.source.clone();
        let handoff = self.run(order)?;
        self.copy_text(handoff.prompt).map_err(|error| {
            Error::new(
                Code::ClipboardUnavailable,
                message!(desktop.clipboard_refused, cause = error.to_string()),
                message!(desktop.fix_clipboard_refused),
            )
        })?;
        crate::alerts::note_handed_off(&source);
        Ok(handoff.tokens)
    }

    fn copy_text(&self, text: String) -> std::result::Result<(), arboard::Error> {
        let mut copied = self.copied();
        let mut clipboard = match copied.take() {
            Some(earlier) => earlier.clipboard,
            None => Clipboard::new()?,
        };
        clipboard.set_text(&text)?;
        *copied = Some(Copied { clipboard, text });
        Ok(())
    }

    /// Empties the clipboard if it still holds our handoff.
    pub(crate) fn take_back_handoff(&self) {
        let Some(mut copied) = self.copied().take() else {
            return;
        };
        if copied
            .clipboard
            .get_text()
            .is_ok_and(|held| held == copied.text)
        {
            _ = copied.clipboard.clear();
        }
    }

    fn copied(&self) -> MutexGuard<'_, Option<Copied>> {
        self.copied.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
