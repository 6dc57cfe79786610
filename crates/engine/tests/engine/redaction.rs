//! Each text has `§` where a value stands. The values are joined from halves, so that scanners pass
//! over this file.

use tomc_engine::{REDACTED, Redactor};

const RANDOM: &str = concat!("Zx81kLmQ02nV", "b7RtY5cWd3Hp");
const HEX: &str = concat!("9f2c41d0b7e85a63", "0c1d7e4b8a2f6953");
const UUID: &str = "0b1c2d3e-1111-4222-a333-4d445e5566f6";
const COMMIT: &str = "9fceb02d0ae598e95dc970b74767f19372d61af8";

fn redacted(text: &str) -> String {
    Redactor::default().redact(text)
}

/// Checks that the value, and nothing else, is replaced, and that a second pass changes nothing.
#[track_caller]
fn check_replaced(values: &[&str], texts: &[&str]) {
    let mut faults = Vec::new();
    for text in texts {
        for value in values {
            let actual = redacted(&text.replace('§', value));
            let expected = text.replace('§', REDACTED);
            if actual != expected || redacted(&actual) != actual {
                faults.push(format!("{value}: {actual:?}"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[track_caller]
fn check_kept(values: &[&str], texts: &[&str]) {
    let filled = texts
        .iter()
        .flat_map(|text| values.iter().map(|value| text.replace('§', value)));
    let faults: Vec<String> = filled.filter(|text| redacted(text) != *text).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_generated_value_goes_when_a_label_is_tied_to_it() {
    check_replaced(
        &[RANDOM, HEX, UUID, COMMIT],
        &[
            "Here is the key: §",
            "The API key for the build server is §, try again.",
            "§ is the token for staging.",
            "Use § as the client secret.",
            "What's the key?\n\n§",
            "assistant: Which token should I use?\nuser: try § please",
            "§\n\nThat one is the signing secret.",
            "export STRIPE_KEY=§",
            "{\"apiKey\": \"§\", \"retries\": 3}",
            "env[\"API_KEY\"] = \"§\"",
            "tool --auth-token § --verbose",
            "https://example.com/v1/items?api_key=§&page=2",
            "Authorization: Bearer §",
            "(api_token) §",
            "| service | token |\n|---|---|\n| maps | § |",
            "密钥是§，再试一次",
            "把 § 作为令牌",
            "請問金鑰是什麼？\n\n§",
        ],
    );
}

#[test]
fn a_random_value_goes_when_a_label_is_merely_near() {
    check_replaced(
        &[RANDOM, HEX],
        &[
            "I rotated the secret this morning because the old one leaked. Use § from now on.",
            "The dashboard gave me § when I asked it for a key",
            "API keys:\n§\n§",
            "env = { MAPS = \"§\" }",
            "新的密钥我刚生成，你拿 § 去试试",
        ],
    );
}

#[test]
fn a_webhook_loses_its_secret_part() {
    check_replaced(
        &[RANDOM, HEX, UUID],
        &[
            "https://open.feishu.cn/open-apis/bot/v2/hook/§",
            "https://hooks.example.com/catch/1234/§/",
            "The webhook is https://example.com/in/§",
            "https://mainnet.example.io/v3/§",
        ],
    );
}

#[test]
fn a_password_goes_however_it_is_written() {
    check_replaced(
        &["Hunter2", "Tr0ub4dor&3", "swordfish77"],
        &[
            "We changed the password from § to §.",
            "The password for the NAS is §",
            "My password's §",
            "What's the sudo password?\n\n§",
            "Use § as the password",
            "密码从 § 改成 §",
            "数据库密码 §",
            "密码是：§",
            "postgres://u:§@db/x",
            "password\t=\t§",
            r#"{"cfg":"{\"password\": \"§\"}"}"#,
            "<password>§</password>",
            "password:\n  §",
            "pw: §",
            "password_db = §",
            "DB_PASSWORD_PROD=§ PGPASSWORD=§ psql",
            "password := \"§\"; password: string = \"§\"",
            "Server=db;Password=§;Encrypt=True",
            "- name: DB_PASSWORD\n  value: §",
            "machine host login bob password §",
            "ALTER USER bob PASSWORD '§'; docker login -u bob -p §",
            "sshpass -p § ssh host",
            "curl \\\n -ubob:§ host",
            "ENV DB_PASSWORD §",
            "name,password,role\nbob,§,editor\nann,§,viewer",
        ],
    );
    check_replaced(
        &[
            "sunshine",
            "blueHunter",
            "Summer(Hunter)!",
            "p@ss,Hunter;Hunter",
            "summer(2024)Hunter",
            "Zq81k\"Hunter",
        ],
        &["password: §", "DB_PASSWORD=§ make", "JWT_SECRET=§"],
    );
    check_replaced(&["芝麻开门Hunter"], &["密碼：§"]);
    check_replaced(
        &["sunshine", "woaibeijing"],
        &[
            "The password for the NAS is §.",
            "wifi密码是§",
            "The password?\n§",
        ],
    );
    check_replaced(
        &["copper otter climbs slowly"],
        &["§ is the passphrase", "What's the passphrase?\n\n§"],
    );
    check_replaced(
        &["vggi qcwp ttdz iael"],
        &["It gave me the app password §, with spaces."],
    );
    check_replaced(
        &["4821"],
        &["The PIN is §.", "门锁密码是§", "What is the PIN?\n§"],
    );
    check_replaced(
        &["correct horse battery staple"],
        &["The passphrase is §.", "password = §", "password is \"§\""],
    );
    check_replaced(&["Tr0ub4dor&3"], &["Login is admin / §", "账号 admin/§"]);
}

#[test]
fn a_key_of_a_known_form_needs_no_label() {
    let keys = [
        concat!("ntn_", "123456789012abcdefABCDEF1234567890abcdefABCDEF"),
        concat!("sk-", "ant-api03-Zx81kLmQ02nVb7Rt"),
        concat!("sk-", "9f2c41d0b7e85a630c1d7e4b8a2f6953"),
        concat!("AKIA", "QWERTYUIOP123456"),
        concat!("dapi", "9f2c41d0b7e85a630c1d7e4b8a2f6953"),
        concat!("eyJhbGciOiJI", "UzI1NiJ9.eyJzdWIiOiIxIn0.c2ln"),
        concat!("1234567890:", "AAHk29fQzL0a81Xk29", "fQzL0a81Xk29fQzL0"),
        concat!("Zx81kLmQ02nVb7RtY5cW", "d3Hp0aJ6uE9sG4fT2qNv"),
    ];
    let seed = "apple river stone cloud about zebra mango pilot table under violin whale";
    check_replaced(
        &[seed, "Summer2024!", "Xk9#mQ2$vL"],
        &["Try this: §", "connect(host, \"§\")"],
    );
    check_replaced(&keys, &["Then use § instead.", "用§再试一次"]);
}

#[test]
fn hashes_and_ids_stay_even_beside_a_label() {
    check_kept(
        &[HEX, UUID, COMMIT],
        &[
            "Look at §",
            "The token refresh broke in commit §.",
            "The client id is §, and the secret is in the vault.",
            "Which commit broke the password form?\n\n§",
            "The primary key of that row is §.",
            "sha256:§ signs the key",
            "https://example.com/shop/token-action/blob/§/src/key.rs",
            "/tmp/git-credentials-§.config",
            "密钥轮换的提交是 §",
        ],
    );
    check_kept(
        &[UUID, COMMIT],
        &["§ Fix the token refresh", "The password check broke in §."],
    );
}

#[test]
fn code_and_prose_about_secrets_stay() {
    check_kept(
        &[""],
        &[
            "max_tokens = 40960000",
            r#"{"max_output_tokens":20000,"mode":"fast"}"#,
            "--- PASS: TestTransition (0.00s)",
            "Tests pass: `make check` is green",
            "password = os.environ[\"DB_PASSWORD\"]",
            "const secret = await resolveSecret(env);",
            "PASSWORD=${DB_PASSWORD} API_KEY=your-api-key-here",
            "interface Login { password: string; token: AuthToken }",
            "connect(user=user, password=db_password)",
            "\"password\": \"Enter your password\"",
            "The password is required, and the token is invalidated.",
            "The password reset email flow works again.",
            "Password hashing is argon2id, and the key is in /etc/ssl/private/shop.key",
            "password_reset_timeout = 3600",
            "The password is insecure. The password is wrong.",
            "See Issue#1234 and Button@2x.",
            "Original token count: 5\nOutput:\n9fceb02d0ae598e95dc970b74767f19372d61af8",
            "diff --git a/token.rs b/token.rs\nindex 71e948e..bd824c6 100644",
            "https://example.com:8443/a@b",
            "task-management-and-planning-notes",
            "密码是必填的，密码：至少8位",
        ],
    );
}

#[test]
fn a_secret_is_followed_into_lines_that_do_not_give_it_away() {
    let redactor =
        Redactor::studying("db_password = tr0ub4dor\nbackup copies db_password\nThe PIN is 4821.");
    assert_eq!(
        redactor.redact("[STATE] backup = tr0ub4dor (u1, u0)"),
        "[STATE] backup = [REDACTED] (u1, u0)"
    );
    assert_eq!(
        redactor.redact("Try 4821 on order 948210."),
        "Try [REDACTED] on order 948210."
    );
}

#[test]
fn any_mixture_of_labels_signs_and_values_is_redacted_without_a_panic() {
    let pieces: Vec<&str> =
        "password~密码~key~token~pass~id~ is ~是~=~: ~\n~ ~\"~'~「~」~(~) ~<~>~|\
         ~,~_~/~://~@~\\~。~?~é~😀~Hunter2~one two~4821~**"
            .split('~')
            .chain([RANDOM, HEX, UUID])
            .collect();
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..30_000 {
        let text: String = (0..random.usize(1..40))
            .map(|_| pieces[random.usize(..pieces.len())])
            .collect();
        let result = Redactor::studying(&text).redact(&text);
        assert!(result == text || result.contains(REDACTED), "{text:?}");
    }
}

#[test]
fn a_value_in_a_setting_goes_although_it_reads_like_code() {
    check_replaced(
        &["super_secret", "dev_password", "hello.world", "my-secret"],
        &[
            "POSTGRES_PASSWORD: §",
            "POSTGRES_PASSWORD: \"§\"",
            "docker run -e POSTGRES_PASSWORD=§ postgres",
            "export JWT_SECRET='§'",
            "db:\n  password: § # for now",
            "export PGPASSWORD=§; psql",
            "[db]\npassword = §\n",
            "(notes) password: §",
            "spring.datasource.password=§",
            "{\"password\": \"§\"}",
        ],
    );
    check_kept(
        &[""],
        &[
            "connect(\n    password=db_password\n)",
            "{\n  DB_PASSWORD: process.env.DB_PASSWORD\n}",
            "{\n  password: config.password\n}",
            "{\n  password: new_password,\n}",
            "    password: SecretStr",
            "PRIVATE_KEY=server.pem",
            "DB_PASSWORD=/run/secrets/db",
        ],
    );
}

#[test]
fn a_common_or_chinese_word_goes_when_a_sentence_gives_it_as_the_password() {
    check_replaced(
        &["dragon", "Monkey", "banana"],
        &["The password is §.", "My pasword is §", "密码是§，别外传"],
    );
    check_replaced(
        &["芝麻开门", "天王盖地虎"],
        &["密码是§。", "用「§」當密碼", "Use \"§\" as the password."],
    );
    check_kept(
        &["correct", "empty", "reset", "short", "weak", "blank"],
        &["The password is §."],
    );
    check_kept(
        &["是否正确", "是随机生成", "是多少位数？", "hash存储"],
        &["密码§"],
    );
}

#[test]
fn a_secret_goes_where_only_its_spelling_or_its_neighbour_gives_it_away() {
    check_replaced(&["4821"], &["My PIN, §, is needed."]);
    check_replaced(
        &["s3cretary_9"],
        &["ftp pass §", "It is the password? No, §"],
    );
    check_replaced(&["lihua.88"], &["密码一直都是§啊"]);
    check_replaced(&["qT^4*z8LmxRW1kPe"], &["Try § there."]);
    check_replaced(&["QRv_TmUXpgE"], &["https://example.com/run?key=§"]);
    check_replaced(&[HEX], &["curl -b 'JSESSIONID=§'"]);
    check_replaced(&[&["135790"; 8].join("-")], &["The disk's key reads §"]);
    let pair = format!("cloud -i {}{} -k {RANDOM}", "AKIA", "QWERTYUIOP123456");
    assert_eq!(redacted(&pair), "cloud -i [REDACTED] -k [REDACTED]");
}

#[test]
fn an_unquoted_password_may_hold_any_letter_or_a_backslash() {
    check_replaced(
        &["grün-Wald7", "Sommer2024ßxq9", r"Zk8qLm\Tq93x"],
        &[
            "DB_PASSWORD=§",
            r"DB_PASSWORD=§\nPORT=1",
            r"DB_PASSWORD=§\\nPORT=1",
            "DB_PASSWORD=§然后重启",
        ],
    );
    check_kept(
        &["größer als acht Zeichen", "неверный ввод"],
        &["Password: §"],
    );
    check_kept(&[r"C:\Users\ana\shop"], &["PWD=§"]);
}

#[test]
fn a_secret_is_followed_without_its_closing_mark() {
    let redactor = Redactor::studying("The admin password is Summer2024!");
    assert_eq!(
        redactor.redact("[STATE] admin = Summer2024 (u0)"),
        "[STATE] admin = [REDACTED] (u0)"
    );
}
