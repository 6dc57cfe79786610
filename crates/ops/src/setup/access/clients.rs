//! Registers clients. Anyone may register, and gets nothing by it until the user consents.

use serde_json::{Value, json};
use tomc_messages::message;
use tomc_store::access::RegisteredClient;
use url::Url;

use super::public_url::{is_loopback, is_secure};
use super::{Authority, Denial, Outcome};
use crate::core::stored_rights::change_access_file;
use crate::core::wording::one_line;

const MAX_NAME_CHARS: usize = 60;
const MAX_REDIRECTS: usize = 8;
const MAX_REDIRECT_BYTES: usize = 500;

impl Authority<'_> {
    /// Takes a client's metadata, and gives what was registered.
    pub fn register(&self, metadata: &Value) -> Outcome<Value> {
        let uris: Vec<String> =
            serde_json::from_value(metadata["redirect_uris"].clone()).unwrap_or_default();
        let is_fit = |uri: &String| {
            uri.len() <= MAX_REDIRECT_BYTES && Url::parse(uri).is_ok_and(|url| is_secure(&url))
        };
        if !(1..=MAX_REDIRECTS).contains(&uris.len()) || !uris.iter().all(is_fit) {
            let reason = message!(access.bad_redirects, max_redirects = MAX_REDIRECTS);
            return Err(Denial::Refused("invalid_redirect_uri", reason));
        }
        let client = RegisteredClient {
            id: uuid::Uuid::new_v4().to_string(),
            name: plain_name(metadata["client_name"].as_str().unwrap_or_default()),
            redirect_uris: uris,
            is_approved: false,
        };
        change_access_file(self.app, |file| file.add_client(&client))?;
        Ok(json!({
            "client_id": client.id,
            "client_id_issued_at": self.app.now().as_second(),
            "client_name": client.name,
            "redirect_uris": client.redirect_uris,
            "grant_types": ["authorization_code", "refresh_token"],
            "response_types": ["code"],
            "token_endpoint_auth_method": "none",
        }))
    }
}

/// A stranger has chosen the name, so it may not steer a terminal or turn the text around it.
fn plain_name(name: &str) -> String {
    let is_steering = |sign: char| {
        sign.is_control()
            || matches!(sign, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    match one_line(&name.replace(is_steering, " "), MAX_NAME_CHARS) {
        name if name.is_empty() => "?".to_owned(),
        name => name,
    }
}

/// An address must match exactly, except that a program on this computer listens on any free port.
pub(super) fn may_return_to(client: &RegisteredClient, uri: &str) -> bool {
    let without_port = |uri: &str| {
        let mut url = Url::parse(uri).ok().filter(is_loopback)?;
        url.set_port(None).ok()?;
        Some(url)
    };
    let local = without_port(uri);
    let mut registered = client.redirect_uris.iter();
    registered.any(|own| own == uri || (local.is_some() && without_port(own) == local))
}
