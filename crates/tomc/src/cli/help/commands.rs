//! What the help lists of a command.

use clap::{Arg, Command};

pub(super) const ROOT: &str = "tomc";

pub(in crate::cli) fn examples_of(command: &Command) -> Vec<String> {
    let examples = command.get_after_help().map(ToString::to_string);
    examples
        .unwrap_or_default()
        .lines()
        .map(str::to_owned)
        .collect()
}

pub(in crate::cli) fn listed_commands(parent: &Command) -> impl Iterator<Item = &Command> {
    let commands = parent.get_subcommands();
    commands.filter(|command| !command.is_hide_set() && command.get_name() != "help")
}

/// Whether the argument is a command's own. The others are told of once, for all commands.
pub(in crate::cli) fn is_listed(argument: &Arg) -> bool {
    let is_built_in = matches!(argument.get_id().as_str(), "help" | "version");
    !argument.is_hide_set() && !argument.is_global_set() && !is_built_in
}
