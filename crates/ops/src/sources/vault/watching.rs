//! Spares a search the walk over a large vault. The tray watches the folders, and another process asks it by making
//! a file whose name says what it believes. That event queues behind those of every earlier edit, so if the tray
//! deletes the file, nothing has changed. Only Linux promises that order, and only on a local disk.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use tomc_store::Presence;

use crate::core::app::lock;
use crate::sources::vault::Vault;
use crate::sources::vault::syncing::Pace;
use crate::{App, Error, Result};

const PRESENCE: &str = "vault-watcher";
const ANSWER_TIME: Duration = Duration::from_millis(25);

#[derive(Debug, Default)]
struct Watched {
    root: PathBuf,
    is_trusted: bool,
    changes: u64,
    /// The count of changes when it was last walked, and the stamp that was found.
    walked: Option<(u64, Option<u64>)>,
}

impl Watched {
    fn stamp(&self) -> Option<u64> {
        self.walked
            .filter(|&(changes, _)| changes == self.changes && self.is_trusted)?
            .1
    }
}

/// Keeps every vault indexed for as long as it is tended.
#[derive(Default)]
pub struct VaultWatcher {
    running: Option<(RecommendedWatcher, Presence)>,
    vaults: Arc<Mutex<HashMap<i64, Watched>>>,
}

impl Vault {
    pub(super) fn is_known_unchanged(&self, app: &App) -> bool {
        let is_watched = || {
            app.store(|store| Ok(store.present()))
                .is_ok_and(|present| present.iter().any(|id| id == PRESENCE))
        };
        let Some(stamp) = self.stamp.filter(|_| self.root.is_dir() && is_watched()) else {
            return false;
        };
        let (question, asked) = (
            app.meeting_place().join(format!(
                "{}-{stamp}-{}",
                self.id,
                uuid::Uuid::new_v4().simple()
            )),
            Instant::now(),
        );
        if tomc_store::open_private(&question).is_err() {
            return false;
        }
        while question.exists() && asked.elapsed() < ANSWER_TIME {
            std::thread::sleep(Duration::from_micros(200));
        }
        std::fs::remove_file(question)
            .is_err_and(|error| error.kind() == std::io::ErrorKind::NotFound)
    }
}

impl VaultWatcher {
    /// Follows the list of vaults, indexes those that have changed, and says whether there were any.
    pub fn tend(&mut self, app: &App) -> Result<bool> {
        let vaults: Vec<Vault> = app
            .store(|store| store.notebooks())?
            .into_iter()
            .filter_map(Vault::of)
            .collect();
        let is_known = |vault: &Vault| {
            lock(&self.vaults)
                .get(&vault.id)
                .is_some_and(|watched| watched.root == vault.root)
        };
        let reachable: Vec<Vault> = vaults
            .into_iter()
            .filter(|vault| vault.root.is_dir())
            .collect();
        if reachable.len() != lock(&self.vaults).len() || !reachable.iter().all(is_known) {
            self.start(app, &reachable)?;
        }
        let mut has_changed = false;
        for vault in reachable {
            let due = lock(&self.vaults)
                .get(&vault.id)
                .filter(|watched| {
                    watched
                        .walked
                        .is_none_or(|(changes, _)| changes != watched.changes)
                })
                .map(|watched| watched.changes);
            if let Some(changes) = due {
                let (_, stamp) = vault.sync(app, Pace::Thorough(None))?;
                lock(&self.vaults)
                    .entry(vault.id)
                    .and_modify(|watched| watched.walked = Some((changes, stamp)));
                has_changed |= stamp != vault.stamp;
            }
        }
        Ok(has_changed)
    }

    fn start(&mut self, app: &App, vaults: &[Vault]) -> Result<()> {
        (self.running, self.vaults) = Default::default();
        let Some(first) = vaults.first() else {
            return Ok(());
        };
        first.lock(app, "index", Duration::ZERO)?;
        let (known, place) = (Arc::clone(&self.vaults), app.meeting_place());
        let config = notify::Config::default().with_follow_symlinks(false);
        let mut watcher = RecommendedWatcher::new(
            move |event| on_event(event, &place, &mut lock(&known)),
            config,
        )
        .map_err(Error::internal)?;
        let hears_questions = watcher
            .watch(&app.meeting_place(), RecursiveMode::NonRecursive)
            .is_ok();
        for vault in vaults {
            let is_trusted = watcher.watch(&vault.root, RecursiveMode::Recursive).is_ok()
                && hears_questions
                && is_local(&vault.root)
                // The excluded files of a vault around this one are listed in a folder that is not watched.
                && tomc_files::vault::enclosing_vault(&vault.root).is_none();
            lock(&self.vaults).insert(
                vault.id,
                Watched {
                    root: vault.root.clone(),
                    is_trusted,
                    ..Watched::default()
                },
            );
        }
        self.running = Some((watcher, app.store(|store| store.announce(PRESENCE))?));
        Ok(())
    }
}

fn on_event(
    event: notify::Result<Event>,
    meeting_place: &Path,
    vaults: &mut HashMap<i64, Watched>,
) {
    // Events were lost, or a new folder could not be watched. With its root unknown, a vault is watched afresh.
    let Some(event) = event.ok().filter(|event| !event.need_rescan()) else {
        return vaults
            .values_mut()
            .for_each(|watched| *watched = Watched::default());
    };
    for path in event
        .paths
        .iter()
        .filter(|_| !matches!(event.kind, EventKind::Access(_)))
    {
        if let Ok(question) = path.strip_prefix(meeting_place) {
            let is_true = |(id, watched): (&i64, &Watched)| {
                watched.stamp().is_some_and(|stamp| {
                    question
                        .to_string_lossy()
                        .starts_with(&format!("{id}-{stamp}-"))
                })
            };
            _ = vaults
                .iter()
                .any(is_true)
                .then(|| std::fs::remove_file(path));
            continue;
        }
        for watched in vaults.values_mut() {
            match path.strip_prefix(&watched.root) {
                Ok(within) if within.as_os_str().is_empty() => *watched = Watched::default(),
                Ok(within)
                    if within.starts_with(".git")
                        || (within.starts_with(".obsidian") && !within.ends_with("app.json")) => {}
                Ok(_) => watched.changes += 1,
                Err(_) => {}
            }
        }
    }
}

/// An edit on another machine raises no event here.
#[cfg(target_os = "linux")]
fn is_local(folder: &Path) -> bool {
    // ext, Btrfs, XFS, ZFS, F2FS, tmpfs and overlayfs.
    const LOCAL: [u32; 7] = [
        0xef53,
        0x9123_683e,
        0x5846_5342,
        0x2fc1_2fc1,
        0xf2f5_2010,
        0x0102_1994,
        0x794c_7630,
    ];
    rustix::fs::statfs(folder).is_ok_and(|system| LOCAL.contains(&(system.f_type as u32)))
}

#[cfg(not(target_os = "linux"))]
fn is_local(_: &Path) -> bool {
    false
}
