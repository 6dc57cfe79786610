//! Times the engine on the largest histories, in this process.

use tomc_engine::{Analysis, History, Request, count_tokens};

use crate::Result;
use crate::sets::{Chat, Set};
use crate::timing::milliseconds;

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
            ask(&analysis, &chat.questions[0].task)?;
            Result::Ok(analysis)
        });
        let analysis = analysis?;
        let mut later = Vec::new();
        for question in &chat.questions {
            let (time, _) = milliseconds(|| ask(&analysis, &question.task));
            later.push(time);
        }
        later.sort_by(f64::total_cmp);
        println!(
            "{tokens:>10}{count:>10.0}{first:>14.0}{:>20.1}{:>12.1}",
            later[later.len() / 2],
            later[later.len() - 1]
        );
    }
    Ok(())
}
