//! Convex solids in double precision, with pure operations.
//!
//! A [`Convex`] is nothing but its planes: its corners are worked out from them, always in the same
//! way. So a solid that is written as planes and read again is the same solid, and no edit can bend
//! a face.

mod carving;
mod hull;
mod numbers;
mod plane;
mod primitives;
mod pushing;
mod shell;
mod transforms;
mod vertices;

use std::fmt::{self, Display, Formatter};

use glam::DVec3;

pub use self::numbers::{tidy, widen};
pub use self::plane::Plane;
pub use self::primitives::Primitive;
pub use self::transforms::{Axis, middle, mirror, quarter_turns};

/// The most faces of one solid.
pub const MOST_FACES: usize = 256;
/// Metres from the origin, along each axis, within which a solid must lie.
pub const REACH: f64 = 16_384.0;
/// Metres within which a point lies on a plane.
pub const TOLERANCE: f64 = 1e-6;
/// Metres. Anything thinner is no solid.
const LEAST_THICKNESS: f64 = 1e-5;

/// Why there is no solid, in words that follow its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Invalid {
    /// A plane has no direction, or a number is not finite.
    NoPlane,
    /// The planes leave a side open.
    Open,
    /// The planes leave nothing, or only a sheet.
    Empty,
    /// It has more than [`MOST_FACES`].
    TooManyFaces,
    /// It lies beyond [`REACH`].
    TooFar,
    /// Its faces are too nearly alike to tell where they meet.
    Degenerate,
    /// A vertex would no longer be a corner.
    SwallowsVertex,
    /// A face would pass through the far side.
    InsideOut,
    /// The pushed face would shrink to nothing.
    LosesFace,
    /// Walls of that thickness leave no room.
    NoRoom,
    /// A count, a thickness, a grid step or an index is out of range.
    OutOfRange,
}

impl Display for Invalid {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::NoPlane => out.write_str("a face has no plane"),
            Self::Open => out.write_str("its faces leave a side open"),
            Self::Empty => out.write_str("its faces enclose no volume"),
            Self::TooManyFaces => write!(out, "a brush has at most {MOST_FACES} faces"),
            Self::TooFar => write!(out, "a brush lies within {REACH} m of the origin"),
            Self::Degenerate => out.write_str("some of its faces are too nearly alike"),
            Self::SwallowsVertex => out.write_str("a vertex would end up inside it"),
            Self::InsideOut => out.write_str("it would be turned inside out"),
            Self::LosesFace => out.write_str("the face would shrink to nothing"),
            Self::NoRoom => out.write_str("walls so thick leave no room inside"),
            Self::OutOfRange => out.write_str("a count, a size or an index is out of range"),
        }
    }
}

impl std::error::Error for Invalid {}

/// A closed convex solid. Each face carries a `T` through every operation.
#[derive(Clone, Debug, PartialEq)]
pub struct Convex<T> {
    vertices: Vec<DVec3>,
    faces: Vec<Face<T>>,
}

/// One flat side of a [`Convex`].
#[derive(Clone, Debug, PartialEq)]
pub struct Face<T> {
    /// The solid lies behind it.
    pub plane: Plane,
    /// Indices of the solid's vertices, anticlockwise from outside.
    pub corners: Vec<usize>,
    /// What it carries.
    pub data: T,
}

impl<T> Convex<T> {
    /// All that lies behind every plane. The faces keep their order, less those that bound nothing.
    /// Of two equal planes, the first stays.
    pub fn from_planes(sides: impl IntoIterator<Item = (Plane, T)>) -> Result<Self, Invalid> {
        let (planes, data): (Vec<Plane>, Vec<T>) = sides.into_iter().unzip();
        let shell = shell::enclose(&planes)?;
        let mut data: Vec<Option<T>> = data.into_iter().map(Some).collect();
        let faces = shell.loops.into_iter().map(|(index, corners)| Face {
            plane: planes[index],
            corners,
            data: data[index].take().expect("a plane has one face"),
        });
        Ok(Self {
            faces: faces.collect(),
            vertices: shell.vertices,
        })
    }

    /// Its corners. Their order does not outlast an operation: see [`Self::vertex_at`].
    pub fn vertices(&self) -> &[DVec3] {
        &self.vertices
    }

    /// Its faces. An operation keeps the order of those that it leaves.
    pub fn faces(&self) -> &[Face<T>] {
        &self.faces
    }

