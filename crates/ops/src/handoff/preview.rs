//! What the window shows of a handoff before it is sent: each line's source and reason, and the source itself.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_engine::{Analysis, BriefLine, Label, Prepared, Reason, Section};
use ts_rs::TS;

use crate::core::sizes::Reduction;
use crate::handoff::compose::{BULLET, Composed, Makeup, Material, Written};
use crate::handoff::operations::{DEFAULT_BRIEF_TOKENS, WriteHandoff};
use crate::handoff::preview_source::{Desk, line_id, places_of};
use crate::input::Source;
use crate::snapshots::browse::ContextCard;
use crate::snapshots::record::RecordStatus;
use crate::snapshots::record::{Outcome, entries_behind, new_snapshot, record};
use crate::{App, Call, Code, Consent, Effect, Error, Operation, Reply, Result, Scope};

const MAX_SOURCE_LINES: usize = 1000;
const SHOWN_BYTES: usize = 4000;

/// Holds a history in memory, so that it need not be sent with every keystroke.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct PasteHistory {
    pub text: String,
}

#[derive(Debug, Serialize, TS)]
pub struct Pasted {
    pub source: Source,
}

impl Operation for PasteHistory {
    const NAME: &str = "paste_history";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Program;
    type Output = Pasted;

    fn run(self, app: &App, _: &Call) -> Result<Reply<Pasted>> {
        Ok(Reply::new(
            "",
            Pasted {
                source: Source::Pasted(Desk::paste(app, &self.text)?.version.clone()),
            },
        ))
    }
}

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
    Goal,
    Decision,
    Open,
    Discussed,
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

impl From<Section> for Why {
    fn from(section: Section) -> Self {
        match section {
            Section::LastRequest => Self::LastRequest,
            Section::Stopped => Self::Stopped,
            Section::Pinned => Self::Pinned,
            Section::Goal => Self::Goal,
            Section::Rules => Self::Rule,
            Section::Values => Self::SetsValue,
            Section::Decisions => Self::Decision,
            Section::Failing
            | Section::Todos
            | Section::Files
            | Section::Commands
            | Section::Repository => Self::Open,
            Section::Discussion => Self::Discussed,
            Section::Evidence => Self::MatchesTask,
        }
    }
}

#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct PreviewHandoff {
    pub handoff: WriteHandoff,
}

#[derive(Debug, Serialize, TS)]
pub struct Preview {
    /// The handoff's own lines, in order.
    pub rows: Vec<PreviewRow>,
    /// By their place in the source.
    pub kept: Vec<KeptLine>,
    pub source_lines: usize,
    pub sizes: Reduction,
    /// The task that was used, if the source is prepared for one.
    pub task: Option<String>,
    /// How many pinned lines the budget had no room for.
    pub unfitted_pins: usize,
    /// Names the parts of a document that were not read.
    pub unread: Option<String>,
}

#[derive(Debug, Default, Serialize, TS)]
pub struct PreviewRow {
    pub text: String,
    /// What pinning or removing it acts on. The prompt's own words have nothing.
    pub ids: Vec<String>,
    /// The first line of the source that it comes from.
    pub place: Option<usize>,
    pub why: Option<Why>,
    pub is_record: bool,
    /// The values that a record replaced, oldest first.
    pub replaced: Vec<ReplacedValue>,
}

#[derive(Debug, Serialize, TS)]
pub struct ReplacedValue {
    pub value: String,
    pub place: usize,
}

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

    fn run(self, app: &App, _: &Call) -> Result<Reply<Preview>> {
        let written = Written::to_show(app, self.handoff.clone())?;
        let analysis = written.material.analysis();
        let Composed {
            text,
            tokens,
            makeup,
        } = &written.composed;
        let pinned = places_of(analysis, self.handoff.pinned.as_deref().unwrap_or_default());
        let mut sheet = Sheet::new(analysis, text, &pinned);
        let task = match makeup {
            Makeup::Brief(lines) => {
                lines
                    .iter()
                    .cloned()
                    .for_each(|line| sheet.trace_brief(line));
                None
            }
            Makeup::Prepared(prepared, task, start) => {
                sheet.trace_prepared(prepared, *start);
                Some(task.clone())
            }
        };
        let unread = match &written.material {
            Material::History(desk) => desk.unread.get().cloned(),
            Material::Chat(_) => None,
        };
        let preview = Preview {
            unread,
            unfitted_pins: pinned
                .iter()
                .filter(|place| !sheet.kept.contains_key(place))
                .count(),
            kept: sheet
                .kept
                .into_iter()
                .map(|(place, why)| KeptLine { place, why })
                .collect(),
            rows: sheet.rows,
            source_lines: analysis.lines().len(),
            sizes: Reduction::new(analysis.tokens(), *tokens),
            task,
        };
        Ok(Reply::new("", preview))
    }
}

/// A handoff's lines, being traced to their sources.
struct Sheet<'a> {
    analysis: &'a Analysis,
    pinned: &'a [usize],
    rows: Vec<PreviewRow>,
    /// Where each row starts in the text.
    starts: Vec<usize>,
    kept: BTreeMap<usize, Why>,
}

impl<'a> Sheet<'a> {
    fn new(analysis: &'a Analysis, text: &str, pinned: &'a [usize]) -> Self {
        let rows = text
            .split('\n')
            .map(|line| PreviewRow {
                text: line.to_owned(),
                ..PreviewRow::default()
            })
            .collect();
        let starts = [0]
            .into_iter()
            .chain(text.match_indices('\n').map(|(at, _)| at + 1))
            .collect();
        Self {
            analysis,
            pinned,
            rows,
            starts,
            kept: BTreeMap::new(),
        }
    }

