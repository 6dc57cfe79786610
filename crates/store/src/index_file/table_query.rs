//! A question to a kept table, and the SQL that answers it. The SQL is made of fixed words and column
//! numbers. Whatever the user has written is a bound value.

use rusqlite::functions::FunctionFlags;
use rusqlite::params_from_iter;
use rusqlite::types::{Value as SqlValue, ValueRef};
use serde_json::Value;

use crate::{NotebookHandle, Result};

/// Which table is meant, and which version of it.
#[derive(Debug)]
pub struct TableKey {
    /// A folder's ends with a slash.
    pub path: String,
    pub part: String,
    pub stamp: u64,
}

#[derive(Debug, Default)]
pub struct TableQuery {
    /// A row must pass them all.
    pub filters: Vec<Filter>,
    pub groups: Vec<Cell>,
    pub outputs: Vec<Output>,
    /// Each is descending if its flag is set. Empty cells come last.
    pub order: Vec<(Output, bool)>,
    pub limit: usize,
    pub offset: usize,
}

/// A column, by its position, and how its cells are taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cell {
    pub column: usize,
    pub view: View,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum View {
    AsItIs,
    /// As text in lower case.
    Folded,
    /// A cell that is no number is taken to be empty.
    Number,
    /// So many leading characters of a date. A cell that is no date is taken to be empty.
    Date(usize),
}

#[derive(Debug)]
pub struct Filter {
    pub cell: Cell,
    pub test: Test,
    /// Null stands for an empty cell.
    pub value: Value,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Test {
    Is,
    IsNot,
    Below,
    AtMost,
    Above,
    AtLeast,
    Contains,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Output {
    Cell(Cell),
    RowCount,
    Figure(Figure, Cell),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Figure {
    Count,
    Distinct,
    Sum,
    Average,
    Least,
    Greatest,
}

impl Cell {
    fn sql(self) -> String {
        let cell = format!("(cells ->> {})", self.column);
        match self.view {
            View::AsItIs => cell,
            View::Folded => format!("folded({cell})"),
            // SQLite sorts every number before every text.
            View::Number => format!("iif({cell} < '', {cell}, NULL)"),
            View::Date(length) => {
                format!("iif({cell} GLOB '????-??-??*', substr({cell}, 1, {length}), NULL)")
            }
        }
    }
}

impl Filter {
    fn sql(&self) -> String {
        let cell = self.cell.sql();
        let operator = match self.test {
            Test::Is => "IS",
            Test::IsNot => "IS NOT",
            Test::Below => "<",
            Test::AtMost => "<=",
            Test::Above => ">",
            Test::AtLeast => ">=",
            Test::Contains => return format!("instr({cell}, ?)"),
        };
        format!("{cell} {operator} ?")
    }

    fn bound_value(&self) -> SqlValue {
        match &self.value {
            Value::Number(number) => number
                .as_i64()
                .map_or(number.as_f64().into(), SqlValue::Integer),
            value => value.as_str().map(str::to_owned).into(),
        }
    }
}

impl Output {
    fn sql(self) -> String {
        match self {
            Self::Cell(cell) => cell.sql(),
            Self::RowCount => "count(*)".to_owned(),
            Self::Figure(figure, cell) => {
                let opening = match figure {
                    Figure::Count => "count(",
                    Figure::Distinct => "count(DISTINCT ",
                    // Unlike `sum`, this cannot overflow.
                    Figure::Sum => "total(",
                    Figure::Average => "avg(",
                    Figure::Least => "min(",
                    Figure::Greatest => "max(",
                };
                format!("{opening}{})", cell.sql())
            }
        }
    }
}

impl TableQuery {
    fn has_figures(&self) -> bool {
        self.outputs
            .iter()
            .any(|output| !matches!(output, Output::Cell(_)))
    }

    /// The query for every row of the answer, in no order.
    fn selection(&self, outputs: &str) -> String {
        let mut sql = format!("SELECT {outputs} FROM data_row WHERE table_id = ?");
        for filter in &self.filters {
            sql += &format!(" AND {}", filter.sql());
        }
        if !self.groups.is_empty() {
            let groups: Vec<String> = self.groups.iter().map(|cell| cell.sql()).collect();
            sql += &format!(" GROUP BY {}", groups.join(", "));
        }
        sql
    }

    fn ordered_selection(&self) -> String {
        let outputs: Vec<String> = self.outputs.iter().map(|output| output.sql()).collect();
        let mut order = Vec::new();
        for &(output, is_descending) in &self.order {
            let direction = if is_descending { "DESC" } else { "ASC" };
            order.push(format!("{} {direction} NULLS LAST", output.sql()));
        }
        order.extend(
            self.groups
                .iter()
                .map(|cell| format!("{} NULLS LAST", cell.sql())),
        );
        order.push("position".to_owned());
        format!(
            "{} ORDER BY {}",
            self.selection(&outputs.join(", ")),
            order.join(", ")
        )
    }
}

impl NotebookHandle<'_> {
    /// One page of the answer, and how many rows the whole answer has.
    pub fn query_table(&self, id: i64, query: &TableQuery) -> Result<(Vec<Vec<Value>>, usize)> {
        // SQLite's own `lower` knows only ASCII.
        let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
        self.connection
            .create_scalar_function("folded", 1, flags, |call| {
                Ok(match json_of(call.get_raw(0)) {
                    Value::Null => None,
                    Value::String(text) => Some(text.to_lowercase()),
                    number => Some(number.to_string()),
                })
            })?;
        let mut values = vec![SqlValue::Integer(id)];
        values.extend(query.filters.iter().map(Filter::bound_value));
        let rows_of = |sql: &str| -> Result<Vec<Vec<Value>>> {
            let mut statement = self.connection.prepare(sql)?;
            let width = statement.column_count();
            let rows = statement.query_map(params_from_iter(&values), |row| {
                (0..width)
                    .map(|column| row.get_ref(column).map(json_of))
                    .collect()
            })?;
            Ok(rows.collect::<rusqlite::Result<_>>()?)
        };

        let ordered = query.ordered_selection();
        // Groups cost as much to count as to fetch.
        if query.has_figures() {
            let rows = rows_of(&ordered)?;
            let total = rows.len();
            return Ok((
                rows.into_iter()
                    .skip(query.offset)
                    .take(query.limit)
                    .collect(),
                total,
            ));
        }
        let rows = rows_of(&format!(
            "{ordered} LIMIT {} OFFSET {}",
            query.limit, query.offset
        ))?;
        let counting = query.selection("count(*)");
        let total = self
            .connection
            .query_row(&counting, params_from_iter(&values), |row| row.get(0))?;
        Ok((rows, total))
    }
}

fn json_of(value: ValueRef<'_>) -> Value {
    match value {
        ValueRef::Integer(number) => number.into(),
        ValueRef::Real(number) => number.into(),
        ValueRef::Text(text) => String::from_utf8_lossy(text).into(),
        ValueRef::Null | ValueRef::Blob(_) => Value::Null,
    }
}
