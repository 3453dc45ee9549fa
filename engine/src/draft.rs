//! On an adapter that runs on the processor, a picture that is changing is drawn small.

use glam::UVec2;
use halcyon::Ui;

use crate::{Preference, Preferences, preferences};

preferences! {
    pub(crate) const PREFERENCES;
    /// With no GPU, how many rows the picture has while it moves. 0 always draws it in full.
    ROWS: f32 = Preference::number("client.softwareDraftRows", 270.0, 0.0, 2160.0);
    /// With no GPU, whether water in view keeps the picture moving. Otherwise it moves only with the rest.
    pub(crate) WAVES: bool = Preference::switch("client.softwareWaves", false);
}

/// A full picture holds up the next input, so it waits for this long a rest.
const REST_SECONDS: f64 = 0.4;
/// Fewer rows than this show nothing that a person could steer by.
const FEWEST_ROWS: u32 = 32;

/// Whether the picture is still on the move.
#[derive(Default)]
pub(crate) struct Draft {
    /// The rows to draw, until the picture rests.
    rows: Option<u32>,
    rests_at: f64,
}

impl Draft {
    /// Hears whether this frame changed the picture, and asks for the frame that ends the draft.
    pub(crate) fn follow(&mut self, ui: &mut Ui, preferences: &Preferences, changed: bool) {
        let rows = preferences.number(&ROWS) as u32;
        // A hand that pauses in mid-drag is about to move again.
        if changed || (self.rows.is_some() && ui.input().any_button_down()) {
            self.rests_at = ui.time() + REST_SECONDS;
        }
        let left = self.rests_at - ui.time();
        self.rows = (rows > 0 && left > 0.0).then(|| rows.max(FEWEST_ROWS));
        if self.rows.is_some() {
            ui.request_frame_after(left);
        }
    }

    /// The size to draw a view of this size at.
    pub(crate) fn size(&self, full: UVec2) -> UVec2 {
        match self.rows {
            Some(rows) if rows < full.y => UVec2::new((full.x * rows / full.y).max(1), rows),
            _ => full,
        }
    }
}
