//! The objects whose shape is a voxel volume.

use std::sync::Arc;

use dh_content::voxels::Volume;
use dh_content::{Component, VoxelVolume};

use super::object::read;
use super::{Object, Scene, Shape};

impl Object {
    /// Its shape, if that is a voxel volume.
    pub fn voxels(&self) -> Option<&Arc<Volume>> {
        match self.shape()? {
            Shape::Voxels(volume) => Some(volume),
            _ => None,
        }
    }
}

impl Scene {
    /// A container that is missing gives no shape. Its card and the build say so.
    pub(super) fn volume_among(&self, components: &[Component]) -> Option<Shape> {
        let stated = read::<VoxelVolume>(components)?;
        let container = self.assets.voxels(stated.volume.as_ref()?).ok()?;
        Some(Shape::Voxels(Arc::new(Volume::new(container, &stated))))
    }
}
