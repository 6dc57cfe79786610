//! The product's one HTTP client. It downloads models, and tries the user's own public address.

use std::sync::Arc;
use std::time::Duration;

use ureq::config::ConfigBuilder;
use ureq::http::header::WWW_AUTHENTICATE;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::AgentScope;

/// The start of an HTTP client that trusts what the system does.
#[expect(
    deprecated,
    reason = "only public files are fetched, and the other provider takes minutes to build"
)]
pub(crate) fn config() -> ConfigBuilder<AgentScope> {
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    ureq::Agent::config_builder().tls_config(tls.build())
}

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    /// The header that says how to sign in, or nothing.
    pub challenge: String,
    pub body: Vec<u8>,
}

/// Sends one request, which is a POST if it has a body, and follows no redirect.
pub fn ask(url: &str, body: Option<&str>, patience: Duration) -> Result<Answer, String> {
    let config = config()
        .timeout_global(Some(patience))
        .http_status_as_error(false)
        .max_redirects(0);
    let agent = ureq::Agent::from(config.build());
    let response = match body {
        Some(body) => agent.post(url).send(body),
        None => agent.get(url).call(),
    };
    let mut response = response.map_err(|error| error.to_string())?;
    let challenge = response
        .headers()
        .get(WWW_AUTHENTICATE)
        .and_then(|value| value.to_str().ok());
    Ok(Answer {
        status: response.status().as_u16(),
        challenge: challenge.unwrap_or_default().to_owned(),
        body: response.body_mut().read_to_vec().unwrap_or_default(),
    })
}
