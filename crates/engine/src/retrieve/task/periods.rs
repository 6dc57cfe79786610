//! The stretches of days that a task names: "on 8 May 2023", "last March", "上周".

use std::ops::Range;
use std::sync::LazyLock;

use jiff::civil::Date;
use jiff::{Span, ToSpan};
use regex::{Captures, Regex};

use crate::text::dates::stamps_in;
use crate::text::script::simplified_in_place;
use crate::text::{cue_pattern, pattern};

/// How many years back a date with no year is tried.
const MAX_YEARS: i16 = 10;
/// A task that names more periods than this is a pasted text, and the rest are ignored.
const MAX_PERIODS: usize = 24;
const MONTHS: [&str; 12] = [
    "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
];
/// How each weekday starts in English, and its characters in Chinese, from Monday.
const WEEKDAYS: [[&str; 2]; 7] = [
    ["mon", "一"],
    ["tue", "二"],
    ["wed", "三"],
    ["thu", "四"],
    ["fri", "五"],
    ["sat", "六"],
    ["sun", "日天"],
];

/// Sunday's place among the weekdays.
const SUNDAY: usize = 6;

/// A stretch of days, with both ends included.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Period {
    pub(crate) first: Date,
    pub(crate) last: Date,
}

impl Period {
    fn new(first: Date, last: Date) -> Self {
        Self { first, last }
    }

    pub(crate) fn contains(self, day: Date) -> bool {
        (self.first..=self.last).contains(&day)
    }
}

/// What `{month}` stands for in a form.
const MONTH: &str = concat!(
    "(?<month>January|February|March|April|May|June|July|August|September|October|November",
    r"|December|(?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)\b)",
);
/// What `{count}` stands for in a form.
const COUNT: &str = concat!(
    "(?<count>half a|(?:[一两二三四五六七八九]个)?半|[0-9]{1,3}",
    "|an?|one|two|three|four|five|six|seven|eight|nine|ten|few|several|couple(?: of)?",
    "|[二三四五六七八九]?十[一二三四五六七八九]?|[一两二三四五六七八九几])",
);

/// Turns what a form has matched into periods, given today's date.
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
            concat!(
                r"(?:(?<year>[0-9]{4}) ?年|(?<relative>去年|今年|前年)的?)? ?",
                r"(?<month>[0-9]{1,2}|十[一二]?|[一二三四五六七八九]) ?月份? ?(?:(?<day>[0-9]{1,2}) ?[日号])?",
            ),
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
            concat!(
                r"(?i)\b(?:(?<relative>last|this)",
                r"|in|of|during|since|from|before|after|until|and|early|late|mid)[ -]{month}\b",
            ),
            on_the_calendar,
        ),
        (
            r"\b(?<year>(?:19|20)[0-9]{2})\b|(?<relative>去年|今年|前年)",
            on_the_calendar,
        ),
        (
            concat!(
                r"(?i)(?:past|last|previous|最近|过去|近) ?{count} ?个?",
                r"(?<unit>day|week|month|year|天|周|星期|月|年)",
            ),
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
            concat!(
                r"(?i)(?:(?:last|past) |上个?(?:周|星期|礼拜))",
                r"(?<weekday>(?:mon|tues|wednes|thurs|fri|satur|sun)day|weekend|[一二三四五六日天末])",
            ),
            last_weekday,
        ),
        (
            concat!(
                r"(?i)(?<relative>last|past|previous|this|上|这|本) ?个?",
                r"(?<unit>week|month|year|周|星期|礼拜|月)",
            ),
            this_or_last,
        ),
        (
            r"(?i)(?<unit>day before yesterday|yesterday|last night|today|昨天|昨晚|前天|今天)",
            near_today,
        ),
    ];
    let compile =
        |form: &str| cue_pattern(&form.replace("{month}", MONTH).replace("{count}", COUNT));
    forms
        .into_iter()
        .map(|(form, reader)| (compile(form), reader))
        .collect()
});

/// "Today is 6 June 2023" says when the task is asked, not what it is about.
static STATES_TODAY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?i)(?:today(?:'s date)?|(?:the )?current date|今天|当前日期|今天的日期)",
        r"(?: is |: ?|是|：)[^()（）。?？\n]{6,32}",
    ))
});

