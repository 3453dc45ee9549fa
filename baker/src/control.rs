//! What another thread may ask of a bake while it runs.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use dh_content::bake::BakedLightmap;

use crate::progress::{Phase, Progress, Span, ZoneSet};

/// How much of the machine a bake takes. It changes no byte of the result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// Short dispatches with a gap after each, and half of the cores.
    Gentle,
    /// All of it.
    Full,
}

/// Why a bake made nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BakeError {
    /// It was asked to stop.
    #[error("the bake was canceled")]
    Canceled,
    /// The map cannot be baked as it is.
    #[error("{0}")]
    Refused(String),
    /// The device could not be opened, or failed.
    #[error("{0}")]
    Device(String),
}

/// A handle on a running bake. Its clones share one state.
#[derive(Clone, Debug, Default)]
pub struct Control(Arc<State>);

#[derive(Debug)]
struct State {
    canceled: AtomicBool,
    gentle: AtomicBool,
    dispatch_microseconds: AtomicU32,
    device_memory: AtomicUsize,
    progress: Mutex<Progress>,
    preview: Mutex<Option<BakedLightmap>>,
}

impl Default for State {
    fn default() -> Self {
        Self {
            canceled: false.into(),
            gentle: false.into(),
            dispatch_microseconds: 40_000.into(),
            device_memory: usize::MAX.into(),
            progress: Mutex::default(),
            preview: Mutex::default(),
        }
    }
}

impl Control {
    const GENTLE_DISPATCH: Duration = Duration::from_millis(4);

    /// Stops the bake within tens of milliseconds.
    pub fn cancel(&self) {
        self.0.canceled.store(true, Relaxed);
    }

    /// Whether it was asked to stop.
    pub fn is_canceled(&self) -> bool {
        self.0.canceled.load(Relaxed)
    }

    /// The pace that it runs at now.
    pub fn pace(&self) -> Pace {
        match self.0.gentle.load(Relaxed) {
            true => Pace::Gentle,
            false => Pace::Full,
        }
    }

    /// Takes effect at the next dispatch, and the next piece of a parallel loop.
    pub fn set_pace(&self, pace: Pace) {
        self.0.gentle.store(pace == Pace::Gentle, Relaxed);
    }

    /// How long a dispatch should take at the full pace.
    pub fn set_dispatch_time(&self, time: Duration) {
        let microseconds = time.as_micros().clamp(100, 1_000_000) as u32;
        self.0.dispatch_microseconds.store(microseconds, Relaxed);
    }

    /// The most bytes of a device's memory that a bake which starts later takes. It never takes over half.
    pub fn set_device_memory(&self, bytes: usize) {
        self.0.device_memory.store(bytes, Relaxed);
    }

    pub(crate) fn device_memory(&self) -> usize {
        self.0.device_memory.load(Relaxed)
    }

    /// What it is doing now.
    pub fn progress(&self) -> Progress {
        held(&self.0.progress).clone()
    }

    /// The newest picture of a bake that was asked for previews, if it has not been taken yet.
    pub fn take_preview(&self) -> Option<BakedLightmap> {
        held(&self.0.preview).take()
    }

    pub(crate) fn offer_preview(&self, preview: Option<BakedLightmap>) {
        *held(&self.0.preview) = preview;
    }

    pub(crate) fn begin(&self, phase: Phase) {
        *held(&self.0.progress) = Progress {
            phase,
            ..Progress::default()
        };
    }

    /// Says how much of the present phase is done.
    pub(crate) fn advance(&self, fraction: f32) {
        let mut progress = held(&self.0.progress);
        progress.fraction = progress.fraction.max(fraction.min(1.0));
    }

    pub(crate) fn name_set(&self, set: Option<ZoneSet>) {
        held(&self.0.progress).set = set;
    }

    pub(crate) fn dispatch_time(&self) -> Duration {
        let full = Duration::from_micros(self.0.dispatch_microseconds.load(Relaxed).into());
        match self.pace() {
            Pace::Gentle => full.min(Self::GENTLE_DISPATCH),
            Pace::Full => full,
        }
    }

    pub(crate) fn check(&self) -> Result<(), BakeError> {
        match self.is_canceled() {
            true => Err(BakeError::Canceled),
            false => Ok(()),
        }
    }

    /// Does some work for each piece, on as many cores as the pace allows, until a cancel. A piece
    /// should take a few milliseconds at most.
    pub(crate) fn each<Piece: Send>(
        &self,
        pieces: impl Iterator<Item = Piece> + Send,
        work: impl Fn(Piece) + Sync,
    ) -> Result<(), BakeError> {
        let (pieces, done) = (Mutex::new(pieces), AtomicBool::new(false));
        let cores = rayon::current_num_threads();
        let run = |core: usize| {
            while !self.is_canceled() && !done.load(Relaxed) {
                if self.pace() == Pace::Gentle && core >= cores.div_ceil(2) {
                    std::thread::sleep(Duration::from_millis(1));
                    continue;
                }
                let piece = pieces.lock().expect("taking a piece never panics").next();
                match piece {
                    Some(piece) => work(piece),
                    None => done.store(true, Relaxed),
                }
            }
        };
        // Threads of its own, so that a long bake never holds up a Build in the shared pool.
        std::thread::scope(|scope| {
            for core in 1..cores {
                scope.spawn(move || run(core));
            }
            run(0);
        });
        self.check()
    }

    /// Does as [`Self::each`] does, while the bar crosses a span.
    pub(crate) fn each_within<Piece: Send>(
        &self,
        span: Span,
        pieces: impl ExactSizeIterator<Item = Piece> + Send,
        work: impl Fn(Piece) + Sync,
    ) -> Result<(), BakeError> {
        let count = pieces.len() as f32;
        self.each(pieces.enumerate(), |(index, piece)| {
            work(piece);
            self.advance(span.at((index + 1) as f32 / count));
        })
    }

    /// What some work makes of each piece, in the pieces' order.
    pub(crate) fn map<Piece: Sync, Made: Send + Default>(
        &self,
        span: Span,
        pieces: &[Piece],
        work: impl Fn(&Piece) -> Made + Sync,
    ) -> Result<Vec<Made>, BakeError> {
        let mut made: Vec<Made> = pieces.iter().map(|_| Made::default()).collect();
        let pairs = pieces.iter().zip(&mut made);
        self.each_within(span, pairs, |(piece, made)| *made = work(piece))?;
        Ok(made)
    }
}

fn held<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex
        .lock()
        .expect("nothing panics while it holds the state")
}
