//! The operation with which the window hands over a pasted history.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_messages::Message;
use ts_rs::TS;

use crate::handoff::analysed::HandoffInput;
use crate::input::Source;
use crate::input::history::pasted_id;
use crate::{App, Call, Effect, Operation, Reply, Result, Scope};

/// Holds a history in memory, so that it need not be sent with every keystroke.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct PasteHistory {
    pub text: String,
}

/// Names the pasted history in later calls.
#[derive(Debug, Serialize, TS)]
pub struct Pasted {
    pub source: Source,
}

impl Operation for PasteHistory {
    const NAME: &str = "paste_history";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Program;
    type Output = Pasted;

    fn run(self, app: &App, call: &Call) -> Result<Reply<Pasted>> {
        let source = Source::Pasted(pasted_id(&self.text));
        // Opening the text makes it the history that is held.
        HandoffInput::new(app, Source::Text(self.text).open(app, call)?)?;
        Ok(Reply::new(Message::default(), Pasted { source }))
    }
}
