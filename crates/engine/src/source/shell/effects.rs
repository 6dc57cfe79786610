//! What a simple command does to files and to Git's index, as far as its words tell.

use super::is_listed;
use super::paths::{file_name, joined};
use super::syntax::{SimpleCommand, Word};

/// One thing that a command does. A path is as the command gives it, and may be a folder's.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Effect {
    Write(String),
    Delete(String),
    Stage(String),
    Unstage(String),
    /// The changes since the last commit are thrown away.
    Restore(String),
    /// Git is given a pattern or a variable, which may stand for any file in this folder.
    Obscure(String),
    /// The commit takes in what is staged.
    Commit {
        subject: Option<String>,
        amends: bool,
    },
    /// This many of the latest commits are taken back.
    Uncommit(usize),
}

/// As a path, this stands for the whole working tree, wherever the command ran.
pub(crate) const WHOLE_TREE: &str = ":/";

pub(crate) fn effects_of(command: &SimpleCommand) -> Vec<Effect> {
    let mut effects = Vec::from_iter(literal(&command.outputs).map(Effect::Write));
    let mut words = command.words.iter();
    let Some(program) = words.find(|word| word.text != "sudo" && !word.text.contains('=')) else {
        return effects;
    };
    let arguments = words.as_slice();
    match file_name(&program.text) {
        "tee" | "touch" => effects.extend(literal(operands(arguments)).map(Effect::Write)),
        "rm" | "unlink" | "trash" => {
            effects.extend(literal(operands(arguments)).map(Effect::Delete));
        }
        "cp" => effects.extend(transfers(arguments).map(|(_, to)| Effect::Write(to))),
        "mv" => effects.extend(moves(arguments)),
        "sed" | "gsed" | "perl" => effects.extend(edited_in_place(arguments).map(Effect::Write)),
        "git" => effects.extend(git_effects(arguments)),
        _ => {}
    }
    effects
}

fn operands(arguments: &[Word]) -> impl Iterator<Item = &Word> {
    let is_operand = |word: &&Word| !word.text.is_empty() && !word.text.starts_with('-');
    arguments.iter().filter(is_operand)
}

/// The words that name one known file each.
fn literal<'a>(words: impl IntoIterator<Item = &'a Word>) -> impl Iterator<Item = String> {
    let known = words.into_iter().filter(|word| !word.is_expanded);
    known.map(|word| word.text.clone())
}

/// Whether a group of short options, such as `-am`, has this letter.
fn has_short_option(arguments: &[Word], letter: char) -> bool {
    arguments.iter().any(|word| {
        let group = word.text.strip_prefix('-').unwrap_or_default();
        let mut letters = group.chars().take_while(char::is_ascii_alphabetic);
        letters.any(|found| found == letter)
    })
}

/// Each file that `cp` or `mv` is given, with the path that it comes to have.
fn transfers(arguments: &[Word]) -> impl Iterator<Item = (String, String)> {
    let mut sources: Vec<&Word> = operands(arguments).collect();
    let target = sources.pop().filter(|target| !target.is_expanded);
    let has_several = sources.len() > 1;
    literal(sources).filter_map(move |source| {
        let target = &target?.text;
        let (from, to) = (file_name(&source), file_name(target));
        // A file with an ending seldom loses it, except as a backup that is put back.
        let would_lose_ending = from.contains('.') && !to.contains('.') && !from.starts_with(to);
        let is_folder = has_several || matches!(to, "" | "." | "..") || would_lose_ending;
        let path = if is_folder {
            joined(target, from)
        } else {
            target.clone()
        };
        Some((source, path))
    })
}

fn moves(arguments: &[Word]) -> impl Iterator<Item = Effect> {
    transfers(arguments).flat_map(|(from, to)| [Effect::Delete(from), Effect::Write(to)])
}

/// The files of `sed -i` or `perl -i`, which follow the scripts.
fn edited_in_place(arguments: &[Word]) -> impl Iterator<Item = String> {
    let is_in_place = has_short_option(arguments, 'i')
        || arguments
            .iter()
            .any(|word| word.text.starts_with("--in-place"));
    let gives_script = |word: &Word| is_listed("-e -f -pe --expression", &word.text);
    let from_last_script = arguments.iter().rposition(gives_script).unwrap_or(0);
    // On macOS, `-i` takes the ending of a backup as an argument of its own.
    let is_backup_ending = |word: &&Word| is_listed(".bak .orig", &word.text);
    let rest = if is_in_place {
        &arguments[from_last_script..]
    } else {
        &[]
    };
    literal(operands(rest).skip_while(is_backup_ending).skip(1))
}

