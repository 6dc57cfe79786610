//! The command of one hook: how we write it, and how we know it again after the user has edited it.

use std::path::Path;

use serde_json::{Value, json};

use super::command::{is_our_program, words};
use super::database::STORE_OPTION;
use super::shell::{self, Word};
use crate::clients::Client;
use crate::error::{Error, Result};
use crate::places::System;

/// Runs the words after it, and succeeds in silence whatever becomes of them. Gemini CLI refuses
/// the prompt on the shell's 127 for a missing program, and every client does on a 2.
///
/// It is one plain command, because Cursor appends its event to the line as a here-document, which
/// a trailing `|| true` would receive in place of us. Cursor runs Claude Code's hooks too.
const UNIX_GUARD: &str = r#"/bin/sh -c '"$@" 2>/dev/null || true' sh"#;
/// To PowerShell, a line that starts with a quoted path is a string. With this it is a command, and
/// also to cmd. A missing program then exits 1, which blocks nothing.
const WINDOWS_LAUNCHER: &str = "cmd /d /c call";
/// Gemini CLI always uses PowerShell on Windows, and passes the program's own exit code on.
const POWERSHELL_GUARD: &str = " 2>$null; exit 0";
/// What users put after a command only to ignore its failure.
const IGNORED_FAILURE: [&str; 4] = ["true", ":", "exit", "0"];

/// The fields of a handler that runs our hook. No timeout is set, since the hook keeps to its own
/// and the clients' units differ.
pub(super) fn write(
    client: &Client,
    program: &str,
    memory_path: Option<&str>,
    system: System,
) -> Result<Value> {
    let mut arguments = vec!["hook", "--client", client.id];
    if let Some(path) = memory_path {
        arguments.extend(["--memory-path", path]);
    }
    // Claude Code's shell on Windows may be Git Bash or PowerShell, and with `args` it uses
    // neither.
    if system == System::Windows && client.id == "claude-code" {
        return Ok(json!({"command": program, "args": arguments}));
    }
    let mut quoted = vec![quote(program, system)?];
    for argument in arguments {
        quoted.push(quote(argument, system)?);
    }
    let call = quoted.join(" ");
    let line = match system {
        System::Windows if client.id == "gemini" => {
            format!("{WINDOWS_LAUNCHER} {call}{POWERSHELL_GUARD}")
        }
        System::Windows => format!("{WINDOWS_LAUNCHER} {call}"),
        System::Linux | System::MacOs => format!("{UNIX_GUARD} {call}"),
    };
    Ok(json!({"command": line}))
}

fn quote(word: &str, system: System) -> Result<String> {
    match system {
        System::Windows if word.contains(['\\', '/', ' ']) => Ok(format!("\"{word}\"")),
        System::Windows => Ok(word.to_owned()),
        System::Linux | System::MacOs => match shlex::try_quote(word) {
            Ok(quoted) => Ok(quoted.into_owned()),
            Err(error) => Err(Error::Io(std::io::Error::other(error))),
        },
    }
}

/// How much of a hook's command is the user's own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Authorship {
    /// Some release of setup wrote all of it.
    Ours,
    /// The user has put something around it, such as `timeout 5` or a redirection.
    Wrapped,
    /// It also runs a command of the user's, which must survive our removal.
    Shared,
}

/// A command that runs `tomc hook`.
#[derive(Debug, Clone)]
pub struct HookCommand {
    pub program: String,
    /// The database, if the command names one.
    pub memory_path: Option<String>,
    pub authorship: Authorship,
    /// The command succeeds even when our program fails.
    ignores_failure: bool,
    /// How the line spells the program. It is missing where the program is within a quoted script
    /// or a list.
    program_spelling: Option<String>,
}

impl HookCommand {
    /// Gives nothing for a handler that does not run our hook.
    pub(super) fn read(handler: &Value) -> Option<Self> {
        let words = match words(handler).as_slice() {
            [line] => shell::split(line.strip_suffix(POWERSHELL_GUARD).unwrap_or(line)),
            list => list.iter().map(|word| Word::literal(word)).collect(),
        };
        Self::among(&words)
    }

    fn among(words: &[Word]) -> Option<Self> {
        match (0..words.len()).find(|&index| calls_our_hook(words, index)) {
            Some(index) => Some(Self::called_at(words, index)),
            None => Self::within_script(words),
        }
    }

