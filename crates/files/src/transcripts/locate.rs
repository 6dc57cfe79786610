//! Finds the files in which the assistants keep their chats, without opening any.

use super::file::TranscriptFile;
use super::formats::all_files;
use crate::places::Places;

/// Every assistant's files, in no order.
pub fn locate(places: &Places) -> Vec<TranscriptFile> {
    all_files(places).filter_map(TranscriptFile::at).collect()
}
