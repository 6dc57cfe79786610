//! Writes records and quotations as the text that a model reads.

use super::result::{Quote, opens_with_whole_line};
use crate::retrieve::reason::Reason;
use crate::source::history::{History, Kind};
use crate::state::Record;
use crate::text::dates::labelling_stamp;

/// This marks where lines of a code block or a table are left out.
const GAP: &str = "[…]";

/// The first segment of the code block or table that holds `segment`.
fn block_of(history: &History, segment: usize) -> Option<usize> {
    let first = history.segments.get(segment)?.block?;
    Some(first as usize)
}

/// Cuts quotations into runs that each lie within one block, or outside every block.
fn by_block<'a>(history: &'a History, quotes: &'a [Quote]) -> impl Iterator<Item = &'a [Quote]> {
    quotes.chunk_by(|a, b| block_of(history, a.segment) == block_of(history, b.segment))
}

/// Whether a run of quotations leaves out nothing of its block, if it lies in one.
fn is_whole(history: &History, run: &[Quote]) -> bool {
    let end = run[run.len() - 1].segment + 1;
    match block_of(history, end - 1) {
        Some(first) => end - first == run.len() && block_of(history, end) != Some(first),
        None => true,
    }
}

/// Drops the fences of any block that is not there whole, since they would be left open.
pub(crate) fn without_loose_fences(history: &History, quotes: &[Quote]) -> Vec<Quote> {
    let mut kept = Vec::with_capacity(quotes.len());
    for run in by_block(history, quotes) {
        let is_whole = is_whole(history, run);
        for quote in run {
            if is_whole || history.segments[quote.segment].kind != Kind::Fence {
                kept.push(quote.clone());
            }
        }
    }
    kept
}

/// Adds the heading of each quotation that would otherwise be read under another heading of its
/// message.
pub(super) fn with_own_headings(
    history: &History,
    quotes: Vec<Quote>,
    removed: &[usize],
) -> Vec<Quote> {
    let mut complete = Vec::with_capacity(quotes.len());
    let mut last_heading = None;
    for quote in quotes {
        if let Some(shown) = last_heading
            && history.message_of(shown) == history.message_of(quote.segment)
            && let Some(own) = history.headings_of(quote.segment).next()
            && own > shown
            && !removed.contains(&own)
        {
            complete.push(Quote::new(history, own, Reason::NearMatch));
            last_heading = Some(own);
        }
        if history.is_heading(quote.segment) {
            last_heading = Some(quote.segment);
        }
        complete.push(quote);
    }
    complete
}

/// Writes the records, then the note, then the quotations in the history's order under their dates.
pub(crate) fn render(
    history: &History,
    records: &[Record],
    note: Option<&str>,
    quotes: &[Quote],
) -> String {
    let mut writer = Writer {
        history,
        text: String::new(),
        previous: None,
        is_in_partial_block: false,
    };
    for record in records {
        writer.write_line(&record.to_string());
    }
    if let Some(note) = note {
        writer.write_line(note);
    }
    for run in by_block(history, quotes) {
        writer.is_in_partial_block = !is_whole(history, run);
        for at in 0..run.len() {
            writer.write_first_of(&run[at..]);
        }
    }
    writer.text
}

struct Writer<'a> {
    history: &'a History,
    text: String,
    /// The segment that was written last.
    previous: Option<usize>,
    /// Only a part of the current block is quoted, so no fences show where it starts and ends.
    is_in_partial_block: bool,
}

impl Writer<'_> {
    fn write_line(&mut self, line: &str) {
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        self.text.push_str(line);
    }

    /// Writes the first of `quotes`. The others show whether its line and its block go on.
    fn write_first_of(&mut self, quotes: &[Quote]) {
        let segment = quotes[0].segment;
        let date = self.history.turn_of(segment).date;
        let previous_date = self
            .previous
            .and_then(|previous| self.history.turn_of(previous).date);
        if date != previous_date {
            match date {
                Some(date) => self.write_line(&date.to_string()),
                None => self.write_line("(no date)"),
            }
        }

        let follows_on = date == previous_date && self.previous.is_some_and(|at| at + 1 == segment);
        if follows_on && !self.history.opens_entry(segment) {
            self.write_continuation(quotes);
        } else {
            self.write_labelled(quotes);
        }
        self.previous = Some(segment);

        let next_is_quoted = quotes
            .get(1)
            .is_some_and(|next| next.segment == segment + 1);
        if !next_is_quoted && self.is_content_of_same_block(segment + 1, segment) {
            self.write_line(GAP);
        }
    }

    /// Writes a quotation that comes straight after the last, with a label only if it needs one.
    fn write_continuation(&mut self, quotes: &[Quote]) {
        let history = self.history;
        let segment = &history.segments[quotes[0].segment];
        let before = &history.segments[quotes[0].segment - 1];
        let shares_block = segment.block.is_some() && before.block == segment.block;
        let text = &history.text()[segment.span.clone()];
        if before.label.line == segment.label.line || (shares_block && !self.is_exposed(text)) {
            // Whatever stood between the two is kept, so that code keeps its blank lines.
            self.text
                .push_str(&history.text()[before.span.end..segment.span.end]);
            return;
        }
        let is_cited = matches!(quotes[0].reason, Reason::SetsValue | Reason::MayChangeValue);
        if is_cited || could_pass_for_ours(text) {
            self.write_labelled(quotes);
        } else {
            self.write_line(text);
        }
    }

    /// Writes a quotation after its label, and after its speaker and title if those are not clear.
    fn write_labelled(&mut self, quotes: &[Quote]) {
        let history = self.history;
        let index = quotes[0].segment;
        let segment = &history.segments[index];
        let turn = history.turn_of(index);

        let mut label = segment.label;
        if opens_with_whole_line(history, quotes) {
            label.sentence = 0;
        }
        self.write_line(&label.to_string());

        let previous = self.previous.map(|previous| &history.segments[previous]);
        let continues_turn = previous.is_some_and(|before| before.turn == segment.turn);
        if index > turn.segments.start && !continues_turn {
            if let Some(speaker) = turn.speaker {
                self.text.extend([" ", &history.speakers[speaker], ":"]);
            }
            if !turn.title.is_empty() {
                self.text.extend([" ", history.title_of(turn)]);
            }
        }
        let continues_block = previous.is_some_and(|before| before.block == segment.block);
        if !continues_block && index > 0 && self.is_content_of_same_block(index - 1, index) {
            self.text.extend([" ", GAP]);
        }
        let text = &history.text()[segment.span.clone()];
        let separator = if self.is_exposed(text) {
            ' '
        } else {
            segment.separator_after_label()
        };
        self.text.push(separator);
        self.text.push_str(text);
    }

    /// Whether a line of the current block could pass for ours, unless it follows its label.
    fn is_exposed(&self, text: &str) -> bool {
        self.is_in_partial_block && could_pass_for_ours(text)
    }

    /// Whether `other` lies in the same block as `segment`, and is more than a fence.
    fn is_content_of_same_block(&self, other: usize, segment: usize) -> bool {
        let block = block_of(self.history, segment);
        block.is_some()
            && block_of(self.history, other) == block
            && self.history.segments[other].kind != Kind::Fence
    }
}

/// Whether stored text, written without a label, could be taken for a record, a label or a date.
fn could_pass_for_ours(text: &str) -> bool {
    let text = text.trim_start();
    let looks_like_label = text
        .strip_prefix(['u', '#'])
        .is_some_and(|rest| rest.starts_with(char::is_numeric));
    text.starts_with('[')
        || looks_like_label
        || labelling_stamp(text).is_some_and(|leading| leading.stamp.is_year_first)
}
