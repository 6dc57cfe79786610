//! The kitten's three moods. macOS gets templates, which it colours to suit the menu bar.

pub(super) use images::{ALERT, ASLEEP, AWAKE};

#[cfg(not(target_os = "macos"))]
mod images {
    use tauri::image::Image;
    use tauri::include_image;

    pub(crate) const AWAKE: Image<'_> = include_image!("../icons/tray-awake.png");
    pub(crate) const ASLEEP: Image<'_> = include_image!("../icons/tray-asleep.png");
    pub(crate) const ALERT: Image<'_> = include_image!("../icons/tray-alert.png");
}

#[cfg(target_os = "macos")]
mod images {
    use tauri::image::Image;
    use tauri::include_image;

    pub(crate) const AWAKE: Image<'_> = include_image!("../icons/template-awake.png");
    pub(crate) const ASLEEP: Image<'_> = include_image!("../icons/template-asleep.png");
    pub(crate) const ALERT: Image<'_> = include_image!("../icons/template-alert.png");
}
