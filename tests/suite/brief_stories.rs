//! How a brief chooses and orders what was said, and what it adds from the tool calls.

use serde_json::json;

use crate::briefs::section;
use crate::support::{Chat, Home};

/// Adds finished work that is far larger than any budget in these tests.
fn with_long_work(mut chat: Chat) -> Chat {
    for number in 0..40 {
        chat = chat
            .user(&format!("Why is report {number} empty?"))
            .assistant("Let me look at the query.")
            .run(&format!("cat reports/{number}.sql"), false, "select")
            .assistant(&format!(
                "Report {number} joins on column c{number}, which the import leaves blank. \
                 I changed the join of report {number} to use the order id, and it has rows again."
            ));
    }
    chat
}

fn brief_of(home: &Home, chat: &Chat, budget: usize) -> String {
    home.out(&["handoff", &chat.save(home), "--budget", &budget.to_string()])
}

#[test]
fn a_chat_that_fits_is_given_whole_and_in_order_before_any_report() {
    let home = Home::new();
    let report = "The exporter in module nine reads every row twice. ".repeat(150);
    let chat = Chat::new(&home, "c", "shop")
        .user("Why is the export slow?")
        .call("Task", json!({"description": "Explore"}))
        .result(false, &report)
        .assistant("It runs a query for each row:\n```sql\nselect *\n  from rows\n```\nOK?")
        .user("Hm.")
        .assistant("A join would mend it.")
        .user("Hm.")
        .user("Write the join.")
        .assistant("I am starting with the orders table.");
    let brief = brief_of(&home, &chat, 330);
    let mut rest = brief.as_str();
    for words in [
        "[1] “Why is the export slow?”",
        "→ It runs a query for each row:\n  ```\n  select *\n    from rows\n  ```\n  OK?",
        "[2] “Hm.”\n  → A join would mend it.\n- [3] “Hm.”",
        "## Last request\n- [4] “Write the join.”",
        "## Since then\n- [4] → I am starting with the orders table.",
        "Left out: tool output.",
    ] {
        rest = rest
            .split_once(words)
            .unwrap_or_else(|| panic!("{words}: {brief}"))
            .1;
    }
}

#[test]
fn a_larger_budget_gives_more_and_the_default_is_3000_tokens() {
    let home = Home::new();
    let chat = with_long_work(with_long_work(Chat::new(&home, "c", "shop")));
    for budget in [400, 800, 1600, 3000] {
        let tokens = tomc_engine::count_tokens(&brief_of(&home, &chat, budget));
        assert!(
            budget - 60 < tokens && tokens <= budget,
            "{tokens} of {budget}"
        );
    }
    assert_eq!(
        home.out(&["handoff", &chat.save(&home)]),
        brief_of(&home, &chat, 3000)
    );
}

#[test]
fn a_choice_comes_with_the_option_that_it_names() {
    let numbered = "**Option 1: Colours**\nEach job is tinted.\n\n**Option 2: Lanes**\n```\n+- build\n```\n\n\
        **Option 3: Tabs**\nEach job gets a tab.\n\nWhich do you like?";
    let lettered = "A) Tint each job.\nB) Draw lanes like `+- build`.\nC) Give each job a tab.";
    let chinese = "方案一：按颜色区分\n方案二：画成泳道 +- build\n方案三：分成标签页\n你选哪个？";
    for (options, choice) in [
        (numbered, "i like option 2"),
        (numbered, "The second one, please"),
        (lettered, "go with b"),
        (chinese, "就用第二个吧"),
    ] {
        let home = Home::new();
        let chat = Chat::new(&home, "c", "shop")
            .user("How could we show overlapping jobs?")
            .assistant(options)
            .user(choice);
        let chat = (0..60).fold(chat, |chat, number| {
            let progress = format!("The renderer now draws row {number}, and its test passes.");
            chat.edit("render.rs").assistant(&progress)
        });
        let brief = brief_of(&home, &chat, 450);
        assert!(
            brief.contains("+- build") && brief.contains(choice),
            "{brief}"
        );
    }
}

#[test]
fn rules_in_any_wording_outlast_long_work_and_requests_are_not_listed_with_them() {
    let home = Home::new();
    let rules = [
        "Never edit the generated client by hand.",
        "The billing tables belong to another team, so leave them be.",
        "I like my commit messages short and in the imperative.",
        "线上数据库一律不许直接改。",
        "我们这边的注释都是写中文的。",
    ];
    let chat = rules.iter().fold(
        Chat::new(&home, "c", "shop").user("Mend the reports."),
        |chat, rule| chat.user(rule).assistant("Noted."),
    );
    let chat = chat
        .user("Don't worry about the typo, it never shows up anyway.")
        .user("Make sure this test passes.");
    let brief = brief_of(&home, &with_long_work(chat), 600);
    assert!(rules.iter().all(|rule| brief.contains(rule)), "{brief}");
    let listed = section(&brief, "Standing rules");
    assert!(
        listed.contains(rules[0]) && listed.contains(rules[3]),
        "{brief}"
    );
    assert!(
        listed
            .lines()
            .all(|line| rules.iter().any(|rule| line.contains(rule))),
        "{brief}"
    );
}

