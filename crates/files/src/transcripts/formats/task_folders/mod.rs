//! Reads the tasks of Roo Code, and of the older extensions of Cline and Kilo Code. Each task has a
//! folder, which holds a plain list of messages as the model got them.

mod assistant;
mod user;

use std::path::{Path, PathBuf};

use serde_json::Value;
use tomc_engine::Step;

use crate::error::Result;
use crate::places::Places;
use crate::transcripts::blocks::words_in;
use crate::transcripts::builder::TranscriptBuilder;
use crate::transcripts::fields::{items, non_blank, parse, str_of, time};
use crate::transcripts::folders::{folder_above, in_each_project, stem_of};
use crate::transcripts::records::Records;
use crate::transcripts::request::Sink;
use crate::transcripts::side_files::{json_above, json_at};

const MESSAGES_FILE: &str = "api_conversation_history.json";
/// The folder of each extension, and the id of its client.
const EXTENSIONS: [(&str, &str); 3] = [
    ("saoudrizwan.claude-dev", "cline"),
    ("rooveterinaryinc.roo-cline", "roo"),
    ("kilocode.kilo-code", "kilo"),
];
/// These clients end each prompt with a block that starts like this, and which is quoted here.
const ENVIRONMENT_BLOCK: &str = "\"<environment_details>";

pub(super) fn files(places: &Places) -> Vec<PathBuf> {
    let mut stores = vec![places.home.join(".vscode-mock/global-storage")];
    for editor in places.editors() {
        stores.extend(EXTENSIONS.map(|(name, _)| editor.join("globalStorage").join(name)));
        let settings = json_at(&editor.join("settings.json"));
        stores.extend(non_blank(&settings["roo-cline.customStoragePath"]).map(PathBuf::from));
    }
    let tasks = |store: PathBuf| in_each_project(&store.join("tasks"), MESSAGES_FILE);
    stores.into_iter().flat_map(tasks).collect()
}

/// Any list of messages has the same keys, so a task is told by its name or by what was injected.
pub(super) fn is_task(head: &str, path: Option<&Path>) -> bool {
    let has_name = path.is_some_and(|path| path.to_string_lossy().ends_with(MESSAGES_FILE));
    head.trim_start().starts_with('[') && (has_name || head.contains(ENVIRONMENT_BLOCK))
}

pub(super) fn read(records: Records<'_>, path: Option<&Path>, sink: Sink<'_>) -> Result<()> {
    let mut chat = TranscriptBuilder::new("");
    let is_in_store = |path: &&Path| {
        path.ancestors()
            .nth(2)
            .is_some_and(|folder| folder.ends_with("tasks"))
    };
    if let Some(path) = path.filter(is_in_store) {
        take_place(&mut chat, path);
    }
    records.each_document(|json| {
        take_message(&mut chat, &parse(json).unwrap_or_default());
        Ok(())
    })?;
    sink(chat.finish())
}

/// Reads what the folders around the messages say. They lie in `<store>/tasks/<id>`.
fn take_place(chat: &mut TranscriptBuilder, messages: &Path) {
    let extension = EXTENSIONS
        .iter()
        .find(|(name, _)| folder_above(messages, &[name]).is_some());
    // Only Roo Code keeps tasks outside its extension's folder.
    chat.header.client = extension.map_or("roo", |(_, client)| client);
    chat.header.id = messages.parent().and_then(stem_of);
    let mut item = json_above(Some(messages), 1, "history_item.json");
    if item.is_null() {
        let history = json_above(Some(messages), 3, "state/taskHistory.json");
        let is_own = |item: &&Value| item["id"].as_str() == chat.header.id.as_deref();
        item = items(&history)
            .iter()
            .find(is_own)
            .cloned()
            .unwrap_or_default();
    }
    chat.header.title = non_blank(&item["task"]);
    chat.header.folder =
        non_blank(&item["workspace"]).or(non_blank(&item["cwdOnTaskInitialization"]));
    chat.header.is_subagent = item["parentTaskId"].is_string();
    chat.time = time(&item["ts"]);
}

fn take_message(chat: &mut TranscriptBuilder, message: &Value) {
    chat.time = time(&message["ts"]).or(chat.time);
    let content = &message["content"];
    match str_of(&message["role"]) {
        _ if message["isTruncationMarker"] == true => {}
        // Any further block holds what the client carries over.
        _ if message["isSummary"] == true => {
            chat.say(Step::Summary, words_in(content).first().unwrap_or(&""))
        }
        "user" => user::take(chat, content),
        "assistant" => assistant::take(chat, content),
        _ => {}
    }
}
