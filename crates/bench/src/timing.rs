//! Measures how long some work takes.

use std::time::Instant;

use crate::Result;

/// Returns how many milliseconds `work` took, and its result.
pub(crate) fn milliseconds<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let started = Instant::now();
    let outcome = work();
    (started.elapsed().as_secs_f64() * 1e3, outcome)
}

/// Returns the median time of `work` in milliseconds. Dropping its result is not timed.
pub(crate) fn median<T>(runs: usize, mut work: impl FnMut() -> Result<T>) -> Result<f64> {
    let mut times = Vec::new();
    for _ in 0..runs {
        let (time, outcome) = milliseconds(&mut work);
        outcome?;
        times.push(time);
    }
    times.sort_by(f64::total_cmp);
    Ok(times[runs / 2])
}
