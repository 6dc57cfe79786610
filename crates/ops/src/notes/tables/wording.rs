//! Reads the arguments of a table's query, such as `amount >= 100` and `sum amount`.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Number, Value};
use tomc_files::tables::{Column, Kind};
use tomc_messages::{Message, message};
use tomc_store::table_query::{Cell, Figure, Filter, Output, TableQuery, Test, View};

use super::request::QueryTable;
use crate::core::wording::one_line;
use crate::{Error, Result};

/// No list of arguments is longer than this, which keeps a query within SQLite's limits.
const MAX_ITEMS: usize = 100;
const MAX_QUOTED_CHARS: usize = 80;
/// A date with its time, such as `2026-02-03 14:05:09`, has this many characters.
const WHOLE_DATE: usize = 19;

/// An operator that starts another comes after it.
const TESTS: [(&str, Test); 11] = [
    (">=", Test::AtLeast),
    ("<=", Test::AtMost),
    ("!=", Test::IsNot),
    ("<>", Test::IsNot),
    ("==", Test::Is),
    ("=", Test::Is),
    (">", Test::Above),
    ("<", Test::Below),
    ("contains ", Test::Contains),
    ("is not ", Test::IsNot),
    ("is ", Test::Is),
];
const FIGURES: [(&str, Figure); 6] = [
    ("count", Figure::Count),
    ("distinct", Figure::Distinct),
    ("sum", Figure::Sum),
    ("avg", Figure::Average),
    ("min", Figure::Least),
    ("max", Figure::Greatest),
];
/// Each period is so many leading characters of a date.
const PERIODS: [(&str, usize); 3] = [("year", 4), ("month", 7), ("day", 10)];

static START_OF_DATE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"^[0-9]{4}(-(0[1-9]|1[0-2])(-[0-3][0-9]( [0-9]{2}:[0-9]{2}(:[0-9]{2})?)?)?)?$";
    Regex::new(pattern).expect("the pattern is fixed")
});

/// The query, and the names of its answer's columns.
pub(super) fn query_of(
    request: &QueryTable,
    columns: &[Column],
) -> Result<(TableQuery, Vec<String>)> {
    let table = Columns(columns);
    let mut query = TableQuery::default();
    let mut names = Vec::new();
    for text in items_of(&request.filters)? {
        query.filters.push(table.filter(text)?);
    }
    for text in items_of(&request.group_by)? {
        let (cell, name) = table.group(text)?;
        query.groups.push(cell);
        // Words that differ only in case are one group, which is shown as one of them is written.
        let view = if cell.view == View::Folded {
            View::AsItIs
        } else {
            cell.view
        };
        query.outputs.push(Output::Cell(Cell { view, ..cell }));
        names.push(name);
    }
    let mut figures = items_of(&request.aggregate)?;
    if figures.is_empty() && !query.groups.is_empty() {
        figures.push("count");
    }
    for text in &figures {
        let (output, name) = table.figure(text)?;
        query.outputs.push(output);
        names.push(name);
    }
    if figures.is_empty() {
        let chosen = items_of(&request.columns)?
            .into_iter()
            .map(|name| table.position(name));
        let mut chosen = chosen.collect::<Result<Vec<usize>>>()?;
        if chosen.is_empty() {
            chosen.extend(0..columns.len());
        }
        for column in chosen {
            query.outputs.push(Output::Cell(Cell {
                column,
                view: View::AsItIs,
            }));
            names.push(columns[column].name.clone());
        }
    }
    if query.outputs.is_empty() {
        return Err(Error::invalid(
            message!(tables.empty),
            message!(tables.fix_no_tables),
        ));
    }
    for text in items_of(&request.order)? {
        let is_descending = text.starts_with('-') && table.position(text).is_err();
        let name = if is_descending {
            text[1..].trim()
        } else {
            text
        };
        let output = if figures.is_empty() {
            Output::Cell(table.comparable(table.position(name)?)?)
        } else {
            let position = names.iter().position(|own| is_same(own, name));
            query.outputs[position.ok_or_else(|| no_such_column(name, &names))?]
        };
        query.order.push((output, is_descending));
    }
    Ok((query, names))
}

fn items_of(list: &Option<Vec<String>>) -> Result<Vec<&str>> {
    let items: Vec<&str> = list.iter().flatten().map(|item| item.trim()).collect();
    if items.len() > MAX_ITEMS {
        return Err(Error::invalid(
            message!(tables.too_many, max_items = MAX_ITEMS),
            message!(tables.fix_too_many),
        ));
    }
    Ok(items)
}

fn is_same(name: &str, typed: &str) -> bool {
    name.to_lowercase() == unquoted(typed).to_lowercase()
}

fn unquoted(text: &str) -> &str {
    let text = text.trim();
    let within = |mark| text.strip_prefix(mark)?.strip_suffix(mark);
    ['"', '\'', '`']
        .into_iter()
        .find_map(within)
        .unwrap_or(text)
}

fn quoted(text: &str) -> String {
    one_line(text, MAX_QUOTED_CHARS)
}

fn no_such_column(name: &str, names: impl IntoIterator<Item = impl std::fmt::Display>) -> Error {
    let fix = message!(tables.fix_no_such_column, names = Message::names(names));
    Error::invalid(message!(tables.no_such_column, name = quoted(name)), fix)
}

struct Columns<'a>(&'a [Column]);

