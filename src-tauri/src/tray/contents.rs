//! Gathers what the tray's icon and menu show.

use tauri::{AppHandle, Manager};
use tomc_ops::admin::settings::GetSettings;
use tomc_ops::admin::usage::GetUsageByDay;
use tomc_ops::core::settings::Settings;
use tomc_ops::input::Source;
use tomc_ops::sessions::{ListSessions, SessionCard, SessionState};
use tomc_ops::snapshots::browse::ListContexts;
use tomc_ops::{Result, one_line};

use crate::alerts;
use crate::desktop::Desktop;
use crate::locale::Locale;
use crate::notifications::notify_of_limit;

// These keep the menu small enough to take in at a glance. The window lists the rest.
const MAX_SESSIONS: usize = 6;
const MAX_SNAPSHOTS: u32 = 5;
const MAX_TITLE_CHARS: usize = 48;

#[derive(Debug, PartialEq)]
pub(super) struct Contents {
    pub(super) settings: Settings,
    pub(super) limited_sessions: Vec<Offer>,
    pub(super) other_sessions: Vec<Offer>,
    pub(super) snapshots: Vec<Offer>,
    /// A session has hit its limit, and the user has not handed it off yet.
    pub(super) is_handoff_awaited: bool,
    /// This is negative if today's results were longer than their inputs.
    pub(super) tokens_reduced_today: i64,
}

/// A handoff that one click copies.
#[derive(Debug, PartialEq)]
pub(super) struct Offer {
    pub(super) source: Source,
    pub(super) label: String,
}

impl Contents {
    /// Reads the data, and on the way announces each session that has just hit its limit.
    pub(super) fn load(handle: &AppHandle, locale: Locale) -> Result<Self> {
        let desktop = handle.state::<Desktop>();
        let settings = desktop.run(GetSettings {})?;
        let sessions = desktop.run(ListSessions::default())?.sessions;
        let snapshots = snapshot_offers(&desktop)?;
        if settings.enabled {
            for session in alerts::take_new_limits(&sessions) {
                notify_of_limit(handle, locale, session);
            }
        }
        let (limited, others): (Vec<_>, Vec<_>) = sessions
            .into_iter()
            .partition(|session| session.state == SessionState::Limited);
        let today = desktop.run(GetUsageByDay { days: 0 })?.today;
        Ok(Self {
            settings,
            limited_sessions: session_offers(&limited),
            other_sessions: session_offers(&others),
            snapshots,
            is_handoff_awaited: settings.enabled && alerts::is_handoff_awaited(),
            tokens_reduced_today: today.reduction.reduced_tokens,
        })
    }
}

fn session_offers(sessions: &[SessionCard]) -> Vec<Offer> {
    sessions
        .iter()
        .filter_map(session_offer)
        .take(MAX_SESSIONS)
        .collect()
}

/// A session has a title only once its transcript has been read, and only then has it a handoff.
fn session_offer(session: &SessionCard) -> Option<Offer> {
    let title = one_line(session.title.as_ref()?, MAX_TITLE_CHARS);
    Some(Offer {
        source: alerts::source_of(session),
        label: format!("{title} · {}", session.client),
    })
}

fn snapshot_offers(desktop: &Desktop) -> Result<Vec<Offer>> {
    let listed = desktop.run(ListContexts {
        limit: Some(MAX_SNAPSHOTS),
    })?;
    let offers = listed.contexts.into_iter().map(|snapshot| Offer {
        label: one_line(&snapshot.title, MAX_TITLE_CHARS),
        source: Source::Snapshot(snapshot.id),
    });
    Ok(offers.collect())
}
