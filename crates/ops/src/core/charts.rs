//! What the figures for the window's charts have in common.

/// A chart covers at most a year, whatever the window asks for.
pub(crate) const MAX_CHART_DAYS: u32 = 366;

/// A project goes by its folder's name, and also by its parent's if another of `paths` has the
/// same name.
pub(crate) fn name_among(path: &str, paths: &[&str]) -> String {
    let name = end_of_path(path, 1);
    let namesakes = paths.iter().filter(|other| end_of_path(other, 1) == name);
    if namesakes.count() > 1 {
        end_of_path(path, 2)
    } else {
        name
    }
}

/// The last `count` names of a path, which may have been recorded on any system.
fn end_of_path(path: &str, count: usize) -> String {
    let names: Vec<&str> = path.split(['/', '\\']).collect();
    names[names.len().saturating_sub(count)..].join("/")
}
