//! Signing in through OAuth, and each way in which that is refused.

use std::collections::HashMap;

use serde_json::{Value, json};
use url::{Url, form_urlencoded};

use crate::support::{Home, Http, text};

const PUBLIC: &str = "https://memory.example";
const REDIRECT: &str = "https://claude.ai/api/mcp/auth_callback";
/// This pair is the example in RFC 7636.
const VERIFIER: &str = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk";
const CHALLENGE: &str = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM";
const OWN_ORIGIN: &str = "Origin: https://memory.example";

type Pairs<'a> = &'a [(&'a str, &'a str)];
type Answer = (u16, String, String);

/// `changes` replace the `usual` pairs of their names.
fn form_of(usual: Pairs<'_>, changes: Pairs<'_>) -> String {
    let pairs: HashMap<_, _> = usual.iter().chain(changes).copied().collect();
    form_urlencoded::Serializer::new(String::new())
        .extend_pairs(pairs)
        .finish()
}

fn returned_with(answer: &Answer) -> HashMap<String, String> {
    let location = answer
        .1
        .lines()
        .find_map(|line| line.strip_prefix("location: "));
    let url = Url::parse(location.unwrap_or_else(|| panic!("{answer:?}"))).unwrap();
    url.query_pairs().into_owned().collect()
}

/// A server behind a proxy, and a client that has registered with it.
struct Site {
    home: Home,
    http: Http,
    client_id: String,
}

impl Site {
    fn new() -> Self {
        let home = Home::new();
        let http = Http::start(&home, &[], &["--public-url", PUBLIC]);
        let mut site = Self {
            home,
            http,
            client_id: String::new(),
        };
        site.register_as("Claude");
        site
    }

    fn restart_at(&mut self, url: &str) {
        self.http = Http::start(&self.home, &[], &["--public-url", url]);
    }

    fn send(&self, request: &str, headers: &[&str], body: &str) -> Answer {
        let usual = [
            format!("Host: {}", self.http.address),
            format!("Content-Length: {}", body.len()),
        ];
        self.http.exchange(
            request,
            &[&[&*usual[0], &*usual[1]], headers].concat(),
            body.as_bytes(),
        )
    }

    fn json(&self, request: &str, body: &str) -> (u16, Value) {
        let (status, _, body) = self.send(request, &[], body);
        (status, serde_json::from_str(&body).unwrap())
    }

    fn register_as(&mut self, name: &str) {
        let metadata = json!({"client_name": name, "redirect_uris": [REDIRECT, "http://localhost:1234/callback"]});
        let (status, client) = self.json("POST /register", &metadata.to_string());
        assert_eq!(status, 201);
        self.client_id = text(&client["client_id"]).to_owned();
    }

    fn page_address(&self, changes: Pairs<'_>) -> String {
        let usual = [
            ("response_type", "code"),
            ("client_id", &self.client_id),
            ("redirect_uri", REDIRECT),
            ("code_challenge", CHALLENGE),
            ("code_challenge_method", "S256"),
            ("state", "a b&c"),
            ("resource", "https://memory.example/mcp"),
        ];
        format!("/authorize?{}", form_of(&usual, changes))
    }

    fn page(&self, changes: Pairs<'_>) -> Answer {
        self.send(&format!("GET {}", self.page_address(changes)), &[], "")
    }

    fn pair(&self) -> String {
        text(&self.home.data(&["auth", "pair"])["code"]).to_owned()
    }

    fn consent(&self, pairing_code: &str, headers: &[&str], changes: Pairs<'_>) -> Answer {
        let usual = [
            ("answer", "allow"),
            ("read", "on"),
            ("write", "on"),
            ("pairing_code", pairing_code),
        ];
        self.send(
            &format!("POST {}", self.page_address(&[])),
            headers,
            &form_of(&usual, changes),
        )
    }

    fn code(&self, ticked: Pairs<'_>) -> String {
        returned_with(&self.consent(&self.pair(), &[OWN_ORIGIN], ticked))["code"].clone()
    }

