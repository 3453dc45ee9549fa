//! How a texture lies on a face: shift, scale and rotation; fit, lock and copy.

use dh_geometry::solid::{Plane, tidy};
use glam::{DAffine3, DQuat, DVec2, DVec3};

/// How a texture lies on a face. A point is measured along two axes, and that is turned, divided by
/// the scale and shifted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Alignment {
    /// Added last. Texture coordinates are metres, which a material's `uvScale` makes repeats.
    pub shift: DVec2,
    /// How much larger the texture is drawn.
    pub scale: DVec2,
    /// Degrees that it is turned anticlockwise.
    pub rotation: f64,
    /// Across and down the texture. With none, they are the upright axes.
    pub axes: Option<[DVec3; 2]>,
}

/// From a point to its texture coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Projection {
    /// How U and V grow with each metre.
    pub gradients: [DVec3; 2],
    /// U and V at the origin.
    pub shift: DVec2,
}

impl Projection {
    /// The texture coordinates of a point.
    pub fn uv(&self, point: DVec3) -> DVec2 {
        DVec2::from(self.gradients.map(|it| it.dot(point))) + self.shift
    }
}

impl Default for Alignment {
    fn default() -> Self {
        Self {
            shift: DVec2::ZERO,
            scale: DVec2::ONE,
            rotation: 0.0,
            axes: None,
        }
    }
}

impl Alignment {
    /// Across and down a face, within its plane: level on a wall, and along X on a floor or a ceiling.
    /// They depend on the normal alone, so faces in one plane tile. A box has the same.
    pub(crate) fn upright_axes(normal: DVec3) -> [DVec3; 2] {
        // Just past 45°, so that no common slope lies on the border.
        let across = match normal.y.abs() > 0.72 {
            true => DVec3::X.reject_from_normalized(normal),
            false => DVec3::Y.cross(normal),
        };
        let across = across.normalize();
        [across, across.cross(normal)]
    }

    /// What it comes to on a face with this unit normal.
    pub fn projection(&self, normal: DVec3) -> Projection {
        let [across, down] = self.axes_on(normal);
        let (sine, cosine) = self.rotation.to_radians().sin_cos();
        let scale = self.scale.map(|it| if it.abs() < 1e-9 { 1.0 } else { it });
        Projection {
            gradients: [
                (across * cosine - down * sine) / scale.x,
                (across * sine + down * cosine) / scale.y,
            ],
            shift: self.shift,
        }
    }

    /// The alignment under which a face with this normal looks the same after a transform.
    #[must_use]
    pub fn locked(&self, normal: DVec3, transform: &DAffine3) -> Self {
        let covectors = transform.matrix3.inverse().transpose();
        let gradients = self.projection(normal).gradients;
        let slid = gradients.map(|it| (covectors * it).dot(transform.translation));
        let moved = Self {
            shift: self.shift - DVec2::from(slid),
            axes: Some(self.axes_on(normal).map(|axis| covectors * axis)),
            ..*self
        };
        moved.simplified((covectors * normal).normalize())
    }

    /// Scales and shifts it so that a face's corners span from 0 to `span`, and keeps its rotation.
    /// For a material to repeat `n` times, that is `n / uvScale`.
    #[must_use]
    pub fn fitted(
        &self,
        normal: DVec3,
        corners: impl IntoIterator<Item = DVec3>,
        span: DVec2,
    ) -> Self {
        let bare = Self {
            shift: DVec2::ZERO,
            scale: self.scale.signum(),
            ..*self
        };
        let projection = bare.projection(normal);
        let places = corners.into_iter().map(|corner| projection.uv(corner));
        let grow = |(min, max): (DVec2, DVec2), it| (min.min(it), max.max(it));
        let (min, max) = places.fold((DVec2::MAX, DVec2::MIN), grow);
        let scale = (max - min) / span;
        let fitted = Self {
            shift: -min / scale,
            scale: bare.scale * scale,
            ..*self
        };
        match fitted.shift.is_finite() && fitted.scale.is_finite() {
            true => fitted.simplified(normal),
            false => *self,
        }
    }

    /// What continues this alignment of a face in `from` onto a face in `to`, as paper folds round
    /// the edge where they meet.
    #[must_use]
    pub fn wrapped(&self, from: &Plane, to: &Plane) -> Self {
        let (old, new) = (from.normal(), to.normal());
        let edge = old.cross(new);
        if edge.length() < 1e-6 {
            return *self;
        }
        let [near, far] = [from, to].map(|plane| -plane.height(DVec3::ZERO));
        let hinge = (new.cross(edge) * near + edge.cross(old) * far) / edge.length_squared();
        let turn = DQuat::from_axis_angle(edge.normalize(), edge.length().atan2(old.dot(new)));
        self.locked(
            old,
            &DAffine3::from_rotation_translation(turn, hinge - turn * hinge),
        )
    }

    /// The same look in the fewest and roundest numbers.
    #[must_use]
    pub fn simplified(&self, normal: DVec3) -> Self {
        let mut plain = *self;
        if let Some(axes) = &mut plain.axes {
            let lengths = DVec2::from(axes.map(DVec3::length));
            let is_even = (lengths.x - lengths.y).abs() < 1e-9;
            let is_unit = lengths.abs_diff_eq(DVec2::ONE, 1e-9);
            if !is_unit && lengths.min_element() > 0.0 && (is_even || plain.rotation == 0.0) {
                *axes = axes.map(DVec3::normalize);
                plain.scale /= lengths;
            }
            let upright = Self::upright_axes(normal);
            let signs = DVec2::from([0, 1].map(|it| axes[it].dot(upright[it]).signum()));
            *axes = axes.map(|axis| axis.map(tidy));
            if (0..2).all(|it| axes[it].abs_diff_eq(upright[it] * signs[it], 1e-8)) {
                plain.axes = None;
                plain.scale *= signs;
                plain.rotation *= signs.element_product();
            }
        }
        (plain.shift, plain.scale) = (plain.shift.map(tidy), plain.scale.map(tidy));
        plain.rotation = tidy(plain.rotation);
        plain
    }

    /// Whether the two differ only by the noise of arithmetic on a face with this normal.
    pub(super) fn is_like(&self, other: &Self, normal: DVec3) -> bool {
        let [ours, theirs] = [self, other].map(|it| it.projection(normal));
        ours.shift.abs_diff_eq(theirs.shift, 1e-7)
            && (0..2).all(|it| ours.gradients[it].abs_diff_eq(theirs.gradients[it], 1e-8))
    }

    /// Axes that an edit has left edge-on to the face would smear one line of the texture over it.
    fn axes_on(&self, normal: DVec3) -> [DVec3; 2] {
        let shows = |[u, v]: &[DVec3; 2]| u.cross(*v).normalize_or_zero().dot(normal).abs() > 1e-4;
        (self.axes.filter(shows)).unwrap_or_else(|| Self::upright_axes(normal))
    }
}
