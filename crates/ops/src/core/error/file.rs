//! The code and the remedy for each way in which a file can fail.

use tomc_messages::{ToArgument, message};

use crate::core::error::{Code, Error};

impl Error {
    /// The error for a file that the user knows as `name`.
    pub(crate) fn file(name: impl ToArgument, error: tomc_files::Error) -> Self {
        use tomc_files::Error as File;
        let (code, fix) = match error {
            File::Missing => (Code::NotFound, message!(errors.fix_path)),
            File::IsFolder => (Code::FileUnusable, message!(errors.fix_name_a_file)),
            File::Exists => (Code::AlreadyExists, message!(errors.fix_exists)),
            File::TooLarge | File::TooMuchSaid => {
                (Code::TooLarge, message!(errors.fix_smaller_part))
            }
            File::Binary | File::UnknownEncoding => {
                (Code::NotText, message!(errors.fix_save_as_utf8))
            }
            File::NotABundle(_) | File::Escapes => {
                (Code::InvalidBundle, message!(errors.fix_bundle))
            }
            File::HasOwnFile(_) => (Code::FolderInUse, message!(errors.fix_new_folder)),
            File::NewerBundle(_) => (Code::InvalidBundle, message!(errors.fix_upgrade)),
            File::Tampered(_) => (Code::TamperedBundle, message!(errors.fix_tampered)),
            File::NotATranscript | File::NotAnExport => {
                (Code::NotATranscript, message!(errors.fix_not_a_transcript))
            }
            File::ExportManifest => (Code::NotATranscript, message!(errors.fix_manifest)),
            File::UnknownVersion => (Code::NotATranscript, message!(errors.fix_upgrade)),
            File::EncryptedChat => (Code::NotATranscript, message!(errors.fix_windsurf)),
            File::NoMessages => (Code::NoMessages, message!(errors.fix_no_messages)),
            File::NotNotes => (Code::FileUnusable, message!(errors.fix_not_notes)),
            File::AmbiguousDate { .. } => (Code::InvalidArgument, message!(errors.fix_dates)),
            File::Encrypted => (Code::KeyUnavailable, message!(errors.fix_toon_key)),
            File::OutsideBase => (Code::InvalidArgument, message!(errors.fix_own_editor)),
            File::Unextracted(_) => (Code::FileUnusable, message!(errors.fix_unextracted)),
            File::NoSuchChat => (Code::NotFound, message!(errors.fix_no_such_chat)),
            File::WrongField { .. } => (Code::MalformedHistory, message!(errors.fix_field)),
            File::Damaged(_) | File::Syntax { .. } | File::History(_) => {
                (Code::MalformedHistory, message!(errors.fix_damaged_file))
            }
            File::Unparsed { .. } | File::Misshapen(_) | File::NotUtf8 => {
                (Code::InvalidSettings, message!(errors.fix_correct_file))
            }
            File::Unsafe => (Code::InvalidSettings, message!(errors.fix_unsafe_edit)),
            File::ReadOnly => (Code::FileUnusable, message!(errors.fix_read_only)),
            File::Changed => (Code::FileUnusable, message!(errors.fix_try_again)),
            File::Io(_) => (Code::FileUnusable, message!(errors.fix_file_unusable)),
        };
        Self::new(
            code,
            message!(errors.of_file, name, cause = error.message()),
            fix,
        )
    }
}
