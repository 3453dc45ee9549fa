//! An open window: turns its events into input, runs frames, and does what they ask.

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::{UVec2, Vec2};
use winit::dpi::{LogicalPosition, LogicalSize};
use winit::event::{self, KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use super::pointer::{Pointer, logical};
use super::reader::Reader;
use super::surface::Surface;
use super::{WindowOptions, keys};
use crate::host::{App, Gpu, HostError, RenderContext, is_paste};
use crate::{
    Backend, Chord, Event, Ime, Modifiers, PointerButton, Rect, Touch, TouchPhase, Ui, Waker,
};

/// Input that backs up behind a slow picture is worked off in at most this many frames per picture.
const FRAMES_PER_PICTURE: usize = 32;
/// How long to wait before asking again for a picture that the surface would not give.
const SURFACE_RETRY: Duration = Duration::from_millis(20);

pub(super) struct Shell {
    ui: Ui,
    backend: Backend,
    surface: Surface,
    gpu: Gpu,
    clipboard: Option<arboard::Clipboard>,
    reader: Reader,
    window: Arc<Window>,
    pointer: Pointer,
    modifiers: Modifiers,
    ime: Option<Rect>,
    opened: Instant,
    next_frame: Option<Instant>,
    size: UVec2,
    occluded: bool,
    closing: bool,
}

impl Shell {
    pub(super) fn open(
        event_loop: &ActiveEventLoop,
        options: &WindowOptions,
        waker: Waker,
    ) -> Result<Self, HostError> {
        let window = event_loop
            .create_window(options.attributes().with_visible(false))
            .map_err(|error| HostError::Window(error.to_string()))?;
        let reader = Reader::attach(event_loop, &window, waker.clone());
        let window = Arc::new(window);
        let (surface, gpu) = Surface::open(&window, options.vsync)?;
        let mut ui = Ui::new();
        ui.set_waker(waker);
        let clipboard = arboard::Clipboard::new()
            .inspect_err(|error| log::warn!("copy and paste will not work: {error}"));
        let opened = Instant::now();
        Ok(Self {
            ui,
            backend: Backend::new(&gpu.device, &gpu.queue, surface.format()),
            surface,
            gpu,
            clipboard: clipboard.ok(),
            reader,
            pointer: Pointer::new(Arc::clone(&window)),
            modifiers: Modifiers::NONE,
            ime: None,
            opened,
            next_frame: Some(opened),
            size: <[u32; 2]>::from(window.inner_size()).into(),
            occluded: false,
            closing: false,
            window,
        })
    }

    pub(super) fn is_closing(&self) -> bool {
        self.closing
    }

    pub(super) fn want_frame(&mut self) {
        self.next_frame = Some(self.opened);
    }

    /// Asks for a frame if one is due, or else says when to wake for the next.
    pub(super) fn schedule(&mut self, now: Instant) -> Option<Instant> {
        self.pointer.notice_ignored_warp(now);
        if self.ui.has_pending_input() {
            self.want_frame();
        }
        let due = self.next_frame.filter(|_| self.is_visible())?;
        if due > now {
            return Some(due);
        }
        self.window.request_redraw();
        None
    }

    pub(super) fn raw_motion(&mut self, delta: Vec2) {
        self.pointer.raw_motion(delta, &mut self.ui);
    }

    pub(super) fn handle(
        &mut self,
        event: WindowEvent,
        app: &mut dyn App,
    ) -> Result<(), HostError> {
        self.reader.observe(&self.window, &event);
        match event {
            WindowEvent::RedrawRequested if self.is_visible() => return self.redraw(app),
            WindowEvent::CloseRequested => {
                // A Ctrl+S that is still queued comes before the question of unsaved work.
                self.catch_up(app);
                self.closing = self.closing || app.close_requested();
                self.want_frame();
            }
            WindowEvent::Destroyed => self.closing = true,
            WindowEvent::Resized(size) => {
                self.size = <[u32; 2]>::from(size).into();
                self.want_frame();
            }
            WindowEvent::ScaleFactorChanged { .. } => self.want_frame(),
            WindowEvent::Occluded(occluded) => {
                self.occluded = occluded;
                self.want_frame();
            }
            WindowEvent::Focused(focused) => {
                if !focused {
                    self.modifiers = Modifiers::NONE;
                }
                self.pointer.set_focused(focused, &mut self.ui);
                self.ui.send(Event::WindowFocus(focused));
            }
            WindowEvent::CursorMoved { position, .. } => self.pointer.moved(position, &mut self.ui),
            WindowEvent::CursorLeft { .. } => self.pointer.left(&mut self.ui),
            WindowEvent::ModifiersChanged(modifiers) => {
                let modifiers = keys::modifiers(modifiers.state());
                if std::mem::replace(&mut self.modifiers, modifiers) != modifiers {
                    self.ui.send(Event::Modifiers(modifiers));
                }
            }
            // Keys that were down when the window gained focus were pressed for another window.
            WindowEvent::KeyboardInput {
                event,
                is_synthetic,
                ..
            } if !(is_synthetic && event.state.is_pressed()) => self.key(&event, app),
            event => {
                if let Some(event) = translate(event, &self.window) {
                    self.ui.send(event);
                }
            }
        }
        Ok(())
    }

    fn is_visible(&self) -> bool {
        !self.occluded && self.size.min_element() > 0 && self.window.is_minimized() != Some(true)
    }

    /// Lets the app take all queued input, without drawing.
    fn catch_up(&mut self, app: &mut dyn App) {
        while self.ui.has_pending_input() {
            self.frame(app);
        }
    }

    fn key(&mut self, event: &KeyEvent, app: &mut dyn App) {
        let (pressed, repeat) = (event.state.is_pressed(), event.repeat);
        let modifiers = self.modifiers;
        if let Some(key) = keys::key(event) {
            let pastes = pressed && is_paste(Chord { modifiers, key });
            if pastes {
                // A copy that is still queued must reach the clipboard first.
                self.catch_up(app);
            }
            self.ui.send(Event::Key {
                key,
                pressed,
                repeat,
            });
            if pastes
                && let Some(Ok(text)) = self.clipboard.as_mut().map(arboard::Clipboard::get_text)
            {
                self.ui.send(Event::Paste(text));
            }
        }
        if let Some(text) = keys::typed(event, modifiers) {
            self.ui.send(Event::Text(text.to_owned()));
        }
    }

    fn redraw(&mut self, app: &mut dyn App) -> Result<(), HostError> {
        let size = self.drawable_size();
        let picture = self.surface.acquire(&self.window, &self.gpu, size)?;
        let Some(picture) = picture else {
            self.frame(app);
            self.next_frame = Some(Instant::now() + SURFACE_RETRY);
            return Ok(());
        };
        for _ in 0..FRAMES_PER_PICTURE {
            self.frame(app);
            if self.closing || !self.ui.has_pending_input() {
                break;
            }
        }
        app.render(&mut RenderContext {
            gpu: &self.gpu,
            backend: &mut self.backend,
            ui: &mut self.ui,
        });
        let view = picture.texture.create_view(&Default::default());
        self.backend.draw_alone(&self.ui, &view);
        self.window.pre_present_notify();
        self.gpu.queue.present(picture);
        Ok(())
    }

    fn drawable_size(&self) -> UVec2 {
        let limit = self.gpu.device.limits().max_texture_dimension_2d;
        self.size.min(UVec2::splat(limit))
    }

    fn frame(&mut self, app: &mut dyn App) {
        let now = Instant::now();
        let time = (now - self.opened).as_secs_f64();
        let (size, scale) = (self.drawable_size(), self.window.scale_factor() as f32);
        let output = self
            .ui
            .frame(size.as_vec2(), scale, time, |ui| app.frame(ui));

        self.next_frame = output.next_frame.and_then(|delay| now.checked_add(delay));
        self.closing |= output.quit;
        if let Some(title) = &output.title {
            // X11 cannot carry a NUL in a title.
            self.window.set_title(&title.replace('\0', ""));
        }
        if let (Some(text), Some(clipboard)) = (&output.copied, &mut self.clipboard)
            && let Err(error) = clipboard.set_text(text)
        {
            log::warn!("cannot copy to the clipboard: {error}");
        }
        let (cursor, mode, ime) = (output.cursor, output.pointer_mode, output.ime);
        self.pointer.set_cursor(cursor);
        self.pointer.set_mode(mode, &mut self.ui);
        self.place_ime(ime);
        self.reader.exchange(&mut self.ui);
    }

    fn place_ime(&mut self, caret: Option<Rect>) {
        let before = std::mem::replace(&mut self.ime, caret);
        if before.is_some() != caret.is_some() {
            self.window.set_ime_allowed(caret.is_some());
        }
        if let Some(caret) = caret.filter(|_| before != caret) {
            self.window.set_ime_cursor_area(
                LogicalPosition::new(caret.min.x, caret.min.y),
                LogicalSize::new(caret.width(), caret.height()),
            );
        }
    }
}

/// The events that need no state to translate.
fn translate(event: WindowEvent, window: &Window) -> Option<Event> {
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
