//! What a source is, and the one comparison of its files with what is stored about them.

use std::borrow::Cow;
use std::collections::HashMap;

/// A collection of the user's files, as it was at one moment.
pub(crate) trait Source {
    /// A file as it is listed, before it is opened.
    type File;
    /// A value that changes whenever the file does.
    type Stamp: PartialEq;
    /// What reading a file gives.
    type Content;
    /// What the database keeps about a file that has been read.
    type Stored;

    /// Every file of the source.
    fn list(&self) -> &[Self::File];

    /// The path under which a file is stored.
    fn path(file: &Self::File) -> Cow<'_, str>;

    /// The stamp that a file has now.
    fn stamp(file: &Self::File) -> Self::Stamp;

    /// The stamp that a file had when it was read.
    fn stored_stamp(stored: &Self::Stored) -> Self::Stamp;

    fn read(&self, file: &Self::File) -> Self::Content;

    /// Whether a file that is not listed may still exist, in a place that could not be looked at.
    fn is_out_of_reach(&self, _path: &str) -> bool {
        false
    }

    /// Tells the files that must be read from those that need not be, and finds those that are
    /// gone.
    fn compare(&self, mut stored: HashMap<String, Self::Stored>) -> Comparison<'_, Self> {
        let mut files = Vec::with_capacity(self.list().len());
        for file in self.list() {
            let status = match stored.remove(&*Self::path(file)) {
                None => Status::New,
                Some(old) if Self::stored_stamp(&old) == Self::stamp(file) => {
                    Status::Unchanged(old)
                }
                Some(old) => Status::Changed(old),
            };
            files.push((file, status));
        }
        let unlisted = stored.into_keys();
        Comparison {
            files,
            gone: unlisted
                .filter(|path| !self.is_out_of_reach(path))
                .collect(),
        }
    }
}

/// How a source differs from what is stored about it.
pub(crate) struct Comparison<'a, S: Source + ?Sized> {
    /// Every file, in the order of the source's list.
    pub(crate) files: Vec<(&'a S::File, Status<S::Stored>)>,
    /// The paths of the stored files that no longer exist.
    pub(crate) gone: Vec<String>,
}

/// How one file stands to what is stored about it.
pub(crate) enum Status<Stored> {
    New,
    Changed(Stored),
    Unchanged(Stored),
}
