//! The open windows of one application: runs the frames that they share, and draws them.

use std::time::{Duration, Instant};

use glam::{IVec2, Vec2};
use winit::event::{KeyEvent, WindowEvent};
use winit::event_loop::ActiveEventLoop;
use winit::window::WindowId;

use super::view::View;
use super::{WindowOptions, keys};
use crate::host::{App, Gpu, HostError, RenderContext, is_paste};
use crate::{Chord, Event, HostedWindow, Ui, Waker};

/// Input that backs up behind a slow picture is worked off in at most this many frames per picture.
const FRAMES_PER_PICTURE: usize = 32;
/// How long to wait before asking again for a picture that the surface would not give.
const SURFACE_RETRY: Duration = Duration::from_millis(20);
/// How long to wait before asking again for a device, while its driver starts anew.
const DEVICE_RETRY: Duration = Duration::from_millis(500);
/// The main window's place among the views.
const MAIN: usize = 0;

pub(super) struct Shell {
    ui: Ui,
    views: Vec<View>,
    gpu: Gpu,
    /// While the device is lost, when to ask for another.
    next_device: Option<Instant>,
    clipboard: Option<arboard::Clipboard>,
    options: WindowOptions,
    opened: Instant,
    next_frame: Option<Instant>,
    /// The window that had input last. Its display sets the pace of frames.
    pacer: WindowId,
    /// Whether a frame has run that the application has not rendered for.
    unrendered: bool,
    /// Whether this turn of the event loop has had its frames.
    has_run: bool,
    closing: bool,
}

impl Shell {
    pub(super) fn open(
        event_loop: &ActiveEventLoop,
        options: &WindowOptions,
        waker: Waker,
    ) -> Result<Self, HostError> {
        let mut ui = Ui::new();
        ui.set_waker(waker);
        ui.set_supports_system_windows(true);
        let (main, gpu) = View::open(
            event_loop,
            options.attributes(),
            options.vsync,
            None,
            ui.waker(),
        )?;
        let clipboard = arboard::Clipboard::new()
            .inspect_err(|error| log::warn!("copy and paste will not work: {error}"));
        let opened = Instant::now();
        Ok(Self {
            ui,
            pacer: main.window.id(),
            views: vec![main],
            gpu,
            next_device: None,
            clipboard: clipboard.ok(),
            options: options.clone(),
            opened,
            next_frame: Some(opened),
            unrendered: false,
            has_run: false,
            closing: false,
        })
    }

    pub(super) fn is_closing(&self) -> bool {
        self.closing
    }

    pub(super) fn want_frame(&mut self) {
        self.next_frame = Some(self.opened);
    }

    /// Opens the further windows that the last frame showed, and closes those that it did not.
    pub(super) fn match_windows(&mut self, event_loop: &ActiveEventLoop) {
        let ui = &mut self.ui;
        self.views.retain(|view| view.ui(ui).is_some());
        for index in 0..self.ui.system_windows().len() {
            let hosted = &self.ui.system_windows()[index];
            let is_open = self
                .views
                .iter()
                .any(|view| view.hosted == Some(hosted.id()));
            if is_open || self.next_device.is_some() || !self.ui.supports_system_windows() {
                continue;
            }
            let attributes = self.options.further_attributes(hosted, event_loop);
            match View::open(
                event_loop,
                attributes,
                self.options.vsync,
                Some(&self.gpu),
                self.ui.waker(),
            ) {
                Ok((mut view, _)) => {
                    view.hosted = Some(hosted.id());
                    view.follow(hosted);
                    self.views.push(view);
                }
                Err(error) => {
                    log::warn!("no further windows will be opened: {error}");
                    self.ui.set_supports_system_windows(false);
                }
            }
            self.want_frame();
        }
    }

    /// Asks for the pictures that are due, or else says when to wake for the next frame.
    pub(super) fn schedule(&mut self, now: Instant) -> Option<Instant> {
        self.has_run = false;
        for view in &mut self.views {
            view.pointer.notice_ignored_warp(now);
            if std::mem::take(&mut view.stale) && view.is_visible() {
                view.window.request_redraw();
            }
        }
        if self.ui.has_pending_input() {
            self.want_frame();
        }
        let due = self.next_frame?;
        let visible = self.views.iter().filter(|view| view.is_visible());
        let pacer = visible.min_by_key(|view| view.window.id() != self.pacer)?;
        if due > now {
            return Some(due);
        }
        pacer.window.request_redraw();
        None
    }

