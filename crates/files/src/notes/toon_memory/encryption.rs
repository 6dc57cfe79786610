//! Opens an encrypted file of a store, which is `nonce:tag:ciphertext` in hexadecimal.

use std::path::Path;

use aes_gcm::AesGcm;
use aes_gcm::aead::consts::U16;
use aes_gcm::aead::{Aead, KeyInit};
use aes_gcm::aes::Aes256;
use serde_json::Value;

use crate::error::{Error, Result};
use crate::text::read_text_file;

pub(super) struct EncryptedText {
    nonce: [u8; 16],
    ciphertext_and_tag: Vec<u8>,
}

impl EncryptedText {
    /// Gives nothing for a text that is not encrypted.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let mut parts = text.trim().splitn(3, ':');
        let mut next_part = || hex::decode(parts.next()?).ok();
        let nonce = next_part()?.try_into().ok()?;
        let tag = next_part()?;
        let ciphertext = next_part()?;
        Some(Self {
            nonce,
            ciphertext_and_tag: [ciphertext, tag].concat(),
        })
    }

    /// Tries the given key, and then the one in the `config.json` beside `file`.
    pub(super) fn decrypt(&self, file: &Path, given_key: Option<&str>) -> Result<String> {
        let config = read_text_file(&file.with_file_name("config.json")).unwrap_or_default();
        let config: Value = serde_json::from_str(&config).unwrap_or_default();
        let mut keys = given_key.into_iter().chain(config["key"].as_str());
        keys.find_map(|key| self.decrypt_with(key))
            .ok_or(Error::Encrypted)
    }

    fn decrypt_with(&self, key: &str) -> Option<String> {
        let key = hex::decode(key.trim()).ok()?;
        let cipher = AesGcm::<Aes256, U16>::new_from_slice(&key).ok()?;
        let bytes = cipher
            .decrypt(&self.nonce.into(), self.ciphertext_and_tag.as_slice())
            .ok()?;
        String::from_utf8(bytes).ok()
    }
}
