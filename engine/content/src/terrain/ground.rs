//! A terrain as it stands: its layers added up into one heightfield, which follows them tile by tile.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use dh_geometry::Mesh;
use dh_geometry::heightfield::{Grid, Heightfield, Patch, Region, TILE};
use glam::UVec2;

use super::{Plane, TileKey, Tiles};
use crate::{Barcode, ModelMesh, Settings, Surface, Terrain};

/// The most samples a side of the mesh that a bake reads.
const BAKED_SIDE: u32 = 513;
/// The most of the mesh that is exported.
const EXPORTED_SIDE: u32 = 1025;

/// A terrain's component and tiles, and the ground that they make. It never changes: an edit makes another.
#[derive(Debug)]
#[non_exhaustive]
pub struct Ground {
    /// Its component.
    pub terrain: Terrain,
    /// Its record's tiles.
    pub tiles: Tiles,
    /// Its heights and weights, in its object's frame.
    pub field: Heightfield,
    /// What the slot of each material layer is bound to. None is grey.
    pub materials: [Option<Barcode>; 4],
    reduced: OnceLock<(Arc<ModelMesh>, Vec<usize>)>,
}

impl Ground {
    /// The ground that these make. With an `older` one, only what differs from that is worked out.
    pub fn new(
        terrain: Terrain,
        tiles: &Tiles,
        slots: &Settings,
        older: Option<&Arc<Self>>,
    ) -> Arc<Self> {
        let materials = std::array::from_fn(|index| {
            let slot = terrain.materials.get(index)?.material.as_ref()?;
            slots.slot(slot).cloned()
        });
        let grid = terrain.grid();
        let (mut field, stale) = match older.filter(|it| it.field.grid().side() == grid.side()) {
            Some(same)
                if (&same.terrain, &same.tiles, &same.materials)
                    == (&terrain, tiles, &materials) =>
            {
                return same.clone();
            }
            Some(older) => (older.field.clone(), older.stale(&terrain, tiles)),
            None => (Heightfield::flat(grid), tiles.keys()),
        };
        field.resize(grid.size());
        let (paint, heights): (Vec<_>, Vec<_>) =
            (stale.into_iter()).partition(|key| key.sheet().plane.is_weight());
        for region in rows(&heights, grid) {
            field.write_heights(&tiles.heights(&terrain, region));
        }
        for region in rows(&paint, grid) {
            let weights = tiles.weights(&terrain, region);
            field.write_weights(&Patch::from_fn(region, |at| in_bytes(weights[at])));
        }
        Arc::new(Self {
            terrain,
            tiles: tiles.clone(),
            field,
            materials,
            reduced: OnceLock::new(),
        })
    }

    /// The mesh that a bake reads, made on first use, with the material layer of each of its surfaces.
    /// A triangle wears the layer that shows most on it. No paint changes the order of the triangles.
    pub fn reduced(&self) -> &(Arc<ModelMesh>, Vec<usize>) {
        self.reduced.get_or_init(|| self.model(BAKED_SIDE, false))
    }

    /// A mesh for other programs, with one surface for each material that shows.
    pub fn exported(&self) -> Arc<ModelMesh> {
        self.model(EXPORTED_SIDE, true).0
    }

    /// The tiles that differ in these, or that count otherwise.
    fn stale(&self, terrain: &Terrain, tiles: &Tiles) -> Vec<TileKey> {
        let part = |terrain: &Terrain, plane: Plane| {
            let mut weights = terrain.paints().into_iter().chain(terrain.beds());
            let place = weights.position(|it| it == Some(plane));
            (terrain.strength_of(plane), place)
        };
        let is_recast = |plane| part(&self.terrain, plane) != part(terrain, plane);
        let mut stale = self.tiles.differences(tiles);
        if tiles.sheets().iter().any(|it| is_recast(it.plane)) {
            stale.extend(
                tiles
                    .keys()
                    .into_iter()
                    .filter(|it| is_recast(it.sheet().plane)),
            );
        }
        stale
    }

    fn model(&self, most_side: u32, is_grouped: bool) -> (Arc<ModelMesh>, Vec<usize>) {
        let whole = self.field.whole_mesh(most_side);
        let with_layer = |corners: &[u32; 3]| {
            let colors = corners.map(|index| whole.vertices[index as usize].color);
            let total = |layer: &usize| colors.iter().map(|it| u32::from(it[*layer])).sum::<u32>();
            ((0..4).rev().max_by_key(total).unwrap_or(0), *corners)
        };
        let mut triangles: Vec<_> = whole.indices.as_chunks().0.iter().map(with_layer).collect();
        if is_grouped {
            triangles.sort_by_key(|(layer, _)| *layer);
        }
        let (mut mesh, mut surfaces, mut layers) = (Mesh::default(), Vec::new(), Vec::new());
        mesh.charts.pieces.clone_from(&whole.charts.pieces);
        // Each layer has its own tiling, and so its own copy of a vertex.
        let mut copies = vec![[u32::MAX; 4]; whole.vertices.len()];
        let grey = Barcode::new("core", "materials/blockout-floor.dh-mat");
        for run in triangles.chunk_by(|one, other| one.0 == other.0) {
            let (layer, first) = (run[0].0, mesh.indices.len() as u32);
            let tiling = self
                .terrain
                .materials
                .get(layer)
                .cloned()
                .unwrap_or_default()
                .tiling;
            for index in run.iter().flat_map(|it| it.1).map(|it| it as usize) {
                if copies[index][layer] == u32::MAX {
                    copies[index][layer] = mesh.vertices.len() as u32;
                    let vertex = mesh.vertices.push_mut(whole.vertices[index]);
                    (vertex.uv, vertex.color) = (vertex.uv / tiling, [u8::MAX; 4]);
                    mesh.charts.corners.push(whole.charts.corners[index]);
                }
                mesh.indices.push(copies[index][layer]);
            }
            surfaces.push(Surface {
                indices: first..mesh.indices.len() as u32,
                material: self.materials[layer].as_ref().unwrap_or(&grey).clone(),
            });
            layers.push(layer);
        }
        (Arc::new(ModelMesh::new(mesh, surfaces)), layers)
    }
}

/// The grid's samples that these tiles bear on, as runs of whole tiles.
fn rows(keys: &[TileKey], grid: Grid) -> Vec<Region> {
    let places = keys
        .iter()
        .flat_map(|key| key.reach(grid).squares(TILE).samples());
    let places = Vec::from_iter(BTreeSet::from_iter(places.map(|it| (it.y, it.x))));
    let runs = places.chunk_by(|one, next| (one.0, one.1 + 1) == *next);
    let region = |run: &[(u32, u32)]| {
        let start = UVec2::new(run[0].1, run[0].0) * TILE;
        Region::new(start, start + UVec2::new(run.len() as u32, 1) * TILE).within(grid.whole())
    };
    runs.map(region).collect()
}

/// Rounds the running total, so that the bytes sum to 255.
fn in_bytes(weights: [f32; 4]) -> [u8; 4] {
    let (mut total, mut given) = (0.0, 0);
    weights.map(|weight| {
        total += weight;
        let reached = (total * 255.0).round() as u8;
        reached - std::mem::replace(&mut given, reached)
    })
}
