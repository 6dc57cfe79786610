//! Writes the TypeScript types of every operation, for the window.

use std::collections::BTreeMap;

use ts_rs::{TS, TypeVisitor};

use crate::{Error, Operation};

/// The declaration of each type that has been met so far, by its name.
pub(super) struct Types {
    config: ts_rs::Config,
    declarations: BTreeMap<String, String>,
}

impl TypeVisitor for Types {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // A built-in type such as `string` has no file of its own, and needs no declaration.
        if T::output_path().is_none() {
            return;
        }
        let name = T::ident(&self.config);
        if !self.declarations.contains_key(&name) {
            self.declarations.insert(name, T::decl(&self.config));
            T::visit_dependencies(self);
        }
    }
}

/// Collects the types of an operation, and returns its line of the `Operations` interface.
pub(super) fn describe<O: Operation<Output: TS + 'static> + TS + 'static>(
    types: &mut Types,
) -> String {
    types.visit::<O>();
    types.visit::<O::Output>();
    format!(
        "  {}: {{ input: {}; output: {} }};\n",
        O::NAME,
        O::name(&types.config),
        O::Output::name(&types.config)
    )
}

/// The TypeScript for the operations, each of which is given as its [`describe`].
pub(super) fn of_operations(describers: impl Iterator<Item = fn(&mut Types) -> String>) -> String {
    let mut types = Types {
        config: ts_rs::Config::new().with_large_int("number"),
        declarations: BTreeMap::new(),
    };
    types.visit::<Error>();
    let operations: String = describers.map(|describe| describe(&mut types)).collect();
    // The library leaves a space at the end of a line before a comment.
    let declarations: String = types
        .declarations
        .values()
        .map(|declaration| format!("export {}\n\n", declaration.replace(" \n", "\n")))
        .collect();
    format!(
        "// Generated from the operations in crates/ops by `make generate`.\n\n\
         {declarations}export interface Operations {{\n{operations}}}\n"
    )
}
