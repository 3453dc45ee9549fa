//! The host with a window: winit's event loop, which sleeps until there is something to do.

mod bridge;
mod keys;
mod options;
mod pointer;
mod reader;
mod shell;
mod surface;
mod view;

use std::time::Instant;

use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

pub use bridge::WinitBridge;
pub use options::WindowOptions;
use shell::Shell;

use super::{App, HostError};
use crate::Waker;

/// Opens a window and runs `app` in it until it closes. Call it once, on the main thread.
///
/// ```no_run
/// use halcyon::{Ui, WindowOptions};
///
/// halcyon::run(WindowOptions::new("Hello"), |ui: &mut Ui| {
///     if ui.button("Quit").clicked() {
///         ui.quit();
///     }
/// })?;
/// # Ok::<(), halcyon::HostError>(())
/// ```
pub fn run(options: WindowOptions, app: impl App) -> Result<(), HostError> {
    run_boxed(options, Box::new(app))
}

/// The body of [`run`], which is thereby compiled once rather than in every application.
fn run_boxed(options: WindowOptions, app: Box<dyn App + '_>) -> Result<(), HostError> {
    crate::text::parse_icons_ahead();
    let mut builder = EventLoop::builder();
    // Linux needs no particular thread, and a test is never on the main one.
    #[cfg(target_os = "linux")]
    winit::platform::x11::EventLoopBuilderExtX11::with_any_thread(&mut builder, true);
    let event_loop = builder.build().map_err(|error| {
        // winit begins its message with a place in its own source.
        let message = error.to_string();
        let cause = message
            .split_once(": ")
            .map_or(&*message, |(_, cause)| cause);
        HostError::NoDisplay(cause.to_owned())
    })?;
    let proxy = event_loop.create_proxy();
    let mut runner = Runner {
        app,
        options,
        // Waking fails only once the loop has ended, when there is nothing left to draw.
        waker: Waker::new(move || _ = proxy.send_event(())),
        shell: None,
        result: Ok(()),
    };
    event_loop
        .run_app(&mut runner)
        .map_err(|error| HostError::Window(error.to_string()))?;
    runner.result
}

struct Runner<'a> {
    app: Box<dyn App + 'a>,
    options: WindowOptions,
    waker: Waker,
    shell: Option<Shell>,
    result: Result<(), HostError>,
}

impl Runner<'_> {
    fn fail(&mut self, event_loop: &ActiveEventLoop, error: HostError) {
        self.result = Err(error);
        event_loop.exit();
    }
}

impl ApplicationHandler for Runner<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.shell.is_none() {
            match Shell::open(event_loop, &self.options, self.waker.clone()) {
                Ok(shell) => self.shell = Some(shell),
                Err(error) => self.fail(event_loop, error),
            }
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, (): ()) {
        if let Some(shell) = &mut self.shell {
            shell.want_frame();
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, window: WindowId, event: WindowEvent) {
        let Some(shell) = self.shell.as_mut().filter(|_| !event_loop.exiting()) else {
            return;
        };
        shell.handle(window, event, self.app.as_mut());
        if shell.is_closing() {
            event_loop.exit();
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (Some(shell), DeviceEvent::MouseMotion { delta }) = (&mut self.shell, event) {
            shell.raw_motion(glam::DVec2::from(delta).as_vec2());
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let deadline = self.shell.as_mut().and_then(|shell| {
            shell.match_windows(event_loop);
            shell.schedule(Instant::now())
        });
        event_loop.set_control_flow(deadline.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface and the clipboard must go while the display is still connected.
        self.shell = None;
    }
}
