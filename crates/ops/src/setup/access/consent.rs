//! Checks a client's request for access, and turns the user's answer into a code for that client.

use tomc_messages::{Message, message};
use tomc_store::access::{Grant, RegisteredClient};
use url::Url;

use super::clients::may_return_to;
use super::grants::pairing_code_in;
use super::{Authority, Denial, Outcome, Parameters, given, new_secret};
use crate::core::stored_rights::{change_access_file, with_access_file};
use crate::{Right, Rights};

/// A client exchanges its code at once.
const CODE_SECONDS: i64 = 120;
/// A SHA-256 takes this many characters of Base64.
const CHALLENGE_CHARS: usize = 43;
/// A grant's id is typed to revoke it, and is no secret.
const GRANT_ID_DIGITS: usize = 8;

/// A request that may be shown to the user.
#[derive(Debug)]
pub struct Request {
    client: RegisteredClient,
    redirect_uri: String,
    return_url: Url,
    state: Option<String>,
    challenge: String,
    /// The page starts with these ticked. It is never more than the usual ones.
    pub offered: Vec<Right>,
}

#[derive(Debug)]
pub enum Verdict {
    Ask(Box<Request>),
    /// The browser goes to this address of the client's.
    Return(String),
}

/// What the user has entered on the page.
#[derive(Debug)]
pub struct Choice<'a> {
    pub pairing_code: &'a str,
    pub rights: Rights,
}

impl Request {
    /// The client has chosen this itself.
    pub fn client_name(&self) -> &str {
        &self.client.name
    }

    /// The host that gets the code, in ASCII so that no letter can pass for another.
    pub fn return_host(&self) -> &str {
        self.return_url.host_str().unwrap_or_default()
    }
}

impl Authority<'_> {
    pub fn check_request(&self, parameters: &Parameters) -> Outcome<Verdict> {
        let client =
            with_access_file(self.app, |file| file.client(given(parameters, "client_id")))?;
        let client = client
            .ok_or_else(|| Denial::Refused("invalid_client", message!(access.unknown_client)))?;
        let redirect_uri = given(parameters, "redirect_uri").to_owned();
        let return_url = Url::parse(&redirect_uri)
            .ok()
            .filter(|_| may_return_to(&client, &redirect_uri));
        let return_url = return_url
            .ok_or_else(|| Denial::Refused("invalid_request", message!(access.other_redirect)))?;

        let asked: Vec<&str> = given(parameters, "scope").split(' ').collect();
        let mut offered = Right::USUAL.to_vec();
        if offered.iter().any(|right| asked.contains(&right.name())) {
            offered.retain(|right| asked.contains(&right.name()));
        }
        let request = Request {
            client,
            redirect_uri,
            return_url,
            state: parameters.get("state").cloned(),
            challenge: given(parameters, "code_challenge").to_owned(),
            offered,
        };
        match self.fault_of(parameters) {
            None => Ok(Verdict::Ask(request.into())),
            Some((error, _)) if request.client.is_approved => {
                Ok(Verdict::Return(self.answer(&request, "error", error)))
            }
            // Otherwise a stranger could have our address send visitors on to any site.
            Some((error, reason)) => Err(Denial::Refused(error, reason)),
        }
    }

    fn fault_of(&self, parameters: &Parameters) -> Option<(&'static str, Message)> {
        let has_challenge = given(parameters, "code_challenge_method") == "S256"
            && given(parameters, "code_challenge").len() == CHALLENGE_CHARS;
        if given(parameters, "response_type") != "code" {
            Some(("unsupported_response_type", message!(access.only_code_flow)))
        } else if !has_challenge {
            Some(("invalid_request", message!(access.only_code_flow)))
        } else if !self.url.is_meant_by(given(parameters, "resource")) {
            Some((
                "invalid_target",
                message!(access.other_resource, url = self.url.mcp()),
            ))
        } else {
            None
        }
    }

    /// The address that tells the client that the user has said no.
    pub fn deny(&self, request: &Request) -> String {
        self.answer(request, "error", "access_denied")
    }

    /// The address that brings the client its code. There is none if the pairing code is not right.
    pub fn allow(&self, request: &Request, choice: &Choice<'_>) -> Outcome<Option<String>> {
        let now = self.app.now().as_second();
        let code = new_secret();
        let grant = Grant {
            id: new_secret()[..GRANT_ID_DIGITS].to_owned(),
            client_id: request.client.id.clone(),
            audience: self.url.origin.clone(),
            rights: serde_json::json!(choice.rights).to_string(),
            redirect_uri: request.redirect_uri.clone(),
            challenge: request.challenge.clone(),
            created_at: now,
            code_expires_at: now + CODE_SECONDS,
            refreshed_at: None,
        };
        let is_paired = change_access_file(self.app, |file| {
            let is_paired = file.use_pairing(&pairing_code_in(choice.pairing_code), now)?;
            if is_paired {
                file.add_grant(&grant, &code)?;
            }
            Ok(is_paired)
        })?;
        Ok(is_paired.then(|| self.answer(request, "code", &code)))
    }

    fn answer(&self, request: &Request, name: &str, value: &str) -> String {
        let mut url = request.return_url.clone();
        let state = request.state.iter().map(|state| ("state", state));
        url.query_pairs_mut()
            .append_pair(name, value)
            .extend_pairs(state)
            .append_pair("iss", &self.url.origin);
        url.into()
    }
}
