//! Bounds the memory and the time of a process that reads a file which may be hostile.

use std::time::Duration;

/// The most that a process may use.
#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub memory_bytes: u64,
    pub processor_time: Duration,
}

/// Has this process end if it passes a limit. The system holds its children to the limits too.
pub fn limit_this_process(limits: Limits) {
    crate::native::set_limits(limits);
    #[cfg(not(target_os = "linux"))]
    std::thread::spawn(move || exit_when_over(limits.memory_bytes));
}

/// Neither macOS nor Wine can be relied on to enforce a limit on memory, so the process also
/// watches itself.
#[cfg(not(target_os = "linux"))]
fn exit_when_over(memory_bytes: u64) {
    const POLL_INTERVAL: Duration = Duration::from_millis(20);
    while let Some(usage) = memory_stats::memory_stats() {
        if usage.physical_mem as u64 > memory_bytes {
            std::process::exit(1);
        }
        std::thread::sleep(POLL_INTERVAL);
    }
}
