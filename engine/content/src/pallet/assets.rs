//! The assets of a running session: a build, what was supplied since, and the unsaved retuning.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use crate::bake::Sidecar;
use crate::material::lineage;
use crate::{
    AssetKind, Barcode, Digest, Fields, Library, LoadError, Map, Material, Model, Nesting, Pallet,
    PictureUse, Texture, Value, limits, picture_use, prefab,
};

/// A build's assets, under those that were compiled for this session alone, under the unsaved edits
/// of its materials. A clone is cheap, and goes its own way.
#[derive(Clone, Debug)]
pub struct Assets {
    library: Arc<Library>,
    /// Each asset that was supplied, with the pallet that it came in.
    residents: Arc<FxHashMap<Barcode, Arc<Library>>>,
    /// All that a material states now, for those whose file says otherwise.
    tuned: Arc<BTreeMap<Barcode, Arc<Fields>>>,
    /// The objects and maps that have been placed.
    flattened: Arc<Mutex<Flattened>>,
    /// The maps that were asked for since the residents last changed.
    folded_maps: Arc<Mutex<FxHashMap<Barcode, Arc<Map>>>>,
    version: u64,
}

type Flattened = FxHashMap<Barcode, Arc<Model>>;

impl Assets {
    /// The assets of a build.
    pub fn new(library: Arc<Library>) -> Self {
        Self {
            library,
            residents: Arc::default(),
            tuned: Arc::default(),
            flattened: Arc::default(),
            folded_maps: Arc::default(),
            version: next_version(),
        }
    }

    /// The build underneath.
    pub fn library(&self) -> &Arc<Library> {
        &self.library
    }

    /// Two that have the same version give the same answers.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// What a barcode names, if it is here.
    pub fn kind(&self, barcode: &Barcode) -> Option<AssetKind> {
        self.holder(barcode).kind(barcode)
    }

    /// Whether an entry has exactly this name. Elsewhere, a picture's name finds its textures.
    pub fn holds(&self, barcode: &Barcode) -> bool {
        self.holder(barcode).holds(barcode)
    }

    /// A hash that is equal when the compiled asset is. Retuning is no part of it.
    pub fn fingerprint(&self, barcode: &Barcode) -> Option<Digest> {
        self.holder(barcode).fingerprint(barcode)
    }

    /// The assets that were supplied, in no order.
    pub fn residents(&self) -> impl Iterator<Item = &Barcode> {
        self.residents.keys()
    }

    /// Pallets that would supply the same assets to another session on this build.
    pub fn supplies(&self) -> Vec<Pallet> {
        let mut writers = BTreeMap::new();
        for (barcode, holder) in self.residents.iter() {
            let entry = holder.pallet(barcode.pallet());
            if let Some(entry) = entry.and_then(|it| it.entry(barcode.path())) {
                let new = || crate::PalletWriter::new(barcode.pallet(), Vec::new());
                let writer = writers.entry(barcode.pallet()).or_insert_with(new);
                writer.add_entry(entry);
            }
        }
        writers.into_values().map(|it| it.into_pallet()).collect()
    }

    /// What an instance places: a model, or an object or a map whose records are made its parts.
    /// Every instance gets the same `Arc`.
    pub fn model(&self, barcode: &Barcode) -> Result<Arc<Model>, LoadError> {
        let Some(document) = self.document(barcode) else {
            return self.holder(barcode).model(barcode);
        };
        if let Some(model) = self.flattened().get(&document) {
            return Ok(model.clone());
        }
        Nesting::new(self).parts_of(&document)?;
        self.flatten(&document)
    }

    /// The same for a document whose [`Nesting`] is known to end.
    pub(crate) fn flatten(&self, document: &Barcode) -> Result<Arc<Model>, LoadError> {
        if let Some(model) = self.flattened().get(document) {
            return Ok(model.clone());
        }
        let model = Arc::new(prefab::flatten(self, document)?);
        Ok(self
            .flattened()
            .entry(document.clone())
            .or_insert(model)
            .clone())
    }