/// The periods that `task` names, and the task without any statement of today's date. Words such as
/// "yesterday" count from that date or else from `last_day`.
pub(super) fn periods(task: &str, last_day: Date) -> (Vec<Period>, String) {
    let mut rest = task.to_owned();
    let mut today = last_day;
    if let Some((statement, day)) = stated_today(&simplified_in_place(task), last_day) {
        rest.replace_range(statement, " ");
        today = day;
    }
    (periods_in(&rest, today), rest)
}

/// Where the task states today's date, up to the end of that, and the date.
fn stated_today(task: &str, last_day: Date) -> Option<(Range<usize>, Date)> {
    let statement = STATES_TODAY.find(task)?;
    let (_, _, after) = stamps_in(statement.as_str()).next()?;
    let span = statement.start()..statement.end() - after.len();
    let periods = periods_in(&task[span.clone()], last_day);
    let day = periods.iter().find(|period| period.first == period.last)?;
    Some((span, day.first))
}

fn periods_in(text: &str, today: Date) -> Vec<Period> {
    let mut unread = simplified_in_place(text).into_owned();
    let mut periods = Vec::new();
    for (form, reader) in FORMS.iter() {
        if !form.is_match(&unread) {
            continue;
        }
        for found in form.captures_iter(&unread).take(MAX_PERIODS) {
            periods.extend(reader(&found, today).unwrap_or_default());
        }
        unread = form.replace_all(&unread, " ").into_owned();
    }
    periods.truncate(MAX_PERIODS);
    periods
}

