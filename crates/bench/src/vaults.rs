//! Times the first index of a generated vault, and searches, a move and a table's queries in it.

use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use fastrand::Rng;
use serde_json::json;

use crate::Result;
use crate::generated::{note, words};
use crate::product::Product;
use crate::server::Server;
use crate::timing::median;

const NOTES: usize = 50_000;
const TABLE_ROWS: usize = 100_000;
const FOLDERS: usize = 200;
/// A start's time is the median of this many.
const STARTS: usize = 31;

fn section(random: &mut Rng) -> String {
    let heading = words(random, 2);
    let sentences: Vec<String> = (0..4).map(|_| note(random)).collect();
    format!("## {heading}\n\n{}\n\n", sentences.join(" "))
}

/// Returns a page with a tag, a title, two sections and a link.
fn page(random: &mut Rng) -> String {
    let body = section(random) + &section(random);
    let tag = words(random, 1);
    let title = words(random, 3);
    let linked = random.usize(..NOTES);
    format!("---\ntags: [{tag}]\n---\n# {title}\n\n{body}See [[note-{linked}]].\n")
}

fn time_start(product: &Product, what: &str) -> Result<()> {
    println!(
        "{what:<52}{:>8.1} ms",
        median(STARTS, || Server::start(product))?
    );
    Ok(())
}

fn time_tending(product: &Product) -> Result<()> {
    let random = &mut Rng::with_seed(10);
    let moving = ["vault", "move", "note-7", "Archive/moved", "--yes"];
    product.time("Moving a page", 1, &moving, "")?;
    let mut table = "date,kind,amount,note\n".to_owned();
    for _ in 0..TABLE_ROWS {
        let date = format!("2026-{:02}-{:02}", random.u8(1..=12), random.u8(1..=28));
        let amount = f64::from(random.u32(..100_000)) / 100.0;
        table += &format!(
            "{date},kind {},{amount},{}\n",
            random.u8(..40),
            words(random, 4)
        );
    }
    std::fs::write(product.path("tables/costs.csv")?, table)?;
    product.time(
        "Indexing a table of 100,000 rows",
        1,
        &["vault", "add", "tables"],
        "",
    )?;
    for (what, runs, arguments) in [
        ("Its first query", 1, &["--aggregate", "count"][..]),
        (
            "Its rows, filtered and sorted",
            11,
            &["--where", "amount > 500", "--order", "-date"],
        ),
        (
            "Its rows that have a word",
            11,
            &["--where", "note contains cache"],
        ),
        (
            "Its sums by month",
            11,
            &["--group-by", "date month", "--aggregate", "sum amount"],
        ),
    ] {
        let query = [
            &["vault", "query", "costs.csv", "--name", "tables"],
            arguments,
        ]
        .concat();
        product.time(what, runs, &query, "")?;
    }
    Ok(())
}

/// `tray` is `tomc-desktop`, which gets this process's display.
pub(crate) fn print_speed(tray: Option<&Path>) -> Result<()> {
    let product = Product::new()?;
    let random = &mut Rng::with_seed(9);
    time_start(&product, "A server's start, with no vault")?;
    for number in 0..NOTES {
        let name = format!("vault/folder-{}/note-{number}.md", number % FOLDERS);
        std::fs::write(product.path(&name)?, page(random))?;
    }
    product.time("Indexing 50,000 notes", 1, &["vault", "add", "vault"], "")?;
    time_start(&product, "A server's start, with the vault")?;
    let mut server = Server::start(&product)?;
    let mut search = |what: &str| {
        server.time(what, "search_memory", |_| {
            Ok(json!({"name": "vault", "query": words(random, 3)}))
        })
    };
    search("A search, with no tray")?;
    time_tending(&product)?;
    let Some(tray) = tray else { return Ok(()) };
    let display = ["DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS"]
        .into_iter()
        .filter_map(|name| Some((name, std::env::var_os(name)?)));
    let mut tray = product
        .command_for(&std::path::absolute(tray)?)
        .arg("--hidden")
        .envs(display)
        .stdout(Stdio::null())
        .spawn()?;
    std::thread::sleep(Duration::from_secs(5));
    let outcome = search("A search, with the tray");
    tray.kill()?;
    tray.wait()?;
    outcome
}
