//! Makes Ctrl+C in the terminal a request to quit, which unsaved work is asked about like any other.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use dh_engine::Client;
use halcyon::{App, RenderContext, Ui};
use signal_hook::consts::SIGINT;
use signal_hook::iterator::Signals;

pub(super) struct Interruptible {
    client: Client,
    /// Made on the first frame, which has a window to wake. Until then Ctrl+C ends the program.
    interrupted: Option<Arc<AtomicBool>>,
}

impl Interruptible {
    pub(super) fn new(client: Client) -> Self {
        Self {
            client,
            interrupted: None,
        }
    }
}

fn listen(ui: &Ui) -> Arc<AtomicBool> {
    let (interrupted, waker) = (Arc::<AtomicBool>::default(), ui.waker());
    let heard = interrupted.clone();
    match Signals::new([SIGINT]) {
        Ok(mut signals) => drop(std::thread::spawn(move || {
            for _ in signals.forever() {
                log::info!("Quitting. If there are unsaved edits, the window asks about them.");
                heard.store(true, Ordering::Relaxed);
                waker.wake();
            }
        })),
        Err(cause) => log::warn!("Ctrl+C will not ask about unsaved edits: {cause}"),
    }
    interrupted
}

impl App for Interruptible {
    fn frame(&mut self, ui: &mut Ui) {
        let interrupted = self.interrupted.get_or_insert_with(|| listen(ui));
        if interrupted.swap(false, Ordering::Relaxed) {
            self.client.game().quit();
        }
        self.client.frame(ui);
    }

    fn render(&mut self, context: &mut RenderContext) {
        self.client.render(context);
    }

    fn device_lost(&mut self) {
        self.client.device_lost();
    }

    fn close_requested(&mut self) -> bool {
        self.client.close_requested()
    }
}
