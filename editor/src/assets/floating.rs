//! The frame of a window of which several can be up at once, such as previews.

use std::sync::atomic::{AtomicU64, Ordering};

use glam::{Vec2, vec2};
use halcyon::{Id, Ui, WindowFrame};

const LEAST: Vec2 = vec2(280.0, 180.0);

static OPENED: AtomicU64 = AtomicU64::new(0);

pub(crate) struct Floating {
    /// Its place among those of its kind, which decides where it opens.
    place: usize,
    /// What tells it from every other window, whatever it comes to show.
    serial: u64,
    is_to_rise: bool,
}

impl Floating {
    pub(crate) fn beside<'a>(others: impl Iterator<Item = &'a Self>) -> Self {
        let taken: Vec<usize> = others.map(|it| it.place).collect();
        Self {
            place: (0..).find(|it| !taken.contains(it)).unwrap_or_default(),
            serial: OPENED.fetch_add(1, Ordering::Relaxed),
            is_to_rise: true,
        }
    }

    pub(crate) fn raise(&mut self) {
        self.is_to_rise = true;
    }

    /// Whether it has yet to be shown on top.
    pub(crate) fn is_to_rise(&self) -> bool {
        self.is_to_rise
    }

    /// The content runs to its edges. Returns whether it is still open.
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        title: &str,
        size: Vec2,
        content: impl FnOnce(&mut Ui),
    ) -> bool {
        let mut room = ui.window_rect();
        room.cut_top(ui.theme().bar_height);
        let size = size.max(LEAST);
        let aside = [0.0, 1.0, -1.0][self.place % 3] * (size.x + 8.0);
        let offset = Vec2::X * aside + 28.0 * (self.place / 3) as f32;
        let id = Id::new(("floating", self.serial));
        let window = WindowFrame::new(id, title).within(room).resizable();
        let window = window.size(size).min_size(LEAST).offset(offset).flush();
        let mut is_open = true;
        (window.raise(std::mem::take(&mut self.is_to_rise))).show(ui, &mut is_open, content);
        is_open
    }
}
