//! The binary tree over a notebook's order. A block is an aligned range whose length is a power of two.

use std::ops::Range;

pub fn is_block(range: &Range<usize>) -> bool {
    range.len().is_power_of_two() && range.start.is_multiple_of(range.len())
}

/// Blocks that tile `0..count`, oldest first: single notes at the end, and ever larger ones further back.
/// There are `lines` of them, unless even the coarsest tiling needs more.
pub fn cover(count: usize, lines: usize) -> Vec<Range<usize>> {
    if count <= lines {
        return (0..count).map(|at| at..at + 1).collect();
    }
    let (mut too_fine, mut fitting) = (0.0, 1.0);
    for _ in 0..60 {
        let middle = f64::midpoint(too_fine, fitting);
        if tiling(count, middle).nth(lines).is_some() {
            too_fine = middle
        } else {
            fitting = middle
        }
    }
    let (mut blocks, mut newest) = (tiling(count, fitting).collect::<Vec<_>>(), Vec::new());
    while blocks.len() + newest.len() < lines
        && let Some(block) = blocks.pop()
    {
        if block.len() == 1 {
            newest.push(block)
        } else {
            blocks.extend(halves(&block))
        }
    }
    blocks.extend(newest.into_iter().rev());
    blocks
}

/// The largest blocks that are no longer than `coarseness` times their age.
fn tiling(count: usize, coarseness: f64) -> impl Iterator<Item = Range<usize>> {
    let mut pending = Vec::from_iter(Some(0..count.next_power_of_two()));
    std::iter::from_fn(move || {
        loop {
            let block = pending.pop()?;
            if block.start >= count {
                continue;
            }
            if block.len() == 1
                || (block.end <= count
                    && block.len() as f64 <= coarseness * (count - block.start) as f64)
            {
                return Some(block);
            }
            pending.extend(halves(&block).into_iter().rev());
        }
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
