//! Carries `log` lines from any thread to the console.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use halcyon::Waker;
use log::{Level, LevelFilter, Log, Metadata, Record, SetLoggerError};

use super::scrollback::{CAPACITY, Line, Severity};

/// The target of a line that its writer has put in the console already.
pub(crate) const ALREADY_SHOWN: &str = "dh_engine::shown";

struct Inbox {
    lines: VecDeque<Line>,
    /// Taken by the first line after a frame, so that a flood wakes the window once.
    waker: Option<Waker>,
}

static INBOX: Mutex<Inbox> = Mutex::new(Inbox {
    lines: VecDeque::new(),
    waker: None,
});

/// Makes `logger` the process's logger, with every line that it takes copied to the console.
///
/// `level` is the most that `logger` wants. The console gets the engine's own lines whatever it
/// wants. A line's channel is its crate, or `NAME` for the target `dh::NAME`.
pub fn log_to_console(
    logger: impl Log + 'static,
    level: LevelFilter,
) -> Result<(), SetLoggerError> {
    log::set_logger(Box::leak(Box::new(Copying(logger))))?;
    log::set_max_level(level.max(LevelFilter::Info));
    Ok(())
}

/// Hands over the lines that have arrived.
pub(super) fn drain(receive: impl FnMut(Line)) {
    inbox().lines.drain(..).for_each(receive);
}

/// Has the next line wake the window. Says whether one is waiting already.
pub(super) fn wake_with(waker: Waker) -> bool {
    let mut inbox = inbox();
    inbox.waker = Some(waker);
    !inbox.lines.is_empty()
}

fn inbox() -> MutexGuard<'static, Inbox> {
    INBOX.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Copying<L>(L);

impl<L: Log> Log for Copying<L> {
    fn enabled(&self, metadata: &Metadata) -> bool {
        let is_ours = ["dh_", "dh::"].map(|prefix| metadata.target().starts_with(prefix));
        self.0.enabled(metadata) || (is_ours.contains(&true) && metadata.level() <= Level::Info)
    }

    fn log(&self, record: &Record) {
        self.0.log(record);
        if !self.enabled(record.metadata()) || record.target() == ALREADY_SHOWN {
            return;
        }
        let severity = match record.level() {
            Level::Error => Severity::Error,
            Level::Warn => Severity::Warning,
            _ => Severity::Info,
        };
        // Formatting and waking may log in their turn, so neither is done under the lock.
        let message = record.args().to_string();
        let waker = {
            let mut inbox = inbox();
            let lines = Line::all_of(severity, channel(record.target()), &message);
            inbox.lines.extend(lines);
            let excess = inbox.lines.len().saturating_sub(CAPACITY);
            inbox.lines.drain(..excess);
            inbox.waker.take()
        };
        waker.inspect(|waker| waker.wake());
    }

    fn flush(&self) {
        self.0.flush();
    }
}

fn channel(target: &str) -> &str {
    let short = target.strip_prefix("dh::").or(target.strip_prefix("dh_"));
    let path = short.unwrap_or(target);
    path.split_once("::").map_or(path, |(first, _)| first)
}
