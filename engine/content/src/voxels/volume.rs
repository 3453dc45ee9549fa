//! A container as one object shows it: some of its grids, in one light.

use std::sync::Arc;

use dh_geometry::{Aabb, Mesh, Ray};
use glam::Vec3;

use super::{ChunkAddress, Container, Face, Finish, Purpose};
use crate::{Color, ModelMesh, Surface, VoxelLighting, VoxelVolume, limits};

/// The shape of an object that has a [`VoxelVolume`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Volume {
    /// Its cells.
    pub container: Arc<Container>,
    /// Whether each grid is shown. Only those are drawn, picked and solid.
    pub shown: Box<[bool]>,
    /// Never [`VoxelLighting::Default`].
    pub lighting: VoxelLighting,
    /// Around the shown grids, in metres.
    pub bounds: Aabb,
}

impl PartialEq for Volume {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.container, &other.container)
            && (&self.shown, self.lighting) == (&other.shown, other.lighting)
    }
}

impl Volume {
    /// A container as a component states it. No chunk is read.
    pub fn new(container: Arc<Container>, stated: &VoxelVolume) -> Self {
        let shown = container.header.grids.iter().map(|grid| {
            let is_among = |names: &[Arc<str>]| names.iter().any(|it| **it == grid.name);
            (!grid.hidden || is_among(&stated.shown)) && !is_among(&stated.hidden)
        });
        let shown: Box<[bool]> = shown.collect();
        let grids = (0..shown.len()).filter(|&grid| shown[grid]);
        Self {
            bounds: grids.fold(Aabb::EMPTY, |all, it| all.union(&container.bounds_of(it))),
            lighting: match stated.lighting {
                VoxelLighting::Default => container.header.lighting(),
                stated => stated,
            },
            shown,
            container,
        }
    }

    /// Visits each shown chunk whose box `accepts` takes, with that box.
    pub fn each_chunk(
        &self,
        accepts: impl Fn(&Aabb) -> bool,
        visit: impl FnMut(ChunkAddress, &Aabb),
    ) {
        (self.container).each_chunk(|grid| self.shown[grid], accepts, visit);
    }

    /// The distance to the first cell along a ray, and the outward normal there. It passes plants.
    pub fn hit(&self, ray: &Ray, mut reach: f32) -> Option<(f32, Vec3)> {
        let mut nearest = None;
        for grid in (0..self.shown.len()).filter(|&grid| self.shown[grid]) {
            if let Some(hit) = self.container.hit(grid as u32, ray, reach) {
                (reach, nearest) = (hit.0, Some(hit));
            }
        }
        nearest
    }

    /// Visits every shown face, as the map's own light has them. This reads every chunk.
    pub fn each_face(&self, mut visit: impl FnMut(&Face)) {
        let purpose = Purpose::Picture(VoxelLighting::Engine);
        let in_chunk = |address, _: &Aabb| {
            let faces = self.container.faces(address, purpose);
            faces.iter().for_each(&mut visit);
        };
        self.each_chunk(|_| true, in_chunk);
    }

    /// All of it as one mesh in its vertices' colours, unless that would be too large.
    pub fn exported(&self) -> Result<ModelMesh, String> {
        let (mut mesh, mut indices) = (Mesh::default(), Finish::ALL.map(|_| Vec::new()));
        let linear: [u8; 256] = std::array::from_fn(|byte| {
            (Color(Vec3::splat(byte as f32 / 255.0)).linear().x * 255.0).round() as u8
        });
        let is_full = std::cell::Cell::new(false);
        let in_chunk = |address, _: &Aabb| {
            for face in (self.container).faces(address, Purpose::Picture(VoxelLighting::Engine)) {
                let first = mesh.vertices.len() as u32;
                indices[face.finish as usize].extend(Face::INDICES.map(|it| first + it));
                for mut vertex in face.vertices() {
                    (vertex.color[..3].iter_mut()).for_each(|it| *it = linear[usize::from(*it)]);
                    vertex.tangent[3] = 1.0;
                    mesh.vertices.push(vertex);
                }
            }
            is_full.set(mesh.vertices.len() / 2 > limits::VOXEL_EXPORT_TRIANGLES);
        };
        self.each_chunk(|_| !is_full.get(), in_chunk);
        if is_full.get() {
            let most = limits::VOXEL_EXPORT_TRIANGLES;
            return Err(format!(
                "it has more than {most} triangles, the most that a volume may export; hide some grids, or disable it"
            ));
        }
        let surfaces = Finish::ALL.into_iter().zip(indices).map(|(finish, run)| {
            let first = mesh.indices.len() as u32;
            mesh.indices.extend(run);
            Surface {
                indices: first..mesh.indices.len() as u32,
                material: finish.barcode(true),
            }
        });
        let surfaces = surfaces.filter(|it| !it.indices.is_empty()).collect();
        Ok(ModelMesh::new(mesh, surfaces))
    }
}
