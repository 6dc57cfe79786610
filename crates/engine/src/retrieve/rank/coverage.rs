//! The order for a task that points at nothing, such as "continue" or "summarise": how the history
//! ends and begins, then the turns that bring up something new, spread over its whole length.

use super::Ranked;
use crate::{Analysis, Reason};

/// The last few turns are where the work stands.
const RECENT_TURNS: f32 = 3.0;
/// Within each of this many equal parts of the history, every further passage is worth less.
const PARTS: usize = 16;

pub(super) fn rank(analysis: &Analysis) -> Vec<Ranked> {
    let Analysis {
        history,
        traits,
        passages,
        ..
    } = analysis;
    let turns = history.turns.len();
    let worth = |passage: usize| {
        let (own, segments) = (&traits.passages[passage], &passages[passage].segments);
        let turn = &history.turns[own.turn as usize];
        let voice = match (
            turn.is_human(),
            history.segments[segments.start].block.is_some(),
        ) {
            (true, false) => 1.0,
            (false, false) => 0.15,
            (_, true) => 0.03,
        };
        let place_in_turn =
            (passage - traits.turns[own.turn as usize].first_passage as usize) as f32;
        let news = (own.introduces + 0.3 * own.information + 1.0)
            / (analysis.tokens_of(segments) as f32 + 12.0);
        let standing = if own.rule.is_some() || own.turn == 0 {
            2.0
        } else {
            1.0
        };
        voice * news * standing / (1.0 + 0.3 * place_in_turn) / (1.0 + own.copies as f32)
    };
    let part_of = |passage: usize| traits.passages[passage].turn as usize * PARTS / turns;
    let mut worths: Vec<(usize, f32)> = (0..passages.len())
        .map(|passage| (passage, worth(passage)))
        .collect();
    let by_worth = |a: &(usize, f32), b: &(usize, f32)| b.1.total_cmp(&a.1).then(b.0.cmp(&a.0));

    let best = worths.iter().map(|&(_, worth)| worth).fold(0.0, f32::max);
    let mut ranked = Vec::with_capacity(worths.len());
    for part in worths.chunk_by_mut(|a, b| part_of(a.0) == part_of(b.0)) {
        part.sort_unstable_by(by_worth);
        for (place, &(passage, worth)) in part.iter().enumerate() {
            let turn = traits.passages[passage].turn as usize;
            let spread = (worth / best).sqrt() / (place as f32 + 1.0);
            let place_in_turn = (passage - traits.turns[turn].first_passage as usize) as f32;
            let recent = 3.0 * (-((turns - 1 - turn) as f32 / RECENT_TURNS).min(40.0)).exp()
                / (1.0 + place_in_turn);
            ranked.push((
                recent.max(spread),
                Ranked {
                    passage,
                    reason: if recent > spread {
                        Reason::Recent
                    } else {
                        Reason::Coverage
                    },
                },
            ));
        }
    }
    ranked.sort_unstable_by(|a, b| by_worth(&(a.1.passage, a.0), &(b.1.passage, b.0)));
    ranked.into_iter().map(|(_, ranked)| ranked).collect()
}
