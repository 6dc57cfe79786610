//! The file that says who may connect through OAuth. It is given secrets, and stores only their hashes.
//!
//! It is a file of its own, so that restoring a backup can never bring back a grant that was revoked.

use std::path::{Path, PathBuf};

use rusqlite::{Connection, OptionalExtension, Params, Row, params};
use sha2::{Digest as _, Sha256};

use crate::database::connection::{self, Sharing};
use crate::database::private;
use crate::{Error, Result};

const SCHEMA: &str = include_str!("schema.sql");
const SCHEMA_VERSION: usize = 1;
/// "TOMA" in ASCII.
const APPLICATION_ID: i32 = 0x544f_4d41;
/// Anyone can register, so only the newest so many clients that were never approved are kept.
const MAX_UNAPPROVED_CLIENTS: usize = 1000;
/// Several processes of one client may each hold an access token.
const MAX_TOKENS_PER_GRANT: usize = 10;

#[derive(Debug)]
pub struct AccessFile(Connection);

#[derive(Debug, Clone)]
pub struct RegisteredClient {
    pub id: String,
    pub name: String,
    pub redirect_uris: Vec<String>,
    pub is_approved: bool,
}

/// What the user has allowed one client. Times are in seconds since 1970.
#[derive(Debug, Clone)]
pub struct Grant {
    pub id: String,
    pub client_id: String,
    /// The public address at which it holds.
    pub audience: String,
    /// JSON that belongs to the caller.
    pub rights: String,
    pub redirect_uri: String,
    pub challenge: String,
    pub created_at: i64,
    pub code_expires_at: i64,
    /// When its newest tokens were issued. There is none until its code has been exchanged.
    pub refreshed_at: Option<i64>,
}

/// A grant's new secrets.
#[derive(Debug)]
pub struct Issue<'a> {
    pub family: &'a str,
    pub refresh_token: &'a str,
    pub access_token: &'a str,
    pub now: i64,
    pub expires_at: i64,
}

fn hash(secret: &str) -> [u8; 32] {
    Sha256::digest(secret).into()
}

impl AccessFile {
    pub fn path_beside(main_file: &Path) -> PathBuf {
        private::beside(main_file, private::ACCESS_SUFFIX)
    }

    /// Opens the file that belongs to a main file, and makes it if there is none.
    pub fn open(main_file: &Path) -> Result<Self> {
        let path = Self::path_beside(main_file);
        if let Some(folder) = path.parent() {
            private::create_folder(folder)?;
        }
        let file = connection::connect(&path, Sharing::Shared)?;
        connection::configure(&file, &path)?;
        connection::create_or_check_schema(&file, SCHEMA, APPLICATION_ID, SCHEMA_VERSION)?;
        Ok(Self(file))
    }

    /// Makes some changes together, while nobody else can.
    pub fn alone<T>(&self, change: impl FnOnce() -> Result<T>) -> Result<T> {
        connection::write(&self.0, |_| change())
    }

    pub fn add_client(&self, client: &RegisteredClient) -> Result<()> {
        let redirect_uris = serde_json::json!(client.redirect_uris).to_string();
        self.0.execute(
            "INSERT INTO client VALUES (?, ?, ?, 0)",
            (&client.id, &client.name, redirect_uris),
        )?;
        let sql = "DELETE FROM client WHERE rowid IN
                   (SELECT rowid FROM client WHERE NOT is_approved ORDER BY rowid DESC LIMIT -1 OFFSET ?)";
        self.0.execute(sql, [MAX_UNAPPROVED_CLIENTS])?;
        Ok(())
    }

    pub fn client(&self, id: &str) -> Result<Option<RegisteredClient>> {
        let sql = "SELECT name, redirect_uris, is_approved FROM client WHERE id = ?";
        let row: Option<(String, String, bool)> = self
            .0
            .query_row(sql, [id], |row| row.try_into())
            .optional()?;
        let Some((name, redirect_uris, is_approved)) = row else {
            return Ok(None);
        };
        Ok(Some(RegisteredClient {
            id: id.to_owned(),
            name,
            redirect_uris: serde_json::from_str(&redirect_uris).map_err(|_| Error::Damaged)?,
            is_approved,
        }))
    }

    /// Replaces the pairing code, if there is one.
    pub fn set_pairing(&self, code: &str, expires_at: i64, tries: usize) -> Result<()> {
        self.0.execute("DELETE FROM pairing", [])?;
        self.0.execute(
            "INSERT INTO pairing VALUES (?, ?, ?)",
            (hash(code), expires_at, tries),
        )?;
        Ok(())
    }

