//! The one way in which TOMC writes a file, so that it appears whole or not at all.
//!
//! The content goes into a temporary file in the same folder, is synced to disk, and is then
//! renamed. [`write_atomically`] does all of that. A caller that has something to check just before
//! the rename takes the two steps of [`StagedFile`] itself.

use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};
use tomc_system::{gives_rights_to_others, real_path, restrict_to_owner};

/// Linux follows no more links than this, so a longer chain is a loop.
const MAX_LINKS: usize = 40;

/// What happens when there is already a file at the path.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum IfExists {
    Replace,
    /// The write fails with [`io::ErrorKind::AlreadyExists`].
    Refuse,
}

impl IfExists {
    /// The choice that an operation's `replace` argument stands for.
    pub fn replace_if(is_allowed: bool) -> Self {
        if is_allowed {
            Self::Replace
        } else {
            Self::Refuse
        }
    }
}

/// Who may read and write the new file.
#[derive(Debug, Clone, Copy)]
pub enum Permissions<'a> {
    OwnerOnly,
    /// Everyone whom the umask allows, as for a file that an editor saves.
    Ordinary,
    /// The permissions of another file.
    Like(&'a Metadata),
    /// The permissions of another file, and its owner and group too.
    LikeWithOwner(&'a Metadata),
}

impl Permissions<'_> {
    /// On Windows a file's metadata does not say who may read it, so the file at `target` is asked.
    fn is_private_at(self, target: &Path) -> bool {
        match self {
            Self::OwnerOnly => true,
            Self::Ordinary => false,
            Self::Like(_) | Self::LikeWithOwner(_) => {
                target.exists() && !gives_rights_to_others(target)
            }
        }
    }
}

/// What happens when the path is a symbolic link. A link that is followed stays a link.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Links {
    /// A link that leads nowhere is refused, and so is a device or a pipe.
    Follow,
    /// A link that leads nowhere gets its target made.
    FollowEvenIfDangling,
    /// The path is used as it is.
    DoNotFollow,
}

impl Links {
    /// The path that a write to `path` would rename its file to.
    pub fn target_of(self, path: &Path) -> io::Result<PathBuf> {
        match self {
            Self::Follow => ordinary_target(path),
            Self::FollowEvenIfDangling => Ok(end_of_links(path)),
            Self::DoNotFollow => Ok(path.to_owned()),
        }
    }
}

fn ordinary_target(path: &Path) -> io::Result<PathBuf> {
    let target = real_path(path).unwrap_or_else(|_| path.to_owned());
    let is_special = target
        .symlink_metadata()
        .is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir());
    if is_special {
        return Err(io::Error::other("it is not an ordinary file"));
    }
    Ok(target)
}

fn end_of_links(path: &Path) -> PathBuf {
    let mut target = path.to_owned();
    for _ in 1..MAX_LINKS {
        let (Some(folder), Ok(next)) = (target.parent(), target.read_link()) else {
            break;
        };
        target = folder.join(next);
    }
    target
}

/// How a file is written.
#[derive(Debug, Clone, Copy)]
pub struct WriteOptions<'a> {
    pub if_exists: IfExists,
    pub permissions: Permissions<'a>,
    pub links: Links,
}

impl WriteOptions<'_> {
    /// The options for an export or a backup: only its owner may read it, and a link is followed.
    pub fn private(if_exists: IfExists) -> Self {
        Self {
            if_exists,
            permissions: Permissions::OwnerOnly,
            links: Links::Follow,
        }
    }
}

/// Writes a file that appears whole or not at all. Its folder must exist.
pub fn write_atomically(path: &Path, content: &[u8], options: WriteOptions<'_>) -> io::Result<()> {
    StagedFile::new(path, content, options)?.commit()
}

/// A file that is on disk under a temporary name. Dropping it deletes it.
#[derive(Debug)]
pub struct StagedFile {
    temporary: NamedTempFile,
    target: PathBuf,
    if_exists: IfExists,
}

