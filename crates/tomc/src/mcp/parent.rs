//! Notices that the client has died, which a pipe does not show while another process holds it
//! open.

use std::sync::mpsc::Sender;
use std::time::Duration;

const POLL_INTERVAL: Duration = Duration::from_millis(500);

/// Tells `stop` when the process that started this one is gone.
pub(super) fn watch(stop: Sender<()>) {
    let mut is_parent_alive = parent_check();
    std::thread::spawn(move || {
        loop {
            std::thread::sleep(POLL_INTERVAL);
            if !is_parent_alive() {
                _ = stop.send(());
                return;
            }
        }
    });
}

/// Unix gives an orphan a new parent, so the parent lives for as long as its id stays the same.
#[cfg(unix)]
fn parent_check() -> impl FnMut() -> bool + Send {
    use std::os::unix::process::parent_id;
    let first = parent_id();
    move || parent_id() == first
}

/// Windows keeps a dead parent's id, so the process with that id is looked up.
#[cfg(windows)]
fn parent_check() -> impl FnMut() -> bool + Send {
    use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};
    let mut system = System::new();
    // This gives `None` for a process that is gone.
    let mut parent_of = move |pid: Pid| {
        system.refresh_processes_specifics(
            ProcessesToUpdate::Some(&[pid]),
            true,
            ProcessRefreshKind::nothing(),
        );
        system.process(pid).map(sysinfo::Process::parent)
    };
    // The parent is looked up at the first check, which keeps that work out of the server's start.
    let mut known_parent: Option<Option<Pid>> = None;
    move || {
        let own_id = Pid::from_u32(std::process::id());
        let parent = *known_parent.get_or_insert_with(|| parent_of(own_id).flatten());
        match parent {
            Some(parent) => parent_of(parent).is_some(),
            None => true,
        }
    }
}
