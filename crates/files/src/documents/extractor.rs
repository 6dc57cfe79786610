//! Has a child process read a document, so that a crash or a hang costs only that document.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use serde::de::DeserializeOwned;
use tomc_messages::{SavedMessage, message};

use super::extracted::Extracted;
use super::grid::Grid;
use crate::child::output_within;
use crate::error::{Error, Result};
use crate::limits::MAX_INPUT_BYTES;

/// A document gets this long, which is enough to recognise some dozens of scanned pages.
pub(super) const EXTRACTION_TIMEOUT: Duration = Duration::from_secs(120);

/// The child's last line of output is this as JSON. An error is the reason why there is no text.
pub(super) type WorkerReply<T> = std::result::Result<T, SavedMessage>;

/// The programs that get the text of documents.
#[derive(Debug, Clone)]
pub struct Extractor {
    /// Our own program, whose `extract` command calls [`extract_here`](super::extract_here).
    pub program: PathBuf,
    /// The program that reads pictures and scans, if it is installed.
    pub tesseract: Option<PathBuf>,
}

impl Extractor {
    /// Reads one document in a child process.
    pub fn extract(&self, path: &Path) -> Result<Extracted> {
        self.ask_child(&["extract", "--"], path)
    }

    /// Reads the cells of a CSV file, or of each sheet of a workbook.
    pub(crate) fn grids(&self, path: &Path) -> Result<Vec<Grid>> {
        self.ask_child(&["extract", "--cells", "--"], path)
    }

    fn ask_child<T: DeserializeOwned>(&self, arguments: &[&str], path: &Path) -> Result<T> {
        // Opening the file here gives the system's own error if it is locked or forbidden, and the
        // caller can then try again later.
        if File::open(path)?.metadata()?.len() > MAX_INPUT_BYTES as u64 {
            return Err(Error::TooLarge);
        }
        let mut child = Command::new(&self.program);
        child.args(arguments).arg(path).args(&self.tesseract);
        let Some(output) = output_within(&mut child, EXTRACTION_TIMEOUT)? else {
            return Err(Error::Unextracted(message!(documents.too_slow)));
        };
        // A library may have printed something first.
        let last_line = output.lines().last().unwrap_or_default();
        match serde_json::from_str::<WorkerReply<T>>(last_line) {
            Ok(reply) => reply.map_err(|cause| Error::Unextracted(cause.into())),
            Err(_) => Err(Error::Unextracted(message!(documents.too_much_memory))),
        }
    }
}
