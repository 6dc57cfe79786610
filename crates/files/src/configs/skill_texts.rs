//! The texts of TOMC's skills. They are the plugin's files, so that each is written once.

use std::path::{Path, PathBuf};

use tomc_atomic::{IfExists, WriteOptions, write_atomically};

use crate::bundle::zipped;
use crate::error::Result;
use crate::vault::split_frontmatter;

macro_rules! skills {
    ($($name:literal),* $(,)?) => {
        &[$(SkillText {
            name: $name,
            text: include_str!(concat!("../../../../installers/plugin/skills/", $name, "/SKILL.md")),
        }),*]
    };
}

/// The first says when to use which tool, and each of the others is one job.
pub const SKILLS: &[SkillText] = skills![
    "tomc-memory",
    "tomc-continue",
    "tomc-capture",
    "tomc-ingest",
    "tomc-research",
    "tomc-reflect",
    "tomc-curate",
    "tomc-merge-duplicates",
    "tomc-review",
    "tomc-media",
];

#[derive(Debug)]
pub struct SkillText {
    pub name: &'static str,
    pub(super) text: &'static str,
}

impl SkillText {
    /// Its file, within a folder of skills.
    pub(super) fn path(&self) -> String {
        format!("{}/SKILL.md", self.name)
    }

    pub fn description(&self) -> &'static str {
        let mut lines = self.text.lines();
        lines
            .find_map(|line| line.strip_prefix("description: "))
            .unwrap_or_default()
    }

    /// The text without its frontmatter.
    pub fn body(&self) -> &'static str {
        split_frontmatter(self.text).1.trim()
    }

    /// Writes the zip that a web assistant takes, which holds the skill's folder.
    pub fn package(&self, folder: &Path) -> Result<PathBuf> {
        let zip = zipped(&[(&self.path(), self.text)]).map_err(std::io::Error::other)?;
        std::fs::create_dir_all(folder)?;
        let path = folder.join(format!("{}.zip", self.name));
        write_atomically(&path, &zip, WriteOptions::private(IfExists::Replace))?;
        Ok(path)
    }
}
