//! How far a build has come, shared with whoever watches it.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// How many dependencies' shares of the bar the pallet that was asked for gets.
const OWN_SHARE: f32 = 8.0;

/// The stages of a build, in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Stage {
    /// Finding the pallet's files and its dependencies.
    #[default]
    Resolve,
    /// Reading maps and materials.
    Validate,
    /// Following their references.
    Collect,
    /// Importing models and pictures.
    Assets,
    /// Writing the pallet.
    Package,
}

impl Stage {
    /// The part of the bar that it fills.
    fn span(self) -> (f32, f32) {
        match self {
            Self::Resolve => (0.0, 0.05),
            Self::Validate => (0.05, 0.2),
            Self::Collect => (0.2, 0.25),
            Self::Assets => (0.25, 0.9),
            Self::Package => (0.9, 1.0),
        }
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Resolve => "resolve",
            Self::Validate => "validate",
            Self::Collect => "collect",
            Self::Assets => "assets",
            Self::Package => "package",
        })
    }
}

/// A view of one build from another thread, and the way to stop it. Clones share one state.
///
/// Each pallet that is compiled, a dependency too, goes through the stages from the first, while
/// the fraction covers them all and never goes back.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    canceled: AtomicBool,
    state: Mutex<State>,
}

#[derive(Debug, Default)]
struct State {
    stage: Stage,
    file: Option<Arc<str>>,
    done: usize,
    steps: usize,
    /// The pallet in hand is followed by this many.
    pallets_after: usize,
    pallets: usize,
    /// The fraction that earlier stages reached.
    reached: f32,
}

impl State {
    fn fraction(&self) -> f32 {
        let (start, end) = self.stage.span();
        let within = start + (end - start) * self.done as f32 / self.steps.max(1) as f32;
        // Dependencies are mostly built already, so each gets a small share of the bar.
        let dependencies = self.pallets.saturating_sub(1) as f32;
        let whole = dependencies + OWN_SHARE;
        let before = dependencies - self.pallets_after as f32;
        let share = if self.pallets_after == 0 {
            OWN_SHARE
        } else {
            1.0
        };
        ((before + share * within) / whole).clamp(self.reached, 1.0)
    }
}

impl Progress {
    /// The progress of a build that has not begun.
    pub fn new() -> Self {
        Self::default()
    }

    /// The stage that the build is in.
    pub fn stage(&self) -> Stage {
        self.state().stage
    }

    /// The file that it last took up in this stage, by its path in the pallet.
    pub fn file(&self) -> Option<Arc<str>> {
        self.state().file.clone()
    }

    /// How much is done, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        self.state().fraction()
    }

    /// Asks the build to stop at its next file, mesh or picture. It then writes nothing.
    pub fn cancel(&self) {
        self.0.canceled.store(true, Ordering::Relaxed);
    }

    /// Whether [`Self::cancel`] was called, which tells a stopped build from a failed one.
    pub fn is_canceled(&self) -> bool {
        self.0.canceled.load(Ordering::Relaxed)
    }

    pub(crate) fn enter(&self, stage: Stage, steps: usize) {
        let mut state = self.state();
        state.reached = state.fraction();
        (state.stage, state.file, state.done, state.steps) = (stage, None, 0, steps);
    }

    /// Corrects the number of the stage's steps.
    pub(crate) fn recount(&self, steps: usize) {
        let mut state = self.state();
        (state.reached, state.steps) = (state.fraction(), steps);
    }

    /// Takes up one of the build's pallets, counted from 0.
    pub(crate) fn enter_pallet(&self, index: usize, count: usize) {
        self.enter(Stage::Resolve, 1);
        let mut state = self.state();
        (state.pallets, state.pallets_after) = (count, count - 1 - index);
    }

    pub(crate) fn finish(&self) {
        self.enter(Stage::Package, 1);
        self.state().done = 1;
    }

    /// Does one of the stage's steps, on the named file.
    pub(crate) fn step<T>(&self, file: &str, work: impl FnOnce() -> T) -> T {
        self.state().file = Some(file.into());
        let result = work();
        self.state().done += 1;
        result
    }

    /// A place where the build may stop.
    pub(crate) fn proceed(&self) -> Result<(), String> {
        match self.is_canceled() {
            true => Err("the build was canceled".into()),
            false => Ok(()),
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
