//! Draws lines and polygons of the world over the picture, cut at the near plane and at the picture's edges.

use std::f32::consts::TAU;

use dh_geometry::{Camera, Projection};
use glam::{Affine3A, DAffine3, DVec2, DVec3, Vec2, Vec3};
use halcyon::{Color, Painter, Rect};

use crate::Game;

/// How many lines make a whole circle.
const CIRCLE_STEPS: f32 = 64.0;

/// A camera and the rectangle that it fills.
///
/// It works in doubles: a line kilometres long may be cut a few centimetres from the eye.
#[derive(Clone, Copy)]
pub struct Lens {
    /// The point of view.
    pub camera: Camera,
    /// In the interface.
    pub rect: Rect,
}

impl Lens {
    /// That of the game view.
    pub fn of(game: &Game) -> Self {
        let (camera, rect) = (game.view.camera, game.view.rect());
        Self { camera, rect }
    }

    /// The point of the interface that shows a point of the world, unless it is behind the eye.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let size = self.rect.size().max(Vec2::ONE);
        Some(self.rect.min + self.camera.project(point, size)?)
    }

    /// The ends, in the interface, of what is in sight of a line in the world.
    pub fn seen(&self, from: Vec3, to: Vec3) -> Option<[Vec2; 2]> {
        let view = self.view_of(Affine3A::IDENTITY);
        let [from, to] = [from, to].map(|end| view.transform_point3(end.as_dvec3()));
        self.cut(from, to)
    }

    /// From a frame in the world to the camera's own.
    fn view_of(&self, world: Affine3A) -> DAffine3 {
        DAffine3::from_quat(self.camera.rotation.as_dquat().inverse())
            * DAffine3::from_translation(-self.camera.eye.as_dvec3())
            * world.as_daffine3()
    }

    /// For a point in the camera's own frame: how far inside each side of the picture it is, and
    /// where the interface shows it.
    fn sides(&self) -> (impl Fn(DVec3) -> [f64; 5], impl Fn(DVec3) -> Vec2) {
        let (slope, constant, near) = match self.camera.projection {
            Projection::Perspective { fov_y } => (
                (f64::from(fov_y).to_radians() / 2.0).tan(),
                0.0,
                Camera::NEAR,
            ),
            Projection::Orthographic { height } => (0.0, f64::from(height) / 2.0, 0.0),
        };
        let size = self.rect.size().max(Vec2::ONE).as_dvec2();
        let half_height = move |point: DVec3| constant - slope * point.z;
        let room = move |point: DVec3| {
            let (tall, depth) = (half_height(point), -point.z - f64::from(near));
            let wide = tall * size.x / size.y;
            [
                depth,
                wide - point.x,
                wide + point.x,
                tall - point.y,
                tall + point.y,
            ]
        };
        let pixel = move |point: DVec3| {
            let offset = DVec2::new(point.x, -point.y) / half_height(point) * size.y / 2.0;
            self.rect.center() + offset.as_vec2()
        };
        (room, pixel)
    }

    /// The ends, in the interface, of what is in sight of a line in the camera's own frame.
    fn cut(&self, from: DVec3, to: DVec3) -> Option<[Vec2; 2]> {
        let (room, pixel) = self.sides();
        let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
        for (start, end) in room(from).into_iter().zip(room(to)) {
            match (start < 0.0, end < 0.0) {
                (true, true) => return None,
                (true, false) => enter = enter.max(start / (start - end)),
                (false, true) => leave = leave.min(start / (start - end)),
                (false, false) => {}
            }
        }
        let ends = [enter, leave].map(|along| pixel(from.lerp(to, along)));
        (enter <= leave && ends.iter().all(|end| end.is_finite())).then_some(ends)
    }
}

/// The buffers in which polygons are cut, kept from frame to frame.
#[derive(Default)]
pub struct Offcuts {
    corners: Vec<DVec3>,
    kept: Vec<DVec3>,
    pixels: Vec<Vec2>,
}

/// How a line looks. Lengths are in the interface's pixels.
#[derive(Clone, Copy)]
pub struct Stroke {
    /// Its width.
    pub width: f32,
    /// Its colour.
    pub color: Color,
    /// The length of a dash, and of the gap after it.
    pub dashes: Option<(f32, f32)>,
}

impl Stroke {
    /// A line with no dashes.
    pub fn new(width: f32, color: Color) -> Self {
        let dashes = None;
        Self {
            width,
            color,
            dashes,
        }
    }

    /// The same, with a share of its opacity.
    #[must_use]
    pub fn faded(self, opacity: f32) -> Self {
        let color = self.color.with_alpha(self.color.alpha * opacity);
        Self { color, ..self }
    }
}

