//! Notices that the client has died, which a pipe does not show while another process holds it open.

use std::sync::mpsc::Sender;
use std::time::Duration;

const POLL: Duration = Duration::from_millis(500);

pub(super) fn watch(stop: Sender<()>) {
    let mut is_alive = parent_check();
    std::thread::spawn(move || {
        loop {
            std::thread::sleep(POLL);
            if !is_alive() {
                return stop.send(());
            }
        }
    });
}

/// An orphan is given a new parent.
#[cfg(unix)]
fn parent_check() -> impl FnMut() -> bool + Send {
    use std::os::unix::process::parent_id;
    let first = parent_id();
    move || parent_id() == first
}

#[cfg(windows)]
fn parent_check() -> impl FnMut() -> bool + Send {
    use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};
    let mut system = System::new();
    let mut parent_of = move |pid: Pid| {
        system.refresh_processes_specifics(
            ProcessesToUpdate::Some(&[pid]),
            true,
            ProcessRefreshKind::nothing(),
        );
        system.process(pid).map(sysinfo::Process::parent)
    };
    let mut parent = None;
    move || {
        parent
            .get_or_insert_with(|| parent_of(Pid::from_u32(std::process::id())).flatten())
            .is_none_or(|pid| parent_of(pid).is_some())
    }
}
