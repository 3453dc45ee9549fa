//! The scene's geometry as the device holds it, kept up by following the scene's changes.

mod batches;
mod blends;
mod chunks;
mod extent;
mod instances;
mod looks;
mod marks;
mod materials;
mod meshes;
mod numbers;
mod seats;
mod shelf;
mod skinning;
mod terrains;
pub(crate) mod textures;
mod traits;
mod volumes;
mod wardrobe;

use std::sync::{Arc, Weak};

use dh_content::{Assets, Library};
use dh_geometry::Aabb;
use dh_world::{Deformed, Delta, Handle, Scene, Shape, Worn};
use glam::Affine3A;
use rustc_hash::FxHashSet;

use self::batches::Batches;
pub(crate) use self::batches::{Batch, Blended, Run};
use self::extent::Extent;
pub(crate) use self::instances::Instance;
use self::instances::Instances;
use self::looks::{LookId, Looks, Stock};
pub(crate) use self::marks::Marks;
pub(crate) use self::materials::MaterialId;
use self::materials::Materials;
use self::meshes::Meshes;
pub(crate) use self::meshes::{Triangles, VERTEX_BUFFERS};
use self::skinning::Skinning;
use self::terrains::Terrains;
pub(crate) use self::traits::{Alpha, Effects, Faces, Maps, Traits};
use self::volumes::Volumes;
use self::wardrobe::Wardrobe;
use crate::gpu::Gpu;
use crate::recording::Recording;
use crate::{Hidden, Piece, Quality, View};

/// Past this many, a changed region is merged into the last one.
const DISTURBED_REGIONS: usize = 16;

/// An object that is drawn.
#[derive(Clone, Copy)]
pub(crate) struct Placed {
    pub(crate) look: LookId,
    pub(crate) bounds: Aabb,
}

pub(crate) struct Stage {
    library: Weak<Library>,
    /// The version of the assets that the materials were loaded from.
    assets_version: u64,
    /// By handle.
    placed: Vec<Option<Placed>>,
    pub(crate) looks: Looks,
    pub(crate) meshes: Meshes,
    pub(crate) materials: Materials,
    pub(crate) instances: Instances,
    pub(crate) batches: Batches,
    pub(crate) terrains: Terrains,
    pub(crate) volumes: Volumes,
    pub(crate) skinning: Skinning,
    /// While there is a lightmap, the slots of the objects that are drawn and have no texels in it.
    pub(crate) loose: FxHashSet<usize>,
    hidden: FxHashSet<Handle>,
    hidden_version: u64,
    wardrobe: Wardrobe,
    extent: Extent,
    /// Holds everything drawn. A move only ever grows it.
    pub(crate) bounds: Aabb,
    /// Where geometry came, went or moved in this frame: the shadows there are out of date.
    pub(crate) disturbed: Vec<Aabb>,
}

impl Stage {
    pub(crate) fn new(gpu: &Gpu, quality: &Quality) -> Self {
        Self {
            library: Weak::new(),
            assets_version: 0,
            placed: Vec::new(),
            looks: Looks::default(),
            meshes: Meshes::new(gpu),
            materials: Materials::new(gpu, quality.anisotropy),
            instances: Instances::new(gpu),
            batches: Batches::new(gpu),
            terrains: Terrains::new(quality.terrain_detail),
            volumes: Volumes::default(),
            skinning: Skinning::new(gpu),
            loose: FxHashSet::default(),
            hidden: FxHashSet::default(),
            hidden_version: 0,
            wardrobe: Wardrobe::default(),
            extent: Extent::default(),
            bounds: Aabb::EMPTY,
            disturbed: Vec::new(),
        }
    }

    pub(crate) fn placed(&self, slot: usize) -> Option<Placed> {
        *self.placed.get(slot)?
    }

