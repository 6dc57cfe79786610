//! Where a file really is.

use std::io;
use std::path::{Path, PathBuf};

/// The absolute path with every link followed, spelled as people and other programs spell it.
///
/// Use this in place of [`Path::canonicalize`], which on Windows gives `\\?\C:\…`. That spelling
/// equals no path that an assistant sends, and `cmd` cannot start in it.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    let real = path.canonicalize()?;
    if cfg!(windows)
        && let Some(plain) = real.to_str().and_then(without_verbatim_prefix)
        // Windows reads some plain paths as other paths, such as one that ends in a dot.
        && std::path::absolute(&plain).is_ok_and(|read_as| read_as.as_os_str() == plain.as_str())
    {
        return Ok(plain.into());
    }
    Ok(real)
}

/// The plain spelling of a verbatim path that is on a drive or a network share.
fn without_verbatim_prefix(path: &str) -> Option<String> {
    let rest = path.strip_prefix(r"\\?\")?;
    if let Some(share) = rest.strip_prefix(r"UNC\") {
        return Some(format!(r"\\{share}"));
    }
    let is_on_a_drive = rest.get(1..3) == Some(r":\");
    is_on_a_drive.then(|| rest.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_drive_or_a_share_has_a_plain_spelling() {
        for (verbatim, plain) in [
            (r"\\?\C:\Users\张 三", Some(r"C:\Users\张 三")),
            (r"\\?\UNC\wsl$\Debian\home", Some(r"\\wsl$\Debian\home")),
            (r"\\?\Volume{26a21bda}\notes", None),
            (r"\\?\张三", None),
            (r"C:\Users", None),
        ] {
            assert_eq!(without_verbatim_prefix(verbatim).as_deref(), plain);
        }
    }
}
