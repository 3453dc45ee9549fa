//! Terrains. Each is a look of its own, whose surfaces are the chunks that suit the eye.

use std::sync::Arc;

use dh_content::Assets;
use dh_content::terrain::Ground;
use dh_geometry::heightfield::Heightfield;
use dh_geometry::{Aabb, Camera, Projection, Ray};
use glam::{Affine3A, Vec3};
use rustc_hash::FxHashMap;

use super::Stage;
use super::blends::Blend;
use super::chunks::{Chunks, Stitches};
use super::looks::{LookId, Surface};
use crate::gpu::Gpu;

struct Terrain {
    ground: Arc<Ground>,
    look: LookId,
    chunks: Chunks,
    blend: Option<Blend>,
}

pub(crate) struct Terrains {
    by_slot: FxHashMap<usize, Terrain>,
    stitches: Stitches,
    /// See [`Quality::terrain_detail`](crate::Quality::terrain_detail).
    detail: u32,
    /// The chunks that were sent in this frame.
    pub(crate) written: u32,
}

impl Terrains {
    pub(super) fn new(detail: u32) -> Self {
        Self {
            by_slot: FxHashMap::default(),
            stitches: Stitches::default(),
            detail,
            written: 0,
        }
    }

    /// For when the meshes and the materials are made anew.
    pub(super) fn clear(&mut self) {
        *self = Self::new(self.detail);
    }
}

impl Stage {
    /// Takes on the ground that stands in a slot, and returns its look.
    pub(super) fn take_ground(&mut self, slot: usize, ground: &Arc<Ground>) -> LookId {
        let terrain = (self.terrains.by_slot.entry(slot)).or_insert_with(|| Terrain {
            ground: ground.clone(),
            look: self.looks.add_chunked(),
            chunks: Chunks::default(),
            blend: None,
        });
        let older = std::mem::replace(&mut terrain.ground, ground.clone());
        terrain.chunks.outdate(&ground.field, &older.field);
        self.looks.chunked(terrain.look).bounds = ground.field.bounds();
        terrain.look
    }

    /// Gives back all that a slot's terrain held, if it had one.
    pub(super) fn drop_ground(&mut self, slot: usize) {
        if let Some(terrain) = self.terrains.by_slot.remove(&slot) {
            terrain.chunks.give_back(&mut self.meshes);
            if let Some(blend) = terrain.blend {
                self.materials.release(blend);
            }
        }
    }

    /// Brings each terrain's chunks and materials up to date. Shadows are cast by the camera's chunks,
    /// since other ones would shadow them.
    pub(super) fn refine(&mut self, gpu: &Gpu, assets: &Assets, camera: &Camera) {
        let Terrains {
            by_slot,
            stitches,
            detail,
            written,
        } = &mut self.terrains;
        let mut disturbed: Vec<Aabb> = Vec::new();
        *written = 0;
        for (&slot, terrain) in by_slot {
            let layers = self.wardrobe.layers_of(&terrain.ground);
            let (material, is_other_kind) =
                (self.materials).blend(gpu, assets, layers, &mut terrain.blend);
            self.batches.stale |= is_other_kind;

            let (field, transform) = (&terrain.ground.field, self.instances.get(slot).transform());
            let (eye, is_mirrored) = (
                focus(camera, &transform, field),
                transform.matrix3.determinant() < 0.0,
            );
            let sight = (eye, is_mirrored);
            let Some(shift) = (terrain.chunks).choose(field, sight, *detail, &mut self.meshes)
            else {
                continue;
            };
            *written += shift.written;
            disturbed.extend(shift.reshaped.iter().map(|it| it.transformed(&transform)));

            let mut surfaces: Vec<Surface> = (terrain.chunks.shown())
                .filter_map(|(chunk, seams)| {
                    let triangles = stitches.over(&mut self.meshes, chunk, seams, is_mirrored)?;
                    Some(Surface::new(triangles, chunk.bounds, material))
                })
                .collect();
            let look = self.looks.chunked(terrain.look);
            let room = (surfaces.len().next_power_of_two()).max(look.surfaces.len());
            surfaces.resize_with(room, || Surface::spare(material));
            self.batches.resurface(terrain.look, look, surfaces);
        }
        disturbed.into_iter().for_each(|it| self.disturb(it));
    }
}

/// The point that detail is finest near, in the terrain's frame. How far off an orthographic eye is
/// means nothing, so it is stood in for by one over the middle of the picture, nearer as it zooms in.
fn focus(camera: &Camera, transform: &Affine3A, field: &Heightfield) -> Vec3 {
    let inward = transform.inverse();
    let Projection::Orthographic { height } = camera.projection else {
        return inward.transform_point3(camera.eye);
    };
    let (origin, direction) = (camera.eye, camera.forward());
    let middle = transform.transform_point3(field.bounds().center());
    let met = field.hit(
        &Ray { origin, direction }.transformed(&inward),
        f32::INFINITY,
    );
    let distance = met.map_or_else(
        || (middle - origin).dot(direction),
        |(distance, _)| distance,
    );
    inward.transform_point3(origin + direction * distance + Vec3::Y * height / 4.0)
}
