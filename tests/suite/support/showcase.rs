//! An invented month of use, and a walk through every screen that shows it.

use jiff::{SignedDuration, Timestamp};
use serde_json::json;

use super::desktop::Desktop;
use super::webdriver::Window;
use super::{Chat, Home, Server, binary, save_codex};

/// The words of the invented project in one language.
struct Story {
    /// The user and the assistant by turns.
    chat: [&'static str; 9],
    /// Said many times, with a number for its braces.
    aside: &'static str,
    other_requests: [&'static str; 3],
    past_requests: [&'static str; 8],
    past_reply: &'static str,
    notes: [&'static str; 6],
    summary: &'static str,
    tasks: [&'static str; 3],
}

const ENGLISH: &Story = &Story {
    chat: [
        "Uploads over 50 MB stall at the checkout. Find out why and fix it. Never run migrations against production.",
        "The proxy buffers whole request bodies before it passes them on, so large files time out. I turned buffering off for /upload.",
        "Good. The chunk size is 4 MB. Keep the public API as it is, since the mobile app depends on it.",
        "Chunked uploads now work end to end. Each chunk is checked against its hash before it is stored.",
        "Thanks, that looks right to me.",
        "I also read through the storage client while the tests ran. Nothing there needs to change.",
        "We moved the chunk size to 8 MB. Always add a test with each fix.",
        "Done. I chose exponential backoff for retries, because the storage service limits bursts.",
        "Now make failed chunks retry three times, then finish the retry tests.",
    ],
    aside: "Trial upload {} went through. Its chunks arrived in order, and the stored file matches the one that was sent, byte for byte.",
    other_requests: [
        "Upgrade the router to 2.0",
        "Export invoices as CSV",
        "Speed up the product search",
    ],
    past_requests: [
        "Add a wish list",
        "Show delivery dates",
        "Round VAT per line",
        "Translate the order emails",
        "Cache the category pages",
        "Refund a part of an order",
        "Fix the flaky basket test",
        "Log slow queries",
    ],
    past_reply: "That is on the branch now, with a test.",
    notes: [
        "The shop is built on Flask.",
        "Never run migrations against production. Rehearse them on the staging copy first.",
        "We chose Postgres over SQLite, because two services write orders at once.",
        "Invoices are numbered per country, with no gaps. The accountant checks this every quarter.",
        "The shop is built on FastAPI, for its typed requests.",
        "We moved staging to port 7002.",
    ],
    summary: "Postgres for orders; invoices numbered per country; no migrations on production.",
    tasks: [
        "Write the release notes",
        "Plan the database migration",
        "Which port does staging use?",
    ],
};

const CHINESE: &Story = &Story {
    chat: [
        "结账页面上传超过 50 MB 的文件会卡住，请查明原因并修复。不要在生产环境执行迁移。",
        "代理会先缓冲整个请求体再转发，所以大文件会超时。我已经为 /upload 关闭了缓冲。",
        "好的。分块大小是 4 MB。公开接口必须保持不变，手机端依赖它。",
        "分块上传已经全程跑通。每一块在存储前都会核对哈希。",
        "谢谢，看起来没问题。",
        "等测试的时候我还读了存储客户端，那里不需要改动。",
        "分块大小改成 8 MB。每次修复都必须加测试。",
        "已完成。重试我选用了指数退避，因为存储服务会限制突发请求。",
        "现在让失败的分块重试三次，然后补完重试的测试。",
    ],
    aside: "第 {} 次试传顺利完成。各分块按顺序到达，存下的文件与发出的文件逐字节一致。",
    other_requests: ["把路由升级到 2.0", "把发票导出为 CSV", "加快商品搜索"],
    past_requests: [
        "添加心愿单",
        "显示送达日期",
        "增值税按行取整",
        "翻译订单邮件",
        "缓存分类页",
        "支持部分退款",
        "修复不稳定的购物车测试",
        "记录慢查询",
    ],
    past_reply: "已经提交到分支，并附带了测试。",
    notes: [
        "商店基于 Flask 开发。",
        "不要在生产环境执行迁移，先在测试副本上演练。",
        "我们选用 Postgres 而不是 SQLite，因为有两个服务同时写订单。",
        "发票按国家连续编号，不能断号。会计每季度都会核对。",
        "商店基于 FastAPI 开发，因为它的请求带类型。",
        "测试端口改成 7002。",
    ],
    summary: "订单用 Postgres；发票按国家编号；不在生产环境迁移。",
    tasks: ["写发布说明", "规划数据库迁移", "测试环境用哪个端口？"],
};

/// Counts a preparation of so many tokens in and out. The database must exist.
pub(crate) fn record_use(
    home: &Home,
    days_ago: i64,
    client: &str,
    project: &str,
    [input, output]: [i64; 2],
) {
    let at = (Timestamp::now() - SignedDuration::from_hours(24 * days_ago)).as_millisecond();
    let insert = "INSERT INTO preparation (at, client, project, method, input_tokens, output_tokens) VALUES (?, ?, ?, 'handoff', ?, ?)";
    home.sql()
        .execute(
            insert,
            (at, client, home.path(project).to_str(), input, output),
        )
        .unwrap();
}

/// Sessions of Claude Code and Codex on most days of a month, with the tokens that they took.
fn save_past_month(home: &Home, story: &Story) {
    for day in (1..30).filter(|day| day % 7 < 5) {
        let place = day as usize;
        let size = 200_000 + (day * 79_190 + 40_010) % 610_000;
        let project = ["api", "billing", "api", "website", "mobile"][place % 5];
        let request = story.past_requests[place % story.past_requests.len()];
        let id = format!("day-{day}");
        let model = ["claude-opus-4-7", "claude-sonnet-4-6", "claude-opus-4-7"][place % 3];
        let chat = Chat::new(home, &id, project)
            .user(request)
            .assistant(story.past_reply)
            .costing(day, model, [size, size * 7, size / 3]);
        if day % 4 > 0 {
            chat.save(home);
            continue;
        }
        let at = (Timestamp::now() - SignedDuration::from_hours(24 * day)).to_string();
        let usage = json!({"input_tokens": size * 7, "cached_input_tokens": size * 6, "output_tokens": size / 4});
        let info = json!({"total_token_usage": usage, "last_token_usage": usage});
        let records = [
            ("session_meta", json!({"id": id, "cwd": home.path(project)})),
            ("turn_context", json!({"model": "gpt-5.5"})),
            (
                "event_msg",
                json!({"type": "user_message", "message": request}),
            ),
            ("event_msg", json!({"type": "token_count", "info": info})),
        ];
        let lines = records.map(|(kind, payload)| {
            json!({"timestamp": at, "type": kind, "payload": payload}).to_string()
        });
        home.write(
            &format!(".codex/sessions/rollout-{id}.jsonl"),
            lines.join("\n"),
        );
    }
}

pub(crate) fn fill(home: &Home, language: &str) {
    let story = if language == "zh" { CHINESE } else { ENGLISH };
    home.out(&[
        "settings",
        "--read-transcripts",
        "on",
        "--save-mcp-results",
        "on",
    ]);
    home.install_assistant("codex");
    Chat::new(home, "router", "website")
        .user(story.other_requests[0])
        .save(home);
    save_codex(home, "invoices", "billing", story.other_requests[1]);
    save_codex(home, "search", "shop", story.other_requests[2]);
    save_past_month(home, story);
    let mut chat = Chat::new(home, "uploads", "shop");
    for (round, pair) in story.chat.chunks(2).enumerate() {
        for aside in (0..90).filter(|_| round == 3) {
            chat = chat.assistant(&story.aside.replace("{}", &(aside + 1).to_string()));
        }
        chat = chat.user(pair[0]);
        if let Some(answer) = pair.get(1) {
            chat = chat
                .edit("src/upload.rs")
                .run("cargo build", false, "Finished")
                .assistant(answer);
        }
    }
    let failure = "test retry::gives_up_after_three ... FAILED\nerror: test failed";
    let chat = chat
        .edit("src/retry.rs")
        .run("cargo test retry", true, failure)
        .limit()
        .text();
    home.write(
        ".claude/projects/p/uploads.jsonl",
        chat.replace(home.path("").to_str().unwrap(), "/code/"),
    );

    home.write(".cursor/mcp.json", "{}");
    for client in ["claude-code", "codex"] {
        home.out(&["setup", "--client", client, "--write", "--hooks"]);
    }
    let mut server = Server::spawn(home.command(binary("tomc")).current_dir(home.path("shop")))
        .initialized("claude-code");
    server.call(
        "remember_memory",
        json!({"name": "billing", "content": story.notes[3]}),
    );
    let labels = [
        ("framework", "decision"),
        ("", "pattern"),
        ("database", "decision"),
        ("invoices", "knowledge"),
        ("framework", ""),
        ("", ""),
    ];
    for (note, (key, category)) in story.notes.iter().zip(labels) {
        server.call(
            "remember_memory",
            json!({"name": "shop", "content": note, "key": key, "category": category}),
        );
    }
    server.call(
        "revise_memory",
        json!({"name": "shop", "entry": 1, "action": "pin"}),
    );
    server.call(
        "summarize_memory",
        json!({"name": "shop", "range": "0-3", "summary": story.summary}),
    );
    for task in story.tasks {
        server.call(
            "recall_memory",
            json!({"name": "shop", "task": task, "budget": 90}),
        );
    }
    for day in (0..30).filter(|day| day % 7 < 5) {
        let (size, user) = (12_000 + (day * 7919 + 4001) % 31_000, (day % 5) as usize);
        record_use(home, day, "claude-code", "shop", [size, size / 9]);
        let (client, project) = [
            ("codex", "billing"),
            ("codex", "shop"),
            ("cursor", "website"),
        ][user % 3];
        record_use(home, day, client, project, [size / 2, size / 11]);
    }
}

/// Calls `look` with each scene's name, once it is drawn. It works in either language.
pub(crate) fn tour(desktop: &Desktop<'_>, window: &Window, mut look: impl FnMut(&str)) {
    let screens = [
        ("overview", "//*[contains(@class, 'recharts-rectangle')]"),
        ("sessions", "//*[contains(@class, 'quote heading')]"),
        ("contexts", "//article"),
        ("prepare", "//*[contains(@class, 'quote record')]"),
        ("memory", "//*[contains(@class, 'entry')]"),
        ("assistants", "//*[@aria-label='Codex']"),
        ("settings", "//code"),
    ];
    window.click_on("(//nav//button)[1]");
    window.shows("//*[@class='banner']");
    look("limit");
    window.click_on("(//*[@class='banner']//button)[last()]");
    for (place, (name, sign)) in (1..).zip(screens) {
        window.click_on(&format!("(//nav//button)[{place}]"));
        if name == "prepare" {
            window.shows("//textarea");
            look("prepare-empty");
            window.click_on("//*[@class='empty']//button[contains(@class, 'quiet')]");
        }
        window.shows(sign);
        look(name);
        if name == "memory" {
            window.click_on("(//*[contains(@class, 'entry')])[2]");
            window.shows("//ol/li");
            look("entry");
            window.click_on("//*[@class='sheet']/div/button");
            window.click_on("(//article//*[@class='segments']/button)[2]");
            window.click_on("//*[@class='branch']/button");
            window.shows("//li//li");
            look("summaries");
            window.click_on("(//article//*[@class='segments']/button)[3]");
            window.shows("//article//*[@class='empty' or @class='pane review']");
            look("review");
        }
        if name == "prepare" {
            window.click_on("//header[contains(@class, 'titled')]/button");
        }
    }
    window.click_on("//button[contains(@class, 'warning')]");
    window.shows("//form");
    look("clear");
    desktop.focus("TOMC");
    desktop.press("Escape");
    window.no_longer_shows("//form");
    desktop.press("ctrl+k");
    window.shows("//*[@role='menuitem']");
    look("find");
    desktop.press("Escape");
    window.no_longer_shows("//*[@role='menu']");
}

/// As [`tour`], for the scenes that need the index of past sessions.
pub(crate) fn tour_of_past(
    home: &Home,
    window: &Window,
    language: &str,
    mut look: impl FnMut(&str),
) {
    home.out(&["sessions", "index"]);
    window.click_on("(//nav//button)[2]");
    window.shows("(//article//*[@class='segments']/button)[3]");
    window.click_on("(//nav//button)[1]");
    window.shows("//*[@class='plot']//*[contains(@class, 'recharts-rectangle')]");
    look("activity");
    window.click_on("(//nav//button)[2]");
    let (label, words) = match language {
        "zh" => ("搜索", "上传为什么卡住"),
        _ => ("Search", "why did uploads stall"),
    };
    window.fill(label, words);
    window.shows("//mark");
    look("search");
}
