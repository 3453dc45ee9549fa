//! A look is a mesh with its materials, plain or mirrored. Objects that share one are instances of it.

use std::collections::VecDeque;
use std::ops::{Deref, Range};
use std::sync::{Arc, Weak};

use dh_content::{Assets, Barcode, ModelMesh};
use dh_geometry::{Aabb, Mesh};
use dh_world::{Shape, Worn};
use glam::Vec3;
use rustc_hash::FxHashMap;

use super::materials::{MaterialId, Materials};
use super::meshes::{Meshes, Triangles, Vertex};
use super::seats::Seats;
use super::wardrobe::Wardrobe;
use crate::gpu::Gpu;

pub(crate) type LookId = usize;

/// How many of the looks that nobody wears are asked in a frame whether their meshes have gone, on
/// top of those that came off in it.
const SWEPT: usize = 64;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Source {
    Box(Option<Barcode>),
    /// The mesh's address, which stays its own because the look keeps a weak hold on it.
    /// With it come the materials that its wearers have by themselves.
    Mesh(usize, Option<Worn>),
    /// A terrain's or a voxel volume's, which no other object shares.
    Chunks,
    /// One object's mesh in its pose. Its indices are those of the mesh at rest.
    Bent,
}

/// A shape, and the materials that one object wears on it by itself.
pub(super) type Outfit<'a> = (&'a Shape, Option<&'a Worn>);

impl Source {
    fn of((shape, worn): Outfit) -> Self {
        match shape {
            Shape::Box { material, .. } => Self::Box(material.clone()),
            Shape::Mesh(mesh) => Self::Mesh(Arc::as_ptr(mesh).addr(), worn.cloned()),
            Shape::Terrain(_) | Shape::Voxels(_) => Self::Chunks,
        }
    }
}

pub(crate) struct Look {
    key: (Source, bool),
    mesh: Option<Weak<ModelMesh>>,
    /// Shared with its mirrored twin. A vacant look has none.
    vertices: Option<Arc<Range<u32>>>,
    is_idle: bool,
    /// The whole mesh.
    pub(crate) triangles: Triangles,
    pub(crate) bounds: Aabb,
    pub(crate) surfaces: Vec<Surface>,
}

pub(crate) struct Surface {
    pub(crate) triangles: Triangles,
    pub(crate) bounds: Aabb,
    pub(crate) material: MaterialId,
    /// The material that its mesh names, unless it does not go by that one's slot.
    own: Option<Barcode>,
}

impl Surface {
    /// An empty draw. With some to spare, a moving eye seldom has all draws sorted again.
    pub(super) fn spare(material: MaterialId) -> Self {
        Self::new(
            Triangles::default(),
            Aabb::new(Vec3::ZERO, Vec3::ZERO),
            material,
        )
    }

    pub(super) fn new(triangles: Triangles, bounds: Aabb, material: MaterialId) -> Self {
        Self {
            triangles,
            bounds,
            material,
            own: None,
        }
    }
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
    /// The looks of meshes that nobody wore when they were last seen, and how many are new there.
    idle: VecDeque<LookId>,
    newly_idle: usize,
    vacant: Vec<LookId>,
}

impl Looks {
    /// `last` is the object's look so far, which spares a move the search.
    pub(super) fn find(
        &self,
        outfit: Outfit,
        mirrored: bool,
        last: Option<LookId>,
    ) -> Option<LookId> {
        let key = (Source::of(outfit), mirrored);
        let known = last.filter(|&id| self.all[id].key == key);
        known.or_else(|| self.ids.get(&key).copied())
    }

    pub(super) fn add(&mut self, stock: Stock, outfit: Outfit, mirrored: bool) -> LookId {
        let look = self.make(stock, outfit, mirrored);
        let id = self.hang(look);
        self.ids.insert(self.all[id].key.clone(), id);
        id
    }

    /// Adds a look with no geometry of its own, for chunks to fill.
    pub(super) fn add_chunked(&mut self) -> LookId {
        self.hang(Look {
            key: (Source::Chunks, false),
            mesh: None,
            vertices: None,
            is_idle: false,
            triangles: Triangles::default(),
            bounds: Aabb::EMPTY,
            surfaces: Vec::new(),
        })
    }

