//! The official MCP conformance suite, against `tomc serve`. `make test-clients` runs it.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};

use crate::support::{Home, Http};

/// The others need the suite's own tools and prompts, or resources, logging or completion, which we do not offer.
const SCENARIOS: [&str; 6] = [
    "server-initialize",
    "ping",
    "tools-list",
    "prompts-list",
    "server-sse-multiple-streams",
    "dns-rebinding-protection",
];

/// The suite cannot send a key, so this adds one to each request and changes nothing else.
fn relay_with_key(http: &Http) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (url, server) = (
        format!("http://{}/mcp", listener.local_addr().unwrap()),
        http.address.clone(),
    );
    let keyed = format!(" HTTP/1.1\r\nAuthorization: Bearer {}\r\n", http.key);
    std::thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            let (mut server, keyed) = (TcpStream::connect(&server).unwrap(), keyed.clone());
            let mut back = (server.try_clone().unwrap(), client.try_clone().unwrap());
            std::thread::spawn(move || {
                std::io::copy(&mut back.0, &mut back.1)
                    .and_then(|_| back.1.shutdown(Shutdown::Both))
            });
            std::thread::spawn(move || {
                let mut block = [0; 1 << 16];
                while let Ok(length @ 1..) = client.read(&mut block) {
                    _ = server.write_all(
                        String::from_utf8_lossy(&block[..length])
                            .replace(" HTTP/1.1\r\n", &keyed)
                            .as_bytes(),
                    );
                }
            });
        }
    });
    url
}

#[test]
#[ignore = "needs the conformance suite"]
fn the_scenarios_that_apply_pass() {
    let home = Home::new();
    let http = Http::start(&home, &[], &[]);
    let url = relay_with_key(&http);
    for scenario in SCENARIOS {
        let mut suite = home.command(std::env::var_os("TOMC_TEST_NODE").unwrap());
        suite.arg(concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/clients/node_modules/.bin/conformance"
        ));
        let output = suite
            .args(["server", "--url", &url, "--scenario", scenario])
            .output()
            .unwrap();
        let report = String::from_utf8_lossy(&output.stdout);
        assert!(
            output.status.success()
                && report.contains(" 0 failed")
                && !report.contains("Passed: 0/"),
            "{scenario}: {report}"
        );
    }
}
