//! Writes docs/reference.md from the tools' schemas and the commands' help.

use clap::{Arg, Command};
use serde_json::Value;
use tomc_messages::Locale;
use tomc_ops::{Declaration, OPERATIONS};

use super::help::{examples_of, is_listed, listed_commands};

const INTRODUCTION: &str = "# Reference\n\n\
    `make generate` writes this page from the program's own descriptions.\n";
const TOOLS_HEADING: &str = "\n## Tools\n\n\
    `?` marks an optional argument. `tomc_host?` and `tomc_session_id?`, which \
    [name the chat](mcp.md#sessions-and-pausing), are left out.\n";
const COMMANDS_HEADING: &str = "\n## Commands\n\nEvery command takes these options:\n\n";

/// One argument of a tool, or one option of a command.
struct Row {
    name: String,
    meaning: String,
}

pub(super) fn page() -> String {
    let mut page = format!("{INTRODUCTION}{TOOLS_HEADING}");
    for operation in OPERATIONS {
        if let Some(tool) = operation.tool
            && let Some(rows) = tool_rows(operation)
        {
            page.push_str(&section(operation.name, tool.description, &rows));
        }
    }
    page.push_str(COMMANDS_HEADING);
    let mut cli = super::help::described_commands(Locale::English);
    cli.build();
    let shared = cli
        .get_arguments()
        .filter(|argument| argument.is_global_set());
    page.push_str(&list(&shared.map(option_row).collect::<Vec<_>>()));
    add_subcommands(&mut page, &cli);
    page
}

fn section(title: &str, about: &str, rows: &[Row]) -> String {
    let mut text = format!("\n### `{title}`\n\n{about}\n");
    if !rows.is_empty() {
        text.push('\n');
    }
    text + &list(rows)
}

fn list(rows: &[Row]) -> String {
    let mut text = String::new();
    for Row { name, meaning } in rows {
        let colon = if meaning.is_empty() { "" } else { ": " };
        text.push_str(&format!("- `{name}`{colon}{meaning}\n"));
    }
    text
}

fn tool_rows(operation: &Declaration) -> Option<Vec<Row>> {
    let schema = Value::Object((operation.input_schema)().as_ref().clone());
    let required = schema["required"].as_array().cloned().unwrap_or_default();
    let mut rows = Vec::new();
    for (name, field) in schema["properties"].as_object()? {
        // The heading speaks of these once for all tools.
        if name.starts_with("tomc_") {
            continue;
        }
        let is_required = required.iter().any(|other| other == name);
        let mark = if is_required { "" } else { "?" };
        rows.push(Row {
            name: format!("{name}{mark}: {}", choices_or_type(field)),
            meaning: field["description"].as_str().unwrap_or_default().to_owned(),
        });
    }
    Some(rows)
}

fn choices_or_type(field: &Value) -> String {
    let Some(choices) = field["enum"].as_array() else {
        return field["type"].as_str().unwrap_or_default().to_owned();
    };
    let choices: Vec<&str> = choices.iter().filter_map(Value::as_str).collect();
    choices.join(" | ")
}

/// Adds a section for each command under `parent`, and after it those of its own subcommands.
fn add_subcommands(page: &mut String, parent: &Command) {
    for command in listed_commands(parent) {
        let title = command.get_bin_name().unwrap_or_default();
        let about = command.get_about().map(ToString::to_string);
        let rows: Vec<Row> = command
            .get_arguments()
            .filter(|argument| is_listed(argument))
            .map(option_row)
            .collect();
        page.push_str(&section(title, &about.unwrap_or_default(), &rows));
        let examples = examples_of(command).join("\n");
        page.push_str(&format!("\n```sh\n{examples}\n```\n"));
        add_subcommands(page, command);
    }
}

fn option_row(argument: &Arg) -> Row {
    let mut remarks = Vec::new();
    if let Some(help) = argument.get_help() {
        remarks.push(help.to_string());
    }
    let choices: Vec<String> = argument
        .get_possible_values()
        .iter()
        .map(|choice| format!("`{}`", choice.get_name()))
        .collect();
    if !choices.is_empty() && !argument.is_hide_possible_values_set() {
        remarks.push(format!("({})", choices.join(", ")));
    }
    if argument.get_action().takes_values() {
        for value in argument.get_default_values() {
            remarks.push(format!("[default: {}]", value.display()));
        }
    }
    Row {
        name: argument.to_string(),
        meaning: remarks.join(" "),
    }
}
