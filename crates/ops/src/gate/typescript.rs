//! Writes the TypeScript types of every operation, for the window.

use std::collections::BTreeMap;

use ts_rs::{TS, TypeVisitor};

use crate::{Error, OPERATIONS, Operation};

pub(super) struct Types {
    config: ts_rs::Config,
    declarations: BTreeMap<String, String>,
}

impl TypeVisitor for Types {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        let is_named = T::output_path().is_some();
        if is_named
            && self
                .declarations
                .insert(T::ident(&self.config), T::decl(&self.config))
                .is_none()
        {
            T::visit_dependencies(self);
        }
    }
}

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

/// The TypeScript for every operation's input and output.
pub fn typescript() -> String {
    let mut types = Types {
        config: ts_rs::Config::new().with_large_int("number"),
        declarations: BTreeMap::new(),
    };
    types.visit::<Error>();
    let operations: String = OPERATIONS
        .iter()
        .map(|operation| (operation.describe)(&mut types))
        .collect();
    let declarations: String = types
        .declarations
        .values()
        .map(|declaration| format!("export {}\n\n", declaration.replace(" \n", "\n")))
        .collect();
    format!(
        "// Generated from the operations in crates/ops by `make generate`.\n\n{declarations}export interface Operations {{\n{operations}}}\n"
    )
}
