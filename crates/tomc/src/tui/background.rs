//! Runs operations on other threads, and hands their results back to the one that draws.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;

use tomc_ops::{App, Caller, Error, Operation, Reply, Result};

use super::screens::Tab;
use super::ui::Ui;

/// As much as the main thread has, on which the command line runs the same operations.
const STACK_BYTES: usize = 8 << 20;

/// An operation reports its progress to a plain function, so the figures are kept here.
static DONE: AtomicUsize = AtomicUsize::new(0);
static TOTAL: AtomicUsize = AtomicUsize::new(0);

fn note_progress(done: usize, total: usize) {
    DONE.store(done, Ordering::Relaxed);
    TOTAL.store(total, Ordering::Relaxed);
}

/// The operations, as the person at this terminal may call them.
pub(crate) struct Operations {
    pub(crate) app: App,
    pub(crate) caller: Caller,
}

impl Operations {
    pub(crate) fn perform<O: Operation>(&self, operation: O) -> Result<Reply<O::Output>> {
        self.app.perform(operation, &self.caller)
    }

    pub(crate) fn data<O: Operation>(&self, operation: O) -> Result<O::Output> {
        Ok(self.perform(operation)?.data)
    }
}

/// Something that is looked up again and again, and of which only the latest answer matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Lookup {
    List(Tab),
    Preview(Tab),
    SessionText,
    /// What a dialog is waiting for.
    Dialog,
    Changes,
}

type Update = Box<dyn FnOnce(&mut Ui) + Send>;
type Job = Box<dyn FnOnce(&Operations) -> Update + Send>;

enum Kind {
    Lookup(Lookup),
    Change,
    LongWork,
}

pub(crate) struct Background {
    pub(crate) operations: Arc<Operations>,
    sender: mpsc::Sender<(Kind, Update)>,
    finished: mpsc::Receiver<(Kind, Update)>,
    /// The lookups that are running, each with the one that is to follow it.
    lookups: HashMap<Lookup, Option<Job>>,
    changes: Vec<JoinHandle<()>>,
    running: usize,
    /// What the long work that is running is called.
    long_work: Option<String>,
}

impl Background {
    pub(crate) fn new(app: App) -> Self {
        let caller = crate::environment::person_at_terminal(note_progress);
        let (sender, finished) = mpsc::channel();
        Self {
            operations: Arc::new(Operations { app, caller }),
            sender,
            finished,
            lookups: HashMap::new(),
            changes: Vec::new(),
            running: 0,
            long_work: None,
        }
    }

    /// Runs a lookup once the last one of its kind has ended. One that was still waiting is dropped.
    pub(crate) fn look<T: Send + 'static>(
        &mut self,
        lookup: Lookup,
        work: impl FnOnce(&Operations) -> Result<T> + Send + 'static,
        then: impl FnOnce(&mut Ui, Result<T>) + Send + 'static,
    ) {
        let job = job_of(work, then);
        if let Some(next) = self.lookups.get_mut(&lookup) {
            *next = Some(job);
        } else {
            self.start_lookup(lookup, job);
        }
    }

    fn start_lookup(&mut self, lookup: Lookup, job: Job) {
        self.lookups.insert(lookup, None);
        self.start(Kind::Lookup(lookup), job);
    }

    /// Runs a change, which is finished even if the user quits.
    pub(crate) fn change<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(&Operations) -> Result<T> + Send + 'static,
        then: impl FnOnce(&mut Ui, Result<T>) + Send + 'static,
    ) {
        self.changes.retain(|change| !change.is_finished());
        let change = self.start(Kind::Change, job_of(work, then));
        self.changes.extend(change);
    }

    /// Runs work whose progress is shown. It must be a job that a later process can take up, since
    /// quitting does not wait for it.
    pub(crate) fn work_for_long<T: Send + 'static>(
        &mut self,
        name: String,
        work: impl FnOnce(&Operations) -> Result<T> + Send + 'static,
        then: impl FnOnce(&mut Ui, Result<T>) + Send + 'static,
    ) {
        note_progress(0, 0);
        self.long_work = Some(name);
        self.start(Kind::LongWork, job_of(work, then));
    }

    fn start(&mut self, kind: Kind, job: Job) -> Option<JoinHandle<()>> {
        let (operations, sender) = (Arc::clone(&self.operations), self.sender.clone());
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        let started = thread.spawn(move || _ = sender.send((kind, job(&operations))));
        self.running += 1;
        if let Err(error) = &started {
            let error = Error::internal(error);
            let report: Update = Box::new(move |ui| ui.report(&error));
            _ = self.sender.send((Kind::Change, report));
        }
        started.ok()
    }

    /// The change that some finished work makes to the UI.
    pub(crate) fn next_update(&mut self) -> Option<Update> {
        let (kind, update) = self.finished.try_recv().ok()?;
        self.running -= 1;
        match kind {
            Kind::Lookup(lookup) => {
                if let Some(Some(next)) = self.lookups.remove(&lookup) {
                    self.start_lookup(lookup, next);
                }
            }
            Kind::LongWork => self.long_work = None,
            Kind::Change => {}
        }
        Some(update)
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.running == 0
    }

    pub(crate) fn is_looking(&self, lookup: Lookup) -> bool {
        self.lookups.contains_key(&lookup)
    }

    /// The name of the long work, with how much of it is done and how much there is.
    pub(crate) fn progress(&self) -> Option<(&str, usize, usize)> {
        let name = self.long_work.as_deref()?;
        Some((
            name,
            DONE.load(Ordering::Relaxed),
            TOTAL.load(Ordering::Relaxed),
        ))
    }

    pub(crate) fn finish_changes(&mut self) {
        for change in self.changes.drain(..) {
            _ = change.join();
        }
    }
}

/// A panic in the work becomes an error, so that the user keeps the screen and what they typed.
fn job_of<T: Send + 'static>(
    work: impl FnOnce(&Operations) -> Result<T> + Send + 'static,
    then: impl FnOnce(&mut Ui, Result<T>) + Send + 'static,
) -> Job {
    Box::new(move |operations| {
        let outcome = catch_unwind(AssertUnwindSafe(|| work(operations)))
            .unwrap_or_else(|_| Err(Error::internal("panic")));
        Box::new(move |ui| then(ui, outcome))
    })
}
