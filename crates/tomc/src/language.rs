//! The language in which a person is addressed: the setting `language`, or else the system's.

use std::sync::OnceLock;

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

/// The language of this command. It is read from the database once, at the first call, so call
/// it only when there is something to show.
pub(crate) fn locale() -> Locale {
    static LOCALE: OnceLock<Locale> = OnceLock::new();
    *LOCALE.get_or_init(|| match crate::app() {
        Ok(app) => current_locale(&app),
        Err(_) => system_locale(),
    })
}
