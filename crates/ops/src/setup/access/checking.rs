//! The operation that tries the public address as a web assistant would. It sends no key.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tomc_meaning::web::{self, Answer};
use tomc_messages::{Message, message};
use ts_rs::TS;

use super::PublicUrl;
use crate::{App, Call, Code, Effect, Error, Operation, Reply, Result, Scope};

/// Claude gives up on a server that takes longer than this to answer.
const PATIENCE: Duration = Duration::from_secs(10);
const UNAUTHORIZED: u16 = 401;

#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct CheckPublicUrl {
    pub url: String,
}

#[derive(Debug, Serialize, TS)]
pub struct CheckedUrl {
    /// The address to give to an assistant.
    pub mcp_url: String,
}

impl Operation for CheckPublicUrl {
    const NAME: &str = "check_public_url";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Program;
    type Output = CheckedUrl;

    fn run(self, _: &App, _: &Call) -> Result<Reply<CheckedUrl>> {
        let url = PublicUrl::parse(&self.url)?;
        check_document(&url.resource_metadata(), "resource", &url.mcp())?;
        let issuer_metadata = format!("{}/.well-known/oauth-authorization-server", url.origin);
        check_document(&issuer_metadata, "issuer", &url.origin)?;

        let mcp_url = url.mcp();
        let Answer {
            status, challenge, ..
        } = ask(&mcp_url, Some("{}"))?;
        if status != UNAUTHORIZED || !challenge.contains(&url.resource_metadata()) {
            let message = message!(
                access.no_challenge,
                url = mcp_url,
                status = status.to_string()
            );
            return Err(failure(message, message!(access.fix_not_ours)));
        }
        Ok(Reply::new(
            message!(access.reachable, url = mcp_url),
            CheckedUrl { mcp_url },
        ))
    }
}

fn ask(url: &str, body: Option<&str>) -> Result<Answer> {
    web::ask(url, body, PATIENCE).map_err(|cause| {
        failure(
            message!(access.unreachable, url, cause),
            message!(access.fix_unreachable),
        )
    })
}

fn check_document(url: &str, field: &str, expected: &str) -> Result<()> {
    let Answer { status, body, .. } = ask(url, None)?;
    let document: Value = serde_json::from_slice(&body).unwrap_or_default();
    match document[field].as_str() {
        Some(found) if found == expected => Ok(()),
        Some(found) => Err(failure(
            message!(
                access.other_address,
                found = crate::one_line(found, expected.len() * 2)
            ),
            message!(access.fix_other_address),
        )),
        None => Err(failure(
            message!(access.not_ours, url, status = status.to_string()),
            message!(access.fix_not_ours),
        )),
    }
}

fn failure(message: Message, fix: Message) -> Error {
    Error::new(Code::CannotStart, message, fix)
}
