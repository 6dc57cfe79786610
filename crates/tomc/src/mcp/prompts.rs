//! The MCP prompts: `quickstart`, which has an assistant introduce TOMC to its user, and each skill.

use rmcp::model::{
    ErrorData, GetPromptRequestParams, GetPromptResult, ListPromptsResult, Prompt, PromptArgument,
    PromptMessage, Role,
};
use tomc_ops::setup::skills::SKILLS;

const QUICKSTART: &str = "quickstart";
const ENGLISH_TEXT: &str = "Call TOMC Memory's try_tomc in my language, and show me the tokens \
    before and after and the latest values. Then tell me in three lines how to have you remember \
    a decision, recall it in a new chat, and prepare a long history for a task. \
    Save nothing unless I ask.";
const CHINESE_TEXT: &str = "调用 TOMC Memory 的 try_tomc（language=\"zh\"），\
    给我看前后的 token 数和最新的值。\
    然后用三行告诉我：怎样让你记住一个决定，怎样在新对话里找回它，\
    怎样为一项任务整理一段很长的历史。除非我要求，否则不要保存任何内容。";

pub(super) fn list() -> ListPromptsResult {
    let language = PromptArgument::new("language")
        .with_description("en or zh")
        .with_required(false);
    let description = "See TOMC Memory at work, and learn the three things to ask for.";
    let mut prompts = vec![Prompt::new(
        QUICKSTART,
        Some(description),
        Some(vec![language]),
    )];
    for skill in SKILLS {
        prompts.push(Prompt::new(skill.name, Some(skill.description()), None));
    }
    ListPromptsResult::with_all_items(prompts)
}

pub(super) fn get(request: &GetPromptRequestParams) -> Result<GetPromptResult, ErrorData> {
    let text = match SKILLS.iter().find(|skill| skill.name == request.name) {
        Some(skill) => skill.body(),
        None if request.name == QUICKSTART => quickstart(request),
        None => {
            let reason = "There is no such prompt; prompts/list names them.";
            return Err(ErrorData::invalid_params(reason, None));
        }
    };
    let message = PromptMessage::new_text(Role::User, text);
    Ok(GetPromptResult::new(vec![message]))
}

fn quickstart(request: &GetPromptRequestParams) -> &'static str {
    let arguments = request.arguments.as_ref();
    let language = arguments.and_then(|arguments| arguments.get("language")?.as_str());
    if language.is_some_and(is_chinese) {
        CHINESE_TEXT
    } else {
        ENGLISH_TEXT
    }
}

/// The language may be given as a tag such as `zh-TW`, or by its own name for itself.
fn is_chinese(language: &str) -> bool {
    language.trim().to_lowercase().starts_with("zh") || language.contains("中文")
}
