//! The arguments of a table's query.

use schemars::JsonSchema;
use serde::Deserialize;
use ts_rs::TS;

#[derive(Debug, Default, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct QueryTable {
    /// A file, file#sheet or folder.
    pub table: String,
    /// Like `amount >= 100`, `date = 2026-03`, `who contains li`, `paid is empty`.
    #[serde(rename = "where")]
    pub filters: Option<Vec<String>>,
    pub columns: Option<Vec<String>>,
    /// `count`, or sum, avg, min, max or distinct and a column.
    pub aggregate: Option<Vec<String>>,
    /// A column, or `date month`.
    pub group_by: Option<Vec<String>>,
    /// `-amount` descends.
    pub order: Option<Vec<String>>,
    pub dates: Option<DateOrder>,
    pub limit: Option<u32>,
    pub offset: Option<u32>,
    pub name: Option<String>,
}

// This says how to read 02/03/2026, if the table itself does not show it.
#[derive(Debug, Clone, Copy, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum DateOrder {
    Dmy,
    Mdy,
    Ymd,
}
