//! The user's own scale, on top of the display's. Hosts need not know of it.

use super::Ui;
use crate::{Rect, Vec2};

pub(super) struct Zoom {
    now: f32,
    wanted: f32,
}

impl Default for Zoom {
    fn default() -> Self {
        Self {
            now: 1.0,
            wanted: 1.0,
        }
    }
}

impl Ui {
    /// Makes everything `zoom` times as large from the next frame, within 0.25 to 8.
    ///
    /// Events and the caret's place in the [`Output`](crate::Output) stay in the host's pixels.
    pub fn set_zoom(&mut self, zoom: f32) {
        if zoom.is_finite() {
            self.zoom.wanted = zoom.clamp(0.25, 8.0);
        }
        if self.zoom.wanted != self.zoom.now {
            self.request_frame();
        }
    }

    /// The host's logical pixels per logical pixel of the interface.
    pub fn zoom(&self) -> f32 {
        self.zoom.now
    }

    /// Takes this frame's turn of the wheel, in notches, from the widgets described after it.
    pub fn take_wheel(&mut self) -> Vec2 {
        self.input.take_wheel()
    }

    /// Returns this frame's zoom.
    pub(super) fn begin_zoom(&mut self) -> f32 {
        let Zoom { now, wanted } = self.zoom;
        if now != wanted {
            self.queue.rescale(now / wanted);
            self.input.rescale(now / wanted);
            self.zoom.now = wanted;
        }
        wanted
    }

    pub(super) fn end_zoom(&mut self) {
        let zoom = self.zoom.now;
        let for_host = |caret: Rect| Rect::from_min_max(caret.min * zoom, caret.max * zoom);
        self.output.ime = self.output.ime.map(for_host);
    }
}
