//! The notebook `personal`, which holds what is true in every project.
//!
//! It is offered in other projects only if the user made it under that name for that purpose, or has
//! agreed since. A notebook that merely has the name may hold anything.

use tomc_messages::{Message, message};
use tomc_store::{Address, Notebook, PERSONAL};

use crate::{App, Result};

pub(crate) fn address() -> Address {
    Address::Name(PERSONAL.to_owned())
}

pub(crate) fn is_name(name: &str) -> bool {
    name.trim().eq_ignore_ascii_case(PERSONAL)
}

/// Whether this notebook is offered everywhere once its owner agrees.
pub(crate) fn may_be(notebook: &Notebook) -> bool {
    is_name(&notebook.name) && notebook.folder.is_none()
}

/// The notebook, if it is offered in every project.
pub(crate) fn offered(app: &App) -> Result<Option<Notebook>> {
    let notebook = app.store(|store| store.notebook(&address()))?;
    Ok(notebook.filter(|notebook| may_be(notebook) && notebook.is_offered_everywhere))
}

/// Makes the notebook, if the user is about to write to that name for the first time.
pub(crate) fn create_if_meant(app: &App, name: &str) -> Result<()> {
    if is_name(name) && app.store(|store| store.notebook(&address()))?.is_none() {
        let id = app.change_book(&address(), true, |book| Ok(book.notebook.id))?;
        app.store(|store| store.offer_everywhere(id, true))?;
    }
    Ok(())
}

/// A sentence for a reply about the notebook of this name, if it is `personal` and is not offered.
pub(crate) fn remark_if_withheld(app: &App, name: &str) -> Message {
    if !is_name(name) {
        return Message::default();
    }
    match app.store(|store| store.notebook(&address())) {
        Ok(Some(notebook)) if may_be(&notebook) && !notebook.is_offered_everywhere => {
            message!(sharing.personal_withheld)
        }
        _ => Message::default(),
    }
}