    /// Whether this is the pairing code. The right code is used up, and a wrong one costs a try.
    pub fn use_pairing(&self, code: &str, now: i64) -> Result<bool> {
        let sql = "DELETE FROM pairing WHERE hash = ? AND expires_at > ? AND tries_left > 0";
        let is_right = self.0.execute(sql, (hash(code), now))? > 0;
        self.0.execute(
            "UPDATE pairing SET tries_left = tries_left - 1 WHERE tries_left > 0",
            [],
        )?;
        Ok(is_right)
    }

    /// Adds a grant that waits for its code, and drops those whose codes have expired unused.
    pub fn add_grant(&self, grant: &Grant, code: &str) -> Result<()> {
        let sql = "DELETE FROM consent WHERE refreshed_at ISNULL AND code_expires_at < ?";
        self.0.execute(sql, [grant.created_at])?;
        self.0.execute(
            "UPDATE client SET is_approved = 1 WHERE id = ?",
            [&grant.client_id],
        )?;
        self.0.execute(
            "INSERT INTO consent VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, NULL, NULL)",
            params![
                grant.id,
                grant.client_id,
                grant.audience,
                grant.rights,
                grant.redirect_uri,
                grant.challenge,
                grant.created_at,
                hash(code),
                grant.code_expires_at
            ],
        )?;
        Ok(())
    }

    /// The grants that are in force, the newest first.
    pub fn grants(&self) -> Result<Vec<Grant>> {
        self.grants_where("refreshed_at NOT NULL ORDER BY rowid DESC", [])
    }

    pub fn grant_with_code(&self, code: &str) -> Result<Option<Grant>> {
        Ok(self.grants_where("code_hash = ?", [hash(code)])?.pop())
    }

    pub fn grant_with_family(&self, family: &str) -> Result<Option<Grant>> {
        Ok(self.grants_where("family_hash = ?", [hash(family)])?.pop())
    }

    pub fn grant_with_access_token(&self, token: &str, now: i64) -> Result<Option<Grant>> {
        let condition = "id = (SELECT consent_id FROM token WHERE hash = ? AND expires_at > ?)";
        Ok(self.grants_where(condition, (hash(token), now))?.pop())
    }

    pub fn is_newest_refresh_token(&self, grant: &Grant, token: &str) -> Result<bool> {
        Ok(!self
            .grants_where("id = ? AND refresh_hash = ?", (&grant.id, hash(token)))?
            .is_empty())
    }

    fn grants_where(&self, condition: &str, values: impl Params) -> Result<Vec<Grant>> {
        let mut query = self
            .0
            .prepare(&format!("SELECT * FROM consent WHERE {condition}"))?;
        let grants = query.query_map(values, grant_in)?;
        Ok(grants.collect::<rusqlite::Result<_>>()?)
    }

    /// Gives a grant a new access token, and a refresh token in place of its last.
    pub fn issue(&self, grant: &Grant, issue: &Issue<'_>) -> Result<()> {
        let sql =
            "UPDATE consent SET refreshed_at = ?, family_hash = ?, refresh_hash = ? WHERE id = ?";
        self.0.execute(
            sql,
            (
                issue.now,
                hash(issue.family),
                hash(issue.refresh_token),
                &grant.id,
            ),
        )?;
        self.0.execute(
            "INSERT INTO token VALUES (?, ?, ?)",
            (hash(issue.access_token), &grant.id, issue.expires_at),
        )?;
        let sql = "DELETE FROM token WHERE rowid IN
                   (SELECT rowid FROM token WHERE consent_id = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)";
        self.0.execute(sql, (&grant.id, MAX_TOKENS_PER_GRANT))?;
        Ok(())
    }

    pub fn set_rights(&self, grant: &Grant, rights: &str) -> Result<()> {
        let sql = "UPDATE consent SET rights = ? WHERE id = ?";
        self.0.execute(sql, (rights, &grant.id))?;
        Ok(())
    }

    /// Ends a grant with all its tokens, and says whether there was one.
    pub fn end_grant(&self, id: &str) -> Result<bool> {
        Ok(self.0.execute("DELETE FROM consent WHERE id = ?", [id])? > 0)
    }

    /// Also ends the grants that wait for their codes, and the pairing.
    pub fn end_everything(&self) -> Result<()> {
        Ok(self
            .0
            .execute_batch("DELETE FROM consent; DELETE FROM pairing")?)
    }
}

fn grant_in(row: &Row<'_>) -> rusqlite::Result<Grant> {
    Ok(Grant {
        id: row.get("id")?,
        client_id: row.get("client_id")?,
        audience: row.get("audience")?,
        rights: row.get("rights")?,
        redirect_uri: row.get("redirect_uri")?,
        challenge: row.get("challenge")?,
        created_at: row.get("created_at")?,
        code_expires_at: row.get("code_expires_at")?,
        refreshed_at: row.get("refreshed_at")?,
    })
}
