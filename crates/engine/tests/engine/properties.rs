//! What holds for every input, checked on seeded random ones.

use std::collections::BTreeMap;

use fastrand::Rng;
use tomc_engine::{
    Analysis, CharCap, Delivered, Edits, Error, History, Limits, Redactor, Request, count_tokens,
};

use crate::{analyse, select, values};

/// Pieces that the parsers care about, to be thrown together.
const PIECES: &str = "port|staging|the|we|changed|to|is|now|from|not|make|it|about|Cedar|7001|March|14,|instead of|copies|if|'s|don't|and|that|my|for|last week|\
    端口|改成|了|是|把|从|不要|用|的|如果|关于|几次|上周|3月4日|。|，|？|：|＝|=|: |; |, |. |? |(|)|\"|`|'|“|”|**|—|\
     -[owns]->|relation: owns|how many times|```|---|\
    \n|\n|\n|\n\n|\r\n|\nAna: |\nUser: |\nAssistant: |\n2024-03-04\n|\n- |\t|😀|é|İ|ß|\u{301}|\
     \u{feff}|\u{2028}|\u{a0}|\\|[STATE]|u3|password=|C++|today is 1|\
    \n# |\n## 3 May 2024|\n===|\n第三章|\nBo 2024-03-04 09:05:07\n|\n[2/3/24, 9:05 PM] Bo: |\n  \
     下午9:05\n|\nDate: 13.01.2025|ERROR|\u{200e}";

fn noise(random: &mut Rng, pieces: usize) -> String {
    let choices: Vec<&str> = PIECES.split('|').chain(["\n| a | b |"]).collect();
    let piece = |_| match random.u8(..20) {
        0 => random.char('\u{1}'..=char::MAX).to_string(),
        1..8 => choices[random.usize(..choices.len())].to_owned(),
        _ => format!("{} ", choices[random.usize(..choices.len())]),
    };
    (0..pieces).map(piece).collect()
}

#[test]
fn any_text_gives_verbatim_lines_in_order_within_both_limits_and_the_same_bytes_twice() {
    let rounds = std::env::var("TOMC_TEST_ROUNDS").map_or(600, |rounds| rounds.parse().unwrap());
    for seed in 0..rounds {
        let random = &mut Rng::with_seed(seed);
        let size = random.usize(1..900);
        let task_size = random.usize(1..8);
        let text = noise(random, size);
        let task = noise(random, task_size);
        let cap = [
            None,
            Some(CharCap::Plain(random.usize(1..1500))),
            Some(CharCap::Json(random.usize(1..1500))),
        ][random.usize(..3)];
        let limits = Limits {
            budget_tokens: random.usize(1..500),
            max_chars: cap,
        };
        let request = Request {
            task: &task,
            limits,
            ..Request::new("", 1)
        };
        Redactor::studying(&text).redact(&text);

        let Ok(analysis) = History::parse(&text).map(Analysis::new) else {
            continue;
        };
        let source = analysis.history().text();
        assert_eq!(analysis.tokens(), count_tokens(source), "seed {seed}");
        assert_eq!(
            analysis.prepare(&request),
            analyse(&text).prepare(&request),
            "seed {seed}"
        );
        let prepared = match analysis.prepare(&request) {
            Err(Error::NoRoom { .. } | Error::EmptyTask) => continue,
            outcome => outcome.unwrap(),
        };
        assert!(
            prepared.tokens == count_tokens(&prepared.text)
                && prepared.tokens <= limits.budget_tokens,
            "seed {seed}"
        );
        assert!(
            cap.is_none_or(|cap| cap.admits(&prepared.text)) && !prepared.text.is_empty(),
            "seed {seed}"
        );

        let lines: Vec<&str> = source
            .lines()
            .filter(|line| !line.trim().is_empty())
            .collect();
        let mut rest = prepared.text.as_str();
        for quote in &prepared.quotes {
            let quoted = &source[quote.span.clone()];
            assert!(
                lines[quote.label.line as usize].contains(quoted),
                "seed {seed}"
            );
            let Some((_, after)) = rest.split_once(quoted) else {
                panic!("seed {seed}: {quoted:?} is missing or out of order");
            };
            rest = after;
        }
        assert_eq!(
            Delivered::new(&analysis, &prepared).delta_to(&analysis, &prepared, limits),
            Some(tomc_engine::Delta::Unchanged)
        );
    }
}

