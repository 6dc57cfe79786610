//! Replaces secrets in text that is about to be stored or handed on.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};
use regex::Regex;

use crate::text::pattern;
use crate::text::tokens::is_everyday_word;

pub const REDACTED: &str = "[REDACTED]";

/// A shorter secret, replaced wherever it stands, would take ordinary text with it.
const MIN_LEARNED_BYTES: usize = 6;

/// One kind of secret. The pattern's groups, or without any its whole match, are the secret.
struct Kind {
    pattern: &'static str,
    /// Tells a secret from a word or a placeholder that stands where one could.
    check: fn(&str) -> bool,
    /// Text before a made-up secret, and the secret in two halves so that scanners pass over this file.
    #[cfg_attr(not(test), expect(dead_code, reason = "the sample documents the row, and a test walks it"))]
    sample: [&'static str; 3],
}

const fn kind(pattern: &'static str, check: fn(&str) -> bool, sample: [&'static str; 3]) -> Kind {
    Kind { pattern, check, sample }
}

/// What `{password}`, `{key}` and `{is}` stand for in a pattern.
const PASSWORD: &str =
    r"(?:(?i-u:pass(?:word|wd|phrase|code)|(?:_pass|(?:\b|_)(?:pwd|pw))\b)|(?-u:\b[Pp]ass\b)|密[码碼]|口令)";
const KEY: &str = r"(?:(?i-u:token|secret(?:_[a-z_]+)?|(?:api|access|private|account|auth|app|license|encryption|signing|secret|master|subscription|client)[ -]?key(?:[ -](?:id|data))?|_key|_auth|\x22auth|credentials?|[?&](?:key|sig|signature))|[密秘]钥|令牌)";
const IS: &str = r"(?:_(?:[A-Z]*[0-9]+|PROD[A-Z]*|DEV|STAG[A-Z]+|TEST|LIVE|OLD|NEW|ID))*\\?[\x22'`*\]]*[ \t]*(?:=>|:=|: *&?(?i-u:str(?:ing)?) *=|[=:＝：])[ \t]*";

/// Bounded, since every match is followed to the end of all that it might be.
const OPTIONS: &str = r"(?: +[^\s]+){0,12}?";

