//! Finds the secrets whose place is fixed by a format or by a command, with no label beside them.

use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use aho_corasick::AhoCorasick;
use regex::Regex;

use super::shape::Shape;
use crate::text::pattern;
use crate::text::terms::is_stop_word;

/// One place for a secret. The pattern's group, or without one its whole match, is the secret.
struct Place {
    /// The pattern is compiled only once a text holds one of these, in either case.
    signs: &'static [&'static str],
    pattern: &'static str,
    /// Tells a secret from a word or a placeholder that stands where one could.
    check: fn(&str) -> bool,
    /// The text before a made-up secret, the secret, and the text after it.
    #[cfg_attr(
        not(test),
        expect(
            dead_code,
            reason = "the sample documents the row, and a test walks it"
        )
    )]
    sample: [&'static str; 3],
}

/// `{options}` in a pattern stands for this. It is bounded, since a match is followed to the end of
/// all that it might be.
const OPTIONS: &str = r"(?: +[!-~]+){0,12}?";
/// `{argument}` in a pattern stands for this.
const ARGUMENT: &str = r#"["']?([!#-&(-,.-~][!#-&(-~]{3,})"#;

const PLACES: [Place; 16] = [
    Place {
        signs: &["PRIVATE KEY"],
        pattern: concat!(
            r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----",
            r"(?:(?:[^-]|-{1,4}[^-])*-----END [A-Z ]*-----|(?:(?:\s|\\n)+[A-Za-z0-9+/=]{16,})*)"
        ),
        check: always,
        sample: [
            "",
            concat!(
                "-----BEGIN RSA PRIV",
                "ATE KEY-----\nMIIEowIBAAKC\n-----END RSA PRIV",
                "ATE KEY-----"
            ),
            "",
        ],
    },
    Place {
        signs: &["://"],
        pattern: r"://[^\s:/@]*:([^\s/]+|[^\s/0-9][^\s@]*)@",
        check: is_filled_in,
        sample: ["postgres://shop:", "s3cr@t", "@db/shop"],
    },
    Place {
        signs: &["://"],
        pattern: r"://([A-Za-z0-9_-]{20,})[:@]",
        check: is_no_word,
        sample: [
            "https://",
            concat!("9f2c41d0b7", "e85a639f2c41d0"),
            "@db/shop",
        ],
    },
    Place {
        signs: &["authorization"],
        pattern: concat!(
            r#"(?i-u:authorization["']?[:=] *["']?(?:basic|token|bearer))"#,
            r" +([A-Za-z0-9._~+/=-]{8,})"
        ),
        check: is_no_word,
        sample: ["Authorization: Basic ", "Ym9iOnRpZ2Vy", ""],
    },
    Place {
        signs: &["cookie"],
        pattern: r#"(?i-u:\bcookie): *([A-Za-z0-9_.-]+=[ !#-&(-~]{8,})"#,
        check: always,
        sample: ["Cookie: ", "sid=9f8a7b6c5d", ""],
    },
    Place {
        signs: &["sessid=", "sessionid=", "session=", "sid="],
        pattern: r"(?i-u:(?:sess(?:ion)?(?:id)?|\bsid))=([A-Za-z0-9%._+/-]{16,})",
        check: is_session_key,
        sample: ["PHPSESSID=", "k29fqzl0a81xk29fqzl0", ""],
    },
    Place {
        signs: &["rtmp://", "rtmps://"],
        pattern: r"rtmps?://[!-~]+/([A-Za-z0-9_-]{16,})",
        check: is_no_name,
        sample: ["rtmp://example.com/live/", "k29fqzl0a81xk29fqzl0", ""],
    },
    Place {
        signs: &[":5432:", ":*:"],
        pattern: concat!(
            r"[A-Za-z0-9*]:(?:[0-9]{4,5}|\*):[A-Za-z0-9_*-]+",
            r":[A-Za-z][A-Za-z0-9_-]*:([!-9;-~]{4,})"
        ),
        check: is_filled_in,
        sample: ["db:5432:shop:bob:", "tiger", ""],
    },
    Place {
        signs: &["@//", "sqlplus "],
        pattern: r" [A-Za-z][A-Za-z0-9_]*/([!-.0-?A-~]{4,})@",
        check: is_filled_in,
        sample: ["sqlplus scott/", "tiger", "@//db/shop"],
    },
    Place {
        signs: &["@tcp("],
        pattern: r":([!-9;-~]{3,})@tcp\(",
        check: is_filled_in,
        sample: ["root:", "tiger", "@tcp(db:3306)/shop"],
    },
    Place {
        signs: &["--pass", "--token", "--api-key", "-secret"],
        pattern: r"--(?:password|passphrase|token|api-key|(?:client-)?secret)[ =]{argument}",
        check: is_argument,
        sample: ["login --password ", "tiger", ""],
    },
    Place {
        signs: &[" -u", "--user "],
        pattern: r#"\s(?:-u ?|--user )["']?[A-Za-z][^\s:]{0,80}:([^\s"'/:][^\s"']{3,})"#,
        check: is_no_word,
        sample: ["curl -u bob:", "tiger42", ""],
    },
    Place {
        signs: &[" -u", " -D cn=", " -D uid="],
        pattern: r" -[uUD] ?[!-~]+{options} -[pPw] ?{argument}",
        check: is_mixed,
        sample: ["sqlcmd -U sa -P ", "Tiger!42", ""],
    },
    Place {
        signs: &[
            "mysql",
            "mariadb",
            "sshpass",
            " login ",
            "redis-cli",
            "zip ",
            "SecureString",
        ],
        pattern: concat!(
            r"(?-u:\b)(?:(?:mysql(?:dump|admin)?|mariadb){options} -p|sshpass -p ?",
            r"|login{options} -p |redis-cli{options} -a |(?:un)?zip{options} -P ",
            r"|ConvertTo-SecureString (?:-String )?){argument}"
        ),
        check: is_filled_in,
        sample: ["mysql -u root -p", "tiger42", ""],
    },
    Place {
        signs: &["sudo -S", "-stdin"],
        pattern: r#"echo {argument}["']? *\|(?: *sudo -S|{options} --password-stdin)"#,
        check: is_filled_in,
        sample: ["echo ", "tiger42", " | sudo -S reboot"],
    },
    Place {
        signs: &["identified ", "password '"],
        pattern: concat!(
            r"(?:(?i-u:identified (?:with [a-z_0-9]+ )?by)|PASSWORD)",
            r#" +["']([^"'\r\n]{3,})["']"#
        ),
        check: is_filled_in,
        sample: ["IDENTIFIED BY '", "tiger", "'"],
    },
];