/// A pen that is placed in a frame of the world, and then draws in that frame.
pub struct Lines<'a, 'p> {
    /// What it draws with.
    pub painter: &'a mut Painter<'p>,
    /// What it is seen through.
    pub lens: Lens,
    /// How the next line looks.
    pub stroke: Stroke,
    /// How many lines have come out in sight.
    pub drawn: usize,
    view: DAffine3,
}

impl<'a, 'p> Lines<'a, 'p> {
    /// A thin white pen, in the world's own frame.
    pub fn new(painter: &'a mut Painter<'p>, lens: Lens) -> Self {
        Self {
            painter,
            lens,
            stroke: Stroke::new(1.0, Color::WHITE),
            drawn: 0,
            view: lens.view_of(Affine3A::IDENTITY),
        }
    }

    /// Draws in this frame from now on.
    pub fn place(&mut self, world: Affine3A) {
        self.view = self.lens.view_of(world);
    }

    /// The ends, in the interface, of what is in sight of a line.
    pub fn seen(&self, from: Vec3, to: Vec3) -> Option<[Vec2; 2]> {
        let [from, to] = [from, to].map(|end| self.view.transform_point3(end.as_dvec3()));
        self.lens.cut(from, to)
    }

    /// Draws what is in sight of a line.
    pub fn line(&mut self, from: Vec3, to: Vec3) {
        let Some([from, to]) = self.seen(from, to) else {
            return;
        };
        self.drawn += 1;
        let Stroke {
            width,
            color,
            dashes,
        } = self.stroke;
        let Some((dash, gap)) = dashes else {
            return self.painter.line(from, to, width, color);
        };
        let (direction, length) = (to - from).normalize_and_length();
        for count in 0..(length / (dash + gap)).ceil() as u32 {
            let start = count as f32 * (dash + gap);
            let [start, end] = [start, length.min(start + dash)].map(|at| from + direction * at);
            self.painter.line(start, end, width, color);
        }
    }

    /// Fills what is in sight of a flat, convex polygon.
    pub fn polygon(
        &mut self,
        points: impl IntoIterator<Item = Vec3>,
        color: Color,
        Offcuts {
            corners,
            kept,
            pixels,
        }: &mut Offcuts,
    ) {
        let (room, pixel) = self.lens.sides();
        corners.clear();
        corners.extend((points.into_iter()).map(|it| self.view.transform_point3(it.as_dvec3())));
        for side in 0..5 {
            kept.clear();
            for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                let (start, end) = (room(from)[side], room(to)[side]);
                if start >= 0.0 {
                    kept.push(from);
                }
                if (start >= 0.0) != (end >= 0.0) {
                    kept.push(from.lerp(to, start / (start - end)));
                }
            }
            std::mem::swap(corners, kept);
        }
        pixels.clear();
        pixels.extend(corners.iter().copied().map(pixel));
        self.painter.polygon(pixels, color);
    }

    /// An arc that leaves `center + from` and passes `center + toward` after a quarter turn.
    pub fn arc(&mut self, center: Vec3, from: Vec3, toward: Vec3, turns: f32) {
        let point = |step: u32| {
            let (sine, cosine) = (step as f32 / CIRCLE_STEPS * TAU).sin_cos();
            center + from * cosine + toward * sine
        };
        for step in 0..(turns * CIRCLE_STEPS) as u32 {
            self.line(point(step), point(step + 1));
        }
    }

    /// The twelve edges of the unit cube.
    pub fn cube(&mut self) {
        for (middle, along) in cube_edges() {
            self.line(middle - along, middle + along);
        }
    }

    /// The edges that bound the unit cube as it is seen, or all of them from inside it.
    pub fn silhouette(&mut self) {
        let to_cube = self.view.inverse();
        let (eye, margin) = match self.lens.camera.projection {
            Projection::Perspective { .. } => (to_cube.translation.as_vec3(), 0.5),
            Projection::Orthographic { .. } => {
                let toward = to_cube.transform_vector3(DVec3::Z).normalize_or_zero();
                (toward.as_vec3(), 1e-4)
            }
        };
        if eye.abs().max_element() <= margin {
            return self.cube();
        }
        for (middle, along) in cube_edges() {
            let faces_seen = (middle * 2.0 * eye).cmpgt(Vec3::splat(margin));
            if faces_seen.bitmask().count_ones() == 1 {
                self.line(middle - along, middle + along);
            }
        }
    }
}

/// The middle of each edge, and half of its run.
fn cube_edges() -> impl Iterator<Item = (Vec3, Vec3)> {
    (0..3).flat_map(|axis| {
        let [along, one, other] = [0, 1, 2].map(|next| Vec3::AXES[(axis + next) % 3] / 2.0);
        [one + other, one - other, other - one, -one - other].map(|middle| (middle, along))
    })
}
