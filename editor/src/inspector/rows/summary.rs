//! What a whole selection holds in one property, worked out once for each change.

use std::rc::Rc;
use std::sync::Arc;

use dh_content::{Barcode, Property, Value};
use dh_world::{Edit, FieldAddress, Handle, Scene};
use halcyon::Number;

use crate::inspector::components::{IMPLIED, defaulting_section};

/// Who has a property: an object, or with `None` the map or the material that is shown.
pub(crate) type Owner = Option<Handle>;

/// Where properties are read: the scene, and the material that stands in the map's place, if any.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub scene: &'a Scene,
    pub material: Option<&'a Barcode>,
}

impl std::ops::Deref for Source<'_> {
    type Target = Scene;

    fn deref(&self) -> &Scene {
        self.scene
    }
}

/// Stands where the members disagree. It equals nothing, itself included.
pub(super) static DISAGREEMENT: Value = Value::Number(f64::NAN);

/// One property across a selection.
#[derive(Default)]
pub(crate) struct Summary {
    /// The active member's value.
    pub value: Value,
    /// The same, with [`DISAGREEMENT`] in each place where a member differs. Lists are cut to the
    /// shortest.
    pub(super) shared: Value,
    /// Whether any member is not as the file has it.
    pub pending: bool,
    /// Whether any such member has a record in the file, to save into or to go back to.
    pub(super) pending_in_file: bool,
    /// Whether any member has a value that a reset would take away.
    pub(super) own: bool,
    /// Whether any member has a parent map or a model to take the value from.
    pub inherits: bool,
    /// What a member that overrides it would have, in words.
    pub(super) ghost: Option<Rc<str>>,
    /// Whether a material's own file states it.
    pub(super) persisted: bool,
    /// Whether neither a material nor any of its bases states it, or the map's default stands in.
    pub(super) unstated: bool,
    /// What a reset would leave in a material's field.
    pub(super) under: Value,
}

impl Summary {
    /// The last of `owners` is the active member.
    pub(super) fn of(scene: Source, owners: &[Owner], property: &Property) -> Self {
        let mut summary = Self::default();
        let mut ghost: Option<Value> = None;
        for (index, &owner) in owners.iter().rev().enumerate() {
            let value = value_of(scene, owner, property);
            if index == 0 {
                (summary.shared, summary.value) = (value.clone(), value);
            } else {
                narrow(&mut summary.shared, &value);
            }
            if is_pending(scene, owner, property) {
                summary.pending = true;
                summary.pending_in_file |= owner.is_none_or(|it| scene.is_in_file(it));
            }
            let own = is_own(scene, owner, property);
            summary.own |= own;
            let inherited = inherited(scene, owner, property);
            summary.inherits |= inherited.is_some();
            match (&mut ghost, inherited.filter(|_| own)) {
                (Some(ghost), Some(inherited)) => narrow(ghost, &inherited),
                (None, inherited) => ghost = inherited,
                _ => {}
            }
        }
        if let (Some(material), Property::Field(_, path)) = (scene.material, property) {
            let assets = scene.assets();
            summary.persisted = assets.saved(material).is_ok_and(|it| it.at(path).is_some());
            let lineage = assets.lineage(material).unwrap_or_default();
            let mut stating = lineage.iter().map(|it| it.at(path).is_some());
            summary.unstated = !stating.clone().any(|states| states);
            summary.inherits = stating.by_ref().skip(1).any(|states| states);
            summary.under = ghost.unwrap_or_else(|| summary.value.clone());
        } else {
            let follows_the_map = |&owner| map_default(scene, owner, property).is_some();
            summary.unstated = !owners.is_empty() && owners.iter().all(follows_the_map);
            let mut objects = owners.iter().map(|&owner| scene.get(owner?));
            let rests = objects.all(|it| it.is_some_and(|it| rest_of(it, property).is_some()));
            summary.persisted = rests && summary.own;
            let verb = if rests { "rests at" } else { "inherits" };
            summary.ghost = ghost.map(|value| format!("{verb} {}", spell(&value)).into());
        }
        summary
    }

    /// Whether the members disagree.
    pub(crate) fn is_mixed(&self) -> bool {
        self.value != self.shared
    }
}

/// What is in effect.
pub(super) fn value_of(scene: Source, owner: Owner, property: &Property) -> Value {
    let object = owner.and_then(|handle| scene.get(handle));
    let value = match (property, object) {
        (Property::Field(kind, path), _) => {
            let slot = || scene.settings().get(&format!("{kind}.{path}"));
            map_default(scene, owner, property)
                .or_else(|| address(scene, owner, kind, path).value(&scene))
                .or_else(slot)
        }
        (Property::Component(kind), Some(object)) => {
            let found = object.components().iter().find(|it| it.kind == *kind);
            found.map(|component| Value::Object(component.fields.clone()))
        }
        (Property::Name, Some(object)) => Some(object.name().into()),
        (Property::Enabled, Some(object)) => Some(object.is_on().into()),
        (_, Some(object)) => object.properties().get(property),
        (_, None) => None,
    };
    value.unwrap_or_default()
}

