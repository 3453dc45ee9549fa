//! Connects a [`Ui`] to a window whose event loop and drawing are the application's own.

use std::sync::Arc;
use std::time::Instant;

use winit::event::{DeviceEvent, KeyEvent, WindowEvent};
use winit::event_loop::ControlFlow;
use winit::window::Window;

use super::keys;
use super::pointer::Pointer;
use super::view::{place_ime, translate};
use crate::host::is_paste;
use crate::{Chord, Event, Modifiers, Rect, Ui, Vec2};

/// Gives a winit window's events to a [`Ui`], and sees to its cursor, clipboard and input method.
///
/// Draw the frames with a [`Backend`](crate::Backend). `examples/embed.rs` is a whole program.
/// Screen readers and further windows are served only by [`run`](crate::run).
pub struct WinitBridge {
    window: Arc<Window>,
    pointer: Pointer,
    modifiers: Modifiers,
    ime: Option<Rect>,
    clipboard: Option<arboard::Clipboard>,
    opened: Instant,
    next_frame: Option<Instant>,
}

impl WinitBridge {
    /// A bridge to `window`. Drop it before the event loop ends, as in `exiting`.
    pub fn new(window: Arc<Window>) -> Self {
        let clipboard = arboard::Clipboard::new()
            .inspect_err(|error| log::warn!("copy and paste will not work: {error}"));
        let opened = Instant::now();
        Self {
            pointer: Pointer::new(Arc::clone(&window)),
            window,
            modifiers: Modifiers::NONE,
            ime: None,
            clipboard: clipboard.ok(),
            opened,
            next_frame: Some(opened),
        }
    }

    /// Passes on one of the window's events. Call it for all of them.
    ///
    /// [`Ui::is_pointer_over_ui`] and [`Ui::is_typing`] tell whether your scene should ignore it.
    pub fn window_event(&mut self, ui: &mut Ui, event: &WindowEvent) {
        match event {
            WindowEvent::Resized(_) | WindowEvent::ScaleFactorChanged { .. } => {
                self.next_frame = Some(self.opened);
            }
            &WindowEvent::Focused(focused) => {
                if !focused {
                    self.modifiers = Modifiers::NONE;
                }
                self.pointer.set_focused(focused, ui);
                ui.send(Event::WindowFocus(focused));
            }
            WindowEvent::CursorMoved { position, .. } => self.pointer.moved(*position, ui),
            WindowEvent::CursorLeft { .. } => self.pointer.left(ui),
            WindowEvent::ModifiersChanged(modifiers) => {
                self.modifiers = keys::modifiers(modifiers.state());
                ui.send(Event::Modifiers(self.modifiers));
            }
            // Keys that were down when the window gained focus were pressed for another window.
            WindowEvent::KeyboardInput {
                event,
                is_synthetic,
                ..
            } if !(*is_synthetic && event.state.is_pressed()) => self.key(ui, event),
            _ => {
                if let Some(event) = translate(event.clone(), &self.window) {
                    ui.send(event);
                }
            }
        }
    }

    /// Passes on the mouse's own motion, which a locked or wrapping pointer needs.
    pub fn device_event(&mut self, ui: &mut Ui, event: &DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta } = *event {
            let delta = glam::DVec2::from(delta).as_vec2();
            self.pointer.raw_motion(delta, ui);
        }
    }

    /// Runs as many frames as the waiting input needs, at least one, and does what they ask.
    ///
    /// Returns `false` if one called [`Ui::quit`].
    pub fn frame(&mut self, ui: &mut Ui, mut describe: impl FnMut(&mut Ui)) -> bool {
        let size = Vec2::from(<[f32; 2]>::from(self.window.inner_size()));
        let scale = self.window.scale_factor() as f32;
        loop {
            let now = Instant::now();
            let output = ui.frame(
                size,
                scale,
                (now - self.opened).as_secs_f64(),
                &mut describe,
            );
            self.next_frame = output.next_frame.and_then(|delay| now.checked_add(delay));
            if let Some(title) = &output.title {
                // X11 cannot carry a NUL in a title.
                self.window.set_title(&title.replace('\0', ""));
            }
            if let (Some(text), Some(clipboard)) = (&output.copied, &mut self.clipboard)
                && let Err(error) = clipboard.set_text(text)
            {
                log::warn!("cannot copy to the clipboard: {error}");
            }
            place_ime(&self.window, &mut self.ime, output.ime);
            self.pointer.set_cursor(output.cursor);
            let (mode, quit) = (output.pointer_mode, output.quit);
            if output.wants_paste {
                let text = self.clipboard.as_mut().and_then(|it| it.get_text().ok());
                ui.give_paste(text.unwrap_or_default());
            }
            self.pointer.set_mode(mode, ui);
            if quit || !ui.has_pending_input() {
                return !quit;
            }
        }
    }

    /// Asks for a redraw if the interface needs one, and says how long the event loop may sleep.
    ///
    /// Call it in `about_to_wait`.
    pub fn schedule(&mut self, ui: &Ui) -> ControlFlow {
        let now = Instant::now();
        self.pointer.notice_ignored_warp(now);
        let size = self.window.inner_size();
        let is_visible =
            size.width.min(size.height) > 0 && self.window.is_minimized() != Some(true);
        let due = ui.has_pending_input().then_some(now).or(self.next_frame);
        match due.filter(|_| is_visible) {
            Some(due) if due > now => return ControlFlow::WaitUntil(due),
            Some(_) => self.window.request_redraw(),
            None => {}
        }
        ControlFlow::Wait
    }

    fn key(&mut self, ui: &mut Ui, event: &KeyEvent) {
        let (pressed, repeat) = (event.state.is_pressed(), event.repeat);
        let modifiers = self.modifiers;
        if let Some(key) = keys::key(event) {
            ui.send(Event::Key {
                key,
                pressed,
                repeat,
            });
            if pressed
                && is_paste(Chord { modifiers, key })
                && let Some(Ok(text)) = self.clipboard.as_mut().map(arboard::Clipboard::get_text)
            {
                ui.send(Event::Paste(text));
            }
        }
        if let Some(text) = keys::typed(event, modifiers) {
            ui.send(Event::Text(text.to_owned()));
        }
    }
}
