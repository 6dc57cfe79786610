//! Reads the Fluent files of one language, and fails on any that the product would misread.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use fluent_syntax::ast::{self, Expression, InlineExpression, Pattern, PatternElement};

#[derive(Default)]
pub(crate) struct Entry {
    pub(crate) file: String,
    pub(crate) wording: Wording,
    pub(crate) window_wording: Option<Wording>,
    /// The other entries that this one quotes, each as `file.id`.
    pub(crate) references: BTreeSet<String>,
}

#[derive(Default)]
pub(crate) struct Wording {
    /// The words of all its variants, without the arguments.
    pub(crate) text: String,
    arguments: BTreeSet<String>,
    references: BTreeSet<String>,
}

impl Entry {
    /// What the code must pass.
    pub(crate) fn arguments(&self) -> BTreeSet<String> {
        let wordings = self.window_wording.iter().chain([&self.wording]);
        wordings
            .flat_map(|wording| wording.arguments.clone())
            .collect()
    }

    /// What must be the same in each language: its arguments, and those of its window's wording.
    pub(crate) fn outline(&self) -> (&BTreeSet<String>, Option<&BTreeSet<String>>) {
        let in_window = self.window_wording.as_ref();
        (
            &self.wording.arguments,
            in_window.map(|wording| &wording.arguments),
        )
    }

    fn read(file: &str, message: &ast::Message<&str>) -> Self {
        let name = format!("{file}.{}", message.id.name);
        let pattern = message.value.as_ref();
        let mut entry = Self {
            file: file.to_owned(),
            wording: Wording::of(pattern.unwrap_or_else(|| panic!("{name} has no text"))),
            ..Self::default()
        };
        for attribute in &message.attributes {
            let wording = Wording::of(&attribute.value);
            match attribute.id.name {
                "window" => entry.window_wording = Some(wording),
                "terminal" => assert_eq!(wording.arguments, entry.wording.arguments, "{name}"),
                other => panic!("{name} has the attribute {other}"),
            }
        }
        for wording in entry.window_wording.iter().chain([&entry.wording]) {
            let names = wording.references.iter().map(|id| format!("{file}.{id}"));
            entry.references.extend(names);
        }
        entry
    }
}

impl Wording {
    fn of(pattern: &Pattern<&str>) -> Self {
        let mut wording = Self::default();
        wording.add_pattern(pattern);
        wording
    }

    fn add_pattern(&mut self, pattern: &Pattern<&str>) {
        for element in &pattern.elements {
            match element {
                PatternElement::TextElement { value } => self.text += value,
                PatternElement::Placeable { expression } => self.add_expression(expression),
            }
        }
    }

    fn add_expression(&mut self, expression: &Expression<&str>) {
        match expression {
            Expression::Inline(inline) => self.add_inline(inline),
            Expression::Select { selector, variants } => {
                self.add_inline(selector);
                for variant in variants {
                    self.add_pattern(&variant.value);
                }
            }
        }
    }

    fn add_inline(&mut self, expression: &InlineExpression<&str>) {
        match expression {
            InlineExpression::VariableReference { id } => {
                self.arguments.insert(id.name.to_owned());
            }
            InlineExpression::FunctionReference { id, arguments } => {
                let call = (id.name, arguments.positional.len());
                assert!(
                    matches!(call, ("NUMBER" | "CAPITALISED", 1) | ("COUNT", 2)),
                    "{call:?}"
                );
                self.add_inline(&arguments.positional[0]);
            }
            InlineExpression::MessageReference { id, .. } => {
                self.references.insert(id.name.to_owned());
            }
            InlineExpression::TermReference { id, .. } => panic!("-{} is a term", id.name),
            InlineExpression::Placeable { expression } => self.add_expression(expression),
            InlineExpression::StringLiteral { .. } | InlineExpression::NumberLiteral { .. } => {}
        }
    }
}

/// Every entry of a language, by `file.id`.
pub(crate) fn read_catalogue(language: &str) -> BTreeMap<String, Entry> {
    let folder = crate::code::root().join("crates/messages").join(language);
    let mut catalogue = BTreeMap::new();
    for file in folder.read_dir().expect("the folder exists") {
        read_file(
            &file.expect("the folder is readable").path(),
            &mut catalogue,
        );
    }
    for (name, entry) in &catalogue {
        for quoted in &entry.references {
            let is_plain = catalogue
                .get(quoted)
                .is_some_and(|quoted| quoted.arguments().is_empty());
            assert!(is_plain, "{name}: {quoted} is missing or takes arguments");
        }
    }
    catalogue
}

fn read_file(path: &Path, catalogue: &mut BTreeMap<String, Entry>) {
    let file = path.file_stem().unwrap_or_default().to_string_lossy();
    let source = std::fs::read_to_string(path).expect("the file is UTF-8");
    let resource = fluent_syntax::parser::parse(source.as_str()).unwrap_or_else(|(_, errors)| {
        let before = &source.as_bytes()[..errors[0].pos.start];
        let line = before.split(|byte| *byte == b'\n').count();
        panic!("{}:{line}: {}", path.display(), errors[0])
    });
    for item in &resource.body {
        if let ast::Entry::Message(message) = item {
            let name = format!("{file}.{}", message.id.name);
            let earlier = catalogue.insert(name.clone(), Entry::read(&file, message));
            assert!(
                earlier.is_none(),
                "{}: {name} is there twice",
                path.display()
            );
        }
    }
}