/// The setting that stands in for a field, if the field has one and is unstated.
fn map_default(scene: Source, owner: Owner, property: &Property) -> Option<Value> {
    let Property::Field(kind, path) = property else {
        return None;
    };
    let setting = map_setting(scene, property)?;
    let stated = address(scene, owner, kind, path).value(&scene);
    stated.is_none_or(|it| it == Value::Null).then_some(setting)
}

fn map_setting(scene: Source, property: &Property) -> Option<Value> {
    let Property::Field(kind, path) = property else {
        return None;
    };
    let section = defaulting_section(kind, path)?;
    address(scene, None, &section.into(), path).value(&scene)
}

/// The edit that gives a property a value, or with `None` resets it.
pub(super) fn stating(
    scene: Source,
    owner: Owner,
    property: &Property,
    value: Option<Value>,
) -> Option<Edit> {
    match property {
        Property::Field(kind, path) => {
            let address = address(scene, owner, kind, path);
            let value = value.filter(|it| !goes_unsaid(scene, &address, property, it));
            let emptied = value.is_none().then(|| dropping_implied(scene, &address));
            (emptied.flatten()).or_else(|| Some(address.edit(&scene, value)))
        }
        _ => Some(Edit::Set {
            object: scene.id(owner?).clone(),
            property: property.clone(),
            value,
        }),
    }
}

/// What leaves a field holding nothing: no statement, or one that overrules an inherited asset.
pub(super) fn emptying(scene: Source, owner: Owner, property: &Property) -> Option<Value> {
    let Property::Field(kind, path) = property else {
        return None;
    };
    let field = address(scene, owner, kind, path).description(&scene)?;
    let given = inherited(scene, owner, property).filter(|_| field.is_optional_asset())?;
    given.as_str().map(|_| "".into())
}

/// The edit that unstates a shape's Renderer or Collider, if it is stated for this field alone.
fn dropping_implied(scene: Source, address: &FieldAddress) -> Option<Edit> {
    let (handle, kind) = (address.object?, &address.kind);
    let object = scene
        .get(handle)
        .filter(|it| it.shape().is_some() && IMPLIED.contains(&&**kind))?;
    let whole = Property::Component(kind.clone());
    let stated = object.committed().get(&whole)?;
    let is_alone = (stated.as_object()?.iter()).all(|(key, _)| **key == *address.path);
    let edit = scene.discarding(handle, &whole).ok();
    edit.filter(|edit| is_alone && matches!(edit, Edit::Set { value: None, .. }))
}

/// Whether the file leaves a field out, and so gives it this value. Stating it would be a change.
fn goes_unsaid(scene: Source, address: &FieldAddress, property: &Property, value: &Value) -> bool {
    let is_left_out = matches!(
        address.discarding(&scene),
        Ok(Edit::Set { value: None, .. }
            | Edit::Setting { value: None, .. }
            | Edit::Material { value: None, .. })
    );
    let default = || {
        let of_the_map = map_setting(scene, property);
        of_the_map.or_else(|| Some(address.description(&scene)?.or_default(None)))
    };
    is_left_out
        && (inherited(scene, address.object, property).or_else(default)).as_ref() == Some(value)
}

/// The edits that put a property back as the file has it, if the file has its owner.
pub(super) fn discarding(scene: Source, owner: Owner, property: &Property) -> Vec<Edit> {
    match (owner, property) {
        (Some(handle), _) => scene.discarding_whole(handle, property).unwrap_or_default(),
        (None, Property::Field(kind, path)) => {
            Vec::from_iter(address(scene, None, kind, path).discarding(&scene))
        }
        (None, _) => Vec::new(),
    }
}

/// The property itself, but a section of the map's settings as the fields that it has or had.
pub(super) fn pieces(scene: Source, owner: Owner, property: &Property) -> Vec<Property> {
    let (None, Property::Component(section)) = (owner, property) else {
        return vec![property.clone()];
    };
    let paths = (scene.settings().paths()).chain(scene.baseline_settings().paths());
    let within = |path: String| Some(path.strip_prefix(&**section)?.strip_prefix('.')?.into());
    let mut paths: Vec<Arc<str>> = paths.filter_map(within).collect();
    paths.sort();
    paths.dedup();
    let field = |path| Property::Field(section.clone(), path);
    paths.into_iter().map(field).collect()
}

