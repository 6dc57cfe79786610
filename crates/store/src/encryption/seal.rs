//! AES-256-GCM for the text of sealed notebooks. The key is asked for only when one is met.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};

use aes_gcm::aead::{Aead, Generate, KeyInit};
use aes_gcm::{Aes256Gcm, Nonce};
use base64::prelude::{BASE64_STANDARD_NO_PAD as BASE64, Engine};
use sha2::{Digest, Sha256};
use tomc_messages::{Message, message};

use crate::{Error, Result};

/// The length of the nonce that GCM is designed for. It is stored before the sealed bytes.
const NONCE_BYTES: usize = 12;

/// The one key of all a user's encrypted notebooks.
pub type Key = [u8; 32];
/// Gives the user's key if they have one, or says why it cannot be had.
pub type KeySource = fn() -> std::result::Result<Option<Key>, Message>;

/// A random key.
pub fn new_key() -> Key {
    aes_gcm::Key::<Aes256Gcm>::generate().into()
}

/// How one notebook's text is written: as it is, which is the default, or sealed with a key.
#[derive(Clone, Default)]
pub(crate) struct Seal(Option<Box<KeyedCipher>>);

#[derive(Clone)]
struct KeyedCipher {
    cipher: Aes256Gcm,
    key: Key,
}

impl Seal {
    pub(crate) fn with(key: Key) -> Self {
        let cipher = Aes256Gcm::new(&key.into());
        Self(Some(Box::new(KeyedCipher { cipher, key })))
    }

    pub(crate) fn key(&self) -> Option<Key> {
        self.0.as_deref().map(|keyed| keyed.key)
    }

    pub(crate) fn is_on(&self) -> bool {
        self.0.is_some()
    }

    /// The text as it is stored.
    pub(crate) fn close<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if self.is_on() {
            BASE64.encode(self.close_bytes(text.as_bytes())).into()
        } else {
            text.into()
        }
    }

    /// The text that was stored.
    pub(crate) fn open(&self, stored: String) -> Result<String> {
        if !self.is_on() {
            return Ok(stored);
        }
        let bytes = BASE64.decode(&stored).map_err(|_| Error::Damaged)?;
        String::from_utf8(self.open_bytes(&bytes)?.into_owned()).map_err(|_| Error::Damaged)
    }

    pub(crate) fn close_bytes<'a>(&self, bytes: &'a [u8]) -> Cow<'a, [u8]> {
        let Some(KeyedCipher { cipher, .. }) = self.0.as_deref() else {
            return bytes.into();
        };
        let nonce = Nonce::generate();
        let sealed = cipher
            .encrypt(&nonce, bytes)
            .expect("a text is far below GCM's limit");
        [nonce.as_slice(), &sealed].concat().into()
    }

    pub(crate) fn open_bytes<'a>(&self, stored: &'a [u8]) -> Result<Cow<'a, [u8]>> {
        let Some(KeyedCipher { cipher, .. }) = self.0.as_deref() else {
            return Ok(stored.into());
        };
        let (nonce, sealed) = stored
            .split_first_chunk::<NONCE_BYTES>()
            .ok_or(Error::Damaged)?;
        cipher
            .decrypt(&(*nonce).into(), sealed)
            .map(Cow::Owned)
            .map_err(|_| Error::Damaged)
    }

    /// A number by which a text can be looked up, and which gives nothing away without the key.
    pub(crate) fn hash(&self, notebook_id: i64, text: &str) -> i64 {
        let key = self.key().unwrap_or_default();
        let hasher = Sha256::new()
            .chain_update(key)
            .chain_update(notebook_id.to_le_bytes())
            .chain_update(text);
        short_hash(hasher)
    }
}

/// The first eight bytes of a hash, as a number that SQLite can hold.
pub(crate) fn short_hash(hasher: Sha256) -> i64 {
    let hash = hasher.finalize();
    i64::from_le_bytes(std::array::from_fn(|index| hash[index]))
}

/// Asks for the user's key when it is first needed, and then keeps it.
pub(crate) struct Keyring {
    source: KeySource,
    known: OnceCell<Seal>,
    has_failed: Cell<bool>,
}

impl Keyring {
    pub(crate) fn new(source: KeySource) -> Self {
        Self {
            source,
            known: OnceCell::new(),
            has_failed: Cell::new(false),
        }
    }

    /// The seal of a notebook with this `key_check`.
    pub(crate) fn seal_for(&self, key_check: Option<&str>) -> Result<Seal> {
        let Some(check) = key_check else {
            return Ok(Seal::default());
        };
        let fits = |seal: &Seal| seal.open(check.to_owned()).is_ok();
        if let Some(seal) = self.known.get().filter(|seal| fits(seal)) {
            return Ok(seal.clone());
        }
        // This stays set if any of the next steps fails.
        self.has_failed.set(true);
        let Some(key) = (self.source)().map_err(Error::NoKey)? else {
            return Err(Error::NoKey(message!(store.keychain_has_none)));
        };
        let seal = Seal::with(key);
        if !fits(&seal) {
            return Err(Error::WrongKey);
        }
        self.has_failed.set(false);
        _ = self.known.set(seal.clone());
        Ok(seal)
    }

    /// The seal, unless asking for the key has failed before. A list is shown again and again, and
    /// must not make the keychain prompt the user each time.
    pub(crate) fn seal_if_at_hand(&self, key_check: &str) -> Option<Seal> {
        if self.has_failed.get() {
            return None;
        }
        self.seal_for(Some(key_check)).ok()
    }
}

impl std::fmt::Debug for Keyring {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Keyring")
    }
}
