//! The stretches of days that a task names: "on 8 May 2023", "last March", "上周".

use std::sync::LazyLock;

use jiff::civil::Date;
use jiff::{Span, ToSpan};
use regex::{Captures, Regex};

use crate::text::pattern;

/// How many years back a date with no year is tried.
const MAX_YEARS: i16 = 10;
const MAX_PERIODS: usize = 24;
const MONTHS: [&str; 12] = [
    "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
];
const WEEKDAYS: [[&str; 2]; 7] = [
    ["mon", "一"],
    ["tue", "二"],
    ["wed", "三"],
    ["thu", "四"],
    ["fri", "五"],
    ["sat", "六"],
    ["sun", "日天"],
];

/// The first and the last day.
pub(crate) type Period = (Date, Date);

const MONTH: &str = "(?<month>January|February|March|April|May|June|July|August|September|October|November|December|(?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)\\b)";
const COUNT: &str = "(?<count>half a|(?:[一两二三四五六七八九]个)?半|[0-9]{1,3}|an?|one|two|three|four|five|six|seven|eight|nine|ten|few|several|couple(?: of)?|[二三四五六七八九]?十[一二三四五六七八九]?|[一两二三四五六七八九几])";

type Reader = fn(&Captures<'_>, Date) -> Option<Vec<Period>>;

/// Each form, most exact first. What one form has read is hidden from the later ones.
static FORMS: LazyLock<Vec<(Regex, Reader)>> = LazyLock::new(|| {
    let forms: [(&str, Reader); 14] = [
        (
            r"(?<year>[0-9]{4})[-/.](?<month>[0-9]{1,2})[-/.](?<day>[0-9]{1,2})",
            on_the_calendar,
        ),
        (
            r"(?<day>[0-9]{1,2})[./](?<month>[0-9]{1,2})[./](?<year>[0-9]{4})",
            either_way_round,
        ),
        (
            r"(?:(?<year>[0-9]{4}) ?年|(?<relative>去年|今年|前年)的?)? ?(?<month>[0-9]{1,2}|十[一二]?|[一二三四五六七八九]) ?月份? ?(?:(?<day>[0-9]{1,2}) ?[日号])?",
            on_the_calendar,
        ),
        (
            r"\b(?<day>[0-9]{1,2})(?:st|nd|rd|th)? (?:of )?(?i:{month}),?(?: ?(?<year>[0-9]{4}))?",
            on_the_calendar,
        ),
        (
            r"\b(?i:{month}) (?<day>[0-9]{1,2})(?:st|nd|rd|th)?\b,?(?: ?(?<year>[0-9]{4}))?",
            on_the_calendar,
        ),
        (
            r"\b(?i:{month}),? (?:of )?(?<year>[0-9]{4})",
            on_the_calendar,
        ),
        (
            r"(?i)\b(?:(?<relative>last|this)|in|of|during|since|from|before|after|until|and|early|late|mid)[ -]{month}\b",
            on_the_calendar,
        ),
        (
            r"\b(?<year>(?:19|20)[0-9]{2})\b|(?<relative>去年|今年|前年)",
            on_the_calendar,
        ),
        (
            r"(?i)(?:past|last|previous|最近|过去|近) ?{count} ?个?(?<unit>day|week|month|year|天|周|星期|月|年)",
            up_to_today,
        ),
        (
            r"(?i)\b{count} (?<unit>day|week|month|year)s? ago",
            some_time_ago,
        ),
        (
            r"{count} ?个?(?<unit>天|周|星期|月|年)[以之]?前",
            some_time_ago,
        ),
        (
            r"(?i)(?:(?:last|past) |上个?(?:周|星期|礼拜))(?<weekday>(?:mon|tues|wednes|thurs|fri|satur|sun)day|weekend|[一二三四五六日天末])",
            last_weekday,
        ),
        (
            r"(?i)(?<relative>last|past|previous|this|上|这|本) ?个?(?<unit>week|month|year|周|星期|礼拜|月)",
            this_or_last,
        ),
        (
            r"(?i)(?<unit>day before yesterday|yesterday|last night|today|昨天|昨晚|前天|今天)",
            near_today,
        ),
    ];
    forms
        .into_iter()
        .map(|(form, read)| {
            (
                pattern(
                    &form
                        .replace("{month}", MONTH)
                        .replace("{count}", COUNT)
                        .replace(r"\b", r"(?-u:\b)"),
                ),
                read,
            )
        })
        .collect()
});

/// "Today is 6 June 2023" says when the task is asked, not what it is about.
static STATES_TODAY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)(?:today(?:'s date)?|(?:the )?current date|今天|当前日期|今天的日期)(?: is |: ?|是|：)[^()（）。?？\n]{6,32}",
    )
});

