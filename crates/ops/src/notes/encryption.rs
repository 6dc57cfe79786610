//! Encrypting a notebook, and undoing that. These are never tools, so no model sees a key.

use std::fs::File;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_messages::{Message, message};
use tomc_store::{Address, Backups, Key, Notebook, Purged, Store};
use ts_rs::TS;

use crate::core::notebooks::address_of;
use crate::{App, Call, Code, Effect, Error, Operation, Reply, Result, Scope, Target};

#[derive(Debug, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct SetEncryption {
    pub encrypted: bool,
    /// Gives the recovery key again.
    pub show_key: Option<bool>,
    #[serde(flatten)]
    pub target: Target,
}

#[derive(Debug, Serialize, TS)]
pub struct Encryption {
    pub name: String,
    pub encrypted: bool,
    /// Given when the key is made, or asked for.
    pub recovery_key: Option<String>,
    /// Backups that could not be rewritten, and may hold the notebook as plain text.
    pub plain_backups: Vec<String>,
    pub bytes_remain: bool,
}

impl Operation for SetEncryption {
    const NAME: &str = "set_encryption";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Housekeeping;
    type Output = Encryption;

    fn run(self, app: &App, call: &Call) -> Result<Reply<Encryption>> {
        let address = address_of(app, call, self.target.name.as_deref())?;
        let notebook = app.notebook(&address)?;
        crate::sources::vault::refuse_vault(app, &address, message!(notebooks.to_encrypt))?;
        let mut key = None;
        let mut is_key_new = false;
        if self.encrypted {
            refuse_to_encrypt_shared(&notebook)?;
            let (users_key, is_new) = the_key(app)?;
            key = Some(users_key);
            is_key_new = is_new;
        }
        let dismissed = app.read_book(&address, |book| Ok(book.dismissed(app.now())?))?;
        let purged = app.purge(|store| store.set_seal(&address, key, app.now()))?;
        app.drop_histories();

        let mut encryption = Encryption {
            name: notebook.name.clone(),
            encrypted: self.encrypted,
            recovery_key: None,
            plain_backups: Vec::new(),
            bytes_remain: purged.bytes_remain,
        };
        if self.encrypted {
            encryption.plain_backups = seal_in_backups(app, &notebook);
        }
        if is_key_new || self.show_key == Some(true) {
            encryption.recovery_key = key.map(hex::encode);
        }
        let mut summary = summarise(&encryption, purged);
        if purged.notebooks > 0 && !dismissed.is_empty() {
            summary += message!(notebooks.dismissals_ended);
        }
        if is_key_new {
            summary += message!(notebooks.key_is_new);
        }
        let body = encryption.recovery_key.clone().unwrap_or_default();
        Ok(Reply::new(summary, encryption).with_body(body))
    }
}

/// Says what was rewritten, and where plain text may remain.
fn summarise(encryption: &Encryption, rewritten: Purged) -> Message {
    let name = &encryption.name;
    let state = if encryption.encrypted {
        message!(notebooks.state_encrypted)
    } else {
        message!(notebooks.state_plain)
    };
    let mut summary = match rewritten.notebooks {
        0 => message!(notebooks.state_unchanged, name, state),
        _ => message!(
            notebooks.state_changed,
            name,
            state,
            entries = rewritten.entries,
            summaries = rewritten.summaries,
            snapshots = rewritten.snapshots
        ),
    };
    if encryption.bytes_remain {
        summary += message!(notebooks.old_bytes_remain);
    }
    for path in &encryption.plain_backups {
        summary += message!(notebooks.backup_is_plain, path);
    }
    summary
}

/// The one key of all this user's notebooks, and whether it has just been made.
pub(crate) fn the_key(app: &App) -> Result<(Key, bool)> {
    // Opening an encrypted notebook fails if its key is missing or wrong, so no second key is made.
    let notebooks = app.store(|store| store.notebooks())?;
    if let Some(sealed) = notebooks.into_iter().find(Notebook::is_sealed) {
        app.read_book(&Address::Name(sealed.name), |_| Ok(()))?;
    }
    let keychain = app.keychain();
    if let Some(key) = (keychain.read)().map_err(no_key_can_be_kept)? {
        return Ok((key, false));
    }
    (keychain.write)(tomc_store::new_key()).map_err(no_key_can_be_kept)?;
    // The notes must be sealed with what the keychain gives back, so the key is read again.
    match (keychain.read)().map_err(no_key_can_be_kept)? {
        Some(key) => Ok((key, true)),
        None => Err(no_key_can_be_kept(message!(notebooks.keychain_lost_key))),
    }
}

fn no_key_can_be_kept(cause: Message) -> Error {
    Error::new(
        Code::KeyUnavailable,
        message!(notebooks.no_key_can_be_kept, cause),
        message!(notebooks.fix_no_key_can_be_kept),
    )
}

/// Seals the notebook within each backup too, and returns those in which it could not.
pub(crate) fn seal_in_backups(app: &App, notebook: &Notebook) -> Vec<String> {
    let backups = Backups::of(app.database());
    crate::core::handoff_files::empty(app);
    let mut failed = Vec::new();
    for path in backups.list() {
        if seal_in_backup(app, notebook, &backups, &path).is_err() {
            failed.push(path.display().to_string());
        }
    }
    failed
}

fn seal_in_backup(app: &App, notebook: &Notebook, backups: &Backups, path: &Path) -> Result<()> {
    app.store_for_long(|present| {
        let unpacked = backups.unpack(File::open(path)?, app.now(), app.keychain().read)?;
        if seal_earlier_forms(app, present, notebook, &unpacked.store)? > 0 {
            backups.write(&unpacked.store, path)?;
        }
        Ok(())
    })
}

/// Seals what a backup holds of a notebook as plain text, and says how many of its notebooks that
/// was.
pub(crate) fn seal_earlier_forms(
    app: &App,
    present: &Store,
    notebook: &Notebook,
    backup: &Store,
) -> tomc_store::Result<usize> {
    let mut plain = present.earlier_forms(notebook, backup)?;
    plain.retain(|earlier| !earlier.is_sealed());
    for earlier in &plain {
        backup.set_seal(
            &Address::Name(earlier.name.clone()),
            Some(present.key_of(notebook.id)?),
            app.now(),
        )?;
    }
    Ok(plain.len())
}

/// Fails if the notebook is shared, since its folder would keep the plain text.
fn refuse_to_encrypt_shared(notebook: &Notebook) -> Result<()> {
    if notebook.shared_folder.is_none() {
        return Ok(());
    }
    let message = message!(sharing.is_shared, name = notebook.name);
    let fix = message!(sharing.fix_is_shared);
    Err(Error::new(Code::Forbidden, message, fix))
}
