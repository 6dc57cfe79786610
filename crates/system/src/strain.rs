//! Tells whether the computer runs on its battery or is busy, so that background work can ease off.

use std::num::NonZero;

/// With more processes than this waiting for each core, the load is not just our own.
const BUSY_LOAD_PER_CORE: f64 = 2.0;

pub fn is_strained() -> bool {
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    is_on_battery() || load().is_some_and(|load| load > BUSY_LOAD_PER_CORE * cores as f64)
}

#[cfg(target_os = "linux")]
fn is_on_battery() -> bool {
    has_discharging_battery("/sys/class/power_supply".as_ref())
}

/// A mouse's battery has the scope "Device".
#[cfg(target_os = "linux")]
fn has_discharging_battery(supplies: &std::path::Path) -> bool {
    supplies
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .any(|supply| {
            let read = |name| std::fs::read_to_string(supply.path().join(name)).unwrap_or_default();
            read("status").trim() == "Discharging" && read("scope").trim() != "Device"
        })
}

#[cfg(target_os = "linux")]
fn load() -> Option<f64> {
    std::fs::read_to_string("/proc/loadavg")
        .ok()?
        .split(' ')
        .next()?
        .parse()
        .ok()
}

#[cfg(target_os = "macos")]
fn output_of(program: &str, arguments: [&str; 2]) -> String {
    let output = std::process::Command::new(program).args(arguments).output();
    String::from_utf8_lossy(&output.map(|output| output.stdout).unwrap_or_default()).into_owned()
}

#[cfg(target_os = "macos")]
fn is_on_battery() -> bool {
    output_of("/usr/bin/pmset", ["-g", "batt"]).contains("'Battery Power'")
}

#[cfg(target_os = "macos")]
fn load() -> Option<f64> {
    let averages = output_of("/usr/sbin/sysctl", ["-n", "vm.loadavg"]);
    averages.split(' ').find_map(|word| word.parse().ok())
}

#[cfg(windows)]
use crate::windows::is_on_battery;

/// Windows keeps no such figure. A low priority is what gives way there.
#[cfg(windows)]
fn load() -> Option<f64> {
    None
}

#[cfg(target_os = "linux")]
#[test]
fn only_the_computers_own_battery_counts() {
    let supplies = tempfile::tempdir().unwrap();
    let add = |name: &str, scope: &str| {
        let folder = supplies.path().join(name);
        std::fs::create_dir(&folder).unwrap();
        std::fs::write(folder.join("status"), "Discharging\n").unwrap();
        std::fs::write(folder.join("scope"), scope).unwrap();
        has_discharging_battery(supplies.path())
    };
    assert_eq!(
        [add("mouse", "Device\n"), add("BAT0", "System\n")],
        [false, true]
    );
}
