//! The grammar of a time of day.

use super::scanner::{Number, Scanner, is_digit};
use super::words::{AFTER_A_TIME, PARTS_OF_THE_DAY, UNIVERSAL_TIME};

/// How a time of day is written. The time itself is of no use to us.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Clock {
    has_seconds: bool,
    /// A Chinese, Japanese or Korean word such as 下午 stands before it.
    pub(super) is_east_asian: bool,
}

impl Clock {
    pub(crate) fn has_seconds(self) -> bool {
        self.has_seconds
    }
}

/// Reads a time of day whose hours and minutes are joined by one of `separators`, with its zone.
pub(super) fn clock(scanner: &mut Scanner<'_>, separators: &str) -> Option<Clock> {
    let is_east_asian = scanner.phrase(PARTS_OF_THE_DAY).is_some();
    if is_east_asian {
        scanner.skip("");
    }
    scanner.number(1..=2).filter(|hours| hours.value <= 24)?;
    let separator = scanner.mark(separators)?;
    scanner.number(2..=2).filter(|minutes| minutes.value < 60)?;
    let seconds = scanner.attempt(|scanner| {
        if scanner.mark(separators)? != separator {
            return None;
        }
        scanner.number(2..=2)
    });
    if seconds.is_some() && scanner.continues_with(".,") {
        scanner.mark(".,");
        scanner.run(is_digit);
    }
    for suffixes in [AFTER_A_TIME, PARTS_OF_THE_DAY, UNIVERSAL_TIME] {
        scanner.attempt(|scanner| {
            scanner.run(|c| matches!(c, ' ' | '\u{a0}' | '\u{202f}'));
            scanner.phrase(suffixes)
        });
    }
    scanner.attempt(zone_offset);
    Some(Clock {
        has_seconds: seconds.is_some(),
        is_east_asian,
    })
}

fn zone_offset(scanner: &mut Scanner<'_>) -> Option<Number> {
    scanner.mark(" ");
    scanner.mark("+-")?;
    scanner.number(4..=4).or_else(|| {
        scanner.number(2..=2)?;
        scanner.mark(":")?;
        scanner.number(2..=2)
    })
}
