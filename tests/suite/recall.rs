//! Preparing and recalling give today's answer, and assert only what is certain.

use serde_json::{Value, json};
use tomc_engine::count_tokens;

use crate::support::{Home, text};

/// Lines that give no value and answer no question.
fn small_talk(count: usize) -> Vec<String> {
    let people = ["neighbour", "postman", "gardener", "baker", "tailor"];
    let deeds = [
        "admired",
        "painted",
        "sketched",
        "described",
        "dusted",
        "polished",
        "borrowed",
    ];
    let things = ["lantern", "teapot", "bicycle", "violin", "hammock", "globe"];
    let line = |n: usize| {
        let (who, deed, thing) = (people[n % 5], deeds[n % 7], things[n % 6]);
        format!("The {who} {deed} the {thing} before the rain.")
    };
    (0..count).map(line).collect()
}

/// Writes the lines to `chat.json` as one user's messages.
fn write_chat(home: &Home, lines: &[String]) {
    let message = |line| json!({"role": "user", "content": line});
    let messages: Value = lines.iter().map(message).collect();
    home.write("chat.json", messages.to_string());
}

/// Prepares a long chat that has each of these messages at its place.
fn prepared(placed: &[(usize, &str)], task: &str, budget: &str) -> String {
    let home = Home::new();
    let mut lines = small_talk(300);
    for &(place, line) in placed {
        lines[place] = line.to_owned();
    }
    write_chat(&home, &lines);
    let result = home.data(&["prepare", "chat.json", "--task", task, "--budget", budget]);
    text(&result["memory"]).to_owned()
}

fn recalled(home: &Home, task: &str) -> String {
    text(&home.data(&["recall", "n", "--task", task])["memory"]).to_owned()
}

fn recalled_from_notes(notes: &[&str]) -> String {
    let home = Home::new();
    for note in notes {
        home.out(&["remember", "n", note]);
    }
    recalled(&home, "everything")
}

#[test]
fn a_hit_brings_the_replies_that_share_no_word_with_the_task() {
    let thread = [
        (100, "Ana: the choir rehearses in the Tithe Barn"),
        (101, "Ben: roof's leaking again"),
        (102, "Ana: ugh, seriously?"),
        (103, "Ben: vicar offered us Saint Olave's, I said yes"),
    ];
    let memory = prepared(&thread, "Where does the choir rehearse?", "120");
    assert!(memory.contains("Saint Olave's"), "{memory}");
    assert!(!memory.contains("[STATE]"), "{memory}");
}

#[test]
fn a_clear_answer_is_not_padded_to_the_budget() {
    let answer = [(100, "Refunds need approval from Dana.")];
    let memory = prepared(&answer, "Who approves refunds?", "2000");
    assert!(memory.contains("Dana"), "{memory}");
    assert!(count_tokens(&memory) < 400, "{memory}");
}

#[test]
fn a_change_that_a_reply_may_have_taken_back_is_not_certain() {
    let thread = [
        (100, "Ola: I think you know this, but the log level is WARN"),
        (101, "Ola: log level = WARN"),
        (102, "Ben: I changed the log level to TRACE"),
        (103, "Ola: you WHAT"),
        (104, "Ben: on my laptop!! I promise"),
    ];
    let memory = prepared(&thread, "What is the log level?", "200");
    assert!(
        memory.starts_with("[STATE?] log level = TRACE (u102; later: u103)"),
        "{memory}"
    );
}

#[test]
fn a_value_that_a_chat_gave_once_and_talked_over_is_quoted_and_not_asserted() {
    let cases = [
        [
            "Change the sender to Postmark.",
            "Oh. Not right before Christmas.",
            "Which sender?",
        ],
        [
            "我约了师傅，宽带升到2000兆",
            "师傅说线路不支持",
            "宽带是多少兆？",
        ],
    ];
    for [change, reply, task] in cases {
        let memory = prepared(&[(100, change), (101, reply)], task, "120");
        assert!(
            memory.contains(change) && memory.contains(reply),
            "{memory}"
        );
        assert!(!memory.contains("[STATE"), "{memory}");
    }
}

#[test]
fn a_speakers_next_remark_does_not_make_the_last_one_old() {
    let memory = recalled_from_notes(&["Wes: the app supports Android 8 and up", "Wes: approved"]);
    assert!(!memory.contains("[STATE]"), "{memory}");
}

