//! The host's side of the [`Ui`]: events in, one frame's passes, and a paint list out.

use super::Ui;
use crate::{Event, Output, PaintList, PointerMode, Rect, TextureId, Vec2, Waker, layout, widgets};

impl Ui {
    /// Queues an event. None is lost, but one whose order matters may wait for a later frame.
    pub fn send(&mut self, mut event: Event) {
        event.rescale(self.zoom().recip());
        self.queue.push(event);
    }

    /// Whether events are waiting for a frame, here or in a further window.
    pub fn has_pending_input(&self) -> bool {
        let mut further = self.windows.open.iter();
        !self.queue.is_empty() || further.any(|window| window.ui().has_pending_input())
    }

    /// Gives the interface a way to wake its host.
    pub fn set_waker(&mut self, waker: Waker) {
        self.waker = waker;
    }

    /// Runs one frame: input, the application's `describe`, layout and paint.
    ///
    /// `size` is the window's in physical pixels, and `time` is any steady clock in seconds.
    pub fn frame(
        &mut self,
        size: Vec2,
        scale: f32,
        time: f64,
        describe: impl FnOnce(&mut Ui),
    ) -> &Output {
        self.begin_frame(size, scale, time);
        describe(self);
        self.end_frame();
        &self.output
    }

    /// What the last frame asked of the host.
    pub fn output(&self) -> &Output {
        &self.output
    }

    /// What the last frame drew.
    pub fn paint_list(&self) -> &PaintList {
        &self.scene.list
    }

    /// Where the last frame drew a texture, in physical pixels: the size to render it at.
    pub fn image_bounds(&self, texture: TextureId) -> Option<Rect> {
        let mut further = self.windows.open.iter();
        let here = self.scene.image_bounds(texture);
        here.or_else(|| further.find_map(|window| window.ui().image_bounds(texture)))
    }

    /// Sets the part of a texture that its images show, in the frame just laid out and from now on.
    pub fn set_image_uv(&mut self, texture: TextureId, uv: Rect) {
        self.output.changed |= self.scene.set_image_uv(texture, uv);
        for window in &mut self.windows.open {
            window.ui_mut().set_image_uv(texture, uv);
        }
    }

    fn begin_frame(&mut self, size: Vec2, scale: f32, time: f64) {
        let size = size.map(|side| {
            if side > 0.0 {
                side.min(i16::MAX.into())
            } else {
                0.0
            }
        });
        let scale = if scale > 0.0 && scale.is_finite() {
            scale
        } else {
            1.0
        };
        let scale = scale * self.begin_zoom();
        if self.further_window().is_none() {
            self.studio.fonts.begin_frame();
        }
        let generation = self.studio.fonts.atlas().generation();
        if (scale, generation) != (self.studio.scale, self.atlas_generation) {
            (self.studio.scale, self.atlas_generation) = (scale, generation);
            self.tree.repaint_all();
        }
        self.scene.list.size = size;
        self.window = Rect::from_min_size(Vec2::ZERO, size / scale);
        self.time = time;

        let last = std::mem::take(&mut self.output);
        self.input
            .begin_frame(last.pointer_mode == PointerMode::Locked);
        self.keyboard.begin_frame(&self.tree);
        if self.take_input() {
            self.keyboard.focus = None;
        }
        // What the application makes of an event may change what it described earlier in the frame.
        if !self.input.events().is_empty() {
            self.request_frame();
        }
        self.pointer.route(&self.input, &self.tree, time);
        self.keyboard
            .route(&mut self.input, &self.tree, &self.pointer);

        self.take_relayed_keys();

        self.tree.begin_frame();
        self.open_window();
    }

    fn end_frame(&mut self) {
        widgets::finish_frame(self);
        self.close();
        self.tree.end_frame();
        self.keyboard.end_frame(&self.tree);

        if self.tree.moved {
            layout::lay_out(&mut self.tree, self.window, self.studio.scale);
        }
        self.output.changed = self.scene.update(&mut self.tree, &mut self.studio);
        // After a move, responses have new rectangles and the pointer may be over something else.
        if std::mem::take(&mut self.tree.moved) {
            self.request_frame();
        }
        self.close_unshown_windows();
        self.end_zoom();
        if self.window.is_empty() && self.windows.open.is_empty() {
            self.output.next_frame = None;
        }
        if self.has_pending_input() {
            self.request_frame();
        }
    }
}
