//! The pallets of a session, serving decoded assets by barcode.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::bake::{BakedLightmap, BakedProbes, Sidecar};
use crate::material::lineage;
use crate::terrain::TerrainFile;
use crate::voxels::Container;
use crate::{
    Asset, AssetKind, Barcode, Digest, FieldKind, Fields, Map, Material, Model, ModelMesh, Pallet,
    PictureUse, Property, Registry, Texture, Value, limits, picture_use,
};

/// Why a pallet or an asset could not be had.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The file is missing, damaged or of another version.
    #[error("{}: {cause}", file.display())]
    Unreadable {
        /// The pallet file.
        file: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// The barcode's pallet is not in the library.
    #[error("{0}: its pallet is not loaded; add it to the dependencies in pallet.dh")]
    NoPallet(Barcode),
    /// The pallet has no such entry.
    #[error("{0}: its pallet has no such asset")]
    Missing(Barcode),
    /// The entry holds something other than what was asked for.
    #[error("{0}: it is not a {1}")]
    WrongKind(Barcode, &'static str),
    /// A map or a material is its own ancestor, or has too many.
    #[error("{0}: it inherits in a circle, or through more than {most} others", most = limits::INHERITANCE_DEPTH)]
    EndlessInheritance(Barcode),
    /// A file places itself, through each of these in turn.
    #[error("{} contains itself: {}", .0[0].path(), spell_circle(.0))]
    ContainsItself(Vec<Barcode>),
    /// What a file places is past one of the [`limits`].
    #[error("{0}: {1}")]
    TooLarge(Barcode, String),
    /// The entry cannot be decoded.
    #[error("{0}: {1}")]
    Damaged(Barcode, String),
}

fn spell_circle(circle: &[Barcode]) -> String {
    let names = circle.iter().map(|it| it.relative_to(circle[0].pallet()));
    names.collect::<Vec<_>>().join(" → ")
}

impl LoadError {
    /// Whether the asset is not there at all.
    pub fn is_absence(&self) -> bool {
        matches!(self, Self::Missing(_) | Self::NoPallet(_))
    }

    pub(super) fn unreadable(file: &Path, cause: String) -> Self {
        let file = file.into();
        Self::Unreadable { file, cause }
    }
}

type Cache<Content> = Mutex<FxHashMap<Barcode, Arc<Content>>>;

/// Some pallets and the components that they declare. Each asset is decoded once, on first use.
#[derive(Debug)]
pub struct Library {
    pallets: Vec<Pallet>,
    registry: Registry,
    maps: Cache<Map>,
    folded: Cache<Map>,
    materials: Cache<Fields>,
    models: Cache<Model>,
    textures: Cache<Texture>,
    lightmaps: Cache<BakedLightmap>,
    probes: Cache<BakedProbes>,
    terrains: Cache<TerrainFile>,
    containers: Cache<Container>,
}

impl Library {
    /// A library of these pallets. Of two with one id, the first answers.
    pub fn new(pallets: Vec<Pallet>) -> Self {
        let mut registry = Registry::standard();
        for description in pallets
            .iter()
            .rev()
            .flat_map(|pallet| &pallet.header().descriptions)
        {
            registry.add(description.clone());
        }
        Self {
            pallets,
            registry,
            maps: Cache::default(),
            folded: Cache::default(),
            materials: Cache::default(),
            models: Cache::default(),
            textures: Cache::default(),
            lightmaps: Cache::default(),
            probes: Cache::default(),
            terrains: Cache::default(),
            containers: Cache::default(),
        }
    }

    /// The standard descriptions and those that the pallets declare.
    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    /// Makes whole barcodes of the assets that a new value of a component or a field names, as a
    /// map of `pallet` would spell them.
    pub fn resolve_assets(
        &self,
        property: &Property,
        value: &mut Value,
        pallet: &str,
    ) -> Result<(), String> {
        let resolve = |text: &str| Barcode::parse(text, pallet);
        (self.kind_of(property)).map_or(Ok(()), |kind| kind.resolve_assets(value, &resolve))
    }

    /// The type of a component, as a group, or of one field.
    pub fn kind_of(&self, property: &Property) -> Option<FieldKind> {
        let described = |kind| self.registry.get(kind);
        match property {
            Property::Component(kind) => {
                described(kind).map(|it| FieldKind::Group(it.fields.clone()))
            }
            Property::Field(kind, key) => {
                described(kind).and_then(|it| Some(it.field(key)?.kind.clone()))
            }
            _ => None,
        }
    }

    /// Its pallets.
    pub fn pallets(&self) -> &[Pallet] {
        &self.pallets
    }

    /// Whether both have the same pallets, as a build has that comes back from a server.
    pub fn is_same_build(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|it| it.pallets.iter().map(Pallet::table));
        std::ptr::eq(self, other) || ours.eq(theirs)
    }

    /// The pallet with this id.
    pub fn pallet(&self, id: &str) -> Option<&Pallet> {
        self.pallets.iter().find(|pallet| pallet.id() == id)
    }

    /// A hash that is equal when the asset's content is.
    pub fn fingerprint(&self, barcode: &Barcode) -> Option<Digest> {
        let (pallet, path) = self.locate(barcode)?;
        pallet.fingerprint(path)
    }

    /// What a barcode names, if it is here.
    pub fn kind(&self, barcode: &Barcode) -> Option<AssetKind> {
        if barcode.as_slot().is_some() {
            return Some(AssetKind::Material);
        }
        let (pallet, path) = self.locate(barcode)?;
        pallet.kind(path)
    }

    /// Whether an entry has exactly this name. Elsewhere, a picture's name finds its textures.
    pub fn holds(&self, barcode: &Barcode) -> bool {
        (self.locate(barcode)).is_some_and(|(pallet, path)| pallet.holds(path))
    }

    /// Every entry. Of a picture, these are the textures that are made of it.
    pub fn entries(&self) -> impl Iterator<Item = (Barcode, AssetKind)> {
        self.pallets.iter().flat_map(|pallet| {
            pallet.entries().map(|(path, kind)| {
                let borrowed = path.split_once(':');
                let borrowed = borrowed.filter(|(lender, _)| self.pallet(lender).is_some());
                let (id, path) = borrowed.unwrap_or((pallet.id(), path));
                (Barcode::new(id, path), kind)
            })
        })
    }

    /// The pallet that has an asset, and its path there. What a pallet needs of another, and that
    /// one's build lacks, it carries itself under the whole barcode.
    fn locate<'a>(&self, barcode: &'a Barcode) -> Option<(&Pallet, &'a str)> {
        let own = (self.pallet(barcode.pallet())).map(|pallet| (pallet, barcode.path()));
        let borrowers = self.pallets.iter().map(|it| (it, barcode.as_str()));
        let mut places = own.into_iter().chain(borrowers);
        places.find(|(pallet, path)| pallet.kind(path).is_some())
    }

    /// The texture that is made of a picture for a use, or else the nearest that there is.
    pub fn texture_for(&self, picture: &Barcode, purpose: PictureUse) -> Barcode {
        picture_use::texture_for(picture, purpose, |it| self.fingerprint(it))
    }

    /// A material that names, in the place of each picture, the texture for its use of it.
    pub fn textured(&self, barcode: &Barcode) -> Result<Material, LoadError> {
        let material = Arc::unwrap_or_clone(self.material(barcode)?);
        Ok(picture_use::textured(material, |it| self.fingerprint(it)))
    }

    /// Decodes the models that `older` has decoded, so that each mesh which did not change is the
    /// same `Arc` in both. Call it before this library is used.
    pub fn share(&self, older: &Self) {
        self.share_unchanged(older, |library| &library.lightmaps);
        self.share_unchanged(older, |library| &library.probes);
        self.share_unchanged(older, |library| &library.terrains);
        self.share_unchanged(older, |library| &library.containers);
        let known = (older.models.lock().unwrap_or_else(PoisonError::into_inner)).clone();
        for (barcode, mut model) in known {
            if self.fingerprint(&barcode) != older.fingerprint(&barcode) {
                let decoded = self
                    .pallet(barcode.pallet())
                    .map(|it| it.decode(barcode.path()));
                let Some(Ok(Asset::Model(mut new))) = decoded else {
                    continue;
                };
                let key = |it: &ModelMesh| {
                    (
                        it.mesh.indices.len(),
                        it.bounds.size().to_array().map(f32::to_bits),
                    )
                };
                let old: FxHashMap<_, _> = model.meshes.iter().map(|it| (key(it), it)).collect();
                for (index, mesh) in new.meshes.iter_mut().enumerate() {
                    let mut likely = model
                        .meshes
                        .get(index)
                        .into_iter()
                        .chain(old.get(&key(mesh)).copied());
                    if let Some(same) =
                        likely.find(|it| it.mesh == mesh.mesh && it.surfaces == mesh.surfaces)
                    {
                        *mesh = same.clone();
                    }
                }
                model = Arc::new(new);
            }
            (self.models.lock().unwrap_or_else(PoisonError::into_inner)).insert(barcode, model);
        }
    }

    fn share_unchanged<Content>(&self, older: &Self, cache: fn(&Self) -> &Cache<Content>) {
        let mut known = (cache(older).lock().unwrap_or_else(PoisonError::into_inner)).clone();
        known.retain(|barcode, _| self.fingerprint(barcode) == older.fingerprint(barcode));
        (cache(self).lock().unwrap_or_else(PoisonError::into_inner)).extend(known);
    }

    /// A map, folded over those that it inherits. Its barcode may leave off `.dh-map`.
    pub fn map(&self, barcode: &Barcode) -> Result<Arc<Map>, LoadError> {
        self.folded_map(barcode, 0)
    }

    fn folded_map(&self, barcode: &Barcode, depth: usize) -> Result<Arc<Map>, LoadError> {
        let barcode = match self.fingerprint(barcode) {
            Some(_) => barcode.clone(),
            None => barcode.as_document(),
        };
        if depth > limits::INHERITANCE_DEPTH {
            return Err(LoadError::EndlessInheritance(barcode));
        }
        let map = self.unfolded_map(&barcode)?;
        let Some(parent) = &map.inherits else {
            return Ok(map);
        };
        let lock = || self.folded.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(folded) = lock().get(&barcode) {
            return Ok(folded.clone());
        }
        let folded = Arc::new(map.folded_over(&*self.folded_map(parent, depth + 1)?));
        lock().insert(barcode, folded.clone());
        Ok(folded)
    }

    /// What a map itself states.
    pub(super) fn unfolded_map(&self, barcode: &Barcode) -> Result<Arc<Map>, LoadError> {
        cached(&self.maps, barcode, || match self.decode(barcode)? {
            Asset::Map(map) => self.with_tiles(map, barcode),
            _ => Err(LoadError::WrongKind(barcode.clone(), "map")),
        })
    }

    /// Gives a map's records the tiles that they name.
    fn with_tiles(&self, mut map: Map, barcode: &Barcode) -> Result<Map, LoadError> {
        if map.records.iter().any(|it| it.properties.tiles.is_unread()) {
            let entry = Sidecar::Terrain.of(barcode);
            let damaged = |why| LoadError::Damaged(entry.clone(), why);
            let read = || TerrainFile::from_bytes(&self.sidecar(&entry)?).map_err(damaged);
            (cached(&self.terrains, &entry, read)?.attach(&mut map)).map_err(damaged)?;
        }
        Ok(map)
    }

    /// A material, folded over those that it inherits.
    pub fn material(&self, barcode: &Barcode) -> Result<Arc<Material>, LoadError> {
        let lineage = lineage::of(barcode, |each| self.stated(each))?;
        Ok(Arc::new(Material::resolve(&lineage::fold(&lineage))))
    }

    /// What a material itself states.
    pub fn stated(&self, barcode: &Barcode) -> Result<Arc<Fields>, LoadError> {
        if barcode.as_slot().is_some() {
            return Ok(Arc::new(crate::Described::to_fields(&Material::plain())));
        }
        self.load(&self.materials, barcode, |asset| match asset {
            Asset::Material(material) => Ok(material),
            _ => Err("material"),
        })
    }

    /// An imported model. [`Assets::model`](crate::Assets::model) also gives an object as one.
    pub fn model(&self, barcode: &Barcode) -> Result<Arc<Model>, LoadError> {
        self.load(&self.models, barcode, |asset| match asset {
            Asset::Model(model) => Ok(model),
            _ => Err("model"),
        })
    }

    /// A texture.
    pub fn texture(&self, barcode: &Barcode) -> Result<Arc<Texture>, LoadError> {
        self.load(&self.textures, barcode, |asset| match asset {
            Asset::Texture(texture) => Ok(texture),
            _ => Err("texture"),
        })
    }

    /// A voxel container. Only its header is read.
    pub fn voxels(&self, barcode: &Barcode) -> Result<Arc<Container>, LoadError> {
        cached(&self.containers, barcode, || {
            let (pallet, path) =
                (self.locate(barcode)).ok_or_else(|| LoadError::Missing(barcode.clone()))?;
            let opened = (pallet.voxels(path))
                .ok_or_else(|| LoadError::WrongKind(barcode.clone(), "voxel container"))?;
            opened.map_err(|why| LoadError::Damaged(barcode.clone(), why))
        })
    }

    /// A sea state. It is not kept.
    pub fn sea(&self, barcode: &Barcode) -> Result<crate::SeaState, LoadError> {
        match self.decode(barcode)? {
            Asset::Sea(fields) => Ok(crate::Described::from_fields(&fields)),
            _ => Err(LoadError::WrongKind(barcode.clone(), "sea state")),
        }
    }

    /// The bytes of the entry that [`Sidecar::of`] names. They are not kept.
    pub fn sidecar(&self, entry: &Barcode) -> Result<Vec<u8>, LoadError> {
        match self.decode(entry)? {
            Asset::Bake(bytes) => Ok(bytes),
            _ => Err(LoadError::WrongKind(entry.clone(), "bake")),
        }
    }

    /// The lightmap in such an entry.
    pub fn lightmap(&self, entry: &Barcode) -> Result<Arc<BakedLightmap>, LoadError> {
        cached(&self.lightmaps, entry, || {
            let read = BakedLightmap::from_bytes(&self.sidecar(entry)?);
            read.map_err(|why| LoadError::Damaged(entry.clone(), why))
        })
    }

    /// The probes in such an entry.
    pub fn probes(&self, entry: &Barcode) -> Result<Arc<BakedProbes>, LoadError> {
        cached(&self.probes, entry, || {
            let read = BakedProbes::from_bytes(&self.sidecar(entry)?);
            read.map_err(|why| LoadError::Damaged(entry.clone(), why))
        })
    }

    fn load<Content>(
        &self,
        cache: &Cache<Content>,
        barcode: &Barcode,
        unwrap: fn(Asset) -> Result<Content, &'static str>,
    ) -> Result<Arc<Content>, LoadError> {
        cached(cache, barcode, || {
            let content = unwrap(self.decode(barcode)?);
            content.map_err(|wanted| LoadError::WrongKind(barcode.clone(), wanted))
        })
    }

    fn decode(&self, barcode: &Barcode) -> Result<Asset, LoadError> {
        let (pallet, path) =
            self.locate(barcode)
                .ok_or_else(|| match self.pallet(barcode.pallet()) {
                    Some(_) => LoadError::Missing(barcode.clone()),
                    None => LoadError::NoPallet(barcode.clone()),
                })?;
        pallet.decode(path)
    }
}

fn cached<Content>(
    cache: &Cache<Content>,
    barcode: &Barcode,
    load: impl FnOnce() -> Result<Content, LoadError>,
) -> Result<Arc<Content>, LoadError> {
    let lock = || cache.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(content) = lock().get(barcode) {
        return Ok(content.clone());
    }
    // Decoding holds no lock, so several threads can load at once.
    let content = Arc::new(load()?);
    Ok(lock().entry(barcode.clone()).or_insert(content).clone())
}
