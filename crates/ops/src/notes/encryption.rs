//! Encrypting a notebook, and undoing that. These are never tools, so no model sees a key.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_store::{Address, Backups, Key, Notebook, Store};
use ts_rs::TS;

use crate::core::notebooks::address_of;
use crate::core::wording::counted;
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
        let address = address_of(app, self.target.name.as_deref(), call.folder.as_deref())?;
        let notebook = app.notebook(&address)?;
        let name = notebook.name.clone();
        crate::sources::vault::refuse_vault(app, &address, "encrypted")?;
        let (key, is_new) = if self.encrypted {
            the_key(app).map(|(key, is_new)| (Some(key), is_new))?
        } else {
            (None, false)
        };
        let recovery_key = key
            .filter(|_| is_new || self.show_key == Some(true))
            .map(hex::encode);
        let purged = app.store(|store| store.set_seal(&address, key, app.now()))?;
        app.drop_histories();
        let plain_backups = if self.encrypted {
            seal_in_backups(app, &notebook)
        } else {
            Vec::new()
        };

        let state = if self.encrypted {
            "encrypted"
        } else {
            "plain text"
        };
        let mut summary = match purged.notebooks {
            0 => format!("\"{name}\" is already {state}."),
            _ => format!(
                "\"{name}\" is now {state}: {}, {} and {}.",
                counted(purged.entries, "entry"),
                counted(purged.summaries, "summary"),
                counted(purged.snapshots, "snapshot")
            ),
        };
        summary.extend(purged.bytes_remain.then_some(
            " The database is in use, so its old bytes are scrubbed the next time TOMC starts.",
        ));
        summary.extend(
            plain_backups.iter().map(|path| {
                format!(" {path} could not be rewritten, and may hold it as plain text.")
            }),
        );
        summary
            .extend(is_new.then_some(
                " The key is in the keychain. Keep this recovery key somewhere safe: it works as TOMC_KEY.",
            ));
        let body = recovery_key.clone().unwrap_or_default();
        Ok(Reply::new(
            summary,
            Encryption {
                name,
                encrypted: self.encrypted,
                recovery_key,
                plain_backups,
                bytes_remain: purged.bytes_remain,
            },
        )
        .with_body(body))
    }
}

/// The one key of all this user's notebooks, and whether it has just been made.
pub(crate) fn the_key(app: &App) -> Result<(Key, bool)> {
    if let Some(sealed) = app
        .store(|store| store.notebooks())?
        .into_iter()
        .find(|notebook| notebook.is_sealed())
    {
        app.read_book(&Address::Name(sealed.name), |_| Ok(()))?;
    }
    let unavailable = |why: String| {
        let fix = "Unlock the keychain, or set TOMC_KEY to 64 hex digits that you keep, such as `openssl rand -hex 32` prints.";
        Error::new(
            Code::KeyUnavailable,
            format!("Nothing was encrypted, since no key can be kept: {why}."),
            fix,
        )
    };
    let keychain = app.keychain();
    if let Some(key) = (keychain.read)().map_err(unavailable)? {
        return Ok((key, false));
    }
    (keychain.write)(tomc_store::new_key()).map_err(unavailable)?;
    // What seals the notes must be what the keychain gives back.
    Ok((
        (keychain.read)()
            .map_err(unavailable)?
            .ok_or_else(|| unavailable("the keychain lost it".to_owned()))?,
        true,
    ))
}

/// Seals the notebook within each backup too, and returns those in which it could not.
pub(crate) fn seal_in_backups(app: &App, notebook: &Notebook) -> Vec<String> {
    let backups = Backups::of(app.database());
    _ = backups.sweep(true);
    crate::core::handoff_files::empty(app);
    let seal = |path: &std::path::Path| {
        app.store(|present| {
            let unpacked =
                backups.unpack(std::fs::File::open(path)?, app.now(), app.keychain().read)?;
            if seal_earlier_forms(app, present, notebook, &unpacked.store)? > 0 {
                backups.write(&unpacked.store, path)?;
            }
            Ok(())
        })
    };
    backups
        .list()
        .iter()
        .filter(|path| seal(path).is_err())
        .map(|path| path.display().to_string())
        .collect()
}

/// Seals what a backup holds of a notebook as plain text, and says how many of its notebooks that was.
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
