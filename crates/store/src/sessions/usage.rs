//! The numbers that each preparation leaves behind.

use jiff::Timestamp;
use rusqlite::{OptionalExtension, Row, params};

use crate::{Result, Sighting, Snapshot, Store, sessions, time_at};

/// Every time zone's offset is a multiple of this, so such slots add up to local days.
const SLOT_MILLISECONDS: i64 = 15 * 60 * 1000;
const TOTALS: &str =
    "count(*) AS preparations, sum(input_tokens) AS input, sum(output_tokens) AS output";

/// One text that was prepared for a model: when, for whom, and how many tokens went in and out.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Preparation {
    pub at: Timestamp,
    pub client: String,
    pub session_id: Option<String>,
    pub project: Option<String>,
    pub method: String,
    pub input_tokens: usize,
    pub output_tokens: usize,
}

/// The sums over a number of preparations.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Totals {
    pub preparations: usize,
    pub input_tokens: usize,
    pub output_tokens: usize,
}

/// The totals of one client in one project, for the quarter of an hour that starts `at`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Slot {
    pub at: Timestamp,
    pub client: String,
    pub project: Option<String>,
    pub totals: Totals,
}

impl std::ops::AddAssign for Totals {
    fn add_assign(&mut self, other: Self) {
        self.preparations += other.preparations;
        self.input_tokens += other.input_tokens;
        self.output_tokens += other.output_tokens;
    }
}

impl Store {
    /// Records a preparation with its session and its snapshot. The snapshot comes with the count
    /// of purges from before its source was read: if anything has been forgotten since, it may hold
    /// that, and is dropped. Returns whether it was kept.
    pub fn record(
        &self,
        preparation: &Preparation,
        session: Option<Sighting<'_>>,
        snapshot: Option<(&Snapshot, i64)>,
    ) -> Result<bool> {
        self.write(|transaction| {
            transaction.execute(
                "INSERT INTO preparation VALUES (?, ?, ?, ?, ?, ?, ?)",
                params![
                    preparation.at.as_millisecond(),
                    preparation.client,
                    preparation.session_id,
                    preparation.method,
                    preparation.input_tokens,
                    preparation.output_tokens,
                    preparation.project,
                ],
            )?;
            if let Some(sighting) = session {
                sessions::see(transaction, sighting)?;
            }
            let Some((snapshot, purges_before)) = snapshot else {
                return Ok(false);
            };
            if purges_before != self.purges()? {
                return Ok(false);
            }
            self.insert_snapshot(snapshot)?;
            Ok(true)
        })
    }

    /// The preparation that was recorded last.
    pub fn last_preparation(&self) -> Result<Option<Preparation>> {
        let read = |row: &Row<'_>| {
            Ok(Preparation {
                at: time_at(row, "at")?,
                client: row.get("client")?,
                session_id: row.get("session_id")?,
                project: row.get("project")?,
                method: row.get("method")?,
                input_tokens: row.get("input_tokens")?,
                output_tokens: row.get("output_tokens")?,
            })
        };
        let sql = "SELECT * FROM preparation ORDER BY rowid DESC LIMIT 1";
        Ok(self.connection.query_row(sql, [], read).optional()?)
    }

    /// Totals for each quarter of an hour, client and project, oldest first.
    pub fn usage(&self) -> Result<Vec<Slot>> {
        let mut query = self.connection.prepare_cached(&format!(
            "SELECT at - at % ? AS slot, client, project, {TOTALS}
             FROM preparation GROUP BY slot, client, project ORDER BY slot"
        ))?;
        let rows = query.query_map([SLOT_MILLISECONDS], |row| {
            Ok(Slot {
                at: time_at(row, "slot")?,
                client: row.get("client")?,
                project: row.get("project")?,
                totals: totals(row)?,
            })
        })?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    /// The totals of one session's preparations.
    pub fn usage_of_session(&self, client: &str, id: &str) -> Result<Totals> {
        let mut query = self.connection.prepare_cached(&format!(
            "SELECT {TOTALS} FROM preparation WHERE session_id = ? AND client = ?"
        ))?;
        Ok(query.query_row([id, client], totals)?)
    }
}

fn totals(row: &Row<'_>) -> rusqlite::Result<Totals> {
    let sum = |column| {
        row.get::<_, Option<usize>>(column)
            .map(Option::unwrap_or_default)
    };
    Ok(Totals {
        preparations: row.get("preparations")?,
        input_tokens: sum("input")?,
        output_tokens: sum("output")?,
    })
}