    fn row_at(&mut self, offset: usize) -> &mut PreviewRow {
        &mut self.rows[self.starts.partition_point(|&start| start <= offset) - 1]
    }

    fn trace(&mut self, offset: usize, place: usize, why: Why) -> &mut PreviewRow {
        let (why, id) = (
            if self.pinned.contains(&place) {
                Why::Pinned
            } else {
                why
            },
            line_id(self.analysis, place),
        );
        self.kept.entry(place).or_insert(why);
        let row = self.row_at(offset);
        row.ids
            .extend(Some(id).filter(|id| row.ids.last() != Some(id)));
        (row.place, row.why) = (row.place.or(Some(place)), row.why.or(Some(why)));
        row
    }

    fn trace_brief(
        &mut self,
        BriefLine {
            offset,
            section,
            source,
        }: BriefLine,
    ) {
        match source {
            Ok(place) => {
                self.trace(offset, place, section.into()).is_record = section == Section::Values
            }
            Err(key) => self.row_at(offset).ids = vec![format!("{BULLET}{key}")],
        }
    }

    /// Records come first, one to a line, and then the quotations in order.
    fn trace_prepared(&mut self, prepared: &Prepared, start: usize) {
        let (analysis, mut done) = (self.analysis, 0);
        let place = |label: &Label| analysis.place_of(*label);
        for record in &prepared.records {
            if let Some(source) = record.sources.first() {
                let row = self.trace(start + done, place(source), Why::SetsValue);
                row.replaced = record
                    .replaced
                    .iter()
                    .map(|(value, label)| ReplacedValue {
                        value: value.clone(),
                        place: place(label),
                    })
                    .collect();
            }
            self.row_at(start + done).is_record = true;
            done = (done + record.to_string().len() + 1).min(prepared.text.len());
        }
        for quote in &prepared.quotes {
            let words = &analysis.history().text()[quote.span.clone()];
            if let Some(found) = prepared.text[done..].find(words) {
                self.trace(start + done + found, quote.segment, quote.reason.into());
                done += found + words.len();
            }
        }
    }
}

#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct ReadSource {
    pub source: Source,
    pub offset: usize,
    pub limit: usize,
}

#[derive(Debug, Serialize, TS)]
pub struct SourceLines {
    pub lines: Vec<SourceLine>,
}

#[derive(Debug, Serialize, TS)]
pub struct SourceLine {
    pub id: String,
    pub label: String,
    /// These two are given on the first line of a turn.
    pub speaker: Option<String>,
    pub date: Option<String>,
    pub text: String,
    pub is_outdated: bool,
}

impl Operation for ReadSource {
    const NAME: &str = "read_source";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::GivenText;
    type Output = SourceLines;

    fn consent(&self) -> Option<Consent> {
        self.source.consent()
    }

    fn run(self, app: &App, _: &Call) -> Result<Reply<SourceLines>> {
        let material = Material::open(app, &self.source)?;
        let analysis = material.analysis();
        let lines = (self.offset..analysis.lines().len())
            .take(self.limit.min(MAX_SOURCE_LINES))
            .map(|place| {
                let line = analysis.line(place);
                SourceLine {
                    id: line_id(analysis, place),
                    label: match &material {
                        Material::Chat(opened) => line.speaker.map_or(String::new(), |_| {
                            format!("[{}]", opened.chat.turn_at(place))
                        }),
                        Material::History(_) => line.label.to_string(),
                    },
                    speaker: line.speaker.map(str::to_owned),
                    date: line.date.map(|date| date.to_string()),
                    text: tomc_engine::start_of(line.text, SHOWN_BYTES).into_owned(),
                    is_outdated: line.is_outdated,
                }
            });
        Ok(Reply::new(
            "",
            SourceLines {
                lines: lines.collect(),
            },
        ))
    }
}

/// Keeps a previewed history's result as a snapshot.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct SaveSnapshot {
    pub handoff: WriteHandoff,
}

impl Operation for SaveSnapshot {
    const NAME: &str = "save_snapshot";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Memory;
    type Output = ContextCard;

    fn consent(&self) -> Option<Consent> {
        Some(Consent::SaveSnapshots)
    }

    fn run(self, app: &App, call: &Call) -> Result<Reply<ContextCard>> {
        let written = Written::to_send(app, self.handoff.clone())?;
        let (Material::History(desk), Makeup::Prepared(prepared, task, _)) =
            (&written.material, &written.composed.makeup)
        else {
            return Err(Error::invalid(
                "A session's brief is not a snapshot.",
                "Save it to a notebook or a file.",
            ));
        };
        let (notebook, purges) = match &self.handoff.source {
            Source::Notebook(Some(name)) => (Some(name.trim()), desk.purges),
            _ => (None, app.store(|store| store.purges())?),
        };
        let (sizes, budget) = (
            Reduction::new(desk.analysis.tokens(), prepared.tokens),
            self.handoff.limits(DEFAULT_BRIEF_TOKENS).budget_tokens,
        );
        let drawn_from = desk
            .positions
            .get()
            .map(|positions| entries_behind(prepared, positions));
        let snapshot = new_snapshot(
            app,
            call,
            Outcome {
                task,
                text: prepared.text.clone(),
                notebook,
                drawn_from,
            },
            budget.min(u32::MAX as usize),
            sizes.input_tokens,
        );
        let card = ContextCard::new(&snapshot.header, &call.settings);
        match record(app, call, "selected", sizes, Some((snapshot, purges))).status {
            RecordStatus::Saved => Ok(Reply::new("Saved.", card)),
            _ => Err(Error::new(
                Code::DatabaseBusy,
                "The snapshot could not be saved.",
                "Try again in a moment.",
            )),
        }
    }
}