#[rustfmt::skip]
const KINDS: &[Kind] = &[
    kind(r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:(?:[^-]|-{1,4}[^-])*-----END [A-Z ]*-----|(?:(?:\s|\\n)+[A-Za-z0-9+/=]{16,})*)", always,
        ["", "-----BEGIN RSA PRIV", "ATE KEY-----\nMIIEowIBAAKCAQEAx7Vn\n-----END RSA PRIVATE KEY-----"]),
    kind(r"://[^\s:/@]*:([^\s/]+|[^\s/0-9][^\s@]*)@", is_filled_in, ["postgres://shop:", "s3", "cr@t"]),
    kind(r"(?i-u:\b(?:bearer|authorization[\x22']?[:=] *[\x22']?(?:basic|token))) +([A-Za-z0-9._~+/=-]{8,})", looks_random, ["Authorization: Bearer ", "a81Xk", "29fQzL0"]),
    kind(r"(?i-u:\b(?:set-)?cookie): *([A-Za-z0-9_-]+=[^\r\n\x22']{8,})", always, ["Cookie: ", "sid=", "9f8a7b6c5d"]),
    kind(r"(?-u:\b)eyJ[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]*", always, ["", "eyJhbGciOiJI", "UzI1NiJ9.eyJzdWIiOiIxIn0.c2ln"]),
    kind(r"(?-u:\b)(?:sk|xai|pplx|glpat|pypi|xox[abeoprs]|xapp)-[A-Za-z0-9_-]{16,}", looks_random, ["", "sk-", "ant-api03-Zx81kLmQ02nVb7Rt"]),
    kind(r"(?-u:\b)(?:gh[opsur]|github_pat|npm|hf|gsk|whsec|[sr]k_(?:live|test)|dop_v1|shp(?:at|ss)|sbp|lin_api|tomc)_[A-Za-z0-9_]{16,}", looks_random,
        ["", "ghp_", "A1b2C3d4E5f6G7h8I9j0K1l2M3n4O5p6Q7r8"]),
    kind(r"(?-u:\b)(?:(?:AKIA|ASIA)[A-Z0-9]{16}|(?:LTAI|AKID)[A-Za-z0-9]{12,40})(?-u:\b)", always, ["", "AKIA", "QWERTYUIOP123456"]),
    kind(r"(?-u:\b)(?:AIza|ya29\.|GOCSPX-|SG\.)[A-Za-z0-9_.-]{24,}[A-Za-z0-9_-]", always, ["", "AIza", "SyD4k9Qw2Lm8Zx1Cv7Bn3Rt6Yu0Io5Pa2Sd"]),
    kind(r"(?:hooks\.slack\.com/services|discord\.com/api/webhooks)/([A-Za-z0-9/_-]{16,})", always, ["https://hooks.slack.com/services/", "T01/B02/", "x9Kd72Lq0Zm4"]),
    kind(r"://([A-Za-z0-9_-]{20,})@", looks_random, ["https://", "9f2c41d0b7", "e85a639f2c41d0"]),
    kind(r"(?:{password}|(?i-u:secret)){is}(?:\\?\x22([^\x22\\\r\n]{3,})|['`“]([^'`”\r\n]{3,})['`”])", is_filled_in, ["\"password\": \"", "it's open ", "sesame"]),
    kind(r"(?:{password}|(?i-u:(?:\b|_)secret)){is}(?:\n[ \t]*)?([^\s\x22'`\\，。；]{4,}(?:[\x22'][A-Za-z0-9]+)*)", is_filled_in, ["DB_PASSWORD=", "sword", "fish"]),
    kind(r"(?:<{password}>|\| *{password} *\| *)([^\s<|]{4,})", is_not_a_word, ["| password | ", "Hunt", "er2"]),
    kind(r"{key}(?:{is}|(?: for [^\s.]+)? (?:is(?: now)?|was|to):? | *(?:是|为|[改换]成)[：:]? *)\\?[\x22'`“]?([A-Za-z0-9._~+/=%!@#$^*-]{8,})", looks_random, ["the API key is ", "9f2c41d0", "b7e85a63"]),
    kind(r"(?:{password}(?: (?:for|of) [^\r\n.]{1,40}?)? (?:is(?: now)?|was|to|from):? |(?:密[码碼]|口令|{password} ?是)[是为為从改换設设成了 ]*[是为為从改换設设成了 ：:])[\x22'`“]?([!#-&(-_a-~]{4,})(?:[\x22'`”]? ?(?:to |[改换]成了? ?)[\x22'`“]?([!#-&(-_a-~]{4,}))?",
        is_not_a_word, ["my password is ", "hunt", "er2"]),
    kind(r"(?i-u:\b(?:log ?in|creds|credentials)(?: is| are|:)? +)[^\s/]+ ?/ ?([^\s/]{6,})(?:\s|$)", looks_random, ["Login is admin / ", "Tr0ub", "4dor&3"]),
    kind(r"(?:--(?:password|token|api-key|(?:client-)?secret)[ =]|(?-u:\b)PASS=)[\x22']?([^\s\x22'-][^\s\x22']{3,})", is_filled_in, ["login --token ", "tig", "er42"]),
    kind(r"\s(?:-u ?|--user )[\x22']?[A-Za-z][^\s:]{0,80}:([^\s\x22'/:][^\s\x22']{3,})", is_not_a_word, ["curl -u bob:", "tig", "er42"]),
    kind(r"(?-u:\b)(?:mysql(?:dump)?{options} -p|sshpass -p ?|docker login{options} -p |redis-cli{options} -a )[\x22']?([^\s\x22'-][^\s\x22']{3,})",
        is_filled_in, ["mysql -u root -p", "tig", "er42"]),
    kind(r"(?:{password}|{key})(?:[\x22']?\s+value: *|[\x22'], *| +)[\x22']([^\s\x22']{6,})[\x22']", looks_random, ["define(\"DB_PASSWORD\", \"", "tig", "er42"]),
    kind(r"(?:_PASSWORD|_TOKEN|_SECRET|_KEY|_access_key|login \S+\s+password)(?:\s+value:)? +([A-Za-z0-9][^\s\x22'`]{5,})", has_a_digit, ["ENV DB_PASSWORD ", "tig", "er42"]),
    kind(r"(?i-u:identified by) +[\x22']([^\x22'\r\n]{3,})", is_filled_in, ["IDENTIFIED BY \"", "tig", "er42"]),
    kind(r"[0-9]{8}:(AA[A-Za-z0-9_-]{33})", always, ["bot1234567890:", "AAHk29fQzL0a81Xk29", "fQzL0a81Xk29fQzL0"]),
];

static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    KINDS
        .iter()
        .map(|kind| {
            pattern(
                &kind
                    .pattern
                    .replace("{password}", PASSWORD)
                    .replace("{key}", KEY)
                    .replace("{is}", IS)
                    .replace("{options}", OPTIONS),
            )
        })
        .collect()
});

