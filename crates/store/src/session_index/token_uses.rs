//! Keeps the tokens that the replies of past sessions took.

use jiff::Timestamp;
use rusqlite::{OptionalExtension, params};
use tomc_engine::past::SessionNumber;
use tomc_engine::{TokenCounts, TokenUse};

use crate::{IndexWriter, Result, SessionIndex, time_at};

/// The tokens of one reply, as one session has recorded them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct StoredTokenUse {
    pub session: SessionNumber,
    /// Another session's copy of the reply has the same fingerprint.
    pub fingerprint: i64,
    pub at: Timestamp,
    /// It is empty if the transcript does not name it.
    pub model: String,
    pub counts: TokenCounts,
}

impl SessionIndex {
    /// Every session's replies, copies included.
    pub fn token_uses(&self) -> Result<Vec<StoredTokenUse>> {
        let mut query = self.connection.prepare("SELECT * FROM token_use")?;
        let rows = query.query_map([], |row| {
            Ok(StoredTokenUse {
                session: SessionNumber(row.get(0)?),
                fingerprint: row.get(1)?,
                at: time_at(row, 2)?,
                model: row.get(3)?,
                counts: TokenCounts {
                    input: row.get(4)?,
                    cached: row.get(5)?,
                    output: row.get(6)?,
                },
            })
        })?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }
}

impl IndexWriter<'_> {
    /// Adds replies to a session. One that it has already keeps its time and its model, and takes
    /// any count that has risen. A reply with no time gets `default_time`, and one with no model
    /// gets that of the session's latest reply.
    pub fn put_token_uses(
        &self,
        session: SessionNumber,
        uses: &[TokenUse],
        default_time: Timestamp,
    ) -> Result<()> {
        let sql = "INSERT INTO token_use VALUES (?, ?, ?, ?, ?, ?, ?)
            ON CONFLICT DO UPDATE SET input = max(input, excluded.input),
                cached = max(cached, excluded.cached), output = max(output, excluded.output)";
        for run in uses.chunk_by(|first, second| first.model == second.model) {
            let model = match &run[0].model {
                Some(model) => model.clone(),
                None => self.latest_model(session)?,
            };
            for reply in run {
                let values = params![
                    session.0,
                    reply.fingerprint.cast_signed(),
                    reply.at.unwrap_or(default_time).as_millisecond(),
                    model,
                    reply.counts.input,
                    reply.counts.cached,
                    reply.counts.output,
                ];
                self.execute(sql, values)?;
            }
        }
        Ok(())
    }

    fn latest_model(&self, session: SessionNumber) -> Result<String> {
        let sql = "SELECT model FROM token_use WHERE session = ? ORDER BY at DESC LIMIT 1";
        let mut query = self.transaction.prepare_cached(sql)?;
        let model = query.query_row([session.0], |row| row.get(0));
        Ok(model.optional()?.unwrap_or_default())
    }
}
