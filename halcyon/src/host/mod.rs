//! Hosts that run an [`App`]: one in a window, and one offscreen on a fixed clock.

mod gpu;
mod offscreen;
#[cfg(feature = "winit")]
mod window;

pub use gpu::Gpu;
pub use offscreen::Offscreen;
#[cfg(feature = "winit")]
pub use window::{WindowOptions, WinitBridge, run};

use crate::{Backend, Chord, Key, Ui};

/// An application. A closure that takes `&mut Ui` is one.
pub trait App {
    /// Describes the interface. When input has backed up, this runs several times per picture.
    fn frame(&mut self, ui: &mut Ui);

    /// Renders the application's own pictures, after layout and before the interface is drawn.
    fn render(&mut self, _context: &mut RenderContext<'_>) {}

    /// The graphics device was lost. Drop all that was made on it: the next [`App::render`] has
    /// another device, and a backend that knows none of the application's textures.
    fn device_lost(&mut self) {}

    /// The user asked to close the window. Return `false` to stay, and [`Ui::quit`] later.
    fn close_requested(&mut self) -> bool {
        true
    }
}

impl<F: FnMut(&mut Ui)> App for F {
    fn frame(&mut self, ui: &mut Ui) {
        self(ui);
    }
}

/// What [`App::render`] works with.
#[non_exhaustive]
pub struct RenderContext<'a> {
    /// The device that draws the interface.
    pub gpu: &'a Gpu,
    /// Takes the pictures, through [`Backend::set_texture`].
    pub backend: &'a mut Backend,
    /// The finished frame. [`Ui::image_bounds`] gives the size that a picture is shown at.
    pub ui: &'a mut Ui,
}

/// Why a host could not start or go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum HostError {
    /// No graphics adapter was found, not even a software one.
    #[error("no usable graphics adapter; {ADAPTER_ADVICE} ({0})")]
    NoAdapter(String),
    /// The adapter refused a device, or the device failed.
    #[error("the graphics device failed: {0}")]
    Device(String),
    /// There is no window system to connect to.
    #[error("cannot reach a display: {0}")]
    NoDisplay(String),
    /// The window or its surface could not be made.
    #[error("cannot open a window: {0}")]
    Window(String),
    /// The last frame did not show the further window that was asked for.
    #[error("no such window is open")]
    NoSuchWindow,
    /// The picture asked for is empty, or larger than the adapter's textures.
    #[error("cannot draw {width}×{height} pixels: each side must be from 1 to {limit}")]
    Size {
        /// The width asked for.
        width: u32,
        /// The height asked for.
        height: u32,
        /// The adapter's largest side.
        limit: u32,
    },
}

const ADAPTER_ADVICE: &str = if cfg!(target_os = "linux") {
    "install your GPU's Vulkan driver, or software Vulkan \
     (on Debian and Ubuntu: apt install libvulkan1 mesa-vulkan-drivers)"
} else {
    "install or update your GPU's driver"
};

/// Whether a host follows this key press with the clipboard's text.
fn is_paste(chord: Chord) -> bool {
    chord == Chord::ctrl(Key::V) || chord == Chord::new(Key::Insert).shift()
}
