//! The assets that unsaved work names, and how a scene follows their files to new names.

use std::sync::Arc;

use dh_content::{AssetVisitor, Described, Library, Material, Pallet, Property, Renaming};

use super::Scene;
use crate::{Edit, Refusal};

/// What a room needs in order to follow renamed files.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Renamed {
    /// The files' old and new names.
    pub renaming: Renaming,
    /// A build from after the renaming.
    #[serde(with = "crate::net::freight::library")]
    pub library: Arc<Library>,
    /// What the unsaved work names and that build lacks, compiled under the new names.
    #[serde(with = "crate::net::freight::pallets")]
    pub supplies: Vec<Pallet>,
}

impl Edit {
    /// Visits the assets that it names. The material that it retunes comes first, with no path.
    pub fn visit_assets(&mut self, library: &Library, visit: AssetVisitor) {
        let (property, path, value) = match self {
            Self::Set {
                property, value, ..
            } => (property.clone(), "", value),
            Self::Material {
                material,
                path,
                value,
            } => {
                visit("", material);
                let property = Property::Field(Material::KIND.into(), path.clone());
                (property, &**path, value)
            }
            Self::Insert { record, .. } => return library.registry().visit_record(record, visit),
            Self::Setting {
                path,
                value: Some(value),
            } => return library.registry().visit_setting(path, value, visit),
            _ => return,
        };
        if let Some((kind, value)) = library.kind_of(&property).zip(value.as_mut()) {
            kind.visit_assets(path, value, visit);
        }
    }
}

impl Scene {
    /// How many objects, settings and materials are not as their files have them.
    pub fn unsaved_count(&self) -> usize {
        self.pending_count() + self.assets.tuned().len()
    }

    /// The edits that take the materials from their files to how they are now.
    pub fn retuning(&self) -> Vec<Edit> {
        let mut edits = Vec::new();
        for material in self.assets.tuned() {
            let now = self.assets.stated(material).unwrap_or_default();
            let paths = self.assets.tuned_paths(material).into_iter();
            edits.extend(paths.map(|path| Edit::Material {
                material: material.clone(),
                value: now.at(&path).cloned(),
                path,
            }));
        }
        edits
    }

    /// Like [`Self::revise`], with the unsaved edits taking the new names.
    pub fn rename(&mut self, renamed: &Renamed) -> Result<(), Refusal> {
        let Renamed {
            renaming, library, ..
        } = renamed;
        let mut assets = self.assets.without(renaming).rebuilt_as(library.clone());
        assets.supply(&renamed.supplies);
        for mut edit in self.retuning() {
            edit.visit_assets(library, &mut |_, barcode| renaming.apply(barcode));
            if let Edit::Material {
                material,
                path,
                value,
            } = edit
            {
                (assets.tune(&material, &path, value)).map_err(Refusal::unloadable)?;
            }
        }
        let mut changes = self.changes_to_save();
        changes.rename(renaming, library.registry());
        let mut spawns = self.spawn_records();
        for spawn in &mut spawns {
            (library.registry()).visit_record(spawn, &mut |_, barcode| renaming.apply(barcode));
        }
        self.revise_with(assets, &changes, &spawns)
    }
}
