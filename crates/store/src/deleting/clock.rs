//! Guards against a clock that has leapt ahead, by which everything would expire at once.

use jiff::{SignedDuration, Timestamp};

use crate::{Result, Store, time_if_any};

const DAY: SignedDuration = SignedDuration::from_hours(24);
/// A longer step of the clock may be a mistake, though it may as well be a holiday.
const LONGEST_BELIEVED_STEP: SignedDuration = SignedDuration::from_hours(48);

impl Store {
    /// The latest time that is safe to delete by. After a leap, the new time counts only once a
    /// call at least a day later has confirmed it.
    pub fn confirmed_time(&self, now: Timestamp) -> Result<Timestamp> {
        let sql = "SELECT believed_at, leapt_at FROM upkeep";
        let (believed_at, leapt_at) = self.connection.query_row(sql, [], |row| {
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
        let Some(leapt_at) = leapt_at.filter(|&leapt_at| leapt_at <= now) else {
            // This call is the first to see the leap.
            return self.record_clock(believed_at, Some(now));
        };
        if now < leapt_at + DAY {
            return Ok(believed_at);
        }
        if now <= leapt_at + LONGEST_BELIEVED_STEP {
            return self.record_clock(now, None);
        }
        // The first leap is confirmed, but the clock has leapt again since.
        self.record_clock(leapt_at, Some(now))
    }

    /// Stores what is known of the clock, which happens about daily, and returns `believed_at`.
    fn record_clock(
        &self,
        believed_at: Timestamp,
        leapt_at: Option<Timestamp>,
    ) -> Result<Timestamp> {
        self.write(|transaction| {
            transaction.execute(
                "UPDATE upkeep SET believed_at = ?, leapt_at = ?",
                (
                    believed_at.as_millisecond(),
                    leapt_at.map(Timestamp::as_millisecond),
                ),
            )?;
            // A vault changes too often to be scrubbed each time. So its old sections, and the
            // summaries that went with them, are scrubbed after this daily write.
            transaction.execute(
                "UPDATE upkeep SET purges = purges + has_stale_words, has_stale_words = 0",
                [],
            )?;
            self.request_routine_index_scrub()
        })?;
        Ok(believed_at)
    }
}
