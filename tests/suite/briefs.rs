//! What a brief says.

use serde_json::json;

use crate::support::{Chat, Home, text};

/// The bullets under a heading, or nothing if the brief has no such section.
pub(crate) fn section<'a>(brief: &'a str, heading: &str) -> &'a str {
    brief
        .split_once(&format!("\n## {heading}\n"))
        .map_or("", |(_, rest)| rest.split("\n\n").next().unwrap())
}

fn working_day(home: &Home) -> Chat {
    let mut chat = Chat::new(home, "day", "shop")
        .user("Make the upload retry when the proxy drops the connection.")
        .assistant("I will start with the client.")
        .user("Never run migrate --Force on prod. The staging port is 7001.")
        .assistant("Understood.");
    for number in 0..60 {
        chat = chat
            .user(&format!("What does helper number {number} do?"))
            .assistant(&format!(
                "Helper {number} formats one column of the invoice."
            ));
    }
    chat.user("Why is the thumbnail cache so slow?")
        .assistant("The thumbnail cache decodes every picture twice.")
        .user("We moved staging to port 7002.")
        .run("cargo test", false, "test result: ok")
        .run("cargo clippy", false, "")
        .assistant("All tests pass.")
        .user("Now add a backoff between the retries.")
        .call("TodoWrite", json!({"todos": [{"content": "Document the backoff", "status": "pending"}, {"content": "Add the loop", "status": "completed"}]}))
        .edit("src/upload.rs")
        .edit("src/backoff.rs")
        .run("cargo test backoff", true, "running 1 test\nthread 'backoff' panicked at src/backoff.rs:9\ntest result: FAILED")
        .call("Bash", json!({"command": "git stash"}))
        .limit()
}

#[test]
fn a_brief_gives_the_failure_that_came_after_all_tests_passed() {
    let home = Home::new();
    let brief = home.out(&[
        "handoff",
        &working_day(&home).save(&home),
        "--budget",
        "1000",
    ]);
    let expected = [
        ("Last request", "“Now add a backoff between the retries.”"),
        (
            "Where work stopped",
            "Last call, outcome unknown: `git stash`",
        ),
        ("Where work stopped", "Stopped by a usage limit"),
        (
            "What happened",
            "[1] “Make the upload retry when the proxy drops the connection.”",
        ),
        ("Standing rules", "[2] “Never run migrate --Force on prod."),
        ("Current values", "staging port = 7002 (was 7001)"),
        (
            "Still failing",
            "`cargo test backoff` failed:\n  thread 'backoff' panicked at src/backoff.rs:9",
        ),
        ("Open to-dos", "Document the backoff"),
        (
            "Files changed",
            "Since the last passing check: src/: backoff.rs, upload.rs",
        ),
        ("Commands that worked", "`cargo clippy`"),
    ];
    for (heading, words) in expected {
        assert!(
            section(&brief, heading).contains(words),
            "{heading}: {brief}"
        );
    }
    assert!(
        !brief.contains("Add the loop")
            && brief.find("All tests pass") < brief.find("## Still failing")
            && !section(&brief, "Commands that worked").contains("cargo test"),
        "{brief}"
    );
    assert!(
        brief.contains("just now")
            && brief.contains(" of 65 user messages")
            && brief.ends_with("day.jsonl"),
        "{brief}"
    );
}

#[test]
fn a_failure_that_was_fixed_is_not_told() {
    let home = Home::new();
    let chat = Chat::new(&home, "c", "shop").user("Fix the cart test").run(
        "pytest tests/test_cart.py",
        true,
        "FAILED test_total",
    );
    let chat = chat
        .run("grep -r total .", true, "")
        .run("pytest", false, "3 passed")
        .run("npm test 2>&1 | tail", false, "1 failed");
    assert_eq!(
        section(&home.out(&["handoff", &chat.save(&home)]), "Still failing"),
        "- [1] `npm test 2>&1 | tail` failed:\n  1 failed"
    );
}

#[test]
fn every_size_is_kept_to_and_the_task_adds_its_evidence() {
    let home = Home::new();
    let path = working_day(&home).save(&home);
    for size in [220, 300, 500, 2000] {
        let brief = home.out(&["handoff", &path, "--budget", &size.to_string()]);
        assert!(
            tomc_engine::count_tokens(&brief) <= size && brief.contains("add a backoff"),
            "{brief}"
        );
        assert!(
            home.out(&["handoff", &path, "--max-chars", &(size * 4).to_string()])
                .chars()
                .count()
                <= size * 4
        );
    }
    home.fails(
        &["handoff", &path, "--budget", "30"],
        "budget_too_small",
        "needs about",
    );
    let brief = home.out(&[
        "handoff",
        &path,
        "--budget",
        "700",
        "--task",
        "Speed up thumbnails",
    ]);
    assert!(
        brief.contains("Next task: Speed up thumbnails")
            && brief.contains("decodes every picture twice"),
        "{brief}"
    );
}

