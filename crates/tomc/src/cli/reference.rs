//! Writes docs/reference.md from the tools' schemas and the commands' help.

use clap::{Arg, Command, CommandFactory};
use serde_json::Value;
use tomc_ops::OPERATIONS;

use super::arguments::Cli;

const INTRODUCTION: &str = "# Reference\n\n`make generate` writes this page from the program's own descriptions.\n\n## Tools\n\n\
    `?` marks an optional argument. `tomc_host?` and `tomc_session_id?`, which [name the chat](mcp.md#sessions-and-pausing), are left out.\n";

pub(super) fn page() -> String {
    let mut cli = Cli::command();
    cli.build();
    format!(
        "{INTRODUCTION}{}\n## Commands\n\nEach also takes [`--json`](cli.md#output).\n{}",
        tools(),
        commands(&cli)
    )
}

fn section(title: &str, about: &str, rows: impl Iterator<Item = (String, String)>) -> String {
    let rows: String = rows
        .map(|(name, meaning)| {
            format!(
                "- `{name}`{}{meaning}\n",
                if meaning.is_empty() { "" } else { ": " }
            )
        })
        .collect();
    format!(
        "\n### `{title}`\n\n{about}\n{}{rows}",
        if rows.is_empty() { "" } else { "\n" }
    )
}

fn tools() -> String {
    let tool = |operation: &tomc_ops::Declaration| {
        let schema = Value::Object((operation.input_schema)());
        let is_required = |name: &str| {
            schema["required"]
                .as_array()
                .is_some_and(|names| names.contains(&name.into()))
        };
        let fields = schema["properties"]
            .as_object()?
            .iter()
            .filter(|(name, _)| !name.starts_with("tomc_"));
        let rows = fields.map(|(name, field)| {
            let choices = field["enum"].as_array().map(|choices| {
                choices
                    .iter()
                    .filter_map(Value::as_str)
                    .collect::<Vec<_>>()
                    .join(" | ")
            });
            let kind = choices
                .as_deref()
                .or(field["type"].as_str())
                .unwrap_or_default();
            (
                format!("{name}{}: {kind}", if is_required(name) { "" } else { "?" }),
                field["description"].as_str().unwrap_or_default().to_owned(),
            )
        });
        Some(section(operation.name, operation.tool?.description, rows))
    };
    OPERATIONS.iter().filter_map(tool).collect()
}

fn commands(parent: &Command) -> String {
    let row = |argument: &Arg| {
        let choices = argument
            .get_possible_values()
            .into_iter()
            .filter(|_| !argument.is_hide_possible_values_set());
        let choices: Vec<String> = choices
            .map(|choice| format!("`{}`", choice.get_name()))
            .collect();
        let defaults = argument
            .get_default_values()
            .iter()
            .filter(|_| argument.get_action().takes_values());
        let remarks = (!choices.is_empty())
            .then(|| format!("({})", choices.join(", ")))
            .into_iter();
        let remarks =
            remarks.chain(defaults.map(|value| format!("[default: {}]", value.display())));
        (
            argument.to_string(),
            argument
                .get_help()
                .map(ToString::to_string)
                .into_iter()
                .chain(remarks)
                .collect::<Vec<_>>()
                .join(" "),
        )
    };
    let command = |command: &Command| {
        let own = command.get_arguments().filter(|argument| {
            !argument.is_hide_set() && !argument.is_global_set() && argument.get_id() != "help"
        });
        let about = command
            .get_about()
            .map(ToString::to_string)
            .unwrap_or_default();
        section(
            command.get_bin_name().unwrap_or_default(),
            &about,
            own.map(row),
        ) + &commands(command)
    };
    parent
        .get_subcommands()
        .filter(|command| !command.is_hide_set() && command.get_name() != "help")
        .map(command)
        .collect()
}
