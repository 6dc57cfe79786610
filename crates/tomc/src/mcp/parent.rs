//! Notices that the client has died, which a pipe does not show while another process holds it
//! open.

use std::sync::mpsc::Sender;
use std::time::Duration;

use tomc_system::Parent;

const POLL_INTERVAL: Duration = Duration::from_millis(500);

/// Tells `stop` when the process that started this one is gone.
pub(super) fn watch(stop: Sender<()>) {
    let Some(parent) = Parent::find() else {
        return;
    };
    std::thread::spawn(move || {
        while parent.is_alive() {
            std::thread::sleep(POLL_INTERVAL);
        }
        _ = stop.send(());
    });
}
