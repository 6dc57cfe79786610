//! Times a running server on large notebooks of generated notes.

use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::json;

use crate::Result;
use crate::generated::{file_of_notes, note, word, words};
use crate::product::Product;
use crate::server::Server;
use crate::timing::milliseconds;

/// A writer that never paused would keep the deletion from getting the lock.
const PAUSE_BETWEEN_WRITES: Duration = Duration::from_millis(5);

pub(crate) fn print_speed() -> Result<()> {
    let product = Product::new()?;
    let random = &mut Rng::with_seed(7);
    let mut import = |name: &str, count: usize| {
        std::fs::write(product.path(name)?, file_of_notes(random, count))?;
        product.time(
            &format!("Importing {count} notes"),
            1,
            &["import", name, "--name", "n"],
            "",
        )
    };
    import("first", 50_000)?;
    let mut server = Server::start(&product)?;
    let asking = &mut Rng::with_seed(8);
    server.time("A write at 50,000", "remember_memory", |_| {
        Ok(json!({"name": "n", "content": note(asking)}))
    })?;
    server.time("A keyed write", "remember_memory", |_| {
        Ok(json!({"name": "n", "key": word(asking), "content": note(asking)}))
    })?;
    server.time("A search for two words", "search_memory", |_| {
        Ok(json!({"name": "n", "query": words(asking, 2)}))
    })?;
    server.time("A search for a question of five", "search_memory", |_| {
        Ok(json!({"name": "n", "query": format!("What is the {}?", words(asking, 5))}))
    })?;
    let write_and_ask = |server: &mut Server| {
        let content = note(asking);
        server.call("remember_memory", json!({"name": "n", "content": content}))?;
        let task = format!("What is the {}?", words(asking, 4));
        Ok(json!({"name": "n", "task": task, "budget": 2000}))
    };
    server.time(
        "A recall of 2,000 tokens, just after a write",
        "recall_memory",
        write_and_ask,
    )?;
    import("second", 475_000)?;
    import("third", 475_000)?;
    server.time("A wake of 2,000 tokens at a million", "wake_memory", |_| {
        Ok(json!({"name": "n"}))
    })?;
    time_writes_during_deletion(&product, &mut server, asking)
}

/// Deletes one note in another process, and has the server write until that has ended.
fn time_writes_during_deletion(
    product: &Product,
    server: &mut Server,
    random: &mut Rng,
) -> Result<()> {
    let arguments = ["forget-entry", "7", "--name", "n", "--yes"];
    let started = Instant::now();
    let mut deletion = product.command()?.args(arguments).spawn()?;
    let mut slowest: f64 = 0.0;
    while deletion.try_wait()?.is_none() {
        let write = json!({"name": "other", "content": note(random)});
        let (time, reply) = milliseconds(|| server.call("remember_memory", write));
        reply?;
        slowest = slowest.max(time);
        std::thread::sleep(PAUSE_BETWEEN_WRITES);
    }
    if !deletion.wait()?.success() {
        return Err("the deletion failed".into());
    }
    let total = started.elapsed().as_millis();
    println!("{:<52}{total:>8} ms", "Deleting a note at a million");
    println!("{:<52}{slowest:>8.0} ms", "The slowest write meanwhile");
    Ok(())
}