    /// Takes on the changes, and returns how many matrices were written for them.
    pub(crate) fn follow(
        &mut self,
        gpu: &Gpu,
        recording: &mut Recording,
        scene: &Scene,
        delta: Delta,
        view: &View,
        marks: Marks,
    ) -> usize {
        self.disturbed.clear();
        let library = scene.library();
        let anew = delta == Delta::Everything;
        let mut toggled = self.take_hidden(view.hidden, anew);
        toggled.extend(self.wardrobe.follow(scene, view.dressing, anew));
        let assets = view.dressing.map_or(scene.assets(), |it| &it.assets);
        match delta {
            Delta::Some(_) if marks.has_new_plots => self.read_all(gpu, scene, assets, marks),
            Delta::Some(handles) => {
                self.library = Arc::downgrade(library);
                self.revise(gpu, assets);
                for handle in handles.iter().chain(&toggled).chain(marks.switched) {
                    let shown =
                        drawn(scene, *handle, marks).filter(|_| !self.hidden.contains(handle));
                    self.show(gpu, assets, handle.index(), shown, marks);
                }
                self.materials.textures.drop_retired();
            }
            Delta::Everything => self.read_all(gpu, scene, assets, marks),
        }
        self.rebind(gpu, assets);
        self.refine(gpu, assets, &view.camera);
        self.stream(gpu, assets, view);
        self.upload(gpu, recording)
    }

    /// Stands for no scene, but for some pieces: `others`, or those of the last time.
    pub(crate) fn exhibit(
        &mut self,
        gpu: &Gpu,
        recording: &mut Recording,
        assets: &Assets,
        others: Option<&[Piece]>,
    ) {
        if let Some(pieces) = others {
            self.clear(gpu, assets);
            for (slot, piece) in pieces.iter().enumerate() {
                let plain = Shape::Box {
                    size: glam::Vec3::ONE,
                    material: None,
                };
                let shape = piece.mesh.clone().map_or(plain, Shape::Mesh);
                self.place(gpu, assets, slot, standing(&shape, piece.transform, 1.0));
            }
        }
        self.revise(gpu, assets);
        self.materials.textures.drop_retired();
        self.upload(gpu, recording);
        self.disturbed.clear();
    }

    fn upload(&mut self, gpu: &Gpu, recording: &mut Recording) -> usize {
        self.batches.upload(gpu, &self.looks, &self.materials);
        self.bounds = self.extent.tighten(&self.placed).unwrap_or(self.bounds);
        self.meshes.upload(gpu);
        self.bend(gpu, recording);
        self.looks
            .sweep(&mut self.meshes, &mut self.batches.members);
        self.instances.upload(gpu, recording)
    }

    /// Returns the objects that came into the list or left it. A version says nothing `anew`, when
    /// the scene may be another.
    fn take_hidden(&mut self, hidden: Hidden, anew: bool) -> Vec<Handle> {
        if std::mem::replace(&mut self.hidden_version, hidden.version) == hidden.version && !anew {
            return Vec::new();
        }
        let before = std::mem::replace(&mut self.hidden, hidden.objects.iter().copied().collect());
        let mut toggled: Vec<Handle> = before.symmetric_difference(&self.hidden).copied().collect();
        toggled.sort_unstable();
        toggled
    }

    /// Takes in the materials that changed. A new build's meshes come with its objects.
    fn revise(&mut self, gpu: &Gpu, assets: &Assets) {
        let known = std::mem::replace(&mut self.assets_version, assets.version());
        if known == assets.version() {
            return;
        }
        let outdated = self.materials.revise(gpu, assets);
        self.batches.stale |= outdated.order;
        if outdated.shadows {
            self.disturb(self.bounds);
        }
    }

    /// Follows the slots, for the models. A box whose slot was bound anew is among the scene's changes.
    fn rebind(&mut self, gpu: &Gpu, assets: &Assets) {
        let is_stale = std::mem::take(&mut self.wardrobe.stale);
        let stock = Stock {
            gpu,
            assets,
            meshes: &mut self.meshes,
            materials: &mut self.materials,
            wardrobe: &self.wardrobe,
        };
        if is_stale && self.looks.rebind(stock) {
            self.batches.stale = true;
            self.disturb(self.bounds);
        }
    }

