//! The verbs that state, add and delete objects.

use dh_content::wiring::Wiring;
use dh_content::{Described, LightProbeVolume, ObjectId, Place, Property, Record, Value};

use super::Verb;
use super::arguments::{Parsed, exactly, field, id, id_even_if_deleted, json, number, usage};
use crate::{Edit, Refusal, Scene};

pub(super) const TRANSFORM: Verb = Verb {
    name: "scene.transform",
    usage: "OBJ px py pz [rx ry rz [sx sy sz]]",
    help: "States an object's pose as the file would hold it; omitted groups stay.",
    parse: transform,
    value_at: None,
};

pub(super) const RENAME: Verb = Verb {
    name: "scene.rename",
    usage: "OBJ NAME",
    help: "Names an object.",
    parse: |words, scene| {
        let [object, name] = exactly(words, "scene.rename")?;
        let name = Value::Text(name.as_str().into());
        set(id(object, scene)?, Property::Name, Some(name))
    },
    value_at: None,
};

pub(super) const ENABLE: Verb = Verb {
    name: "scene.enable",
    usage: "OBJ",
    help: "Switches an object on.",
    parse: |words, scene| enable(exactly(words, "scene.enable")?, scene, true),
    value_at: None,
};

pub(super) const DISABLE: Verb = Verb {
    name: "scene.disable",
    usage: "OBJ",
    help: "Switches an object off: it is neither drawn nor solid.",
    parse: |words, scene| enable(exactly(words, "scene.disable")?, scene, false),
    value_at: None,
};

pub(super) const LOCK: Verb = Verb {
    name: "scene.lock",
    usage: "OBJ",
    help: "Locks an object: clicks in the view pass through it and all that is filed under it.",
    parse: |words, scene| switch(exactly(words, "scene.lock")?, scene, Property::Locked, true),
    value_at: None,
};

pub(super) const UNLOCK: Verb = Verb {
    name: "scene.unlock",
    usage: "OBJ",
    help: "Takes an object's lock off.",
    parse: |words, scene| {
        switch(
            exactly(words, "scene.unlock")?,
            scene,
            Property::Locked,
            false,
        )
    },
    value_at: None,
};

pub(super) const DELETE: Verb = Verb {
    name: "scene.delete",
    usage: "OBJ",
    help: "Deletes one object. What is filed under it stays.",
    parse: |words, scene| {
        let [object] = exactly(words, "scene.delete")?;
        let object = id(object, scene)?;
        Ok(vec![Edit::Delete { object }])
    },
    value_at: None,
};

pub(super) const INSERT: Verb = Verb {
    name: "scene.insert",
    usage: "AFTER JSON",
    help: "Adds a record after the record AFTER; \"\" puts it first.",
    parse: insert,
    value_at: Some(2),
};

pub(super) const REORDER: Verb = Verb {
    name: "scene.reorder",
    usage: "OBJ AFTER",
    help: "Moves a record to after the record AFTER in the file's order; \"\" puts it first.",
    parse: |words, scene| {
        let [object, after] = exactly(words, "scene.reorder")?;
        let (object, follows) = (id(object, scene)?, place(after, scene)?);
        Ok(vec![Edit::Reorder { object, follows }])
    },
    value_at: None,
};

pub(super) const SET: Verb = Verb {
    name: "scene.set",
    usage: "OBJ COMPONENT FIELD JSON",
    help: "Sets one field of an object's component, such as range or motor.power; null resets it.",
    parse: |words, scene| {
        let [object, kind, key, value] = exactly(words, "scene.set")?;
        state(object, field(kind, key), json(value)?.stated(), scene)
    },
    value_at: Some(4),
};

pub(super) const SPACING: Verb = Verb {
    name: "scene.spacing",
    usage: "OBJ METRES",
    help: "Sets the distance between a light probe volume's probes; null gives it the map's.",
    parse: |words, scene| grid(exactly(words, "scene.spacing")?, scene, "probeSpacing"),
    value_at: None,
};

pub(super) const INSET: Verb = Verb {
    name: "scene.inset",
    usage: "OBJ true|false",
    help: "Stands a light probe volume's probes at the centres of its cells, or at their corners.",
    parse: |words, scene| grid(exactly(words, "scene.inset")?, scene, "insetProbes"),
    value_at: None,
};

pub(super) const WIRE: Verb = Verb {
    name: "scene.wire",
    usage: "OBJ JSON",
    help: "States an object's whole list of connections; [] cuts every wire.",
    parse: wire,
    value_at: Some(2),
};

pub(super) const PUT: Verb = Verb {
    name: "scene.put",
    usage: "OBJ PROPERTY JSON",
    help: "States name, parent, enabled, static, lightmapScale, locked, removed, position, rotation, scale or a whole component.",
    parse: |words, scene| {
        let [object, name, value] = exactly(words, "scene.put")?;
        state(object, property(name), Some(json(value)?), scene)
    },
    value_at: Some(3),
};

pub(super) const UNSET: Verb = Verb {
    name: "scene.unset",
    usage: "OBJ PROPERTY [FIELD]",
    help: "Takes back what this map says of a property, a component or a field, which leaves its default or inherited value.",
    parse: |words, scene| match words {
        [object, name] => unset(object, property(name), scene),
        [object, kind, key] => state(object, field(kind, key), None, scene),
        _ => Err(usage("scene.unset")),
    },
    value_at: None,
};

