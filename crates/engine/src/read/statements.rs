//! Reads the forms that state a fact outright: `key = value`, `key: value`, `B copies A` and
//! `x -[relation]-> y`. A line that fits none of them is prose, never an error.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;

use super::prose::{is_assertion, states_a_value};
use crate::source::history::{is_personal, is_talk, split_label};
use crate::text::script::{fold, is_unspaced};
use crate::text::terms::is_stop_word;
use crate::text::{pattern, word_set};

const MAX_KEY_CHARS: usize = 80;
const MAX_VALUE_CHARS: usize = 240;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Statement<'a> {
    /// `key = value`
    Assign {
        key: &'a str,
        value: &'a str,
    },
    /// `key: value`, which prose also uses for other things.
    List {
        key: &'a str,
        value: &'a str,
    },
    Copy {
        target: &'a str,
        source: &'a str,
    },
    Edge {
        from: &'a str,
        relation: &'a str,
        to: &'a str,
    },
}

/// Labels that announce a statement.
static ANNOUNCING: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    word_set(
        "update updates updated correction note notes fyi decision decisions decided change changes changed edit \
         reminder important final now new latest config settings set fact facts ps also again remember \
         更新 更正 备注 注意 决定 变更 修改 通知 提醒 结论 最新 补充 配置 设置 现在",
    )
});

/// Labels, or first words of labels, after which nothing is a fact.
static DISCLAIMING: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    word_set(
        "example examples e.g. eg sample usage syntax before old was previously wrong bad todo question q \
         suggestion proposal idea option alternative hypothetically rejected \
         例如 比如 示例 例子 举例 用法 以前 之前 原来 旧 问题 问 建议 提议 假设 待办",
    )
});

/// Labels, or first words of labels, that structure a text and are never keys.
static STRUCTURING: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    word_set(
        "error warning warn tip hint answer a step http https \
         here there yes no ok okay so well p.s. re fwd 答 错误 警告 提示 步骤",
    )
});

static CODE_WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    word_set(
        "const let var int float def fn return assert elif else when unless say suppose assume try maybe check",
    )
});

static BULLET: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:[-*+•·]\s+(?:\[[xX]\]\s+)?|[0-9]{1,3}(?:[.)]\s+|、))"));
static KEY_LEAD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:(?i:please|now|then|and|also|so|actually|set|update|export|the|our|new|current|final|updated),? +|现在|目前|然后|这个项目的? *|当前的?|请把|把|最新的?|新的)+",
    )
});
static CHINESE_CLAUSE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        "^[我你][^方]|[我你]们|如果|假如|假设|要是|比如|例如|举例|不要|别把|是不是|^(?:若|以前|之前|原来|当时|可能会|建议把)",
    )
});
static EDGE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\s*-\[([^\[\]]{1,80})\]->\s*"));
static COPY: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(.{1,80}?)(?: copies | ?复制[自了]? ?)(.{1,80}?)(?: ?的值)?$"));

fn first_word(label: &str) -> String {
    fold(label.split(' ').next().unwrap_or(label))
}

/// Whether `label:` introduces what follows, and so is neither a speaker nor a key.
pub(crate) fn is_discourse_label(label: &str) -> bool {
    let first = first_word(label);
    let is_alone_or_numbered = label
        .split(' ')
        .skip(1)
        .all(|word| word.len() <= 1 || word.starts_with(char::is_numeric));
    let closes_a_choice = [
        "answer", "decision", "verdict", "决定", "结论", "更新", "通知",
    ]
    .iter()
    .any(|ending| fold(label).ends_with(ending));
    closes_a_choice
        || is_alone_or_numbered
            && [&ANNOUNCING, &DISCLAIMING, &STRUCTURING]
                .iter()
                .any(|set| set.contains(first.as_str()))
}

/// Whether what follows `introduction` and a colon is an example, a proposal, a memory or an error message.
pub(crate) fn disclaims(introduction: &str) -> bool {
    introduction.ends_with("Error")
        || introduction.ends_with("Exception")
        || (is_discourse_label(introduction)
            && DISCLAIMING.contains(first_word(introduction).as_str()))
        || ((introduction.contains(' ') || introduction.matches(is_unspaced).count() > 5)
            && !is_assertion(introduction))
}

/// Whether `label:` names a place in which the keys after it have values of their own.
pub(crate) fn is_environment(label: &str) -> bool {
    "dev development local test testing qa staging stage prod production 开发 测试 预发 生产 线上"
        .split(' ')
        .any(|name| name == fold(label).trim_end_matches("环境"))
}