fn always(_: &str) -> bool {
    true
}

/// Not a variable, a call, a type or a mask.
fn is_filled_in(value: &str) -> bool {
    const STAND_INS: [&str; 12] = [
        "none",
        "null",
        "true",
        "false",
        "string",
        "password",
        "required",
        "undefined",
        "optional",
        "your",
        "the",
        "this",
    ];
    const LOOKUPS: [&str; 9] =
        ["process.env", "os.", "env.", "self.", "this.", "req.", "request.", "config.", "settings."];
    let is_variable =
        value.starts_with('$') && value[1..].chars().all(|c| c.is_ascii_uppercase() || "_{}()".contains(c));
    let is_call = value.split_once(['(', '[']).is_some_and(|(name, _)| {
        name.chars().all(|c| c.is_ascii_alphabetic() || "._".contains(c)) && !name.starts_with(char::is_uppercase)
    }) && !value.rsplit_once(')').is_some_and(|(_, rest)| rest.starts_with(char::is_alphanumeric));
    let is_template = value.starts_with("${") || (value.starts_with(['<', '{']) && value.ends_with(['>', '}']));
    let is_masked = value.chars().all(|c| "*x.".contains(c));
    let is_stand_in = STAND_INS.iter().any(|word| word.eq_ignore_ascii_case(value));
    let is_lookup = LOOKUPS.iter().any(|lookup| value.starts_with(lookup));
    !(is_variable || is_call || is_template || is_masked || is_stand_in || is_lookup)
}

fn is_not_a_word(value: &str) -> bool {
    let is_word = |word: &str| {
        word.chars().all(|c| c.is_ascii_alphabetic())
            && (is_everyday_word(&word.to_lowercase()) || word.ends_with("ed"))
    };
    // Two joined words are an adjective, and more a passphrase.
    is_filled_in(value) && (!value.split('-').all(is_word) || value.matches('-').count() >= 2)
}

fn has_a_digit(value: &str) -> bool {
    is_filled_in(value) && value.contains(|c: char| c.is_ascii_digit()) && value.contains(char::is_alphabetic)
}

fn looks_random(value: &str) -> bool {
    let is_long_and_unbroken = value.split(['-', '_', '.', '/']).any(|run| run.len() >= 16);
    is_filled_in(value) && (value.contains(|c: char| c.is_ascii_digit()) || is_long_and_unbroken)
}

/// Where the secrets in `text` stand; they may overlap.
fn find_secrets(text: &str) -> impl Iterator<Item = Range<usize>> {
    PATTERNS.iter().zip(KINDS).flat_map(move |(pattern, kind)| {
        let groups = pattern
            .captures_iter(text)
            .flat_map(|found| found.iter().skip(usize::from(found.len() > 1)).flatten().collect::<Vec<_>>());
        groups.filter_map(|found| {
            let secret = found.as_str().trim_end_matches(['.', ')', ',', ';']);
            (!secret.is_empty() && (kind.check)(secret)).then(|| found.start()..found.start() + secret.len())
        })
    })
}

/// If `question` ends by asking for a secret, the word of `answer` that gives it, in a form that is found.
pub(crate) fn answered_secret(question: &str, answer: &str) -> Option<String> {
    static ASKS: LazyLock<Regex> =
        LazyLock::new(|| pattern(&format!(r"(?:{PASSWORD}|{KEY})[^.?？。\n]{{0,60}}[?？]\s*$")));
    let closing = &question[question.floor_char_boundary(question.len().saturating_sub(200))..];
    let mut words =
        answer.split(|c: char| !c.is_ascii_graphic()).map(|word| word.trim_matches(['`', '"', '\'', '.', ',']));
    let is_secret = |word: &&str| word.len() >= MIN_LEARNED_BYTES && looks_random(word);
    (answer.len() < 300 && ASKS.is_match(closing))
        .then(|| words.find(is_secret))
        .flatten()
        .map(|secret| format!("password: {secret}"))
}

pub fn holds_secret(text: &str) -> bool {
    find_secrets(text).next().is_some()
}

/// Replaces what looks like a secret, and whatever looked like one in a source that it has studied.
#[derive(Debug, Default)]
pub struct Redactor {
    learned: Option<AhoCorasick>,
    has_seen_a_secret: bool,
}

