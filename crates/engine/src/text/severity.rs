//! The levels with which programs mark the lines of a log.

/// How bad a line says that things are.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Severity {
    Routine,
    Warning,
    Error,
    Fatal,
}

const LEVELS: [(Severity, &[&str]); 4] = [
    (
        Severity::Routine,
        &["TRACE", "DEBUG", "INFO", "NOTICE", "LOG", "调试", "信息"],
    ),
    (Severity::Warning, &["WARN", "WARNING", "警告", "告警"]),
    (
        Severity::Error,
        &[
            "ERR", "ERROR", "FAIL", "FAILED", "错误", "錯誤", "异常", "異常",
        ],
    ),
    (
        Severity::Fatal,
        &[
            "FATAL", "PANIC", "CRIT", "CRITICAL", "SEVERE", "EMERG", "致命", "严重", "嚴重",
        ],
    ),
];

impl Severity {
    /// The level that `word` names, in any case.
    pub(crate) fn named(word: &str) -> Option<Self> {
        let level = LEVELS
            .iter()
            .find(|(_, names)| names.iter().any(|name| name.eq_ignore_ascii_case(word)));
        level.map(|&(severity, _)| severity)
    }
}

/// Whether a label such as `ERROR` or `app.INFO` marks a log's line, and so is nobody's name.
pub(crate) fn is_log_label(label: &str) -> bool {
    label
        .split(|c: char| !c.is_alphanumeric())
        .any(|word| Severity::named(word).is_some())
}
