//! The arithmetic of the editor's free camera. It knows nothing of keys or pixels' owners.

mod flight;
mod glide;
mod side;

use dh_geometry::{Aabb, Camera, Projection};
use glam::{EulerRot, Quat, Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use flight::Flight;
pub(crate) use flight::FlyFeel;
use glide::Glide;
pub(crate) use side::Side;

const FOCUS_RANGE: (f32, f32) = (0.05, 100_000.0);
/// The focus distance at the start, and for framing something that has no size.
const DEFAULT_FOCUS: f32 = 10.0;
/// A lens that has narrowed by this share is as good as orthographic.
const FLAT_ENOUGH: f32 = 0.95;
/// The room that an orthographic eye leaves outside the geometry, for lights and other markers.
const CLEARANCE: f32 = 100.0;
/// How far from the origin the camera goes, in metres. An object may stand so far out that its middle overflows.
const REACH: f32 = 1e7;

/// An eye, an aim, and how far ahead the thing being worked on is.
///
/// An orthographic view shows the plane through the pivot at the size that perspective gives it.
/// So the focus distance is its zoom too, and one pan, dolly and framing serve both.
#[derive(Clone, Debug)]
pub(crate) struct FreeCamera {
    eye: Vec3,
    /// Yaw to the left and pitch upward, in degrees.
    aim: Vec2,
    field_of_view: f32,
    focus: f32,
    /// From 0 in perspective to 1 in an orthographic view.
    flatness: f32,
    /// How far behind the pivot an orthographic picture is taken from.
    standoff: f32,
    flight: Flight,
    /// The pivot and the focus distance.
    travel: Glide<Vec4>,
    swing: Glide<Vec2>,
    flattening: Glide<f32>,
}

/// A view that the camera can come back to.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Viewpoint {
    pub pivot: Vec3,
    pub distance: f32,
    pub yaw: f32,
    pub pitch: f32,
    pub orthographic: bool,
}

impl Viewpoint {
    pub(crate) fn is_finite(&self) -> bool {
        self.pivot.is_finite() && Vec3::new(self.distance, self.yaw, self.pitch).is_finite()
    }
}

impl FreeCamera {
    /// A camera that starts from another's eye and aim.
    pub(crate) fn detached_from(camera: &Camera) -> Self {
        let mut free = Self {
            eye: within_reach(camera.eye),
            aim: Vec2::ZERO,
            field_of_view: match camera.projection {
                Projection::Perspective { fov_y } => fov_y,
                Projection::Orthographic { .. } => 60.0,
            },
            focus: DEFAULT_FOCUS,
            flatness: 0.0,
            standoff: CLEARANCE,
            flight: Flight::AT_REST,
            travel: Glide::NONE,
            swing: Glide::NONE,
            flattening: Glide::NONE,
        };
        free.face(camera.forward());
        free
    }

    /// What the picture is taken with. Between the projections, the lens backs away and narrows.
    pub(crate) fn camera(&self) -> Camera {
        let (distance, projection) = if self.flatness >= FLAT_ENOUGH {
            let height = self.height();
            (self.standoff, Projection::Orthographic { height })
        } else if self.flatness > 0.0 {
            let distance = self.focus / (1.0 - self.flatness);
            let fov_y = 2.0 * (self.height() / 2.0).atan2(distance).to_degrees();
            (distance, Projection::Perspective { fov_y })
        } else {
            let fov_y = self.field_of_view;
            (self.focus, Projection::Perspective { fov_y })
        };
        Camera {
            eye: self.eye - self.forward() * (distance - self.focus),
            rotation: self.rotation(),
            projection,
        }
    }

    pub(crate) fn viewpoint(&self) -> Viewpoint {
        Viewpoint {
            pivot: self.pivot(),
            distance: self.focus,
            yaw: self.aim.x,
            pitch: self.aim.y,
            orthographic: self.is_orthographic(),
        }
    }

    /// Whether the view is orthographic, or on its way there.
    pub(crate) fn is_orthographic(&self) -> bool {
        self.flattening.goal().unwrap_or(self.flatness) > 0.0
    }

    /// The side that the view squarely faces, or is on its way to.
    pub(crate) fn side(&self) -> Option<Side> {
        let aim = self.swing.goal().unwrap_or(self.aim);
        let faces = |side: &Side| nearest_turn(aim, side.aim()).abs_diff_eq(aim, 1e-3);
        Side::ALL.into_iter().find(faces)
    }

    /// The place that is `distance` in front. An orthographic eye is nowhere, so there it is the pivot.
    pub(crate) fn ahead(&self, distance: f32) -> Vec3 {
        if self.is_orthographic() {
            self.pivot()
        } else {
            self.eye + self.forward() * distance
        }
    }

    pub(crate) fn set_field_of_view(&mut self, degrees: f32) {
        self.field_of_view = degrees;
    }

    pub(crate) fn trim(&self) -> f32 {
        self.flight.trim
    }

