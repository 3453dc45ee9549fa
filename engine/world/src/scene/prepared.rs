//! A map loaded on another thread, so that the frame which takes it in pays only for what differs.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use dh_content::{Barcode, Library, ObjectId};

use super::resorted::resorted;
use super::{Handle, Object, Scene, Shape, Versions};
use crate::Refusal;

/// What [`Prepared::revision`] has to know of the scene that it will replace.
pub struct Roster {
    barcode: Barcode,
    library: Arc<Library>,
    ids: Vec<ObjectId>,
}

/// A map that is ready to stand in a room. Making one is slow, so do that off the frame thread.
#[derive(serde::Serialize, serde::Deserialize)]
pub struct Prepared {
    barcode: Barcode,
    #[serde(with = "crate::net::freight::library")]
    library: Arc<Library>,
    /// One for the server, and one for the replica in its process. Any other loads its own.
    #[serde(skip)]
    scenes: Mutex<Vec<Scene>>,
    #[serde(skip)]
    basis: Option<Basis>,
}

/// How a revision differs from the build that it was prepared against.
struct Basis {
    library: Weak<Library>,
    /// How many handles it took over.
    kept: usize,
    /// There is no list when components are described anew, since that may bear on any object.
    changed: Option<Vec<Handle>>,
    /// The objects that it puts in another order.
    resorted: Vec<Handle>,
    restructured: bool,
}

impl Prepared {
    /// A map to switch to.
    pub fn map(barcode: Barcode, library: Arc<Library>) -> Result<Self, Refusal> {
        Ok(Self::of(Scene::new(barcode, library)?, None))
    }

    /// A new build of the roster's map. It shares the assets that both builds have.
    pub fn revision(roster: Roster, library: Arc<Library>) -> Result<Self, Refusal> {
        library.share(&roster.library);
        let load = |library: &Arc<Library>| {
            Scene::load_unlit(roster.barcode.clone(), library.clone(), roster.ids.iter())
        };
        let (old, mut new) = (load(&roster.library)?, load(&library)?);
        new.load_bakes();
        let handles = || (0..new.capacity() as u32).map(Handle);
        let changed = handles().filter(|&handle| !stands_alike(&old, &new, handle));
        let basis = Basis {
            library: Arc::downgrade(&roster.library),
            kept: roster.ids.len(),
            changed: describe_alike(&roster.library, &library).then(|| changed.collect()),
            resorted: resorted(&old, &new),
            restructured: handles().any(|handle| !is_filed_alike(&old, &new, handle)),
        };
        Ok(Self::of(new, Some(basis)))
    }

    /// Whether `scene` can take it as a revision with no loading: since its roster was taken, the
    /// scene has met no new id and no other build.
    pub fn fits(&self, scene: &Scene) -> bool {
        self.basis.as_ref().is_some_and(|basis| {
            basis.kept == scene.capacity() && basis.library.as_ptr() == Arc::as_ptr(&scene.library)
        })
    }

    fn of(scene: Scene, basis: Option<Basis>) -> Self {
        // These are made on first use, which would otherwise be in a frame.
        scene.bounds();
        scene.names();
        Self {
            barcode: scene.barcode.clone(),
            library: scene.library.clone(),
            scenes: Mutex::new(vec![scene.clone(), scene]),
            basis,
        }
    }

    fn take(&self) -> Option<Scene> {
        let mut scenes = self.scenes.lock().unwrap_or_else(PoisonError::into_inner);
        scenes.pop()
    }
}

/// Whether anybody holds a scene's handles from one build to the next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Handles {
    Held,
    Free,
}

impl Scene {
    /// What another thread needs to prepare a revision of it.
    pub fn roster(&self) -> Roster {
        Roster {
            barcode: self.barcode.clone(),
            library: self.library.clone(),
            ids: self.objects.iter().map(|it| it.id.clone()).collect(),
        }
    }

    /// Becomes another map, with versions that go on growing. A refusal leaves it as it was.
    pub(crate) fn switch(&mut self, prepared: &Prepared) -> Result<(), Refusal> {
        let load = || Self::new(prepared.barcode.clone(), prepared.library.clone());
        let scene = prepared.take().map_or_else(load, Ok)?;
        self.give_way_to(scene, true);
        Ok(())
    }

