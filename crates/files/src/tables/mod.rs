//! Reads a table of records, with a kind for each column, so that it can be queried exactly.
//!
//! `sources` gets the cells of a file or a folder as text, `layout` tells the records from the header
//! and the totals, and `columns` reads each column as numbers, dates or text. Whatever was left out or
//! could have been read another way is named in the table's remarks.

mod columns;
mod layout;
mod numbers;
mod sources;
mod table;
mod times;

pub use numbers::number_of;
pub use sources::{Place, is_table_file, read_file, read_pages, read_text};
pub use table::{Column, Kind, Table};
