//! The level's triangles in the world, each with what shading needs.

use std::sync::{Mutex, PoisonError};

use bytemuck::{Pod, Zeroable};
use dh_content::Assets;
use dh_content::bake::{Level, Receiver};
use dh_geometry::Aabb;
use glam::{Vec2, Vec3, Vec4};

use super::looks::{Look, Looks, Worn};
use super::{Report, luminance};
use crate::{BakeError, Control, Phase};

/// The most triangles in a bake, with each instance counted.
const MOST_TRIANGLES: usize = 50_000_000;
/// Metres across, under which a mesh around a lamp is taken for its lantern.
const LANTERN: f32 = 1.5;
const PIECE: usize = 8192;

/// `Facet` in `surfaces.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(super) struct Facet {
    pub(super) normal: Vec3,
    look: u32,
    uvs: [Vec2; 3],
    color: [u8; 4],
    /// A guess at how often a square metre of it is picked as a light, which weighs picking it
    /// against meeting it. Any guess leaves the mean right. At zero it is never picked.
    pub(super) picked: f32,
}

impl Facet {
    fn uv(&self, u: f32, v: f32) -> Vec2 {
        self.uvs[0] * (1.0 - u - v) + self.uvs[1] * u + self.uvs[2] * v
    }
}

pub(super) struct Scenery {
    pub(super) corners: Vec<[Vec3; 3]>,
    pub(super) facets: Vec<Facet>,
    pub(super) looks: Looks,
    /// The triangles that glow, and how strongly, as the luminance on their axis at a metre.
    pub(super) glowing: Vec<(u32, f32)>,
    /// The boxes of the objects that are small enough to be lanterns.
    pub(super) lanterns: Vec<Aabb>,
    pub(super) report: Report,
}

impl Scenery {
    pub(super) fn read(
        level: &Level,
        assets: &Assets,
        control: &Control,
    ) -> Result<Self, BakeError> {
        let count = |receiver: &Receiver| receiver.mesh.mesh.triangle_count();
        let total: usize = level.receivers.iter().map(count).sum();
        if total > MOST_TRIANGLES {
            return Err(BakeError::Refused(format!(
                "the map has {total} static triangles, and a bake holds {MOST_TRIANGLES}: switch off Static on small things"
            )));
        }
        let (mut looks, mut report) = (Looks::default(), Report::default());
        let mut wardrobes: Vec<Vec<Option<Worn>>> = Vec::new();
        for receiver in &level.receivers {
            control.check()?;
            let surfaces = 0..receiver.mesh.surfaces.len().max(1);
            let wardrobe = surfaces.map(|surface| {
                let material = receiver.materials.get(surface).and_then(Option::as_ref);
                looks.wear(&receiver.id, material, assets, &mut report)
            });
            wardrobes.push(wardrobe.collect());
            control.advance(wardrobes.len() as f32 / level.receivers.len() as f32);
        }
        control.begin(Phase::Geometry);

        // Pieces are cut from the run of all triangles, so one huge mesh is shared out too.
        let mut starts = vec![0];
        for receiver in &level.receivers {
            starts.push(starts[starts.len() - 1] + count(receiver));
        }
        let mut corners: Vec<[Vec3; 3]> = bytemuck::zeroed_vec(total);
        let mut facets: Vec<Facet> = bytemuck::zeroed_vec(total);
        let degenerate = Mutex::new(0);
        let pieces = (corners.chunks_mut(PIECE).zip(facets.chunks_mut(PIECE))).enumerate();
        control.each(pieces, |(piece, (corners, facets))| {
            let mut owner = starts.partition_point(|&start| start <= piece * PIECE) - 1;
            let mut skipped = 0;
            for (at, (corners, facet)) in (piece * PIECE..).zip(corners.iter_mut().zip(facets)) {
                while starts[owner + 1] <= at {
                    owner += 1;
                }
                let (receiver, triangle) = (&level.receivers[owner], at - starts[owner]);
                let worn = wardrobes[owner].get(receiver.mesh.surface_of(triangle));
                if let Some(Some(worn)) = worn {
                    (*corners, *facet) = place(receiver, triangle, *worn);
                    skipped += usize::from(facet.normal == Vec3::ZERO);
                }
            }
            *degenerate.lock().unwrap_or_else(PoisonError::into_inner) += skipped;
        })?;
        let mut kept = facets.iter().map(|facet| facet.normal != Vec3::ZERO);
        corners.retain(|_| kept.next() == Some(true));
        facets.retain(|facet| facet.normal != Vec3::ZERO);
        report.triangles = facets.len();
        report.degenerate = degenerate.into_inner().unwrap_or_default();

        let boxes = (level.receivers.iter()).map(|it| it.mesh.bounds.transformed(&it.world));
        let mut scenery = Self {
            lanterns: (boxes.filter(|it| it.size().max_element() < LANTERN)).collect(),
            glowing: Vec::new(),
            corners,
            facets,
            looks,
            report,
        };
        scenery.find_glowing();
        Ok(scenery)
    }

