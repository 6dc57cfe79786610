//! Gives out tokens for a code or a refresh token, and tells whose an access token is.
//!
//! A code or a refresh token that comes a second time may have been stolen, so it ends its grant. All
//! the refresh tokens of a grant start alike, which shows whose an old one was.

use base64::Engine as _;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde_json::{Value, json};
use sha2::{Digest as _, Sha256};
use tomc_messages::message;
use tomc_store::access::{AccessFile, Grant, Issue};

use super::{Authority, Denial, Outcome, Parameters, given, new_secret};
use crate::Result;
use crate::core::stored_rights::{change_access_file, rights_of_grant, with_access_file};
use crate::setup::keys::Holder;

const ACCESS_TOKEN_SECONDS: i64 = 3600;
/// This tells an access token from a key, so that a wrong key never depends on the file of grants.
const ACCESS_TOKEN_PREFIX: &str = "tomc_at_";

impl Authority<'_> {
    /// Answers the token endpoint.
    pub fn issue_tokens(&self, form: &Parameters) -> Outcome<Value> {
        let redeem = match given(form, "grant_type") {
            "authorization_code" => Self::redeem_code,
            "refresh_token" => Self::redeem_refresh_token,
            _ => {
                return Err(Denial::Refused(
                    "unsupported_grant_type",
                    message!(access.only_code_flow),
                ));
            }
        };
        if with_access_file(self.app, |file| file.client(given(form, "client_id")))?.is_none() {
            return Err(Denial::Refused(
                "invalid_client",
                message!(access.unknown_client),
            ));
        }
        if !self.url.is_meant_by(given(form, "resource")) {
            return Err(Denial::Refused(
                "invalid_target",
                message!(access.other_resource, url = self.url.mcp()),
            ));
        }
        let tokens = change_access_file(self.app, |file| match redeem(self, file, form)? {
            Some((grant, family)) => self.new_tokens(file, &grant, &family).map(Some),
            None => Ok(None),
        })?;
        tokens.ok_or_else(|| Denial::Refused("invalid_grant", message!(access.bad_grant)))
    }

    /// The grant, and how its refresh tokens start. A code has one try.
    fn redeem_code(
        &self,
        file: &AccessFile,
        form: &Parameters,
    ) -> tomc_store::Result<Option<(Grant, String)>> {
        let Some(grant) = file.grant_with_code(given(form, "code"))? else {
            return Ok(None);
        };
        let challenge = URL_SAFE_NO_PAD.encode(Sha256::digest(given(form, "code_verifier")));
        let is_right = grant.refreshed_at.is_none()
            && grant.code_expires_at > self.app.now().as_second()
            && grant.redirect_uri == given(form, "redirect_uri")
            && grant.challenge == challenge
            && self.is_own(&grant, form);
        if !is_right {
            file.end_grant(&grant.id)?;
            return Ok(None);
        }
        Ok(Some((grant, format!("tomc_rt_{}", new_secret()))))
    }

    fn redeem_refresh_token(
        &self,
        file: &AccessFile,
        form: &Parameters,
    ) -> tomc_store::Result<Option<(Grant, String)>> {
        let token = given(form, "refresh_token");
        let (family, _) = token.split_once('.').unwrap_or_default();
        let Some(grant) = file.grant_with_family(family)? else {
            return Ok(None);
        };
        if !file.is_newest_refresh_token(&grant, token)? {
            file.end_grant(&grant.id)?;
            return Ok(None);
        }
        Ok(self
            .is_own(&grant, form)
            .then(|| (grant, family.to_owned())))
    }

    fn is_own(&self, grant: &Grant, form: &Parameters) -> bool {
        grant.client_id == given(form, "client_id") && grant.audience == self.url.origin
    }

    fn new_tokens(
        &self,
        file: &AccessFile,
        grant: &Grant,
        family: &str,
    ) -> tomc_store::Result<Value> {
        let now = self.app.now().as_second();
        let issue = Issue {
            family,
            refresh_token: &format!("{family}.{}", new_secret()),
            access_token: &format!("{ACCESS_TOKEN_PREFIX}{}", new_secret()),
            now,
            expires_at: now + ACCESS_TOKEN_SECONDS,
        };
        file.issue(grant, &issue)?;
        Ok(json!({
            "access_token": issue.access_token,
            "token_type": "Bearer",
            "expires_in": ACCESS_TOKEN_SECONDS,
            "refresh_token": issue.refresh_token,
            "scope": rights_of_grant(grant).scope_list(),
        }))
    }

    /// Says whose token this is, if it is in force at this address.
    pub fn admit(&self, token: &str) -> Result<Option<Holder>> {
        if !token.starts_with(ACCESS_TOKEN_PREFIX) {
            return Ok(None);
        }
        let now = self.app.now().as_second();
        let grant = with_access_file(self.app, |file| file.grant_with_access_token(token, now))?;
        Ok(grant
            .filter(|grant| grant.audience == self.url.origin)
            .map(|grant| Holder {
                // No stored key has a capital letter in its name.
                name: format!("GRANT-{}", grant.id),
                rights: rights_of_grant(&grant),
                has_grant: true,
            }))
    }
}