/// The number that digits, a number's name or a month's name stand for.
fn number(word: &str) -> Option<i16> {
    const NAMES_FROM_ONE: [&str; 10] = [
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
    // "Couple of" is known by its first word.
    let word = word.split(' ').next()?.to_lowercase();
    if let Ok(number) = word.parse() {
        return Some(number);
    }
    let as_number = NAMES_FROM_ONE
        .iter()
        .position(|names| names.split(' ').any(|name| name == word));
    let as_month = MONTHS.iter().position(|month| word.starts_with(month));
    Some(as_number.or(as_month)? as i16 + 1)
}

/// Reads a day, a month or a year. With no year, it is tried in each of the last few.
fn on_the_calendar(found: &Captures<'_>, today: Date) -> Option<Vec<Period>> {
    let part = |name| found.name(name).and_then(|part| number(part.as_str()));
    let month = part("month").map(|month| month as i8);
    let day = part("day").map(|day| day as i8);
    let relative = found.name("relative");
    let year = part("year").or(relative.map(|word| relative_year(word.as_str(), month, today)));
    let years = match year {
        Some(year) => year..=year,
        None => today.year() - MAX_YEARS..=today.year(),
    };
    Some(
        years
            .filter_map(|year| calendar_period(year, month, day))
            .collect(),
    )
}

/// The year that a word such as "last" in "last March" means.
fn relative_year(word: &str, month: Option<i8>, today: Date) -> i16 {
    let years_back = match word.to_lowercase().as_str() {
        "last" if month >= Some(today.month()) => 1,
        "去年" => 1,
        "前年" => 2,
        _ => 0,
    };
    today.year() - years_back
}

fn calendar_period(year: i16, month: Option<i8>, day: Option<i8>) -> Option<Period> {
    let first = Date::new(year, month.unwrap_or(1), day.unwrap_or(1)).ok()?;
    let last = match (month, day) {
        (_, Some(_)) => first,
        (Some(_), None) => first.last_of_month(),
        (None, None) => first.last_of_year(),
    };
    Some(Period::new(first, last))
}

/// 01/02/2024 is either of two days, and both are worth a look.
fn either_way_round(found: &Captures<'_>, _today: Date) -> Option<Vec<Period>> {
    let year = found["year"].parse().ok()?;
    let day = found["day"].parse().ok()?;
    let month = found["month"].parse().ok()?;
    let day_first = calendar_period(year, Some(month), Some(day));
    let month_first = calendar_period(year, Some(day), Some(month));
    Some(day_first.into_iter().chain(month_first).collect())
}

#[derive(Clone, Copy)]
enum Unit {
    Day,
    Week,
    Month,
    Year,
}

impl Unit {
    fn of(found: &Captures<'_>) -> Self {
        match found["unit"].to_lowercase().as_str() {
            "day" | "天" => Self::Day,
            "month" | "月" => Self::Month,
            "year" | "年" => Self::Year,
            _ => Self::Week,
        }
    }

    fn days(self) -> i64 {
        match self {
            Self::Day => 1,
            Self::Week => 7,
            Self::Month => 30,
            Self::Year => 365,
        }
    }

    /// The first day of the unit that holds `day`. A week starts on Monday.
    fn start_of(self, day: Date) -> Date {
        match self {
            Self::Day => day,
            Self::Week => day.saturating_sub(day.weekday().to_monday_zero_offset().days()),
            Self::Month => day.first_of_month(),
            Self::Year => day.first_of_year(),
        }
    }
}

/// The length in days of a count of units, such as "three weeks" or "一个半月".
fn counted_days(found: &Captures<'_>) -> Option<i64> {
    let count = found["count"].to_lowercase();
    let halves = match count.strip_suffix('半').or(count.strip_suffix("half a")) {
        Some(wholes) => number(wholes.trim_end_matches('个')).unwrap_or(0) * 2 + 1,
        None => number(&count)? * 2,
    };
    Some(i64::from(halves) * Unit::of(found).days() / 2)
}

/// The period from `most` days before today to `least` days before it.
fn days_back(today: Date, most: i64, least: i64) -> Option<Vec<Period>> {
    let back = |days: i64| today.checked_sub(Span::new().try_days(days).ok()?).ok();
    Some(vec![Period::new(back(most)?, back(least)?)])
}

/// Reads "the past three days".
fn up_to_today(found: &Captures<'_>, today: Date) -> Option<Vec<Period>> {
    days_back(today, counted_days(found)?, 0)
}

/// "Two weeks ago" is vaguer than "two days ago", so a third of the unit is allowed either way.
fn some_time_ago(found: &Captures<'_>, today: Date) -> Option<Vec<Period>> {
    let middle = counted_days(found)?;
    let slack = Unit::of(found).days().min(middle) / 3;
    days_back(today, middle + slack, middle - slack)
}

/// Reads "last Saturday" and "last weekend".
fn last_weekday(found: &Captures<'_>, today: Date) -> Option<Vec<Period>> {
    let name = found["weekday"].to_lowercase();
    let weekday = WEEKDAYS
        .iter()
        .position(|[english, chinese]| name.starts_with(english) || chinese.contains(&name));
    let days_into_week = i64::from(today.weekday().to_monday_zero_offset());
    // The day lies from one to seven days back. A weekend ends on Sunday.
    let mut back = (days_into_week - weekday.unwrap_or(SUNDAY) as i64 - 1).rem_euclid(7) + 1;
    // 上周三 is in the week before this one, while "last Wednesday" is the latest there was.
    if !name.is_ascii() && back <= days_into_week {
        back += 7;
    }
    match weekday {
        Some(_) => days_back(today, back, back),
        None => days_back(today, back + 1, back),
    }
}

/// Reads "this week", "the past month" and "last year".
fn this_or_last(found: &Captures<'_>, today: Date) -> Option<Vec<Period>> {
    let unit = Unit::of(found);
    match found["relative"].to_lowercase().as_str() {
        "this" | "这" | "本" => Some(vec![Period::new(unit.start_of(today), today)]),
        "past" => days_back(today, unit.days(), 0),
        _ => {
            let last = unit.start_of(today).yesterday().ok()?;
            Some(vec![Period::new(unit.start_of(last), last)])
        }
    }
}

/// Reads "today", "yesterday" and the day before.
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
                .map(|Period { first, last }| format!("{first}..{last}"))
                .collect::<String>(),
            expected,
            "{task}"
        );
    }
}

#[test]
fn a_statement_of_today_ends_with_its_date() {
    for (task, rest) in [
        (
            "Today is 2024-01-10. Why did PR 4521 fail?",
            " . Why did PR 4521 fail?",
        ),
        (
            "Today is 10 January 2024, 09:30. Is v2 out?",
            " . Is v2 out?",
        ),
        (
            "Today's date: January 10th, 2024. Is v2 out?",
            " . Is v2 out?",
        ),
        ("當前日期：2024年1月10日，PR 4521 呢？", " ，PR 4521 呢？"),
    ] {
        assert_eq!(periods(task, Date::constant(2024, 1, 5)).1, rest);
    }
}
