//! Edits of materials, and the assets that a session is supplied with between builds.

use std::sync::Arc;

use dh_content::{
    AssetKind, Barcode, Category, Described, FieldKind, LoadError, Material, Pallet, Value,
};

use super::Scene;
use crate::{Edit, Refusal};

impl Scene {
    /// Reads a material's barcode as a console line has it: perhaps as a path in the map's pallet,
    /// and perhaps with no extension.
    pub fn material_named(&self, word: &str) -> Result<Barcode, String> {
        let barcode = Barcode::parse(word, self.barcode.pallet())?;
        let is_whole = barcode.extension().is_some() || self.assets.kind(&barcode).is_some();
        Ok(match is_whole || word.contains('#') {
            true => barcode,
            false => barcode.with_extension("dh-mat"),
        })
    }

    /// The edits that put a material back as its file has it.
    pub fn resetting(&self, material: &Barcode) -> Result<Vec<Edit>, Refusal> {
        let saved = self.assets.saved(material).map_err(Refusal::unloadable)?;
        let edit = |path: Arc<str>| Edit::Material {
            material: material.clone(),
            value: saved.at(&path).cloned(),
            path,
        };
        let paths = self.assets.tuned_paths(material);
        Ok(paths.into_iter().map(edit).collect())
    }

    /// Takes in assets that were compiled for this session: see [`Assets::supply`](dh_content::Assets::supply).
    pub fn supply(&mut self, pallets: &[Pallet]) {
        let footings = self.footings();
        self.take_in(pallets);
        self.follow_paths(&footings);
    }

    /// The same, and changes no record.
    pub(super) fn take_in(&mut self, pallets: &[Pallet]) {
        let before = self.assets.version();
        self.assets.supply(pallets);
        if self.assets.version() != before {
            self.versions.any += 1;
            self.follow_sources();
            self.review_wetness();
        }
    }

    pub(super) fn discard_tuning(&mut self) {
        if self.assets.tuned().len() > 0 {
            self.assets.discard();
            self.versions.any += 1;
            self.review_wetness();
        }
    }

    pub(super) fn tune(
        &mut self,
        material: &Barcode,
        path: &Arc<str>,
        value: &Option<Value>,
    ) -> Result<Option<Edit>, Refusal> {
        let stated = self.assets.stated(material).map_err(Refusal::unloadable)?;
        if stated.at(path) == value.as_ref() {
            return Ok(None);
        }
        let old = self.assets.tune(material, path, value.clone());
        let value = old.map_err(Refusal::unloadable)?;
        self.versions.any += 1;
        let now = self.assets.stated(material).map_err(Refusal::unloadable)?;
        if ["shader", "inherits"].contains(&&**path)
            || stated.get("water").is_some() != now.get("water").is_some()
        {
            self.review_wetness();
        }
        Ok(Some(Edit::Material {
            material: material.clone(),
            path: path.clone(),
            value,
        }))
    }

    pub(super) fn check_tuning(
        &self,
        material: &Barcode,
        path: &str,
        value: Option<&Value>,
    ) -> Result<(), Refusal> {
        let invalid = |reason: String| Refusal::invalid(material, reason);
        let registry = self.library.registry();
        let field = (registry.find(Category::Asset, Material::KIND))
            .and_then(|description| description.find(path))
            .map_err(invalid)?;
        let Some(value) = value else {
            return Ok(());
        };
        (registry.check_field(Material::KIND, path, value)).map_err(invalid)?;
        // A file cannot hold one, so undo and Save could not bring it back.
        if has_empty_group(value) {
            return Err(invalid(format!(
                "an empty group states nothing: unset {path} instead"
            )));
        }
        if path == "decals" && value.as_list().map_or(0, <[_]>::len) > Material::MOST_DECALS {
            let most = Material::MOST_DECALS;
            return Err(invalid(format!("a material has at most {most} decals")));
        }
        self.check_named(&field.kind, path, value)
            .map_err(Refusal::unloadable)
    }

    /// A material's base is a material, and all else that it names is a picture.
    fn check_named(&self, kind: &FieldKind, path: &str, value: &Value) -> Result<(), LoadError> {
        let mut outcome = Ok(());
        kind.each_asset(path, value, &mut |path, barcode| {
            let (wanted, word) = match path {
                "inherits" => (AssetKind::Material, "material"),
                _ => (AssetKind::Texture, "picture"),
            };
            match self.assets.kind(&barcode) {
                Some(kind) if kind == wanted => {}
                Some(_) => outcome = Err(LoadError::WrongKind(barcode, word)),
                None => outcome = Err(LoadError::Missing(barcode)),
            }
        });
        outcome
    }
}

fn has_empty_group(value: &Value) -> bool {
    let group = value.as_object();
    group.is_some_and(|it| it.is_empty() || it.iter().any(|(_, member)| has_empty_group(member)))
}
