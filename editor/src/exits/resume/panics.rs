//! Where the last panic was and what it said, which unwinding does not tell.

use std::sync::{Mutex, Once, PoisonError};

use serde::{Deserialize, Serialize};

const LONGEST_MESSAGE: usize = 400;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Panic {
    /// `crate/src/file.rs:line`, with nothing of where the program was built.
    pub place: String,
    /// It may quote a path or a source, so it stays on this machine.
    pub message: String,
}

static LAST: Mutex<Option<Panic>> = Mutex::new(None);

/// The hook that was there still runs.
pub(super) fn listen() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let earlier = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            let place =
                (panic.location()).map(|it| format!("{}:{}", shorten(it.file()), it.line()));
            let message = panic.payload_as_str().unwrap_or_default().chars();
            *LAST.lock().unwrap_or_else(PoisonError::into_inner) = Some(Panic {
                place: place.unwrap_or_default(),
                message: message.take(LONGEST_MESSAGE).collect(),
            });
            earlier(panic);
        }));
    });
}

pub(super) fn last() -> Option<Panic> {
    LAST.lock().unwrap_or_else(PoisonError::into_inner).clone()
}

/// From the folder that holds `src`, or else the file's name alone.
fn shorten(file: &str) -> String {
    let steps: Vec<&str> = file.split(['/', '\\']).collect();
    let source = steps.iter().rposition(|step| *step == "src");
    steps[source.map_or(steps.len(), |it| it.max(1)) - 1..].join("/")
}
