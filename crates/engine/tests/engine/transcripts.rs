//! What briefs and the index of sessions copy from a transcript.

use jiff::Timestamp;
use tomc_engine::{
    Action, BriefRequest, Chat, Edits, Event, Limits, Outcome, Purpose, REDACTED, Redactor, Step,
    Transcript,
};

fn brief_of(transcript: &Transcript) -> String {
    let request = BriefRequest {
        purpose: Purpose::Handoff,
        task: None,
        limits: Limits {
            budget_tokens: 3000,
            max_chars: None,
        },
        client: "Claude Code",
        file: "chat.jsonl",
        last_active: Timestamp::UNIX_EPOCH,
        now: Timestamp::UNIX_EPOCH,
        repository: None,
        edits: Edits::default(),
        hidden: &[],
    };
    Chat::new(transcript).unwrap().brief(&request).unwrap().text
}

#[test]
fn a_coloured_key_is_redacted_in_every_copy() {
    let key = concat!("AKIA", "Q7ZL3XWP9RTM2KVB");
    let coloured = format!("\x1b[32m{key}\x1b[0m");
    let steps = [
        Step::User(format!("Why is this rejected {coloured} here")),
        Step::Call(
            Action::Run(format!("./deploy.sh '{coloured}'")),
            Outcome::Failed("denied".to_owned()),
        ),
    ];
    let transcript = Transcript {
        events: steps.map(|step| Event::new(None, step)).into(),
        ..Transcript::default()
    };
    let copies = [
        brief_of(&transcript),
        format!("{:?}", transcript.chunks().chunks),
        Redactor::default().redact(&transcript.name().unwrap()),
    ];
    for copy in copies {
        assert!(
            copy.contains(&format!("rejected {REDACTED} here")),
            "{copy}"
        );
        assert!(!copy.contains(key), "{copy}");
    }
}
