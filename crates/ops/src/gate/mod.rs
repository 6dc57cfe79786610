//! The one way into an operation. It applies the caller's rights, pauses and consent, and does the
//! upkeep that is due.

mod identify;
mod lookups;
pub(crate) mod registry;
mod typescript;
mod upkeep;

use tomc_messages::message;

use crate::core::app::warm_up_for_notes;
use crate::core::call::SessionPause;
use crate::core::settings::Settings;
use crate::{
    App, Call, Caller, Code, Consent, Effect, Error, Operation, Reply, Result, Right, Scope,
};
use identify::{SessionArguments, identify, without_session};

impl App {
    /// Runs an operation, if this caller may run it now.
    pub fn perform<O: Operation>(&self, operation: O, caller: &Caller) -> Result<Reply<O::Output>> {
        pass(self, operation, caller, &SessionArguments::default(), None)
    }
}

/// Takes an operation through every check, in the order in which a caller should hear of them.
/// `notebook` is the one that its arguments name.
fn pass<O: Operation>(
    app: &App,
    operation: O,
    caller: &Caller,
    session: &SessionArguments,
    notebook: Option<&str>,
) -> Result<Reply<O::Output>> {
    if caller.is_assistant && O::TOOL.is_none() {
        return Err(Error::new(
            Code::Forbidden,
            message!(consent.only_a_person),
            message!(consent.fix_only_a_person),
        ));
    }
    check_rights(&operation, caller, notebook)?;
    if O::JUDGES_NOTES {
        warm_up_for_notes();
    }
    let scope = operation.scope(app);
    let call = open_call(app, scope, caller, session)?;
    if let Some(pause) = pause_on(&call, scope) {
        return match operation.result_while_paused() {
            Some(result) => Ok(Reply::new(pause.with_fix(), result)),
            None => Err(pause),
        };
    }
    if let Some(consent) = operation.consent() {
        check_consent(&call, consent)?;
    }
    let started = app.now();
    let mut outcome = operation.run(app, &call);
    if let (Ok(reply), Some(remark)) = (&mut outcome, call.sharing_remark.get()) {
        reply.summary += remark.clone();
    }
    if O::EFFECT != Effect::Read && !caller.must_be_quick {
        let remark = upkeep::write_out_shared_notebooks(app, started);
        if let Ok(reply) = &mut outcome {
            reply.summary += remark;
        }
    }
    if !caller.must_be_quick {
        upkeep::after_call(app);
    }
    outcome
}

fn check_rights<O: Operation>(
    operation: &O,
    caller: &Caller,
    notebook: Option<&str>,
) -> Result<()> {
    let reads_sessions = matches!(
        operation.consent(),
        Some(Consent::ReadTranscripts | Consent::SearchSessions)
    );
    let right = if reads_sessions {
        Right::Sessions
    } else {
        operation.right()
    };
    if !caller.has_right(right) {
        return Err(right.refusal());
    }
    let is_within_limits = match notebook {
        Some(name) => caller.may_use(name),
        None => O::HEEDS_NOTEBOOK_LIMITS || reads_sessions || !caller.is_limited_to_notebooks(),
    };
    if !is_within_limits {
        let (message, fix) = (
            message!(consent.other_notebook),
            message!(consent.fix_other_notebook),
        );
        return Err(Error::new(Code::Forbidden, message, fix));
    }
    Ok(())
}

/// Finds the call's settings and session, if its scope needs the database at all.
fn open_call(app: &App, scope: Scope, caller: &Caller, session: &SessionArguments) -> Result<Call> {
    if scope == Scope::Program {
        return Ok(without_session(caller, Settings::default()));
    }
    let kept_up = if caller.must_be_quick {
        Ok(())
    } else {
        app.keep_up()
    };
    match kept_up.and_then(|()| identify(app, caller, session)) {
        // A text that the caller gave can be prepared even when the database cannot be used.
        Err(error) if scope == Scope::GivenText && error.code.is_database_fault() => {
            Ok(without_session(caller, Settings::default()))
        }
        call => call,
    }
}

/// The pause that stops this call, if there is one.
fn pause_on(call: &Call, scope: Scope) -> Option<Error> {
    let is_subject_to_pauses = match scope {
        Scope::Program | Scope::Housekeeping => false,
        Scope::Browsing => call.caller.is_assistant,
        Scope::Memory | Scope::GivenText => true,
    };
    if !is_subject_to_pauses {
        return None;
    }
    let (message, fix) = match (call.settings.enabled, call.session_pause) {
        (true, None) => return None,
        (false, _) => (message!(consent.paused), message!(consent.fix_paused)),
        (true, Some(SessionPause::Certain)) => (
            message!(consent.session_paused),
            message!(consent.fix_session_paused),
        ),
        (true, Some(SessionPause::Presumed)) => (
            message!(consent.session_seems_paused),
            message!(consent.fix_session_seems_paused),
        ),
    };
    Some(Error::new(Code::Paused, message, fix))
}

fn check_consent(call: &Call, consent: Consent) -> Result<()> {
    match consent {
        Consent::SaveSnapshots if !call.settings.save_contexts => Err(Error::new(
            Code::SavingDisabled,
            message!(consent.saving_off),
            message!(consent.fix_saving_off),
        )),
        Consent::ReadTranscripts if !call.settings.read_transcripts => Err(Error::new(
            Code::ReadingDisabled,
            message!(consent.reading_off),
            message!(consent.fix_reading_off),
        )),
        Consent::SearchSessions if !call.settings.search_sessions => Err(Error::new(
            Code::ReadingDisabled,
            message!(consent.searching_off),
            message!(consent.fix_searching_off),
        )),
        Consent::SaveSnapshots | Consent::ReadTranscripts | Consent::SearchSessions => Ok(()),
    }
}