/// The periods that `task` names, and the task without any statement of today's date. Words such as
/// "yesterday" count from that date or else from `last_day`.
pub(super) fn periods(task: &str, last_day: Date) -> (Vec<Period>, String) {
    let stated = STATES_TODAY.find(task).and_then(|found| {
        Some((
            found.range(),
            read(found.as_str(), last_day)
                .into_iter()
                .find(|(first, last)| first == last)?
                .0,
        ))
    });
    let mut rest = task.to_owned();
    let today = stated
        .filter(|(span, _)| task[span.clone()].contains(char::is_numeric))
        .map_or(last_day, |(span, today)| {
            let end = task[span.clone()]
                .rfind(char::is_numeric)
                .map_or(span.end, |at| task.ceil_char_boundary(span.start + at + 1));
            rest.replace_range(span.start..end, " ");
            today
        });
    (read(&rest, today), rest)
}

fn read(text: &str, today: Date) -> Vec<Period> {
    let mut text = text.to_owned();
    let mut periods = Vec::new();
    for (form, reader) in FORMS.iter() {
        if form.is_match(&text) {
            periods.extend(
                form.captures_iter(&text)
                    .take(MAX_PERIODS)
                    .filter_map(|found| reader(&found, today))
                    .flatten(),
            );
            text = form.replace_all(&text, " ").into_owned();
        }
    }
    periods.truncate(MAX_PERIODS);
    periods
}

fn number(word: &str) -> Option<i16> {
    const WORDS: [&str; 10] = [
        "a an one 一",
        "two couple 两 二",
        "three few several 三 几",
        "four 四",
        "five 五",
        "six 六",
        "seven 七",
        "eight 八",
        "nine 九",
        "ten",
    ];
    if let Some((tens, ones)) = word.split_once('十') {
        return Some(number(tens).unwrap_or(1) * 10 + number(ones).unwrap_or(0));
    }
    let word = word.split(' ').next()?.to_lowercase();
    let by_name = || {
        WORDS
            .iter()
            .position(|names| names.split(' ').any(|name| name == word))
            .or(MONTHS.iter().position(|month| word.starts_with(month)))
    };
    word.parse().ok().or_else(|| Some(by_name()? as i16 + 1))
}

fn on_the_calendar(found: &Captures<'_>, today: Date) -> Option<Vec<Period>> {
    let part = |name| found.name(name).and_then(|part| number(part.as_str()));
    let (month, day) = (
        part("month").map(|month| month as i8),
        part("day").map(|day| day as i8),
    );
    let year = part("year").or_else(|| {
        Some(
            match found.name("relative")?.as_str().to_lowercase().as_str() {
                "last" => today.year() - i16::from(month >= Some(today.month())),
                "去年" => today.year() - 1,
                "前年" => today.year() - 2,
                _ => today.year(),
            },
        )
    });
    let in_year = |year| {
        let first = Date::new(year, month.unwrap_or(1), day.unwrap_or(1)).ok()?;
        Some((
            first,
            day.map(|_| first)
                .or(month.map(|_| first.last_of_month()))
                .unwrap_or(first.last_of_year()),
        ))
    };
    Some(
        year.map_or(today.year() - MAX_YEARS..=today.year(), |year| year..=year)
            .filter_map(in_year)
            .collect(),
    )
}

/// 01/02/2024 is either of two days, and both are worth a look.
fn either_way_round(found: &Captures<'_>, _: Date) -> Option<Vec<Period>> {
    let (year, first, second) = (
        found["year"].parse().ok()?,
        found["day"].parse().ok()?,
        found["month"].parse().ok()?,
    );
    Some(
        [(second, first), (first, second)]
            .iter()
            .filter_map(|&(month, day)| Date::new(year, month, day).ok())
            .map(|day| (day, day))
            .collect(),
    )
}

/// The length of the unit in days.
fn unit_days(found: &Captures<'_>) -> i64 {
    match found["unit"].to_lowercase().as_str() {
        "day" | "天" => 1,
        "month" | "月" => 30,
        "year" | "年" => 365,
        _ => 7,
    }
}

