//! How the window opens.

use glam::{IVec2, Vec2};
use winit::dpi::{LogicalSize, PhysicalPosition};
use winit::event_loop::ActiveEventLoop;
use winit::window::{Window, WindowAttributes};

use crate::HostedWindow;

/// A window opens at a stored position only if the point this far inside its corner is on a monitor.
const HANDHOLD: IVec2 = IVec2::new(64, 16);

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

    /// A further window belongs to the same application, and has its own size and place.
    pub(super) fn further_attributes(
        &self,
        hosted: &HostedWindow,
        event_loop: &ActiveEventLoop,
    ) -> WindowAttributes {
        let is_on_a_monitor = |corner: &Vec2| {
            event_loop.available_monitors().any(|monitor| {
                let start = IVec2::from(<[i32; 2]>::from(monitor.position()));
                let inside = *corner + (HANDHOLD - start).as_vec2();
                let size = Vec2::from(<[f32; 2]>::from(monitor.size()));
                inside.cmpge(Vec2::ZERO).all() && inside.cmplt(size).all()
            })
        };
        let corner = hosted
            .position()
            .filter(is_on_a_monitor)
            .map(|corner| corner.as_ivec2());
        let mut attributes = self.attributes().with_maximized(false);
        attributes.title = hosted.title().replace('\0', "");
        attributes.inner_size = Some(logical((hosted.size() / hosted.scale()).round()));
        attributes.min_inner_size = Some(logical(hosted.min_size()));
        attributes.position = corner.map(|corner| PhysicalPosition::new(corner.x, corner.y).into());
        attributes
    }
}

/// X11 refuses a window with no area, and counts its sides in sixteen bits.
fn logical(size: Vec2) -> winit::dpi::Size {
    let side = |length: f32| (length as u32).clamp(1, 16_384);
    LogicalSize::new(side(size.x), side(size.y)).into()
}
