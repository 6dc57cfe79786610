//! The forms in which links, paths and names are compared.

use unicode_normalization::UnicodeNormalization;

use crate::paths::resolve_dots;

/// The form in which a name is compared. Names are equal whatever their case, and whether an accent
/// is part of its letter or, as macOS saves it, follows it.
pub fn name_key(name: &str) -> String {
    if name.is_ascii() {
        return name.trim().to_ascii_lowercase();
    }
    name.trim()
        .to_lowercase()
        .replace(['\u{a0}', '\u{202f}'], " ")
        .nfc()
        .collect()
}

/// The form in which a path is compared. It has no `.md`, which a link may leave out.
pub fn path_key(path: &str) -> String {
    let key = name_key(path);
    key.strip_suffix(".md").unwrap_or(&key).to_owned()
}

/// The key of the path that a link names, without its heading, block or label.
pub fn link_key(link: &str) -> String {
    let link = link.trim().trim_start_matches("[[").trim_end_matches("]]");
    let target = link.split(['#', '|']).next().unwrap_or_default();
    path_key(target.trim().trim_end_matches('\\').trim_start_matches('/'))
}

/// The path that an ordinary Markdown link names, unless it leads out of the vault.
pub(super) fn local_target(address: &str) -> Option<String> {
    if address.starts_with("//") || address.starts_with('\\') || url::Url::parse(address).is_ok() {
        return None;
    }
    let path = address.split('#').next().unwrap_or_default();
    let decoded = percent_encoding::percent_decode_str(path).decode_utf8_lossy();
    Some(decoded.into_owned())
}

/// Rewrites a link with `./` or `../` in it to start from the vault's root. `page` is the path of
/// the page that has it.
pub(super) fn from_root(link: &str, page: &str) -> String {
    let (target, heading_or_label) = link.split_at(link.find(['#', '|']).unwrap_or(link.len()));
    if !target.split('/').any(|part| matches!(part, "." | "..")) {
        return link.to_owned();
    }
    let folder = match page.rsplit_once('/') {
        Some((folder, _)) if !target.starts_with('/') => folder,
        _ => "",
    };
    resolve_dots(folder.split('/').chain(target.split('/'))) + heading_or_label
}
