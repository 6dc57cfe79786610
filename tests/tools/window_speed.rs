//! `window-speed HISTORY` times the real window and weighs the tray. docs/benchmarks.md gives the method.

#![allow(
    clippy::unwrap_used,
    clippy::print_stdout,
    reason = "it prints its figures, and a failed step ends the run"
)]

#[cfg(target_os = "linux")]
#[allow(dead_code, unused_imports, reason = "the tests use the rest")]
#[path = "../suite/support/mod.rs"]
mod support;

#[cfg(not(target_os = "linux"))]
fn main() {
    panic!("the window is measured on Linux");
}

#[cfg(target_os = "linux")]
fn main() {
    let home = support::Home::new();
    std::fs::copy(
        std::env::args().nth(1).expect("a long history"),
        home.path("history"),
    )
    .unwrap();
    support::showcase::fill(&home, "en");
    linux::weigh_tray(&home);
    linux::time_window(&home);
}

#[cfg(target_os = "linux")]
mod linux {
    use std::collections::HashMap;
    use std::fs::read_to_string;
    use std::path::PathBuf;
    use std::thread::sleep;
    use std::time::Duration;

    use jiff::Timestamp;

    use crate::support::desktop::Desktop;
    use crate::support::webdriver::Window;
    use crate::support::{Home, binary, wait_until};

    const IDLE: Duration = Duration::from_secs(60);

    /// `frame` resolves once the page has been painted, and `until` once it has been with its condition true.
    const CLOCK: &str = "const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
        const until = async (holds) => { while (!holds()) await new Promise((done) => setTimeout(done)); await frame(); };
        const time = async (work) => { const start = performance.now(); await work(); return performance.now() - start; };
        const scroll = async (list) => {
            const times = [];
            for (let step = 0; step < 200; step++) times.push(await time(() => { list.scrollTop += 60; return frame(); }));
            return times;
        };";

    fn family(process: u32) -> Vec<u32> {
        let threads = std::fs::read_dir(format!("/proc/{process}/task"))
            .into_iter()
            .flatten()
            .flatten();
        let children: String = threads
            .filter_map(|thread| read_to_string(thread.path().join("children")).ok())
            .collect();
        children
            .split_whitespace()
            .flat_map(|child| family(child.parse().unwrap()))
            .chain([process])
            .collect()
    }

    fn sum_over(process: u32, file: &str, read: impl Fn(&str) -> u64) -> u64 {
        family(process)
            .iter()
            .filter_map(|id| read_to_string(format!("/proc/{id}/{file}")).ok())
            .map(|text| read(&text))
            .sum()
    }

    /// The time of a whole process is given only in steps of 10 ms.
    fn nanoseconds_by_thread(process: u32) -> HashMap<PathBuf, u64> {
        let threads = std::fs::read_dir(format!("/proc/{process}/task")).unwrap();
        let time_of = |thread: PathBuf| {
            let times = read_to_string(thread.join("schedstat")).ok()?;
            Some((thread, times.split(' ').next()?.parse().ok()?))
        };
        threads
            .flatten()
            .filter_map(|thread| time_of(thread.path()))
            .collect()
    }

    fn report_idle(state: &str, process: u32) {
        let number = |word: &str| word.parse::<u64>().unwrap();
        sleep(Duration::from_secs(10));
        let before = nanoseconds_by_thread(process);
        sleep(IDLE);
        let after = nanoseconds_by_thread(process);
        let spent = after
            .iter()
            .map(|(thread, time)| time - before.get(thread).unwrap_or(&0));
        let share = spent.sum::<u64>() as f64 / IDLE.as_nanos() as f64;
        let kilobytes = sum_over(process, "smaps_rollup", |text| {
            text.lines()
                .filter_map(|line| line.strip_prefix("Pss:")?.split_whitespace().next())
                .map(number)
                .sum()
        });
        println!(
            "{state:<44}{} MB, {:.3}% of a core",
            kilobytes / 1000,
            100.0 * share
        );
    }

