//! Whether an edit asks for something that a map may hold.

use dh_content::terrain::Tiles;
use dh_content::{
    BakeZone, Barcode, BrushShape, Category, Collider, Component, Described, Place, Properties,
    Property, Record, RecordKind, Terrain, Value, Visibility, limits,
};
use rustc_hash::FxHashSet;

use super::{Handle, ObjectKind, Scene};
use crate::{Edit, Refusal};

const NO_TILES: &str = "a part of a model cannot be sculpted";

/// The most that an edit may state in a pose. The boxes and distances of such an object do not overflow.
const LARGEST_IN_A_POSE: f32 = 1e9;

impl Scene {
    /// Refuses what a file may not hold. A batch's rollback and a revision go round this, since they
    /// only bring back what stood before.
    pub(super) fn check(&self, edit: &Edit) -> Result<(), Refusal> {
        self.check_not_transient(edit)?;
        self.check_spawns(edit)?;
        match edit {
            Edit::Set {
                object,
                property,
                value,
            } => {
                let handle = self.subject(object, property)?;
                if *property == Property::Parent && self.slot(handle).node.is_none() {
                    let inherited = || self.slot(handle).inherited()?.parent.as_deref();
                    self.check_filing(
                        object,
                        value.as_ref().and_then(Value::as_str).or_else(inherited),
                    )?;
                }
                (self.check_turn(handle, property, value.as_ref()))
                    .and_then(|()| self.check_shape(handle, property, value.as_ref()))
                    .map_err(|reason| Refusal::invalid(object, reason))?;
                // What the file says can always be said again, or its change could not be undone.
                let restores = (self.baseline(handle))
                    .is_some_and(|saved| value.is_some() && saved.get(property) == *value);
                if restores {
                    return Ok(());
                }
                self.check_value(handle, property, value.as_ref())
                    .map_err(|reason| Refusal::invalid(object, reason))?;
                self.check_needs(edit)
            }
            Edit::Insert { record, .. } => {
                self.check_filing(&record.id, record.properties.parent.as_deref())?;
                self.check_record(record)
                    .map_err(|reason| Refusal::invalid(&record.id, reason))?;
                self.check_source(record)
            }
            // A deleted record's place shifts as others move, so an undo could not check it.
            Edit::Reorder {
                follows: Place::After(id),
                ..
            } => {
                let is_held = self.handle(id).is_some_and(|it| self.slot(it).held);
                is_held.then_some(()).ok_or_else(|| Refusal::missing(id))
            }
            Edit::Setting {
                path,
                value: Some(value),
            } if path.starts_with("materials.") => {
                let text = value.as_str().unwrap_or_default();
                let barcode =
                    Barcode::parse(text, "").map_err(|error| Refusal::invalid(path, error))?;
                let material = self.assets.material(&barcode);
                material.map(drop).map_err(Refusal::unloadable)
            }
            Edit::Setting {
                path,
                value: Some(Value::Text(text)),
            } if &**path == "lighting.sky.texture" => {
                let barcode =
                    Barcode::parse(text, "").map_err(|error| Refusal::invalid(path, error))?;
                self.assets
                    .texture(&barcode)
                    .map(drop)
                    .map_err(Refusal::unloadable)
            }
            Edit::Material {
                material,
                path,
                value,
            } => self.check_tuning(material, path, value.as_ref()),
            _ => Ok(()),
        }
    }

    /// Refuses a parent that would close a loop in the file, which could then not be read. A loop
    /// that the map was loaded with can come back, or opening it could not be undone.
    fn check_filing(&self, id: &str, parent: Option<&str>) -> Result<(), Refusal> {
        // No object names an id that the scene has never met.
        if self.handle(id).is_none() && parent != Some(id) {
            return Ok(());
        }
        let saved = self.handle(id).and_then(|handle| self.baseline(handle));
        let was = saved.and_then(|saved| saved.parent.as_deref());
        if self.leads_to(id, parent, |handle| Some(self.get(handle)?.committed()))
            && !(was == parent && self.leads_to(id, was, |handle| self.baseline(handle)))
        {
            return Err(Refusal::invalid(id, "it cannot be filed under itself"));
        }
        Ok(())
    }

