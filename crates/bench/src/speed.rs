//! Times the engine on the largest histories, in this process.

use std::time::Instant;

use tomc_engine::{Analysis, History, Request, count_tokens};

use crate::Result;
use crate::sets::{Chat, Set};

fn milliseconds<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let started = Instant::now();
    let outcome = work();
    (started.elapsed().as_secs_f64() * 1000.0, outcome)
}

pub(crate) fn print(set: Set, chats: &[Chat]) -> Result<()> {
    println!(
        "{:>10}{:>10}{:>14}{:>20}{:>12}",
        "tokens", "count ms", "first task ms", "later tasks: median", "slowest"
    );
    for chat in chats {
        let json = serde_json::to_string(&chat.messages)?;
        let ask = |analysis: &Analysis, task: &str| {
            analysis.prepare(&Request::new(task, set.budget_tokens))
        };
        // This also builds the patterns, which a process does once.
        ask(&chat.analysis, &chat.questions[0].task)?;
        let (count, tokens) = milliseconds(|| count_tokens(chat.analysis.history().text()));
        let (first, analysis) = milliseconds(|| {
            let analysis = Analysis::new(History::parse(&json)?);
            ask(&analysis, &chat.questions[0].task).map(|_| analysis)
        });
        let analysis = analysis?;
        let mut later: Vec<f64> = chat
            .questions
            .iter()
            .map(|question| milliseconds(|| ask(&analysis, &question.task)).0)
            .collect();
        later.sort_by(f64::total_cmp);
        println!(
            "{tokens:>10}{count:>10.0}{first:>14.0}{:>20.1}{:>12.1}",
            later[later.len() / 2],
            later[later.len() - 1]
        );
    }
    Ok(())
}
