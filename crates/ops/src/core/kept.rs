//! What the features hold in memory between calls.
//!
//! Each value is kept under its type, so that the app need not know the features.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

/// How long something is held. Whatever ends a longer life also ends the shorter ones.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum KeptUntil {
    /// The value may hold stored text, so it goes when any process deletes anything.
    AnyDeletion,
    /// The value holds a history that was never stored.
    WindowCloses,
    /// The value goes only when the user erases everything.
    Erased,
    /// The value holds nothing of the user's.
    ProcessEnds,
}

/// A feature's own state.
///
/// Fetch it before reading what will go into it. If a deletion falls in between, the text then
/// lands in a copy that the app has already let go of.
pub(crate) trait KeptInMemory: Default + Send + 'static {
    const LIFETIME: KeptUntil;
}

/// One value of each type that a feature has asked for.
#[derive(Debug, Default)]
pub(crate) struct KeptByType(HashMap<TypeId, Slot>);

#[derive(Debug)]
struct Slot {
    lifetime: KeptUntil,
    value: Arc<dyn Any + Send + Sync>,
}

impl KeptByType {
    /// The value of this type, which starts as the type's default.
    pub(crate) fn get<T: KeptInMemory>(&mut self) -> Arc<Mutex<T>> {
        let slot = self.0.entry(TypeId::of::<T>()).or_insert_with(|| Slot {
            lifetime: T::LIFETIME,
            value: Arc::new(Mutex::new(T::default())),
        });
        Arc::clone(&slot.value)
            .downcast()
            .expect("each value is kept under its own type")
    }

    /// Drops the values that have this lifetime or a shorter one.
    pub(crate) fn end(&mut self, lifetime: KeptUntil) {
        self.0.retain(|_, slot| slot.lifetime > lifetime);
    }
}
