//! A further window as its host sees it.

use super::SystemWindow;
use crate::{Id, Ui, Vec2};

/// The longest side, in logical pixels, at which a window opens.
const LONGEST_SIDE: f32 = 8192.0;

/// A [`SystemWindow`] as its host sees it. The main window's [`Ui::frame`] runs its frames too.
pub struct HostedWindow {
    pub(super) id: Id,
    pub(super) ui: Box<Ui>,
    pub(super) size: Vec2,
    pub(super) scale: f32,
    pub(super) position: Option<Vec2>,
    pub(super) close_requested: bool,
    title: String,
    min_size: Vec2,
    raise: bool,
}

impl HostedWindow {
    pub(super) fn new(declared: &SystemWindow<'_>, main: &Ui) -> Self {
        let mut ui = Box::new(Ui::new());
        ui.windows.own = Some(declared.id);
        ui.set_waker(main.waker());
        Self {
            id: declared.id,
            ui,
            size: (possible(declared.size.max(declared.min_size)) * main.scale()).round(),
            scale: main.scale() / main.zoom(),
            position: declared.position,
            close_requested: false,
            title: String::new(),
            min_size: Vec2::ONE,
            raise: false,
        }
    }

    pub(super) fn follow(&mut self, declared: &SystemWindow<'_>) {
        declared.title.clone_into(&mut self.title);
        self.min_size = possible(declared.min_size);
        self.raise = declared.raise;
    }

    /// What names it from frame to frame.
    pub fn id(&self) -> Id {
        self.id
    }

    /// Its title.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// Its size in physical pixels.
    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// Its physical pixels per logical pixel. Until it is resized, the main window's.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// The least logical size that the user may make it.
    pub fn min_size(&self) -> Vec2 {
        self.min_size
    }

    /// Its corner in the desktop's pixels, if that is known.
    pub fn position(&self) -> Option<Vec2> {
        self.position
    }

    /// Whether the last frame asked for it to come to the front.
    pub fn wants_raising(&self) -> bool {
        self.raise
    }

    /// Its widgets, output and paint list. Its glyphs are in the main window's atlas.
    pub fn ui(&self) -> &Ui {
        &self.ui
    }

    /// Its interface, to send it events.
    pub fn ui_mut(&mut self) -> &mut Ui {
        &mut self.ui
    }

    /// Gives it a new physical size and scale, from the next frame.
    pub fn resize(&mut self, size: Vec2, scale: f32) {
        (self.size, self.scale) = (size, scale);
    }

    /// Records where it has been moved to.
    pub fn set_position(&mut self, position: Vec2) {
        self.position = Some(position);
    }

    /// Tells the next frame that the user asked to close it.
    pub fn request_close(&mut self) {
        self.close_requested = true;
    }
}

fn possible(size: Vec2) -> Vec2 {
    size.map(|side| {
        if side > 1.0 {
            side.min(LONGEST_SIDE)
        } else {
            1.0
        }
    })
}
