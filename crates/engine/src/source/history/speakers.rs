//! Tells the speakers of a pasted chat (`Alice: …`) from keys (`port: 7001`).

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Role;
use crate::read::speech::{is_personal, is_talk, split_label};
use crate::read::statements::{holds_statement, is_discourse_label};
use crate::read::words::listed;
use crate::text::dates::labelling_stamp;
use crate::text::severity::is_log_label;

/// A label is judged by this many of its lines, which bounds the work on a long chat.
const MAX_JUDGED_LINES: usize = 60;
/// At least one of a speaker's lines in this many reads as speech.
const LINES_PER_SPOKEN_ONE: usize = 3;
/// In a chat, a capitalised word that takes this many turns is someone with short answers.
const MIN_TERSE_TURNS: usize = 3;

static SURE_ROLES: LazyLock<Vec<&str>> = LazyLock::new(|| listed(|words| words.sure_roles));
static NAME_STARTS: LazyLock<String> = LazyLock::new(|| listed(|words| words.name_starts));

/// Whether `said` shows that `label` is a person. A label in lower case is more often a key, and
/// has more to prove.
pub(super) fn speaks(label: &str, said: &str) -> bool {
    let may_be_a_key = label.starts_with(char::is_lowercase) && Role::from_name(label).is_none();
    let is_speech = if may_be_a_key {
        is_personal(said)
    } else {
        is_talk(said)
    };
    is_speech || holds_statement(said)
}

/// How often a label opens a line, and how often speech follows it.
#[derive(Default)]
struct Usage {
    lines: usize,
    spoken_lines: usize,
}

/// Returns the labels in `texts` that open turns.
pub(super) fn find_speakers<'a>(texts: impl Iterator<Item = &'a str>) -> FxHashSet<&'a str> {
    let mut usages: FxHashMap<&str, Usage> = FxHashMap::default();
    for line in texts.flat_map(str::lines) {
        let line = labelling_stamp(line).map_or(line, |leading| leading.words);
        if let Some((label, said)) = split_label(line) {
            let usage = usages.entry(label).or_default();
            if usage.lines < MAX_JUDGED_LINES {
                usage.lines += 1;
                usage.spoken_lines += usize::from(speaks(label, said));
            }
        }
    }
    usages.retain(|label, _| !is_discourse_label(label) && !is_log_label(label));
    let is_chat = usages
        .iter()
        .any(|(label, usage)| is_sure_speaker(label, usage));
    if !is_chat {
        return FxHashSet::default();
    }
    usages.retain(|label, usage| is_sure_speaker(label, usage) || may_join_a_chat(label, usage));
    usages.into_keys().collect()
}

/// Whether the label is enough to make its text a chat. `model: gpt-5` and `user: admin` are
/// settings unless they speak, like any other label.
fn is_sure_speaker(label: &str, usage: &Usage) -> bool {
    let is_chinese_name =
        (2..=3).contains(&label.chars().count()) && label.starts_with(|c| NAME_STARTS.contains(c));
    let is_name = is_chinese_name || label.starts_with(char::is_uppercase);
    let speaks = usage.spoken_lines * LINES_PER_SPOKEN_ONE >= usage.lines
        || (usage.spoken_lines > 0 && is_name);
    speaks && (usage.lines >= 2 || Role::from_name(label).is_some())
}

/// Whether the label is a speaker, given that its text is known to be a chat.
fn may_join_a_chat(label: &str, usage: &Usage) -> bool {
    let keeps_taking_turns =
        usage.lines >= MIN_TERSE_TURNS && label.starts_with(char::is_uppercase);
    let has_spoken = usage.spoken_lines > 0 && !label.starts_with(char::is_lowercase);
    SURE_ROLES.contains(&label) || (!label.contains(' ') && (keeps_taking_turns || has_spoken))
}
