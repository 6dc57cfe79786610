//! Tells what a tool call does, whichever client's name it has.

use serde_json::Value;
use tomc_engine::{Action, BRIEF_FILE_PREFIX, FileChange, Receipt, shortened_command};

use super::fields::{non_blank, parse, texts};
use super::todos::TodoCall;

/// A longer argument is a file's content, which may mention a brief without asking for one.
const MAX_BRIEF_REQUEST_BYTES: usize = 1000;
/// After an option such as `-c`, these programs take a script.
const SHELLS: [&str; 9] = [
    "sh",
    "bash",
    "zsh",
    "dash",
    "ksh",
    "fish",
    "pwsh",
    "powershell",
    "cmd",
];
/// The clients give a file's path under one of these names.
const PATH_FIELDS: [&str; 8] = [
    "file_path",
    "filePath",
    "filepath",
    "path",
    "target_file",
    "notebook_path",
    "target_notebook",
    "relativeWorkspacePath",
];
/// The clients give the folder in which a command runs under one of these names.
const FOLDER_FIELDS: [&str; 5] = [
    "workdir",
    "cwd",
    "dir_path",
    "directory",
    "working_directory",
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
    let action = match plain_name(name).as_str() {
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
        | "runinterminal"
        | "runcommand"
        | "execute"
        | "executecommand"
        | "terminal"
        | "runterminalcommandv2" => command(first_given(input, &["command", "cmd"])),
        "texteditor" | "strreplaceeditor" if input["command"] == "view" => None,
        "edit"
        | "write"
        | "multiedit"
        | "notebookedit"
        | "editnotebook"
        | "replace"
        | "writefile"
        | "strreplace"
        | "searchreplace"
        | "editfile"
        | "editfilev2"
        | "createfile"
        | "replacestring"
        | "create"
        | "editor"
        | "texteditor"
        | "strreplaceeditor"
        | "strreplacefile"
        | "applydiff"
        | "writetofile"
        | "replaceinfile"
        | "insertcontent"
        | "searchandreplace"
        | "createnewfile"
        | "editexistingfile"
        | "singlefindandreplace" => changed_file().map(|path| {
            Action::Change(vec![FileChange {
                path,
                is_deleted: false,
            }])
        }),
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
        // Without a list, such a call only asks what the list is.
        "todolist" | "settodolist" | "updatetodolist" if !input["todos"].is_null() => {
            return ToolCall::Plans(TodoCall::of_list(input));
        }
        "taskcreate" => return ToolCall::Plans(TodoCall::creating(input)),
        "taskupdate" => return ToolCall::Plans(TodoCall::updating(input)),
        _ => None,
    };
    ToolCall::Acts(action.unwrap_or_else(|| Action::Use(name.to_owned())))
}

/// A tool's name without the case and the underscores in which the clients differ.
fn plain_name(name: &str) -> String {
    name.to_lowercase().replace('_', "")
}

/// The folder that a call names for its command.
pub(super) fn folder_in(input: &Value) -> Option<&str> {
    let folder = first_given(input, &FOLDER_FIELDS).as_str()?;
    Some(folder.trim_start_matches("file://"))
}

/// The same command in another folder is another command, so it is given a `cd`.
pub(super) fn command_in_folder(command: String, folder: &str, project: &str) -> String {
    let within_project = match folder.strip_prefix(project) {
        Some("") => ".",
        Some(rest) if !project.is_empty() => rest.strip_prefix(['/', '\\']).unwrap_or(folder),
        _ => folder,
    };
    if matches!(within_project, "" | ".") || command.starts_with("cd /") {
        return command;
    }
    let quoted = shlex::try_quote(within_project).unwrap_or_default();
    format!("cd {quoted} && {command}")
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
    // Quoting would change a patch's headings.
    let unquoted = words.join(" ");
    if unquoted.contains("apply_patch")
        && let Some(changes) = changes_in_patch(&unquoted)
    {
        return Some(changes);
    }
    let line = match words[..] {
        [] => return None,
        [line] => line.to_owned(),
        [program, .., "-lc" | "-c" | "-Command" | "/c", script] if is_shell(program) => {
            script.to_owned()
        }
        _ => shlex::try_join(words).unwrap_or(unquoted),
    };
    Some(Action::Run(shortened_command(&line)))
}

/// `program` is a name, or a path of any system.
fn is_shell(program: &str) -> bool {
    let name = program.rsplit(['/', '\\']).next().unwrap_or(program);
    SHELLS.contains(&name.to_lowercase().trim_end_matches(".exe"))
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
    /// The call runs a subagent to its end.
    Report,
    /// The call asks the user some questions.
    Answers,
    /// The call asks the user to approve a plan.
    Approval,
    /// The call makes a task, and its output gives that a number.
    TaskNumber,
    /// The call asks how something in the background is doing.
    Progress,
    /// The call opens a pull request.
    Receipt,
}

pub(super) fn expected_output(name: &str, input: &Value) -> ExpectedOutput {
    match plain_name(name).as_str() {
        "task"
        | "agent"
        | "subagent"
        | "invokeagent"
        | "delegatetoagent"
        | "codebaseinvestigator" => {
            return ExpectedOutput::Report;
        }
        "askuserquestion" | "askuser" | "requestuserinput" | "question" => {
            return ExpectedOutput::Answers;
        }
        "exitplanmode" | "planexit" => return ExpectedOutput::Approval,
        "taskcreate" => return ExpectedOutput::TaskNumber,
        "taskoutput" | "bashoutput" | "agentoutputtool" | "wait" | "waitagent" => {
            return ExpectedOutput::Progress;
        }
        _ if Receipt::is_given_by(name) => return ExpectedOutput::Receipt,
        _ => {}
    }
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
