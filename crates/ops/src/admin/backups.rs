//! Backing up the database, and restoring it.

use std::fs;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_messages::{Message, message};
use tomc_store::{Backups, Store, Unpacked};
use ts_rs::TS;

use crate::core::settings::Settings;
use crate::core::wording::iso;
use crate::jobs::safety_copy;
use crate::notes::encryption::seal_earlier_forms;
use crate::sources::past::listed_chats::drop_outdated_listings;
use crate::{App, Call, Code, Effect, Error, Operation, Reply, Result, Scope};

/// This many backups of each kind are kept, unless the caller says otherwise.
const DEFAULT_KEEP: usize = 10;

/// Why a backup was made. A new one only ever pushes out older ones of its own kind.
#[derive(Debug, Clone, Copy, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum BackupKind {
    Requested,
    Scheduled,
    /// It holds what a restore has replaced, and is never pushed out.
    Replaced,
    /// It is the daily safety copy, or was that of a database which has been lost.
    SafetyCopy,
}

impl BackupKind {
    fn of(path: &Path) -> Self {
        [Self::Requested, Self::Scheduled, Self::Replaced]
            .into_iter()
            .find(|kind| Backups::has_remark(path, kind.remark()))
            .unwrap_or(Self::SafetyCopy)
    }

    /// What ends the name of such a backup.
    fn remark(self) -> &'static str {
        match self {
            Self::Requested => "",
            Self::Scheduled => "-scheduled",
            Self::Replaced => Backups::REPLACED,
            Self::SafetyCopy => Backups::LOST,
        }
    }
}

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
    pub kind: BackupKind,
}

fn made_at(path: &Path) -> Timestamp {
    Backups::time_of(path).unwrap_or_default()
}

fn describe(path: &Path) -> Backup {
    Backup {
        path: path.display().to_string(),
        created: iso(made_at(path)),
        bytes: path.metadata().map_or(0, |metadata| metadata.len()),
        kind: BackupKind::of(path),
    }
}

impl Operation for BackUp {
    const NAME: &str = "back_up";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Housekeeping;
    type Output = Backup;

    fn run(self, app: &App, _: &Call) -> Result<Reply<Backup>> {
        self.make(app, BackupKind::Requested)
    }
}

impl BackUp {
    fn make(self, app: &App, kind: BackupKind) -> Result<Reply<Backup>> {
        let backups = Backups::of(app.database());
        let path = backups.path_for(app.now(), kind.remark());
        app.store_for_long(|store| backups.write(store, &path))?;
        let keep = self.keep.map_or(DEFAULT_KEEP, |keep| keep.get() as usize);
        let removed = remove_oldest(&backups, kind, &path, keep);
        let summary = if removed == 0 {
            message!(backups.made)
        } else {
            message!(backups.made_and_pruned, backups = removed)
        };
        Ok(Reply::new(summary, describe(&path)).with_body(path.display().to_string()))
    }
}

/// Deletes backups of one kind until `keep` are left, and says how many it deleted. The `newest`
/// one stays, even if a clock that was fast has dated others after it.
fn remove_oldest(backups: &Backups, kind: BackupKind, newest: &Path, keep: usize) -> usize {
    let mut others = backups.list();
    others.retain(|path| path != newest && Backups::has_remark(path, kind.remark()));
    let surplus = (others.len() + 1).saturating_sub(keep);
    let mut removed = 0;
    for path in others.iter().take(surplus) {
        if fs::remove_file(path).is_ok() {
            removed += 1;
        }
    }
    removed
}

/// Makes a backup if the setting asks for one by now. The tray app asks now and then.
#[derive(Debug)]
pub struct BackUpIfDue;

impl Operation for BackUpIfDue {
    const NAME: &str = "back_up_if_due";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Housekeeping;
    type Output = ();

    fn run(self, app: &App, call: &Call) -> Result<Reply<()>> {
        let interval = SignedDuration::from_hours(call.settings.backup_hours.into());
        let is_recent = |path: &PathBuf| app.now().duration_since(made_at(path)).abs() < interval;
        let is_due =
            !interval.is_zero() && !Backups::of(app.database()).list().iter().any(is_recent);
        if is_due && !app.store(|store| store.is_empty())? {
            BackUp::default().make(app, BackupKind::Scheduled)?;
        }
        Ok(Reply::new(Message::default(), ()))
    }
}

/// The work of the process that copies a large database in the background.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct MakeSafetyCopy {}

impl Operation for MakeSafetyCopy {
    const NAME: &str = "make_safety_copy";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Program;
    type Output = BackupList;

    fn run(self, app: &App, call: &Call) -> Result<Reply<BackupList>> {
        safety_copy::make(app)?;
        ListBackups {}.run(app, call)
    }
}

#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct ListBackups {}

#[derive(Debug, Serialize, TS)]
pub struct BackupList {
    /// Newest first.
    pub backups: Vec<Backup>,
    /// The automatic daily copy, which can be restored like a backup.
    pub safety_copy: Option<Backup>,
}

impl Operation for ListBackups {
    const NAME: &str = "list_backups";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Program;
    type Output = BackupList;

