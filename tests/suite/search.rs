//! Finding entries.

use serde_json::json;

use crate::support::{Home, Server, ids, text};

#[test]
fn every_query_is_literal_text_and_finds_its_note_alone() {
    let home = Home::new();
    let notes = [
        "订单服务改用Redis做缓存锁",
        "We won the app award, and ops has 42 notes on config and C",
        "It won't build from app.config.ts",
        "OPS-42 is about std::fs in C++",
        "Do NOT glob with * or \"quotes\"",
        "請求書を再送する",
        "Money is stored as integer cents.",
        "文件保存在对象存储里",
    ];
    home.import("n", notes);
    let cases: [(&str, &[u64]); 21] = [
        ("缓存", &[0]),
        ("锁", &[0]),
        ("redis", &[0]),
        ("請求書", &[5]),
        ("订单服务的缓存用的是什么？", &[0]),
        ("won't", &[2]),
        ("app.config.ts", &[2]),
        ("OPS-42", &[3]),
        ("std::fs", &[3]),
        ("C++", &[3]),
        ("NOT", &[4]),
        ("*", &[4]),
        ("\"", &[4]),
        ("'", &[2]),
        ("OPS-43", &[]),
        ("How do we store money?", &[6]),
        ("integ", &[6]),
        ("cents OR NEAR(", &[6]),
        ("What is the capital of France?", &[]),
        (
            "Where did we put the spare wheel and its jack for the award?",
            &[],
        ),
        ("明天天气怎么样", &[]),
    ];
    for (query, expected) in cases {
        assert_eq!(
            ids(&home.data(&["search", query, "--name", "n"])),
            expected,
            "{query}"
        );
    }
    assert_eq!(
        ids(&home.data(&["search", "--regex", r"^(ops-\d+|MONEY)", "--name", "n"])),
        [6, 3]
    );
    home.fails(
        &["search", "--regex", "(open", "--name", "n"],
        "invalid_argument",
        "unclosed group",
    );
}

#[test]
fn a_word_counts_whatever_letters_it_has() {
    let home = Home::new();
    let notes = [
        "The maintenance dashboard is Ana's.",
        "We fixed the bug in the log.",
    ];
    home.import("n", notes);
    let found = home.data(&["search", "maintenance dashboard bug", "--name", "n"]);
    assert_eq!(ids(&found)[0], 0);
}

#[test]
fn filters_narrow_a_search_and_all_notebooks_must_be_asked_for() {
    let home = Home::new();
    home.write(
        "log.txt",
        "2026-01-05 Pool was tuned\n2026-02-05 Pool ran dry\n",
    );
    home.out(&["import", "log.txt", "--name", "a"]);
    home.out(&[
        "remember",
        "a",
        "Pool fix: more connections",
        "--category",
        "bug",
        "--tags",
        "redis,fix",
    ]);
    home.out(&["remember", "b", "Pool party"]);
    let found =
        |more: &[&str]| ids(&home.data(&[&["search", "pool", "--name", "a"], more].concat()));
    assert_eq!(
        [
            found(&["--from", "2026-02-05", "--to", "2026-02-05"]),
            found(&["--category", "BUG"]),
            found(&["--tags", "fix,other"])
        ],
        [vec![1], vec![2], vec![]]
    );
    home.fails(
        &["search", "pool"],
        "invalid_argument",
        "No notebook was named",
    );
    home.fails(
        &["search", "--name", "a", "--from", "5/1/2026"],
        "invalid_argument",
        "YYYY-MM-DD",
    );
    assert!(home.out(&["search", "party", "--all"]).starts_with("b #0 "));
    assert_eq!(ids(&home.data(&["search", "pool", "--all"])).len(), 4);
    assert!(
        home.out(&["search", "--name", "a", "--format", "toon"])
            .starts_with("results[3]{id,date,status,category,tags,text}:\n  2,")
    );
}

#[test]
fn pages_fit_the_client_and_give_each_match_once() {
    let home = Home::new();
    let long = format!(
        "{} The otter hides here. {}",
        "Some filler. ".repeat(3000),
        "More filler. ".repeat(1500)
    );
    home.import(
        "n",
        (0..200)
            .map(|n| format!("Otter {n} {}", "swims \"far\" ".repeat(30)))
            .chain([long]),
    );
    let mut server = Server::start(&home, "cursor");
    let (mut seen, mut offset) = (Vec::new(), json!(0));
    while !offset.is_null() {
        let result = server.result(
            "search_memory",
            json!({"name": "n", "query": "otter", "limit": 150, "offset": offset}),
        );
        let page = &result["structuredContent"];
        assert!(
            page.to_string().len() <= 20_000 && text(&result["content"][0]["text"]).len() <= 20_000
        );
        assert!(!ids(page).contains(&200) || page.to_string().contains("…The otter hides here."));
        seen.extend(ids(page));
        offset = page["next_offset"].clone();
    }
    seen.sort_unstable();
    assert_eq!(seen, (0..=200).collect::<Vec<_>>());
}

