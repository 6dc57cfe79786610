//! Follows the plan that an assistant drafts in a file, for the clients whose request for approval
//! names only that file.

use serde_json::Value;

use super::fields::str_of;

#[derive(Default)]
pub(super) struct PlanDraft(String);

impl PlanDraft {
    /// Takes in a call that writes or edits the file at `path`, if that is a plan.
    pub(super) fn take_change(&mut self, path: &str, input: &Value) {
        let is_in_plans = path.rsplit(['/', '\\']).nth(1) == Some("plans");
        if !is_in_plans || !path.ends_with(".md") {
            return;
        }
        let field = |names: [&str; 2]| names.iter().find_map(|name| input[name].as_str());
        if let Some(content) = input["content"].as_str() {
            content.clone_into(&mut self.0);
        } else if let Some(old) = field(["old_string", "oldString"])
            && let Some(new) = field(["new_string", "newString"])
        {
            // Gemini CLI records a call again each time that its message changes.
            let is_repeat = new.contains(old) && self.0.contains(new);
            if !is_repeat {
                self.0 = self.0.replacen(old, new, 1);
            }
        }
    }

    /// The plan that a request for approval is about.
    pub(super) fn proposed_by<'a>(&'a self, input: &'a Value) -> &'a str {
        match str_of(&input["plan"]) {
            "" => &self.0,
            plan => plan,
        }
    }
}