    pub(super) fn raw_motion(&mut self, delta: Vec2) {
        for view in &mut self.views {
            if let Some(ui) = view.ui(&mut self.ui) {
                view.pointer.raw_motion(delta, ui);
            }
        }
    }

    pub(super) fn handle(&mut self, window: WindowId, event: WindowEvent, app: &mut dyn App) {
        let Some(index) = self
            .views
            .iter()
            .position(|view| view.window.id() == window)
        else {
            return;
        };
        let view = &mut self.views[index];
        view.reader.observe(&view.window, &event);
        match event {
            WindowEvent::RedrawRequested if self.views[index].is_visible() => {
                self.redraw(index, app);
                return;
            }
            WindowEvent::CloseRequested | WindowEvent::Destroyed if index != MAIN => {
                self.catch_up(app);
                self.tell(index, HostedWindow::request_close);
            }
            WindowEvent::CloseRequested => {
                // A Ctrl+S that is still queued comes before the question of unsaved work.
                self.catch_up(app);
                self.closing = self.closing || app.close_requested();
                self.want_frame();
            }
            WindowEvent::Destroyed => self.closing = true,
            WindowEvent::Moved(_) => self.tell_position(index),
            // Keys that were down when the window gained focus were pressed for another window.
            WindowEvent::KeyboardInput {
                event,
                is_synthetic,
                ..
            } if !(is_synthetic && event.state.is_pressed()) => self.key(index, &event, app),
            event => {
                let view = &mut self.views[index];
                if view
                    .ui(&mut self.ui)
                    .is_some_and(|ui| view.handle(event, ui))
                {
                    // Sizing a window by its top or left edge moves it too.
                    self.tell_position(index);
                    self.want_frame();
                }
            }
        }
        self.pacer = window;
    }

    fn tell_position(&mut self, index: usize) {
        let view = &self.views[index];
        // Windows parks a minimised window far off the desktop.
        if view.is_visible()
            && let Ok(corner) = view.window.outer_position()
        {
            let corner = IVec2::new(corner.x, corner.y).as_vec2();
            self.tell(index, |hosted| hosted.set_position(corner));
        }
    }

    /// Gives a further window's news to the next frame.
    fn tell(&mut self, index: usize, news: impl FnOnce(&mut HostedWindow)) {
        let id = self.views[index].hosted;
        if let Some(hosted) = id.and_then(|id| self.ui.system_window_mut(id)) {
            news(hosted);
            self.want_frame();
        }
    }

    fn send(&mut self, index: usize, event: Event) {
        if let Some(ui) = self.views[index].ui(&mut self.ui) {
            ui.send(event);
        }
    }

    /// Lets the app take all queued input, without drawing.
    fn catch_up(&mut self, app: &mut dyn App) {
        while self.ui.has_pending_input() {
            self.frame(app);
        }
    }

    fn key(&mut self, index: usize, event: &KeyEvent, app: &mut dyn App) {
        let (pressed, repeat) = (event.state.is_pressed(), event.repeat);
        let modifiers = self.views[index].modifiers;
        if let Some(key) = keys::key(event) {
            let pastes = pressed && is_paste(Chord { modifiers, key });
            if pastes {
                // A copy that is still queued must reach the clipboard first.
                self.catch_up(app);
            }
            self.send(
                index,
                Event::Key {
                    key,
                    pressed,
                    repeat,
                },
            );
            if pastes
                && let Some(Ok(text)) = self.clipboard.as_mut().map(arboard::Clipboard::get_text)
            {
                self.send(index, Event::Paste(text));
            }
        }
        if let Some(text) = keys::typed(event, modifiers) {
            self.send(index, Event::Text(text.to_owned()));
        }
    }

