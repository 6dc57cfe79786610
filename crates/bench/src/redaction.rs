//! Which made-up secrets redaction misses, and what it replaces in real transcripts.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use fastrand::Rng;
use flate2::read::GzDecoder;
use serde_json::Value;
use tomc_engine::{REDACTED, Redactor};

use crate::Result;

const ROUNDS: usize = 20;

/// Each kind's name in code, and its form: `A` is a letter or digit, `H` a hex digit, `U` a capital or digit, `9` a digit, and each
/// is repeated as often as the number in braces says.
const KINDS: [(&str, &str); 20] = [
    ("OPENAI_API_KEY", "sk-proj-{A48}"),
    ("ANTHROPIC_API_KEY", "sk-ant-api03-{A90}"),
    ("DEEPSEEK_API_KEY", "sk-{H32}"),
    ("GITHUB_TOKEN", "ghp_{A36}"),
    ("GITLAB_TOKEN", "glpat-{A20}"),
    ("SLACK_TOKEN", "xoxb-{912}-{912}-{A24}"),
    ("STRIPE_SECRET_KEY", "sk_live_{A24}"),
    ("AWS_ACCESS_KEY_ID", "AKIA{U16}"),
    ("ALIYUN_ACCESS_KEY_ID", "LTAI{A20}"),
    ("GOOGLE_API_KEY", "AIza{A35}"),
    ("HF_TOKEN", "hf_{A34}"),
    ("NPM_TOKEN", "npm_{A36}"),
    ("TELEGRAM_BOT_TOKEN", "{910}:AA{A33}"),
    ("SESSION_TOKEN", "eyJ{A20}.eyJ{A40}.{A43}"),
    ("TOMC_API_KEY", "tomc_{H64}"),
    ("DATABASE_URL", "postgres://app:{A14}"),
    ("AWS_SECRET_ACCESS_KEY", "{A40}"),
    ("TWILIO_AUTH_TOKEN", "{H32}"),
    ("CLIENT_SECRET", "{A32}"),
    ("DB_PASSWORD", "{A8}!{92}"),
];

/// `NAME` is the name in code, `name` the same in words, and `§` the secret.
const SETTINGS: [&str; 8] = [
    "export NAME=§",
    "{\"NAME\": \"§\"}",
    "  NAME: §",
    "const NAME = '§';",
    "docker run -e NAME=§ app",
    "My name is §, try again.",
    "name 是 §，再试一次。",
    "Here, use § instead.",
];

/// The text, and the longest random part of it.
fn made_up(form: &str, random: &mut Rng) -> (String, String) {
    let (mut text, mut longest) = (String::new(), String::new());
    for (at, part) in form.split(['{', '}']).enumerate() {
        if at % 2 == 0 {
            text += part;
            continue;
        }
        let mut one = || match &part[..1] {
            "H" => random.digit(16),
            "9" => random.digit(10),
            "U" => random.alphanumeric().to_ascii_uppercase(),
            _ => random.alphanumeric(),
        };
        let run: String = (0..part[1..].parse().unwrap_or(0)).map(|_| one()).collect();
        text += &run;
        longest = std::cmp::max_by_key(longest, run, String::len);
    }
    (text + if form.contains("://") { "@db/shop" } else { "" }, longest)
}

fn print_misses() {
    let random = &mut Rng::with_seed(5);
    for setting in SETTINGS {
        let mut missed = Vec::new();
        for (name, form) in KINDS.iter().flat_map(|kind| [kind; ROUNDS]) {
            let (secret, run) = made_up(form, random);
            let text = setting
                .replace("name", &name.to_lowercase().replace('_', " "))
                .replace("NAME", name)
                .replace('§', &secret);
            missed.extend(Redactor::default().redact(&text).contains(&run).then_some(*name));
        }
        println!(
            "{setting:<36}missed {:>3} of {}  {:?}",
            missed.len(),
            KINDS.len() * ROUNDS,
            BTreeSet::from_iter(&missed)
        );
    }
}

fn strings<'a>(value: &'a Value, found: &mut Vec<&'a str>) {
    match value {
        Value::String(text) => found.push(text),
        Value::Array(items) => items.iter().for_each(|item| strings(item, found)),
        Value::Object(fields) => fields.values().for_each(|field| strings(field, found)),
        _ => {}
    }
}

fn records(path: &Path) -> Result<Vec<Value>> {
    let file = File::open(path)?;
    let input: Box<dyn Read> =
        if path.extension().is_some_and(|end| end == "gz") { Box::new(GzDecoder::new(file)) } else { Box::new(file) };
    let text = BufReader::new(input).lines().collect::<std::io::Result<Vec<_>>>()?.join("\n");
    Ok(serde_json::Deserializer::from_str(&text).into_iter().map_while(|record| record.ok()).collect())
}

/// Each distinct line that is changed is printed, to be judged by eye.
pub(crate) fn print(transcripts: &[PathBuf]) -> Result<()> {
    print_misses();
    let mut lines = BTreeSet::new();
    for record in transcripts.iter().map(|path| records(path)).collect::<Result<Vec<_>>>()?.iter().flatten() {
        let mut texts = Vec::new();
        strings(record, &mut texts);
        lines.extend(texts.into_iter().flat_map(str::lines).map(|line| line.trim().to_owned()));
    }
    let mut changed = 0;
    for line in &lines {
        if let Some(at) =
            Redactor::default().redact(line).find(REDACTED).filter(|_| Redactor::default().redact(line) != *line)
        {
            changed += 1;
            println!(
                "  {}⟦{}",
                &line[line.floor_char_boundary(at.saturating_sub(50))..line.floor_char_boundary(at)],
                &line[line.floor_char_boundary(at)..line.floor_char_boundary(at + 50)]
            );
        }
    }
    println!(
        "{changed} of {} distinct lines were changed, in {} MB",
        lines.len(),
        lines.iter().map(String::len).sum::<usize>() / 1_000_000
    );
    Ok(())
}