/// The length of so many units, in days.
fn counted_days(found: &Captures<'_>) -> Option<i64> {
    let count = found["count"].to_lowercase();
    let halves = match count.strip_suffix('半').or(count.strip_suffix("half a")) {
        Some(wholes) => number(wholes.trim_end_matches('个')).unwrap_or(0) * 2 + 1,
        None => number(&count)? * 2,
    };
    Some(i64::from(halves) * unit_days(found) / 2)
}

fn days_back(today: Date, most: i64, least: i64) -> Option<Vec<Period>> {
    let back = |days: i64| today.checked_sub(Span::new().try_days(days).ok()?).ok();
    Some(vec![(back(most)?, back(least)?)])
}

fn up_to_today(found: &Captures<'_>, today: Date) -> Option<Vec<Period>> {
    days_back(today, counted_days(found)?, 0)
}

/// "Two weeks ago" is vaguer than "two days ago".
fn some_time_ago(found: &Captures<'_>, today: Date) -> Option<Vec<Period>> {
    let middle = counted_days(found)?;
    let slack = unit_days(found).min(middle) / 3;
    days_back(today, middle + slack, middle - slack)
}

fn last_weekday(found: &Captures<'_>, today: Date) -> Option<Vec<Period>> {
    let name = found["weekday"].to_lowercase();
    let weekday = WEEKDAYS
        .iter()
        .position(|[english, chinese]| name.starts_with(english) || chinese.contains(&name));
    let since = |weekday: usize| {
        (i64::from(today.weekday().to_monday_zero_offset()) - weekday as i64 + 6).rem_euclid(7) + 1
    };
    // 上周三 is in the week before this one, while "last Wednesday" is the latest there was.
    let latest = since(weekday.unwrap_or(6));
    let latest = if !name.is_ascii() && latest <= i64::from(today.weekday().to_monday_zero_offset())
    {
        latest + 7
    } else {
        latest
    };
    days_back(today, latest + i64::from(weekday.is_none()), latest)
}

fn this_or_last(found: &Captures<'_>, today: Date) -> Option<Vec<Period>> {
    let start_of = |day: Date| match unit_days(found) {
        30 => day.first_of_month(),
        365 => day.first_of_year(),
        _ => day.saturating_sub(day.weekday().to_monday_zero_offset().days()),
    };
    match found["relative"].to_lowercase().as_str() {
        "this" | "这" | "本" => Some(vec![(start_of(today), today)]),
        "past" => days_back(today, unit_days(found), 0),
        _ => start_of(today)
            .yesterday()
            .ok()
            .map(|last| vec![(start_of(last), last)]),
    }
}

fn near_today(found: &Captures<'_>, today: Date) -> Option<Vec<Period>> {
    let back = match found["unit"].to_lowercase().as_str() {
        "today" | "今天" => 0,
        "day before yesterday" | "前天" => 2,
        _ => 1,
    };
    days_back(today, back, back)
}

#[test]
fn periods_count_from_the_last_day_or_from_a_stated_today() {
    for (task, expected) in [
        ("on 8 May, 2023?", "2023-05-08..2023-05-08"),
        ("on May 8th 2023", "2023-05-08..2023-05-08"),
        ("What may change in February 2024", "2024-02-01..2024-02-29"),
        ("on 21.01.2024", "2024-01-21..2024-01-21"),
        ("last March", "2023-03-01..2023-03-31"),
        ("last week", "2024-03-04..2024-03-10"),
        ("last Saturday", "2024-03-09..2024-03-09"),
        ("two weeks ago", "2024-02-26..2024-03-01"),
        ("in the past 3 days", "2024-03-10..2024-03-13"),
        (
            "Today is 2020-01-10. What broke yesterday?",
            "2020-01-09..2020-01-09",
        ),
        ("上周说了什么", "2024-03-04..2024-03-10"),
        ("上周一的会", "2024-03-04..2024-03-04"),
        ("去年十一月", "2023-11-01..2023-11-30"),
        ("2023年5月8日", "2023-05-08..2023-05-08"),
        ("三天前", "2024-03-10..2024-03-10"),
        ("半个月前", "2024-02-22..2024-03-03"),
        ("最近一个半月", "2024-01-28..2024-03-13"),
        ("in the last half a year", "2023-09-13..2024-03-13"),
        ("上个月", "2024-02-01..2024-02-29"),
        ("May I see port 7001?", ""),
    ] {
        let found = periods(task, jiff::civil::date(2024, 3, 13)).0;
        assert_eq!(
            found
                .iter()
                .map(|(first, last)| format!("{first}..{last}"))
                .collect::<String>(),
            expected,
            "{task}"
        );
    }
}
