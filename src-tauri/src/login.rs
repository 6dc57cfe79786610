//! Starting at login. The system's own list is the only record of it.

use auto_launch::{AutoLaunch, AutoLaunchBuilder, WindowsEnableMode};
use tomc_messages::message;
use tomc_ops::{Code, Error, Result};

/// Starts the app in the tray, with no window.
pub(crate) const HIDDEN: &str = "--hidden";
/// With the identifier from `tauri.conf.json`, macOS lists the login item under the app's name.
const BUNDLE_IDENTIFIER: &str = "app.tomc.memory";

pub(crate) fn is_on() -> bool {
    entry()
        .and_then(|entry| entry.is_enabled())
        .unwrap_or_default()
}

pub(crate) fn set(is_on: bool) -> Result<()> {
    let entry = entry().map_err(refused)?;
    let outcome = if is_on {
        entry.enable()
    } else {
        entry.disable()
    };
    outcome.map_err(refused)
}

fn refused(error: auto_launch::Error) -> Error {
    Error::new(
        Code::FileUnusable,
        message!(desktop.login_refused, cause = error.to_string()),
        message!(desktop.fix_login_refused),
    )
}

fn entry() -> auto_launch::Result<AutoLaunch> {
    let program = std::env::current_exe()?.display().to_string();
    // The library puts the path into a command line as it is, except on macOS.
    let program = match std::env::consts::OS {
        "macos" => program,
        "windows" => format!("\"{program}\""),
        _ => exec_word(&program),
    };
    AutoLaunchBuilder::new()
        .set_app_name("tomc-memory")
        .set_app_path(&program)
        .set_args(&[HIDDEN])
        .set_bundle_identifiers(&[BUNDLE_IDENTIFIER])
        .set_windows_enable_mode(WindowsEnableMode::CurrentUser)
        .build()
}

/// One word of a desktop entry's `Exec`. The desktop unescapes the line, and then the quoted word.
fn exec_word(word: &str) -> String {
    let mut quoted = String::from('"');
    for character in word.chars() {
        if matches!(character, '\\' | '"' | '`' | '$') {
            quoted.push('\\');
        }
        quoted.push(character);
    }
    quoted.push('"');
    quoted.replace('\\', "\\\\").replace('%', "%%")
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