    /// What a face carries, to change.
    pub fn data_mut(&mut self, face: usize) -> &mut T {
        &mut self.faces[face].data
    }

    /// The same solid, whose faces carry something else.
    pub fn map<U>(&self, mut data: impl FnMut(&Face<T>) -> U) -> Convex<U> {
        let faces = self.faces.iter().map(|face| Face {
            plane: face.plane,
            corners: face.corners.clone(),
            data: data(face),
        });
        Convex {
            faces: faces.collect(),
            vertices: self.vertices.clone(),
        }
    }

    /// Each edge once, as two indices of vertices with the lesser first.
    pub fn edges(&self) -> impl Iterator<Item = [usize; 2]> + '_ {
        let sides = self.faces.iter().flat_map(|face| around(&face.corners));
        sides.filter(|[from, to]| from < to)
    }

    /// A face's corners, anticlockwise from outside.
    pub fn polygon(&self, face: usize) -> impl ExactSizeIterator<Item = DVec3> + Clone + '_ {
        let corners = self.faces[face].corners.iter();
        corners.map(|&corner| self.vertices[corner])
    }

    /// The mean of a face's corners.
    pub fn face_center(&self, face: usize) -> DVec3 {
        self.polygon(face).sum::<DVec3>() / self.faces[face].corners.len() as f64
    }

    /// A face's area in square metres.
    pub fn face_area(&self, face: usize) -> f64 {
        let Face { plane, corners, .. } = &self.faces[face];
        let spoke = |corner: usize| self.vertices[corner] - self.vertices[corners[0]];
        let twice: DVec3 = around(corners).map(|[a, b]| spoke(a).cross(spoke(b))).sum();
        twice.dot(plane.normal()) / 2.0
    }

    /// Cubic metres.
    pub fn volume(&self) -> f64 {
        let depth = |face: usize| -self.faces[face].plane.height(self.vertices[0]);
        let pyramids = (0..self.faces.len()).map(|face| self.face_area(face) * depth(face));
        pyramids.sum::<f64>() / 3.0
    }

    /// The least and the greatest corner of the box around it.
    pub fn bounds(&self) -> [DVec3; 2] {
        let grow = |[min, max]: [DVec3; 2], point: &DVec3| [min.min(*point), max.max(*point)];
        self.vertices.iter().fold([self.vertices[0]; 2], grow)
    }

    /// Whether a point is inside it or on it.
    pub fn contains(&self, point: DVec3) -> bool {
        (self.faces.iter()).all(|face| face.plane.height(point) <= TOLERANCE)
    }

    /// The vertex that stands at a point.
    pub fn vertex_at(&self, point: DVec3) -> Option<usize> {
        let distance = |index: &usize| self.vertices[*index].distance(point);
        let nearest = (0..self.vertices.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        nearest.filter(|index| distance(index) <= 100.0 * TOLERANCE)
    }

    /// The face that looks most nearly along a direction.
    pub fn face_toward(&self, direction: DVec3) -> usize {
        let facing = |index: &usize| self.faces[*index].plane.normal().dot(direction);
        let best = (0..self.faces.len()).min_by(|a, b| facing(b).total_cmp(&facing(a)));
        best.expect("a solid has faces")
    }

    fn face(&self, index: usize) -> Result<&Face<T>, Invalid> {
        self.faces.get(index).ok_or(Invalid::OutOfRange)
    }
}

impl<T: Clone> Convex<T> {
    /// The box between two corners. Its faces look along +X, -X, +Y, -Y, +Z and -Z.
    pub fn cuboid(min: DVec3, max: DVec3, data: T) -> Result<Self, Invalid> {
        let sides = DVec3::AXES.into_iter();
        let sides = sides.flat_map(|axis| [(max, axis), (min, -axis)]);
        let planes = sides.map(|(point, normal)| Plane::through(point, normal));
        let planes: Vec<Plane> = planes.collect::<Result<_, _>>()?;
        Self::from_planes(planes.into_iter().map(|plane| (plane, data.clone())))
    }

    fn sides(&self) -> impl Iterator<Item = (Plane, T)> + '_ {
        (self.faces.iter()).map(|face| (face.plane, face.data.clone()))
    }
}

/// Each corner of a loop, with the next.
fn around(corners: &[usize]) -> impl Iterator<Item = [usize; 2]> + '_ {
    (0..corners.len()).map(|at| [corners[at], corners[(at + 1) % corners.len()]])
}