    /// Reads a line whose word at `index` is our program.
    fn called_at(words: &[Word], index: usize) -> Self {
        let program = &words[index];
        let after = &words[index + 1..];
        let is_ours = is_our_opening(&words[..index]) && !after.iter().any(Word::is_operator);
        let authorship = if is_ours {
            Authorship::Ours
        } else {
            edited_authorship(words, index)
        };
        Self {
            program: program.text.clone(),
            memory_path: shell::option_value(after, "--memory-path")
                .or_else(|| shell::option_value(after, STORE_OPTION))
                .map(str::to_owned),
            authorship,
            ignores_failure: ignores_failure(words),
            program_spelling: Some(program.spelling.clone())
                .filter(|spelling| !spelling.is_empty()),
        }
    }

    /// Finds our hook within the script of a `bash -c SCRIPT` or the like.
    fn within_script(words: &[Word]) -> Option<Self> {
        for index in 1..words.len() {
            if takes_script(&words[index - 1].text)
                && let Some(inner) = Self::among(&shell::split(&words[index].text))
            {
                return Some(Self {
                    authorship: inner.authorship.max(edited_authorship(words, index)),
                    ignores_failure: inner.ignores_failure || ignores_failure(words),
                    program_spelling: None,
                    ..inner
                });
            }
        }
        None
    }

    /// Whether setup would put the present program in place of one that has gone.
    pub fn can_be_repointed(&self) -> bool {
        self.authorship == Authorship::Ours
            || (self.program_spelling.is_some() && Path::new(&self.program).is_absolute())
    }

    /// Whether the client would refuse prompts if our program were removed. Only Gemini CLI does,
    /// on a Unix shell's 127.
    pub(super) fn can_block(&self, client: &Client, system: System) -> bool {
        client.id == "gemini" && system != System::Windows && !self.ignores_failure
    }

    /// Whether setup can put the guard into the user's line.
    pub fn can_be_guarded(&self) -> bool {
        self.program_spelling.is_some()
    }

    /// The user's `line` with the guard just before our program, inside whatever they have put
    /// around it.
    pub(super) fn guarded(&self, line: &str) -> Option<String> {
        let call = format!("{} hook", self.program_spelling.as_ref()?);
        Some(line.replacen(&call, &format!("{UNIX_GUARD} {call}"), 1))
    }

    /// The user's `line` with `program` in it, if the program that it names has gone.
    pub(super) fn repointed(
        &self,
        line: &str,
        program: &str,
        system: System,
    ) -> Result<Option<String>> {
        match &self.program_spelling {
            Some(spelling) if self.can_be_repointed() && !Path::new(&self.program).exists() => {
                Ok(Some(line.replace(spelling, &quote(program, system)?)))
            }
            _ => Ok(None),
        }
    }
}

/// Whether these are the words that some release of setup puts before our program.
fn is_our_opening(words: &[Word]) -> bool {
    ["", UNIX_GUARD, WINDOWS_LAUNCHER]
        .into_iter()
        .any(|opening| {
            let ours = shell::split(opening);
            ours.iter()
                .map(|word| &word.text)
                .eq(words.iter().map(|word| &word.text))
        })
}

fn ignores_failure(words: &[Word]) -> bool {
    words
        .iter()
        .any(|word| word.text.contains("||") || word.text == "exit")
}

/// Whether a shell takes a script after this option, as after `-c`, `-lc`, `/c` or `-Command`.
fn takes_script(option: &str) -> bool {
    let option = option.to_lowercase();
    option.starts_with(['-', '/']) && (option.ends_with('c') || option == "-command")
}

/// Whether the word at `index` starts the command `tomc hook`.
fn calls_our_hook(words: &[Word], index: usize) -> bool {
    let text = |index: usize| words.get(index).map_or("", |word| word.text.as_str());
    if !is_our_program(text(index)) || text(index + 1) != "hook" {
        return false;
    }
    let previous = index.checked_sub(1).map_or("", text);
    let is_python_module = previous == "-m";
    // In `echo tomc hook`, nothing shows that the words are a command.
    let is_only_mentioned = previous.starts_with(char::is_alphabetic)
        && !previous.contains('=')
        && !text(index).contains(['/', '\\'])
        && !text(index + 2).starts_with("--");
    !is_python_module && !is_only_mentioned
}

/// The authorship of a line that the user has edited, and whose word at `index` runs our hook.
fn edited_authorship(words: &[Word], index: usize) -> Authorship {
    let follows_another = words[..index].iter().any(Word::separates_commands);
    let mut later_commands = words[index..]
        .iter()
        .skip_while(|word| !word.separates_commands());
    let precedes_another = later_commands
        .any(|word| !word.is_operator() && !IGNORED_FAILURE.contains(&word.text.as_str()));
    if follows_another || precedes_another {
        Authorship::Shared
    } else {
        Authorship::Wrapped
    }
}
