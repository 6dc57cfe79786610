//! What a source is, and the one comparison of its files with what is stored about them.

use std::borrow::Cow;
use std::collections::HashMap;

/// The offset from which the whole of a file is read.
pub(super) const START: u64 = 0;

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

    /// Reads at least what a file holds from the byte at `offset` on. A format that cannot be
    /// entered in its middle, such as PDF, is read whole.
    fn read(&self, file: &Self::File, offset: u64) -> Self::Content;

    /// Gives each file with how it stands to what is stored about it, and takes that out of
    /// `stored`. What is left there in the end belongs to no file of this source.
    fn compare(
        &self,
        stored: &mut HashMap<String, Self::Stored>,
    ) -> Vec<(&Self::File, Status<Self::Stored>)> {
        let mut status_of = |file| match stored.remove(&*Self::path(file)) {
            None => Status::New,
            Some(old) if Self::stored_stamp(&old) == Self::stamp(file) => Status::Unchanged(old),
            Some(old) => Status::Changed(old),
        };
        let files = self.list().iter();
        files.map(|file| (file, status_of(file))).collect()
    }
}

/// How one file stands to what is stored about it.
pub(crate) enum Status<Stored> {
    New,
    Changed(Stored),
    Unchanged(Stored),
}
