//! Tells what a tool call does, whichever client's name it has.

use serde_json::Value;
use tomc_engine::{Action, BRIEF_FILE_PREFIX, FileChange, start_of};

use super::fields::{non_blank, parse, texts};
use super::todos::TodoCall;

/// What follows in a longer command is a script or a document.
const MAX_COMMAND_BYTES: usize = 2000;
/// A longer argument is a file's content, which may mention a brief without asking for one.
const MAX_BRIEF_REQUEST_BYTES: usize = 1000;
/// The clients give a file's path under one of these names.
const PATH_FIELDS: [&str; 7] = [
    "file_path",
    "filePath",
    "path",
    "target_file",
    "notebook_path",
    "target_notebook",
    "relativeWorkspacePath",
];
/// The clients put one of these between a line's number and its text.
const LINE_NUMBER_MARKS: [&str; 6] = ["→", "\t", "| ", ": ", ":", "|"];
/// The clients' notices of a usage limit have one of these in them.
const LIMIT_SIGNS: [&str; 9] = [
    "usage limit",
    "rate limit",
    "hour limit",
    "weekly limit",
    "hit your",
    "quota",
    "resource exhausted",
    "out of extra usage",
    "credit balance",
];

/// What a call means for a transcript.
pub(super) enum ToolCall {
    Acts(Action),
    Plans(TodoCall),
}

pub(super) fn interpret(name: &str, input: &Value) -> ToolCall {
    let changed_file = || non_blank(first_given(input, &PATH_FIELDS));
    let action = match name.to_lowercase().replace('_', "").as_str() {
        "bash"
        | "shell"
        | "powershell"
        | "execcommand"
        | "shellcommand"
        | "localshell"
        | "container.exec"
        | "runshellcommand"
        | "runterminalcmd"
        | "runterminalcommand"
        | "runterminalcommandv2" => command(first_given(input, &["command", "cmd"])),
        "edit" | "write" | "multiedit" | "notebookedit" | "editnotebook" | "replace"
        | "writefile" | "strreplace" | "searchreplace" | "editfile" | "editfilev2" => {
            changed_file().map(|path| {
                Action::Change(vec![FileChange {
                    path,
                    is_deleted: false,
                }])
            })
        }
        "delete" | "deletefile" => changed_file().map(|path| {
            Action::Change(vec![FileChange {
                path,
                is_deleted: true,
            }])
        }),
        "applypatch" | "patch" => {
            let in_field = first_given(input, &["input", "patch", "patchText"]).as_str();
            input.as_str().or(in_field).and_then(changes_in_patch)
        }
        "todowrite" | "writetodos" | "updateplan" => {
            return ToolCall::Plans(TodoCall::of_list(input));
        }
        "taskcreate" | "taskupdate" => return ToolCall::Plans(TodoCall::of_task(input)),
        _ => None,
    };
    ToolCall::Acts(action.unwrap_or_else(|| Action::Use(name.to_owned())))
}

/// The first of these fields that is not null, or else null.
fn first_given<'a>(input: &'a Value, names: &[&str]) -> &'a Value {
    let mut values = names.iter().map(|name| &input[name]);
    values
        .find(|value| !value.is_null())
        .unwrap_or(&Value::Null)
}

/// The action of a command line, or of the arguments of a process such as `bash -lc …`.
pub(super) fn command(given: &Value) -> Option<Action> {
    let words: Vec<&str> = match given {
        Value::String(line) => vec![line],
        Value::Array(words) => words.iter().filter_map(Value::as_str).collect(),
        _ => Vec::new(),
    };
    let line = match words[..] {
        [] => return None,
        [.., "-lc" | "-c" | "-Command" | "/c", script] => script.to_owned(),
        _ => words.join(" "),
    };
    if line.contains("apply_patch")
        && let Some(changes) = changes_in_patch(&line)
    {
        return Some(changes);
    }
    Some(Action::Run(start_of(&line, MAX_COMMAND_BYTES).into_owned()))
}

/// Reads the headings of a patch, such as `*** Update File: src/main.rs`.
fn changes_in_patch(patch: &str) -> Option<Action> {
    let mut files: Vec<FileChange> = Vec::new();
    let headings = patch
        .lines()
        .filter_map(|line| line.strip_prefix("*** ")?.split_once(": "));
    for (verb, path) in headings {
        if verb == "Move to"
            && let Some(moved) = files.last_mut()
        {
            moved.is_deleted = true;
        }
        if matches!(verb, "Add File" | "Update File" | "Delete File" | "Move to") {
            files.push(FileChange {
                path: path.trim().to_owned(),
                is_deleted: verb == "Delete File",
            });
        }
    }
    if files.is_empty() {
        None
    } else {
        Some(Action::Change(files))
    }
}

/// What a call's output may be.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum ExpectedOutput {
    Ordinary,
    /// The call asks us for a brief, or reads the file of one.
    Brief,
}

pub(super) fn expected_output(name: &str, input: &Value) -> ExpectedOutput {
    let names_a_brief = |text: &str| {
        text.len() < MAX_BRIEF_REQUEST_BYTES
            && (text.contains(BRIEF_FILE_PREFIX) || text.contains("tomc handoff"))
    };
    let fields = input.as_object().into_iter().flatten();
    let mut arguments = fields.flat_map(|(_, value)| texts(value));
    if name.ends_with("make_handoff") || arguments.any(names_a_brief) {
        ExpectedOutput::Brief
    } else {
        ExpectedOutput::Ordinary
    }
}

/// The brief in a tool's output, which is our result in JSON or a file with its lines numbered.
pub(super) fn brief_in(output: &str) -> String {
    if let Some(start) = output.find('{')
        && let Some(result) = parse::<Value>(&output[start..])
        && let Some(brief) = non_blank(&result["prompt"])
    {
        return brief;
    }
    let lines: Vec<&str> = output.lines().map(without_line_number).collect();
    lines.join("\n")
}

fn without_line_number(line: &str) -> &str {
    let is_digit = |c: char| c.is_ascii_digit();
    let numbered = line.trim_start();
    if !numbered.starts_with(is_digit) {
        return line;
    }
    let after_number = numbered.trim_start_matches(is_digit);
    LINE_NUMBER_MARKS
        .iter()
        .find_map(|mark| after_number.strip_prefix(mark))
        .unwrap_or(line)
}

/// Whether a client's error message is about a usage limit. Many clients record only its words.
pub(super) fn tells_of_limit(notice: &str) -> bool {
    let notice = notice.to_lowercase().replace(['_', '-'], " ");
    LIMIT_SIGNS.iter().any(|sign| notice.contains(sign)) || notice.starts_with("limit reached")
}
