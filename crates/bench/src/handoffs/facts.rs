//! Counts the labelled facts and the stale lines that briefs hold, beside the obvious baseline.

use std::collections::BTreeMap;

use tomc_engine::{Action, Step, Transcript, count_tokens};

use super::cuts::{Cut, CutChoice, Label, Part, brief_of, normalised};
use crate::Result;

/// A stale line does most harm under these headings, which are claims of the brief's own.
const BINDING_HEADINGS: [&str; 8] = [
    "Standing rules",
    "Current values",
    "Still failing",
    "Open to-dos",
    "长期规则",
    "当前取值",
    "仍然失败",
    "未完成的事项",
];
/// The baseline names files for at most this many bytes.
const MAX_FILE_LIST_BYTES: usize = 500;
/// A chat with more tokens of talk than this is also counted on a line of its own.
const MIN_LONG_TOKENS: usize = 4000;

/// How many of some labels a text held.
#[derive(Default, Clone, Copy)]
struct Tally {
    held: usize,
    all: usize,
}

impl Tally {
    fn count(&mut self, labels: &[Label], normalised_text: &str) {
        self.held += labels
            .iter()
            .filter(|label| label.is_in(normalised_text))
            .count();
        self.all += labels.len();
    }

    fn percent(self) -> f64 {
        100.0 * self.held as f64 / self.all.max(1) as f64
    }
}

#[derive(Default)]
struct Scores {
    cuts: usize,
    kept: Tally,
    stale: Tally,
    binding: Tally,
    tail_kept: Tally,
    tail_stale: Tally,
}

impl Scores {
    fn count(&mut self, cut: &Cut, brief: &str, tail: &str) {
        let is_binding = |section: &&str| {
            BINDING_HEADINGS
                .iter()
                .any(|heading| section.starts_with(heading))
        };
        let binding: String = brief.split("\n## ").filter(is_binding).collect();
        let (brief, tail) = (normalised(brief), normalised(tail));
        self.cuts += 1;
        self.kept.count(&cut.facts, &brief);
        self.stale.count(&cut.stale, &brief);
        self.binding.count(&cut.stale, &normalised(&binding));
        self.tail_kept.count(&cut.facts, &tail);
        self.tail_stale.count(&cut.stale, &tail);
    }
}

/// Measures the cuts that the shipped model was not fitted on.
pub(crate) fn print_for_shipped_model(choice: &CutChoice) -> Result<()> {
    print(&choice.load(|part| part != Part::Fitting)?, choice)
}

/// Prints a line for each part of the cuts at each budget, and another for its long chats.
pub(crate) fn print(cuts: &[Cut], choice: &CutChoice) -> Result<()> {
    println!("cuts                  count  facts  budget   kept   tail  stale   tail  binding");
    for &budget in &choice.budgets {
        let mut rows: BTreeMap<String, Scores> = BTreeMap::new();
        for cut in cuts {
            let brief = brief_of(&cut.chat, budget)?;
            let tail = tail_of(&cut.transcript, budget);
            let name = format!("{:?}", cut.part).to_lowercase();
            let talk = cut.chat.quotables().filter(|quotable| quotable.is_talk);
            if talk.map(|quotable| quotable.tokens).sum::<usize>() > MIN_LONG_TOKENS {
                rows.entry(format!("{name}, long"))
                    .or_default()
                    .count(cut, &brief, &tail);
            }
            rows.entry(name).or_default().count(cut, &brief, &tail);
            if choice.show {
                show(cut, &brief);
            }
        }
        for (name, scores) in rows {
            println!(
                "{name:<22}{:>5}{:>7}{budget:>8}{:>7.1}{:>7.1}{:>7.1}{:>7.1}{:>9.1}",
                scores.cuts,
                scores.kept.all,
                scores.kept.percent(),
                scores.tail_kept.percent(),
                scores.stale.percent(),
                scores.tail_stale.percent(),
                scores.binding.percent(),
            );
        }
    }
    Ok(())
}

fn show(cut: &Cut, brief: &str) {
    println!("=== {} after line {}\n{brief}\n", cut.session, cut.lines);
    let brief = normalised(brief);
    for fact in cut.facts.iter().filter(|fact| !fact.is_in(&brief)) {
        println!("MISSING {}: {}", fact.kind, fact.wordings.join(" | "));
    }
}

/// The baseline: the names of the edited files, and then each whole message that still fits, from
/// the end of the chat backwards.
fn tail_of(transcript: &Transcript, budget_tokens: usize) -> String {
    let steps = || transcript.events.iter().rev().map(|event| &event.step);
    let mut files = String::new();
    for step in steps() {
        let Step::Call(Action::Change(changes), _) = step else {
            continue;
        };
        for name in changes
            .iter()
            .filter_map(|change| change.path.rsplit('/').next())
        {
            if files.len() < MAX_FILE_LIST_BYTES && !files.split(' ').any(|known| known == name) {
                files.extend([name, " "]);
            }
        }
    }
    let messages = steps().filter_map(|step| match step {
        Step::Summary(text) => Some(text.as_str()),
        step => step.said(),
    });
    let mut tail = String::new();
    let mut spent = 0;
    for text in std::iter::once(files.as_str()).chain(messages) {
        // Each message costs two tokens more, for what stands between messages.
        let cost = count_tokens(text) + 2;
        if spent + cost <= budget_tokens {
            spent += cost;
            tail.extend([text, "\n"]);
        }
    }
    tail
}
