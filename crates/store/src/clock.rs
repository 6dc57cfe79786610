//! Guards against a clock that has leapt ahead, by which everything would expire at once.

use jiff::{SignedDuration, Timestamp};

use crate::{Result, Store, time_if_any};

const DAY: SignedDuration = SignedDuration::from_hours(24);
/// A longer step of the clock may be a mistake, though it may as well be a holiday.
const LONGEST_BELIEVED_STEP: SignedDuration = SignedDuration::from_hours(48);

impl Store {
    /// The latest time that is safe to delete by. After a leap, the new time counts only once a call at least a day
    /// later has confirmed it.
    pub fn confirmed_time(&self, now: Timestamp) -> Result<Timestamp> {
        let (believed_at, leapt_at) =
            self.connection
                .query_row("SELECT believed_at, leapt_at FROM upkeep", [], |row| {
                    Ok((
                        time_if_any(row, "believed_at")?,
                        time_if_any(row, "leapt_at")?,
                    ))
                })?;
        let Some(believed_at) = believed_at else {
            return self.record_clock(now, None);
        };
        let step = now.duration_since(believed_at);
        if step.abs() <= DAY && leapt_at.is_none() {
            return Ok(now);
        }
        if step <= LONGEST_BELIEVED_STEP {
            return self.record_clock(now, None);
        }
        match leapt_at.filter(|&leapt_at| leapt_at <= now) {
            None => self.record_clock(believed_at, Some(now)),
            Some(leapt_at) if now < leapt_at + DAY => Ok(believed_at),
            Some(leapt_at) if now <= leapt_at + LONGEST_BELIEVED_STEP => {
                self.record_clock(now, None)
            }
            Some(leapt_at) => self.record_clock(leapt_at, Some(now)),
        }
    }

    /// Returns the time that is now believed.
    fn record_clock(
        &self,
        believed_at: Timestamp,
        leapt_at: Option<Timestamp>,
    ) -> Result<Timestamp> {
        // A vault changes too often to be scrubbed each time, so that comes with this daily write.
        let sql = "UPDATE upkeep SET believed_at = ?, leapt_at = ?, purges = purges + has_stale_words, has_stale_words = 0";
        self.connection.execute(
            sql,
            (
                believed_at.as_millisecond(),
                leapt_at.map(Timestamp::as_millisecond),
            ),
        )?;
        Ok(believed_at)
    }
}
