//! The digest that ties a bake to the geometry that it was made for.

use dh_geometry::Mesh;
use glam::Vec3;

use super::{Level, Receiver, Zone};
use crate::Digest;

/// Placements are compared to a millimetre, which is far above what Save or a platform's
/// arithmetic rounds away, and far below a texel.
const STEPS_PER_METRE: f64 = 1000.0;

/// Densities and `lightmapScale` are compared to this many parts of one.
const STEPS_PER_UNIT: f64 = 10_000.0;

impl Level {
    /// A digest of the receivers' ids, meshes, placements and `lightmapScale`, and of the zones, their
    /// sets and the densities. The order of records, names, materials and lights are no part of it.
    pub fn geometry(&self) -> Digest {
        let mut receivers: Vec<&Receiver> = self.receivers.iter().collect();
        receivers.sort_unstable_by_key(|it| &it.id);
        let mut zones: Vec<&Zone> = self.zones.iter().collect();
        zones.sort_unstable_by_key(|it| &it.id);

        let mut facts = Facts::default();
        facts.measure(self.settings.texel_density, STEPS_PER_UNIT);
        facts.count(zones.len());
        for zone in zones {
            facts.text(&zone.id);
            facts.place(zone.bounds.min);
            facts.place(zone.bounds.max);
            facts.measure(zone.texel_density, STEPS_PER_UNIT);
            facts.count(zone.sets.len());
            // Pages go by a set's place in the list, so a reordered zone must not keep them.
            for set in &zone.sets {
                let mut off: Vec<_> = set.off.iter().collect();
                off.sort_unstable();
                facts.count(off.len());
                off.into_iter().for_each(|id| facts.text(id));
            }
        }
        for receiver in receivers {
            let (world, bounds) = (&receiver.world, &receiver.mesh.bounds);
            facts.text(&receiver.id);
            facts.bytes(receiver.mesh.shape());
            facts.measure(receiver.lightmap_scale, STEPS_PER_UNIT);
            facts.place(world.translation.into());
            // A turn or a scale counts by how far it carries the mesh's farthest point.
            let reach = bounds.min.abs().max(bounds.max.abs());
            for axis in 0..3 {
                facts.place(Vec3::from(world.matrix3.col(axis)) * reach[axis]);
            }
        }
        facts.finish()
    }
}

/// A digest of a mesh's triangles, normals and charts. How its vertices are shared is no part of
/// it, since a change of material alone can split them.
pub(crate) fn shape_of(mesh: &Mesh) -> Digest {
    let print = |(index, vertex): (usize, &dh_geometry::Vertex)| {
        let corner = mesh.charts.corners.get(index);
        let corner = corner.map_or([u32::MAX; 3], |it| {
            [it.chart, it.place[0].into(), it.place[1].into()]
        });
        // Adding zero turns -0 into 0.
        let bits = |vector: Vec3| (vector + 0.0).to_array().map(f32::to_bits);
        let words = [bits(vertex.position), bits(vertex.normal), corner];
        words.as_flattened().iter().fold(0, |print: u64, &word| {
            let mixed = (print ^ u64::from(word)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            mixed ^ mixed >> 29
        })
    };
    let prints: Vec<u64> = mesh.vertices.iter().enumerate().map(print).collect();
    let mut facts = Facts::default();
    for &index in &mesh.indices {
        facts.bytes(&prints[index as usize].to_le_bytes());
    }
    facts.finish()
}

/// Gathers small pieces, since the hash is quick only on long runs.
#[derive(Default)]
struct Facts {
    hasher: blake3::Hasher,
    waiting: Vec<u8>,
}

impl Facts {
    fn bytes(&mut self, bytes: &[u8]) {
        self.waiting.extend_from_slice(bytes);
        if self.waiting.len() >= 1 << 16 {
            self.hasher.update(&self.waiting);
            self.waiting.clear();
        }
    }

    fn count(&mut self, count: usize) {
        self.bytes(&(count as u64).to_le_bytes());
    }

    fn text(&mut self, text: &str) {
        self.count(text.len());
        self.bytes(text.as_bytes());
    }

    fn measure(&mut self, value: f32, steps: f64) {
        // The odd offset keeps round numbers such as 1/32 away from the boundary between two steps.
        let step = (f64::from(value) * steps + 0.4567).floor() as i64;
        self.bytes(&step.to_le_bytes());
    }

    fn place(&mut self, point: Vec3) {
        for value in point.to_array() {
            self.measure(value, STEPS_PER_METRE);
        }
    }

    fn finish(mut self) -> Digest {
        self.hasher.update(&self.waiting).finalize().into()
    }
}
