//! The objects in a region of space: a rectangle's frustum, or the boxes along a ray.

use dh_geometry::{Frustum, Ray};

use super::{Handle, Object, Scene, Shape};

impl Scene {
    /// Visits each visible object that has some point of a triangle in the frustum.
    pub fn touched_by(&self, frustum: &Frustum, mut visit: impl FnMut(Handle)) {
        self.tree().matching(
            |bounds| frustum.may_touch(bounds),
            |key| {
                let object = self.slot(Handle(key));
                if object.visible() && touches(frustum, object) {
                    visit(Handle(key));
                }
            },
        );
    }

    /// Visits each object with a shape whose bounds a ray meets, enabled or not.
    pub fn along(&self, ray: &Ray, mut visit: impl FnMut(Handle, &Object)) {
        self.tree().cast(ray, |key, _| {
            visit(Handle(key), self.slot(Handle(key)));
            f32::INFINITY
        });
    }
}

fn touches(frustum: &Frustum, object: &Object) -> bool {
    if let Some(ground) = object.ground() {
        let local = frustum.within(&object.world());
        return ground
            .field
            .any(|it| local.may_touch(it), |it| local.touches_triangle(it));
    }
    if let Some(volume) = object.voxels() {
        let (local, found) = (frustum.within(&object.world()), std::cell::Cell::new(false));
        volume.each_chunk(
            |it| !found.get() && local.may_touch(it),
            |_, _| found.set(true),
        );
        return found.get();
    }
    let Some((mesh, world)) = object.triangles() else {
        return false;
    };
    let local = frustum.within(&world);
    match object.shape() {
        Some(Shape::Mesh(shared)) if object.deformed().is_none() => shared.tree().any(
            |bounds| local.may_touch(bounds),
            |triangle| local.touches_triangle(mesh.triangle(triangle as usize)),
        ),
        _ => (mesh.triangles()).any(|corners| local.touches_triangle(corners)),
    }
}
