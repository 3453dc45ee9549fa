//! The caret's blinking, which stops after a while so that an idle window draws nothing.

use crate::Ui;

/// How long the caret is on, and then off.
const PHASE_SECONDS: f64 = 0.5;
/// After this many phases the caret stays on.
const PHASES: f64 = 10.0;

#[derive(Default)]
pub(super) struct Blink {
    since: Option<f64>,
}

impl Blink {
    /// Turns the caret on, and starts the blinking again.
    pub(super) fn restart(&mut self) {
        self.since = None;
    }

    /// Whether the caret shows now. Asks for a frame at its next change.
    pub(super) fn is_on(&mut self, ui: &mut Ui) -> bool {
        if !ui.input().window_focused() {
            self.restart();
            return false;
        }
        let elapsed = ui.time() - *self.since.get_or_insert(ui.time());
        // A frame that comes a hair early still counts as the next phase's.
        let phase = (elapsed / PHASE_SECONDS + 0.01).floor();
        if phase < PHASES {
            ui.request_frame_after((phase + 1.0) * PHASE_SECONDS - elapsed);
        }
        phase >= PHASES || phase % 2.0 == 0.0
    }
}
