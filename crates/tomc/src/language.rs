//! The language in which a person is addressed: the setting `language`, or else the system's.

use std::sync::{Mutex, MutexGuard, PoisonError};

use tomc_messages::Locale;
use tomc_ops::App;

/// The language of the system. The first of POSIX's variables that is set decides.
pub fn system_locale() -> Locale {
    // The library ignores the variables on macOS and Windows, where a terminal may set them too.
    let from_terminal = ["LC_ALL", "LC_MESSAGES", "LANG"]
        .into_iter()
        .filter_map(|name| std::env::var(name).ok())
        .find(|tag| !tag.is_empty());
    let tag = from_terminal.or_else(sys_locale::get_locale);
    Locale::of_tag(&tag.unwrap_or_default())
}

/// The language as it is set now, for a program that outlives a change of the setting.
pub fn current_locale(app: &App) -> Locale {
    app.chosen_locale().unwrap_or_else(system_locale)
}

static LOCALE: Mutex<Option<Locale>> = Mutex::new(None);

fn known_locale() -> MutexGuard<'static, Option<Locale>> {
    LOCALE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The language of this command. It is read from the database once, at the first call, so call
/// it only when there is something to show.
pub(crate) fn locale() -> Locale {
    *known_locale().get_or_insert_with(|| match crate::app() {
        Ok(app) => current_locale(&app),
        Err(_) => system_locale(),
    })
}

/// Has [`locale`] follow a setting that has just been changed.
pub(crate) fn follow_setting(app: &App) {
    *known_locale() = Some(current_locale(app));
}

/// Takes what `message!` takes, and gives the text in the language of this command.
macro_rules! text {
    ($($entry:tt)+) => {
        tomc_messages::message!($($entry)+).text(crate::language::locale())
    };
}
