//! The catalogue is whole: both languages have every message, and the code uses exactly those.

mod code;
mod entries;

use std::collections::BTreeSet;

use entries::{Entry, read_catalogue};

#[track_caller]
fn assert_no_faults(faults: &[String]) {
    assert!(faults.is_empty(), "\n{}\n", faults.join("\n"));
}

#[test]
fn every_message_is_in_both_languages_with_the_same_arguments() {
    let english = read_catalogue("en");
    let chinese = read_catalogue("zh");
    let names: BTreeSet<&String> = english.keys().chain(chinese.keys()).collect();
    let mut faults = Vec::new();
    for name in names {
        let english = english.get(name).map(Entry::outline);
        let chinese = chinese.get(name).map(Entry::outline);
        if english != chinese {
            faults.push(format!("{name}: en has {english:?}, zh has {chinese:?}"));
        }
    }
    assert_no_faults(&faults);
}

#[test]
fn the_code_names_only_messages_that_exist_and_gives_their_arguments() {
    let catalogue = read_catalogue("en");
    let mut faults = Vec::new();
    for call in code::read().calls {
        let place = format!("{}: {}", call.path.display(), call.name);
        match catalogue.get(&call.name).map(Entry::arguments) {
            None => faults.push(format!("{place} is not in the catalogue")),
            Some(taken) if taken != call.arguments => faults.push(format!(
                "{place} takes {taken:?}, and is given {:?}",
                call.arguments
            )),
            Some(_) => {}
        }
    }
    assert_no_faults(&faults);
}

#[test]
fn every_message_is_used() {
    let catalogue = read_catalogue("en");
    let code = code::read();
    let mut used: BTreeSet<&String> = code.calls.iter().map(|call| &call.name).collect();
    used.extend(catalogue.values().flat_map(|entry| &entry.references));
    let faults: Vec<String> = catalogue
        .iter()
        .filter(|(name, entry)| !used.contains(name) && !code.looked_up.contains(&entry.file))
        .map(|(name, _)| format!("{name} is not used"))
        .collect();
    assert_no_faults(&faults);
}
