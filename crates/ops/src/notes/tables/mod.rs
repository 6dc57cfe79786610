//! The operations that list a vault's tables, and that answer exactly from one.
//!
//! `keeping` finds the table and has its rows in the index, and `wording` turns the arguments into a
//! query of those rows.

mod keeping;
mod request;
mod wording;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tomc_files::documents::row_of;
use tomc_files::tables::{Kind, number_of};
use tomc_messages::{Message, message};
use ts_rs::TS;

use crate::core::limits::fit_list;
use crate::notes::vaults::vault_meant;
use crate::{App, Call, Effect, Operation, Reply, Result, Scope, Tool};
use keeping::{About, table_names, with_table};
pub use request::{DateOrder, QueryTable};

const DEFAULT_ROWS: u32 = 50;
const MAX_ROWS: u32 = 1000;

#[derive(Debug, Serialize, TS)]
pub struct TableAnswer {
    pub table: String,
    pub columns: Vec<String>,
    /// A cell is a text, a number, or null if it is empty.
    #[ts(type = "Array<Array<string | number | null>>")]
    pub rows: Vec<Vec<Value>>,
    /// How many rows the whole answer has.
    pub total: usize,
    pub next_offset: Option<usize>,
}

impl Operation for QueryTable {
    const NAME: &str = "query_table";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Memory;
    const TOOL: Option<Tool> = Some(Tool {
        can_be_long: true,
        takes_session: true,
        title: "Query a table",
        description: "Exact rows or figures from a vault's CSV, sheet, JSON list, \
            or folder of pages by their properties.",
    });
    type Output = TableAnswer;

    fn run(self, app: &App, call: &Call) -> Result<Reply<TableAnswer>> {
        let vault = vault_meant(app, self.name.as_deref())?;
        let offset = self.offset.unwrap_or(0) as usize;
        let limit = self.limit.unwrap_or(DEFAULT_ROWS).clamp(1, MAX_ROWS) as usize;
        with_table(app, &vault, &self.table, self.dates, |book, id, about| {
            let (mut query, columns) = wording::query_of(&self, &about.columns)?;
            (query.limit, query.offset) = (limit, offset);
            let (mut rows, total) = book.query_table(id, &query)?;
            for cell in rows.iter_mut().flatten().filter(|cell| cell.is_f64()) {
                *cell = cell.as_f64().and_then(number_of).into();
            }
            fit_list(&mut rows, call.caller.cap);
            let end = offset + rows.len();
            let answer = TableAnswer {
                table: about.title.clone(),
                columns,
                next_offset: (end < total).then_some(end.max(offset + 1)),
                rows,
                total,
            };
            let (summary, body) = (answer.summary(about), answer.markdown());
            Ok(Reply::new(summary, answer).with_body(body))
        })
    }
}

impl TableAnswer {
    fn summary(&self, about: &About) -> Message {
        let described = about.columns.iter().map(|column| match column.kind {
            Kind::Number => message!(tables.of_numbers, name = column.name),
            Kind::Date => message!(tables.of_dates, name = column.name),
            Kind::Text | Kind::UnclearDate => Message::verbatim(&column.name),
        });
        let columns = Message::list(described);
        let mut summary = message!(tables.answer, total = self.total);
        if let Some(next) = self.next_offset {
            summary += message!(tables.more, shown = self.rows.len(), next);
        }
        for remark in &about.remarks {
            summary += remark.clone().into();
        }
        summary
            + message!(
                tables.layout,
                table = self.table,
                records = about.records,
                columns
            )
    }

    fn markdown(&self) -> String {
        let text_of = |cell: &Value| match cell {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            number => number.to_string(),
        };
        let mut lines = vec![
            row_of(self.columns.iter().cloned()),
            row_of(self.columns.iter().map(|_| "---".to_owned())),
        ];
        lines.extend(self.rows.iter().map(|row| row_of(row.iter().map(text_of))));
        lines.join("\n")
    }
}

#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct ListTables {
    pub name: String,
}

#[derive(Debug, Serialize, TS)]
pub struct Tables {
    /// A folder's name ends with a slash.
    pub tables: Vec<String>,
}

impl Operation for ListTables {
    const NAME: &str = "list_tables";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Memory;
    type Output = Tables;

    fn run(self, app: &App, _: &Call) -> Result<Reply<Tables>> {
        let tables = table_names(&vault_meant(app, Some(&self.name))?)?;
        Ok(Reply::new(Message::default(), Tables { tables }))
    }
}
