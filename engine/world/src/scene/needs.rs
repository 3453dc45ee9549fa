//! The assets that an edit names and the session lacks.

use dh_content::{Barcode, Described, FieldType, LoadError, Material, PictureUse, Property, Value};

use super::Scene;
use crate::{Edit, Refusal};

/// An asset that a session is to be supplied with.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Need {
    /// The asset.
    pub barcode: Barcode,
    /// What it is wanted for, if it is a picture.
    pub purpose: PictureUse,
}

impl Need {
    /// The need of a picture for one use.
    pub fn picture(barcode: Barcode, purpose: PictureUse) -> Self {
        Self { barcode, purpose }
    }
}

impl From<Barcode> for Need {
    fn from(barcode: Barcode) -> Self {
        Self::picture(barcode, PictureUse::Color)
    }
}

impl Scene {
    /// The assets that an edit names and this scene does not have.
    pub fn needs(&self, edit: &Edit) -> Vec<Need> {
        let mut needs = Vec::new();
        let mut want = |path: &str, barcode: Barcode| {
            let purpose = match edit {
                Edit::Material { material, .. } if path == "textures.baseColor" => {
                    (self.assets.material(material))
                        .map_or(PictureUse::Color, |it| PictureUse::of_base_color(&it))
                }
                _ => PictureUse::of_field(path),
            };
            let has = |barcode: &Barcode| self.assets.holds(barcode);
            if !has(&barcode) && !has(&purpose.texture_of(&barcode)) && !has(&barcode.as_document())
            {
                needs.push(Need::picture(barcode, purpose));
            }
        };
        match edit {
            Edit::Set {
                property,
                value: Some(value),
                ..
            } => self.each_named(property, "", value, &mut want),
            Edit::Insert { record, .. } => {
                (record.source.iter()).for_each(|model| want("", model.clone()));
                let volume = record.properties.component::<dh_content::VoxelVolume>();
                (volume.and_then(|it| it.volume).into_iter()).for_each(|it| want("", it));
            }
            Edit::Setting {
                path,
                value: Some(value),
            } => match path.rsplit_once('.') {
                _ if path.starts_with("materials.") => {
                    (Barcode::from_value(value).into_iter()).for_each(|it| want(path, it));
                }
                Some((section, key)) => {
                    let property = Property::Field(section.into(), key.into());
                    self.each_named(&property, path, value, &mut want);
                }
                None => {}
            },
            Edit::Material {
                material,
                path,
                value,
            } => {
                want("", material.clone());
                let property = Property::Field(Material::KIND.into(), path.clone());
                (value.iter()).for_each(|it| self.each_named(&property, path, it, &mut want));
            }
            _ => {}
        }
        needs
    }

    pub(super) fn check_needs(&self, edit: &Edit) -> Result<(), Refusal> {
        // A picture that is here for another use will do until its own texture comes.
        let is_absent = |need: &Need| self.assets.kind(&need.barcode).is_none();
        match self.needs(edit).into_iter().rfind(is_absent) {
            Some(need) => Err(Refusal::unloadable(LoadError::Missing(need.barcode))),
            None => Ok(()),
        }
    }

    fn each_named(
        &self,
        property: &Property,
        path: &str,
        value: &Value,
        visit: &mut impl FnMut(&str, Barcode),
    ) {
        // Only text names an asset, and most edits are of numbers.
        if !matches!(value, Value::Number(_) | Value::Bool(_))
            && let Some(kind) = self.library.kind_of(property)
        {
            kind.each_asset(path, value, visit);
        }
    }
}
