//! Hierarchies of boxes, four to a node, that a ray walks with SIMD.

mod boxes;
mod node;
mod search;
mod split;
mod triangles;

pub use boxes::BoxTree;
pub use triangles::{TriangleHit, TriangleTree};