    /// Whether there is a device to draw with, after replacing a lost one if that can be done.
    fn has_device(&mut self, app: &mut dyn App) -> bool {
        if !self.gpu.is_lost() {
            return true;
        }
        let now = Instant::now();
        let is_news = self.next_device.is_none();
        if is_news {
            app.device_lost();
        } else if self.next_device > Some(now) {
            return false;
        }
        let vsync = self.options.vsync;
        let (main, further) = self.views.split_first_mut().expect("the main window stays");
        let replaced = main.change_device(vsync, None).and_then(|gpu| {
            (further.iter_mut()).try_fold(gpu, |gpu, view| view.change_device(vsync, Some(&gpu)))
        });
        self.next_device = replaced.is_err().then_some(now + DEVICE_RETRY);
        match replaced {
            Ok(gpu) => {
                self.gpu = gpu;
                self.unrendered = true;
            }
            Err(error) if is_news => log::warn!("waiting for a graphics device: {error}"),
            Err(_) => {}
        }
        self.next_device.is_none()
    }

    /// Frames run even with nothing to draw on, so that work can still be saved.
    fn redraw(&mut self, index: usize, app: &mut dyn App) {
        let has_device = self.has_device(app);
        let gpu = self.gpu.clone();
        let view = &mut self.views[index];
        let size = view.drawable_size();
        let acquire = || view.surface.acquire(&view.window, &gpu, size);
        let picture = has_device
            .then(|| gpu.unless_lost(acquire))
            .flatten()
            .flatten();
        let is_due = self.next_frame.is_some_and(|due| due <= Instant::now());
        if !self.has_run && (is_due || self.ui.has_pending_input()) {
            self.has_run = true;
            for _ in 0..FRAMES_PER_PICTURE {
                self.frame(app);
                if self.closing || !self.ui.has_pending_input() {
                    break;
                }
            }
        }
        self.views[index].stale = false;
        let presented =
            picture.and_then(|picture| gpu.unless_lost(|| self.render(index, picture, app)));
        if presented.is_none() {
            self.views[index].drawn = None;
            self.next_frame = Some(Instant::now() + SURFACE_RETRY);
        }
    }

    fn render(&mut self, index: usize, picture: wgpu::SurfaceTexture, app: &mut dyn App) {
        if std::mem::take(&mut self.unrendered) {
            app.render(&mut RenderContext {
                gpu: &self.gpu,
                backend: &mut self.views[MAIN].backend,
                ui: &mut self.ui,
            });
        }
        self.present(index, picture);
    }

    fn present(&mut self, index: usize, picture: wgpu::SurfaceTexture) {
        let (main, further) = self.views.split_first_mut().expect("the main window stays");
        let (view, ui) = if index == MAIN {
            main.backend.prepare(&self.ui);
            (main, &self.ui)
        } else {
            let view = &mut further[index - 1];
            let Some(hosted) = view.hosted.and_then(|id| self.ui.system_window(id)) else {
                return;
            };
            view.backend.prepare_window(hosted, &self.ui, &main.backend);
            (view, hosted.ui())
        };
        view.backend
            .draw_alone(ui, &picture.texture.create_view(&Default::default()));
        view.drawn = Some(ui.paint_list().revision);
        view.window.pre_present_notify();
        self.gpu.queue.present(picture);
    }

    fn frame(&mut self, app: &mut dyn App) {
        for view in &self.views {
            if let Some(hosted) = view.hosted.and_then(|id| self.ui.system_window_mut(id)) {
                hosted.resize(view.drawable_size().as_vec2(), view.scale());
            }
        }
        let now = Instant::now();
        let time = (now - self.opened).as_secs_f64();
        let main = &self.views[MAIN];
        let (size, scale) = (main.drawable_size().as_vec2(), main.scale());
        let output = self.ui.frame(size, scale, time, |ui| app.frame(ui));

        self.unrendered = true;
        self.next_frame = output.next_frame.and_then(|delay| now.checked_add(delay));
        self.closing |= output.quit;
        if let (Some(text), Some(clipboard)) = (&output.copied, &mut self.clipboard)
            && let Err(error) = clipboard.set_text(text)
        {
            log::warn!("cannot copy to the clipboard: {error}");
        }
        if output.wants_paste {
            let text = self.clipboard.as_mut().and_then(|it| it.get_text().ok());
            self.ui.give_paste(text.unwrap_or_default());
        }
        for view in &mut self.views {
            if let Some(hosted) = view.hosted.and_then(|id| self.ui.system_window(id)) {
                view.follow(hosted);
            }
            if let Some(ui) = view.ui(&mut self.ui) {
                view.obey(ui);
            }
        }
    }
}
