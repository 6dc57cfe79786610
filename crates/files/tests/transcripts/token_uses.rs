//! The tokens of each reply, as each client records them.

use serde_json::{Value, json};

use crate::support::{lines, read};

/// Each reply as its model, and its new input, cached input and output.
fn uses_in(text: &str) -> Vec<String> {
    let uses = read(text).token_uses.into_iter().map(|reply| {
        let (model, counts) = (reply.model.unwrap_or_default(), reply.counts);
        format!(
            "{model} {} {} {}",
            counts.input, counts.cached, counts.output
        )
    });
    uses.collect()
}

fn claude_reply(id: &str, model: &str, output: Value) -> Value {
    let usage = json!({"input_tokens": 2, "cache_creation_input_tokens": 8,
        "cache_read_input_tokens": 90, "output_tokens": output});
    json!({"type": "assistant", "message": {"id": id, "model": model, "usage": usage,
        "content": [{"type": "text", "text": "Done."}]}})
}

#[test]
fn a_streamed_reply_of_claude_code_counts_once_and_so_does_a_subagents() {
    let records = [
        claude_reply("a", "opus", json!(1)),
        claude_reply("a", "opus", json!(40)),
        claude_reply("a", "opus", json!(40)),
        json!({"type": "progress", "data": {"message": claude_reply("b", "haiku", json!(5))}}),
        claude_reply("damaged", "opus", json!(-1)),
    ];
    assert_eq!(
        uses_in(&lines(&records)),
        ["opus 10 90 40", "haiku 10 90 5"]
    );
}

#[test]
fn codex_counts_each_step_of_its_running_total_under_the_model_of_its_turn() {
    let usage = |replies: u64| {
        json!({"input_tokens": 100 * replies, "cached_input_tokens": 90 * replies,
            "output_tokens": 7 * replies})
    };
    let count = |replies| {
        let info = json!({"total_token_usage": usage(replies), "last_token_usage": usage(1)});
        json!({"type": "event_msg", "payload": {"type": "token_count", "info": info}})
    };
    let turn = |model| json!({"type": "turn_context", "payload": {"model": model}});
    let records = [
        json!({"type": "event_msg", "payload": {"type": "user_message", "message": "Go"}}),
        json!({"type": "event_msg", "payload": {"type": "token_count", "info": null}}),
        turn("large"),
        count(1),
        count(1),
        turn("small"),
        count(2),
    ];
    assert_eq!(
        uses_in(&lines(&records)),
        ["large 10 90 7", "small 10 90 7"]
    );
}

#[test]
fn every_other_client_gives_counts_that_do_not_overlap() {
    let text = json!([{"type": "text", "text": "Done."}]);
    let gemini = json!({"type": "gemini", "id": "a", "content": "Done.", "model": "m",
        "tokens": {"input": 97, "tool": 3, "cached": 90, "output": 5, "thoughts": 2}});
    let qwen = json!({"type": "assistant", "uuid": "a", "parentUuid": null, "model": "m",
        "message": {"parts": [{"text": "Done."}]},
        "usageMetadata": {"promptTokenCount": 100, "cachedContentTokenCount": 90,
            "candidatesTokenCount": 5, "totalTokenCount": 107}});
    let pi = json!({"type": "message", "message": {"role": "assistant", "content": text,
        "model": "m", "usage": {"input": 2, "cacheWrite": 8, "cacheRead": 90, "output": 7}}});
    let amp = json!({"v": 1, "id": "T-a", "messages": [{"role": "assistant", "content": text,
        "usage": {"model": "m", "inputTokens": 2, "cacheCreationInputTokens": 8,
            "cacheReadInputTokens": 90, "outputTokens": 7}}]});
    let kimi = json!({"type": "usage.record", "model": "m",
        "usage": {"inputOther": 2, "inputCacheCreation": 8, "inputCacheRead": 90, "output": 7}});
    let opencode = json!({"info": {"id": "a"}, "messages": [{"parts": text,
        "info": {"role": "assistant", "modelID": "m", "tokens": {"input": 2, "output": 5,
            "reasoning": 2, "cache": {"read": 90, "write": 8}}}}]});
    let chats = [
        vec![gemini.clone(), gemini],
        vec![qwen],
        vec![json!({"type": "session", "id": "a", "cwd": "/shop"}), pi],
        vec![amp],
        vec![
            json!({"type": "context.append_message", "message": {"role": "user", "content": text}}),
            kimi,
        ],
        vec![opencode],
    ];
    for records in chats {
        assert_eq!(uses_in(&lines(&records)), ["m 10 90 7"], "{}", records[0]);
    }
}
