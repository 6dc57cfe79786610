//! Shows a handoff before it is sent, with the source of each line and the reason for keeping it.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_engine::{Analysis, BriefLine, Ground, Label, LineSource, Prepared, Reason};
use tomc_messages::Message;
use ts_rs::TS;

use crate::core::sizes::Reduction;
use crate::handoff::analysed::HandoffInput;
use crate::handoff::compose::{BULLET_ID_PREFIX, LineOrigins, handoff_to_show};
use crate::handoff::request::WriteHandoff;
use crate::handoff::source_lines::{line_id, places_of};
use crate::{App, Call, Consent, Effect, Operation, Reply, Result, Scope};

/// Why a line was kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Why {
    Fits,
    Pinned,
    SetsValue,
    MayChangeValue,
    Rule,
    MatchesTask,
    NearMatch,
    Linked,
    NamedDate,
    NamedSpeaker,
    SameTopic,
    Recent,
    Coverage,
    LastRequest,
    Stopped,
    Approved,
    LikelyRule,
    EarlierTask,
    Open,
    Selected,
}

impl From<Reason> for Why {
    fn from(reason: Reason) -> Self {
        match reason {
            Reason::Fits => Self::Fits,
            Reason::Pinned => Self::Pinned,
            Reason::SetsValue => Self::SetsValue,
            Reason::MayChangeValue => Self::MayChangeValue,
            Reason::Rule => Self::Rule,
            Reason::MatchesTask => Self::MatchesTask,
            Reason::NearMatch => Self::NearMatch,
            Reason::Linked => Self::Linked,
            Reason::NamedDate => Self::NamedDate,
            Reason::NamedSpeaker => Self::NamedSpeaker,
            Reason::SameTopic => Self::SameTopic,
            Reason::Recent => Self::Recent,
            Reason::Coverage => Self::Coverage,
        }
    }
}

impl From<Ground> for Why {
    fn from(ground: Ground) -> Self {
        match ground {
            Ground::LastRequest => Self::LastRequest,
            Ground::Pinned => Self::Pinned,
            Ground::Stopped => Self::Stopped,
            Ground::Rule => Self::Rule,
            Ground::MatchesTask => Self::MatchesTask,
            Ground::Approved => Self::Approved,
            Ground::Value => Self::SetsValue,
            Ground::LikelyRule => Self::LikelyRule,
            Ground::EarlierTask => Self::EarlierTask,
            Ground::Failure
            | Ground::Todo
            | Ground::File
            | Ground::Commit
            | Ground::Repository
            | Ground::Check => Self::Open,
            Ground::Selected => Self::Selected,
            Ground::Fits => Self::Fits,
        }
    }
}

/// Composes a handoff for the window to show. Nothing is counted in the statistics yet.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct PreviewHandoff {
    pub handoff: WriteHandoff,
}

/// A handoff, line by line. A place is the index of a line in the source.
#[derive(Debug, Serialize, TS)]
pub struct Preview {
    /// The handoff's own lines, in order.
    pub rows: Vec<PreviewRow>,
    /// The lines of the source that were kept, in the order of their places.
    pub kept: Vec<KeptLine>,
    pub source_lines: usize,
    pub sizes: Reduction,
    /// The task that was used, if the source is prepared for one.
    pub task: Option<String>,
    /// How many pinned lines the budget had no room for.
    pub unfitted_pins: usize,
    /// Names the parts of a document that were not read.
    #[ts(as = "Option<String>")]
    pub unread: Option<Message>,
}

/// One line of a handoff.
#[derive(Debug, Default, Serialize, TS)]
pub struct PreviewRow {
    pub text: String,
    /// Pinning or removing the row acts on these ids. A row of the prompt's own words has none.
    pub ids: Vec<String>,
    /// The first line of the source that the row comes from.
    pub place: Option<usize>,
    pub why: Option<Why>,
    pub is_record: bool,
    /// The values that a record replaced, oldest first.
    pub replaced: Vec<ReplacedValue>,
}

/// An earlier value of a fact, and the line of the source that gave it.
#[derive(Debug, Serialize, TS)]
pub struct ReplacedValue {
    pub value: String,
    pub place: usize,
}

/// A line of the source that the handoff draws on.
#[derive(Debug, Serialize, TS)]
pub struct KeptLine {
    pub place: usize,
    pub why: Why,
}

impl Operation for PreviewHandoff {
    const NAME: &str = "preview_handoff";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::GivenText;
    type Output = Preview;

    fn consent(&self) -> Option<Consent> {
        self.handoff.consent()
    }