    fn find_glowing(&mut self) {
        const PROBES: [(f32, f32); 4] = [(0.33, 0.33), (0.17, 0.17), (0.66, 0.17), (0.17, 0.66)];
        let area = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a).length() * 0.5;
        for (index, facet) in self.facets.iter().enumerate() {
            if self.look(facet).emission != Vec3::ZERO {
                let seen = PROBES.map(|(u, v)| luminance(self.emission(facet, u, v)));
                let power = seen.iter().sum::<f32>() / 4.0 * area(self.corners[index]);
                if power > 0.0 {
                    self.glowing.push((index as u32, power));
                }
            }
        }
        let total: f32 = self.glowing.iter().map(|(_, power)| power).sum();
        for &(index, power) in &self.glowing {
            let index = index as usize;
            self.facets[index].picked = (power / total).sqrt() / area(self.corners[index]);
        }
    }

    #[inline]
    pub(super) fn look(&self, facet: &Facet) -> &Look {
        &self.looks.all[facet.look as usize]
    }

    pub(super) fn has_holes(&self, triangle: u32) -> bool {
        self.look(&self.facets[triangle as usize]).cutoff > 0.0
    }

    pub(super) fn is_solid(&self, triangle: u32, u: f32, v: f32) -> bool {
        let facet = &self.facets[triangle as usize];
        self.base_color(facet, u, v).w >= self.look(facet).cutoff
    }

    #[inline]
    pub(super) fn base_color(&self, facet: &Facet, u: f32, v: f32) -> Vec4 {
        let look = self.look(facet);
        let color = Vec4::from(facet.color.map(f32::from)) / 255.0;
        look.albedo.extend(1.0) * color * self.looks.texel(&look.base, facet.uv(u, v))
    }

    #[inline]
    pub(super) fn emission(&self, facet: &Facet, u: f32, v: f32) -> Vec3 {
        let look = self.look(facet);
        look.emission * self.looks.texel(&look.glow, facet.uv(u, v)).truncate()
    }
}

/// A triangle in the world. One without area has no normal.
fn place(receiver: &Receiver, triangle: usize, worn: Worn) -> ([Vec3; 3], Facet) {
    let (mesh, world) = (&receiver.mesh.mesh, &receiver.world);
    let mirrored = world.matrix3.determinant() < 0.0;
    let order = match mirrored != worn.reversed {
        true => [0, 2, 1],
        false => [0, 1, 2],
    };
    let vertices = order.map(|it| &mesh.vertices[mesh.indices[triangle * 3 + it] as usize]);
    let [a, b, c] = vertices.map(|vertex| world.transform_point3(vertex.position));
    let uvs = vertices.map(|vertex| match receiver.is_box {
        true => {
            let right = Vec3::from_slice(&vertex.tangent);
            let metres = |along: Vec3| {
                (vertex.position.dot(along) + 0.5) * world.transform_vector3(along).length()
            };
            Vec2::new(metres(right), -metres(vertex.normal.cross(right)))
        }
        false => vertex.uv,
    });
    let mean = |channel: usize| {
        let total: u32 = vertices.iter().map(|it| u32::from(it.color[channel])).sum();
        (total / 3) as u8
    };
    let facet = Facet {
        normal: (b - a).cross(c - a).normalize_or_zero(),
        look: worn.look,
        uvs,
        color: std::array::from_fn(mean),
        picked: 0.0,
    };
    ([a, b, c], facet)
}
