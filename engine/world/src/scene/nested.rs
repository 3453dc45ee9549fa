//! Instances of objects and maps: the parts that are instances themselves, and sources that change or go.

use std::sync::{Arc, LazyLock};

use dh_content::{
    Barcode, Component, FieldKind, Model, Nesting, ObjectId, Origin, Property, Record, Settings,
};
use glam::Vec3;

use super::{Handle, Object, Scene, Shape};
use crate::{Edit, Refusal};

/// What an instance stands on while its source is missing.
static NOTHING: LazyLock<Arc<Model>> = LazyLock::new(Arc::default);

impl Object {
    /// What its object's file says of a part. A part of an imported model has no such file.
    pub fn origin(&self) -> Option<&Origin> {
        let node = self.node.as_ref()?;
        node.model.origin(node.index)
    }

    /// Whether its own switch is on. A part's is as its prefab has it, unless it is overridden.
    pub fn is_on(&self) -> bool {
        self.committed().is_on_over(self.is_given_on())
    }

    /// The property that holds that switch.
    pub fn switch(&self) -> Property {
        match self.is_given_on() {
            true => Property::Enabled,
            false => Property::SwitchedOn,
        }
    }

    /// The edit that switches it alone.
    pub fn switching(&self, on: bool) -> Edit {
        Edit::set(self.id.clone(), self.switch(), on)
    }

    fn is_given_on(&self) -> bool {
        self.origin().is_none_or(|it| it.enabled)
    }

    /// What an instance stands on. All the instances of one source have the same.
    pub fn model(&self) -> Option<&Arc<Model>> {
        Some(&self.placement.as_ref()?.model)
    }

    /// What it places: as an instance, or as a part that is one in its object's file.
    pub fn placed(&self) -> Option<&Barcode> {
        self.source().or_else(|| self.origin()?.source.as_ref())
    }

    /// Whether what it places is missing, so that a box stands for that.
    pub fn is_placeholder(&self) -> bool {
        self.model().is_some_and(|it| Arc::ptr_eq(it, &NOTHING))
            || self.is_empty_spawn()
            || self.origin().is_some_and(|it| it.is_placeholder)
    }

    /// The components that a part's model gives it. Those that name other parts do so by their ids here.
    pub fn modelled(&self) -> &[Component] {
        (self.node.as_ref()).map_or(&[], |it| {
            it.scoped.as_deref().unwrap_or(&it.part().components)
        })
    }
}

impl Scene {
    /// What a part takes its switches from: the nested instance that it belongs to, or else its instance.
    pub(crate) fn owner(&self, object: &Object) -> Option<Handle> {
        let instance = object.instance()?;
        let nested = object.origin().and_then(|it| it.owner);
        let nested = nested.and_then(|it| self.slot(instance).parts().get(it as usize));
        Some(nested.copied().unwrap_or(instance))
    }

    /// The instance of a prefab's part, and the part's index in it. A removed part has these too.
    pub fn place_in_prefab(&self, handle: Handle) -> Option<(Handle, usize)> {
        let object = self.slot(handle);
        let node = object
            .node
            .as_ref()
            .filter(|it| object.held && it.model.prefab.is_some())?;
        Some((node.instance, node.index))
    }

