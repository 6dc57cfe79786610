//! Writes records and quotations as the text that a model reads.

use crate::source::history::{History, Kind, labelling_stamp};
use crate::{Label, Quote, Reason, Record};

const GAP: &str = "[…]";

pub(crate) fn quote(history: &History, segment: usize, reason: Reason) -> Quote {
    Quote {
        label: history.segments[segment].label,
        reason,
        span: history.segments[segment].span.clone(),
        segment,
    }
}

/// Drops the fences of any block that is not there whole, since they would be left open.
pub(crate) fn without_loose_fences(history: &History, quotes: &[Quote]) -> Vec<Quote> {
    let block_of = |segment: usize| {
        history
            .segments
            .get(segment)
            .and_then(|segment| segment.block)
    };
    let groups = quotes
        .chunk_by(|a, b| block_of(a.segment) == block_of(b.segment))
        .flat_map(|group| {
            let end = group[group.len() - 1].segment + 1;
            let is_whole = block_of(end - 1).is_none_or(|first| {
                end - first as usize == group.len() && block_of(end) != Some(first)
            });
            group.iter().filter(move |quote| {
                is_whole || history.segments[quote.segment].kind != Kind::Fence
            })
        });
    groups.cloned().collect()
}

/// Adds the heading of each quotation that would otherwise be read under another heading of its message.
pub(crate) fn with_own_headings(
    history: &History,
    quotes: Vec<Quote>,
    removed: &[usize],
) -> Vec<Quote> {
    let mut complete: Vec<Quote> = Vec::with_capacity(quotes.len());
    let mut last_heading = None;
    for next in quotes {
        if let Some(shown) = last_heading
            .filter(|&shown| history.message_of(shown) == history.message_of(next.segment))
        {
            let own = history
                .headings_of(next.segment)
                .next()
                .filter(|own| *own > shown && !removed.contains(own));
            complete.extend(own.map(|own| quote(history, own, Reason::NearMatch)));
            last_heading = own.or(last_heading);
        }
        if history.is_heading(next.segment) {
            last_heading = Some(next.segment);
        }
        complete.push(next);
    }
    complete
}

/// Records first, then the note, then the quotations in source order under their dates.
pub(crate) fn render(
    history: &History,
    records: &[Record],
    note: Option<&str>,
    quotes: &[Quote],
) -> String {
    let mut page = Page {
        history,
        text: String::new(),
        previous: None,
    };
    records
        .iter()
        .for_each(|record| page.line(&record.to_string()));
    note.into_iter().for_each(|note| page.line(note));
    let block_of = |quote: &Quote| history.segments[quote.segment].block;
    for group in quotes.chunk_by(|a, b| block_of(a) == block_of(b)) {
        match block_of(&group[0]) {
            Some(block) => page.block(block as usize, group),
            None => (0..group.len()).for_each(|at| page.quote(&group[at..], false)),
        }
    }
    page.text
}

struct Page<'a> {
    history: &'a History,
    text: String,
    /// The segment that was written last.
    previous: Option<usize>,
}

impl Page<'_> {
    fn line(&mut self, line: &str) {
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        self.text.push_str(line);
    }

    /// A whole code block or table is written as it stands, and a part has each gap marked.
    fn block(&mut self, first: usize, quotes: &[Quote]) {
        let segments = &self.history.segments;
        let is_content = |segment: usize| {
            segments
                .get(segment)
                .is_some_and(|found| found.block == Some(first as u32) && found.kind != Kind::Fence)
        };

        for (at, quote) in quotes.iter().enumerate() {
            let opens_after_gap = at == 0 && quote.segment > first && is_content(quote.segment - 1);
            self.quote(&quotes[at..], opens_after_gap);
            if is_content(quote.segment + 1)
                && quotes
                    .get(at + 1)
                    .is_none_or(|next| next.segment != quote.segment + 1)
            {
                self.line(GAP);
            }
        }
    }

    /// Writes the first of `quotes`; the rest show whether its line is kept whole.
    fn quote(&mut self, quotes: &[Quote], opens_after_gap: bool) {
        let (history, index) = (self.history, quotes[0].segment);
        let (segment, turn) = (&history.segments[index], history.turn_of(index));
        let text = &history.text()[segment.span.clone()];
        let previous = self
            .previous
            .replace(index)
            .map(|previous| (previous, &history.segments[previous]));
        let is_new_date =
            turn.date != previous.and_then(|(previous, _)| history.turn_of(previous).date);
        if is_new_date {
            self.line(
                &turn
                    .date
                    .map_or("(no date)".to_owned(), |date| date.to_string()),
            );
        }

        if let Some((_, before)) =
            previous.filter(|&(previous, _)| previous + 1 == index && !is_new_date)
        {
            if before.label.line == segment.label.line
                || (segment.block.is_some() && before.block == segment.block)
            {
                return self
                    .text
                    .push_str(&history.text()[before.span.end..segment.span.end]);
            }
            let is_cited = matches!(quotes[0].reason, Reason::SetsValue | Reason::MayChangeValue);
            if !is_cited && !could_pass_for_ours(text) {
                return self.line(text);
            }
        }

        let line_ends = || {
            let sentences_kept = quotes
                .iter()
                .take_while(|quote| quote.label.line == segment.label.line)
                .count();
            history
                .segments
                .get(index + sentences_kept)
                .is_none_or(|next| next.label.line != segment.label.line)
        };
        let sentence = if segment.label.sentence == 1 && line_ends() {
            0
        } else {
            segment.label.sentence
        };
        self.line(
            &Label {
                sentence,
                ..segment.label
            }
            .to_string(),
        );
        let continues_turn = previous.is_some_and(|(_, before)| before.turn == segment.turn);
        if let Some(speaker) = turn
            .speaker
            .filter(|_| index > turn.segments.start && !continues_turn)
        {
            self.text
                .push_str(&format!(" {}:", history.speakers[speaker]));
        }
        if !turn.title.is_empty() && index > turn.segments.start && !continues_turn {
            self.text.extend([" ", history.title_of(turn)]);
        }
        if opens_after_gap {
            self.text.extend([" ", GAP]);
        }
        // Code starts on a line of its own, so that its fence and its indentation still work.
        self.text.push(
            if segment.block.is_some() && segment.span.start == segment.body {
                '\n'
            } else {
                ' '
            },
        );
        self.text.push_str(text);
    }
}

/// Whether stored text, written without a label, could be taken for a record, a label or a date.
fn could_pass_for_ours(text: &str) -> bool {
    let text = text.trim_start();
    text.starts_with('[')
        || text
            .strip_prefix('u')
            .is_some_and(|rest| rest.starts_with(char::is_numeric))
        || labelling_stamp(text).is_some_and(|leading| leading.stamp.is_year_first)
}
