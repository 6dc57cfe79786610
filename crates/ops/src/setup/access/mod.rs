//! Letting web assistants in through OAuth, with no account anywhere.
//!
//! A client registers (`clients`), and sends the user to a consent page (`consent`). There the user
//! proves who they are with a pairing code from their own computer (`grants`). The client then
//! exchanges its code for tokens (`tokens`). The HTTP door turns requests into calls of [`Authority`].
//! Those are no operations, since they come before any caller is known.

pub mod checking;
mod clients;
mod consent;
pub mod grants;
mod public_url;
mod tokens;

use tomc_messages::Message;

use crate::{App, Error};
pub use consent::{Choice, Request, Verdict};
pub use public_url::PublicUrl;

/// The parameters of a request, from its query or its form.
pub type Parameters = std::collections::HashMap<String, String>;

/// The authorization server at one public address.
#[derive(Debug, Clone, Copy)]
pub struct Authority<'a> {
    pub app: &'a App,
    pub url: &'a PublicUrl,
}

/// Why an OAuth request has failed.
#[derive(Debug)]
pub enum Denial {
    /// The request is at fault. The first field is OAuth's name for that.
    Refused(&'static str, Message),
    /// The file of grants cannot be used, so nothing is known about the request.
    Unavailable(Error),
}

impl From<Error> for Denial {
    fn from(error: Error) -> Self {
        Self::Unavailable(error)
    }
}

type Outcome<T> = std::result::Result<T, Denial>;

/// 256 random bits, as text.
fn new_secret() -> String {
    hex::encode(tomc_store::new_key())
}

/// A parameter that was left out reads as empty, as OAuth has it.
fn given<'a>(parameters: &'a Parameters, name: &str) -> &'a str {
    parameters.get(name).map_or("", String::as_str)
}
