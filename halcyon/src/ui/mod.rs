//! The [`Ui`]: what an application describes its interface to, and what a host drives.

mod accessibility;
mod build;
mod containers;
mod effects;
mod frame;
mod keyboard;
mod listing;
mod node;
mod pointer;
mod system_window;
mod zoom;

use std::any::{Any, TypeId};
use std::time::Duration;

use rustc_hash::FxHashMap;

use build::Builder;
pub use containers::{Layer, Widget};
use keyboard::Keyboard;
pub use listing::WidgetInfo;
pub use node::Node;
use pointer::Pointer;
pub use system_window::{HostedWindow, SystemWindow, SystemWindowResponse};

use crate::input::Queue;
use crate::paint::{Scene, Studio};
use crate::tree::Tree;
use crate::{Cursor, Fonts, Id, Input, Output, PointerMode, Primitive, Rect, Text, Theme, Waker};

/// One window's interface.
///
/// Each frame the application describes it with plain calls, and reads the answers at once. Behind
/// the calls is a retained tree, in which only what changed is laid out and painted again.
#[derive(Default)]
pub struct Ui {
    tree: Tree,
    builder: Builder,
    studio: Studio,
    scene: Scene,
    queue: Queue,
    input: Input,
    pointer: Pointer,
    keyboard: Keyboard,
    reader: Option<accessibility::Reader>,
    memory: FxHashMap<(Id, TypeId), Box<dyn Any>>,
    output: Output,
    waker: Waker,
    window: Rect,
    zoom: zoom::Zoom,
    time: f64,
    title: String,
    atlas_generation: u64,
    drawing: Vec<Primitive>,
    windows: system_window::Windows,
}

impl Ui {
    /// An empty interface with the dark theme.
    pub fn new() -> Self {
        Self::default()
    }

    /// The colours, type and sizes in use.
    #[inline]
    pub fn theme(&self) -> &Theme {
        &self.studio.theme
    }

    /// Describes `content` with its controls at another height than the theme's.
    pub fn with_control_height<R>(
        &mut self,
        height: f32,
        content: impl FnOnce(&mut Self) -> R,
    ) -> R {
        let theme = &mut self.studio.theme;
        let before = (theme.control_height, theme.row_height);
        theme.row_height += height - theme.control_height;
        theme.control_height = height;
        let result = content(self);
        let theme = &mut self.studio.theme;
        (theme.control_height, theme.row_height) = before;
        result
    }

    /// Changes the theme.
    pub fn set_theme(&mut self, theme: Theme) {
        if self.studio.theme != theme {
            self.studio.theme = theme;
            self.tree.repaint_all();
        }
    }

    /// The fonts and their atlas.
    pub fn fonts(&self) -> &Fonts {
        &self.studio.fonts
    }

    /// The fonts, to shape text of one's own.
    pub fn fonts_mut(&mut self) -> &mut Fonts {
        &mut self.studio.fonts
    }

    /// The pointer and keyboard in this frame.
    #[inline]
    pub fn input(&self) -> &Input {
        &self.input
    }

    /// The whole window, in logical pixels.
    pub fn window_rect(&self) -> Rect {
        self.window
    }

    /// Physical pixels per logical pixel: the display's scale times the [zoom](Self::set_zoom).
    #[inline]
    pub fn scale(&self) -> f32 {
        if self.studio.scale > 0.0 {
            self.studio.scale
        } else {
            1.0
        }
    }

    /// The host's clock at the start of this frame, in seconds.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The number of this frame, from 1.
    pub fn frame_number(&self) -> u64 {
        self.tree.frame
    }

    /// A value that is kept under `id` for as long as the interface lives, shown or not.
    pub fn memory<T: Default + 'static>(&mut self, id: Id) -> &mut T {
        let entry = self.memory.entry((id, TypeId::of::<T>()));
        let value = entry.or_insert_with(|| Box::<T>::default());
        value.downcast_mut().expect("memory is keyed by its type")
    }

    /// The value kept under `id`, if [`Ui::memory`] ever made one.
    pub fn recall<T: 'static>(&self, id: Id) -> Option<&T> {
        self.memory.get(&(id, TypeId::of::<T>()))?.downcast_ref()
    }

    /// Asks for another frame straight after this one.
    pub fn request_frame(&mut self) {
        self.output.next_frame = Some(Duration::ZERO);
    }

    /// Asks for a frame no later than this many seconds from now.
    pub fn request_frame_after(&mut self, seconds: f64) {
        if let Ok(delay) = Duration::try_from_secs_f64(seconds.max(0.0)) {
            let next = &mut self.output.next_frame;
            *next = Some(next.map_or(delay, |sooner| sooner.min(delay)));
        }
    }

    /// Sets the pointer's picture for this frame.
    pub fn set_cursor(&mut self, cursor: Cursor) {
        self.output.cursor = cursor;
    }

    /// Locks or wraps the pointer for this frame.
    pub fn set_pointer_mode(&mut self, mode: PointerMode) {
        self.output.pointer_mode = mode;
    }

    /// Lets an input method compose at this caret, for this frame.
    pub fn set_ime(&mut self, caret: Rect) {
        self.output.ime = Some(caret);
    }

    /// Puts text on the clipboard.
    pub fn copy(&mut self, text: impl Text) {
        text.write(self.output.copied.insert(String::new()));
    }

    /// Asks the host for the clipboard's text, as a menu's Paste row does.
    pub fn request_paste(&mut self) {
        self.output.wants_paste = true;
        self.studio.paste = None;
        self.request_frame();
    }

    /// The text that [`Ui::request_paste`] asked for, from the next frame on.
    pub fn take_paste(&mut self) -> Option<String> {
        self.studio.paste.take()
    }

    /// A host's answer to [`Output::wants_paste`]. It is empty if the clipboard holds no text.
    pub fn give_paste(&mut self, text: String) {
        self.studio.paste = Some(text);
    }

    /// Sets the window's title. The host hears of it only when it changes.
    pub fn set_title(&mut self, text: impl Text) {
        let title = &mut self.studio.string;
        title.clear();
        text.write(title);
        if *title != self.title {
            self.title.clone_from(title);
            self.output.title = Some(title.clone());
        }
    }

    /// Asks the host to close the window.
    pub fn quit(&mut self) {
        self.output.quit = true;
    }

    /// A handle with which another thread can ask for a frame.
    pub fn waker(&self) -> Waker {
        self.waker.clone()
    }
}
