//! Words a time as people say it.

use jiff::Timestamp;
use jiff::tz::TimeZone;

const MINUTES_IN_HOUR: i64 = 60;
const HOURS_IN_DAY: i64 = 24;
/// An earlier time is given as its date.
const MAX_DAYS_AGO: i64 = 6;

/// How long ago an ISO time was. Any other text, such as a date, is returned as it is.
pub(crate) fn ago(iso_time: &str) -> String {
    let Ok(time) = iso_time.parse::<Timestamp>() else {
        return iso_time.to_owned();
    };
    let minutes = Timestamp::now().duration_since(time).as_mins();
    let hours = minutes / MINUTES_IN_HOUR;
    let days = hours / HOURS_IN_DAY;
    if minutes < 0 || days > MAX_DAYS_AGO {
        TimeZone::system().to_datetime(time).date().to_string()
    } else if days > 0 {
        text!(display.days_ago, count = days)
    } else if hours > 0 {
        text!(display.hours_ago, count = hours)
    } else if minutes > 0 {
        text!(display.minutes_ago, count = minutes)
    } else {
        text!(display.just_now)
    }
}