    /// Follows the parents that records state. As in a file, a part stands for its instance.
    fn leads_to<'a>(
        &'a self,
        id: &str,
        mut parent: Option<&'a str>,
        stated: impl Fn(Handle) -> Option<&'a Properties>,
    ) -> bool {
        let mut passed = FxHashSet::default();
        while let Some(next) = parent.filter(|next| passed.insert(*next)) {
            let handle = self.handle(next);
            let record = handle.map(|handle| self.instance_of(handle));
            if record.map_or(next, |record| self.id(record)) == id {
                return true;
            }
            parent = record.and_then(|record| stated(record)?.parent.as_deref());
        }
        false
    }

    /// Refuses to turn a region, or to make one of something turned, unless the map was loaded so.
    fn check_turn(
        &self,
        handle: Handle,
        property: &Property,
        value: Option<&Value>,
    ) -> Result<(), String> {
        let (object, registry) = (self.slot(handle), self.library.registry());
        let (rotation, components) = match (property, value) {
            (Property::Rotation, Some(value)) => {
                (value.as_vec3().unwrap_or_default(), object.components())
            }
            (Property::Component(kind), Some(_)) if !is_removal(value) => (
                object.committed().pose.rotation,
                &[Component::new(kind.clone())][..],
            ),
            _ => return Ok(()),
        };
        let was_so = self.baseline(handle).is_some_and(|saved| {
            saved.pose.rotation == rotation && registry.region_among(&saved.components).is_some()
        });
        match was_so {
            true => Ok(()),
            false => registry.check_unturned(rotation, components),
        }
    }

    /// Refuses to take a brush's last shape, even if the file has it so beside another.
    fn check_shape(
        &self,
        handle: Handle,
        property: &Property,
        value: Option<&Value>,
    ) -> Result<(), String> {
        let (object, Property::Component(kind)) = (self.slot(handle), property) else {
            return Ok(());
        };
        let mut shapes = RecordKind::ALL.iter().filter_map(|it| it.shape());
        let is_last = object.stated.kind.shape() == Some(kind)
            && shapes.all(|other| other == &**kind || object.committed().stated(other).is_none());
        match object.kind() {
            _ if !is_last || (value.is_some() && !is_removal(value)) => Ok(()),
            ObjectKind::BoxBrush => Err("a box brush cannot lose its box; delete the brush".into()),
            _ => Err("a brush cannot lose its faces; delete the brush".into()),
        }
    }

    fn check_value(
        &self,
        handle: Handle,
        property: &Property,
        value: Option<&Value>,
    ) -> Result<(), String> {
        let object = self.slot(handle);
        let is_removal = is_removal(value);
        match (property, value) {
            (Property::Removed, _) if object.kind() != ObjectKind::Part => {
                Err("only a part is marked as removed; a record is deleted".into())
            }
            (Property::SwitchedOn, _) if object.node.is_none() => {
                Err("only a part is marked as switched on; a record is enabled".into())
            }
            (Property::Position | Property::Rotation | Property::Scale, Some(value))
                if (value.as_vec3())
                    .is_some_and(|it| it.abs().max_element() > LARGEST_IN_A_POSE) =>
            {
                let key = property.key();
                Err(format!("its {key} must be within ±{LARGEST_IN_A_POSE:e}"))
            }
            (Property::Tile(_), Some(_)) if object.node.is_some() => Err(NO_TILES.into()),
            (Property::Tile(key), Some(value)) => {
                let tiles = &object.committed().tiles;
                let rest = tiles.bytes() - tiles.get(*key).map_or(0, |it| it.text().len());
                check_tiles(rest + value.as_str().map_or(0, str::len))
            }
            (Property::Parent, Some(value)) => {
                let parent = value.as_str().and_then(|id| self.handle(id));
                let mut upward = (parent.into_iter())
                    .flat_map(|parent| std::iter::once(parent).chain(self.ancestors(parent)));
                if upward.any(|each| each == handle) {
                    return Err("it cannot be filed under itself".into());
                }
                Ok(())
            }
            (Property::Component(kind), _)
                if is_removal && object.node.is_none() && object.inherited.is_none() =>
            {
                Err(format!(
                    "no parent map or model gives it a {kind} to remove"
                ))
            }
            (Property::Component(kind), None) if object.committed().stated(kind).is_none() => {
                let known = self.library.registry().find(Category::Component, kind);
                known.map(drop)
            }
            (Property::Component(kind), Some(value)) => {
                self.library.registry().find(Category::Component, kind)?;
                let mut alone = Properties::default();
                alone.set(property, Some(value.clone()))?;
                self.check_properties(&alone)?;
                alone.components.iter().try_for_each(check_brush)
            }
            (Property::Field(kind, key), None) if object.committed().get(property).is_none() => {
                let description = self.library.registry().find(Category::Component, kind)?;
                description.find(key).map(drop)
            }
            (Property::Field(kind, key), Some(value)) => {
                self.library.registry().check_field(kind, key, value)?;
                let alone = Component::new(kind.clone()).with(key, value.clone());
                self.check_wiring(&alone)?;
                check_zone(&alone)?;
                check_brush(&alone)?;
                // Everything is drawn and solid without saying so, so these two are always there to set.
                let implied = [Collider::KIND, Visibility::KIND].contains(&&**kind);
                let has_shapes = object.deformer().is_some_and(|it| !it.shapes.is_empty());
                let implied = implied || (has_shapes && &**kind == dh_content::Blendshapes::KIND);
                if implied || object.components().iter().any(|each| each.kind == *kind) {
                    return Ok(());
                }
                Err(format!("it has no {kind} component"))
            }
            _ => Ok(()),
        }
    }

    fn check_record(&self, record: &Record) -> Result<(), String> {
        if record.id.as_str().is_empty() {
            return Err("an id cannot be empty".into());
        }
        if record.properties.removed {
            return Err("only a part is marked as removed".into());
        }
        if (record.kind == RecordKind::Instance) != record.source.is_some() {
            return Err("an instance has a source, and no other record does".into());
        }
        if record.properties.tiles.is_unread() {
            return Err(format!(
                "its \"{}\" only names its tiles; copy the terrain in the editor",
                Tiles::KEY
            ));
        }
        if record
            .overrides
            .iter()
            .any(|it| !it.properties.tiles.is_empty())
        {
            return Err(NO_TILES.into());
        }
        check_tiles(record.properties.tiles.bytes())?;
        let overrides = record.overrides.iter().map(|entry| &entry.properties);
        (overrides.chain([&record.properties])).try_for_each(|each| self.check_properties(each))?;
        // A broken brush that the map was loaded with can come back, or deleting it could not be undone.
        let known = self
            .handle(&record.id)
            .map(|it| &self.slot(it).stated.properties);
        let is_new =
            |it: &&Component| known.is_none_or(|known| known.stated(&it.kind) != Some(*it));
        (record.properties.components.iter().filter(is_new)).try_for_each(check_brush)
    }

    /// Keys that nothing describes are let through, as they are in a file.
    fn check_properties(&self, properties: &Properties) -> Result<(), String> {
        check_pose(properties)?;
        let registry = self.library.registry();
        registry.check_unturned(properties.pose.rotation, &properties.components)?;
        for component in &properties.components {
            let Some(description) = registry.get(&component.kind) else {
                continue;
            };
            for field in description.fields.iter() {
                if let Some(value) = component.get(&field.key) {
                    registry.check_field(&component.kind, &field.key, value)?;
                }
            }
            self.check_wiring(component)?;
            check_zone(component)?;
        }
        Ok(())
    }
}

