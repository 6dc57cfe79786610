//! What differs between desktops.

/// Whether anything is there to show a tray icon. On Linux, creating one succeeds either way.
#[cfg(target_os = "linux")]
pub(crate) fn has_tray() -> bool {
    use std::sync::LazyLock;

    use zbus::blocking::Connection;
    use zbus::blocking::fdo::DBusProxy;

    static BUS: LazyLock<Option<Connection>> = LazyLock::new(|| Connection::session().ok());
    let ask = |bus| {
        DBusProxy::new(bus)
            .ok()?
            .name_has_owner("org.kde.StatusNotifierWatcher".try_into().ok()?)
            .ok()
    };
    BUS.as_ref().and_then(ask).unwrap_or(false)
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn has_tray() -> bool {
    true
}

/// Sets the switches that this machine's graphics need, where the user has not. Call it before any thread starts.
pub(crate) fn prepare_graphics() {
    let has = |path: &str| std::path::Path::new(path).exists();
    let switch = graphics_switch(
        has("/proc/driver/nvidia"),
        has("/dev/dri") || has("/dev/dxg"),
    );
    if let Some(switch) =
        switch.filter(|switch| cfg!(target_os = "linux") && std::env::var_os(switch).is_none())
    {
        #[expect(
            unsafe_code,
            reason = "WebKit reads these switches from the environment only"
        )]
        // SAFETY: the process has a single thread, so nothing reads the environment meanwhile.
        unsafe {
            std::env::set_var(switch, "1");
        }
    }
}

/// WebKitGTK draws a blank window through DMA-BUF on NVIDIA's driver, and with no GPU it composites at a third of the
/// speed of plain drawing. Either switch would slow any other machine.
fn graphics_switch(has_nvidia_driver: bool, has_gpu: bool) -> Option<&'static str> {
    match (has_nvidia_driver, has_gpu) {
        (true, _) => Some("WEBKIT_DISABLE_DMABUF_RENDERER"),
        (false, false) => Some("WEBKIT_DISABLE_COMPOSITING_MODE"),
        (false, true) => None,
    }
}

/// Tauri keeps WebKit's network process for ever, though with no window it has nothing to do. WebKit starts it again
/// when it is next needed.
pub(crate) fn end_idle_helpers() {
    #[cfg(target_os = "linux")]
    for thread in std::fs::read_dir("/proc/self/task")
        .into_iter()
        .flatten()
        .flatten()
    {
        let children = std::fs::read_to_string(thread.path().join("children")).unwrap_or_default();
        let is_idle = |id: &&str| {
            std::fs::read_to_string(format!("/proc/{id}/comm"))
                .is_ok_and(|name| name.starts_with("WebKitNetwork"))
        };
        for child in children
            .split_whitespace()
            .filter(is_idle)
            .filter_map(|id| rustix::process::Pid::from_raw(id.parse().ok()?))
        {
            _ = rustix::process::kill_process(child, rustix::process::Signal::TERM);
        }
    }
}

/// Gives freed memory back to the system, which glibc does not do by itself for a long history's many small blocks.
pub(crate) fn release_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code, reason = "it has no safe wrapper")]
    // SAFETY: it takes no pointer, and may be called from any thread.
    unsafe {
        libc::malloc_trim(0);
    }
}

#[test]
fn the_dmabuf_workaround_is_only_for_nvidia() {
    let is_dmabuf = |(nvidia, gpu)| {
        graphics_switch(nvidia, gpu).is_some_and(|switch| switch.contains("DMABUF"))
    };
    assert_eq!(
        [(true, true), (false, true), (false, false)].map(is_dmabuf),
        [true, false, false]
    );
}
