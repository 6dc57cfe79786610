//! What differs between desktops.

/// Whether anything is there to show a tray icon. On Linux, creating one succeeds either way.
#[cfg(target_os = "linux")]
pub(crate) fn has_tray() -> bool {
    use std::sync::LazyLock;

    use zbus::blocking::Connection;
    use zbus::blocking::fdo::DBusProxy;

    static BUS: LazyLock<Option<Connection>> = LazyLock::new(|| Connection::session().ok());
    let ask = |bus| DBusProxy::new(bus).ok()?.name_has_owner("org.kde.StatusNotifierWatcher".try_into().ok()?).ok();
    BUS.as_ref().and_then(ask).unwrap_or(false)
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn has_tray() -> bool {
    true
}

const DMABUF_SWITCH: &str = "WEBKIT_DISABLE_DMABUF_RENDERER";

/// WebKitGTK draws a blank window through DMA-BUF on NVIDIA's driver. Call this before any thread starts.
pub(crate) fn prepare_graphics() {
    if needs_dmabuf_off(std::path::Path::new("/proc/driver/nvidia").exists(), std::env::var_os(DMABUF_SWITCH).is_some())
    {
        #[expect(unsafe_code, reason = "WebKit reads this switch from the environment only")]
        // SAFETY: the process has a single thread, so nothing reads the environment meanwhile.
        unsafe {
            std::env::set_var(DMABUF_SWITCH, "1");
        }
    }
}

/// It costs speed, so other drivers do not get it, and a user's own choice stands.
fn needs_dmabuf_off(has_nvidia_driver: bool, user_has_chosen: bool) -> bool {
    has_nvidia_driver && !user_has_chosen
}

#[test]
fn the_workaround_is_only_for_nvidia_and_never_overrides_the_user() {
    let cases = [(true, false), (true, true), (false, false), (false, true)];
    assert_eq!(cases.map(|(nvidia, chosen)| needs_dmabuf_off(nvidia, chosen)), [true, false, false, false]);
}