    /// Whether the camera will move on the next frame with no further input.
    pub(crate) fn is_moving(&self) -> bool {
        self.flight.is_moving()
            || self.travel.goal().is_some()
            || self.swing.goal().is_some()
            || self.flattening.goal().is_some()
    }

    /// Stands at `eye` at once, in perspective, with `target` as the pivot.
    pub(crate) fn stand(&mut self, eye: Vec3, target: Vec3) {
        self.stop();
        (self.travel, self.swing) = (Glide::NONE, Glide::NONE);
        (self.flatness, self.flattening) = (0.0, Glide::NONE);
        let (eye, target) = (within_reach(eye), within_reach(target));
        self.eye = eye;
        self.face(target - eye);
        self.set_focus(eye.distance(target));
    }

    /// Takes up a view at once.
    pub(crate) fn jump_to(&mut self, view: &Viewpoint) {
        if view.is_finite() {
            self.stand(Vec3::Z * view.distance, Vec3::ZERO);
            self.aim = Vec2::new(view.yaw % 360.0, view.pitch.clamp(-90.0, 90.0));
            self.flatness = f32::from(view.orthographic);
            self.set_pivot(view.pivot);
        }
    }

    /// Takes orthographic pictures from outside `world`, so that none of it is behind the eye.
    ///
    /// A needlessly distant eye would cost picks their precision. The distance goes by doublings,
    /// so that an edit seldom moves it.
    pub(crate) fn stand_clear_of(&mut self, world: &Aabb) {
        let back = -self.forward();
        let behind = (world.center() - self.pivot()).dot(back) + world.size().dot(back.abs()) / 2.0;
        let wanted = (behind.max(0.0) + CLEARANCE).log2().ceil().exp2();
        self.standoff = wanted.min(Camera::ORTHOGRAPHIC_FAR - CLEARANCE);
    }

    /// Turns about the eye by `degrees`, right and down. Looking around is done in perspective.
    pub(crate) fn turn(&mut self, degrees: Vec2) {
        if degrees != Vec2::ZERO {
            self.set_orthographic(false);
            self.steer(degrees);
        }
    }

    /// Turns about the pivot by `degrees`, right and down. It leaves a side's view for perspective.
    pub(crate) fn orbit(&mut self, degrees: Vec2) {
        if degrees != Vec2::ZERO {
            if self.side().is_some() {
                self.set_orthographic(false);
            }
            let pivot = self.pivot();
            self.steer(degrees);
            self.set_pivot(pivot);
        }
    }

    /// Flies for `seconds` along `wish`: right, up and forward. Its length scales the speed.
    pub(crate) fn fly(&mut self, wish: Vec3, seconds: f32, feel: FlyFeel) {
        if wish != Vec3::ZERO {
            (self.travel, self.swing) = (Glide::NONE, Glide::NONE);
            self.set_orthographic(false);
        }
        let level = self.rotation() * Vec3::new(wish.x, 0.0, -wish.z);
        let direction = (level + Vec3::Y * wish.y).normalize_or_zero();
        self.eye += self.flight.travel(direction * wish.length(), seconds, feel);
    }

    /// Ends a flight at once, ramp and all.
    pub(crate) fn stop(&mut self) {
        self.flight.stop();
    }

    /// Changes the cruise speed by a fraction of the trim's logarithmic range.
    pub(crate) fn change_trim(&mut self, fraction: f32) {
        self.flight.change_trim(fraction);
    }

    /// Slides the view so that a point at the focus distance moves by `shift`, in view heights.
    pub(crate) fn pan(&mut self, shift: Vec2) {
        if shift != Vec2::ZERO {
            self.travel = Glide::NONE;
            self.eye -= self.across(shift);
        }
    }

    /// Closes on the point at the focus distance that is `toward` from the middle of the view, in
    /// view heights, by `step` of the way for each notch.
    pub(crate) fn dolly(&mut self, toward: Vec2, notches: f32, step: f32) {
        if notches == 0.0 {
            return;
        }
        let (before, reach) = (
            self.focus,
            self.forward() * self.focus + self.across(toward),
        );
        let wanted = (before * (1.0 - step).powf(notches)).min(FOCUS_RANGE.1);
        self.set_focus(wanted);
        // In perspective the wheel goes on forward once the pivot has been reached.
        let after = if self.is_orthographic() {
            self.focus
        } else {
            wanted
        };
        self.travel = Glide::NONE;
        self.eye += reach * (1.0 - after / before);
    }

    /// Starts a glide that brings `point` to the middle of the view, no nearer and no farther.
    pub(crate) fn recentre(&mut self, point: Vec3) {
        if self.is_orthographic() {
            self.travel_to(point, self.focus);
        } else {
            self.travel_to(point, (point - self.eye).dot(self.forward()));
        }
    }

