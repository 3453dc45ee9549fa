//! What went wrong, the traps for panics and hangs, and the trail of steps that led there.

use std::backtrace::Backtrace;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

const TRAIL: &str = "steps.txt";
const STEPS_SHOWN: usize = 30;
const CALLS_SHOWN: usize = 14;

/// Something that the editor must never do.
pub(crate) struct Fault(pub String);

pub(crate) type Checked<T = ()> = Result<T, Fault>;

impl<E: Display> From<E> for Fault {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

static PANIC: Mutex<Option<String>> = Mutex::new(None);
static HAS_MOVED: AtomicBool = AtomicBool::new(true);

/// Keeps the first panic of any thread, also one that the editor catches and survives.
pub(crate) fn trap_panics() {
    std::panic::set_hook(Box::new(|panic| {
        let (thread, trace) = (std::thread::current(), Backtrace::force_capture());
        let mut text = format!("thread {} {panic}", thread.name().unwrap_or("?"));
        let trace = trace.to_string();
        let is_ours = |line: &&str| line.contains("dh_") || line.contains("halcyon");
        for call in trace.lines().filter(is_ours).skip(1).take(CALLS_SHOWN) {
            text = text + "\n" + call;
        }
        let mut kept = PANIC.lock().unwrap_or_else(PoisonError::into_inner);
        kept.get_or_insert(text);
    }));
}

/// The panic since the last call, if there was one.
pub(crate) fn take_panic() -> Checked {
    let panic = PANIC.lock().unwrap_or_else(PoisonError::into_inner).take();
    panic.map_or(Ok(()), |text| Err(Fault(text)))
}

/// Ends the process once `patience` has passed with no [`note_progress`].
pub(crate) fn trap_hangs(root: PathBuf, seed: u64, patience: Duration) {
    std::thread::spawn(move || {
        while HAS_MOVED.swap(false, Ordering::Relaxed) {
            std::thread::sleep(patience);
        }
        eprintln!("FAULT with seed {seed}: no frame ended in {patience:?}");
        eprintln!("{}", last_steps(&root));
        std::process::exit(1);
    });
}

pub(crate) fn note_progress() {
    HAS_MOVED.store(true, Ordering::Relaxed);
}

/// What the monkey has done. It is written unbuffered, so that it outlives an abort.
pub(crate) struct Trail {
    file: File,
    began: Instant,
}

impl Trail {
    pub(crate) fn open(root: &Path) -> io::Result<Self> {
        let mut options = File::options();
        let file = options.create(true).append(true).open(root.join(TRAIL))?;
        let began = Instant::now();
        Ok(Self { file, began })
    }

    pub(crate) fn begin(&self, step: u64, name: &str) {
        let seconds = self.began.elapsed().as_secs_f32();
        self.write(format!("\n{step} at {seconds:.2} s, {name}:"));
    }

    pub(crate) fn add(&self, what: impl Display) {
        self.write(format!(" {what:.100};"));
    }

    fn write(&self, text: String) {
        // A full disk shows soon enough, as a Save that fails.
        (&self.file).write_all(text.as_bytes()).ok();
    }
}

pub(crate) fn last_steps(root: &Path) -> String {
    let text = fs::read_to_string(root.join(TRAIL)).unwrap_or_default();
    let mut last: Vec<&str> = text.lines().rev().take(STEPS_SHOWN).collect();
    last.reverse();
    format!("The last steps:\n  {}", last.join("\n  "))
}
