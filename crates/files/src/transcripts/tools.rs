//! What a tool call does, whichever client's name it has.

use serde_json::Value;
use tomc_engine::{Action, BRIEF_FILE_PREFIX, FileChange, TodoState, start_of};

use super::records::{parse, string};

/// What follows in a longer command is a script or a document.
const MAX_COMMAND_BYTES: usize = 2000;

/// Names in lower case, without underscores.
const SHELLS: &str = "bash shell powershell execcommand shellcommand localshell container.exec runshellcommand runterminalcmd runterminalcommand runterminalcommandv2";
const EDITORS: &str = "edit write multiedit notebookedit editnotebook replace writefile strreplace searchreplace editfile editfilev2";
const DELETERS: &str = "delete deletefile";
const PATCHERS: &str = "applypatch patch";
const TODO_LISTS: &str = "todowrite writetodos updateplan";

pub(super) enum Tool {
    Acts(Action),
    Plans(TodoChanges),
}

pub(super) struct TodoChanges {
    /// They are the whole list, and not changes to it.
    pub(super) is_whole: bool,
    /// Each to-do's id if it has one, its text and its state.
    pub(super) items: Vec<(Option<String>, Option<String>, Option<TodoState>)>,
}

pub(super) fn interpret(name: &str, input: &Value) -> Tool {
    let plain = name.to_lowercase().replace('_', "");
    let is = |names: &str| names.split(' ').any(|known| known == plain);
    let field = |names: &[&str]| {
        names
            .iter()
            .map(|name| &input[name])
            .find(|value| !value.is_null())
            .unwrap_or(&Value::Null)
    };
    let file = || {
        string(field(&[
            "file_path",
            "filePath",
            "path",
            "target_file",
            "notebook_path",
            "target_notebook",
            "relativeWorkspacePath",
        ]))
    };
    let action = match () {
        () if is(SHELLS) => command(field(&["command", "cmd"])),
        () if is(EDITORS) || is(DELETERS) => file().map(|path| {
            Action::Change(vec![FileChange {
                path,
                is_deleted: is(DELETERS),
            }])
        }),
        () if is(PATCHERS) => input
            .as_str()
            .or(field(&["input", "patch", "patchText"]).as_str())
            .and_then(patched),
        () if is(TODO_LISTS) => return todos(field(&["todos", "plan"]), input["merge"] == true),
        () if plain == "taskcreate" || plain == "taskupdate" => {
            let id = string(&input["taskId"]).or(input["taskId"].as_u64().map(|id| id.to_string()));
            return Tool::Plans(TodoChanges {
                is_whole: false,
                items: vec![(id, string(&input["subject"]), state(&input["status"]))],
            });
        }
        () => None,
    };
    Tool::Acts(action.unwrap_or_else(|| Action::Use(name.to_owned())))
}

/// A command line, or the arguments of a process such as `bash -lc …`.
pub(super) fn command(given: &Value) -> Option<Action> {
    let words: Vec<&str> = given.as_array().map_or_else(
        || given.as_str().into_iter().collect(),
        |words| words.iter().filter_map(Value::as_str).collect(),
    );
    let line = match words[..] {
        [] => return None,
        [.., "-lc" | "-c" | "-Command" | "/c", script] => script.to_owned(),
        _ => words.join(" "),
    };
    let patch = line
        .contains("apply_patch")
        .then(|| patched(&line))
        .flatten();
    Some(patch.unwrap_or_else(|| Action::Run(start_of(&line, MAX_COMMAND_BYTES).into_owned())))
}

fn patched(patch: &str) -> Option<Action> {
    let mut files: Vec<FileChange> = Vec::new();
    for (verb, path) in patch
        .lines()
        .filter_map(|line| line.strip_prefix("*** ")?.split_once(": "))
    {
        if let Some(moved) = files.last_mut().filter(|_| verb == "Move to") {
            moved.is_deleted = true;
        }
        if ["Add File", "Update File", "Delete File", "Move to"].contains(&verb) {
            files.push(FileChange {
                path: path.trim().to_owned(),
                is_deleted: verb == "Delete File",
            });
        }
    }
    (!files.is_empty()).then_some(Action::Change(files))
}

fn todos(list: &Value, merges: bool) -> Tool {
    let items = list.as_array().into_iter().flatten();
    let text = |item: &Value| {
        ["content", "step", "description"]
            .iter()
            .find_map(|name| string(&item[name]))
    };
    let items = items.map(|item| (string(&item["id"]), text(item), state(&item["status"])));
    Tool::Plans(TodoChanges {
        is_whole: !merges,
        items: items.collect(),
    })
}

fn state(status: &Value) -> Option<TodoState> {
    Some(match status.as_str()? {
        "in_progress" => TodoState::Started,
        "completed" | "cancelled" | "deleted" => TodoState::Closed,
        _ => TodoState::Pending,
    })
}

/// Whether the call asks us for a brief, or reads the file of one.
pub(super) fn may_give_brief(name: &str, input: &Value) -> bool {
    let mut arguments = input
        .as_object()
        .into_iter()
        .flat_map(|fields| fields.values())
        .flat_map(super::records::texts);
    name.ends_with("make_handoff")
        || arguments.any(|text| {
            text.len() < 1000 && (text.contains(BRIEF_FILE_PREFIX) || text.contains("tomc handoff"))
        })
}

/// The brief in a tool's output, which is our result in JSON or a file with its lines numbered.
pub(super) fn brief_in(output: &str) -> String {
    let object = output
        .find('{')
        .and_then(|start| parse::<Value>(&output[start..]));
    object
        .and_then(|object| string(&object["prompt"]))
        .unwrap_or_else(|| {
            let lines = output.lines().map(|line| {
                let number = line.trim_start();
                let rest = number.trim_start_matches(|c: char| c.is_ascii_digit());
                let text = ["→", "\t", "| ", ": ", ":", "|"]
                    .iter()
                    .find_map(|mark| rest.strip_prefix(mark));
                text.filter(|_| rest.len() < number.len()).unwrap_or(line)
            });
            lines.collect::<Vec<_>>().join("\n")
        })
}

/// Whether a client's error message is about a usage limit.
pub(super) fn tells_of_limit(notice: &str) -> bool {
    let notice = notice.to_lowercase().replace(['_', '-'], " ");
    let signs = [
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
    signs.iter().any(|sign| notice.contains(sign)) || notice.starts_with("limit reached")
}
