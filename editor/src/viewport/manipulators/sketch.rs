//! A manipulator as shapes in the window. The picture and the hit test read the same shapes, so
//! they cannot disagree.

use std::f32::consts::TAU;
use std::ops::Range;

use glam::{Vec2, Vec3};

use super::chassis::{Chassis, Grip};

const CONE_SIDES: usize = 20;

/// The shapes in the order that they are painted. Its buffers are kept from frame to frame.
#[derive(Default)]
pub(super) struct Sketch {
    points: Vec<Vec2>,
    marks: Vec<(Grip, Form, Range<usize>)>,
}

/// How a run of points is painted. Every filled form is convex.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Form {
    Line,
    /// The silhouette of a cone or a box.
    Solid,
    /// One face of a solid, and how much light it gets, from 0 to 1.
    Facet(f32),
    /// See-through, with a solid edge.
    Panel,
    /// A thin line that explains a drag, with its opacity.
    Guide(f32),
    /// One turn of a rotation's fill.
    Wedge,
}

impl Sketch {
    pub(super) fn clear(&mut self) {
        self.points.clear();
        self.marks.clear();
    }

    pub(super) fn marks(&self) -> impl Iterator<Item = (Grip, Form, &[Vec2])> {
        (self.marks.iter()).map(|(grip, form, run)| (*grip, *form, &self.points[run.clone()]))
    }

    /// Adds a shape whose points are arrow lengths from the pivot, unless one is behind the eye.
    pub(super) fn add(
        &mut self,
        chassis: &Chassis,
        grip: Grip,
        form: Form,
        offsets: impl IntoIterator<Item = Vec3>,
    ) {
        let pixels = offsets.into_iter().map(|offset| chassis.pixel(offset));
        self.add_pixels(grip, form, pixels);
    }

    pub(super) fn add_pixels(
        &mut self,
        grip: Grip,
        form: Form,
        pixels: impl IntoIterator<Item = Option<Vec2>>,
    ) {
        let start = self.points.len();
        for pixel in pixels {
            let Some(pixel) = pixel else {
                return self.points.truncate(start);
            };
            self.points.push(pixel);
        }
        if form == Form::Solid {
            let kept = wrap(&mut self.points[start..]);
            self.points.truncate(start + kept);
        }
        if matches!(form, Form::Solid | Form::Panel) {
            self.points.push(self.points[start]);
        }
        self.marks.push((grip, form, start..self.points.len()));
    }

    pub(super) fn panels(&mut self, chassis: &Chassis) {
        for index in 0..3 {
            if let Some(corners) = chassis.panel(index) {
                self.add(chassis, Grip::Plane(index), Form::Panel, corners);
            }
        }
    }

    pub(super) fn cone(&mut self, chassis: &Chassis, grip: Grip, ends: [Vec3; 2], radius: f32) {
        let [base, tip] = ends;
        let (axis, length) = (tip - base).normalize_and_length();
        let (across, up) = axis.any_orthonormal_pair();
        let outward = |side: f32| {
            let (sine, cosine) = (side / CONE_SIDES as f32 * TAU).sin_cos();
            across * cosine + up * sine
        };
        let rim = |side: usize| base + outward(side as f32) * radius;
        let circle = || (0..CONE_SIDES).map(rim);
        self.add(chassis, grip, Form::Solid, circle().chain([tip]));
        // Each face runs on under the next, so that no seam shows between them.
        for side in 0..CONE_SIDES {
            let normal = (outward(side as f32 + 0.5) * length + axis * radius).normalize();
            self.facet(chassis, grip, normal, [tip, rim(side), rim(side + 2)]);
        }
        self.facet(chassis, grip, -axis, circle());
    }

    /// A box that is square to the chassis's axes.
    pub(super) fn cube(&mut self, chassis: &Chassis, grip: Grip, centre: Vec3, half: f32) {
        let face = |index: usize, side: f32| {
            let [normal, a, b] = [0, 1, 2].map(|step| chassis.axis((index + step) % 3) * half);
            [a + b, a - b, -a - b, b - a].map(|corner| centre + normal * side + corner)
        };
        let corners = face(0, 1.0).into_iter().chain(face(0, -1.0));
        self.add(chassis, grip, Form::Solid, corners);
        for index in 0..3 {
            for side in [1.0, -1.0] {
                self.facet(chassis, grip, chassis.axis(index) * side, face(index, side));
            }
        }
    }

    /// The handle nearest to `pointer`, within `slack` pixels. Of two, the one on top.
    pub(super) fn grip_at(&self, pointer: Vec2, slack: f32) -> Option<Grip> {
        let distances = self.marks().filter_map(|(grip, form, points)| {
            let distance = match form {
                // A line yields to a filled shape that it passes through.
                Form::Line => outline_distance(points, pointer).max(0.5),
                Form::Solid | Form::Panel if encloses(points, pointer) => 0.0,
                Form::Solid | Form::Panel => outline_distance(points, pointer),
                Form::Facet(_) | Form::Guide(_) | Form::Wedge => return None,
            };
            (distance <= slack).then_some((grip, distance))
        });
        let nearest = distances.reduce(|best, next| if next.1 <= best.1 { next } else { best });
        nearest.map(|(grip, _)| grip)
    }

    /// Adds a face if it is turned to the eye, lit from over the viewer's left shoulder.
    fn facet(
        &mut self,
        chassis: &Chassis,
        grip: Grip,
        normal: Vec3,
        corners: impl IntoIterator<Item = Vec3>,
    ) {
        let (eye, camera) = (chassis.toward_eye(), &chassis.camera);
        if normal.dot(eye) > 0.0 {
            let lamp = (eye + camera.up() * 0.8 - camera.right() * 0.35).normalize_or(eye);
            let light = normal.dot(lamp).max(0.0);
            self.add(chassis, grip, Form::Facet(light), corners);
        }
    }
}

/// Brings the convex hull's corners to the front, in order, and counts them.
fn wrap(points: &mut [Vec2]) -> usize {
    let leftmost = (0..points.len()).min_by(|a, b| {
        let (a, b) = (points[*a], points[*b]);
        a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y))
    });
    points.swap(0, leftmost.unwrap_or(0));
    for kept in 1..points.len() {
        let from = points[kept - 1];
        let mut next = 0;
        for other in kept..points.len() {
            let (best, rival) = (points[next] - from, points[other] - from);
            let turn = best.perp_dot(rival);
            if turn < -1e-3 || (turn <= 1e-3 && rival.length_squared() > best.length_squared()) {
                next = other;
            }
        }
        if next == 0 {
            return kept;
        }
        points.swap(kept, next);
    }
    points.len()
}

fn outline_distance(points: &[Vec2], point: Vec2) -> f32 {
    let distances = points.windows(2).map(|ends| {
        let span = ends[1] - ends[0];
        let along = (point - ends[0]).dot(span) / span.length_squared().max(1e-12);
        point.distance(ends[0] + span * along.clamp(0.0, 1.0))
    });
    distances.fold(f32::INFINITY, f32::min)
}

fn encloses(closed: &[Vec2], point: Vec2) -> bool {
    let sides = || (closed.windows(2)).map(|ends| (ends[1] - ends[0]).perp_dot(point - ends[0]));
    sides().any(|side| side > 0.0) != sides().any(|side| side < 0.0)
}