    fn run(self, app: &App, _: &Call) -> Result<Reply<BackupList>> {
        let folder = Backups::of(app.database());
        let backups: Vec<Backup> = folder
            .list()
            .iter()
            .rev()
            .map(|path| describe(path))
            .collect();
        let safety_copy = if folder.safety_copy().exists() {
            Some(describe(&folder.safety_copy()))
        } else {
            None
        };
        let paths: Vec<&str> = backups
            .iter()
            .chain(&safety_copy)
            .map(|backup| backup.path.as_str())
            .collect();
        let body = paths.join("\n");
        let summary = match &safety_copy {
            Some(copy) => message!(
                backups.listed_with_safety_copy,
                backups = backups.len(),
                created = copy.created
            ),
            None => message!(backups.listed, backups = backups.len()),
        };
        Ok(Reply::new(
            summary,
            BackupList {
                backups,
                safety_copy,
            },
        )
        .with_body(body))
    }
}

/// Counts what a backup holds. It unpacks the backup to do so, and changes nothing.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct InspectBackup {
    pub path: PathBuf,
}

#[derive(Debug, Serialize, TS)]
pub struct BackupContents {
    pub notebooks: usize,
    pub entries: usize,
    pub snapshots: usize,
}

impl Operation for InspectBackup {
    const NAME: &str = "inspect_backup";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Program;
    type Output = BackupContents;

    fn run(self, app: &App, _: &Call) -> Result<Reply<BackupContents>> {
        let unpacked = unpack(app, &self.path)?;
        let count = |backup: &Store| {
            let notebooks = backup.notebooks()?;
            Ok(BackupContents {
                notebooks: notebooks.len(),
                entries: notebooks.iter().map(|notebook| notebook.entries).sum(),
                snapshots: backup.snapshot_count(Timestamp::MIN)?,
            })
        };
        let contents = count(&unpacked.store).map_err(|error| Error::store(&self.path, &error))?;
        Ok(Reply::new(Message::default(), contents))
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
    const SCOPE: Scope = Scope::Program;
    type Output = Restored;

    fn run(self, app: &App, _: &Call) -> Result<Reply<Restored>> {
        let backups = Backups::of(app.database());
        let unpacked = unpack(app, &self.path)?;
        let replaced = backups.path_for(app.now(), BackupKind::Replaced.remark());
        let outcome = app.store(|store| {
            carry_over(app, store, &unpacked.store)?;
            store.restore(&unpacked.store, Some(&replaced))
        });
        match outcome {
            Err(error) if error.code == Code::DatabaseDamaged => {
                self.replace_damaged(app, &unpacked.store, &replaced)?;
            }
            outcome => outcome?,
        }
        let notebooks = app.store(|store| store.notebook_count())?;
        app.drop_histories();

        let replaced = replaced.display().to_string();
        let summary = message!(backups.restored, notebooks, replaced);
        Ok(Reply::new(
            summary,
            Restored {
                notebooks,
                replaced,
            },
        ))
    }
}

fn unpack(app: &App, backup: &Path) -> Result<Unpacked> {
    let path = backup.display();
    let file = fs::File::open(backup).map_err(|error| Error::file(&path, error.into()))?;
    match Backups::of(app.database()).unpack(file, app.now(), app.keychain().read) {
        Ok(unpacked) => Ok(unpacked),
        Err(tomc_store::Error::Damaged | tomc_store::Error::Foreign) => Err(Error::new(
            Code::InvalidBackup,
            message!(backups.invalid, path),
            message!(backups.fix_invalid),
        )),
        Err(error) => Err(Error::store(backup, &error)),
    }
}

impl RestoreBackup {
    /// Moves a damaged database to `replaced`, and restores the backup into a new one.
    fn replace_damaged(&self, app: &App, backup: &Store, replaced: &Path) -> Result<()> {
        let database = app.database();
        let backups = Backups::of(database);
        let failed = |error| Error::store(database, &error);
        apply_settings(app, backup).map_err(failed)?;
        app.close();
        // A safety copy that is newer than this backup has notes that nothing else has, so it
        // stays.
        if made_at(&backups.safety_copy()) <= made_at(&self.path) {
            _ = backups.remove_safety_copy();
        }
        backups.set_aside(database, replaced).map_err(failed)?;
        app.store(|store| store.restore(backup, None))
    }
}

/// A restore brings back what the user had stored. What they have since chosen to pause, encrypt, stop
/// sharing or keep unread stays so.
fn carry_over(app: &App, present: &Store, backup: &Store) -> tomc_store::Result<()> {
    // Settings that cannot be read are damage, and must not be passed on.
    Settings::load(present)?;
    present.pass_choices_to(backup)?;
    present.pass_withdrawals_to(backup)?;
    for notebook in present.notebooks()? {
        if notebook.is_sealed() {
            seal_earlier_forms(app, present, &notebook, backup)?;
        }
    }
    apply_settings(app, backup)
}

/// Drops the transcripts that the settings forbid, and keeps old snapshots from expiring at once.
fn apply_settings(app: &App, backup: &Store) -> tomc_store::Result<()> {
    let settings = Settings::load(backup)?;
    if settings.read_transcripts {
        drop_outdated_listings(app, backup)?;
    } else {
        backup.forget_transcripts()?;
    }
    backup.renew_snapshots(settings.cutoff(app.now()), app.now())
}
