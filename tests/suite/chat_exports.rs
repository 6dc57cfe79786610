//! What is saved of a chat: who said what on which day. An old chat never passes for today's.

use serde_json::{Value, json};

use crate::chat_formats::chat_log;
use crate::support::{Home, text};

#[test]
fn other_json_and_a_timetable_are_saved_as_they_are() {
    let home = Home::new();
    let review = json!({"author": "Ana", "date": "2025-01-13", "text": "Very good", "stars": 5});
    let timetable = "Breakfast 8:00\nWe meet in the hall.\nKeynote 9:30\nYou will need a badge.";
    let weight = json!({"name": "weight", "date": "2025-01-13", "value": "71"});
    for (name, content) in [
        ("reviews", json!([review, review]).to_string()),
        ("weights", json!([weight, weight]).to_string()),
        ("timetable", timetable.to_owned()),
        (
            "timeline",
            "2025-01-13 10:02 Alert: we lost the database.\n2025-01-13 10:15 Action: we restored it.".to_owned(),
        ),
        ("plan", "Jan 13 10:00 Ana: I will present the roadmap.\nJan 14 10:00 Bo: I will demo it.".to_owned()),
    ] {
        home.write(name, &content);
        assert_eq!(home.data(&["remember", name, "--file", name])["added_entries"], 1);
        assert_eq!(home.data(&["prepare", name, "--task", "anything"])["memory"], content);
    }
}

#[track_caller]
fn check_that_todays_port_stands(home: &Home, name: &str, save_old_chat: &[&str]) {
    home.out(&["remember", name, "port = 7002"]);
    home.out(&[&["remember", name], save_old_chat].concat());
    let recalled = home.data(&["recall", name, "--task", "port"]);
    let memory = text(&recalled["memory"]);
    let entries = memory.trim_start_matches("[STATE] port = 7002 (#0)\n");
    assert!(
        entries.starts_with("2025-01-13\n") && entries.find("7001") < entries.find("7002"),
        "{name}: {memory}"
    );
}

#[test]
fn an_old_chat_is_saved_under_its_own_day_however_that_is_spelt() {
    let home = Home::new();
    let dates = [
        json!({"created_at": "2025-01-13T09:00:00Z"}),
        json!({"createdAt": {"$date": 1_736_758_800_000_i64}}),
        json!({"create_time": 1_736_758_800.25}),
        json!({"ts": "1736758800.000100"}),
        json!({"timestamp": 1_736_758_800_000_000_i64}),
        json!({"time": "1/13/25, 9:00\u{202f}AM"}),
        json!({"time": "09:00", "date": "13.01.2025"}),
        json!({"date": "Mon, 13 Jan 2025 09:00:00 +0100"}),
        json!({"time": "Mon Jan 13 09:00:00 CET 2025"}),
        json!({"time": "Montag, 13. Januar 2025"}),
        json!({"时间": "2025年1月13日 下午3:05"}),
        json!({"time": "二〇二五年一月十三日"}),
        json!({"time": 20_250_113}),
        json!({"metadata": {"posted": "13-Jan-25"}}),
    ];
    for (number, mut message) in dates.into_iter().enumerate() {
        message["role"] = "user".into();
        message["content"] = "Which one?".into();
        home.write(
            "old.json",
            json!([message, {"role": "assistant", "content": "port = 7001"}]).to_string(),
        );
        check_that_todays_port_stands(
            &home,
            &format!("spelling {number}"),
            &["--file", "old.json"],
        );
    }
    let pasted = "13/01/2025, 09:00 - Ana: port = 7001\n13/01/2025, 09:01 - Bo: Thanks!";
    check_that_todays_port_stands(&home, "pasted", &[pasted]);
    check_that_todays_port_stands(
        &home,
        "excerpt",
        &["王磊 2025-01-13 09:00\nport = 7001\n\n李娜 2025-01-13 09:01\n收到"],
    );
    home.out(&["remember", "plan", &pasted.replace("2025", "2099")]);
    assert!(
        !home
            .out(&["search", "--name", "plan"])
            .contains("2099-01-13")
    );
    assert!(
        home.out(&["recall", "pasted", "--task", "port"])
            .contains(pasted)
    );

    assert!(
        home.out(&["handoff", "old.json"])
            .contains("last active 2025-01-13")
    );
}