    /// Adds a look that draws a mesh from other vertices, which it takes over.
    pub(super) fn add_bent(
        &mut self,
        stock: Stock,
        outfit: Outfit,
        mirrored: bool,
        vertices: Range<u32>,
    ) -> LookId {
        let rest = self.find(outfit, mirrored, None);
        let rest = rest.unwrap_or_else(|| self.add(stock, outfit, mirrored));
        // It may never be worn, and must still be freed with its mesh.
        self.set_aside(rest);
        let rest = &self.all[rest];
        let moved = |triangles: &Triangles| Triangles {
            indices: triangles.indices.clone(),
            base_vertex: vertices.start as i32,
        };
        let surfaces = rest.surfaces.iter().map(|surface| Surface {
            triangles: moved(&surface.triangles),
            own: surface.own.clone(),
            ..*surface
        });
        let look = Look {
            key: (Source::Bent, mirrored),
            mesh: rest.mesh.clone(),
            is_idle: false,
            triangles: moved(&rest.triangles),
            bounds: rest.bounds,
            surfaces: surfaces.collect(),
            vertices: Some(Arc::new(vertices.clone())),
        };
        self.hang(look)
    }

    /// Gives a look and all its surfaces one box.
    pub(super) fn set_bounds(&mut self, id: LookId, bounds: Aabb) {
        let look = &mut self.all[id];
        look.bounds = bounds;
        look.surfaces.iter_mut().for_each(|it| it.bounds = bounds);
    }

    pub(super) fn chunked(&mut self, id: LookId) -> &mut Look {
        &mut self.all[id]
    }

    fn hang(&mut self, look: Look) -> LookId {
        let id = self.vacant.pop().unwrap_or(self.all.len());
        match self.all.get_mut(id) {
            Some(vacant) => *vacant = look,
            None => self.all.push(look),
        }
        id
    }

    /// Gives a look another shape under the same id, and says whether its surfaces wear what they did.
    pub(super) fn replace(
        &mut self,
        stock: Stock,
        id: LookId,
        outfit: Outfit,
        mirrored: bool,
    ) -> bool {
        let before = self.empty(id, stock.meshes);
        self.all[id] = Look {
            is_idle: self.all[id].is_idle,
            ..self.make(stock, outfit, mirrored)
        };
        self.ids.insert(self.all[id].key.clone(), id);
        let material = |surface: &Surface| surface.material;
        (before.iter().map(material)).eq(self.all[id].surfaces.iter().map(material))
    }

    /// Notes that a look has lost its last wearer.
    pub(super) fn set_aside(&mut self, id: LookId) {
        let look = &mut self.all[id];
        if (look.is_of_a_mesh() || look.is_chunked()) && !std::mem::replace(&mut look.is_idle, true)
        {
            self.idle.push_front(id);
            self.newly_idle += 1;
        }
    }

    /// Frees some of the looks whose meshes nothing holds any longer.
    pub(super) fn sweep(&mut self, meshes: &mut Meshes, seats: &mut Seats) {
        let count = (SWEPT + std::mem::take(&mut self.newly_idle)).min(self.idle.len());
        for _ in 0..count {
            let id = self.idle.pop_front().expect("they were counted");
            let look = &mut self.all[id];
            look.is_idle = seats.is_unworn(id);
            let is_held = look.mesh.as_ref().is_some_and(|it| it.strong_count() > 0);
            if look.is_idle && is_held && look.key.0 != Source::Bent {
                self.idle.push_back(id);
            } else if look.is_idle {
                self.empty(id, meshes);
                seats.forget(id);
                self.vacant.push(id);
            }
        }
    }

    fn make(&self, stock: Stock, outfit: Outfit, mirrored: bool) -> Look {
        let plain = |mirrored| self.ids.get(&(Source::of((outfit.0, None)), mirrored));
        let twin = self.ids.get(&(Source::of(outfit), !mirrored));
        let twin = twin.or_else(|| outfit.1.and(plain(false).or(plain(true))));
        let vertices = twin.and_then(|&id| self.all[id].vertices.clone());
        Look::new(stock, outfit, mirrored, vertices)
    }

    /// Gives back a look's geometry, and returns the surfaces that it had.
    fn empty(&mut self, id: LookId, meshes: &mut Meshes) -> Vec<Surface> {
        let look = &mut self.all[id];
        self.ids.remove(&look.key);
        look.mesh = None;
        let indices = std::mem::take(&mut look.triangles).indices;
        if look.key.0 != Source::Bent {
            meshes.indices.give_back(indices);
        }
        if let Some(vertices) = look.vertices.take().and_then(Arc::into_inner) {
            meshes.vertices.give_back(vertices);
        }
        std::mem::take(&mut look.surfaces)
    }

