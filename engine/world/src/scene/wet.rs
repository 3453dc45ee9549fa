//! Which objects are water: bodies, and shapes that wear nothing but water.

use std::sync::Arc;

use dh_content::{Component, ModelMesh, Surface, Water, WaterBody};
use dh_geometry::Ray;
use glam::{Affine3A, Vec3};

use super::object::{Standing, read};
use super::{Handle, Object, Scene, Shape};

/// In which way an object is water.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wet {
    /// It has `dh.waterBody`. Its shape, if its curve gives one, is its surface at rest.
    Body,
    /// Every surface of its shape wears a water material, so the shape is full of water.
    Volume,
}

impl Object {
    /// Whether it is water, and how. Its own geometry is then not solid.
    pub fn wet(&self) -> Option<Wet> {
        self.standing.wet
    }
}

impl Scene {
    /// The heights of the bottom and the top of an object's shape, above and below a point.
    pub(crate) fn span_of(&self, handle: Handle, point: Vec3) -> Option<[f32; 2]> {
        let bounds = self.get(handle)?.standing.bounds?;
        let height = |from: f32, way: Vec3| {
            let ray = Ray::new(point.with_y(from) - way, way);
            Some(self.hit(handle, &ray, f32::INFINITY)?.point.y)
        };
        Some([
            height(bounds.min.y, Vec3::Y)?,
            height(bounds.max.y, Vec3::NEG_Y)?,
        ])
    }

    /// Says whether a standing is water, and gives a body with no other shape its sheet.
    pub(super) fn moisten(&self, standing: &mut Standing, components: &[Component]) {
        standing.wet = match (&standing.shape, read::<WaterBody>(components)) {
            (Some(shape), _) => self.wears_water(shape).then_some(Wet::Volume),
            (None, Some(body)) => {
                standing.shape = sheet_of(&body);
                Some(Wet::Body)
            }
            (None, None) => None,
        };
    }

    /// Stands again each shape that has become water, or stopped. This walks the map.
    pub(super) fn review_wetness(&mut self) {
        let has_turned = |object: &Object| {
            let shape = object.shape().filter(|_| object.wet() != Some(Wet::Body));
            shape.is_some_and(|shape| self.wears_water(shape) != object.wet().is_some())
        };
        let turned = self.objects().filter(|(_, object)| has_turned(object));
        for handle in Vec::from_iter(turned.map(|(handle, _)| handle)) {
            self.derive(handle);
        }
    }

    /// Stands every terrain without its Water layer, or as it is stated. That is no edit.
    pub(crate) fn hide_beds(&mut self, hides: bool) {
        if std::mem::replace(&mut self.hides_beds, hides) != hides {
            let terrains = self.objects().filter(|(_, it)| it.ground().is_some());
            for handle in Vec::from_iter(terrains.map(|(handle, _)| handle)) {
                self.derive(handle);
            }
        }
    }

    fn wears_water(&self, shape: &Shape) -> bool {
        if let Shape::Mesh(mesh) = shape {
            let is_water = |it: &Surface| self.assets.is_water(self.bound(&it.material));
            return !mesh.surfaces.is_empty() && mesh.surfaces.iter().all(is_water);
        }
        matches!(shape, Shape::Box { material: Some(worn), .. } if self.assets.is_water(worn))
    }
}

fn sheet_of(body: &WaterBody) -> Option<Shape> {
    let resolved = body.resolve(Affine3A::IDENTITY, &Water::default());
    let mesh = resolved.ok()?.sheet();
    let surface = Surface {
        indices: 0..mesh.indices.len() as u32,
        material: body.worn(),
    };
    (!mesh.indices.is_empty()).then(|| Shape::Mesh(Arc::new(ModelMesh::new(mesh, vec![surface]))))
}
