//! Puts our server, hooks and skills into an assistant's settings, finds them, and takes them out.
//!
//! `target` is the way in. `entries` and `hooks` say what a file's data should become. `file` then
//! has the format's module make the least change to the text, and checks that the text reads back
//! as that data. `diff` shows the edits to the user, and `writing` makes them.

mod command;
mod data;
mod database;
mod diff;
mod entries;
mod file;
mod hook_command;
mod hooks;
mod json;
mod shell;
mod skill;
mod skill_texts;
mod target;
mod toml;
mod writing;
mod yaml;

pub use database::has_client_variable;
pub use entries::{Entry, Server};
pub use file::{Edit, Fault};
pub use hook_command::{Authorship, HookCommand};
pub use hooks::Hook;
pub use skill::Skill;
pub use skill_texts::{SKILLS, SkillText};
pub use target::{HookChoice, SetupInspection, Target};
pub use writing::apply_all;
