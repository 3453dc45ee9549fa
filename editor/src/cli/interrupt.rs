//! Turns signals into requests to quit. Ctrl+C asks about unsaved work, and the others keep it unasked.

use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use dh_engine::{Client, Game};
use halcyon::{App, RenderContext, Ui};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

/// A second Ctrl+C that comes this soon does not wait for an answer.
const IMPATIENT: Duration = Duration::from_secs(2);
/// A window that is stuck or minimised runs no frames. After this long, the signal ends it anyway.
const GRACE: Duration = Duration::from_secs(15);

pub(super) struct Interruptible {
    client: Client,
    /// Made on the first frame, which has a window to wake. Until then a signal ends the program.
    requests: Option<Receiver<fn(&mut Game)>>,
}

impl Interruptible {
    pub(super) fn new(client: Client) -> Self {
        Self {
            client,
            requests: None,
        }
    }
}

fn listen(ui: &Ui) -> Receiver<fn(&mut Game)> {
    let ((sender, requests), waker) = (mpsc::channel(), ui.waker());
    let request = move |request: fn(&mut Game)| {
        sender.send(request).ok();
        waker.wake();
    };
    let hangup = (!ignores_hangup()).then_some(SIGHUP);
    match Signals::new([SIGINT, SIGTERM].into_iter().chain(hangup)) {
        Ok(mut signals) => drop(std::thread::spawn(move || {
            let mut asked: Option<Instant> = None;
            for signal in signals.forever() {
                if signal == SIGINT && asked.is_none_or(|it| it.elapsed() > IMPATIENT) {
                    log::info!("Quitting. If there are unsaved edits, the window asks about them.");
                    asked = Some(Instant::now());
                    request(Game::quit);
                } else {
                    request(Game::terminate);
                    std::thread::sleep(GRACE);
                    emulate_default_handler(signal).ok();
                }
            }
        })),
        Err(cause) => log::warn!("a signal will end the program at once: {cause}"),
    }
    requests
}

/// Whether it was started under `nohup`, which a handler would undo. Only Linux tells.
fn ignores_hangup() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let mask = mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok());
    mask.is_some_and(|mask| mask & (1 << (SIGHUP - 1)) != 0)
}

impl App for Interruptible {
    fn frame(&mut self, ui: &mut Ui) {
        for request in self.requests.get_or_insert_with(|| listen(ui)).try_iter() {
            request(self.client.game());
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