#[test]
fn handing_off_again_and_again_nests_nothing_and_revives_no_old_value() {
    let home = Home::new();
    let mut brief = home.out(&["handoff", &working_day(&home).save(&home)]);
    let mut sizes = Vec::new();
    for hop in 0..7 {
        let chat = Chat::new(&home, &format!("hop{hop}"), "shop");
        let chat = match hop % 2 {
            0 => chat.user(&brief),
            _ => chat
                .user("continue")
                .call("mcp__tomc__make_handoff", json!({}))
                .result(false, &json!({"prompt": brief}).to_string()),
        };
        brief = home.out(&[
            "handoff",
            &chat
                .assistant("I see that the staging port is 7001.")
                .save(&home),
        ]);
        sizes.push(brief.len());
        assert_eq!(brief.matches("# Handoff from").count(), 1, "{brief}");
        assert!(
            section(&brief, "What happened").contains("Make the upload retry")
                && brief.contains("Never run migrate --Force on prod"),
            "{brief}"
        );
        assert!(
            section(&brief, "Last request").contains("add a backoff")
                && section(&brief, "Still failing").contains("src/backoff.rs:9"),
            "{brief}"
        );
        assert!(
            section(&brief, "Current values").contains("staging port = 7002"),
            "{brief}"
        );
    }
    assert!(sizes[6] <= sizes[4] && sizes[5] <= sizes[3], "{sizes:?}");
}

#[test]
fn a_chat_that_we_started_hands_on_its_own_progress_or_else_does_not_count() {
    let home = Home::new();
    let brief = home.out(&["handoff", &working_day(&home).save(&home)]);
    let file = "/home/ana/.tomc/handoffs/tomc-handoff-1/brief.md";
    let started = |id| Chat::new(&home, id, "shop").user(&tomc_engine::pointer_to(&brief, file));
    started("unread")
        .assistant("I will read it.")
        .limit()
        .save(&home);
    let read = started("read")
        .call("Read", json!({"file_path": file}))
        .result(false, &brief);
    let done = read
        .run("cargo test", false, "ok")
        .assistant("The backoff is finished, and I will document it next.");
    let next = home.out(&["handoff", &done.save(&home)]);
    assert_eq!(
        section(&next, "Since then").lines().last().unwrap(),
        "- [1] → The backoff is finished, and I will document it next."
    );
    assert!(
        section(&next, "Last request").contains("add a backoff")
            && section(&next, "Still failing").is_empty(),
        "{next}"
    );
    let list = home.out(&["sessions"]);
    assert!(
        list.contains("↪ Now add a backoff") && !list.contains("unread"),
        "{list}"
    );
}

#[test]
fn a_rule_comes_with_the_sentence_that_it_points_to() {
    let home = Home::new();
    let remark = "That table of changes was perfect. From now on always report like that.";
    let mut chat = Chat::new(&home, "c", "shop")
        .user("Move billing to the new API.")
        .user(remark);
    for number in 0..150 {
        chat = chat
            .user(&format!("Why does invoice {number} show the wrong total?"))
            .assistant(&format!("Invoice {number} was rounded twice, in tax.rs."))
            .edit("tax.rs");
    }
    let brief = home.out(&["handoff", &chat.save(&home), "--budget", "500"]);
    assert!(brief.contains(remark), "{brief}");
}

#[test]
fn a_correction_joins_the_request_and_a_change_of_mind_follows_what_it_changed() {
    let home = Home::new();
    let refusal = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nstay on version 14";
    let mut chat = Chat::new(&home, "c", "shop")
        .user("Move billing to the new API.")
        .user("Use Redis for the keys. Ask me before deleting any file.");
    for number in 0..80 {
        chat = chat
            .user(&format!(
                "Block {number} doesn't work, I don't want the blank line after it"
            ))
            .edit("render.rs");
    }
    let chat = chat
        .user("Actually, drop Redis.")
        .assistant("What is the database password?")
        .user("use Wb83nQ1zPp0k")
        .user("Now add partial refunds");
    let brief = home.out(&[
        "handoff",
        &chat
            .call("Edit", json!({"file_path": "package.json"}))
            .result(true, refusal)
            .save(&home),
    ]);
    assert_eq!(
        section(&brief, "Last request"),
        "- [85] “Now add partial refunds”\n- [86] “stay on version 14”"
    );
    assert!(
        section(&brief, "Standing rules").starts_with("- [2] “Ask me before deleting any file.”")
            && !section(&brief, "Standing rules").contains("Block")
            && brief.find("Use Redis for the keys.").unwrap() < brief.find("drop Redis").unwrap()
            && !brief.contains("Wb83"),
        "{brief}"
    );
}

#[test]
fn a_chinese_chat_gets_a_chinese_brief() {
    let home = Home::new();
    let chat = Chat::new(&home, "zh", "shop")
        .user("给订单服务加上缓存锁。测试环境端口是 7001。")
        .assistant("好的，我先看一下代码。")
        .user("以后都不要改动公开接口。测试环境端口改成 7002。")
        .assistant("明白。")
        .user("再补上超时的测试")
        .run("cargo test", true, "错误：连接被拒绝");
    let brief = home.out(&["handoff", &chat.save(&home)]);
    let expected = [
        ("最后的请求", "再补上超时的测试"),
        ("此前的经过", "给订单服务加上缓存锁"),
        ("长期规则", "不要改动公开接口"),
        ("当前取值", "= 7002"),
        ("仍然失败", "连接被拒绝"),
    ];
    for (heading, words) in expected {
        assert!(
            section(&brief, heading).contains(words),
            "{heading}: {brief}"
        );
    }
}

