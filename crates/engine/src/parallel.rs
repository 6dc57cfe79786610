//! Runs two pieces of work at once.

/// Runs `here` on this thread and `apart` on another, and gives both results. A panic in either
/// is passed on.
pub fn side_by_side<A, B: Send>(
    here: impl FnOnce() -> A,
    apart: impl FnOnce() -> B + Send,
) -> (A, B) {
    std::thread::scope(|scope| {
        let thread = scope.spawn(apart);
        let first = here();
        match thread.join() {
            Ok(second) => (first, second),
            Err(panic) => std::panic::resume_unwind(panic),
        }
    })
}
