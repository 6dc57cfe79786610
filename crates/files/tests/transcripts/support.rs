//! Reads made-up records, and writes the steps that they give as lines to compare.

use std::io::Write;
use std::path::Path;

use serde_json::{Value, json};
use tomc_engine::{Action, Outcome, Step, TodoState, Transcript};
use tomc_files::transcripts::{ChatChoice, locate, read_chat_from, skim};
use tomc_files::{Places, System};

pub(crate) fn lines(records: &[Value]) -> String {
    records.iter().map(|record| format!("{record}\n")).collect()
}

pub(crate) fn read(text: impl AsRef<[u8]>) -> Transcript {
    read_chat_from(text.as_ref(), ChatChoice::Newest).unwrap().0
}

pub(crate) fn outline(chat: &Transcript) -> Vec<String> {
    let line = |step: &Step| match step {
        Step::User(text) => format!("user {text}"),
        Step::Correction(text) => format!("correction {text}"),
        Step::Aside(text) => format!("aside {text}"),
        Step::Assistant(text) => format!("assistant {text}"),
        Step::Plan(text) => format!("plan {text}"),
        Step::Proposal(text) => format!("proposal {text}"),
        Step::Report(text) => format!("report {text}"),
        Step::Summary(text) => format!("summary {text}"),
        Step::Brief(text) => format!("brief {text}"),
        Step::Interrupted => "interrupted".to_owned(),
        Step::Limit(_) => "limit".to_owned(),
        Step::Todos(list) => {
            let open = list.iter().filter(|todo| todo.state != TodoState::Closed);
            format!(
                "todos {}",
                open.map(|todo| &*todo.text).collect::<Vec<_>>().join(", ")
            )
        }
        Step::Call(action, outcome) => {
            let action = match action {
                Action::Run(command) => format!("run {command}"),
                Action::Use(tool) => format!("use {tool}"),
                Action::Change(files) => {
                    let paths = files.iter().map(|file| {
                        format!("{}{}", if file.is_deleted { "-" } else { "" }, file.path)
                    });
                    format!("change {}", paths.collect::<Vec<_>>().join(" "))
                }
            };
            match outcome {
                Outcome::Failed(error) => format!("{action}: {error}"),
                other => format!("{action} {other:?}"),
            }
        }
    };
    chat.events.iter().map(|event| line(&event.step)).collect()
}

/// Checks the steps, and that people's ways of saving a file change nothing.
#[track_caller]
pub(crate) fn check(records: &[Value], expected: &[&str]) {
    let text = lines(records);
    let chat = read(&text);
    assert_eq!(outline(&chat), expected);
    let utf16: Vec<u8> = format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let pretty: String = records
        .iter()
        .map(|record| format!("{record:#}\n"))
        .collect();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(text.as_bytes()).unwrap();
    let frames = text.split_inclusive('\n').map(|line| {
        ruzstd::encoding::compress_to_vec(
            line.as_bytes(),
            ruzstd::encoding::CompressionLevel::Fastest,
        )
    });
    let windows = format!("\u{feff}\r\n{}", text.replace('\n', "\r\n\r\n"));
    for variant in [
        windows.into(),
        utf16,
        pretty.into(),
        gzip.finish().unwrap(),
        frames.flatten().collect(),
    ] {
        assert_eq!(read(variant), chat);
    }
}

pub(crate) fn with(mut record: Value, fields: Value) -> Value {
    record
        .as_object_mut()
        .unwrap()
        .extend(fields.as_object().unwrap().clone());
    record
}

pub(crate) fn write(folder: &Path, name: &str, content: impl AsRef<[u8]>) -> std::path::PathBuf {
    let path = folder.join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&path, content).unwrap();
    path
}

/// The chat's client, id, title, folder and last time, with a dash for each that it lacks.
pub(crate) fn heading(chat: &Transcript) -> String {
    let time = chat.last_active().map(|time| time.as_second().to_string());
    let fields = [&chat.id, &chat.title, &chat.folder, &time];
    let fields = fields.map(|field| field.as_deref().unwrap_or("-"));
    format!("{} | {}", chat.client, fields.join(" | "))
}

/// A home folder on Linux, with these variables naming paths within it.
pub(crate) fn places_at(home: &Path, variables: &[(&str, &str)]) -> Places {
    Places::new(System::Linux, home.to_owned(), |name| {
        let (_, path) = variables.iter().find(|(known, _)| *known == name)?;
        Some(home.join(path).into())
    })
}

/// The heading of each chat that is found in a home folder, sorted.
pub(crate) fn listed(home: &Path, variables: &[(&str, &str)]) -> Vec<String> {
    let files = locate(&places_at(home, variables));
    let chats = files.iter().flat_map(|file| skim(&file.path, 0).unwrap());
    let mut headings: Vec<String> = chats.map(|chat| heading(&chat)).collect();
    headings.sort();
    headings
}

/// Checks that a file is found in the `usual` folder, and in the one that `variable` names. It lies
/// at `name` within either.
#[track_caller]
pub(crate) fn check_found(
    usual: &str,
    variable: &str,
    name: &str,
    records: &[Value],
    expected: &str,
) {
    for (folder, variables) in [(usual, &[][..]), ("moved", &[(variable, "moved")])] {
        let home = tempfile::tempdir().unwrap();
        write(&home.path().join(folder), name, lines(records));
        assert_eq!(listed(home.path(), variables), [expected], "{folder}");
    }
}

/// Content that is one block of text.
pub(crate) fn text(words: &str) -> Value {
    json!([{"type": "text", "text": words}])
}

/// Why a text cannot be read as a chat.
pub(crate) fn fault(text: impl AsRef<[u8]>) -> String {
    let outcome = read_chat_from(text.as_ref(), ChatChoice::Newest);
    outcome.unwrap_err().to_string()
}