    /// The whole barcode of a map, an object or an avatar, if this names one that is here.
    pub fn document(&self, barcode: &Barcode) -> Option<Barcode> {
        let whole = match self.kind(barcode) {
            Some(kind) => return (kind == AssetKind::Map).then(|| barcode.clone()),
            None => barcode.as_document(),
        };
        (self.kind(&whole) == Some(AssetKind::Map)).then_some(whole)
    }

    /// A map, an object or an avatar, folded over those that it inherits.
    pub fn map(&self, barcode: &Barcode) -> Result<Arc<Map>, LoadError> {
        let known = || {
            self.folded_maps
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        if let Some(map) = known().get(barcode) {
            return Ok(map.clone());
        }
        let map = self.fold_map(barcode)?;
        Ok(known().entry(barcode.clone()).or_insert(map).clone())
    }

    fn fold_map(&self, barcode: &Barcode) -> Result<Arc<Map>, LoadError> {
        let is_map =
            |(it, holder): (&Barcode, &Arc<Library>)| holder.kind(it) == Some(AssetKind::Map);
        if !self.residents.iter().any(is_map) {
            return self.library.map(barcode);
        }
        let lineage = self.map_lineage(barcode)?.into_iter().rev();
        let fold = |parent: Arc<Map>, map: Arc<Map>| Arc::new(map.folded_over(&parent));
        let folded = lineage.map(|(_, map)| map).reduce(fold);
        Ok(folded.expect("a lineage starts with the map itself"))
    }

    /// What a map itself states, then its parent, and so on up.
    pub(crate) fn map_lineage(
        &self,
        barcode: &Barcode,
    ) -> Result<Vec<(Barcode, Arc<Map>)>, LoadError> {
        let (mut lineage, mut next) = (Vec::new(), Some(barcode.clone()));
        while let Some(named) = next {
            let whole = self.document(&named).unwrap_or(named);
            if lineage.len() > limits::INHERITANCE_DEPTH {
                return Err(LoadError::EndlessInheritance(whole));
            }
            let map = self.holder(&whole).unfolded_map(&whole)?;
            next = map.inherits.clone();
            lineage.push((whole, map));
        }
        Ok(lineage)
    }

    fn flattened(&self) -> MutexGuard<'_, Flattened> {
        self.flattened
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    /// A texture.
    pub fn texture(&self, barcode: &Barcode) -> Result<Arc<Texture>, LoadError> {
        self.holder(barcode).texture(barcode)
    }

    /// A voxel container.
    pub fn voxels(&self, barcode: &Barcode) -> Result<Arc<crate::voxels::Container>, LoadError> {
        self.holder(barcode).voxels(barcode)
    }

    /// A sea state.
    pub fn sea(&self, barcode: &Barcode) -> Result<crate::SeaState, LoadError> {
        self.holder(barcode).sea(barcode)
    }

    /// Whether a material's shader is water, at less cost than resolving all of it.
    pub fn is_water(&self, barcode: &Barcode) -> bool {
        let lineage = self.lineage(barcode).unwrap_or_default();
        match lineage.iter().find_map(|fields| fields.get("shader")) {
            Some(shader) => crate::FieldType::from_value(shader) == Some(crate::Shader::Water),
            None => lineage.iter().any(|fields| fields.get("water").is_some()),
        }
    }

    /// What a surface that wears a material is shaded with.
    pub fn material(&self, barcode: &Barcode) -> Result<Material, LoadError> {
        Ok(Material::resolve(&self.folded(barcode)?))
    }

    /// The texture that is made of a picture for a use, or else the nearest that there is.
    pub fn texture_for(&self, picture: &Barcode, purpose: PictureUse) -> Barcode {
        picture_use::texture_for(picture, purpose, |it| self.fingerprint(it))
    }

    /// A material that names, in the place of each picture, the texture for its use of it.
    pub fn textured(&self, barcode: &Barcode) -> Result<Material, LoadError> {
        let material = self.material(barcode)?;
        Ok(picture_use::textured(material, |it| self.fingerprint(it)))
    }

    /// What a material's file states.
    pub fn saved(&self, barcode: &Barcode) -> Result<Arc<Fields>, LoadError> {
        self.holder(barcode).stated(barcode)
    }

    /// The slot that a model's surfaces in one of its own materials go by: the material's name, or
    /// with none the model's and the material's number, as in `shed.2`.
    pub fn slot_of(&self, own: &Barcode) -> Arc<str> {
        if let Some(slot) = own.as_slot() {
            return slot.into();
        }
        if let Ok(saved) = self.saved(own)
            && let Some(Value::Text(name)) = saved.get("name")
        {
            return name.clone();
        }
        match own.path().rsplit_once("#material/") {
            Some((file, number)) => {
                format!("{}.{number}", Barcode::new(own.pallet(), file).name()).into()
            }
            None => own.name().into(),
        }
    }

    /// What a material states now.
    pub fn stated(&self, barcode: &Barcode) -> Result<Arc<Fields>, LoadError> {
        (self.tuned.get(barcode).cloned()).map_or_else(|| self.saved(barcode), Ok)
    }

    /// What a material states now, then its base, and so on up.
    pub fn lineage(&self, barcode: &Barcode) -> Result<Vec<Arc<Fields>>, LoadError> {
        lineage::of(barcode, |each| self.stated(each))
    }

    /// What a material and its bases state together.
    pub(crate) fn folded(&self, barcode: &Barcode) -> Result<Fields, LoadError> {
        Ok(lineage::fold(&self.lineage(barcode)?))
    }

    /// The materials that are not as their files have them, in the order of their barcodes.
    pub fn tuned(&self) -> impl ExactSizeIterator<Item = &Barcode> {
        self.tuned.keys()
    }

    /// The paths of the fields in which a material differs from its file.
    pub fn tuned_paths(&self, barcode: &Barcode) -> Vec<Arc<str>> {
        match (self.tuned.get(barcode), self.saved(barcode)) {
            (Some(now), Ok(saved)) => now.differing_paths(&saved),
            _ => Vec::new(),
        }
    }

    /// Makes a material state a field, or with `None` no longer state it. Returns what it stated.
    ///
    /// The value is not checked, but a base that is missing or leads in a circle is refused.
    pub fn tune(
        &mut self,
        barcode: &Barcode,
        path: &str,
        value: Option<Value>,
    ) -> Result<Option<Value>, LoadError> {
        let mut fields = Fields::clone(&*self.stated(barcode)?);
        let old = fields.set_at(path, value);
        let mut tuned = self.clone();
        tuned.restate(barcode, fields);
        if path == "inherits" {
            tuned.lineage(barcode)?;
        }
        *self = tuned;
        Ok(old)
    }

    /// Puts every material back as its file has it.
    pub fn discard(&mut self) {
        (self.tuned, self.version) = (Arc::default(), next_version());
    }

    /// Takes in the materials, textures, objects and new models of pallets that were compiled in part. A
    /// material's unsaved edits are laid over its new file.
    pub fn supply(&mut self, pallets: &[Pallet]) {
        let before = self.clone();
        for pallet in pallets {
            let holder = Arc::new(Library::new(vec![pallet.clone()]));
            let barcode_of = |path: &str| Barcode::new(pallet.id(), path);
            // Only a Build replaces the voxels that the scene stands on, or a model that it has charted.
            let is_placed = |path: &str| {
                let barcode = barcode_of(path);
                before.kind(&barcode) == Some(AssetKind::Voxels)
                    || before.library.kind(&barcode) == Some(AssetKind::Model)
            };
            for (path, kind) in pallet.entries() {
                let file = path.rsplit_once('#').map_or(path, |(file, _)| file);
                let is_of_use = match kind {
                    AssetKind::Undescribed => false,
                    AssetKind::Bake => matches!(Sidecar::split(path), Some((_, Sidecar::Terrain))),
                    _ => true,
                };
                let is_wanted = is_of_use
                    && !is_placed(file)
                    && before.fingerprint(&barcode_of(path)) != pallet.fingerprint(path);
                if is_wanted {
                    Arc::make_mut(&mut self.residents).insert(barcode_of(path), holder.clone());
                    self.version = next_version();
                }
                // A picture's own name follows its newest texture, unless an entry has that name.
                let picture = barcode_of(file);
                if PictureUse::split(path).is_some()
                    && !self.holds(&picture)
                    && self.fingerprint(&picture) != pallet.fingerprint(file)
                    && (is_wanted || PictureUse::split(path) == Some((file, PictureUse::Color)))
                {
                    Arc::make_mut(&mut self.residents).insert(picture, holder.clone());
                    self.version = next_version();
                }
            }
        }
        if self.version != before.version {
            self.folded_maps = Arc::default();
            self.retune_as(&before);
            self.keep_flattened_of(&before);
        }
    }

    /// The same session on a new build. What that build has made anew replaces what was supplied.
    #[must_use]
    pub fn carried_to(&self, library: Arc<Library>) -> Self {
        let mut residents = FxHashMap::clone(&self.residents);
        residents.retain(|barcode, _| {
            let built = library.fingerprint(barcode);
            built.is_none() || built == self.library.fingerprint(barcode)
        });
        let mut carried = Self {
            residents: Arc::new(residents),
            ..Self::new(library)
        };
        carried.retune_as(self);
        carried
    }

    /// The same after a Build, which has read every object anew, whether or not it has changed.
    #[must_use]
    pub fn rebuilt_as(&self, library: Arc<Library>) -> Self {
        let mut carried = self.carried_to(library.clone());
        let is_built =
            |it: &Barcode| matches!(library.kind(it), Some(AssetKind::Map | AssetKind::Bake));
        Arc::make_mut(&mut carried.residents).retain(|barcode, _| !is_built(barcode));
        carried
    }

    /// The same session, less its unsaved edits and what was supplied under a name that has gone.
    #[must_use]
    pub fn without(&self, renaming: &crate::Renaming) -> Self {
        let mut rest = self.clone();
        Arc::make_mut(&mut rest.residents).retain(|barcode, _| renaming.of(barcode).is_none());
        rest.folded_maps = Arc::default();
        rest.discard();
        rest.keep_flattened_of(self);
        rest
    }

    /// Takes over the objects that `older` has made models of, unless one of their files differs here.
    pub fn keep_flattened_of(&mut self, older: &Self) {
        let mut kept = older.flattened().clone();
        kept.retain(|_, model| {
            let mut sources = model.prefab.iter().flat_map(|it| &it.sources);
            sources.all(|source| self.fingerprint(source) == older.fingerprint(source))
        });
        self.flattened = Arc::new(Mutex::new(kept));
    }

    fn holder(&self, barcode: &Barcode) -> &Library {
        self.residents.get(barcode).unwrap_or(&self.library)
    }

    /// Lays `older`'s unsaved edits over the files as they are here.
    fn retune_as(&mut self, older: &Self) {
        self.tuned = Arc::default();
        for (barcode, now) in older.tuned.iter() {
            let Ok(saved) = self.saved(barcode) else {
                log::warn!("{barcode} is gone, and its unsaved edits with it");
                continue;
            };
            let mut fields = Fields::clone(&saved);
            for path in older.tuned_paths(barcode) {
                fields.set_at(&path, now.at(&path).cloned());
            }
            self.restate(barcode, fields);
        }
    }

    fn restate(&mut self, barcode: &Barcode, fields: Fields) {
        let is_saved = self.saved(barcode).is_ok_and(|saved| *saved == fields);
        let tuned = Arc::make_mut(&mut self.tuned);
        if is_saved {
            tuned.remove(barcode);
        } else {
            tuned.insert(barcode.clone(), Arc::new(fields));
        }
        self.version = next_version();
    }
}

fn next_version() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(1);
    LAST.fetch_add(1, Ordering::Relaxed)
}