    pub(super) fn weigh_tray(home: &Home) {
        let mut desktop = Desktop::with_tray(home);
        let process = desktop.start(binary("tomc-desktop"), &["--hidden"]).id();
        report_idle("Tray, before anything is counted", process);
        desktop.click_tray_icon();
        desktop.focus("TOMC");
        sleep(Duration::from_secs(3));
        desktop.press("ctrl+o");
        desktop.answer_dialog("Open a history", "history");
        desktop.focus("TOMC");
        wait_until("the handoff", || {
            desktop.press("ctrl+Return");
            !desktop.clipboard().is_empty()
        });
        desktop.close_window();
        report_idle("Tray, after preparing the history", process);
    }

    fn report(what: &str, times: impl IntoIterator<Item = f64>) {
        let mut times: Vec<f64> = times.into_iter().collect();
        times.sort_by(f64::total_cmp);
        let at = |percent: usize| times[(times.len() - 1) * percent / 100];
        println!(
            "{what:<44}median {:.0} ms, 95th percentile {:.0}, slowest {:.0}",
            at(50),
            at(95),
            at(100)
        );
    }

    pub(super) fn time_window(home: &Home) {
        let mut desktop = Desktop::with_tray(home);
        let window = Window::launch(&mut desktop);
        let measure = |script: &str| -> Vec<f64> {
            let times = window.evaluate(&format!("{CLOCK} {script}"));
            serde_json::from_value(times.clone()).unwrap_or_else(|_| panic!("{times}"))
        };
        let open = |_| {
            desktop.close_window();
            sleep(Duration::from_secs(2));
            let clicked = Timestamp::now().as_millisecond() as f64;
            desktop.click_tray_icon();
            sleep(Duration::from_secs(2));
            window.reattach();
            measure(
                "const marks = () => performance.getEntriesByName('usable');
                await until(() => marks().length); return [performance.timeOrigin + marks()[0].startTime]",
            )[0] - clicked
        };
        report("Tray click to a usable window", (0..9).map(open));

        desktop.press("ctrl+o");
        desktop.answer_dialog("Open a history", "history");
        window.shows("//*[contains(@class, 'quote left')]");
        println!(
            "{}",
            window.evaluate("return document.querySelector('output').textContent")
        );
        let typing = "const [task, times] = ['What did we decide about the database and the deadline?', []];
            const type = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value').set;
            const [field, result] = ['.controls input', '.result .rows'].map((name) => document.querySelector(name));
            for (let length = 1; length <= task.length; length++) {
                if (task[length - 1] === ' ') continue;
                await new Promise((done) => setTimeout(done, 100));
                times.push(await time(() => {
                    type.call(field, task.slice(0, length));
                    field.dispatchEvent(new Event('input', { bubbles: true }));
                    return until(() => [...result.querySelectorAll('.words')].some((row) => row.textContent === task.slice(0, length)));
                }));
            }
            return times";
        report("A keystroke to its painted result", measure(typing));
        report(
            "A frame, scrolling the source",
            measure("return scroll(document.querySelector('.source .rows'))"),
        );

        let copy = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000)
            INSERT INTO snapshot SELECT 'copy-' || i, title || i, source, NULL, NULL, client, i / 10, NULL, budget_tokens,
                input_tokens, output_tokens, counter, version, created_utc, stored_at - i, task, printf('%.8000c', 'x'), 0, NULL
            FROM n, (SELECT * FROM snapshot LIMIT 1)";
        home.sql().execute(copy, ()).unwrap();
        sleep(Duration::from_secs(2));
        let listing = "const [times, screens] = [[], document.querySelectorAll('nav button')];
            for (let round = 0; round < 9; round++) {
                screens[6].click();
                await new Promise((done) => setTimeout(done, 500));
                times.push(await time(() => { screens[2].click(); return until(() => document.querySelector('.card')); }));
            }
            return times";
        report("Listing 5,000 snapshots", measure(listing));
        report(
            "A frame, scrolling them",
            measure("return scroll(document.querySelector('.master .rows'))"),
        );
    }
}