pub(super) fn is_pending(scene: Source, owner: Owner, property: &Property) -> bool {
    match (owner, property) {
        (Some(handle), _) => scene.is_pending(handle, property),
        (None, Property::Field(kind, path)) => address(scene, None, kind, path).is_pending(&scene),
        (None, Property::Component(_)) => {
            (pieces(scene, None, property).iter()).any(|piece| is_pending(scene, None, piece))
        }
        (None, _) => false,
    }
}

pub(super) fn is_own(scene: Source, owner: Owner, property: &Property) -> bool {
    match (property, owner.and_then(|handle| scene.get(handle))) {
        (Property::Field(kind, path), _) => address(scene, owner, kind, path).is_own(&scene),
        (_, Some(object)) if object.inherited().is_some() => object.overrides(property),
        (_, Some(object)) if let Some(rest) = rest_of(object, property) => object
            .properties()
            .get(property)
            .is_some_and(|it| it != rest),
        (Property::Component(_), Some(object)) => object.committed().get(property).is_some(),
        (Property::Component(_), None) => {
            (pieces(scene, None, property).iter()).any(|piece| is_own(scene, None, piece))
        }
        _ => false,
    }
}

/// A bone's pose is measured against its rest, unless a parent map has posed it.
fn rest_of(object: &dh_world::Object, property: &Property) -> Option<Value> {
    let rest = match property {
        Property::Position | Property::Rotation => glam::Vec3::ZERO,
        Property::Scale => glam::Vec3::ONE,
        _ => return None,
    };
    (object.is_jointed() && object.inherited().is_none()).then(|| rest.into())
}

/// What the parent map, the model or a material's bases give, if any gives anything.
fn inherited(scene: Source, owner: Owner, property: &Property) -> Option<Value> {
    if let (Some(material), Property::Field(kind, path)) = (scene.material, property) {
        let mut reset = scene.assets().clone();
        reset.tune(material, path, None).ok()?;
        return address(scene, owner, kind, path).value_among(&scene, &reset);
    }
    let object = owner.and_then(|handle| scene.get(handle));
    let given = match (property, object) {
        (Property::Field(kind, path), None) => {
            scene.inherited()?.settings.get(&format!("{kind}.{path}"))
        }
        (Property::Field(kind, path), Some(object)) if object.is_given(kind) => {
            let from_model = object.modelled().iter().find(|it| it.kind == *kind);
            let from_parent = object.inherited().and_then(|base| base.get(property));
            from_parent.or_else(|| from_model?.get(path).cloned())
        }
        (Property::Field(..), Some(_)) => return None,
        (Property::Component(kind), Some(object)) => {
            return object.is_given(kind).then(Value::default);
        }
        (_, Some(object)) if let Some(rest) = rest_of(object, property) => Some(rest),
        (_, Some(object)) => object.inherited()?.get(property),
        (_, None) => return scene.inherited().map(|_| Value::Null),
    };
    let default = || match property {
        Property::Field(kind, path) => Some(
            address(scene, owner, kind, path)
                .description(&scene)?
                .default
                .clone(),
        ),
        _ => None,
    };
    Some(given.or_else(default).unwrap_or_default())
}

fn address(scene: Source, object: Owner, kind: &Arc<str>, path: &Arc<str>) -> FieldAddress {
    let (kind, path) = (kind.clone(), path.clone());
    let material = scene.material.cloned();
    FieldAddress {
        object,
        kind,
        path,
        material,
    }
}

/// Leaves of `shared` only what `other` agrees with.
fn narrow(shared: &mut Value, other: &Value) {
    match (&mut *shared, other) {
        (Value::List(ours), Value::List(theirs)) => {
            ours.truncate(theirs.len());
            for (ours, theirs) in ours.iter_mut().zip(theirs) {
                narrow(ours, theirs);
            }
        }
        (Value::Object(ours), Value::Object(theirs)) => {
            for (key, theirs) in theirs.iter() {
                match ours.get_mut(key) {
                    Some(ours) => narrow(ours, theirs),
                    None => drop(ours.set(key, Some(DISAGREEMENT.clone()))),
                }
            }
        }
        (ours, theirs) if ours != theirs => *ours = DISAGREEMENT.clone(),
        _ => {}
    }
}

fn spell(value: &Value) -> String {
    match value {
        Value::Null => "nothing".into(),
        Value::Bool(on) => if *on { "on" } else { "off" }.into(),
        Value::Number(number) if number.is_nan() => "—".into(),
        Value::Number(number) => Number::new(*number, 3).to_string(),
        Value::Text(text) => text.to_string(),
        Value::List(all) if (2..=4).contains(&all.len()) && all[0].as_f64().is_some() => {
            all.iter().map(spell).collect::<Vec<_>>().join(" ")
        }
        Value::List(all) => format!("a list of {}", all.len()),
        Value::Object(_) => "a group".into(),
    }
}
