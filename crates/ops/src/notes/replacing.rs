//! Records that one entry replaces others, because a person or an assistant has said so.

use tomc_messages::{Message, message};
use tomc_store::{Entry, NotebookHandle};

use crate::Error;
use crate::core::notebooks::{BookResult, entry_named};

/// Supersedes the entries with these numbers by the one at `successor`, which takes over any pin.
/// Saying it twice changes nothing.
pub(super) fn replace(
    book: &NotebookHandle<'_>,
    numbers: &[u32],
    successor: usize,
) -> BookResult<()> {
    for number in numbers {
        let mut old = entry_named(book, &number.to_string())?;
        match old.superseded_by {
            Some(position) if position == successor => continue,
            Some(position) => {
                let message = message!(notes.already_replaced, number, successor = position);
                return Err(Error::invalid(message, message!(notes.fix_already_replaced)).into());
            }
            None if old.position == successor => {
                let fix = message!(notes.fix_replaces_itself);
                return Err(Error::invalid(message!(notes.replaces_itself), fix).into());
            }
            None => {}
        }
        if old.is_pinned
            && let Some(new) = book.entry(successor)?
        {
            book.update_state(&Entry {
                is_pinned: true,
                ..new
            })?;
        }
        old.superseded_by = Some(successor);
        old.labels.is_replaced = true;
        book.relabel(&old)?;
    }
    Ok(())
}

/// The refusal for a vault, whose pages have no lasting numbers.
pub(super) fn not_in_a_vault() -> Error {
    Error::invalid(
        message!(notes.page_has_no_number),
        message!(notes.fix_page_has_no_number),
    )
}

/// The numbers as a reply writes them: `#3, #7`.
pub(super) fn listed(numbers: &[u32]) -> Message {
    Message::names(numbers.iter().map(|number| format!("#{number}")))
}
