//! Lays the help out: the commands by job, and a page for each command.

use clap::{Arg, Command};

use super::commands::{ROOT, examples_of, is_listed, listed_commands};
use crate::display::{Line, Tone, columns, markup};

/// The commands that serve one job.
struct Group {
    title: fn() -> String,
    commands: &'static [&'static str],
    /// So many of its first commands are common, and are listed with an example.
    common: usize,
}

const GROUPS: &[Group] = &[
    Group {
        title: || text!(cli.group_start),
        commands: &["try", "setup", "tui", "open", "skills"],
        common: 3,
    },
    Group {
        title: || text!(cli.group_continue),
        commands: &["handoff", "sessions", "catch-up", "prepare", "contexts"],
        common: 4,
    },
    Group {
        title: || text!(cli.group_notes),
        commands: &[
            "remember", "search", "recall", "read", "revise", "wake", "review",
        ],
        common: 3,
    },
    Group {
        title: || text!(cli.group_notebooks),
        commands: &[
            "vault",
            "list",
            "notebook",
            "import",
            "export",
            "summarize",
            "encrypt",
            "decrypt",
        ],
        common: 1,
    },
    Group {
        title: || text!(cli.group_upkeep),
        commands: &[
            "settings", "status", "doctor", "upgrade", "model", "jobs", "stats", "backup",
            "restore",
        ],
        common: 1,
    },
    Group {
        title: || text!(cli.group_deleting),
        commands: &["forget-entry", "forget", "erase-all"],
        common: 1,
    },
    Group {
        title: || text!(cli.group_programs),
        commands: &["serve", "auth", "mcp", "hook", "completions"],
        common: 1,
    },
];

/// `tomc` alone lists only these, so that its answer fits a small terminal.
const FIRST_STEPS: &[&str] = &[
    "try", "setup", "tui", "handoff", "sessions", "remember", "search",
];
/// The commands of every group start their descriptions in one column.
const NAME_COLUMNS: usize = 12;
const INDENT: usize = 2;

pub(in crate::cli) fn short_overview(root: &Command) -> Vec<Line> {
    let mut lines = vec![about(root), Line::default()];
    lines.extend(command_rows(root, FIRST_STEPS, FIRST_STEPS.len()));
    lines.push(Line::default());
    lines.extend(markup::message(&text!(cli.see_all), Tone::Plain));
    lines
}

/// The help of a command, which for `tomc` itself lists the others by job.
pub(in crate::cli) fn page_of(command: &Command) -> Vec<Line> {
    let is_root = command.get_name() == ROOT;
    let mut lines = vec![about(command), Line::default()];
    lines.extend(usage_of(command));
    let mut add_section = |title: String, rows: Vec<Line>| {
        if !rows.is_empty() {
            lines.extend([Line::default(), Line::new(title, Tone::Heading)]);
            lines.extend(rows);
        }
    };
    let examples = examples_of(command).into_iter().map(Line::plain);
    add_section(text!(cli.examples), indented(examples));
    if is_root {
        for group in GROUPS {
            let rows = command_rows(command, group.commands, group.common);
            add_section((group.title)(), rows);
        }
    } else {
        let row = |own: &Command| vec![Line::new(own.get_name(), Tone::Accent), about(own)];
        let rows = columns(listed_commands(command).map(row).collect());
        add_section(text!(cli.commands), indented(rows));
    }
    let is_shown = |argument: &&Arg| {
        is_listed(argument) || argument.get_id() == "json" || (is_root && argument.is_global_set())
    };
    let (arguments, options): (Vec<&Arg>, _) = command
        .get_arguments()
        .filter(is_shown)
        .partition(|argument| argument.is_positional());
    add_section(text!(cli.arguments), argument_rows(&arguments));
    add_section(text!(cli.options), argument_rows(&options));
    if is_root {
        lines.push(Line::default());
        lines.extend(markup::message(&text!(cli.see_command), Tone::Plain));
    }
    lines
}

/// The forms in which a command is typed.
pub(in crate::cli) fn usage_of(command: &Command) -> Vec<Line> {
    let rendered = command.clone().render_usage().to_string();
    let mut heading = Line::new(text!(cli.usage), Tone::Heading);
    let mut rows = Vec::new();
    for form in rendered.lines() {
        let from_program = &form[form.find(ROOT).unwrap_or_default()..];
        rows.push(vec![
            std::mem::take(&mut heading),
            Line::plain(from_program),
        ]);
    }
    columns(rows)
}

fn about(command: &Command) -> Line {
    let about = command.get_about().map(ToString::to_string);
    markup::with_code(&about.unwrap_or_default(), Tone::Plain)
}

fn indented(lines: impl IntoIterator<Item = Line>) -> Vec<Line> {
    lines
        .into_iter()
        .map(|line| line.indented(INDENT))
        .collect()
}

fn command_rows(root: &Command, names: &[&str], with_example: usize) -> Vec<Line> {
    let mut rows = Vec::new();
    let commands = names.iter().filter_map(|name| root.find_subcommand(name));
    for (place, command) in commands.enumerate() {
        let name = Line::new(command.get_name(), Tone::Accent).padded(NAME_COLUMNS);
        rows.push(vec![name, about(command)]);
        if let Some(example) = examples_of(command)
            .first()
            .filter(|_| place < with_example)
        {
            rows.push(vec![Line::default(), Line::faint(format!("$ {example}"))]);
        }
    }
    indented(columns(rows))
}

fn argument_rows(arguments: &[&Arg]) -> Vec<Line> {
    let row = |argument: &&Arg| {
        let name = match argument.get_short() {
            Some(letter) => format!("-{letter}, {argument}"),
            None => argument.to_string(),
        };
        vec![Line::new(name, Tone::Accent), meaning_of(argument)]
    };
    indented(columns(arguments.iter().map(row).collect()))
}

/// The argument's help, followed by its choices and its default.
fn meaning_of(argument: &Arg) -> Line {
    let help = argument.get_help().map(ToString::to_string);
    let mut line = markup::with_code(&help.unwrap_or_default(), Tone::Plain);
    if !argument.get_action().takes_values() {
        return line;
    }
    let choices = argument.get_possible_values();
    if !choices.is_empty() && !argument.is_hide_possible_values_set() {
        let names: Vec<&str> = choices.iter().map(|choice| choice.get_name()).collect();
        line = line.with(format!(" ({})", names.join(", ")), Tone::Accent);
    }
    for value in argument.get_default_values() {
        let default = text!(cli.default_value, value = value.to_string_lossy());
        line = line.with(format!(" {default}"), Tone::Plain);
    }
    line
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::cli::arguments::Cli;

    #[test]
    fn every_command_is_in_one_group() {
        let root = Cli::command();
        let mut commands: Vec<&str> = listed_commands(&root).map(Command::get_name).collect();
        let mut grouped: Vec<&str> = GROUPS.iter().flat_map(|g| g.commands).copied().collect();
        commands.sort_unstable();
        grouped.sort_unstable();
        assert_eq!(commands, grouped);
    }
}
