//! State, copy, path and count records, in all their source forms.

use crate::{check, select, values};

#[test]
fn assignments_in_every_form_set_a_value() {
    check(
        [
            ("port = 7001|port=7002", "port = 7002 (u1)"),
            (
                "Framework: Flask|framework: FastAPI.",
                "Framework = FastAPI (u1)",
            ),
            (
                "- port = 1|* host: example.com|2. `mode = fast`|- **Owner:** Ana",
                "port = 1 (u0) | host = example.com (u1) | mode = fast (u2) | Owner = Ana (u3)",
            ),
            (
                "Update: port = 7002|Alice: mode = fast|Note: owner: Bo",
                "port = 7002 (u0) | mode = fast (u1) | owner = Bo (u2)",
            ),
            (
                "a = 1; b = 2;c=3, d = 4",
                "a = 1 (u0) | b = 2 (u0) | c = 3 (u0) | d = 4 (u0)",
            ),
            (
                "端口＝7001；数据库：TiDB。|更新：端口 = 7002",
                "端口 = 7002 (u1) | 数据库 = TiDB (u0)",
            ),
            (
                "порт = 1|ポート: 2|포트 = 3|पोर्ट = 4",
                "порт = 1 (u0) | ポート = 2 (u1) | 포트 = 3 (u2) | पोर्ट = 4 (u3)",
            ),
            (
                "url = https://example.com/?a=b&c=d|ports = [80, 443]",
                "url = https://example.com/?a=b&c=d (u0) | ports = [80, 443] (u1)",
            ),
            (
                "motto = \"slow; steady\"|retry_count = 3  # for now",
                "motto = \"slow; steady\" (u0) | retry_count = 3 (u1)",
            ),
            (
                "Thanks for waiting. Here is what we agreed: port = 7002",
                "port = 7002 (u0)",
            ),
            (
                "Staging: port = 7001|Prod: port = 443",
                "?port = 443 (u1; earlier: u0)",
            ),
            (
                "build: failing|build: ok|debug: false|status: blocked on a review by legal",
                "build = ok (u1) | debug = false (u2) | status = blocked on a review by legal (u3)",
            ),
            (
                "time to live = 60|端口:7002|我方负责人 = 张三|port = 2 because 1 is taken",
                "time to live = 60 (u0) | 端口 = 7002 (u1) | 我方负责人 = 张三 (u2) | port = 2 (u3)",
            ),
            (
                "Staging:|- port: 7001|Production:|- port: 443",
                "?port = 443 (u3; earlier: u1)",
            ),
        ],
        values,
    );
}

#[test]
fn code_front_matter_comparisons_examples_and_speakers_set_nothing() {
    let ignored = [
        "```|port = 9|```",
        "Try this: ```ini|port = 9|```",
        "~~~~|```|port = 9|~~~~",
        "Code:||    port = 9",
        "Alice: Redis|Bob: Postgres|Alice: Agreed|Bob: Done|Alice: Great|Bob: Merged|Alice: Nice",
        "张三：同意|李四：明天发布|张三：没问题|李四：我来处理|张三：辛苦",
        "port == 9",
        "port >= 9|port != 9|port += 9",
        "if port = 9 then stop",
        "Is port = 9?",
        "For example, port = 9",
        "Example: port = 9; mode = fast",
        "For example:|- port = 9",
        "比如 port = 9|例如：port = 9",
        "const port = 9;",
        "Alice: Are you there?|Bob: Flask|Alice: Django|Bob: I think so.",
        "小王：你们定了吗？|小李：杭州|小王：北京|小李：好的，我去问问。",
        "See https://example.com at 10:30|Step 1: Install",
    ];
    check(
        ignored.map(|lines| (format!("port = 1|{lines}"), "port = 1 (u0)")),
        values,
    );
    check(
        [("---|title: Notes|port: 9|---|port = 1", "port = 1 (u4)")],
        values,
    );
}

#[test]
fn a_copy_takes_the_value_of_its_moment() {
    check(
        [
            (
                "A = 1|B copies A|A = 2|C copies B",
                "A = 2 (u2) | B = 1 (u1, u0) | C = 1 (u3, u1, u0)",
            ),
            ("B copies A|A = 2", "B = <UNKNOWN> (u0) | A = 2 (u1)"),
            (
                "框架 = Flask；备用框架 copies 框架|旧框架复制框架|框架 = FastAPI",
                "框架 = FastAPI (u2) | 备用框架 = Flask (u0) | 旧框架 = Flask (u1, u0)",
            ),
            (
                "cache = redis|The cache is giving way to Valkey.|spare copies cache",
                "?cache = redis (u0; later: u1) | ?spare = redis (u2, u0; later: u1)",
            ),
            ("The script copies files.", ""),
        ],
        values,
    );
}