    /// Starts a glide that fits `bounds` into the vertical field of view.
    pub(crate) fn frame(&mut self, bounds: &Aabb) {
        let radius = bounds.size().length() / 2.0;
        let distance = if radius > 0.0 {
            radius / self.half_view().sin()
        } else {
            DEFAULT_FOCUS
        };
        self.travel_to(bounds.center(), distance);
    }

    /// Starts a glide about the pivot, to the orthographic view from a side.
    pub(crate) fn view_from(&mut self, side: Side) {
        self.swing_to(side.aim());
        self.set_orthographic(true);
    }

    /// Starts a glide to the other projection, unless it has that one.
    pub(crate) fn set_orthographic(&mut self, orthographic: bool) {
        if orthographic != self.is_orthographic() {
            self.flattening = Glide::between(self.flatness, f32::from(orthographic));
        }
    }

    /// Starts a glide back to a view.
    pub(crate) fn return_to(&mut self, view: &Viewpoint) {
        self.travel_to(view.pivot, view.distance);
        self.swing_to(Vec2::new(view.yaw % 360.0, view.pitch.clamp(-90.0, 90.0)));
        self.set_orthographic(view.orthographic);
    }

    /// Starts a glide to where another camera stands, as it is turned.
    pub(crate) fn glide_to(&mut self, eye: Vec3, rotation: glam::Quat) {
        self.return_to(
            &Self::detached_from(&Camera {
                eye,
                rotation,
                ..self.camera()
            })
            .viewpoint(),
        );
    }

    /// Carries the glides on. `speed` is the share of a journey for each second, and 0 cuts.
    pub(crate) fn advance(&mut self, seconds: f32, speed: f32) {
        let share = if speed > 0.0 { seconds * speed } else { 1.0 };
        self.flatness = self.flattening.advance(share).unwrap_or(self.flatness);
        let (place, aim) = (self.travel.advance(share), self.swing.advance(share));
        if place.is_some() || aim.is_some() {
            let place = place.unwrap_or(self.pivot().extend(self.focus));
            self.aim = aim.unwrap_or(self.aim);
            self.set_focus(place.w);
            self.set_pivot(place.truncate());
        }
    }

    fn travel_to(&mut self, pivot: Vec3, focus: f32) {
        self.stop();
        let goal = within_reach(pivot).extend(focus.min(REACH));
        self.travel = Glide::between(self.pivot().extend(self.focus), goal);
    }

    fn swing_to(&mut self, aim: Vec2) {
        self.stop();
        self.swing = Glide::between(self.aim, nearest_turn(self.aim, aim));
    }

    fn steer(&mut self, degrees: Vec2) {
        (self.travel, self.swing) = (Glide::NONE, Glide::NONE);
        let aim = self.aim - degrees;
        self.aim = Vec2::new(aim.x % 360.0, aim.y.clamp(-90.0, 90.0));
    }

    fn face(&mut self, direction: Vec3) {
        let Some(direction) = direction.try_normalize() else {
            return;
        };
        if direction.x != 0.0 || direction.z != 0.0 {
            self.aim.x = (-direction.x).atan2(-direction.z).to_degrees();
        }
        self.aim.y = direction.y.clamp(-1.0, 1.0).asin().to_degrees();
    }

    fn pivot(&self) -> Vec3 {
        self.eye + self.forward() * self.focus
    }

    fn set_pivot(&mut self, pivot: Vec3) {
        self.eye = within_reach(pivot) - self.forward() * self.focus;
    }

    fn set_focus(&mut self, focus: f32) {
        self.focus = focus.clamp(FOCUS_RANGE.0, FOCUS_RANGE.1);
    }

    /// From the pivot to the point beside it that is `offset` away on the screen, in view heights.
    fn across(&self, offset: Vec2) -> Vec3 {
        self.rotation() * Vec3::new(offset.x, -offset.y, 0.0) * self.height()
    }

    /// Metres from the top of the view to its bottom, at the pivot.
    fn height(&self) -> f32 {
        2.0 * self.focus * self.half_view().tan()
    }

    fn rotation(&self) -> Quat {
        let (yaw, pitch) = (self.aim.x.to_radians(), self.aim.y.to_radians());
        Quat::from_euler(EulerRot::YXZ, yaw, pitch, 0.0)
    }

    fn forward(&self) -> Vec3 {
        self.rotation() * Vec3::NEG_Z
    }

    fn half_view(&self) -> f32 {
        self.field_of_view.to_radians() / 2.0
    }
}

/// The aim `to`, with whole turns added so that the way there from `from` is the short one.
fn nearest_turn(from: Vec2, to: Vec2) -> Vec2 {
    to + Vec2::X * ((from.x - to.x) / 360.0).round() * 360.0
}

/// `max` and `min` each drop a NaN, where `clamp` would keep it.
fn within_reach(point: Vec3) -> Vec3 {
    point
        .map(|along| along.max(-REACH))
        .map(|along| along.min(REACH))
}