/// The result of [`StagedFile::commit_if_free`].
#[derive(Debug)]
pub enum Placement {
    Placed,
    /// The file is still staged, so that another name can be tried.
    NameTaken(StagedFile),
}

impl StagedFile {
    /// Does everything that needs space on the disk, and changes nothing at `path`.
    pub fn new(path: &Path, content: impl Read, options: WriteOptions<'_>) -> io::Result<Self> {
        let target = options.links.target_of(path)?;
        let folder = target.parent().unwrap_or(Path::new(""));
        Self::in_folder(folder, &target, content, options)
    }

    /// As [`Self::new`], but the file waits in `folder`, which must be on the same disk as
    /// `target`. No link is followed.
    pub fn in_folder(
        folder: &Path,
        target: &Path,
        mut content: impl Read,
        options: WriteOptions<'_>,
    ) -> io::Result<Self> {
        let mut temporary = match options.permissions {
            Permissions::Ordinary => ordinary_temporary_file(folder)?,
            // On Unix, a temporary file starts as its owner's alone.
            _ => NamedTempFile::new_in(folder)?,
        };
        if cfg!(windows) && options.permissions.is_private_at(target) {
            restrict_to_owner(temporary.path());
        }
        io::copy(&mut content, &mut temporary)?;
        let file = temporary.as_file();
        match options.permissions {
            Permissions::OwnerOnly | Permissions::Ordinary => {}
            Permissions::Like(original) => file.set_permissions(original.permissions())?,
            Permissions::LikeWithOwner(original) => {
                copy_owner(original, file);
                file.set_permissions(original.permissions())?;
            }
        }
        Self::synced(temporary, target, options.if_exists)
    }

    /// Takes over a file that the caller has written at `written_at`, such as a download that was
    /// resumed under that name.
    pub fn adopt(file: File, written_at: &Path, target: &Path) -> io::Result<Self> {
        let temporary = NamedTempFile::from_parts(file, TempPath::try_from_path(written_at)?);
        Self::synced(temporary, target, IfExists::Replace)
    }

    fn synced(temporary: NamedTempFile, target: &Path, if_exists: IfExists) -> io::Result<Self> {
        temporary.as_file().sync_all()?;
        Ok(Self {
            temporary,
            target: target.to_owned(),
            if_exists,
        })
    }

    /// Where the file waits.
    pub fn temporary_path(&self) -> &Path {
        self.temporary.path()
    }

    /// Renames the file into place.
    pub fn commit(self) -> io::Result<()> {
        match self.if_exists {
            IfExists::Replace => self.temporary.persist(self.target)?,
            IfExists::Refuse => self.temporary.persist_noclobber(self.target)?,
        };
        Ok(())
    }

    /// Renames the file to another name in its folder, unless that name is taken.
    pub fn commit_if_free(self, path: &Path) -> io::Result<Placement> {
        match self.temporary.persist_noclobber(path) {
            Ok(_) => Ok(Placement::Placed),
            Err(failure) if failure.error.kind() == io::ErrorKind::AlreadyExists => {
                Ok(Placement::NameTaken(Self {
                    temporary: failure.file,
                    ..self
                }))
            }
            Err(failure) => Err(failure.error),
        }
    }
}

#[cfg(unix)]
fn ordinary_temporary_file(folder: &Path) -> io::Result<NamedTempFile> {
    use std::os::unix::fs::PermissionsExt;

    let read_and_write_for_all = std::fs::Permissions::from_mode(0o666);
    tempfile::Builder::new()
        .permissions(read_and_write_for_all)
        .tempfile_in(folder)
}

#[cfg(not(unix))]
fn ordinary_temporary_file(folder: &Path) -> io::Result<NamedTempFile> {
    NamedTempFile::new_in(folder)
}

#[cfg(unix)]
fn copy_owner(original: &Metadata, file: &File) {
    use std::os::unix::fs::{MetadataExt, fchown};

    // Only root can give a file away, and only root needs to.
    _ = fchown(file, Some(original.uid()), Some(original.gid()));
}

#[cfg(not(unix))]
fn copy_owner(_: &Metadata, _: &File) {}
