//! The arithmetic of the editor's free camera. It knows nothing of keys or pixels' owners.

use dh_geometry::{Aabb, Camera, Projection};
use glam::{EulerRot, Quat, Vec2, Vec3};

const MAX_PITCH: f32 = 89.9;
/// How many times the cruise speed a held key can ramp up to.
const MAX_RAMP: f32 = 20.0;
const TRIM_RANGE: (f32, f32) = (0.01, 10.0);
const FOCUS_RANGE: (f32, f32) = (0.05, 100_000.0);
/// The focus distance at the start, and for framing something that has no size.
const DEFAULT_FOCUS: f32 = 10.0;

/// An eye, an aim, and how far ahead the thing being worked on is.
#[derive(Clone, Debug)]
pub(crate) struct FreeCamera {
    eye: Vec3,
    yaw: f32,
    pitch: f32,
    field_of_view: f32,
    focus: f32,
    /// The wheel's multiplier on the cruise speed.
    trim: f32,
    flight: Flight,
    glide: Option<Glide>,
}

/// How flying feels.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FlyFeel {
    /// Metres a second at the start of the ramp.
    pub speed: f32,
    /// The speed is multiplied by this plus one for each second that a key is held.
    pub acceleration: f32,
    /// Seconds from the last key's release to a stop.
    pub easing: f32,
}

#[derive(Clone, Copy, Debug, Default)]
enum Flight {
    #[default]
    Still,
    Driven {
        held: f32,
        velocity: Vec3,
    },
    Easing {
        elapsed: f32,
        velocity: Vec3,
    },
}

/// An eased move of the pivot and the focus distance. It never turns the view.
#[derive(Clone, Copy, Debug)]
struct Glide {
    from: (Vec3, f32),
    to: (Vec3, f32),
    progress: f32,
}

impl FreeCamera {
    /// A camera that starts from another's eye and aim.
    pub(crate) fn detached_from(camera: &Camera) -> Self {
        let mut free = Self {
            eye: camera.eye,
            yaw: 0.0,
            pitch: 0.0,
            field_of_view: match camera.projection {
                Projection::Perspective { fov_y } => fov_y,
                _ => 60.0,
            },
            focus: DEFAULT_FOCUS,
            trim: 1.0,
            flight: Flight::Still,
            glide: None,
        };
        free.aim(camera.forward());
        free
    }

    pub(crate) fn camera(&self) -> Camera {
        Camera {
            eye: self.eye,
            rotation: self.rotation(),
            projection: Projection::Perspective {
                fov_y: self.field_of_view,
            },
        }
    }

    pub(crate) fn trim(&self) -> f32 {
        self.trim
    }

    /// Whether the camera will move on the next frame with no further input.
    pub(crate) fn is_moving(&self) -> bool {
        self.glide.is_some() || !matches!(self.flight, Flight::Still)
    }

    pub(crate) fn stand(&mut self, eye: Vec3, target: Vec3) {
        self.stop();
        self.glide = None;
        self.eye = eye;
        self.aim(target - eye);
        self.set_focus(eye.distance(target));
    }

    /// Turns by `degrees`, right and down.
    pub(crate) fn turn(&mut self, degrees: Vec2) {
        if degrees != Vec2::ZERO {
            self.glide = None;
            self.yaw = (self.yaw - degrees.x) % 360.0;
            self.pitch = (self.pitch - degrees.y).clamp(-MAX_PITCH, MAX_PITCH);
        }
    }

    /// Flies for `seconds` along `wish`: right, up and forward, scaled by any sprint.
    ///
    /// The ramp and the ease are integrated exactly, so the frame rate changes nothing.
    pub(crate) fn fly(&mut self, wish: Vec3, seconds: f32, feel: FlyFeel) {
        if wish != Vec3::ZERO {
            let held = match self.flight {
                Flight::Driven { held, .. } => held,
                _ => 0.0,
            };
            let level = self.rotation() * Vec3::new(wish.x, 0.0, -wish.z);
            let direction = (level + Vec3::Y * wish.y).normalize_or_zero();
            let cruise = direction * wish.abs().max_element() * feel.speed * self.trim;
            let growth = (feel.acceleration + 1.0).ln();
            self.glide = None;
            self.eye += cruise * (ramp_travel(held + seconds, growth) - ramp_travel(held, growth));
            self.flight = Flight::Driven {
                held: held + seconds,
                velocity: cruise * (growth * (held + seconds)).exp().min(MAX_RAMP),
            };
            return;
        }
        let (elapsed, velocity) = match self.flight {
            Flight::Still => return,
            Flight::Driven { velocity, .. } => (0.0, velocity),
            Flight::Easing { elapsed, velocity } => (elapsed, velocity),
        };
        let later = elapsed + seconds;
        self.eye +=
            velocity * (ease_travel(later, feel.easing) - ease_travel(elapsed, feel.easing));
        self.flight = if later < feel.easing {
            Flight::Easing {
                elapsed: later,
                velocity,
            }
        } else {
            Flight::Still
        };
    }