    /// [`Self::revise`], with the loading done already. The journal goes on, and lists only the
    /// objects that stand otherwise than they did.
    pub(crate) fn swap(&mut self, prepared: &Prepared, handles: Handles) -> Result<(), Refusal> {
        let is_ours = prepared.barcode == self.barcode;
        let Some(mut new) = prepared.take().filter(|_| is_ours) else {
            return self.revise(prepared.library.clone());
        };
        let mut pairs = self.objects.iter().zip(&new.objects);
        let is_aligned = prepared.fits(self) && pairs.all(|(old, new)| old.id == new.id);
        if !is_aligned && handles == Handles::Held {
            return self.revise(prepared.library.clone());
        }
        new.take_over(self)?;
        let mut restructured = true;
        if let Some(basis) = prepared.basis.as_ref().filter(|_| is_aligned)
            && let Some(changed) = &basis.changed
        {
            // Both scenes have been edited since they were loaded, which the basis cannot know.
            let edited = self.journal.touched().chain(new.journal.touched());
            let mut suspects: Vec<Handle> = edited.chain(changed.iter().copied()).collect();
            suspects.sort_unstable();
            suspects.dedup();
            restructured = basis.restructured
                || (suspects.iter()).any(|&handle| !is_filed_alike(self, &new, handle));
            // An edited object may have had a place that neither build gives it.
            let keeps_place =
                |handle| basis.resorted.is_empty() && is_filed_alike(self, &new, handle);
            suspects.retain(|&handle| !(keeps_place(handle) && stands_alike(self, &new, handle)));
            suspects.extend(&basis.resorted);
            new.journal.succeed(&mut self.journal, &suspects);
        }
        self.give_way_to(new, restructured);
        Ok(())
    }

    pub(super) fn give_way_to(&mut self, mut new: Self, restructured: bool) {
        new.versions = Versions {
            any: self.versions.any + 1,
            previews: self.versions.previews,
            structure: self.versions.structure + u64::from(restructured),
            settings: self.versions.settings + 1,
            bake: new.bake_version_after(self),
        };
        let old = std::mem::replace(self, new);
        // Freeing a large map takes several frames' time. With no thread, it is freed here.
        std::thread::Builder::new().spawn(|| drop(old)).ok();
    }
}

fn describe_alike(one: &Library, other: &Library) -> bool {
    let [one, other] = [one, other].map(|library| {
        let pallets = library.pallets().iter();
        pallets.flat_map(|pallet| &pallet.header().descriptions)
    });
    one.eq(other)
}

fn is_filed_alike(old: &Scene, new: &Scene, handle: Handle) -> bool {
    let place = |scene: &Scene| Some((scene.get(handle)?.parent(), scene.order_key(handle)));
    place(old) == place(new)
}

/// Whether a reader of the journal would find the same object in both.
fn stands_alike(old: &Scene, new: &Scene, handle: Handle) -> bool {
    let (old, new) = match (old.get(handle), new.get(handle)) {
        (Some(old), Some(new)) => (old, new),
        (old, new) => return old.is_none() && new.is_none(),
    };
    let state = |it: &Object| {
        (
            it.world(),
            it.active(),
            it.visible(),
            it.standing.colliding.inheritable,
        )
    };
    let same_shape = match (old.shape(), new.shape()) {
        (None, None) => true,
        (Some(Shape::Terrain(old)), Some(Shape::Terrain(new))) => old.materials == new.materials,
        (Some(Shape::Voxels(old)), Some(Shape::Voxels(new))) => old == new,
        (Some(Shape::Mesh(old)), Some(Shape::Mesh(new))) => Arc::ptr_eq(old, new),
        (Some(Shape::Box { material: old, .. }), Some(Shape::Box { material: new, .. })) => {
            old == new
        }
        _ => false,
    };
    same_shape
        && old.deformed().or(new.deformed()).is_none()
        && state(old) == state(new)
        && (old.parent(), old.name()) == (new.parent(), new.name())
        && old.components() == new.components()
        && old.stated == new.stated
}
