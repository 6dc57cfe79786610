//! Stops the making of a safety copy as soon as something is deleted.
//!
//! The copy would be thrown away, and until it ends the deletion can neither empty the log nor
//! remove the half-made copy.

use std::io::{self, Read};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use crate::database::connection;
use crate::deleting::scrub;
use crate::{Result, Store};

/// A deletion waits about this long for the copy to stop.
const POLL_INTERVAL: Duration = Duration::from_millis(25);

/// Knows whether there has been a purge since the work began.
#[derive(Default)]
pub(super) struct PurgeWatch(AtomicBool);

impl PurgeWatch {
    /// Runs `work`, and gives nothing if a purge comes meanwhile. A purge stops the store's running
    /// statement, and every reader from [`Self::guard`].
    pub(super) fn during<T>(
        store: &Store,
        work: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<Option<T>> {
        let watch = &Self::default();
        let path = &store.path;
        let purges_before = store.purges()?;
        let statements = store.connection.get_interrupt_handle();
        let outcome = std::thread::scope(|scope| {
            // The sender is dropped when the work has ended, which wakes the thread.
            let (_sender, end_of_work) = mpsc::channel::<()>();
            scope.spawn(move || {
                while end_of_work.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                    let purges = connection::connect_without_waiting(path)
                        .and_then(|connection| scrub::purges(&connection));
                    if purges.is_ok_and(|purges| purges != purges_before) {
                        watch.0.store(true, Ordering::Relaxed);
                        statements.interrupt();
                    }
                }
            });
            work(watch)
        });
        if watch.has_seen_purge() {
            return Ok(None);
        }
        outcome.map(Some)
    }

    pub(super) fn guard(&self, source: impl Read) -> impl Read {
        GuardedReader {
            watch: self,
            source,
        }
    }

    fn has_seen_purge(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

struct GuardedReader<'a, R> {
    watch: &'a PurgeWatch,
    source: R,
}

impl<R: Read> Read for GuardedReader<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.watch.has_seen_purge() {
            return Err(io::Error::other("something was deleted meanwhile"));
        }
        self.source.read(buffer)
    }
}
