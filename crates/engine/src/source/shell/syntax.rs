//! Splits a command line into its simple commands, and follows `cd` through them.

use std::mem::{replace, take};
use std::ops::Range;

use super::is_listed;
use super::paths::joined;
use crate::text::start_of;

/// Deeper brackets than this are read as plain text, so that no input can exhaust the stack.
const MAX_DEPTH: usize = 16;
/// What follows this many commands in one list is not read, since no transcript keeps it.
const MAX_COMMANDS: usize = MAX_COMMAND_BYTES / 2;
/// A longer command line is kept without the bodies of its here-documents, and then cut.
const MAX_COMMAND_BYTES: usize = 2000;
/// These words open or close a compound command, and the real command follows them.
const KEYWORDS: &str = "if then else elif do while until ! { }";

/// One argument, without its quotes.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Word {
    pub(crate) text: String,
    /// The shell would expand it, so its text is not what the program was given.
    pub(crate) is_expanded: bool,
}

/// What stands between a command and the next.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Joint {
    Pipe,
    And,
    Or,
    Background,
    /// A semicolon, a new line, or the end.
    #[default]
    Then,
}

/// One program with its arguments.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct SimpleCommand {
    pub(crate) words: Vec<Word>,
    /// The files to which its standard output is sent.
    pub(crate) outputs: Vec<Word>,
    /// Where the `cd` commands before it have led. It is empty if there were none.
    pub(crate) folder: String,
    /// Where it stands in the command line.
    pub(crate) span: Range<usize>,
    pub(crate) joint: Joint,
}

impl SimpleCommand {
    pub(crate) fn program(&self) -> &str {
        self.words.first().map_or("", |word| &word.text)
    }

    pub(crate) fn has_word(&self, text: &str) -> bool {
        self.words.iter().any(|word| word.text == text)
    }
}

pub(crate) fn simple_commands(line: &str) -> Vec<SimpleCommand> {
    Parser::new(line).list("", 0)
}

/// As much of a command line as a transcript keeps. The commands after a long document matter more
/// than the document does.
pub fn shortened_command(line: &str) -> String {
    if line.len() <= MAX_COMMAND_BYTES {
        return line.to_owned();
    }
    let mut parser = Parser::new(line);
    parser.list("", 0);
    let mut short = String::new();
    let mut kept_until = 0;
    for body in parser.documents {
        if let Some(first_line_bytes) = line[body.clone()].find('\n') {
            short.extend([&line[kept_until..=body.start + first_line_bytes], "…\n"]);
            kept_until = body.end;
        }
    }
    short += &line[kept_until..];
    start_of(&short, MAX_COMMAND_BYTES).into_owned()
}

/// Where a shell is, and where it can go back to.
struct Folders {
    current: String,
    /// `cd -` leads here.
    previous: String,
    /// `popd` leads to the last of these.
    pushed: Vec<String>,
}

impl Folders {
    fn starting_in(folder: &str) -> Self {
        Self {
            current: folder.to_owned(),
            previous: folder.to_owned(),
            pushed: Vec::new(),
        }
    }

    fn follow(&mut self, command: &SimpleCommand) {
        let target = command.words.get(1).map_or("~", |word| &word.text);
        let next = match command.program() {
            "cd" if target == "-" => Some(self.previous.clone()),
            "cd" => Some(joined(&self.current, target)),
            "pushd" => {
                self.pushed.push(self.current.clone());
                Some(joined(&self.current, target))
            }
            "popd" => self.pushed.pop(),
            _ => None,
        };
        if let Some(next) = next {
            self.previous = replace(&mut self.current, next);
        }
    }
}

struct Parser<'a> {
    line: &'a str,
    position: usize,
    /// The words that end the here-documents which begin on the next line.
    delimiters: Vec<String>,
    /// The bodies of the here-documents that have been passed.
    documents: Vec<Range<usize>>,
}

impl<'a> Parser<'a> {
    fn new(line: &'a str) -> Self {
        Self {
            line,
            position: 0,
            delimiters: Vec::new(),
            documents: Vec::new(),
        }
    }