/// The key with which a sentence opens, if a sign of assignment follows it.
pub(crate) fn attempted_key(sentence: &str) -> Option<&str> {
    let sentence = sentence.trim_start_matches(['>', '-', '*', ' ']);
    let head = &sentence[..sentence.floor_char_boundary(MAX_KEY_CHARS)];
    let at = head.find(['=', '＝', ':', '：'])?;
    let rest = sentence[at..].chars().nth(1);
    key_of(&head[..at]).filter(|_| rest.is_some_and(|next| !"=>:/".contains(next)))
}

pub(crate) fn holds_statement(sentence: &str) -> bool {
    !statements(sentence).is_empty()
}

/// The statements of one sentence.
pub(crate) fn statements(sentence: &str) -> Vec<Statement<'_>> {
    let may_hold_one = sentence.contains(['=', '＝', ':', '：'])
        || ["copies ", "]->", "复制"]
            .iter()
            .any(|mark| sentence.contains(mark));
    if !may_hold_one || sentence.ends_with(['?', '？']) {
        return Vec::new();
    }
    let sentence = sentence.trim();
    let sentence = &sentence[BULLET.find(sentence).map_or(0, |bullet| bullet.end())..];
    let mut found = Vec::new();
    for part in parts(sentence) {
        let read = read_part(part, 2);
        // "For example: a = 1; b = 2" disclaims both.
        if read.is_empty() && disclaims(part.split([':', '：']).next().unwrap_or(part)) {
            break;
        }
        found.extend(read);
    }
    found
}

/// Cuts at semicolons, and at commas between assignments, outside quotes and brackets.
fn parts(sentence: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    let (mut start, mut depth, mut quoted, mut signs) = (0, 0_usize, false, 0);
    for (at, c) in sentence.char_indices() {
        let rest = &sentence[at + c.len_utf8()..];
        let assignment_follows =
            || split_assignment(&rest[..rest.floor_char_boundary(MAX_KEY_CHARS)]).is_some();
        let cuts = match c {
            '"' => {
                quoted = !quoted;
                false
            }
            '(' | '[' | '{' => {
                depth += 1;
                false
            }
            ')' | ']' | '}' => {
                depth = depth.saturating_sub(1);
                false
            }
            '=' | '＝' => {
                signs += 1;
                false
            }
            '；' => true,
            ';' => rest.is_empty() || rest.starts_with(' ') || (signs == 1 && assignment_follows()),
            ',' | '，' => signs == 1 && assignment_follows(),
            _ => false,
        };
        if cuts && depth == 0 && !quoted {
            parts.push(&sentence[start..at]);
            (start, signs) = (at + c.len_utf8(), 0);
        }
    }
    parts.push(&sentence[start..]);
    parts
}

fn read_part(part: &str, labels_left: usize) -> Vec<Statement<'_>> {
    let part = unwrap_code(part.trim().trim_end_matches(['.', '。', '!', '！']));
    if let Some(statement) = assignment(part).or_else(|| copy(part)) {
        return vec![statement];
    }
    if let Some(edges) = edges(part) {
        return edges;
    }
    if let Some((introduction, rest)) = part.split_once(": ").or_else(|| part.split_once('：')) {
        if disclaims(introduction.trim_matches('*')) {
            return Vec::new();
        }
        let announced = if labels_left > 0 {
            read_part(rest.trim_start_matches('*'), labels_left - 1)
        } else {
            Vec::new()
        };
        if !announced.is_empty() {
            return announced;
        }
    }
    listing(part).into_iter().collect()
}

fn unwrap_code(text: &str) -> &str {
    text.strip_prefix('`')
        .and_then(|rest| rest.strip_suffix('`'))
        .filter(|inner| !inner.contains('`'))
        .unwrap_or(text)
}

fn split_assignment(part: &str) -> Option<(&str, &str)> {
    let (key, value) = part.split_once(['=', '＝'])?;
    // `-=` and `/=` end in characters that a key may hold; the other operators do not.
    (!key.ends_with(['-', '/']) && !value.starts_with(['=', '>', '~']))
        .then_some((key_of(key)?, value))
}

