//! Importing other tools' notes and our own.

mod destination;
mod taking;

use std::path::PathBuf;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_files::notes;
use tomc_store::{Address, MAX_POSITION};
use ts_rs::TS;

use crate::core::wording::{counted, figure};
use crate::notes::encryption::{SetEncryption, the_key};
use crate::snapshots::bundles::ImportContext;
use crate::sources::vault::refuse_vault;
use crate::{App, Call, Code, Consent, Effect, Error, Operation, Reply, Result, Scope, Target};
use destination::Origin;
use taking::take;

const MAX_REMARKS: usize = 20;

#[derive(Debug, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct ImportNotes {
    pub path: PathBuf,
    /// Opens an encrypted toon-memory store.
    pub toon_key: Option<String>,
    /// Whether to encrypt the notebook. An encrypted store needs an answer, unless the notebook is encrypted already.
    pub encrypted: Option<bool>,
    /// By default: the project that the store lies in, the name that it gives itself, this project, or the file's name.
    #[serde(flatten)]
    pub target: Target,
}

#[derive(Debug, Default, Serialize, TS)]
pub struct ImportReport {
    pub format: String,
    /// Nothing for a bundle, which is a snapshot.
    pub name: Option<String>,
    pub added: usize,
    pub added_summaries: usize,
    pub already_here: usize,
    pub skipped: usize,
    /// What was skipped and why, and what is uncertain.
    pub remarks: Vec<String>,
    /// Given if the import encrypted its notebook with a key that has just been made.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub recovery_key: Option<String>,
}

impl Operation for ImportNotes {
    const NAME: &str = "import_notes";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Memory;
    type Output = ImportReport;

    fn consent(&self) -> Option<Consent> {
        self.is_bundle().then_some(Consent::SaveSnapshots)
    }

    fn run(self, app: &App, call: &Call) -> Result<Reply<ImportReport>> {
        if self.is_bundle() {
            let Reply {
                summary,
                data,
                body,
            } = ImportContext { path: self.path }.run(app, call)?;
            let (added, already_here) = (usize::from(data.imported), usize::from(!data.imported));
            return Ok(Reply {
                summary,
                body,
                data: ImportReport {
                    format: "bundle".to_owned(),
                    added,
                    already_here,
                    ..ImportReport::default()
                },
            });
        }
        let mut found = notes::read(&self.path, self.toon_key.as_deref())
            .map_err(|error| Error::file(self.path.display(), error))?;
        let mut last_id = None;
        found.notes.entries.retain(|note| {
            let is_sound = !note.text.trim().is_empty()
                && !note.text.contains('\0')
                && Some(note.id) > last_id
                && note.id < MAX_POSITION / 4;
            if is_sound {
                last_id = Some(note.id)
            } else {
                found.skipped.push(format!(
                    "Entry {} is empty, binary or out of order.",
                    note.id
                ))
            }
            is_sound
        });
        let mut report = ImportReport {
            format: found.format.to_owned(),
            ..ImportReport::default()
        };
        if found.notes.entries.is_empty() && found.skipped.is_empty() {
            return Ok(Reply::new(
                format!("That {} store is empty.", found.format),
                report,
            ));
        }

        let _turn = app.take_turn("import", Duration::MAX)?;
        let origin = Origin::new(app, &self.path, &found, call.folder.as_deref());
        let address = origin.destination(app, self.target.name.as_deref(), &found.notes)?;
        refuse_vault(app, &address, "imported into")?;
        let is_sealed = app
            .store(|store| store.notebook(&address))?
            .is_some_and(|notebook| notebook.is_sealed());
        match self.encrypted {
            Some(true) if !is_sealed => report.recovery_key = encrypt_first(app, call, &address)?,
            None if found.was_encrypted && !is_sealed => return Err(must_choose_encryption()),
            _ => {}
        }
        take(
            app,
            call,
            &address,
            found.notes,
            &mut report,
            &mut found.skipped,
        )?;
        origin.record(app, &address)?;
        report.skipped = found.skipped.len();
        report.remarks = found
            .skipped
            .into_iter()
            .take(MAX_REMARKS)
            .chain(found.remarks.into_iter().take(MAX_REMARKS))
            .collect();
        let summary = format!(
            "Imported {} and {} from {} into \"{}\"; {} already there, {} skipped.",
            counted(report.added, "entry"),
            counted(report.added_summaries, "summary"),
            report.format,
            report.name.as_deref().unwrap_or_default(),
            figure(report.already_here),
            figure(report.skipped)
        );
        let key_notice = report
            .recovery_key
            .iter()
            .map(|key| format!("Keep this recovery key somewhere safe: {key}"));
        let body = report
            .remarks
            .iter()
            .cloned()
            .chain(key_notice)
            .collect::<Vec<_>>()
            .join("\n");
        Ok(Reply::new(summary, report).with_body(body))
    }
}

impl ImportNotes {
    fn is_bundle(&self) -> bool {
        self.path.join("metadata.json").is_file()
            || self
                .path
                .extension()
                .is_some_and(|ending| ending.eq_ignore_ascii_case("zip"))
    }
}

fn must_choose_encryption() -> Error {
    Error::new(
        Code::ConfirmationRequired,
        "The store is encrypted, and nothing was imported, since its notes would have become plain text.",
        "Run it again with --encrypt to keep them encrypted, or with --plain.",
    )
}

/// Encrypts the notebook before anything is written to it, and gives the recovery key if that is new.
fn encrypt_first(app: &App, call: &Call, address: &Address) -> Result<Option<String>> {
    // The key comes first, so that no empty notebook is left behind if there can be none.
    let (_, is_new_key) = the_key(app)?;
    let name = app.change_book(address, true, |book| Ok(book.notebook.name.clone()))?;
    let encryption = SetEncryption {
        encrypted: true,
        show_key: Some(is_new_key),
        target: Some(name).into(),
    };
    Ok(encryption.run(app, call)?.data.recovery_key)
}
