//! The command of one hook: how we write it, and how we know it again after the user has edited it.

use std::path::Path;

use serde_json::{Value, json};

use super::entries::words;
use super::is_our_program;
use super::shell::{self, Word};
use crate::{Client, Error, Result, System};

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
    // Claude Code's shell on Windows may be Git Bash or PowerShell, and with `args` it uses neither.
    if system == System::Windows && client.id == "claude-code" {
        return Ok(json!({"command": program, "args": arguments}));
    }
    let quoted: Vec<String> = [program]
        .into_iter()
        .chain(arguments)
        .map(|word| quote(word, system))
        .collect::<Result<_>>()?;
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
    pub memory_path: Option<String>,
    pub authorship: Authorship,
    /// The command succeeds even when our program fails.
    ignores_failure: bool,
    /// How the line spells the program. It is missing where the program is within a quoted script or a list.
    program_spelling: Option<String>,
}

impl HookCommand {
    pub(super) fn read(handler: &Value) -> Option<Self> {
        match words(handler)[..] {
            [line] => Self::among(&shell::split(
                line.strip_suffix(POWERSHELL_GUARD).unwrap_or(line),
            )),
            ref list => Self::among(
                &list
                    .iter()
                    .map(|word| Word::literal(word))
                    .collect::<Vec<_>>(),
            ),
        }
    }

    fn among(words: &[Word]) -> Option<Self> {
        let ignores_failure = words
            .iter()
            .any(|word| word.text.contains("||") || word.text == "exit");
        let Some(place) = (0..words.len()).find(|&place| calls_our_hook(words, place)) else {
            let (place, inner) = Self::within_script(words)?;
            return Some(Self {
                authorship: inner.authorship.max(edited_authorship(words, place)),
                ignores_failure: ignores_failure || inner.ignores_failure,
                program_spelling: None,
                ..inner
            });
        };
        let (before, after) = (&words[..place], &words[place + 1..]);
        let starts_with = |start: &str| {
            shell::split(start)
                .iter()
                .map(|word| &word.text)
                .eq(before.iter().map(|word| &word.text))
        };
        let is_ours = ["", UNIX_GUARD, WINDOWS_LAUNCHER]
            .into_iter()
            .any(starts_with)
            && !after.iter().any(Word::is_operator);
        Some(Self {
            program: words[place].text.clone(),
            memory_path: shell::option_value(after, "--memory-path").map(str::to_owned),
            authorship: if is_ours {
                Authorship::Ours
            } else {
                edited_authorship(words, place)
            },
            ignores_failure,
            program_spelling: Some(words[place].spelling.clone())
                .filter(|spelling| !spelling.is_empty()),
        })
    }

    /// Our hook within the script of a `bash -c SCRIPT` or the like, and that script's place among the words.
    fn within_script(words: &[Word]) -> Option<(usize, Self)> {
        (1..words.len()).find_map(|place| {
            let option = words[place - 1].text.to_lowercase();
            let takes_script =
                option.starts_with(['-', '/']) && (option.ends_with('c') || option == "-command");
            if !takes_script {
                return None;
            }
            Some((place, Self::among(&shell::split(&words[place].text))?))
        })
    }

    /// Whether setup would put the present program in place of one that has gone.
    pub fn can_be_repointed(&self) -> bool {
        self.authorship == Authorship::Ours
            || (self.program_spelling.is_some() && Path::new(&self.program).is_absolute())
    }

    /// Whether the client would refuse prompts if our program were removed. Only Gemini CLI does, on a Unix shell's 127.
    pub(super) fn can_block(&self, client: &Client, system: System) -> bool {
        client.id == "gemini" && system != System::Windows && !self.ignores_failure
    }

    /// Whether setup can put the guard into the user's line.
    pub fn can_be_guarded(&self) -> bool {
        self.program_spelling.is_some()
    }

    /// The user's `line` with the guard just before our program, inside whatever they have put around it.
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

fn calls_our_hook(words: &[Word], place: usize) -> bool {
    let text = |place: usize| words.get(place).map_or("", |word| word.text.as_str());
    if !is_our_program(text(place)) || text(place + 1) != "hook" {
        return false;
    }
    let previous = place.checked_sub(1).map_or("", text);
    let is_python_module = previous == "-m";
    // In `echo tomc hook`, nothing shows that the words are a command.
    let is_only_mentioned = previous.starts_with(char::is_alphabetic)
        && !previous.contains('=')
        && !text(place).contains(['/', '\\'])
        && !text(place + 2).starts_with("--");
    !is_python_module && !is_only_mentioned
}

/// For a line that the user has edited, and whose word at `place` runs our hook.
fn edited_authorship(words: &[Word], place: usize) -> Authorship {
    let follows_another = words[..place].iter().any(Word::separates_commands);
    let mut later_commands = words[place..]
        .iter()
        .skip_while(|word| !word.separates_commands());
    let precedes_another =
        later_commands.any(|word| !word.is_operator() && !IGNORED_FAILURE.contains(&&*word.text));
    if follows_another || precedes_another {
        Authorship::Shared
    } else {
        Authorship::Wrapped
    }
}