    fn clear(&mut self, gpu: &Gpu, assets: &Assets) {
        self.disturb(self.bounds);
        self.placed.clear();
        (self.extent, self.bounds) = (Extent::default(), Aabb::EMPTY);
        self.batches = Batches::new(gpu);
        self.looks = Looks::default();
        self.meshes = Meshes::new(gpu);
        self.materials.clear();
        self.terrains.clear();
        self.volumes = Volumes::default();
        self.skinning.clear(gpu);
        self.assets_version = assets.version();
    }

    fn read_all(&mut self, gpu: &Gpu, scene: &Scene, assets: &Assets, marks: Marks) {
        let library = scene.library();
        if self.library.as_ptr() != Arc::as_ptr(library) {
            self.library = Arc::downgrade(library);
            self.clear(gpu, assets);
        }
        self.revise(gpu, assets);
        self.loose.clear();
        let mut handles = vec![None; scene.capacity().max(self.placed.len())];
        for handle in scene.handles().filter(|it| !self.hidden.contains(it)) {
            handles[handle.index()] = Some(handle);
        }
        for (slot, handle) in handles.into_iter().enumerate() {
            let shown = handle.and_then(|handle| drawn(scene, handle, marks));
            self.show(gpu, assets, slot, shown, marks);
        }
        self.materials.textures.drop_retired();
    }

    fn show(
        &mut self,
        gpu: &Gpu,
        assets: &Assets,
        slot: usize,
        drawn: Option<Drawn>,
        marks: Marks,
    ) {
        if !marks.plots.is_empty() {
            match drawn {
                Some(Drawn {
                    first_rect: None, ..
                }) => self.loose.insert(slot),
                _ => self.loose.remove(&slot),
            };
        }
        self.place(gpu, assets, slot, drawn);
    }

    fn place(&mut self, gpu: &Gpu, assets: &Assets, slot: usize, drawn: Option<Drawn>) {
        let before = self.placed(slot);
        let before_look = before.map(|placed| placed.look);
        let (mut moved, mut reshaped) = (false, false);
        let own_look = match drawn.as_ref().map(|it| it.shape) {
            Some(Shape::Terrain(ground)) => Some(self.take_ground(slot, ground)),
            _ => {
                self.drop_ground(slot);
                None
            }
        };
        let own_look = match drawn.as_ref().map(|it| it.shape) {
            Some(Shape::Voxels(volume)) => Some(self.take_volume(slot, volume)),
            _ => {
                self.drop_volume(slot);
                own_look
            }
        };
        let pose = drawn
            .as_ref()
            .and_then(|it| Some((it.pose?, it.transform.matrix3.determinant() < 0.0)));
        let bent = self.take_pose(
            gpu,
            assets,
            slot,
            pose,
            drawn.as_ref().and_then(|it| it.worn),
        );
        if let Some((_, true)) = bent {
            self.extent.exclude(slot);
            reshaped = true;
        }
        let own_look = own_look.or(bent.map(|it| it.0));
        let after = drawn.map(|drawn| {
            let Drawn {
                shape,
                worn,
                mut transform,
                mut flags,
                mut first_rect,
                ..
            } = drawn;
            let stock = Stock {
                gpu,
                assets,
                meshes: &mut self.meshes,
                materials: &mut self.materials,
                wardrobe: &self.wardrobe,
            };
            let stand_in = self.wardrobe.stand_in(slot, shape);
            if let (Shape::Box { size, .. }, Some(Shape::Mesh(_))) = (shape, &stand_in) {
                // A brush's mesh has its size in it, and charts of its own.
                transform *= Affine3A::from_scale(size.abs().recip());
                (flags, first_rect) = (flags & !Instance::BOX, None);
            }
            let shape = stand_in.as_ref().unwrap_or(shape);
            let outfit = (shape, worn.filter(|_| stand_in.is_none()));
            let mirrored = transform.matrix3.determinant() < 0.0;
            let is_its_own = |&look: &LookId| {
                matches!(shape, Shape::Mesh(_))
                    && self.looks[look].is_of_a_mesh()
                    && !self.looks[look].may_bend()
                    && self.batches.members.has_one_owner(look)
            };
            let known = own_look.or_else(|| self.looks.find(outfit, mirrored, before_look));
            let look = match (known, before_look.filter(is_its_own)) {
                (Some(look), _) => look,
                (None, None) => self.looks.add(stock, outfit, mirrored),
                // So a frame of a drag costs its mesh, and no sorting of all the draws.
                (None, Some(look)) => {
                    self.batches.count_triangles(&self.looks[look], false);
                    self.batches.stale |= !self.looks.replace(stock, look, outfit, mirrored);
                    self.batches.count_triangles(&self.looks[look], true);
                    self.batches.reshaped.push(look);
                    self.extent.exclude(slot);
                    reshaped = true;
                    look
                }
            };
            moved = self
                .instances
                .set(Instance::new(slot, transform, flags, first_rect));
            let bounds = extent::measurable(self.looks[look].bounds.transformed(&transform));
            self.bounds = self.bounds.union(&bounds);
            self.extent.include(slot, &bounds);
            Placed { look, bounds }
        });
        let restyled = before_look != after.map(|placed| placed.look);
        if restyled && let Some(before) = before {
            self.batches.set(slot, before.look, false, &self.looks);
            self.extent.exclude(slot);
            if self.batches.members.is_unworn(before.look) {
                self.looks.set_aside(before.look);
            }
        }
        if restyled && let Some(after) = after {
            self.batches.set(slot, after.look, true, &self.looks);
        }
        if moved || restyled || reshaped {
            for placed in before.iter().chain(&after) {
                self.disturb(placed.bounds);
            }
            if slot >= self.placed.len() {
                self.placed.resize(slot + 1, None);
            }
            self.placed[slot] = after;
        } else if own_look.is_some() {
            // A stroke disturbs only the chunks that it changes.
            self.extent.exclude(slot);
            self.placed[slot] = after;
        }
    }

