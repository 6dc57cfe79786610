//! A messenger's export keeps its speakers and its dates in every format.

use std::io::{Cursor, Write};

use jiff::civil::{DateTime, date};
use serde_json::{Value, json};

use crate::support::Home;

const PEOPLE: [&str; 3] = ["Ana Ruiz", "王磊", "Omar"];

const SMALL_TALK: [&str; 5] = [
    "ok",
    "Anyone for lunch?",
    "thanks!",
    "I am in a meeting",
    "see you at 10:30",
];

const PROMISE: &str = "I will book the coach";

/// Omar makes the promise in this turn, on 3 February 2025.
const PROMISE_TURN: usize = 101;

/// A chat of 200 turns, five hours apart.
fn turns() -> impl Iterator<Item = (DateTime, &'static str, &'static str)> {
    (0..200).map(|turn: usize| {
        let time =
            date(2025, 1, 13).at(9, 5, 7, 0) + jiff::SignedDuration::from_hours(5 * turn as i64);
        (
            time,
            PEOPLE[turn % 3],
            if turn == PROMISE_TURN {
                PROMISE
            } else {
                SMALL_TALK[turn % 5]
            },
        )
    })
}

/// The chat in a layout that is written as for `strftime`, with NAME and TEXT.
pub(crate) fn chat_log(layout: &str) -> String {
    turns()
        .map(|(time, name, said)| {
            time.strftime(layout)
                .to_string()
                .replace("NAME", name)
                .replace("TEXT", said)
        })
        .collect()
}

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// The last of `marks` that stands before the promise, which a reader takes for its own.
fn last_before_promise<'a>(
    prepared: &str,
    marks: impl Iterator<Item = &'a str>,
) -> Option<&'a str> {
    let before = &prepared[..prepared.find(PROMISE)?];
    marks
        .filter(|mark| before.contains(mark))
        .max_by_key(|mark| before.rfind(mark))
}

#[track_caller]
fn check_promise(export: impl AsRef<[u8]>, what: &str) {
    check_promise_in("export", export, what);
}

#[track_caller]
fn check_promise_in(file: &str, export: impl AsRef<[u8]>, what: &str) {
    let home = Home::new();
    home.write(file, export);
    let prepared = home.out(&[
        "prepare",
        file,
        "--task",
        "Who will book the coach?",
        "--budget",
        "120",
    ]);
    let days = prepared
        .lines()
        .filter(|line| line.parse::<jiff::civil::Date>().is_ok() && line.len() == 10);
    assert_eq!(
        last_before_promise(&prepared, PEOPLE.into_iter()),
        Some("Omar"),
        "{what}\n{prepared}"
    );
    assert_eq!(
        last_before_promise(&prepared, days),
        Some("2025-02-03"),
        "{what}\n{prepared}"
    );

    home.out(&["remember", "trip", "--file", file]);
    let found = home.out(&["search", "coach", "--name", "trip"]);
    assert!(
        found.contains("2025-02-03") && found.contains(&format!("Omar: {PROMISE}")),
        "{what}\n{found}"
    );
}

#[test]
fn a_chat_exported_as_text_keeps_its_speakers_and_dates() {
    for layout in [
        "\u{200e}[%-m/%-d/%y, %-I:%M:%S\u{202f}%p] NAME: TEXT\r\n",
        "%d/%m/%Y, %H:%M - NAME: TEXT\n",
        "%d.%m.%y, %H:%M - NAME: TEXT\nPS: more below\n",
        "%-d/%-m/%y %-I:%M da tarde - NAME: TEXT\n",
        "[%-d.%-m.%Y klo %H.%M.%S] ~\u{202f}NAME: TEXT\n",
        "[%Y/%-m/%-d 下午%-I:%M:%S] NAME: TEXT\n",
        "%y. %-m. %-d. 오후 %-I:%M - NAME: TEXT\n",
        "NAME %Y-%m-%d %H:%M:%S\nTEXT\n\n",
        "NAME\n%Y年%m月%d日 %H:%M\nTEXT\n\n",
        "%Y-%m-%d %-H:%M:%S NAME(10001)\nTEXT\n\n",
        "NAME, [%d.%m.%Y %H:%M]\nTEXT\n\n",
        "NAME, [%-d %b %Y at %H:%M:%S]:\nTEXT\n\n",
        "NAME — %m/%d/%Y %-I:%M %p\nTEXT\n",
        "[%-m/%-d/%Y %-I:%M %p] NAME\nTEXT\n",
        "%Y/%m/%d(%a)\n%H:%M\tNAME\tTEXT\n\n",
        "%A, %B %-d, %Y\nNAME\n  %-I:%M %p\nTEXT\n",
    ] {
        check_promise(chat_log(layout), layout);
    }
}

#[test]
fn a_pasted_chat_with_no_year_keeps_its_speakers_and_shows_its_days_as_written() {
    let home = Home::new();
    for layout in [
        "%A, %B %-d\nNAME  [%-I:%M %p]\nTEXT\n\n",
        "NAME  %B %-d at %-I:%M %p\nTEXT\n",
    ] {
        home.write("slack.txt", chat_log(layout));
        let prepared = home.out(&[
            "prepare",
            "slack.txt",
            "--task",
            "Who will book the coach?",
            "--budget",
            "120",
        ]);
        assert_eq!(
            last_before_promise(&prepared, PEOPLE.into_iter()),
            Some("Omar"),
            "{prepared}"
        );
        let days = ["January", "February 2", "February 3", "February 4"].into_iter();
        assert_eq!(
            last_before_promise(&prepared, days),
            Some("February 3"),
            "{prepared}"
        );
        home.fails(
            &["remember", "trip", "--file", "slack.txt"],
            "malformed_history",
            "has no year",
        );
    }
}

