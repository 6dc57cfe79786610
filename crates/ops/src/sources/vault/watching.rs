//! Watches the vaults' folders for the tray, which indexes edits and spares a search the walk.
//!
//! Another process asks the tray whether a vault is unchanged by making a file, a "question", whose
//! name holds the vault's id and the stamp of its index. That file's event queues behind those of
//! every earlier edit, so if the tray deletes the file, nothing has changed. Only Linux promises
//! that order, and only on a local disk.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::mpsc::SyncSender;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use serde::Serialize;
use tomc_messages::Message;
use tomc_store::Presence;

use crate::core::app::lock;
use crate::sources::vault::Vault;
use crate::sources::vault::syncing::{Freshness, Synced};
use crate::{App, Call, Caller, Effect, Error, Operation, Reply, Result, Scope};

/// The name under which the watcher tells other processes that it is there to be asked.
const PRESENCE_ID: &str = "vault-watcher";
/// The tray answers only with yes, so a process that has waited this long walks the folder itself.
const ANSWER_TIMEOUT: Duration = Duration::from_millis(25);
const ANSWER_POLL_INTERVAL: Duration = Duration::from_micros(200);

impl Vault {
    /// Whether the tray vouches that the folder still matches the index.
    pub(super) fn is_known_unchanged(&self, app: &App) -> bool {
        let Some(stamp) = self.stamp else {
            return false;
        };
        if !self.root.is_dir() || !is_watcher_present(app) {
            return false;
        }
        let asked_at = Instant::now();
        let unique = uuid::Uuid::new_v4().simple();
        let name = format!("{}{unique}", question_prefix(self.id, stamp));
        let question = app.lock_folder().join(name);
        if tomc_store::open_private(&question).is_err() {
            return false;
        }
        while question.exists() && asked_at.elapsed() < ANSWER_TIMEOUT {
            std::thread::sleep(ANSWER_POLL_INTERVAL);
        }
        std::fs::remove_file(question).is_err_and(|error| error.kind() == ErrorKind::NotFound)
    }
}

fn is_watcher_present(app: &App) -> bool {
    let present = app.store(|store| Ok(store.present())).unwrap_or_default();
    present.iter().any(|id| id == PRESENCE_ID)
}

fn question_prefix(vault_id: i64, folder_stamp: u64) -> String {
    format!("{vault_id}-{folder_stamp}-")
}

/// What the watcher knows of one vault. The default knows no root, so it is watched afresh.
#[derive(Debug, Default)]
struct WatchedVault {
    root: PathBuf,
    /// Every change to the vault raises an event here, in order.
    are_events_reliable: bool,
    /// How many events there have been.
    changes: u64,
    last_walk: Option<Walk>,
}

#[derive(Debug, Clone, Copy)]
struct Walk {
    /// How many events there had been when the walk began.
    changes: u64,
    /// The stamp that the walk found, if the watcher may vouch for it.
    folder_stamp: Option<u64>,
}

impl WatchedVault {
    /// The last walk, if nothing has changed since it began.
    fn current_walk(&self) -> Option<Walk> {
        self.last_walk.filter(|walk| walk.changes == self.changes)
    }

    /// The stamp that the folder is sure to have now.
    fn certain_stamp(&self) -> Option<u64> {
        if !self.are_events_reliable {
            return None;
        }
        self.current_walk()?.folder_stamp
    }
}

/// The watched vaults, by the ids of their notebooks.
type WatchedVaults = HashMap<i64, WatchedVault>;

/// Keeps every vault indexed, for as long as [`Self::tend`] is called after each alarm and after
/// each change to the database.
pub struct VaultWatcher {
    running: Option<(RecommendedWatcher, Presence)>,
    vaults: Arc<Mutex<WatchedVaults>>,
    alarm: SyncSender<()>,
}

impl VaultWatcher {
    /// The watcher sends on `alarm` when a vault has been edited.
    pub fn new(alarm: SyncSender<()>) -> Self {
        Self {
            running: None,
            vaults: Arc::default(),
            alarm,
        }
    }

    /// Follows the list of vaults, takes in or queues their changes, and says whether there were
    /// any.
    pub fn tend(&mut self, app: &App, caller: &Caller) -> Result<bool> {
        let mut vaults = Vault::all(app)?;
        vaults.retain(|vault| vault.root.is_dir());
        if !self.watches_exactly(&vaults) {
            self.restart(app, &vaults)?;
        }
        let mut has_changed = false;
        for vault in vaults {
            has_changed |= self.sync_if_changed(app, caller, vault)?;
        }
        Ok(has_changed)
    }

    fn watches_exactly(&self, vaults: &[Vault]) -> bool {
        let watched = lock(&self.vaults);
        let is_watched = |vault: &Vault| {
            let known = watched.get(&vault.id);
            known.is_some_and(|known| known.root == vault.root)
        };
        watched.len() == vaults.len() && vaults.iter().all(is_watched)
    }

    /// Syncs a vault that has had an event since its last walk, and says whether its files
    /// differed.
    fn sync_if_changed(&self, app: &App, caller: &Caller, vault: Vault) -> Result<bool> {
        let changes = match lock(&self.vaults).get(&vault.id) {
            Some(watched) if watched.current_walk().is_none() => watched.changes,
            _ => return Ok(false),
        };
        let reply = app.perform(SyncVault(&vault), caller)?;
        let folder_stamp = match reply.data.synced {
            Synced::Busy => return Ok(false),
            // Unless the tray vouches for the vault, each call learns by itself that pages are
            // withheld.
            Synced::Offline
            | Synced::Walked {
                freshness: Freshness::Withheld,
                ..
            } => None,
            Synced::Walked { folder_stamp, .. } => Some(folder_stamp),
        };
        if let Some(watched) = lock(&self.vaults).get_mut(&vault.id) {
            watched.last_walk = Some(Walk {
                changes,
                folder_stamp,
            });
        }
        Ok(folder_stamp != vault.stamp)
    }

