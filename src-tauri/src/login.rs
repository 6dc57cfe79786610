//! Starting at login. The system's own list is the only record of it.

use auto_launch::{AutoLaunch, AutoLaunchBuilder, WindowsEnableMode};
use tomc_ops::{Code, Error, Result};

/// Starts the app in the tray, with no window.
pub(crate) const HIDDEN: &str = "--hidden";

pub(crate) fn is_on() -> bool {
    entry()
        .and_then(|entry| entry.is_enabled())
        .unwrap_or_default()
}

pub(crate) fn set(is_on: bool) -> Result<()> {
    entry()
        .and_then(|entry| {
            if is_on {
                entry.enable()
            } else {
                entry.disable()
            }
        })
        .map_err(|error| {
            let message = format!("The system did not take that change: {error}.");
            Error::new(
                Code::FileUnusable,
                message,
                "Use its own list of programs that start at login.",
            )
        })
}

fn entry() -> auto_launch::Result<AutoLaunch> {
    let program = std::env::current_exe()?.display().to_string();
    // The library puts the path into a command line as it is, except on macOS.
    let program = match std::env::consts::OS {
        "macos" => program,
        "windows" => format!("\"{program}\""),
        _ => exec_word(&program),
    };
    let mut builder = AutoLaunchBuilder::new();
    builder
        .set_app_name("tomc-memory")
        .set_app_path(&program)
        .set_args(&[HIDDEN]);
    builder
        .set_windows_enable_mode(WindowsEnableMode::CurrentUser)
        .build()
}

/// One word of a desktop entry's `Exec`, which is unescaped twice.
fn exec_word(word: &str) -> String {
    let escaped = ['\\', '"', '`', '$']
        .iter()
        .fold(word.to_owned(), |word, &c| {
            word.replace(c, &format!("\\{c}"))
        });
    format!("\"{}\"", escaped.replace('\\', "\\\\").replace('%', "%%"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_odd_path_stays_one_word() {
        assert_eq!(
            super::exec_word("/opt/my $apps/100%/tomc"),
            r#""/opt/my \\$apps/100%%/tomc""#
        );
    }
}
