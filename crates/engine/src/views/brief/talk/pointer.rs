//! The one-line prompt that starts an assistant on a brief which lies in a file.

use crate::text::script::Language;
use crate::views::brief::page::phrase::{OPENING, Phrase};

/// How the name of a file that holds a brief begins. By it, a later transcript shows that one was
/// read.
pub const BRIEF_FILE_PREFIX: &str = "tomc-handoff-";
/// The words before and after the path, in the prompt that points at a brief.
const POINTER_START: Phrase = Phrase {
    english: "Read the handoff in ",
    chinese: "请阅读 ",
};
const POINTER_END: Phrase = Phrase {
    english: " and continue the work from where it stopped.",
    chinese: " 中的交接内容，并从中断处继续。",
};

/// The prompt that starts an assistant on `brief`, which is in the file at `path`.
pub fn pointer_to(brief: &str, path: &str) -> String {
    let language = if brief.starts_with(OPENING.chinese) {
        Language::Chinese
    } else {
        Language::English
    };
    let start = POINTER_START.in_language(language);
    let end = POINTER_END.in_language(language);
    format!("{start}{path}{end}")
}

/// Whether a message is the prompt that [`pointer_to`] writes.
pub(crate) fn is_pointer(message: &str) -> bool {
    // OpenCode puts quotation marks around a prompt.
    let message = message.trim().trim_matches('"');
    let mut pointers = POINTER_START.both().zip(POINTER_END.both());
    pointers.any(|(start, end)| message.starts_with(start) && message.ends_with(end))
}
