//! Usage by day, with a clock and a time zone that the test chooses.

use std::sync::atomic::{AtomicI64, Ordering};

use jiff::Timestamp;
use jiff::tz::{Offset, TimeZone};
use serde_json::json;
use tomc_ops::{App, Caller, Config, Places, System, find_operation};

static NOW: AtomicI64 = AtomicI64::new(0);

#[test]
fn the_window_counts_local_days_and_the_tool_utc_days() {
    let folder = tempfile::tempdir().unwrap();
    let app = App::new(Config {
        database: folder.path().join("memory.sqlite3"),
        places: Places::new(System::THIS, folder.path().to_owned(), |_| None),
        program: Default::default,
        probe: |_| Ok(0),
        keychain: tomc_ops::Keychain { read: || Ok(None), write: |_| Ok(()) },
        clock: || Timestamp::from_second(NOW.load(Ordering::SeqCst)).unwrap(),
        time_zone: || TimeZone::fixed(Offset::from_seconds(5 * 3600 + 45 * 60).unwrap()),
    });
    let call = |name, input| (find_operation(name).unwrap().invoke)(&app, &Caller::person("cli"), input).unwrap().data;
    for time in ["2026-03-01T12:00:00Z", "2026-03-10T18:14:00Z", "2026-03-10T18:16:00Z"] {
        NOW.store(time.parse::<Timestamp>().unwrap().as_second(), Ordering::SeqCst);
        call("prepare_context", json!({"history": "a = 1", "task": "a"}));
    }

    let local = call("get_usage_by_day", json!({"days": 14}));
    let days = local["days"].as_array().unwrap();
    assert_eq!(days.iter().map(|day| day["preparations"].to_string()).collect::<String>(), "00010000000011");
    assert_eq!(days[13]["name"], "2026-03-11");
    assert_eq!(["today", "week", "all"].map(|period| local[period]["preparations"].clone()), [1, 2, 3]);
    assert_eq!(
        ["today", "7d", "all"].map(|period| call("get_usage_stats", json!({"period": period}))["preparations"].clone()),
        [2, 2, 3]
    );
}