#[test]
fn an_old_entry_is_found_behind_thousands_that_share_its_words() {
    let home = Home::new();
    let noise = (0..8000).map(|n| format!("{} report {n}", ["Billing", "Export"][n % 2]));
    home.import(
        "n",
        ["Billing export runs at night".to_owned()]
            .into_iter()
            .chain(noise),
    );
    assert_eq!(
        ids(&home.data(&["search", "billing export", "--name", "n"]))[0],
        0
    );
}

/// A note, and one of its words written in another way.
const OTHER_SPELLINGS: [[&str; 2]; 10] = [
    ["訂單逾時後會自動退貨。", "订单"],
    ["发票由财务部门开具。", "發票"],
    ["客服的回覆要留底。", "回复"],
    ["The cafe\u{301} in Orle\u{301}ans opens late.", "Orléans"],
    ["Zoë keeps the résumé folder.", "re\u{301}sume\u{301}"],
    ["Ticket ＯＰＳ－４２ covers the outage.", "OPS-42"],
    ["Redis holds the carts.", "Ｒｅｄｉｓ"],
    ["ﾃﾞｰﾀﾍﾞｰｽ sits in Osaka.", "データベース"],
    [
        "\u{1112}\u{1161}\u{11ab}\u{1100}\u{1173}\u{11af} fonts ship apart.",
        "한글",
    ],
    ["\u{2f42}件 from the scanner.", "文件"],
];

#[test]
fn a_word_is_found_however_it_is_written_and_is_shown_as_stored() {
    let home = Home::new();
    let filler =
        |number: usize| format!("Filler remark {number} is about gardening and the weather.");
    let mut notes: Vec<String> = Vec::new();
    for [note, _] in OTHER_SPELLINGS {
        notes.push(note.to_owned());
        notes.extend(
            (0..30)
                .map(|number| filler(notes.len() + number))
                .collect::<Vec<_>>(),
        );
    }
    home.import("n", &notes);
    home.write("history.txt", notes.join("\n"));
    for [note, query] in OTHER_SPELLINGS {
        for command in [
            ["search", query, "--name", "n"].as_slice(),
            &["recall", "n", "--task", query, "--budget", "128"],
            &["prepare", "history.txt", "--task", query, "--budget", "128"],
        ] {
            assert!(home.out(command).contains(note), "{command:?}");
        }
    }
}

#[test]
fn a_value_set_in_one_chinese_script_is_replaced_in_the_other() {
    let home = Home::new();
    home.import("n", ["訂單上限 = 50", "订单上限 = 80"]);
    let woken = home.out(&["wake", "n"]);
    assert!(
        woken.contains("(old 訂單上限: replaced by #1) 訂單上限 = 50"),
        "{woken}"
    );
}

#[test]
fn a_regex_a_key_and_a_tag_find_the_other_chinese_script_and_merge_nothing() {
    let home = Home::new();
    home.out(&[
        "remember",
        "n",
        "訂單逾時 30 分鐘後退貨。",
        "--key",
        "訂單規則",
        "--tags",
        "後端",
    ]);
    home.out(&["remember", "n", "Bu\u{308}ro 12", "--key", "bu\u{308}ro"]);
    let finds: [(&[&str], &str); 5] = [
        (&["search", "--regex", r"订单逾时 \d+"], "退貨"),
        (&["search", "--tags", "后端"], "退貨"),
        (&["read", "订单规则"], "退貨"),
        (&["search", "--regex", r"büro \d"], "ro 12"),
        (&["read", "büro"], "ro 12"),
    ];
    for (command, words) in finds {
        let found = home.out(&[command, &["--name", "n"]].concat());
        assert!(found.contains(words), "{command:?}: {found}");
    }

    home.out(&[
        "remember",
        "n",
        "Noodles are served at noon.",
        "--key",
        "麵",
    ]);
    home.fails(
        &["forget-entry", "面", "--name", "n", "--yes"],
        "not_found",
        "no entry",
    );
    let face = home.data(&[
        "remember",
        "n",
        "Faces are blurred in photos.",
        "--key",
        "面",
    ]);
    assert!(face["supersedes"].is_null());
    assert!(home.out(&["read", "麵", "--name", "n"]).contains("Noodles"));
    assert!(home.out(&["read", "面", "--name", "n"]).contains("Faces"));
}

#[test]
fn a_search_that_finds_nothing_says_that_there_are_other_notebooks() {
    let home = Home::new();
    home.repository("shop");
    home.json_in("shop", &[], &["remember", "The port is 7002."]);
    let summary = || home.json_in("shop", &[], &["search", "lease"])["data"]["summary"].take();
    assert_eq!(summary(), "Nothing matches.");
    home.out(&["remember", "office", "The lease ends in May."]);
    assert_eq!(
        summary(),
        "Nothing matches. --all also searches 1 other notebook."
    );
}
