//! The words of the calendar and the clock.

/// Each month's name in English, German, Dutch, French, Spanish, Portuguese, Italian, Turkish and
/// Russian.
const MONTHS: [&str; 12] = [
    "january januari janvier enero janeiro gennaio ocak января январь",
    "february februari février febrero fevereiro febbraio şubat февраля февраль",
    "march märz maart mars marzo março mart марта",
    "april avril abril aprile nisan апреля апрель",
    "may mei mayo maio maggio mayıs мая май",
    "june juni juin junio junho giugno haziran июня июнь",
    "july juli juillet julio julho luglio temmuz июля июль",
    "august augustus août agosto ağustos августа",
    "september septembre septiembre setembro settembre eylül сентября сентябрь",
    "october oktober octobre octubre outubro ottobre ekim октября октябрь",
    "november novembre noviembre novembro kasım ноября ноябрь",
    "december dezember décembre diciembre dezembro dicembre aralık декабря декабрь",
];
const SHORTEST_MONTH_LETTERS: usize = 3;

pub(super) const WEEKDAYS: &[&str] = &[
    "monday",
    "tuesday",
    "wednesday",
    "thursday",
    "friday",
    "saturday",
    "sunday",
    "mon",
    "tue",
    "tues",
    "wed",
    "thu",
    "thur",
    "thurs",
    "fri",
    "sat",
    "sun",
];
/// In Chinese, one of these and a number name a weekday.
pub(super) const WEEK: &[&str] = &["星期", "礼拜", "禮拜", "周", "週"];
pub(super) const TODAY: &[&str] = &["today", "今天", "今日"];
pub(super) const DAYS_AGO: &[&str] = &["yesterday", "昨天", "昨日", "前天"];

/// These stand between a day and its time.
pub(super) const AT: &[&str] = &[
    "T", "at", "um", "om", "à", "às", "a las", "alle", "klo", "kl.", "в",
];
/// These stand before a time in Chinese, Japanese and Korean.
pub(super) const PARTS_OF_THE_DAY: &[&str] = &[
    "上午", "下午", "中午", "早上", "晚上", "凌晨", "清晨", "傍晚", "午前", "午後", "오전", "오후",
];
pub(super) const AFTER_A_TIME: &[&str] = &[
    "am",
    "pm",
    "a.m.",
    "p.m.",
    "a. m.",
    "p. m.",
    "a.\u{a0}m.",
    "p.\u{a0}m.",
    "a.\u{202f}m.",
    "p.\u{202f}m.",
    "uhr",
];
pub(super) const UNIVERSAL_TIME: &[&str] = &["Z", "UTC", "GMT"];

/// The number of the month whose name is `word`, or starts with it.
pub(super) fn month_named(word: &str) -> Option<u32> {
    if word.chars().count() < SHORTEST_MONTH_LETTERS {
        return None;
    }
    let word = word.to_lowercase();
    (1..)
        .zip(MONTHS)
        .find(|(_, names)| names.split(' ').any(|name| name.starts_with(&word)))
        .map(|(month, _)| month)
}

pub(super) fn is_chinese_numeral(c: char) -> bool {
    c == '十' || chinese_digit(c).is_some()
}

fn chinese_digit(c: char) -> Option<u32> {
    if c == '零' || c == '○' {
        return Some(0);
    }
    (0..)
        .zip("〇一二三四五六七八九".chars())
        .find(|&(_, digit)| digit == c)
        .map(|(value, _)| value)
}

/// The value of a year such as 二〇二六, or of a month or a day such as 二十三.
pub(super) fn chinese_number(numerals: &str) -> Option<u32> {
    let digits = |text: &str| {
        text.chars()
            .try_fold(0, |value, c| Some(value * 10 + chinese_digit(c)?))
    };
    if !(1..=4).contains(&numerals.chars().count()) {
        return None;
    }
    match numerals.split_once('十') {
        Some((tens, ones)) => Some(digits(tens)?.max(1) * 10 + digits(ones)?),
        None => digits(numerals),
    }
}
