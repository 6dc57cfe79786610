//! What ten times the input costs, for awkward shapes of it, and how soon input past the limit is
//! refused.

use std::convert::identity;

use fastrand::Rng;
use serde_json::json;

use crate::Result;
use crate::generated::{note, word};
use crate::product::{Product, Run};

const SMALL_BYTES: usize = 400_000;
/// The product reads at most 64 MiB of one input.
const BYTES_PAST_THE_LIMIT: usize = 65 << 20;

type Part = fn(&mut Rng) -> String;

/// Each shape has a name, and makes a part that is repeated to the size that is wanted.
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

/// One way into the product.
struct Door {
    arguments: &'static [&'static str],
    /// The file that the command reads.
    file: &'static str,
    /// Puts a text in the format of that file.
    wrap: fn(String) -> String,
}

const DOORS: [Door; 5] = [
    Door {
        arguments: &["prepare", "in", "--task", "Which port?", "--budget", "2000"],
        file: "in",
        wrap: identity,
    },
    Door {
        arguments: &["remember", "n", "--file", "in"],
        file: "in",
        wrap: identity,
    },
    Door {
        arguments: &["import", "in", "--name", "n"],
        file: "in",
        wrap: as_dated_notes,
    },
    Door {
        arguments: &["vault", "add", "notes"],
        file: "notes/page.md",
        wrap: identity,
    },
    Door {
        arguments: &["handoff", "in"],
        file: "in",
        wrap: as_transcript,
    },
];

fn as_dated_notes(text: String) -> String {
    /// Without this bound, the dates would make a file of tiny lines several times as large.
    const MIN_BYTES_PER_NOTE: usize = 40;
    let lines = text.lines().take(text.len() / MIN_BYTES_PER_NOTE + 1);
    lines.map(|line| format!("2026-03-01 {line}\n")).collect()
}

fn as_transcript(text: String) -> String {
    let record = json!({
        "type": "user",
        "uuid": "1",
        "parentUuid": null,
        "sessionId": "s",
        "message": {"role": "user", "content": text},
    });
    record.to_string()
}

fn text_of_size(part: Part, bytes: usize) -> String {
    let random = &mut Rng::with_seed(3);
    let mut text = String::new();
    while text.len() < bytes {
        text += &part(random);
    }
    text
}

/// Runs `tomc` with at most 2 GB and a minute of CPU. A refusal is a result, and being killed is
/// not.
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
    for Door {
        arguments,
        file,
        wrap,
    } in DOORS
    {
        for (shape, part) in SHAPES {
            let small = run(arguments, file, wrap(text_of_size(part, SMALL_BYTES)))?;
            let large = run(arguments, file, wrap(text_of_size(part, SMALL_BYTES * 10)))?;
            let ratio = large.milliseconds / small.milliseconds;
            let label = format!("{}: {shape}", arguments[0]);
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
    for Door {
        arguments,
        file,
        wrap,
    } in DOORS
    {
        let past = run(arguments, file, wrap("x ".repeat(BYTES_PAST_THE_LIMIT / 2)))?;
        println!(
            "{:<51}{:>6.0} ms{}",
            format!("{}: 65 MiB", arguments[0]),
            past.milliseconds,
            outcome(&past)
        );
    }
    Ok(())
}
