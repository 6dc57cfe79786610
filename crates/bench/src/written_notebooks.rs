//! The labelled notebooks in `labels/notebooks`, and how well the product answers from them.

use std::collections::HashSet;
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::Result;
use crate::baseline::Bm25;
use crate::handoffs::cuts::labels_folder;
use crate::meaning::install_model;
use crate::product::Product;
use crate::server::Server;
use crate::sets::Message;

/// A question is answered if a current note is among this many first results.
const RESULTS_READ: usize = 3;
const WAKE_TOKENS: usize = 400;

/// A labelled notebook. Each note is known by its position.
#[derive(Default, Deserialize)]
pub(crate) struct Notebook {
    pub(crate) notes: Vec<String>,
    /// A later note, and an earlier one that it changes.
    pub(crate) replaces: Vec<(usize, usize)>,
    pub(crate) rules: Vec<usize>,
    pub(crate) questions: Vec<Question>,
    /// For each note, how close in meaning each of the notes is to it. Only fitting fills this in.
    #[serde(skip)]
    pub(crate) closeness: Vec<Vec<f32>>,
}

#[derive(Deserialize)]
pub(crate) struct Question {
    query: String,
    current: Vec<usize>,
    old: Vec<usize>,
}

/// Reads the notebooks of one part, `fitting` or `unread`.
pub(crate) fn load(part: &str) -> Result<Vec<Notebook>> {
    let mut paths = Vec::new();
    for file in std::fs::read_dir(labels_folder().join("notebooks").join(part))? {
        paths.push(file?.path());
    }
    paths.sort();
    let mut notebooks = Vec::new();
    for path in paths {
        notebooks.push(serde_json::from_str(&std::fs::read_to_string(path)?)?);
    }
    Ok(notebooks)
}

#[derive(clap::Args)]
pub(crate) struct Choice {
    #[arg(value_parser = ["fitting", "unread", "unread-plain"])]
    part: String,
    /// Use the multilingual model, whose files are in this folder
    #[arg(long)]
    from: Option<PathBuf>,
}

/// For each measure in the order of its first use: its name, how often it held, and out of how many.
#[derive(Default)]
struct Tally(Vec<(&'static str, usize, usize)>);

impl Tally {
    fn add(&mut self, measure: &'static str, holds: bool) {
        match self.0.iter_mut().find(|(name, ..)| *name == measure) {
            Some((_, held, all)) => {
                *held += usize::from(holds);
                *all += 1;
            }
            None => self.0.push((measure, usize::from(holds), 1)),
        }
    }
}

/// Saves each note through a server, asks the questions, and prints only the totals.
pub(crate) fn print_answers(choice: &Choice) -> Result<()> {
    let product = Product::new()?;
    let model = choice.from.as_deref();
    if let Some(folder) = model {
        install_model(&product, "multilingual", folder)?;
    }
    let mut server = Server::start(&product)?;
    let mut tally = Tally::default();
    for (number, notebook) in load(&choice.part)?.iter().enumerate() {
        let name = format!("notebook {number}");
        for (position, note) in notebook.notes.iter().enumerate() {
            // A person's notes come minutes apart, by when the earlier ones have been embedded.
            let is_change = notebook.replaces.iter().any(|link| link.0 == position);
            if model.is_some() && is_change {
                product.run(&["model", "embed"], "")?;
            }
            let saved = server.call("remember_memory", json!({"name": name, "content": note}))?;
            if is_change {
                let mut named = ids(&saved["replaces"]).chain(ids(&saved["related"]));
                let is_offered = named.any(|old| notebook.replaces.contains(&(position, old)));
                tally.add("offered", is_offered);
            }
        }
        if model.is_some() {
            product.run(&["model", "embed"], "")?;
        }
        ask_questions(&mut server, &name, notebook, &mut tally)?;
        check_labels_and_rules(&mut server, &name, notebook, &mut tally)?;
        ask_baseline(notebook, &mut tally);
    }
    for (measure, held, all) in tally.0 {
        let percent = 100.0 * held as f32 / all as f32;
        println!("{measure:<24}{percent:>6.1}%  of {all}");
    }
    Ok(())
}

fn ids(list: &Value) -> impl Iterator<Item = usize> {
    let items = list.as_array().into_iter().flatten();
    items.filter_map(|item| Some(item["id"].as_u64()? as usize))
}

fn ask_questions(
    server: &mut Server,
    name: &str,
    notebook: &Notebook,
    tally: &mut Tally,
) -> Result<()> {
    for question in &notebook.questions {
        let asked = json!({"name": name, "query": question.query, "limit": RESULTS_READ});
        let results = &server.call("search_memory", asked)?["results"];
        let first = ids(results).next();
        let is_first_in = |notes: &[usize]| first.is_some_and(|first| notes.contains(&first));
        let is_unlabelled = results[0]["status"] == "current";
        let is_found = ids(results).any(|id| question.current.contains(&id));
        tally.add("found", is_found);
        tally.add("stale first", is_first_in(&question.old) && is_unlabelled);
        tally.add("current first", is_first_in(&question.current));
        if question.old.is_empty() {
            tally.add("unchanged, and first", is_first_in(&question.current));
            tally.add("unchanged, and found", is_found);
        }
    }
    Ok(())
}

fn ask_baseline(notebook: &Notebook, tally: &mut Tally) {
    let notes = notebook.notes.iter();
    let notes = Vec::from_iter(notes.map(|note| Message::plain(String::new(), note.clone())));
    let baseline = Bm25::new(&notes);
    for question in &notebook.questions {
        let best = Vec::from_iter(baseline.best_messages(&question.query).take(RESULTS_READ));
        let is_current = |note: &usize| question.current.contains(note);
        tally.add("BM25: found", best.iter().any(is_current));
        tally.add("BM25: stale first", question.old.contains(&best[0]));
        tally.add("BM25: current first", is_current(&best[0]));
        if question.old.is_empty() {
            tally.add("BM25: unchanged, first", is_current(&best[0]));
            tally.add("BM25: unchanged, found", best.iter().any(is_current));
        }
    }
}

fn check_labels_and_rules(
    server: &mut Server,
    name: &str,
    notebook: &Notebook,
    tally: &mut Tally,
) -> Result<()> {
    let outdated: HashSet<usize> = notebook.replaces.iter().map(|link| link.1).collect();
    for position in 0..notebook.notes.len() {
        let asked = json!({"name": name, "entry": position.to_string()});
        let successor = server.call("read_memory", asked)?["entry"]["replaced_by"].as_u64();
        let link = successor.map(|later| (later as usize, position));
        let is_right = link.is_some_and(|link| notebook.replaces.contains(&link));
        tally.add("falsely labelled", link.is_some() && !is_right);
        if outdated.contains(&position) {
            tally.add("outdated, and labelled", is_right);
        }
    }
    let woken = server.call("wake_memory", json!({"name": name, "budget": WAKE_TOKENS}))?;
    let wake = woken["memory"].as_str().unwrap_or_default();
    for &rule in &notebook.rules {
        tally.add("rules in a wake", wake.contains(&notebook.notes[rule]));
    }
    Ok(())
}