#[test]
fn the_whole_file_decides_whether_the_day_or_the_month_comes_first() {
    let home = Home::new();
    let write = |times: &[&str]| {
        let chat: Value = times
            .iter()
            .map(|time| json!({"role": "user", "content": "Hello", "time": time}))
            .collect();
        home.write("chat.json", chat.to_string());
    };
    for (times, day) in [
        (&["02/03/2026", "01/13/2026"][..], "2026-02-03"),
        (&["02/03/2026", "13/01/2026"], "2026-03-02"),
        (&["11/01/2026", "12/01/2026", "01/02/2026"], "2026-01-11"),
        (
            &["25/01/30", "25/01/31", "25/02/01", "25/02/02"],
            "2025-01-30",
        ),
        (&["14/03/25"], "2025-03-14"),
        (&["28/03/25, 09:05"], "2025-03-28"),
        (&["28/03/25", "29/03/25"], "2025-03-28"),
    ] {
        write(times);
        assert!(
            home.out(&["prepare", "chat.json", "--task", "hello"])
                .starts_with(day),
            "{times:?}"
        );
    }
    write(&["02/03/2026", "02/04/2026"]);
    home.fails(
        &["prepare", "chat.json", "--task", "hello"],
        "malformed_history",
        "day or its month",
    );
}

#[test]
fn a_date_that_cannot_be_read_is_named_and_never_saved_as_today() {
    let home = Home::new();
    let chat =
        |time: &str| json!([{"role": "user", "content": "port = 7001", "time": time}]).to_string();
    for (content, cause) in [
        (chat("a while ago"), "not a date"),
        (chat("2025-02-30"), "not a date"),
        (chat("Jan 13, 9:00"), "has no year"),
        (
            "2/3/25, 09:00 - Ana: port = 7001\n2/3/25, 09:01 - Bo: Thanks!".to_owned(),
            "day or its month",
        ),
    ] {
        home.write("old", &content);
        home.fails(
            &["remember", "notes", "--file", "old"],
            "malformed_history",
            cause,
        );
        home.fails(&["remember", "notes", &content], "malformed_history", cause);
    }
    assert_eq!(home.data(&["status"])["notebooks"], 0);

    home.write("old", chat("a while ago"));
    assert!(
        home.out(&["prepare", "old", "--task", "port"])
            .starts_with("(date not understood)\n")
    );
    home.write("old", chat_log("2/3/25, %H:%M - NAME: TEXT\n"));
    let prepared = home.out(&["prepare", "old", "--task", "coach", "--budget", "100"]);
    assert!(
        prepared.contains("[NOTE] Some dates do not show") && prepared.contains("2/3/25"),
        "{prepared}"
    );
}

/// Saves a file, and returns each entry as its day, its speaker and its text.
fn saved(file: &str, content: &str) -> Vec<String> {
    let home = Home::new();
    home.write(file, content);
    home.out(&["remember", "n", "--file", file]);
    let export: Value = serde_json::from_str(&home.out(&["export", "n"])).unwrap();
    let shown = |entry: &Value| {
        let speaker = entry["speaker"].as_str().unwrap_or("nobody");
        format!(
            "{} {speaker}: {}",
            text(&entry["date"]),
            text(&entry["text"])
        )
    };
    export["entries"]
        .as_array()
        .unwrap()
        .iter()
        .map(shown)
        .collect()
}