fn check_tiles(bytes: usize) -> Result<(), String> {
    (bytes <= limits::TERRAIN_BYTES)
        .then_some(())
        .ok_or_else(Tiles::too_many)
}

fn is_removal(value: Option<&Value>) -> bool {
    (value.and_then(Value::as_object))
        .is_some_and(|fields| fields.get(Component::REMOVED) == Some(&true.into()))
}

/// An id in `off` that nothing has must pass, or an undo could not bring back its set.
fn check_zone(component: &Component) -> Result<(), String> {
    match &*component.kind {
        BakeZone::KIND => BakeZone::read(component).check(),
        Terrain::KIND => Terrain::read(component).check(),
        _ => Ok(()),
    }
}

fn check_brush(component: &Component) -> Result<(), String> {
    match &*component.kind {
        BrushShape::KIND => BrushShape::read(component).check(),
        _ => Ok(()),
    }
}

fn check_pose(properties: &Properties) -> Result<(), String> {
    if !Properties::LIGHTMAP_SCALES.contains(&properties.lightmap_scale.into()) {
        return Err("its lightmapScale is out of range".into());
    }
    let pose = properties.pose;
    if pose.position.is_finite() && pose.rotation.is_finite() && pose.scale.is_finite() {
        return Ok(());
    }
    Err("a pose takes finite numbers".into())
}