impl Redactor {
    /// A selection can part a secret from the words that give it away: one line of a private key,
    /// or a record that copies a password. So the secrets are learned from the whole source.
    pub fn studying(source: &str) -> Self {
        let lines = find_secrets(source).flat_map(|span| source[span].lines().map(str::trim));
        let mut secrets: Vec<&str> = lines.collect();
        let has_seen_a_secret = !secrets.is_empty();
        secrets.retain(|line| line.len() >= MIN_LEARNED_BYTES);
        secrets.sort_unstable();
        secrets.dedup();
        secrets.retain(|secret| {
            !secret.split(['_', ' ']).all(|word| word.chars().all(char::is_alphabetic) && is_everyday_word(word))
        });
        Self {
            learned: AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(secrets).ok(),
            has_seen_a_secret,
        }
    }

    pub fn has_seen_a_secret(&self) -> bool {
        self.has_seen_a_secret
    }

    pub fn redact(&self, text: &str) -> String {
        let learned = self.learned.iter().flat_map(|learned| learned.find_iter(text).map(|found| found.range()));
        let mut spans: Vec<Range<usize>> = find_secrets(text).chain(learned).collect();
        spans.sort_unstable_by_key(|span| span.start);
        let mut redacted = String::with_capacity(text.len());
        let mut done = 0;
        for span in spans {
            if span.start >= done {
                redacted.push_str(&text[done..span.start]);
                redacted.push_str(REDACTED);
            }
            done = done.max(span.end);
        }
        redacted + &text[done..]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_redacts_its_sample_once() {
        for (pattern, Kind { sample: [before, first, second], .. }) in PATTERNS.iter().zip(KINDS) {
            let after = if before.ends_with('"') {
                "\""
            } else if before.contains("://") && !before.contains("slack") {
                "@db/shop"
            } else {
                ""
            };
            let text = format!("{before}{first}{second}{after}");
            assert!(pattern.is_match(&text), "{text}");
            let redacted = Redactor::default().redact(&text);
            assert_eq!(redacted, format!("{before}{REDACTED}{after}"));
            assert_eq!(Redactor::default().redact(&redacted), redacted);
        }
    }

    #[test]
    fn ordinary_text_stays() {
        for text in [
            "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
            "max_tokens = 40960000",
            "--- PASS: TestTransition (0.00s)",
            "password = os.environ[\"DB_PASSWORD\"]",
            "PASSWORD=${DB_PASSWORD}",
            "The password is required, and the token is invalidated.",
            "https://example.com:8443/a@b",
            "task-management-and-planning-notes",
        ] {
            assert_eq!(Redactor::default().redact(text), text);
        }
    }

    #[test]
    fn a_password_goes_whole_however_it_is_written() {
        for text in [
            "We changed the password from Hunter2old to Hunter3new.",
            "密码从 Hunter2old 改成 Hunter3new",
            "数据库密码 Hunter3new",
            "密碼：芝麻开门Hunter",
            "postgres://u:ab/Hunter@db/x",
            "password: Summer(Hunter)!",
            "password\t=\tp@ss,Hunter;Hunter",
            r#"{"cfg":"{\"password\": \"Hunter2\"}"}"#,
            "<password>Hunter2</password>",
            "password:\n  Hunter2",
            "OPENAI_KEY=9f2c41d0Hunter SECRET_KEY_BASE=9f2c41d0Hunter",
            "pw: Hunter2",
            "sshpass -p Hunter2 ssh host",
            "DB_PASSWORD_PROD=Hunter2 GITHUB_TOKEN_2=9f2c41d0Hunter secretKey: 9f2c41d0Hunter REDIS_AUTH=9f2c41d0Hunter",
            r#"password := "Hunter2"; apiKey: string = "9f2c41d0Hunter"; env["API_KEY"] = "9f2c41d0Hunter""#,
            "The password is: Hunter2 and the API key for Stripe is 9f2c41d0Hunter 密码是：Hunter2",
            "- name: DB_PASSWORD\n  value: Hunter2",
            "machine host login bob password Hunter2",
            "ALTER USER bob PASSWORD 'Hunter2'; docker login -u bob -p Hunter2",
            "curl \\\n -ubob:Hunter2 host",
            "JWT_SECRET=blueHunter DB_PASSWORD=summer(2024)Hunter password: Zq81k\"Hunter",
        ] {
            assert!(!Redactor::default().redact(text).contains("Hunter"), "{text}");
        }
    }

    #[test]
    fn a_secret_is_followed_into_lines_that_do_not_give_it_away() {
        let redactor = Redactor::studying("db_password = tr0ub4dor\nbackup copies db_password");
        assert_eq!(redactor.redact("[STATE] backup = tr0ub4dor (u1, u0)"), "[STATE] backup = [REDACTED] (u1, u0)");
    }
}