    fn disturb(&mut self, region: Aabb) {
        match self.disturbed.get_mut(DISTURBED_REGIONS - 1) {
            _ if region.is_empty() => {}
            Some(last) => *last = last.union(&region),
            None => self.disturbed.push(region),
        }
    }
}

/// Something that shows.
struct Drawn<'a> {
    shape: &'a Shape,
    pose: Option<&'a Arc<Deformed>>,
    worn: Option<&'a Worn>,
    transform: Affine3A,
    flags: u32,
    first_rect: Option<u32>,
}

fn drawn<'a>(scene: &'a Scene, handle: Handle, marks: Marks) -> Option<Drawn<'a>> {
    let object = scene.depicted(handle)?;
    let shape = object.shape().filter(|_| object.visible())?;
    let mut drawn = standing(shape, object.world(), object.opacity())?;
    drawn.pose = object.deformed();
    drawn.worn = object.worn();
    drawn.first_rect = marks.first_rect(scene, handle, shape);
    drawn.flags |= Instance::DARK * u32::from(marks.dark.contains(object.id()));
    drawn.flags |= Instance::SHEET * u32::from(object.wet() == Some(dh_world::Wet::Body));
    Some(drawn)
}

fn standing(shape: &Shape, world: Affine3A, opacity: f32) -> Option<Drawn<'_>> {
    let (transform, flags) = match shape {
        Shape::Box { size, .. } => (world * Affine3A::from_scale(size.abs()), Instance::BOX),
        Shape::Mesh(mesh) if mesh.mesh.indices.is_empty() => return None,
        Shape::Mesh(_) => (world, Instance::fade(opacity)),
        Shape::Voxels(volume) if volume.bounds.is_empty() => return None,
        Shape::Terrain(_) | Shape::Voxels(_) => (world, 0),
    };
    transform.is_finite().then_some(Drawn {
        shape,
        worn: None,
        transform,
        flags,
        first_rect: None,
        pose: None,
    })
}
