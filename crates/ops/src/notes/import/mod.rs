//! The operation that imports other tools' notes, and our own exports.

mod adding;
mod destination;
mod undated;

use std::path::PathBuf;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use tomc_files::notes::{self, ImportedNotes};
use tomc_messages::{Message, message};
use tomc_store::Address;
use ts_rs::TS;

use crate::notes::encryption::{SetEncryption, the_key};
use crate::snapshots::bundles::ImportContext;
use crate::sources::notebooks::refresh_if_shared;
use crate::sources::vault::refuse_vault;
use crate::{App, Call, Code, Consent, Effect, Error, Operation, Reply, Result, Scope, Target};
pub use adding::ImportReport;
use adding::{MAX_SOURCE_ID, add_notes};
use destination::Origin;

/// The report lists only this many skipped notes and this many other remarks, and counts the rest.
const MAX_REMARKS: usize = 20;

/// Adds the notes of a store or an export to a notebook. Importing twice adds nothing twice.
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
            return import_bundle(app, call, self.path);
        }
        let mut found = notes::read(&self.path, self.toon_key.as_deref())
            .map_err(|error| Error::file(self.path.display(), error))?;
        skip_unsound_notes(&mut found);
        let mut report = ImportReport {
            format: found.format.to_owned(),
            ..ImportReport::default()
        };
        if found.notes.entries.is_empty() && found.skipped.is_empty() {
            let summary = message!(importing.store_is_empty, format = found.format);
            return Ok(Reply::new(summary, report));
        }

        let _import_lock = app.take_lock("import", Duration::MAX)?;
        let origin = Origin::new(app, &self.path, &found, call.folder.as_deref());
        let address = origin.destination(app, call, self.target.name.as_deref(), &found.notes)?;
        refuse_vault(app, &address, message!(importing.to_import_into))?;
        refresh_if_shared(app, &address)?;
        let notebook = app.store(|store| store.notebook(&address))?;
        undated::settle_times(app, &self.path, notebook.as_ref(), &mut found);
        let is_encrypted = notebook.is_some_and(|notebook| notebook.is_sealed());
        match self.encrypted {
            Some(true) if !is_encrypted => {
                report.recovery_key = encrypt_first(app, call, &address)?
            }
            None if found.was_encrypted && !is_encrypted => return Err(must_choose_encryption()),
            _ => {}
        }
        let mut skipped = found.skipped;
        skipped.extend(add_notes(app, call, &address, found.notes, &mut report)?);
        origin.record(app, call, &address)?;

        report.skipped = skipped.len();
        report.remarks.extend(skipped.into_iter().take(MAX_REMARKS));
        report
            .remarks
            .extend(found.remarks.into_iter().take(MAX_REMARKS));
        Ok(reply_with(report))
    }
}

impl ImportNotes {
    fn is_bundle(&self) -> bool {
        let ending = self.path.extension().unwrap_or_default();
        self.path.join("metadata.json").is_file() || ending.eq_ignore_ascii_case("zip")
    }
}

/// A bundle holds one snapshot, and no notes.
fn import_bundle(app: &App, call: &Call, path: PathBuf) -> Result<Reply<ImportReport>> {
    let reply = ImportContext { path }.run(app, call)?;
    let report = ImportReport {
        format: "bundle".to_owned(),
        added: usize::from(reply.data.imported),
        already_here: usize::from(!reply.data.imported),
        ..ImportReport::default()
    };
    Ok(Reply::new(reply.summary, report).with_body(reply.body))
}

/// Leaves only the notes that have text, and whose ids rise and are not too large.
fn skip_unsound_notes(found: &mut ImportedNotes) {
    let mut last_id = None;
    found.notes.entries.retain(|note| {
        let id = note.id;
        let is_text = !note.text.trim().is_empty() && !note.text.contains('\0');
        let is_in_order = last_id.is_none_or(|last_id| id > last_id) && id < MAX_SOURCE_ID;
        let is_sound = is_text && is_in_order;
        if is_sound {
            last_id = Some(id);
        } else {
            found.skipped.push(message!(importing.unsound_entry, id));
        }
        is_sound
    });
}

fn reply_with(report: ImportReport) -> Reply<ImportReport> {
    let summary = message!(
        importing.imported,
        entries = report.added,
        summaries = report.added_summaries,
        format = report.format,
        name = report.name.as_deref().unwrap_or_default(),
        already_here = report.already_here,
        skipped = report.skipped
    );
    let mut lines = report.remarks.clone();
    if let Some(key) = &report.recovery_key {
        lines.push(message!(importing.recovery_key, key));
    }
    Reply::new(summary, report).with_body(Message::lines(lines).to_string())
}

fn must_choose_encryption() -> Error {
    Error::new(
        Code::ConfirmationRequired,
        message!(importing.would_decrypt),
        message!(importing.fix_would_decrypt),
    )
}

/// Encrypts the notebook before anything is written to it. Gives the recovery key if that is new.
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