    fn rest(&self) -> &'a str {
        &self.line[self.position..]
    }

    fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    fn next_char(&mut self) -> Option<char> {
        let next = self.peek()?;
        self.position += next.len_utf8();
        Some(next)
    }

    /// Passes over `text` if it comes next.
    fn skip(&mut self, text: &str) -> bool {
        let is_next = self.rest().starts_with(text);
        if is_next {
            self.position += text.len();
        }
        is_next
    }

    fn take_until(&mut self, is_end: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(is_end).unwrap_or(rest.len())];
        self.position += taken.len();
        taken
    }

    /// Reads commands up to the end of the line, or of the brackets that are open.
    fn list(&mut self, folder: &str, depth: usize) -> Vec<SimpleCommand> {
        let mut folders = Folders::starting_in(folder);
        let mut commands: Vec<SimpleCommand> = Vec::new();
        let mut is_joint_due = false;
        loop {
            let mut command = self.command(depth);
            if !command.words.is_empty() || !command.outputs.is_empty() {
                command.folder = folders.current.clone();
                folders.follow(&command);
                commands.push(command);
                is_joint_due = true;
            }
            if commands.len() >= MAX_COMMANDS {
                self.position = self.line.len();
            }
            let joint = match self.next_char() {
                None => return commands,
                Some(')') if depth > 0 => return commands,
                Some('(') if depth < MAX_DEPTH => {
                    commands.extend(self.list(&folders.current, depth + 1));
                    is_joint_due = true;
                    continue;
                }
                Some('&') if self.skip("&") => Joint::And,
                Some('&') => Joint::Background,
                Some('|') if self.skip("|") => Joint::Or,
                Some('|') => Joint::Pipe,
                Some('\n') => {
                    self.pass_documents();
                    Joint::Then
                }
                Some(_) => Joint::Then,
            };
            if take(&mut is_joint_due)
                && let Some(last) = commands.last_mut()
            {
                last.joint = joint;
            }
        }
    }

    /// Reads words and redirections up to the next operator.
    fn command(&mut self, depth: usize) -> SimpleCommand {
        let mut command = SimpleCommand::default();
        self.pass_blanks();
        let start = self.position;
        while let Some(next) = self.peek() {
            let after_number = self.rest().strip_prefix(['1', '2', '&']);
            if matches!(next, '<' | '>') || after_number.is_some_and(|rest| rest.starts_with('>')) {
                command.outputs.extend(self.redirection(depth));
            } else if is_operator(next) {
                break;
            } else if next == '#' {
                self.take_until(|c| c == '\n');
            } else {
                let word = self.word(depth);
                if !command.words.is_empty() || !is_listed(KEYWORDS, &word.text) {
                    command.words.push(word);
                }
            }
            self.pass_blanks();
        }
        command.span = start..self.position;
        command
    }

    fn pass_blanks(&mut self) {
        while self.skip(" ") || self.skip("\t") || self.skip("\r") || self.skip("\\\n") {}
    }

    /// Reads a redirection, and returns its file if standard output is written to that.
    fn redirection(&mut self, depth: usize) -> Option<Word> {
        let is_of_errors = self.skip("2");
        _ = self.skip("1") || self.skip("&");
        let operator = self.take_until(|c| !matches!(c, '<' | '>'));
        let names_a_stream = self.skip("&");
        if operator == "<<" {
            self.skip("-");
        }
        self.pass_blanks();
        let target = self.word(depth);
        if operator == "<<" {
            self.delimiters.push(target.text);
            return None;
        }
        let writes_file = operator.starts_with('>') && !is_of_errors && !names_a_stream;
        (writes_file && !target.text.is_empty()).then_some(target)
    }

    fn pass_documents(&mut self) {
        for delimiter in take(&mut self.delimiters) {
            let start = self.position;
            let mut end = start;
            while self.peek().is_some() && self.take_until(|c| c == '\n').trim() != delimiter {
                self.skip("\n");
                end = self.position;
            }
            self.skip("\n");
            self.documents.push(start..end);
        }
    }

    fn word(&mut self, depth: usize) -> Word {
        let mut word = Word::default();
        let mut is_quoted = false;
        while let Some(next) = self.peek() {
            let ends_word = matches!(next, ' ' | '\t' | '\r' | '<' | '>') || is_operator(next);
            if ends_word && !is_quoted {
                break;
            }
            self.next_char();
            match next {
                '"' => is_quoted = !is_quoted,
                '\'' if !is_quoted => {
                    word.text += self.take_until(|c| c == '\'');
                    self.skip("'");
                }
                // Before a letter or a digit, a backslash is part of a Windows path.
                '\\' if self.peek().is_some_and(|c| !c.is_alphanumeric()) => {
                    word.text.extend(self.next_char().filter(|&c| c != '\n'));
                }
                '$' if depth < MAX_DEPTH && self.skip("(") => {
                    word.text += self.substitution(depth + 1);
                    word.is_expanded = true;
                }
                _ => {
                    let is_pattern = !is_quoted && matches!(next, '*' | '?' | '{');
                    word.is_expanded |= is_pattern || matches!(next, '$' | '`');
                    word.text.push(next);
                }
            }
        }
        word
    }

    /// Passes over `$(…)`. It stands for its here-document if it has one, which is how assistants
    /// give a commit's message.
    fn substitution(&mut self, depth: usize) -> &'a str {
        let documents_before = self.documents.len();
        self.list("", depth);
        match self.documents.get(documents_before) {
            Some(body) => &self.line[body.clone()],
            None => "$(…)",
        }
    }
}

fn is_operator(c: char) -> bool {
    matches!(c, ';' | '&' | '|' | '(' | ')' | '\n')
}
