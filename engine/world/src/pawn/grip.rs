//! How well the feet hold what they stand on.

use dh_content::Barcode;
use dh_geometry::Ray;
use glam::Vec3;

use super::STEP_HEIGHT;
use crate::Scene;

/// The grip of the material that was last stood on, which is costly to resolve.
#[derive(Default)]
pub(super) struct Grip {
    /// With the version of the assets.
    material: Option<(Barcode, u64)>,
    grip: f32,
}

impl Grip {
    /// The grip under the first of these points that has ground near it, where stone's is 1.
    pub(super) fn under(&mut self, mut soles: impl Iterator<Item = Vec3>, scene: &Scene) -> f32 {
        let hit = soles.find_map(|sole| {
            let ray = Ray::new(sole + Vec3::Y * STEP_HEIGHT, Vec3::NEG_Y);
            scene.cast(&ray, 2.0 * STEP_HEIGHT, |_, object| object.solid())
        });
        let Some(barcode) = hit.and_then(|hit| scene.material_at(&hit)) else {
            return 1.0;
        };
        let key = Some((barcode.clone(), scene.assets().version()));
        if self.material != key {
            let material = scene.assets().material(barcode).unwrap_or_default();
            (self.material, self.grip) = (key, material.kind.grip() * material.friction);
        }
        self.grip
    }
}
