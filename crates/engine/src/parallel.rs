//! Shares work between two threads.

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

#[test]
fn results_come_in_the_order_of_their_pieces() {
    for count in 0..6 {
        let mut doubled = Vec::new();
        for_each_on_two_threads(0..count, |piece| piece * 2, |result| doubled.push(result));
        assert_eq!(doubled, Vec::from_iter((0..count * 2).step_by(2)));
    }
}
