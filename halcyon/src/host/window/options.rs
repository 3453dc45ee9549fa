//! How the window opens.

use glam::Vec2;
use winit::dpi::LogicalSize;
use winit::window::{Window, WindowAttributes};

/// How [`run`](crate::run) opens its window. Sizes are logical pixels.
#[derive(Clone, Debug)]
#[must_use]
pub struct WindowOptions {
    attributes: WindowAttributes,
    pub(super) vsync: bool,
}

impl WindowOptions {
    /// A window of 960×600 with this title.
    pub fn new(title: impl Into<String>) -> Self {
        let options = Self {
            attributes: Window::default_attributes().with_title(title),
            vsync: true,
        };
        options.size(Vec2::new(960.0, 600.0))
    }

    /// The size of the window's inside.
    pub fn size(mut self, size: Vec2) -> Self {
        self.attributes.inner_size = Some(logical(size));
        self
    }

    /// The least size that the user can make it.
    pub fn min_size(mut self, size: Vec2) -> Self {
        self.attributes.min_inner_size = Some(logical(size));
        self
    }

    /// Whether it opens maximised.
    pub fn maximized(mut self, maximized: bool) -> Self {
        self.attributes.maximized = maximized;
        self
    }

    /// Whether frames wait for the display's refresh. They do by default.
    pub fn vsync(mut self, vsync: bool) -> Self {
        self.vsync = vsync;
        self
    }

    /// The name by which a Linux desktop groups the window and finds its launcher.
    #[cfg_attr(not(target_os = "linux"), expect(unused_mut, unused_variables))]
    pub fn app_id(mut self, id: &str) -> Self {
        #[cfg(target_os = "linux")]
        {
            // Wayland reads the same field.
            use winit::platform::x11::WindowAttributesExtX11;
            self.attributes = self.attributes.with_name(id, id);
        }
        self
    }

    pub(super) fn attributes(&self) -> WindowAttributes {
        self.attributes.clone()
    }
}

/// X11 refuses a window with no area, and counts its sides in sixteen bits.
fn logical(size: Vec2) -> winit::dpi::Size {
    let side = |length: f32| (length as u32).clamp(1, 16_384);
    LogicalSize::new(side(size.x), side(size.y)).into()
}
