//! Gives the commands their help texts. It runs only when they are to be shown.
//!
//! The ids in the catalogue's `help.ftl` are made of a command's words, joined by `_`:
//!
//! | Id | Text |
//! |---|---|
//! | `sessions_search` | What `tomc sessions search` does |
//! | `sessions_search--examples` | Its examples, one to a line |
//! | `sessions_search--file` | The help of its field `file` |
//! | `any--budget` | The help of a field `budget`, for a command that has none of its own |

mod commands;
mod pages;

use clap::{Command, CommandFactory};
use tomc_messages::Locale;

use super::arguments::Cli;
use crate::catalogue::help;
use commands::ROOT;
pub(super) use commands::{examples_of, is_listed, listed_commands};
pub(super) use pages::{page_of, short_overview, usage_of};

/// The commands, each with what it does, its examples and the help of its arguments.
pub(super) fn described_commands(locale: Locale) -> Command {
    described(Cli::command(), ROOT, &mut |id| help.look_up(id, locale))
}

type LookUp<'a> = dyn FnMut(&str) -> Option<String> + 'a;

fn described(mut command: Command, id: &str, look_up: &mut LookUp<'_>) -> Command {
    if let Some(about) = look_up(id) {
        command = command.about(about);
    }
    if let Some(examples) = look_up(&format!("{id}--examples")) {
        command = command.after_help(examples);
    }
    command
        .mut_args(|argument| {
            let field = argument.get_id();
            let own = look_up(&format!("{id}--{field}"));
            match own.or_else(|| look_up(&format!("any--{field}"))) {
                Some(text) => argument.help(text),
                None => argument,
            }
        })
        .mut_subcommands(|subcommand| {
            let name = subcommand.get_name();
            let id = match id {
                ROOT => name.to_owned(),
                parent => format!("{parent}_{name}"),
            };
            described(subcommand, &id, look_up)
        })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use clap::Parser;

    use super::*;

    fn check(command: &Command) {
        let name = command.get_bin_name().unwrap_or(ROOT);
        assert!(command.get_about().is_some(), "{name} is not described");
        for argument in command.get_arguments() {
            assert!(argument.get_help().is_some(), "{name}: {argument}");
        }
        let examples = examples_of(command);
        assert!(
            name == ROOT || !examples.is_empty(),
            "{name} has no example"
        );
        for example in examples {
            let words = shlex::split(&example).unwrap();
            let from_tomc = words.iter().skip_while(|word| *word != ROOT);
            let own_words = from_tomc.take_while(|word| !["|", ">"].contains(&word.as_str()));
            assert!(example.contains(name), "{example} is no example of {name}");
            assert!(Cli::try_parse_from(own_words).is_ok(), "{example}");
        }
        listed_commands(command).for_each(check);
    }

    #[test]
    fn every_command_has_its_help_and_examples_that_parse_in_both_languages() {
        for locale in [Locale::English, Locale::Chinese] {
            let mut commands = described_commands(locale);
            commands.build();
            check(&commands);
        }
    }

    #[test]
    fn every_help_text_belongs_to_a_command() {
        let mut unused: BTreeSet<&str> = help.ids().collect();
        described(Cli::command(), ROOT, &mut |id| {
            unused.remove(id);
            help.look_up(id, Locale::English)
        });
        assert_eq!(unused, BTreeSet::new());
    }
}