#[test]
fn a_distant_change_in_other_words_is_quoted_and_the_old_value_is_not_certain() {
    let cases = [
        [
            "The launch date is March 3.",
            "Launch has been pushed back to April 14.",
            "What is the launch date?",
        ],
        [
            "上线日期是3月3日。",
            "上线推迟到4月14日了。",
            "上线日期是哪天？",
        ],
        [
            "We use Hugo as the generator.",
            "Correction: we moved to Eleventy.",
            "Which generator?",
        ],
    ];
    for [old, new, task] in cases {
        let memory = prepared(&[(20, old), (200, new)], task, "200");
        let mut records = memory.lines().filter(|line| line.starts_with("[STATE"));
        assert!(memory.contains(new), "{memory}");
        assert!(
            records.any(|record| record.ends_with("(u20; later: u200)")),
            "{memory}"
        );
    }
}

#[test]
fn a_question_about_a_schedule_gets_its_line_and_no_count() {
    let schedule = [(100, "Backups run every six hours.")];
    let memory = prepared(&schedule, "How often do backups run?", "200");
    assert!(
        memory.contains("six hours") && !memory.contains("[COUNT]"),
        "{memory}"
    );
}

#[test]
fn notes_about_different_things_do_not_replace_each_other() {
    let unrelated = [
        [
            "Login bug ticket\nOwner: Alice",
            "Billing export ticket\nOwner: Bob",
        ],
        [
            "Payment gateway notes. The timeout is 30 seconds.",
            "Redis cache notes. The timeout is 5 seconds.",
        ],
        ["The meeting room is Birch.", "Actually, make it Cedar."],
    ];
    for notes in unrelated {
        let memory = recalled_from_notes(&notes);
        assert!(!memory.contains("[STATE"), "{memory}");
    }
    let memory = recalled_from_notes(&[
        "Login bug ticket\nOwner: Alice",
        "Billing export ticket\nOwner: Bob",
        "Login bug ticket\nOwner: Chen",
    ]);
    assert!(
        memory.starts_with("[STATE] Owner (Login bug ticket) = Chen (#2)\n2"),
        "{memory}"
    );
}

#[test]
fn keys_that_were_given_never_merge() {
    let home = Home::new();
    for (key, value) in [
        ("version", "1.3"),
        ("current version", "1.4"),
        ("new version", "2.0"),
    ] {
        home.out(&["remember", "n", value, "--key", key]);
    }
    let memory = recalled(&home, "version");
    assert!(
        !memory.contains("[STATE") && memory.contains("#2 `new version` = 2.0"),
        "{memory}"
    );
}

#[test]
fn a_notebook_that_fits_has_its_numbers_and_says_which_value_is_current() {
    let memory = recalled_from_notes(&["port = 7001", "Two lines\n\nof a note.", "port = 7002"]);
    let (record, rest) = memory.split_once('\n').unwrap();
    let (_day, entries) = rest.split_once('\n').unwrap();
    assert_eq!(record, "[STATE] port = 7002 (#2)");
    assert_eq!(
        entries,
        "#0 port = 7001\n#1 Two lines\n\nof a note.\n#2 port = 7002"
    );
}

#[test]
fn a_large_notebook_gives_the_same_answer_and_at_most_4000_tokens() {
    for size in [100, 10_400] {
        let home = Home::new();
        let mut lines = small_talk(size);
        lines[size / 4] = "database = MySQL".to_owned();
        lines[size / 2] = "We switched from MySQL to Postgres.".to_owned();
        for dump in 0..4 {
            lines[size * 3 / 4 + dump] = format!("The old MySQL dump {dump} is archived.");
        }
        write_chat(&home, &lines);
        home.out(&["remember", "n", "--file", "chat.json"]);
        let memory = recalled(&home, "Which database?");
        let record = format!("[STATE] database = Postgres (#{})", size / 2);
        assert!(memory.starts_with(&record), "{memory}");
        assert!(count_tokens(&recalled(&home, "summarise")) <= 4000);
    }
}

#[test]
fn a_huge_entry_does_not_crowd_out_the_note_that_answers() {
    let home = Home::new();
    home.out(&["remember", "n", "Refunds need approval from Dana."]);
    let filler = "The export ran, and we looked at who handles the list of all our customers.\n";
    let log = filler.repeat(30_000) + "Somebody asked about refunds. An approval button moved.\n";
    home.write("log.txt", log);
    home.out(&["remember", "n", "--file", "log.txt"]);
    let memory = recalled(&home, "Who handles approval of refunds?");
    assert!(memory.contains("#0 Refunds need approval"), "{memory}");
}