    /// Forgets all that is known, and watches these vaults.
    fn restart(&mut self, app: &App, vaults: &[Vault]) -> Result<()> {
        *self = Self::new(self.alarm.clone());
        if vaults.is_empty() {
            return Ok(());
        }
        let question_folder = app.lock_folder();
        tomc_store::create_folder(&question_folder)
            .map_err(|error| Error::file(question_folder.display(), error.into()))?;
        let mut watcher = self.new_watcher(question_folder.clone())?;
        let hears_questions = watcher
            .watch(&question_folder, RecursiveMode::NonRecursive)
            .is_ok();
        for vault in vaults {
            let hears_edits = watcher.watch(&vault.root, RecursiveMode::Recursive).is_ok();
            // A vault around this one lists its excluded files in a folder that is not watched.
            let is_enclosed = tomc_files::vault::enclosing_vault(&vault.root).is_some();
            let watched = WatchedVault {
                root: vault.root.clone(),
                are_events_reliable: hears_edits
                    && hears_questions
                    && is_on_local_disk(&vault.root)
                    && !is_enclosed,
                ..WatchedVault::default()
            };
            lock(&self.vaults).insert(vault.id, watched);
        }
        let presence = app.store(|store| store.announce(PRESENCE_ID))?;
        self.running = Some((watcher, presence));
        Ok(())
    }

    fn new_watcher(&self, question_folder: PathBuf) -> Result<RecommendedWatcher> {
        let vaults = Arc::clone(&self.vaults);
        let alarm = self.alarm.clone();
        let handler = move |event| {
            let mut vaults = lock(&vaults);
            if on_event(event, &question_folder, &mut vaults) {
                _ = alarm.try_send(());
            }
        };
        let config = notify::Config::default().with_follow_symlinks(false);
        RecommendedWatcher::new(handler, config).map_err(Error::internal)
    }
}

/// The watcher's way through the gate, so that a pause holds its work and the worker is started for
/// what it queues. It is not in the list of operations, since no door has a use for it.
struct SyncVault<'a>(&'a Vault);

#[derive(Serialize)]
struct SyncReport {
    #[serde(skip)]
    synced: Synced,
}

impl Operation for SyncVault<'_> {
    const NAME: &'static str = "sync_vault";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Memory;
    type Output = SyncReport;

    fn run(self, app: &App, _: &Call) -> Result<Reply<SyncReport>> {
        let synced = self.0.sync(app)?;
        Ok(Reply::new(Message::default(), SyncReport { synced }))
    }
}

/// Takes in an event, and says whether a vault now needs a walk.
fn on_event(
    event: notify::Result<Event>,
    question_folder: &Path,
    vaults: &mut WatchedVaults,
) -> bool {
    let event = match event {
        Ok(event) if !event.need_rescan() => event,
        // Events were lost, or a new folder could not be watched.
        _ => {
            for watched in vaults.values_mut() {
                *watched = WatchedVault::default();
            }
            return true;
        }
    };
    if matches!(event.kind, EventKind::Access(_)) {
        return false;
    }
    for path in &event.paths {
        match path.strip_prefix(question_folder) {
            Ok(name) if is_answer_yes(&name.to_string_lossy(), vaults) => {
                _ = std::fs::remove_file(path);
            }
            Ok(_) => {}
            Err(_) => count_change(path, vaults),
        }
    }
    vaults
        .values()
        .any(|watched| watched.current_walk().is_none())
}

fn is_answer_yes(question: &str, vaults: &WatchedVaults) -> bool {
    vaults.iter().any(|(&id, watched)| {
        let stamp = watched.certain_stamp();
        stamp.is_some_and(|stamp| question.starts_with(&question_prefix(id, stamp)))
    })
}

fn count_change(path: &Path, vaults: &mut WatchedVaults) {
    for watched in vaults.values_mut() {
        let Ok(within) = path.strip_prefix(&watched.root) else {
            continue;
        };
        if within.as_os_str().is_empty() {
            // The root itself has been moved, deleted or changed, which may have ended its watch.
            *watched = WatchedVault::default();
        } else if can_affect_index(within) {
            watched.changes += 1;
        }
    }
}

/// Git and Obsidian write their own files often. Of those, only Obsidian's list of exclusions
/// counts.
fn can_affect_index(path_within_vault: &Path) -> bool {
    if path_within_vault.starts_with(".obsidian") {
        return path_within_vault.ends_with("app.json");
    }
    !path_within_vault.starts_with(".git")
}

/// Whether the folder is on a local disk. On any other, an edit from elsewhere raises no event
/// here.
#[cfg(target_os = "linux")]
fn is_on_local_disk(folder: &Path) -> bool {
    const LOCAL_FILE_SYSTEMS: [u32; 7] = [
        0xef53,      // ext
        0x9123_683e, // Btrfs
        0x5846_5342, // XFS
        0x2fc1_2fc1, // ZFS
        0xf2f5_2010, // F2FS
        0x0102_1994, // tmpfs
        0x794c_7630, // overlayfs
    ];
    rustix::fs::statfs(folder)
        .is_ok_and(|system| LOCAL_FILE_SYSTEMS.contains(&(system.f_type as u32)))
}

#[cfg(not(target_os = "linux"))]
fn is_on_local_disk(_: &Path) -> bool {
    false
}
