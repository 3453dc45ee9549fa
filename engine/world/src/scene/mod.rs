//! The state of a map that the server and every replica hold.

mod apply;
mod attached;
mod baked_light;
mod bakes;
mod blendshapes;
mod bones;
mod brush_meshes;
mod brushes;
mod cameras;
mod check;
mod collider;
mod deformed;
mod field;
mod filing;
mod inheritance;
mod instances;
mod journal;
mod level;
mod materials;
mod names;
mod needs;
mod nested;
mod object;
mod one_property;
mod order;
mod overlay;
mod pending;
mod picking;
mod places;
mod played;
mod prefabs;
mod prepared;
mod query;
mod reflections;
mod region;
mod renaming;
mod reorder;
mod resorted;
mod skeleton;
mod slots;
mod snapshot;
mod spawns;
mod standing;
mod transient;
mod volumes;
mod wet;
mod wires;

use std::sync::{Arc, OnceLock};

use dh_content::{Assets, Barcode, Library, Map, ObjectId, Record, RecordKind, Settings};
use dh_geometry::BoxTree;
use rustc_hash::FxHashMap;

pub use self::collider::Solid;
pub use self::deformed::Deformed;
pub use self::field::FieldAddress;
pub use self::journal::{Cursor, Delta};
pub use self::names::PieceNames;
pub use self::needs::Need;
pub use self::object::{Handle, Object, ObjectKind, Shape};
pub use self::picking::{Hit, Stats};
pub use self::played::{Displacement, Played};
pub use self::prefabs::{Applying, Extract};
pub(crate) use self::prepared::Handles;
pub use self::prepared::{Prepared, Roster};
pub use self::query::Query;
pub use self::renaming::Renamed;
pub use self::slots::Worn;
pub use self::snapshot::SceneSnapshot;
pub(crate) use self::transient::Presence;
pub use self::wet::Wet;
use self::{filing::Filing, journal::Journal, names::Names, order::Order, pending::Pending};
use crate::Refusal;

/// A map as it stands: its records and the parts of its models, beside what its file says of them.
///
/// An edit costs what it touches, whatever the size of the map. A method that takes a [`Handle`] of
/// another scene may panic.
#[derive(Clone)]
pub struct Scene {
    barcode: Barcode,
    library: Arc<Library>,
    assets: Assets,
    /// The map that it inherits, folded.
    parent: Option<Arc<Map>>,
    settings: Settings,
    saved_settings: Settings,
    /// A slot for every id that the scene has met, whether or not it is in the map now.
    objects: Vec<Object>,
    handles: FxHashMap<ObjectId, Handle>,
    /// The record that says nothing, shared by all the parts that have no override.
    blank: Arc<Record>,
    /// The objects that stand in the world and are not in the map.
    transients: Vec<Handle>,
    /// The ground that each terrain last had, deleted or not, so that the next costs what differs.
    grounds: FxHashMap<ObjectId, Arc<dh_content::terrain::Ground>>,
    /// Whether every terrain stands without its Water layer, whatever it states.
    hides_beds: bool,
    play: played::Play,
    bakes: bakes::Bakes,
    cubes: reflections::Cubes,
    order: Order,
    filing: Filing,
    pending: Pending,
    /// What has moved the baseline since the build.
    pub(crate) saves: Vec<Arc<dh_content::Changes>>,
    overlay: overlay::Overlay,
    names: OnceLock<Names>,
    tree: OnceLock<BoxTree>,
    journal: Journal,
    versions: Versions,
}

#[derive(Clone, Copy, Default)]
struct Versions {
    any: u64,
    /// How much of `any` is owed to previews.
    previews: u64,
    structure: u64,
    settings: u64,
    bake: u64,
}

impl Scene {
    /// Opens one of a library's maps, objects or avatars.
    pub fn new(barcode: Barcode, library: Arc<Library>) -> Result<Self, Refusal> {
        Self::load(barcode, library, std::iter::empty())
    }

