//! Times the first index of a generated vault, and searches in it.

use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use fastrand::Rng;
use serde_json::json;

use crate::Result;
use crate::notebooks::{Server, median, note, words};
use crate::product::Product;

const NOTES: usize = 50_000;

fn time_start(product: &Product, what: &str) -> Result<()> {
    println!(
        "{what:<52}{:>8.1} ms",
        median(31, || Server::start(product))?
    );
    Ok(())
}

/// `tray` is `tomc-desktop`, which gets this process's display.
pub(crate) fn print_speed(tray: Option<&Path>) -> Result<()> {
    let (product, random) = (Product::new()?, &mut Rng::with_seed(9));
    time_start(&product, "A server's start, with no vault")?;
    for number in 0..NOTES {
        let mut section = || {
            format!(
                "## {}\n\n{}\n\n",
                words(random, 2),
                (0..4).map(|_| note(random)).collect::<Vec<_>>().join(" ")
            )
        };
        let body = section() + &section();
        let page = format!(
            "---\ntags: [{}]\n---\n# {}\n\n{body}See [[note-{}]].\n",
            words(random, 1),
            words(random, 3),
            random.usize(..NOTES)
        );
        std::fs::write(
            product.path(&format!("vault/folder-{}/note-{number}.md", number % 200))?,
            page,
        )?;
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
