//! Reads the chats that messengers export as a table or as a web page.
//!
//! These are told by their content and read in this process, since they may come through a pipe.

mod table;
mod telegram;

use tomc_engine::Message;

/// The messages of a chat in CSV, or in Telegram Desktop's HTML. Any other text gives nothing.
pub fn chat_in_document(text: &str) -> Option<Vec<Message<'static>>> {
    let text = text.trim_start_matches('\u{feff}').trim_start();
    if text.starts_with('<') {
        telegram::read(text)
    } else {
        table::read(text)
    }
}
