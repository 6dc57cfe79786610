//! Backing up the database, and restoring it.

use std::fs;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_store::Backups;
use ts_rs::TS;

use super::settings::Settings;
use crate::wording::{counted, iso};
use crate::{App, Caller, Code, Effect, Error, Operation, Reply, Result};

const DEFAULT_KEEP: usize = 10;
/// It ends the name of what a restore has replaced, which `keep` never deletes.
const REPLACED: &str = "-replaced";
const SCHEDULED: &str = "-scheduled";

#[derive(Debug, Default, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct BackUp {
    /// How many of the newest to keep.
    pub keep: Option<NonZeroU32>,
}

#[derive(Debug, Serialize, TS)]
pub struct Backup {
    pub path: String,
    pub created: String,
    pub bytes: u64,
}

fn made_at(path: &Path) -> Timestamp {
    Backups::time_of(path).unwrap_or_default()
}

fn describe(path: &Path) -> Backup {
    Backup {
        path: path.display().to_string(),
        created: iso(made_at(path)),
        bytes: path.metadata().map_or(0, |metadata| metadata.len()),
    }
}

impl Operation for BackUp {
    const NAME: &str = "back_up";
    const EFFECT: Effect = Effect::Write;
    type Output = Backup;

    fn run(self, app: &App, _: &Caller) -> Result<Reply<Backup>> {
        self.make(app, "")
    }
}

impl BackUp {
    /// Only older backups with the same `remark` make room for it.
    fn make(self, app: &App, remark: &str) -> Result<Reply<Backup>> {
        let backups = Backups::of(app.database());
        let path = backups.path_for(app.now(), remark);
        app.store(|store| backups.write(store, &path))?;
        // The new one stays, even if a clock that was fast has dated others after it.
        let mut older = backups.list();
        older.retain(|other| {
            *other != path
                && other.file_name().is_some_and(|name| name.to_string_lossy().contains(&format!("Z{remark}.")))
        });
        older.truncate((older.len() + 1).saturating_sub(self.keep.map_or(DEFAULT_KEEP, |keep| keep.get() as usize)));
        let removed = older.iter().filter(|old| fs::remove_file(old).is_ok()).count();
        let summary = if removed == 0 {
            "Backed up.".to_owned()
        } else {
            format!("Backed up, and deleted {}.", counted(removed, "older backup"))
        };
        Ok(Reply::new(summary, describe(&path)).with_body(path.display().to_string()))
    }
}

impl App {
    /// Makes a backup if the setting asks for one by now.
    pub fn back_up_if_due(&self) -> Result<()> {
        let hours = self.store(|store| Settings::load(store))?.backup_hours;
        let is_recent =
            |path: &PathBuf| self.now().duration_since(made_at(path)).abs() < SignedDuration::from_hours(hours.into());
        if hours > 0
            && !Backups::of(self.database()).list().iter().any(is_recent)
            && !self.store(|store| store.notebooks())?.is_empty()
        {
            BackUp::default().make(self, SCHEDULED)?;
        }
        Ok(())
    }
}

#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct ListBackups {}

#[derive(Debug, Serialize, TS)]
pub struct BackupList {
    /// Newest first.
    pub backups: Vec<Backup>,
}

impl Operation for ListBackups {
    const NAME: &str = "list_backups";
    const EFFECT: Effect = Effect::Read;
    type Output = BackupList;

    fn run(self, app: &App, _: &Caller) -> Result<Reply<BackupList>> {
        let backups: Vec<Backup> = Backups::of(app.database()).list().iter().rev().map(|path| describe(path)).collect();
        let body = backups.iter().map(|backup| backup.path.as_str()).collect::<Vec<_>>().join("\n");
        Ok(Reply::new(format!("{}.", counted(backups.len(), "backup")), BackupList { backups }).with_body(body))
    }
}

#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct RestoreBackup {
    pub path: PathBuf,
}

#[derive(Debug, Serialize, TS)]
pub struct Restored {
    pub notebooks: usize,
    /// A backup of what was there before.
    pub replaced: String,
}

impl Operation for RestoreBackup {
    const NAME: &str = "restore_backup";
    const EFFECT: Effect = Effect::Destroy;
    type Output = Restored;

    fn run(self, app: &App, _: &Caller) -> Result<Reply<Restored>> {
        let (database, backups) = (app.database(), Backups::of(app.database()));
        let file = fs::File::open(&self.path).map_err(|error| Error::file(self.path.display(), error.into()))?;
        let unpacked = backups.unpack(file, app.now(), app.keychain().read).map_err(|error| match error {
            tomc_store::Error::Damaged | tomc_store::Error::Foreign => Error::new(
                Code::InvalidBackup,
                format!("{} is damaged, or is not a TOMC backup. Nothing was changed.", self.path.display()),
                "Choose another backup.",
            ),
            error => Error::store(&self.path, &error),
        })?;
        let replaced = backups.path_for(app.now(), REPLACED);
        match app.store_at_once(|store| store.restore(&unpacked, Some(&replaced))) {
            Err(error) if error.code == Code::DatabaseDamaged => {
                app.close();
                backups.set_aside(database, &replaced).map_err(|error| Error::store(database, &error))?;
                app.store_at_once(|store| store.restore(&unpacked, None))?;
            }
            restored => restored?,
        }
        let notebooks = app.store_at_once(|store| store.notebooks())?.len();
        app.drop_histories();
        let replaced = replaced.display().to_string();
        Ok(Reply::new(
            format!("Restored {}. What it replaced is in {replaced}.", counted(notebooks, "notebook")),
            Restored { notebooks, replaced },
        ))
    }
}
