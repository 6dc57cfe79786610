//! Goes over the snapshots that release 0.1.0 saved, whose redaction found fewer secrets.

use std::collections::HashMap;

use tomc_engine::{Redactor, count_tokens};

use crate::deleting::scrub;
use crate::encryption::seal::Seal;
use crate::snapshots::read_snapshot;
use crate::{Address, Entry, Result, Snapshot, Store};

impl Store {
    /// Rewrites every plain snapshot that holds a secret, within the caller's transaction. A sealed
    /// one needs its key, so it is redacted whenever it is read.
    pub(crate) fn redact_stored_snapshots(&self) -> Result<()> {
        let snapshots: Vec<Snapshot> = self
            .connection
            .prepare("SELECT * FROM snapshot WHERE NOT is_sealed")?
            .query([])?
            .and_then(|row| read_snapshot(row, &Seal::default()))
            .collect::<Result<_>>()?;
        let mut secrets_by_notebook = HashMap::new();
        for stored in snapshots {
            let notebook_name = &stored.header.notebook_name;
            if !secrets_by_notebook.contains_key(notebook_name) {
                let secrets = self.filed_secrets_behind(&stored)?;
                secrets_by_notebook.insert(notebook_name.clone(), secrets);
            }
            let snapshot = redacted(stored.clone(), &secrets_by_notebook[notebook_name]);
            if snapshot == stored {
                continue;
            }
            let Snapshot { header, text, .. } = snapshot;
            self.connection.execute(
                "UPDATE snapshot SET title = ?, task = ?, text = ?, output_tokens = ? WHERE id = ?",
                (
                    header.title,
                    header.task,
                    text,
                    header.output_tokens,
                    header.id,
                ),
            )?;
            scrub::count_purge(&self.connection)?;
        }
        Ok(())
    }

    /// The secrets that only the keys, categories and tags of the snapshot's notebook give away.
    pub(super) fn filed_secrets_behind(&self, snapshot: &Snapshot) -> Result<Vec<String>> {
        let Some(name) = snapshot.header.notebook_name.clone() else {
            return Ok(Vec::new());
        };
        let notebook = crate::notebooks::find(&self.connection, &Address::Name(name))?;
        let Some(notebook) = notebook.filter(|notebook| !notebook.is_vault()) else {
            return Ok(Vec::new());
        };
        let entries = self.book(notebook)?.entries()?;
        Ok(entries.iter().flat_map(Entry::filed_secrets).collect())
    }
}

/// The snapshot without the `known` secrets, and without any other that its words give away.
pub(super) fn redacted(mut snapshot: Snapshot, known: &[String]) -> Snapshot {
    let header = &mut snapshot.header;
    let all_text = [&*header.title, &header.task, &snapshot.text].join("\n\n");
    let redactor = Redactor::studying_with_known(&all_text, known);
    header.title = redactor.redact(&header.title);
    header.task = redactor.redact(&header.task);
    let text = redactor.redact(&snapshot.text);
    if text != snapshot.text {
        header.output_tokens = count_tokens(&text);
        snapshot.text = text;
    }
    snapshot
}
