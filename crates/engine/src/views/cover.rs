//! The binary tree over a notebook's order, by which a wake condenses old entries. A block is an
//! aligned range whose length is a power of two.

use std::ops::Range;

/// This many halvings use up the precision of an `f64`.
const BISECTIONS: usize = 60;

/// Whether the range is a node of the tree.
pub fn is_block(range: &Range<usize>) -> bool {
    range.len().is_power_of_two() && range.start.is_multiple_of(range.len())
}

/// Blocks that tile `0..count`, oldest first: single entries at the end, and ever larger blocks
/// further back. There are `lines` of them, unless even the coarsest tiling needs more.
pub fn cover(count: usize, lines: usize) -> Vec<Range<usize>> {
    if count <= lines {
        return (0..count).map(|at| at..at + 1).collect();
    }
    let mut blocks: Vec<_> = tiling(count, least_coarseness(count, lines)).collect();

    // Any lines that are left over go to splitting the newest blocks.
    let mut newest_first = Vec::new();
    while blocks.len() + newest_first.len() < lines
        && let Some(block) = blocks.pop()
    {
        if block.len() == 1 {
            newest_first.push(block);
        } else {
            blocks.extend(halves(&block));
        }
    }
    blocks.extend(newest_first.into_iter().rev());
    blocks
}

/// The least coarseness at which a tiling has no more than `lines` blocks.
fn least_coarseness(count: usize, lines: usize) -> f64 {
    let mut too_fine = 0.0;
    let mut fitting = 1.0;
    for _ in 0..BISECTIONS {
        let middle = f64::midpoint(too_fine, fitting);
        let has_too_many = tiling(count, middle).nth(lines).is_some();
        if has_too_many {
            too_fine = middle;
        } else {
            fitting = middle;
        }
    }
    fitting
}

/// The largest blocks that are no longer than `coarseness` times their age, oldest first.
fn tiling(count: usize, coarseness: f64) -> impl Iterator<Item = Range<usize>> {
    let root = 0..count.next_power_of_two();
    let mut pending = vec![root];
    std::iter::from_fn(move || {
        while let Some(block) = pending.pop() {
            if block.start >= count {
                continue;
            }
            let age = count - block.start;
            let is_small_enough = block.len() as f64 <= coarseness * age as f64;
            if block.len() == 1 || (block.end <= count && is_small_enough) {
                return Some(block);
            }
            let [older, newer] = halves(&block);
            pending.extend([newer, older]);
        }
        None
    })
}

fn halves(block: &Range<usize>) -> [Range<usize>; 2] {
    let middle = block.start + block.len() / 2;
    [block.start..middle, middle..block.end]
}

#[test]
fn a_cover_tiles_every_note_with_blocks_that_never_grow_toward_the_present() {
    assert_eq!(
        cover(20, 8),
        [0..8, 8..12, 12..14, 14..16, 16..17, 17..18, 18..19, 19..20]
    );
    for (count, lines) in [(1, 1), (97, 96), (1000, 4), (4097, 40), (1_000_000, 96)] {
        let blocks = cover(count, lines);
        assert!(
            blocks[0].start == 0
                && blocks[blocks.len() - 1].end == count
                && blocks.iter().all(is_block)
        );
        assert!(
            blocks
                .windows(2)
                .all(|pair| pair[0].end == pair[1].start && pair[0].len() >= pair[1].len())
        );
        assert_eq!(blocks.len(), lines.max(count.count_ones() as usize));
    }
}
