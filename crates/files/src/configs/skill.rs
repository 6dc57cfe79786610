//! Puts TOMC's skills where a client looks for skills, and takes them out. A skill that the user has
//! written or edited is left alone.

use std::fs;
use std::path::PathBuf;

use xxhash_rust::xxh3::xxh3_64;

use super::file::{Edit, text_at};
use super::skill_texts::{SKILLS, SkillText};
use crate::clients::Client;
use crate::places::Places;

const SEAL_START: &str = "\n<!-- `tomc setup` keeps this file up to date, unless you edit it. ";

/// The file of one of TOMC's skills for one client, which need not exist.
#[derive(Debug)]
pub struct Skill {
    path: PathBuf,
    text: &'static str,
}

impl Skill {
    /// There are none for a client whose skills we do not know.
    pub fn all_of(client: &Client, places: &Places) -> Vec<Self> {
        let Some(folder) = client.skills.map(|folder_in| folder_in(places)) else {
            return Vec::new();
        };
        let file_of = |skill: &SkillText| Self {
            path: folder.join(skill.path()),
            text: skill.text,
        };
        SKILLS.iter().map(file_of).collect()
    }

    /// The edit that adds the skill or brings it up to date.
    pub fn installing(&self) -> Option<Edit> {
        self.edit_to(Some(sealed(self.text)))
    }

    /// The edit that deletes the skill.
    pub fn removing(&self) -> Option<Edit> {
        self.edit_to(None)
    }

    /// Deletes the skill's folder, and the client's folder of skills, if they are empty.
    pub fn remove_empty_folders(&self) {
        for folder in self.path.ancestors().skip(1).take(2) {
            _ = fs::remove_dir(folder);
        }
    }

    fn edit_to(&self, after: Option<String>) -> Option<Edit> {
        let before = text_at(&self.path).ok()?;
        let is_users_own = before.as_deref().is_some_and(|text| !is_sealed(text));
        if is_users_own || before == after {
            return None;
        }
        Some(Edit {
            path: self.path.clone(),
            before,
            after,
        })
    }
}

/// Adds a last line with the text's hash, by which a later release knows the text to be unedited.
fn sealed(text: &str) -> String {
    format!("{text}{SEAL_START}{:016x} -->\n", xxh3_64(text.as_bytes()))
}

fn is_sealed(text: &str) -> bool {
    text.rsplit_once(SEAL_START)
        .is_some_and(|(body, _)| sealed(body) == text)
}
