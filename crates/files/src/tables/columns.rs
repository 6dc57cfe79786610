//! Reads each column as numbers, dates or text, by what most of its cells hold.

use std::collections::BTreeSet;

use serde_json::Value;
use tomc_engine::{DayOrder, MessageDate};
use tomc_messages::{Message, message};

use super::numbers::{DecimalMark, Spelling};
use super::table::{Column, Kind, Records, Table, first_few};
use super::times::{in_utc, offset_in, time_in};

/// Among numbers or dates these mean that there is no value. Among words they are words.
const NO_VALUE: [&str; 12] = [
    "-", "--", "–", "—", "/", "n/a", "na", "#n/a", "null", "none", "nan", "无",
];
/// A remark quotes this much of a cell.
const MAX_QUOTED_CHARS: usize = 30;

/// One column while it is read.
struct Cells<'a> {
    name: &'a str,
    /// Each cell has the number of its row.
    texts: Vec<(usize, &'a str)>,
    /// If most cells are numbers, this has the spelling of each.
    numbers: Option<Vec<Option<Spelling>>>,
}

/// `day_order` is the one that the user has given, if any.
pub(super) fn read(records: Records, day_order: Option<DayOrder>) -> Table {
    let mut remarks = records.remarks.clone();
    let all_cells: Vec<Cells<'_>> = (0..records.names.len())
        .map(|index| Cells::of(&records, index))
        .collect();
    // One program has written all the numbers of a text file. Any other table has its own notation.
    let tables_mark = match records.delimiter {
        Some(_) => one_mark(all_cells.iter().flat_map(Cells::spellings)),
        None => Some(DecimalMark::Point),
    };
    let mut rows = vec![Vec::with_capacity(all_cells.len()); records.rows.len()];
    let mut columns = Vec::new();
    for cells in &all_cells {
        let (kind, values) = if let Some(numbers) = &cells.numbers {
            let mark = cells.decimal_mark(tables_mark, records.delimiter, &mut remarks);
            let value_of =
                |number: &Option<Spelling>| number.as_ref()?.value(mark).map(Value::Number);
            (Kind::Number, numbers.iter().map(value_of).collect())
        } else if cells.are_mostly(DayOrder::is_whole_date) {
            cells.read_dates(day_order, &mut remarks)
        } else {
            (Kind::Text, vec![None; rows.len()])
        };
        let mut odd = Vec::new();
        for ((row, value), &(number, text)) in rows.iter_mut().zip(values).zip(&cells.texts) {
            let is_typed = matches!(kind, Kind::Number | Kind::Date);
            let is_empty = text.is_empty() || (is_typed && means_no_value(text));
            if value.is_none() && is_typed && !is_empty {
                odd.push(message!(records.cell, number, text = quoted(text)));
            }
            row.push(value.unwrap_or_else(|| if is_empty { Value::Null } else { text.into() }));
        }
        if !odd.is_empty() {
            // This bears on the figures, so it comes before the other remarks.
            remarks.insert(
                0,
                message!(
                    records.odd_cells,
                    column = cells.name,
                    cells = first_few(odd)
                ),
            );
        }
        columns.push(Column {
            name: cells.name.to_owned(),
            kind,
        });
    }
    Table {
        columns,
        rows,
        remarks,
    }
}

impl<'a> Cells<'a> {
    fn of(records: &'a Records, index: usize) -> Self {
        let rows = records.rows.iter();
        let texts = rows.map(|row| {
            (
                row.number,
                row.cells.get(index).map_or("", |cell| cell.trim()),
            )
        });
        let mut cells = Self {
            name: &records.names[index],
            texts: texts.collect(),
            numbers: None,
        };
        // A column that has a code such as 007 among its digits is all codes.
        let is_code = |text: &str| {
            text.bytes().all(|byte| byte.is_ascii_digit()) && Spelling::of(text).is_none()
        };
        if !cells.filled().any(is_code) {
            let numbers: Vec<_> = cells
                .texts
                .iter()
                .map(|(_, text)| Spelling::of(text))
                .collect();
            if numbers.iter().flatten().count() * 2 > cells.filled().count() {
                cells.numbers = Some(numbers);
            }
        }
        cells
    }