#[test]
fn a_chat_exported_as_json_keeps_its_speakers_and_dates() {
    let records = |record: &dyn Fn(String, i64, &str, &str) -> Value| -> Vec<Value> {
        let seconds = |time: DateTime| {
            jiff::tz::TimeZone::UTC
                .to_timestamp(time)
                .unwrap()
                .as_second()
        };
        turns()
            .map(|(time, name, said)| record(time.to_string(), seconds(time), name, said))
            .collect()
    };
    let slack = records(
        &|_, seconds, name, said| json!({"type": "message", "user": format!("U{}", name.len()), "ts": format!("{seconds}.000100"), "text": said}),
    );
    let users = json!(
        PEOPLE
            .map(|name| json!({"id": format!("U{}", name.len()), "profile": {"real_name": name}}))
    );
    let files = [
        ("users.json", users.to_string()),
        ("trip/2025-01-13.json", json!(slack).to_string()),
    ];
    check_promise(
        zipped(
            &files
                .each_ref()
                .map(|(name, content)| (*name, content.as_bytes())),
        ),
        "Slack",
    );

    let telegram = records(&|time, _, name, said| {
        let pieces = json!([&said[..1], {"type": "bold", "text": &said[1..]}]);
        json!({"id": 1, "type": "message", "date": time, "from": name, "from_id": "user1", "text": pieces})
    });
    check_promise(
        json!({"name": "Trip", "messages": telegram}).to_string(),
        "Telegram",
    );
    check_promise(
        json!({"chats": {"list": [{"name": "Trip", "messages": telegram}]}}).to_string(),
        "an account",
    );

    let commented = format!("// Exported today\n{}", json!(telegram));
    check_promise(&commented, "a comment");
    let home = Home::new();
    home.write("cut.json", commented.trim_end_matches(']'));
    home.fails(
        &["remember", "trip", "--file", "cut.json"],
        "malformed_history",
        "cut off",
    );

    let discord = records(
        &|time, _, name, said| json!({"type": "Default", "timestamp": time, "content": said, "author": {"id": "7", "name": name}}),
    );
    check_promise(
        json!({"channel": {"name": "trip"}, "messages": discord}).to_string(),
        "Discord",
    );

    let mut teams = records(
        &|time, _, name, said| json!({"messageType": "message", "createdDateTime": time, "from": {"user": {"displayName": name}}, "body": {"content": said}}),
    );
    teams.reverse();
    check_promise(json!({"value": teams}).to_string(), "Teams");
}

#[test]
fn chats_are_found_in_a_zip_and_in_a_zip_within_it() {
    let whatsapp = chat_log("[%d/%m/%Y, %H:%M:%S] NAME: TEXT\n");
    check_promise(
        zipped(&[("_chat.txt", whatsapp.as_bytes()), ("list.txt", b"milk")]),
        "WhatsApp",
    );

    let home = Home::new();
    let said =
        json!({"author": {"role": "user"}, "content": {"parts": ["Plan a walk around Porto."]}});
    let chats =
        json!([{"title": "Trip", "current_node": "a", "mapping": {"a": {"message": said}}}])
            .to_string();
    let mut zip = zipped(&[("conversations-000.json", chats.as_bytes())]);
    for _ in 0..2 {
        zip = zipped(&[
            ("Files.zip", &zipped(&[("a.png", b"")])),
            ("Activity/Conversations.zip", &zip),
        ]);
        home.write("portal.zip", &zip);
        assert!(
            home.out(&["handoff", "portal.zip"])
                .contains("walk around Porto")
        );
    }
    home.write("deep.zip", zipped(&[("portal.zip", &zip)]));
    home.fails(
        &["handoff", "deep.zip"],
        "not_a_transcript",
        "without conversations.json",
    );
}

#[test]
fn a_chat_exported_as_a_table_or_a_web_page_keeps_its_speakers_and_dates() {
    let wechat = "\u{feff}localId,Type,IsSender,StrContent,StrTime,Remark,NickName,Sender\r\n"
        .to_owned()
        + &chat_log("7,1,0,TEXT,%Y-%m-%d %H:%M:%S,,NAME,wxid_1\r\n");
    let plain = "Date;Time;From;Message\n".to_owned() + &chat_log("%d.%m.%Y;%H:%M;NAME;TEXT\n");
    let telegram = "<!DOCTYPE html>\n".to_owned()
        + &chat_log(
            r#"<div class="message default clearfix"><div class="body">
            <div class="pull_right date details" title="%d.%m.%Y %H:%M:%S UTC+01:00">%H:%M</div>
            <div class="from_name">NAME</div><div class="text">TEXT</div></div></div>"#,
        );
    for (file, export) in [
        ("a.csv", wechat),
        ("b.csv", plain),
        ("messages.html", telegram),
    ] {
        check_promise_in(file, &export, file);
        check_promise(&export, file);
    }
}
