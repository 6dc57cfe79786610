//! Adds calls of tools to a transcript, and gives each the result that comes for it later.

use serde_json::Value;
use tomc_engine::{Action, Event, Outcome, Receipt, Step};

use super::ending::Ending;
use super::{Fingerprint, KnownCall, NO_ID, TranscriptBuilder};
use crate::transcripts::dialogs::Dialog;
use crate::transcripts::reports::report_in;
use crate::transcripts::todos::{TodoCall, TodoList, task_number_in};
use crate::transcripts::tools::{self, ExpectedOutput, ToolCall};

impl TranscriptBuilder {
    /// Adds a call of the tool `name`.
    pub(in crate::transcripts) fn call(&mut self, id: &str, name: &str, input: &Value) {
        let output = tools::expected_output(name, input);
        match output {
            ExpectedOutput::Answers => {
                self.dialogs.insert(Fingerprint::of(id), Dialog::of(input));
            }
            ExpectedOutput::Approval => {
                let plan = self.plan_draft.proposed_by(input).to_owned();
                self.propose(&plan);
            }
            _ => {}
        }
        match tools::interpret(name, input) {
            ToolCall::Plans(call) => self.change_todos(id, call, output),
            ToolCall::Acts(Action::Run(command)) => {
                let folder = tools::folder_in(input).or(self.shell_folder.as_deref());
                let project = self.header.folder.as_deref().unwrap_or_default();
                let command = tools::command_in_folder(command, folder.unwrap_or(project), project);
                self.act(id, Action::Run(command), output);
            }
            ToolCall::Acts(action) => {
                if let Action::Change(files) = &action
                    && let [file] = &files[..]
                {
                    self.plan_draft.take_change(&file.path, input);
                }
                self.act(id, action, output);
            }
        }
    }

    /// Adds a call whose action is known, unless another record has told of it.
    pub(in crate::transcripts) fn act(&mut self, id: &str, action: Action, output: ExpectedOutput) {
        if id == NO_ID || self.known_call(id).is_none() {
            self.expect(id, output);
            self.push(Step::Call(action, Outcome::Unknown));
        }
    }

    fn expect(&mut self, id: &str, output: ExpectedOutput) {
        let position = self.end();
        self.calls
            .insert(Fingerprint::of(id), KnownCall { position, output });
    }

    /// Makes the next result with this id go to no call.
    pub(in crate::transcripts) fn forget_call(&mut self, id: &str) {
        self.calls.remove(&Fingerprint::of(id));
    }

    fn known_call(&self, id: &str) -> Option<KnownCall> {
        self.calls.get(&Fingerprint::of(id)).copied()
    }

    /// The event's list stays empty until the end, because an earlier call may yet be taken back.
    fn change_todos(&mut self, id: &str, mut call: TodoCall, output: ExpectedOutput) {
        if let TodoCall::Create(change) = &mut call {
            // The result will give the task's number, which is most likely the next one.
            self.task_number = self.task_number.saturating_add(1);
            change.id = Some(self.task_number.to_string());
        }
        self.expect(id, output);
        self.todo_calls.push((self.end(), call));
        self.push(Step::Todos(Vec::new()));
    }

    fn number_task(&mut self, position: usize, number: usize) {
        let call = self
            .todo_calls
            .iter_mut()
            .rfind(|(known, _)| *known == position);
        if let Some((_, TodoCall::Create(change))) = call {
            change.id = Some(number.to_string());
            self.task_number = number;
        }
    }

    /// Gives each to-do event that is still live the list as it then stood.
    pub(super) fn replay_todos(&mut self) {
        let mut list = TodoList::default();
        for (position, call) in std::mem::take(&mut self.todo_calls) {
            if let Some(Step::Todos(open)) = self.step_mut(position) {
                list.apply(call);
                *open = list.open();
            }
        }
    }

    pub(in crate::transcripts) fn expected_output(&self, id: &str) -> ExpectedOutput {
        self.known_call(id)
            .map_or(ExpectedOutput::Ordinary, |call| call.output)
    }

    pub(in crate::transcripts) fn is_command(&self, id: &str) -> bool {
        let step = self
            .known_call(id)
            .and_then(|call| self.step(call.position));
        matches!(step, Some(Step::Call(Action::Run(_), _)))
    }

    /// Whether the output of this call could change what a brief says. Most outputs are never
    /// decoded.
    pub(in crate::transcripts) fn wants_output(&self, id: &str) -> bool {
        self.is_command(id) || self.expected_output(id) != ExpectedOutput::Ordinary
    }

    /// Takes away a call's outcome, for a fuller account of it that has come.
    pub(in crate::transcripts) fn reopen(&mut self, id: &str) {
        if let Some(call) = self.known_call(id)
            && let Some(Step::Call(_, outcome)) = self.step_mut(call.position)
        {
            *outcome = Outcome::Unknown;
        }
    }

    /// Gives a call its outcome, unless it has one.
    pub(in crate::transcripts) fn settle(&mut self, id: &str, ending: Ending, output: &str) {
        self.settle_with_fields(id, ending, output, &Value::Null);
    }

    /// As [`Self::settle`], where the client has also recorded a dialog's answers as `fields`.
    pub(in crate::transcripts) fn settle_with_fields(
        &mut self,
        id: &str,
        ending: Ending,
        output: &str,
        fields: &Value,
    ) {
        let Some(call) = self.known_call(id) else {
            return;
        };
        if call.output == ExpectedOutput::TaskNumber
            && let Some(number) = task_number_in(output)
        {
            self.number_task(call.position, number);
        }
        let Some(Event {
            step: Step::Call(action, outcome @ Outcome::Unknown),
            receipts,
            ..
        }) = &mut self.events[call.position]
        else {
            return;
        };
        match ending {
            Ending::Exited(exit) => {
                *outcome = Outcome::of(action, exit, output);
                *receipts = [&Receipt::all_in(action, output), &receipts[..]]
                    .concat()
                    .into();
            }
            Ending::Declined => *outcome = Outcome::Declined,
            Ending::Unfinished => {}
        }
        let dialog = self.dialogs.remove(&Fingerprint::of(id));
        if ending != Ending::DONE {
            return;
        }
        match (call.output, dialog) {
            (ExpectedOutput::Brief, _) => self.say(Step::Brief, &tools::brief_in(output)),
            (ExpectedOutput::Report, _) => self.report(report_in(output)),
            (_, Some(dialog)) => self.say(Step::Aside, &dialog.answered(fields, output)),
            _ => {}
        }
    }
}