#[test]
fn a_tiny_budget_gives_the_current_value_and_the_copied_one_in_either_language() {
    let facts = "framework = Flask\nbackup_framework copies framework\nframework = FastAPI\n";
    let english = "The team spent most of the afternoon talking about the colours of the settings page, and nobody could agree on anything at all.\n";
    let chinese = "团队花了大半个下午讨论当前设置页的配色，从按钮一直聊到图标，又从图标聊回按钮，最后谁也没能说服谁，只好改天再聊。\n";
    for prose in [english, chinese] {
        for task in [
            "What are the current framework and the backup?",
            "当前的框架和备用框架分别是什么？",
            "现在的 framework 是什么？",
        ] {
            let text = crate::analyse(&format!("{facts}{}", prose.repeat(3)))
                .prepare(&tomc_engine::Request::new(task, 64))
                .unwrap()
                .text;
            assert!(
                text.contains("[STATE] framework = FastAPI (u2)")
                    && text.contains("[STATE] backup_framework = Flask (u1, u0)"),
                "{task}\n{text}"
            );
        }
    }
}

#[test]
fn a_doubt_brings_its_line_and_an_old_value_brings_its_record() {
    let doubted = select(
        "cache = redis\nLunch is at noon.\nThe cache is giving way to Valkey.",
        "Which cache?",
        36,
    )
    .text;
    assert!(
        doubted.starts_with("[STATE?] cache = redis (u0; later: u2)")
            && doubted.contains("u2 The cache is giving way to Valkey."),
        "{doubted}"
    );
    let outdated = select(
        "The staging port is 7001, which the firewall allows.\nWe changed the staging port to \
         7002.",
        "firewall",
        50,
    )
    .text;
    assert!(
        outdated.starts_with("[STATE] staging port = 7002 (u1)") && outdated.contains("firewall"),
        "{outdated}"
    );
}

fn records(history: &str, task: &str) -> String {
    select(&history.replace('|', "\n"), task, 400)
        .records
        .iter()
        .map(ToString::to_string)
        .collect::<Vec<_>>()
        .join(" | ")
}

#[test]
fn paths_follow_the_asked_relations_or_the_named_nodes() {
    let graph =
        "alice -[assigned]-> ops|ops -[owns]-> archive|bob -[assigned]-> web; web -[owns]-> shop";
    check(
        [
            (
                "What about alice? relation: assigned > owns",
                "[PATH] alice -[assigned > owns]-> archive (u0, u1)",
            ),
            (
                "relation: assigned > owns",
                "[PATH] alice -[assigned > owns]-> archive (u0, u1) | [PATH] bob -[assigned > \
                 owns]-> shop (u2)",
            ),
            (
                "Who reaches shop? relation: assigned > owns",
                "[PATH] bob -[assigned > owns]-> shop (u2)",
            ),
            (
                "What does Alice own?",
                "[PATH] alice -[assigned > owns]-> archive (u0, u1) | [PATH] alice -[assigned]-> \
                 ops (u0)",
            ),
            ("Who has the archive?", "[PATH] ops -[owns]-> archive (u1)"),
        ],
        |task| records(graph, task),
    );
    check(
        [
            (
                "alice -[assigned]-> ops -[owns]-> archive|Alice is no longer assigned to ops.",
                "[PATH?] alice -[assigned > owns]-> archive (u0; later: u1)",
            ),
            (
                "alice -[assigned]-> 运维组 -[owns]-> 档案库|运维组不再负责档案库了。",
                "[PATH?] alice -[assigned > owns]-> 档案库 (u0; later: u1)",
            ),
            (
                "alice -[assigned]-> ops -[owns]-> archive|Is alice not in ops?",
                "[PATH] alice -[assigned > owns]-> archive (u0)",
            ),
        ],
        |history| records(history, "alice, relation: assigned > owns"),
    );
}

#[test]
fn counts_cover_the_whole_history() {
    let history = "A timeout, then another Timeout.|Two timeouts and a timeout_ms setting.|连接超时，又超时了。|connection reset|Ana baked.";
    check(
        [
            (
                "How many times did a timeout occur?",
                "[COUNT] \"timeout\" = 3 (in 2 lines)",
            ),
            (
                "How many times is \"connection reset\" or \"panic\" mentioned?",
                "[COUNT] \"connection reset\" = 1 (in 1 line) | [COUNT] \"panic\" = 0 (in 0 lines)",
            ),
            ("超时一共出现了几次？", "[COUNT] \"超时\" = 2 (in 1 line)"),
            (
                "How many times does lunch appear?",
                "[COUNT] \"lunch\" = 300 (in 300 lines)",
            ),
            (
                "How many timeouts were there?",
                "[COUNT] \"timeout\" = 3 (in 2 lines)",
            ),
            ("How many times did I miss lunch?", ""),
        ],
        |task| records(history, task),
    );
}