    /// Ends a flight at once, ramp and all.
    pub(crate) fn stop(&mut self) {
        self.flight = Flight::Still;
    }

    /// Changes the cruise speed by a fraction of the trim's logarithmic range.
    pub(crate) fn change_trim(&mut self, fraction: f32) {
        let (low, high) = TRIM_RANGE;
        self.trim = (self.trim * (high / low).powf(fraction)).clamp(low, high);
    }

    /// Slides the view so that a point at the focus distance moves by `pixels`.
    pub(crate) fn pan(&mut self, pixels: Vec2, view_height: f32) {
        if pixels != Vec2::ZERO {
            let metres = 2.0 * self.focus * self.half_view().tan() / view_height.max(1.0);
            self.glide = None;
            self.eye += self.rotation() * Vec3::new(-pixels.x, pixels.y, 0.0) * metres;
        }
    }

    /// Closes on the point at the focus depth along `direction`, by `step` of the way for each notch.
    pub(crate) fn dolly(&mut self, direction: Vec3, notches: f32, step: f32) {
        let before = self.focus;
        // The floor keeps the wheel moving forward once the pivot has been reached.
        let wanted = before * (1.0 - step).powf(notches);
        self.set_focus(wanted);
        let depth = before - wanted.min(FOCUS_RANGE.1);
        self.glide = None;
        self.eye += direction * depth / direction.dot(self.forward()).max(0.01);
    }

    /// Starts a glide that brings `point` to the middle of the view, at the depth that it has.
    pub(crate) fn recentre(&mut self, point: Vec3) {
        self.glide_to(point, (point - self.eye).dot(self.forward()));
    }

    /// Starts a glide that fits `bounds` into the vertical field of view.
    pub(crate) fn frame(&mut self, bounds: &Aabb) {
        let radius = bounds.size().length() / 2.0;
        let distance = if radius > 0.0 {
            radius / self.half_view().sin()
        } else {
            DEFAULT_FOCUS
        };
        self.glide_to(bounds.center(), distance);
    }

    /// Carries a glide on. `speed` is the share of the journey for each second, and 0 cuts.
    pub(crate) fn advance(&mut self, seconds: f32, speed: f32) {
        let Some(mut glide) = self.glide else {
            return;
        };
        glide.progress += if speed > 0.0 { seconds * speed } else { 1.0 };
        let eased = 1.0 - (1.0 - glide.progress.min(1.0)).powi(4);
        self.set_focus(glide.from.1 + (glide.to.1 - glide.from.1) * eased);
        self.eye = glide.from.0.lerp(glide.to.0, eased) - self.forward() * self.focus;
        self.glide = (glide.progress < 1.0).then_some(glide);
    }

    fn glide_to(&mut self, pivot: Vec3, focus: f32) {
        self.glide = Some(Glide {
            from: (self.eye + self.forward() * self.focus, self.focus),
            to: (pivot, focus),
            progress: 0.0,
        });
    }

    fn aim(&mut self, direction: Vec3) {
        let Some(direction) = direction.try_normalize() else {
            return;
        };
        if direction.x != 0.0 || direction.z != 0.0 {
            self.yaw = (-direction.x).atan2(-direction.z).to_degrees();
        }
        self.pitch = direction.y.clamp(-1.0, 1.0).asin().to_degrees();
    }

    fn set_focus(&mut self, focus: f32) {
        self.focus = focus.clamp(FOCUS_RANGE.0, FOCUS_RANGE.1);
    }

    fn rotation(&self) -> Quat {
        Quat::from_euler(
            EulerRot::YXZ,
            self.yaw.to_radians(),
            self.pitch.to_radians(),
            0.0,
        )
    }

    fn forward(&self) -> Vec3 {
        self.rotation() * Vec3::NEG_Z
    }

    fn half_view(&self) -> f32 {
        self.field_of_view.to_radians() / 2.0
    }
}

/// The distance that a unit cruise covers in `seconds` while it grows by `e^growth` a second.
fn ramp_travel(seconds: f32, growth: f32) -> f32 {
    if growth <= 1e-6 {
        return seconds;
    }
    let ramping = seconds.min(MAX_RAMP.ln() / growth);
    (growth * ramping).exp_m1() / growth + (seconds - ramping) * MAX_RAMP
}

/// The distance that a unit speed covers in `seconds` while it eases to nothing over `easing`.
fn ease_travel(seconds: f32, easing: f32) -> f32 {
    if easing <= 0.0 {
        return 0.0;
    }
    easing * (1.0 - (1.0 - (seconds / easing).min(1.0)).powi(3)) / 3.0
}
