//! What the features hold in memory between calls. It is kept by type, so that the app need not know them.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

/// How long something is held. Whatever ends a longer life also ends the shorter ones.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Lifetime {
    /// It may hold stored text, so it goes when any process deletes anything.
    UntilDeletion,
    /// It holds a history that was never stored.
    UntilWindowCloses,
    UntilErased,
}

/// A feature's own state. Fetch it before reading what will go into it: if a deletion falls in between, the text then
/// lands in a copy that the app has already let go of.
pub(crate) trait Held: Default + Send + 'static {
    const LIFETIME: Lifetime;
}

#[derive(Debug, Default)]
pub(crate) struct HeldByType(HashMap<TypeId, (Lifetime, Arc<dyn Any + Send + Sync>)>);

impl HeldByType {
    pub(crate) fn get<T: Held>(&mut self) -> Arc<Mutex<T>> {
        let make = || {
            (
                T::LIFETIME,
                Arc::new(Mutex::new(T::default())) as Arc<dyn Any + Send + Sync>,
            )
        };
        let (_, held) = self.0.entry(TypeId::of::<T>()).or_insert_with(make);
        Arc::clone(held)
            .downcast()
            .expect("each value is kept under its own type")
    }

    pub(crate) fn end(&mut self, lifetime: Lifetime) {
        self.0.retain(|_, (own, _)| *own > lifetime);
    }
}
