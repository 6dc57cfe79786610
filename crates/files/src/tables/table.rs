//! A table, and its records before their cells are read.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tomc_messages::{Message, message};

use crate::documents::grid::Row;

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
pub(super) struct Records {
    pub(super) names: Vec<String>,
    pub(super) rows: Vec<Row>,
    /// What parted the cells, if they come from a text file.
    pub(super) delimiter: Option<u8>,
    pub(super) remarks: Vec<Message>,
}

/// A remark names this many rows or cells, and says that there are more.
const MAX_NAMED: usize = 5;

pub(super) fn first_few(items: impl IntoIterator<Item = Message>) -> Message {
    let mut items = items.into_iter();
    let list = Message::list(items.by_ref().take(MAX_NAMED));
    match items.count() {
        0 => list,
        others => message!(records.and_others, list, others),
    }
}
