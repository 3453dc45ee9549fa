//! The pointer as a tool sees it: a ray, the grid, and what is within reach on the screen.

use dh_engine::Game;
use dh_geometry::Ray;
use dh_render::Grid;
use dh_world::Hit;
use glam::{Vec2, Vec3};
use halcyon::{Modifiers, Response, Ui};

use super::{Rail, fine_step, snapped};
use crate::viewport::manipulators::{GRAB, SNAP, SNAP_METRES};
use crate::viewport::markers::Lens;

#[derive(Clone, Copy)]
pub(crate) struct Pointer {
    /// In the interface.
    pub pixel: Vec2,
    /// Its direction is a unit long.
    pub ray: Ray,
    pub modifiers: Modifiers,
    /// The grid's step in metres, whether or not snapping is on.
    pub step: f32,
    /// The snap switch, or with Ctrl held its opposite.
    pub snaps: bool,
    /// How many pixels from a handle it can still take it. A finger reaches farther.
    pub reach: f32,
    /// Whether its press has gone far enough to be a drag.
    pub has_travelled: bool,
    /// 2 for the second press of a double click.
    pub click_count: u8,
    pub lens: Lens,
}

/// A place that is pointed at.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spot {
    pub point: Vec3,
    /// On the side that it is seen from.
    pub normal: Vec3,
    /// The surface, unsnapped. The grid has none.
    pub hit: Option<Hit>,
}

impl Pointer {
    pub(super) fn at(pixel: Vec2, ui: &Ui, view: &Response, game: &Game) -> Self {
        let (input, preferences) = (ui.input(), &game.preferences);
        Self {
            pixel,
            ray: game.view.ray(pixel),
            modifiers: input.modifiers(),
            step: preferences.number(&SNAP_METRES),
            snaps: preferences.on(&SNAP) != input.modifiers().ctrl(),
            reach: preferences.number(&GRAB).max(input.touch_target()),
            has_travelled: view.dragged() || view.drag_stopped(),
            click_count: view.click_count(),
            lens: Lens::of(game),
        }
    }

    /// The step to go by, if it snaps.
    pub(crate) fn snap(&self) -> Option<f32> {
        self.snaps.then_some(self.step)
    }

    /// Where it meets the grid that the view would draw: the ground, or in an orthographic view the
    /// plane through the origin that faces it.
    pub(crate) fn on_grid(&self) -> Option<Spot> {
        let axis = Vec3::AXES[Grid::for_camera(&self.lens.camera).normal_axis];
        let point = Rail::Plane(axis).meet(Vec3::ZERO, &self.lens.camera, &self.ray)?;
        Some(Spot {
            point: self.in_plane(point.reject_from_normalized(axis), axis),
            normal: axis * -self.ray.direction.dot(axis).signum(),
            hit: None,
        })
    }

    pub(crate) fn on_surface(&self, hit: Hit) -> Spot {
        Spot {
            point: self.in_plane(hit.point, hit.normal),
            normal: hit.normal,
            hit: Some(hit),
        }
    }

    /// Rounds a point without leaving its plane: to the grid if it snaps, and otherwise to digits
    /// that a hand could choose. The axis nearest the normal keeps the contact.
    pub(crate) fn in_plane(&self, point: Vec3, normal: Vec3) -> Vec3 {
        let step = self.snap().unwrap_or_else(|| self.fine_step(point));
        let mut rounded = point.map(|at| snapped(at, step));
        let steepest = normal.abs().max_position();
        let lift = (point - rounded).dot(normal) / normal[steepest];
        // A ray meets a face that lies on the grid a hair away from it.
        if lift.abs() > 1e-4 {
            rounded[steepest] += lift;
        }
        rounded
    }

    /// A power of ten finer than a pixel is at a point.
    pub(crate) fn fine_step(&self, point: Vec3) -> f32 {
        let Lens { camera, rect } = self.lens;
        fine_step(camera.metres_per_pixel(point, rect.size().max(Vec2::ONE)))
    }

    /// How many pixels away a point of the world is shown, unless it is behind the eye.
    pub(crate) fn pixels_to(&self, point: Vec3) -> Option<f32> {
        Some(self.lens.project(point)?.distance(self.pixel))
    }

    /// The same for what is in sight of a line.
    pub(crate) fn pixels_to_line(&self, from: Vec3, to: Vec3) -> Option<f32> {
        let [from, to] = self.lens.seen(from, to)?;
        let span = to - from;
        let along = (self.pixel - from).dot(span) / span.length_squared().max(1e-12);
        Some(self.pixel.distance(from + span * along.clamp(0.0, 1.0)))
    }

    /// The point of a line that is nearest to its ray.
    pub(crate) fn along(&self, from: Vec3, to: Vec3) -> Vec3 {
        let across = (to - from).reject_from_normalized(self.ray.direction);
        let share = (self.ray.origin - from).dot(across) / across.length_squared().max(1e-12);
        from.lerp(to, share.clamp(0.0, 1.0))
    }

    /// The dot that is nearest on the screen, within reach. Of two on one pixel, the one in front.
    pub(crate) fn nearest<T>(&self, dots: impl IntoIterator<Item = (T, Vec3)>) -> Option<T> {
        let scored = dots.into_iter().filter_map(|(dot, point)| {
            let pixels = self.pixels_to(point).filter(|it| *it <= self.reach)?;
            let depth = (point - self.ray.origin).dot(self.ray.direction);
            Some((dot, (pixels * 2.0).round(), depth))
        });
        let nearest = scored.min_by(|a, b| a.1.total_cmp(&b.1).then(a.2.total_cmp(&b.2)));
        nearest.map(|(dot, ..)| dot)
    }
}
