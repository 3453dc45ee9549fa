//! Reads a map, a material or a sea state, and keeps what the later stages ask about it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use dh_content::source::{self, Reference, SourceText};
use dh_content::wiring::Wiring;
use dh_content::{
    Asset, AssetKind, Barcode, Described, Diagnostic, Entry, Map, Material, ObjectId, Override,
    Registry, Sky, VoxelVolume, WaterBody, WaterZone,
};

use super::Output;
use crate::folder::{MANIFEST, kind_of};
use crate::plan::Source;

/// One hand-written file.
#[derive(Default)]
pub(crate) struct Document {
    pallet: String,
    /// What a message calls it.
    pub(crate) file: PathBuf,
    pub(super) path: String,
    pub(crate) output: Output,
    pub(crate) references: Vec<Reference>,
    /// What each barcode has to be.
    pub(super) expected: Vec<(Barcode, AssetKind)>,
    /// The material that a material inherits.
    pub(crate) base: Option<Barcode>,
    /// The picture of a map's sky.
    pub(super) sky: Option<Barcode>,
    /// The map that a map builds on.
    pub(super) inherits: Option<Barcode>,
    /// The inherited records that a map overrides.
    pub(super) overriding: Vec<ObjectId>,
    /// The records whose entries remove their box.
    pub(super) unboxed: Vec<ObjectId>,
    /// What its instances place, with how many place each.
    pub(super) placed: BTreeMap<Barcode, usize>,
    /// The overrides of a map's instances, with the model that each is of.
    pub(super) overrides: Vec<(Barcode, Vec<Override>)>,
    pub(super) animators: Vec<super::clips::Mention>,
    /// The parts that its records are filed under or wired to: the source, the instance and the path.
    pub(super) named_parts: BTreeSet<(Barcode, ObjectId, String)>,
}

impl Document {
    /// `pallet.dh`, for the assets that its declarations name.
    pub(super) fn of_manifest(source: &Source) -> Self {
        Self {
            pallet: source.id().into(),
            file: source.folder.file(MANIFEST),
            path: MANIFEST.into(),
            references: source.manifest.references.clone(),
            ..Self::default()
        }
    }

    pub(crate) fn read(source: &Source, path: &str, registry: &Registry) -> Self {
        let mut document = Self {
            pallet: source.id().into(),
            file: source.folder.file(path),
            path: path.into(),
            ..Self::default()
        };
        let file = source.folder.file(path);
        let text = (document.output.read(source, path))
            .map_err(|cause| Diagnostic::error(&file, cause))
            .and_then(|bytes| SourceText::from_bytes(&file, bytes));
        let parse = |text: SourceText| {
            let asset = document.parse(&text, source.id(), registry);
            if let Some(Asset::Map(map)) = &asset {
                super::terrains::package(source, path, &text, map, &mut document.output);
            }
            // What a refused file names is still checked, so that one run reports everything.
            if let (None, Some(kind)) = (&asset, kind_of(path)) {
                document.references = source::read_references(&text, kind, source.id(), registry);
            }
            asset
        };
        match text.map(parse) {
            Ok(asset) => document
                .output
                .entries
                .extend(asset.map(|it| Entry::encode(path, &it))),
            Err(problem) => document.output.problems.push(problem),
        }
        document
    }

    pub(crate) fn barcode(&self) -> Barcode {
        Barcode::new(&self.pallet, &self.path)
    }

    /// Places a problem where the file names an asset.
    pub(crate) fn at(&self, barcode: &Barcode, problem: Diagnostic) -> Diagnostic {
        match self.references.iter().find(|it| it.barcode == *barcode) {
            Some(reference) => problem.at(reference.line, reference.column),
            None => problem,
        }
    }

