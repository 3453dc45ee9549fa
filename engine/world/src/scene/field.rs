//! One way to read and change a described field, whether a component's, a setting or a material's.

use std::sync::Arc;

use dh_content::{
    Assets, Barcode, Changes, Described, FieldDescription, Material, Property, SettingChange, Value,
};

use super::{Handle, Scene};
use crate::{Edit, Refusal};

/// A field of an object's component, of a section of the map's settings or of a material, at any
/// depth of groups.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FieldAddress {
    /// The object that carries the component; `None` for the map.
    pub object: Option<Handle>,
    /// The component or the section: `dh.light`, `lighting.sky`.
    pub kind: Arc<str>,
    /// The field's path in it: `intensity`, `motor.power`.
    pub path: Arc<str>,
    /// The material that has it, in place of an object or the map.
    pub material: Option<Barcode>,
}

impl FieldAddress {
    /// The field at `path` in an object's component, or with `None` in a section of the settings.
    pub fn new(object: Option<Handle>, kind: &str, path: &str) -> Self {
        let (kind, path) = (kind.into(), path.into());
        Self {
            object,
            kind,
            path,
            material: None,
        }
    }

    /// The field at `path` in a material.
    pub fn of_material(material: &Barcode, path: &str) -> Self {
        Self {
            material: Some(material.clone()),
            ..Self::new(None, Material::KIND, path)
        }
    }

    /// A member of this group.
    #[must_use]
    pub fn member(&self, key: &str) -> Self {
        Self {
            path: format!("{}.{key}", self.path).into(),
            ..self.clone()
        }
    }

    /// Its label, tooltip, type and default.
    pub fn description<'a>(&self, scene: &'a Scene) -> Option<&'a FieldDescription> {
        scene.library.registry().get(&self.kind)?.field(&self.path)
    }

    /// What is in effect: this map's value, else the parent's, the model's or the default.
    pub fn value(&self, scene: &Scene) -> Option<Value> {
        if self.material.is_some() {
            return self.value_among(scene, &scene.assets);
        }
        let stated = match self.object {
            Some(handle) => {
                let mut components = scene.get(handle)?.components().iter();
                let component = components.find(|each| each.kind == self.kind);
                component.and_then(|each| each.get(&self.path))
            }
            None => (scene.settings.fields(&self.kind)).and_then(|fields| fields.at(&self.path)),
        };
        Some(self.description(scene)?.or_default(stated))
    }

    /// What a material's field comes to among some assets, such as the scene's with more retuning.
    pub fn value_among(&self, scene: &Scene, assets: &Assets) -> Option<Value> {
        let description = scene.library.registry().get(&self.kind)?;
        let material = assets.material(self.material.as_ref()?).ok()?;
        material.value_at(description, &self.path)
    }

    /// Whether this map or material gives it a value of its own, which a reset would take away.
    pub fn is_own(&self, scene: &Scene) -> bool {
        if self.material.is_some() {
            return self.stated_now(scene).is_some();
        }
        match self.object {
            Some(handle) => {
                let (object, property) = (scene.slot(handle), self.property());
                let inherited = object.inherited().and_then(|base| base.get(&property));
                let stated = object.committed().get(&property);
                stated.is_some() && stated != inherited
            }
            None => {
                let path = self.setting();
                let inherited = (scene.parent.as_ref()).and_then(|map| map.settings.get(&path));
                scene.settings.get(&path) != inherited
            }
        }
    }

    /// Whether it is not as the file has it. A group is pending while any member is.
    pub fn is_pending(&self, scene: &Scene) -> bool {
        if self.material.is_some() {
            return self.stated_now(scene) != self.stated_in_file(scene);
        }
        match self.object {
            Some(handle) => scene.is_pending(handle, &self.property()),
            None => {
                let path = self.setting();
                scene.settings.get(&path) != scene.saved_settings.get(&path)
            }
        }
    }

    /// The edit that gives it a value, or with `None` resets it.
    pub fn edit(&self, scene: &Scene, value: Option<Value>) -> Edit {
        if let Some(material) = self.material.clone() {
            let path = self.path.clone();
            return Edit::Material {
                material,
                path,
                value,
            };
        }
        match self.object {
            Some(handle) => Edit::Set {
                object: scene.id(handle).clone(),
                property: self.property(),
                value,
            },
            None => Edit::Setting {
                path: self.setting(),
                value,
            },
        }
    }

    /// The edit that puts it back as the file has it.
    pub fn discarding(&self, scene: &Scene) -> Result<Edit, Refusal> {
        match self.object {
            Some(handle) => scene.discarding(handle, &self.property()),
            None if self.material.is_some() => Ok(self.edit(scene, self.stated_in_file(scene))),
            None => Ok(self.edit(scene, scene.saved_settings.get(&self.setting()))),
        }
    }

    /// What Save has to write for it alone. It is empty unless the field is pending, and for a
    /// material, which is no part of the map's file.
    pub fn changes_to_save(&self, scene: &Scene) -> Result<Changes, Refusal> {
        if let Some(handle) = self.object {
            return scene.changes_to_save_of(handle, &self.property());
        }
        let (mut changes, path) = (Changes::default(), self.setting());
        if self.material.is_none() && self.is_pending(scene) {
            changes.settings.push(SettingChange {
                before: scene.saved_settings.get(&path),
                after: scene.settings.get(&path),
                path,
            });
            changes.inherited = scene.inherited_under(&changes);
        }
        Ok(changes)
    }

    fn stated_now(&self, scene: &Scene) -> Option<Value> {
        let fields = scene.assets.stated(self.material.as_ref()?).ok()?;
        fields.at(&self.path).cloned()
    }

    fn stated_in_file(&self, scene: &Scene) -> Option<Value> {
        let fields = scene.assets.saved(self.material.as_ref()?).ok()?;
        fields.at(&self.path).cloned()
    }

    fn property(&self) -> Property {
        Property::Field(self.kind.clone(), self.path.clone())
    }

    fn setting(&self) -> Arc<str> {
        format!("{}.{}", self.kind, self.path).into()
    }
}
