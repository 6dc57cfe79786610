//! Retention and statistics, under a clock and a time zone that the test chooses.

#![expect(
    clippy::unwrap_used,
    reason = "in a test, a failed step is a failed test"
)]

mod common;

use std::cell::Cell;
use std::path::Path;

use common::{call, config_in};
use jiff::Timestamp;
use jiff::tz::{Offset, TimeZone};
use serde_json::{Map, Value, json};
use tomc_ops::{App, Config};

thread_local!(static NOW: Cell<Timestamp> = const { Cell::new(Timestamp::UNIX_EPOCH) });

/// Calls an operation in a new app, as a new process would, in a time zone 5:45 ahead of UTC.
fn call_in(folder: &Path, name: &str, input: Value) -> Map<String, Value> {
    let app = App::new(Config {
        clock: || NOW.get(),
        time_zone: || TimeZone::fixed(Offset::from_seconds(5 * 3600 + 45 * 60).unwrap()),
        ..config_in(folder)
    });
    call(&app, name, input).unwrap().data
}

#[test]
fn a_clock_that_leaps_and_comes_back_loses_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let at = |day: &str, name, input| {
        NOW.set(format!("{day}T12:00:00Z").parse().unwrap());
        call_in(folder.path(), name, input)
    };
    let snapshots = |day| at(day, "get_status", json!({}))["contexts"].clone();
    let note = |day, port: &str| {
        at(
            day,
            "remember_memory",
            json!({"name": "n", "key": "port", "content": port}),
        )
    };
    at(
        "2026-03-01",
        "prepare",
        json!({"input": {"text": "a = 1"}, "task": "a", "save": true, "as_messages": false}),
    );
    note("2026-03-01", "7001");
    note("2099-01-01", "7002");
    at("2099-01-01", "back_up", json!({}));
    note("2001-01-01", "7003");
    assert_eq!(snapshots("2026-03-02"), 1);
    let made = at("2026-03-02", "back_up", json!({"keep": 1}))["path"].clone();
    assert!(Path::new(made.as_str().unwrap()).exists());
    assert_eq!(
        at(
            "2026-03-02",
            "search_memory",
            json!({"name": "n", "query": "port"})
        )["results"][0]["text"],
        "7003"
    );

    // A long absence looks the same, until the clock has held for a day.
    assert_eq!(
        ["2027-03-01", "2027-03-03", "2026-03-02"].map(snapshots),
        [0, 0, 0]
    );
}

#[test]
fn one_call_with_a_clock_that_is_weeks_ahead_deletes_no_snapshot() {
    let folder = tempfile::tempdir().unwrap();
    let at = |day: &str, name, input| {
        NOW.set(format!("{day}T12:00:00Z").parse().unwrap());
        call_in(folder.path(), name, input)
    };
    let snapshots = |day| at(day, "get_status", json!({}))["contexts"].clone();
    at(
        "2026-03-01",
        "prepare",
        json!({"input": {"text": "a = 1"}, "task": "a", "save": true, "as_messages": false}),
    );
    at("2026-04-10", "change_settings", json!({"theme": "dark"}));
    assert_eq!(
        ["2026-03-01", "2026-04-10", "2026-03-02"].map(snapshots),
        [1, 0, 1]
    );

    // Someone who calls once a week has each call confirm the one before.
    assert_eq!(
        ["2026-04-10", "2026-04-17", "2026-03-02"].map(snapshots),
        [0, 0, 0]
    );
}

#[test]
fn the_window_counts_local_days_and_the_tool_utc_days() {
    let folder = tempfile::tempdir().unwrap();
    let call = |name, input| call_in(folder.path(), name, input);
    for time in [
        "2026-03-01T12:00:00Z",
        "2026-03-10T18:14:00Z",
        "2026-03-10T18:16:00Z",
    ] {
        NOW.set(time.parse().unwrap());
        call("prepare_context", json!({"history": "a = 1", "task": "a"}));
    }

    let local = call("get_usage_by_day", json!({"days": 14}));
    let days = local["days"].as_array().unwrap();
    assert_eq!(
        days.iter()
            .map(|day| day["preparations"].to_string())
            .collect::<String>(),
        "00010000000011"
    );
    assert_eq!(days[13]["name"], "2026-03-11");
    assert_eq!(
        ["today", "week", "all"].map(|period| local[period]["preparations"].clone()),
        [1, 2, 3]
    );
    assert_eq!(
        ["today", "7d", "all"].map(|period| {
            call("get_usage_stats", json!({"period": period}))["preparations"].clone()
        }),
        [2, 2, 3]
    );
}
