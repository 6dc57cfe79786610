//! A quotation stands under its own heading, and a log's rare line outlives the copies of a common one.

use crate::support::Home;

fn prepare(history: &str, task: &str, budget: usize) -> String {
    let home = Home::new();
    home.write("history.txt", history);
    home.out(&[
        "prepare",
        "history.txt",
        "--task",
        task,
        "--budget",
        &budget.to_string(),
    ])
}

const DECISION: &str = "After the survey we agreed that the Pro plan should cost less.";
const ROUTINE: &str =
    "- Two candidates are in the pipeline.\n- Support tickets are down.\n- The release went out.\n";

#[test]
fn a_quotation_stands_under_its_own_heading() {
    for heading in [
        "# Weekly sync 2025-07-NN",
        "#### Team NN",
        "Team NN\n=======",
        "**Team NN**",
        "Weekly sync, July NN",
        "NN July 2025",
        "07/NN/2025",
        "7月NN日 星期一 晴",
        "第NN章 定价",
        "【第NN周】",
        "v1.NN.0",
        "Team NN:",
    ] {
        let section = |number: usize| {
            let decision = match number {
                11 => "Decision: the Pro plan gets a price of its own.",
                21 => DECISION,
                _ => "",
            };
            format!(
                "{}\nAttendees: Sam, Kim\n{ROUTINE}{decision}\n\n",
                heading.replace("NN", &number.to_string())
            )
        };
        let prepared = prepare(
            &(10..30).map(section).collect::<String>(),
            "What is the price of the Pro plan?",
            150,
        );
        let above = &prepared[..prepared
            .find(DECISION)
            .unwrap_or_else(|| panic!("{prepared}"))];
        let title = |number: usize| {
            heading
                .lines()
                .next()
                .unwrap()
                .replace("NN", &number.to_string())
        };
        assert_eq!(
            (10..30).max_by_key(|&number| above.rfind(&title(number))),
            Some(21),
            "{prepared}"
        );
    }
}

#[test]
fn labels_that_recur_in_minutes_do_not_hide_the_next_meetings_title() {
    for title in [
        "Weekly sync 2025-07-NN",
        "\nWeekly sync\nDate: NN/07/2025",
        "\nNN Team",
    ] {
        let meeting = |day: usize| {
            let decision = if day == 21 {
                format!("{DECISION}\n")
            } else {
                String::new()
            };
            let title = title.replace("NN", &day.to_string());
            format!(
                "{title}\nAttendees: Sam, Kim\nHiring: we have two candidates in the pipeline.\n{decision}"
            )
        };
        let prepared = prepare(&(10..30).map(meeting).collect::<String>(), "Pro plan", 80);
        let above = &prepared[..prepared.find(DECISION).unwrap()];
        let mark = |day: usize| {
            title
                .lines()
                .last()
                .unwrap()
                .replace("NN", &day.to_string())
        };
        assert_eq!(
            (10..30).max_by_key(|&day| above.rfind(&mark(day))),
            Some(21),
            "{prepared}"
        );
    }
}

#[test]
fn a_changelogs_line_comes_with_its_release_and_its_section() {
    let release = |minor: usize| {
        let removed = if minor == 7 {
            "### Removed\n- The legacy exporter.\n\n"
        } else {
            ""
        };
        format!(
            "## [1.{minor}.0] - 2025-03-{:02}\n\n### Added\n{ROUTINE}\n{removed}",
            minor + 1
        )
    };
    let prepared = prepare(
        &(0..20).rev().map(release).collect::<String>(),
        "legacy exporter",
        45,
    );
    let places = ["## [1.7.0]", "### Removed", "legacy exporter"].map(|words| prepared.find(words));
    assert!(places[0].is_some() && places.is_sorted(), "{prepared}");
}

#[test]
fn a_section_with_no_date_does_not_take_that_of_the_one_before() {
    let minutes = format!(
        "## 2025-07-07\n{}## Ideas\n{DECISION}\n",
        ROUTINE.repeat(30)
    );
    let prepared = prepare(&minutes, "Pro plan", 25);
    assert!(
        prepared.contains("## Ideas") && prepared.contains(DECISION) && !prepared.contains("2025"),
        "{prepared}"
    );
}

