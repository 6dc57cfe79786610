//! Records that one entry replaces others, because a person or an assistant has said so.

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
                let message = format!("#{number} has already been replaced by #{position}.");
                return Err(Error::invalid(message, "Name the current entry.").into());
            }
            None if old.position == successor => {
                let fix = "Give the number of the entry that is out of date.";
                return Err(Error::invalid("An entry cannot replace itself.", fix).into());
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
        "A vault's page is not replaced by its number.",
        "Save a page with the same key, or supersede the page.",
    )
}

/// The numbers as a reply writes them: `#3, #7`.
pub(super) fn listed(numbers: &[u32]) -> String {
    let names: Vec<String> = numbers.iter().map(|number| format!("#{number}")).collect();
    names.join(", ")
}
