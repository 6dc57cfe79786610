//! Splits a command line from a settings file into its words and operators. Nothing is expanded or
//! run.

use std::sync::LazyLock;

use regex::Regex;

const OPERATOR_CHARS: [char; 8] = [';', '&', '|', '(', ')', '<', '>', '\n'];

/// A word or an operator of a command line.
#[derive(Debug, Clone)]
pub(super) struct Word {
    /// The word as the line spells it, with its quotes.
    pub(super) spelling: String,
    /// The word as a program would be given it.
    pub(super) text: String,
}

impl Word {
    /// A word from a list of arguments, which no shell reads.
    pub(super) fn literal(text: &str) -> Self {
        Self {
            spelling: String::new(),
            text: text.to_owned(),
        }
    }

    pub(super) fn is_operator(&self) -> bool {
        self.spelling.starts_with(OPERATOR_CHARS)
    }

    /// Whether the word ends one command and begins another, as `&&` does and `>` does not.
    pub(super) fn separates_commands(&self) -> bool {
        self.is_operator() && !self.spelling.contains(['<', '>'])
    }
}

pub(super) fn split(line: &str) -> Vec<Word> {
    // The pattern matches a run of quoted, escaped and plain characters, or a run of operators.
    #[expect(clippy::unwrap_used, reason = "the pattern is a constant")]
    static WORD: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s;&|()<>'"\\])+|[;&|()<>\n]+"#).unwrap()
    });
    // In a Windows path, a backslash escapes nothing.
    let has_windows_path = line.contains(":\\") || line.contains("\"\\\\");
    let word = |spelling: &str| {
        let unquoted = if has_windows_path {
            Some(spelling.trim_matches('\'').replace('"', ""))
        } else {
            shlex::split(spelling).and_then(|mut words| words.pop())
        };
        Word {
            spelling: spelling.to_owned(),
            text: unquoted.unwrap_or_else(|| spelling.to_owned()),
        }
    };
    WORD.find_iter(line.trim())
        .map(|found| word(found.as_str()))
        .collect()
}

/// The last value given for an option, as `--name VALUE` or `--name=VALUE`.
pub(super) fn option_value<'a>(words: &'a [Word], name: &str) -> Option<&'a str> {
    for (index, word) in words.iter().enumerate().rev() {
        let value = match word.text.strip_prefix(name) {
            Some("") => words.get(index + 1).map(|next| next.text.as_str()),
            Some(rest) => rest.strip_prefix('='),
            None => None,
        };
        if value.is_some() {
            return value;
        }
    }
    None
}
