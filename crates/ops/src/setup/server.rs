//! What a client's settings say of the server: the program to start, or the address to call.

use std::path::Path;

use tomc_files::Client;
use tomc_files::configs::Server;
use tomc_messages::message;
use url::Url;

use crate::{App, DEFAULT_DATABASE, Error, Result};

/// The name under which setup registers the server.
pub(super) const SERVER_NAME: &str = "tomc";

/// This program as a server. Its database is named only if that is not the default one.
pub(super) fn local_server(app: &App) -> Result<Server> {
    let program = utf8_path(&app.program())?;
    let memory_path = if app.database() == app.places().home().join(DEFAULT_DATABASE) {
        None
    } else {
        Some(utf8_path(app.database())?)
    };
    Ok(Server {
        program,
        memory_path,
        url: None,
    })
}

/// A settings file is text, so it can hold only a path that is text too.
fn utf8_path(path: &Path) -> Result<String> {
    match path.to_str() {
        Some(text) => Ok(text.to_owned()),
        None => Err(Error::file(path.display(), tomc_files::Error::NotUtf8)),
    }
}

/// Checks the address of a `tomc serve` for this client, and adds `/mcp` if it has no path.
pub(super) fn checked_server_url(given: &str, client: &Client) -> Result<String> {
    let settings = client.settings.as_ref();
    if settings.is_none_or(|settings| settings.remote.is_none()) {
        let title = client.title;
        return Err(Error::invalid(
            message!(setup.no_remote, client = title),
            message!(setup.fix_no_remote),
        ));
    }
    let mut url = match Url::parse(given.trim()) {
        Ok(url) if is_plain_http(&url) => url,
        _ => {
            return Err(Error::invalid(
                message!(setup.bad_url),
                message!(setup.fix_bad_url),
            ));
        }
    };
    if url.path() == "/" {
        url.set_path("/mcp");
    }
    Ok(url.into())
}

/// A password or a query could carry a key, and no key is ever written to a client's settings.
fn is_plain_http(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
        && !url.authority().contains('@')
        && url.query().is_none()
}
