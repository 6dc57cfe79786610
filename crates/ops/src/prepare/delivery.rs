//! Remembers what each session was sent, so that its next result can hold only what has changed.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use jiff::{SignedDuration, Timestamp};
use serde::Serialize;
use tomc_engine::{Delivered, Delta, Limits, Prepared, count_tokens};
use ts_rs::TS;

use crate::core::app::lock;
use crate::core::kept::{KeptInMemory, KeptUntil};
use crate::core::random::random_hex;
use crate::input::history::HistoryVersion;
use crate::prepare::analyse::AnalysedSource;
use crate::{App, Call};

/// Only this many deliveries are remembered. A caller who names an older one gets a full result.
const MAX_DELIVERIES: usize = 32;
/// After this long, a result has probably left the model's context, so a delta would not help it.
const DELIVERY_LIFE: SignedDuration = SignedDuration::from_hours(2);
/// A model has to copy the id, so it has only this many hexadecimal digits.
const ID_DIGITS: usize = 11;
const UNCHANGED_TEXT: &str = "Nothing has changed.";

/// Tells the caller how the result was sent, and the id with which to ask for later changes.
#[derive(Debug, Clone, Serialize, TS)]
pub struct DeliveryReceipt {
    pub id: String,
    pub mode: DeliveryMode,
}

/// Whether the whole result was sent, only its changes, or only word that it has none.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum DeliveryMode {
    Full,
    Delta,
    Unchanged,
}

#[derive(Debug)]
struct Delivery {
    id: String,
    /// The session that received the result.
    session_id: Option<String>,
    version: HistoryVersion,
    at: Timestamp,
    delivered: Delivered,
}

impl Delivery {
    /// Whether `source` is the history that was delivered from, as it was then or as it has grown.
    fn is_from(&self, source: &AnalysedSource) -> bool {
        use HistoryVersion::{Notebook, Text};
        match (&self.version, &source.version) {
            (Notebook { id: before, .. }, Notebook { id: now, .. }) => before == now,
            (Text { hash: before }, Text { hash: now }) => {
                before == now || self.delivered.is_from(&source.analysis)
            }
            _ => false,
        }
    }
}

/// The latest deliveries, with the newest at the back. They are never written to disk.
#[derive(Debug, Default)]
pub(super) struct Deliveries(VecDeque<Arc<Delivery>>);

impl KeptInMemory for Deliveries {
    const LIFETIME: KeptUntil = KeptUntil::AnyDeletion;
}

impl Deliveries {
    fn find(&self, id: &str, now: Timestamp) -> Option<Arc<Delivery>> {
        self.0
            .iter()
            .find(|delivery| delivery.id == id && now.duration_since(delivery.at) < DELIVERY_LIFE)
            .cloned()
    }

    fn add(&mut self, delivery: Delivery) {
        self.0.push_back(Arc::new(delivery));
        if self.0.len() > MAX_DELIVERIES {
            self.0.pop_front();
        }
    }
}

/// Returns the text to send, and remembers the delivery. The text holds only the changes if
/// `since_delivery_id` names a delivery of the same source to the same session.
pub(super) fn deliver(
    app: &App,
    call: &Call,
    deliveries: &Mutex<Deliveries>,
    since_delivery_id: Option<&str>,
    source: &AnalysedSource,
    prepared: &Prepared,
    limits: Limits,
) -> (DeliveryReceipt, String) {
    let earlier = since_delivery_id.and_then(|id| lock(deliveries).find(id.trim(), app.now()));
    let mut delta = None;
    if let Some(earlier) = earlier
        && earlier.session_id.as_deref() == call.session_id()
        && earlier.is_from(source)
    {
        delta = earlier
            .delivered
            .delta_to(&source.analysis, prepared, limits);
    }
    let (mode, text) = match delta {
        Some(Delta::Changed(changes)) => (DeliveryMode::Delta, changes),
        Some(Delta::Unchanged) if count_tokens(UNCHANGED_TEXT) <= limits.budget_tokens => {
            (DeliveryMode::Unchanged, UNCHANGED_TEXT.to_owned())
        }
        _ => (DeliveryMode::Full, prepared.text.clone()),
    };

    let id = format!("d{}", random_hex(ID_DIGITS));
    let delivery = Delivery {
        id: id.clone(),
        session_id: call.session_id().map(str::to_owned),
        version: source.version.clone(),
        at: app.now(),
        delivered: Delivered::new(&source.analysis, prepared),
    };
    lock(deliveries).add(delivery);
    (DeliveryReceipt { id, mode }, text)
}
