//! Lines of `YYYY-MM-DD text`. A line with no date goes on with the note above it.

use super::{Found, Note};

pub(super) fn read(text: &str) -> Option<Found> {
    let (mut found, mut notes) = (Found::new("dated lines"), Vec::<Note>::new());
    let (mut is_skipping, mut gap) = (false, "\n");
    for (number, line) in (1..).zip(text.lines().map(str::trim_end)) {
        if line.is_empty() {
            gap = "\n\n";
            continue;
        }
        let gap = std::mem::replace(&mut gap, "\n");
        let (day, said) = line.trim_start().split_once(char::is_whitespace).unwrap_or((line, ""));
        let day = day.trim_end_matches(':');
        let is_day = day.len() == 10
            && day
                .bytes()
                .zip("0000-00-00".bytes())
                .all(|(byte, shape)| byte == shape || (shape == b'0' && byte.is_ascii_digit()));
        is_skipping = if is_day { day.parse::<jiff::civil::Date>().is_err() } else { is_skipping };
        match (is_day, day.parse()) {
            (true, Ok(date)) => {
                notes.push(Note { date: Some(date), text: said.trim_start().to_owned(), ..Note::default() })
            }
            (true, Err(_)) => found.skipped.push(format!("Line {number} has a date that does not exist.")),
            (false, _) if is_skipping => {}
            (false, _) if notes.is_empty() && line.starts_with('#') => {
                found.skipped.push(format!("Line {number} is a title."))
            }
            (false, _) => {
                let note = notes.last_mut()?;
                note.text.extend([if note.text.is_empty() { "" } else { gap }, line]);
            }
        }
    }
    if notes.first()?.date > notes.last()?.date {
        notes.reverse();
    }
    notes.sort_by_key(|note| note.date);
    notes.into_iter().for_each(|note| found.push(note));
    Some(found)
}
