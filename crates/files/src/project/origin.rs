//! Reads a repository's origin, and other values of Git's configuration files.

use std::path::Path;

use tomc_system::real_path;

use crate::text::read_text_file;

/// The address of a repository's origin, without its protocol, credentials, port or `.git`.
///
/// Other remotes do not count, since two projects may both keep the template that they began from
/// as one.
pub fn origin_of(git_folder: &Path) -> Option<String> {
    let urls = config_values(&git_folder.join("config"), "[remote \"origin\"]", "url");
    let url = urls.first()?;
    let Some((authority, path)) = split_network_address(url) else {
        return local_origin(git_folder, url);
    };
    let host_and_port = authority.rsplit('@').next()?;
    let host = host_and_port.split(':').next()?;
    // GitHub and others take SSH at a second name too.
    let host = host.trim_start_matches("ssh.");
    let path = path.split(['?', '#']).next()?;
    let path = path.trim_matches('/').trim_end_matches(".git");
    Some(format!("{host}/{path}").to_lowercase())
}

/// Splits an address into its authority and its path, unless it names a folder on this computer.
fn split_network_address(url: &str) -> Option<(&str, &str)> {
    match url.split_once("://") {
        Some((_, rest)) if rest.starts_with('/') => None,
        Some((_, rest)) => rest.split_once('/'),
        // The address may look like `git@host:path`. One letter before the colon is a drive.
        None => url
            .split_once(':')
            .filter(|(host, _)| host.len() > 1 && !host.contains(['/', '\\'])),
    }
}

/// The folder of an origin that is on this computer.
fn local_origin(git_folder: &Path, url: &str) -> Option<String> {
    let without_protocol = url.split_once("://").map_or(url, |(_, rest)| rest);
    let path = git_folder.parent()?.join(without_protocol);
    let path = real_path(&path).unwrap_or(path);
    let folder = if path.ends_with(".git") {
        path.parent()?
    } else {
        &path
    };
    Some(folder.display().to_string())
}

/// The values of `key` in those sections of a Git configuration file whose headings start with
/// `heading`.
pub(super) fn config_values(file: &Path, heading: &str, key: &str) -> Vec<String> {
    let text = read_text_file(file).unwrap_or_default();
    let mut is_in_section = false;
    let mut values = Vec::new();
    for line in text.lines().map(str::trim) {
        if line.starts_with('[') {
            is_in_section = line.starts_with(heading);
        } else if let Some((name, value)) = line.split_once('=')
            && is_in_section
            && name.trim().eq_ignore_ascii_case(key)
        {
            values.push(value.trim().trim_matches('"').replace("\\\\", "\\"));
        }
    }
    values
}
