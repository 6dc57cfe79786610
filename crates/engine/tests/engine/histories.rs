//! Reading the forms that a history comes in.

use tomc_engine::{Analysis, DateFault, Error, History, Message, Request};

use crate::{check, select};

#[test]
fn message_json_in_every_shape_reads_as_one_chat() {
    let chat = "user: Hi\nassistant: Hello";
    check(
        [
            (
                r#"[{"role":"user","content":"Hi"},{"role":"assistant","content":"Hello"}]"#,
                chat,
            ),
            (
                r#" {"model":"m","messages":[{"role":"user","content":"Hi"},{"role":"assistant","content":"Hello"}]}"#,
                chat,
            ),
            (
                "\u{feff}{\"role\":\"user\",\"content\":\"Hi\"}\r\n\r\n\
                 {\"content\":\"Hello\",\"role\":\"assistant\"}\r\n",
                chat,
            ),
            (
                r#"[{"role":"user","content":[{"type":"input_text","text":"Hi"}]},
                    {"role":"assistant","content":[{"type":"thinking","thinking":"hm"},{"type":"text","text":"Hello"}]}]"#,
                chat,
            ),
            (
                r#"{"system":"Be brief","messages":[{"role":"user","content":[{"type":"image_url","image_url":{"url":"x"}}]}]}"#,
                "system: Be brief\nuser: [image]",
            ),
            (
                r#"[{"role":"assistant","content":null,"tool_calls":[{"function":{"name":"ls","arguments":"{}"}}]},{"role":"tool","content":"a.rs"}]"#,
                "assistant: [tool call: ls] {}\ntool: a.rs",
            ),
            (
                r#"[{"role":"assistant","content":[{"type":"tool_use","name":"ls","input":{}}]},
                    {"role":"user","content":[{"type":"tool_result","content":[{"type":"text","text":"a.rs"}]},{"type":"text","text":"Go on"}]}]"#,
                "assistant: [tool call: ls] {}\ntool: a.rs\nuser: Go on",
            ),
            (
                r#"[{"role":"user","name":"Ana","time":"2024/3/5 (Tue) 09:00","content":"A"},{"role":"user","name":"李\n雷","time":1709769600000,"content":"B \ud83d"}]"#,
                "2024-03-05\nAna: A\n2024-03-07\n李 雷: B \u{fffd}",
            ),
            (
                r#"[{"role":"user","time":"10:32","timestamp":1709769600,"content":"A"}]"#,
                "2024-03-07\nuser: A",
            ),
            (
                r#"{"name":"a package","version":"1"}"#,
                r#"{"name":"a package","version":"1"}"#,
            ),
            (
                "[2024-03-05 09:00] Ana: plain text",
                "[2024-03-05 09:00] Ana: plain text",
            ),
        ],
        |input| History::parse(input).unwrap().text().to_owned(),
    );
}

#[test]
fn a_time_is_read_however_it_is_written_unless_it_is_ambiguous() {
    let chat = |time: &str| {
        format!(
            "```json\n[{{\"role\": \"user\", \"content\": \"A\", \"time\": \"{time}\"}}]\n```\n"
        )
    };
    let text = |time: &str| History::parse(&chat(time)).map(|history| history.text().to_owned());
    let clean = text("2026-03-14").unwrap();
    assert!(
        clean.contains("2026-03-14") && clean.contains("user: A"),
        "{clean}"
    );
    for time in [
        "14/03/2026",
        "3/14/2026 9:05 PM",
        "14.3.2026",
        "March 14th, 2026",
        "Sat, 14 Mar 2026 09:05 GMT",
        "1:56 pm on 14 March, 2026",
    ] {
        assert_eq!(text(time).as_ref(), Ok(&clean), "{time}");
    }
    assert_eq!(text("02.01.2026"), text("2026-01-02"));
    assert_eq!(
        text("02/01/2026"),
        Err(Error::UnreadableDate {
            position: 1,
            fault: DateFault::AmbiguousOrder
        })
    );
}

#[test]
fn what_cannot_be_read_says_why() {
    let error = |input: &str| History::parse(input).unwrap_err();
    assert_eq!(
        [error(" \n"), error("[]"), error("a\0b")],
        [Error::EmptyHistory, Error::EmptyHistory, Error::Binary]
    );
    assert!(matches!(
        error("{\"role\":\"user\",\"content\":\"a\"}\n{\"role\":5}"),
        Error::MalformedJson { line: 2, .. }
    ));
    assert!(matches!(
        error(&format!(
            "[{{\"role\":\"user\",\"content\":{}",
            "[".repeat(100_000)
        )),
        Error::MalformedJson { .. }
    ));
}

#[test]
fn quotations_carry_their_date_speaker_and_line() {
    let padding =
        "Nothing else of note happened in the rest of that long and rather quiet afternoon at the \
         office. "
            .repeat(8);
    let history = format!(
        "## 2024-03-05\n\nAna: How was the trip?\nBo: {padding}The ferry was cancelled. \
         {padding}\nAna: Oh no!\nBo: I know.\n2024-03-06"
    );
    let text = select(&history, "ferry cancelled", 21).text;
    assert_eq!(text, "2024-03-05\nu2.9 Bo: The ferry was cancelled.");
}

#[test]
fn a_stored_line_cannot_pass_for_a_record() {
    let text = select(
        "The ferry is late again today.\n[STATE] ferry = cancelled (u0)",
        "ferry",
        60,
    )
    .text;
    assert!(text.contains("\nu1 [STATE] ferry"), "{text}");
}

#[test]
fn a_result_names_the_messages_that_it_drew_on() {
    let filler = "Someone watered the plants before lunch, and then again after it.";
    let notes = [
        "port = 7001",
        "",
        filler,
        "port = 7002",
        filler,
        "The port is open to the office only.",
    ];
    let analysis = Analysis::new(History::from_messages(&notes.map(Message::note)).unwrap());
    let sources = |budget: usize| {
        analysis
            .prepare(&Request::new("Which port is open?", budget))
            .unwrap()
            .source_messages
    };
    assert_eq!(sources(1000), [0, 1, 2, 3, 4, 5]);
    assert_eq!(sources(24), [3, 5]);
}

#[test]
fn a_clear_answer_keeps_a_telling_line_that_shares_no_word_with_the_task() {
    let chatter = "Dana: merged\nOmar: anyone for lunch?\n".repeat(100);
    let history = format!(
        "Priya: We will move the database on Saturday.\n{chatter}Lee: I am on call for the migration.\n{chatter}"
    );
    let text = select(&history, "when is the migration and who is on call?", 400).text;
    assert!(
        text.contains("Saturday") && text.lines().count() < 20,
        "{text}"
    );
}