#[test]
fn whatsapps_layout_decides_whatever_is_said_and_whoever_says_it() {
    let layouts = [
        "DAY/03/2025, 09:05 - NAME: TEXT\n",
        "DAY/03/2025 09:05 - NAME: TEXT\n",
        "3/DAY/25, 9:05\u{202f}AM - NAME: TEXT\n",
        "2025/3/DAY 上午9:05 - NAME: TEXT\n",
        "[DAY.03.25, 09:05:07] NAME: TEXT\r\n",
        "\u{200e}[DAY/03/2025 09:05:07] NAME: TEXT\n",
    ];
    let said = [
        "Invoice sent",
        "Etwa 120 pro Nacht",
        "Trae las entradas",
        "Error 4",
    ];
    let casts = [
        ["Ana", "Bo", "Ana", "Bo"],
        ["Ana", "Ana", "Ana", "+49 170 1234567"],
        ["Ana"; 4],
    ];
    for layout in layouts {
        for names in casts {
            let mut chat = String::new();
            let mut expected = Vec::new();
            for (day, (name, said)) in (14..).zip(names.into_iter().zip(said)) {
                let line = layout.replace("DAY", &day.to_string());
                chat += &line.replace("NAME", name).replace("TEXT", said);
                expected.push(format!("2025-03-{day} {name}: {said}"));
            }
            assert_eq!(saved("chat.txt", &chat), expected, "{chat}");
        }
    }
}

#[test]
fn logs_diaries_and_other_tables_stay_whole() {
    for content in [
        "[14/03/2025 09:05:07] Server: started\n[14/03/2025 09:05:08] Server: listening",
        "[14/03/2025, 09:05:07] nginx: started\n[14/03/2025, 09:05:08] nginx: stopped",
        "[14/03/2025, 09:05:07] Server: started\n[14/03/2025, 09:05:08] ERROR: disk full",
        "14/03/2025 09:05:07 - Worker: started\n14/03/2025 09:05:08 - Worker: done",
        "2025-03-14 09:05 - Alert: disk full\n2025-03-14 09:15 - Alert: cleared",
        "14/03/2025 08:00 - Breakfast: eggs\n14/03/2025 13:00 - Lunch: soup",
        "14/03/2025, 08:00 - Breakfast: eggs\n14/03/2025, 13:00 - Lunch: soup",
        "14/03/2025, 08:00 - Mood: I feel fine!\n14/03/2025, 09:00 - Gym: legs\n\
         14/03/2025, 22:00 - Sleep: early\n15/03/2025, 08:00 - Mood: I am tired",
        "[14/03/2025, 08:00:00] 早餐: 鸡蛋\n[14/03/2025, 13:00:00] 工作: 写周报",
        "14/03/2025, 08:00 - Woke early\n14/03/2025, 13:00 - Walked to town",
        "date,author,text,stars\n2025-03-14,Ana,Good,5\n2025-03-15,Bo,Poor,1",
        "date,name,value\n2025-03-14,weight,71\n2025-03-15,weight,70",
        "time,speaker,text\n1.5,Ana,Welcome\n4.25,Bo,Thanks",
    ] {
        let entries = saved("file", content);
        assert!(
            entries.len() == 1 && entries[0].ends_with(&format!("nobody: {content}")),
            "{entries:?}"
        );
    }
}

#[test]
fn wechats_table_gives_the_local_day_whole_texts_and_no_markup() {
    let table = "CreateTime,StrContent,StrTime,NickName\n\
        1741906800,\"好,\n周四见\",2025-03-14 07:00:00,小明\n\
        1741906860,<msg><img length='9'/></msg>,2025-03-14 07:01:00,小红\n";
    assert_eq!(
        saved("chat.csv", table),
        [
            "2025-03-14 小明: 好,\n周四见",
            "2025-03-14 小红: [attachment]"
        ]
    );
}