    /// Gives the models' surfaces what their slots wear now, and says if that changed any. It costs
    /// the same however often a mesh is placed.
    pub(super) fn rebind(&mut self, stock: Stock) -> bool {
        let mut any = false;
        let looks = self.all.iter_mut().filter(|it| it.is_of_a_mesh());
        for surface in looks.flat_map(|look| &mut look.surfaces) {
            // A look outlives the build that had its model.
            if let Some(own) = (surface.own.as_ref()).filter(|it| stock.assets.kind(it).is_some()) {
                let bound = stock.wardrobe.bound(stock.assets, own);
                let material = stock.materials.id(stock.gpu, stock.assets, Some(bound));
                any |= std::mem::replace(&mut surface.material, material) != material;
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
    pub(super) fn is_of_a_mesh(&self) -> bool {
        self.mesh.is_some()
    }

    /// Whether it is bent, or bent looks may lean on it, so that it must keep its shape.
    pub(super) fn may_bend(&self) -> bool {
        self.key.0 == Source::Bent || self.model().is_some_and(|it| it.deformer.is_some())
    }

    /// Such a look has no whole mesh, but only surfaces.
    pub(crate) fn is_chunked(&self) -> bool {
        self.key.0 == Source::Chunks
    }

    pub(crate) fn model(&self) -> Option<Arc<ModelMesh>> {
        self.mesh.as_ref()?.upgrade()
    }

    fn new(stock: Stock, outfit: Outfit, mirrored: bool, twins: Option<Arc<Range<u32>>>) -> Self {
        let (shape, worn) = outfit;
        let unit_box;
        let (mesh, held, mut runs): (&Mesh, _, Vec<_>) = match shape {
            Shape::Box { material, .. } => {
                unit_box = Mesh::unit_box();
                let whole = 0..unit_box.indices.len() as u32;
                (&unit_box, None, vec![(whole, material.as_ref())])
            }
            Shape::Terrain(_) | Shape::Voxels(_) => unreachable!("its look is made of its chunks"),
            Shape::Mesh(model) => {
                let runs = model.surfaces.iter();
                let runs = runs.map(|surface| (surface.indices.clone(), Some(&surface.material)));
                (&model.mesh, Some(Arc::downgrade(model)), runs.collect())
            }
        };
        let vertices = twins.or_else(|| {
            stock
                .meshes
                .vertices
                .add(Vertex::all_of(mesh))
                .map(Arc::new)
        });
        let shelved = vertices.as_ref().and_then(|vertices| {
            Some(Triangles {
                indices: stock.meshes.add_indices(&mesh.indices, mirrored)?,
                base_vertex: vertices.start as i32,
            })
        });
        let triangles = shelved.unwrap_or_else(|| {
            log::error!("a mesh is not drawn: the device's largest buffer is full");
            runs.clear();
            Triangles::default()
        });
        let runs = (runs.into_iter().enumerate()).filter(|(_, (range, _))| !range.is_empty());
        let first = triangles.indices.start;
        let surfaces = runs.map(|(index, (range, own))| {
            let fixed = worn.and_then(|it| it.get(index)?.as_ref());
            let material = match (own, &held) {
                _ if fixed.is_some() => fixed,
                (Some(own), Some(_)) => Some(stock.wardrobe.bound(stock.assets, own)),
                _ => own,
            };
            let indices = &mesh.indices[range.start as usize..range.end as usize];
            let position = |&index: &u32| mesh.vertices[index as usize].position;
            Surface {
                triangles: Triangles {
                    indices: first + range.start..first + range.end,
                    base_vertex: triangles.base_vertex,
                },
                bounds: Aabb::from_points(indices.iter().map(position)),
                material: stock.materials.id(stock.gpu, stock.assets, material),
                own: own.filter(|_| fixed.is_none()).cloned(),
            }
        });
        Self {
            key: (Source::of(outfit), mirrored),
            bounds: mesh.bounds(),
            surfaces: surfaces.collect(),
            mesh: held,
            vertices,
            is_idle: false,
            triangles,
        }
    }
}
