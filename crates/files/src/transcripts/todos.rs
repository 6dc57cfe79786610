//! Follows an assistant's to-do list through the calls that change it.

use serde_json::Value;
use tomc_engine::{Todo, TodoState};

use super::fields::{items, non_blank};

/// A transcript keeps only this many open to-dos at each step.
const MAX_TODOS: usize = 100;

/// What one call does to the list.
pub(super) enum TodoCall {
    /// These are the whole list from now on.
    Replace(Vec<TodoChange>),
    /// These are added, or change the to-dos that have their ids.
    Merge(Vec<TodoChange>),
    /// This is added. If its id is in use, the numbers have started again and so has the list.
    Create(TodoChange),
}

/// What a call says of one to-do. What it does not say stays as it was.
pub(super) struct TodoChange {
    pub(super) id: Option<String>,
    text: Option<String>,
    state: Option<TodoState>,
}

impl TodoCall {
    /// Reads a call that gives a list of to-dos.
    pub(super) fn of_list(input: &Value) -> Self {
        let list = if input["todos"].is_null() {
            &input["plan"]
        } else {
            &input["todos"]
        };
        let changes = match list.as_str() {
            Some(checklist) => checklist.lines().filter_map(change_in_line).collect(),
            None => items(list).iter().map(change_in_list).collect(),
        };
        if input["merge"] == true {
            Self::Merge(changes)
        } else {
            Self::Replace(changes)
        }
    }

    /// Reads Claude Code's call that makes a single task.
    pub(super) fn creating(input: &Value) -> Self {
        Self::Create(change_of_task(input))
    }

    /// Reads Claude Code's call that changes a single task.
    pub(super) fn updating(input: &Value) -> Self {
        Self::Merge(vec![change_of_task(input)])
    }
}

/// The number in a result such as `Task #3 created successfully`.
pub(super) fn task_number_in(output: &str) -> Option<usize> {
    let (_, rest) = output.split_once('#')?;
    rest.split(|c: char| !c.is_ascii_digit())
        .next()?
        .parse()
        .ok()
}

fn change_of_task(input: &Value) -> TodoChange {
    let numeric_id = input["taskId"].as_u64().map(|id| id.to_string());
    TodoChange {
        id: non_blank(&input["taskId"]).or(numeric_id),
        text: non_blank(&input["subject"]),
        state: state_of(&input["status"]),
    }
}

fn change_in_list(item: &Value) -> TodoChange {
    let text = ["content", "step", "description", "title"]
        .iter()
        .find_map(|name| non_blank(&item[name]));
    TodoChange {
        id: non_blank(&item["id"]),
        text,
        state: state_of(&item["status"]),
    }
}

/// Reads a line such as `1. [in_progress] Add tests` or `- [x] Add tests`.
fn change_in_line(line: &str) -> Option<TodoChange> {
    let (_bullet, rest) = line.split_once('[')?;
    let (status, text) = rest.split_once(']')?;
    Some(TodoChange {
        id: None,
        text: Some(text.trim().to_owned()),
        state: state_of(&status.into()),
    })
}

fn state_of(status: &Value) -> Option<TodoState> {
    Some(match status.as_str()? {
        "in_progress" | "-" => TodoState::Started,
        "completed" | "done" | "x" | "cancelled" | "deleted" => TodoState::Closed,
        _ => TodoState::Pending,
    })
}

/// The list as it stands after some calls.
#[derive(Default)]
pub(super) struct TodoList(Vec<KnownTodo>);

struct KnownTodo {
    id: Option<String>,
    todo: Todo,
}

impl TodoList {
    pub(super) fn apply(&mut self, call: TodoCall) {
        let changes = match call {
            TodoCall::Replace(changes) => {
                self.0.clear();
                changes
            }
            TodoCall::Merge(changes) => changes,
            TodoCall::Create(change) => {
                if self.0.iter().any(|known| known.id == change.id) {
                    self.0.clear();
                }
                vec![change]
            }
        };
        for change in changes {
            let todo = self.find_or_add(change.id);
            if let Some(text) = change.text {
                todo.text = text;
            }
            if let Some(state) = change.state {
                todo.state = state;
            }
        }
    }

    fn find_or_add(&mut self, id: Option<String>) -> &mut Todo {
        if id.is_some()
            && let Some(index) = self.0.iter().position(|known| known.id == id)
        {
            return &mut self.0[index].todo;
        }
        let todo = Todo {
            text: String::new(),
            state: TodoState::Pending,
        };
        &mut self.0.push_mut(KnownTodo { id, todo }).todo
    }

    /// The to-dos that are still to be done.
    pub(super) fn open(&self) -> Vec<Todo> {
        let todos = self.0.iter().map(|known| &known.todo);
        todos
            .filter(|todo| !todo.text.is_empty() && todo.state != TodoState::Closed)
            .take(MAX_TODOS)
            .cloned()
            .collect()
    }
}
