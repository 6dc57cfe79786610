//! The catalogue of what TOMC says, in English and Chinese.
//!
//! The wording is in [Fluent](https://projectfluent.org) files, one for each feature and language:
//! `en/notes.ftl` and `zh/notes.ftl`. Code names an entry with [`message!`], and gets a [`Message`]
//! that is not yet in any language. The door that shows it chooses one.
//!
//! ```text
//! # en/notes.ftl
//! renamed = Renamed "{ $old }", which has { COUNT($entries, "entry") }.
//! # zh/notes.ftl
//! renamed = 已重命名“{ $old }”，其中有 { NUMBER($entries) } 个条目。
//! ```
//!
//! `message!(notes.renamed, old, entries = book.len())` names that entry. Five things go beyond
//! plain Fluent:
//!
//! - `NUMBER($n)` writes `1,234`, where a bare `$n` writes `1234`.
//! - `COUNT($n, "entry")` writes `1 entry` or `1,234 entries`.
//! - `CAPITALISED($clause)` starts a sentence with a clause.
//! - An entry's `.window` attribute replaces it in the window, whose user has no command line.
//! - Its `.terminal` attribute replaces it on a terminal. Only English needs one, since there the
//!   entry itself is what models read.

mod argument;
mod file;
mod functions;
mod locale;
mod message;
mod saved;

pub use argument::{Argument, ToArgument};
pub use file::File;
pub use functions::{counted, figure};
pub use locale::Locale;
pub use message::{Message, serialize_for_window};
pub use saved::SavedMessage;

catalogue!(in "." => system);

/// Embeds files of the catalogue in the crate whose root calls it, so that editing a file rebuilds
/// only that crate and those above it. The path leads from the crate's folder to this crate's.
#[macro_export]
macro_rules! catalogue {
    (in $folder:literal => $($file:ident),+ $(,)?) => {
        #[allow(non_upper_case_globals, reason = "each is named as its file is")]
        mod catalogue {
            $(pub(crate) static $file: $crate::File = $crate::File::new(
                include_str!(concat!(
                    env!("CARGO_MANIFEST_DIR"), "/", $folder, "/en/", stringify!($file), ".ftl"
                )),
                include_str!(concat!(
                    env!("CARGO_MANIFEST_DIR"), "/", $folder, "/zh/", stringify!($file), ".ftl"
                )),
            );)+
        }
    };
}

/// Names an entry by its file and id, and gives its arguments as `format!` takes named ones:
/// `message!(notes.renamed, old, entries = book.len())`. It reads no file.
#[macro_export]
#[allow(clippy::crate_in_macro_def, reason = "each crate embeds its own files")]
macro_rules! message {
    ($file:ident.$id:ident $(, $name:ident $(= $value:expr)?)* $(,)?) => {
        crate::catalogue::$file.message(
            stringify!($id),
            vec![$((stringify!($name), $crate::argument!($name $(, $value)?))),*],
        )
    };
}

/// The value of one argument of [`message!`]. With none given, it is the variable of that name.
#[doc(hidden)]
#[macro_export]
macro_rules! argument {
    ($name:ident) => {
        $crate::ToArgument::to_argument(&$name)
    };
    ($name:ident, $value:expr) => {
        $crate::ToArgument::to_argument(&$value)
    };
}