static PATTERNS: [OnceLock<Regex>; PLACES.len()] = [const { OnceLock::new() }; PLACES.len()];

/// Finds the signs of all places in one pass.
struct Signs {
    searcher: AhoCorasick,
    /// For each of the searcher's patterns, the row of its place.
    rows: Vec<usize>,
}

static SIGNS: LazyLock<Signs> = LazyLock::new(|| {
    let mut signs = Vec::new();
    let mut rows = Vec::new();
    for (row, place) in PLACES.iter().enumerate() {
        for sign in place.signs {
            signs.push(sign);
            rows.push(row);
        }
    }
    let searcher = AhoCorasick::builder()
        .ascii_case_insensitive(true)
        .build(signs)
        .expect("the signs are few");
    Signs { searcher, rows }
});

fn always(_: &str) -> bool {
    true
}

fn is_filled_in(value: &str) -> bool {
    Shape::of(value) != Shape::StandIn
        && !["password", "pass"]
            .iter()
            .any(|word| word.eq_ignore_ascii_case(value))
}

/// Prose also speaks of "the --password flag".
fn is_argument(value: &str) -> bool {
    is_filled_in(value) && !is_stop_word(value) && !["flag", "option", "argument"].contains(&value)
}

fn is_no_word(value: &str) -> bool {
    is_filled_in(value) && !matches!(Shape::of(value), Shape::Word)
}

fn is_no_name(value: &str) -> bool {
    is_no_word(value) && Shape::of(value) != Shape::Name
}

fn is_session_key(value: &str) -> bool {
    matches!(Shape::of(value), Shape::Strong | Shape::Random | Shape::Hex)
}

/// The option `-p` also takes ports and folders, so its value must mix letters with something else.
fn is_mixed(value: &str) -> bool {
    match Shape::of(value) {
        Shape::Strong | Shape::Random => true,
        Shape::Weak => value.contains(char::is_numeric) && !value.contains(':'),
        _ => false,
    }
}

pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let Signs { searcher, rows } = &*SIGNS;
    let mut is_signalled = [false; PLACES.len()];
    for sign in searcher.find_overlapping_iter(text) {
        is_signalled[rows[sign.pattern()]] = true;
    }
    let mut secrets = Vec::new();
    for (row, place) in PLACES.iter().enumerate() {
        if !is_signalled[row] {
            continue;
        }
        let compile = || {
            pattern(
                &place
                    .pattern
                    .replace("{options}", OPTIONS)
                    .replace("{argument}", ARGUMENT),
            )
        };
        for groups in PATTERNS[row].get_or_init(compile).captures_iter(text) {
            let Some(found) = groups.get(1).or(groups.get(0)) else {
                continue;
            };
            let secret = found.as_str().trim_end_matches(['.', ')', ',', ';', '`']);
            if !secret.is_empty() && (place.check)(secret) {
                secrets.push(found.start()..found.start() + secret.len());
            }
        }
    }
    secrets
}

#[test]
fn every_place_finds_its_sample() {
    for Place {
        sample: [before, secret, after],
        ..
    } in PLACES
    {
        let text = format!("{before}{secret}{after}");
        assert!(
            find(&text).contains(&(before.len()..before.len() + secret.len())),
            "{text}"
        );
    }
}
