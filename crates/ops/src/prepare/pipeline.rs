//! The one path from a source and a task to a result: analyse, choose, deliver, record, reply.

use tomc_engine::{Limits, Method, Prepared, Redactor, Request, count_tokens, default_budget};
use tomc_messages::message;
use tomc_store::Snapshot;

use crate::core::limits::check_task;
use crate::core::sizes::Reduction;
use crate::input::history::HistoryVersion;
use crate::prepare::analyse::{AnalysedSource, Extent, analyse};
use crate::prepare::delivery::{Deliveries, DeliveryMode, deliver};
use crate::prepare::message_list::{MessageList, result_as_messages};
use crate::prepare::reply::{Details, Preparation, PreparationStatus, SummaryFacts};
use crate::prepare::request::{PreparationRequest, ResultForm};
use crate::search::recall::DEFAULT_RECALL_TOKENS;
use crate::snapshots::record::{
    PendingSnapshot, RecordedMethod, RedactedResult, entries_behind, record,
};
use crate::{App, Call, Code, Error, Reply, Result};

pub(super) fn prepare(
    app: &App,
    call: &Call,
    request: &PreparationRequest<'_>,
) -> Result<Reply<Preparation>> {
    check_task(request.task)?;
    // Both are fetched before the source is read, so that a deletion meanwhile leaves no copy.
    let deliveries = app.kept::<Deliveries>();
    let purges = app.purges();

    let mut source = analyse(app, call, request)?;
    let budget = Budget::new(request, &source)?;
    let limits = Limits {
        budget_tokens: budget.total_tokens - budget.system_tokens,
        max_chars: request.cap.map(|cap| cap.on_text),
    };
    // A notebook has been weighed already, by the vectors that it stores.
    if source.meaning.is_none() && !source.analysis.fits(limits) {
        source.weigh_by_meaning(app, call, request.task);
    }
    let prepared = choose_lines(request, &source, limits)?;

    let since = request.since_delivery_id;
    let (receipt, text) = deliver(app, call, &deliveries, since, &source, &prepared, limits);
    let output_tokens = match receipt.mode {
        DeliveryMode::Full => prepared.tokens + budget.system_tokens,
        DeliveryMode::Delta | DeliveryMode::Unchanged => count_tokens(&text),
    };
    let input_tokens = match prepared.method {
        // A whole notebook is measured with its entries' numbers, so that it counts no loss.
        Method::Raw => prepared.tokens,
        Method::Selected => source.extent.scale_up(source.analysis.tokens()),
    };
    let sizes = Reduction::new(input_tokens, output_tokens);

    let snapshot = request.saves_snapshot.then(|| PendingSnapshot {
        snapshot: snapshot_of(app, call, request.task, &source, &prepared, budget),
        purges_before_reading: purges,
    });
    let context_record = record(app, call, prepared.method.into(), sizes, snapshot);

    let details = details_of(&source, &prepared);
    let facts = SummaryFacts {
        method: prepared.method,
        receipt: &receipt,
        sizes,
        details: &details,
        cap: request.cap,
        context_record: &context_record,
    };
    let summary = facts.summary() + source.remark.clone();
    let messages = match request.form {
        ResultForm::Text => None,
        ResultForm::MessageList => Some(result_as_messages(source.given_list, &prepared)),
    };
    let preparation = Preparation {
        status: PreparationStatus::Prepared,
        memory: text.clone(),
        messages,
        budget: Some(budget.total_tokens),
        max_chars: request.cap.map(|cap| cap.stated_max_chars),
        delivery: Some(receipt),
        context_reduction: Some(sizes),
        context_record,
        details: Some(details),
    };
    Ok(Reply::new(summary, preparation).with_body(text))
}

#[derive(Debug, Clone, Copy)]
struct Budget {
    total_tokens: usize,
    /// System messages that are sent beside the prepared text take this much of the total.
    system_tokens: usize,
}

impl Budget {
    fn new(request: &PreparationRequest<'_>, source: &AnalysedSource) -> Result<Self> {
        let source_tokens = source.analysis.tokens();
        let total_tokens = match (request.budget_tokens, &source.version) {
            (Some(given), _) => given,
            (None, HistoryVersion::Notebook { .. }) => DEFAULT_RECALL_TOKENS,
            (None, _) => default_budget(source_tokens),
        };
        // A history that fits is given whole, and its size already counts its system messages.
        let system_tokens = if source_tokens > total_tokens {
            source
                .given_list
                .as_ref()
                .map_or(0, MessageList::system_tokens)
        } else {
            0
        };
        if system_tokens >= total_tokens {
            let message = message!(prepare.system_too_long, system_tokens, total_tokens);
            return Err(Error::new(
                Code::BudgetTooSmall,
                message,
                message!(errors.fix_raise_budget),
            ));
        }
        Ok(Self {
            total_tokens,
            system_tokens,
        })
    }
}

fn choose_lines(
    request: &PreparationRequest<'_>,
    source: &AnalysedSource,
    limits: Limits,
) -> Result<Prepared> {
    let engine_request = Request {
        limits,
        omit_system: source.given_list.is_some(),
        meaning: source.meaning.as_ref(),
        ..Request::new(request.task, 0)
    };
    let prepared = match source.extent {
        Extent::Whole => source.analysis.prepare(&engine_request)?,
        // Even a part that fits must not be passed on as if it were the whole notebook.
        Extent::Part { .. } => source.analysis.select(&engine_request)?,
    };
    Ok(prepared)
}

/// A snapshot holds the whole result, so that it stands alone even when only a delta was sent.
fn snapshot_of(
    app: &App,
    call: &Call,
    task: &str,
    source: &AnalysedSource,
    prepared: &Prepared,
    budget: Budget,
) -> Snapshot {
    let all_text = [source.analysis.history().text(), task].join("\n\n");
    let redactor = Redactor::studying_with_known(&all_text, &source.filed_secrets);
    let positions = source.entry_positions.as_deref();
    let result = RedactedResult {
        task: &redactor.redact(task),
        text: redactor.redact(&prepared.text),
        notebook_name: source.version.notebook_name(),
        drawn_from: positions.map(|positions| entries_behind(prepared, positions)),
        budget_tokens: budget.total_tokens,
        input_tokens: source.analysis.tokens(),
    };
    result.into_snapshot(app, call)
}

fn details_of(source: &AnalysedSource, prepared: &Prepared) -> Details {
    let history = source.analysis.history();
    Details {
        method: RecordedMethod::from(prepared.method).name().to_owned(),
        lines: source.extent.scale_up(history.line_count()),
        kept_lines: prepared.whole_lines(history),
        records: prepared.records.len(),
        nothing_matches: prepared.nothing_matches,
        hit_char_cap: prepared.hit_char_cap,
        rankings: source.rankings.clone(),
    }
}
