//! The engine through its public interface, with inputs and expected outputs written as data.

#![expect(
    clippy::unwrap_used,
    reason = "in a test, a failed step is a failed test"
)]

mod histories;
mod properties;
mod prose;
mod records;
mod redaction;
mod selection;
mod transcripts;
mod work;

use tomc_engine::{Analysis, History, Prepared, Request};

fn analyse(history: &str) -> Analysis {
    Analysis::new(History::parse(history).unwrap())
}

/// Prepares `history` with enough small talk after it that it cannot come back whole.
fn select(history: &str, task: &str, budget: usize) -> Prepared {
    let filler: String = (0..300)
        .map(|n| format!("\nSomeone watered plant number {n} before lunch."))
        .collect();
    analyse(&format!("{history}{filler}"))
        .prepare(&Request::new(task, budget))
        .unwrap()
}

/// Every value that the engine reads, with `|` standing for a line break in `history`.
fn values(history: &str) -> String {
    analyse(&history.replace('|', "\n"))
        .values()
        .map(|record| {
            record
                .to_string()
                .replace("[STATE] ", "")
                .replace("[STATE?] ", "?")
        })
        .collect::<Vec<_>>()
        .join(" | ")
}

/// Runs every case before it fails, so that one change shows all that it breaks.
#[track_caller]
fn check(
    cases: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    run: impl Fn(&str) -> String,
) {
    let mut wrong = Vec::new();
    for (input, expected) in cases {
        let input = input.as_ref();
        let expected = expected.as_ref();
        let found = run(input);
        if found != expected {
            wrong.push(format!("{input}\n   gives {found}\n   wants {expected}"));
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}
