//! Reads a notebook as a history.

use tomc_messages::Message;
use tomc_store::{Address, Entry, Notebook};

use crate::core::notebooks::address_of;
use crate::input::history::{HistoryMessages, HistoryVersion};
use crate::search::recall::{as_history, messages_of};
use crate::search::redacting::secrets_filed_in;
use crate::sources::notebooks::refresh;
use crate::{App, Call, Result};

/// A notebook that has been found, and brought up to date if it is a vault.
pub(crate) struct OpenNotebook {
    pub(crate) address: Address,
    pub(crate) notebook: Notebook,
    pub(crate) version: HistoryVersion,
    /// A sentence for the reply if a vault could not be brought up to date, and otherwise empty.
    pub(crate) freshness_remark: Message,
}

impl OpenNotebook {
    /// Opens the notebook of that name, or else that of the call's project.
    pub(super) fn open(app: &App, call: &Call, name: Option<&str>) -> Result<Self> {
        let address = address_of(app, call, name)?;
        let refreshed = refresh(app, &address)?;
        let notebook = app.read_book(&address, |book| Ok(book.notebook.clone()))?;
        let version = HistoryVersion::Notebook {
            id: notebook.id,
            name: notebook.name.clone(),
            revision: notebook.revision,
            purges: app.store(|store| store.purges())?,
        };
        Ok(Self {
            freshness_remark: refreshed.remark(),
            address,
            notebook,
            version,
        })
    }

    pub(crate) fn all_entries(&self, app: &App) -> Result<Vec<Entry<'static>>> {
        app.read_book(&self.address, |book| Ok(book.entries()?))
    }
}

impl<'a> HistoryMessages<'a> {
    /// One message for each current entry, in the order in which they were said.
    pub(crate) fn of_entries(entries: &'a [Entry<'_>]) -> Self {
        Self {
            entry_positions: Some(entry_positions(entries)),
            filed_secrets: secrets_filed_in(entries),
            ..Self::new(messages_of(entries))
        }
    }
}

/// The position of the entry behind each message of the history that these entries make.
pub(crate) fn entry_positions(entries: &[Entry<'_>]) -> Vec<usize> {
    let in_order = as_history(entries);
    in_order.iter().map(|entry| entry.position).collect()
}
