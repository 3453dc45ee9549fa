//! Slow work on a thread of its own, whose result a later frame collects.

use std::sync::mpsc::{self, Receiver, TryRecvError};

use halcyon::Waker;

/// Dropping it abandons the result.
pub(crate) struct Task<T>(Receiver<T>);

/// Its thread panicked.
#[derive(Debug)]
pub(crate) struct Stopped;

impl std::fmt::Display for Stopped {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("the work stopped unexpectedly")
    }
}

impl<T: Send + 'static> Task<T> {
    pub(crate) fn start(waker: Waker, work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || {
            sender.send(work()).ok();
            waker.wake();
        });
        Self(receiver)
    }

    /// Blocks until there is a result.
    pub(crate) fn wait(&self) -> Result<T, Stopped> {
        self.0.recv().map_err(|_| Stopped)
    }

    /// The result, once there is one. Ask no more after that.
    pub(crate) fn poll(&self) -> Option<Result<T, Stopped>> {
        match self.0.try_recv() {
            Ok(result) => Some(Ok(result)),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => Some(Err(Stopped)),
        }
    }
}
