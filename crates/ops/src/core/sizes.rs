//! How many tokens went into a preparation, and how many came out.

use serde::Serialize;
use tomc_messages::{Message, message};
use tomc_store::Totals;
use ts_rs::TS;

/// How much smaller the output was than the input.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
pub struct Reduction {
    pub input_tokens: usize,
    pub output_tokens: usize,
    /// Negative when more went out than came in.
    pub reduced_tokens: i64,
    pub percent: f64,
}

impl Reduction {
    pub(crate) fn new(input_tokens: usize, output_tokens: usize) -> Self {
        let reduced_tokens = input_tokens as i64 - output_tokens as i64;
        // The division rounds toward zero, so that 99.98% never reads as all of it.
        let tenths_of_percent = 1000 * reduced_tokens / (input_tokens as i64).max(1);
        let percent = tenths_of_percent as f64 / 10.0;
        Self {
            input_tokens,
            output_tokens,
            reduced_tokens,
            percent,
        }
    }
}

/// The totals of several preparations.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
pub struct Usage {
    pub preparations: usize,
    #[serde(flatten)]
    pub reduction: Reduction,
}

impl From<Totals> for Usage {
    fn from(totals: Totals) -> Self {
        Self {
            preparations: totals.preparations,
            reduction: Reduction::new(totals.input_tokens, totals.output_tokens),
        }
    }
}

impl Usage {
    pub(crate) fn describe(&self) -> Message {
        let Reduction {
            input_tokens,
            output_tokens,
            percent,
            ..
        } = self.reduction;
        message!(
            common.usage,
            preparations = self.preparations,
            input_tokens,
            output_tokens,
            percent = percent.abs(),
            has_grown = percent < 0.0
        )
    }
}

impl std::fmt::Display for Usage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.describe().fmt(f)
    }
}
