//! The index of past sessions, and how it is kept in step with the assistants' transcripts.
//!
//! `exclusions` says which sessions must stay out, and `listed_chats` applies that to the list of
//! chats. `backlog` finds the files that have changed, `reading` cuts one into chunks, and `storing`
//! writes those.

pub(crate) mod backlog;
pub(crate) mod exclusions;
pub(crate) mod listed_chats;
pub(crate) mod project;
pub(crate) mod reading;
pub(crate) mod storing;

use tomc_store::SessionIndex;

use crate::core::notebooks::{BookResult, TransactionError};
use crate::core::settings::Settings;
use crate::{App, Error, Result};

impl App {
    /// Opens the index for one piece of work. A damaged index is deleted, to be rebuilt.
    pub(crate) fn session_index<T>(
        &self,
        work: impl FnOnce(&SessionIndex) -> BookResult<T>,
    ) -> Result<T> {
        let opened = SessionIndex::open(self.database()).map_err(TransactionError::from);
        match opened.and_then(|index| work(&index)) {
            Ok(outcome) => Ok(outcome),
            Err(TransactionError::Refused(error)) => Err(error),
            Err(TransactionError::Store(tomc_store::Error::Damaged)) => {
                self.delete_session_index()?;
                Err(self.session_index_fault(&tomc_store::Error::IndexLost))
            }
            Err(TransactionError::Store(error)) => Err(self.session_index_fault(&error)),
        }
    }

    /// Deletes the index if the settings do not allow one.
    pub(crate) fn delete_session_index_if_off(&self) -> Result<()> {
        if !SessionIndex::exists(self.database())
            || self.store(|store| Settings::load(store))?.search_sessions
        {
            return Ok(());
        }
        self.delete_session_index()
    }

    fn delete_session_index(&self) -> Result<()> {
        SessionIndex::delete(self.database()).map_err(|error| self.session_index_fault(&error))
    }

    fn session_index_fault(&self, error: &tomc_store::Error) -> Error {
        Error::store(&SessionIndex::path_beside(self.database()), error)
    }
}
