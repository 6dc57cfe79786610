//! The address at which web assistants reach the server.

use tomc_messages::message;
use url::{Host, Url};

use crate::{Error, Result};

#[derive(Debug, Clone)]
pub struct PublicUrl {
    /// Such as `https://memory.example`. It names the issuer, and the audience of every token.
    pub origin: String,
    pub host: String,
}

impl PublicUrl {
    /// It may be typed with or without its scheme and `/mcp`.
    pub fn parse(typed: &str) -> Result<Self> {
        let typed = typed.trim();
        let scheme = if typed.contains("://") {
            ""
        } else {
            "https://"
        };
        let url = Url::parse(&format!("{scheme}{typed}"))
            .ok()
            .filter(|url| is_secure(url) && is_server_root(url));
        let url = url.ok_or_else(|| {
            Error::invalid(message!(access.bad_url), message!(access.fix_bad_url))
        })?;
        Ok(Self {
            origin: url.origin().ascii_serialization(),
            host: url.host_str().unwrap_or_default().to_owned(),
        })
    }

    /// The address that a user gives to an assistant.
    pub fn mcp(&self) -> String {
        format!("{}/mcp", self.origin)
    }

    pub fn resource_metadata(&self) -> String {
        format!("{}/.well-known/oauth-protected-resource/mcp", self.origin)
    }

    /// Whether a request's `resource` is this server. An older client gives none.
    pub(super) fn is_meant_by(&self, resource: &str) -> bool {
        let is_ours =
            |url: Url| url.origin().ascii_serialization() == self.origin && is_server_root(&url);
        resource.is_empty() || Url::parse(resource).is_ok_and(is_ours)
    }
}

fn is_server_root(url: &Url) -> bool {
    matches!(url.path(), "/" | "/mcp" | "/mcp/") && url.query().is_none()
}

/// Whether a secret can be sent there, and the address hides nothing from a reader.
pub(super) fn is_secure(url: &Url) -> bool {
    let has_user = !url.username().is_empty() || url.password().is_some();
    (url.scheme() == "https" || is_loopback(url)) && !has_user && url.fragment().is_none()
}

pub(super) fn is_loopback(url: &Url) -> bool {
    url.scheme() == "http"
        && match url.host() {
            Some(Host::Domain(name)) => name == "localhost",
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            None => false,
        }
}