fn assignment(part: &str) -> Option<Statement<'_>> {
    let (key, value) = split_assignment(part)?;
    let value = value_of(value)?;
    let is_prose = !value.starts_with(['"', '\'', '`'])
        && is_talk(value)
        && (key.contains(' ') || !is_assertion(value));
    (!is_prose).then_some(Statement::Assign { key, value })
}

fn listing(part: &str) -> Option<Statement<'_>> {
    let (label, value) = split_label(part)?;
    let (key, value) = (key_of(label)?, value_of(value)?);
    // A label in lower case is seldom a person, so its value may be a phrase.
    let is_remark = if key.starts_with(char::is_lowercase) && !key.contains(' ') {
        is_personal(value) || value.split(' ').count() > 12
    } else {
        is_talk(value)
    };
    let is_numbered = key.rsplit_once(' ').is_some_and(|(_, last)| {
        last.starts_with(char::is_numeric) && key.starts_with(char::is_uppercase)
    });
    let is_heading = is_numbered || value.ends_with([':', '：']) || value.contains(": ");
    (!is_discourse_label(label) && !is_remark && !is_heading && !states_a_value(value))
        .then_some(Statement::List { key, value })
}

fn copy(part: &str) -> Option<Statement<'_>> {
    if !part.contains(" copies ") && !part.contains("复制") {
        return None;
    }
    let (_, [target, source]) = COPY.captures(part)?.extract();
    Some(Statement::Copy {
        target: key_of(target)?,
        source: key_of(source)?,
    })
}

fn edges(part: &str) -> Option<Vec<Statement<'_>>> {
    if !part.contains("]->") {
        return None;
    }
    let nodes: Vec<&str> = EDGE.split(part).map(key_of).collect::<Option<_>>()?;
    let relations = EDGE
        .captures_iter(part)
        .map(|found| found.extract::<1>().1[0].trim());
    Some(
        nodes
            .windows(2)
            .zip(relations)
            .map(|(ends, relation)| Statement::Edge {
                from: ends[0],
                relation,
                to: ends[1],
            })
            .collect(),
    )
}

fn key_of(text: &str) -> Option<&str> {
    let text = text.trim_matches([' ', '\t', '*', '`', '\u{a0}', '\u{3000}']);
    if text.len() > MAX_KEY_CHARS * 3
        || !text.chars().all(|c| {
            c.is_alphanumeric() || " _.-/@".contains(c) || ('\u{300}'..'\u{e50}').contains(&c)
        })
    {
        return None;
    }
    let key = &text[KEY_LEAD.find(text).map_or(0, |lead| lead.end())..];
    let words: Vec<String> = key.split_whitespace().map(fold).collect();
    let is_grammar = |word: &String| {
        !"of on to for in by at".split(' ').any(|link| link == word)
            && (word.len() > 1 || word == "i")
            && is_stop_word(word)
    };
    let is_phrase =
        words.len() > 1 && (words.iter().any(is_grammar) || CODE_WORDS.contains(words[0].as_str()));
    let is_key = key.starts_with(|c: char| c.is_alphanumeric() || c == '_')
        && key.contains(char::is_alphabetic)
        && words.len() <= 4
        && key.chars().count() <= MAX_KEY_CHARS
        && !is_phrase
        && !["self.", "this."]
            .iter()
            .any(|receiver| key.starts_with(receiver))
        && !CHINESE_CLAUSE.is_match(key);
    is_key.then_some(key)
}

fn value_of(text: &str) -> Option<&str> {
    let uncommented = [" # ", " // ", " because ", "，因为"]
        .iter()
        .fold(text, |text, mark| text.split(mark).next().unwrap_or(text));
    let value = unwrap_code(uncommented.trim().trim_end_matches([',', '，']));
    let value = value
        .strip_prefix("**")
        .unwrap_or(value)
        .trim_end_matches("**")
        .trim();
    let is_call = value
        .match_indices('(')
        .any(|(at, _)| value[..at].ends_with(|c: char| c.is_ascii_alphanumeric()));
    let is_code = is_call || value.ends_with(['{', '(', '[']) || value.contains("=>");
    let is_sum = value.contains(" = ") || value.contains("\\frac") || value.ends_with(r"\)");
    let is_blank_to_fill = value.starts_with(['[', '<'])
        && value.ends_with([']', '>'])
        && value.contains(' ')
        && !value.contains(',');
    (!value.is_empty()
        && !is_code
        && !is_sum
        && !is_blank_to_fill
        && value.chars().count() <= MAX_VALUE_CHARS)
        .then_some(value)
}