    fn parse(&mut self, text: &SourceText, pallet: &str, registry: &Registry) -> Option<Asset> {
        let problems = &mut self.output.problems;
        if kind_of(&self.path) == Some(AssetKind::Map) {
            let (map, references) = source::read_map(text, pallet, registry, problems)?;
            // Whatever is undescribed has drawn a warning, so a clean map is not parsed again.
            if !problems.is_empty() {
                let entry = crate::undescribed::entry(&self.path, text.text(), registry);
                self.output.entries.extend(entry);
            }
            let changed = map
                .records
                .iter()
                .filter(|record| !record.overrides.is_empty());
            self.overrides = changed
                .filter_map(|record| Some((record.source.clone()?, record.overrides.clone())))
                .collect();
            (self.references, self.inherits) = (references, map.inherits.clone());
            self.animators = super::clips::mentions(&map, text.text());
            self.named_parts = named_parts(&map);
            self.overriding = map.overriding_ids().cloned().collect();
            let records = map.records.iter();
            let unboxed = records.filter(|record| {
                let shapes = || {
                    dh_content::RecordKind::ALL
                        .into_iter()
                        .filter_map(|it| it.shape())
                };
                shapes().any(|it| record.properties.removes(it))
                    && shapes().all(|it| record.properties.stated(it).is_none())
            });
            self.unboxed = unboxed.map(|record| record.id.clone()).collect();
            let slots = map
                .settings
                .slots()
                .map(|(_, material)| (material, AssetKind::Material));
            for source in map
                .records
                .iter()
                .filter_map(|record| record.source.clone())
            {
                *self.placed.entry(source).or_default() += 1;
            }
            let parent = map.inherits.iter().map(|parent| (parent, AssetKind::Map));
            self.sky = map.settings.section::<Sky>().texture;
            let sky = self.sky.iter().map(|sky| (sky, AssetKind::Texture));
            let expected = slots.chain(parent).chain(sky);
            self.expected = expected
                .map(|(barcode, kind)| (barcode.clone(), kind))
                .collect();
            for properties in map.records.iter().map(|record| &record.properties) {
                let sea = properties.component::<WaterZone>().and_then(|it| it.sea);
                let worn = properties
                    .component::<WaterBody>()
                    .and_then(|it| it.material);
                let volume = properties
                    .component::<VoxelVolume>()
                    .and_then(|it| it.volume);
                self.expected
                    .extend(volume.map(|it| (it, AssetKind::Voxels)));
                self.expected.extend(sea.map(|it| (it, AssetKind::Sea)));
                self.expected
                    .extend(worn.map(|it| (it, AssetKind::Material)));
            }
            Some(Asset::Map(map))
        } else if kind_of(&self.path) == Some(AssetKind::Sea) {
            source::read_sea(text, problems).map(Asset::Sea)
        } else {
            let (fields, references) = source::read_material(text, pallet, registry, problems)?;
            let material = Material::from_fields(&fields);
            (self.references, self.base) = (references, material.inherits.clone());
            let textures = (material.pictures()).map(|(it, _)| (it.clone(), AssetKind::Texture));
            self.expected = textures.collect();
            self.expected
                .extend(material.inherits.map(|base| (base, AssetKind::Material)));
            Some(Asset::Material(fields))
        }
    }
}

fn named_parts(map: &Map) -> BTreeSet<(Barcode, ObjectId, String)> {
    let mut named = Vec::new();
    for record in &map.records {
        let parts = record.overrides.iter().map(|it| &it.properties);
        for properties in parts.chain([&record.properties]) {
            let connections = properties
                .component::<Wiring>()
                .into_iter()
                .flat_map(|it| it.connections);
            let targets = connections
                .flat_map(|it| it.actions)
                .filter_map(|it| it.target);
            named.extend(
                targets
                    .chain(properties.parent.clone())
                    .filter(|it| it.contains('/')),
            );
        }
    }
    if named.is_empty() {
        return BTreeSet::new();
    }
    let records: BTreeMap<&str, _> = map.records.iter().map(|it| (it.id.as_str(), it)).collect();
    let split = |id: &ObjectId| {
        let (instance, path) = id
            .split_once('/')
            .filter(|_| !records.contains_key(id.as_str()))?;
        let instance = records.get(instance)?;
        Some((
            instance.source.clone()?,
            instance.id.clone(),
            path.to_owned(),
        ))
    };
    named.iter().filter_map(split).collect()
}
