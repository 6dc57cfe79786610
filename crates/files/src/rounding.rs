//! Rounds a number as a spreadsheet shows it.

/// A double holds this many digits exactly.
const EXACT_DIGITS: usize = 15;

/// The number without the digits that a double gets wrong, so that 0.1 + 0.2 is 0.3.
pub(crate) fn rounded(number: f64) -> f64 {
    let digits = format!("{number:.*e}", EXACT_DIGITS - 1);
    digits.parse().unwrap_or(number)
}
