//! A look is a mesh with its materials, plain or mirrored. Objects that share one are instances of it.

use std::ops::Deref;
use std::sync::Arc;

use dh_content::{Assets, Barcode, ModelMesh};
use dh_geometry::{Aabb, Mesh};
use dh_world::Shape;
use rustc_hash::FxHashMap;

use super::materials::{MaterialId, Materials};
use super::meshes::{Meshes, Triangles, Vertex};
use super::wardrobe::Wardrobe;
use crate::gpu::Gpu;

pub(crate) type LookId = usize;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Source {
    Box(Option<Barcode>),
    /// The mesh's address, which stays its own because the look holds the mesh.
    Mesh(usize),
}

impl Source {
    fn of(shape: &Shape) -> Self {
        match shape {
            Shape::Box { material, .. } => Self::Box(material.clone()),
            Shape::Mesh(mesh) => Self::Mesh(Arc::as_ptr(mesh).addr()),
        }
    }
}

pub(crate) struct Look {
    key: (Source, bool),
    held: Option<Arc<ModelMesh>>,
    /// The whole mesh.
    pub(crate) triangles: Triangles,
    pub(crate) bounds: Aabb,
    pub(crate) surfaces: Vec<Surface>,
}

pub(crate) struct Surface {
    pub(crate) triangles: Triangles,
    pub(crate) bounds: Aabb,
    pub(crate) material: MaterialId,
}

/// Where a new look's geometry and materials come from and go.
pub(super) struct Stock<'a> {
    pub(super) gpu: &'a Gpu,
    pub(super) assets: &'a Assets,
    pub(super) meshes: &'a mut Meshes,
    pub(super) materials: &'a mut Materials,
    pub(super) wardrobe: &'a Wardrobe,
}

#[derive(Default)]
pub(crate) struct Looks {
    all: Vec<Look>,
    ids: FxHashMap<(Source, bool), LookId>,
}

impl Looks {
    /// `last` is the object's look so far, which spares a move the search.
    pub(super) fn id(
        &mut self,
        stock: Stock,
        shape: &Shape,
        mirrored: bool,
        last: Option<LookId>,
    ) -> LookId {
        let key = (Source::of(shape), mirrored);
        let known = last.filter(|&id| self.all[id].key == key);
        if let Some(id) = known.or_else(|| self.ids.get(&key).copied()) {
            return id;
        }
        let twin = self.ids.get(&(key.0.clone(), !mirrored));
        let base_vertex = twin.map(|&id| self.all[id].triangles.base_vertex);
        self.all
            .push(Look::new(stock, shape, mirrored, base_vertex));
        self.ids.insert(key, self.all.len() - 1);
        self.all.len() - 1
    }

    /// Gives the models' surfaces what their slots wear now, and says if that changed any. It costs
    /// the same however often a mesh is placed.
    pub(super) fn rebind(&mut self, stock: Stock) -> bool {
        let mut any = false;
        for look in &mut self.all {
            let own = look.held.iter().flat_map(|model| &model.surfaces);
            let own = own.filter(|surface| !surface.indices.is_empty());
            for (surface, own) in look.surfaces.iter_mut().zip(own) {
                // A look outlives the build that had its model.
                if stock.assets.kind(&own.material).is_some() {
                    let bound = stock.wardrobe.bound(stock.assets, &own.material);
                    let material = stock.materials.id(stock.gpu, stock.assets, Some(bound));
                    any |= std::mem::replace(&mut surface.material, material) != material;
                }
            }
        }
        any
    }
}

impl Deref for Looks {
    type Target = [Look];

    fn deref(&self) -> &[Look] {
        &self.all
    }
}

impl Look {
    fn new(stock: Stock, shape: &Shape, mirrored: bool, base_vertex: Option<i32>) -> Self {
        let unit_box;
        let (mesh, held, mut runs): (&Mesh, _, Vec<_>) = match shape {
            Shape::Box { material, .. } => {
                unit_box = Mesh::unit_box();
                let whole = 0..unit_box.indices.len() as u32;
                (&unit_box, None, vec![(whole, material.as_ref())])
            }
            Shape::Mesh(model) => {
                let runs = model.surfaces.iter();
                let bound = |own| Some(stock.wardrobe.bound(stock.assets, own));
                let runs = runs.map(|surface| (surface.indices.clone(), bound(&surface.material)));
                (&model.mesh, Some(model.clone()), runs.collect())
            }
        };
        let triangles = shelve(stock.meshes, mesh, mirrored, base_vertex).unwrap_or_else(|| {
            log::error!("a mesh is not drawn: the device's largest buffer is full");
            runs.clear();
            Triangles::default()
        });
        runs.retain(|(range, _)| !range.is_empty());
        let first = triangles.indices.start;
        let surfaces = runs.into_iter().map(|(range, material)| {
            let indices = &mesh.indices[range.start as usize..range.end as usize];
            let position = |&index: &u32| mesh.vertices[index as usize].position;
            Surface {
                triangles: Triangles {
                    indices: first + range.start..first + range.end,
                    base_vertex: triangles.base_vertex,
                },
                bounds: Aabb::from_points(indices.iter().map(position)),
                material: stock.materials.id(stock.gpu, stock.assets, material),
            }
        });
        Self {
            key: (Source::of(shape), mirrored),
            held,
            bounds: mesh.bounds(),
            surfaces: surfaces.collect(),
            triangles,
        }
    }
}

/// A mirrored look has the same vertices wound the other way, so it needs no pipeline of its own.
fn shelve(
    meshes: &mut Meshes,
    mesh: &Mesh,
    mirrored: bool,
    base_vertex: Option<i32>,
) -> Option<Triangles> {
    let base_vertex =
        base_vertex.or_else(|| Some(meshes.vertices.add(Vertex::all_of(mesh))? as i32))?;
    let first = if mirrored {
        let corners = mesh.indices.chunks_exact(3);
        let rewound: Vec<u32> = corners
            .flat_map(|corner| [corner[0], corner[2], corner[1]])
            .collect();
        meshes.indices.add(rewound.into_iter())?
    } else {
        meshes.indices.add(mesh.indices.iter().copied())?
    };
    Some(Triangles {
        indices: first..first + mesh.indices.len() as u32,
        base_vertex,
    })
}
