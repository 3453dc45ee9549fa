//! Meshes, boxes, rays and their hierarchies, as pure functions.
//!
//! Lengths are in metres. Space is right-handed, with +Y up and -Z forward.

mod aabb;
mod camera;
mod charts;
mod cutter;
mod frustum;
pub mod heightfield;
mod mesh;
mod pose;
mod ray;
pub mod solid;
mod spline;
mod tangents;
mod tree;
pub mod water;

pub use aabb::Aabb;
pub use camera::{Camera, Projection};
pub use charts::{Chart, ChartCorner, Charts};
pub use frustum::Frustum;
pub use mesh::{Mesh, Vertex};
pub use pose::Pose;
pub use ray::Ray;
pub use spline::{Spline, SplineFrame};
pub use tree::{BoxTree, TriangleHit, TriangleTree};