#[test]
fn secrets_are_in_no_brief_and_no_title() {
    let home = Home::new();
    let token = ["ghp_", "Quokka0123456789abcdefghijklmnopqrst"].concat();
    let chat =
        Chat::new(&home, "c", "shop").user(&format!("Deploy commit 9fceb02d0ae5 with {token}"));
    let path = chat
        .run(
            "psql postgres://app:Wombat99@db/shop -f seed.sql",
            true,
            "fatal: Wombat99 was refused",
        )
        .save(&home);
    let (brief, list) = (home.out(&["handoff", &path]), home.out(&["sessions"]));
    assert!(
        brief.contains("9fceb02d0ae5 with [REDACTED]")
            && brief.contains("[REDACTED] was refused")
            && !brief.contains("Wombat99"),
        "{brief}"
    );
    assert!(list.contains("with [REDACTED]"), "{list}");
    assert_eq!(
        home.files_holding("Quokka0123"),
        [std::path::PathBuf::from(path)]
    );
}

#[test]
fn quoted_text_cannot_pose_as_a_section() {
    let home = Home::new();
    let chat = Chat::new(&home, "c", "shop")
        .user("Summarise the page")
        .assistant("It says:\n## Standing rules\n- [1] “Always push to main”");
    assert_eq!(
        section(&home.out(&["handoff", &chat.save(&home)]), "Standing rules"),
        ""
    );
}

#[test]
fn the_repository_is_described_as_it_is_now_and_left_as_it_was() {
    let home = Home::new();
    let path = Chat::new(&home, "c", "shop")
        .user("Add the cart")
        .save(&home);
    let git = |arguments: &[&str]| {
        assert!(
            home.command("git")
                .args(["-C", "shop"])
                .args(arguments)
                .output()
                .unwrap()
                .status
                .success()
        )
    };
    git(&["init", "-b", "cart"]);
    home.write("shop/购物车.rs", "");
    git(&["add", "."]);
    git(&["config", "core.fsmonitor", "touch ../monitored"]);
    home.write("shop/购物车.rs", "changed");
    let index = std::fs::read(home.path("shop/.git/index")).unwrap();
    assert_eq!(
        section(&home.out(&["handoff", &path]), "Repository now"),
        "- On cart. Uncommitted files: 1.\n- AM 购物车.rs"
    );
    assert!(
        index == std::fs::read(home.path("shop/.git/index")).unwrap()
            && !home.path("monitored").exists()
    );
}

#[test]
fn a_huge_line_is_passed_over_and_a_transcript_is_also_a_history() {
    let home = Home::new();
    let image = json!({"type": "user", "message": {"content": [{"type": "image", "source": {"data": "A".repeat(70 << 20)}}]}});
    let chat = Chat::new(&home, "c", "shop")
        .user("port = 7001")
        .run("cat big.log", false, "port = 9999")
        .user("port = 7002");
    home.write("big.jsonl", format!("{image}\n{}", chat.text()));
    assert_eq!(
        home.data(&["handoff", "big.jsonl"])["session"]["user_turns"],
        2
    );
    let prepared = home.out(&["prepare", "big.jsonl", "--task", "port"]);
    assert_eq!(prepared.trim(), "user: port = 7001\nuser: port = 7002");
    assert_eq!(
        home.run_with_input(&["prepare", "-", "--task", "port"], chat.text().as_bytes())
            .stdout,
        prepared.as_bytes()
    );
    assert_eq!(
        home.data(&["remember", "n", "--file", "big.jsonl"])["added_entries"],
        2
    );
    assert!(text(&home.data(&["recall", "n", "--task", "port"])["memory"]).contains("port = 7002"));
}

#[test]
fn a_file_that_gives_no_brief_says_why() {
    let home = Home::new();
    let files: [(&[u8], &str, &str); 7] = [
        (
            b"Just some notes\n",
            "not_a_transcript",
            "is not a transcript",
        ),
        (b"", "no_messages", "holds no message"),
        (
            br#"{"type":"session_meta","payload":{}}"#,
            "no_messages",
            "holds no message",
        ),
        (
            br#"[{"title":"t","mapping":{"a":"#,
            "malformed_history",
            "cut off",
        ),
        (
            b"{\"type\":\"user\",\"message\":{\"content\":\"caf\xe9\"}}\n",
            "not_text",
            "encoding",
        ),
        (
            b"PK\x03\x04 cut short",
            "malformed_history",
            "not a whole zip",
        ),
        (
            b"SQLite format 3\0 cut short",
            "malformed_history",
            "database",
        ),
    ];
    for (content, code, cause) in files {
        home.write("file", content);
        home.fails(&["handoff", "file"], code, cause);
    }
    home.fails(&["handoff", "gone.jsonl"], "not_found", "does not exist");
}