    fn filled(&self) -> impl Iterator<Item = &'a str> {
        let texts = self.texts.iter().map(|&(_, text)| text);
        texts.filter(|text| !text.is_empty() && !means_no_value(text))
    }

    fn are_mostly(&self, is_wanted: fn(&str) -> bool) -> bool {
        self.filled().filter(|text| is_wanted(text)).count() * 2 > self.filled().count()
    }

    fn spellings(&self) -> impl Iterator<Item = &Spelling> {
        self.numbers.iter().flatten().flatten()
    }

    /// The mark for the cells that could have either: the one that the column shows, or else the table.
    fn decimal_mark(
        &self,
        tables_mark: Option<DecimalMark>,
        delimiter: Option<u8>,
        remarks: &mut Vec<Message>,
    ) -> DecimalMark {
        let column = self.name;
        let mut units: BTreeSet<&str> = self
            .spellings()
            .map(|number| number.unit.as_str())
            .collect();
        if !units.contains("%") {
            units.remove("");
        }
        if units.len() > 1 {
            units.remove("");
            remarks.push(message!(
                records.mixed_units,
                column,
                units = Message::names(units)
            ));
        }
        if let Some(mark) = one_mark(self.spellings()).or(tables_mark) {
            return mark;
        }
        let mark = if delimiter == Some(b';') {
            DecimalMark::Comma
        } else {
            DecimalMark::Point
        };
        let mut cells = self.texts.iter().zip(self.numbers.iter().flatten());
        let unclear = cells.find_map(|(&(_, text), number)| {
            Some((
                text,
                number
                    .as_ref()
                    .filter(|number| number.is_ambiguous())?
                    .value(mark)?,
            ))
        });
        if let Some((text, number)) = unclear {
            remarks.push(message!(
                records.unclear_number,
                column,
                text,
                number = number.to_string()
            ));
        }
        mark
    }

    fn read_dates(
        &self,
        given: Option<DayOrder>,
        remarks: &mut Vec<Message>,
    ) -> (Kind, Vec<Option<Value>>) {
        let column = self.name;
        let dates: Vec<&str> = self
            .filled()
            .filter(|text| DayOrder::is_whole_date(text))
            .collect();
        let order = given.unwrap_or_else(|| DayOrder::of_spelt(dates.iter().copied()));
        let unclear_in = |order: DayOrder| {
            dates.iter().find(|date| matches!(order.read_spelt(date), MessageDate::Unreadable(fault) if fault.is_ambiguous()))
        };
        if let Some(text) = unclear_in(order) {
            remarks.push(message!(records.unclear_date, column, text));
            return (Kind::UnclearDate, vec![None; self.texts.len()]);
        }
        if given.is_none()
            && let Some(text) = unclear_in(DayOrder::Unknown)
            && let Some(day) = order.read_spelt(text).day()
        {
            remarks.push(message!(
                records.date_read_as,
                column,
                text,
                day = day.to_string()
            ));
        }
        // Times with one offset are in order as they are written, and keep the writer's days.
        let offsets: BTreeSet<_> = dates.iter().filter_map(|date| offset_in(date)).collect();
        let do_offsets_differ = offsets.len() > 1;
        if do_offsets_differ {
            remarks.push(message!(records.times_in_utc, column));
        }
        let value_of = |&(_, text): &(usize, &str)| {
            let day = order
                .read_spelt(text)
                .day()
                .filter(|_| DayOrder::is_whole_date(text))?;
            let written = format!("{day}{}", time_in(text).unwrap_or_default());
            if do_offsets_differ && let Some(offset) = offset_in(text) {
                return in_utc(&written, offset).map(Value::from);
            }
            Some(written.into())
        };
        (Kind::Date, self.texts.iter().map(value_of).collect())
    }
}

/// The mark that these numbers show, unless they show none or both.
fn one_mark<'a>(numbers: impl Iterator<Item = &'a Spelling>) -> Option<DecimalMark> {
    let mut marks = numbers.filter_map(Spelling::only_mark);
    let first = marks.next()?;
    marks.all(|mark| mark == first).then_some(first)
}

fn means_no_value(text: &str) -> bool {
    NO_VALUE.iter().any(|word| word.eq_ignore_ascii_case(text))
}

fn quoted(text: &str) -> String {
    text.chars()
        .take(MAX_QUOTED_CHARS)
        .map(|sign| if sign == '\n' { ' ' } else { sign })
        .collect()
}
