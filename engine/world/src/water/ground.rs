//! The ground that a zone's depths are measured to.

use std::sync::Arc;

use dh_geometry::water::{Area, Ground};

use crate::{Handle, Object, Scene};

/// No shape is ground yet, so a depth is that of its body's profile.
#[derive(Default)]
pub(super) struct Grounds {}

pub(super) fn is_ground(_: &Object) -> bool {
    false
}

impl Grounds {
    pub(super) fn knows(&self, _: Handle) -> bool {
        false
    }

    /// Takes in these objects, and says where the ground has moved.
    pub(super) fn follow(&mut self, _: &Scene, _: &[Handle]) -> Vec<Area> {
        Vec::new()
    }

    pub(super) fn function(&self) -> Ground {
        Arc::new(|_| None)
    }
}
