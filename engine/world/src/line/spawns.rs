//! The verbs of spawns. Each is a shorter way to say some ordinary edits.

use dh_content::{Barcode, Described, ObjectId, Property, Value, Visibility};
use glam::Vec3;

use super::Verb;
use super::arguments::{Parsed, exactly, number, usage};
use super::objects::posing;
use crate::{Edit, Handle, Object, Scene};

/// The verb that spawns. A client gives it a place where the line has none.
pub const SPAWN: Verb = Verb {
    name: "spawn",
    usage: "ASSET [x y z]",
    help: "Stands an object, an avatar or a model in the world for this session, and prints its id.",
    parse: |words, scene| {
        let (source, position) = match words {
            [source] => (source, crate::pawn::Pawn::start(scene).state().feet),
            [source, x, y, z] => {
                let axes = Value::List(vec![number(x)?, number(y)?, number(z)?]);
                (source, axes.as_vec3().unwrap_or(Vec3::ZERO))
            }
            _ => return Err(usage("spawn")),
        };
        Ok(vec![scene.spawning(asset(source, scene)?, position)])
    },
    value_at: None,
};

pub(super) const TRANSFORM: Verb = Verb {
    name: "spawn.transform",
    usage: "OBJ px py pz [rx ry rz [sx sy sz]]",
    help: "States a spawn's pose; omitted groups stay.",
    parse: |words, scene| match words.len() {
        4 | 7 | 10 => posing(scene.id(spawn(&words[0], scene)?), &words[1..]),
        _ => Err(usage("spawn.transform")),
    },
    value_at: None,
};

pub(super) const ENABLE: Verb = Verb {
    name: "spawn.enable",
    usage: "OBJ 0|1",
    help: "Switches a spawn off or on.",
    parse: |words, scene| {
        let [object, on] = exactly(words, "spawn.enable")?;
        let id = scene.id(spawn(object, scene)?).clone();
        Ok(vec![Edit::set(id, Property::Enabled, switch(on)?)])
    },
    value_at: None,
};

pub(super) const REMOVE: Verb = Verb {
    name: "spawn.remove",
    usage: "OBJ",
    help: "Takes a spawn out of the world.",
    parse: |words, scene| {
        let [object] = exactly(words, "spawn.remove")?;
        let object = scene.id(spawn(object, scene)?).clone();
        Ok(vec![Edit::Delete { object }])
    },
    value_at: None,
};

pub(super) const LOAD: Verb = Verb {
    name: "spawn.load",
    usage: "OBJ ASSET",
    help: "Gives a spawn another asset. It stays where it stands.",
    parse: |words, scene| {
        let [object, source] = exactly(words, "spawn.load")?;
        loading(spawn(object, scene)?, Some(asset(source, scene)?), scene)
    },
    value_at: None,
};

/// The verb that loads a spawn's asset again. A client has that compiled anew first.
pub const RELOAD: Verb = Verb {
    name: "spawn.reload",
    usage: "OBJ",
    help: "Loads a spawn's asset again from its files, and keeps its overrides.",
    parse: |words, scene| {
        let [object] = exactly(words, "spawn.reload")?;
        let handle = spawn(object, scene)?;
        match scene.get(handle).and_then(Object::source) {
            Some(source) => loading(handle, Some(source.clone()), scene),
            None => Err(format!("{object}: it has no asset loaded")),
        }
    },
    value_at: None,
};

pub(super) const UNLOAD: Verb = Verb {
    name: "spawn.unload",
    usage: "OBJ",
    help: "Empties a spawn, which then stands as a cube.",
    parse: |words, scene| {
        let [object] = exactly(words, "spawn.unload")?;
        loading(spawn(object, scene)?, None, scene)
    },
    value_at: None,
};

pub(super) const PERSIST: Verb = Verb {
    name: "spawn.persist",
    usage: "OBJ [ID]",
    help: "Makes a spawn an instance of the map, with its overrides, under this id or a new one.",
    parse: |words, scene| {
        let (object, id) = match words {
            [object] => (object, ObjectId::mint()),
            [object, id] => (object, id.as_str().into()),
            _ => return Err(usage("spawn.persist")),
        };
        let edits = scene.persisting(spawn(object, scene)?, id);
        edits.map_err(|refusal| refusal.to_string())
    },
    value_at: None,
};

pub(super) const RENDERER: Verb = Verb {
    name: "spawn.renderer",
    usage: "OBJ NODE 0|1",
    help: "Hides or shows one node of a spawn or of an instance.",
    parse: |words, scene| {
        let [object, path, on] = exactly(words, "spawn.renderer")?;
        let id = drawn_node(object, path, scene)?.id().clone();
        let property = Property::Field(Visibility::KIND.into(), "enabled".into());
        Ok(vec![Edit::set(id, property, switch(on)?)])
    },
    value_at: None,
};