    /// Opens a map, with the first handles going to `ids`.
    fn load<'a>(
        barcode: Barcode,
        library: Arc<Library>,
        ids: impl Iterator<Item = &'a ObjectId>,
    ) -> Result<Self, Refusal> {
        let mut scene = Self::load_unlit(barcode, library, ids)?;
        scene.load_bakes();
        Ok(scene)
    }

    fn load_unlit<'a>(
        barcode: Barcode,
        library: Arc<Library>,
        ids: impl Iterator<Item = &'a ObjectId>,
    ) -> Result<Self, Refusal> {
        Self::load_among(barcode, Assets::new(library), ids)
    }

    fn load_among<'a>(
        barcode: Barcode,
        assets: Assets,
        ids: impl Iterator<Item = &'a ObjectId>,
    ) -> Result<Self, Refusal> {
        let map = assets.map(&barcode).map_err(Refusal::unloadable)?;
        let mut scene = Self {
            barcode,
            library: assets.library().clone(),
            assets,
            parent: None,
            settings: map.settings.clone(),
            saved_settings: map.settings.clone(),
            objects: Vec::with_capacity(map.records.len()),
            handles: FxHashMap::default(),
            blank: Arc::new(Record::new("", RecordKind::Object)),
            transients: Vec::new(),
            grounds: FxHashMap::default(),
            hides_beds: false,
            play: played::Play::default(),
            bakes: bakes::Bakes::default(),
            cubes: reflections::Cubes::default(),
            order: Order::default(),
            filing: Filing::default(),
            pending: Pending::default(),
            saves: Vec::new(),
            overlay: overlay::Overlay::new(),
            names: OnceLock::new(),
            tree: OnceLock::new(),
            journal: Journal::new(),
            versions: Versions::default(),
        };
        scene.handles.reserve(map.records.len());
        for id in ids {
            scene.intern(id);
        }
        let inherited = scene.inherit(map.inherits.as_ref())?;
        let mut records = Vec::with_capacity(map.records.len());
        for record in &map.records {
            let handle = scene.intern(&record.id);
            let saved = &mut scene.slot_mut(handle).saved;
            if saved.replace(Arc::new(record.clone())).is_some() {
                return Err(Refusal::Taken(record.id.clone()));
            }
            records.push(handle);
        }
        let own = (records.iter()).filter(|&&each| scene.slot(each).inherited.is_none());
        scene.order = Order::of(&inherited, own.copied());
        for handle in inherited {
            if scene.slot(handle).saved.is_none() {
                scene.order.remove(handle);
            }
        }
        for handle in records {
            let saved = scene.slot(handle).saved.clone();
            let record = saved.expect("every record was just given its baseline");
            let model = scene.model_of(&record)?;
            scene.stand(handle, record, model);
        }
        scene.journal.note_touches();
        Ok(scene)
    }

    /// The map's barcode.
    pub fn barcode(&self) -> &Barcode {
        &self.barcode
    }

    /// The build that it stands on.
    pub fn library(&self) -> &Arc<Library> {
        &self.library
    }

    /// That build's assets, with those supplied since and the unsaved edits of its materials.
    pub fn assets(&self) -> &Assets {
        &self.assets
    }

    /// The map's own settings and material slots.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The settings as the file has them.
    pub fn baseline_settings(&self) -> &Settings {
        &self.saved_settings
    }

    /// One more than the greatest [`Handle::index`]. It never shrinks.
    pub fn capacity(&self) -> usize {
        self.objects.len()
    }

    /// Every handle, those of deleted objects too.
    pub fn handles(&self) -> impl Iterator<Item = Handle> + use<> {
        (0..self.objects.len() as u32).map(Handle)
    }

    /// The object, unless it is deleted.
    pub fn get(&self, handle: Handle) -> Option<&Object> {
        (self.objects.get(handle.index())).filter(|it| it.is_live() || it.is_public_transient())
    }

    /// The handle of an id, also when its object is deleted.
    pub fn handle(&self, id: &str) -> Option<Handle> {
        self.handles.get(id).copied()
    }

    /// The handle with this [`Handle::index`], so that a walk over them all can stop and go on.
    pub fn handle_at(&self, index: usize) -> Option<Handle> {
        (index < self.capacity()).then_some(Handle(index as u32))
    }

    /// The id of a handle, also when its object is deleted.
    pub fn id(&self, handle: Handle) -> &ObjectId {
        self.slot(handle).id()
    }

    /// The name of a handle, also when its object is deleted.
    pub fn name(&self, handle: Handle) -> &str {
        self.slot(handle).name()
    }

    /// Every object that is not deleted, in authored order, with each instance's parts after it.
    /// The spawns come last.
    pub fn objects(&self) -> impl Iterator<Item = (Handle, &Object)> {
        let with_parts = |record| {
            let parts = self.slot(record).parts();
            std::iter::once(record).chain(parts.iter().copied())
        };
        (self
            .order
            .records()
            .chain(self.order.spawns())
            .flat_map(with_parts))
        .filter_map(|handle| Some((handle, self.get(handle)?)))
    }

    /// What changed since this cursor last asked. Each reader keeps a cursor of its own.
    pub fn changes(&self, cursor: &mut Cursor) -> Delta<'_> {
        self.journal.since(cursor)
    }

    /// A number that grows with any change: an edit, a preview, a Save or a revision.
    pub fn version(&self) -> u64 {
        self.versions.any
    }

    /// Like [`Self::version`], but a preview raises it only by ending.
    pub fn edit_version(&self) -> u64 {
        self.versions.any - self.versions.previews
    }

    /// A number that grows when an object comes, goes, or changes its parent or its place.
    pub fn structure_version(&self) -> u64 {
        self.versions.structure
    }

    /// A number that grows when the settings change.
    pub fn settings_version(&self) -> u64 {
        self.versions.settings
    }

    fn intern(&mut self, id: &ObjectId) -> Handle {
        *self.handles.entry(id.clone()).or_insert_with(|| {
            let vacant = Object::vacant(id.clone(), self.blank.clone());
            self.objects.push(vacant);
            Handle(self.objects.len() as u32 - 1)
        })
    }

    fn slot(&self, handle: Handle) -> &Object {
        &self.objects[handle.index()]
    }

    fn slot_mut(&mut self, handle: Handle) -> &mut Object {
        &mut self.objects[handle.index()]
    }
}
