//! Finds the calls of tools in a script of Codex's code mode, without running it.

use serde_json::{Map, Value};

/// Deeper literals than this are not read, so that no script can exhaust the stack.
const MAX_DEPTH: usize = 16;

/// Each `tools.name(argument)` in the script. What is not a literal in an argument becomes null.
pub(super) fn calls_in(script: &str) -> Vec<(&str, Value)> {
    let mut calls = Vec::new();
    let mut cursor = Cursor(script);
    while let Some((_, after)) = cursor.0.split_once("tools.") {
        cursor.0 = after;
        let name = cursor.name();
        if cursor.skip('(') {
            calls.push((name, cursor.literal(0)));
        }
    }
    calls
}

/// The part of a script that has not been read.
struct Cursor<'a>(&'a str);

impl<'a> Cursor<'a> {
    /// Passes over blanks, and then over `mark` if it comes next.
    fn skip(&mut self, mark: char) -> bool {
        self.0 = self.0.trim_start();
        let rest = self.0.strip_prefix(mark);
        self.0 = rest.unwrap_or(self.0);
        rest.is_some()
    }

    fn name(&mut self) -> &'a str {
        let is_end = |c: char| !c.is_alphanumeric() && c != '_';
        let (name, rest) = self.0.split_at(self.0.find(is_end).unwrap_or(self.0.len()));
        self.0 = rest;
        name
    }

    fn literal(&mut self, depth: usize) -> Value {
        if let Some(text) = self.string() {
            text.into()
        } else if depth < MAX_DEPTH && self.skip('{') {
            self.object(depth + 1).into()
        } else if depth < MAX_DEPTH && self.skip('[') {
            let mut items = vec![self.literal(depth + 1)];
            while self.skip(',') {
                items.push(self.literal(depth + 1));
            }
            self.skip(']');
            items.into()
        } else {
            serde_json::from_str(self.name()).unwrap_or_default()
        }
    }

    fn object(&mut self, depth: usize) -> Map<String, Value> {
        let mut fields = Map::new();
        loop {
            let key = self.string().unwrap_or_else(|| self.name().to_owned());
            if self.skip(':') {
                fields.insert(key, self.literal(depth));
            }
            if !self.skip(',') {
                self.skip('}');
                return fields;
            }
        }
    }

    fn string(&mut self) -> Option<String> {
        let quote = ['"', '\'', '`']
            .into_iter()
            .find(|&quote| self.skip(quote))?;
        let mut text = String::new();
        let mut characters = self.0.chars();
        while let Some(next) = characters.next().filter(|&next| next != quote) {
            match (next, characters.clone().next()) {
                ('\\', Some('n')) => text.push('\n'),
                ('\\', Some('t')) => text.push('\t'),
                ('\\', Some(escaped)) => text.push(escaped),
                _ => {
                    text.push(next);
                    continue;
                }
            }
            characters.next();
        }
        self.0 = characters.as_str();
        Some(text)
    }
}