/// A log of 1,200 lines with 150 copies of `common` and one `rare`. ID, NUMBER and CLOCK differ from line to line.
fn log(routine: &str, common: &str, rare: &str) -> String {
    let line = |number: u32| {
        let kind = match number {
            701 => rare,
            400..1000 if number.is_multiple_of(4) => common,
            _ => routine,
        };
        let id = format!("{:08x}", number.wrapping_mul(0x9e37_79b9));
        let clock = format!("04:{:02}:{:02}", number / 60, number % 60);
        kind.replace("ID", &id)
            .replace("NUMBER", &(number * 7 % 1000).to_string())
            .replace("CLOCK", &clock)
            + "\n"
    };
    (0..1200).map(line).collect()
}

#[test]
fn a_logs_rare_line_and_its_repeated_match_are_both_quoted() {
    for (routine, common, rare, task, wanted) in [
        (
            "2025-12-30TCLOCKZ INFO req=ID GET /orders/NUMBER",
            "2025-12-30TCLOCKZ ERROR req=ID timeout acquiring connection",
            "2025-12-30TCLOCKZ FATAL worker-2 out of heap space",
            "Why do connections time out?",
            ["timeout acquiring", "heap space"],
        ),
        (
            "\x1b[32mINFO\x1b[0m req=ID served",
            "\x1b[31mERROR\x1b[0m req=ID timeout",
            "\x1b[31mFATAL\x1b[0m req=ID served",
            "Why is there a timeout?",
            ["ERROR req=", "FATAL req="],
        ),
        (
            "2025-06-03 CLOCK UTC [NUMBER] LOG:  duration: NUMBER ms",
            "2025-06-03 CLOCK UTC [NUMBER] ERROR:  could not serialize access, transaction NUMBER",
            "2025-06-03 CLOCK UTC [NUMBER] LOG:  parameter isolation changed",
            "Why could it not serialize access?",
            ["could not serialize", "isolation changed"],
        ),
        (
            r#"{"time":"CLOCK","level":"info","user":"ID","message":"served"}"#,
            r#"{"time":"CLOCK","level":"error","user":"ID","message":"upstream refused"}"#,
            r#"{"time":"CLOCK","level":"warn","user":"ID","message":"certificate expired"}"#,
            "What went wrong?",
            ["upstream refused", "certificate expired"],
        ),
        (
            "Dec 30 CLOCK web app[NUMBER]: job ID done",
            "Dec 30 CLOCK web app[NUMBER]: job ID failed\n    at Pool.take(Pool.java:NUMBER)",
            "Dec 30 CLOCK web app[NUMBER]: job ID failed\nCaused by: java.io.IOException: no space left\n    at Disk.write(Disk.java:9)",
            "Why do jobs fail?",
            ["no space left", "Disk.write"],
        ),
        (
            "10.0.0.1 - - [30/Dec/2025:CLOCK +0000] \"GET /item/NUMBER HTTP/1.1\" 200",
            "10.0.0.1 - - [30/Dec/2025:CLOCK +0000] \"POST /cart/NUMBER HTTP/1.1\" 429",
            "10.0.0.1 - - [30/Dec/2025:CLOCK +0000] \"GET /item/NUMBER HTTP/1.1\" 502",
            "What happened to the cart?",
            ["\" 429", "\" 502"],
        ),
        (
            "2025-12-30 CLOCK [信息] 订单NUMBER处理完成",
            "2025-12-30 CLOCK [错误] 请求ID获取连接超时",
            "2025-12-30 CLOCK [信息] 磁盘已满，进程退出",
            "为什么连接超时？",
            ["连接超时", "磁盘已满"],
        ),
    ] {
        let prepared = prepare(&log(routine, common, rare), task, 600);
        assert!(
            wanted.iter().all(|words| prepared.contains(words)),
            "{wanted:?}\n{prepared}"
        );
    }
}