fn git_effects(arguments: &[Word]) -> Vec<Effect> {
    let is_subcommand = |word: &Word| !word.text.starts_with('-') && !word.text.contains('=');
    let Some(place) = arguments.iter().position(is_subcommand) else {
        return Vec::new();
    };
    let (subcommand, arguments) = (&arguments[place].text, &arguments[place + 1..]);
    let has = |options: &str| arguments.iter().any(|word| is_listed(options, &word.text));
    let on_paths = |effect: fn(String) -> Effect| {
        Vec::from_iter(operands(arguments).map(|word| on_path(word, effect)))
    };
    match subcommand.as_str() {
        _ if has("--dry-run --help") => Vec::new(),
        "add" if operands(arguments).next().is_none() => vec![Effect::Stage(WHOLE_TREE.to_owned())],
        "add" => on_paths(Effect::Stage),
        "rm" if !has("--cached") => staged(literal(operands(arguments)).map(Effect::Delete)),
        "mv" => staged(moves(arguments)),
        "commit" => commit_effects(arguments),
        "restore" if has("--staged") => on_paths(Effect::Unstage),
        "restore" | "checkout" if !has("-b --ours --theirs") => on_paths(Effect::Restore),
        "reset" => reset_effects(arguments),
        _ => Vec::new(),
    }
}

/// `effect` on the path that Git is given, if the word names a known one. Git itself expands a
/// pattern in quotes.
fn on_path(word: &Word, effect: fn(String) -> Effect) -> Effect {
    if !word.is_expanded && !word.text.contains(['*', '?']) {
        return effect(word.text.clone());
    }
    let known_start = word.text.split(['*', '?', '{', '$', '`']).next();
    let folder = known_start
        .unwrap_or_default()
        .trim_end_matches(|c| c != '/');
    Effect::Obscure(folder.to_owned())
}

/// These changes, each followed by its staging.
fn staged(changes: impl Iterator<Item = Effect>) -> Vec<Effect> {
    let mut effects = Vec::new();
    for change in changes {
        if let Effect::Write(path) | Effect::Delete(path) = &change {
            effects.extend([change.clone(), Effect::Stage(path.clone())]);
        }
    }
    effects
}

fn commit_effects(arguments: &[Word]) -> Vec<Effect> {
    let has = |option: &str| arguments.iter().any(|word| word.text == option);
    let mut effects = Vec::new();
    if has_short_option(arguments, 'a') || has("--all") {
        effects.push(Effect::Stage(WHOLE_TREE.to_owned()));
    }
    // Any argument that is not a message may be a path, and one that is none matches no file.
    effects.extend(literal(operands(arguments)).map(Effect::Stage));
    let gives_message = |word: &Word| {
        word.text == "--message" || (word.text.starts_with('-') && word.text.ends_with('m'))
    };
    let message = arguments
        .iter()
        .skip_while(|word| !gives_message(word))
        .nth(1);
    let subject = message.and_then(|message| message.text.trim().lines().next());
    effects.push(Effect::Commit {
        subject: subject
            .filter(|text| !text.starts_with('$'))
            .map(str::to_owned),
        amends: has("--amend"),
    });
    effects
}

fn reset_effects(arguments: &[Word]) -> Vec<Effect> {
    let has = |option: &str| arguments.iter().any(|word| word.text == option);
    let mut paths = operands(arguments).peekable();
    let steps_back = paths.peek().and_then(|word| steps_behind_head(&word.text));
    if steps_back.is_some() {
        paths.next();
    }
    let has_paths = paths.peek().is_some();
    let mut effects = Vec::new();
    // With a path, the branch stays where it is.
    if !has_paths && let Some(count @ 1..) = steps_back {
        effects.push(Effect::Uncommit(count));
    }
    if has("--hard") {
        effects.push(Effect::Restore(WHOLE_TREE.to_owned()));
    } else if has_paths {
        effects.extend(paths.map(|word| on_path(word, Effect::Unstage)));
    } else if !has("--soft") {
        effects.push(Effect::Unstage(WHOLE_TREE.to_owned()));
    }
    effects
}

/// How many commits lie between `HEAD` and a revision such as `HEAD~2` or `HEAD^^`.
fn steps_behind_head(revision: &str) -> Option<usize> {
    let steps = revision.strip_prefix("HEAD")?;
    if steps.chars().all(|c| matches!(c, '~' | '^')) {
        return Some(steps.len());
    }
    steps.strip_prefix('~')?.parse().ok()
}
