//! The official MCP client and the real Claude Code sign in through a real browser. `make test-clients` runs these.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::json;

use crate::support::clients::{Bench, project};
use crate::support::desktop::Desktop;
use crate::support::webdriver::Window;
use crate::support::{Home, Http, text, wait_for, wait_until};

fn consent_in_browser(home: &Home, url: &str, client: &str) {
    let mut desktop = Desktop::without_tray(home);
    let browser = Window::browse(&mut desktop, url);
    browser.says(client);
    browser.fill("Pairing code", "AAAA-AAAA");
    browser.click("Allow");
    browser.says("That code is wrong");
    browser.fill("Pairing code", text(&home.data(&["auth", "pair"])["code"]));
    browser.click("Allow");
    wait_until("the grant", || {
        home.data(&["auth", "sessions"])["grants"] != json!([])
    });
}

fn let_access_tokens_expire(home: &Home) {
    home.access_sql()
        .execute("UPDATE token SET expires_at = 0", [])
        .unwrap();
}

#[test]
#[ignore = "needs the real clients"]
fn the_official_client_signs_in_refreshes_and_is_shut_out() {
    let home = Bench::new().home;
    let http = Http::start_public(&home);
    let mut client = home
        .command(std::env::var_os("TOMC_TEST_NODE").unwrap())
        .arg(project().join("tests/clients/signing-in.mjs"))
        .arg(format!("http://{}/mcp", http.address))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(client.stdout.take().unwrap()).lines();
    consent_in_browser(&home, &lines.next().unwrap().unwrap(), "Official <client>");
    let mut save = |note: &str| {
        writeln!(client.stdin.as_ref().unwrap(), "{note}").unwrap();
        lines.next().unwrap().unwrap()
    };
    assert!(save("one").starts_with("Saved 1 entry"));
    let_access_tokens_expire(&home);
    assert!(save("two").starts_with("Saved 1 entry"));
    home.out(&["auth", "revoke", "--all"]);
    assert!(save("three").contains("Unauthorized"));
    assert!(client.wait().unwrap().success());
}

#[test]
#[ignore = "needs the real clients"]
fn claude_code_signs_in_refreshes_and_is_shut_out() {
    let bench = Bench::new();
    let home = &bench.home;
    let http = Http::start_public(home);
    bench.must(
        "claude",
        &[
            "mcp",
            "add",
            "--transport",
            "http",
            "tomc",
            &format!("http://{}/mcp", http.address),
        ],
    );
    home.install(
        "xdg-open",
        r#"echo "$1" > "$HOME/opening" && mv "$HOME/opening" "$HOME/opened""#,
    );
    let mut login = bench.command_in_terminal("claude", &["mcp", "login", "tomc"]);
    let mut login = login.env("DISPLAY", ":99").spawn().unwrap();
    let url = wait_for("the page's address", || {
        std::fs::read_to_string(home.path("opened")).ok()
    });
    consent_in_browser(home, url.trim(), "Claude Code");
    let _keys = login.stdin.take();
    assert!(login.wait_with_output().unwrap().status.success());

    let entries_after = |note: &str| {
        bench.model.will(
            &[("remember_memory", json!({"name": "shop", "content": note}))],
            false,
        );
        bench.prompt("claude-code", "Remember this");
        home.data(&["list"])["memories"][0]["entries"].take()
    };
    assert_eq!(entries_after("one"), 1);
    let_access_tokens_expire(home);
    assert_eq!(entries_after("two"), 2);
    home.out(&["auth", "revoke", "--all"]);
    assert!(
        bench
            .run("claude", &["mcp", "list"])
            .1
            .contains("Needs authentication")
    );
}
