//! Lists the triangles in view that wear water. Those that waves move are cut up finely enough to show them.

use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};
use dh_content::Water;
use dh_geometry::water::{Sea, calm};
use dh_geometry::{Aabb, Mesh};
use glam::{Affine3A, Vec3};

use super::mesh::WaterMesh;
use super::numbers::Look;
use crate::stage::{Blended, Instance, Stage};
use crate::viewpoint::Viewpoint;

/// Waves that reach fewer metres only tilt the light, as they move nothing that floats.
const STILL: f32 = 0.03;
/// The metres between vertices that waves need.
const CELL: f32 = 0.75;
/// A surface is cut into no more facets. One that has more by itself stays flat.
const MOST_DIVIDED: usize = 256;
/// A surface that is fewer metres from top to bottom is a sheet, with no inside.
const THINNEST: f32 = 0.01;

/// `Facet` in `place.wgsl`. Its corners are relative to the eye.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Facet {
    corners: [Vec3; 3],
    normals: [Vec3; 3],
    look: u32,
    is_divided: u32,
}

impl Facet {
    pub(super) const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![
            0 => Float32x3, 1 => Float32x3, 2 => Float32x3, 3 => Float32x3, 4 => Float32x3,
            5 => Float32x3, 6 => Uint32, 7 => Uint32
        ],
    };

    fn quarters(self) -> [Self; 4] {
        let quarter = |pairs: [(usize, usize); 3]| Self {
            corners: pairs.map(|(a, b)| self.corners[a].midpoint(self.corners[b])),
            normals: pairs.map(|(a, b)| self.normals[a].midpoint(self.normals[b])),
            ..self
        };
        [
            quarter([(0, 0), (0, 1), (0, 2)]),
            quarter([(0, 1), (1, 1), (1, 2)]),
            quarter([(0, 2), (1, 2), (2, 2)]),
            quarter([(0, 1), (1, 2), (0, 2)]),
        ]
    }

    fn longest_side(&self) -> f32 {
        let [a, b, c] = self.corners;
        a.distance(b).max(b.distance(c)).max(c.distance(a))
    }
}

#[derive(Default)]
pub(super) struct Facets {
    /// Each is drawn as one triangle.
    pub(super) whole: Vec<Facet>,
    /// Each is drawn as half a patch.
    pub(super) divided: Vec<Facet>,
    /// The slot of each object that is listed, and its look.
    pub(super) owners: Vec<(usize, u32)>,
}

/// One surface that wears water, as it stands.
struct Worn<'a> {
    entry: &'a Blended,
    water: &'a Water,
    bounds: Aabb,
}

impl Facets {
    /// Adds a look for each surface. `around` is the slot of the water that the eye is in.
    pub(super) fn list(
        stage: &Stage,
        (viewpoint, eye): (&Viewpoint, Vec3),
        around: Option<usize>,
        sea: &Sea,
        looks: &mut Vec<Look>,
    ) -> Self {
        let all = stage.batches.blended.iter().filter_map(|entry| {
            let surface = &stage.looks[entry.look].surfaces[entry.surface];
            let water = stage.materials[surface.material].water.as_ref()?;
            let instance = stage.instances.get(entry.slot);
            let bounds = surface.bounds.transformed(&instance.transform());
            (instance.flags & Instance::SHEET == 0).then_some(Worn {
                entry,
                water,
                bounds,
            })
        });
        let mut facets = Self::default();
        for Worn {
            entry,
            water,
            mut bounds,
        } in joined_to(around, all.collect())
        {
            let mut look = Look::new(water);
            (look.bottom, look.top) = (bounds.min.y - eye.y, bounds.max.y - eye.y);
            match bounds.size().y {
                ..THINNEST => look.bottom = look.top,
                thickness => look.swell *= calm(thickness),
            }
            let reach = sea.reach() * look.swell;
            (bounds.min.y, bounds.max.y) = (bounds.min.y - reach, bounds.max.y + reach);
            if viewpoint.sees(&bounds) || around == Some(entry.slot) {
                let number = looks.len() as u32;
                facets.add(facets_of(stage, entry, eye, number), reach > STILL);
                facets.owners.push((entry.slot, number));
                looks.push(look);
            }
        }
        facets
    }

    /// All of a surface is cut alike, so its triangles still meet.
    fn add(&mut self, mut facets: Vec<Facet>, heaves: bool) {
        if !heaves || facets.len() > MOST_DIVIDED {
            return self.whole.append(&mut facets);
        }
        let is_coarse = |it: &Facet| it.longest_side() > CELL * WaterMesh::CELLS as f32;
        while facets.len() * 4 <= MOST_DIVIDED && facets.iter().any(is_coarse) {
            facets = facets.into_iter().flat_map(Facet::quarters).collect();
        }
        let divided = |facet| Facet {
            is_divided: 1,
            ..facet
        };
        self.divided.extend(facets.into_iter().map(divided));
    }

    pub(super) fn triangles(&self) -> u64 {
        self.whole.len() as u64 + self.divided.len() as u64 * u64::from(WaterMesh::CELLS.pow(2))
    }
}

/// From under water, only the volumes that are one water with the eye's are drawn.
fn joined_to(slot: Option<usize>, mut others: Vec<Worn>) -> Vec<Worn> {
    let Some(slot) = slot else {
        return others;
    };
    let mut joined = Vec::from_iter(others.extract_if(.., |it| it.entry.slot == slot));
    let mut next = 0;
    while let Some(&Worn { bounds, .. }) = joined.get(next) {
        let near = Aabb::new(bounds.min - THINNEST, bounds.max + THINNEST);
        joined.extend(others.extract_if(.., |it| it.bounds.intersects(&near)));
        next += 1;
    }
    joined
}

fn facets_of(stage: &Stage, entry: &Blended, eye: Vec3, look: u32) -> Vec<Facet> {
    static UNIT_BOX: LazyLock<Mesh> = LazyLock::new(Mesh::unit_box);
    let (whole, instance) = (&stage.looks[entry.look], stage.instances.get(entry.slot));
    let model = whole.model();
    let mesh = match &model {
        Some(model) => &model.mesh,
        None if instance.flags & Instance::BOX != 0 => &UNIT_BOX,
        None => return Vec::new(),
    };
    let transform = Affine3A::from_translation(-eye) * instance.transform();
    let is_mirrored = transform.matrix3.determinant() < 0.0;
    let turn = transform.matrix3.inverse().transpose();
    let own = &whole.surfaces[entry.surface].triangles.indices;
    let indices =
        &mesh.indices[(own.start - whole.triangles.indices.start) as usize..][..own.len()];
    let facets = indices.as_chunks().0.iter().map(|&[a, b, c]| {
        let order = if is_mirrored { [a, c, b] } else { [a, b, c] };
        let vertices = order.map(|index| &mesh.vertices[index as usize]);
        Facet {
            corners: vertices.map(|it| transform.transform_point3(it.position)),
            normals: vertices.map(|it| (turn * it.normal).normalize_or(Vec3::Y)),
            look,
            is_divided: 0,
        }
    });
    facets.collect()
}
