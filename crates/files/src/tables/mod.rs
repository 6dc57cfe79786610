//! Reads a table of records, with a kind for each column, so that it can be queried exactly.
//!
//! `sources` gets the cells of a file or a folder as text, `layout` tells the records from the header
//! and the totals, and `columns` reads each column as numbers, dates or text. Whatever was left out or
//! could have been read another way is named in the table's remarks.

mod columns;
mod layout;
mod numbers;
mod sources;
mod times;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tomc_engine::DayOrder;
use tomc_messages::{Message, message};

pub use numbers::number_of;
pub use sources::{Place, is_table_file, read_file, read_pages, read_text};

#[derive(Debug)]
pub struct Table {
    pub columns: Vec<Column>,
    /// Each row has a cell for each column: null, a number, or a text.
    pub rows: Vec<Vec<Value>>,
    pub remarks: Vec<Message>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Column {
    pub name: String,
    pub kind: Kind,
}

/// What most cells of a column hold. A cell that holds something else keeps its text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Text,
    Number,
    /// A text such as `2026-02-03` or `2026-02-03 14:05`.
    Date,
    /// Dates such as 02/03/2026, of which none shows whether the day or the month comes first.
    UnclearDate,
}

/// Records whose cells are all still text.
#[derive(Debug, Default)]
struct Records {
    names: Vec<String>,
    rows: Vec<crate::documents::grid::Row>,
    /// What parted the cells, if they come from a text file.
    delimiter: Option<u8>,
    remarks: Vec<Message>,
}

impl Records {
    /// `day_order` is the one that the user has given, if any.
    fn into_table(self, day_order: Option<DayOrder>) -> Table {
        columns::read(self, day_order)
    }
}

/// A remark names this many rows or cells, and says that there are more.
const MAX_NAMED: usize = 5;

fn first_few(items: impl IntoIterator<Item = Message>) -> Message {
    let mut items = items.into_iter();
    let list = Message::list(items.by_ref().take(MAX_NAMED));
    match items.count() {
        0 => list,
        others => message!(records.and_others, list, others),
    }
}
