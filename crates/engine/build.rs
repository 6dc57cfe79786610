//! Lays out the `o200k_base` vocabulary as a hash table that `text::tokens` reads where it lies in
//! the binary. Building a tokenizer at run time takes 100 ms and 70 MB, in every short command.

#[path = "src/text/vocabulary_layout.rs"]
mod layout;

use std::path::PathBuf;

fn main() -> std::io::Result<()> {
    let vocabulary = &bpe_openai::o200k_base().bpe;
    let (mut slots, mut starts, mut bytes) = (vec![0_u32; layout::SLOTS], vec![0_u32], Vec::new());
    for rank in 0..vocabulary.num_tokens() as u32 {
        let token = vocabulary.token_bytes(rank);
        let (tag, mut places) = layout::places(token);
        let free = places.find(|&place| slots[place] == 0).expect("the table has room");
        slots[free] = tag | (rank + 1);
        bytes.extend_from_slice(token);
        starts.push(bytes.len() as u32);
    }
    let folder = PathBuf::from(std::env::var_os("OUT_DIR").unwrap_or_default());
    let packed = |numbers: Vec<u32>| numbers.into_iter().flat_map(u32::to_le_bytes).collect::<Vec<_>>();
    std::fs::write(folder.join("slots"), packed(slots))?;
    std::fs::write(folder.join("starts"), packed(starts))?;
    std::fs::write(folder.join("bytes"), bytes)?;
    println!("cargo::rerun-if-changed=src/text/vocabulary_layout.rs");
    Ok(())
}
