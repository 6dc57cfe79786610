//! How a day stands to the periods that a task names.

use jiff::civil::Date;

use crate::retrieve::task::Period;

/// A period of this many days says half as much as a single day does.
const VAGUE_PERIOD_DAYS: f32 = 60.0;
/// People tell of things some days later. Nearness falls by a factor of e in this many days.
const FADING_DAYS: f32 = 6.0;
/// Nearness stops fading here, before it becomes a slow, subnormal number.
const MAX_GAP_DAYS: f32 = 200.0;

/// How strongly a day is in a period, soon after one and soon before one, each from 0 to 1.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Timing {
    pub(super) within: f32,
    pub(super) soon_after: f32,
    pub(super) soon_before: f32,
}

impl Timing {
    pub(super) fn of(day: Option<Date>, periods: &[Period]) -> Self {
        let mut timing = Self::default();
        let Some(day) = day else {
            return timing;
        };
        for period in periods {
            let exactness =
                1.0 / (1.0 + days_between(period.first, period.last) / VAGUE_PERIOD_DAYS);
            let faded = |gap: f32| exactness * (-gap.min(MAX_GAP_DAYS) / FADING_DAYS).exp();
            if period.contains(day) {
                timing.within = timing.within.max(exactness);
            }
            if day > period.last {
                timing.soon_after = timing.soon_after.max(faded(days_between(period.last, day)));
            }
            if day < period.first {
                timing.soon_before = timing
                    .soon_before
                    .max(faded(days_between(day, period.first)));
            }
        }
        timing
    }
}

fn days_between(from: Date, to: Date) -> f32 {
    (to.duration_since(from).as_hours() / 24) as f32
}
