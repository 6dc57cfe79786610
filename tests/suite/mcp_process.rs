//! When the server's process ends.

#![cfg(target_os = "linux")]

use std::process::Stdio;

use serde_json::json;

use crate::support::{Home, Server, binary, wait_for, wait_until};

#[test]
fn closing_the_input_ends_the_server_after_it_has_answered() {
    let home = Home::new();
    let mut server = Server::start(&home, "test");
    server.request("ping", json!({}));
    drop(server.child.stdin.take());
    assert!(wait_for("the server to exit", || server.child.try_wait().unwrap()).success());

    let hello = r#"{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}"#;
    assert!(
        String::from_utf8(home.run_with_input(&["mcp"], hello.as_bytes()).stdout)
            .unwrap()
            .contains("serverInfo")
    );
}

#[test]
fn the_server_ends_with_its_parent_though_the_pipe_stays_open() {
    let home = Home::new();
    let mut shell = home.command("sh");
    shell
        .args(["-c", r#"exec 3<&0; "$0" "$1" <&3 & echo $! > pid; wait"#])
        .arg(binary("tomc"));
    let mut parent = Server::spawn(&mut shell).initialized("test");
    let _open_pipe = parent.child.stdin.take();
    let pid = wait_for("its id", || {
        std::fs::read_to_string(home.path("pid"))
            .ok()
            .filter(|pid| pid.ends_with('\n'))
    });
    parent.child.kill().unwrap();
    let state = || std::fs::read_to_string(format!("/proc/{}/stat", pid.trim()));
    wait_until("the orphan to exit", || {
        !state().is_ok_and(|stat| !stat.contains(") Z "))
    });
}

#[test]
fn typed_into_a_terminal_it_prints_one_line_and_exits() {
    let home = Home::new();
    let typed = format!("'{}' --mcp", binary("tomc").display());
    let output = home
        .command("script")
        .args(["--quiet", "--return", "--command", &typed, "/dev/null"])
        .stdin(Stdio::piped())
        .output()
        .unwrap();
    let shown = String::from_utf8(output.stdout).unwrap();
    assert!(
        output.status.success() && shown.trim().lines().count() == 1 && shown.contains("tomc try"),
        "{shown}"
    );
}