    /// An object, its owner, and so on up to the record.
    pub(crate) fn with_owners<'a>(
        &'a self,
        object: &'a Object,
    ) -> impl Iterator<Item = &'a Object> {
        std::iter::successors(Some(object), |it| Some(self.slot(self.owner(it)?)))
    }

    /// The material of a slot that an object names: the map's, or else that of the part's own file.
    pub fn worn_in<'a>(&'a self, object: &'a Object, slot: &str) -> Option<&'a Barcode> {
        (self.settings.slot(slot)).or_else(|| object.origin()?.material(slot))
    }

    /// The map's settings, with the slots that a part brings along.
    pub(super) fn settings_for(&self, origin: &Origin) -> Settings {
        let mut settings = self.settings.clone();
        for (slot, material) in &origin.materials {
            settings.bind(slot, self.settings.slot(slot).unwrap_or(material).clone());
        }
        settings
    }

    pub(super) fn placeholder_shape(&self) -> Shape {
        let orange = Barcode::new("core", "materials/blockout-orange.dh-mat");
        Shape::Box {
            size: Vec3::ONE,
            material: self.assets.holds(&orange).then_some(orange),
        }
    }

    pub(super) fn model_of(&self, record: &Record) -> Result<Option<Arc<Model>>, Refusal> {
        match record.source.as_ref().map(|it| self.assets.model(it)) {
            Some(Err(error)) if error.is_absence() => Ok(Some(NOTHING.clone())),
            model => model.transpose().map_err(Refusal::unloadable),
        }
    }

    /// Refuses a new instance of what is missing, or of what leads back to this file.
    pub(super) fn check_source(&self, record: &Record) -> Result<(), Refusal> {
        let Some(source) = &record.source else {
            return Ok(());
        };
        let model = match self.assets.model(source) {
            Err(error) if error.is_absence() && self.has_placeholder_like(record) => return Ok(()),
            model => model.map_err(Refusal::unloadable)?,
        };
        let host = self.barcode.as_document();
        if (model.prefab.iter()).any(|it| it.sources.contains(&host)) {
            let walk = Nesting::new(&self.assets).parts_in(&host, &source.as_document());
            walk.map_err(Refusal::unloadable)?;
        }
        Ok(())
    }

    /// Whether a record may be added though its source is missing: it is a placeholder that comes
    /// back, as in an undo, or a copy of one.
    pub fn has_placeholder_like(&self, record: &Record) -> bool {
        let is_spawn = ObjectId::is_of_a_spawn(&record.id);
        self.objects.iter().any(|it| {
            let is_original = it.spawned == is_spawn && (it.held || it.saved.is_some());
            it.source() == record.source.as_ref() && (is_original || it.id == record.id)
        })
    }

    /// A part's components with the other parts that they name taken from this instance.
    pub(super) fn scoped(
        &self,
        instance: &str,
        model: &Model,
        part: usize,
    ) -> Option<Arc<[Component]>> {
        model.origin(part).filter(|it| it.names_parts)?;
        let mut components = model.parts[part].components.clone();
        let scope = &mut |path: &mut Arc<str>| *path = format!("{instance}/{path}").into();
        (self.library.registry()).visit_texts(&mut components, &FieldKind::Object, scope);
        Some(components.into())
    }

    /// Works out again how the parts stand that take their switches from an object.
    pub(super) fn pass_down(&mut self, handle: Handle) {
        let Some(node) = &self.slot(handle).node else {
            for index in 0..self.slot(handle).parts().len() {
                self.derive_if_live(self.slot(handle).parts()[index]);
            }
            return;
        };
        let (model, instance, index) = (node.model.clone(), node.instance, node.index);
        for &member in model.origin(index).into_iter().flat_map(|it| &it.members) {
            let member = self.slot(instance).parts()[member as usize];
            if self.derive_if_live(member) {
                self.pass_down(member);
            }
        }
    }

    fn derive_if_live(&mut self, handle: Handle) -> bool {
        let is_live = self.slot(handle).is_live();
        if is_live {
            self.derive(handle);
        }
        is_live
    }

    /// Stands each instance anew whose source is no longer what it stands on. Its overrides stay.
    pub(super) fn follow_sources(&mut self) {
        let may_change = |it: &Object| {
            it.source()
                .is_some_and(|source| self.library.kind(source).is_none())
                || it.is_placeholder()
                || it.model().is_some_and(|model| model.prefab.is_some())
        };
        let records = self.order.records().chain(self.order.spawns());
        for handle in Vec::from_iter(records.filter(|&it| may_change(self.slot(it)))) {
            let object = self.slot(handle);
            let model = match self.model_of(&object.stated) {
                Ok(model) if model.as_ref().map(Arc::as_ptr) == object.model().map(Arc::as_ptr) => {
                    continue;
                }
                Ok(model) => model,
                Err(refusal) => {
                    log::warn!("{} stays as it was: {refusal}", object.name());
                    continue;
                }
            };
            let record = self.gather(handle, |part| part.stated.properties.clone());
            let parts = object.parts().to_vec();
            self.follow_rig(handle, false);
            for part in parts.into_iter().rev() {
                self.restate(part, None);
            }
            self.stand(handle, Arc::new(record), model);
        }
    }
}
