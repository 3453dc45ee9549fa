//! One open window: turns its events into input, and shows what a frame made of them.

use std::sync::Arc;

use glam::{UVec2, Vec2};
use winit::dpi::{LogicalPosition, LogicalSize};
use winit::event::{self, MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::ActiveEventLoop;
use winit::window::{Window, WindowAttributes};

use super::keys;
use super::pointer::{Pointer, logical};
use super::reader::Reader;
use super::surface::Surface;
use crate::host::{Gpu, HostError};
use crate::{
    Backend, Event, HostedWindow, Id, Ime, Modifiers, PointerButton, Rect, TextureId, Touch,
    TouchPhase, Ui, Waker,
};

pub(super) struct View {
    /// Which further window this is. The main window has none.
    pub(super) hosted: Option<Id>,
    pub(super) backend: Backend,
    pub(super) surface: Surface,
    pub(super) reader: Reader,
    pub(super) window: Arc<Window>,
    pub(super) pointer: Pointer,
    pub(super) modifiers: Modifiers,
    /// The revision of the paint list that is on screen.
    pub(super) drawn: Option<u64>,
    /// Whether a frame has changed what the window should show.
    pub(super) stale: bool,
    title: String,
    min_size: Vec2,
    ime: Option<Rect>,
    size: UVec2,
    size_limit: u32,
    occluded: bool,
}

impl View {
    /// Opens a window on `gpu`, or else on a device that is opened for it.
    pub(super) fn open(
        event_loop: &ActiveEventLoop,
        attributes: WindowAttributes,
        vsync: bool,
        gpu: Option<&Gpu>,
        waker: Waker,
    ) -> Result<(Self, Gpu), HostError> {
        let window = event_loop
            .create_window(attributes.with_visible(false))
            .map_err(|error| HostError::Window(error.to_string()))?;
        let reader = Reader::attach(event_loop, &window, waker);
        let window = Arc::new(window);
        let (surface, gpu) = Surface::open(&window, vsync, gpu)?;
        let view = Self {
            hosted: None,
            backend: Backend::new(&gpu.device, &gpu.queue, surface.format()),
            surface,
            reader,
            pointer: Pointer::new(Arc::clone(&window)),
            modifiers: Modifiers::NONE,
            drawn: None,
            stale: false,
            title: String::new(),
            min_size: Vec2::ZERO,
            ime: None,
            size: <[u32; 2]>::from(window.inner_size()).into(),
            size_limit: gpu.device.limits().max_texture_dimension_2d,
            occluded: false,
            window,
        };
        Ok((view, gpu))
    }

    /// Moves the window to `gpu`, or else to a device that is opened for it.
    pub(super) fn change_device(
        &mut self,
        vsync: bool,
        gpu: Option<&Gpu>,
    ) -> Result<Gpu, HostError> {
        self.surface.release();
        let (surface, gpu) = Surface::open(&self.window, vsync, gpu)?;
        self.backend = Backend::new(&gpu.device, &gpu.queue, surface.format());
        self.surface = surface;
        self.size_limit = gpu.device.limits().max_texture_dimension_2d;
        self.drawn = None;
        self.stale = true;
        Ok(gpu)
    }

    /// This window's interface, unless the last frame closed it.
    pub(super) fn ui<'a>(&self, main: &'a mut Ui) -> Option<&'a mut Ui> {
        match self.hosted {
            Some(id) => main.system_window_mut(id).map(HostedWindow::ui_mut),
            None => Some(main),
        }
    }

    pub(super) fn is_visible(&self) -> bool {
        !self.occluded && self.size.min_element() > 0 && self.window.is_minimized() != Some(true)
    }

    pub(super) fn drawable_size(&self) -> UVec2 {
        self.size.min(UVec2::splat(self.size_limit))
    }

    pub(super) fn scale(&self) -> f32 {
        self.window.scale_factor() as f32
    }

    /// Takes an event, and says whether it calls for a frame even though it is no input.
    pub(super) fn handle(&mut self, event: WindowEvent, ui: &mut Ui) -> bool {
        match event {
            WindowEvent::Resized(size) => {
                self.size = <[u32; 2]>::from(size).into();
                self.drawn = None;
                return true;
            }
            WindowEvent::ScaleFactorChanged { .. } => return true,
            WindowEvent::Occluded(occluded) => {
                self.occluded = occluded;
                self.drawn = None;
                return true;
            }
            WindowEvent::Focused(focused) => {
                if !focused {
                    self.modifiers = Modifiers::NONE;
                }
                self.pointer.set_focused(focused, ui);
                ui.send(Event::WindowFocus(focused));
            }
            WindowEvent::CursorMoved { position, .. } => self.pointer.moved(position, ui),
            WindowEvent::CursorLeft { .. } => self.pointer.left(ui),
            WindowEvent::ModifiersChanged(modifiers) => {
                let modifiers = keys::modifiers(modifiers.state());
                if std::mem::replace(&mut self.modifiers, modifiers) != modifiers {
                    ui.send(Event::Modifiers(modifiers));
                }
            }
            event => {
                if let Some(event) = translate(event, &self.window) {
                    ui.send(event);
                }
            }
        }
        false
    }

    /// Does what the last frame of `ui` asked of its window.
    pub(super) fn obey(&mut self, ui: &mut Ui) {
        let (output, list) = (ui.output(), ui.paint_list());
        // The application may render a new picture into a texture in any frame.
        let has_pictures = list
            .batches
            .iter()
            .any(|batch| batch.texture != TextureId::NONE);
        self.stale |= has_pictures || self.drawn != Some(list.revision);
        if let Some(title) = &output.title {
            self.set_title(title);
        }
        let (cursor, mode, ime) = (output.cursor, output.pointer_mode, output.ime);
        self.pointer.set_cursor(cursor);
        self.pointer.set_mode(mode, ui);
        place_ime(&self.window, &mut self.ime, ime);
        self.reader.exchange(ui);
    }

    /// Keeps a further window as the last frame declared it.
    pub(super) fn follow(&mut self, hosted: &HostedWindow) {
        if self.title != hosted.title() {
            hosted.title().clone_into(&mut self.title);
            self.set_title(hosted.title());
        }
        if std::mem::replace(&mut self.min_size, hosted.min_size()) != self.min_size {
            let size = LogicalSize::new(self.min_size.x, self.min_size.y);
            self.window.set_min_inner_size(Some(size));
        }
        if hosted.wants_raising() {
            self.window.set_minimized(false);
            self.window.focus_window();
        }
    }

    fn set_title(&self, title: &str) {
        // X11 cannot carry a NUL in a title.
        self.window.set_title(&title.replace('\0', ""));
    }
}

