//! What differs between desktops.

use tauri::AppHandle;

/// Whether anything is there to show a tray icon. On Linux, creating one succeeds either way.
#[cfg(target_os = "linux")]
pub(crate) fn has_tray() -> bool {
    use std::sync::LazyLock;

    use zbus::blocking::Connection;
    use zbus::blocking::fdo::DBusProxy;

    static BUS: LazyLock<Option<Connection>> = LazyLock::new(|| Connection::session().ok());
    const TRAY_HOST: &str = "org.kde.StatusNotifierWatcher";
    if let Some(bus) = BUS.as_ref()
        && let Ok(proxy) = DBusProxy::new(bus)
        && let Ok(name) = TRAY_HOST.try_into()
    {
        return proxy.name_has_owner(name).unwrap_or(false);
    }
    false
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn has_tray() -> bool {
    true
}

/// Shows or hides the app in the Dock and the app switcher of macOS. Only an app that is shown
/// there has a menu bar, and with it the keys that copy and paste.
#[cfg(target_os = "macos")]
pub(crate) fn show_in_dock(handle: &AppHandle, is_shown: bool) {
    use tauri::ActivationPolicy::{Accessory, Regular};

    _ = handle.set_activation_policy(if is_shown { Regular } else { Accessory });
}

#[cfg(not(target_os = "macos"))]
pub(crate) fn show_in_dock(_: &AppHandle, _: bool) {}

/// How a Linux machine draws.
#[derive(Clone, Copy)]
enum Graphics {
    Nvidia,
    OtherGpu,
    NoGpu,
}

impl Graphics {
    fn of_this_machine() -> Self {
        let has = |path: &str| std::path::Path::new(path).exists();
        if has("/proc/driver/nvidia") {
            Self::Nvidia
        } else if has("/dev/dri") || has("/dev/dxg") {
            Self::OtherGpu
        } else {
            Self::NoGpu
        }
    }

    /// The environment variable that WebKitGTK needs here. Either would slow any other machine.
    fn webkit_switch(self) -> Option<&'static str> {
        match self {
            // Through DMA-BUF, it draws a blank window on this driver.
            Self::Nvidia => Some("WEBKIT_DISABLE_DMABUF_RENDERER"),
            // With no GPU, it composites at a third of the speed of plain drawing.
            Self::NoGpu => Some("WEBKIT_DISABLE_COMPOSITING_MODE"),
            Self::OtherGpu => None,
        }
    }
}

/// Sets the switch that this machine's graphics need, unless the user has set it. Call this before
/// any thread starts.
pub(crate) fn prepare_graphics() {
    if cfg!(target_os = "linux")
        && let Some(switch) = Graphics::of_this_machine().webkit_switch()
        && std::env::var_os(switch).is_none()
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

/// Tauri keeps WebKit's network process for ever, though with no window it has nothing to do.
/// WebKit starts it again when it is next needed.
#[cfg(target_os = "linux")]
pub(crate) fn end_idle_helpers() {
    use rustix::process::{Pid, Signal, kill_process};

    for id in child_process_ids() {
        let name = std::fs::read_to_string(format!("/proc/{id}/comm")).unwrap_or_default();
        if name.starts_with("WebKitNetwork")
            && let Some(child) = Pid::from_raw(id)
        {
            _ = kill_process(child, Signal::TERM);
        }
    }
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn end_idle_helpers() {}

/// Linux lists a process's children under the thread that started each.
#[cfg(target_os = "linux")]
fn child_process_ids() -> Vec<i32> {
    let Ok(threads) = std::fs::read_dir("/proc/self/task") else {
        return Vec::new();
    };
    let mut ids = Vec::new();
    for thread in threads.flatten() {
        let children = std::fs::read_to_string(thread.path().join("children")).unwrap_or_default();
        ids.extend(
            children
                .split_whitespace()
                .filter_map(|id| id.parse::<i32>().ok()),
        );
    }
    ids
}

/// Gives freed memory back to the system, which glibc does not do by itself for a long
/// history's many small blocks.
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
    let avoids_dmabuf = |graphics: Graphics| {
        let switch = graphics.webkit_switch();
        switch.is_some_and(|switch| switch.contains("DMABUF"))
    };
    assert!(avoids_dmabuf(Graphics::Nvidia));
    assert!(!avoids_dmabuf(Graphics::OtherGpu));
    assert!(!avoids_dmabuf(Graphics::NoGpu));
}
