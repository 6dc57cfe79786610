//! What ten times the input costs, for awkward shapes of it, and how soon input past the limit is refused.

use fastrand::Rng;
use serde_json::json;

use crate::Result;
use crate::notebooks::{note, word};
use crate::product::{Product, Run};

const SMALL: usize = 400_000;
const PAST_THE_LIMIT: usize = 65 << 20;

type Part = fn(&mut Rng) -> String;

/// Each is repeated to the size that is wanted.
const SHAPES: [(&str, Part); 9] = [
    ("Ordinary notes", |random| note(random) + "\n"),
    ("One line of words", |random| word(random) + " "),
    ("One line of sentences", |random| note(random) + " "),
    ("One word", |random| random.alphanumeric().to_string()),
    ("One line of Chinese", |random| {
        random.char('一'..'龥').to_string()
    }),
    ("Tiny lines", |random| {
        format!(
            "{}{}{}\n",
            random.lowercase(),
            random.lowercase(),
            random.lowercase()
        )
    }),
    ("One key, set again and again", |random| {
        format!("port = {}\n", random.u16(..))
    }),
    ("Nested JSON", |_| {
        r#"[{"role":"user","content":"#.to_owned()
    }),
    ("Nested Markdown", |_| "> - [[*(".to_owned()),
];

/// Each way in, with its file's name, and how it wraps the text.
type Wrap = fn(String) -> String;
const DOORS: [(&[&str], &str, Wrap); 5] = [
    (
        &["prepare", "in", "--task", "Which port?", "--budget", "2000"],
        "in",
        |text| text,
    ),
    (&["remember", "n", "--file", "in"], "in", |text| text),
    (&["import", "in", "--name", "n"], "in", |text| {
        text.lines()
            .take(text.len() / 40 + 1)
            .map(|line| format!("2026-03-01 {line}\n"))
            .collect()
    }),
    (&["vault", "add", "notes"], "notes/page.md", |text| text),
    (&["handoff", "in"], "in", |text| {
        json!({"type": "user", "uuid": "1", "parentUuid": null, "sessionId": "s", "message": {"role": "user", "content": text}}).to_string()
    }),
];

/// With at most 2 GB and a minute of CPU. A refusal is a result, and being killed is not.
fn run(arguments: &[&str], file: &str, content: String) -> Result<Run> {
    let product = Product::new()?;
    std::fs::write(product.path(file)?, content)?;
    let mut capped = product.command_for("/usr/bin/prlimit".as_ref());
    capped
        .args(["--data=2000000000", "--cpu=60"])
        .arg(product.command()?.get_program())
        .args(arguments);
    Product::measure(&mut capped, "")
}

fn outcome(run: &Run) -> &'static str {
    match run.code {
        Some(0) => "",
        Some(1) => "  refused",
        _ => "  KILLED",
    }
}

pub(crate) fn print() -> Result<()> {
    println!(
        "{:<42}{:>9}{:>9}{:>8}{:>9}",
        "", "0.4 MB", "4 MB", "ratio", "peak"
    );
    for (arguments, file, wrap) in DOORS {
        for (shape, part) in SHAPES {
            let of_size = |size: usize| {
                let (random, mut text) = (&mut Rng::with_seed(3), String::new());
                while text.len() < size {
                    text += &part(random);
                }
                run(arguments, file, wrap(text))
            };
            let (small, large) = (of_size(SMALL)?, of_size(SMALL * 10)?);
            let (ratio, label) = (
                large.milliseconds / small.milliseconds,
                format!("{}: {shape}", arguments[0]),
            );
            println!(
                "{label:<42}{:>6.0} ms{:>6.0} ms{ratio:>8.1}{:>6.0} MB{}",
                small.milliseconds,
                large.milliseconds,
                large.peak_megabytes,
                outcome(&large)
            );
        }
    }
    // A child's peak is never below ours, so what takes us much memory comes last.
    for (arguments, file, wrap) in DOORS {
        let past = run(arguments, file, wrap("x ".repeat(PAST_THE_LIMIT / 2)))?;
        println!(
            "{:<51}{:>6.0} ms{}",
            format!("{}: 65 MiB", arguments[0]),
            past.milliseconds,
            outcome(&past)
        );
    }
    Ok(())
}
