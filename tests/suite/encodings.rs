//! Text in any ordinary encoding reads the same at every door.

use std::fs;

use encoding_rs::{BIG5, GBK, SHIFT_JIS, WINDOWS_1252};
use serde_json::json;

use crate::support::{Home, text};

type Encode = fn(&str) -> Vec<u8>;

const SIMPLIFIED: &str = "仓库下周一开始盘点，所有订单都会推迟两天发货。";
const SAMPLES: [(&str, Encode); 5] = [
    (SIMPLIFIED, |text| GBK.encode(text).0.into()),
    (
        "倉庫下週一開始盤點，所有訂單都會延後兩天出貨。",
        |text| BIG5.encode(text).0.into(),
    ),
    (
        "倉庫は来週の月曜日から棚卸しを始めます。",
        |text| SHIFT_JIS.encode(text).0.into(),
    ),
    (
        "Zoë’s façade costs €40 – “très cher” for a café.",
        |text| WINDOWS_1252.encode(text).0.into(),
    ),
    (SIMPLIFIED, |text| {
        "\u{feff}"
            .encode_utf16()
            .chain(text.encode_utf16())
            .flat_map(u16::to_le_bytes)
            .collect()
    }),
];

#[test]
fn every_door_reads_each_encoding() {
    for (words, encode) in SAMPLES {
        let home = Home::new();
        home.write("note.txt", encode(words));
        home.write(
            "chat.json",
            encode(&json!([{"role": "user", "content": words}]).to_string()),
        );
        home.write("dated.txt", encode(&format!("2026-03-01 {words}")));
        home.write("v/page.md", encode(words));
        home.write("v/table.csv", encode(&format!("id,note\r\n1,{words}\r\n")));
        home.write("v/saved.html", encode(&format!("<p>{words}</p>")));
        home.out(&["remember", "saved", "--file", "note.txt"]);
        home.out(&["import", "dated.txt", "--name", "imported"]);
        home.out(&["vault", "add", "v"]);
        let piped = home.run_with_input(&["prepare", "-", "--task", "anything"], &encode(words));
        let replies = [
            String::from_utf8(piped.stdout).unwrap(),
            home.out(&["prepare", "note.txt", "--task", "anything"]),
            home.out(&["handoff", "chat.json"]),
            home.out(&["export", "saved"]),
            home.out(&["export", "imported"]),
            home.out(&["read", "page.md", "--name", "v"]),
            home.out(&["read", "table.csv", "--name", "v"]),
            home.out(&["read", "saved.html", "--name", "v"]),
        ];
        for (door, reply) in replies.iter().enumerate() {
            assert!(reply.contains(words), "door {door}: {reply}");
        }
    }
}

#[test]
fn binary_data_with_no_zero_byte_is_refused() {
    let home = Home::new();
    let mut random = fastrand::Rng::with_seed(7);
    home.write(
        "noise",
        (0..400).map(|_| random.u8(1..)).collect::<Vec<u8>>(),
    );
    home.fails(&["remember", "n", "--file", "noise"], "not_text", "binary");
}

#[test]
fn a_page_in_another_encoding_is_written_back_whole_and_its_bytes_are_kept() {
    let home = Home::new();
    let original = GBK.encode(SIMPLIFIED).0;
    home.write("v/Knowledge Base/Notes/stock.md", &original);
    home.out(&["vault", "add", "v"]);
    home.out(&["revise", "stock", "pin", "--name", "v"]);
    assert!(
        home.read("v/Knowledge Base/Notes/stock.md")
            .ends_with(SIMPLIFIED)
    );
    assert_eq!(home.files_holding(&original).len(), 1);

    home.write("v/Knowledge Base/Notes/stock.md", &original);
    let version = home.data(&["read", "stock", "--name", "v"])["page"]["version"].take();
    home.out(&[
        "revise",
        "stock",
        "correct",
        "재고 📦",
        "--if-version",
        text(&version),
        "--name",
        "v",
    ]);
    assert!(
        home.read("v/Knowledge Base/Notes/stock.md")
            .ends_with("재고 📦\n")
    );
    let copies = home.files_holding(&original);
    assert!(
        copies.len() == 2
            && copies
                .iter()
                .all(|copy| fs::read(copy).unwrap() == *original)
    );
}

// Only Linux takes the locale from the environment.
#[cfg(target_os = "linux")]
#[test]
fn a_short_or_central_european_text_is_read_as_the_users_country_writes() {
    for (locale, encoding, words) in [
        ("zh_CN.UTF-8", GBK, "端口"),
        ("zh_TW.UTF-8", BIG5, "會議"),
        (
            "pl_PL.UTF-8",
            encoding_rs::WINDOWS_1250,
            "Zażółć gęślą jaźń",
        ),
        ("zh_CN.UTF-8", WINDOWS_1252, "A café for Müller costs £4."),
    ] {
        let home = Home::new();
        home.write("note.txt", encoding.encode(words).0);
        let save = ["remember", "saved", "--file", "note.txt"];
        home.json_in("", &[("LANG", locale)], &save);
        assert!(home.out(&["export", "saved"]).contains(words), "{words}");
    }
}
