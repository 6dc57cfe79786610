//! Reads a number as people write one: with its groups of digits, its sign and its currency.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Number;

use crate::rounding::rounded;

/// People put these between groups of digits, whichever their decimal mark is.
const GROUP_MARKS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];
/// The ideographic forms of ASCII's signs lie this far above them.
const FULL_WIDTH_OFFSET: u32 = 0xfee0;

/// A sign and a unit before the digits, and a unit and a sign after them.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    let unit = r"[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CNY|RMB|JPY|CHF|CAD|AUD|HKD|INR";
    let digits = r"[0-9.,][0-9.,'’\s]*?(?:[eE][-+]?[0-9]{1,3})?";
    let pattern =
        format!(r"^([-+−–(]?)\s*({unit})?\s*([-−(]?)({digits})\s*(\)?)\s*({unit}|%|元)?([-)]?)$");
    Regex::new(&pattern).expect("the pattern is fixed")
});

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum DecimalMark {
    Point,
    Comma,
}

/// What a cell means with each decimal mark. It means something with at least one.
#[derive(Debug, Clone)]
pub(super) struct Spelling {
    with_point: Option<Number>,
    with_comma: Option<Number>,
    /// A currency or `%`, or nothing.
    pub(super) unit: String,
}

impl Spelling {
    pub(super) fn of(cell: &str) -> Option<Self> {
        if cell.bytes().all(|byte| byte.is_ascii_digit()) {
            return Self::of_digits(cell, false, "");
        }
        let narrow: String = cell.chars().map(narrowed).collect();
        let found = NUMBER.captures(&narrow)?;
        let part = |index| found.get(index).map_or("", |part| part.as_str());
        let signs = [1, 3, 5, 7].map(part).concat();
        let is_negative = match signs.as_str() {
            "" | "+" => false,
            "-" | "−" | "–" | "()" => true,
            _ => return None,
        };
        Self::of_digits(part(4), is_negative, &[part(2), part(6)].concat())
    }

    fn of_digits(digits: &str, is_negative: bool, unit: &str) -> Option<Self> {
        let spelling = Self {
            with_point: read(digits, is_negative, '.', ','),
            with_comma: read(digits, is_negative, ',', '.'),
            unit: unit.to_owned(),
        };
        (spelling.with_point.is_some() || spelling.with_comma.is_some()).then_some(spelling)
    }

    /// The decimal mark that this cell must have been written with, if only one fits.
    pub(super) fn only_mark(&self) -> Option<DecimalMark> {
        match (&self.with_point, &self.with_comma) {
            (Some(_), None) => Some(DecimalMark::Point),
            (None, Some(_)) => Some(DecimalMark::Comma),
            _ => None,
        }
    }

    /// Whether it means two things, as 1.234 does.
    pub(super) fn is_ambiguous(&self) -> bool {
        self.only_mark().is_none() && self.with_point != self.with_comma
    }

    /// `mark` decides only for a cell that is ambiguous.
    pub(super) fn value(&self, mark: DecimalMark) -> Option<Number> {
        match self.only_mark().unwrap_or(mark) {
            DecimalMark::Point => self.with_point.clone(),
            DecimalMark::Comma => self.with_comma.clone(),
        }
    }
}

fn narrowed(sign: char) -> char {
    match sign {
        '！'..='～' => char::from_u32(sign as u32 - FULL_WIDTH_OFFSET).unwrap_or(sign),
        _ => sign,
    }
}

fn read(digits: &str, is_negative: bool, decimal_mark: char, group_mark: char) -> Option<Number> {
    let (digits, exponent) = digits.split_at(digits.find(['e', 'E']).unwrap_or(digits.len()));
    let (whole, fraction) = digits.split_once(decimal_mark).unwrap_or((digits, ""));
    let groups: Vec<&str> = whole
        .split(|mark| mark == group_mark || GROUP_MARKS.contains(&mark))
        .collect();
    // India groups by two above the thousands.
    let is_grouped = match groups[..] {
        [_] => true,
        [first, ref middle @ .., last] => {
            let is_by_two = group_mark == ','
                && first.len() <= 2
                && middle.iter().all(|group| group.len() == 2);
            let is_by_three = first.len() <= 3 && middle.iter().all(|group| group.len() == 3);
            !first.is_empty()
                && !first.starts_with('0')
                && last.len() == 3
                && (is_by_three || is_by_two)
        }
        [] => false,
    };
    let whole = groups.concat();
    // Zeros in front make a code, such as a postcode.
    let is_code = whole.len() > 1 && whole.starts_with('0');
    let is_digits = whole
        .bytes()
        .chain(fraction.bytes())
        .all(|byte| byte.is_ascii_digit());
    if !is_grouped || is_code || !is_digits || whole.len() + fraction.len() == 0 {
        return None;
    }
    let sign = if is_negative { "-" } else { "" };
    if exponent.is_empty() && fraction.bytes().all(|digit| digit == b'0') {
        return format!("{sign}0{whole}")
            .parse::<i64>()
            .ok()
            .map(Number::from);
    }
    number_of(
        format!("{sign}0{whole}.{fraction}0{exponent}")
            .parse()
            .ok()?,
    )
}

/// A double as a spreadsheet shows it, so that 0.1 + 0.2 is 0.3, and 2.0 is 2.
pub fn number_of(value: f64) -> Option<Number> {
    let rounded = rounded(value);
    if rounded.fract() == 0.0 && rounded.abs() < i64::MAX as f64 {
        return Some(Number::from(rounded as i64));
    }
    Number::from_f64(rounded)
}

#[test]
fn numbers_are_read_as_people_write_them() {
    let read = |cell| Some(Spelling::of(cell)?.value(DecimalMark::Point)?.to_string());
    for (cell, number) in [
        ("1,234.50", "1234.5"),
        ("1.234,50 €", "1234.5"),
        ("1 234,5", "1234.5"),
        ("1'234", "1234"),
        ("12,34,567", "1234567"),
        ("($3.00)", "-3"),
        ("−0,125", "-0.125"),
        ("5-", "-5"),
        ("１２元", "12"),
        ("1.5E+3", "1500"),
        ("9007199254740993", "9007199254740993"),
    ] {
        assert_eq!(read(cell).as_deref(), Some(number), "{cell}");
    }
    for text in [
        "007", "1.2.3", "10.0.0.1", "555 1234", "(3", "3-4", "A1", ".", "",
    ] {
        assert_eq!(read(text), None, "{text}");
    }
}