#[test]
fn a_removed_line_is_never_quoted_and_a_pinned_one_is_while_it_has_room() {
    for seed in 0..300 {
        let random = &mut Rng::with_seed(seed);
        let Ok(analysis) = History::parse(&noise(random, 600)).map(Analysis::new) else {
            continue;
        };
        let pinned = [random.usize(..analysis.lines().len())];
        // A fence is quoted only with its whole block, which a removal might break.
        let is_fence = analysis
            .line(pinned[0])
            .text
            .trim_start()
            .starts_with("```");
        let removed: Vec<usize> = (0..analysis.lines().len())
            .filter(|&at| at != pinned[0] && random.bool() && !is_fence)
            .collect();
        let task = noise(random, 4);
        let budget = random.usize(400..2000);
        let request = Request {
            edits: Edits {
                pinned: &pinned,
                removed: &removed,
            },
            ..Request::new(&task, budget)
        };
        let Ok(prepared) = analysis.prepare(&request) else {
            continue;
        };
        let is_quoted = |place: &usize| prepared.quotes.iter().any(|quote| quote.segment == *place);
        assert!(
            prepared.tokens <= budget && is_quoted(&pinned[0]) && !removed.iter().any(is_quoted),
            "seed {seed}"
        );
    }
}

#[test]
fn replay_agrees_with_a_naive_oracle() {
    const KEYS: [&str; 5] = ["alpha", "beta_gamma", "端口", "delta.size", "K"];
    for seed in 0..300 {
        let random = &mut Rng::with_seed(seed);
        let mut lines = Vec::new();
        let mut oracle = BTreeMap::new();
        for _ in 0..random.usize(1..40) {
            let key = KEYS[random.usize(..KEYS.len())];
            let source = KEYS[random.usize(..KEYS.len())];
            let value = format!("v{}", random.u8(..));
            let (line, outcome) = match random.u8(..8) {
                0 => (
                    format!("{key} copies {source}"),
                    Some(
                        oracle
                            .get(source)
                            .cloned()
                            .unwrap_or("<UNKNOWN>".to_owned()),
                    ),
                ),
                1 => (format!("```|{key} = {value}|```"), None),
                2 => (format!("Is {key} = {value}?"), None),
                3 => (format!("- {key}: {value}"), Some(value)),
                4 => (format!("Update: {key}＝{value}"), Some(value)),
                _ => (format!("{key} = {value}"), Some(value)),
            };
            lines.push(line);
            oracle.extend(outcome.map(|value| (key, value)));
        }
        let found = values(&lines.join("|"));
        let mut found: Vec<&str> = found
            .split(" | ")
            .filter_map(|record| Some(record.split_once(" (u")?.0))
            .collect();
        found.sort_unstable();
        assert_eq!(
            found,
            oracle
                .iter()
                .map(|(key, value)| format!("{key} = {value}"))
                .collect::<Vec<_>>(),
            "seed {seed}"
        );
    }
}

#[test]
fn a_graph_with_cycles_and_heavy_branching_stays_bounded() {
    let edges: String = (0..60)
        .flat_map(|from| (0..60).map(move |to| format!("n{from} -[next]-> n{to}\n")))
        .collect();
    for task in [
        "Where does n0 lead?".to_owned(),
        format!("n0, relation: next{}", " > next".repeat(40)),
        "relation: next > next > missing".to_owned(),
    ] {
        let prepared = select(&edges, &task, 20_000);
        assert!(
            prepared.records.len() < 200
                && prepared.records.is_empty() == task.ends_with("missing"),
            "{task}"
        );
    }
}

#[test]
fn a_pinned_code_fence_keeps_its_block() {
    let block = "```sh\nmake quokka\nmake wombat\n```";
    let talk: String = (0..200)
        .map(|n| format!("The garden has {n} roses.\n"))
        .collect();
    let analysis = Analysis::new(History::parse(&format!("{talk}{block}\n{talk}")).unwrap());
    let is_fence = |&at: &usize| analysis.line(at).text.starts_with("```");
    let fences: Vec<usize> = (0..analysis.lines().len()).filter(is_fence).collect();
    assert_eq!(fences.len(), 2);
    for fence in fences {
        let request = Request {
            edits: Edits {
                pinned: &[fence],
                removed: &[],
            },
            ..Request::new("roses", 100)
        };
        let text = analysis.prepare(&request).unwrap().text;
        assert!(text.contains(block), "{text}");
    }
}
