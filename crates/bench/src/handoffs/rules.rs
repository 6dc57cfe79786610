//! Plants written rules in real sessions, and counts those that survive a small brief.

use std::path::Path;

use tomc_engine::{Chat, Event, Language, Step, Transcript};

use super::cuts::{Part, brief_of, labels_folder, load_cuts, normalised};
use crate::Result;

const BUDGET_TOKENS: usize = 1000;
const RULES_PER_SESSION: usize = 5;
/// A rule that is planted is this far from the end at least, in percent of the session's events.
const MIN_PERCENT_AFTER: usize = 30;

#[derive(Default)]
struct Survival {
    planted: usize,
    quoted: usize,
    listed: usize,
}

pub(crate) fn print_survival(sessions: &Path, rules: &Path) -> Result<()> {
    let cuts = load_cuts(sessions, &labels_folder().join("cuts.jsonl"), |part| {
        part == Part::Unread
    })?;
    let file = std::fs::read_to_string(rules)?;
    let mut rules: Vec<&str> = file
        .lines()
        .filter_map(|line| line.strip_prefix("R\t"))
        .collect();
    let mut random = fastrand::Rng::with_seed(0);
    random.shuffle(&mut rules);

    let mut english = Survival::default();
    let mut chinese = Survival::default();
    for (rules, cut) in rules.chunks(RULES_PER_SESSION).zip(cuts.iter().cycle()) {
        let mut transcript = cut.transcript.clone();
        for rule in rules {
            plant(rule, &mut transcript, &mut random);
        }
        let brief = brief_of(&Chat::new(&transcript)?, BUDGET_TOKENS)?;
        let is_list = |section: &&str| {
            section.starts_with("Standing rules") || section.starts_with("长期规则")
        };
        let list = normalised(brief.split("\n## ").find(is_list).unwrap_or_default());
        for rule in rules {
            let survival = Language::of(rule).pick(&mut english, &mut chinese);
            survival.planted += 1;
            survival.quoted += usize::from(normalised(&brief).contains(&normalised(rule)));
            survival.listed += usize::from(list.contains(&normalised(rule)));
        }
    }
    for (
        language,
        Survival {
            planted,
            quoted,
            listed,
        },
    ) in [("English", english), ("Chinese", chinese)]
    {
        println!(
            "{language}: of {planted} rules, {quoted} are in the brief and {listed} under its rules"
        );
    }
    Ok(())
}

/// Puts a rule in a message of its own at a random place, or adds it to one of the user's messages.
fn plant(rule: &str, transcript: &mut Transcript, random: &mut fastrand::Rng) {
    let events = &mut transcript.events;
    let place = random.usize(1..=1 + events.len() * (100 - MIN_PERCENT_AFTER) / 100);
    let message = events[..place]
        .iter_mut()
        .rev()
        .find_map(|event| match &mut event.step {
            Step::User(text) => Some(text),
            _ => None,
        });
    match message {
        Some(text) if random.bool() => text.extend(["\n", rule]),
        _ => events.insert(place, Event::new(None, Step::User(rule.to_owned()))),
    }
}