#[test]
fn a_sign_a_currency_or_a_leading_word_makes_a_difference() {
    check(
        [
            (
                "offset = 5|We changed the offset to -5.",
                "offset = -5 (u1)",
            ),
            (
                "price = $500|We changed the price to €500.",
                "price = €500 (u1)",
            ),
            (
                "update interval = 60|interval = 5",
                "update interval = 60 (u0) | interval = 5 (u1)",
            ),
            ("port = 1|update port = 2", "port = 2 (u1)"),
        ],
        values,
    );
    let counted = select(
        "A car, two cars, a card and a caring friend.",
        "How many times is car mentioned?",
        100,
    );
    assert!(counted.text.contains("\"car\" = 2"), "{}", counted.text);
}

#[test]
fn a_value_keeps_the_closing_marks_that_are_its_own() {
    check(
        [
            ("test_target = ./...", "test_target = ./... (u0)"),
            ("root = ../..", "root = ../.. (u0)"),
            ("admin = Summer2024!", "admin = Summer2024! (u0)"),
            ("port=7002!", "port = 7002 (u0)"),
            ("port = 7002...", "port = 7002 (u0)"),
            ("docs = site/api/.", "docs = site/api/ (u0)"),
        ],
        values,
    );
}

#[test]
fn traditional_chinese_is_read_as_simplified_is_and_quoted_as_written() {
    check(
        [
            ("端口 = 7001|端口已經改為 7002 了。", "端口 = 7002 (u1)"),
            ("端口 = 7001|端口改成 7002 嗎", "端口 = 7001 (u0)"),
            ("端口 = 7001|為什麼把端口改成 7002", "端口 = 7001 (u0)"),
            ("機房 = 成都|我們把機房換成了廣州。", "機房 = 廣州 (u1)"),
            ("端口 = 7001|現在端口 = 7002", "端口 = 7002 (u1)"),
        ],
        values,
    );
    check(
        [
            ("“超時”出現了幾次？", "[COUNT] \"超時\" = 2 (in 2 lines)"),
            ("超時總共出現了幾次？", "[COUNT] \"超時\" = 2 (in 2 lines)"),
            ("超时出现了几次？", "[COUNT] \"超时\" = 2 (in 2 lines)"),
        ],
        |task| records("連接超時。|又超时了。", task),
    );
    let rule = "永遠不要直接推送到主分支。";
    assert!(
        select(rule, "Who watered plant 7?", 100)
            .text
            .contains(rule)
    );
    assert!(tomc_engine::notes::tells_of_change("端口改為 7002"));
}

#[test]
fn punctuation_within_a_value_makes_it_another() {
    check(
        [
            (
                "bucket = user-events|We renamed the bucket to user_events.",
                "bucket = user_events (u1)",
            ),
            (
                "ratio = 1.5|We changed the ratio to 1:5.",
                "ratio = 1:5 (u1)",
            ),
            (
                "cache = \"redis\"|We changed the cache to Redis.",
                "cache = \"redis\" (u0)",
            ),
        ],
        values,
    );
}

#[test]
fn a_chain_needs_every_line_however_it_is_asked_for() {
    for asking in ["relation: ", "Relations : ", "关系：", "關係："] {
        assert!(
            tomc_engine::needs_every_line(&format!("{asking}calls > runs_on")),
            "{asking}"
        );
    }
    assert!(!tomc_engine::needs_every_line("What calls the api?"));
}

#[test]
fn an_assignment_under_another_title_is_uncertain() {
    use tomc_engine::{Analysis, History, Message};
    let state = |second_note: &str| {
        let notes = ["Payment gateway notes\ntimeout = 30", second_note].map(Message::note);
        let analysis = Analysis::new(History::from_messages(&notes).unwrap());
        analysis.values().map(|record| record.to_string()).collect()
    };
    check(
        [
            (
                "Redis cache notes\ntimeout = 5",
                "[STATE?] timeout = 5 (u3; earlier: u1)",
            ),
            (
                "Payment gateway notes\ntimeout = 5",
                "[STATE] timeout = 5 (u3)",
            ),
            (
                "The bank has become quicker.\ntimeout = 5",
                "[STATE] timeout = 5 (u3)",
            ),
            ("timeout = 5", "[STATE] timeout = 5 (u2)"),
        ],
        state,
    );
}
