//! The order for a task that points at nothing, such as "continue" or "summarise": how the history
//! ends and begins, then the turns that bring up something new, spread over its whole length.

use super::scores::Scored;
use crate::retrieve::analysis::Analysis;
use crate::retrieve::reason::{Ranked, Reason};

/// The last few turns are where the work stands. Recency falls by a factor of e in this many.
const RECENT_TURNS: f32 = 3.0;
/// The last passage is worth this many times the most newsworthy one.
const RECENCY_WEIGHT: f32 = 3.0;
/// Recency stops fading after this many factors of e, before it becomes a slow, subnormal number.
const MAX_FADING: f32 = 40.0;
/// Within each of this many equal parts of the history, every further passage is worth less.
const PARTS: usize = 16;
/// What the assistant's prose, and anyone's code or table, count for against a person's prose.
const ASSISTANT_WEIGHT: f32 = 0.15;
const BLOCK_WEIGHT: f32 = 0.03;
/// A rule, like the opening turn, shapes all that follows.
const LASTING_WEIGHT: f32 = 2.0;
/// A passage counts as this many tokens longer than it is, so that a very short one does not win.
const PADDING_TOKENS: f32 = 12.0;

/// Every passage, best first.
pub(super) fn rank(analysis: &Analysis) -> Vec<Ranked> {
    let turns = analysis.history.turns.len();
    let part_of =
        |scored: &Scored| analysis.traits.passages[scored.index].turn as usize * PARTS / turns;
    let mut news: Vec<Scored> = (0..analysis.passages.len())
        .map(|passage| Scored::new(passage, news_per_token(analysis, passage)))
        .collect();
    let most_news = news.iter().map(|scored| scored.score).fold(0.0, f32::max);

    let mut ranked = Vec::with_capacity(news.len());
    for part in news.chunk_by_mut(|a, b| part_of(a) == part_of(b)) {
        part.sort_unstable_by(Scored::best_first);
        for (place, scored) in part.iter().enumerate() {
            let coverage = (scored.score / most_news).sqrt() / (place as f32 + 1.0);
            let recency = recency(analysis, scored.index);
            let reason = if recency > coverage {
                Reason::Recent
            } else {
                Reason::Coverage
            };
            ranked.push((Scored::new(scored.index, recency.max(coverage)), reason));
        }
    }
    ranked.sort_unstable_by(|(a, _), (b, _)| a.best_first(b));
    ranked
        .into_iter()
        .map(|(scored, reason)| Ranked {
            passage: scored.index,
            reason,
        })
        .collect()
}

/// How much that is new a passage brings up for its length.
fn news_per_token(analysis: &Analysis, passage: usize) -> f32 {
    let traits = &analysis.traits.passages[passage];
    let voice = if analysis.is_in_block(passage) {
        BLOCK_WEIGHT
    } else if analysis.turn_of(passage).is_human() {
        1.0
    } else {
        ASSISTANT_WEIGHT
    };
    let news = (traits.introduces + 0.3 * traits.information + 1.0)
        / (analysis.tokens_of(passage) as f32 + PADDING_TOKENS);
    let lasts = traits.rule.is_some() || traits.turn == 0;
    let lasting = if lasts { LASTING_WEIGHT } else { 1.0 };
    let lateness_in_turn = 1.0 + 0.3 * place_in_turn(analysis, passage);
    voice * news * lasting / lateness_in_turn / (1.0 + traits.copies as f32)
}

/// What a passage is worth for standing near the end of the history, and early in its turn.
fn recency(analysis: &Analysis, passage: usize) -> f32 {
    let turn = analysis.traits.passages[passage].turn as usize;
    let later_turns = analysis.history.turns.len() - 1 - turn;
    let fading = (later_turns as f32 / RECENT_TURNS).min(MAX_FADING);
    RECENCY_WEIGHT * (-fading).exp() / (1.0 + place_in_turn(analysis, passage))
}

fn place_in_turn(analysis: &Analysis, passage: usize) -> f32 {
    let turn = analysis.traits.passages[passage].turn as usize;
    (passage - analysis.traits.turns[turn].passage_range().start) as f32
}