    fn run(self, app: &App, call: &Call) -> Result<Reply<Preview>> {
        let handoff = handoff_to_show(app, call, &self.handoff)?;
        let analysis = handoff.input.analysis();
        let pinned = places_of(analysis, self.handoff.pinned_ids());
        let mut tracer = LineTracer::new(analysis, &handoff.output.text, &pinned);
        let mut used_task = None;
        match &handoff.output.origins {
            LineOrigins::Brief(lines) => {
                for line in lines {
                    tracer.trace_brief(line.clone());
                }
            }
            LineOrigins::Prepared(prepared, task, start) => {
                tracer.trace_prepared(prepared, *start);
                used_task = Some(task.clone());
            }
        }
        let unread = match &handoff.input {
            HandoffInput::History(history) => history.unread_parts.clone(),
            HandoffInput::Chat(_) => None,
        };
        let preview = Preview {
            kept: tracer.kept_lines(),
            unfitted_pins: tracer.count_unfitted_pins(),
            rows: tracer.rows,
            source_lines: analysis.lines().len(),
            sizes: Reduction::new(analysis.tokens(), handoff.output.tokens),
            task: used_task,
            unread,
        };
        Ok(Reply::new(Message::default(), preview))
    }
}

/// Traces the rows of a handoff back to the lines of its source.
struct LineTracer<'a> {
    analysis: &'a Analysis,
    pinned_places: &'a [usize],
    rows: Vec<PreviewRow>,
    /// The offset in the handoff's text at which each row starts.
    row_starts: Vec<usize>,
    /// The first reason that was found for each place.
    kept: BTreeMap<usize, Why>,
}

impl<'a> LineTracer<'a> {
    fn new(analysis: &'a Analysis, text: &str, pinned_places: &'a [usize]) -> Self {
        let mut rows = Vec::new();
        let mut row_starts = Vec::new();
        let mut offset = 0;
        for line in text.split('\n') {
            rows.push(PreviewRow {
                text: line.to_owned(),
                ..PreviewRow::default()
            });
            row_starts.push(offset);
            offset += line.len() + 1;
        }
        Self {
            analysis,
            pinned_places,
            rows,
            row_starts,
            kept: BTreeMap::new(),
        }
    }

    fn kept_lines(&self) -> Vec<KeptLine> {
        let kept = self.kept.iter();
        kept.map(|(&place, &why)| KeptLine { place, why }).collect()
    }

    fn count_unfitted_pins(&self) -> usize {
        let pinned = self.pinned_places.iter();
        pinned
            .filter(|place| !self.kept.contains_key(place))
            .count()
    }

    /// The row that holds this offset of the handoff's text.
    fn row_at(&mut self, offset: usize) -> &mut PreviewRow {
        let index = self.row_starts.partition_point(|&start| start <= offset) - 1;
        &mut self.rows[index]
    }

    /// Notes that the text at `offset` comes from the line at `place`, and returns its row.
    fn trace(&mut self, offset: usize, place: usize, why: Why) -> &mut PreviewRow {
        let why = if self.pinned_places.contains(&place) {
            Why::Pinned
        } else {
            why
        };
        self.kept.entry(place).or_insert(why);
        let id = line_id(self.analysis, place);
        let row = self.row_at(offset);
        if row.ids.last() != Some(&id) {
            row.ids.push(id);
        }
        row.place.get_or_insert(place);
        row.why.get_or_insert(why);
        row
    }

    fn trace_brief(
        &mut self,
        BriefLine {
            offset,
            ground,
            source,
        }: BriefLine,
    ) {
        match source {
            LineSource::Line(place) => {
                self.trace(offset, place, ground.into()).is_record = ground == Ground::Value
            }
            LineSource::Bullet(key) => {
                self.row_at(offset).ids = vec![format!("{BULLET_ID_PREFIX}{key}")]
            }
        }
    }

    /// Records come first, one to a line, and then the quotations in order.
    fn trace_prepared(&mut self, prepared: &Prepared, start: usize) {
        let analysis = self.analysis;
        let place_of = |label: &Label| analysis.place_of(*label);
        let mut traced_bytes = 0;
        for record in &prepared.records {
            let offset = start + traced_bytes;
            if let Some(label) = record.sources.first() {
                let row = self.trace(offset, place_of(label), Why::SetsValue);
                let replaced = record.replaced.iter().map(|(value, label)| ReplacedValue {
                    value: value.clone(),
                    place: place_of(label),
                });
                row.replaced = replaced.collect();
            }
            self.row_at(offset).is_record = true;
            let line_bytes = record.to_string().len() + 1;
            traced_bytes = (traced_bytes + line_bytes).min(prepared.text.len());
        }
        for quote in &prepared.quotes {
            let words = &analysis.history().text()[quote.span.clone()];
            if let Some(gap) = prepared.text[traced_bytes..].find(words) {
                self.trace(
                    start + traced_bytes + gap,
                    quote.segment,
                    quote.reason.into(),
                );
                traced_bytes += gap + words.len();
            }
        }
    }
}
