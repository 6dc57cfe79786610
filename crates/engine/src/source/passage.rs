//! Groups segments into passages, the things that are ranked and packed.

use std::ops::Range;

use crate::source::history::{History, Kind, SHORT_TURN_CHARS, wraps};

/// A block too long to keep whole is offered in parts of about this size.
const BLOCK_PART_BYTES: usize = 240;

/// A short turn; or in a long turn a sentence, a line, a small block, or a row or part of a large
/// one.
#[derive(Debug)]
pub(crate) struct Passage {
    pub(crate) segments: Range<usize>,
}

/// The passages of a history, in order. Lines that hold only a date or a speaker are in none.
pub(crate) fn passages(history: &History) -> Vec<Passage> {
    let mut passages = Vec::new();
    for turn in &history.turns {
        let Range { mut start, end } = turn.segments;
        while start < end {
            if history.segments[start].kind == Kind::Header {
                start += 1;
                continue;
            }
            let next = if turn.is_short {
                end
            } else {
                passage_end(history, start, end)
            };
            passages.push(Passage {
                segments: start..next,
            });
            start = next;
        }
    }
    passages
}

/// Returns where the passage ends that starts at `start` in a long turn.
fn passage_end(history: &History, start: usize, turn_end: usize) -> usize {
    let first = &history.segments[start];
    let bytes_through = |segment: usize| history.segments[segment].span.end - first.body;
    let end_where = |stops: &dyn Fn(usize) -> bool| {
        (start + 1..turn_end)
            .find(|&next| stops(next))
            .unwrap_or(turn_end)
    };
    let Some(block) = first.block else {
        // A sentence that was wrapped over several lines stays together.
        return end_where(&|next| {
            bytes_through(next) > SHORT_TURN_CHARS
                || !wraps(history.body(next - 1), history.body(next))
        });
    };
    let leaves_block = |next: usize| history.segments[next].block != Some(block);
    let end = end_where(&|next| leaves_block(next) || bytes_through(next) > SHORT_TURN_CHARS);
    let is_whole_block = block as usize == start && (end == turn_end || leaves_block(end));
    if is_whole_block {
        return end;
    }
    if first.kind == Kind::Table {
        return start + 1;
    }
    end_where(&|next| {
        // A closing fence stays with the code before it.
        let is_full = bytes_through(next) > BLOCK_PART_BYTES;
        leaves_block(next) || (is_full && history.segments[next].kind != Kind::Fence)
    })
}