pub(super) const REMOVE: Verb = Verb {
    name: "scene.remove",
    usage: "OBJ COMPONENT",
    help: "Takes a component away, also one that the parent map or the model gives.",
    parse: |words, scene| {
        let [object, kind] = exactly(words, "scene.remove")?;
        let edit = scene.find(object).and_then(|handle| {
            let missing = || Refusal::missing(scene.id(handle));
            scene.get(handle).ok_or_else(missing)?.removing(kind)
        });
        Ok(vec![edit.map_err(|refusal| refusal.to_string())?])
    },
    value_at: None,
};

pub(super) const REVERT: Verb = Verb {
    name: "scene.revert",
    usage: "OBJ",
    help: "Puts an inherited object back as the parent map has it, also a deleted one.",
    parse: |words, scene| {
        let [object] = exactly(words, "scene.revert")?;
        let handle = scene.handle(object).map_or_else(|| scene.find(object), Ok);
        let edits = handle.and_then(|handle| scene.reverting(handle));
        edits.map_err(|refusal| refusal.to_string())
    },
    value_at: None,
};

fn grid([object, value]: &[String; 2], scene: &Scene, key: &str) -> Parsed {
    let property = field(LightProbeVolume::KIND, key);
    state(object, property, json(value)?.stated(), scene)
}

/// A target may be given by its name. The wire holds its id.
fn wire(words: &[String], scene: &Scene) -> Parsed {
    let [object, list] = exactly(words, "scene.wire")?;
    let handle = scene.find(object).map_err(|refusal| refusal.to_string())?;
    let list = json(list)?;
    (scene.library().registry()).check_field(Wiring::KIND, "connections", &list)?;
    let mut wiring = Wiring::from_fields(&[("connections", list)].into_iter().collect());
    let actions = (wiring.connections.iter_mut()).flat_map(|it| &mut it.actions);
    for target in actions.filter_map(|action| action.target.as_mut()) {
        if let Ok(found) = id_even_if_deleted(target, scene) {
            *target = found;
        }
    }
    let edit = scene.wire(handle, &wiring);
    Ok(vec![edit.map_err(|refusal| refusal.to_string())?])
}

fn transform(words: &[String], scene: &Scene) -> Parsed {
    if ![4, 7, 10].contains(&words.len()) {
        return Err(usage("scene.transform"));
    }
    posing(&id(&words[0], scene)?, &words[1..])
}

/// The edits of up to three groups of three numbers.
pub(super) fn posing(object: &ObjectId, numbers: &[String]) -> Parsed {
    let groups = [Property::Position, Property::Rotation, Property::Scale];
    let edits = numbers.chunks(3).zip(groups).map(|(axes, property)| {
        let axes: Result<Vec<Value>, String> = axes.iter().map(|axis| number(axis)).collect();
        Ok(Edit::set(object.clone(), property, Value::List(axes?)))
    });
    edits.collect()
}

fn enable(words: &[String; 1], scene: &Scene, on: bool) -> Parsed {
    let object = scene.find(&words[0]).ok().and_then(|it| scene.get(it));
    switch(
        words,
        scene,
        object.map_or(Property::Enabled, |it| it.switch()),
        on,
    )
}

fn switch([object]: &[String; 1], scene: &Scene, property: Property, on: bool) -> Parsed {
    set(id(object, scene)?, property, Some(Value::Bool(on)))
}

fn place(after: &str, scene: &Scene) -> Result<Place, String> {
    match after {
        "" => Ok(Place::First),
        _ => id_even_if_deleted(after, scene).map(Place::After),
    }
}

fn insert(words: &[String], scene: &Scene) -> Parsed {
    let [after, record] = exactly(words, "scene.insert")?;
    let follows = place(after, scene)?;
    let record = Record::parse(record, scene.barcode().pallet(), scene.library().registry())?;
    Ok(vec![Edit::Insert { record, follows }])
}

/// Unsetting gives the inherited value, so it cannot take away a component that the parent states.
fn unset(word: &str, property: Property, scene: &Scene) -> Parsed {
    if let Property::Component(kind) = &property
        && let Some(object) = scene.find(word).ok().and_then(|handle| scene.get(handle))
        && let (Some(parent), Some(base)) = (object.inherited_from(), object.inherited())
        && base.stated(kind).is_some()
        && !object.overrides(&property)
    {
        return Err(format!(
            "{}: {kind} is inherited from {parent}; scene.remove takes it away",
            object.id()
        ));
    }
    state(word, property, None, scene)
}

fn state(object: &str, property: Property, mut value: Option<Value>, scene: &Scene) -> Parsed {
    if let Some(value) = &mut value {
        (scene.library()).resolve_assets(&property, value, scene.barcode().pallet())?;
    }
    // A mistyped field would be saved, and then dropped when the map is read.
    if let (Property::Component(kind), Some(Value::Object(fields))) = (&property, &value) {
        for (key, value) in fields
            .iter()
            .filter(|(key, _)| &***key != dh_content::Component::REMOVED)
        {
            scene.library().registry().check_field(kind, key, value)?;
        }
    }
    let object = match property {
        Property::Removed => id_even_if_deleted(object, scene)?,
        _ => id(object, scene)?,
    };
    set(object, property, value)
}

fn set(object: ObjectId, property: Property, value: Option<Value>) -> Parsed {
    Ok(vec![Edit::Set {
        object,
        property,
        value,
    }])
}

fn property(word: &str) -> Property {
    Property::from_key(word).unwrap_or_else(|| Property::Component(word.into()))
}