#[test]
fn telegrams_page_gives_joined_and_forwarded_messages_to_their_sender() {
    let page = r#"<html><body><div class="text bold">Trip</div>
        <div class="message service"><div class="body details">2 March 2025</div></div>
        <div class="message default clearfix"><div class="body">
          <div class="pull_right date details" title="02.03.2025 23:59:00">23:59</div>
          <div class="from_name">Ana <span class="details">via @gif</span></div>
          <div class="text">Tea &amp; <strong>cake</strong><br>See <a href="https://a.example/m">the map</a></div>
        </div></div>
        <div class="message default clearfix joined"><div class="body">
          <div class="pull_right date details" title="03.03.2025 00:01:00">00:01</div>
          <div class="forwarded body">
            <div class="from_name">Bo <span class="date details" title="01.01.2020 10:00:00">2020</span></div>
            <div class="text">Gate 4</div>
          </div>
        </div></div>
        <div class="message default clearfix joined"><div class="body">
          <div class="pull_right date details" title="03.03.2025 00:02:00">00:02</div>
          <div class="media_wrap clearfix"><div class="title bold">plan.pdf</div><div class="status details">2 KB</div></div>
        </div></div></body></html>"#;
    assert_eq!(
        saved("messages.html", page),
        [
            "2025-03-02 Ana: Tea & cake\nSee the map (https://a.example/m)",
            "2025-03-03 Ana: [forwarded from Bo]\nGate 4",
            "2025-03-03 Ana: [attachment] plan.pdf",
        ]
    );
}

#[test]
fn a_short_year_that_could_stand_at_either_end_is_refused() {
    let home = Home::new();
    let cause = "year comes first or last";
    for dates in [&["14/03/23", "14/03/24", "14/03/25"][..], &["25/03/14"]] {
        let lines: String = dates
            .iter()
            .map(|date| format!("{date} A note\n"))
            .collect();
        home.write("diary.txt", lines);
        home.fails(&["import", "diary.txt"], "invalid_argument", cause);
        let chat: Value = dates
            .iter()
            .map(|date| json!({"role": "user", "content": "Hello", "time": date}))
            .collect();
        home.fails(
            &["remember", "n", &chat.to_string()],
            "malformed_history",
            cause,
        );
    }
    assert_eq!(home.data(&["status"])["notebooks"], 0);
}

#[test]
fn one_message_or_a_chat_in_a_logs_layout_keeps_its_day() {
    let home = Home::new();
    let chats = [
        "13/01/2025, 09:00 - Ana: port = 7001",
        "[13/01/2025, 09:00:07] Ana: port = 7001",
        "王磊 2025-01-13 09:00\nport = 7001",
        "2025-01-13 09:05 - Ana: port = 7001\n2025-01-13 09:06 - Ana: Done",
        "2025-01-13 09:05 - Ana: Done\n2025-01-13 09:06 - Bo: Invoice 7001",
        "[13/01/2025 09:05:07] Ana: Done\n[13/01/2025 09:05:09] Bo: Invoice 7001",
    ];
    for (number, chat) in chats.into_iter().enumerate() {
        assert_eq!(
            saved("chat.txt", chat),
            [format!("2025-01-13 nobody: {chat}")]
        );
        check_that_todays_port_stands(&home, &format!("pasted {number}"), &[chat]);
    }
    home.fails(
        &["remember", "n", "2/3/25, 09:00 - Ana: port = 7001"],
        "malformed_history",
        "day or its month",
    );
    assert!(
        !saved("note.txt", "The cert expired 2025-01-13 09:00\nRenew it.")[0].starts_with("2025")
    );
}

#[test]
fn an_imported_note_with_no_date_is_as_old_as_its_file_and_replaces_nothing() {
    let home = Home::new();
    let entity = json!({"name": "shop", "entityType": "app", "observations": ["port = 7001"]});
    home.out(&["remember", "own", "port = 7002"]);
    home.write("memory.jsonl", entity.to_string());
    let reply = home.data(&["import", "memory.jsonl", "--name", "own"]);
    assert!(text(&reply["remarks"][0]).contains("no date for 2 entries"));
    let recalled = home.out(&["recall", "own", "--task", "port"]);
    assert!(recalled.find("7001") < recalled.rfind("7002"), "{recalled}");
    let found = home.out(&["search", "port", "--name", "own"]);
    assert!(
        found
            .lines()
            .any(|line| line.contains("7001") && line.contains("(old")),
        "{found}"
    );

    let noon = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_736_769_600);
    let file = std::fs::File::options()
        .write(true)
        .open(home.path("memory.jsonl"));
    file.unwrap().set_modified(noon).unwrap();
    home.out(&["import", "memory.jsonl", "--name", "fresh"]);
    assert!(
        home.out(&["search", "port", "--name", "fresh"])
            .contains("2025-01-13")
    );
}