impl Columns<'_> {
    fn position(&self, name: &str) -> Result<usize> {
        let position = self.0.iter().position(|column| is_same(&column.name, name));
        position.ok_or_else(|| no_such_column(name, self.0.iter().map(|column| &column.name)))
    }

    /// A column as it is compared and sorted.
    fn comparable(&self, column: usize) -> Result<Cell> {
        let view = match self.0[column].kind {
            Kind::Text => View::Folded,
            Kind::Number => View::Number,
            Kind::Date => View::Date(WHOLE_DATE),
            Kind::UnclearDate => {
                let message = message!(tables.unclear_dates, name = self.0[column].name);
                return Err(Error::invalid(message, message!(tables.fix_unclear_dates)));
            }
        };
        Ok(Cell { column, view })
    }

    /// A column's name may have an operator in it, so each place in the text is tried.
    fn filter(&self, text: &str) -> Result<Filter> {
        let mut error = None;
        for (place, _) in text.char_indices().skip(1) {
            let (name, rest) = text.split_at(place);
            let fits = |(operator, _): &&(&str, Test)| {
                let is_word = operator.ends_with(' ');
                let start = rest.get(..operator.len());
                start.is_some_and(|start| start.eq_ignore_ascii_case(operator))
                    && (!is_word || name.ends_with(' '))
            };
            let Some(&(operator, test)) = TESTS.iter().find(fits) else {
                continue;
            };
            match self.position(name) {
                Ok(column) => return self.filter_on(column, test, rest[operator.len()..].trim()),
                Err(missing) => error = error.or(Some(missing)),
            }
        }
        let unreadable = || {
            Error::invalid(
                message!(tables.bad_filter, text = quoted(text)),
                message!(tables.fix_bad_filter),
            )
        };
        Err(error.unwrap_or_else(unreadable))
    }

    fn filter_on(&self, column: usize, test: Test, typed: &str) -> Result<Filter> {
        let filter = |view, value| {
            Ok(Filter {
                cell: Cell { column, view },
                test,
                value,
            })
        };
        let wanted = unquoted(typed);
        if matches!(test, Test::Is | Test::IsNot)
            && (wanted.is_empty() || typed.eq_ignore_ascii_case("empty"))
        {
            return filter(View::AsItIs, Value::Null);
        }
        if test == Test::Contains {
            return filter(View::Folded, wanted.to_lowercase().into());
        }
        let name = &self.0[column].name;
        let misfit =
            |fix| Error::invalid(message!(tables.misfit, value = quoted(wanted), name), fix);
        match self.comparable(column)?.view {
            View::Number => {
                let number: Number = wanted
                    .parse()
                    .map_err(|_| misfit(message!(tables.fix_number)))?;
                filter(View::Number, number.into())
            }
            View::Date(_) if START_OF_DATE.is_match(wanted) => {
                filter(View::Date(wanted.len()), wanted.into())
            }
            View::Date(_) => Err(misfit(message!(tables.fix_date))),
            // As text, 9 would come after 10.
            _ if !matches!(test, Test::Is | Test::IsNot) && wanted.parse::<f64>().is_ok() => {
                Err(self.not_numbers(column))
            }
            view => filter(view, wanted.to_lowercase().into()),
        }
    }

    fn not_numbers(&self, column: usize) -> Error {
        let message = message!(tables.not_numbers, name = self.0[column].name);
        Error::invalid(message, message!(tables.fix_not_numbers))
    }

    fn group(&self, text: &str) -> Result<(Cell, String)> {
        if let Some((name, typed)) = text.rsplit_once(' ')
            && self.position(text).is_err()
            && let Some(&(period, length)) =
                PERIODS.iter().find(|(period, _)| is_same(period, typed))
            && let column = self.position(name)?
            && let View::Date(_) = self.comparable(column)?.view
        {
            let view = View::Date(length);
            return Ok((
                Cell { column, view },
                format!("{} {period}", self.0[column].name),
            ));
        }
        let column = self.position(text)?;
        let view = if self.0[column].kind == Kind::Text {
            View::Folded
        } else {
            View::AsItIs
        };
        Ok((Cell { column, view }, self.0[column].name.clone()))
    }

    fn figure(&self, text: &str) -> Result<(Output, String)> {
        let (typed, name) = match text.strip_suffix(')').and_then(|call| call.split_once('(')) {
            Some((word, name)) if !word.contains(' ') => (word, name),
            _ => text.split_once(' ').unwrap_or((text, "")),
        };
        let Some(&(word, figure)) = FIGURES.iter().find(|(word, _)| is_same(word, typed)) else {
            return Err(Error::invalid(
                message!(tables.bad_figure, text = quoted(text)),
                message!(tables.fix_bad_figure),
            ));
        };
        if figure == Figure::Count && matches!(name, "" | "*") {
            return Ok((Output::RowCount, word.to_owned()));
        }
        let column = self.position(name)?;
        let as_it_is = Cell {
            column,
            view: View::AsItIs,
        };
        let cell = match (figure, self.0[column].kind) {
            (Figure::Count, _) | (Figure::Least | Figure::Greatest, Kind::Text) => as_it_is,
            (Figure::Sum | Figure::Average, kind) if kind != Kind::Number => {
                return Err(self.not_numbers(column));
            }
            _ => self.comparable(column)?,
        };
        Ok((
            Output::Figure(figure, cell),
            format!("{word} {}", self.0[column].name),
        ))
    }
}