pub(super) const MATERIAL: Verb = Verb {
    name: "spawn.material",
    usage: "OBJ NODE SLOT [BARCODE]",
    help: "Dresses a slot, by number or name, of one node of one spawn or instance. No barcode undresses it.",
    parse: |words, scene| {
        let ([object, path, slot] | [object, path, slot, _]) = words else {
            return Err(usage("spawn.material"));
        };
        let part = drawn_node(object, path, scene)?;
        let material = words.get(3).map(|it| scene.material_named(it));
        let slots = scene.mesh_slots(part);
        let named = slots.iter().find(|(name, _)| **name == **slot);
        let Some((slot, _)) = named.or_else(|| slots.get(slot.parse::<usize>().ok()?)) else {
            let names: Vec<&str> = slots.iter().map(|(name, _)| &**name).collect();
            let names = names.join(", ");
            return Err(format!(
                "{path} has no slot `{slot}`; from 0, it has {names}"
            ));
        };
        Ok(vec![
            part.dressing([(slot, material.transpose()?.as_ref())]),
        ])
    },
    value_at: None,
};

pub(super) const BLENDSHAPE: Verb = Verb {
    name: "spawn.blendshape",
    usage: "OBJ NODE SHAPE [WEIGHT]",
    help: "Drives a blendshape of one node of one spawn or instance. No weight gives it the authored one.",
    parse: |words, scene| {
        let ([object, path, name] | [object, path, name, _]) = words else {
            return Err(usage("spawn.blendshape"));
        };
        let part = drawn_node(object, path, scene)?;
        let weight = words.get(3).map(|it| number(it)).transpose()?;
        let shape = part.blendshapes().iter().find(|it| *it.name == **name);
        let shape = shape.ok_or_else(|| format!("{path} has no blendshape `{name}`"))?;
        Ok(vec![
            part.weighing(shape, weight.and_then(|it| it.as_f32())),
        ])
    },
    value_at: None,
};

pub(super) const POSE: Verb = Verb {
    name: "spawn.pose",
    usage: "OBJ BONE px py pz [rx ry rz [sx sy sz]]",
    help: "States how far a bone of a spawn or an instance is from its rest; omitted groups stay.",
    parse: |words, scene| match words.len() {
        5 | 8 | 11 => posing(node(&words[0], &words[1], scene)?.id(), &words[2..]),
        _ => Err(usage("spawn.pose")),
    },
    value_at: None,
};

fn loading(spawn: Handle, source: Option<Barcode>, scene: &Scene) -> Parsed {
    (scene.loading(spawn, source)).map_err(|refusal| refusal.to_string())
}

/// With no extension it is an object.
fn asset(word: &str, scene: &Scene) -> Result<Barcode, String> {
    let barcode = Barcode::parse(word, scene.barcode().pallet())?;
    Ok(match barcode.extension() {
        Some(_) => barcode,
        None => barcode.with_extension("dh-obj"),
    })
}

fn spawn(word: &str, scene: &Scene) -> Result<Handle, String> {
    let handle = scene.find(word).map_err(|refusal| refusal.to_string())?;
    match scene.get(handle).is_some_and(Object::is_spawn) {
        true => Ok(handle),
        false => Err(format!(
            "{word} is not a spawn; the scene verbs edit the map"
        )),
    }
}

/// A part of an instance, by its path or by a name that only it has there.
fn node<'a>(instance: &str, path: &str, scene: &'a Scene) -> Result<&'a Object, String> {
    let handle = scene
        .find(instance)
        .map_err(|refusal| refusal.to_string())?;
    let parts = scene.get(handle).map_or(&[][..], Object::parts);
    let parts = || parts.iter().filter_map(|&it| scene.get(it));
    if let Some(found) = parts().find(|it| it.part().is_some_and(|it| *it.path == *path)) {
        return Ok(found);
    }
    let mut namesakes = parts().filter(|it| it.name() == path);
    match (namesakes.next(), namesakes.next()) {
        (Some(only), None) => Ok(only),
        (None, _) => Err(format!("{instance} has no node `{path}`")),
        _ => Err(format!(
            "several nodes of {instance} are called `{path}`; give its path"
        )),
    }
}

fn drawn_node<'a>(instance: &str, path: &str, scene: &'a Scene) -> Result<&'a Object, String> {
    let drawn = Some(node(instance, path, scene)?).filter(|it| it.shape().is_some());
    drawn.ok_or_else(|| format!("the node `{path}` draws nothing"))
}

fn switch(word: &str) -> Result<bool, String> {
    match word {
        "1" | "true" | "on" => Ok(true),
        "0" | "false" | "off" => Ok(false),
        _ => Err(format!("`{word}` is neither 0 nor 1")),
    }
}
