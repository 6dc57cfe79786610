//! Times the first index of a generated vault, and searches in it.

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
