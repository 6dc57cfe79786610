//! Times a running server on large notebooks of generated notes.

use fastrand::Rng;
use serde_json::json;

use crate::Result;
use crate::generated::{file_of_notes, note, word, words};
use crate::product::Product;
use crate::server::Server;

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
    })
}
