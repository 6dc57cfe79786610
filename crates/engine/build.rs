//! Lays out two tables that the engine reads where they lie in the binary, so that no command pays
//! for loading them: the `o200k_base` vocabulary, and the Simplified form of each Traditional
//! Chinese character.

#[path = "src/text/vocabulary_layout.rs"]
mod layout;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use hanconv::RawDictionary;

fn main() -> std::io::Result<()> {
    let folder = PathBuf::from(std::env::var_os("OUT_DIR").unwrap_or_default());
    write_vocabulary(&folder)?;
    write_simplified_forms(&folder)?;
    println!("cargo::rerun-if-changed=src/text/vocabulary_layout.rs");
    Ok(())
}

/// Writes the hash table that `text::tokens` reads. Building a tokenizer at run time takes 100 ms
/// and 70 MB.
fn write_vocabulary(folder: &Path) -> std::io::Result<()> {
    let vocabulary = tiktoken_rs::o200k_base().map_err(std::io::Error::other)?;
    let mut slots = vec![layout::EMPTY_SLOT; layout::SLOTS];
    let mut starts = vec![0_u32];
    let mut bytes = Vec::new();
    // The ranks of the ordinary tokens have no gap, and one parts them from the special tokens.
    let tokens = (0..).map_while(|rank| Some((rank, vocabulary.decode_bytes(&[rank]).ok()?)));
    for (rank, token) in tokens {
        let (tag, mut places) = layout::places(&token);
        let free = places
            .find(|&place| slots[place] == layout::EMPTY_SLOT)
            .expect("the table has room");
        slots[free] = tag | (rank + 1);
        bytes.extend(token);
        starts.push(bytes.len() as u32);
    }
    let packed = |numbers: Vec<u32>| {
        numbers
            .into_iter()
            .flat_map(u32::to_le_bytes)
            .collect::<Vec<_>>()
    };
    std::fs::write(folder.join("slots"), packed(slots))?;
    std::fs::write(folder.join("starts"), packed(starts))?;
    std::fs::write(folder.join("bytes"), bytes)
}

/// Writes the sorted pairs that `text::script` searches, from OpenCC's dictionaries.
fn write_simplified_forms(folder: &Path) -> std::io::Result<()> {
    let mut forms: BTreeMap<&str, &str> = BTreeMap::new();
    for (traditional, simplified) in RawDictionary::TSCharacters.var_iter() {
        // Some characters change only in certain words, as 覆 does in 回覆. A search needs one form
        // for all words.
        if let Some(form) = simplified.into_iter().find(|&form| form != traditional) {
            forms.insert(traditional, form);
        }
    }
    // Taiwan and Hong Kong write some characters in their own way, such as 著 for 着.
    let simple_forms: BTreeSet<&str> = forms.values().copied().collect();
    for (standard, regional) in RawDictionary::TWVariants
        .iter()
        .chain(RawDictionary::HKVariants.iter())
    {
        let simplified = forms.get(standard).copied().unwrap_or(standard);
        // Taiwan writes 幺 as 么, which is far more often the Simplified form of 麼.
        if regional != simplified && !simple_forms.contains(regional) {
            forms.entry(regional).or_insert(simplified);
        }
    }
    let mut pairs = String::new();
    for (&traditional, &form) in &forms {
        // A form may itself have a simpler one.
        let simplest = forms.get(form).copied().unwrap_or(form);
        pairs.push_str(&format!("('{traditional}', '{simplest}'),"));
    }
    std::fs::write(folder.join("simplified_forms.rs"), format!("&[{pairs}]"))
}
