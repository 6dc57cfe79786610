//! Shares work among threads.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::ScopedJoinHandle;

/// More threads than this would only wait for the disk, or for the one that uses their results.
const MAX_THREADS: usize = 4;

/// Runs `here` on this thread and `apart` on another, and gives both results. A panic in either
/// is passed on.
pub fn side_by_side<A, B: Send>(
    here: impl FnOnce() -> A,
    apart: impl FnOnce() -> B + Send,
) -> (A, B) {
    std::thread::scope(|scope| {
        let thread = scope.spawn(apart);
        (here(), result_of(thread))
    })
}

/// Does `work` on each of `pieces`, every second one on another thread, and gives the results to
/// `take` in order. Only a few results are held at a time.
pub(crate) fn for_each_on_two_threads<Piece, Result: Send>(
    pieces: impl ExactSizeIterator<Item = Piece> + Clone + Send,
    work: impl Fn(Piece) -> Result + Sync,
    mut take: impl FnMut(Result),
) {
    if pieces.len() < 2 {
        return pieces.map(work).for_each(take);
    }
    let (sender, from_helper) = std::sync::mpsc::sync_channel(1);
    let (others, work) = (pieces.clone().skip(1).step_by(2), &work);
    let here = move || {
        for piece in pieces.step_by(2) {
            take(work(piece));
            // The helper has hung up if this was the last piece.
            from_helper.recv().into_iter().for_each(&mut take);
        }
    };
    let apart = move || _ = others.map(work).try_for_each(|result| sender.send(result));
    side_by_side(here, apart);
}

/// Does `work` on each of `pieces` on another thread, while this one gives the results so far to
/// `take`, in order. It suits work that is lighter than taking its results.
pub fn for_each_prepared_ahead<Piece, Result: Send>(
    pieces: impl ExactSizeIterator<Item = Piece> + Send,
    work: impl Fn(Piece) -> Result + Send,
    take: impl FnMut(Result),
) {
    if pieces.len() < 2 {
        return pieces.map(work).for_each(take);
    }
    let (sender, results) = std::sync::mpsc::channel();
    let apart = move || _ = pieces.map(work).try_for_each(|result| sender.send(result));
    side_by_side(|| results.into_iter().for_each(take), apart);
}

/// Does `work` on each item, on as many threads as help, and gives the results in order.
pub fn map_on_all_cores<'a, Item: Sync, Result: Send>(
    items: &'a [Item],
    work: impl Fn(&'a Item) -> Result + Sync,
) -> Vec<Result> {
    if items.len() < 2 {
        return items.iter().map(work).collect();
    }
    let next = AtomicUsize::new(0);
    let do_some = || {
        let places = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        Vec::from_iter(places.map_while(|place| Some((place, work(items.get(place)?)))))
    };
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let mut results = std::thread::scope(|scope| {
        let helpers = 1..cores.min(MAX_THREADS).min(items.len());
        let helpers: Vec<_> = helpers.map(|_| scope.spawn(do_some)).collect();
        let mut results = do_some();
        for helper in helpers {
            results.extend(result_of(helper));
        }
        results
    });
    results.sort_by_key(|&(place, _)| place);
    results.into_iter().map(|(_, result)| result).collect()
}

/// Waits for a thread, and passes its panic on.
fn result_of<T>(thread: ScopedJoinHandle<'_, T>) -> T {
    thread
        .join()
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

#[test]
fn results_come_in_the_order_of_their_pieces() {
    for count in 0..6 {
        let expected = Vec::from_iter((0..count * 2).step_by(2));
        let mut doubled = Vec::new();
        for_each_on_two_threads(0..count, |piece| piece * 2, |result| doubled.push(result));
        assert_eq!(doubled, expected);
        doubled.clear();
        for_each_prepared_ahead(0..count, |piece| piece * 2, |result| doubled.push(result));
        assert_eq!(doubled, expected);
        assert_eq!(
            map_on_all_cores(&Vec::from_iter(0..count), |item| item * 2),
            expected
        );
    }
}