#[test]
fn a_rule_that_was_lifted_is_not_listed_and_comes_before_what_lifted_it() {
    for (rule, lifting, heading) in [
        (
            "Never touch the vendor folder.",
            "You can touch the vendor folder now.",
            "Standing rules",
        ),
        (
            "以后都不要改配置文件。",
            "刚才说的不改配置文件，现在作废。",
            "长期规则",
        ),
    ] {
        let home = Home::new();
        let start = || Chat::new(&home, "c", "shop").user(rule).assistant("OK.");
        assert!(section(&brief_of(&home, &start(), 500), heading).contains(rule));
        let brief = brief_of(
            &home,
            &with_long_work(start().user(lifting).assistant("OK.")),
            500,
        );
        assert!(
            !brief.contains("## Standing rules") && !brief.contains("## 长期规则"),
            "{brief}"
        );
        assert!(
            brief.find(rule).unwrap() < brief.find(lifting).unwrap(),
            "{brief}"
        );
    }
}

#[test]
fn the_last_message_stands_beside_the_request_that_it_urges_on() {
    let home = Home::new();
    let chat = Chat::new(&home, "c", "shop")
        .user("Port the importer to Rust.")
        .assistant("The parser is ported. Shall I port the writer too?")
        .user("yes please")
        .assistant("The writer is half done.");
    let brief = brief_of(&home, &chat, 1000);
    assert_eq!(
        section(&brief, "Last request"),
        "- [1] “Port the importer to Rust.”\n- [2] “yes please”"
    );
    assert_eq!(
        section(&brief, "Since then"),
        "- [1] → The parser is ported. Shall I port the writer too?\n- [2] “yes please”\n  → The writer is half done."
    );
}

#[test]
fn commits_pull_requests_and_files_are_told_from_the_tool_calls() {
    let home = Home::new();
    let chat = Chat::new(&home, "c", "shop")
        .user("Add retries, commit them and open a pull request.")
        .edit("src/retry.rs")
        .run("cargo test", false, "test result: ok")
        .run(
            "git add -A && git commit -m 'Add retries'",
            false,
            "[retries 1a2b3c4] Add retries",
        )
        .run(
            "gh pr create --fill",
            false,
            "https://github.com/acme/shop/pull/41",
        )
        .run("sed -i s/3/5/ src/limits.rs", false, "");
    let brief = brief_of(&home, &chat, 1000);
    assert_eq!(
        section(&brief, "Commits and branch"),
        "- 1a2b3c4 Add retries\n- Pull request: https://github.com/acme/shop/pull/41\n- The session was on branch retries"
    );
    assert_eq!(
        section(&brief, "Files changed"),
        "- Not committed or checked: src/: limits.rs\n- Committed: src/: retry.rs"
    );
    let next = brief_of(&home, &Chat::new(&home, "next", "shop").user(&brief), 1000);
    assert_eq!(
        section(&next, "Commits and branch"),
        section(&brief, "Commits and branch")
    );
    assert_eq!(
        section(&next, "Files changed"),
        "- src/: limits.rs, retry.rs"
    );
}

#[test]
fn a_brief_of_the_first_release_is_carried_on_without_nesting() {
    let released = "# Handoff from Codex\n\
        Continue this work in /shop. The chat was last active 2026-05-01 10:00 UTC, 2 days ago.\n\n\
        ## Last request\n- [4] “Now add a backoff.”\n\n\
        ## Where work stopped\n- [4] → The backoff doubles each time.\n- Stopped by a usage limit: Try later.\n\n\
        ## Goal\n- [1] “Make the upload retry.” → The proxy drops idle connections.\n\n\
        ## The user's rules and corrections\n- [2] “Never run migrate on prod.”\n\n\
        ## Current values\n- [3] staging port = 7002 (was 7001)\n\n\
        ## Decisions and earlier requests\n- [3] “yes” (answering: Shall I use SQLite?) → SQLite holds the queue.\n\n\
        ## Still failing\n- [4] `cargo test` failed:\n  backoff panicked\n\n\
        ## Open to-dos\n- [4] Document the backoff\n\n\
        ## Files changed\n- src/: backoff.rs\n\n\
        Left out: most replies and tool output. Source: /old.jsonl";
    let home = Home::new();
    let brief = brief_of(&home, &Chat::new(&home, "c", "shop").user(released), 1000);
    for (heading, words) in [
        (
            "What happened",
            "“Make the upload retry.”\n  → The proxy drops idle connections.",
        ),
        ("What happened", "Shall I use SQLite?"),
        ("What happened", "“yes”\n  → SQLite holds the queue."),
        ("Last request", "“Now add a backoff.”"),
        ("Since then", "→ The backoff doubles each time."),
        ("Standing rules", "“Never run migrate on prod.”"),
        ("Current values", "staging port = 7002"),
        ("Still failing", "`cargo test` failed:\n  backoff panicked"),
        ("Open to-dos", "Document the backoff"),
        ("Files changed", "src/: backoff.rs"),
    ] {
        assert!(
            section(&brief, heading).contains(words),
            "{heading}: {brief}"
        );
    }
    assert_eq!(brief.matches("# Handoff from").count(), 1);
    assert!(
        !brief.contains("usage limit") && !brief.contains("old.jsonl"),
        "{brief}"
    );
}

#[test]
fn a_failed_edit_is_told_with_its_error_and_leaving_a_dialog_is_no_request() {
    let home = Home::new();
    let left_dialog = "The user doesn't want to proceed with this tool use. To tell you how to \
        proceed, the user said:\nThe user wants to clarify these questions.";
    let chat = Chat::new(&home, "c", "shop")
        .user("Renumber the tasks in the plan.")
        .call("AskUserQuestion", json!({"questions": []}))
        .result(true, left_dialog)
        .call("Edit", json!({"file_path": "plan.md"}))
        .result(true, "String to replace not found in file.");
    let brief = brief_of(&home, &chat, 1000);
    assert_eq!(
        section(&brief, "Where work stopped"),
        "- Last call, which failed: an edit of plan.md\n  String to replace not found in file."
    );
    assert!(!brief.contains("clarify"), "{brief}");
}
