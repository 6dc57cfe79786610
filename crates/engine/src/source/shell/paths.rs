//! Works with paths as text, since they are another computer's and may be of any system.

/// Below these folders lies nothing that the next assistant would look for.
const TEMPORARY_FOLDERS: [&str; 7] = [
    "/tmp",
    "/private/tmp",
    "/var/tmp",
    "/var/folders",
    "/private/var/folders",
    "/dev",
    "/proc",
];

pub(crate) fn is_absolute(path: &str) -> bool {
    let has_drive = path
        .get(1..3)
        .is_some_and(|text| matches!(text, ":/" | ":\\"));
    has_drive || path.starts_with(['/', '\\', '~', '$'])
}

/// The path that `path` names from within `folder`, with forward slashes and without `.` or `..`
/// where they can be resolved. The empty path is the folder in which the session began.
pub(crate) fn joined(folder: &str, path: &str) -> String {
    let folder = if is_absolute(path) { "" } else { folder };
    let mut parts: Vec<&str> = Vec::new();
    for part in folder.split('/').chain(path.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    let starts_at_root = folder.starts_with('/') || path.starts_with(['/', '\\']);
    let root = if starts_at_root { "/" } else { "" };
    format!("{root}{}", parts.join("/"))
}

/// The part of `path` below `folder`, which is empty if they are the same.
pub(crate) fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    if folder.is_empty() {
        let is_inside = !is_absolute(path) && !path.starts_with("..");
        return is_inside.then_some(path);
    }
    match path.strip_prefix(folder)? {
        "" => Some(""),
        rest => rest.strip_prefix('/'),
    }
}

/// `path` as it is written from the project's folder if it lies there, and otherwise in full.
pub(crate) fn relative_to(project: &str, path: &str) -> String {
    let full = joined(project, path);
    match below(project, &full) {
        Some(inner) => inner.to_owned(),
        None => full,
    }
}

/// Whether a path outside the project is a temporary one. A variable is taken for one, since a
/// script's variables mostly come from `mktemp`.
pub(crate) fn is_temporary(path: &str) -> bool {
    let is_in = |folder: &&str| below(folder, path).is_some();
    TEMPORARY_FOLDERS.iter().any(is_in)
        || path.contains("/AppData/Local/Temp/")
        || path.starts_with('$')
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}
