//! Tells a clock that has leapt ahead, by which everything would expire at once.

use jiff::{SignedDuration, Timestamp};

use crate::{Result, Store, time_if_any};

const DAY: SignedDuration = SignedDuration::from_hours(24);
const LEAP: SignedDuration = SignedDuration::from_hours(24 * 180);

impl Store {
    /// After a leap, which may also be a long absence, it is believed again once it has held for a day.
    pub fn believes(&self, now: Timestamp) -> Result<bool> {
        let last =
            self.connection.query_row("SELECT believed_at FROM upkeep", [], |row| time_if_any(row, "believed_at"))?;
        let from = match last.map(|last| now.duration_since(last)) {
            Some(gap) if gap.abs() <= DAY => return Ok(!gap.is_negative()),
            Some(gap) if gap > LEAP => now + DAY,
            _ => now,
        };
        // A vault changes too often to be scrubbed each time, so that comes with this daily write.
        let sql = "UPDATE upkeep SET believed_at = ?, purges = purges + has_stale_words, has_stale_words = 0";
        self.connection.execute(sql, [from.as_millisecond()])?;
        Ok(from == now)
    }
}
