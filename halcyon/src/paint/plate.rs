//! The ground of a panel: a fill with corners, a border and a shadow.

use crate::{Color, Theme};

/// The radius of each corner, clockwise from the top left. One number converts to all four.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Corners(pub [f32; 4]);

impl From<f32> for Corners {
    #[inline]
    fn from(radius: f32) -> Self {
        Self([radius; 4])
    }
}

impl From<[f32; 4]> for Corners {
    #[inline]
    fn from(radii: [f32; 4]) -> Self {
        Self(radii)
    }
}

/// A filled rectangle, with any of rounded corners, a hairline border and a shadow.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct Plate {
    pub(super) fill: Color,
    pub(super) border: Color,
    pub(super) corners: Corners,
    pub(super) shadow: f32,
}

impl Plate {
    /// A plain fill.
    #[inline]
    pub fn new(fill: Color) -> Self {
        Self {
            fill,
            ..Self::default()
        }
    }

    /// The plate of menus, tooltips, toasts and dialogs.
    pub fn popup(theme: &Theme) -> Self {
        Self::new(theme.popup)
            .radius(theme.card_radius)
            .border(theme.control_hover)
            .shadow(12.0)
    }

    /// Rounds the corners.
    #[inline]
    pub fn radius(mut self, corners: impl Into<Corners>) -> Self {
        self.corners = corners.into();
        self
    }

    /// Adds a hairline inside the edge.
    #[inline]
    pub fn border(mut self, color: Color) -> Self {
        self.border = color;
        self
    }

    /// Adds a shadow that reaches this far.
    #[inline]
    pub fn shadow(mut self, blur: f32) -> Self {
        self.shadow = blur;
        self
    }
}

impl From<Color> for Plate {
    #[inline]
    fn from(fill: Color) -> Self {
        Self::new(fill)
    }
}