/// Tells the input method of a caret that differs from the `last` one.
pub(super) fn place_ime(window: &Window, last: &mut Option<Rect>, caret: Option<Rect>) {
    let before = std::mem::replace(last, caret);
    if before.is_some() != caret.is_some() {
        window.set_ime_allowed(caret.is_some());
    }
    if let Some(caret) = caret.filter(|_| before != caret) {
        window.set_ime_cursor_area(
            LogicalPosition::new(caret.min.x, caret.min.y),
            LogicalSize::new(caret.width(), caret.height()),
        );
    }
}

/// The events that need no state to translate.
pub(super) fn translate(event: WindowEvent, window: &Window) -> Option<Event> {
    Some(match event {
        WindowEvent::MouseInput { state, button, .. } => Event::Button {
            button: match button {
                MouseButton::Left => PointerButton::Primary,
                MouseButton::Right => PointerButton::Secondary,
                MouseButton::Middle => PointerButton::Middle,
                MouseButton::Back => PointerButton::Back,
                MouseButton::Forward => PointerButton::Forward,
                MouseButton::Other(_) => return None,
            },
            pressed: state.is_pressed(),
        },
        WindowEvent::MouseWheel { delta, .. } => match delta {
            MouseScrollDelta::LineDelta(x, y) => Event::Wheel(Vec2::new(x, y)),
            MouseScrollDelta::PixelDelta(pixels) => Event::Scroll(logical(pixels, window)),
        },
        WindowEvent::Ime(ime) => Event::Ime(match ime {
            event::Ime::Preedit(text, cursor) => Ime::Preedit { text, cursor },
            event::Ime::Commit(text) => Ime::Commit(text),
            event::Ime::Enabled | event::Ime::Disabled => Ime::Preedit {
                text: String::new(),
                cursor: None,
            },
        }),
        WindowEvent::DroppedFile(path) => Event::FileDropped(path),
        WindowEvent::Touch(touch) => Event::Touch(Touch {
            finger: touch.id,
            phase: match touch.phase {
                event::TouchPhase::Started => TouchPhase::Started,
                event::TouchPhase::Moved => TouchPhase::Moved,
                event::TouchPhase::Ended => TouchPhase::Ended,
                event::TouchPhase::Cancelled => TouchPhase::Cancelled,
            },
            position: logical(touch.location, window),
        }),
        _ => return None,
    })
}