    fn exchange(&self, code: &str, changes: Pairs<'_>) -> (u16, Value) {
        let usual = [
            ("grant_type", "authorization_code"),
            ("client_id", &self.client_id),
            ("code", code),
            ("code_verifier", VERIFIER),
            ("redirect_uri", REDIRECT),
        ];
        self.json("POST /token", &form_of(&usual, changes))
    }

    fn sign_in(&self, ticked: Pairs<'_>) -> Value {
        self.exchange(&self.code(ticked), &[]).1
    }

    fn refresh(&self, tokens: &Value) -> Value {
        let form = [
            ("grant_type", "refresh_token"),
            ("client_id", &self.client_id),
            ("refresh_token", text(&tokens["refresh_token"])),
        ];
        self.json("POST /token", &form_of(&form, &[])).1
    }

    fn status_with(&self, tokens: &Value) -> u16 {
        self.http
            .api(text(&tokens["access_token"]), "list_memories", &json!({}))
            .0
    }
}

#[test]
fn a_client_finds_its_way_from_a_refusal_to_a_tool_and_survives_a_restart() {
    let mut site = Site::new();
    let (status, head, _) = site
        .http
        .exchange("POST /mcp", &["Host: memory.example"], b"");
    let metadata = "/.well-known/oauth-protected-resource/mcp";
    assert!(
        status == 401
            && head.contains(&format!(
                r#"Bearer resource_metadata="{PUBLIC}{metadata}", scope="read write""#
            ))
    );
    assert_eq!(
        site.json(&format!("GET {metadata}"), "").1["resource"],
        format!("{PUBLIC}/mcp")
    );
    let issuer = site
        .json("GET /.well-known/oauth-authorization-server", "")
        .1;
    assert_eq!(issuer["token_endpoint"], format!("{PUBLIC}/token"));

    let page = site.page(&[("scope", "read write delete")]).2;
    assert!(page.contains("“Claude”") && page.contains("<strong>claude.ai</strong>"));
    assert!(page.contains(r#"name="write" checked"#) && page.contains(r#"name="delete">"#));
    let typed = site.pair().to_lowercase().replace('-', " ");
    let returned = returned_with(&site.consent(&typed, &[OWN_ORIGIN], &[]));
    assert_eq!((&*returned["state"], &*returned["iss"]), ("a b&c", PUBLIC));
    let tokens = site.exchange(&returned["code"], &[]).1;
    assert_eq!(tokens["scope"], "read write");

    site.restart_at(PUBLIC);
    assert_eq!(site.status_with(&tokens), 200);
    for secret in [
        &returned["code"],
        text(&tokens["access_token"]),
        text(&tokens["refresh_token"]),
    ] {
        assert!(
            site.home
                .files_holding(&secret[secret.len() - 32..])
                .is_empty()
        );
    }
}

#[test]
fn a_pairing_code_that_is_wrong_used_expired_or_guessed_at_is_refused() {
    let site = Site::new();
    let status = |code: &str| site.consent(code, &[OWN_ORIGIN], &[]).0;
    assert_eq!(status(""), 400);
    let code = site.pair();
    assert_eq!(
        [status("AAAA-AAAA"), status(&code), status(&code)],
        [400, 303, 400]
    );

    let code = site.pair();
    site.home
        .access_sql()
        .execute("UPDATE pairing SET expires_at = expires_at - 601", [])
        .unwrap();
    assert_eq!(status(&code), 400);

    let code = site.pair();
    assert_eq!([0; 5].map(|_| status("AAAA-AAAA")), [400; 5]);
    assert_eq!(status(&code), 400);
}

#[test]
fn a_code_that_is_wrong_expired_or_sent_with_other_details_gives_no_token() {
    let mut site = Site::new();
    let first_client = site.client_id.clone();
    site.register_as("Another");
    for change in [
        ("code", "0123"),
        (
            "code_verifier",
            "a-verifier-that-is-not-the-one-that-was-promised",
        ),
        ("code_verifier", ""),
        ("redirect_uri", "http://localhost:1234/callback"),
        ("client_id", &first_client),
    ] {
        let (status, answer) = site.exchange(&site.code(&[]), &[change]);
        assert_eq!(
            (status, text(&answer["error"])),
            (400, "invalid_grant"),
            "{change:?}"
        );
    }
    let code = site.code(&[]);
    assert_eq!(
        site.exchange(&code, &[("client_id", "unknown")]).1["error"],
        "invalid_client"
    );
    assert_eq!(
        site.exchange(&code, &[("grant_type", "client_credentials")])
            .1["error"],
        "unsupported_grant_type"
    );
    site.home
        .access_sql()
        .execute(
            "UPDATE consent SET code_expires_at = code_expires_at - 121",
            [],
        )
        .unwrap();
    assert_eq!(site.exchange(&code, &[]).1["error"], "invalid_grant");
    assert_eq!(site.home.data(&["auth", "sessions"])["grants"], json!([]));
}

#[test]
fn a_code_or_a_refresh_token_that_is_used_again_ends_its_grant() {
    let site = Site::new();
    let code = site.code(&[]);
    let tokens = site.exchange(&code, &[]).1;
    assert_eq!(site.exchange(&code, &[]).1["error"], "invalid_grant");
    assert_eq!(site.status_with(&tokens), 401);

    let first = site.sign_in(&[]);
    site.home
        .access_sql()
        .execute("UPDATE token SET expires_at = expires_at - 3601", [])
        .unwrap();
    assert_eq!(site.status_with(&first), 401);
    let third = site.refresh(&site.refresh(&first));
    assert_eq!(site.status_with(&third), 200);
    assert_eq!(site.refresh(&first)["error"], "invalid_grant");
    assert_eq!(site.status_with(&third), 401);
    assert_eq!(site.refresh(&third)["error"], "invalid_grant");
}

#[test]
fn the_browser_is_sent_only_to_a_registered_address() {
    let site = Site::new();
    assert_eq!(
        site.page(&[("redirect_uri", "http://localhost:50321/callback")])
            .0,
        200
    );
    for change in [
        ("redirect_uri", "https://claude.ai/api/mcp/auth_callback/"),
        (
            "redirect_uri",
            "https://claude.ai.evil.example/api/mcp/auth_callback",
        ),
        ("redirect_uri", "http://localhost:1234/other"),
        ("client_id", "unknown"),
        ("code_challenge_method", "plain"),
    ] {
        let (status, head, _) = site.page(&[change]);
        assert!(status == 400 && !head.contains("location"), "{change:?}");
    }
    let denied = returned_with(&site.consent("", &[OWN_ORIGIN], &[("answer", "deny")]));
    assert_eq!(
        (&*denied["error"], &*denied["iss"]),
        ("access_denied", PUBLIC)
    );
    for uri in [
        "http://example.com/back",
        "javascript:alert(1)",
        "https://claude.ai@evil.example/",
        "https://a.example/#x",
    ] {
        let answer = site.json(
            "POST /register",
            &json!({"redirect_uris": [uri]}).to_string(),
        );
        assert_eq!(answer.1["error"], "invalid_redirect_uri", "{uri}");
    }
}

#[test]
fn a_grant_holds_only_at_its_own_address() {
    let mut site = Site::new();
    let other = ("resource", "https://other.example/mcp");
    assert_eq!(
        site.exchange(&site.code(&[]), &[other]).1["error"],
        "invalid_target"
    );
    assert_eq!(
        returned_with(&site.page(&[other]))["error"],
        "invalid_target"
    );
    let tokens = site.sign_in(&[]);
    site.restart_at("https://other.example");
    assert_eq!(site.status_with(&tokens), 401);
    assert_eq!(site.refresh(&tokens)["error"], "invalid_grant");
    site.http = Http::start(&site.home, &[], &[]);
    assert_eq!((site.status_with(&tokens), site.page(&[]).0), (401, 401));
}

#[test]
fn a_missing_scope_is_named_and_a_ticked_one_is_given() {
    let site = Site::new();
    site.home.out(&["remember", "shop", "port = 7002"]);
    let forget = json!({"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {"name": "forget_memory", "arguments": {"name": "shop"}}});
    let tokens = site.sign_in(&[]);
    let token = text(&tokens["access_token"]);
    let session = site.http.open_session(token);
    let (status, head, _) = site.http.mcp(token, Some(&session), &forget);
    assert!(
        status == 403
            && head.contains(r#"error="insufficient_scope""#)
            && head.contains(r#"scope="read write delete""#)
    );
    site.http.mcp(token, Some(&session), &json!([forget]));
    assert_eq!(site.home.data(&["status"])["notebooks"], 1);

    let tokens = site.sign_in(&[("delete", "on"), ("notebooks", "Shop, notes")]);
    let forget = |name| {
        site.http
            .api(
                text(&tokens["access_token"]),
                "forget_memory",
                &json!({ "name": name }),
            )
            .0
    };
    assert_eq!([forget("other"), forget("shop")], [403, 200]);
}

#[test]
fn a_grants_limit_follows_a_renamed_notebook() {
    let site = Site::new();
    site.home.out(&["remember", "shop", "port = 7002"]);
    let tokens = site.sign_in(&[("notebooks", "shop")]);
    site.home.out(&["notebook", "rename", "shop", "market"]);
    let token = text(&tokens["access_token"]);
    let wake = |name: &str| {
        site.http
            .api(token, "wake_memory", &json!({"name": name}))
            .0
    };
    assert_eq!([wake("market"), wake("shop")], [200, 403]);
}

#[test]
fn consent_cannot_be_framed_or_sent_from_another_site() {
    let site = Site::new();
    let head = site.page(&[]).1;
    assert!(head.contains("x-frame-options: DENY") && head.contains("frame-ancestors 'none'"));
    let framed = site.send(
        &format!("GET {}", site.page_address(&[])),
        &["Sec-Fetch-Dest: iframe"],
        "",
    );
    assert!(framed.0 == 403 && !framed.2.contains("<form"));
    let code = site.pair();
    for headers in [
        &[][..],
        &["Origin: https://evil.example"],
        &["Origin: null"],
        &[OWN_ORIGIN, "Sec-Fetch-Site: cross-site"],
    ] {
        assert_eq!(site.consent(&code, headers, &[]).0, 403, "{headers:?}");
    }
    assert_eq!(site.consent(&code, &[OWN_ORIGIN], &[]).0, 303);
}

#[test]
fn a_name_that_looks_like_markup_stays_text() {
    let mut site = Site::new();
    site.register_as("<img src=x onerror=alert(1)>\u{1b}[2J\u{202e}");
    let page = site
        .consent(
            "wrong",
            &[OWN_ORIGIN, "Accept-Language: zh-CN,en"],
            &[("notebooks", "\"><b>")],
        )
        .2;
    assert!(
        page.contains("允许“&lt;img src=x") && !page.contains("<img") && !page.contains("<b>"),
        "{page}"
    );
    site.sign_in(&[]);
    let listed = site.home.out(&["auth", "sessions"]);
    assert!(listed.contains("(claude.ai)") && !listed.contains(['\u{1b}', '\u{202e}']));
}

#[test]
fn revoking_holds_at_once_and_is_no_tool() {
    let site = Site::new();
    let [first, second] = [0; 2].map(|_| site.sign_in(&[]));
    for operation in [
        "start_pairing",
        "list_grants",
        "revoke_grants",
        "install_service",
    ] {
        assert_eq!(
            site.http
                .api(text(&first["access_token"]), operation, &json!({}))
                .0,
            404
        );
    }
    let newest = site.home.data(&["auth", "sessions"])["grants"][0]["id"].take();
    site.home.out(&["auth", "revoke", text(&newest)]);
    assert_eq!(
        [&first, &second].map(|tokens| site.status_with(tokens)),
        [200, 401]
    );
    site.home.fails(
        &["auth", "revoke", text(&newest)],
        "not_found",
        "No connection",
    );

    let waiting = site.code(&[]);
    assert_eq!(site.home.data(&["auth", "revoke", "--all"])["revoked"], 1);
    assert_eq!(site.status_with(&first), 401);
    assert_eq!(site.exchange(&waiting, &[]).1["error"], "invalid_grant");
}

#[test]
fn a_flood_of_registrations_is_bounded_and_spares_an_approved_client() {
    let mut site = Site::new();
    let tokens = site.sign_in(&[]);
    let approved = site.client_id.clone();
    let flood = "WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 1500)
                 INSERT INTO client SELECT i, 'x', '[]', 0 FROM n";
    site.home.access_sql().execute(flood, []).unwrap();
    site.register_as("One more");
    let count = site
        .home
        .access_sql()
        .query_row("SELECT count(*) FROM client", [], |row| row.get(0));
    assert_eq!(count, Ok(1001));
    assert_eq!(site.send("POST /register", &[], &" ".repeat(17_000)).0, 413);
    site.client_id = approved;
    assert_eq!(site.status_with(&site.refresh(&tokens)), 200);
}

#[test]
fn a_broken_file_of_grants_is_no_reason_to_sign_in_again() {
    let site = Site::new();
    let tokens = site.sign_in(&[]);
    site.home.write(".tomc/memory.sqlite3-access", [b'x'; 8192]);
    let (status, answer) =
        site.http
            .api(text(&tokens["access_token"]), "list_memories", &json!({}));
    assert!(
        status == 503 && !answer.to_string().contains("sqlite3"),
        "{answer}"
    );
    assert_eq!(site.refresh(&tokens)["error"], "temporarily_unavailable");
    assert_eq!(site.page(&[]).0, 503);
    assert_eq!(
        site.http.api(&site.http.key, "list_memories", &json!({})).0,
        200
    );
    site.home
        .fails(&["auth", "sessions"], "busy", "file of grants");
}

#[test]
fn the_doctor_tries_the_public_address() {
    let home = Home::new();
    let public = Http::start_public(&home);
    let url_of = |http: &Http| format!("http://{}", http.address);
    assert_eq!(
        home.data(&["doctor", "--public-url", &url_of(&public)])["mcp_url"],
        url_of(&public) + "/mcp"
    );
    for (arguments, cause) in [
        (&[][..], "401"),
        (
            &["--public-url", PUBLIC],
            "calls itself https://memory.example",
        ),
    ] {
        let http = Http::start(&home, &[], arguments);
        home.fails(
            &["doctor", "--public-url", &url_of(&http)],
            "cannot_start",
            cause,
        );
    }
    home.fails(
        &["serve", "--public-url", "http://memory.example"],
        "invalid_argument",
        "no public address",
    );
}

#[cfg(target_os = "linux")]
#[test]
fn the_service_is_defined_started_and_removed_and_a_refusal_leaves_none() {
    const UNIT: &str = ".config/systemd/user/tomc-serve.service";
    let home = Home::new();
    let install = ["serve", "install", "--public-url", "memory.example/mcp"];
    home.install("systemctl", "echo 'No bus' >&2; exit 1");
    let stand_ins = home.path(".local/bin").display().to_string();
    let run = |arguments: &[&str]| home.json_in("", &[("PATH", &stand_ins)], arguments);
    assert!(text(&run(&install)["error"]["message"]).contains("No bus"));
    assert!(!home.path(UNIT).exists());

    home.install("systemctl", r#"echo "$*" >> "$HOME/asked""#);
    run(&install);
    let unit = home.read(UNIT);
    assert!(
        unit.contains(r#""--public-url=https://memory.example""#)
            && unit.contains(&format!("--store={}", home.database().display()))
    );
    run(&["serve", "uninstall"]);
    assert_eq!(
        home.read("asked"),
        "--user daemon-reload\n--user enable --now tomc-serve\n--user disable --now tomc-serve\n"
    );
    assert!(!home.path(UNIT).exists());
}
