//! A whole notebook within a budget.

use serde_json::json;
use tomc_engine::count_tokens;

use crate::support::{Home, Server, text};

fn filled(count: usize) -> Home {
    let home = Home::new();
    home.out(&[
        "remember",
        "n",
        "Ask before touching billing",
        "--key",
        "care",
    ]);
    home.import(
        "n",
        [
            "Otters are our mascot".to_owned(),
            "region = eu-west".to_owned(),
        ]
        .into_iter()
        .chain((3..count).map(|n| format!("Visit {n} went well"))),
    );
    home.out(&["revise", "1", "pin", "--name", "n"]);
    home
}

/// The first and last entry of each line of the log.
fn blocks(memory: &str) -> Vec<(usize, usize)> {
    let log = memory
        .rsplit("oldest first:\n")
        .next()
        .unwrap()
        .lines()
        .map(|line| line[1..].split(' ').next().unwrap());
    log.map(|ids| ids.split_once('-').unwrap_or((ids, ids)))
        .map(|(first, last)| (first.parse().unwrap(), last.parse().unwrap()))
        .collect()
}

fn tiles(blocks: &[(usize, usize)], first: usize, last: usize) -> bool {
    blocks[0].0 == first
        && blocks[blocks.len() - 1].1 == last
        && blocks.windows(2).all(|pair| pair[0].1 + 1 == pair[1].0)
}

#[test]
fn every_budget_is_kept_and_every_entry_is_covered() {
    let home = filled(700);
    for budget in [60, 150, 400, 1000, 3000, 50_000] {
        let woken = home.data(&["wake", "n", "--budget", &budget.to_string()]);
        let memory = text(&woken["memory"]);
        assert!(
            count_tokens(memory) <= budget && memory.ends_with("Visit 699 went well"),
            "{memory}"
        );
        if budget >= 400 {
            assert!(tiles(&blocks(memory), 0, 699), "{memory}");
            assert!(
                ["(pinned) Otters", "care: Ask before", "region = eu-west"]
                    .iter()
                    .all(|kept| memory.contains(kept)),
                "{memory}"
            );
        } else {
            assert!(text(&woken["summary"]).contains("oldest entries did not fit"));
        }
    }
    home.fails(
        &["wake", "n", "--budget", "5"],
        "budget_too_small",
        "5 tokens",
    );
}

#[test]
fn excerpts_stand_in_until_the_summary_that_is_due_is_written() {
    let home = filled(79);
    let mut server = Server::start(&home, "cursor");
    assert_eq!(
        server.call(
            "remember_memory",
            json!({"name": "n", "content": "One more"})
        )["summary_due"],
        "16-31"
    );
    let wake = json!({"name": "n", "budget": 400});
    let woken = server.call("wake_memory", wake.clone());
    let range = text(&woken["summaries_due"][0]);
    assert!(
        text(&woken["memory"]).contains(&format!("#{range} (excerpt of #"))
            && text(&woken["summary"]).contains("is due")
    );
    let zoomed = blocks(text(
        &server.call("read_memory", json!({"name": "n", "entry": range}))["memory"],
    ));
    assert!(
        zoomed.iter().all(|(first, last)| first == last)
            && format!("{}-{}", zoomed[0].0, zoomed[zoomed.len() - 1].1) == range
    );
    for summary in [
        "First try.",
        "Visits went\nwell, all of them, in the first days of March that year.",
    ] {
        server.call(
            "summarize_memory",
            json!({"name": "n", "range": range, "summary": summary}),
        );
    }
    assert!(
        text(&server.call("wake_memory", wake)["memory"])
            .contains(&format!("#{range} Visits went well,"))
    );
    for (range, cause) in [("1-4", "not a block"), ("64-127", "not reached")] {
        assert!(
            server
                .refusal(
                    "summarize_memory",
                    json!({"name": "n", "range": range, "summary": "x"})
                )
                .contains(cause)
        );
    }
}

#[test]
fn pages_stay_as_they_were_while_others_write() {
    let home = filled(5000);
    let mut server = Server::start(&home, "cursor");
    let (mut seen, mut page, mut pages) = (Vec::new(), json!(null), 0);
    while pages == 0 || !page.is_null() {
        let woken = server.call(
            "wake_memory",
            json!({"name": "n", "budget": 25_000, "page": page}),
        );
        assert!(woken.to_string().len() <= 20_000);
        seen.extend(blocks(text(&woken["memory"])));
        (page, pages) = (woken["next_page"].clone(), pages + 1);
        home.import("n", (0..300).map(|n| format!("Meanwhile {pages} {n}")));
    }
    assert!(pages > 2 && tiles(&seen, 0, 4999));
}
