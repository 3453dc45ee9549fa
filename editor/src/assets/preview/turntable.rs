//! Where a preview is seen from, and the gestures that move that.

use dh_engine::{Preference, Preferences, preferences};
use dh_geometry::{Camera, Projection};
use glam::{EulerRot, Quat, Vec2, Vec3};
use halcyon::{Key, PointerButton, Response, Ui};

preferences! {
    pub(super) const PREFERENCES;
    /// A preview's field of view from top to bottom, in degrees.
    FOV: f32 = Preference::number("client.editor.materialPreviewFov", 35.0, 5.0, 120.0);
    /// The room left around a preview's body, as a fraction of its size.
    MARGIN: f32 = Preference::number("client.editor.materialPreviewMargin", 0.12, 0.0, 4.0);
    /// The radians that a preview turns for each pixel of a drag.
    ORBIT_SPEED: f32 = Preference::number("client.editor.materialPreviewOrbitSpeed", 0.008, 0.0005, 0.2);
    /// How far above or below the horizon a preview's camera can go, in degrees.
    PITCH_LIMIT: f32 = Preference::number("client.editor.materialPreviewPitchLimit", 85.0, 1.0, 89.0);
    /// The fraction by which a notch of the wheel magnifies a preview or a picture.
    pub(crate) ZOOM_STEP: f32 = Preference::number("client.editor.materialPreviewZoomStep", 0.12, 0.01, 1.0);
    /// The least magnification of a preview.
    ZOOM_MIN: f32 = Preference::number("client.editor.materialPreviewZoomMin", 0.4, 0.05, 1.0);
    /// The most magnification of a preview.
    ZOOM_MAX: f32 = Preference::number("client.editor.materialPreviewZoomMax", 3.0, 1.0, 20.0);
    /// How far a middle drag slides a preview. At 1 it follows the pointer.
    PAN_SPEED: f32 = Preference::number("client.editor.materialPreviewPanSpeed", 1.0, 0.05, 8.0);
    /// How far a preview or a picture can slide off centre, in heights of its view.
    pub(crate) PAN_LIMIT: f32 = Preference::number("client.editor.materialPreviewPanLimit", 0.5, 0.0, 4.0);
}

/// How far the view is from its rest.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Turntable {
    /// In radians.
    yaw: f32,
    rise: f32,
    /// The logarithm of the magnification.
    zoom: f32,
    /// In heights of the picture, with Y down.
    pan: Vec2,
}

/// What the camera looks at: a sphere about the origin, from a resting elevation in degrees.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Framing {
    pub radius: f32,
    pub elevation: f32,
    pub fov: f32,
    pub margin: f32,
}

impl Framing {
    pub(super) fn preferred(preferences: &Preferences, radius: f32, elevation: f32) -> Self {
        let limit = preferences.number(&PITCH_LIMIT);
        Self {
            radius,
            elevation: elevation.clamp(-limit, limit),
            fov: preferences.number(&FOV),
            margin: preferences.number(&MARGIN),
        }
    }
}

impl Turntable {
    pub(super) fn turned(degrees: f32) -> Self {
        Self {
            yaw: degrees.to_radians(),
            ..Self::default()
        }
    }

    /// Takes this frame's gestures over the picture.
    pub(super) fn follow(
        &mut self,
        ui: &mut Ui,
        picture: &Response,
        framing: Framing,
        preferences: &Preferences,
    ) {
        let number = |preference| preferences.number(preference);
        if picture.dragged() {
            let turn = picture.drag_delta() * number(&ORBIT_SPEED);
            (self.yaw, self.rise) = (self.yaw - turn.x, self.rise + turn.y);
        }
        let middle = picture.button(PointerButton::Middle);
        let slid = picture.pan() + middle.drag_delta() * f32::from(middle.dragged());
        self.pan += slid * number(&PAN_SPEED) / picture.rect.height().max(1.0);
        self.zoom += picture.wheel().y * number(&ZOOM_STEP).ln_1p() + picture.zoom().ln();
        if picture.double_clicked() || (picture.hovered() && ui.shortcut(Key::F)) {
            *self = Self::default();
        }

        let (limit, rest) = (number(&PITCH_LIMIT), framing.elevation);
        self.rise = (self.rise).clamp((-limit - rest).to_radians(), (limit - rest).to_radians());
        self.zoom = (self.zoom).clamp(number(&ZOOM_MIN).ln(), number(&ZOOM_MAX).ln());
        let reach = Vec2::splat(number(&PAN_LIMIT));
        self.pan = self.pan.clamp(-reach, reach);
    }

    /// The sphere fits the tighter side. Zooming narrows the lens, so the eye never enters the body.
    pub(super) fn camera(self, framing: Framing, aspect: f32) -> Camera {
        let spread = (framing.fov / 2.0).to_radians().tan();
        let tighter = spread * aspect.min(1.0) / (1.0 + framing.margin);
        let distance = framing.radius / tighter.atan().sin();
        let spread = spread / self.zoom.exp();
        let pitch = -framing.elevation.to_radians() - self.rise;
        let rotation = Quat::from_euler(EulerRot::YXZ, self.yaw, pitch, 0.0);
        let slid = self.pan * 2.0 * spread * distance;
        Camera {
            eye: rotation * Vec3::new(-slid.x, slid.y, distance),
            rotation,
            projection: Projection::Perspective {
                fov_y: 2.0 * spread.atan().to_degrees(),
            },
        }
    }
}
